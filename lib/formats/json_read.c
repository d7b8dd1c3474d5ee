/* Reads Tileloom's own JSON maps. */
#include "formats/format.h"
#include "native/tree.h"
#include <stdio.h>

enum { MOST_TINT = 0xFFFFFF };

static const char *const bulk_keys[] = {"rows", "values", "tint", "blocked", NULL};
static const char *const map_keys[] = {"width",   "height",   "layers",      "blocked", "objects",
                                       "version", "pictures", "start_slots", "tint",    NULL};
static const char *const layer_keys[] = {"rows", "values", "palette", NULL};

typedef struct {
    tl_context *ctx;
    tl_reading *reading;
    tl_json json;
    tl_tree_reader tree;
    uint32_t *numbers; /* room for a row and one more */
} parser;

/* Reads one of the inner arrays, and the comma after it. `*found` is 0 if none starts here, and
 * past `count` if it is longer; `numbers` has room for one more. */
static bool scan_list(tl_scanner *s, uint32_t *numbers, size_t count, size_t *found, unsigned *line)
{
    *found = 0;
    bool opened = tl_scan_char(s, '[');
    *line = s->place.line;
    if (!opened || !tl_scan_numbers(s, numbers, count + 1, found))
        return !opened;
    if (*found <= count && tl_scan_char(s, ']') && !tl_scan_char(s, ',') &&
        (s->at == s->end || *s->at != ']'))
        return tl_fail(s->ctx, s->place, "a comma is missing after a closing bracket; add it");
    return true;
}

static bool store_codes(parser *p, unsigned layer, uint32_t y, unsigned line)
{
    tl_map *map = p->reading->map;
    const uint32_t *codes = p->numbers;
    uint32_t all = 0;
    for (size_t x = 0, width = map->width; x < width; x++)
        all |= codes[x];
    bool bare = !map->layers[layer].palette && all <= UINT16_MAX;
    if (bare && !tl_map_value_for(p->ctx, map, layer, (tl_content){all}, &all))
        return false;
    if (bare)
        tl_map_store_values(map, layer, 0, y, map->width, codes);
    for (uint32_t x = 0; !bare && x < map->width; x++)
        if (!tl_map_set(p->ctx, map, layer, x, y, (tl_content){codes[x]}))
            return false;
    return tl_map_note_line(p->ctx, map, layer, y, line);
}

static bool check_row(parser *p, const char *what, uint32_t y, unsigned line, uint32_t most)
{
    const tl_map *map = p->reading->map;
    for (uint32_t x = 0; x < map->width; x++)
        if (p->numbers[x] > most)
            return tl_fail(p->ctx, tl_at(map->source, line),
                           "\"%s\" has %u at %u,%u; give a number up to %u", what, p->numbers[x], x,
                           y, most);
    return true;
}

static bool store_values(parser *p, unsigned layer, uint32_t y, unsigned line)
{
    tl_map *map = p->reading->map;
    tl_map_store_values(map, layer, 0, y, map->width, p->numbers);
    return check_row(p, "values", y, line, map->layers[layer].palette_size - 1) &&
           tl_map_note_line(p->ctx, map, layer, y, line);
}

static bool store_tint(parser *p, TL_UNUSED unsigned layer, uint32_t y, unsigned line)
{
    tl_map *map = p->reading->map;
    for (uint32_t x = 0; x < map->width; x++)
        map->tint[(size_t)y * map->width + x] =
            (tl_color){(uint8_t)(p->numbers[x] >> 16), (uint8_t)(p->numbers[x] >> 8),
                       (uint8_t)p->numbers[x], 255};
    return check_row(p, "tint", y, line, MOST_TINT);
}

static bool read_rows(parser *p, const cJSON *node, const char *key, unsigned layer,
                      bool (*store)(parser *, unsigned layer, uint32_t y, unsigned line))
{
    tl_map *map = p->reading->map;
    char what[24] = "the tint";
    tl_scanner s;
    if (store != store_tint)
        snprintf(what, sizeof what, "layer %u", layer + 1);
    if (!tl_json_scan(&p->json, node, key, &s))
        return false;
    tl_scan_char(&s, '[');
    for (uint32_t y = 0; y < map->height; y++) {
        size_t found;
        unsigned line;
        if (tl_scan_char(&s, ']'))
            return tl_fail(p->ctx, s.place,
                           "%s has %u row%s, but \"height\" is %u; make them agree", what, y,
                           TL_PLURAL(y), map->height);
        if (!scan_list(&s, p->numbers, map->width, &found, &line))
            return false;
        if (found != map->width)
            return tl_fail(p->ctx, tl_at(map->source, line),
                           "row %u of %s has too %s codes; write %u in brackets, as \"width\" says",
                           y, what, found < map->width ? "few" : "many", map->width);
        if (!store(p, layer, y, line))
            return false;
    }
    return tl_scan_char(&s, ']') ||
           tl_fail(p->ctx, s.place, "%s has more rows than \"height\", %u; make them agree", what,
                   map->height);
}

static bool read_palette(parser *p, const cJSON *list, tl_layer *layer)
{
    tl_map *map = p->reading->map;
    size_t count = (size_t)cJSON_GetArraySize(list);
    tl_stored_content *entries = tl_pool_alloc(p->ctx, p->tree.pool, count, sizeof *entries);
    tl_stored_content *entry = entries;
    uint32_t size = 0;
    for (const cJSON *node = list->child; entries && node; node = node->next, entry++) {
        if (!tl_tree_read(&p->tree, node, &tl_content_record, NULL, entry))
            return false;
        if (entry->value < size || entry->value > UINT16_MAX + count)
            return tl_fail(p->ctx, tl_json_place(&p->json, node),
                           "the palette cannot have the value %u here; list small values, each "
                           "once and in ascending order",
                           entry->value);
        size = entry->value + 1;
    }
    tl_content *palette = entries ? tl_stored_palette(p->ctx, map, layer, size) : NULL;
    for (size_t i = 0; palette && i < count; i++)
        palette[entries[i].value] = (tl_content){entries[i].code, entries[i].tile};
    if (!palette || size <= TL_CODES)
        return palette != NULL;
    layer->cell_bytes = size > UINT16_MAX + 1 ? 4 : 2;
    layer->cells = tl_pool_alloc(p->ctx, &map->store->pool, tl_map_area(map), layer->cell_bytes);
    return layer->cells != NULL;
}

static bool read_layer(parser *p, const cJSON *node, unsigned number)
{
    tl_map *map = p->reading->map;
    tl_layer layer = {0};
    const cJSON *palette = NULL;
    if (!tl_tree_read(&p->tree, node, &tl_layer_record, layer_keys, &layer) ||
        !tl_map_name_layer(p->ctx, map, number, layer.name) ||
        !tl_tree_member(&p->tree, node, "palette", cJSON_Array, &palette))
        return false;
    if (tl_json_get(node, palette ? "rows" : "values"))
        return tl_fail(p->ctx, tl_json_place(&p->json, node),
                       "layer %u mixes two forms; give it \"rows\", or \"palette\" and \"values\"",
                       number + 1);
    return palette ? read_palette(p, palette, &map->layers[number]) &&
                         read_rows(p, node, "values", number, store_values)
                   : read_rows(p, node, "rows", number, store_codes);
}

static bool read_layers(parser *p)
{
    const cJSON *root = p->json.root;
    tl_place place = tl_json_place(&p->json, root);
    int64_t version = 1;
    int64_t width = 0;
    int64_t height = 0;
    const cJSON *layers;
    if (cJSON_IsNumber(tl_json_get(root, "version")) &&
        !tl_json_int(&p->json, root, "version", 0, INT32_MAX, &version))
        return false;
    if (version > TL_FILE_VERSION)
        return tl_fail(p->ctx, place,
                       "this map has format version %lld, and this Tileloom reads up to version "
                       "%d; upgrade Tileloom",
                       (long long)version, TL_FILE_VERSION);
    if (!tl_json_need_int(&p->json, root, "width", 1, TL_MAX_SIDE, &width) ||
        !tl_json_need_int(&p->json, root, "height", 1, TL_MAX_SIDE, &height) ||
        !tl_tree_member(&p->tree, root, "layers", cJSON_Array, &layers))
        return false;
    if (!layers)
        return tl_fail(p->ctx, place, "\"layers\" is missing; add it");
    if (!tl_start_map(p->reading, place, width, height, cJSON_GetArraySize(layers), 1,
                      p->reading->input->size))
        return false;
    p->reading->map->stratum_count = p->reading->map->store->strata.size = 0; /* the notes tell */
    p->numbers = tl_pool_alloc(p->ctx, &p->reading->pool, (size_t)width + 1, sizeof *p->numbers);
    unsigned layer = 0;
    for (const cJSON *node = layers->child; p->numbers && node; node = node->next)
        if (!read_layer(p, node, layer++))
            return false;
    return p->numbers &&
           (!tl_json_get(root, "tint") ||
            (tl_map_tint(p->ctx, p->reading->map) && read_rows(p, root, "tint", 0, store_tint)));
}

static bool read_blocked(parser *p)
{
    tl_map *map = p->reading->map;
    const cJSON *marker;
    tl_scanner s;
    if (!tl_tree_member(&p->tree, p->json.root, "blocked", cJSON_Array, &marker))
        return false;
    if (!marker)
        return true;
    if (!tl_json_scan(&p->json, p->json.root, "blocked", &s))
        return false;
    for (tl_scan_char(&s, '['); !tl_scan_char(&s, ']');) {
        uint32_t cell[3];
        size_t found;
        unsigned line;
        if (!scan_list(&s, cell, 2, &found, &line))
            return false;
        if (found != 2)
            return tl_fail(p->ctx, s.place, "a blocked cell is not a pair; write it as [x, y]");
        if (cell[0] >= map->width || cell[1] >= map->height)
            return tl_fail(p->ctx, tl_at(map->source, line),
                           "the blocked cell %u,%u is outside the %ux%u map; remove it", cell[0],
                           cell[1], map->width, map->height);
        if (!tl_map_block(p->ctx, map, cell[0], cell[1]))
            return false;
    }
    return true;
}

bool tl_json_map_read(tl_reading *reading)
{
    parser p = {.ctx = reading->ctx, .reading = reading};
    p.tree = (tl_tree_reader){&p.json, &reading->pool, reading->input->path};
    bool ok = tl_json_parse(p.ctx, reading->input, bulk_keys, &p.json) && read_layers(&p) &&
              tl_tree_read_notes(&p.tree, p.json.root, map_keys, reading->map) &&
              read_blocked(&p) && tl_tree_read_objects(&p.tree, p.json.root, reading->map) &&
              tl_map_check_records(p.ctx, reading->map) && tl_share_shelf(reading);
    tl_json_free(&p.json);
    return ok;
}

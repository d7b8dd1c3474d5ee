/* Reads Tileloom's own JSON maps. */
#include "base/json.h"
#include "formats/format.h"

enum { MAX_WARNINGS = 10 };

static const char *const bulk_keys[] = {"rows", "blocked", NULL};
static const char *const map_keys[] = {"width",       "height",     "layers",      "blocked",
                                       "objects",     "tile_width", "tile_height", "pictures",
                                       "start_slots", NULL};
static const char *const layer_keys[] = {"name", "rows", NULL};
static const char *const object_keys[] = {"kind", "x", "y", "name", "properties", NULL};
static const char *const picture_keys[] = {"layer", "code", "path", "x", "y", NULL};

typedef struct {
    tl_context *ctx;
    tl_reading *reading;
    tl_json json;
    tl_buffer properties;
    unsigned warnings;
} parser;

/* A misspelt or repeated key would otherwise lose what it holds without a word. */
static bool check_keys(parser *p, const cJSON *node, const char *what, const char *const *keys)
{
    tl_place place = tl_json_place(&p->json, node);
    if (!cJSON_IsObject(node))
        return tl_fail(p->ctx, place, "each %s must be a JSON object; write it in braces", what);
    unsigned seen = 0;
    for (const cJSON *item = node->child; item; item = item->next) {
        unsigned i = 0;
        while (keys[i] && strcmp(keys[i], item->string) != 0)
            i++;
        if (!keys[i] && tl_find_word(item->string, keys) >= 0)
            return tl_fail(p->ctx, place, "the key \"%s\" has capitals; write it in lower case",
                           item->string);
        if (!keys[i] && p->warnings++ < MAX_WARNINGS)
            tl_warn(p->ctx, place, "the %s's unknown key \"%s\" is ignored; %s", what, item->string,
                    tl_suggest(item->string, keys).text);
        if (keys[i] && seen & 1U << i)
            return tl_fail(p->ctx, place, "the %s has \"%s\" twice; keep one", what, keys[i]);
        seen |= 1U << i;
    }
    return true;
}

/* Gives the member, or NULL if it is absent or null. Fails if it is of another type. */
static bool get_typed(parser *p, const cJSON *node, const char *key, int type, const cJSON **item)
{
    *item = tl_json_get(node, key);
    if (cJSON_IsNull(*item))
        *item = NULL;
    if (!*item || (*item)->type == type)
        return true;
    return tl_fail(p->ctx, tl_json_place(&p->json, node),
                   "\"%s\" has the wrong type; write it in %s", key,
                   type == cJSON_String  ? "quotes"
                   : type == cJSON_Array ? "[ ]"
                                         : "{ }");
}

static bool get_text(parser *p, const cJSON *node, const char *key, const char **text)
{
    const cJSON *item;
    if (!get_typed(p, node, key, cJSON_String, &item))
        return false;
    *text = item ? item->valuestring : "";
    return true;
}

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

static bool store_row(parser *p, unsigned layer, uint32_t y, unsigned line, const uint32_t *numbers)
{
    tl_map *map = p->reading->map;
    uint8_t *row = tl_map_row(map, layer, y);
    uint32_t all = 0;
    for (size_t x = 0, width = map->width; x < width; x++) {
        row[x] = (uint8_t)numbers[x];
        all |= numbers[x];
    }
    for (uint32_t x = 0; all >= TL_CODES; x++)
        if (numbers[x] >= TL_CODES)
            return tl_fail(p->ctx, tl_at(map->source, line),
                           "layer %u has %u at %u,%u; codes go from 0 to 255", layer + 1,
                           numbers[x], x, y);
    return tl_map_note_line(p->ctx, map, layer, y, line);
}

static bool read_layer(parser *p, const cJSON *node, unsigned layer, uint32_t *numbers)
{
    tl_map *map = p->reading->map;
    const char *name;
    tl_scanner s;
    if (!check_keys(p, node, "layer", layer_keys) || !get_text(p, node, "name", &name) ||
        !tl_map_name_layer(p->ctx, map, layer, name) || !tl_json_scan(&p->json, node, "rows", &s))
        return false;
    tl_scan_char(&s, '[');
    for (uint32_t y = 0; y < map->height; y++) {
        size_t found;
        unsigned line;
        if (tl_scan_char(&s, ']'))
            return tl_fail(p->ctx, s.place,
                           "layer %u has %u row%s, but \"height\" is %u; make them agree",
                           layer + 1, y, TL_PLURAL(y), map->height);
        if (!scan_list(&s, numbers, map->width, &found, &line))
            return false;
        if (found != map->width)
            return tl_fail(p->ctx, tl_at(map->source, line),
                           "row %u of layer %u has too %s codes; write %u in brackets, as "
                           "\"width\" says",
                           y, layer + 1, found < map->width ? "few" : "many", map->width);
        if (!store_row(p, layer, y, line, numbers))
            return false;
    }
    return tl_scan_char(&s, ']') ||
           tl_fail(p->ctx, s.place, "layer %u has more rows than \"height\", %u; make them agree",
                   layer + 1, map->height);
}

static bool read_layers(parser *p)
{
    const cJSON *root = p->json.root;
    tl_place place = tl_json_place(&p->json, root);
    int64_t width = 0;
    int64_t height = 0;
    const cJSON *layers;
    if (!tl_json_need_int(&p->json, root, "width", 1, TL_MAX_SIDE, &width) ||
        !tl_json_need_int(&p->json, root, "height", 1, TL_MAX_SIDE, &height) ||
        !get_typed(p, root, "layers", cJSON_Array, &layers))
        return false;
    if (!layers)
        return tl_fail(p->ctx, place, "\"layers\" is missing; add it");
    if (!tl_start_map(p->reading, place, width, height, cJSON_GetArraySize(layers), 1,
                      p->reading->input->size))
        return false;
    uint32_t *numbers =
        tl_pool_alloc(p->ctx, &p->reading->pool, (size_t)width + 1, sizeof *numbers);
    unsigned layer = 0;
    for (const cJSON *node = layers->child; numbers && node; node = node->next)
        if (!read_layer(p, node, layer++, numbers))
            return false;
    return numbers != NULL;
}

static bool read_blocked(parser *p)
{
    tl_map *map = p->reading->map;
    const cJSON *marker;
    tl_scanner s;
    if (!get_typed(p, p->json.root, "blocked", cJSON_Array, &marker))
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

static bool read_properties(parser *p, const cJSON *node, tl_object *object)
{
    const cJSON *properties;
    if (!get_typed(p, node, "properties", cJSON_Object, &properties))
        return false;
    p->properties.size = 0;
    for (const cJSON *item = properties ? properties->child : NULL; item; item = item->next) {
        tl_property property;
        if (!tl_json_property(p->ctx, &p->reading->pool, item->string, item, &property))
            return false;
        if (property.type >= TL_RECORD || cJSON_IsNull(item))
            return tl_fail(p->ctx, tl_json_place(&p->json, node),
                           "the property \"%s\" is not text, a number or a boolean; make it one",
                           item->string);
        if (!tl_buffer_add(p->ctx, &p->properties, &property, sizeof property))
            return false;
        object->property_count++;
    }
    object->properties = p->properties.data;
    return true;
}

static bool read_object(parser *p, const cJSON *node)
{
    tl_object object = {.line = tl_json_place(&p->json, node).line};
    int64_t x = 0;
    int64_t y = 0;
    if (!check_keys(p, node, "object", object_keys) || !get_text(p, node, "kind", &object.kind) ||
        !get_text(p, node, "name", &object.name) ||
        !tl_json_need_int(&p->json, node, "x", INT32_MIN, INT32_MAX, &x) ||
        !tl_json_need_int(&p->json, node, "y", INT32_MIN, INT32_MAX, &y) ||
        !read_properties(p, node, &object))
        return false;
    object.x = (int32_t)x;
    object.y = (int32_t)y;
    return tl_map_add_object(p->ctx, p->reading->map, &object);
}

static bool read_picture(parser *p, const cJSON *node)
{
    tl_place place = tl_json_place(&p->json, node);
    int64_t layer = 1;
    int64_t code = 0;
    int64_t x = 0;
    int64_t y = 0;
    const char *path;
    if (!check_keys(p, node, "picture", picture_keys) || !get_text(p, node, "path", &path) ||
        !tl_json_int(&p->json, node, "layer", 1, p->reading->map->layer_count, &layer) ||
        !tl_json_need_int(&p->json, node, "code", 0, TL_CODES - 1, &code) ||
        !tl_json_int(&p->json, node, "x", 0, UINT32_MAX, &x) ||
        !tl_json_int(&p->json, node, "y", 0, UINT32_MAX, &y))
        return false;
    if (!*path)
        return tl_fail(p->ctx, place, "the picture has no \"path\"; add it");
    tl_map_picture picture = {
        .layer = (uint8_t)(layer - 1),
        .code = (uint8_t)code,
        .cut = tl_json_get(node, "x") || tl_json_get(node, "y"),
        .x = (uint32_t)x,
        .y = (uint32_t)y,
        .path = tl_path_beside(p->ctx, &p->reading->pool, p->reading->input->path, path),
        .line = place.line};
    return picture.path && tl_map_add_picture(p->ctx, p->reading->map, &picture);
}

static bool read_each(parser *p, const char *key, bool (*read)(parser *, const cJSON *))
{
    const cJSON *list;
    if (!get_typed(p, p->json.root, key, cJSON_Array, &list))
        return false;
    for (const cJSON *node = list ? list->child : NULL; node; node = node->next)
        if (!read(p, node))
            return false;
    return true;
}

static bool read_notes(parser *p)
{
    tl_map *map = p->reading->map;
    int64_t width = 0;
    int64_t height = 0;
    int64_t slots = map->start_slots;
    if (!tl_json_int(&p->json, p->json.root, "tile_width", 0, TL_MAX_TILE_SIDE, &width) ||
        !tl_json_int(&p->json, p->json.root, "tile_height", 0, TL_MAX_TILE_SIDE, &height) ||
        !tl_json_int(&p->json, p->json.root, "start_slots", 0, UINT8_MAX, &slots))
        return false;
    map->tile_width = (uint32_t)width;
    map->tile_height = (uint32_t)height;
    map->start_slots = (uint8_t)slots;
    return true;
}

bool tl_json_map_read(tl_reading *reading)
{
    parser p = {.ctx = reading->ctx, .reading = reading};
    bool ok = tl_json_parse(p.ctx, reading->input, bulk_keys, &p.json) &&
              check_keys(&p, p.json.root, "map", map_keys) && read_layers(&p) && read_notes(&p) &&
              read_blocked(&p) && read_each(&p, "objects", read_object) &&
              read_each(&p, "pictures", read_picture);
    tl_json_free(&p.json);
    tl_buffer_free(&p.properties);
    return ok;
}

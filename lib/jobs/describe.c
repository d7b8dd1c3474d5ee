/* A summary of a map, for people and for scripts. */
#include "base/escape.h"
#include "formats/format.h"
#include "native/tree.h"

typedef struct {
    const tl_tileset *tileset;
    tl_output *out;
    tl_tree_writer trees;
    tl_buffer tallies;
} describer;

/* The cells of a layer that have one code and one tile, however flipped. */
typedef struct {
    tl_content content;
    size_t count, flipped;
} tally;

static int compare_tallies(const void *first, const void *second)
{
    const tl_content *a = first;
    const tl_content *b = second;
    return TL_ORDER_THEN(a->code, b->code,
                         TL_ORDER_THEN(a->tile.art, b->tile.art, TL_ORDER(a->tile.id, b->tile.id)));
}

static bool count_cells(describer *d, const tl_map *map, unsigned number)
{
    const tl_layer *layer = &map->layers[number];
    size_t values = layer->palette ? layer->palette_size : (size_t)1 << 8 * layer->cell_bytes;
    d->tallies.size = 0;
    if (!tl_buffer_pad(d->trees.ctx, &d->tallies, values * sizeof(tally)))
        return false;
    tally *all = d->tallies.data;
    const uint8_t *cells = layer->cells;
    for (size_t i = 0, area = tl_map_area(map), run; i < area; i += run) {
        bool repeats = layer->cell_bytes == 1 && i + 1 < area && cells[i + 1] == cells[i];
        run = repeats ? tl_run_length(cells + i, area - i) : 1;
        all[tl_layer_value(layer, i)].count += run;
    }
    size_t used = 0;
    for (uint32_t value = 0; value < values; value++) {
        tl_content content = tl_layer_content(layer, value);
        size_t count = all[value].count;
        if (count)
            all[used++] = (tally){content, count, content.tile.flips ? count : 0};
    }
    qsort(all, used, sizeof *all, compare_tallies);
    size_t last = 0;
    for (size_t i = 1; i < used; i++) {
        if (compare_tallies(&all[last], &all[i])) {
            all[++last] = all[i];
            continue;
        }
        all[last].count += all[i].count;
        all[last].flipped += all[i].flipped;
    }
    d->tallies.size = (last + 1) * sizeof *all;
    return true;
}

static const char *tile_name(const describer *d, const tl_map *map, unsigned layer,
                             tl_content content)
{
    const tl_tile *tile = d->tileset ? tl_tileset_tile(d->tileset, layer, content.code) : NULL;
    const tl_art *art = d->tileset ? NULL : tl_map_art(map, content.tile);
    const tl_art_tile *own = art ? tl_art_find(art, content.tile.id) : NULL;
    return tile ? tile->name : own ? own->kind : "";
}

/* Quotes keep a name on its line, whatever it holds. */
static void put_name(tl_output *out, const char *name)
{
    if (!*name)
        return;
    tl_puts(out, " ");
    tl_put_quoted(out, name);
}

static void put_word(tl_output *out, const char *word)
{
    if (*word && !word[strspn(word, TL_WORD_CHARACTERS)])
        tl_puts(out, word);
    else
        tl_put_quoted(out, word);
}

static void put_pairs(tl_output *out, const char *start, const tl_property *pairs, size_t count)
{
    tl_puts(out, start);
    for (size_t i = 0; i < count; i++) {
        tl_puts(out, " ");
        put_word(out, pairs[i].name);
        tl_puts(out, "=");
        tl_put_json_value(out, &pairs[i]);
    }
    tl_puts(out, "\n");
}

/* A record as a JSON map has it, without its bulk and what only its editor needs. */
static bool summarize(const describer *d, const tl_record *record, const void *item,
                      tl_property *tree)
{
    static const char *const left_out[] = {"extras",   "stamps",     "tiles",       "strata",
                                           "arts",     "encoding",   "compression", "shape",
                                           "inherits", "tile_width", "tile_height", NULL};
    tl_field fields[TL_MAX_KEYS] = {0};
    size_t count = 0;
    for (const tl_field *field = record->fields; field->key; field++)
        if (tl_find_word(field->key, left_out) < 0)
            fields[count++] = *field;
    if (!tl_tree_of(&d->trees, &(tl_record){record->name, record->size, 0, fields}, item, tree))
        return false;
    count = 0;
    for (size_t i = 0; i < tree->member_count; i++)
        if (strcmp(tree->members[i].name, TL_TYPES_KEY) != 0)
            ((tl_property *)tree->members)[count++] = tree->members[i];
    tree->member_count = count;
    return true;
}

/* Lists them in a JSON object, or for NULL as text. */
static bool list(const describer *d, tl_json_out *in, const char *title, const tl_record *record,
                 const void *items, size_t count)
{
    if (!count && record != &tl_object_record)
        return true;
    tl_json_out all = in ? tl_json_open_list(in, title, TL_ON_LINES) : (tl_json_out){0};
    if (!in)
        tl_printf(d->out, "%s: %zu\n", title, count);
    for (size_t i = 0; i < count; i++) {
        tl_property tree;
        if (!summarize(d, record, (const char *)items + i * record->size, &tree))
            return false;
        if (in)
            tl_json_put_value(&all, NULL, &tree);
        else
            put_pairs(d->out, " ", tree.members, tree.member_count);
    }
    if (in)
        tl_json_close(&all);
    return true;
}

/* The usual strata would only repeat the layers. */
static bool list_arts_and_strata(const describer *d, tl_json_out *in, const tl_map *map)
{
    return (!tl_has_named_tiles(map) ||
            list(d, in, "arts", &tl_art_record, map->arts, map->art_count)) &&
           (tl_has_usual_strata(map) ||
            list(d, in, "strata", &tl_stratum_record, map->strata, map->stratum_count));
}

static bool layer_as_text(describer *d, const tl_map *map, unsigned layer)
{
    tl_output *out = d->out;
    tl_printf(out, "layer %u", layer + 1);
    put_name(out, map->layers[layer].name);
    tl_puts(out, ":\n");
    if (!count_cells(d, map, layer))
        return false;
    for (size_t i = 0; i < TL_ITEMS(d->tallies, tally); i++) {
        const tally *t = &TL_ITEM(d->tallies, tally, i);
        const tl_art *art = map->own_art ? tl_map_art(map, t->content.tile) : NULL;
        tl_printf(out, "  code %u", t->content.code);
        put_name(out, tile_name(d, map, layer, t->content));
        tl_printf(out, ": %zu cell%s", t->count, TL_PLURAL(t->count));
        if (t->flipped)
            tl_printf(out, ", %zu flipped", t->flipped);
        if (art) {
            tl_printf(out, ", tile %u of ", t->content.tile.id);
            tl_put_quoted(out, art->name);
        }
        tl_puts(out, "\n");
    }
    return true;
}

static bool map_as_text(describer *d, const tl_map *map)
{
    tl_output *out = d->out;
    tl_property notes;
    tl_printf(out, "size: %ux%u\n", map->width, map->height);
    if (map->tile_width)
        tl_printf(out, "tile size: %ux%u\n", map->tile_width, map->tile_height);
    if (!summarize(d, &tl_map_record, map, &notes))
        return false;
    if (notes.member_count)
        put_pairs(out, "map:", notes.members, notes.member_count);
    if (!list_arts_and_strata(d, NULL, map))
        return false;
    tl_printf(out, "%slayers: %u\n", map->tint ? "tinted\n" : "", map->layer_count);
    for (unsigned layer = 0; layer < map->layer_count; layer++)
        if (!layer_as_text(d, map, layer))
            return false;
    tl_printf(out, "blocked cells: %zu\nobjects: %zu\n", tl_map_count_blocked(map),
              map->object_count);
    for (const tl_object *o = map->objects; o && o < map->objects + map->object_count; o++) {
        tl_puts(out, "  ");
        put_word(out, o->kind);
        put_name(out, o->name);
        tl_printf(out, " at %d,%d", o->x, o->y);
        put_pairs(out, "", o->properties, o->property_count);
    }
    return true;
}

static bool layer_as_json(describer *d, tl_json_out *layers, const tl_map *map, unsigned layer)
{
    if (!count_cells(d, map, layer))
        return false;
    TL_JSON_OBJECT(object, layers, NULL, TL_IN_LINE);
    tl_json_put_text(&object, "name", map->layers[layer].name);
    TL_JSON_LIST(tiles, &object, "tiles", TL_ON_LINES);
    for (size_t i = 0; i < TL_ITEMS(d->tallies, tally); i++) {
        const tally *t = &TL_ITEM(d->tallies, tally, i);
        TL_JSON_OBJECT(tile, &tiles, NULL, TL_IN_LINE);
        TL_JSON_PUT_NAMED(&tile, {"code", t->content.code},
                          {"name", .text = tile_name(d, map, layer, t->content)},
                          {"count", (int64_t)t->count});
        if (t->flipped)
            tl_json_put_int(&tile, "flipped", (int64_t)t->flipped);
        if (map->own_art && t->content.tile.art)
            TL_JSON_PUT_NAMED(&tile, {"art", t->content.tile.art}, {"tile", t->content.tile.id});
    }
    return true;
}

static bool map_as_json(describer *d, tl_json_out *in, const char *key, const tl_map *map)
{
    TL_JSON_OBJECT(root, in, key, TL_ON_LINES);
    tl_property notes;
    TL_JSON_PUT_NAMED(&root, {"width", map->width}, {"height", map->height});
    if (map->tile_width || map->tile_height)
        TL_JSON_PUT_NAMED(&root, {"tile_width", map->tile_width},
                          {"tile_height", map->tile_height});
    if (!summarize(d, &tl_map_record, map, &notes))
        return false;
    for (size_t i = 0; i < notes.member_count; i++)
        tl_json_put_value(&root, notes.members[i].name, &notes.members[i]);
    if (!list_arts_and_strata(d, &root, map))
        return false;
    if (map->tint)
        tl_json_put_flag(&root, "tinted", true);
    tl_json_out layers = tl_json_open_list(&root, "layers", TL_ON_LINES);
    for (unsigned layer = 0; layer < map->layer_count; layer++)
        if (!layer_as_json(d, &layers, map, layer))
            return false;
    tl_json_close(&layers);
    tl_json_put_int(&root, "blocked", (int64_t)tl_map_count_blocked(map));
    if (!list(d, &root, "objects", &tl_object_record, map->objects, map->object_count))
        return false;
    return true;
}

static bool world_as_text(describer *d, const tl_map *world)
{
    tl_printf(d->out, "maps: %zu\n", world->part_count);
    for (size_t i = 0; i < world->part_count; i++) {
        tl_printf(d->out, "\nat the pixel %d,%d:\n", world->parts[i].x, world->parts[i].y);
        if (!map_as_text(d, world->parts[i].map))
            return false;
    }
    return true;
}

static bool world_as_json(describer *d, tl_json_out *top, const tl_map *world)
{
    TL_JSON_OBJECT(root, top, NULL, TL_IN_LINE);
    tl_json_put_int(&root, "count", (int64_t)world->part_count);
    TL_JSON_LIST(maps, &root, "maps", TL_ON_LINES);
    for (size_t i = 0; i < world->part_count; i++) {
        TL_JSON_OBJECT(part, &maps, NULL, TL_IN_LINE);
        TL_JSON_PUT_NAMED(&part, {"x", world->parts[i].x}, {"y", world->parts[i].y});
        if (!map_as_json(d, &part, "map", world->parts[i].map))
            return false;
    }
    return true;
}

bool tl_map_describe(const tl_map *map, const tl_tileset *tileset, bool json, tl_output *out)
{
    tl_context ctx = {0};
    TL_OWNED(tl_pool) pool = {0};
    describer d = {tileset, out, {&ctx, &pool, map->source}};
    tl_json_out top = {out};
    bool ok = !json             ? (map->part_count ? world_as_text : map_as_text)(&d, map)
              : map->part_count ? world_as_json(&d, &top, map)
                                : map_as_json(&d, &top, NULL, map);
    tl_puts(out, json ? "\n" : "");
    tl_buffer_free(&d.tallies);
    return ok;
}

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
    if (a->code != b->code)
        return a->code < b->code ? -1 : 1;
    if (a->tile.art != b->tile.art)
        return a->tile.art < b->tile.art ? -1 : 1;
    return (a->tile.id > b->tile.id) - (a->tile.id < b->tile.id);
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
    tl_put_json_text(out, name);
}

static void put_word(tl_output *out, const char *word)
{
    if (*word && !word[strspn(word, TL_WORD_CHARACTERS)])
        tl_puts(out, word);
    else
        tl_put_json_text(out, word);
}

static void put_pairs(tl_output *out, const tl_property *pairs, size_t count)
{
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
                                           "arts",     "encoding",   "compression", TL_TYPES_KEY,
                                           "inherits", "tile_width", "tile_height", NULL};
    tl_record brief = *record;
    for (tl_branch *branch = brief.branches; branch->key; branch++)
        if (tl_find_word(branch->key, left_out) >= 0)
            branch->key = NULL;
    if (!tl_tree_of(&d->trees, &brief, item, tree))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < tree->member_count; i++)
        if (tl_find_word(tree->members[i].name, left_out) < 0)
            ((tl_property *)tree->members)[count++] = tree->members[i];
    tree->member_count = count;
    return true;
}

static bool list_as_text(const describer *d, const char *title, const tl_record *record,
                         const void *items, size_t count)
{
    if (count)
        tl_printf(d->out, "%s: %zu\n", title, count);
    for (size_t i = 0; i < count; i++) {
        tl_property tree;
        if (!summarize(d, record, (const char *)items + i * record->size, &tree))
            return false;
        tl_puts(d->out, " ");
        put_pairs(d->out, tree.members, tree.member_count);
    }
    return true;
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
            tl_put_json_text(out, art->name);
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
    if (notes.member_count) {
        tl_puts(out, "map:");
        put_pairs(out, notes.members, notes.member_count);
    }
    if (!list_as_text(d, "arts", &tl_art_record, map->arts, map->art_count) ||
        !list_as_text(d, "strata", &tl_stratum_record, map->strata, map->stratum_count))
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
        put_pairs(out, o->properties, o->property_count);
    }
    return true;
}

static bool list_as_json(const describer *d, const char *key, const tl_record *record,
                         const void *items, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        tl_property tree;
        if (!summarize(d, record, (const char *)items + i * record->size, &tree))
            return false;
        if (!i)
            tl_printf(d->out, "  \"%s\": [", key);
        tl_puts(d->out, "\n    ");
        tl_put_json_value(d->out, &tree);
        tl_puts(d->out, i + 1 < count ? "," : "\n  ],\n");
    }
    return true;
}

static bool layer_as_json(describer *d, const tl_map *map, unsigned layer)
{
    tl_output *out = d->out;
    tl_printf(out, "%s\n    {\"name\": ", layer ? "," : "");
    tl_put_json_text(out, map->layers[layer].name);
    tl_puts(out, ", \"tiles\": [");
    if (!count_cells(d, map, layer))
        return false;
    for (size_t i = 0; i < TL_ITEMS(d->tallies, tally); i++) {
        const tally *t = &TL_ITEM(d->tallies, tally, i);
        tl_printf(out, "%s\n      {\"code\": %u, \"name\": ", i ? "," : "", t->content.code);
        tl_put_json_text(out, tile_name(d, map, layer, t->content));
        tl_printf(out, ", \"count\": %zu", t->count);
        if (t->flipped)
            tl_printf(out, ", \"flipped\": %zu", t->flipped);
        if (map->own_art && t->content.tile.art)
            tl_printf(out, ", \"art\": %u, \"tile\": %u", t->content.tile.art, t->content.tile.id);
        tl_puts(out, "}");
    }
    tl_puts(out, "\n    ]}");
    return true;
}

static bool map_as_json(describer *d, const tl_map *map)
{
    tl_output *out = d->out;
    tl_property notes;
    tl_put_json_sizes(out, map);
    if (!summarize(d, &tl_map_record, map, &notes))
        return false;
    for (size_t i = 0; i < notes.member_count; i++) {
        tl_printf(out, "  \"%s\": ", notes.members[i].name);
        tl_put_json_value(out, &notes.members[i]);
        tl_puts(out, ",\n");
    }
    if (!list_as_json(d, "arts", &tl_art_record, map->arts, map->art_count) ||
        !list_as_json(d, "strata", &tl_stratum_record, map->strata, map->stratum_count))
        return false;
    tl_printf(out, "%s  \"layers\": [", map->tint ? "  \"tinted\": true,\n" : "");
    for (unsigned layer = 0; layer < map->layer_count; layer++)
        if (!layer_as_json(d, map, layer))
            return false;
    tl_printf(out, "\n  ],\n  \"blocked\": %zu,\n", tl_map_count_blocked(map));
    tl_put_json_objects(out, map);
    tl_puts(out, "\n}");
    return true;
}

static bool describe_world(describer *d, const tl_map *world, bool json)
{
    tl_printf(d->out, json ? "{\"count\": %zu, \"maps\": [" : "maps: %zu\n", world->part_count);
    for (size_t i = 0; i < world->part_count; i++) {
        const tl_world_part *part = &world->parts[i];
        tl_printf(d->out,
                  json ? "%s\n{\"x\": %d, \"y\": %d, \"map\": " : "%s\nat the pixel %d,%d:\n",
                  json && i ? "," : "", part->x, part->y);
        if (!(json ? map_as_json : map_as_text)(d, part->map))
            return false;
        tl_puts(d->out, json ? "}" : "");
    }
    tl_puts(d->out, json ? "\n]}" : "");
    return true;
}

bool tl_map_describe(const tl_map *map, const tl_tileset *tileset, bool json, tl_output *out)
{
    tl_context ctx = {0};
    tl_pool pool = {0};
    describer d = {tileset, out, {&ctx, &pool, map->source}};
    bool ok = map->part_count ? describe_world(&d, map, json)
                              : (json ? map_as_json : map_as_text)(&d, map);
    tl_puts(out, json ? "\n" : "");
    tl_buffer_free(&d.tallies);
    tl_pool_free(&pool);
    return ok;
}

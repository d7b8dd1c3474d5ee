/* Making fewer layers of those that are only pictures. Every program must draw the result exactly
 * as it drew the layers. Programs round differently where a translucent pixel lies over another, so
 * two tiles are drawn into one only if none does; otherwise the upper stays on a layer above. */
#include "game/config.h"
#include "game/mentioned.h"
#include "image/pixels.h"
#include "pack/draft.h"
#include <math.h>

enum { NONE = 0, MEANINGFUL = UINT32_MAX };

/* What a cell may show. They are numbered from 1. */
typedef struct {
    tl_tile_ref tile; /* its art is 0 for one that was put together, until it is placed */
    bool opaque, clear;
} swatch;

typedef struct {
    uint32_t *swatches; /* for each value: NONE, one's number, or MEANINGFUL; or NULL for a layer
                           that stays */
    bool mergeable;
    bool still; /* it lies on the map's grid, and scrolls with that */
} layer_facts;

typedef struct {
    tl_draft *d;
    tl_context *ctx;
    const tl_map *old;
    size_t area;        /* of a tile */
    tl_selectors named; /* the layers that settings name */
    const tl_selectors *staying, *solid;
    layer_facts *facts; /* by stratum */
    uint32_t *covers;   /* for each cell, the highest stratum that hides all under it */
    tl_buffer swatches, pixels;
    tl_intern tiles, pairs;
    tl_buffer of_tiles, of_pairs; /* their swatches */
    tl_new_art art;
} flattener;

static swatch *swatch_at(const flattener *f, uint32_t number)
{
    return &TL_ITEM(f->swatches, swatch, number - 1);
}

static tl_color *pixels_of(const flattener *f, uint32_t number)
{
    return (tl_color *)f->pixels.data + (number - 1) * f->area;
}

static uint32_t add_swatch(flattener *f, tl_tile_ref tile)
{
    return tl_buffer_add(f->ctx, &f->swatches, &(swatch){tile}, sizeof(swatch)) &&
                   tl_buffer_pad(f->ctx, &f->pixels, f->pixels.size + f->area * sizeof(tl_color))
               ? (uint32_t)TL_ITEMS(f->swatches, swatch)
               : NONE;
}

static void study(const flattener *f, uint32_t number)
{
    swatch_at(f, number)->opaque = tl_all_opaque(pixels_of(f, number), f->area);
    swatch_at(f, number)->clear = tl_all_transparent(pixels_of(f, number), f->area);
}

static bool is_only_a_picture(const flattener *f, tl_tile_ref tile)
{
    const tl_art *art = tl_map_art(f->old, tile);
    const tl_art_tile *entry = art ? tl_art_find(art, tile.id) : NULL;
    return art && !art->offset_x && !art->offset_y && !tl_select_art_tile(f->solid, art, tile.id) &&
           !(entry &&
             (*entry->kind || entry->properties.count || entry->shape_count || entry->frame_count));
}

static bool load_swatch(flattener *f, tl_tile_ref tile, uint32_t *found)
{
    const tl_map *map = f->old;
    tl_tile_source source;
    *found = MEANINGFUL;
    if (!is_only_a_picture(f, tile) ||
        (tile.flips & TL_SWAP_XY && map->tile_width != map->tile_height))
        return true;
    if (!tl_find_tile_source(f->ctx, map, tile, &source))
        return false;
    if (source.rect.width != map->tile_width || source.rect.height != map->tile_height)
        return true;
    if (!(*found = add_swatch(f, tile)) ||
        !tl_draw_tile_source(f->ctx, map, tile, &source, pixels_of(f, *found)))
        return false;
    study(f, *found);
    return true;
}

/* Sets NONE if the two have to stay apart. */
static bool compose(flattener *f, uint32_t under, uint32_t over, uint32_t *both)
{
    *both = NONE;
    for (size_t i = 0; i < f->area; i++)
        if (pixels_of(f, under)[i].a && pixels_of(f, over)[i].a % 255)
            return true;
    if (!(*both = add_swatch(f, (tl_tile_ref){0})))
        return false;
    for (size_t i = 0; i < f->area; i++)
        pixels_of(f, *both)[i] = pixels_of(f, pixels_of(f, over)[i].a ? over : under)[i];
    study(f, *both);
    return true;
}

static bool find_swatch(flattener *f, tl_tile_ref tile, uint32_t *found)
{
    uint32_t number = 0;
    if (!tl_intern_add(f->ctx, &f->tiles, &tile, &number))
        return false;
    if (number == TL_ITEMS(f->of_tiles, uint32_t))
        return load_swatch(f, tile, found) &&
               tl_buffer_add(f->ctx, &f->of_tiles, found, sizeof *found);
    *found = TL_ITEM(f->of_tiles, uint32_t, number);
    return true;
}

static bool find_pair(flattener *f, uint32_t under, uint32_t over, uint32_t *found)
{
    uint32_t number = 0;
    if (!tl_intern_add(f->ctx, &f->pairs, (uint32_t[]){under, over}, &number))
        return false;
    if (number == TL_ITEMS(f->of_pairs, uint32_t))
        return compose(f, under, over, found) &&
               tl_buffer_add(f->ctx, &f->of_pairs, found, sizeof *found);
    *found = TL_ITEM(f->of_pairs, uint32_t, number);
    return true;
}

/* The game may know a layer by its class or properties, and its settings by its name. */
static bool is_known(const flattener *f, const tl_stratum *s)
{
    return s->properties.count || tl_property_find(s->extras, "class") ||
           tl_select_layer(&f->named, s, NULL) || tl_select_layer(f->solid, s, NULL) ||
           (f->staying && tl_select_layer(f->staying, s, NULL));
}

static bool study_layer(flattener *f, size_t index)
{
    const tl_stratum shown = tl_stratum_as_shown(f->old, index);
    const tl_layer *layer = &f->old->layers[shown.layer];
    layer_facts *facts = &f->facts[index];
    if (!shown.visible || shown.opacity != 1 || shown.tint.a != 255 || *shown.blend ||
        is_known(f, &shown) || shown.offset_x != floor(shown.offset_x) ||
        shown.offset_y != floor(shown.offset_y))
        return true;
    facts->still = shown.offset_x == 0 && shown.offset_y == 0 && !tl_has_parallax(&shown);
    for (uint32_t depth = shown.depth; depth && index--;) {
        const tl_stratum *group = &f->old->strata[index];
        facts->still &= group->depth >= depth || !(tl_has_parallax(group) || is_known(f, group));
        depth = TL_MIN(depth, group->depth);
    }
    TL_OWNED(tl_buffer) used = {0};
    bool ok = tl_map_find_values(f->ctx, f->old, shown.layer, tl_map_bounds(f->old), &used) &&
              (facts->swatches =
                   tl_pool_alloc(f->ctx, &f->d->writing->pool, used.size, sizeof(uint32_t)));
    facts->mergeable = true;
    for (uint32_t value = 1; ok && value < used.size; value++) {
        ok = !TL_ITEM(used, bool, value) ||
             find_swatch(f, tl_layer_content(layer, value).tile, &facts->swatches[value]);
        facts->mergeable &= facts->swatches[value] != MEANINGFUL;
    }
    return ok;
}

static uint32_t swatch_in(const flattener *f, size_t stratum, size_t cell)
{
    return f->facts[stratum]
        .swatches[tl_layer_value(&f->old->layers[f->old->strata[stratum].layer], cell)];
}

static void find_covers(const flattener *f)
{
    for (uint32_t i = 0; i < f->old->stratum_count; i++) {
        for (size_t cell = 0; f->facts[i].still && cell < tl_map_area(f->old); cell++) {
            const uint32_t number = swatch_in(f, i, cell);
            if (number != NONE && number != MEANINGFUL && swatch_at(f, number)->opaque)
                f->covers[cell] = i;
        }
    }
}

static double extra_of(const tl_stratum *s, const char *key)
{
    const tl_property *extra = tl_property_find(s->extras, key);
    return extra ? extra->number : 1;
}

static bool are_alike(const tl_stratum *a, const tl_stratum *b)
{
    return a->depth == b->depth && a->offset_x == b->offset_x && a->offset_y == b->offset_y &&
           tl_pixel_get(&a->tint) == tl_pixel_get(&b->tint) &&
           extra_of(a, "parallaxx") == extra_of(b, "parallaxx") &&
           extra_of(a, "parallaxy") == extra_of(b, "parallaxy");
}

/* Sets `stack` to what a cell of those layers needs, from the bottom up. */
static bool stack_cell(flattener *f, size_t first, size_t end, size_t cell, uint32_t *stack,
                       size_t *height)
{
    *height = 0;
    for (size_t i = f->facts[first].still ? TL_MAX(first, f->covers[cell]) : first; i < end; i++) {
        const uint32_t over = swatch_in(f, i, cell);
        uint32_t both = NONE;
        if (over == NONE || swatch_at(f, over)->clear)
            continue;
        *height = swatch_at(f, over)->opaque ? 0 : *height;
        if (*height && !find_pair(f, stack[*height - 1], over, &both))
            return false;
        *height += !both;
        stack[*height - 1] = both ? both : over;
    }
    return true;
}

static bool place(flattener *f, unsigned layer, size_t cell, uint32_t number)
{
    tl_tile_ref *tile = &swatch_at(f, number)->tile;
    if (!tile->art) {
        tl_color *pixels = tl_new_tile(f->d, &f->art, tile);
        if (!pixels)
            return false;
        memcpy(pixels, pixels_of(f, number), f->area * sizeof *pixels);
    }
    return tl_map_set(f->ctx, f->d->map, layer, (uint32_t)(cell % f->old->width),
                      (uint32_t)(cell / f->old->width), (tl_content){tile->id + 1, *tile});
}

/* The layers that remain are the lowest of the old ones. */
static bool merge(flattener *f, size_t first, size_t end)
{
    uint32_t stack[TL_MAX_MAP_LAYERS];
    unsigned lowest = 0;
    bool ok = tl_draft_add_layer(f->d, f->old->strata[first], &lowest);
    for (size_t cell = 0; ok && cell < tl_map_area(f->old); cell++) {
        size_t height = 0;
        ok = stack_cell(f, first, end, cell, stack, &height);
        for (unsigned i = 0, added = 0; ok && i < height; i++)
            ok = (lowest + i < f->d->map->layer_count ||
                  tl_draft_add_layer(f->d, f->old->strata[first + i], &added)) &&
                 place(f, lowest + i, cell, stack[i]);
    }
    return ok;
}

static bool flatten(flattener *f)
{
    const tl_map *old = f->old;
    bool ok = true;
    for (size_t i = 0; ok && i < old->stratum_count; i++)
        ok = old->strata[i].kind != TL_TILE_LAYER || study_layer(f, i);
    if (ok)
        find_covers(f);
    for (size_t first = 0, end = 0; ok && first < old->stratum_count; first = end) {
        const bool mergeable = f->facts[first].mergeable;
        for (end = first + 1; mergeable && end < old->stratum_count; end++)
            if (!f->facts[end].mergeable || !are_alike(&old->strata[first], &old->strata[end]))
                break;
        ok = mergeable ? merge(f, first, end) : tl_draft_keep_layer(f->d, old, first);
    }
    return ok;
}

bool tl_draft_flatten(tl_draft *d, const tl_selectors *staying)
{
    tl_context *ctx = d->writing->ctx;
    tl_pool *pool = &d->writing->pool;
    if (d->map->grid.orientation != TL_ORTHOGONAL) {
        tl_warn(ctx, tl_in(d->map->source),
                "the cells of this %s map overlap, so its layers are not flattened",
                tl_orientation_name(d->map->grid.orientation));
        return true;
    }
    flattener f = {d,
                   ctx,
                   tl_draft_unlist(d),
                   (size_t)d->map->tile_width * d->map->tile_height,
                   .staying = staying,
                   .tiles.key_size = sizeof(tl_tile_ref),
                   .pairs.key_size = 2 * sizeof(uint32_t),
                   .art.art.name = "flattened"};
    bool ok =
        f.old && (f.solid = tl_read_solid_rules(ctx, pool, d->map->store->tileset_ini)) &&
        tl_read_mentioned(ctx, pool, d->writing->options->tileset, TL_SELECT_LAYER, &f.named) &&
        (f.facts = tl_pool_alloc(ctx, pool, f.old->stratum_count, sizeof *f.facts)) &&
        (f.covers = tl_alloc(ctx, tl_map_area(f.old), sizeof *f.covers)) && flatten(&f);
    ok = tl_finish_art(d, &f.art, ok) && tl_draft_relist(d, f.old);
    free(f.covers);
    tl_intern_free(&f.tiles);
    tl_intern_free(&f.pairs);
    TL_FREE_BUFFERS(&f.swatches, &f.pixels, &f.of_tiles, &f.of_pairs);
    return ok;
}

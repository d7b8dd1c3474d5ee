/* LDtk's rules around an edit. They look only at an IntGrid, and never at their own tiles, so those
 * are not kept: they are made again for whatever pixels are to be drawn.
 *
 * The scene is built with one stamp at 0,0 for each kind of tile that the rules may put. */
#include "ldtk/ldtk.h"
#include "ldtk/level.h"
#include "live/own_art.h"
#include <math.h>

typedef struct {
    double alpha;
    int32_t id, flips;
} tile_kind;

/* Adds a tile to `tiles` for each way in which the rule may put this one, unless that is known. */
static bool add_kinds(tl_context *ctx, tl_auto_layer *layer, const tl_ldtk_rule *rule, int32_t id,
                      tl_buffer *tiles)
{
    const int32_t allowed = rule->axes[0].flips | rule->axes[1].flips << 1;
    for (int32_t flips = 0; flips <= allowed; flips++) {
        const tl_ldtk_tile tile = {.alpha = rule->alpha,
                                   .src = {tl_ldtk_tile_source(&layer->run, id, 0),
                                           tl_ldtk_tile_source(&layer->run, id, 1)},
                                   .id = id,
                                   .flips = flips & allowed};
        uint32_t number = 0;
        if (!tl_intern_add(ctx, &layer->kinds, &(tile_kind){tile.alpha, id, tile.flips}, &number) ||
            (number == TL_ITEMS(*tiles, tl_ldtk_tile) &&
             !tl_buffer_add(ctx, tiles, &tile, sizeof tile)))
            return false;
    }
    return true;
}

/* Finds the kinds of tiles, the sight, and around which corners of tiles the spread lies. */
static bool study_rules(tl_context *ctx, tl_auto_layer *layer, tl_buffer *tiles)
{
    for (size_t i = 0; i < layer->run.rule_count; i++) {
        const tl_ldtk_rule *rule = layer->run.rules[i];
        layer->sight = TL_MAX(layer->sight, tl_ldtk_sight(rule));
        for (const tl_ldtk_numbers *ids = rule->choices; ids < rule->choices + rule->choice_count;
             ids++) {
            layer->spread = tl_box_around(layer->spread, tl_ldtk_corners(&layer->run, rule, ids));
            for (size_t k = 0; k < ids->count; k++)
                if (!add_kinds(ctx, layer, rule, ids->items[k], tiles))
                    return false;
        }
    }
    return true;
}

static bool add_auto_layer(tl_live_art *art, tl_ldtk_level *level, const tl_ldtk_layer *own)
{
    const tl_ldtk_layer *source = tl_ldtk_source(level, own);
    const tl_map *shown = level->map;
    size_t index = 0;
    while (index < shown->stratum_count && shown->strata[index].id != own->stratum_id)
        index++;
    if (!source || index == shown->stratum_count)
        return true;
    TL_OWNED(tl_buffer) tiles = {0};
    tl_auto_layer *layer = tl_buffer_grow(level->ctx, &art->auto_layers, sizeof *layer);
    if (!layer)
        return false;
    *layer = (tl_auto_layer){index, source->number, source->grid.cell / level->ground.cell,
                             .kinds.key_size = sizeof(tile_kind)};
    if (!tl_ldtk_prepare_run(level, own, &layer->run, &layer->rules, &layer->closed) ||
        !study_rules(level->ctx, layer, &tiles) || !tl_ldtk_show_tiles(level, own, &tiles))
        return false;
    const tl_stratum *s = &shown->strata[index];
    const int64_t side = s->stamp_count ? (int64_t)ceil(s->stamps->width) : 0;
    layer->spread.right += side - 1;
    layer->spread.bottom += side - 1;
    layer->spread = tl_box_moved(layer->spread, llround(s->offset_x), llround(s->offset_y));
    return true;
}

static bool expect_values(tl_context *ctx, tl_live_art *art, tl_map *shown,
                          const tl_ldtk_layer *layer)
{
    const tl_art *values = tl_map_art(shown, (tl_tile_ref){layer->values_art});
    for (size_t i = 0; values && i < values->tile_entry_count; i++) {
        const uint32_t code = values->tiles[i].id;
        if (code &&
            !tl_live_art_expect(ctx, art, shown,
                                (tl_layer_tile){layer->number, {code, {layer->values_art, code}}}))
            return false;
    }
    return true;
}

bool tl_find_auto_layers(tl_context *ctx, tl_live_art *art, const tl_map *source, tl_map *shown)
{
    if (!tl_is_ldtk(source))
        return true;
    /* The same level, but that it shows its tiles in the copy. */
    tl_ldtk_level level = *tl_ldtk_level_of(ctx, source);
    level.map = shown;
    level.pool = (tl_pool){0};
    bool ok = true;
    for (const tl_ldtk_layer *layer = level.layers; ok && layer < level.layers + level.layer_count;
         layer++)
        ok = (level.defs || !tl_ldtk_first(layer->node, "autoLayerTiles") ||
              tl_ldtk_lacks_project(&level)) &&
             expect_values(ctx, art, shown, layer) && add_auto_layer(art, &level, layer);
    tl_pool_free(&level.pool);
    return ok;
}

/* Makes `run` one over a window that has `cells` and all that the rules see from them. Its other
 * cells are idle, since rules would take the window's edge for the level's there. */
static bool cut_window(tl_context *ctx, const tl_auto_layer *layer, const tl_map *shown,
                       tl_box cells, tl_ldtk_run *run, tl_buffer *room)
{
    const tl_ldtk_run *whole = &layer->run;
    *run = *whole;
    run->left = TL_MAX(cells.left - layer->sight, 0);
    run->top = TL_MAX(cells.top - layer->sight, 0);
    run->idle_columns = cells.left - run->left;
    run->idle_rows = cells.top - run->top;
    run->width = cells.right - run->left;
    run->height = cells.bottom - run->top;
    run->values_width =
        TL_MAX(TL_MIN(cells.right + layer->sight, whole->values_width) - run->left, 0);
    run->values_height =
        TL_MAX(TL_MIN(cells.bottom + layer->sight, whole->values_height) - run->top, 0);
    const size_t count = (size_t)(run->values_width * run->values_height);
    const size_t area = (size_t)(run->width * run->height);
    uint32_t *value = tl_buffer_grow(ctx, room, count * sizeof *value + area);
    if (!value)
        return false;
    run->values = value;
    run->closed = (uint8_t *)(value + count);
    for (int64_t y = cells.top; y < cells.bottom; y++)
        memcpy(run->closed + (y - run->top) * run->width + cells.left - run->left,
               whole->closed + y * whole->width + cells.left, (size_t)(cells.right - cells.left));
    for (int64_t i = 0; i < run->values_height; i++) {
        for (int64_t k = 0; k < run->values_width; k++) {
            const int64_t x = (run->left + k) * layer->factor;
            const int64_t y = (run->top + i) * layer->factor;
            *value++ = x < shown->width && y < shown->height
                           ? tl_map_get(shown, layer->source, (uint32_t)x, (uint32_t)y).code
                           : 0;
        }
    }
    return true;
}

bool tl_run_auto_layer(tl_context *ctx, tl_free_layer *layer, tl_box pixels)
{
    const tl_auto_layer *ruled = layer->ruled;
    const tl_box spread = ruled->spread;
    const int64_t cell = ruled->run.cell;
    /* Those whose spread meets the pixels. */
    const tl_box cells =
        tl_box_shared((tl_box){tl_floor_div(pixels.left - spread.right, cell) + 1,
                               tl_floor_div(pixels.top - spread.bottom, cell) + 1,
                               tl_floor_div(pixels.right - 1 - spread.left, cell) + 1,
                               tl_floor_div(pixels.bottom - 1 - spread.top, cell) + 1},
                      (tl_box){0, 0, ruled->run.width, ruled->run.height});
    TL_OWNED(tl_buffer) room = {0};
    TL_OWNED(tl_buffer) tiles = {0};
    tl_ldtk_run run;
    bool ok = tl_box_empty(cells) ||
              (cut_window(ctx, ruled, layer->pass->part->map, cells, &run, &room) &&
               tl_ldtk_run_rules(ctx, &run, &tiles));
    for (size_t i = 0; ok && i < TL_ITEMS(tiles, tl_ldtk_tile); i++) {
        const tl_ldtk_tile *tile = &TL_ITEM(tiles, tl_ldtk_tile, i);
        uint32_t kind = 0;
        (void)tl_intern_find(&ruled->kinds, &(tile_kind){tile->alpha, tile->id, tile->flips},
                             &kind);
        tl_placed placed = layer->all[kind];
        placed.x += (int64_t)tile->px[0];
        placed.y += (int64_t)tile->px[1];
        ok = tl_buffer_add(ctx, &layer->near, &placed, sizeof placed);
    }
    return ok;
}

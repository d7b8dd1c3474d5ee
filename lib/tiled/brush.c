/* A brush's tileset for Tiled, with the Wang set that lets its terrain tools paint. */
#include "bake/brush.h"
#include "map/copy.h"
#include "tiled/emit_map.h"
#include "tiled/tiled.h"
#include "tiled/wang.h"

enum { LOW = 1, HIGH = 2 };

static bool add_wang_set(tl_context *ctx, tl_pool *pool, const tl_tileset *tileset,
                         const tl_brush_meta *meta, tl_art *art)
{
    bool blob = meta->options.layout == TL_BLOB47;
    tl_brush_order order = tl_brush_order_of(meta->options.layout);
    tl_wang_writer w;
    if (!tl_wang_start(ctx, &w))
        return false;
    tl_wang_open(&w, art->name, blob ? TL_BY_NEIGHBOURS : TL_BY_CORNERS,
                 tileset->tiles[0][meta->low]->name, tileset->tiles[0][meta->high]->name);
    for (uint32_t slot = 0; slot < order.columns * order.rows; slot++)
        tl_wang_put_tile(&w, slot,
                         order.bits[slot] == TL_BRUSH_ALL_HIGH ? 0 : (unsigned)order.bits[slot],
                         blob ? LOW : HIGH, blob ? HIGH : LOW);
    tl_wang_close(&w);
    return tl_wang_finish(ctx, pool, &w, &art->extras);
}

bool tl_tiled_brush_meta(tl_context *ctx, const tl_tileset *tileset, const tl_brush_meta *meta,
                         tl_output *out)
{
    TL_OWNED(tl_pool) pool = {0};
    tl_brush_order order = tl_brush_order_of(meta->options.layout);
    uint32_t border = 2 * meta->options.extrude;
    /* A lone low cell has the high terrain all round, just as the plain high tile has. Without a
     * chance of 0, Tiled would sprinkle it over the background. */
    tl_art_tile lone = {.extras = {&(tl_property){"probability", TL_NUMBER}, 1}};
    while (order.bits[lone.id])
        lone.id++;
    tl_art art = {tl_pool_printf(ctx, &pool, "%s and %s", tileset->tiles[0][meta->low]->name,
                                 tileset->tiles[0][meta->high]->name),
                  .sheet = {meta->picture, order.columns * (tileset->tile_width + border),
                            order.rows * (tileset->tile_height + border)},
                  .tile_width = tileset->tile_width,
                  .tile_height = tileset->tile_height,
                  .margin = meta->options.extrude,
                  .spacing = border,
                  .columns = order.columns,
                  .tile_count = order.columns * order.rows,
                  .tiles = &lone,
                  .tile_entry_count = meta->options.layout == TL_BLOB47};
    return art.name && add_wang_set(ctx, &pool, tileset, meta, &art) &&
           tl_keep_record(&(tl_keeper){ctx, &pool}, &tl_art_record, &art) &&
           tl_tiled_write_art(ctx, &art, tl_same_word(meta->format, "tsx"), out);
}

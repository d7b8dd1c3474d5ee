/* The table of a layout's pieces. */
#include "tileset/pieces.h"

static tl_pieces pieces_of(const tl_block_layout *layout, uint8_t shape)
{
    tl_pieces pieces = {0};
    if (layout->kind == TL_BY_CORNERS && !shape && layout->tiles[0].shape)
        return pieces;
    bool whole = true;
    for (unsigned quarter = 0; quarter < TL_QUARTERS; quarter++) {
        pieces.quarters[quarter] = tl_layout_quarter(layout, shape, quarter);
        pieces.lacking |= !pieces.quarters[quarter];
        whole &= pieces.quarters[quarter] == pieces.quarters[0];
    }
    if (pieces.lacking || !whole)
        return pieces;
    const tl_layout_tile *first = pieces.quarters[0];
    const tl_layout_tile *end = layout->tiles + layout->count;
    for (const tl_layout_tile *tile = first; tile < end && tile->shape == first->shape; tile++) {
        pieces.total_weight += tile->weight;
        pieces.choices++;
    }
    return pieces;
}

const tl_piece_table *tl_piece_table_make(tl_context *ctx, tl_pool *pool,
                                          const tl_block_layout *layout)
{
    tl_piece_table *table = tl_pool_alloc(ctx, pool, 1, sizeof *table);
    for (unsigned around = 0; table && around < 256; around++) {
        uint8_t shape = tl_shape_of(layout->kind, around); /* never more than `around` */
        table->of[around] = shape == around ? pieces_of(layout, shape) : table->of[shape];
    }
    return table;
}

bool tl_fail_lacking(tl_context *ctx, tl_place place, const char *name,
                     const tl_block_layout *layout, unsigned neighbourhood, uint32_t x, uint32_t y)
{
    tl_shape_name shape = tl_name_shape(layout->kind, tl_shape_of(layout->kind, neighbourhood));
    return tl_fail(ctx, place,
                   "%s needs the shape %s at %u,%u, which %s lacks and cannot make from quarters; "
                   "add such a tile to the layout, or change the map there",
                   name, shape.text, x, y, layout->name);
}

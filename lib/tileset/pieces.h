/* From a neighbourhood to the tiles of a layout whose quarters make its shape. */
#pragma once
#include "tileset/layout.h"

typedef struct {
    /* Each quarter's usual tile. All are NULL for no corners at all in a layout without such a
     * tile, which draws nothing; otherwise one is NULL only if `lacking`. */
    const tl_layout_tile *quarters[TL_QUARTERS];
    uint32_t total_weight;
    /* If not 0, the piece is a whole tile: one of this many, which start at quarters[0]. */
    uint16_t choices;
    bool lacking; /* some quarter cannot be made; never so with a built-in layout */
} tl_pieces;

typedef struct {
    /* By the TL_JOIN_ bits of all eight neighbours as they are, or by the four corner bits. */
    tl_pieces of[256];
} tl_piece_table;

/* The table points into the layout. */
const tl_piece_table *tl_piece_table_make(tl_context *ctx, tl_pool *pool,
                                          const tl_block_layout *layout);

/* The tile to take a quarter from. `roll` is any well-mixed hash of the cell, the same for its four
 * quarters; it chooses among whole tiles by weight, and 0 gives the usual one. */
static inline const tl_layout_tile *tl_pick_tile(const tl_pieces *pieces, unsigned quarter,
                                                 uint32_t roll)
{
    const tl_layout_tile *tile = pieces->quarters[quarter];
    if (pieces->choices > 1)
        for (uint64_t left = (uint64_t)roll * pieces->total_weight >> 32; left >= tile->weight;)
            left -= tile++->weight;
    return tile;
}

/* Says at `place`, the Autotile line, that the cell x,y of the tile `name` needs a shape that its
 * layout lacks. Gives false. */
bool tl_fail_lacking(tl_context *ctx, tl_place place, const char *name,
                     const tl_block_layout *layout, unsigned neighbourhood, uint32_t x, uint32_t y);

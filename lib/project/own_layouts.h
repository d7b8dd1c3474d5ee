/* The layouts of blocks that are in an order of their own. Tiles are given by their number, in
 * reading order through the sheet. */
#pragma once
#include "project/blocks.h"

tl_rect tl_bounds_of_tiles(uint32_t columns, const uint32_t *tiles, size_t count);

bool tl_has_tile(const uint32_t *tiles, size_t count, uint32_t tile);

/* Sets the block's origin, and gives it a layout with an empty name. */
bool tl_lay_out(tl_context *ctx, tl_pool *pool, tl_layout_kind kind, const uint32_t *tiles,
                const uint8_t *shapes, size_t count, tl_block *block);

/* Gives such a block the equal layout of the list `*named`, or names its own and appends that. */
bool tl_name_layout(tl_context *ctx, tl_pool *pool, tl_block_layout **named, tl_block *block);

/* Writes a [Layout] section, after an empty line. */
void tl_put_layout(tl_output *out, const tl_block_layout *layout);

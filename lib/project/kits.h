/* Searching a sheet for four-sided kits, such as fences, in an order of their own. */
#pragma once
#include "project/blocks.h"

/* Appends tl_found_blocks, which may overlap. Their layouts live in the pool, with empty names. */
bool tl_find_kits(tl_context *ctx, tl_pool *pool, const tl_block *grid, tl_buffer *found);

/* Gives such a block the equal layout of the list `*kits`, or names its own and appends that. */
bool tl_name_kit(tl_context *ctx, tl_pool *pool, tl_block_layout **kits, tl_block *block);

/* Writes a [Layout] section, after an empty line. */
void tl_put_kit(tl_output *out, const tl_block_layout *layout);

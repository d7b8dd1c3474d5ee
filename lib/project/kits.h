/* Searching a sheet for four-sided kits, such as fences, in an order of their own. */
#pragma once
#include "project/blocks.h"

/* Appends tl_found_blocks, which may overlap. Their layouts live in the pool, with empty names. */
bool tl_find_kits(tl_context *ctx, tl_pool *pool, const tl_block *grid, tl_buffer *found);

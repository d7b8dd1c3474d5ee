/* Searching a sheet for terrains whose tiles are in an order of their own. */
#pragma once
#include "project/blocks.h"

/* Appends tl_found_blocks, which may share tiles. They have none of the tiles that are taken, and
 * take their own. Their layouts live in the pool, with empty names, but for a plain `nine`.
 * A block of 47 that is in `found` already gets such a layout if its pixels differ from its own. */
bool tl_find_blobs(const tl_sheet_search *sheet, tl_pool *pool, const tl_block_layout *nine,
                   tl_buffer *found);

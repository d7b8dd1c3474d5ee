/* Searching RPG Maker's sheets, which are full of blocks at fixed places. */
#pragma once
#include "project/blocks.h"

/* If the sheet has the size of one, and some of the candidates lie where its blocks do, this
 * appends all of those as tl_found_blocks. Many are too plain or too rough to be found on their
 * own. */
bool tl_find_rpg_maker_blocks(const tl_sheet_search *sheet, const tl_block_layout *ground,
                              const tl_block_layout *wall, const tl_buffer *candidates,
                              tl_buffer *found);

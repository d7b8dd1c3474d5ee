/* How well a frame's tiles fit together, judged by the lines of pixels along their sides. */
#pragma once
#include "project/rims.h"

/* The colour step from one tile to another that is put right of it, or with `axis` below. */
uint32_t tl_step_across(const tl_sheet_search *sheet, uint32_t first, uint32_t second,
                        unsigned axis);

/* The step where a frame's tiles join, also when it is stretched or shrunk, by that where a closed
 * side meets an open one. Unlike the seam measure, it allows each row a look of its own. */
double tl_frame_joins(const tl_sheet_search *sheet, const uint32_t *frame);

/* The step between open sides that could stand in for each other, by that between an open side and
 * a closed one. Bricks join poorly, as their mortar lies on one side, but they repeat well. */
double tl_frame_repeats(const tl_sheet_search *sheet, const uint32_t *frame);

/* The steps from a tile to those of the frame that lie around it in a map, if it is the fill or an
 * inner corner with that shape. */
uint32_t tl_step_around(const tl_sheet_search *sheet, const uint32_t *frame, uint32_t tile,
                        unsigned shape);

/* The mean opacity along the side where it is least, of the top of one tile, the left of the next,
 * the right of the third and the bottom of the last. */
unsigned tl_least_opacity(const tl_sheet_search *sheet, const uint32_t tiles[4]);

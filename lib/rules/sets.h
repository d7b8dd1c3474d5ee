/* Sets of a plane's values, and the bitmaps of where they are. */
#pragma once
#include "rules/board.h"

enum { TL_BITMAP_PADDING = 2 }; /* words before and after, which shifted reads may touch */

/* It never has value 0: such a set is kept as its opposite, so that both share one bitmap. */
typedef struct {
    uint32_t plane;
    const bool *values;
    uint64_t *bits; /* one for each cell, with no gap between rows; or NULL */
    uint32_t era;   /* of the plane, when the bitmap was last right */
    size_t change_count;
} tl_value_set;

static inline tl_value_set *tl_set_of(const tl_board *board, const tl_condition *condition)
{
    return &TL_ITEM(board->sets, tl_value_set, condition->set);
}

/* On how many cells a condition holds. */
bool tl_condition_count(tl_board *board, const tl_condition *condition, size_t *count);

/* Makes its bitmap, or brings it up to date. tl_condition_count must have been called. */
bool tl_set_update(tl_board *board, tl_value_set *set);

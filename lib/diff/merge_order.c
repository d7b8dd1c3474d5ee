/* Merging the order of a list. One side's order is the spine, and what only the other has goes in
 * after the thing that it follows there. */
#include "diff/merge.h"

static uint32_t index_at(const tl_roster *roster, unsigned from, uint32_t index, unsigned on)
{
    return roster->rows[roster->row_of[from][index]].at[on];
}

/* Whether the things that all sides have are in another order on `b` than on `a`. */
static bool reordered(const tl_roster *roster, unsigned a, unsigned b)
{
    for (uint32_t row = 0, last = 0; row < roster->counts[a]; row++) {
        uint32_t index = index_at(roster, a, row, b);
        if (index == TL_ABSENT ||
            index_at(roster, a, row, TL_OURS + TL_THEIRS - a - b) == TL_ABSENT)
            continue;
        if (index < last)
            return true;
        last = index;
    }
    return false;
}

/* The end of the things from `index` on that only this side has. */
static uint32_t end_of_own(const tl_roster *roster, unsigned side, uint32_t index)
{
    while (index < roster->counts[side] &&
           index_at(roster, side, index, TL_OURS + TL_THEIRS - side) == TL_ABSENT)
        index++;
    return index;
}

uint32_t *tl_merge_order(tl_merger *g, const tl_roster *roster,
                         const char *(*key)(const tl_match *m, uint32_t row), bool *clash)
{
    const tl_match *m = &g->match;
    bool ours = reordered(roster, TL_BASE, TL_OURS);
    bool theirs = reordered(roster, TL_BASE, TL_THEIRS);
    *clash = ours && theirs && reordered(roster, TL_OURS, TL_THEIRS);
    unsigned spine = theirs && !ours ? TL_THEIRS : TL_OURS;
    uint32_t *order = tl_pool_alloc(m->ctx, m->pool, roster->count + (size_t)1, sizeof *order);
    uint32_t *next = order;
    for (uint32_t at[TL_MOST_SIDES] = {0}; order;) {
        uint32_t ends[] = {0, end_of_own(roster, TL_OURS, at[TL_OURS]),
                           end_of_own(roster, TL_THEIRS, at[TL_THEIRS])};
        bool swapped = key && at[TL_OURS] < ends[TL_OURS] && at[TL_THEIRS] < ends[TL_THEIRS] &&
                       strcmp(key(m, roster->row_of[TL_OURS][at[TL_OURS]]),
                              key(m, roster->row_of[TL_THEIRS][at[TL_THEIRS]])) > 0;
        for (unsigned i = 0; i < 2; i++)
            for (unsigned side = i == swapped ? TL_OURS : TL_THEIRS; at[side] < ends[side];)
                *next++ = roster->row_of[side][at[side]++];
        if (at[spine] == roster->counts[spine]) {
            *next = TL_ABSENT;
            break;
        }
        const tl_roster_row *shared = &roster->rows[ *next++ = roster->row_of[spine][at[spine]]];
        at[TL_OURS] = shared->at[TL_OURS] + 1;
        at[TL_THEIRS] = shared->at[TL_THEIRS] + 1;
    }
    return order;
}

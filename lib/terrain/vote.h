/* From the pixels of one cell to its tiles. */
#pragma once
#include "terrain/place.h"

/* One for each code of a rule, and one for any greater code that the cell has already. */
enum { TL_BALLOTS = TL_MAX_CODE + 2 };

/* Colours that match the same rule in every section are one kind. */
typedef struct {
    const tl_paint_rule *rules[TL_MAX_LAYERS];
    bool transparent, has_objects;
    uint32_t pixels; /* in the cell that is being counted */
} tl_color_kind;

typedef struct {
    const tl_paint_rules *rules;
    tl_placer placer;
    tl_buffer kinds;
    uint32_t *outcome_pixels; /* zero between votes, like `code_pixels` */
    uint32_t *code_pixels;    /* TL_BALLOTS of them */
} tl_election;

static inline bool tl_is_stray(const tl_election *election, const tl_color_kind *kind)
{
    return !kind->transparent && !kind->rules[0] && election->rules->sections[0].rules.size;
}

/* Decides the cell x,y from the kinds that are `present` in it. Cells come in reading order.
 * False if the ground got no vote. */
bool tl_elect(tl_election *election, const uint32_t *present, size_t count, uint32_t x, uint32_t y);
/* The same for `cells` cells from x,y, which hold only one kind. */
bool tl_elect_unopposed(tl_election *election, uint32_t kind, uint32_t x, uint32_t y,
                        uint32_t cells);

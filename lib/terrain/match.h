/* Which rule of a section a colour matches, at a cost that hardly grows with the rules. */
#pragma once
#include "terrain/rules.h"

/* Start from {rules, layer, tolerance}. It learns as it is asked, so one thread may use it. */
typedef struct {
    const tl_paint_rules *rules;
    unsigned layer;
    int tolerance;

    /* Private. */
    tl_buffer cubes, candidates;
    uint64_t *range_ranks; /* for each red, the rank of the best range */
} tl_matcher;

/* `*rule` becomes NULL if none matches. */
bool tl_match(tl_context *ctx, tl_matcher *matcher, tl_color color, const tl_paint_rule **rule);
void tl_matcher_free(tl_matcher *matcher);

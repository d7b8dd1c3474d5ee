/* Counting a cell's pixels, layer by layer. */
#include "terrain/vote.h"

enum { ANY_GROUND = -1, PRIORITY_SHIFT = 49, PIXELS_SHIFT = 17 };

/* What a ground rule adds with + counts only where its ground won, so that a road with Priority
 * gets none of the forest's trees. */
static uint32_t outcome_of(const tl_election *e, const tl_color_kind *kind, unsigned layer,
                           int ground)
{
    if (kind->rules[layer])
        return kind->rules[layer]->outcomes[layer];
    const tl_paint_rule *rule = kind->rules[0];
    if (!rule || (ground != ANY_GROUND && rule->outcomes[0] != TL_KEEP &&
                  tl_outcome_of(e->rules, rule->outcomes[0])->vote != ground))
        return TL_KEEP;
    return rule->outcomes[layer];
}

/* Gives the winning code, or -1 if every pixel abstains. */
static int hold_vote(tl_election *e, const uint32_t *present, size_t count, unsigned layer,
                     int ground, uint32_t current, uint32_t *winning_outcome)
{
    const tl_color_kind *kinds = e->kinds.data;
    const uint16_t *priority = e->rules->sections[layer].priority;
    uint64_t best = 0;
    int winner = -1;
    uint32_t most = 0;
    /* Three passes over the ballots: count them, find the code, find its commonest outcome. */
    for (unsigned pass = 0; pass < 3; pass++) {
        for (size_t i = 0; i < count; i++) {
            const tl_color_kind *kind = &kinds[present[i]];
            if (!layer && tl_is_stray(e, kind))
                continue;
            uint32_t outcome = outcome_of(e, kind, layer, ground);
            uint32_t code = outcome == TL_KEEP ? current : tl_outcome_of(e->rules, outcome)->vote;
            if (pass == 0) {
                e->code_pixels[code] += kind->pixels;
                e->outcome_pixels[outcome] += kind->pixels;
            } else if (pass == 1) {
                uint64_t rank = outcome == TL_KEEP || !priority ? 0 : priority[code];
                uint64_t score = rank << PRIORITY_SHIFT |
                                 (uint64_t)e->code_pixels[code] << PIXELS_SHIFT |
                                 (TL_BALLOTS - code);
                winner = score > best ? (int)code : winner;
                best = TL_MAX(best, score);
            } else {
                uint32_t pixels = (int)code == winner ? e->outcome_pixels[outcome] : 0;
                if (pixels > most || (pixels && pixels == most && outcome < *winning_outcome)) {
                    most = pixels;
                    *winning_outcome = outcome;
                }
                e->code_pixels[code] = e->outcome_pixels[outcome] = 0;
            }
        }
    }
    return winner;
}

bool tl_elect(tl_election *election, const uint32_t *present, size_t count, uint32_t x, uint32_t y)
{
    int ground = ANY_GROUND;
    for (unsigned layer = 0; layer < election->rules->layer_count; layer++) {
        uint32_t outcome = TL_KEEP;
        uint32_t current = tl_code_at(election->placer.map, layer, x, y);
        int winner = hold_vote(election, present, count, layer, ground,
                               TL_MIN(current, TL_BALLOTS - 1), &outcome);
        if (winner < 0)
            return false;
        ground = layer ? ground : winner;
        tl_place_outcome(&election->placer, layer, outcome, x, y, 1);
    }
    return true;
}

bool tl_elect_unopposed(tl_election *election, uint32_t kind, uint32_t x, uint32_t y,
                        uint32_t cells)
{
    const tl_color_kind *only = (const tl_color_kind *)election->kinds.data + kind;
    if (tl_is_stray(election, only))
        return false;
    for (unsigned layer = 0; layer < election->rules->layer_count; layer++)
        tl_place_outcome(&election->placer, layer, outcome_of(election, only, layer, ANY_GROUND), x,
                         y, cells);
    return true;
}

/* How far an edit can reach through a tileset's rules. */
#include "rules/own.h"

/* All steps that are one of `a` and then one of `b`. */
static tl_box chained(tl_box a, tl_box b)
{
    return (tl_box){a.left + b.left, a.top + b.top, a.right + b.right - 1, a.bottom + b.bottom - 1};
}

/* Each large picture may push the next aside, and so on across the map. */
static bool moves_large_pictures(const tl_tile_rules *rules, const tl_own_rule *rule)
{
    bool moves = false;
    for (unsigned layer = 1; layer < rules->puts->layer_count; layer++) {
        const tl_outcome *outcome = tl_outcome_of(rules->puts, rule->put.outcomes[layer]);
        for (const tl_choice *c = outcome->choices; c < outcome->choices + outcome->count; c++)
            moves |= c->columns * c->rows > 1;
    }
    for (const tl_own_test *test = rule->tests; test < rule->tests + rule->test_count; test++)
        for (const tl_code_span *t = test->tiles; t < test->tiles + test->tile_count; t++)
            moves |= tl_tests_here(test) && rule->put.outcomes[t->layer] && t->end - t->first > 1;
    return moves;
}

/* `seen` has, for each layer, the cells on which one of its cells depends so far. */
static void follow_pass(const tl_own_rule *rule, tl_box seen[TL_MAX_LAYERS])
{
    tl_box asked = {0, 0, 1, 1};
    for (const tl_own_test *test = rule->tests; test < rule->tests + rule->test_count; test++) {
        /* At the map's border, a cell nearer than the place stands in for it. */
        const tl_box cells = tl_box_around(test->cells, (tl_box){0, 0, 1, 1});
        for (const tl_code_span *t = test->tiles; t < test->tiles + test->tile_count; t++)
            asked = tl_box_around(asked, chained(cells, seen[t->layer]));
    }
    for (unsigned layer = 0; layer < TL_MAX_LAYERS; layer++)
        if (rule->put.outcomes[layer])
            seen[layer] = tl_box_around(seen[layer], asked);
}

bool tl_tile_rules_reach(tl_context *ctx, const tl_tile_rules *rules, tl_box *reach)
{
    tl_box seen[TL_MAX_LAYERS];
    *reach = (tl_box){0, 0, 1, 1};
    for (unsigned layer = 0; layer < TL_MAX_LAYERS; layer++)
        seen[layer] = *reach;
    for (size_t i = 0; i < tl_tile_rules_count(rules); i++) {
        const tl_own_rule *rule = &TL_ITEM(rules->rules, tl_own_rule, i);
        if (moves_large_pictures(rules, rule))
            return tl_fail(ctx, rule->place,
                           "this rule puts or replaces a picture that takes several cells, which "
                           "cannot follow edits; give that a Base of one cell, or run the rule "
                           "beforehand");
        for (int32_t pass = 0; pass < rule->repeat; pass++)
            follow_pass(rule, seen);
    }
    for (unsigned layer = 0; layer < TL_MAX_LAYERS; layer++)
        *reach = tl_box_around(*reach, seen[layer]);
    return true;
}

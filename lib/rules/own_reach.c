/* How far an edit can reach through a tileset's rules. */
#include "rules/own.h"

tl_box tl_chained_steps(tl_box a, tl_box b)
{
    return (tl_box){a.left + b.left, a.top + b.top, a.right + b.right - 1, a.bottom + b.bottom - 1};
}

tl_box tl_rule_clearing(const tl_tile_rules *rules, const tl_own_rule *rule, unsigned layer)
{
    tl_box cells = {0, 0, 1, 1};
    for (const tl_own_test *test = rule->tests; test < rule->tests + rule->test_count; test++) {
        for (const tl_code_span *t = test->tiles; t < test->tiles + test->tile_count; t++) {
            const tl_tile *tile = layer && t->layer == layer && tl_tests_here(test)
                                      ? tl_tileset_tile(rules->tileset, layer, t->first)
                                      : NULL;
            if (tile)
                cells = tl_box_around(cells, tl_picture_cells(0, 0, tile->columns, tile->rows));
        }
    }
    return cells;
}

tl_box tl_rule_footprint(const tl_tile_rules *rules, const tl_own_rule *rule, unsigned layer)
{
    const tl_outcome *outcome = tl_outcome_of(rules->puts, rule->put.outcomes[layer]);
    tl_box cells = tl_rule_clearing(rules, rule, layer);
    for (const tl_choice *c = outcome->choices; c < outcome->choices + outcome->count; c++)
        cells = tl_box_around(cells, tl_picture_cells(0, 0, c->columns, c->rows));
    return cells;
}

/* `seen` has, for each layer, the cells on which one of its cells depends so far. */
static void follow_pass(const tl_tile_rules *rules, const tl_own_rule *rule,
                        tl_box seen[TL_MAX_LAYERS])
{
    tl_box asked = {0, 0, 1, 1};
    for (const tl_own_test *test = rule->tests; test < rule->tests + rule->test_count; test++) {
        /* At the map's border, a cell nearer than the place stands in for it. */
        const tl_box cells = tl_box_around(test->cells, (tl_box){0, 0, 1, 1});
        for (const tl_code_span *t = test->tiles; t < test->tiles + test->tile_count; t++)
            asked = tl_box_around(asked, tl_chained_steps(cells, seen[t->layer]));
    }
    for (unsigned layer = 0; layer < TL_MAX_LAYERS; layer++) {
        if (!rule->put.outcomes[layer])
            continue;
        /* A cell depends on the places whose pictures would cover it, on all cells of those, and
         * on the other places whose pictures would cover any of these. */
        const tl_box covered = tl_rule_footprint(rules, rule, layer);
        const tl_box covering = {1 - covered.right, 1 - covered.bottom, 1 - covered.left,
                                 1 - covered.top};
        const tl_box needed = tl_chained_steps(covering, tl_chained_steps(covered, covering));
        seen[layer] = tl_chained_steps(needed, tl_box_around(seen[layer], asked));
    }
}

tl_box tl_tile_rules_reach(const tl_tile_rules *rules)
{
    tl_box seen[TL_MAX_LAYERS];
    tl_box reach = {0, 0, 1, 1};
    for (unsigned layer = 0; layer < TL_MAX_LAYERS; layer++)
        seen[layer] = reach;
    for (size_t i = 0; i < tl_tile_rules_count(rules); i++) {
        const tl_own_rule *rule = &TL_ITEM(rules->rules, tl_own_rule, i);
        for (int32_t pass = 0; pass < rule->repeat; pass++)
            follow_pass(rules, rule, seen);
    }
    for (unsigned layer = 0; layer < TL_MAX_LAYERS; layer++)
        reach = tl_box_around(reach, seen[layer]);
    return reach;
}

/* From the input layers of one of Tiled's rules to conditions. */
#include "rules/tiled_run.h"

/* The layers of one input index that look at one plane, and what they say of the cell in hand. */
typedef struct {
    tl_tiled_run *run;
    const tl_bound_map *bound;
    const tl_tiled_rule *rule;
    uint32_t index, plane, value_count;
    /* For each of the plane's values. */
    bool *lists[2]; /* the cell must have one of the first list, if that is stated, and none of the
                       second */
    bool *used;     /* by the rule's input layers, anywhere */
    bool stated[2], any_used, has_negated_layer, ignores;
} group;

static bool is_member(const group *g, size_t layer)
{
    const tl_rule_layer *own = tl_rule_layer_at(g->bound, layer);
    return !own->is_output && own->index == g->index && g->bound->layers[layer].plane == g->plane;
}

static void add_tile(const group *g, const tl_rule_layer *layer, tl_rule_cell cell, bool *list)
{
    const tl_content *contents = tl_work_plane_at(&g->run->work, g->plane)->contents.data;
    tl_tile_ref tile = tl_map_get(g->bound->rules->map, layer->stratum->layer, cell.x, cell.y).tile;
    tile.art = g->bound->arts[tile.art];
    for (uint32_t value = 1; value < g->value_count; value++) {
        const tl_tile_ref *own = &contents[value].tile;
        list[value] |= own->art == tile.art && own->id == tile.id &&
                       !((own->flips ^ tile.flips) & ~layer->ignored_flips);
    }
}

static void find_used(group *g)
{
    for (size_t i = 0; i < tl_rule_layer_count(g->bound); i++) {
        const tl_rule_layer *layer = tl_rule_layer_at(g->bound, i);
        if (!is_member(g, i))
            continue;
        g->has_negated_layer |= layer->negated;
        for (const tl_rule_cell *c = g->rule->cells;
             !layer->negated && c < g->rule->cells + g->rule->count; c++) {
            const tl_match_type type =
                c->regions & TL_IN_INPUT ? tl_rule_type_at(g->bound->rules, layer, *c) : TL_NO_TILE;
            if (type == TL_IS_TILE)
                add_tile(g, layer, *c, g->used);
            g->used[0] |= type == TL_IS_EMPTY;
            g->any_used |= type == TL_IS_TILE || type == TL_IS_EMPTY;
        }
    }
}

static void add_used(group *g, bool list)
{
    for (uint32_t value = 0; value < g->value_count; value++)
        g->lists[list][value] |= g->used[value];
    g->stated[list] |= g->any_used;
}

/* Gives whether the cell's condition is negated. */
static bool fill_lists(group *g, tl_rule_cell cell)
{
    bool negated = false;
    for (size_t i = 0; i < tl_rule_layer_count(g->bound); i++) {
        const tl_rule_layer *layer = tl_rule_layer_at(g->bound, i);
        if (!is_member(g, i))
            continue;
        tl_match_type type = tl_rule_type_at(g->bound->rules, layer, cell);
        type = type == TL_NO_TILE && layer->strict_empty ? TL_IS_EMPTY : type;
        /* NonEmpty and Other say what must not be there, so they go into the opposite list. */
        const bool list = layer->negated != (type == TL_IS_NON_EMPTY || type == TL_IS_OTHER);
        if (type == TL_IS_TILE)
            add_tile(g, layer, cell, g->lists[list]);
        else if (type == TL_IS_OTHER)
            add_used(g, list);
        g->lists[list][0] |= type == TL_IS_EMPTY || type == TL_IS_NON_EMPTY;
        g->stated[list] |= type == TL_IS_TILE || type == TL_IS_EMPTY || type == TL_IS_NON_EMPTY;
        negated |= type == TL_NEGATES;
        g->ignores |= type == TL_IGNORES;
    }
    /* In a drawn region, a blank cell stands for any tile that the rule does not name. */
    if (g->bound->rules->legacy && !g->stated[0] && !g->has_negated_layer) {
        add_used(g, 1);
        g->stated[1] = g->lists[1][0] = true;
    }
    return negated;
}

static bool add_conditions(group *g, tl_buffer *conditions)
{
    tl_tiled_run *run = g->run;
    const size_t count = g->value_count =
        tl_board_plane_at(&run->work.board, g->plane)->value_count;
    TL_FREED bool *room = tl_alloc(run->ctx, 3, count);
    if (!room)
        return false;
    g->lists[0] = room;
    g->lists[1] = room + count;
    g->used = room + 2 * count;
    find_used(g);
    for (const tl_rule_cell *c = g->rule->cells; c < g->rule->cells + g->rule->count; c++) {
        if (!(c->regions & TL_IN_INPUT))
            continue;
        memset(room, 0, 2 * count);
        g->stated[0] = g->stated[1] = false;
        const bool any = fill_lists(g, *c);
        if (!g->stated[0] && !g->stated[1])
            continue;
        bool *allowed = g->lists[any];
        for (size_t value = 0; value < count; value++)
            allowed[value] = (allowed[value] || !g->stated[any]) && !g->lists[!any][value];
        tl_condition condition = {(int32_t)(c->x - g->rule->input.left),
                                  (int32_t)(c->y - g->rule->input.top), allowed[0]};
        if (!tl_board_condition(&run->work.board, g->plane, allowed, &condition) ||
            !tl_buffer_add(run->ctx, conditions, &condition, sizeof condition))
            return false;
    }
    return true;
}

bool tl_compile_inputs(tl_tiled_run *run, const tl_bound_map *bound, const tl_tiled_rule *rule,
                       tl_pattern **patterns, size_t *count)
{
    TL_OWNED(tl_buffer) conditions = {0};
    *count = 0;
    *patterns = tl_pool_alloc(run->ctx, &run->pool, bound->rules->input_count, sizeof **patterns);
    for (uint32_t index = 0; *patterns && index < bound->rules->input_count; index++) {
        bool ignores = false;
        conditions.size = 0;
        for (size_t i = 0; i < tl_rule_layer_count(bound); i++) {
            group g = {run, bound, rule, index, bound->layers[i].plane};
            size_t first = 0;
            while (first < i && !is_member(&g, first))
                first++;
            if (first == i && is_member(&g, i) && !add_conditions(&g, &conditions))
                return false;
            ignores |= g.ignores;
        }
        /* An index that says nothing of this rule is for others, unless it says Ignore. */
        if (!conditions.size && !ignores)
            continue;
        tl_pattern *pattern = &(*patterns)[(*count)++];
        *pattern = (tl_pattern){tl_pool_keep(run->ctx, &run->pool, &conditions),
                                TL_ITEMS(conditions, tl_condition)};
        if (!pattern->conditions)
            return false;
    }
    return *patterns != NULL;
}

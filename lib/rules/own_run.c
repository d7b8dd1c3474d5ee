/* Running a tileset's own rules. A pass first finds all places and then puts, so that it never
 * sees what it puts itself, and no direction is favoured. */
#include "map/resize.h"
#include "rules/own.h"
#include "rules/sets.h"
#include "rules/work.h"
#include "terrain/objects.h"

typedef struct {
    tl_context *ctx;
    const tl_tile_rules *rules;
    uint32_t seed;
    bool makes_objects;
    tl_box whole, *further; /* of tl_tile_rules_put_tiles */
    tl_work work;
    uint32_t planes[TL_MAX_LAYERS];  /* by layer: one more than its plane, or 0 */
    tl_buffer values[TL_MAX_LAYERS]; /* by layer and code: the value of each that may be put */

    const tl_own_rule *rule; /* in hand */
    tl_buffer conditions, flags;
    tl_buffer places; /* tl_patch_run: those of this pass */
    bool changed;

    /* While chains are measured, on one layer in one pass. Else the first is empty. */
    tl_buffer chains; /* for each cell, a tl_box around the places on which it depends */
    tl_box clearing;  /* tl_rule_clearing */
    tl_box longest;   /* from a place, around its chain */
} runner;

static const tl_outcome *outcome_of(const tl_tile_rules *rules, const tl_own_rule *rule,
                                    unsigned layer)
{
    return tl_outcome_of(rules->puts, rule->put.outcomes[layer]);
}

/* A layer that the map lacks, and on which nothing is put, is just empty. */
static bool need_plane(runner *r, unsigned layer)
{
    uint32_t plane = 0;
    if (r->planes[layer])
        return true;
    if (!tl_work_plane_of(&r->work, layer < r->work.map->layer_count ? layer : TL_NEW_LAYER, "",
                          &plane))
        return false;
    r->planes[layer] = plane + 1;
    return true;
}

static bool need_value(runner *r, const tl_own_rule *rule, unsigned layer, uint32_t code)
{
    tl_content content = {code};
    if (code && r->work.map->own_art && !tl_find_own_tile(r->work.map, layer, &content))
        return tl_fail(r->ctx, rule->place,
                       "the art of layer %u of %s has no tile for the code %u; change this rule",
                       layer + 1, r->work.map->source, code);
    return need_plane(r, layer) &&
           tl_buffer_pad(r->ctx, &r->values[layer], (code + 1) * sizeof(uint16_t)) &&
           tl_work_value_of(&r->work, r->planes[layer] - 1, content,
                            &TL_ITEM(r->values[layer], uint16_t, code));
}

static bool need_values(runner *r, const tl_own_rule *rule)
{
    for (unsigned layer = 0; layer < r->rules->puts->layer_count; layer++) {
        const tl_outcome *outcome = outcome_of(r->rules, rule, layer);
        for (const tl_choice *c = outcome->choices; c < outcome->choices + outcome->count; c++)
            for (uint32_t i = 0; i < (uint32_t)c->columns * c->rows; i++)
                if (!need_value(r, rule, layer, c->code + i))
                    return false;
    }
    return true;
}

static bool names(const tl_own_test *test, unsigned layer, uint32_t code)
{
    for (const tl_code_span *t = test->tiles; t < test->tiles + test->tile_count; t++)
        if (t->layer == layer && code >= t->first && code < t->end)
            return true;
    return false;
}

/* A condition for each of the test's cells, on one of its layers. */
static bool add_conditions(runner *r, const tl_own_test *test, unsigned layer)
{
    if (!need_plane(r, layer))
        return false;
    const tl_buffer *contents = &tl_work_plane_at(&r->work, r->planes[layer] - 1)->contents;
    r->flags.size = 0;
    bool *flags = tl_buffer_grow(r->ctx, &r->flags, TL_ITEMS(*contents, tl_content));
    for (size_t value = 0; flags && value < r->flags.size; value++)
        flags[value] =
            names(test, layer, TL_ITEM(*contents, tl_content, value).code) != test->negated;
    tl_condition c = {.or_next = !test->negated};
    if (!flags || !tl_board_condition(&r->work.board, r->planes[layer] - 1, flags, &c))
        return false;
    for (c.y = (int32_t)test->cells.top; c.y < test->cells.bottom; c.y++)
        for (c.x = (int32_t)test->cells.left; c.x < test->cells.right; c.x++)
            if (!(test->around && !c.x && !c.y) && !(test->sides && c.x && c.y) &&
                !tl_buffer_add(r->ctx, &r->conditions, &c, sizeof c))
                return false;
    return true;
}

static bool compile(runner *r, tl_pattern *pattern)
{
    const tl_own_rule *rule = r->rule;
    r->conditions.size = 0;
    for (const tl_own_test *test = rule->tests; test < rule->tests + rule->test_count; test++) {
        uint32_t done = 0;
        for (const tl_code_span *t = test->tiles; t < test->tiles + test->tile_count; t++) {
            if (!(done >> t->layer & 1) && !add_conditions(r, test, t->layer))
                return false;
            done |= 1U << t->layer;
        }
        *pattern = (tl_pattern){r->conditions.data, TL_ITEMS(r->conditions, tl_condition)};
        TL_ITEM(r->conditions, tl_condition, pattern->count - 1).or_next = false;
    }
    return true;
}

static uint16_t value_at(const runner *r, unsigned layer, int64_t x, int64_t y)
{
    const tl_board *board = &r->work.board;
    return tl_board_plane_at(board, r->planes[layer] - 1)->cells[y * board->width + x];
}

static uint32_t code_at(const runner *r, unsigned layer, int64_t x, int64_t y)
{
    const tl_work_plane *plane = tl_work_plane_at(&r->work, r->planes[layer] - 1);
    return TL_ITEM(plane->contents, tl_content, value_at(r, layer, x, y)).code;
}

static void set(runner *r, unsigned layer, int64_t x, int64_t y, uint16_t value)
{
    r->changed |= value_at(r, layer, x, y) != value;
    tl_board_put(&r->work.board, r->planes[layer] - 1, x, y, value);
}

/* The cells that the rule may take from what is at x,y: those of a tile that `here` names. A large
 * picture goes as a whole, and only by its bottom left cell. */
static tl_box replaced_cells(const runner *r, unsigned layer, int64_t x, int64_t y)
{
    const uint32_t code = code_at(r, layer, x, y);
    bool named = false;
    for (size_t i = 0; i < r->rule->test_count; i++)
        named |= tl_tests_here(&r->rule->tests[i]) && names(&r->rule->tests[i], layer, code);
    const tl_tile *tile = named ? tl_tileset_tile(r->rules->tileset, layer, code) : NULL;
    if (!tile || tile->code != tile->first_code + (tile->rows - 1) * tile->columns)
        return (tl_box){0};
    return tl_box_shared(tl_picture_cells(x, y, tile->columns, tile->rows),
                         (tl_box){0, 0, r->work.board.width, r->work.board.height});
}

static bool is_within(tl_box box, int64_t x, int64_t y)
{
    return x >= box.left && x < box.right && y >= box.top && y < box.bottom;
}

static void put_above(runner *r, unsigned layer, tl_choice choice, int64_t left, int64_t bottom)
{
    const tl_box cells = tl_picture_cells(left, bottom, choice.columns, choice.rows);
    const tl_box old = replaced_cells(r, layer, left, bottom);
    if (cells.top < 0 || cells.right > r->work.board.width)
        return;
    for (int64_t y = cells.top; y < cells.bottom; y++)
        for (int64_t x = cells.left; x < cells.right; x++)
            if (value_at(r, layer, x, y) && !is_within(old, x, y))
                return;
    for (int64_t y = old.top; y < old.bottom; y++)
        for (int64_t x = old.left; x < old.right; x++)
            if (!is_within(cells, x, y))
                set(r, layer, x, y, 0);
    const uint16_t *value = &TL_ITEM(r->values[layer], uint16_t, choice.code);
    for (int64_t y = cells.top; y < cells.bottom; y++)
        for (int64_t x = cells.left; x < cells.right; x++)
            set(r, layer, x, y, *value++);
}

/* A place depends on all earlier ones that want any of its cells, whether or not they got them. */
static void extend_chain(runner *r, tl_choice choice, int64_t left, int64_t bottom)
{
    const tl_board *board = &r->work.board;
    const tl_box wanted =
        tl_box_around(r->clearing, tl_picture_cells(0, 0, choice.columns, choice.rows));
    const tl_box cells = tl_box_shared(tl_box_moved(wanted, left, bottom),
                                       (tl_box){0, 0, board->width, board->height});
    tl_box *chains = r->chains.data;
    tl_box chain = {left, bottom, left + 1, bottom + 1};
    for (int64_t y = cells.top; y < cells.bottom; y++)
        for (int64_t x = cells.left; x < cells.right; x++)
            chain = tl_box_around(chain, chains[y * board->width + x]);
    for (int64_t y = cells.top; y < cells.bottom; y++)
        for (int64_t x = cells.left; x < cells.right; x++)
            chains[y * board->width + x] = chain;
    r->longest = tl_box_around(r->longest, tl_box_moved(chain, -left, -bottom));
}

/* A cell rolls the same in every pass, so a vine that has ended stays so. */
static void put_run(runner *r, unsigned layer, tl_patch_run run)
{
    const tl_outcome *outcome = outcome_of(r->rules, r->rule, layer);
    const tl_choice *end = outcome->choices + outcome->count;
    const tl_grid *grid = &r->work.map->grid;
    const uint32_t salt = tl_mix32(tl_mix32(r->rule->salt) + r->seed) + layer;
    for (int64_t x = run.x; x < run.end; x++) {
        const uint64_t roll =
            tl_rule_roll(x + grid->origin_x, (int64_t)run.y + grid->origin_y, salt) * 100ULL >> 32;
        const tl_choice *choice = outcome->choices;
        while (choice < end && roll >= choice->bound)
            choice++;
        if (choice < end && r->chains.size)
            extend_chain(r, *choice, x, run.y);
        if (choice < end && layer)
            put_above(r, layer, *choice, x, run.y);
        else if (choice < end)
            set(r, 0, x, run.y, TL_ITEM(r->values[0], uint16_t, choice->code));
    }
}

static bool put_layer(runner *r, unsigned layer)
{
    const tl_board *board = &r->work.board;
    const tl_box cells = r->further ? tl_rule_footprint(r->rules, r->rule, layer) : (tl_box){0};
    const bool measured = cells.right > 1 || cells.top < 0;
    r->chains.size = 0;
    if (measured) {
        r->longest = (tl_box){0, 0, 1, 1};
        r->clearing = tl_rule_clearing(r->rules, r->rule, layer);
        if (!tl_buffer_pad(r->ctx, &r->chains, sizeof(tl_box) * board->width * board->height))
            return false;
    }
    for (size_t i = 0; i < TL_ITEMS(r->places, tl_patch_run); i++)
        put_run(r, layer, TL_ITEM(r->places, tl_patch_run, i));
    if (measured)
        *r->further = tl_chained_steps(*r->further, r->longest);
    return true;
}

static bool note_place(void *user, int32_t x, int32_t y)
{
    runner *r = user;
    return tl_add_patch_run(
        r->ctx, &r->places,
        (tl_patch_run){(uint32_t)x, (uint32_t)x + 1, (uint32_t)y, r->rule->put.objects});
}

static bool add_objects(const runner *r)
{
    tl_map *map = r->work.map;
    const tl_paint_axis axes[] = {{map->width, map->width, map->width},
                                  {map->height, map->height, map->height}};
    return !r->makes_objects || !r->rule->put.objects ||
           tl_add_painted_objects(r->ctx, map->source, r->rules->puts, &r->places, axes, map);
}

/* In the small window around an edit, most rules ask for a tile that is not there at all. */
static bool find_places(runner *r, const tl_query *query)
{
    const tl_pattern *pattern = query->patterns;
    size_t cells = 0;
    r->places.size = 0;
    for (const tl_condition *c = pattern->conditions; c < pattern->conditions + pattern->count;
         c++) {
        if (!cells && !tl_condition_count(&r->work.board, c, &cells))
            return false;
        if (!cells && !c->or_next)
            return true;
        cells = c->or_next ? cells : 0;
    }
    return tl_board_search(&r->work.board, query);
}

/* Places along the border are tried one by one, which in a small window would take most time. */
static tl_box places_in_sight(const runner *r)
{
    const tl_board *board = &r->work.board;
    tl_box seen = {0, 0, 1, 1};
    for (size_t i = 0; i < r->rule->test_count; i++)
        seen = tl_box_around(seen, r->rule->tests[i].cells);
    return (tl_box){r->whole.left < 0 ? -seen.left : 0, r->whole.top < 0 ? -seen.top : 0,
                    board->width - (r->whole.right > board->width ? seen.right - 1 : 0),
                    board->height - (r->whole.bottom > board->height ? seen.bottom - 1 : 0)};
}

static bool run_rule(runner *r)
{
    tl_pattern pattern = {0};
    const tl_query query = {&pattern, 1, TL_AS_NEAREST, places_in_sight(r), .found = note_place,
                            .user = r};
    if (!compile(r, &pattern))
        return false;
    r->changed = true;
    for (int32_t pass = 0; r->changed && pass < r->rule->repeat; pass++) {
        r->changed = false;
        if (!find_places(r, &query) || (!pass && !add_objects(r)))
            return false;
        for (unsigned layer = 0; layer < r->rules->puts->layer_count; layer++)
            if (r->rule->put.outcomes[layer] && r->places.size && !put_layer(r, layer))
                return false;
    }
    return true;
}

static bool run(runner *r, tl_map *map)
{
    const tl_own_rule *first = r->rules->rules.data;
    const size_t count = tl_tile_rules_count(r->rules);
    if (!count)
        return true;
    bool ok = tl_work_open(r->ctx, &r->work, map, 0);
    while (ok && map->layer_count < r->rules->puts->layer_count)
        ok = tl_map_add_layer(r->ctx, map);
    for (size_t i = 0; ok && i < count; i++)
        ok = need_values(r, first + i);
    for (r->rule = first; ok && r->rule < first + count; r->rule++)
        ok = run_rule(r);
    ok = ok && tl_work_commit(&r->work);
    for (unsigned layer = 0; layer < TL_MAX_LAYERS; layer++)
        tl_buffer_free(&r->values[layer]);
    TL_FREE_BUFFERS(&r->conditions, &r->flags, &r->places, &r->chains);
    tl_work_free(&r->work);
    return ok;
}

bool tl_tile_rules_run(tl_context *ctx, const tl_tile_rules *rules, const uint32_t *seed,
                       tl_map *map)
{
    return run(&(runner){ctx, rules, seed ? *seed : rules->puts->seed, true}, map);
}

bool tl_tile_rules_put_tiles(tl_context *ctx, const tl_tile_rules *rules, tl_map *map, tl_box whole,
                             tl_box *further)
{
    if (further)
        *further = (tl_box){0, 0, 1, 1};
    return run(&(runner){ctx, rules, rules->puts->seed, .whole = whole, .further = further}, map);
}

/* The engine of rules against a plain loop over every place. */
#include "rules/board.h"
#include "support.h"

enum { ROUNDS = 60, RULES = 12, PLANES = 2, VALUES = 9, MOST_SIDE = 150, MOST_CONDITIONS = 5 };

typedef struct {
    int plane, x, y;
    bool values[VALUES], off_board, or_next;
} plain_condition;

typedef struct {
    tl_board board;
    uint16_t cells[PLANES][MOST_SIDE * MOST_SIDE];
    plain_condition conditions[2][MOST_CONDITIONS];
    size_t counts[2];
    tl_query query;
    tl_board_value put;
    int put_x, put_y;
    uint64_t found; /* a hash of the places, in their order */
} trial;

static uint32_t seed;

static int brought_back(int at, int size, tl_border border)
{
    return border == TL_AS_WRAPPED ? (at % size + size) % size
           : at < 0                ? 0
           : at < size             ? at
                                   : size - 1;
}

static bool plain_fits(const trial *t, size_t pattern, int x, int y)
{
    const int width = (int)t->board.width;
    const int height = (int)t->board.height;
    bool all = true;
    bool any = false;
    for (size_t i = 0; i < t->counts[pattern]; i++) {
        const plain_condition *c = &t->conditions[pattern][i];
        const int at_x = brought_back(x + c->x, width, t->query.border);
        const int at_y = brought_back(y + c->y, height, t->query.border);
        const bool off = at_x != x + c->x || at_y != y + c->y;
        any |= off && t->query.border == TL_AS_STATED
                   ? c->off_board
                   : c->values[t->cells[c->plane][at_y * width + at_x]];
        all &= c->or_next || any;
        any &= c->or_next;
    }
    return all;
}

/* Gives the cell that a match at x,y changes, or -1. */
static int note(trial *t, int x, int y)
{
    t->found = t->found * 1000003 + (uint64_t)(y + 100) * 1000 + (uint64_t)(x + 100);
    x += t->put_x;
    y += t->put_y;
    return t->query.put_count && (unsigned)x < t->board.width && (unsigned)y < t->board.height
               ? y * (int)t->board.width + x
               : -1;
}

static bool put_on_board(void *user, int32_t x, int32_t y)
{
    trial *t = user;
    if (note(t, x, y) >= 0)
        tl_board_put(&t->board, t->put.plane, x + t->put_x, y + t->put_y, t->put.value);
    return true;
}

/* Low values are common and high ones rare, so that both ways of sifting are taken. */
static uint16_t random_value(void)
{
    return (uint16_t)__builtin_ctz(draw(&seed, 1 << (VALUES - 1)) | 1 << (VALUES - 1));
}

static void random_pattern(trial *t, size_t index, tl_condition *conditions)
{
    t->counts[index] = draw(&seed, MOST_CONDITIONS + 1);
    for (size_t i = 0; i < t->counts[index]; i++) {
        plain_condition *c = &t->conditions[index][i];
        *c = (plain_condition){(int)draw(&seed, PLANES), (int)draw(&seed, 7) - 3,
                               (int)draw(&seed, 5) - 2, .off_board = draw(&seed, 2),
                               .or_next = i + 1 < t->counts[index] && !draw(&seed, 4)};
        for (int value = 0, sort = (int)draw(&seed, 3); value < VALUES; value++)
            c->values[value] =
                sort ? draw(&seed, 4) < (unsigned)(2 * sort - 1) : value == VALUES - 1 - c->plane;
        conditions[i] = (tl_condition){c->x, c->y, c->off_board, c->or_next};
        must(t->board.ctx, tl_board_condition(&t->board, c->plane, c->values, &conditions[i]));
    }
}

static void run_rule(trial *t)
{
    tl_condition conditions[2][MOST_CONDITIONS];
    tl_pattern patterns[2];
    for (size_t i = 0; i < 2; i++) {
        random_pattern(t, i, conditions[i]);
        patterns[i] = (tl_pattern){conditions[i], t->counts[i]};
    }
    const int beyond = (int)draw(&seed, 3);
    t->put = (tl_board_value){draw(&seed, PLANES), random_value()};
    t->put_x = (int)draw(&seed, 5) - 2;
    t->put_y = (int)draw(&seed, 3) - 1;
    t->query =
        (tl_query){patterns,       1 + draw(&seed, 2),
                   draw(&seed, 3), {-beyond, -beyond, t->board.width + beyond, t->board.height},
                   draw(&seed, 3), draw(&seed, 3),
                   put_on_board,   t,
                   &t->put,        draw(&seed, 2)};
    t->found = 0;
    must(t->board.ctx, tl_board_search(&t->board, &t->query));
    const uint64_t found = t->found;
    t->found = 0;
    for (int y = -beyond; y < t->query.area.bottom; y += (int)TL_MAX(t->query.step_y, 1)) {
        for (int x = -beyond; x < t->query.area.right; x += (int)TL_MAX(t->query.step_x, 1)) {
            const bool fits =
                plain_fits(t, 0, x, y) || (t->query.pattern_count > 1 && plain_fits(t, 1, x, y));
            const int cell = fits ? note(t, x, y) : -1;
            if (cell >= 0)
                t->cells[t->put.plane][cell] = t->put.value;
        }
    }
    assert_int_equal(found, t->found);
}

static void searches_equal_a_plain_loop_also_while_rules_change_the_board(void **state)
{
    (void)state;
    static trial t;
    tl_context ctx = {0};
    for (uint32_t round = 0; round < ROUNDS; round++) {
        seed = round;
        t.board = (tl_board){&ctx, round % 4 ? 70 + draw(&seed, 80) : 1 + draw(&seed, 9),
                             70 + draw(&seed, 20)};
        const size_t area = (size_t)t.board.width * t.board.height;
        for (uint32_t plane = 0; plane + 1 < PLANES || !t.board.planes.size;) {
            must(&ctx, tl_board_add_plane(&t.board, &plane));
            tl_board_plane_at(&t.board, plane)->value_count = VALUES;
            for (size_t i = 0; i < area; i++)
                tl_board_plane_at(&t.board, plane)->cells[i] = t.cells[plane][i] = random_value();
        }
        for (int rule = 0; rule < RULES; rule++)
            run_rule(&t);
        for (uint32_t plane = 0; plane < PLANES; plane++)
            assert_memory_equal(tl_board_plane_at(&t.board, plane)->cells, t.cells[plane],
                                area * sizeof(uint16_t));
        tl_board_free(&t.board);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(searches_equal_a_plain_loop_also_while_rules_change_the_board)};
    return cmocka_run_group_tests_name("board", tests, NULL, NULL);
}

/* Jump on random levels: against trying every path that the manual allows, and against a body that
 * moves by physics. */
#include "validate/validator.h"
#include <math.h>
#include <setjmp.h>

#include <cmocka.h>

enum { WIDTH = 24, HEIGHT = 16, CELLS = WIDTH * HEIGHT, ITEMS = TL_MAX_LISTED_CELLS };
enum { AIR = 1, ROCK, LADDER, PLANK, LAVA, CODES, HATCH /* a ladder to stand on top of */ };

typedef struct {
    int height, gap; /* of a jump */
    int start, items[ITEMS];
    uint8_t cells[CELLS];
    bool reported[CELLS], trapped[CELLS];
    size_t trap_count;
} level;

static uint32_t state;

static int roll(int count)
{
    return (int)(tl_mix32(++state) % (uint32_t)count);
}

/* Under the map is death, and around it a wall. */
static int at(const level *l, int x, int y)
{
    return y >= HEIGHT ? LAVA : x < 0 || y < 0 || x >= WIDTH ? ROCK : l->cells[y * WIDTH + x];
}

static bool is_open(const level *l, int x, int y)
{
    return at(l, x, y) != ROCK && at(l, x, y) != LAVA;
}

static bool climbs(const level *l, int x, int y)
{
    return at(l, x, y) == LADDER || at(l, x, y) == HATCH;
}

static bool rests(const level *l, int x, int y)
{
    const int below = at(l, x, y + 1);
    return climbs(l, x, y) || below == ROCK || below == PLANK || below == HATCH;
}

/* A ladder leads through the plank that it ends under. */
static void cut_hatches(level *l)
{
    for (int cell = 0; cell < CELLS; cell++) {
        const int x = cell % WIDTH;
        const int y = cell / WIDTH;
        if (at(l, x, y + 1) == LADDER && at(l, x, y) == PLANK)
            l->cells[cell] = HATCH;
    }
}

static void make_level(level *l)
{
    static const uint8_t stuffs[] = {ROCK, ROCK, ROCK, ROCK, ROCK, PLANK, PLANK, LADDER, LAVA};
    *l = (level){.height = 1 + roll(4)};
    l->gap = roll(TL_MIN(3 * l->height + 2, 6));
    memset(l->cells, AIR, CELLS);
    memset(l->cells + CELLS - WIDTH, ROCK, roll(2) ? WIDTH : 0);
    for (int bars = 8 + roll(24); bars--;) {
        const uint8_t stuff = stuffs[roll(TL_COUNT(stuffs))];
        const int step = stuff == LADDER || (stuff == ROCK && !roll(3)) ? WIDTH : 1;
        for (int cell = roll(CELLS), length = 1 + roll(6); length-- && cell < CELLS; cell += step)
            l->cells[cell] = stuff;
    }
    l->start = roll(CELLS - WIDTH);
    l->cells[l->start] = AIR;
    l->cells[l->start + WIDTH] = ROCK;
    for (int i = 0; i < ITEMS; i++)
        do
            l->items[i] = roll(CELLS);
        while (!is_open(l, l->items[i] % WIDTH, l->items[i] / WIDTH));
}

static void validate(level *l)
{
    static tl_context ctx;
    static tl_picture none;
    static tl_tile tiles[CODES];
    static tl_tile *ground[TL_CODES];
    static tl_tileset tileset = {
        .layer_count = 1, .layer_names = {""}, .tiles = {ground}, .code_counts = {TL_CODES}};
    static const char *const names[CODES] = {"", "air", "rock", "ladder", "plank", "lava"};
    for (unsigned code = AIR; code < CODES; code++) {
        tiles[code] = (tl_tile){names[code], .code = code, .pictures = &none,
                                .walk = code == ROCK ? 0 : TL_ALL_SIDES};
        ground[code] = &tiles[code];
    }
    tl_map *map = tl_map_new(&ctx, "random", WIDTH, HEIGHT, 1);
    tl_validator *validator = tl_validator_new(&ctx, false);
    assert_true(map && validator);
    memcpy(map->layers[0].cells, l->cells, CELLS);
    for (int i = 0; i <= ITEMS; i++) {
        const int cell = i < ITEMS ? l->items[i] : l->start;
        const tl_object object = {i < ITEMS ? "item" : "start", "", cell % WIDTH, cell / WIDTH};
        assert_true(tl_map_add_object(&ctx, map, &object));
    }
    tl_settings *settings = validator->settings;
    settings->jumps = true;
    settings->jump_height = l->height;
    settings->jump_gap = l->gap;
    settings->picked[TL_FOR_CLIMB] = (tl_selectors){{{TL_SELECT_TILE, "ladder"}}, 1};
    settings->picked[TL_FOR_PLATFORM] = (tl_selectors){{{TL_SELECT_TILE, "plank"}}, 1};
    settings->picked[TL_FOR_DEADLY] = (tl_selectors){{{TL_SELECT_TILE, "lava"}}, 1};
    assert_true(tl_validate_map(validator, map, &tileset, NULL));
    size_t count = 0;
    for (const tl_finding *f = tl_validator_findings(validator, &count); count--; f++) {
        const bool trap = !strcmp(f->rule->id, "one-way-trap");
        l->trap_count += trap ? f->count : 0;
        for (size_t k = 0; k < f->cell_count; k++) {
            const int cell = f->cells[k].y * WIDTH + f->cells[k].x;
            l->trapped[cell] |= trap;
            l->reported[cell] |= !strcmp(f->rule->id, "unreachable-object");
        }
    }
    tl_validator_free(validator);
    tl_map_free(map);
}

/* Every path of one jump. */
typedef struct {
    const level *level;
    int top, start_row;
    bool *passed;
    uint8_t least_aside[2][CELLS]; /* plus one, with which it has got there: rising, and falling */
} jump;

static void fly(jump *j, int x, int y, int aside, bool falling)
{
    const level *l = j->level;
    if (!is_open(l, x, y) || y < j->top || aside > l->gap + 1 + TL_MAX(y - j->start_row, 0))
        return;
    uint8_t *least = &j->least_aside[falling][y * WIDTH + x];
    if (*least && *least <= aside + 1)
        return;
    *least = (uint8_t)(aside + 1);
    j->passed[y * WIDTH + x] = true;
    if (climbs(l, x, y - 1))
        j->passed[(y - 1) * WIDTH + x] = true;
    if (!falling)
        fly(j, x, y - 1, aside, false);
    if (at(l, x, y + 1) != PLANK)
        fly(j, x, y + 1, aside, true);
    fly(j, x - 1, y, aside + 1, falling);
    fly(j, x + 1, y, aside + 1, falling);
}

static bool one_jump[CELLS][CELLS];

static void spread(const level *l, int cell, bool *passed)
{
    if (passed[cell])
        return;
    passed[cell] = true;
    for (int to = 0; rests(l, cell % WIDTH, cell / WIDTH) && to < CELLS; to++)
        if (one_jump[cell][to])
            spread(l, to, passed);
}

static bool gets_out(const level *l, int cell)
{
    bool passed[CELLS] = {false};
    spread(l, cell, passed);
    bool out = passed[l->start];
    for (int i = 0; i < CELLS; i++) {
        const int x = i % WIDTH;
        const int y = i / WIDTH;
        out |= passed[i] && (at(l, x - 1, y) == LAVA || at(l, x + 1, y) == LAVA ||
                             at(l, x, y - 1) == LAVA || at(l, x, y + 1) == LAVA);
    }
    return out;
}

static void findings_are_those_of_trying_every_path(TL_UNUSED void **unused)
{
    size_t reported = 0;
    size_t trapped = 0;
    state = 0;
    for (unsigned round = 0; round < 400; round++) {
        level l;
        make_level(&l);
        validate(&l);
        cut_hatches(&l);
        memset(one_jump, 0, sizeof one_jump);
        for (int cell = 0; cell < CELLS; cell++)
            if (rests(&l, cell % WIDTH, cell / WIDTH))
                fly(&(jump){&l, cell / WIDTH - l.height, cell / WIDTH, one_jump[cell]},
                    cell % WIDTH, cell / WIDTH, 0, false);
        bool passed[CELLS + WIDTH] = {false};
        spread(&l, l.start, passed);
        for (int i = 0; i < ITEMS; i++) {
            assert_int_equal(l.reported[l.items[i]],
                             !passed[l.items[i]] && !passed[l.items[i] + WIDTH]);
            reported += l.reported[l.items[i]];
        }
        size_t traps = 0;
        for (int cell = 0; cell < CELLS; cell++) {
            const bool trap =
                passed[cell] && rests(&l, cell % WIDTH, cell / WIDTH) && !gets_out(&l, cell);
            assert_true(trap || !l.trapped[cell]);
            traps += trap;
        }
        assert_int_equal(l.trap_count, traps);
        trapped += traps;
    }
    assert_true(reported > 1000 && trapped > 200);
}

/* A box, in cells, by its left and its feet. It jumps as high and as far as it can without getting
 * onto a higher ledge, or over a wider gap, than the settings say. */
typedef struct {
    double x, y, fall;
    bool standing;
} body;

static const double BODY_WIDTH = 0.7, BODY_HEIGHT = 0.9, GRAVITY = 0.004, HAIR = 1e-6;

static bool overlaps(const level *l, body b, int stuff, bool *touched)
{
    bool found = false;
    for (int y = (int)floor(b.y - BODY_HEIGHT); y <= (int)floor(b.y - HAIR); y++) {
        for (int x = (int)floor(b.x); x <= (int)floor(b.x + BODY_WIDTH); x++) {
            found |= at(l, x, y) == stuff;
            if (touched)
                touched[y * WIDTH + x] = true;
        }
    }
    return found;
}

/* One moment. False if the body dies. */
static bool move(const level *l, body *b, int direction, bool jumps, int climb)
{
    const double launch = sqrt(2 * GRAVITY * (l->height + 0.9));
    const double speed = (l->gap + 0.2) / (2 * launch / GRAVITY);
    const int column = (int)floor(b->x + BODY_WIDTH / 2);
    const bool holds = climb && at(l, column, (int)floor(b->y - BODY_HEIGHT)) == LADDER;
    if (jumps && (b->standing || holds))
        b->fall = -launch;
    else if (holds)
        b->fall = climb * 0.03 - GRAVITY;
    body next = *b;
    next.x += direction * speed;
    if (!overlaps(l, next, ROCK, NULL))
        b->x = next.x;
    next = *b;
    next.fall += GRAVITY;
    next.y += next.fall;
    const int row = (int)floor(next.y - HAIR);
    const bool on_plank =
        row >= b->y - HAIR && (at(l, (int)floor(b->x), row) == PLANK ||
                               at(l, (int)floor(b->x + BODY_WIDTH), row) == PLANK);
    next.standing = false;
    if (on_plank || overlaps(l, next, ROCK, NULL))
        next = next.fall > 0 ? (body){b->x, row, 0, true} : (body){b->x, b->y, 0, false};
    *b = next;
    return !overlaps(l, *b, LAVA, NULL);
}

/* Presses keys at random, each time from some place where the body has stood. */
static void play(const level *l, bool *touched)
{
    enum { PER_CELL = 4 };
    body places[CELLS * PER_CELL] = {
        {l->start % WIDTH + 0.1, floor(l->start / (double)WIDTH) + 1, 0, true}};
    bool known[(CELLS + WIDTH) * PER_CELL] = {false};
    int count = 1;
    for (int try = 0; try < 1500; try++) {
        body b = places[roll(count)];
        int direction = roll(3) - 1;
        const int climb = roll(3) - 1;
        const int leap = roll(60);
        for (int moment = 0;
             moment < 200 && move(l, &b, direction, moment == leap || !roll(80), climb); moment++) {
            overlaps(l, b, AIR, touched);
            direction = roll(50) ? direction : roll(3) - 1;
            const int place = (int)((b.y * WIDTH + b.x) * PER_CELL);
            if (b.standing && !known[place] && count < CELLS * PER_CELL) {
                known[place] = true;
                places[count++] = b;
            }
        }
    }
}

static void nothing_that_a_body_reaches_is_reported(TL_UNUSED void **unused)
{
    size_t taken = 0;
    size_t reported = 0;
    state = 1 << 30;
    for (unsigned round = 0; round < 80; round++) {
        level l;
        bool touched[CELLS] = {false};
        make_level(&l);
        validate(&l);
        play(&l, touched);
        for (int i = 0; i < ITEMS; i++) {
            if (touched[l.items[i]] && l.reported[l.items[i]])
                fail_msg("round %u: the item at %d,%d", round, l.items[i] % WIDTH,
                         l.items[i] / WIDTH);
            taken += touched[l.items[i]];
            reported += l.reported[l.items[i]];
        }
    }
    assert_true(taken > 1500 && reported > 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(findings_are_those_of_trying_every_path),
                                       cmocka_unit_test(nothing_that_a_body_reaches_is_reported)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

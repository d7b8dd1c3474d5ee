/* A tileset's own rules: the [Rule] sections of tileloom-tileset(5). */
#pragma once
#include "map/projection.h"
#include "terrain/rules.h"

/* The codes of one tile: several, for a large picture. */
typedef struct {
    unsigned layer;
    uint32_t first, end;
} tl_code_span;

/* One part of an If: that any of some cells has any of some tiles, or that none has. */
typedef struct {
    tl_box cells;       /* from the cell in hand */
    bool around, sides; /* leave out the cell itself; and the corners too */
    bool negated;
    const tl_code_span *tiles;
    size_t tile_count;
} tl_own_test;

typedef struct {
    tl_place place;
    const tl_own_test *tests;
    size_t test_count;
    tl_paint_rule put;
    int32_t repeat;
    uint32_t salt;
} tl_own_rule;

struct tl_tile_rules {
    const tl_tileset *tileset; /* or NULL */
    tl_paint_rules *puts;      /* holds the outcomes and the objects, and all memory */
    tl_buffer rules;
};

/* True for `here`, without `not`. */
static inline bool tl_tests_here(const tl_own_test *test)
{
    return !test->negated && !memcmp(&test->cells, &(tl_box){0, 0, 1, 1}, sizeof test->cells);
}

/* The cells of a picture with its bottom left at x,y. */
static inline tl_box tl_picture_cells(int64_t x, int64_t y, unsigned columns, unsigned rows)
{
    return (tl_box){x, y + 1 - rows, x + columns, y + 1};
}

/* own_reach.c. All steps that are one of `a` and then one of `b`. */
tl_box tl_chained_steps(tl_box a, tl_box b);

/* The cells, from 0,0, on which what the rules leave in that cell can depend, as long as no large
 * pictures contend for room. */
tl_box tl_tile_rules_reach(const tl_tile_rules *rules);

/* The cells, from its place, that a rule may change on a layer; and those that it may clear. */
tl_box tl_rule_footprint(const tl_tile_rules *rules, const tl_own_rule *rule, unsigned layer);
tl_box tl_rule_clearing(const tl_tile_rules *rules, const tl_own_rule *rule, unsigned layer);

/* Like tl_tile_rules_run, but makes no objects, and `map` is a window on a larger one, whose cells
 * are `whole` as seen from there. Places from which a rule would look out of the window are left
 * out. A large picture keeps out later ones that overlap it, which lets in yet later ones, and so
 * on. `further`, unless NULL, is set to the steps by which such chains add to the rules' reach. */
bool tl_tile_rules_put_tiles(tl_context *ctx, const tl_tile_rules *rules, tl_map *map, tl_box whole,
                             tl_box *further);

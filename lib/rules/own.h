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

/* Gives the cells, from 0,0, on which what the rules leave in that cell can depend. Fails for
 * rules that have no such bound. */
bool tl_tile_rules_reach(tl_context *ctx, const tl_tile_rules *rules, tl_box *reach);

/* Like tl_tile_rules_run, but makes no objects. */
bool tl_tile_rules_put_tiles(tl_context *ctx, const tl_tile_rules *rules, tl_map *map);

/* The one engine of rules: grids of small values, and the search for places whose neighbours meet
 * conditions. Tiled's rules, LDtk's and a tileset's own all compile to these. */
#pragma once
#include "base/intern.h"
#include "map/projection.h"

enum { TL_MAX_BOARD_VALUES = 1 << 16 };

/* One layer. Value 0 is empty. */
typedef struct {
    uint16_t *cells; /* row by row; fill them before the first search, and later use tl_board_put */
    uint32_t value_count; /* it may grow until the first condition on this plane is made */

    /* Private. */
    size_t *counts;    /* of each value, once a search has needed them */
    uint32_t *changes; /* the cells that were put since `era` began, for bitmaps to catch up with */
    size_t change_count;
    uint32_t era;
} tl_board_plane;

/* Start from {ctx, width, height}. */
typedef struct {
    tl_context *ctx;
    uint32_t width, height;
    tl_buffer planes;

    /* Private. */
    tl_pool pool;
    tl_intern set_prints;
    tl_buffer sets, found, order;
} tl_board;

/* Adds an empty plane with one value, and gives its index. */
bool tl_board_add_plane(tl_board *board, uint32_t *plane);
void tl_board_free(tl_board *board);

static inline tl_board_plane *tl_board_plane_at(const tl_board *board, uint32_t plane)
{
    return &TL_ITEM(board->planes, tl_board_plane, plane);
}

/* Past so many changes, making a bitmap again is quicker than catching up. */
static inline size_t tl_board_most_changes(const tl_board *board)
{
    return (size_t)board->width * board->height / 16 + 1;
}

/* The cell must be on the board. */
static inline void tl_board_put(const tl_board *board, uint32_t plane, int64_t x, int64_t y,
                                uint16_t value)
{
    tl_board_plane *p = tl_board_plane_at(board, plane);
    const size_t cell = (size_t)y * board->width + (size_t)x;
    const uint16_t old = p->cells[cell];
    if (old == value)
        return;
    p->cells[cell] = value;
    if (!p->counts)
        return;
    p->counts[old]--;
    p->counts[value]++;
    if (p->change_count == tl_board_most_changes(board)) {
        p->change_count = 0;
        p->era++;
    }
    p->changes[p->change_count++] = (uint32_t)cell;
}

/* That the cell at x,y from the place in hand has one of some values. */
typedef struct {
    int32_t x, y;
    bool off_board; /* whether it holds there, with TL_AS_STATED */
    bool or_next;   /* it is enough if the next condition holds instead */

    /* From tl_board_condition. */
    uint32_t set;
    bool negated;
} tl_condition;

/* Completes a condition on a plane, given a bool for each of the plane's values. */
bool tl_board_condition(tl_board *board, uint32_t plane, const bool *values,
                        tl_condition *condition);

/* It fits where all of its conditions hold. */
typedef struct {
    const tl_condition *conditions;
    size_t count;
} tl_pattern;

/* What lies off the board. */
typedef enum { TL_AS_STATED, TL_AS_NEAREST, TL_AS_WRAPPED } tl_border;

bool tl_pattern_fits(const tl_board *board, tl_pattern pattern, tl_border border, int64_t x,
                     int64_t y);

typedef struct {
    uint32_t plane;
    uint16_t value;
} tl_board_value;

typedef struct {
    const tl_pattern *patterns; /* any of which may fit */
    size_t pattern_count;
    tl_border border;
    tl_box area;             /* of the places, which may lie off the board */
    uint32_t step_x, step_y; /* only every so many from the area's top left; 0 is 1 */
    /* False stops the search, and fails it. */
    bool (*found)(void *user, int32_t x, int32_t y);
    void *user;
    /* All that `found` may put while the search goes on. Later places then see it. */
    const tl_board_value *puts;
    size_t put_count;
} tl_query;

/* Calls `found` for each place that fits, in reading order. A small area costs no more on a large
 * board. */
bool tl_board_search(tl_board *board, const tl_query *query);

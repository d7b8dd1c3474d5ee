/* What is drawn in a cell where tiles have drawn edges, as tileloom-tileset(5) describes it. */
#pragma once
#include "tileset/frames.h"

/* Tiles of one layer; NULL where a cell has none. */
typedef struct {
    const tl_tile *own;
    const tl_tile *around[8]; /* clockwise from N; off the map, the nearest cell's */
    uint8_t off_map;          /* TL_JOIN_ bits */
    bool ground;
    bool varied; /* the cell shows a variant */
} tl_neighbourhood;

/* A rectangle of a frame, at x,y of the cell. */
typedef struct {
    const tl_tile *tile; /* NULL for the cell's own picture or variant, whole */
    uint32_t frame;
    /* NULL, or the alternatives from `frame` on. The cell that rolls for them lies this far right
     * and down. */
    const tl_pieces *choices;
    uint8_t roll_x, roll_y;
    uint16_t x, y;
    tl_rect from;
} tl_cell_step;

enum { TL_MAX_CELL_STEPS = 40 };

typedef struct {
    unsigned count;
    tl_cell_step steps[TL_MAX_CELL_STEPS]; /* in drawing order */
    /* NULL, or a block that lacks this shape, for which nothing is drawn. */
    const tl_autotile *lacking;
    const tl_tile *lacking_tile;
    uint8_t shape;
} tl_cell_plan;

void tl_plan_cell(const tl_tileset *tileset, const tl_neighbourhood *near, tl_cell_plan *plan);

/* Which of a step's alternatives the cell x,y shows. */
static inline uint32_t tl_choose_frame(const tl_tileset *tileset, const tl_cell_step *step,
                                       uint32_t x, uint32_t y)
{
    uint32_t roll = tl_mix32((x + step->roll_x) * 0x9E3779B1U ^ (y + step->roll_y) * 0x85EBCA77U ^
                             (tileset->seed * 1024 + 512 + step->tile->layer) * 0xC2B2AE3DU);
    return (uint32_t)(tl_pick_tile(step->choices, 0, roll) - step->choices->quarters[0]);
}

/* The steps to each neighbour, and those that are off the map. */
static inline int tl_step_x(unsigned direction)
{
    return direction % 4 == 0 ? 0 : direction < 4 ? 1 : -1;
}

static inline int tl_step_y(unsigned direction)
{
    return tl_step_x((direction + 6) % 8);
}

static inline uint8_t tl_off_map(const tl_map *map, uint32_t x, uint32_t y)
{
    return (uint8_t)((y ? 0 : TL_JOIN_NW | TL_JOIN_N | TL_JOIN_NE) |
                     (x + 1 < map->width ? 0 : TL_JOIN_NE | TL_JOIN_E | TL_JOIN_SE) |
                     (y + 1 < map->height ? 0 : TL_JOIN_SE | TL_JOIN_S | TL_JOIN_SW) |
                     (x ? 0 : TL_JOIN_SW | TL_JOIN_W | TL_JOIN_NW));
}

/* Fails, at its Autotile line, if a cell of `rect` needs a shape that a layout lacks. */
bool tl_check_shapes(tl_context *ctx, const tl_tileset *tileset, const tl_map *map, unsigned layer,
                     tl_rect rect);

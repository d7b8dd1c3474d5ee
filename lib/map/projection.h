/* Where a map's cells and objects lie in its picture, for every orientation. Pixels here are the
 * editor's screen pixels, so they may be negative. */
#pragma once
#include "map/map.h"

/* right and bottom are outside. */
typedef struct {
    int64_t left, top, right, bottom;
} tl_box;

static inline tl_box tl_box_moved(tl_box box, int64_t x, int64_t y)
{
    return (tl_box){box.left + x, box.top + y, box.right + x, box.bottom + y};
}

static inline bool tl_box_empty(tl_box box)
{
    return box.left >= box.right || box.top >= box.bottom;
}

static inline tl_box tl_box_shared(tl_box a, tl_box b)
{
    return (tl_box){TL_MAX(a.left, b.left), TL_MAX(a.top, b.top), TL_MIN(a.right, b.right),
                    TL_MIN(a.bottom, b.bottom)};
}

static inline tl_box tl_box_around(tl_box a, tl_box b)
{
    if (tl_box_empty(a) || tl_box_empty(b))
        return tl_box_empty(a) ? b : a;
    return (tl_box){TL_MIN(a.left, b.left), TL_MIN(a.top, b.top), TL_MAX(a.right, b.right),
                    TL_MAX(a.bottom, b.bottom)};
}

static inline int64_t tl_floor_div(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

/* Cells lie on level lines, which are drawn from the top down: rows, or an isometric map's
 * diagonals, or the upper and the lower half of a row whose columns are staggered. */
typedef struct {
    tl_grid grid;
    uint32_t width, height;          /* of the map */
    int64_t cell_width, cell_height; /* of the box around a cell */
    int64_t pitch;                   /* from a cell to the next of its line */
    int64_t shift;                   /* of a staggered line */
    int64_t twice_line_step;
    int64_t side_x, side_y; /* the flat sides of a hexagon */
    int64_t apex;           /* of an isometric map: where its top corner is */
} tl_projection;

/* The tile size is at least 1. */
tl_projection tl_projection_of(const tl_map *map, uint32_t tile_width, uint32_t tile_height);

/* The box around a cell, and around a rectangle of them. */
tl_box tl_cell_box(const tl_projection *p, int64_t x, int64_t y);
tl_box tl_cells_box(const tl_projection *p, tl_rect cells);

/* The picture of the whole map. It is the box around its cells, but for a pixel that Tiled cuts
 * off some isometric maps. */
tl_box tl_whole_box(const tl_projection *p);

/* A cell's outline, clockwise from the top of its left side, within its box. Corners may
 * coincide. */
enum { TL_OUTLINE_CORNERS = 8 };
void tl_cell_outline(const tl_projection *p, tl_point corners[TL_OUTLINE_CORNERS]);

/* Cells of the map, from left to right, whose boxes are `pitch` apart. */
typedef struct {
    uint32_t x, y, count;
    int step_x, step_y;
    int64_t left, top; /* of the first one's box */
} tl_cell_run;

/* The lines from `*first` to before `*end` are those whose cells' boxes may meet `area`. */
void tl_lines_within(const tl_projection *p, tl_box area, int64_t *first, int64_t *end);
tl_cell_run tl_run_within(const tl_projection *p, int64_t line, tl_box area);

/* Where an object's coordinates are in the picture. Only an isometric map's differ. */
tl_point tl_project(const tl_projection *p, tl_point point);

/* The cell, which may be off the map, under a point of the picture. */
tl_point tl_cell_under(const tl_projection *p, tl_point point);

/* How far across and down a tile object of this art is held, from 0 to 1. */
tl_point tl_alignment_point(const tl_map *map, const tl_art *art);

/* A point turned clockwise about 0,0; exactly, for quarter turns. */
tl_point tl_turned(tl_point point, double degrees);
/* Unlike hypot(), it is the same on every system. */
double tl_length(double x, double y);

/* Sets the cell of an object that has a shape: the one under the middle of its first cell's worth.
 * The map has its tile size, and the shape's stratum and art. */
bool tl_place_object(tl_context *ctx, const tl_map *map, tl_object *object);

/* Sets `points` to the corners of a shape in the map's picture, its layer's offset included. A
 * point, or anything without a size, has one; curves have many. */
bool tl_shape_outline(tl_context *ctx, const tl_map *map, const tl_shape *shape, tl_buffer *points);

/* The same for a collision shape, within its tile. */
bool tl_outline_in_tile(tl_context *ctx, const tl_shape *shape, tl_buffer *points);
/* The properties "height" and "width" for a shape of several cells. Gives how many: 0 or 2. */
size_t tl_size_in_cells(const tl_map *map, const tl_shape *shape, tl_property size[2]);

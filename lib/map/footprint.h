/* The cells that a shape takes, on a map of any orientation. */
#pragma once
#include "map/projection.h"

/* Corners in a map's picture, as from tl_shape_outline. */
typedef struct {
    const tl_point *points;
    size_t count;
    bool closed; /* it has an inside */
} tl_outline;

static inline tl_outline tl_outline_of(const tl_shape *shape, const tl_buffer *points)
{
    size_t count = TL_ITEMS(*points, tl_point);
    return (tl_outline){points->data, count, count > 2 && shape->form != TL_POLYLINE};
}

static inline size_t tl_outline_edges(tl_outline outline)
{
    return outline.count - !outline.closed;
}

/* Start from zero, and empty `runs` between shapes. */
typedef struct {
    tl_buffer runs; /* of tl_cell_run, all on the map; they may overlap */
    tl_buffer crossings;
} tl_footprint;

/* Adds the cells whose middle is inside. A top or left edge counts as inside. */
bool tl_footprint_inside(tl_context *ctx, const tl_projection *p, tl_outline outline,
                         tl_footprint *footprint);
/* Adds the cells that the edges pass through, but not those that a closed outline only borders. */
bool tl_footprint_edges(tl_context *ctx, const tl_projection *p, tl_outline outline,
                        tl_footprint *footprint);
/* Adds a rectangle of cells. */
bool tl_footprint_box(tl_context *ctx, const tl_projection *p, tl_box cells,
                      tl_footprint *footprint);
void tl_footprint_free(tl_footprint *footprint);

/* The cells of an object without a shape: its own, or as many as "width" and "height" say. */
tl_box tl_plain_object_cells(const tl_object *object);

bool tl_outline_holds(tl_outline outline, tl_point point);

/* True if a cell's neighbours are not simply those of its row and column. */
static inline bool tl_is_staggered(const tl_grid *grid)
{
    return grid->orientation == TL_STAGGERED || grid->orientation == TL_HEXAGONAL;
}

/* A point of the picture in cells, with their fractions. On a staggered map, a cell's middle. */
tl_point tl_in_cells(const tl_projection *p, tl_point point);

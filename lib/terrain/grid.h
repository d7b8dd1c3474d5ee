/* How a picture's pixels fall into a map's cells. */
#pragma once
#include "base/base.h"

/* One of the two directions. */
typedef struct {
    uint32_t pixels, cells;
    uint32_t spanned; /* the pixels that the cells span, of which the last may jut out */
} tl_paint_axis;

static inline uint32_t tl_first_pixel(tl_paint_axis axis, uint32_t cell)
{
    return (uint32_t)((uint64_t)cell * axis.spanned / axis.cells);
}

/* The pixel after a cell's last. Each cell has at least one. */
static inline uint32_t tl_end_pixel(tl_paint_axis axis, uint32_t cell)
{
    uint32_t next = tl_first_pixel(axis, cell + 1);
    return TL_MIN(next + (axis.spanned < axis.cells && next == tl_first_pixel(axis, cell)),
                  axis.pixels);
}

/* The cell that has a pixel; of several, the middle one. */
static inline uint32_t tl_cell_of_pixel(tl_paint_axis axis, uint32_t pixel)
{
    uint32_t first = tl_ceil_div((uint64_t)pixel * axis.cells, axis.spanned);
    uint32_t last = tl_ceil_div((pixel + 1ULL) * axis.cells, axis.spanned) - 1;
    return (TL_MIN(first, last) + last) / 2;
}

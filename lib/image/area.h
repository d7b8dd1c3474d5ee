/* Alpha-weighted area averages, at a cost that does not depend on the area. */
#pragma once
#include "image/pixels.h"

/* Red, green and blue times alpha, and alpha times 255. */
typedef int32_t tl_sum __attribute__((vector_size(16)));
typedef float tl_light __attribute__((vector_size(16)));

/* A summed-area table has (columns + 1) * (rows + 1) sums: those of the picture above and left of
 * each point of an even grid, scaled so that a white picture totals TL_AREA_WHOLE. */
#define TL_AREA_WHOLE 2.0e9F
typedef struct {
    uint32_t columns, rows; /* no more than the picture's pixels */
} tl_area_grid;

static inline size_t tl_area_table_size(tl_area_grid grid)
{
    return ((size_t)grid.columns + 1) * (grid.rows + 1) * sizeof(tl_sum);
}

/* Fills `means` with the mean light of each field of the grid, row by row. `opaque` promises
 * that the picture is, and is only quicker. */
void tl_area_means(const tl_image *image, bool opaque, tl_area_grid grid, tl_light *means);
void tl_area_table(const tl_light *means, tl_area_grid grid, tl_sum *table);

/* A position along one axis of the grid: a whole step and the fraction after it. */
typedef struct {
    uint32_t step;
    float fraction;
} tl_area_point;

/* The point `part / whole` of the way along `steps` steps. */
static inline tl_area_point tl_area_point_at(uint64_t part, uint64_t whole, uint32_t steps)
{
    uint32_t step = (uint32_t)TL_MIN(part * steps / whole, steps - 1);
    return (tl_area_point){step, (float)(part * steps - step * whole) / (float)whole};
}

/* Differences are taken between integers, where large sums cancel exactly. */
static inline tl_light tl_area_column(const tl_sum *column, size_t stride, tl_area_point top,
                                      tl_area_point bottom)
{
    const tl_sum *upper = column + top.step * stride;
    const tl_sum *lower = column + bottom.step * stride;
    return __builtin_convertvector(lower[0] - upper[0], tl_light) +
           __builtin_convertvector(lower[stride] - lower[0], tl_light) * bottom.fraction -
           __builtin_convertvector(upper[stride] - upper[0], tl_light) * top.fraction;
}

/* The light between two heights, from the picture's left edge up to `right`. */
static inline tl_light tl_area_left_of(const tl_sum *table, tl_area_grid grid, tl_area_point right,
                                       tl_area_point top, tl_area_point bottom)
{
    size_t stride = (size_t)grid.columns + 1;
    tl_light before = tl_area_column(table + right.step, stride, top, bottom);
    tl_light after = tl_area_column(table + right.step + 1, stride, top, bottom);
    return before + (after - before) * right.fraction;
}

/* Turns `light * scale`, a mean, back into packed pixels of straight alpha. */
void tl_light_to_pixels(uint8_t *to, const tl_light *light, size_t count, float scale,
                        unsigned channels);

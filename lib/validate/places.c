/* Where an object is, in cells with their fractions. */
#include "validate/level.h"
#include <math.h>

tl_extent tl_spot_extent(const tl_level *level, const tl_level_object *spot)
{
    const tl_projection *p = &level->projection;
    const tl_box cells = spot->cells;
    if (!spot->outline.count)
        return (tl_extent){{(double)cells.left, (double)cells.top},
                           {(double)cells.right, (double)cells.bottom}};
    tl_extent e = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < spot->outline.count; i++) {
        tl_point at = spot->outline.points[i];
        at = tl_is_staggered(&p->grid)
                 ? (tl_point){at.x / (double)p->cell_width, at.y / (double)p->cell_height}
                 : tl_in_cells(p, at);
        e.least = (tl_point){fmin(e.least.x, at.x), fmin(e.least.y, at.y)};
        e.most = (tl_point){fmax(e.most.x, at.x), fmax(e.most.y, at.y)};
    }
    return e;
}

tl_point tl_spot_middle(const tl_level *level, const tl_level_object *spot)
{
    const tl_outline outline = spot->outline;
    const tl_box cell = tl_cell_box(&level->projection, spot->x, spot->y);
    if (!outline.count)
        return (tl_point){(double)(cell.left + cell.right) / 2,
                          (double)(cell.top + cell.bottom) / 2};
    tl_point middle = {0, 0};
    for (size_t i = 0; i < outline.count; i++) {
        middle.x += outline.points[i].x / (double)outline.count;
        middle.y += outline.points[i].y / (double)outline.count;
    }
    return middle;
}

static int64_t cell_within(double place, uint32_t count)
{
    return (int64_t)fmin(fmax(place, 0), count - 1);
}

void tl_pull_onto_map(const tl_level *level, tl_level_object *spot)
{
    const tl_projection *p = &level->projection;
    const bool way = spot->role == TL_LINK || spot->role == TL_TRIGGER;
    const bool falls = spot->role == TL_START && tl_is_side_view(level);
    if (!(way || falls) || !level->own_art || !spot->outline.count || p->grid.infinite ||
        tl_is_staggered(&p->grid))
        return;
    const tl_extent e = tl_spot_extent(level, spot);
    const double beside = fmax(-e.most.x, e.least.x - p->width);
    const double gap = fmax(beside, fmax(-e.most.y, e.least.y - p->height));
    if (way ? gap < 0 || gap >= 1 : beside >= 0 || e.most.y > 0)
        return;
    const int64_t x = cell_within(e.least.x, p->width);
    const int64_t y = cell_within(e.least.y, p->height);
    spot->cells = (tl_box){x, y, TL_MAX(x, cell_within(ceil(e.most.x) - 1, p->width)) + 1,
                           TL_MAX(y, cell_within(ceil(e.most.y) - 1, p->height)) + 1};
    spot->x = (int32_t)x;
    spot->y = (int32_t)y;
    spot->outline.count = 0;
    spot->beyond = true;
}

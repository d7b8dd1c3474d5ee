/* From outlines to runs of cells. */
#include "map/footprint.h"
#include <math.h>

static double clamp(double value, double least, double most)
{
    return fmin(fmax(value, least), most);
}

/* Whether the edge from corner `i` crosses the height y, and where. */
static bool crosses(tl_outline outline, size_t i, double y, double *x)
{
    tl_point a = outline.points[i];
    tl_point b = outline.points[(i + 1) % outline.count];
    if ((a.y <= y) == (b.y <= y))
        return false;
    *x = a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x);
    return true;
}

bool tl_outline_holds(tl_outline outline, tl_point point)
{
    bool inside = false;
    double x = 0;
    for (size_t i = 0; outline.closed && i < outline.count; i++)
        inside ^= crosses(outline, i, point.y, &x) && x <= point.x;
    return inside;
}

static tl_box box_of(tl_outline outline)
{
    const double far = 1e14;
    tl_box box = {0};
    for (size_t i = 0; i < outline.count; i++) {
        int64_t x = (int64_t)floor(clamp(outline.points[i].x, -far, far));
        int64_t y = (int64_t)floor(clamp(outline.points[i].y, -far, far));
        box = tl_box_around(box, (tl_box){x, y, x + 1, y + 1});
    }
    return box;
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

bool tl_footprint_inside(tl_context *ctx, const tl_projection *p, tl_outline outline,
                         tl_footprint *footprint)
{
    const tl_box box = box_of(outline);
    int64_t line = 0;
    int64_t end = 0;
    if (outline.closed)
        tl_lines_within(p, box, &line, &end);
    if (!tl_buffer_pad(ctx, &footprint->crossings, outline.count * sizeof(double)))
        return false;
    double *crossings = footprint->crossings.data;
    for (; line < end; line++) {
        const tl_cell_run all = tl_run_within(p, line, box);
        const double left = (double)all.left + (double)p->cell_width / 2;
        const double middle = (double)all.top + (double)p->cell_height / 2;
        size_t count = 0;
        for (size_t i = 0; i < outline.count; i++)
            count += crosses(outline, i, middle, &crossings[count]);
        for (size_t i = 0; i < count; i++)
            crossings[i] = clamp(ceil((crossings[i] - left) / (double)p->pitch), 0, all.count);
        qsort(crossings, count, sizeof *crossings, compare_numbers);
        for (size_t i = 0; i + 1 < count; i += 2) {
            const int64_t skipped = (int64_t)crossings[i];
            tl_cell_run run = {(uint32_t)(all.x + skipped * all.step_x),
                               (uint32_t)(all.y + skipped * all.step_y),
                               (uint32_t)(crossings[i + 1] - crossings[i]), all.step_x, all.step_y};
            if (run.count && !tl_buffer_add(ctx, &footprint->runs, &run, sizeof run))
                return false;
        }
    }
    return true;
}

bool tl_footprint_box(tl_context *ctx, const tl_projection *p, tl_box cells,
                      tl_footprint *footprint)
{
    cells = tl_box_shared(cells, (tl_box){0, 0, p->width, p->height});
    for (; !tl_box_empty(cells); cells.top++) {
        tl_cell_run run = {(uint32_t)cells.left, (uint32_t)cells.top,
                           (uint32_t)(cells.right - cells.left), 1};
        if (!tl_buffer_add(ctx, &footprint->runs, &run, sizeof run))
            return false;
    }
    return true;
}

bool tl_footprint_edges(tl_context *ctx, const tl_projection *p, tl_outline outline,
                        tl_footprint *footprint)
{
    const double step = (double)TL_MIN(p->cell_width, p->cell_height) / 4;
    const double inward = outline.closed ? 1e-6 : 0;
    tl_point middle = {0};
    tl_point last = {-1, -1};
    for (size_t i = 0; i < outline.count; i++) {
        middle.x += outline.points[i].x / (double)outline.count;
        middle.y += outline.points[i].y / (double)outline.count;
    }
    for (size_t i = 0; outline.count && i < tl_outline_edges(outline); i++) {
        const tl_point a = outline.points[i];
        const tl_point b = outline.points[(i + 1) % outline.count];
        const uint32_t steps = (uint32_t)clamp(ceil(tl_length(b.x - a.x, b.y - a.y) / step), 1,
                                               16.0 * (p->width + p->height));
        for (uint32_t k = 0; k <= steps; k++) {
            tl_point at = {a.x + (b.x - a.x) * k / steps, a.y + (b.y - a.y) * k / steps};
            tl_point cell = tl_cell_under(p, (tl_point){at.x + (middle.x - at.x) * inward,
                                                        at.y + (middle.y - at.y) * inward});
            if ((cell.x == last.x && cell.y == last.y) ||
                !(cell.x >= 0 && cell.y >= 0 && cell.x < p->width && cell.y < p->height))
                continue;
            last = cell;
            tl_cell_run run = {(uint32_t)cell.x, (uint32_t)cell.y, 1};
            if (!tl_buffer_add(ctx, &footprint->runs, &run, sizeof run))
                return false;
        }
    }
    return true;
}

void tl_footprint_free(tl_footprint *footprint)
{
    TL_FREE_BUFFERS(&footprint->runs, &footprint->crossings);
}

tl_box tl_plain_object_cells(const tl_object *object)
{
    uint32_t width = 1;
    uint32_t height = 1;
    (void)tl_property_index(tl_object_property(object, "width"), &width);
    (void)tl_property_index(tl_object_property(object, "height"), &height);
    return tl_box_moved((tl_box){0, 0, TL_MAX(width, 1), TL_MAX(height, 1)}, object->x, object->y);
}

tl_point tl_in_cells(const tl_projection *p, tl_point point)
{
    if (tl_is_staggered(&p->grid)) {
        point = tl_cell_under(p, point);
        return (tl_point){point.x + 0.5, point.y + 0.5};
    }
    tl_point cell = {(point.x - (double)p->apex) / (double)p->cell_width,
                     point.y / (double)p->cell_height};
    if (p->grid.orientation == TL_ISOMETRIC)
        cell = (tl_point){cell.y + cell.x, cell.y - cell.x};
    return (tl_point){cell.x - p->grid.origin_x, cell.y - p->grid.origin_y};
}

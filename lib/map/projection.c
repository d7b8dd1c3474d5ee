/* From cells to pixels and back. */
#include "map/projection.h"
#include <math.h>

static bool is_staggered(const tl_projection *p)
{
    return p->grid.orientation == TL_STAGGERED || p->grid.orientation == TL_HEXAGONAL;
}

static bool columns_staggered(const tl_projection *p)
{
    return is_staggered(p) && p->grid.stagger_axis == TL_STAGGER_X;
}

/* 1 if the row or column with this number of the editor's is the shifted one, else 0. */
static int64_t shifted(const tl_projection *p, int64_t index)
{
    return (index & 1) ^ (p->grid.stagger_index == TL_STAGGER_EVEN);
}

/* A staggered cell is its flat side and two slopes of equal, whole pixels. */
static int64_t staggered_length(int64_t tile, int64_t side)
{
    int64_t length = (tile - side) / 2 * 2 + side;
    return length ? length : 2;
}

tl_projection tl_projection_of(const tl_map *map, uint32_t tile_width, uint32_t tile_height)
{
    tl_projection p = {map->grid,   map->width, map->height, tile_width,
                       tile_height, tile_width, 0,           2 * (int64_t)tile_height};
    if (p.grid.orientation == TL_ISOMETRIC) {
        p.twice_line_step = tile_height;
        p.apex = (p.grid.infinite ? p.grid.stated_height : map->height) * p.cell_width / 2;
    } else if (is_staggered(&p)) {
        int64_t side = p.grid.orientation == TL_HEXAGONAL ? p.grid.hex_side : 0;
        *(columns_staggered(&p) ? &p.side_x : &p.side_y) = side;
        p.cell_width = staggered_length(tile_width, p.side_x);
        p.cell_height = staggered_length(tile_height, p.side_y);
        p.pitch = p.cell_width + p.side_x;
        p.shift = (p.cell_width - p.side_x) / 2 + p.side_x;
        p.twice_line_step = 2 * ((p.cell_height - p.side_y) / 2 + p.side_y);
    }
    return p;
}

tl_box tl_cell_box(const tl_projection *p, int64_t x, int64_t y)
{
    x += p->grid.origin_x;
    y += p->grid.origin_y;
    int64_t left = x * p->pitch;
    int64_t line = y;
    if (p->grid.orientation == TL_ISOMETRIC) {
        left = tl_floor_div((x - y - 1) * p->pitch + 1, 2) + p->apex;
        line = x + y;
    } else if (columns_staggered(p)) {
        left = x * p->shift;
        line = 2 * y + shifted(p, x);
    } else if (is_staggered(p)) {
        left += shifted(p, y) * p->shift;
    }
    int64_t top = tl_floor_div(line * p->twice_line_step + 1, 2);
    return (tl_box){left, top, left + p->cell_width, top + p->cell_height};
}

tl_box tl_cells_box(const tl_projection *p, tl_rect cells)
{
    /* The corners, and their neighbours, which may be staggered further out. */
    const uint32_t across[] = {0, cells.width > 1, cells.width - 1};
    const uint32_t down[] = {0, cells.height > 1, cells.height - 1};
    tl_box box = {0};
    for (unsigned i = 0; i < 9; i++)
        box = tl_box_around(
            box, tl_cell_box(p, (int64_t)cells.x + across[i % 3], (int64_t)cells.y + down[i / 3]));
    return box;
}

tl_box tl_whole_box(const tl_projection *p)
{
    if (!is_staggered(p)) {
        tl_box box = tl_cells_box(p, (tl_rect){0, 0, p->width, p->height});
        int64_t side = (int64_t)p->width + p->height;
        return p->grid.orientation != TL_ISOMETRIC
                   ? box
                   : (tl_box){box.left, box.top, box.left + TL_MAX(side * p->cell_width / 2, 1),
                              box.top + TL_MAX(side * p->cell_height / 2, 1)};
    }
    bool columns = columns_staggered(p);
    if ((columns ? p->width : p->height) == 1) /* nothing is staggered against a lone line */
        return tl_cells_box(p, (tl_rect){0, 0, p->width, p->height});
    int64_t line_step = p->twice_line_step / 2;
    int64_t across = columns ? p->shift : p->pitch;
    int64_t down = columns ? p->twice_line_step : line_step;
    tl_box box = {0, 0, p->width * across, p->height * down};
    box.right += columns ? p->shift - p->side_x : p->shift;
    box.bottom += columns ? line_step : line_step - p->side_y;
    return tl_box_moved(box, p->grid.origin_x * across, p->grid.origin_y * down);
}

void tl_cell_outline(const tl_projection *p, tl_point corners[TL_OUTLINE_CORNERS])
{
    double width = (double)p->cell_width;
    double height = (double)p->cell_height;
    bool square = p->grid.orientation != TL_ISOMETRIC && !is_staggered(p);
    double x = square ? 0 : (width - (double)p->side_x) / 2;
    double y = square ? 0 : (height - (double)p->side_y) / 2;
    const tl_point all[] = {{0, y},
                            {x, 0},
                            {width - x, 0},
                            {width, y},
                            {width, height - y},
                            {width - x, height},
                            {x, height},
                            {0, height - y}};
    memcpy(corners, all, sizeof all);
}

/* Lines count from the one that has the cell 0,0, or that is above it if it is shifted down. */
static int64_t first_line(const tl_projection *p)
{
    if (p->grid.orientation == TL_ISOMETRIC)
        return (int64_t)p->grid.origin_x + p->grid.origin_y;
    return (int64_t)p->grid.origin_y * (columns_staggered(p) ? 2 : 1);
}

void tl_lines_within(const tl_projection *p, tl_box area, int64_t *first, int64_t *end)
{
    int64_t count = p->grid.orientation == TL_ISOMETRIC ? (int64_t)p->width + p->height - 1
                    : columns_staggered(p)              ? 2 * (int64_t)p->height
                                                        : p->height;
    *first = tl_floor_div(2 * (area.top - p->cell_height), p->twice_line_step) + 1 - first_line(p);
    *end = tl_floor_div(2 * area.bottom - 2, p->twice_line_step) + 1 - first_line(p);
    *first = TL_MAX(*first, 0);
    *end = TL_MIN(*end, count);
}

tl_cell_run tl_run_within(const tl_projection *p, int64_t line, tl_box area)
{
    int64_t x = 0;
    int64_t y = line;
    int64_t count = p->width;
    tl_cell_run run = {.step_x = 1};
    if (p->grid.orientation == TL_ISOMETRIC) {
        y = TL_MIN(line, (int64_t)p->height - 1);
        x = line - y;
        count = TL_MIN(p->width - x, y + 1);
        run.step_y = -1;
    } else if (columns_staggered(p)) {
        x = shifted(p, p->grid.origin_x) ^ (line & 1);
        y = line / 2;
        count = (p->width - x + 1) / 2;
        run.step_x = 2;
    }
    tl_box box = tl_cell_box(p, x, y);
    int64_t skipped = TL_MAX(tl_floor_div(area.left - box.right, p->pitch) + 1, 0);
    count = TL_MIN(count, tl_floor_div(area.right - 1 - box.left, p->pitch) + 1);
    run.x = (uint32_t)(x + skipped * run.step_x);
    run.y = (uint32_t)(y + skipped * run.step_y);
    run.count = (uint32_t)TL_MAX(count - skipped, 0);
    run.left = box.left + skipped * p->pitch;
    run.top = box.top;
    return run;
}

tl_point tl_project(const tl_projection *p, tl_point point)
{
    if (p->grid.orientation != TL_ISOMETRIC)
        return point;
    double x = point.x / (double)p->cell_height;
    double y = point.y / (double)p->cell_height;
    return (tl_point){(x - y) * (double)p->cell_width / 2 + (double)p->apex,
                      (x + y) * (double)p->cell_height / 2};
}

/* The cell whose middle is nearest: by distance for hexagons, and by steps for diamonds. */
static tl_point nearest_staggered(const tl_projection *p, tl_point point)
{
    const double far = 1e9;
    bool columns = columns_staggered(p);
    double x = floor(point.x / (double)(columns ? p->shift : p->pitch)) - p->grid.origin_x;
    double y = floor(point.y * (columns ? 1 : 2) / (double)p->twice_line_step) - p->grid.origin_y;
    tl_point best = {x, y};
    double least = INFINITY;
    for (int i = 0; i < 4 && fabs(x) < far && fabs(y) < far; i++) {
        tl_point cell = {x - (i & 1), y - (i >> 1)};
        tl_box box = tl_cell_box(p, (int64_t)cell.x, (int64_t)cell.y);
        double dx = fabs(point.x - (double)(box.left + box.right) / 2);
        double dy = fabs(point.y - (double)(box.top + box.bottom) / 2);
        double distance = p->grid.orientation == TL_HEXAGONAL
                              ? tl_length(dx, dy)
                              : dx / (double)p->cell_width + dy / (double)p->cell_height;
        if (distance < least) {
            least = distance;
            best = cell;
        }
    }
    return best;
}

tl_point tl_cell_under(const tl_projection *p, tl_point point)
{
    if (is_staggered(p))
        return nearest_staggered(p, point);
    tl_point cell = {(point.x - (double)p->apex) / (double)p->cell_width,
                     point.y / (double)p->cell_height};
    if (p->grid.orientation == TL_ISOMETRIC)
        cell = (tl_point){cell.y + cell.x, cell.y - cell.x};
    return (tl_point){floor(cell.x) - p->grid.origin_x, floor(cell.y) - p->grid.origin_y};
}

tl_point tl_alignment_point(const tl_map *map, const tl_art *art)
{
    tl_alignment alignment = art ? art->alignment : TL_ALIGN_USUAL;
    if (alignment == TL_ALIGN_USUAL)
        alignment = map->grid.orientation == TL_ISOMETRIC ? TL_ALIGN_BOTTOM : TL_ALIGN_BOTTOM_LEFT;
    div_t halves = div((int)alignment - TL_ALIGN_TOP_LEFT, 3);
    return (tl_point){halves.rem / 2.0, halves.quot / 2.0};
}

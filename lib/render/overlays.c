/* What is drawn over the cells to explain them. It is sized in pixels of the output. */
#include "base/escape.h"
#include "render/view.h"
#include "scene/overlaps.h"

enum { DIGIT_WIDTH = 4, LINE_HEIGHT = 7, LEAST_MARK = 7, ROW_PIECE = 512 };

static const tl_color red = {235, 30, 40, 230};
static const tl_color grid_color = {0, 0, 0, 90};

static void fill(const tl_canvas *canvas, tl_box b, tl_color color)
{
    tl_canvas_fill(canvas, b.left, b.top, b.right, b.bottom, color);
}

static void draw_sides(const tl_canvas *canvas, tl_box b, unsigned sides, int64_t thickness,
                       tl_color color)
{
    tl_box inner = {b.left + (sides & TL_LEFT ? thickness : 0),
                    b.top + (sides & TL_TOP ? thickness : 0),
                    b.right - (sides & TL_RIGHT ? thickness : 0),
                    b.bottom - (sides & TL_BOTTOM ? thickness : 0)};
    fill(canvas, (tl_box){b.left, b.top, b.right, inner.top}, color);
    fill(canvas, (tl_box){b.left, inner.bottom, b.right, b.bottom}, color);
    fill(canvas, (tl_box){b.left, inner.top, inner.left, inner.bottom}, color);
    fill(canvas, (tl_box){inner.right, inner.top, b.right, inner.bottom}, color);
}

/* The size of a part's cells in the picture. */
static tl_box cell_size(const tl_view *view, const tl_scene_part *part)
{
    const tl_projection *p = &part->projection;
    return (tl_box){0, 0, p->cell_width * (int64_t)view->x.output / (int64_t)view->x.source,
                    p->cell_height * (int64_t)view->y.output / (int64_t)view->y.source};
}

static bool is_square(const tl_scene_part *part)
{
    return part->map->grid.orientation == TL_ORTHOGONAL;
}

static tl_box window_of(const tl_canvas *canvas, int64_t margin)
{
    tl_rect w = canvas->window;
    return (tl_box){w.x - margin, w.y - margin, w.x + margin + w.width, w.y + margin + w.height};
}

/* When cells are small, only every second, fourth, … line is drawn. */
static void draw_grid_lines(const tl_view *view, const tl_scene_part *part, const tl_canvas *canvas,
                            bool upright)
{
    const tl_projection *p = &part->projection;
    const tl_view_axis *axis = upright ? &view->x : &view->y;
    tl_box cells = tl_cells_box(p, tl_map_bounds(part->map));
    tl_box near = tl_box_shared(tl_view_source(view, part, window_of(canvas, 1)), cells);
    tl_box all = tl_view_box(view, part, cells);
    int64_t step = upright ? p->cell_width : p->cell_height;
    while ((uint64_t)step * axis->output < 4 * axis->source)
        step *= 2;
    int64_t start = upright ? cells.left : cells.top;
    int64_t first = start - tl_floor_div(start - (upright ? near.left : near.top), step) * step;
    for (int64_t line = first; line < (upright ? near.right : near.bottom); line += step) {
        int64_t at = tl_axis_edge(axis, line + (upright ? part->x : part->y));
        fill(canvas,
             upright ? (tl_box){at, all.top, at + 1, all.bottom}
                     : (tl_box){all.left, at, all.right, at + 1},
             grid_color);
    }
}

static void draw_collision(const tl_canvas *canvas, tl_box cell, unsigned open)
{
    int64_t side = TL_MIN(cell.right - cell.left, cell.bottom - cell.top);
    if (!open || side < 3)
        fill(canvas, cell, (tl_color){red.r, red.g, red.b, side < 3 ? 150 : 70});
    if (side >= 3)
        draw_sides(canvas, cell, ~open, TL_MAX(side / 16, 1), red);
}

/* Writes on line `line` of a cell from its top left or, if that is negative, its bottom right. */
static void draw_number(const tl_canvas *canvas, tl_box cell, int line, int32_t number,
                        tl_color color)
{
    /* Three by five dots, from the top left in the highest bit: 0 to 9, and a minus. */
    static const uint16_t digits[] = {075557, 026227, 071747, 071317, 055711, 074717,
                                      074757, 071122, 075757, 075717, 000700};
    char text[12] = "-";
    int64_t length = tl_format_index(text + (number < 0), (uint32_t)llabs(number)) - text;
    int64_t dot = 1 + TL_MIN(cell.right - cell.left, cell.bottom - cell.top) / 56;
    int64_t width = (length * DIGIT_WIDTH + 1) * dot;
    int64_t height = LINE_HEIGHT * dot;
    int64_t left = line < 0 ? cell.right - width : cell.left;
    int64_t top = (line < 0 ? cell.bottom : cell.top) + line * height;
    if (width > cell.right - cell.left || top < cell.top || top + height > cell.bottom ||
        top + height <= canvas->window.y ||
        top >= (int64_t)canvas->window.y + canvas->window.height)
        return;
    fill(canvas, (tl_box){left, top, left + width, top + height}, (tl_color){0, 0, 0, 170});
    for (int64_t i = 0; i < length; i++) {
        unsigned dots = digits[text[i] == '-' ? 10 : text[i] - '0'];
        for (; dots; dots &= dots - 1) {
            int place = 14 - __builtin_ctz(dots);
            int64_t x = left + (1 + i * DIGIT_WIDTH + place % 3) * dot;
            int64_t y = top + (1 + place / 3) * dot;
            fill(canvas, (tl_box){x, y, x + dot, y + dot}, color);
        }
    }
}

static void draw_numbers(const tl_scene_part *part, unsigned show, const tl_canvas *canvas,
                         tl_box cell, uint32_t x, uint32_t y)
{
    const tl_map *map = part->map;
    int line = 0;
    if (!is_square(part)) { /* keep clear of the corners, which are the neighbours' */
        int64_t across = (cell.right - cell.left) / 4;
        int64_t down = (cell.bottom - cell.top) / 4;
        cell =
            (tl_box){cell.left + across, cell.top + down, cell.right - across, cell.bottom - down};
    }
    for (unsigned layer = 0; show & TL_SHOW_CODES && layer < map->layer_count; layer++) {
        uint32_t code = tl_map_get(map, layer, x, y).code;
        if (part->shown[layer] && (code || (!layer && part->tileset)))
            draw_number(canvas, cell, line++, (int32_t)code,
                        (tl_color){layer ? 130 : 255, 255, 255, 255});
    }
    const tl_tile *ground =
        part->tileset ? tl_tileset_tile(part->tileset, 0, tl_map_get(map, 0, x, y).code) : NULL;
    if (show & TL_SHOW_HEIGHTS)
        draw_number(canvas, cell, -1, ground ? ground->height : 0, (tl_color){255, 225, 80, 255});
}

static tl_color mark_color(tl_mark mark)
{
    return mark == TL_MARK_ERROR ? (tl_color){255, 0, 40, 255} : (tl_color){255, 190, 0, 255};
}

static void draw_mark(const tl_canvas *canvas, tl_box cell, tl_mark mark)
{
    tl_color color = mark_color(mark);
    int64_t side = TL_MIN(cell.right - cell.left, cell.bottom - cell.top);
    int64_t grow = TL_MAX((LEAST_MARK - side + 1) / 2, 0);
    cell = (tl_box){cell.left - grow, cell.top - grow, cell.right + grow, cell.bottom + grow};
    int64_t line = TL_MAX(side / 12, 1);
    draw_sides(canvas, cell, TL_ALL_SIDES, line + 1, (tl_color){0, 0, 0, 200});
    draw_sides(canvas, cell, TL_ALL_SIDES, line, color);
    color.a = 90;
    fill(canvas, cell, color);
}

/* Fills and outlines a cell that is no box. A grid needs only the upper half of each outline. */
static void draw_outline(const tl_scene_part *part, const tl_canvas *canvas, tl_box cell,
                         tl_color color, uint8_t fill_alpha)
{
    const tl_projection *p = &part->projection;
    tl_point corners[TL_OUTLINE_CORNERS];
    tl_cell_outline(p, corners);
    for (size_t i = 0; i < TL_OUTLINE_CORNERS; i++)
        corners[i] =
            (tl_point){(double)cell.left +
                           corners[i].x * (double)(cell.right - cell.left) / (double)p->cell_width,
                       (double)cell.top + corners[i].y * (double)(cell.bottom - cell.top) /
                                              (double)p->cell_height};
    if (fill_alpha)
        tl_fill_convex(canvas, corners, TL_OUTLINE_CORNERS,
                       (tl_color){color.r, color.g, color.b, fill_alpha});
    for (size_t i = 0; i < (fill_alpha ? TL_OUTLINE_CORNERS : TL_OUTLINE_CORNERS / 2); i++)
        tl_draw_line(canvas, corners[(i + TL_OUTLINE_CORNERS - 1) % TL_OUTLINE_CORNERS], corners[i],
                     color);
}

/* Draws the overlays in `show` on at most ROW_PIECE cells; or for 0, the marks. Only the marks
 * are drawn where the picture shows another map. */
static void draw_run(const tl_view *view, const tl_scene_part *part, const tl_canvas *canvas,
                     tl_cell_run run, unsigned show)
{
    const tl_projection *p = &part->projection;
    tl_box first = {run.left, run.top, run.left + p->cell_width, run.top + p->cell_height};
    tl_box cell = tl_view_box(view, part, first);
    bool square = is_square(part);
    uint8_t open[ROW_PIECE];
    const tl_scene_part *shown[ROW_PIECE];
    bool overlaps = show && !tl_box_empty(part->shared);
    if (show && cell.top == cell.bottom)
        return;
    const uint8_t *marks = view->scene.options.marks;
    for (const tl_scene_part *before = view->scene.parts; !show && before < part; before++)
        marks += tl_map_area(before->map);
    memset(open, TL_ALL_SIDES, run.count);
    if (show & TL_SHOW_COLLISION && square)
        tl_collision_row(&part->collision, run.x, run.y, run.count, open);
    if (overlaps)
        tl_find_shown_parts(&view->scene, part, run, shown);
    for (int64_t i = 0; i < run.count; i++) {
        if (overlaps && shown[i] != part)
            continue;
        uint32_t x = (uint32_t)(run.x + i * run.step_x);
        uint32_t y = (uint32_t)(run.y + i * run.step_y);
        tl_mark mark = show ? TL_UNMARKED : (tl_mark)marks[(size_t)y * part->map->width + x];
        if (show & TL_SHOW_COLLISION && !square)
            tl_collision_row(&part->collision, x, y, 1, &open[i]);
        if (!mark && !(show & ~(unsigned)TL_SHOW_COLLISION) && open[i] == TL_ALL_SIDES)
            continue;
        cell.left = tl_axis_edge(&view->x, part->x + first.left + i * p->pitch);
        cell.right = tl_axis_edge(&view->x, part->x + first.right + i * p->pitch);
        if (show & TL_SHOW_GRID)
            draw_outline(part, canvas, cell, grid_color, 0);
        if (mark && (square || cell.bottom - cell.top < LEAST_MARK))
            draw_mark(canvas, cell, mark);
        else if (mark)
            draw_outline(part, canvas, cell, mark_color(mark), 130);
        if (open[i] != TL_ALL_SIDES && square)
            draw_collision(canvas, cell, open[i]);
        else if (open[i] != TL_ALL_SIDES)
            draw_outline(part, canvas, cell, red, 70);
        if (show & (TL_SHOW_CODES | TL_SHOW_HEIGHTS))
            draw_numbers(part, show, canvas, cell, x, y);
    }
}

static void draw_each_cell(const tl_view *view, const tl_scene_part *part, const tl_canvas *canvas,
                           unsigned show)
{
    const tl_projection *p = &part->projection;
    tl_box near =
        tl_view_source(view, part, window_of(canvas, show ? !is_square(part) : LEAST_MARK));
    int64_t line = 0;
    int64_t end = 0;
    for (tl_lines_within(p, near, &line, &end); !tl_box_empty(near) && line < end; line++) {
        for (tl_cell_run rest = tl_run_within(p, line, near); rest.count;) {
            tl_cell_run run = rest;
            run.count = TL_MIN(rest.count, ROW_PIECE);
            draw_run(view, part, canvas, run, show);
            rest.count -= run.count;
            rest.x += (uint32_t)(ROW_PIECE * rest.step_x);
            rest.y += (uint32_t)(ROW_PIECE * rest.step_y);
            rest.left += ROW_PIECE * p->pitch;
        }
    }
}

void tl_overlays_draw(const tl_view *view, const tl_canvas *canvas)
{
    const tl_scene *scene = &view->scene;
    for (size_t i = 0; (scene->options.show || scene->options.marks) && i < scene->part_count;
         i++) {
        const tl_scene_part *part = &scene->parts[i];
        int64_t height = cell_size(view, part).bottom;
        unsigned show =
            scene->options.show &
            (TL_SHOW_COLLISION |
             (height >= LINE_HEIGHT ? TL_SHOW_GRID | TL_SHOW_CODES | TL_SHOW_HEIGHTS : 0));
        bool by_cell = !is_square(part) || (show & TL_SHOW_GRID && !tl_box_empty(part->shared));
        if (scene->options.show & TL_SHOW_GRID && !by_cell) {
            draw_grid_lines(view, part, canvas, true);
            draw_grid_lines(view, part, canvas, false);
            show &= ~(unsigned)TL_SHOW_GRID;
        }
        if (show)
            draw_each_cell(view, part, canvas, show);
        if (scene->options.marks)
            draw_each_cell(view, part, canvas, 0);
    }
}

void tl_overlays_check(tl_context *ctx, const tl_view *view)
{
    const tl_scene *scene = &view->scene;
    tl_box cell = cell_size(view, scene->parts);
    if (scene->options.show & (TL_SHOW_CODES | TL_SHOW_HEIGHTS) &&
        (cell.right <= 3 * DIGIT_WIDTH || cell.bottom < LINE_HEIGHT))
        tl_warn(ctx, tl_in(scene->parts->map->source),
                "cells are only %lld pixels wide, and numbers that do not fit are left out; raise "
                "tl_render_options.scale",
                (long long)cell.right);
}

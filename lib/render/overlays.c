/* What is drawn over the cells to explain them. It is sized in pixels of the output. */
#include "base/escape.h"
#include "render/view.h"

enum { DIGIT_WIDTH = 4, LINE_HEIGHT = 7, LEAST_MARK = 7, ROW_PIECE = 512 };

typedef struct {
    int64_t left, top, right, bottom;
} box;

static const tl_color red = {235, 30, 40, 230};

static void fill(const tl_canvas *canvas, box b, tl_color color)
{
    tl_canvas_fill(canvas, b.left, b.top, b.right, b.bottom, color);
}

static void draw_sides(const tl_canvas *canvas, box b, unsigned sides, int64_t thickness,
                       tl_color color)
{
    box inner = {b.left + (sides & TL_LEFT ? thickness : 0),
                 b.top + (sides & TL_TOP ? thickness : 0),
                 b.right - (sides & TL_RIGHT ? thickness : 0),
                 b.bottom - (sides & TL_BOTTOM ? thickness : 0)};
    fill(canvas, (box){b.left, b.top, b.right, inner.top}, color);
    fill(canvas, (box){b.left, inner.bottom, b.right, b.bottom}, color);
    fill(canvas, (box){b.left, inner.top, inner.left, inner.bottom}, color);
    fill(canvas, (box){inner.right, inner.top, b.right, inner.bottom}, color);
}

static int64_t cell_pixels(const tl_axis *axis)
{
    return (int64_t)(axis->tile * axis->output / axis->source);
}

/* When cells are small, only every second, fourth, … line is drawn. */
static void draw_grid_lines(const tl_canvas *canvas, const tl_axis *axis, bool upright)
{
    const tl_color color = {0, 0, 0, 90};
    int64_t from = upright ? canvas->window.x : canvas->window.y;
    int64_t to = from + (upright ? canvas->window.width : canvas->window.height);
    uint64_t every = 1;
    while (every * axis->tile * axis->output < 4 * axis->source)
        every *= 2;
    uint32_t first = 0;
    uint32_t end = 0;
    tl_axis_cells(axis, from - 1, to + 1, &first, &end);
    for (uint64_t cell = (first + every - 1) / every * every; cell < end; cell += every) {
        int64_t at = tl_axis_edge(axis, (int64_t)cell);
        fill(canvas, upright ? (box){at, 0, at + 1, INT64_MAX} : (box){0, at, INT64_MAX, at + 1},
             color);
    }
}

static void draw_collision(const tl_canvas *canvas, box cell, unsigned open)
{
    int64_t side = TL_MIN(cell.right - cell.left, cell.bottom - cell.top);
    if (!open || side < 3)
        fill(canvas, cell, (tl_color){red.r, red.g, red.b, side < 3 ? 150 : 70});
    if (side >= 3)
        draw_sides(canvas, cell, ~open, TL_MAX(side / 16, 1), red);
}

/* Writes on line `line` of a cell from its top left or, if that is negative, its bottom right. */
static void draw_number(const tl_canvas *canvas, box cell, int line, int32_t number, tl_color color)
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
    fill(canvas, (box){left, top, left + width, top + height}, (tl_color){0, 0, 0, 170});
    for (int64_t i = 0; i < length; i++) {
        unsigned dots = digits[text[i] == '-' ? 10 : text[i] - '0'];
        for (; dots; dots &= dots - 1) {
            int place = 14 - __builtin_ctz(dots);
            int64_t x = left + (1 + i * DIGIT_WIDTH + place % 3) * dot;
            int64_t y = top + (1 + place / 3) * dot;
            fill(canvas, (box){x, y, x + dot, y + dot}, color);
        }
    }
}

static void draw_numbers(const tl_scene *scene, const tl_canvas *canvas, box cell, uint32_t x,
                         uint32_t y)
{
    int line = 0;
    for (unsigned i = 0; scene->options.show & TL_SHOW_CODES && i < scene->layer_count; i++) {
        uint8_t code = tl_map_row(scene->map, scene->layers[i], y)[x];
        if (code || !scene->layers[i])
            draw_number(canvas, cell, line++, code,
                        (tl_color){scene->layers[i] ? 130 : 255, 255, 255, 255});
    }
    const tl_tile *ground = scene->tileset->tiles[0][tl_map_row(scene->map, 0, y)[x]];
    if (scene->options.show & TL_SHOW_HEIGHTS)
        draw_number(canvas, cell, -1, ground ? ground->height : 0, (tl_color){255, 225, 80, 255});
}

static void draw_mark(const tl_canvas *canvas, box cell, tl_mark mark)
{
    tl_color color =
        mark == TL_MARK_ERROR ? (tl_color){255, 0, 40, 255} : (tl_color){255, 190, 0, 255};
    int64_t side = TL_MIN(cell.right - cell.left, cell.bottom - cell.top);
    int64_t grow = TL_MAX((LEAST_MARK - side + 1) / 2, 0);
    cell = (box){cell.left - grow, cell.top - grow, cell.right + grow, cell.bottom + grow};
    int64_t line = TL_MAX(side / 12, 1);
    draw_sides(canvas, cell, TL_ALL_SIDES, line + 1, (tl_color){0, 0, 0, 200});
    draw_sides(canvas, cell, TL_ALL_SIDES, line, color);
    color.a = 90;
    fill(canvas, cell, color);
}

static void draw_cells(const tl_scene *scene, const tl_canvas *canvas, tl_rect cells, bool marks)
{
    const tl_view *view = &scene->view;
    unsigned show = marks ? 0 : scene->options.show;
    bool numbers = show & (TL_SHOW_CODES | TL_SHOW_HEIGHTS) && cell_pixels(&view->y) >= LINE_HEIGHT;
    box cell = {0, tl_axis_edge(&view->y, cells.y), 0, tl_axis_edge(&view->y, cells.y + 1)};
    uint8_t open[ROW_PIECE];
    if (!marks && cell.top == cell.bottom)
        return;
    memset(open, TL_ALL_SIDES, sizeof open);
    if (show & TL_SHOW_COLLISION)
        tl_walk_row(scene->tileset, scene->map, cells.x, cells.y, cells.width, open);
    const uint8_t *marked =
        marks ? scene->options.marks + (size_t)cells.y * scene->map->width + cells.x : NULL;
    for (uint32_t i = 0; i < cells.width; i++) {
        if (marked ? !marked[i] : !numbers && open[i] == TL_ALL_SIDES)
            continue;
        cell.left = tl_axis_edge(&view->x, cells.x + i);
        cell.right = tl_axis_edge(&view->x, cells.x + i + 1);
        if (marked)
            draw_mark(canvas, cell, (tl_mark)marked[i]);
        if (open[i] != TL_ALL_SIDES)
            draw_collision(canvas, cell, open[i]);
        if (numbers)
            draw_numbers(scene, canvas, cell, cells.x + i, cells.y);
    }
}

static void draw_each_cell(const tl_scene *scene, const tl_canvas *canvas, bool marks)
{
    tl_rect window = canvas->window;
    int64_t margin = marks ? LEAST_MARK : 0;
    uint32_t left = 0;
    uint32_t right = 0;
    uint32_t y = 0;
    uint32_t bottom = 0;
    tl_axis_cells(&scene->view.x, window.x - margin, window.x + margin + window.width, &left,
                  &right);
    tl_axis_cells(&scene->view.y, window.y - margin, window.y + margin + window.height, &y,
                  &bottom);
    for (; y < bottom; y++)
        for (uint32_t x = left; x < right; x += ROW_PIECE)
            draw_cells(scene, canvas, (tl_rect){x, y, TL_MIN(right - x, ROW_PIECE), 1}, marks);
}

void tl_overlays_draw(const tl_scene *scene, const tl_canvas *canvas)
{
    if (scene->options.show & TL_SHOW_GRID) {
        draw_grid_lines(canvas, &scene->view.x, true);
        draw_grid_lines(canvas, &scene->view.y, false);
    }
    if (scene->options.show & (TL_SHOW_CODES | TL_SHOW_HEIGHTS | TL_SHOW_COLLISION))
        draw_each_cell(scene, canvas, false);
    if (scene->options.marks)
        draw_each_cell(scene, canvas, true);
}

void tl_overlays_check(tl_context *ctx, const tl_scene *scene)
{
    if (scene->options.show & (TL_SHOW_CODES | TL_SHOW_HEIGHTS) &&
        (cell_pixels(&scene->view.x) <= 3 * DIGIT_WIDTH ||
         cell_pixels(&scene->view.y) < LINE_HEIGHT))
        tl_warn(ctx, tl_in(scene->map->source),
                "cells are only %lld pixels wide, and numbers that do not fit are left out; raise "
                "--scale",
                (long long)cell_pixels(&scene->view.x));
}

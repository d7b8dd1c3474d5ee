/* Lines and polygons, for cells and objects that are no upright boxes. */
#include "render/view.h"
#include <math.h>

void tl_draw_line(const tl_canvas *canvas, tl_point from, tl_point to, tl_color color)
{
    const tl_rect *window = &canvas->window;
    bool steep = fabs(to.y - from.y) > fabs(to.x - from.x);
    if (steep) {
        from = (tl_point){from.y, from.x};
        to = (tl_point){to.y, to.x};
    }
    double start = steep ? window->y : window->x;
    double first = fmax(round(fmin(from.x, to.x)), start);
    double end = fmin(round(fmax(from.x, to.x)), start + (steep ? window->height : window->width));
    for (int64_t along = (int64_t)fmin(first, INT32_MAX); (double)along < end; along++) {
        double off = from.y + ((double)along + 0.5 - from.x) * (to.y - from.y) / (to.x - from.x);
        int64_t across = (int64_t)floor(fmin(fmax(off, -1), INT32_MAX));
        int64_t x = steep ? across : along;
        int64_t y = steep ? along : across;
        tl_canvas_fill(canvas, x, y, x + 1, y + 1, color);
    }
}

void tl_fill_convex(const tl_canvas *canvas, const tl_point *corners, size_t count, tl_color color)
{
    double top = INFINITY;
    double bottom = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        top = fmin(top, corners[i].y);
        bottom = fmax(bottom, corners[i].y);
    }
    bottom = fmin(bottom, (double)canvas->window.y + canvas->window.height);
    for (int64_t y = llround(fmax(top, canvas->window.y)); (double)y + 0.5 < bottom; y++) {
        double middle = (double)y + 0.5;
        double left = INFINITY;
        double right = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            tl_point a = corners[i];
            tl_point b = corners[(i + 1) % count];
            if ((a.y <= middle) == (b.y <= middle))
                continue;
            double x = a.x + (middle - a.y) * (b.x - a.x) / (b.y - a.y);
            left = fmin(left, x);
            right = fmax(right, x);
        }
        if (left < right)
            tl_canvas_fill(canvas, llround(left), y, llround(right), y + 1, color);
    }
}

/* Shrinking a lot: each pixel is summed from the tables of the blocks under it. */
#include "render/sampling.h"

/* Blocks and pixels cut each other into pieces. This is the right end of one. */
typedef struct {
    tl_area_point right;
    uint32_t sum; /* the pixel's place in the window, plus 1; 0 for what lies left of it */
    bool ends_block;
} piece;

static bool cut_columns(tl_context *ctx, tl_sampler *sampler, tl_rect window, uint32_t first,
                        uint32_t end)
{
    const tl_view *view = sampler->painter.view;
    const tl_view_axis *axis = &view->x;
    uint64_t block_span = axis->block * axis->output;
    uint32_t sum = 0;
    for (uint32_t block = first; block < end;) {
        uint64_t start = block * block_span;
        uint64_t pixel_end = ((uint64_t)window.x + sum) * axis->source;
        uint64_t right = TL_MIN(pixel_end - start, block_span);
        piece p = {tl_area_point_at(right, block_span, view->block.columns), sum,
                   right == block_span || sum == window.width};
        if (right && !tl_buffer_add(ctx, &sampler->columns, &p, sizeof p))
            return false;
        block += right && p.ends_block;
        sum += pixel_end <= start + block_span;
    }
    sampler->sums.size = 0;
    return tl_buffer_grow(ctx, &sampler->sums, ((size_t)window.width + 1) * sizeof(tl_light));
}

static bool add_block_row(tl_context *ctx, tl_sampler *sampler, const uint32_t *looks,
                          tl_rect blocks, tl_area_point top, tl_area_point bottom)
{
    tl_area_grid grid = sampler->painter.view->block;
    const piece *p = sampler->columns.data;
    tl_light *sums = sampler->sums.data;
    const tl_view *view = sampler->painter.view;
    for (uint32_t i = 0; i < blocks.width; i++) {
        const tl_sum *table = tl_painter_picture(ctx, &sampler->painter, looks[i]);
        if (!table)
            return false;
        tl_light before = {0};
        tl_light tint = {1, 1, 1, 1};
        if (view->tinted) {
            tl_color color = tl_view_tint(view, blocks.x + i, blocks.y);
            tint = (tl_light){color.r, color.g, color.b, 255} / 255;
        }
        do {
            tl_light after = tl_area_left_of(table, grid, p->right, top, bottom);
            sums[p->sum] += (after - before) * tint;
            before = after;
        } while (!p++->ends_block);
    }
    return true;
}

bool tl_sampler_average(tl_context *ctx, tl_sampler *sampler, const tl_canvas *canvas)
{
    const tl_view *view = sampler->painter.view;
    const tl_view_axis *axis = &view->y;
    tl_rect window = canvas->window;
    uint32_t left = 0;
    uint32_t right = 0;
    tl_axis_blocks(&view->x, window.x, (int64_t)window.x + window.width, &left, &right);
    if (tl_sampler_columns_outdated(sampler, window) &&
        !cut_columns(ctx, sampler, window, left, right))
        return false;
    uint64_t span = axis->block * axis->output;
    double blocks_per_pixel = (double)view->x.source / (double)(view->x.block * view->x.output) *
                              (double)axis->source / (double)span;
    float scale = (float)(255.0 * 255.0 / TL_AREA_WHOLE / blocks_per_pixel);
    for (uint32_t y = window.y; y < window.y + window.height; y++) {
        uint32_t row = 0;
        uint32_t end = 0;
        memset(sampler->sums.data, 0, sampler->sums.size);
        for (tl_axis_blocks(axis, y, y + 1, &row, &end); row < end; row++) {
            uint64_t start = row * span;
            uint64_t top = TL_MAX(y * axis->source, start) - start;
            uint64_t bottom = TL_MIN((y + 1) * axis->source - start, span);
            const uint32_t *looks = tl_painter_row(ctx, &sampler->painter, left, row, right - left);
            if (!looks || !add_block_row(ctx, sampler, looks, (tl_rect){left, row, right - left, 1},
                                         tl_area_point_at(top, span, view->block.rows),
                                         tl_area_point_at(bottom, span, view->block.rows)))
                return false;
        }
        tl_light_to_pixels(tl_canvas_at(canvas, window.x, y), (tl_light *)sampler->sums.data + 1,
                           window.width, scale, canvas->channels);
    }
    return true;
}

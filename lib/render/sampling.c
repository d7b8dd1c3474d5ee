/* From blocks' pictures to the pixels of a canvas. */
#include "render/sampling.h"

tl_sampler *tl_samplers_new(tl_context *ctx, const tl_view *view, unsigned count)
{
    tl_sampler *samplers = tl_alloc(ctx, count, sizeof *samplers);
    for (unsigned i = 0; samplers && i < count; i++)
        samplers[i].painter = tl_painter_for(view, count);
    return samplers;
}

void tl_samplers_free(tl_sampler *samplers, unsigned count)
{
    for (unsigned i = 0; samplers && i < count; i++) {
        tl_painter_free(&samplers[i].painter);
        TL_FREE_BUFFERS(&samplers[i].columns, &samplers[i].sums, &samplers[i].tints);
    }
    free(samplers);
}

/* Repeats the `period` bytes at `to` until there are `size`. */
static inline void repeat(uint8_t *to, size_t period, size_t size)
{
    for (size_t done = period; done < size; done *= 2)
        memcpy(to + done, to, TL_MIN(done, size - done));
}

/* Fills `rows` rows of the canvas from `y`, all within one row of blocks. */
static bool copy_block_row(tl_context *ctx, tl_sampler *sampler, const tl_canvas *canvas,
                           uint32_t y, uint32_t rows)
{
    const tl_view *view = sampler->painter.view;
    uint32_t width = view->block.columns;
    uint32_t left = canvas->window.x;
    uint32_t right = left + canvas->window.width;
    uint32_t first = left / width;
    uint32_t count = tl_ceil_div(right, width) - first;
    const uint32_t *looks =
        tl_painter_row(ctx, &sampler->painter, first, y / view->block.rows, count);
    size_t channels = canvas->channels;
    size_t stride = canvas->stride;
    size_t period = width * channels;
    for (uint32_t i = 0, end = 1; looks && i < count; i = end++) {
        uint32_t start = TL_MAX((first + i) * width, left);
        size_t skipped = (start - (first + i) * width) * channels;
        while (!skipped && end < count && looks[end] == looks[i])
            end++;
        size_t size = (TL_MIN((first + end) * width, right) - start) * channels;
        const uint8_t *from = tl_painter_picture(ctx, &sampler->painter, looks[i]);
        if (!from)
            return false;
        from += y % view->block.rows * period + skipped;
        uint8_t *to = tl_canvas_at(canvas, start, y);
        for (uint32_t row = 0; row < rows; row++, from += period, to += stride) {
            memcpy(to, from, TL_MIN(size, period));
            repeat(to, period, size);
        }
    }
    return looks && (!view->tinted || tl_sampler_tint(ctx, sampler, canvas, y, rows));
}

bool tl_sampler_copy(tl_context *ctx, tl_sampler *sampler, const tl_canvas *canvas)
{
    uint32_t height = sampler->painter.view->block.rows;
    uint32_t bottom = canvas->window.y + canvas->window.height;
    for (uint32_t y = canvas->window.y; y < bottom; y += height - y % height)
        if (!copy_block_row(ctx, sampler, canvas, y, TL_MIN(height - y % height, bottom - y)))
            return false;
    return true;
}

bool tl_sampler_columns_outdated(tl_sampler *sampler, tl_rect window)
{
    if (sampler->columns_window.x == window.x && sampler->columns_window.width == window.width)
        return false;
    sampler->columns_window = window;
    sampler->columns.size = 0;
    return true;
}

static uint32_t nearest(const tl_view_axis *axis, uint32_t pixel)
{
    return (uint32_t)((2 * (uint64_t)pixel + 1) * axis->source / (2 * axis->output));
}

static bool enlarge(tl_context *ctx, tl_sampler *sampler, const tl_canvas *canvas)
{
    const tl_view *view = sampler->painter.view;
    tl_rect window = canvas->window;
    unsigned channels = canvas->channels;
    uint32_t left = nearest(&view->x, window.x);
    uint32_t width = nearest(&view->x, window.x + window.width - 1) + 1 - left;
    if (tl_sampler_columns_outdated(sampler, window)) {
        uint32_t *offsets = tl_buffer_grow(ctx, &sampler->columns, window.width * sizeof *offsets);
        sampler->sums.size = 0;
        if (!offsets || !tl_buffer_grow(ctx, &sampler->sums, (size_t)width * channels + 1))
            return false;
        for (uint32_t x = 0; x < window.width; x++)
            offsets[x] = (nearest(&view->x, window.x + x) - left) * channels;
    }
    const uint32_t *offsets = sampler->columns.data;
    tl_canvas natural = {sampler->sums.data, 0, channels, {left, UINT32_MAX, width, 1}};
    for (uint32_t y = window.y; y < window.y + window.height; y++) {
        uint8_t *to = tl_canvas_at(canvas, window.x, y);
        if (nearest(&view->y, y) == natural.window.y) {
            memcpy(to, to - canvas->stride, (size_t)window.width * channels);
            continue;
        }
        natural.window.y = nearest(&view->y, y);
        if (!tl_sampler_copy(ctx, sampler, &natural))
            return false;
        /* Four bytes move quicker than three, and the next pixel overwrites the extra one. */
        for (uint32_t x = 0; channels == 1 && x < window.width; x++)
            to[x] = natural.bytes[offsets[x]];
        for (uint32_t x = 0; channels > 1 && x + 1 < window.width; x++)
            memcpy(to + (size_t)x * channels, natural.bytes + offsets[x], 4);
        memcpy(to + (size_t)(window.width - 1) * channels,
               natural.bytes + offsets[window.width - 1], channels);
    }
    return true;
}

bool tl_sampler_draw(tl_context *ctx, tl_sampler *sampler, const tl_canvas *canvas)
{
    static bool (*const ways[])(tl_context *, tl_sampler *,
                                const tl_canvas *) = {[TL_COPY] = tl_sampler_copy,
                                                      [TL_ENLARGE] = enlarge,
                                                      [TL_SHRINK] = tl_sampler_shrink,
                                                      [TL_AVERAGE] = tl_sampler_average};
    if (!ways[sampler->painter.view->sampling](ctx, sampler, canvas))
        return false;
    tl_overlays_draw(sampler->painter.view, canvas);
    if (sampler->painter.view->labels)
        tl_labels_draw(sampler->painter.view, canvas);
    return true;
}

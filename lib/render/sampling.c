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
        tl_buffer_free(&samplers[i].columns);
        tl_buffer_free(&samplers[i].sums);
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
    return looks != NULL;
}

static bool copy(tl_context *ctx, tl_sampler *sampler, const tl_canvas *canvas)
{
    uint32_t height = sampler->painter.view->block.rows;
    uint32_t bottom = canvas->window.y + canvas->window.height;
    for (uint32_t y = canvas->window.y; y < bottom; y += height - y % height)
        if (!copy_block_row(ctx, sampler, canvas, y, TL_MIN(height - y % height, bottom - y)))
            return false;
    return true;
}

/* True if the sampler's columns were last laid out for other pixels than these. */
static bool columns_outdated(tl_sampler *sampler, tl_rect window)
{
    if (sampler->columns_window.x == window.x && sampler->columns_window.width == window.width)
        return false;
    sampler->columns_window = window;
    sampler->columns.size = 0;
    return true;
}

static uint32_t nearest(const tl_axis *axis, uint32_t pixel)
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
    if (columns_outdated(sampler, window)) {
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
        if (!copy(ctx, sampler, &natural))
            return false;
        /* Four bytes move quicker than three, and the next pixel overwrites the extra one. */
        for (uint32_t x = 0; x + 1 < window.width; x++, to += channels)
            memcpy(to, natural.bytes + offsets[x], 4);
        memcpy(to, natural.bytes + offsets[window.width - 1], channels);
    }
    return true;
}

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
    const tl_axis *axis = &view->x;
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
                          uint32_t count, tl_area_point top, tl_area_point bottom)
{
    tl_area_grid grid = sampler->painter.view->block;
    const piece *p = sampler->columns.data;
    tl_light *sums = sampler->sums.data;
    for (uint32_t i = 0; i < count; i++) {
        const tl_sum *table = tl_painter_picture(ctx, &sampler->painter, looks[i]);
        if (!table)
            return false;
        tl_light before = {0};
        do {
            tl_light after = tl_area_left_of(table, grid, p->right, top, bottom);
            sums[p->sum] += after - before;
            before = after;
        } while (!p++->ends_block);
    }
    return true;
}

static bool average(tl_context *ctx, tl_sampler *sampler, const tl_canvas *canvas)
{
    const tl_view *view = sampler->painter.view;
    const tl_axis *axis = &view->y;
    tl_rect window = canvas->window;
    uint32_t left = 0;
    uint32_t right = 0;
    tl_axis_blocks(&view->x, window.x, (int64_t)window.x + window.width, &left, &right);
    if (columns_outdated(sampler, window) && !cut_columns(ctx, sampler, window, left, right))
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
            if (!looks || !add_block_row(ctx, sampler, looks, right - left,
                                         tl_area_point_at(top, span, view->block.rows),
                                         tl_area_point_at(bottom, span, view->block.rows)))
                return false;
        }
        tl_light_to_pixels(tl_canvas_at(canvas, window.x, y), (tl_light *)sampler->sums.data + 1,
                           window.width, scale, canvas->channels);
    }
    return true;
}

bool tl_sampler_draw(tl_context *ctx, tl_sampler *sampler, const tl_canvas *canvas)
{
    tl_sampling sampling = sampler->painter.view->sampling;
    if (!(sampling == TL_COPY      ? copy
          : sampling == TL_ENLARGE ? enlarge
                                   : average)(ctx, sampler, canvas))
        return false;
    tl_overlays_draw(sampler->painter.view, canvas);
    if (sampler->painter.view->labels)
        tl_labels_draw(sampler->painter.view, canvas);
    return true;
}

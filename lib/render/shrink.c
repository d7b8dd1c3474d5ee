/* Shrinking a little: each pixel is the average of a few rows and columns of the natural picture.
 * That is quicker than tables for as long as there are not many more of those than of pixels. */
#include "render/sampling.h"

enum { TAPS = TL_MOST_FILTERED_PIXELS + 1 };

/* The pixels of the scene that one of the picture averages, and the share of each. */
typedef struct {
    uint32_t first;
    float weights[TAPS];
} taps;

static taps taps_for(const tl_view_axis *axis, uint32_t pixel, uint32_t limit)
{
    uint64_t start = pixel * axis->source;
    uint64_t end = start + axis->source;
    taps t = {(uint32_t)(start / axis->output)};
    for (uint64_t i = 0, at = t.first; i < TAPS && at * axis->output < end && at < limit; i++, at++)
        t.weights[i] =
            (float)(TL_MIN((at + 1) * axis->output, end) - TL_MAX(at * axis->output, start)) /
            (float)axis->source;
    return t;
}

TL_VECTORIZED static void add_opaque(float *restrict sums, const uint8_t *restrict bytes,
                                     size_t count, float weight, bool first)
{
    for (size_t i = 0; first && i < count; i++)
        sums[i] = (float)bytes[i] * weight;
    for (size_t i = 0; !first && i < count; i++)
        sums[i] += (float)bytes[i] * weight;
}

TL_VECTORIZED static void add_translucent(float *restrict sums, const uint8_t *restrict bytes,
                                          size_t count, float weight, bool first)
{
    if (first)
        memset(sums, 0, count * sizeof *sums);
    for (size_t i = 0; i < count; i += 4) {
        float alpha = (float)bytes[i + 3] * weight;
        for (size_t c = 0; c < 4; c++)
            sums[i + c] += (c < 3 ? (float)bytes[i + c] : 255) * alpha;
    }
}

/* With three channels, the fourth number of each sum is of no use, and the next overwrites it. */
static inline void sum_columns(float *restrict to, const float *restrict sums, const taps *columns,
                               size_t count, size_t channels, size_t used)
{
    for (size_t x = 0; x < count; x++, to += channels) {
        tl_light total = {0};
        for (size_t i = 0; i < used; i++) {
            tl_light part;
            memcpy(&part, sums + (columns[x].first + i) * channels, sizeof part);
            total += part * columns[x].weights[i];
        }
        memcpy(to, &total, sizeof total);
    }
}

TL_VECTORIZED static void finish_row(uint8_t *restrict to, float *restrict means,
                                     const float *restrict sums, const taps *columns, size_t count,
                                     const tl_view *view)
{
    if (view->x.source <= view->x.output * 2 && view->channels == 3)
        sum_columns(means, sums, columns, count, 3, 3);
    else
        sum_columns(means, sums, columns, count, view->channels, TAPS);
    if (view->channels == 4)
        tl_light_to_pixels(to, (const tl_light *)means, count, 1, 4);
    else
        for (size_t i = 0; i < 3 * count; i++)
            to[i] = (uint8_t)(int32_t)(means[i] + 0.5F);
}

/* The natural picture is drawn a few rows at a time, which never span two rows of blocks. */
static const uint8_t *natural_row(tl_context *ctx, tl_sampler *sampler, tl_canvas *natural,
                                  uint32_t y)
{
    const tl_scene *scene = &sampler->painter.view->scene;
    if (y - natural->window.y >= natural->window.height) {
        natural->window.y = y;
        natural->window.height =
            TL_MIN(scene->block_height - y % scene->block_height, TL_NATURAL_ROWS);
        if (!tl_sampler_copy(ctx, sampler, natural))
            return NULL;
    }
    return tl_canvas_at(natural, natural->window.x, y);
}

bool tl_sampler_shrink(tl_context *ctx, tl_sampler *sampler, const tl_canvas *canvas)
{
    const tl_view *view = sampler->painter.view;
    const tl_scene *scene = &view->scene;
    tl_rect window = canvas->window;
    size_t channels = canvas->channels;
    uint32_t left = taps_for(&view->x, window.x, 0).first;
    uint32_t width =
        TL_MIN(taps_for(&view->x, window.x + window.width - 1, 0).first + TAPS, scene->width) -
        left;
    size_t floats = ((size_t)width + TAPS + 1) * 4;
    if (tl_sampler_columns_outdated(sampler, window)) {
        taps *columns = tl_buffer_grow(ctx, &sampler->columns, window.width * sizeof *columns);
        sampler->sums.size = 0;
        if (!columns || !tl_buffer_pad(ctx, &sampler->sums,
                                       (floats + 4 * (size_t)window.width) * sizeof(float) +
                                           TL_NATURAL_ROWS * channels * width))
            return false;
        for (uint32_t x = 0; x < window.width; x++) {
            columns[x] = taps_for(&view->x, window.x + x, scene->width);
            columns[x].first -= left;
        }
    }
    float *sums = sampler->sums.data;
    float *means = sums + floats;
    tl_canvas natural = {(uint8_t *)(means + 4 * (size_t)window.width),
                         width * channels,
                         canvas->channels,
                         {left, 0, width, 0}};
    for (uint32_t y = window.y; y < window.y + window.height; y++) {
        taps rows = taps_for(&view->y, y, scene->height);
        for (uint32_t i = 0; i < TAPS && rows.weights[i] > 0; i++) {
            const uint8_t *row = natural_row(ctx, sampler, &natural, rows.first + i);
            if (!row)
                return false;
            (channels == 3 ? add_opaque : add_translucent)(sums, row, width * channels,
                                                           rows.weights[i], !i);
        }
        finish_row(tl_canvas_at(canvas, window.x, y), means, sums, sampler->columns.data,
                   window.width, view);
    }
    return true;
}

/* One worker's way from finished blocks to the pixels of a canvas. */
#pragma once
#include "render/painter.h"

typedef struct {
    tl_painter painter;
    tl_buffer columns, sums, tints;
    tl_rect columns_window, tints_window;
} tl_sampler;

/* One for each of `count` workers, at the view's current scale. */
tl_sampler *tl_samplers_new(tl_context *ctx, const tl_view *view, unsigned count);
void tl_samplers_free(tl_sampler *samplers, unsigned count);

/* Draws the view, overlays included, into a canvas that lies within it. */
bool tl_sampler_draw(tl_context *ctx, tl_sampler *sampler, const tl_canvas *canvas);

/* For the ways of sampling. The first copies finished blocks, and tints them with the second. */
enum { TL_NATURAL_ROWS = 8 };
bool tl_sampler_copy(tl_context *ctx, tl_sampler *sampler, const tl_canvas *canvas);
bool tl_sampler_tint(tl_context *ctx, tl_sampler *sampler, const tl_canvas *canvas, uint32_t y,
                     uint32_t rows);
bool tl_sampler_shrink(tl_context *ctx, tl_sampler *sampler, const tl_canvas *canvas);
bool tl_sampler_average(tl_context *ctx, tl_sampler *sampler, const tl_canvas *canvas);
/* True, and empties `columns`, if they were last laid out for other pixels than these. */
bool tl_sampler_columns_outdated(tl_sampler *sampler, tl_rect window);

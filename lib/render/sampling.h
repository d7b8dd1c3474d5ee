/* One worker's way from finished blocks to the pixels of a canvas. */
#ifndef TL_SAMPLING_H
#define TL_SAMPLING_H

#include "render/painter.h"

typedef struct {
    tl_painter painter;
    tl_buffer columns, sums;
    tl_rect columns_window;
} tl_sampler;

/* One for each of `count` workers, at the view's current scale. */
tl_sampler *tl_samplers_new(tl_context *ctx, const tl_view *view, unsigned count);
void tl_samplers_free(tl_sampler *samplers, unsigned count);

/* Draws the view, overlays included, into a canvas that lies within it. */
bool tl_sampler_draw(tl_context *ctx, tl_sampler *sampler, const tl_canvas *canvas);

#endif

/* A view as a source of PNG bands. */
#pragma once
#include "image/png_write.h"
#include "render/sampling.h"

/* Makes samplers for the view's current scale, which are the source's `user`. Call
 * tl_stream_free even on failure. */
bool tl_stream_start(tl_context *ctx, const tl_view *view, tl_png_source *source);
void tl_stream_free(tl_png_source *source);

/* Has the view drawn in the colours of `palette`, if the picture at each of these times has no
 * others and they are few enough. The palette may have colours already. */
bool tl_view_index(tl_context *ctx, tl_view *view, tl_color_table *palette, const uint64_t *times,
                   size_t count);

/* tl_render_png, for options that say to animate. */
bool tl_render_animation(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                         const tl_render_options *options, tl_output *out);

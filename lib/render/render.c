/* One picture of a map, streamed or in memory. */
#include "render/stream.h"

bool tl_render_png(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                   const tl_render_options *options, tl_output *out)
{
    if (options->animate)
        return tl_render_animation(ctx, map, tileset, options, out);
    TL_OWNED(tl_view) view = {0};
    tl_color_table palette = {0};
    tl_png_source source = {0};
    bool ok = tl_view_open(ctx, &view, map, tileset, options, 0) && tl_view_scale(ctx, &view) &&
              tl_view_index(ctx, &view, &palette, &options->time, 1) &&
              (view.palette || tl_view_drop_alpha(ctx, &view)) &&
              tl_stream_start(ctx, &view, &source) && tl_png_write(ctx, &source, out);
    tl_stream_free(&source);
    return ok;
}

bool tl_render_image(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                     const tl_render_options *options, tl_image *image)
{
    tl_view view;
    *image = (tl_image){0};
    bool ok = tl_view_open(ctx, &view, map, tileset, options, 0) && tl_view_scale(ctx, &view) &&
              tl_image_new(ctx, view.x.size, view.y.size, image);
    tl_canvas canvas = {(uint8_t *)image->pixels, image->width * sizeof(tl_color), 4,
                        (tl_rect){0, 0, image->width, image->height}};
    tl_sampler *sampler = ok ? tl_samplers_new(ctx, &view, 1) : NULL;
    ok = sampler && tl_sampler_draw(ctx, sampler, &canvas);
    tl_samplers_free(sampler, 1);
    tl_view_free(&view);
    if (!ok)
        tl_image_free(image);
    return ok;
}

/* One picture of a map, streamed or in memory. */
#include "base/parallel.h"
#include "image/png_write.h"
#include "render/sampling.h"

enum {
    PIXELS_WORTH_SUMMING = 128,
    MOST_WORKERS = 12 /* each takes a few megabytes, and one of them at a time writes */
};

static bool draw_band(tl_context *ctx, void *user, unsigned worker, const tl_canvas *canvas)
{
    return tl_sampler_draw(ctx, (tl_sampler *)user + worker, canvas);
}

static bool band_checksum(tl_context *ctx, void *user, unsigned worker, uint32_t y, uint32_t rows,
                          uint32_t *adler)
{
    return tl_painter_checksum(ctx, &((tl_sampler *)user)[worker].painter, y, rows, adler);
}

static bool band_repeats(void *user, uint32_t y, uint32_t rows)
{
    const tl_view *view = ((const tl_sampler *)user)->painter.view;
    uint32_t height = view->block.rows;
    return rows % height == 0 && tl_scene_repeats(&view->scene, y / height, rows / height);
}

static bool stream(tl_context *ctx, const tl_view *view, tl_output *out)
{
    const tl_render_options *options = &view->scene.options;
    unsigned workers = tl_worker_count(ctx, MOST_WORKERS);
    tl_sampler *samplers = tl_samplers_new(ctx, view, workers);
    bool only_blocks = view->sampling == TL_COPY && !options->show && !options->marks;
    bool summed = only_blocks && view->block.columns * view->block.rows >= PIXELS_WORTH_SUMMING &&
                  view->x.size % view->block.columns == 0 && view->y.size % view->block.rows == 0;
    tl_png_source source = {.width = view->x.size,
                            .height = view->y.size,
                            .channels = view->channels,
                            .level = options->small ? TL_DEFLATE_SMALL : TL_DEFLATE_FAST,
                            .row_unit = tl_ceil_div(view->y.block * view->y.output, view->y.source),
                            .workers = workers,
                            .user = samplers,
                            .draw = draw_band,
                            .repeats = only_blocks ? band_repeats : NULL,
                            .checksum = summed ? band_checksum : NULL};
    bool ok = samplers && tl_png_write(ctx, &source, out);
    tl_samplers_free(samplers, workers);
    return ok;
}

bool tl_render_png(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                   const tl_render_options *options, tl_output *out)
{
    tl_view view;
    bool ok = tl_view_open(ctx, &view, map, tileset, options) && tl_view_scale(ctx, &view) &&
              stream(ctx, &view, out);
    tl_view_free(&view);
    return ok;
}

bool tl_render_image(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                     const tl_render_options *options, tl_image *image)
{
    tl_view view;
    *image = (tl_image){0};
    bool ok = tl_view_open(ctx, &view, map, tileset, options) && tl_view_scale(ctx, &view) &&
              tl_image_new(ctx, view.x.size, view.y.size, image);
    view.channels = 4;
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

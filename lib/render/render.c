/* One picture of a map, streamed or in memory. */
#include "base/parallel.h"
#include "image/png_write.h"
#include "render/painter.h"

enum {
    PIXELS_WORTH_SUMMING = 128,
    MOST_WORKERS = 12 /* each takes a few megabytes, and one of them at a time writes */
};

static bool draw_band(tl_context *ctx, void *user, unsigned worker, const tl_canvas *canvas)
{
    return tl_painter_draw(ctx, (tl_painter *)user + worker, canvas);
}

static bool band_checksum(tl_context *ctx, void *user, unsigned worker, uint32_t y, uint32_t rows,
                          uint32_t *adler)
{
    return tl_painter_checksum(ctx, (tl_painter *)user + worker, y, rows, adler);
}

static bool band_repeats(void *user, uint32_t y, uint32_t rows)
{
    const tl_scene *scene = ((const tl_painter *)user)->scene;
    const tl_map *map = scene->map;
    uint32_t cell_height = scene->view.cell.rows;
    if (rows % cell_height)
        return false;
    uint32_t count = rows / cell_height;
    uint32_t first = scene->view.y.first + y / cell_height;
    tl_rect around = tl_map_around(map, scene->options.region, 1);
    bool same = first > count && first + count < map->height;
    for (unsigned shown = 0; same && shown < scene->layer_count; shown++) {
        unsigned layer = scene->layers[shown];
        same = !scene->varied[shown];
        for (uint32_t row = first - !layer; same && row < first + count + !layer; row++)
            same = !memcmp(tl_map_row(map, layer, row) + around.x,
                           tl_map_row(map, layer, row - count) + around.x, around.width);
    }
    return same;
}

static bool stream(tl_context *ctx, const tl_scene *scene, tl_output *out)
{
    const tl_view *view = &scene->view;
    unsigned workers = tl_worker_count(ctx, MOST_WORKERS);
    tl_painter *painters = tl_painters_new(ctx, scene, workers);
    bool only_cells = view->sampling == TL_COPY && !scene->options.show && !scene->options.marks;
    bool large_cells = view->cell.columns * view->cell.rows >= PIXELS_WORTH_SUMMING;
    tl_png_source source = {.width = view->x.size,
                            .height = view->y.size,
                            .channels = scene->channels,
                            .level = scene->options.small ? TL_DEFLATE_SMALL : TL_DEFLATE_FAST,
                            .row_unit = tl_ceil_div(view->y.size, view->y.cells),
                            .workers = workers,
                            .user = painters,
                            .draw = draw_band,
                            .repeats = only_cells ? band_repeats : NULL,
                            .checksum = only_cells && large_cells ? band_checksum : NULL};
    bool ok = painters && tl_png_write(ctx, &source, out);
    tl_painters_free(painters, workers);
    return ok;
}

bool tl_render_png(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                   const tl_render_options *options, tl_output *out)
{
    tl_scene scene;
    bool ok = tl_scene_prepare(ctx, &scene, map, tileset, options) && tl_scene_view(ctx, &scene) &&
              stream(ctx, &scene, out);
    tl_scene_free(&scene);
    return ok;
}

bool tl_render_image(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                     const tl_render_options *options, tl_image *image)
{
    tl_scene scene;
    *image = (tl_image){0};
    bool ok = tl_scene_prepare(ctx, &scene, map, tileset, options) && tl_scene_view(ctx, &scene) &&
              tl_image_new(ctx, scene.view.x.size, scene.view.y.size, image);
    scene.channels = 4;
    tl_canvas canvas = {(uint8_t *)image->pixels, image->width * sizeof(tl_color), 4,
                        (tl_rect){0, 0, image->width, image->height}};
    tl_painter *painter = ok ? tl_painters_new(ctx, &scene, 1) : NULL;
    ok = painter && tl_painter_draw(ctx, painter, &canvas);
    tl_painters_free(painter, 1);
    tl_scene_free(&scene);
    if (!ok)
        tl_image_free(image);
    return ok;
}

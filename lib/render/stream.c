/* What the PNG writer asks of a view: bands, and shortcuts through them. */
#include "render/stream.h"
#include "base/parallel.h"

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
    tl_painter *painter = &((tl_sampler *)user)[worker].painter;
    return tl_painter_checksum(ctx, painter, (tl_rect){0, y, painter->view->x.size, rows}, adler);
}

static bool band_repeats(void *user, uint32_t y, uint32_t rows)
{
    const tl_view *view = ((const tl_sampler *)user)->painter.view;
    uint32_t height = view->block.rows;
    return rows % height == 0 && tl_scene_repeats(&view->scene, y / height, rows / height);
}

static bool is_bare(const tl_view *view)
{
    return !view->scene.options.show && !view->scene.options.marks && !view->tinted;
}

bool tl_stream_start(tl_context *ctx, const tl_view *view, tl_png_source *source)
{
    unsigned workers = tl_worker_count(ctx, MOST_WORKERS);
    bool only_blocks = view->sampling == TL_COPY && is_bare(view);
    bool summed = only_blocks && view->block.columns * view->block.rows >= PIXELS_WORTH_SUMMING &&
                  view->x.size % view->block.columns == 0 && view->y.size % view->block.rows == 0;
    *source =
        (tl_png_source){.width = view->x.size,
                        .height = view->y.size,
                        .channels = view->channels,
                        .palette = view->palette,
                        .level = view->scene.options.small ? TL_DEFLATE_SMALL : TL_DEFLATE_FAST,
                        .row_unit = tl_ceil_div(view->y.block * view->y.output, view->y.source),
                        .workers = workers,
                        .user = tl_samplers_new(ctx, view, workers),
                        .draw = draw_band,
                        .repeats = only_blocks ? band_repeats : NULL,
                        .checksum = summed ? band_checksum : NULL};
    return source->user != NULL;
}

void tl_stream_free(tl_png_source *source)
{
    tl_samplers_free(source->user, source->workers);
    source->user = NULL;
}

/* Rows are taken far apart first, so that a picture of many colours is soon found out. */
static bool gather_colors(tl_context *ctx, tl_painter *painter, tl_color_table *palette, bool *fits)
{
    const tl_scene *scene = &painter->view->scene;
    uint32_t stride = 1;
    while (stride * 4 < scene->rows)
        stride *= 2;
    for (uint32_t step = stride; step && *fits; step /= 2) {
        for (uint32_t y = step == stride ? 0 : step; y < scene->rows && *fits;
             y += step == stride ? step : 2 * step) {
            const uint32_t *looks = tl_painter_row(ctx, painter, 0, y, scene->columns);
            if (!looks)
                return false;
            for (uint32_t x = 0; x < scene->columns && *fits; x++) {
                tl_kept_block *kept = &TL_ITEM(painter->kept, tl_kept_block, looks[x]);
                if (kept->note)
                    continue;
                kept->note = 1;
                if (!tl_painter_compose(ctx, painter, looks[x]))
                    return false;
                *fits = tl_palette_number(palette, painter->block.pixels,
                                          tl_image_area(&painter->block), NULL);
            }
        }
    }
    return true;
}

bool tl_view_index(tl_context *ctx, tl_view *view, tl_color_table *palette, const uint64_t *times,
                   size_t count)
{
    bool fits =
        is_bare(view) && view->x.output >= view->x.source && view->y.output >= view->y.source;
    tl_painter painter = tl_painter_for(view, 1);
    bool ok = true;
    for (size_t i = 0; ok && fits && i < count; i++) {
        tl_painter_seek(&painter, times[i]);
        ok = gather_colors(ctx, &painter, palette, &fits);
    }
    tl_painter_free(&painter);
    if (ok && fits) {
        view->palette = palette;
        view->channels = 1;
    }
    return ok;
}

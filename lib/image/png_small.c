/* Writing a picture that a game ships: with the fewest channels that lose nothing. */
#include "image/png_write.h"

/* So little that the atlas of one map is work for several threads. */
enum { PIECE_BYTES = 256 << 10 };

typedef struct {
    const tl_image *image;
    tl_color_table palette;
} writer;

/* A palette has one transparent colour, and a filter would mix its black into the edges. */
static bool hides_colors(const tl_image *image)
{
    uint32_t hidden = 0;
    for (size_t i = 0; i < tl_image_area(image); i++)
        hidden |= image->pixels[i].a ? 0 : tl_pixel_get(&image->pixels[i]);
    return hidden != 0;
}

static bool draw(TL_UNUSED tl_context *ctx, void *user, TL_UNUSED unsigned worker,
                 const tl_canvas *canvas)
{
    writer *w = user;
    for (uint32_t y = canvas->window.y; y < canvas->window.y + canvas->window.height; y++) {
        const tl_color *row = tl_image_at(w->image, 0, y);
        if (canvas->channels == 1)
            (void)tl_palette_number(&w->palette, row, w->image->width, tl_canvas_at(canvas, 0, y));
        else
            tl_pack_pixels(tl_canvas_at(canvas, 0, y), row, w->image->width, canvas->channels);
    }
    return true;
}

bool tl_image_write_small(tl_context *ctx, const tl_image *image, tl_output *out)
{
    writer w = {image};
    const size_t area = tl_image_area(image);
    const bool indexed =
        tl_palette_number(&w.palette, image->pixels, area, NULL) && !hides_colors(image);
    const tl_png_source source = {
        image->width, image->height,    indexed ? 1 : tl_all_opaque(image->pixels, area) ? 3 : 4,
        &w.palette,   TL_DEFLATE_SMALL, .workers = TL_MAX_JOBS,
        .user = &w,   .draw = draw,     .piece_bytes = PIECE_BYTES};
    return tl_png_write(ctx, &source, out);
}

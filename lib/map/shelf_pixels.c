/* The pictures on a shelf. */
#include "map/shelf_pixels.h"
#include "image/cut.h"
#include "image/decoder.h"

typedef struct {
    tl_pool pool;
    tl_input input;
    tl_decoder *decoder; /* NULL after the last row */
    tl_image image;
    uint32_t rows; /* that are decoded */
    bool made;     /* it has no file, so it cannot be spared */
} sheet;

static void finish_sheet(sheet *s)
{
    tl_decoder_close(s->decoder);
    s->decoder = NULL;
    tl_input_free(&s->input);
}

static void discard_sheet(void *thing)
{
    sheet *s = thing;
    finish_sheet(s);
    tl_image_free(&s->image);
    tl_pool_free(&s->pool);
    free(s);
}

static bool open_sheet(tl_context *ctx, sheet *s, const char *path)
{
    uint32_t width = 0;
    uint32_t height = 0;
    return (path = tl_pool_copy(ctx, &s->pool, path)) && tl_input_open(ctx, path, &s->input) &&
           (s->decoder = tl_decoder_open(ctx, &s->input, &width, &height)) &&
           tl_image_new(ctx, width, height, &s->image);
}

/* A sheet that fails is forgotten, so that each who needs it gets the error. */
const tl_image *tl_shelf_decode(tl_context *ctx, tl_shelf_item *item, const char *path,
                                uint32_t rows)
{
    item->discard = discard_sheet;
    bool ok = item->thing || ((item->thing = tl_alloc(ctx, 1, sizeof(sheet))) &&
                              open_sheet(ctx, item->thing, path));
    sheet *s = item->thing;
    if (ok && s->decoder)
        tl_decoder_hand_over(s->decoder, ctx);
    while (ok && s->rows < TL_MIN(rows, s->image.height))
        ok = tl_decoder_row(s->decoder, tl_image_at(&s->image, 0, s->rows++));
    if (ok && s->rows == s->image.height)
        finish_sheet(s);
    if (!ok && s)
        discard_sheet(s);
    item->thing = ok ? s : NULL;
    item->spare_bytes = ok && !s->made ? (size_t)s->rows * s->image.width * sizeof(tl_color) : 0;
    return ok ? &s->image : NULL;
}

static tl_shelf_item *hold(tl_context *ctx, tl_shelf *shelf, const char *path)
{
    tl_shelf_item *item = tl_shelf_find(ctx, shelf, TL_SHELVED_PIXELS, path);
    if (item)
        tl_shelf_hold(item, true);
    return item;
}

bool tl_shelf_cut(tl_context *ctx, tl_shelf *shelf, const tl_art_picture *picture, tl_rect rect,
                  uint32_t flips, tl_color *to)
{
    tl_shelf_item *item = hold(ctx, shelf, picture->path);
    if (!item)
        return false;
    const tl_image *image = tl_shelf_decode(ctx, item, picture->path, rect.y + rect.height);
    if (image)
        tl_cut_pixels(image, rect, picture->key, flips, to);
    tl_shelf_release(shelf, item);
    return image != NULL;
}

bool tl_shelf_spare(tl_context *ctx, tl_shelf *shelf, const char *path)
{
    tl_shelf_item *item = hold(ctx, shelf, path);
    if (!item)
        return false;
    if (item->spare_bytes) {
        discard_sheet(item->thing);
        item->thing = NULL;
        item->spare_bytes = 0;
    }
    tl_shelf_release(shelf, item);
    return true;
}

bool tl_shelf_put_picture(tl_context *ctx, tl_shelf *shelf, const char *path, tl_image *image)
{
    tl_shelf_item *item = tl_shelf_put_size(ctx, shelf, path, image->width, image->height)
                              ? hold(ctx, shelf, path)
                              : NULL;
    sheet *old = item ? item->thing : NULL;
    const bool known = old && old->made;
    sheet *s = item && !known ? tl_alloc(ctx, 1, sizeof *s) : NULL;
    if (s) {
        if (old)
            discard_sheet(old);
        *s = (sheet){.image = *image, .rows = image->height, .made = true};
        *image = (tl_image){0};
        item->thing = s;
        item->discard = discard_sheet;
        item->spare_bytes = 0;
    }
    if (item)
        tl_shelf_release(shelf, item);
    tl_image_free(image);
    return s || known;
}

bool tl_shelf_made_picture(tl_context *ctx, tl_shelf *shelf, const char *path,
                           const tl_image **image)
{
    tl_shelf_item *item = hold(ctx, shelf, path);
    if (!item)
        return false;
    const sheet *s = item->thing;
    *image = s && s->made ? &s->image : NULL;
    tl_shelf_release(shelf, item);
    return true;
}

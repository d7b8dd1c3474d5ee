/* Copying and blending pixels. */
#pragma once
#include "base/base.h"
#include <tileloom/image.h>

/* A pixel as one number, red lowest and alpha highest, which loops can vectorize over. */
static inline uint32_t tl_pixel_get(const tl_color *pixel)
{
    uint32_t word;
    memcpy(&word, pixel, sizeof word);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap32(word) : word;
}

static inline void tl_pixel_set(tl_color *pixel, uint32_t word)
{
    word = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap32(word) : word;
    memcpy(pixel, &word, sizeof word);
}

/* (value + 127) / 255, for values up to 255 * 255. */
static inline uint32_t tl_div255(uint32_t value)
{
    value += 128;
    return (value + (value >> 8)) >> 8;
}

static inline size_t tl_image_area(const tl_image *image)
{
    return (size_t)image->width * image->height;
}

static inline tl_color *tl_image_at(const tl_image *image, uint32_t x, uint32_t y)
{
    return image->pixels + (size_t)y * image->width + x;
}

/* Makes a transparent picture that lives as long as the pool. */
bool tl_pool_image(tl_context *ctx, tl_pool *pool, uint32_t width, uint32_t height,
                   tl_image *image);
/* Copies all of `from` so that its top left lands on x,y, dropping what falls outside. */
void tl_image_paste(const tl_image *to, const tl_image *from, int64_t x, int64_t y);

/* Makes the pixels of this colour transparent, if it is not so itself. True if there were any. */
bool tl_image_clear_key(const tl_image *image, tl_color key);

bool tl_all_opaque(const tl_color *pixels, size_t count);
bool tl_all_transparent(const tl_color *pixels, size_t count);
/* The alpha-weighted mean, made opaque. */
tl_color tl_mean_color(const tl_color *pixels, size_t count);
/* Draws `over` on `under`. `opaque` promises that `under` is, and is only quicker. */
void tl_blend(tl_color *under, const tl_color *over, size_t count, bool opaque);
/* Packs pixels into 3 or 4 bytes each. */
void tl_pack_pixels(uint8_t *to, const tl_color *from, size_t count, unsigned channels);

/* A window on a larger picture, in RGB or RGBA. */
typedef struct {
    uint8_t *bytes;
    size_t stride;
    unsigned channels;
    tl_rect window;
} tl_canvas;

/* The bytes of a pixel, given in the larger picture's coordinates. */
static inline uint8_t *tl_canvas_at(const tl_canvas *canvas, int64_t x, int64_t y)
{
    return canvas->bytes + (size_t)(y - canvas->window.y) * canvas->stride +
           (size_t)(x - canvas->window.x) * canvas->channels;
}

/* Blends a colour over x0 <= x < x1, y0 <= y < y1, as far as that is in the window. */
void tl_canvas_fill(const tl_canvas *canvas, int64_t x0, int64_t y0, int64_t x1, int64_t y1,
                    tl_color color);
/* Likewise along one row, with the colour's alpha times each coverage. */
void tl_canvas_stamp(const tl_canvas *canvas, int64_t x, int64_t y, const uint8_t *coverage,
                     uint32_t count, tl_color color);

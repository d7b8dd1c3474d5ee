/* Laying pixels over each other, in straight alpha. */
#include "image/pixels.h"

typedef uint32_t eight_pixels __attribute__((vector_size(32)));
typedef uint16_t sixteen_channels __attribute__((vector_size(32)));

static inline void tint(uint8_t *at, unsigned channels, tl_color color);

/* With an opaque backdrop the general formula reduces to (s*a + d*(255-a) + 127) / 255, which fits
 * 16 bits: so the low bytes of all 16-bit words are mixed at once, and then the high ones. */
TL_VECTORIZED static void blend_on_opaque(tl_color *restrict under, const tl_color *restrict over,
                                          size_t count)
{
    size_t i = 0;
    for (; __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && i + 8 <= count; i += 8) {
        sixteen_channels s;
        sixteen_channels d;
        memcpy(&s, over + i, sizeof s);
        eight_pixels alpha = (eight_pixels)s >> 24;
        memcpy(&d, under + i, sizeof d);
        sixteen_channels a = (sixteen_channels)(alpha | alpha << 16);
        sixteen_channels low = (s & 255) * a + (d & 255) * (255 - a) + 128;
        sixteen_channels high = (s >> 8) * a + (d >> 8) * (255 - a) + 128;
        d = (low + (low >> 8)) >> 8 | ((high + (high >> 8)) & 0xFF00);
        eight_pixels mixed = (eight_pixels)d | 0xFF000000;
        memcpy(under + i, &mixed, sizeof mixed);
    }
    for (; i < count; i++)
        tint((uint8_t *)&under[i], 3, over[i]);
}

/* Every term is below 2^24 and a quotient is never within 2^-16 of the next integer, so float
 * division gives exactly the integer result, and unlike integer division it vectorizes. */
static inline uint32_t mix_channel(uint32_t s, uint32_t d, uint32_t s_weight, uint32_t d_weight)
{
    uint32_t total = s_weight + d_weight;
    uint32_t sum = (s & 255) * s_weight + (d & 255) * d_weight + total / 2;
    return (uint32_t)(int32_t)((float)(int32_t)sum / (float)(int32_t)(total + !total));
}

static inline uint32_t blend_pixel(uint32_t s, uint32_t d)
{
    uint32_t sw = (s >> 24) * 255;
    uint32_t dw = (d >> 24) * (255 - (s >> 24));
    return mix_channel(s, d, sw, dw) | mix_channel(s >> 8, d >> 8, sw, dw) << 8 |
           mix_channel(s >> 16, d >> 16, sw, dw) << 16 | tl_div255(sw + dw) << 24;
}

TL_VECTORIZED static void blend_on_any(tl_color *restrict under, const tl_color *restrict over,
                                       size_t count)
{
    for (size_t i = 0; i < count; i++)
        tl_pixel_set(&under[i], blend_pixel(tl_pixel_get(&over[i]), tl_pixel_get(&under[i])));
}

void tl_blend(tl_color *under, const tl_color *over, size_t count, bool opaque)
{
    if (opaque)
        blend_on_opaque(under, over, count);
    else
        blend_on_any(under, over, count);
}

TL_VECTORIZED static void drop_alpha(uint8_t *restrict to, const tl_color *restrict from,
                                     size_t count)
{
    for (size_t i = 0; i < count; i++) {
        to[3 * i] = from[i].r;
        to[3 * i + 1] = from[i].g;
        to[3 * i + 2] = from[i].b;
    }
}

void tl_pack_pixels(uint8_t *to, const tl_color *from, size_t count, unsigned channels)
{
    if (channels == 4)
        memcpy(to, from, count * sizeof *from);
    else
        drop_alpha(to, from, count);
}

static inline void tint(uint8_t *at, unsigned channels, tl_color color)
{
    if (channels == 4 && at[3] != 255) {
        tl_color *pixel = (tl_color *)at;
        tl_pixel_set(pixel, blend_pixel(tl_pixel_get(&color), tl_pixel_get(pixel)));
        return;
    }
    uint32_t rest = 255U - color.a;
    at[0] = (uint8_t)tl_div255((uint32_t)color.r * color.a + at[0] * rest);
    at[1] = (uint8_t)tl_div255((uint32_t)color.g * color.a + at[1] * rest);
    at[2] = (uint8_t)tl_div255((uint32_t)color.b * color.a + at[2] * rest);
}

TL_VECTORIZED static void tint_rgb(uint8_t *restrict at, size_t count, tl_color color)
{
    for (size_t i = 0; i < count; i++)
        tint(at + 3 * i, 3, color);
}

void tl_canvas_fill(const tl_canvas *canvas, int64_t x0, int64_t y0, int64_t x1, int64_t y1,
                    tl_color color)
{
    const tl_rect *window = &canvas->window;
    x0 = TL_MAX(x0, (int64_t)window->x);
    y0 = TL_MAX(y0, (int64_t)window->y);
    x1 = TL_MIN(x1, (int64_t)window->x + window->width);
    y1 = TL_MIN(y1, (int64_t)window->y + window->height);
    unsigned channels = canvas->channels;
    for (int64_t y = y0; y < y1 && x0 < x1; y++) {
        uint8_t *at = tl_canvas_at(canvas, x0, y);
        if (channels == 3 && x1 - x0 >= 16) {
            tint_rgb(at, (size_t)(x1 - x0), color);
            continue;
        }
        for (int64_t x = x0; x < x1; x++, at += channels)
            tint(at, channels, color);
    }
}

void tl_canvas_stamp(const tl_canvas *canvas, int64_t x, int64_t y, const uint8_t *coverage,
                     uint32_t count, tl_color color)
{
    const tl_rect *window = &canvas->window;
    if (y < window->y || y >= (int64_t)window->y + window->height)
        return;
    int64_t end = TL_MIN(x + count, (int64_t)window->x + window->width);
    for (int64_t at = TL_MAX(x, (int64_t)window->x); at < end; at++) {
        tl_color faded = color;
        faded.a = (uint8_t)tl_div255((uint32_t)color.a * coverage[at - x]);
        if (faded.a)
            tint(tl_canvas_at(canvas, at, y), canvas->channels, faded);
    }
}

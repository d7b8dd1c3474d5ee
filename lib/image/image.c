/* Making, loading and saving pictures. */
#include "image/pixels.h"

bool tl_image_new(tl_context *ctx, uint32_t width, uint32_t height, tl_image *image)
{
    *image = (tl_image){width, height, tl_alloc(ctx, (size_t)width * height, sizeof(tl_color))};
    return image->pixels != NULL;
}

bool tl_pool_image(tl_context *ctx, tl_pool *pool, uint32_t width, uint32_t height, tl_image *image)
{
    *image = (tl_image){width, height,
                        tl_pool_alloc(ctx, pool, (size_t)width * height, sizeof(tl_color))};
    return image->pixels != NULL;
}

void tl_image_free(tl_image *image)
{
    free(image->pixels);
    *image = (tl_image){0};
}

void tl_image_paste(const tl_image *to, const tl_image *from, int64_t x, int64_t y)
{
    int64_t left = TL_MAX(x, 0);
    int64_t right = TL_MIN(x + from->width, (int64_t)to->width);
    int64_t bottom = TL_MIN(y + from->height, (int64_t)to->height);
    for (int64_t row = TL_MAX(y, 0); row < bottom && left < right; row++)
        memcpy(tl_image_at(to, (uint32_t)left, (uint32_t)row),
               tl_image_at(from, (uint32_t)(left - x), (uint32_t)(row - y)),
               (size_t)(right - left) * sizeof(tl_color));
}

bool tl_image_clear_key(const tl_image *image, tl_color key)
{
    bool found = false;
    for (size_t i = 0; key.a && i < tl_image_area(image); i++) {
        if (tl_pixel_get(&image->pixels[i]) == tl_pixel_get(&key)) {
            image->pixels[i] = (tl_color){0};
            found = true;
        }
    }
    return found;
}

bool tl_all_opaque(const tl_color *pixels, size_t count)
{
    uint32_t common = UINT32_MAX;
    for (size_t i = 0; i < count; i++)
        common &= tl_pixel_get(&pixels[i]);
    return common >> 24 == 255;
}

bool tl_all_transparent(const tl_color *pixels, size_t count)
{
    uint32_t any = 0;
    for (size_t i = 0; i < count; i++)
        any |= tl_pixel_get(&pixels[i]);
    return any >> 24 == 0;
}

tl_color tl_mean_color(const tl_color *pixels, size_t count)
{
    uint64_t r = 0;
    uint64_t g = 0;
    uint64_t b = 0;
    uint64_t weight = 0;
    for (size_t i = 0; i < count; i++) {
        r += (uint64_t)pixels[i].r * pixels[i].a;
        g += (uint64_t)pixels[i].g * pixels[i].a;
        b += (uint64_t)pixels[i].b * pixels[i].a;
        weight += pixels[i].a;
    }
    weight += !weight;
    return (tl_color){(uint8_t)(r / weight), (uint8_t)(g / weight), (uint8_t)(b / weight), 255};
}

bool tl_color_parse(const char *text, tl_color *color)
{
    static const char *const names[] = {"black", "white", "transparent", NULL};
    static const char *const spelled[] = {"000000", "ffffff", "00000000"};
    int named = tl_find_word(text, names);
    text = named >= 0 ? spelled[named] : text + (*text == '#');
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (text[digits] || (digits != 3 && digits != 6 && digits != 8))
        return false;
    uint32_t value = (uint32_t)strtoul(text, NULL, 16);
    if (digits == 3)
        value = ((value & 0xF00) << 8 | (value & 0xF0) << 4 | (value & 0xF)) * 0x11;
    if (digits != 8)
        value = value << 8 | 255;
    tl_pixel_set(color, __builtin_bswap32(value));
    return true;
}

/* Cutting a tile out of a picture. */
#include "image/cut.h"

/* Clear pixels become zero. `key` is opaque, or zero. */
TL_VECTORIZED static void copy_keyed(tl_color *restrict to, const tl_color *restrict from,
                                     size_t count, uint32_t key)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t pixel = tl_pixel_get(&from[i]);
        tl_pixel_set(&to[i], pixel >> 24 && pixel != key ? pixel : 0);
    }
}

void tl_cut_pixels(const tl_image *from, tl_rect r, tl_color key_color, uint32_t flips,
                   tl_color *to)
{
    uint32_t key = key_color.a ? tl_pixel_get(&key_color) | 0xFF000000 : 0;
    uint32_t width = TL_MIN(r.width, from->width - TL_MIN(r.x, from->width));
    uint32_t height = TL_MIN(r.height, from->height - TL_MIN(r.y, from->height));
    bool swapped = flips & TL_SWAP_XY;
    ptrdiff_t across = swapped ? r.height : r.width;
    ptrdiff_t down = swapped ? r.width : r.height;
    ptrdiff_t right = flips & TL_FLIP_X ? -1 : 1;
    ptrdiff_t below = flips & TL_FLIP_Y ? -across : across;
    tl_color *corner = to + (right < 0 ? across - 1 : 0) + (below < 0 ? (down - 1) * across : 0);
    ptrdiff_t step = swapped ? below : right;
    for (uint32_t y = 0; width && y < height; y++) {
        const tl_color *row = tl_image_at(from, r.x, r.y + y);
        tl_color *at = corner + y * (swapped ? right : below);
        if (step == 1)
            copy_keyed(at, row, width, key);
        for (uint32_t x = 0; step != 1 && x < width; x++) {
            uint32_t pixel = tl_pixel_get(&row[x]);
            tl_pixel_set(at + x * step, pixel >> 24 && pixel != key ? pixel : 0);
        }
    }
}

/* Numbers colours through a small hash table. */
#include "image/palette.h"

/* Gives the number + 1, or 0 if the palette is full. */
static inline unsigned find_or_add(tl_color_table *palette, uint32_t color)
{
    size_t slot = (color * 0x9E3779B1U >> 20) % TL_COUNT(palette->slots);
    for (; palette->slots[slot]; slot = (slot + 1) % TL_COUNT(palette->slots))
        if (tl_pixel_get(&palette->colors[palette->slots[slot] - 1]) == color)
            return palette->slots[slot];
    if (palette->count == TL_PALETTE_SIZE)
        return 0;
    tl_pixel_set(&palette->colors[palette->count++], color);
    return palette->slots[slot] = (uint16_t)palette->count;
}

bool tl_palette_number(tl_color_table *palette, const tl_color *pixels, size_t count,
                       uint8_t *numbers)
{
    for (size_t i = 0; i < count; i++) {
        unsigned found = find_or_add(palette, pixels[i].a ? tl_pixel_get(&pixels[i]) : 0);
        if (!found)
            return false;
        if (numbers)
            numbers[i] = (uint8_t)(found - 1);
    }
    return true;
}

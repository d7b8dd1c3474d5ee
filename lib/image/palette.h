/* Numbering the colours of a picture that has few. */
#pragma once
#include "image/pixels.h"

enum { TL_PALETTE_SIZE = 256 };

/* Start from zero. All wholly transparent pixels count as the colour 0,0,0,0. */
typedef struct {
    uint32_t count;
    tl_color colors[TL_PALETTE_SIZE];     /* in the order in which they were met */
    uint16_t slots[16 * TL_PALETTE_SIZE]; /* a hash table of numbers + 1 */
} tl_color_table;

/* Adds the colours that are new, and gives each pixel's number unless `numbers` is NULL. False,
 * with no error, at the first that does not fit. With no new colour the palette is only read, so
 * threads may then share it. */
bool tl_palette_number(tl_color_table *palette, const tl_color *pixels, size_t count,
                       uint8_t *numbers);

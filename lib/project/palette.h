/* Guessing which colours a painting was made with. */
#pragma once
#include "terrain/rules.h"

/* The main colours come first. After them come colours of soft edges that would otherwise be
 * nearest to the wrong one, as the grey between blue sea and yellow sand is to rock. */
typedef struct {
    size_t main_count, count;
    tl_color colors[TL_CODES];
    uint8_t stands_for[TL_CODES]; /* a main colour's position */
} tl_painting_colors;

/* Finds no colours in a painting that is wholly transparent. */
bool tl_find_palette(tl_context *ctx, const tl_image *painting, tl_painting_colors *palette);

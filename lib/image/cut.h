/* Cutting a tile out of a picture. */
#pragma once
#include "image/pixels.h"
#include <tileloom/object.h>

/* Copies a rectangle into clear pixels, with a tile's flips. Those that are transparent, have the
 * key's colour or lie beyond the picture stay zero. */
void tl_cut_pixels(const tl_image *from, tl_rect r, tl_color key_color, uint32_t flips,
                   tl_color *to);

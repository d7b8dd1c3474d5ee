/* The pixels of frames. Tiles must be decoded. */
#pragma once
#include "tileset/frames.h"
#include <tileloom/autotile.h>

/* Draws a frame into one cell's worth of pixels: transparent, if the tile has no such frame. */
void tl_draw_frame(const tl_tileset *tileset, const tl_tile *tile, unsigned frame, tl_color *to);

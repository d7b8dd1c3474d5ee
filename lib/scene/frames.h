/* The pixels of atlas frames, and of finished ground cells. Tiles must be decoded. */
#ifndef TL_FRAMES_H
#define TL_FRAMES_H

#include "tileset/frames.h"
#include <tileloom/autotile.h>

/* Decodes a ground tile that the caller chose by its code. */
bool tl_need_ground_tile(tl_context *ctx, tl_tileset *tileset, uint8_t code);

/* Draws a frame into one cell's worth of pixels: transparent, if the tile has no such frame. */
void tl_draw_frame(const tl_tileset *tileset, const tl_tile *tile, unsigned frame, tl_color *to);

/* Draws the ground tile `code`, or its variant, and the stack on it. `spare` is another cell's
 * worth of pixels. Returns true if the result is known to be opaque. */
bool tl_draw_ground(const tl_tileset *tileset, uint8_t code, unsigned variant,
                    const tl_stack *stack, tl_color *to, tl_color *spare);

#endif

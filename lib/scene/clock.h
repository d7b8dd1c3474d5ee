/* The one clock of animations. A frame shows from its start until just before its end, the last is
 * followed by the first, and a frame of no time stays for ever. Times are in milliseconds. */
#pragma once
#include "scene/scene.h"

#define TL_FOR_EVER UINT64_MAX

typedef struct {
    uint32_t frame;
    uint64_t left; /* until the next frame; or TL_FOR_EVER */
} tl_showing;

/* Of the ring that starts at `sprite`. A still sprite shows itself, and its loop takes no time. */
tl_showing tl_sprite_at(const tl_scene *scene, uint32_t sprite, uint64_t time);
uint64_t tl_sprite_loop(const tl_scene *scene, uint32_t sprite);

/* The index of a frame. Both must be animated. */
uint32_t tl_tile_moment_at(const tl_tile *tile, uint64_t time);
uint32_t tl_art_frame_at(const tl_art_tile *tile, uint64_t time);

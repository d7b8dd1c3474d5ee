/* Which frame of an animation shows when. */
#include "scene/clock.h"

/* Gives a frame's duration, and moves on to the next one. */
typedef uint32_t stepper(const void *frames, uint32_t *frame);

static uint32_t step_sprite(const void *scene, uint32_t *frame)
{
    const tl_sprite *sprite = tl_scene_sprite(scene, *frame);
    *frame = sprite->next ? sprite->next : *frame;
    return sprite->milliseconds;
}

static uint32_t step_tile(const void *frames, uint32_t *frame)
{
    const tl_tile *tile = frames;
    const uint32_t milliseconds = tile->milliseconds[*frame];
    *frame = (*frame + 1) % tile->moment_count;
    return milliseconds;
}

static uint32_t step_art(const void *frames, uint32_t *frame)
{
    const tl_art_tile *tile = frames;
    const uint32_t milliseconds = tile->frames[*frame].milliseconds;
    *frame = (uint32_t)((*frame + 1) % tile->frame_count);
    return milliseconds;
}

static tl_showing play(stepper *step, const void *frames, uint32_t first, uint64_t time)
{
    uint64_t end = 0;
    for (uint32_t next = first;;) {
        const uint32_t frame = next;
        const uint32_t milliseconds = step(frames, &next);
        end += milliseconds;
        if (!milliseconds || time < end)
            return (tl_showing){frame, milliseconds ? end - time : TL_FOR_EVER};
        if (next == first) {
            time %= end;
            end = 0;
        }
    }
}

tl_showing tl_sprite_at(const tl_scene *scene, uint32_t sprite, uint64_t time)
{
    return play(step_sprite, scene, sprite, time);
}

uint64_t tl_sprite_loop(const tl_scene *scene, uint32_t sprite)
{
    uint64_t length = 0;
    uint32_t at = sprite;
    do
        length += step_sprite(scene, &at);
    while (at != sprite);
    return length;
}

uint32_t tl_tile_moment_at(const tl_tile *tile, uint64_t time)
{
    return play(step_tile, tile, 0, time).frame;
}

/* Tiled's rasterizer still shows a frame at the very end of its time: it is one behind. */
uint32_t tl_art_frame_at(const tl_art_tile *tile, uint64_t time)
{
    return play(step_art, tile, 0, time ? time - 1 : 0).frame;
}

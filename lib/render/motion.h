/* What moves in a scene, and when. */
#pragma once
#include "scene/clock.h"
#include "scene/looks.h"

typedef struct {
    const tl_scene *scene;
    tl_buffer rings;   /* their first sprites, and where those are seen */
    tl_buffer starts;  /* uint64_t: the time of each frame, and then that of the loop's end */
    bool *moving_rows; /* of blocks */
} tl_motion;

/* Plans one loop from options.time, or options.duration of it. Refuses one past the limits. Call
 * tl_motion_free even on failure. */
bool tl_motion_plan(tl_context *ctx, tl_motion *motion, const tl_scene *scene);
void tl_motion_free(tl_motion *motion);

/* Around all the blocks that differ between two moments, in the scene's pixels. */
tl_box tl_motion_changes(const tl_motion *motion, uint64_t before, uint64_t now);

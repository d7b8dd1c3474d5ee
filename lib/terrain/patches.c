/* Joining runs into patches, by union and find. */
#include "terrain/patches.h"

bool tl_add_patch_run(tl_context *ctx, tl_buffer *runs, tl_patch_run run)
{
    run.patch = (uint32_t)TL_ITEMS(*runs, tl_patch_run);
    tl_patch_run *last = run.patch ? &TL_ITEM(*runs, tl_patch_run, run.patch - 1) : NULL;
    if (!last || last->y != run.y || last->end != run.x || last->key != run.key)
        return tl_buffer_add(ctx, runs, &run, sizeof run);
    last->end = run.end;
    return true;
}

/* Until the numbering, `patch` is the index of an earlier run of the patch, or the run's own. */
static uint32_t first_of(tl_patch_run *runs, uint32_t at)
{
    while (runs[at].patch != at)
        at = runs[at].patch = runs[runs[at].patch].patch;
    return at;
}

uint32_t tl_number_patches(const tl_buffer *buffer)
{
    tl_patch_run *runs = buffer->data;
    uint32_t count = (uint32_t)TL_ITEMS(*buffer, tl_patch_run);
    for (uint32_t i = 0, above = 0; i < count; i++) {
        while (runs[above].y + 1 < runs[i].y ||
               (runs[above].y + 1 == runs[i].y && runs[above].end <= runs[i].x))
            above++;
        for (uint32_t k = above; runs[k].y < runs[i].y && runs[k].x < runs[i].end; k++) {
            if (runs[k].key != runs[i].key)
                continue;
            uint32_t a = first_of(runs, k);
            uint32_t b = first_of(runs, i);
            runs[TL_MAX(a, b)].patch = TL_MIN(a, b);
        }
    }
    uint32_t patches = 0;
    for (uint32_t i = 0; i < count; i++)
        runs[i].patch = runs[i].patch == i ? patches++ : runs[runs[i].patch].patch;
    return patches;
}

/* A number for each place of a large grid. Bands of its rows are scanned in parallel, and joined in
 * order, so that the numbers are the same with any count of threads. */
#pragma once
#include "base/intern.h"
#include "scene/scene.h"

/* Some rows: runs of equal keys, which the band numbers by itself. No run leaves its row. */
typedef struct {
    uint32_t number, length;
} tl_band_run;
typedef struct {
    tl_buffer runs;
    tl_intern keys;
} tl_band;

typedef struct {
    uint32_t width, height;
    void *user;
    /* Fills an empty band with the rows from `y` to before `end`, on any thread. */
    bool (*scan)(tl_context *ctx, const void *user, uint32_t y, uint32_t end, tl_band *band);
    /* Gives a key its number in the whole grid; `earlier` has those of its band's keys before it.
     */
    bool (*number)(tl_context *ctx, void *user, const void *key, const uint32_t *earlier,
                   uint32_t *number);
} tl_banded_grid;

/* Gets the runs from row `y` on, which it may keep by emptying `runs`, and each key's number. */
typedef bool tl_band_taker(tl_context *ctx, void *taker, uint32_t y, tl_buffer *runs,
                           const uint32_t *numbers);

bool tl_scan_bands(tl_context *ctx, const tl_banded_grid *grid, tl_band_taker *take, void *taker);

/* A `scan` of a scene's blocks, whose keys are tl_look. The first is the empty one. */
bool tl_scan_looks(tl_context *ctx, const tl_scene *scene, uint32_t y, uint32_t end, tl_band *band);

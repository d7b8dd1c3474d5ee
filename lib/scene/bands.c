/* Scanning a grid in bands. */
#include "scene/bands.h"
#include "base/parallel.h"
#include "map/map.h"
#include "scene/looks.h"

enum { BAND_PLACES = 1 << 17 };

typedef struct {
    const tl_banded_grid *grid;
    tl_band_taker *take;
    void *taker;
    uint32_t band_rows;
    tl_band *ring;
    size_t ring_size;
    tl_buffer numbers;
} job;

static bool scan_band(tl_context *ctx, void *user, TL_UNUSED unsigned worker, size_t task)
{
    const job *j = user;
    uint32_t y = (uint32_t)task * j->band_rows;
    return j->grid->scan(ctx, j->grid->user, y, TL_MIN(y + j->band_rows, j->grid->height),
                         &j->ring[task % j->ring_size]);
}

static void empty_band(tl_band *band)
{
    tl_buffer_free(&band->runs);
    tl_intern_free(&band->keys);
}

static bool join_band(tl_context *ctx, void *user, size_t task)
{
    job *j = user;
    tl_band *band = &j->ring[task % j->ring_size];
    if (!tl_buffer_pad(ctx, &j->numbers, band->keys.count * sizeof(uint32_t)))
        return false;
    uint32_t *numbers = j->numbers.data;
    for (uint32_t i = 0; i < band->keys.count; i++)
        if (!j->grid->number(ctx, j->grid->user, tl_intern_key(&band->keys, i), numbers,
                             &numbers[i]))
            return false;
    bool ok = j->take(ctx, j->taker, (uint32_t)task * j->band_rows, &band->runs, numbers);
    empty_band(band);
    return ok;
}

bool tl_scan_bands(tl_context *ctx, const tl_banded_grid *grid, tl_band_taker *take, void *taker)
{
    job j = {grid, take, taker, TL_MAX(BAND_PLACES / grid->width, 1)};
    size_t count = tl_ceil_div(grid->height, j.band_rows);
    tl_tasks tasks = {count, tl_worker_count(ctx, count), &j, scan_band, join_band};
    j.ring_size = (size_t)tasks.workers * TL_SLOTS_PER_WORKER;
    j.ring = tl_alloc(ctx, j.ring_size, sizeof *j.ring);
    bool ok = j.ring && tl_run_tasks(ctx, &tasks);
    for (size_t i = 0; j.ring && i < j.ring_size; i++)
        empty_band(&j.ring[i]);
    free(j.ring);
    tl_buffer_free(&j.numbers);
    return ok;
}

bool tl_scan_looks(tl_context *ctx, const tl_scene *scene, uint32_t y, uint32_t end, tl_band *band)
{
    const uint32_t count = scene->columns;
    TL_OWNED(tl_looks) looks = {scene};
    bool ok = true;
    for (; ok && y < end; y++) {
        const uint32_t *row = tl_looks_row(ctx, &looks, 0, y, count);
        tl_band_run *run = row ? tl_buffer_grow(ctx, &band->runs, count * sizeof *run) : NULL;
        if (!(ok = run != NULL))
            break;
        size_t used = 0;
        for (uint32_t x = 0; x < count; x += run[used++].length)
            run[used] = (tl_band_run){
                row[x], x + 1 < count && row[x + 1] != row[x]
                            ? 1
                            : (uint32_t)tl_equal_items(row + x, sizeof *row, count - x)};
        band->runs.size -= (count - used) * sizeof *run;
    }
    band->keys = looks.looks;
    looks.looks = (tl_intern){0};
    return ok;
}

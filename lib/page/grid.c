/* A number for each place of a grid. Bands of it are scanned in parallel, and joined in order. */
#include "base/parallel.h"
#include "page/page.h"

enum { BAND_PLACES = 1 << 18 };

typedef struct {
    tl_parcel_writer *writer;
    const tl_page_grid *grid;
    uint32_t band_rows;
    tl_band *ring;
    size_t ring_size;
    tl_buffer numbers;
} job;

static bool scan_band(tl_context *ctx, void *user, unsigned worker, size_t task)
{
    (void)worker;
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
    uint32_t *words = band->runs.data; /* which never overtake the runs */
    size_t count = 0;
    for (size_t i = 0; i < TL_ITEMS(band->runs, tl_page_run); i++) {
        tl_page_run run = TL_ITEM(band->runs, tl_page_run, i);
        words[count] = 2 * numbers[run.number] + (run.length > 1);
        words[count + 1] = run.length;
        count += run.length > 1 ? 2 : 1;
    }
    tl_context *own = j->writer->ctx;
    j->writer->ctx = ctx;
    tl_parcel_numbers(j->writer, words, count);
    j->writer->ctx = own;
    empty_band(band);
    return !j->writer->failed;
}

bool tl_parcel_grid(tl_parcel_writer *w, const tl_page_grid *grid)
{
    job j = {w, grid, TL_MAX(BAND_PLACES / grid->width, 1)};
    size_t count = tl_ceil_div(grid->height, j.band_rows);
    tl_tasks tasks = {count, tl_worker_count(w->ctx, count), &j, scan_band, join_band};
    j.ring_size = (size_t)tasks.workers * TL_SLOTS_PER_WORKER;
    j.ring = tl_alloc(w->ctx, j.ring_size, sizeof *j.ring);
    bool ok = j.ring && tl_run_tasks(w->ctx, &tasks);
    for (size_t i = 0; j.ring && i < j.ring_size; i++)
        empty_band(&j.ring[i]);
    free(j.ring);
    tl_buffer_free(&j.numbers);
    return ok;
}

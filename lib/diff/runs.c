/* Finding changed cells, and those of them that lie together. */
#include "diff/planes.h"

TL_VECTORIZED static size_t skip_equal(const uint32_t *a, const uint32_t *b, size_t x, size_t width)
{
    enum { BLOCK = 32 };
    for (; x + BLOCK <= width && a[x] == b[x]; x += BLOCK) {
        uint32_t differ = 0;
        for (size_t k = 0; k < BLOCK; k++)
            differ |= a[x + k] ^ b[x + k];
        if (differ)
            break;
    }
    while (x < width && a[x] == b[x])
        x++;
    return x;
}

size_t tl_next_change(const uint32_t *a, const uint32_t *b, size_t x, size_t width)
{
    return skip_equal(a, b, x, width);
}

TL_VECTORIZED static uint32_t count_changes(const uint32_t *restrict a, const uint32_t *restrict b,
                                            size_t width, uint8_t *restrict marks)
{
    uint32_t count = 0;
    for (size_t x = 0; x < width; x++)
        count += a[x] != b[x];
    for (size_t x = 0; marks && x < width; x++)
        marks[x] |= a[x] != b[x];
    return count;
}

bool tl_changed_runs_add(tl_context *ctx, tl_changed_runs *runs, tl_box frame, int64_t y,
                         const uint32_t *from, const uint32_t *to, uint8_t *marks)
{
    size_t end = (size_t)(frame.right - frame.left);
    size_t x = tl_next_change(from, to, 0, end);
    if (x == end)
        return true;
    while (from[end - 1] == to[end - 1])
        end--;
    runs->all.box = tl_box_around(
        runs->all.box, (tl_box){frame.left + (int64_t)x, y, frame.left + (int64_t)end, y + 1});
    runs->all.cells += count_changes(from + x, to + x, end - x, marks ? marks + x : NULL);
    for (; x < end && TL_ITEMS(runs->runs, tl_changed_run) <= TL_MOST_RUNS;
         x = tl_next_change(from, to, x, end)) {
        tl_changed_run run = {frame.left + (int64_t)x, y, 0, from[x], to[x]};
        for (; x < end && from[x] == run.from && to[x] == run.to; x++)
            run.length++;
        if (!tl_buffer_add(ctx, &runs->runs, &run, sizeof run))
            return false;
    }
    return true;
}

bool tl_changed_runs_between(tl_match *m, const tl_plane *from, const tl_plane *to, uint8_t **marks,
                             tl_changed_runs *runs)
{
    tl_box frame = m->frame;
    size_t width = (size_t)(frame.right - frame.left);
    tl_plane_pair pair = tl_pair_planes(from, to);
    TL_FREED uint32_t *keys = tl_alloc(m->ctx, 2 * width, sizeof *keys);
    bool ok = keys != NULL;
    for (int64_t y = frame.top; ok && y < frame.bottom; y++) {
        if (tl_surely_same_row(&pair, y))
            continue;
        tl_plane_row(from, frame, y, keys);
        tl_plane_row(to, frame, y, keys + width);
        if (tl_next_change(keys, keys + width, 0, width) == width)
            continue;
        uint8_t **row = marks ? &marks[y - frame.top] : NULL;
        ok = (!row || *row || (*row = tl_pool_alloc(m->ctx, m->pool, width, 1))) &&
             tl_changed_runs_add(m->ctx, runs, frame, y, keys, keys + width, row ? *row : NULL);
    }
    return ok;
}

/* A patch is known by its first run. */
static uint32_t patch_of(tl_changed_run *runs, uint32_t i)
{
    while (runs[i].patch != i)
        i = runs[i].patch = runs[runs[i].patch].patch;
    return i;
}

static void join(tl_changed_run *runs, uint32_t a, uint32_t b)
{
    a = patch_of(runs, a);
    b = patch_of(runs, b);
    runs[a].patch = runs[b].patch = TL_MIN(a, b);
}

static int compare_runs(const void *first, const void *second)
{
    const tl_changed_run *a = first;
    const tl_changed_run *b = second;
    const int64_t steps[] = {(int64_t)a->patch - b->patch, (int64_t)a->from - b->from,
                             (int64_t)a->to - b->to, a->y - b->y, a->x - b->x};
    size_t i = 0;
    while (i + 1 < TL_COUNT(steps) && !steps[i])
        i++;
    return (steps[i] > 0) - (steps[i] < 0);
}

static size_t label(tl_changed_run *runs, uint32_t count)
{
    size_t patches = 0;
    for (uint32_t i = 0, above = 0; i < count; i++) {
        tl_changed_run *run = &runs[i];
        run->patch = i;
        if (i && run[-1].y == run->y && run[-1].x + run[-1].length == run->x)
            join(runs, i - 1, i);
        while (runs[above].y < run->y - 1 ||
               (runs[above].y < run->y && runs[above].x + runs[above].length < run->x))
            above++;
        for (uint32_t k = above; runs[k].y < run->y && runs[k].x <= run->x + run->length; k++)
            join(runs, k, i);
    }
    for (uint32_t i = 0; i < count; i++)
        patches += (runs[i].patch = patch_of(runs, i)) == i;
    return patches;
}

bool tl_changed_runs_group(tl_match *m, const tl_changed_runs *runs, tl_patch **patches,
                           size_t *count)
{
    size_t total = TL_ITEMS(runs->runs, tl_changed_run);
    bool listed = total <= TL_MOST_RUNS;
    *count = 0;
    if (!total)
        return true;
    tl_changed_run *sorted = listed ? tl_pool_alloc(m->ctx, m->pool, total, sizeof *sorted) : NULL;
    if (listed && !sorted)
        return false;
    *count = listed ? label(memcpy(sorted, runs->runs.data, runs->runs.size), (uint32_t)total) : 1;
    tl_patch *patch = *patches = tl_pool_alloc(m->ctx, m->pool, *count, sizeof *patch);
    if (!patch)
        return false;
    if (!listed) {
        *patch = runs->all;
        return true;
    }
    qsort(sorted, total, sizeof *sorted, compare_runs);
    for (const tl_changed_run *run = sorted; run < sorted + total; run++) {
        patch += run > sorted && run->patch != run[-1].patch;
        patch->runs = patch->runs ? patch->runs : run;
        patch->run_count++;
        patch->cells += run->length;
        patch->box =
            tl_box_around(patch->box, (tl_box){run->x, run->y, run->x + run->length, run->y + 1});
    }
    return true;
}

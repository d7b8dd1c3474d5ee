/* Numbered tasks over worker threads. */
#pragma once
#include "base/base.h"

enum { TL_SLOTS_PER_WORKER = 4 };

typedef struct {
    size_t count;
    unsigned workers; /* from tl_worker_count */
    void *user;
    /* Does one task. `ctx` and the number `worker` belong to the calling thread alone. */
    bool (*work)(tl_context *ctx, void *user, unsigned worker, size_t task);
    /* Optional: follows `work`, one task at a time, in order. No task starts until the one
     * workers * TL_SLOTS_PER_WORKER before it is finished, so a ring of results is enough. */
    bool (*finish)(tl_context *ctx, void *user, size_t task);
} tl_tasks;

/* How many threads `ctx` allows for `count` tasks: at least 1. */
unsigned tl_worker_count(const tl_context *ctx, size_t count);

/* On failure the error is that of the lowest failing task, whatever the timing. */
bool tl_run_tasks(tl_context *ctx, const tl_tasks *tasks);

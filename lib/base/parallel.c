/* A queue of tasks, and the threads that take from it. */
#include "base/parallel.h"

typedef struct {
    tl_context *ctx;
    const tl_tasks *tasks;
    tl_lock lock, hook_lock;
    tl_gate advanced;
    size_t started, finished, failed_at, ring;
    bool finishing;
    bool done[TL_MAX_JOBS * TL_SLOTS_PER_WORKER];
    tl_message error;
} queue;

typedef struct {
    queue *queue;
    unsigned number;
    tl_thread thread;
} worker;

unsigned tl_worker_count(const tl_context *ctx, size_t count)
{
    size_t jobs = ctx->jobs ? ctx->jobs : tl_sys_core_count();
    jobs = TL_MIN(jobs, TL_MIN(count, TL_MAX_JOBS));
    return jobs ? (unsigned)jobs : 1;
}

static void note_failure(queue *q, const tl_context *ctx, size_t task)
{
    if (task < q->failed_at) {
        q->failed_at = task;
        q->error = ctx->error;
    }
}

/* Whoever completes the oldest task finishes all that are ready, so no thread waits its turn. */
static void finish_ready_tasks(queue *q, tl_context *ctx)
{
    q->finishing = true;
    while (q->finished < q->failed_at && q->done[q->finished % q->ring]) {
        size_t task = q->finished;
        tl_sys_unlock(&q->lock);
        bool ok = !q->tasks->finish || q->tasks->finish(ctx, q->tasks->user, task);
        tl_sys_lock(&q->hook_lock);
        if (q->ctx->progress)
            q->ctx->progress(q->ctx->user, task + 1, q->tasks->count);
        tl_sys_unlock(&q->hook_lock);
        tl_sys_lock(&q->lock);
        if (!ok)
            note_failure(q, ctx, task);
        q->done[task % q->ring] = false;
        q->finished++;
    }
    q->finishing = false;
}

/* The caller's hooks hear from one worker at a time. */
static void pass_warning(void *user, const tl_message *warning)
{
    queue *q = user;
    tl_sys_lock(&q->hook_lock);
    q->ctx->warn(q->ctx->user, warning);
    tl_sys_unlock(&q->hook_lock);
}

static bool pass_path(queue *q, bool (*hook)(void *user, const char *path), const char *path)
{
    tl_sys_lock(&q->hook_lock);
    bool ok = hook(q->ctx->user, path);
    tl_sys_unlock(&q->hook_lock);
    return ok;
}

static bool pass_dependency(void *user, const char *path)
{
    return pass_path(user, ((queue *)user)->ctx->depend, path);
}

static bool pass_absence(void *user, const char *path)
{
    return pass_path(user, ((queue *)user)->ctx->absent, path);
}

static bool pass_allocation(void *user, size_t bytes)
{
    const queue *q = user;
    return q->ctx->may_allocate(q->ctx->user, bytes);
}

static void *run_worker(void *argument)
{
    const worker *self = argument;
    queue *q = self->queue;
    tl_context ctx = {.jobs = 1,
                      .user = q,
                      .warn = q->ctx->warn ? pass_warning : NULL,
                      .depend = q->ctx->depend ? pass_dependency : NULL,
                      .absent = q->ctx->absent ? pass_absence : NULL,
                      .may_allocate = q->ctx->may_allocate ? pass_allocation : NULL,
                      .parent = q->ctx};
    tl_sys_lock(&q->lock);
    while (q->started < q->tasks->count && q->failed_at == SIZE_MAX) {
        if (q->started >= q->finished + q->ring) {
            tl_sys_wait(&q->advanced, &q->lock);
            continue;
        }
        size_t task = q->started++;
        tl_sys_unlock(&q->lock);
        bool ok = q->tasks->work(&ctx, q->tasks->user, self->number, task);
        tl_sys_lock(&q->lock);
        if (!ok)
            note_failure(q, &ctx, task);
        q->done[task % q->ring] = ok;
        if (!q->finishing)
            finish_ready_tasks(q, &ctx);
        tl_sys_wake(&q->advanced);
    }
    tl_sys_unlock(&q->lock);
    return NULL;
}

bool tl_run_tasks(tl_context *ctx, const tl_tasks *tasks)
{
    queue q = {.ctx = ctx,
               .tasks = tasks,
               .lock = TL_FREE_LOCK,
               .hook_lock = TL_FREE_LOCK,
               .advanced = TL_EMPTY_GATE,
               .failed_at = SIZE_MAX};
    q.ring = tasks->finish ? (size_t)tasks->workers * TL_SLOTS_PER_WORKER : TL_COUNT(q.done);
    worker workers[TL_MAX_JOBS];
    /* If the system refuses a thread, those that it gave do all the work. */
    unsigned running = 1;
    for (; running < tasks->workers; running++) {
        workers[running] = (worker){.queue = &q, .number = running};
        if (tl_sys_start_thread(&workers[running].thread, run_worker, &workers[running]))
            break;
    }
    workers[0] = (worker){.queue = &q};
    run_worker(&workers[0]);
    while (--running)
        tl_sys_join_thread(workers[running].thread);
    tl_sys_end_gate(&q.advanced);
    tl_sys_end_lock(&q.lock);
    tl_sys_end_lock(&q.hook_lock);
    if (q.failed_at != SIZE_MAX)
        ctx->error = q.error;
    return q.failed_at == SIZE_MAX;
}

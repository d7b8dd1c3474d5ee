/* Files that are written whole or not at all, alone or in groups. */
#include "base/deflate.h"
#include "base/guard.h"
#include "base/intern.h"
#include <errno.h>
#include <stdio.h>
#include <tileloom/output.h>

enum { FLUSH_AT = 1 << 16, MAX_LINKS = 40 };
enum { REPORTED = -1 }; /* a failure that is no errno, and has set the error itself */

typedef struct new_folder {
    struct new_folder *earlier;
    char path[];
} new_folder;

struct tl_output {
    tl_context *ctx;
    tl_pool pool;
    const char *path;
    const char *target;    /* `path` with its links followed */
    const char *temporary; /* NULL when writing in place */
    tl_handle fd;          /* TL_NO_HANDLE for memory */
    int failure;           /* the first errno */
    tl_buffer pending;
    bool summing;
    uint32_t sum; /* of what has left `pending` */
    const char *stands_for;
    const char *outdated; /* instead of writing anything, it removes this file */
    uint32_t claim;       /* with the guard */
    tl_output *group;     /* that it was opened in, or NULL */
    new_folder *folders;  /* the latest first; in a group, the outermost has them all */
    /* The files that wait for a group: it heads their list, and knows the end. */
    tl_output *next, *last;
};

/* For what worker threads add to a group. */
static tl_lock group_lock = TL_FREE_LOCK;

/* The flag is set before the count is read, and the count raised before the flag is read. So
 * either the signal handler sees the temporary file or the writer sees the signal. */
bool tl_interrupt(tl_context *ctx)
{
    __atomic_store_n(&ctx->interrupted, 1, __ATOMIC_SEQ_CST);
    return __atomic_load_n(&ctx->temporaries, __ATOMIC_SEQ_CST) == 0;
}

static void count_temporary(tl_context *ctx, int change)
{
    __atomic_add_fetch(&tl_root_context(ctx)->temporaries, change, __ATOMIC_SEQ_CST);
}

static bool interrupted(const tl_output *out)
{
    return __atomic_load_n(&tl_root_context(out->ctx)->interrupted, __ATOMIC_SEQ_CST);
}

static int follow_links(tl_output *out)
{
    char link[TL_LONGEST_PATH];
    out->target = out->path;
    for (int hops = 0; hops < MAX_LINKS; hops++) {
        if (tl_sys_read_link(out->target, link))
            return 0;
        int kept = tl_path_is_absolute(link) ? 0 : (int)(tl_path_name(out->target) - out->target);
        out->target = tl_pool_printf(out->ctx, &out->pool, "%.*s%s", kept, out->target, link);
        if (!out->target)
            return ENOMEM;
    }
    return ELOOP;
}

/* Other failures than memory show when the file is opened, with the better message. */
static bool make_folders(tl_output *out, const char *path)
{
    tl_output *owner = out;
    while (owner->group)
        owner = owner->group;
    bool ok = true;
    tl_sys_lock(&group_lock);
    for (const char *slash = path; ok && (slash = strchr(slash + 1, '/'));) {
        size_t length = (size_t)(slash - path);
        new_folder *folder = tl_pool_alloc(out->ctx, &owner->pool, 1, sizeof *folder + length + 1);
        ok = folder;
        if (ok && !tl_sys_make_folder(memcpy(folder->path, path, length))) {
            folder->earlier = owner->folders;
            owner->folders = folder;
        }
    }
    tl_sys_unlock(&group_lock);
    return ok;
}

/* A temporary's name starts with this, by which other runs know what it is to become. */
static unsigned long name_tag(const char *path)
{
    return (unsigned long)tl_hash(tl_path_name(path), strlen(tl_path_name(path)), 0);
}

/* Empties the prefix at the first name that starts with it. */
static bool lacks_prefix(void *user, const char *name)
{
    char *prefix = user;
    if (tl_after(name, prefix))
        *prefix = '\0';
    return *prefix;
}

bool tl_output_pending(const char *path)
{
    char folder[TL_LONGEST_PATH];
    char prefix[32];
    snprintf(folder, sizeof folder, "%.*s.", (int)(tl_path_name(path) - path), path);
    snprintf(prefix, sizeof prefix, ".tl-%lx-", name_tag(path));
    return !tl_sys_list(folder, lacks_prefix, prefix) && !*prefix;
}

static int create_temporary(tl_output *out)
{
    int folder = (int)(tl_path_name(out->target) - out->target);
    for (unsigned attempt = 0;; attempt++) {
        char *name =
            tl_pool_printf(out->ctx, &out->pool, "%.*s.tl-%lx-%lu-%zx-%u.tmp", folder, out->target,
                           name_tag(out->target), tl_sys_process_id(), (size_t)out, attempt);
        if (!name)
            return ENOMEM;
        int failure = tl_sys_create(name, out->path, &out->fd);
        if (!failure) {
            out->temporary = name;
            return 0;
        }
        /* More than once, since another run that fails takes its new folders away again. */
        if (failure != EEXIST && (failure != ENOENT || attempt > 2))
            return failure;
        if (failure == ENOENT && !make_folders(out, name))
            return ENOMEM;
    }
}

static int open_file(tl_output *out)
{
    int failure = tl_sys_open_stream(out->path, &out->fd);
    if (failure || out->fd >= 0)
        return failure;
    if (!*tl_path_name(out->path))
        return *out->path ? EISDIR : ENOENT;
    if ((failure = follow_links(out)))
        return failure;
    count_temporary(out->ctx, 1);
    failure = interrupted(out) ? EINTR : create_temporary(out);
    if (failure) {
        count_temporary(out->ctx, -1);
        return failure;
    }
    return tl_guard_claim(out->ctx, out->path, out->target, &out->claim) ? 0 : REPORTED;
}

static tl_output *current_group(const tl_context *ctx)
{
    while (!ctx->group && ctx->parent)
        ctx = ctx->parent;
    return ctx->group;
}

tl_output *tl_output_memory(tl_context *ctx)
{
    tl_output *out = tl_alloc(ctx, 1, sizeof *out);
    if (out)
        *out = (tl_output){.ctx = ctx, .fd = TL_NO_HANDLE};
    return out;
}

tl_output *tl_output_group(tl_context *ctx)
{
    tl_output *group = tl_output_memory(ctx);
    if (group) {
        group->group = current_group(ctx);
        ctx->group = group->last = group;
    }
    return group;
}

tl_output *tl_output_open(tl_context *ctx, const char *path)
{
    tl_output *out = tl_output_memory(ctx);
    if (!out)
        return NULL;
    if (tl_is_stdio(path)) {
        out->fd = TL_STDOUT;
        return out;
    }
    out->group = current_group(ctx);
    out->path = tl_pool_copy(ctx, &out->pool, path);
    out->failure = out->path ? open_file(out) : ENOMEM;
    if (!out->failure)
        return out;
    tl_output_close(out, false);
    return NULL;
}

bool tl_output_remove(tl_context *ctx, const char *path)
{
    tl_output *out = tl_output_memory(ctx);
    if (!out)
        return false;
    out->group = current_group(ctx);
    out->outdated = tl_pool_copy(ctx, &out->pool, path);
    return tl_output_close(out, out->outdated != NULL);
}

const uint8_t *tl_output_bytes(tl_output *out, size_t *size)
{
    *size = out->pending.size;
    if (out->failure)
        return NULL;
    return out->pending.data ? out->pending.data : "";
}

const char *tl_output_path(const tl_output *out)
{
    return out->stands_for ? out->stands_for : out->path;
}

void tl_output_stand_for(tl_output *out, const char *name)
{
    out->stands_for = name;
}

bool tl_output_ok(const tl_output *out)
{
    return !out->failure && !interrupted(out);
}

static void write_all(tl_output *out, const char *bytes, size_t size)
{
    if (out->summing && size)
        out->sum = tl_crc32_on(out->sum, bytes, size);
    for (size_t done = 0; size && tl_output_ok(out); bytes += done, size -= done)
        out->failure = tl_sys_write(out->fd, bytes, TL_MIN(size, (size_t)1 << 26), &done);
}

static void flush(tl_output *out)
{
    write_all(out, out->pending.data, out->pending.size);
    out->pending.size = 0;
}

void tl_output_start_sum(tl_output *out)
{
    out->summing = true;
}

uint32_t tl_output_sum(const tl_output *out)
{
    return tl_crc32_on(out->sum, out->pending.data, out->pending.size);
}

static char *make_room(tl_output *out, size_t size)
{
    if (out->fd >= 0 && out->pending.size >= FLUSH_AT)
        flush(out);
    char *room = out->failure ? NULL : tl_buffer_grow(out->ctx, &out->pending, size);
    if (!room && !out->failure)
        out->failure = ENOMEM;
    return room;
}

void tl_put(tl_output *out, const void *bytes, size_t size)
{
    enum { FEW = 64 };
    tl_buffer *pending = &out->pending;
    if (size <= FEW && pending->size + FEW <= TL_MIN(pending->capacity, FLUSH_AT)) {
        char *to = (char *)pending->data + pending->size;
        pending->size += size;
        if (size == 1)
            *to = *(const char *)bytes;
        else if (size)
            memcpy(to, bytes, size);
        return;
    }
    if (out->fd >= 0 && size >= FLUSH_AT / 4) {
        flush(out);
        write_all(out, bytes, size);
        return;
    }
    char *room = size ? make_room(out, size) : NULL;
    if (room)
        memcpy(room, bytes, size);
}

void tl_puts(tl_output *out, const char *text)
{
    tl_put(out, text, strlen(text));
}

void tl_printf(tl_output *out, const char *format, ...)
{
    for (size_t size = 256;;) {
        char *room = make_room(out, size);
        if (!room)
            return;
        va_list args;
        va_start(args, format);
        size_t length = (size_t)vsnprintf(room, size, format, args);
        va_end(args);
        out->pending.size -= size;
        if (length < size) {
            out->pending.size += length;
            return;
        }
        size = length + 1;
    }
}

static void report_failure(const tl_output *out)
{
    tl_place place = tl_in(out->path ? out->path : "<stdout>");
    int failure = out->failure;
    bool full = failure == ENOSPC || failure == EFBIG || failure == EDQUOT;
    if (interrupted(out))
        tl_set_error(out->ctx, TL_INTERRUPTED, place, "interrupted");
    else if (failure == ENOMEM)
        (void)tl_no_memory(out->ctx);
    else if (failure != REPORTED)
        tl_set_error(out->ctx, failure == EPIPE ? TL_INTERRUPTED : TL_CANNOT_WRITE, place,
                     "cannot write: %s; %s", strerror(failure),
                     full                 ? "make room and run again"
                     : failure == ETXTBSY ? "close it there and run again"
                                          : "check the path and its permissions");
}

static bool fail_with(tl_output *out, int failure)
{
    out->failure = failure;
    report_failure(out);
    return false;
}

/* The new files are whole without this, so a failure is only a warning. */
static void remove_outdated(tl_context *ctx, const char *path)
{
    const tl_message before = ctx->error;
    const int failure = tl_is_file(path) && tl_guard_unread(ctx, path) ? tl_sys_remove(path) : 0;
    ctx->error = before;
    if (failure)
        tl_warn(ctx, tl_in(path), "this is no longer needed, but cannot be removed: %s",
                strerror(failure));
}

/* Puts a list of finished files in place, all or none, and frees it. */
static bool settle(tl_context *ctx, tl_output *first, bool keep)
{
    for (tl_output *out = first; out; out = out->next) {
        out->ctx = ctx; /* a worker's is gone */
        keep = keep && (!out->temporary || tl_guard_unread(ctx, out->path));
        int failure = keep && out->temporary && first->next ? tl_sys_may_replace(out->target) : 0;
        if (failure)
            keep = fail_with(out, failure);
    }
    for (tl_output *out = first, *next = NULL; out; out = next) {
        int failure = keep && out->temporary ? tl_sys_replace(out->temporary, out->target) : 0;
        if (failure)
            keep = fail_with(out, failure);
        if (keep && out->outdated)
            remove_outdated(ctx, out->outdated);
        if (!keep && out->temporary)
            tl_sys_remove(out->temporary);
        for (const new_folder *folder = out->folders; !keep && folder; folder = folder->earlier)
            tl_sys_remove_folder(folder->path); /* only if nothing else has come into it */
        if (!keep)
            tl_guard_unclaim(ctx, out->claim);
        if (out->temporary)
            count_temporary(ctx, -1);
        next = out->next;
        tl_pool_free(&out->pool);
        free(out);
    }
    return keep;
}

bool tl_output_close(tl_output *out, bool keep)
{
    tl_context *ctx = out->ctx;
    if (keep && out->fd >= 0)
        flush(out);
    int closing = out->path && out->fd >= 0 ? tl_sys_close(out->fd) : 0;
    out->failure = out->failure ? out->failure : closing;
    tl_buffer_free(&out->pending);
    if (!tl_output_ok(out))
        keep = fail_with(out, out->failure);
    tl_output *first = out;
    if (out->last) { /* a group comes after its files, for its folders' sake */
        ctx->group = out->group && out->group->ctx == ctx ? out->group : NULL;
        out->last->next = out;
        first = out->next;
        out->next = NULL;
    }
    if (keep && out->group) {
        tl_sys_lock(&group_lock);
        out->group->last->next = first;
        out->group->last = out;
        tl_sys_unlock(&group_lock);
        return true;
    }
    count_temporary(ctx, 1); /* so that no signal ends the process before the folders are gone */
    keep = settle(ctx, first, keep);
    count_temporary(ctx, -1);
    return keep;
}

char *tl_output_text(tl_output *out, tl_pool *pool)
{
    size_t size = 0;
    const uint8_t *bytes = tl_output_bytes(out, &size);
    char *text = bytes ? tl_pool_text(out->ctx, pool, (const char *)bytes, size) : NULL;
    return tl_output_close(out, text) ? text : NULL;
}

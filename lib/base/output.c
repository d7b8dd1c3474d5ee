#include "base/input.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <tileloom/output.h>
#include <unistd.h>

enum { FLUSH_AT = 1 << 16, MAX_LINKS = 40 };

struct tl_output {
    tl_context *ctx;
    tl_pool pool;
    const char *path;
    const char *target;    /* `path` with its links followed */
    const char *temporary; /* NULL when writing in place */
    int fd;                /* -1 for memory */
    int failure;           /* the first errno */
    tl_buffer pending;
};

/* The flag is set before the count is read, and the count raised before the flag is read. So
 * either the signal handler sees the temporary file or the writer sees the signal. */
bool tl_interrupt(tl_context *ctx)
{
    __atomic_store_n(&ctx->interrupted, 1, __ATOMIC_SEQ_CST);
    return __atomic_load_n(&ctx->temporaries, __ATOMIC_SEQ_CST) == 0;
}

static void count_temporary(const tl_output *out, int change)
{
    __atomic_add_fetch(&tl_root_context(out->ctx)->temporaries, change, __ATOMIC_SEQ_CST);
}

static bool interrupted(const tl_output *out)
{
    return __atomic_load_n(&tl_root_context(out->ctx)->interrupted, __ATOMIC_SEQ_CST);
}

static int follow_links(tl_output *out)
{
    char link[PATH_MAX];
    out->target = out->path;
    for (int hops = 0; hops < MAX_LINKS; hops++) {
        ssize_t length = readlink(out->target, link, sizeof link);
        if (length <= 0)
            return 0;
        int kept = *link == '/' ? 0 : (int)(tl_path_name(out->target) - out->target);
        out->target =
            tl_pool_printf(out->ctx, &out->pool, "%.*s%.*s", kept, out->target, (int)length, link);
        if (!out->target)
            return ENOMEM;
    }
    return ELOOP;
}

/* Failures show when the file is opened, with the better message. */
static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

static int create_temporary(tl_output *out)
{
    int folder = (int)(tl_path_name(out->target) - out->target);
    for (unsigned attempt = 0;; attempt++) {
        char *name = tl_pool_printf(out->ctx, &out->pool, "%.*s.tl-%ld-%lx-%u.tmp", folder,
                                    out->target, (long)getpid(), (unsigned long)out, attempt);
        if (!name)
            return ENOMEM;
        out->fd = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (out->fd >= 0) {
            out->temporary = name;
            return 0;
        }
        if (errno == ENOENT && !attempt)
            make_folders(name);
        else if (errno != EEXIST)
            return errno;
    }
}

/* Paths such as /dev/stdout stand for a descriptor, whose file the shell may be appending to. */
static int named_descriptor(const char *path)
{
    int64_t fd = -1;
    if (!strcmp(path, "/dev/stdout"))
        return STDOUT_FILENO;
    if (!strcmp(path, "/dev/stderr"))
        return STDERR_FILENO;
    return !strncmp(path, "/dev/fd/", 8) && tl_parse_int(path + 8, 0, INT_MAX, &fd) ? (int)fd : -1;
}

static int open_file(tl_output *out)
{
    struct stat old;
    bool exists = !stat(out->path, &old);
    int fd = named_descriptor(out->path);
    if (fd >= 0 || (exists && !S_ISREG(old.st_mode))) {
        out->fd = fd >= 0 ? dup(fd) : open(out->path, O_WRONLY | O_CLOEXEC);
        return out->fd < 0 ? errno : 0;
    }
    if (!*tl_path_name(out->path))
        return *out->path ? EISDIR : ENOENT;
    if (exists && access(out->path, W_OK))
        return errno;
    int failure = follow_links(out);
    if (failure)
        return failure;
    count_temporary(out, 1);
    failure = interrupted(out) ? EINTR : create_temporary(out);
    if (failure)
        count_temporary(out, -1);
    else if (exists)
        fchmod(out->fd, old.st_mode & 0777);
    return failure;
}

tl_output *tl_output_memory(tl_context *ctx)
{
    tl_output *out = tl_alloc(ctx, 1, sizeof *out);
    if (out)
        *out = (tl_output){.ctx = ctx, .fd = -1};
    return out;
}

tl_output *tl_output_open(tl_context *ctx, const char *path)
{
    tl_output *out = tl_output_memory(ctx);
    if (!out)
        return NULL;
    if (tl_is_stdio(path)) {
        out->fd = STDOUT_FILENO;
        return out;
    }
    out->path = tl_pool_copy(ctx, &out->pool, path);
    out->failure = out->path ? open_file(out) : ENOMEM;
    if (!out->failure)
        return out;
    tl_output_close(out, false);
    return NULL;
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
    return out->path;
}

bool tl_output_ok(const tl_output *out)
{
    return !out->failure && !interrupted(out);
}

static void write_all(tl_output *out, const char *bytes, size_t size)
{
    while (size && tl_output_ok(out)) {
        ssize_t done = write(out->fd, bytes, TL_MIN(size, (size_t)1 << 26));
        if (done >= 0) {
            bytes += done;
            size -= (size_t)done;
        } else if (errno != EINTR) {
            out->failure = errno;
        }
    }
}

static void flush(tl_output *out)
{
    write_all(out, out->pending.data, out->pending.size);
    out->pending.size = 0;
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
    else
        tl_set_error(out->ctx, failure == EPIPE ? TL_INTERRUPTED : TL_CANNOT_WRITE, place,
                     "cannot write: %s; %s", strerror(failure),
                     full ? "make room and run again" : "check the path and its permissions");
}

bool tl_output_close(tl_output *out, bool keep)
{
    if (keep && out->fd >= 0)
        flush(out);
    if (out->path && out->fd >= 0 && close(out->fd) && !out->failure)
        out->failure = errno;
    bool sound = tl_output_ok(out);
    if (out->temporary) {
        if (keep && sound && rename(out->temporary, out->target)) {
            out->failure = errno;
            sound = false;
        }
        if (!keep || !sound)
            unlink(out->temporary);
        count_temporary(out, -1);
    }
    if (!sound)
        report_failure(out);
    tl_buffer_free(&out->pending);
    tl_pool_free(&out->pool);
    free(out);
    return keep && sound;
}

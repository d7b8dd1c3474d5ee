/* The files that a run reads and writes, so that it writes over none of them. */
#include "base/guard.h"
#include "base/intern.h"

enum { READ = 1, RELEASED = 2, WRITTEN = 4, MADE = 8 };

/* An input is known by its inode. An output may have none yet, and gets a new one, so it is known
 * by its folder's and the fingerprint of its name. */
typedef struct {
    uint64_t id[2], name[2];
} identity;

struct tl_guard {
    tl_lock lock;
    tl_intern files;
    tl_buffer uses; /* a byte for each file */
    bool (*may_replace)(tl_context *ctx, const char *path);

    /* A map may name thousands of files, so they are looked up only once one is to be replaced. */
    tl_lock names_lock;
    tl_intern names;   /* the fingerprints of their paths, with their uses */
    tl_buffer waiting; /* the paths not yet among `files`, each after its use and with its NUL */
    bool exporting;
};

bool tl_guard_start(tl_context *ctx, bool (*may_replace)(tl_context *ctx, const char *path))
{
    if (!(ctx->guard = tl_alloc(ctx, 1, sizeof *ctx->guard)))
        return false;
    *ctx->guard = (struct tl_guard){.lock = TL_FREE_LOCK,
                                    .files = {.key_size = sizeof(identity)},
                                    .may_replace = may_replace,
                                    .names_lock = TL_FREE_LOCK,
                                    .names = {.key_size = 3 * sizeof(uint64_t)}};
    return true;
}

void tl_guard_end(tl_context *ctx)
{
    if (!ctx->guard)
        return;
    tl_sys_end_lock(&ctx->guard->lock);
    tl_intern_free(&ctx->guard->files);
    tl_sys_end_lock(&ctx->guard->names_lock);
    tl_intern_free(&ctx->guard->names);
    TL_FREE_BUFFERS(&ctx->guard->uses, &ctx->guard->waiting);
    free(ctx->guard);
    ctx->guard = NULL;
}

/* Adds a use to a file, and gives those that it had before; -1 if memory is short. */
static int add_use(tl_context *ctx, const identity *file, uint8_t use, uint32_t *number)
{
    struct tl_guard *guard = tl_root_context(ctx)->guard;
    int before = -1;
    tl_sys_lock(&guard->lock);
    if (tl_buffer_pad(ctx, &guard->uses, guard->files.count + (size_t)1) &&
        tl_intern_add(ctx, &guard->files, file, number)) {
        before = TL_ITEM(guard->uses, uint8_t, *number);
        TL_ITEM(guard->uses, uint8_t, *number) |= use;
    }
    tl_sys_unlock(&guard->lock);
    return before;
}

/* The same by path. Only a regular file has uses. */
static int use_file(tl_context *ctx, const char *path, uint8_t use)
{
    uint32_t number = 0;
    if (!tl_root_context(ctx)->guard)
        return 0;
    tl_entry file = tl_sys_entry(tl_is_stdio(path) ? NULL : path);
    return file.kind == TL_FILE_ENTRY
               ? add_use(ctx, &(identity){{file.id[0], file.id[1]}}, use, &number)
               : 0;
}

bool tl_guard_input(tl_context *ctx, const char *path)
{
    return use_file(ctx, path, READ) >= 0;
}

bool tl_depend(tl_context *ctx, const char *path)
{
    return tl_guard_input(ctx, path) &&
           (!ctx->depend || ctx->depend(ctx->user, path) || tl_no_memory(ctx));
}

bool tl_depend_on_absence(tl_context *ctx, const char *path)
{
    return !ctx->absent || ctx->absent(ctx->user, path) || tl_no_memory(ctx);
}

bool tl_guard_release(tl_context *ctx, const char *path)
{
    return use_file(ctx, path, RELEASED) >= 0;
}

bool tl_guard_name(tl_context *ctx, const char *path, bool made)
{
    struct tl_guard *guard = tl_root_context(ctx)->guard;
    const uint8_t use = made ? MADE : READ;
    uint64_t print[3] = {[2] = use};
    uint32_t number = 0;
    if (!guard)
        return true;
    tl_fingerprint((const uint8_t *)path, strlen(path), print);
    tl_sys_lock(&guard->names_lock);
    const uint32_t known = guard->names.count;
    bool ok = tl_intern_add(ctx, &guard->names, print, &number);
    if (ok && number == known)
        ok = tl_buffer_add(ctx, &guard->waiting, &use, 1) &&
             tl_buffer_add(ctx, &guard->waiting, path, strlen(path) + 1);
    tl_sys_unlock(&guard->names_lock);
    return ok;
}

void tl_guard_exporting(tl_context *ctx)
{
    struct tl_guard *guard = tl_root_context(ctx)->guard;
    if (guard)
        __atomic_store_n(&guard->exporting, true, __ATOMIC_SEQ_CST);
}

static bool look_up_names(tl_context *ctx, struct tl_guard *guard)
{
    bool ok = true;
    tl_sys_lock(&guard->names_lock);
    const char *paths = guard->waiting.data;
    for (size_t at = 0; ok && at < guard->waiting.size; at += strlen(paths + at) + 1)
        ok = use_file(ctx, paths + at + 1, (uint8_t)paths[at]) >= 0;
    guard->waiting.size = ok ? 0 : guard->waiting.size;
    tl_sys_unlock(&guard->names_lock);
    return ok;
}

bool tl_guard_unread(tl_context *ctx, const char *path)
{
    struct tl_guard *guard = tl_root_context(ctx)->guard;
    if (!guard || !tl_is_file(path))
        return true;
    if (!look_up_names(ctx, guard))
        return false;
    int uses = use_file(ctx, path, 0);
    const int kept = READ | (__atomic_load_n(&guard->exporting, __ATOMIC_SEQ_CST) ? 0 : MADE);
    if (uses > 0 && uses & kept && !(uses & RELEASED))
        return tl_fail_as(ctx, TL_CANNOT_WRITE, tl_in(path),
                          "this run reads this file, or a map that names it, so it is not "
                          "overwritten; write somewhere else");
    return uses >= 0;
}

bool tl_guard_claim(tl_context *ctx, const char *path, const char *target, uint32_t *claim)
{
    const struct tl_guard *guard = tl_root_context(ctx)->guard;
    if (!guard)
        return true;
    if (tl_is_file(path) &&
        ((guard->may_replace && !guard->may_replace(ctx, path)) || !tl_guard_unread(ctx, path)))
        return false;
    TL_OWNED(tl_pool) pool = {0};
    const char *folder = tl_path_beside(ctx, &pool, target, ".");
    tl_entry found = folder ? tl_sys_entry(folder) : (tl_entry){0};
    if (!found.kind)
        return folder != NULL; /* if it has just gone, the writing fails */
    identity file = {{found.id[0], found.id[1]}};
    const char *name = tl_path_folded(ctx, &pool, tl_path_name(target));
    if (!name)
        return false;
    tl_fingerprint((const uint8_t *)name, strlen(name), file.name);
    uint32_t number = 0;
    int uses = add_use(ctx, &file, WRITTEN, &number);
    if (uses == WRITTEN)
        return tl_fail_as(ctx, TL_CANNOT_WRITE, tl_in(path),
                          "two outputs of this run are this one file; give each its own");
    *claim = uses ? 0 : number + 1;
    return !uses;
}

bool tl_guard_copy(tl_context *ctx, const char *path, const char *target, bool *again)
{
    const tl_entry found = tl_sys_entry(path);
    identity copy = {{found.id[0], found.id[1]}};
    uint32_t number = 0;
    tl_fingerprint((const uint8_t *)target, strlen(target), copy.name);
    const int uses = tl_root_context(ctx)->guard ? add_use(ctx, &copy, WRITTEN, &number) : 0;
    *again = uses > 0;
    return uses >= 0;
}

void tl_guard_unclaim(tl_context *ctx, uint32_t claim)
{
    struct tl_guard *guard = tl_root_context(ctx)->guard;
    if (!guard || !claim)
        return;
    tl_sys_lock(&guard->lock);
    TL_ITEM(guard->uses, uint8_t, claim - 1) = 0;
    tl_sys_unlock(&guard->lock);
}

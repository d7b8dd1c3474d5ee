/* Clearing an earlier pyramid's tiles away, and dating the folder. */
#include "render/pyramid_folder.h"
#include "base/guard.h"
#include "base/input.h"
#include <errno.h>
#include <stdio.h>

/* False, with the error, unless `failure` is 0. */
static bool done(tl_context *ctx, int failure, const char *what, const char *path)
{
    return !failure ||
           tl_fail_as(ctx, TL_CANNOT_WRITE, tl_in(path),
                      "cannot %s: %s; check the path and its permissions", what, strerror(failure));
}

static bool remove_tile(tl_context *ctx, const char *path)
{
    if (!tl_guard_unread(ctx, path))
        return false;
    int failure = tl_sys_remove(path);
    return failure == ENOENT || done(ctx, failure, "remove this old tile", path);
}

/* True if the name is a number and then `ending`, just as a pyramid would spell it. */
static bool is_numbered(const char *name, const char *ending, uint32_t *number)
{
    char spelled[32];
    *number = (uint32_t)strtoul(name, NULL, 10);
    snprintf(spelled, sizeof spelled, "%u%s", *number, ending);
    return !strcmp(name, spelled);
}

enum { LEVELS, COLUMNS, ROWS };

/* Goes through a folder of levels, of the columns of `level`, or of the rows of one of those. Only
 * what is named like a tile is removed, and links to folders are not followed. */
static bool sweep(tl_context *ctx, const tl_pyramid_extent *extent, const char *folder, int holds,
                  uint32_t level, bool stale)
{
    TL_OWNED(tl_pool) pool = {0};
    tl_listing listing;
    /* A folder that cannot be listed shows when a tile is written there. */
    bool ok =
        tl_peek_into_folder(ctx, &pool, folder, &listing) || ctx->error.status != TL_NO_MEMORY;
    for (const char **name = listing.names; ok && name && *name; name++) {
        uint32_t number = 0;
        if (!is_numbered(*name, holds == ROWS ? ".png" : "", &number))
            continue;
        bool beyond = stale || number >= (holds == LEVELS    ? extent->level_count
                                          : holds == COLUMNS ? extent->levels[level].columns
                                                             : extent->levels[level].rows);
        if (holds == ROWS && !beyond)
            continue;
        const char *path = tl_path_join(ctx, &pool, folder, *name);
        if (!(ok = path != NULL))
            break;
        bool is_folder = tl_sys_own_entry(path).kind == TL_FOLDER_ENTRY;
        if (holds == ROWS && !is_folder)
            ok = remove_tile(ctx, path);
        else if (holds != ROWS && is_folder)
            ok = sweep(ctx, extent, path, holds + 1, holds == LEVELS ? number : level, beyond);
        if (beyond)
            tl_sys_remove_folder(path); /* if it is now empty */
    }
    return ok;
}

/* Failures show when a tile is written there. */
static void make_folder(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        tl_sys_make_folder(path);
    }
}

bool tl_pyramid_begin(tl_context *ctx, const tl_pyramid_extent *extent)
{
    TL_OWNED(tl_pool) pool = {0};
    bool ok = true;
    /* Once these exist, no tile changes the time of the folder itself. */
    for (unsigned level = 0; ok && level < extent->level_count; level++) {
        char *path = tl_pool_printf(ctx, &pool, "%s/%u/", extent->folder, level);
        if ((ok = path != NULL))
            make_folder(path);
    }
    ok = ok && sweep(ctx, extent, extent->folder, LEVELS, 0, false);
    /* Only its owner may set a folder's time back, and others may still write into it. */
    (void)tl_sys_date(extent->folder, false);
    return ok;
}

bool tl_pyramid_end(tl_context *ctx, const tl_pyramid_extent *extent)
{
    return done(ctx, tl_sys_date(extent->folder, true), "set the folder's time", extent->folder);
}

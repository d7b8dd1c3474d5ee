/* Clearing an earlier pyramid's tiles away, and dating the folder. */
#include "render/pyramid_folder.h"
#include "base/guard.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot(tl_context *ctx, const char *what, const char *path)
{
    return tl_fail_as(ctx, TL_CANNOT_WRITE, tl_in(path),
                      "cannot %s: %s; check the path and its permissions", what, strerror(errno));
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
    DIR *listing = opendir(folder);
    tl_pool pool = {0};
    bool ok = true;
    for (const struct dirent *entry; ok && listing && (entry = readdir(listing));) {
        uint32_t number = 0;
        if (!is_numbered(entry->d_name, holds == ROWS ? ".png" : "", &number))
            continue;
        bool beyond = stale || number >= (holds == LEVELS    ? extent->level_count
                                          : holds == COLUMNS ? extent->levels[level].columns
                                                             : extent->levels[level].rows);
        if (holds == ROWS && !beyond)
            continue;
        struct stat info;
        const char *path = tl_path_join(ctx, &pool, folder, entry->d_name);
        if (!(ok = path != NULL) || lstat(path, &info))
            continue;
        if (holds == ROWS && !S_ISDIR(info.st_mode))
            ok = tl_guard_unread(ctx, path) &&
                 (!unlink(path) || errno == ENOENT || cannot(ctx, "remove this old tile", path));
        else if (holds != ROWS && S_ISDIR(info.st_mode))
            ok = sweep(ctx, extent, path, holds + 1, holds == LEVELS ? number : level, beyond);
        if (beyond)
            rmdir(path); /* if it is now empty */
    }
    if (listing)
        closedir(listing);
    tl_pool_free(&pool);
    return ok;
}

/* Failures show when a tile is written there. */
static void make_folder(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0777);
    }
}

bool tl_pyramid_begin(tl_context *ctx, const tl_pyramid_extent *extent)
{
    tl_pool pool = {0};
    bool ok = true;
    /* Once these exist, no tile changes the time of the folder itself. */
    for (unsigned level = 0; ok && level < extent->level_count; level++) {
        char *path = tl_pool_printf(ctx, &pool, "%s/%u/", extent->folder, level);
        if ((ok = path != NULL))
            make_folder(path);
    }
    tl_pool_free(&pool);
    const struct timespec long_ago[2] = {{0, UTIME_OMIT}, {1, 0}};
    ok = ok && sweep(ctx, extent, extent->folder, LEVELS, 0, false);
    /* Only its owner may set a folder's time back, and others may still write into it. */
    (void)utimensat(AT_FDCWD, extent->folder, long_ago, 0);
    return ok;
}

bool tl_pyramid_end(tl_context *ctx, const tl_pyramid_extent *extent)
{
    return !utimensat(AT_FDCWD, extent->folder, NULL, 0) ||
           cannot(ctx, "set the folder's time", extent->folder);
}

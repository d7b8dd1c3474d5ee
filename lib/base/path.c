/* File names. */
#include "base/base.h"
#include <errno.h>
#include <limits.h>
#include <sys/stat.h>

const char *tl_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *tl_path_extension(const char *path)
{
    const char *dot = strrchr(tl_path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

char *tl_path_stem(tl_context *ctx, tl_pool *pool, const char *path)
{
    const char *name = tl_path_name(path);
    return tl_pool_text(ctx, pool, name, (size_t)(tl_path_extension(path) - name));
}

char *tl_path_join(tl_context *ctx, tl_pool *pool, const char *folder, const char *name)
{
    bool closed = !*tl_path_name(folder);
    return tl_pool_printf(ctx, pool, "%s%s%s", folder, closed ? "" : "/", name);
}

char *tl_path_beside(tl_context *ctx, tl_pool *pool, const char *file, const char *name)
{
    int kept = file && *name != '/' ? (int)(tl_path_name(file) - file) : 0;
    /* A file that is really called "-" must not turn into standard input. */
    const char *guard = !kept && !strcmp(name, "-") ? "./" : "";
    char *path = tl_pool_printf(ctx, pool, "%.*s%s%s", kept, file ? file : "", guard, name);
    for (char *at = path ? path + kept : NULL; at && *at; at++)
        if (*at == '\\')
            *at = '/';
    return path;
}

/* The absolute form of the folder that holds `path`, closed by a slash. Links are resolved as far
 * as it exists, because ".." leaves the real folder, not the link. */
static char *real_folder(tl_context *ctx, tl_pool *pool, const char *path)
{
    char real[PATH_MAX];
    char *head = tl_pool_copy(ctx, pool, path);
    if (!head)
        return NULL;
    size_t known = (size_t)(tl_path_name(path) - path);
    for (head[known] = '\0'; !realpath(known ? head : ".", real); head[known] = '\0') {
        if (errno == ENOMEM || !known) {
            tl_set_error(ctx, errno == ENOMEM ? TL_NO_MEMORY : TL_CANNOT_OPEN, tl_in(path),
                         "cannot resolve this path: %s", strerror(errno));
            return NULL;
        }
        for (known--; known && head[known - 1] != '/';)
            known--;
    }
    char *folder = tl_pool_alloc(ctx, pool, strlen(real) + strlen(path) + 2, 1);
    if (!folder)
        return NULL;
    char *end = stpcpy(folder, real);
    if (end[-1] != '/')
        *end++ = '/';
    for (const char *part = path + known, *slash; (slash = strchr(part, '/')); part = slash + 1) {
        if (!strncmp(part, "../", 3)) {
            for (end -= end - folder > 1; end[-1] != '/';)
                end--;
        } else if (slash != part && strncmp(part, "./", 2) != 0) {
            memcpy(end, part, (size_t)(slash - part) + 1);
            end += slash - part + 1;
        }
    }
    *end = '\0';
    return folder;
}

char *tl_path_from(tl_context *ctx, tl_pool *pool, const char *file, const char *target)
{
    const char *from = real_folder(ctx, pool, file ? file : "");
    const char *to = from ? real_folder(ctx, pool, target) : NULL;
    if (!to)
        return NULL;
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            shared = i + 1;
    char *path = tl_pool_alloc(ctx, pool, 3 * strlen(from) + strlen(to) + strlen(target) + 1, 1);
    if (!path)
        return NULL;
    char *end = path;
    for (const char *at = from + shared; *at; at++)
        if (*at == '/')
            end = stpcpy(end, "../");
    stpcpy(stpcpy(end, to + shared), tl_path_name(target));
    return path;
}

bool tl_path_exists(const char *path)
{
    struct stat info;
    return !lstat(path, &info);
}

bool tl_is_file(const char *path)
{
    struct stat info;
    return !stat(path, &info) && S_ISREG(info.st_mode);
}

bool tl_is_folder(const char *path)
{
    struct stat info;
    return !stat(path, &info) && S_ISDIR(info.st_mode);
}

bool tl_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

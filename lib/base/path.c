/* File names. */
#include "base/base.h"
#include <errno.h>
#include <stdio.h>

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

bool tl_path_is_absolute(const char *path)
{
    return tl_sys_root_length(path);
}

bool tl_is_miscased(const char *path, char real[TL_LONGEST_PATH])
{
    if (strlen(path) >= TL_LONGEST_PATH)
        return false;
    stpcpy(real, path);
    tl_sys_respell(real);
    return strcmp(real, path) != 0;
}

char *tl_path_folded(tl_context *ctx, tl_pool *pool, const char *path)
{
    char *copy = tl_pool_copy(ctx, pool, path);
    if (copy)
        tl_sys_fold_case(copy);
    return copy;
}

char *tl_path_beside(tl_context *ctx, tl_pool *pool, const char *file, const char *name)
{
    int kept = file && !tl_path_is_absolute(name) ? (int)(tl_path_name(file) - file) : 0;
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
    char real[TL_LONGEST_PATH];
    char *head = tl_pool_copy(ctx, pool, path);
    if (!head)
        return NULL;
    size_t known = (size_t)(tl_path_name(path) - path);
    head[known] = '\0';
    const size_t root = tl_sys_root_length(head);
    for (int failure; (failure = tl_sys_real_path(known ? head : ".", real)); head[known] = '\0') {
        if (failure != ENOMEM && root && known == root) { /* a drive that is not there */
            snprintf(real, sizeof real, "%s", head);
            break;
        }
        if (failure == ENOMEM || !known) {
            tl_set_error(ctx, failure == ENOMEM ? TL_NO_MEMORY : TL_CANNOT_OPEN, tl_in(path),
                         "cannot resolve this path: %s", strerror(failure));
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
            for (end -= end > folder + tl_sys_root_length(real); end[-1] != '/';)
                end--;
        } else if (slash != part && strncmp(part, "./", 2) != 0) {
            memcpy(end, part, (size_t)(slash - part) + 1);
            end += slash - part + 1;
        }
    }
    *end = '\0';
    return folder;
}

/* How much of their start two paths share, in whole folders; SIZE_MAX if memory is short. */
static size_t shared_folders(tl_context *ctx, const char *first, const char *second)
{
    TL_OWNED(tl_pool) pool = {0};
    const char *a = tl_path_folded(ctx, &pool, first);
    const char *b = a ? tl_path_folded(ctx, &pool, second) : NULL;
    size_t shared = b ? 0 : SIZE_MAX;
    for (size_t i = 0; b && a[i] && a[i] == b[i]; i++)
        if (a[i] == '/')
            shared = i + 1;
    return shared;
}

char *tl_path_from(tl_context *ctx, tl_pool *pool, const char *file, const char *target)
{
    const char *from = real_folder(ctx, pool, file ? file : "");
    const char *to = from ? real_folder(ctx, pool, target) : NULL;
    const size_t shared = to ? shared_folders(ctx, from, to) : SIZE_MAX;
    if (shared == SIZE_MAX)
        return NULL;
    if (shared < tl_sys_root_length(to))
        return tl_path_join(ctx, pool, to, tl_path_name(target));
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

char *tl_name_as_file(tl_context *ctx, tl_pool *pool, const char *text)
{
    char *name = tl_pool_copy(ctx, pool, text);
    for (char *at = name; at && *at; at++)
        if (*at == '/' ? at == name || at[-1] == '.' || at[-1] == '/'
                       : strchr(tl_sys_unfit_characters, *at) != NULL)
            *at = '_';
    return name;
}

bool tl_path_exists(const char *path)
{
    return tl_sys_own_entry(path).kind != TL_NO_ENTRY;
}

bool tl_is_file(const char *path)
{
    return tl_sys_kind(path) == TL_FILE_ENTRY;
}

bool tl_is_folder(const char *path)
{
    return tl_sys_kind(path) == TL_FOLDER_ENTRY;
}

bool tl_same_file(const char *a, const char *b)
{
    tl_entry first = tl_sys_entry(a);
    tl_entry second = first.kind ? tl_sys_entry(b) : first;
    return second.kind && !memcmp(first.id, second.id, sizeof first.id);
}

bool tl_is_stdio(const char *path)
{
    return !path || !strcmp(path, "-");
}

const char *tl_input_name(const char *path)
{
    return tl_is_stdio(path) ? "<stdin>" : path;
}

const char **tl_folders_below(tl_context *ctx, tl_pool *pool, const char *top,
                              const char *const *paths, size_t count)
{
    const char **folders = tl_pool_alloc(ctx, pool, count, sizeof *folders);
    size_t shared = SIZE_MAX;
    for (size_t i = 0; folders && i < count; i++) {
        char *folder = tl_path_from(ctx, pool, "/", paths[i]);
        if (!(folders[i] = folder))
            return NULL;
        folder[tl_path_name(folder) - folder] = '\0';
        for (size_t k = tl_sys_root_length(folder); k > 1; k--) /* another drive is a folder too */
            if (strchr(":/", folder[k - 2]))
                folder[k - 2] = '_';
        const size_t same = shared_folders(ctx, folder, folders[0]);
        if (same == SIZE_MAX)
            return NULL;
        shared = TL_MIN(shared, same);
    }
    for (size_t i = 0; folders && i < count; i++)
        if (!(folders[i] = tl_path_join(ctx, pool, top, folders[i] + shared)))
            return NULL;
    return folders;
}

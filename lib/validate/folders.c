/* Looking upward from a map for its Tiled project, and for the top of its repository. */
#include "base/input.h"
#include "validate/validator.h"

static bool read_project(tl_context *ctx, tl_pool *pool, const char *map, tl_folder *folder)
{
    const bool ok = tl_read_project_types(ctx, pool, map, &folder->types);
    if (ok || ctx->error.status == TL_NO_MEMORY)
        return ok;
    tl_message *fault = tl_pool_alloc(ctx, pool, 1, sizeof *fault);
    if (fault) {
        *fault = ctx->error;
        ctx->error.status = TL_OK;
    }
    return (folder->fault = fault) != NULL;
}

/* Sets `above` to the folder around `path`; or to NULL at the top of a repository, which sets
 * `is_top`, and of the file system. */
static bool step_up(tl_context *ctx, tl_pool *pool, const char *path, const char **above,
                    bool *is_top)
{
    const char *git = tl_path_join(ctx, pool, path, ".git");
    if (!git || !(*above = tl_path_join(ctx, pool, path, "../")))
        return false;
    *is_top = tl_path_exists(git);
    if (*is_top || !tl_is_folder(*above) || tl_same_file(path, *above))
        *above = NULL;
    return true;
}

static bool find_depth(tl_context *ctx, tl_pool *pool, tl_folder *folder)
{
    const char *path = *folder->path ? folder->path : "./";
    for (int depth = 0; path; depth++) {
        bool is_top = false;
        if (!step_up(ctx, pool, path, &path, &is_top))
            return false;
        folder->depth = is_top ? depth : -1;
    }
    return true;
}

const tl_folder *tl_folder_of(tl_validator *validator, const char *file)
{
    tl_context *ctx = validator->ctx;
    tl_validator *root = validator->root;
    const size_t length = (size_t)(tl_path_name(file) - file);
    tl_sys_lock(&root->lock);
    tl_folder *folder = root->folders;
    while (folder && (strlen(folder->path) != length || strncmp(folder->path, file, length) != 0))
        folder = folder->next;
    if (!folder) {
        folder = tl_pool_alloc(ctx, &root->pool, 1, sizeof *folder);
        if (folder && (folder->path = tl_pool_text(ctx, &root->pool, file, length)) &&
            read_project(ctx, &root->pool, file, folder) && find_depth(ctx, &root->pool, folder)) {
            folder->next = root->folders;
            root->folders = folder;
        } else {
            folder = NULL;
        }
    }
    tl_sys_unlock(&root->lock);
    return folder;
}

/* Sets `top` to the nearest folder from `path` upward that is a repository's; or to NULL. */
static bool find_top(tl_context *ctx, tl_pool *pool, const char *path, const char **top)
{
    for (bool is_top = false; path;) {
        const char *above = NULL;
        if (!step_up(ctx, pool, path, &above, &is_top))
            return false;
        *top = is_top ? path : NULL;
        path = above;
    }
    return true;
}

/* The working directory's repository comes first, for the file's own may be a submodule. */
const char *tl_path_in_repository(tl_context *ctx, tl_pool *pool, const char *file)
{
    const char *top = NULL;
    const size_t length = (size_t)(tl_path_name(file) - file);
    const char *folder = tl_pool_text(ctx, pool, file, length);
    if (!folder || !find_top(ctx, pool, "./", &top) ||
        (!top && length && !find_top(ctx, pool, folder, &top)))
        return NULL;
    if (!top || tl_path_is_absolute(file) || !tl_is_file(file))
        return file;
    const char *path = tl_path_from(ctx, pool, top, file);
    return path ? tl_report_text(ctx, pool, path) : NULL;
}

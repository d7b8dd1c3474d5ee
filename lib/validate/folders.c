/* Looking upward from a map for its Tiled project, and for the top of its repository. */
#include "base/input.h"
#include "validate/validator.h"

/* A folder that may not be listed has no project. */
static bool read_projects(tl_context *ctx, tl_pool *pool, const char *path, tl_folder *folder,
                          bool *found)
{
    TL_OWNED(tl_pool) names = {0};
    tl_listing listing;
    bool ok = tl_peek_into_folder(ctx, &names, path, &listing) || ctx->error.status != TL_NO_MEMORY;
    for (const char **name = listing.names; ok && name && *name; name++) {
        if (!tl_same_word(tl_path_extension(*name), ".tiled-project"))
            continue;
        const char *file = tl_path_join(ctx, pool, path, *name);
        ok = file && (!tl_is_file(file) || tl_read_project_types(ctx, pool, file, &folder->types));
        *found = true;
    }
    if (ok || ctx->error.status == TL_NO_MEMORY)
        return ok;
    tl_message *fault = tl_pool_alloc(ctx, pool, 1, sizeof *fault);
    if (fault) {
        *fault = ctx->error;
        ctx->error.status = TL_OK;
    }
    return (folder->fault = fault) != NULL;
}

static bool look_upward(tl_context *ctx, tl_pool *pool, tl_folder *folder)
{
    bool found = false;
    const char *path = *folder->path ? folder->path : "./";
    for (int depth = 0;; depth++) {
        const char *git = tl_path_join(ctx, pool, path, ".git");
        const char *above = git ? tl_path_join(ctx, pool, path, "../") : NULL;
        if (!above || (!found && !read_projects(ctx, pool, path, folder, &found)))
            return false;
        folder->depth = tl_path_exists(git) ? depth : -1;
        if (folder->depth >= 0 || !tl_is_folder(above) || tl_same_file(path, above))
            return true;
        path = above;
    }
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
            look_upward(ctx, &root->pool, folder)) {
            folder->next = root->folders;
            root->folders = folder;
        } else {
            folder = NULL;
        }
    }
    tl_sys_unlock(&root->lock);
    return folder;
}

/* Looking upward from a map for its Tiled project, and for the top of its repository. */
#include "validate/validator.h"
#include <dirent.h>

static int is_project(const struct dirent *entry)
{
    return *entry->d_name != '.' &&
           tl_same_word(tl_path_extension(entry->d_name), ".tiled-project");
}

/* Not tl_list_folder: the result is not to depend on every folder up to the root. */
static bool read_projects(tl_context *ctx, tl_pool *pool, const char *path, tl_folder *folder,
                          bool *found)
{
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, is_project, alphasort);
    bool ok = true;
    for (int i = 0; i < count; i++) {
        const char *file = ok ? tl_path_join(ctx, pool, path, entries[i]->d_name) : NULL;
        ok = file && (!tl_is_file(file) || tl_read_project_types(ctx, pool, file, &folder->types));
        free(entries[i]);
    }
    free(entries);
    *found = count > 0;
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
    pthread_mutex_lock(&root->lock);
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
    pthread_mutex_unlock(&root->lock);
    return folder;
}

/* Keeping a project's paths right when it is written to another folder. What lies within its
 * folder goes with it, as the files of its levels do, so that its text can keep its bytes. */
#include "base/escape.h"
#include "base/guard.h"
#include "ldtk/level.h"

void tl_ldtk_move_free(tl_ldtk_move *move)
{
    tl_intern_free(&move->prints);
    tl_buffer_free(&move->names);
}

/* Several projects of one run may share the file, and one project may spell it in several ways. */
static bool copy_file(tl_context *ctx, tl_pool *pool, const char *from, const char *to)
{
    TL_OWNED(tl_input) input = {0};
    const char *plain = tl_path_from(ctx, pool, NULL, to);
    bool again = false;
    if (!plain || !tl_guard_copy(ctx, from, plain, &again) || again)
        return again;
    tl_output *out = tl_input_open(ctx, from, &input) ? tl_output_open(ctx, to) : NULL;
    if (out && input.size)
        tl_put(out, input.bytes, input.size);
    return out && tl_output_close(out, true);
}

static bool compare_files(tl_context *ctx, const char *first, const char *second, bool *equal)
{
    TL_OWNED(tl_input) a = {0};
    TL_OWNED(tl_input) b = {0};
    if (!tl_input_open(ctx, first, &a) || !tl_input_open(ctx, second, &b))
        return false;
    *equal = a.size == b.size && (!a.size || !memcmp(a.bytes, b.bytes, a.size));
    return true;
}

/* Sets what is to stand in the place of `name`, unless that can stay. No file is ever replaced. */
static bool settle(const tl_ldtk_move *move, const char *name, const char **renamed)
{
    tl_context *ctx = move->writing->ctx;
    tl_pool *pool = &move->writing->pool;
    const char *target = tl_output_path(move->writing->out);
    const char *old = tl_path_beside(ctx, pool, move->project->path, name);
    const char *path = old ? tl_path_beside(ctx, pool, target, name) : NULL;
    bool equal = false;
    if (!path || !tl_path_exists(old) || tl_same_file(old, path))
        return path != NULL;
    if (tl_is_file(old) && !tl_path_exists(path) && !strstr(name, ".."))
        return copy_file(ctx, pool, old, path);
    if (tl_is_file(old) && tl_is_file(path) && !compare_files(ctx, old, path, &equal))
        return false;
    return equal || (*renamed = tl_path_from(ctx, pool, target, old));
}

static bool move_path(void *user, const char *name, tl_span string)
{
    tl_ldtk_move *move = user;
    tl_context *ctx = move->writing->ctx;
    const char *renamed = NULL;
    uint32_t number = 0;
    if (!tl_intern_add(ctx, &move->prints, &(uint64_t){tl_hash(name, strlen(name), 0)}, &number) ||
        (number == TL_ITEMS(move->names, const char *) &&
         !(settle(move, name, &renamed) &&
           tl_buffer_add(ctx, &move->names, &renamed, sizeof renamed))))
        return false;
    renamed = TL_ITEM(move->names, const char *, number);
    move->renames |= renamed != NULL;
    if (renamed && move->patches)
        tl_put_quoted(tl_patch(move->patches, string), renamed);
    return true;
}

/* A pipe or a device has no folder. The paths in a level's file start from its project. */
static bool may_move(const tl_ldtk_move *move)
{
    const char *target = tl_output_path(move->writing->out);
    return target && !tl_after(target, "/dev/fd/") && !tl_after(target, "/dev/std") &&
           (tl_is_file(target) || !tl_path_exists(target)) && !move->project->keeps_paths &&
           !tl_ldtk_is_level_file(move->project);
}

bool tl_ldtk_put_moved(tl_ldtk_move *move, const tl_json *json, tl_span text, tl_patches *patches,
                       tl_output *out)
{
    tl_context *ctx = move->writing->ctx;
    if (may_move(move) && !tl_ldtk_list_paths(json, move_path, move))
        return false;
    if (!move->renames)
        return tl_put_patched(out, text, patches);
    /* Paths may lie within the patches, so they are changed in a second round. */
    TL_OWNED(tl_input) patched = {0};
    TL_OWNED(tl_json) tree = {0};
    TL_OWNED(tl_patches) paths = {0};
    move->patches = &paths;
    const bool ok = tl_patched_input(text, patches, json->name, &patched) &&
                    tl_ldtk_parse(ctx, &patched, &tree) && tl_patches_open(ctx, &paths) &&
                    tl_ldtk_list_paths(&tree, move_path, move) &&
                    tl_put_patched(out, tl_input_span(&patched), &paths);
    move->patches = NULL;
    return ok;
}

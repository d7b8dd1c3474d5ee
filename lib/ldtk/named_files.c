/* The files that an LDtk project names, also in the levels and tilesets that are not read. */
#include "base/guard.h"
#include "ldtk/level.h"

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    const char *project; /* its path, beside which all others start */
    bool opens_levels;
} walk;

static bool guard_tree(walk *w, const cJSON *node);

/* `node` is a path, or a list of them, or LDtk's wrapping of one: {"id", "params": [path]}. */
static bool guard_paths(walk *w, const cJSON *node)
{
    if (cJSON_IsObject(node))
        node = tl_json_get(node, "params");
    for (const cJSON *item = cJSON_IsArray(node) ? node->child : NULL; item; item = item->next)
        if (!guard_paths(w, item))
            return false;
    const char *name = cJSON_GetStringValue(node);
    if (!name || !*name)
        return true;
    const char *path = tl_path_beside(w->ctx, w->pool, w->project, name);
    return path && tl_guard_name(w->ctx, path, false);
}

/* The project repeats a level's background, so the level's own file is mostly needed only for its
 * fields. It is no input of the run: it has a context of its own, and its faults do not count. */
static bool guard_level_file(walk *w, const cJSON *level)
{
    const char *name = tl_json_text(level, "externalRelPath", "");
    const char *path = tl_path_beside(w->ctx, w->pool, w->project, name);
    tl_context aside = {0};
    TL_OWNED(tl_input) input = {0};
    TL_OWNED(tl_json) json = {0};
    if (!path || !*name || !tl_is_file(path))
        return path != NULL;
    if (tl_input_open(&aside, path, &input) && input.size &&
        (!tl_json_get(level, "bgRelPath") || memmem(input.bytes, input.size, "FilePath", 8)) &&
        tl_ldtk_parse(&aside, &input, &json))
        return guard_tree(&(walk){w->ctx, w->pool, w->project}, json.root);
    return aside.error.status != TL_NO_MEMORY || tl_no_memory(w->ctx);
}

static bool guard_member(walk *w, const cJSON *object, const cJSON *member)
{
    static const char *const paths[] = {"relPath", "bgRelPath", "externalRelPath",
                                        "__tilesetRelPath", NULL};
    const char *key = member->string;
    if (cJSON_IsString(member) && tl_find_word(key, paths) >= 0)
        return guard_paths(w, member);
    if (!strcmp(key, "__value") || !strcmp(key, "defaultOverride"))
        return !strstr(tl_json_text(object, "__type", ""), "FilePath") || guard_paths(w, member);
    /* Tiles are most of a project, and name nothing. */
    if (!member->child || !strcmp(key, "gridTiles") || !strcmp(key, "autoLayerTiles"))
        return true;
    for (const cJSON *level = w->opens_levels && !strcmp(key, "levels") ? member->child : NULL;
         level; level = level->next)
        if (!guard_level_file(w, level))
            return false;
    return guard_tree(w, member);
}

static bool guard_tree(walk *w, const cJSON *node)
{
    for (const cJSON *item = node ? node->child : NULL; item; item = item->next)
        if (!(item->string ? guard_member(w, node, item) : guard_tree(w, item)))
            return false;
    return true;
}

bool tl_ldtk_guard_files(const tl_reading *reading, const tl_ldtk_project *project)
{
    /* Levels that are read tell the guard themselves. */
    const bool all_read =
        reading->options->worlds && !reading->options->level && !tl_ldtk_is_level_file(project);
    TL_OWNED(tl_pool) pool = {0};
    walk w = {reading->ctx, &pool, project->path, !all_read};
    return !tl_root_context(reading->ctx)->guard ||
           guard_tree(&w, tl_ldtk_defs_json(project)->root);
}

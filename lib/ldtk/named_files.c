/* The files that an LDtk project names, also in the levels and tilesets that are not read. */
#include "base/guard.h"
#include "ldtk/level.h"

typedef struct {
    const tl_json *json;
    tl_ldtk_path_sink *sink;
    void *user;
} walk;

/* `node` is a path, or a list of them, or LDtk's wrapping of one: {"id", "params": [path]}. */
static bool list_value(const walk *w, const cJSON *node, tl_span text)
{
    if (cJSON_IsObject(node))
        return list_value(w, tl_json_get(node, "params"), tl_span_get(text, "params"));
    tl_member m = {0};
    for (const cJSON *item = cJSON_IsArray(node) ? node->child : NULL;
         item && tl_span_next(text, &m); item = item->next)
        if (!list_value(w, item, m.value))
            return false;
    const char *name = cJSON_GetStringValue(node);
    return !name || !*name || w->sink(w->user, name, text);
}

static bool list_member(const walk *w, const cJSON *object, const char *key)
{
    const cJSON *member = tl_json_get(object, key);
    return !member || list_value(w, member, tl_span_in(w->json, object, key));
}

static bool is_path_field(const cJSON *field)
{
    return strstr(tl_json_text(field, "__type", ""), "FilePath") != NULL;
}

static bool holds_paths(const cJSON *object, const cJSON *member)
{
    static const char *const paths[] = {"relPath", "bgRelPath", "__tilesetRelPath", NULL};
    static const char *const values[] = {"__value", "realEditorValues", "defaultOverride", NULL};
    const char *key = member->string;
    if (cJSON_IsString(member) && !strcmp(key, "externalRelPath"))
        return !tl_json_get(object, "pxWid"); /* an enum's, and not a level's */
    return (cJSON_IsString(member) && tl_find_word(key, paths) >= 0) ||
           ((member->child || cJSON_IsString(member)) && tl_find_word(key, values) >= 0 &&
            is_path_field(object));
}

static bool list_tree(const walk *w, const cJSON *node)
{
    for (const cJSON *item = node ? node->child : NULL; item; item = item->next) {
        const char *key = item->string ? item->string : "";
        /* Tiles are most of a project, and name nothing. Of a key that stands twice, the first
         * counts. */
        const bool descends =
            item->child && strcmp(key, "gridTiles") != 0 && strcmp(key, "autoLayerTiles") != 0;
        if (*key && holds_paths(node, item) && item == tl_json_get(node, key)
                ? !list_member(w, node, key)
                : descends && !list_tree(w, item))
            return false;
    }
    return true;
}

/* The table of contents repeats the fields of entities, without their types. */
static bool list_contents(const walk *w, const cJSON *entry)
{
    const cJSON *d = tl_ldtk_first(tl_json_get(w->json->root, "defs"), "entities");
    while (d &&
           strcmp(tl_json_text(d, "identifier", ""), tl_json_text(entry, "identifier", "")) != 0)
        d = d->next;
    for (const cJSON *field = tl_ldtk_first(d, "fieldDefs"); field; field = field->next)
        for (const cJSON *e = is_path_field(field) ? tl_ldtk_first(entry, "instancesData") : NULL;
             e; e = e->next)
            if (!list_member(w, tl_json_get(e, "fields"), tl_json_text(field, "identifier", "")))
                return false;
    return true;
}

bool tl_ldtk_list_paths(const tl_json *json, tl_ldtk_path_sink *sink, void *user)
{
    const walk w = {json, sink, user};
    for (const cJSON *entry = tl_ldtk_first(json->root, "toc"); entry; entry = entry->next)
        if (!list_contents(&w, entry))
            return false;
    return list_tree(&w, json->root);
}

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    const char *project; /* its path, beside which all others start */
    bool opens_levels;
} guarding;

static bool guard_path(void *user, const char *name, TL_UNUSED tl_span string)
{
    const guarding *g = user;
    const char *path = tl_path_beside(g->ctx, g->pool, g->project, name);
    return path && tl_guard_name(g->ctx, path, false);
}

/* The project repeats a level's background, so the level's own file is mostly needed only for its
 * fields. It is no input of the run: it has a context of its own, and its faults do not count. */
static bool guard_level_file(guarding *g, const cJSON *level)
{
    const char *name = tl_json_text(level, "externalRelPath", "");
    const char *path = tl_path_beside(g->ctx, g->pool, g->project, name);
    tl_context aside = {0};
    TL_OWNED(tl_input) input = {0};
    TL_OWNED(tl_json) json = {0};
    if (!path || (*name && !tl_guard_name(g->ctx, path, false)))
        return false;
    if (!*name || !g->opens_levels || !tl_is_file(path))
        return true;
    if (tl_input_open(&aside, path, &input) && input.size &&
        (!tl_json_get(level, "bgRelPath") || memmem(input.bytes, input.size, "FilePath", 8)) &&
        tl_ldtk_parse(&aside, &input, &json))
        return tl_ldtk_list_paths(&json, guard_path, g);
    return aside.error.status != TL_NO_MEMORY || tl_no_memory(g->ctx);
}

static bool guard_levels(guarding *g, const cJSON *world)
{
    bool ok = true;
    for (const cJSON *level = tl_ldtk_first(world, "levels"); ok && level; level = level->next)
        ok = guard_level_file(g, level);
    for (const cJSON *inner = tl_ldtk_first(world, "worlds"); ok && inner; inner = inner->next)
        ok = guard_levels(g, inner);
    return ok;
}

bool tl_ldtk_guard_files(const tl_reading *reading, const tl_ldtk_project *project)
{
    /* Levels that are read tell the guard themselves. */
    const bool all_read =
        reading->options->worlds && !reading->options->level && !tl_ldtk_is_level_file(project);
    TL_OWNED(tl_pool) pool = {0};
    guarding g = {reading->ctx, &pool, project->path, !all_read};
    const tl_json *json = tl_ldtk_defs_json(project);
    return !tl_root_context(reading->ctx)->guard ||
           (tl_ldtk_list_paths(json, guard_path, &g) && guard_levels(&g, json->root));
}

/* An LDtk project: which levels it has, where they lie, and which files hold them. */
#include "ldtk/level.h"

static const char *const bulk_keys[] = {"intGridCsv", NULL};

typedef struct {
    tl_reading *reading;
    tl_json json;
    tl_input defs_input; /* the project, if only a level's own file is being read */
    tl_json defs_json;
    const char *path; /* of the project */
    tl_buffer entries;
    int64_t bottom; /* of the worlds so far */
} project;

typedef struct {
    const project *project;
    const cJSON *node;
    int64_t depth;
    size_t order;
} level_source;

/* A linear layout stores no places. */
static bool add_level(project *p, const cJSON *world, const cJSON *node, tl_box *before)
{
    tl_context *ctx = p->reading->ctx;
    const char *layout = tl_json_text(world, "worldLayout", "");
    const char *prefix = world == p->json.root ? "" : tl_json_text(world, "identifier", "");
    level_source *source = tl_pool_alloc(ctx, &p->reading->pool, 1, sizeof *source);
    tl_world_entry entry = {tl_pool_printf(ctx, &p->reading->pool, "%.200s%s%s", prefix,
                                           *prefix ? "/" : "",
                                           tl_json_text(node, "identifier", "")),
                            .place = tl_json_place(&p->json, node), .user = source,
                            .uid = tl_json_text(node, "iid", "")};
    int64_t width = 0;
    int64_t height = 0;
    if (!source || !entry.name)
        return false;
    *source = (level_source){p, node, 0, p->entries.size};
    if (!tl_json_int(&p->json, node, "worldX", INT32_MIN, INT32_MAX, &entry.x) ||
        !tl_json_int(&p->json, node, "worldY", INT32_MIN, INT32_MAX, &entry.y) ||
        !tl_json_int(&p->json, node, "worldDepth", INT32_MIN, INT32_MAX, &source->depth) ||
        !tl_json_int(&p->json, node, "pxWid", 0, INT32_MAX, &width) ||
        !tl_json_int(&p->json, node, "pxHei", 0, INT32_MAX, &height))
        return false;
    if (tl_after(layout, "Linear")) {
        entry.x = !strcmp(layout, "LinearHorizontal") ? before->right : 0;
        entry.y = !strcmp(layout, "LinearHorizontal") ? 0 : before->bottom;
    }
    *before = tl_box_around(*before, (tl_box){entry.x, entry.y, entry.x + width, entry.y + height});
    return tl_buffer_add(ctx, &p->entries, &entry, sizeof entry);
}

static int compare_depths(const void *first, const void *second)
{
    const level_source *a = ((const tl_world_entry *)first)->user;
    const level_source *b = ((const tl_world_entry *)second)->user;
    return TL_ORDER_THEN(a->depth, b->depth, a->order < b->order ? -1 : 1);
}

/* Each world of several goes below the one before. */
static bool add_world(project *p, const cJSON *world)
{
    size_t first = TL_ITEMS(p->entries, tl_world_entry);
    tl_box all = {0};
    for (const cJSON *node = tl_ldtk_first(world, "levels"); node; node = node->next)
        if (!add_level(p, world, node, &all))
            return false;
    size_t count = TL_ITEMS(p->entries, tl_world_entry) - first;
    int64_t shift = first ? p->bottom - all.top : 0;
    for (size_t i = first; i < first + count; i++)
        TL_ITEM(p->entries, tl_world_entry, i).y += shift;
    if (count)
        qsort(&TL_ITEM(p->entries, tl_world_entry, first), count, sizeof(tl_world_entry),
              compare_depths);
    p->bottom = all.bottom + shift;
    return true;
}

/* LDtk keeps the levels of NAME.ldtk in the folder NAME. */
static bool find_project(project *p)
{
    tl_reading *reading = p->reading;
    const char *folder = tl_path_beside(reading->ctx, &reading->pool, reading->input->path, "");
    const char *above = folder ? tl_path_join(reading->ctx, &reading->pool, folder, "../") : NULL;
    char *name = above ? tl_path_from(reading->ctx, &reading->pool, above, folder) : NULL;
    if (!name || !(p->path = tl_pool_printf(reading->ctx, &reading->pool, "%s%.*s.ldtk", above,
                                            (int)strcspn(name, "/"), name)))
        return false;
    return !reading->input->path || !tl_is_file(p->path) ||
           (tl_input_open(reading->ctx, p->path, &p->defs_input) &&
            tl_json_parse(reading->ctx, &p->defs_input, bulk_keys, &p->defs_json));
}

/* Tiles and offsets have had their present form since LDtk 0.5. */
static bool is_too_old(const cJSON *root)
{
    const char *minor = tl_after(tl_json_text(root, "jsonVersion", ""), "0.");
    return minor ? strtol(minor, NULL, 10) < 5 : cJSON_IsNumber(tl_json_get(root, "jsonVersion"));
}

static bool list_levels(project *p)
{
    const cJSON *root = p->json.root;
    if (is_too_old(root))
        return tl_ldtk_too_old(&p->json, root);
    if (tl_json_get(root, "layerInstances"))
        return find_project(p) && add_level(p, root, root, &(tl_box){0});
    for (const cJSON *world = tl_ldtk_first(root, "worlds"); world; world = world->next)
        if (!add_world(p, world))
            return false;
    return add_world(p, root) &&
           (p->entries.size || tl_fail(p->json.ctx, tl_in(p->json.name),
                                       "there are no levels; check that this is an LDtk project"));
}

static tl_map *load_level(tl_context *ctx, const tl_world_entry *entry,
                          const tl_read_options *options)
{
    const level_source *source = entry->user;
    const project *p = source->project;
    const cJSON *node = source->node;
    const cJSON *root = p->defs_json.root ? p->defs_json.root : p->json.root;
    tl_ldtk_level level = {ctx, {0}, p->json, tl_json_get(root, "defs"), p->path, true};
    level.json.ctx = ctx;
    const char *name = tl_json_text(node, "externalRelPath", NULL);
    tl_input input = {0};
    bool ok = true;
    if (name && !cJSON_IsArray(tl_json_get(node, "layerInstances"))) {
        const char *path = tl_path_beside(ctx, &level.pool, p->path, name);
        level.json.root = NULL;
        level.lines = false;
        ok = path &&
             (tl_is_file(path) || !tl_path_exists(path) ||
              tl_fail(ctx, entry->place, "the level %s is no file; correct the path", path)) &&
             (tl_input_open(ctx, path, &input) || tl_blame(ctx, entry->place)) &&
             tl_json_parse(ctx, &input, bulk_keys, &level.json);
        node = level.json.root;
    }
    ok = ok && tl_ldtk_read_level(&level, p->json.name, node, options->shelf);
    if (!level.lines)
        tl_json_free(&level.json);
    tl_input_free(&input);
    tl_pool_free(&level.pool);
    if (!ok)
        tl_map_free(level.map);
    return ok ? level.map : NULL;
}

bool tl_ldtk_read(tl_reading *reading)
{
    project p = {reading, .path = reading->input->path};
    bool ok =
        tl_json_parse(reading->ctx, reading->input, bulk_keys, &p.json) && list_levels(&p) &&
        tl_ldtk_guard_files(reading, p.path, p.defs_json.root ? p.defs_json.root : p.json.root) &&
        tl_read_world(reading, p.entries.data, TL_ITEMS(p.entries, tl_world_entry), load_level);
    tl_json_free(&p.json);
    tl_json_free(&p.defs_json);
    tl_input_free(&p.defs_input);
    tl_buffer_free(&p.entries);
    return ok;
}

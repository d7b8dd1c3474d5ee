/* An LDtk project: which levels it has, where they lie, and which files hold them. */
#include "ldtk/ldtk.h"
#include "ldtk/level.h"

bool tl_ldtk_parse(tl_context *ctx, const tl_input *input, tl_json *json)
{
    static const char *const bulk_keys[] = {"intGridCsv", "autoLayerTiles", "{}", "gridTiles", "{}",
                                            NULL};
    return tl_json_parse(ctx, input, bulk_keys, json);
}

/* A linear layout stores no places. */
static bool add_level(tl_ldtk_project *p, const cJSON *world, const cJSON *node, tl_box *before)
{
    tl_context *ctx = p->json.ctx;
    const char *layout = tl_json_text(world, "worldLayout", "");
    const char *prefix = world == p->json.root ? "" : tl_json_text(world, "identifier", "");
    tl_ldtk_entry *source = tl_pool_alloc(ctx, &p->pool, 1, sizeof *source);
    tl_world_entry entry = {tl_pool_printf(ctx, &p->pool, "%.200s%s%s", prefix, *prefix ? "/" : "",
                                           tl_json_text(node, "identifier", "")),
                            .place = tl_json_place(&p->json, node), .user = source,
                            .uid = tl_json_text(node, "iid", "")};
    int64_t width = 0;
    int64_t height = 0;
    if (!source || !entry.name)
        return false;
    *source = (tl_ldtk_entry){p, world, node, .order = p->entries.size};
    if (node != world && !cJSON_IsArray(tl_json_get(node, "layerInstances")))
        source->file = tl_json_text(node, "externalRelPath", NULL);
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
    source->box = (tl_box){entry.x, entry.y, entry.x + width, entry.y + height};
    *before = tl_box_around(*before, source->box);
    return tl_buffer_add(ctx, &p->entries, &entry, sizeof entry);
}

static int compare_depths(const void *first, const void *second)
{
    const tl_ldtk_entry *a = ((const tl_world_entry *)first)->user;
    const tl_ldtk_entry *b = ((const tl_world_entry *)second)->user;
    return TL_ORDER_THEN(a->depth, b->depth, a->order < b->order ? -1 : 1);
}

/* Each world of several goes below the one before. */
static bool add_world(tl_ldtk_project *p, const cJSON *world)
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
static bool find_project(tl_ldtk_project *p)
{
    tl_context *ctx = p->json.ctx;
    const char *folder = tl_path_beside(ctx, &p->pool, p->input.path, "");
    const char *above = folder ? tl_path_join(ctx, &p->pool, folder, "../") : NULL;
    char *name = above ? tl_path_from(ctx, &p->pool, above, folder) : NULL;
    if (!name || !(p->path = tl_pool_printf(ctx, &p->pool, "%s%.*s.ldtk", above,
                                            (int)strcspn(name, "/"), name)))
        return false;
    return !p->input.path || !tl_is_file(p->path) ||
           (tl_input_open(ctx, p->path, &p->defs_input) &&
            tl_ldtk_parse(ctx, &p->defs_input, &p->defs_json));
}

/* Tiles and offsets have had their present form since LDtk 0.5. */
static bool is_too_old(const cJSON *root)
{
    const char *minor = tl_after(tl_json_text(root, "jsonVersion", ""), "0.");
    return minor ? strtol(minor, NULL, 10) < 5 : cJSON_IsNumber(tl_json_get(root, "jsonVersion"));
}

static bool list_levels(tl_ldtk_project *p)
{
    const cJSON *root = p->json.root;
    if (is_too_old(root))
        return tl_ldtk_too_old(&p->json, root);
    if (tl_ldtk_is_level_file(p))
        return find_project(p) && add_level(p, root, root, &(tl_box){0});
    for (const cJSON *world = tl_ldtk_first(root, "worlds"); world; world = world->next)
        if (!add_world(p, world))
            return false;
    return add_world(p, root) &&
           (p->entries.size || p->grid ||
            tl_fail(p->json.ctx, tl_in(p->json.name),
                    "there are no levels; check that this is an LDtk project"));
}

static void free_project(tl_ldtk_project *p)
{
    tl_json_free(&p->json);
    tl_json_free(&p->defs_json);
    tl_input_free(&p->input);
    tl_input_free(&p->defs_input);
    TL_FREE_BUFFERS(&p->entries, &p->rules);
    tl_pool_free(&p->pool);
    free(p);
}

static void drop_text(tl_ldtk_level *level)
{
    if (level->input.bytes)
        tl_json_free(&level->json);
    tl_input_free(&level->input);
}

static void free_origin(tl_origin *origin)
{
    tl_ldtk_level *level = (tl_ldtk_level *)origin;
    drop_text(level);
    tl_pool_free(&level->pool);
    if (level->owns_project)
        free_project(level->project);
    free(level);
}

static double cell_size(const tl_map *map, uint32_t stratum)
{
    const tl_ldtk_level *level = (const tl_ldtk_level *)map->store->origin;
    for (size_t i = 0; i < level->layer_count; i++)
        if (level->layers[i].stratum_id == map->strata[stratum].id)
            return (double)level->layers[i].grid.cell;
    return (double)level->ground.cell;
}

static tl_ldtk_level *new_origin(tl_context *ctx, tl_ldtk_project *p)
{
    tl_ldtk_level *level = tl_alloc(ctx, 1, sizeof *level);
    if (!level)
        return NULL;
    *level = (tl_ldtk_level){
        {free_origin, tl_ldtk_follow_cells, tl_ldtk_check, tl_ldtk_find_repeats, cell_size},
        p,
        .ctx = ctx,
        .json = p->json,
        .defs = tl_json_get(tl_ldtk_defs_json(p)->root, "defs"),
        .lines = true};
    level->json.ctx = ctx;
    return level;
}

bool tl_is_ldtk(const tl_map *map)
{
    return map->store->origin && map->store->origin->free == free_origin;
}

bool tl_names_ldtk(const char *format, const char *path)
{
    static const char *const extensions[] = {".ldtk", ".ldtkl", NULL};
    return format ? tl_same_word(format, "ldtk")
                  : path && tl_find_word(tl_path_extension(path), extensions) >= 0;
}

bool tl_ldtk_take_text(tl_ldtk_level *level, tl_input *text)
{
    drop_text(level);
    level->input = *text;
    level->lines = false;
    const bool ok = tl_ldtk_parse(level->ctx, &level->input, &level->json);
    level->node = level->json.root;
    return ok;
}

static bool open_level(tl_ldtk_level *level, const tl_world_entry *entry)
{
    tl_context *ctx = level->ctx;
    if (!level->node)
        return tl_ldtk_new_level(level, entry->name);
    if (!level->entry->file)
        return true;
    const char *path = tl_path_beside(ctx, &level->pool, level->project->path, level->entry->file);
    tl_input text = {0};
    return path &&
           (tl_is_file(path) || !tl_path_exists(path) ||
            tl_fail(ctx, entry->place, "the level %s is no file; correct the path", path)) &&
           (tl_input_open(ctx, path, &text) || tl_blame(ctx, entry->place)) &&
           tl_ldtk_take_text(level, &text);
}

/* Gives the level's map, which owns the level. Frees both unless all is `ready` and goes well. */
static tl_map *finish_level(tl_ldtk_level *level, bool ready, tl_shelf *shelf)
{
    if (!ready || !tl_ldtk_read_level(level, level->project->json.name, shelf)) {
        tl_map_free(level->map);
        free_origin(&level->origin);
        return NULL;
    }
    for (size_t i = 0; i < level->layer_count; i++)
        level->layers[i].due = level->reworded;
    level->map->store->origin = &level->origin;
    return level->map;
}

tl_map *tl_ldtk_read_again(const tl_ldtk_level *level, tl_input *text)
{
    tl_ldtk_level *again = new_origin(level->ctx, level->project);
    if (!again) {
        tl_input_free(text);
        return NULL;
    }
    again->entry = level->entry;
    again->reworded = true;
    return finish_level(again, tl_ldtk_take_text(again, text), NULL);
}

static tl_map *load_level(tl_context *ctx, const tl_world_entry *entry,
                          const tl_read_options *options)
{
    tl_ldtk_entry *source = (tl_ldtk_entry *)entry->user;
    tl_ldtk_project *p = source->project;
    tl_ldtk_level *level = new_origin(ctx, p);
    if (!level)
        return NULL;
    level->entry = source;
    level->node = source->node;
    const bool ready =
        open_level(level, entry) && (!p->grid || tl_ldtk_give_grid(level, p->grid_layer, p->grid));
    tl_map *map = finish_level(level, ready, options->shelf);
    source->level = map ? level : NULL;
    return map;
}

/* The world that a new level goes into: the only one, or that before the slash. */
static const cJSON *world_for(const tl_ldtk_project *p, const char *name)
{
    const cJSON *world = tl_ldtk_first(p->json.root, "worlds");
    if (!strchr(name, '/'))
        return !world ? p->json.root : world->next ? NULL : world;
    for (; world; world = world->next) {
        const char *rest = tl_after(name, tl_json_text(world, "identifier", ""));
        if (rest && rest + 1 == tl_path_name(name))
            break;
    }
    return world;
}

/* Lists the level of that name, unless the project has it. */
static bool need_level(tl_ldtk_project *p, const char *name)
{
    tl_context *ctx = p->json.ctx;
    for (size_t i = 0; i < TL_ITEMS(p->entries, tl_world_entry); i++) {
        const char *known = TL_ITEM(p->entries, tl_world_entry, i).name;
        if (tl_same_word(name, known) || tl_same_word(name, tl_path_name(known)))
            return true;
    }
    const char *own = tl_path_name(name);
    const cJSON *world = world_for(p, name);
    if (tl_ldtk_is_level_file(p))
        return true;
    if (!cJSON_IsArray(tl_json_get(world, "levels")))
        return tl_bad_call(ctx,
                           "nothing tells which world is to get the level \"%s\"; give "
                           "tl_read_options.level as WORLD/LEVEL",
                           name);
    if (!*own || own[strspn(own, TL_WORD_CHARACTERS)] || strchr(own, '-') ||
        strchr("0123456789", *own))
        return tl_bad_call(ctx,
                           "LDtk takes no level called \"%s\"; use letters, digits and _, and "
                           "start with a letter",
                           own);
    tl_ldtk_entry *source = tl_pool_alloc(ctx, &p->pool, 1, sizeof *source);
    const tl_world_entry entry = {tl_pool_copy(ctx, &p->pool, name), .place = tl_in(p->json.name),
                                  .user = source};
    const char *folder = tl_path_stem(ctx, &p->pool, p->json.name);
    if (!source || !entry.name || !folder)
        return false;
    *source = (tl_ldtk_entry){p, world};
    return (!tl_json_flag(p->json.root, "externalLevels") ||
            (source->file = tl_pool_printf(ctx, &p->pool, "%s/%s.ldtkl", folder, own))) &&
           tl_buffer_add(ctx, &p->entries, &entry, sizeof entry);
}

/* The project takes over the input, whose names may not last. */
static bool open_project(tl_reading *reading, tl_ldtk_project *p)
{
    tl_context *ctx = reading->ctx;
    tl_input *input = &p->input;
    *input = *reading->input;
    reading->input->bytes = NULL;
    reading->input->mapped = false;
    if (!(input->name = tl_pool_copy(ctx, &p->pool, input->name)) ||
        (input->path && !(input->path = tl_pool_copy(ctx, &p->pool, input->path))))
        return false;
    p->path = input->path;
    const char *wanted = reading->options->level;
    return tl_ldtk_parse(ctx, input, &p->json) && list_levels(p) &&
           (!p->grid || !wanted || need_level(p, wanted));
}

static bool read_project(tl_reading *reading, const char *layer, const tl_map *grid)
{
    tl_ldtk_project *p = tl_alloc(reading->ctx, 1, sizeof *p);
    if (!p)
        return false;
    p->grid = grid;
    p->grid_layer = layer;
    tl_ldtk_level *top = NULL;
    if (open_project(reading, p) && tl_ldtk_guard_files(reading, p) &&
        tl_read_world(reading, p->entries.data, TL_ITEMS(p->entries, tl_world_entry), load_level))
        top = reading->map->part_count ? new_origin(reading->ctx, p)
                                       : tl_ldtk_level_of(reading->ctx, reading->map);
    if (!top) {
        free_project(p);
        return false;
    }
    top->owns_project = true;
    top->map = reading->map;
    reading->map->store->origin = &top->origin;
    return true;
}

bool tl_ldtk_read(tl_reading *reading)
{
    return read_project(reading, NULL, NULL);
}

tl_map *tl_ldtk_load_with_grid(tl_context *ctx, const char *path, const tl_read_options *options,
                               const char *layer, const tl_map *grid)
{
    TL_OWNED(tl_input) input = {0};
    tl_read_options one = *options;
    one.worlds = false;
    tl_reading reading = {ctx, &input, &one};
    if (!tl_input_open(ctx, path, &input))
        return NULL;
    if (options->name)
        input.name = input.path = options->name;
    if (read_project(&reading, layer, grid) && tl_ldtk_renew(tl_ldtk_level_of(ctx, reading.map)))
        return reading.map;
    tl_map_free(reading.map);
    return NULL;
}

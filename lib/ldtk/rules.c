/* Giving a level's layers the tiles of the project's rules. */
#include "base/parallel.h"
#include "ldtk/ldtk.h"
#include "ldtk/level.h"

enum { MOST_CELLS = 1 << 26 };

typedef struct {
    const cJSON *definition;
    const tl_ldtk_rule *rules;
    size_t count;
} rule_list;

bool tl_ldtk_need_rules(tl_context *ctx, tl_ldtk_project *p)
{
    tl_json json = *tl_ldtk_defs_json(p);
    json.ctx = ctx;
    const cJSON *d = tl_ldtk_first(tl_json_get(json.root, "defs"), "layers");
    for (size_t i = 0; d; d = d->next, i++) {
        rule_list list = {d};
        if (i == TL_ITEMS(p->rules, rule_list) &&
            (!tl_ldtk_read_rules(&json, &p->pool, d, &list.rules, &list.count) ||
             !tl_buffer_add(ctx, &p->rules, &list, sizeof list)))
            return false;
    }
    return true;
}

/* The layer whose definition's uid `node` has under `key`; or NULL. */
static const tl_ldtk_layer *layer_named_by(const tl_ldtk_level *level, const cJSON *node,
                                           const char *key)
{
    for (size_t i = 0; i < level->layer_count; i++)
        if (tl_ldtk_uid(level->layers[i].node, "layerDefUid") == tl_ldtk_uid(node, key))
            return &level->layers[i];
    return NULL;
}

const tl_ldtk_layer *tl_ldtk_source(const tl_ldtk_level *level, const tl_ldtk_layer *layer)
{
    const cJSON *d = layer->definition;
    const tl_ldtk_layer *source = tl_ldtk_is(layer->node, "AutoLayer")
                                      ? layer_named_by(level, d, "autoSourceLayerDefUid")
                                      : layer;
    return source && tl_ldtk_is(source->node, "IntGrid") &&
                   cJSON_IsArray(tl_json_get(d, "autoRuleGroups")) &&
                   tl_ldtk_definition(level, "tilesets", layer->node, "__tilesetDefUid")
               ? source
               : NULL;
}

static bool check_size(const tl_ldtk_level *level, const tl_ldtk_layer *layer)
{
    const tl_map *map = level->map;
    return (map->width == level->columns && map->height == level->rows) ||
           tl_fail(level->ctx, tl_json_place(&level->json, layer->node),
                   "the level has changed its size since it was read; read it with "
                   "tl_map_load_with_grid");
}

bool tl_ldtk_present_values(const tl_ldtk_level *level, const tl_ldtk_layer *layer,
                            tl_buffer *values, bool *changed)
{
    const tl_map *map = level->map;
    const tl_ldtk_grid *g = &layer->grid;
    const uint32_t factor = (uint32_t)(g->cell / level->ground.cell);
    const uint32_t width = (uint32_t)TL_MIN(g->width * factor, map->width);
    TL_FREED uint32_t *row = tl_alloc(level->ctx, width, sizeof *row);
    *changed = false;
    if (!row || !check_size(level, layer) ||
        !tl_ldtk_scan_values(&level->json, layer->node, g, values))
        return false;
    for (uint32_t y = 0; y < TL_MIN(g->height * factor, map->height); y++) {
        uint32_t *own = (uint32_t *)values->data + y / factor * g->width;
        tl_map_codes(map, layer->number, 0, y, width, row);
        if (factor == 1 && !memcmp(own, row, width * sizeof *row))
            continue;
        for (uint32_t x = 0; x < width; x++) {
            if (own[x / factor] == row[x])
                continue;
            if (x % factor || y % factor)
                return tl_fail(level->ctx, tl_json_place(&level->json, layer->node),
                               "a cell of layer \"%s\" is %ux%u of the map's, but those at %u,%u "
                               "differ; give them one value",
                               tl_ldtk_name(layer->node), factor, factor, x - x % factor,
                               y - y % factor);
            own[x / factor] = row[x];
            *changed = true;
        }
    }
    return true;
}

static bool lists(const cJSON *list, const cJSON *wanted)
{
    for (const cJSON *item = cJSON_IsArray(list) ? list->child : list; item;
         item = cJSON_IsArray(list) ? item->next : NULL)
        if (cJSON_Compare(item, wanted, true))
            return true;
    return false;
}

/* A group with biomes goes by the level's field, and an optional one by the layer's choice. */
static bool applies(const tl_ldtk_level *level, const tl_ldtk_layer *layer, const cJSON *group)
{
    const bool active = !cJSON_IsFalse(tl_json_get(group, "active"));
    const cJSON *biome = tl_ldtk_first(group, "requiredBiomeValues");
    const cJSON *field = active && biome ? tl_ldtk_first(level->node, "fieldInstances") : NULL;
    while (field && tl_ldtk_uid(field, "defUid") != tl_ldtk_uid(layer->definition, "biomeFieldUid"))
        field = field->next;
    if (!field)
        return (active && !tl_json_flag(group, "isOptional")) ||
               lists(tl_json_get(layer->node, "optionalRules"), tl_json_get(group, "uid"));
    const bool needs_all = tl_json_flag(group, "biomeRequirementMode");
    while (biome && lists(tl_json_get(field, "__value"), biome) == needs_all)
        biome = biome->next;
    return needs_all == !biome;
}

static bool choose_rules(const tl_ldtk_level *level, const tl_ldtk_layer *layer, tl_buffer *chosen)
{
    const rule_list *list = level->project->rules.data;
    while (list->definition != layer->definition)
        list++;
    bool wanted = false;
    for (const tl_ldtk_rule *rule = list->rules; rule < list->rules + list->count; rule++) {
        if (rule == list->rules || rule->group != rule[-1].group)
            wanted = applies(level, layer, rule->group);
        if (wanted && !tl_buffer_add(level->ctx, chosen, &rule, sizeof(tl_ldtk_rule *)))
            return false;
    }
    return true;
}

static bool read_definitions(const tl_ldtk_level *level, const tl_ldtk_layer *layer,
                             tl_ldtk_run *run)
{
    const cJSON *tileset = tl_ldtk_definition(level, "tilesets", layer->node, "__tilesetDefUid");
    tl_json json = *tl_ldtk_defs_json(level->project);
    json.ctx = level->ctx;
    int64_t spacing = 0;
    run->opaque = tl_json_text(tl_json_get(tileset, "cachedPixelData"), "opaqueTiles", "");
    if (!tl_json_need_int(&json, tileset, "__cWid", 1, TL_MAX_SIDE, &run->columns) ||
        !tl_json_need_int(&json, tileset, "tileGridSize", 1, TL_MAX_SIDE, &run->pitch) ||
        !tl_json_int(&json, tileset, "padding", 0, TL_MAX_SIDE, &run->padding) ||
        !tl_json_int(&json, tileset, "spacing", 0, TL_MAX_SIDE, &spacing) ||
        !tl_json_number(&json, layer->definition, "tilePivotX", &run->pivot[0]) ||
        !tl_json_number(&json, layer->definition, "tilePivotY", &run->pivot[1]))
        return false;
    run->pitch += spacing;
    for (int axis = 0; axis < 2; axis++)
        run->pivot[axis] = TL_MIN(TL_MAX(run->pivot[axis], 0), 1);
    return true;
}

/* A layer may leave the cells to the tiles that were put by hand on another. */
static bool close_cells(const tl_ldtk_level *level, const tl_ldtk_layer *layer, tl_ldtk_run *run)
{
    const tl_ldtk_layer *other =
        layer_named_by(level, layer->definition, "autoTilesKilledByOtherLayerUid");
    TL_OWNED(tl_buffer) tiles = {0};
    if (other && !tl_ldtk_scan_tiles(&level->json, other->node, "gridTiles", &tiles))
        return false;
    for (size_t i = 0; i < TL_ITEMS(tiles, tl_ldtk_tile); i++) {
        const int32_t cell = TL_ITEM(tiles, tl_ldtk_tile, i).made[0];
        if (cell >= 0 && cell < run->width * run->height)
            run->closed[cell] = 1;
    }
    return true;
}

bool tl_ldtk_prepare_run(const tl_ldtk_level *level, const tl_ldtk_layer *layer, tl_ldtk_run *run,
                         tl_buffer *rules, tl_buffer *closed)
{
    const tl_ldtk_layer *source = tl_ldtk_source(level, layer);
    const tl_ldtk_grid *g = &layer->grid;
    *run = (tl_ldtk_run){tl_json_place(&level->json, layer->node),
                         .seed = layer->seed,
                         .width = g->width,
                         .height = g->height,
                         .cell = g->cell,
                         .values_width = source->grid.width,
                         .values_height = source->grid.height,
                         .value_definitions = tl_ldtk_first(source->definition, "intGridValues")};
    if (!tl_ldtk_need_rules(level->ctx, level->project) || !choose_rules(level, layer, rules))
        return false;
    if (!rules->size)
        return true;
    if (TL_MAX(g->width, run->values_width) * TL_MAX(g->height, run->values_height) > MOST_CELLS)
        return tl_fail(level->ctx, run->place,
                       "rules run on at most the limit of %d cells; split the level", MOST_CELLS);
    if (!tl_buffer_pad(level->ctx, closed, (size_t)(g->width * g->height)))
        return false;
    run->rules = rules->data;
    run->rule_count = TL_ITEMS(*rules, tl_ldtk_rule *);
    run->closed = closed->data;
    return read_definitions(level, layer, run) && close_cells(level, layer, run) &&
           (layer->seeded ||
            tl_json_int(&level->json, layer->node, "seed", INT32_MIN, UINT32_MAX, &run->seed));
}

bool tl_ldtk_make_tiles(const tl_ldtk_level *level, const tl_ldtk_layer *layer,
                        const tl_buffer *values, tl_buffer *tiles)
{
    TL_OWNED(tl_buffer) rules = {0};
    TL_OWNED(tl_buffer) closed = {0};
    tl_ldtk_run run;
    tiles->size = 0;
    if (!tl_ldtk_prepare_run(level, layer, &run, &rules, &closed))
        return false;
    run.values = values->data;
    return !run.rule_count || tl_ldtk_run_rules(level->ctx, &run, tiles);
}

bool tl_ldtk_lacks_project(const tl_ldtk_level *level)
{
    return tl_fail(level->ctx, tl_in(level->json.name),
                   "the rules of this level are in its project, which is not there; keep it as %s",
                   level->project->path);
}

bool tl_ldtk_check_without_rules(const tl_ldtk_level *level)
{
    bool ruled = false;
    for (size_t i = 0; !level->defs && i < level->layer_count; i++)
        ruled |= tl_ldtk_first(level->layers[i].node, "autoLayerTiles") != NULL;
    TL_OWNED(tl_buffer) values = {0};
    for (size_t i = 0; ruled && i < level->layer_count; i++) {
        bool changed = false;
        if (tl_ldtk_is(level->layers[i].node, "IntGrid") &&
            (!tl_ldtk_present_values(level, &level->layers[i], &values, &changed) ||
             (changed && !tl_ldtk_lacks_project(level))))
            return false;
    }
    return true;
}

bool tl_ldtk_renew(tl_ldtk_level *level)
{
    TL_OWNED(tl_buffer) values = {0};
    TL_OWNED(tl_buffer) tiles = {0};
    const tl_ldtk_layer *read = NULL;
    bool changed = false;
    for (tl_ldtk_layer *layer = level->layers; layer < level->layers + level->layer_count;
         layer++) {
        const tl_ldtk_layer *source = tl_ldtk_source(level, layer);
        if (!source)
            continue;
        if (source != read && !tl_ldtk_present_values(level, source, &values, &changed))
            return false;
        read = source;
        if (!changed && !layer->due && layer->shown == layer->saved)
            continue;
        if (!tl_ldtk_make_tiles(level, layer, &values, &tiles))
            return false;
        const uint64_t print = tl_ldtk_print(&tiles);
        if (print != layer->shown && !tl_ldtk_show_tiles(level, layer, &tiles))
            return false;
        layer->shown = print;
        layer->due = false;
    }
    return tl_ldtk_check_without_rules(level);
}

/* Edits may be bare codes, which are drawn only as tiles of the IntGrid's values. */
static bool name_values(tl_context *ctx, tl_map *map, const tl_ldtk_layer *layer)
{
    for (uint32_t y = 0; y < map->height; y++) {
        for (uint32_t x = 0; x < map->width; x++) {
            const tl_content c = tl_map_get(map, layer->number, x, y);
            if (c.code && !c.tile.art &&
                !tl_map_set(ctx, map, layer->number, x, y,
                            (tl_content){c.code, {layer->values_art, c.code}}))
                return false;
        }
    }
    return true;
}

bool tl_ldtk_follow_cells(tl_context *ctx, tl_map *map)
{
    tl_ldtk_level *level = tl_ldtk_level_of(ctx, map);
    for (size_t i = 0; i < level->layer_count; i++)
        if (level->layers[i].values_art && !name_values(ctx, map, &level->layers[i]))
            return false;
    return tl_ldtk_renew(level);
}

typedef struct {
    const tl_map *map;
    const uint32_t *seed;
} automapping;

static bool run_level(tl_context *ctx, void *user, TL_UNUSED unsigned worker, size_t part)
{
    const automapping *a = user;
    tl_ldtk_level *level = tl_ldtk_level_of(ctx, tl_part_of(a->map, part).map);
    for (tl_ldtk_layer *layer = level->layers; layer < level->layers + level->layer_count;
         layer++) {
        layer->due = true;
        if (a->seed && tl_ldtk_source(level, layer)) {
            layer->seeded = true;
            layer->seed = *a->seed;
        }
    }
    return (level->defs || tl_ldtk_lacks_project(level)) &&
           (!level->entry->file || tl_ldtk_is_outdated(level, NULL, &level->outdated)) &&
           tl_ldtk_renew(level);
}

bool tl_ldtk_automap(tl_context *ctx, tl_map *map, const uint32_t *seed)
{
    automapping a = {map, seed};
    const size_t count = tl_part_count(map);
    return tl_ldtk_need_rules(ctx, tl_ldtk_level_of(ctx, map)->project) &&
           tl_run_tasks(ctx, &(tl_tasks){count, tl_worker_count(ctx, count), &a, run_level});
}

bool tl_ldtk_check(tl_context *ctx, const tl_map *map)
{
    const tl_ldtk_level *first = NULL;
    const tl_ldtk_layer *stale = NULL;
    size_t count = 0;
    for (size_t part = 0; part < tl_part_count(map); part++) {
        const tl_ldtk_level *level = tl_ldtk_level_of(ctx, tl_part_of(map, part).map);
        if (level->outdated)
            return tl_fail(ctx, tl_in(level->json.name),
                           "%s does not follow the project's definitions; run the rules again",
                           level->map->name);
        for (size_t i = 0; i < level->layer_count; i++) {
            if (level->layers[i].shown != level->layers[i].saved && !count++) {
                first = level;
                stale = &level->layers[i];
            }
        }
    }
    return !stale || tl_fail(ctx, tl_json_place(&first->json, stale->node),
                             "%s: layer \"%s\" is not what the rules give%s; run the rules again",
                             first->map->name, tl_ldtk_name(stale->node),
                             count > 1 ? tl_phrase(", nor are %zu more", count - 1).text : "");
}

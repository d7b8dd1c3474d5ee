/* Choosing the rules for a map, and keeping those that were read. */
#include "jobs/automap_own.h"
#include "ldtk/ldtk.h"
#include "map/origin.h"
#include "rules/tiled.h"
#include "tiled/project.h"
#include <tileloom/automap.h>

typedef struct {
    const char *path;
    tl_rule_map *rules;
} loaded_rule_map;

struct tl_automapper {
    tl_automap_options options;
    tl_pool pool;
    tl_shelf *shelf;
    tl_buffer rule_maps;
    tl_own_automapper own;
};

tl_automapper *tl_automapper_new(tl_context *ctx, const tl_automap_options *options)
{
    tl_automapper *automapper = tl_alloc(ctx, 1, sizeof *automapper);
    if (!automapper)
        return NULL;
    automapper->options = *options;
    if ((automapper->shelf = tl_shelf_new(ctx)))
        return automapper;
    free(automapper);
    return NULL;
}

void tl_automapper_free(tl_automapper *automapper)
{
    if (!automapper)
        return;
    for (size_t i = 0; i < TL_ITEMS(automapper->rule_maps, loaded_rule_map); i++)
        tl_rule_map_free(TL_ITEM(automapper->rule_maps, loaded_rule_map, i).rules);
    tl_buffer_free(&automapper->rule_maps);
    tl_own_automapper_free(&automapper->own);
    tl_shelf_free(automapper->shelf);
    tl_pool_free(&automapper->pool);
    free(automapper);
}

static const tl_rule_map *rule_map_at(tl_context *ctx, tl_automapper *a, const char *path)
{
    for (size_t i = 0; i < TL_ITEMS(a->rule_maps, loaded_rule_map); i++)
        if (!strcmp(TL_ITEM(a->rule_maps, loaded_rule_map, i).path, path))
            return TL_ITEM(a->rule_maps, loaded_rule_map, i).rules;
    const loaded_rule_map loaded = {tl_pool_copy(ctx, &a->pool, path),
                                    tl_pool_alloc(ctx, &a->pool, 1, sizeof *loaded.rules)};
    if (!loaded.path || !loaded.rules)
        return NULL;
    if (tl_rule_map_load(ctx, loaded.path, a->shelf, loaded.rules) &&
        tl_buffer_add(ctx, &a->rule_maps, &loaded, sizeof loaded))
        return loaded.rules;
    tl_rule_map_free(loaded.rules);
    return NULL;
}

static bool run_tiled_rules(tl_context *ctx, tl_automapper *a, tl_map *map)
{
    TL_OWNED(tl_pool) pool = {0};
    TL_OWNED(tl_buffer) paths = {0};
    const char *path = a->options.rules;
    if (!path && !tl_find_tiled_rules(ctx, &pool, map->source, &path))
        return false;
    const tl_tiled_project *project = NULL;
    if (!path &&
        (!tl_tiled_find_project(ctx, a->shelf, map->source, &(tl_read_options){0}, &project) ||
         !tl_tiled_project_rules(ctx, project, &path)))
        return false;
    if (!path)
        return tl_fail(ctx, tl_in(map->source),
                       "there is no rules.txt beside it, and no project that names one; give "
                       "tl_automap_options.rules");
    if (!tl_list_rule_maps(ctx, &pool, path, map->source, &paths))
        return false;
    const size_t count = TL_ITEMS(paths, const char *);
    const tl_rule_map **all = tl_pool_alloc(ctx, &pool, count, sizeof(tl_rule_map *));
    for (size_t i = 0; all && i < count; i++)
        if (!(all[i] = rule_map_at(ctx, a, TL_ITEM(paths, const char *, i))))
            return false;
    if (all && !count)
        tl_warn(ctx, tl_in(path), "no rule map is listed for %s; check the filters",
                tl_path_name(map->source));
    return all && tl_run_rule_maps(ctx, all, count, a->options.seed, map);
}

bool tl_automap(tl_context *ctx, tl_automapper *automapper, tl_map *map)
{
    const tl_automap_options *options = &automapper->options;
    if (!options->rules && tl_is_ldtk(map))
        return tl_ldtk_automap(ctx, map, options->seeded ? &options->seed : NULL);
    return (tl_wants_own_rules(options, map) ? tl_run_own_rules(ctx, &automapper->own, options, map)
                                             : run_tiled_rules(ctx, automapper, map)) &&
           tl_map_follow_cells(ctx, map);
}

bool tl_automap_can_check_alone(const tl_automapper *automapper, const tl_map *ruled)
{
    return !automapper->options.rules && tl_is_ldtk(ruled);
}

/* Runs the rules over one map. */
#include "validate/check.h"
#include <tileloom/render.h>

enum { LARGEST_PICTURE = 4096 };

typedef enum { MAP_ONLY, TILESET, REACH } need;

static const struct {
    tl_rule_id rule;
    need needs;
    bool (*run)(tl_check *check);
} map_rules[] = {
    {TL_RULE_UNKNOWN_CODE, TILESET, tl_check_unknown_codes},
    {TL_RULE_OBJECT_OUTSIDE, MAP_ONLY, tl_check_objects_outside},
    {TL_RULE_OBJECT_BLOCKED, TILESET, tl_check_objects_blocked},
    {TL_RULE_UNREACHABLE_OBJECT, REACH, tl_check_unreachable_objects},
    {TL_RULE_FORBIDDEN_NEIGHBOURS, TILESET, tl_check_forbidden_neighbours},
    {TL_RULE_EQUAL_HEIGHT, TILESET, tl_check_equal_heights},
    {TL_RULE_GROUND_HOLE, TILESET, tl_check_ground_holes},
    {TL_RULE_BROKEN_OBJECT, TILESET, tl_check_broken_objects},
    {TL_RULE_UNREACHABLE_AREA, REACH, tl_check_unreachable_areas},
    {TL_RULE_ONE_WAY_TRAP, REACH, tl_check_one_way_traps},
    {TL_RULE_STARTS_DISCONNECTED, REACH, tl_check_starts_disconnected},
    {TL_RULE_DUPLICATE_OBJECT, MAP_ONLY, tl_check_duplicate_objects},
    {TL_RULE_NO_START, MAP_ONLY, tl_check_no_start},
    {TL_RULE_SPECK, TILESET, tl_check_specks},
};

static bool run_rules(tl_check *check)
{
    bool reach_sought = false;
    for (size_t i = 0; i < TL_COUNT(map_rules); i++) {
        need needs = map_rules[i].needs;
        if (!tl_rule_on(check->validator, map_rules[i].rule) ||
            (needs != MAP_ONLY && !check->tileset))
            continue;
        if (needs == REACH && !reach_sought && !tl_find_reach(check))
            return false;
        reach_sought |= needs == REACH;
        if (needs == REACH && !check->reach.plane)
            continue;
        if (!tl_begin_rule(check, map_rules[i].rule) || !map_rules[i].run(check))
            return false;
    }
    return true;
}

static bool check_cache(const tl_check *check, const char *path)
{
    tl_validator *validator = check->validator;
    tl_context *ctx = validator->ctx;
    tl_cache *cache = tl_cache_load(ctx, path, NULL);
    if (!cache)
        return tl_validator_take_error(validator);
    bool ok = !check->tileset || tl_cache_check(ctx, cache, check->map, check->tileset) ||
              (ctx->error.status == TL_INVALID &&
               tl_store_finding(validator, TL_RULE_STALE_CACHE, &ctx->error, 1, NULL, 0));
    tl_cache_free(cache);
    return ok;
}

/* A map's own pictures serve no other map, so their use is judged at once. */
static bool count_usage(const tl_check *check)
{
    tl_validator *validator = check->validator;
    if (!check->tileset->ini_path)
        return tl_check_unused_tiles(validator, check->tileset, &check->codes);
    validator->map_seen = true;
    for (unsigned layer = 0; layer < check->map->layer_count; layer++)
        for (unsigned code = 0; code < TL_CODES; code++)
            validator->used.used[layer][code] |= check->codes.used[layer][code];
    return true;
}

static bool draw_picture(const tl_check *check, tl_tileset *tileset, tl_output *out)
{
    const tl_map *map = check->map;
    tl_render_options options = {.marks = check->marks, .tolerant = true};
    if (map->width * tileset->tile_width > LARGEST_PICTURE ||
        map->height * tileset->tile_height > LARGEST_PICTURE)
        options.fit_width = options.fit_height = LARGEST_PICTURE;
    return tl_render_png(check->validator->ctx, map, tileset, &options, out);
}

static bool check_map(tl_check *check, tl_tileset *tileset, const tl_validate_options *options)
{
    tl_context *ctx = check->validator->ctx;
    const tl_map *map = check->map;
    check->hits = tl_pool_alloc(ctx, &check->pool, map->width, 1);
    if (!check->hits)
        return false;
    if (options->picture && tileset) {
        check->marks = tl_pool_alloc(ctx, &check->pool, map->height, map->width);
        if (!check->marks)
            return false;
    }
    for (unsigned layer = 0; layer < map->layer_count; layer++)
        tl_map_find_codes(map, layer, tl_map_bounds(map), &check->codes);
    if ((options->cache && !check_cache(check, options->cache)) || !run_rules(check))
        return false;
    return !tileset || (count_usage(check) &&
                        (!options->picture || draw_picture(check, tileset, options->picture)));
}

bool tl_validate_map(tl_validator *validator, const tl_map *map, tl_tileset *tileset,
                     const tl_validate_options *options)
{
    if (map->store->partial)
        return tl_bad_call(validator->ctx, "only a whole map can be checked; load all its rows");
    tl_check *check = tl_alloc(validator->ctx, 1, sizeof *check);
    if (!check)
        return false;
    check->validator = validator;
    check->map = map;
    check->tileset = tileset;
    size_t before = validator->findings.size;
    bool ok = check_map(check, tileset, options ? options : &(tl_validate_options){0}) &&
              tl_note_checked(validator, map->source, before);
    tl_pool_free(&check->pool);
    free(check);
    return ok;
}

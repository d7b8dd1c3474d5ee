/* Runs the rules over one map. */
#include "validate/check.h"

typedef enum { NOTHING, ANY_ART, OWN_ART, TILESET, START } need;

typedef struct {
    tl_rule_id rule;
    need needs;
    bool (*run)(tl_check *check);
} step;

static const step map_rules[] = {
    {TL_RULE_MISSING_FILE, NOTHING, tl_check_missing_files},
    {TL_RULE_UNCHECKED, NOTHING, tl_check_unknown_parts},
    {TL_RULE_UNKNOWN_CODE, OWN_ART, tl_check_free_tiles},
    {TL_RULE_UNKNOWN_CODE, ANY_ART, tl_check_unknown_codes},
    {TL_RULE_OBJECT_OUTSIDE, NOTHING, tl_check_objects_outside},
    {TL_RULE_OBJECT_BLOCKED, NOTHING, tl_check_objects_blocked},
    {TL_RULE_FORBIDDEN_NEIGHBOURS, ANY_ART, tl_check_forbidden_neighbours},
    {TL_RULE_MISSING_LAYER, NOTHING, tl_check_layers},
    {TL_RULE_BAD_PROPERTY, NOTHING, tl_check_properties},
    {TL_RULE_DUPLICATE_ID, NOTHING, tl_check_duplicate_ids},
    {TL_RULE_DANGLING_REFERENCE, NOTHING, tl_check_references},
    {TL_RULE_MERGE_CONFLICT, NOTHING, tl_check_conflicts},
    {TL_RULE_EQUAL_HEIGHT, TILESET, tl_check_equal_heights},
    {TL_RULE_GROUND_HOLE, ANY_ART, tl_check_ground_holes},
    {TL_RULE_BROKEN_OBJECT, TILESET, tl_check_broken_objects},
    {TL_RULE_DUPLICATE_OBJECT, NOTHING, tl_check_duplicate_objects},
    {TL_RULE_UNKNOWN_KIND, NOTHING, tl_check_unknown_kinds},
    {TL_RULE_UNPORTABLE_PATH, OWN_ART, tl_check_paths},
    {TL_RULE_UNDRAWABLE, ANY_ART, tl_check_drawing},
    {TL_RULE_SPECK, ANY_ART, tl_check_specks},
    {TL_RULES}};

static const step game_rules[] = {
    {TL_RULE_UNREACHABLE_OBJECT, START, tl_check_unreachable_objects},
    {TL_RULE_BROKEN_LINK, NOTHING, tl_check_links},
    {TL_RULE_LINK_BLOCKED, NOTHING, tl_check_links},
    {TL_RULE_DANGLING_REFERENCE, NOTHING, tl_check_links},
    {TL_RULE_UNPORTABLE_PATH, NOTHING, tl_check_link_cases},
    {TL_RULE_UNREACHABLE_AREA, START, tl_check_unreachable_areas},
    {TL_RULE_ONE_WAY_TRAP, START, tl_check_one_way_traps},
    {TL_RULE_STARTS_DISCONNECTED, START, tl_check_starts_disconnected},
    {TL_RULE_UNREACHABLE_MAP, NOTHING, tl_check_unreachable_map},
    {TL_RULE_NO_START, NOTHING, tl_check_no_start},
    {TL_RULE_UNCHECKED, NOTHING, tl_check_unchecked}, /* last: it asks what the others have said */
    {TL_RULES}};

static bool run_rules(tl_check *check, const step *steps)
{
    const tl_level *level = check->level;
    const bool met[] = {[NOTHING] = true,
                        [ANY_ART] = check->tileset || level->own_art,
                        [OWN_ART] = level->own_art,
                        [TILESET] = check->tileset,
                        [START] = level->first_start || level->has_arrival};
    bool ok = (check->hits = tl_pool_alloc(check->validator->ctx, &check->pool,
                                           level->projection.width, 1)) != NULL;
    for (; ok && steps->run; steps++)
        if (met[steps->needs] && tl_rule_on(check->validator, steps->rule))
            ok = tl_begin_rule(check, steps->rule) && (tl_map_waived(check) || steps->run(check));
    tl_buffer_free(&check->waivers);
    return ok;
}

bool tl_check_walked(tl_level *level)
{
    tl_check check = {&level->validator, level};
    bool ok = run_rules(&check, game_rules);
    tl_pool_free(&check.pool);
    return ok;
}

static bool check_cache(const tl_check *check, const char *path)
{
    tl_validator *validator = check->validator;
    tl_context *ctx = validator->ctx;
    tl_cache *cache = tl_cache_load(ctx, path, NULL);
    if (!cache)
        return tl_validator_take_error(validator);
    bool ok = !(check->tileset || check->map->own_art) ||
              tl_cache_check(ctx, cache, check->map, check->tileset) ||
              (ctx->error.status == TL_INVALID &&
               tl_store_message(validator, TL_RULE_STALE_CACHE, &ctx->error));
    tl_cache_free(cache);
    return ok;
}

/* A map's own pictures serve no other map, so their use is judged at once. */
static bool count_usage(const tl_check *check)
{
    tl_validator *validator = check->validator;
    bool ok = true;
    for (unsigned layer = 0; layer < check->map->layer_count; layer++) {
        for (uint32_t value = 1, number = 0; ok && value < check->used[layer].size; value++) {
            const tl_tile *tile =
                TL_ITEM(check->used[layer], bool, value)
                    ? tl_tileset_tile(check->tileset, layer,
                                      tl_layer_content(&check->map->layers[layer], value).code)
                    : NULL;
            ok = !tile || tl_intern_add(validator->ctx, &validator->used,
                                        (uint32_t[]){layer, tile->first_code}, &number);
        }
    }
    validator->map_seen = check->tileset->ini_path;
    if (validator->map_seen || !ok)
        return ok;
    ok = tl_check_unused_tiles(validator, check->tileset);
    tl_intern_clear(&validator->used);
    return ok;
}

/* No rule about a map's own art minds a value too many above the ground, which saves a pass. */
static bool find_values(const tl_check *check, unsigned layer)
{
    tl_context *ctx = check->validator->ctx;
    const tl_layer *l = &check->map->layers[layer];
    if (check->tileset || !layer || !l->palette)
        return tl_map_find_values(ctx, check->map, layer, tl_map_bounds(check->map),
                                  &check->used[layer]);
    void *flags = tl_buffer_grow(ctx, &check->used[layer], l->palette_size);
    return flags && memset(flags, true, l->palette_size);
}

static bool check_map(tl_check *check, const char *cache)
{
    tl_validator *validator = check->validator;
    for (unsigned layer = 0; layer < check->map->layer_count; layer++)
        if (!find_values(check, layer))
            return false;
    const tl_message *fault = check->folder->fault;
    if (fault)
        validator->ctx->error = *fault;
    /* Pictures break two rules, of which either may be off. */
    return (!fault || tl_take_obstacle(validator)) && (!cache || check_cache(check, cache)) &&
           (!check->level->own_art || tl_check_pictures(check)) && run_rules(check, map_rules) &&
           (check->tileset ? count_usage(check) : tl_count_art_usage(validator, check->map));
}

bool tl_inspect_map(tl_level *level, const tl_map *map, const tl_tileset *tileset,
                    const char *cache)
{
    static const tl_folder no_folder = {.depth = -1};
    tl_validator *validator = &level->validator;
    if (map->store->partial)
        return tl_bad_call(validator->ctx, "only a whole map can be checked; load all its rows");
    const tl_traits traits = tl_traits_of(map);
    const tl_folder *folder =
        traits.arranged && !traits.level ? tl_folder_of(validator, level->file) : &no_folder;
    if (!folder || !tl_level_survey(level, map, tileset, tileset || level->own_art, folder))
        return false;
    if (level->quiet)
        return true;
    tl_check check = {validator, level, .map = map, .tileset = tileset, .folder = folder};
    check.used = tl_pool_alloc(validator->ctx, &check.pool, map->layer_count, sizeof *check.used);
    bool ok = check.used && check_map(&check, cache);
    for (unsigned layer = 0; check.used && layer < map->layer_count; layer++)
        tl_buffer_free(&check.used[layer]);
    tl_pool_free(&check.pool);
    return ok;
}

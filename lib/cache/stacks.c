/* Version 1 of the cache: the stacks of transitions on the ground. */
#include "cache/cache.h"

#include "autotile/stack.h"
#include "map/plain.h"
#include "tileset/tileset.h"

uint64_t tl_heights_hash(const tl_tileset *tileset)
{
    tl_autotile_rules rules = tl_autotile_rules_of(tileset);
    uint64_t hash = TL_FNV_START;
    for (unsigned code = 0; code < TL_CODES; code++) {
        uint8_t entry[5] = {(uint8_t)code};
        tl_store32(entry + 1, (uint32_t)rules.height[code]);
        if (rules.present[code])
            hash = tl_fnv(hash, entry, sizeof entry);
    }
    return hash;
}

tl_stack tl_cached_stack(const tl_tlc *cache, uint32_t index)
{
    tl_stack stack = {0};
    const uint8_t *pair = NULL;
    for (uint32_t left = tl_tlc_stack(cache, index, &pair); left; left--, pair += 2)
        if (pair[1] < TL_OVERLAY_FRAMES)
            stack.overlays[stack.count++] = (tl_overlay){pair[0], pair[1]};
    return stack;
}

static bool add_table(tl_context *ctx, tl_cache_draft *draft, const tl_map *map,
                      const tl_stacker *stacker)
{
    const tl_stack *stacks = stacker->stacks.keys.data;
    size_t count = stacker->stacks.count;
    size_t overlays = 0;
    for (size_t i = 0; i < count; i++)
        overlays += stacks[i].count;
    if (overlays > UINT32_MAX)
        return tl_fail(ctx, tl_in(map->source),
                       "too many distinct stacks for a cache; split the map");
    uint8_t *starts = tl_draft_table(ctx, draft, 4 * (count + 1) + 2 * overlays);
    if (!starts)
        return false;
    uint8_t *pairs = starts + 4 * (count + 1);
    uint32_t start = 0;
    for (size_t i = 0; i < count; start += stacks[i++].count) {
        tl_store32(starts + 4 * i, start);
        memcpy(pairs + 2 * (size_t)start, stacks[i].overlays, 2 * (size_t)stacks[i].count);
    }
    tl_store32(starts + 4 * count, start);
    tl_store32((uint8_t *)draft->file.data + 20, (uint32_t)count);
    tl_store32((uint8_t *)draft->file.data + 40, start);
    return true;
}

bool tl_draft_stacks(tl_context *ctx, tl_cache_draft *draft, const tl_map *map,
                     const tl_tileset *tileset)
{
    if (!tl_tileset_check_codes(ctx, tileset, map, 0, tl_map_bounds(map), NULL))
        return false;
    tl_autotile_rules rules = tl_autotile_rules_of(tileset);
    tl_stacker stacker = {0};
    tl_pool pool = {0};
    tl_map ground = *map;
    ground.layer_count = 1;
    *draft = (tl_cache_draft){map->width, map->height};
    const tl_map *plain = tl_map_plain(ctx, &pool, &ground, &(tl_plain_target){0});
    uint32_t *row = plain ? tl_pool_alloc(ctx, &pool, map->width, sizeof *row) : NULL;
    bool ok = row && tl_stacker_start(ctx, &stacker, &rules);
    for (uint32_t y = 0; ok && y < map->height; y++)
        ok = tl_stacker_row(ctx, &stacker, plain, 0, y, map->width, row) &&
             tl_draft_row(ctx, draft, y, row, stacker.stacks.count);
    ok = ok && add_table(ctx, draft, map, &stacker);
    if (ok)
        tl_store64((uint8_t *)draft->file.data + 32, tl_heights_hash(tileset));
    tl_stacker_free(&stacker);
    tl_pool_free(&pool);
    return ok;
}

/* Telling whether a cache is stale. */
#include "cache/tlc.h"
#include "native/tlm.h"
#include "scene/scene.h"

/* What version 1 has in place of looks depends on the ground, on this, and on the rule. */
static uint64_t heights_hash(const tl_tileset *tileset)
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

/* A map's own art has no heights, and so its stacks are all empty. */
static const char *compare_stacks(const tl_tlc *view, const tl_map *map, const tl_tileset *ruling)
{
    if (map->part_count || map->grid.orientation != TL_ORTHOGONAL ||
        (ruling ? !tl_tileset_is_plain(ruling) : view->overlay_count > 0))
        return "a map and a tileset that need nothing but masks";
    if (view->width != map->width || view->height != map->height)
        return "a map of another size";
    return ruling && view->heights_hash != heights_hash(ruling) ? "other terrains or heights"
                                                                : NULL;
}

/* Looks depend on nearly everything, so the only sure test is to make them again. */
static bool compare_looks(tl_context *ctx, const tl_cache *cache, const tl_map *map,
                          const tl_tileset *tileset, unsigned scene_flags, const char **changed)
{
    /* Rows that were not read have not been checked, and nothing can be made of them. */
    if (!tl_tlm_check_rows(ctx, map, tl_map_bounds(map)))
        return false;
    struct tl_map_store checked = *map->store;
    tl_map whole = *map;
    checked.partial = false;
    whole.store = &checked;
    map = &whole;

    const tl_context before = *ctx;
    ctx->warn = NULL;
    ctx->progress = NULL;
    tl_cache *fresh =
        tl_cache_make_with(ctx, map, (tl_tileset *)tileset,
                           &(tl_cache_options){.lossy = true, .path = cache->path}, scene_flags);
    ctx->warn = before.warn;
    ctx->progress = before.progress;
    *changed = fresh && (fresh->file.size != cache->file.size ||
                         memcmp(fresh->file.bytes, cache->file.bytes, cache->file.size) != 0)
                   ? "other layers, tiles or pictures"
                   : NULL;
    bool ok = fresh != NULL;
    tl_cache_free(fresh);
    return ok;
}

bool tl_cache_check(tl_context *ctx, const tl_cache *cache, const tl_map *map,
                    const tl_tileset *tileset)
{
    const tl_tlc *view = &cache->view;
    const tl_tileset *ruling = tl_draws_own_art(map, tileset, false) ? NULL : tileset;
    const char *changed = view->version == 1 ? compare_stacks(view, map, ruling) : NULL;
    if (!changed && view->ground_hash != tl_map_ground_hash(map))
        changed = "other ground codes";
    if (!changed && ruling && view->transitions != ruling->transitions)
        changed = view->transitions ? "clockwise transitions" : "merged transitions";
    if (!changed && ruling && view->diagonals != ruling->diagonals)
        changed = "another setting of Diagonals";
    if (!changed && view->version > 1 &&
        (!compare_looks(ctx, cache, map, tileset, 0, &changed) ||
         (changed && !compare_looks(ctx, cache, map, tileset, TL_SCENE_FORMER_BOUNDS, &changed))))
        return false;
    return !changed || tl_fail(ctx, tl_in(cache->name),
                               "the cache is stale: it was made for %s; run tl-cache on %s again, "
                               "with this tileset and these tl_tileset.transitions",
                               changed, map->source);
}

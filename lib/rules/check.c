/* Whether a map already has the tiles that its rules give. Rules only ever add layers and arts at
 * the end, so the two maps number theirs alike. */
#include "map/origin.h"
#include <tileloom/automap.h>

static bool report(tl_context *ctx, const tl_map *map, const tl_stratum *s, size_t count,
                   const char *what, const char *where)
{
    return tl_fail(
        ctx, tl_at(map->source, s->line),
        "%s%slayer \"%s\" is not what the rules give, in %zu %s%s%s; run the rules again",
        map->name, *map->name ? ": " : "", s->name, count, what, TL_PLURAL(count), where);
}

static bool check_cells(tl_context *ctx, const tl_map *map, const tl_map *ruled, size_t index)
{
    const tl_stratum *s = &ruled->strata[index];
    const bool had = index < map->stratum_count;
    const int64_t left = map->grid.origin_x - ruled->grid.origin_x;
    const int64_t top = map->grid.origin_y - ruled->grid.origin_y;
    tl_hint where = {0};
    size_t count = 0;
    for (uint32_t y = 0; y < ruled->height; y++) {
        for (uint32_t x = 0; x < ruled->width; x++) {
            const bool inside =
                had && (uint64_t)(x - left) < map->width && (uint64_t)(y - top) < map->height;
            const tl_content pair[] = {
                tl_map_get(ruled, s->layer, x, y),
                inside ? tl_map_get(map, s->layer, (uint32_t)(x - left), (uint32_t)(y - top))
                       : (tl_content){0}};
            if (memcmp(&pair[0], &pair[1], sizeof *pair) != 0 && !count++)
                where = tl_phrase(" from %lld,%lld", (long long)x + ruled->grid.origin_x,
                                  (long long)y + ruled->grid.origin_y);
        }
    }
    return !count || report(ctx, map, s, count, "cell", where.text);
}

static bool check_stamps(tl_context *ctx, const tl_map *map, const tl_stratum *own,
                         const tl_stratum *ruled)
{
    const size_t both = TL_MIN(own->stamp_count, ruled->stamp_count);
    size_t count = TL_MAX(own->stamp_count, ruled->stamp_count) - both;
    for (size_t i = 0; i < both; i++) {
        const tl_stamp *a = &own->stamps[i];
        const tl_stamp *b = &ruled->stamps[i];
        count += a->x != b->x || a->y != b->y || a->opacity != b->opacity ||
                 memcmp(&a->tile, &b->tile, sizeof a->tile) != 0;
    }
    return !count || report(ctx, map, ruled, count, "tile", "");
}

bool tl_automap_check(tl_context *ctx, const tl_map *map, const tl_map *ruled)
{
    if (map == ruled && ruled->store->origin)
        return ruled->store->origin->check_saved(ctx, ruled);
    for (size_t i = 0; i < map->part_count; i++)
        if (!tl_automap_check(ctx, map->parts[i].map, ruled->parts[i].map))
            return false;
    for (size_t i = 0; !map->part_count && i < ruled->stratum_count; i++)
        if ((ruled->strata[i].kind == TL_TILE_LAYER && !check_cells(ctx, map, ruled, i)) ||
            (i < map->stratum_count && !check_stamps(ctx, map, &map->strata[i], &ruled->strata[i])))
            return false;
    return true;
}

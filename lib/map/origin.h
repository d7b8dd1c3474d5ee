/* What a map keeps of the project that it was read from, where that goes on to matter. */
#pragma once
#include "map/map.h"

/* Is told of something like "the uid 11", at its second place and its first. */
typedef bool tl_repeat_sink(void *user, const char *what, tl_place second, tl_place first);

typedef struct tl_origin {
    void (*free)(struct tl_origin *origin);
    bool (*follow_cells)(tl_context *ctx, tl_map *map);
    /* Fails if rules have given any layer other tiles than the project has saved. */
    bool (*check_saved)(tl_context *ctx, const tl_map *map);
    /* Finds the ids and names that stand twice in the project. Only its first map does so. */
    bool (*find_repeats)(tl_context *ctx, const tl_map *map, tl_repeat_sink *sink, void *user);
    /* In pixels, of the grid that one of the map's strata has in the project. */
    double (*cell_size)(const tl_map *map, uint32_t stratum);
} tl_origin;

/* After cells have changed: renews the tiles that the project's rules make of them. */
static inline bool tl_map_follow_cells(tl_context *ctx, tl_map *map)
{
    return !map->store->origin || map->store->origin->follow_cells(ctx, map);
}

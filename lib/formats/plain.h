/* A plain map is what the simple formats hold: at most TL_MAX_LAYERS layers of one-byte codes,
 * pictures that each fill a cell, and objects on cells with properties that are text, numbers or
 * booleans. */
#pragma once
#include "map/projection.h"

/* What a target is meant to carry, beside codes. */
enum { TL_CARRIES_OBJECTS = 1, TL_CARRIES_ART = 2, TL_CARRIES_FLIPS = 4 };

typedef struct {
    unsigned carries;
    /* Told of each thing that a plain map cannot hold, as in "layer \"Sky\" is hidden". Things of
     * one kind have the same `kind`. False stops the call. */
    bool (*lose)(void *user, const char *kind, tl_place place, const char *what);
    void *user;
} tl_plain_target;

/* Gives a plain view of a map, which lives in the pool and borrows from the map. */
const tl_map *tl_map_plain(tl_context *ctx, tl_pool *pool, const tl_map *map,
                           const tl_plain_target *target);

/* For a target that holds one layer, with codes up to `limit`: gives a view in which that layer has
 * no others, and its highest code. If that fits a byte, and no flips are carried, it is plain. */
const tl_map *tl_map_layer_view(tl_context *ctx, tl_pool *pool, const tl_map *map, unsigned layer,
                                const tl_plain_target *target, uint32_t limit, uint32_t *most);

/* Gives a view of a map that has its own art, as one that is drawn from a tileset. */
const tl_map *tl_map_without_art(tl_context *ctx, tl_pool *pool, const tl_map *map);

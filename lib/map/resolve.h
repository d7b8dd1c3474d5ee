/* A map as an engine needs it, which has neither templates nor the editor's classes. */
#pragma once
#include "map/map.h"

/* Changes a path that a property names, or a plain text that looks like a file's name. */
typedef struct {
    bool (*move)(void *user, const char **path, bool plain);
    void *user;
} tl_path_mover;

/* A view in the pool, in which every object, layer and tile states all that it has inherited, and
 * whatever lacks an id is to be given one. `mover` may be NULL. */
tl_map *tl_map_resolved(tl_context *ctx, tl_pool *pool, const tl_map *map,
                        const tl_path_mover *mover);

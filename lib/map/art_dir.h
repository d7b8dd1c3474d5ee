/* Finding the pictures that have moved, in tl_context.art_dir. */
#pragma once
#include "map/map.h"

/* Leaves `*path` alone if something is there, or the folder has no file of that name; else sets it,
 * in the pool. Fails at `place` if it could be several. The shelf may be NULL. */
bool tl_find_moved_picture(tl_context *ctx, tl_pool *pool, tl_shelf *shelf, tl_place place,
                           const char **path);
/* The same for all that a map names. */
bool tl_mend_picture_paths(tl_context *ctx, tl_map *map);

/* The file by which a folder is known as the result of packing. */
#define TL_REMAP_FILE "remap.json"

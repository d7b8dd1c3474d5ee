/* Reading a map together with a grid for it. */
#include "ldtk/ldtk.h"
#include <tileloom/automap.h>

tl_map *tl_map_load_with_grid(tl_context *ctx, const char *path, const tl_read_options *options,
                              const char *layer, const tl_map *grid)
{
    const tl_read_options own = options ? *options : (tl_read_options){0};
    if (!grid->part_count && tl_names_ldtk(own.format, own.name ? own.name : path))
        return tl_ldtk_load_with_grid(ctx, path, &own, layer, grid);
    tl_map *map = tl_map_load(ctx, path, &own);
    if (map && tl_map_take_grid(ctx, map, layer, grid))
        return map;
    tl_map_free(map);
    return NULL;
}

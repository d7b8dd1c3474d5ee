/* Running rules about neighbours over a map: Tiled's, LDtk's or a tileset's. See tl-automap(1). */
#ifndef TILELOOM_AUTOMAP_H
#define TILELOOM_AUTOMAP_H

#include <tileloom/formats.h>

TL_BEGIN_API

typedef struct {
    /* A rules.txt, a rule map, or an INI file with [Rule] sections; or NULL for each map's own. */
    const char *rules;
    const char *tileset; /* for a map without art of its own; NULL to have tl_find_tileset search */
    bool seeded;         /* `seed` takes the place of the one that the rules have */
    uint32_t seed;
} tl_automap_options;

/* Keeps the rules that it has read, for further maps. */
typedef struct tl_automapper tl_automapper;

/* For tl_automapper_free, which accepts NULL. The options' text must outlive it. */
tl_automapper *tl_automapper_new(tl_context *ctx, const tl_automap_options *options);
void tl_automapper_free(tl_automapper *automapper);

/* Changes a map as its rules say. It is an error if it has none. A fault in the rules leaves the
 * map as it was. */
bool tl_automap(tl_context *ctx, tl_automapper *automapper, tl_map *map);

/* Gives a map the size of `grid`, and its layer of that name, or for NULL its first, the codes of
 * the grid's ground. */
bool tl_map_take_grid(tl_context *ctx, tl_map *map, const char *layer, const tl_map *grid);

/* tl_map_load, and then that. But of an LDtk level the layer is an IntGrid, by default the topmost,
 * and only this call can change the level's size, or make it if it is not there. */
tl_map *tl_map_load_with_grid(tl_context *ctx, const char *path, const tl_read_options *options,
                              const char *layer, const tl_map *grid);

/* Fails, naming the first difference, unless `map` has the tiles, objects and layers' properties of
 * `ruled`, which is the same map or world after tl_automap. Objects that are alike count as one. */
bool tl_automap_check(tl_context *ctx, const tl_map *map, const tl_map *ruled);
/* True if `ruled` remembers what its file has, and so can be given as `map` too. */
bool tl_automap_can_check_alone(const tl_automapper *automapper, const tl_map *ruled);

TL_END_API
#endif

/* A map, its cache and its baked atlases, ready to draw. */
#ifndef WORLD_H
#define WORLD_H

#include "dig.h"
#include <SDL2/SDL.h>

enum { TOP = 1, BOTTOM = 2, LEFT = 4, RIGHT = 8, ALL_SIDES = 15 };

/* Where a sprite of the cache is. */
typedef struct {
    SDL_Texture *texture; /* NULL for a plain colour */
    SDL_Point corner;
} sprite_place;

typedef struct {
    int x, y;
    const char *name;
    bool taken;
} item;

typedef struct {
    tl_tlm map;
    tl_tlc cache;
    int tile_width, tile_height;
    sprite_place *sprites; /* by the cache's numbers */
    diggings *diggings;    /* NULL if the looks come from a cache */
    bool moves;
    SDL_Point start;
    item *items;
    size_t item_count;

    /* Private. */
    void *map_bytes, *cache_bytes;
    /* For each layer and code of the tileset: its closed sides and whether it is a bridge, and its
     * entry in tileset.json. */
    uint8_t *footing;
    const struct cJSON **tiles;
    struct cJSON *description;
} game_world;

/* Prints a message about a file, and exits. */
_Noreturn void die(const char *file, const char *problem);

/* Dies if a file is wrong. `atlases` may be NULL for a map with its own art. If `cache` is a
 * tileset's INI file, the player can dig. The textures belong to the renderer. */
void world_load(game_world *world, SDL_Renderer *renderer, const char *map, const char *cache,
                const char *atlases);
void world_free(game_world *world);

/* The sides through which a cell can be entered: none, off the map. */
unsigned world_open_sides(const game_world *world, uint32_t x, uint32_t y);
/* Whether one can step from a cell to the next one in a direction, such as 1,0. */
bool world_can_step(const game_world *world, SDL_Point from, SDL_Point direction);

#endif

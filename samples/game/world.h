/* A map, its cache and its baked atlases, ready to draw. */
#ifndef WORLD_H
#define WORLD_H

#include <SDL2/SDL.h>
#include <tileloom/reader.h>

enum { TOP = 1, BOTTOM = 2, LEFT = 4, RIGHT = 8, ALL_SIDES = 15 };
enum { CODES = 256, MOST_PICTURES = 10 };

typedef struct {
    SDL_Texture *texture; /* NULL if there is nothing to draw */
    SDL_Rect from;
} sprite;

typedef struct tile tile;

typedef struct {
    int x, y;
    const char *name;
    bool taken;
} item;

typedef struct {
    tl_tlm map;
    tl_tlc cache;
    int tile_width, tile_height;
    SDL_Point start;
    item *items;
    size_t item_count;

    /* Private. */
    void *map_bytes, *cache_bytes;
    uint32_t seed;
    tile *tiles;
} game_world;

/* Prints a message about a file, and exits. */
_Noreturn void die(const char *file, const char *problem);

/* Dies if a file is wrong. The textures belong to the renderer. */
void world_load(game_world *world, SDL_Renderer *renderer, const char *map, const char *cache,
                const char *atlases);
void world_free(game_world *world);

/* The picture that a layer, counted from 1, has at x,y. */
sprite world_tile(const game_world *world, uint32_t layer, uint32_t x, uint32_t y);

/* One entry of a stack. */
sprite world_overlay(const game_world *world, uint8_t terrain, uint8_t frame);

/* The sides through which a cell can be entered: none, off the map. */
unsigned world_open_sides(const game_world *world, uint32_t x, uint32_t y);

#endif

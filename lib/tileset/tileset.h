/* What the rest of the library needs of a tileset beyond its public interface. */
#pragma once
#include "image/pixels.h"
#include "map/map.h"
#include <tileloom/tileset.h>

struct tl_tileset_store {
    tl_pool pool;
    tl_buffer mask_sets;
    tl_buffer tiles[TL_MAX_LAYERS];
    tl_buffer sources; /* pointers to each file of pictures */
    tl_buffer files;   /* the paths of other files that it reads */
};

/* The kinds of section that a tileset's INI may hold, whoever reads them. */
enum {
    TL_SECTION_TILEMAP,
    TL_SECTION_TILE,
    TL_SECTION_AUTOTERRAIN,
    TL_SECTION_VALIDATE,
    TL_SECTION_MASK,
    TL_SECTION_SHEET,
    TL_SECTION_LAYOUT,
    TL_SECTION_OBJECT,
    TL_SECTION_RULE
};
const char *const *tl_tileset_section_kinds(void);

/* True if a map is drawn from its own art, though this tileset, which may be NULL, is at hand. One
 * that was made from the map's pictures is the same art, or less of it. */
static inline bool tl_draws_own_art(const tl_map *map, const tl_tileset *tileset, bool keep_art)
{
    return map->own_art && (keep_art || !tileset || !tileset->ini_path);
}

/* A layer's own name, or else the one that the tileset, which may be NULL, has for it. */
static inline const char *tl_layer_name(const char *own, unsigned layer, const tl_tileset *tileset)
{
    return *own || !tileset || layer >= tileset->layer_count ? own : tileset->layer_names[layer];
}

/* True if no code is past 255, and no tile has an Autotile, overhang, spill, an animation or Masks
 * = none. Only such a tileset can be baked in strips, or belong to a file of version 1. */
bool tl_tileset_is_plain(const tl_tileset *tileset);
/* Steps through its tiles by layer and code, from NULL to NULL. */
const tl_tile *tl_next_tile(const tl_tileset *tileset, const tl_tile *tile);

static inline size_t tl_tile_area(const tl_tileset *tileset)
{
    return (size_t)tileset->tile_width * tileset->tile_height;
}

/* Decodes the pictures of these tiles, which may repeat, in parallel. */
bool tl_tileset_decode_tiles(tl_context *ctx, tl_tileset *tileset, const tl_tile *const *tiles,
                             size_t count);

static inline bool tl_tile_has_picture(const tl_tile *tile)
{
    return tile->pictures[0].path || tile->pictures[0].image.pixels;
}

/* A decoded tile's own cell of its picture or variant; NULL if it has no picture. */
const tl_color *tl_tile_pixels(const tl_tileset *tileset, const tl_tile *tile, unsigned variant);

/* Fails at the first cell in `rect` with this value, whose code has no tile. `tileset` may be NULL.
 */
bool tl_fail_no_tile(tl_context *ctx, const tl_tileset *tileset, const tl_map *map, unsigned layer,
                     tl_rect rect, uint32_t value);

/* Fails at a cell in `rect` whose code, not 0, has no tile. */
bool tl_tileset_check_codes(tl_context *ctx, const tl_tileset *tileset, const tl_map *map,
                            unsigned layer, tl_rect rect);

/* How many cells away a cell of the layer can change what is drawn, leaving plain masks aside. */
uint32_t tl_tileset_reach(const tl_tileset *tileset, unsigned layer);

/* True if the tileset reads the file at `path`. */
bool tl_tileset_reads(const tl_tileset *tileset, const char *path);

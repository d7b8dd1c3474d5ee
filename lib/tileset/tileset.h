/* What the rest of the library needs of a tileset beyond its public interface. */
#ifndef TL_TILESET_INTERNAL_H
#define TL_TILESET_INTERNAL_H

#include "image/pixels.h"
#include "map/map.h"
#include <tileloom/tileset.h>

/* The kinds of section that a tileset's INI may hold, whoever reads them. */
enum {
    TL_SECTION_TILEMAP,
    TL_SECTION_TILE,
    TL_SECTION_AUTOTERRAIN,
    TL_SECTION_VALIDATE,
    TL_SECTION_MASK
};
const char *const *tl_tileset_section_kinds(void);

static inline size_t tl_tile_area(const tl_tileset *tileset)
{
    return (size_t)tileset->tile_width * tileset->tile_height;
}

/* Decodes the pictures of the given codes, in parallel. */
bool tl_tileset_decode_codes(tl_context *ctx, tl_tileset *tileset, const tl_code_set *codes);

/* A decoded tile's own cell of its picture or variant; NULL if it has no picture. */
const tl_color *tl_tile_pixels(const tl_tileset *tileset, const tl_tile *tile, unsigned variant);

/* Fails at the first cell in `rect` whose code, not 0, has no tile. Adds the codes to `codes`. */
bool tl_tileset_check_codes(tl_context *ctx, const tl_tileset *tileset, const tl_map *map,
                            unsigned layer, tl_rect rect, tl_code_set *codes);

/* For `count` cells from x,y: the sides through which each can be entered, all layers and the
 * map's blocked cells together. */
void tl_walk_row(const tl_tileset *tileset, const tl_map *map, uint32_t x, uint32_t y,
                 uint32_t count, uint8_t *sides);

/* True if the tileset reads the file at `path`. */
bool tl_tileset_reads(const tl_tileset *tileset, const char *path);

#endif

/* Computing a cache, straight into the bytes of its file. */
#ifndef TL_SCENE_CACHE_H
#define TL_SCENE_CACHE_H

#include "cache/tlc.h"

#include "map/map.h"

/* A file up to the end of its indices, which are as narrow as they can be. Start from
 * {width, height}. */
typedef struct {
    uint32_t width, height;
    tl_buffer file;
    unsigned index_bytes;
} tl_cache_draft;

/* Stores the rows in order. No number so far reaches `count`. */
bool tl_draft_row(tl_context *ctx, tl_cache_draft *draft, uint32_t y, const uint32_t *numbers,
                  size_t count);

/* Adds the band checksums, and gives room for a table of `size` bytes; NULL on failure. */
uint8_t *tl_draft_table(tl_context *ctx, tl_cache_draft *draft, size_t size);

/* These add the table and the header's own parts of version 1, and of version 2. */
bool tl_draft_stacks(tl_context *ctx, tl_cache_draft *draft, const tl_map *map,
                     const tl_tileset *tileset);
bool tl_draft_looks(tl_context *ctx, tl_cache_draft *draft, const tl_map *map, tl_tileset *tileset,
                    const tl_cache_options *options);

uint64_t tl_heights_hash(const tl_tileset *tileset);

#endif

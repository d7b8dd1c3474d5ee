/* Computing a cache, straight into the bytes of its file. */
#ifndef TL_CACHE_DRAFT_H
#define TL_CACHE_DRAFT_H

#include "cache/tlc.h"

#include "map/map.h"

/* A file up to the end of its indices, which are as narrow as they can be. Start from
 * {width, height}. */
typedef struct {
    uint32_t width, height;
    tl_buffer file;
    unsigned index_bytes;
} tl_cache_draft;

/* Makes the indices wide enough for numbers below `count`. `done` rows are stored so far. */
bool tl_draft_widen(tl_context *ctx, tl_cache_draft *draft, uint32_t done, size_t count);
/* Stores a row: for each of `keys`, its entry in `numbers`. */
void tl_draft_row(const tl_cache_draft *draft, uint32_t y, const uint32_t *keys,
                  const uint32_t *numbers);
/* Adds the checksums, the table, which is `parts` in a row, and the rest of the header. */
bool tl_draft_seal(tl_context *ctx, tl_cache_draft *draft, const tl_buffer *parts, size_t count);

#endif

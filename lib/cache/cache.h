/* Computing a cache, straight into the bytes of its file. */
#pragma once
#include "cache/tlc.h"
#include "map/map.h"
#include "scene/bands.h"

/* The runs of the rows from `y` on, with the file's numbers. */
typedef struct {
    uint32_t y;
    tl_buffer runs;
} tl_drafted_band;

/* Start from {width, height}. */
typedef struct {
    uint32_t width, height;
    tl_buffer bands;
    tl_buffer file;
    unsigned index_bytes;
} tl_cache_draft;

/* Makes the file up to the end of its indices, which are just wide enough for `count` looks. */
bool tl_draft_indices(tl_context *ctx, tl_cache_draft *draft, size_t count);
/* Adds the checksums, the table, which is `parts` in a row, and the rest of the header. */
bool tl_draft_seal(tl_context *ctx, tl_cache_draft *draft, const tl_buffer *parts, size_t count);
/* Frees all but the file. */
void tl_draft_free_bands(tl_cache_draft *draft);

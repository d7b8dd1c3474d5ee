/* Computing a cache, straight into the bytes of its file. */
#pragma once
#include "cache/tlc.h"
#include "map/map.h"
#include "scene/bands.h"
#include "scene/looks.h"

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

/* Turns a scene's looks into a cache's table. Fill the members up to `looks`, and start it. */
typedef struct {
    tl_context *ctx;
    const tl_scene *scene;
    const tl_cache_options *options;
    const tl_map *map;
    tl_looks looks; /* of all bands */
    tl_cache_draft draft;
    /* By the scene's numbers of looks, sprites and pictures: one more than the file's, or 0. */
    uint32_t *sprite_numbers, *path_offsets;
    tl_buffer look_numbers;
    tl_buffer order; /* the scene's numbers of the file's sprites */
    tl_buffer starts, pieces, paths;
    bool warned;
    tl_pool pool;
} tl_storer;

bool tl_storer_start(tl_storer *s);
/* Gives the table's number for one of `looks`, adding it. The block is for messages. */
bool tl_store_look(tl_storer *s, uint32_t look, uint32_t column, uint32_t row, uint32_t *number);
/* Numbers all the scene's sprites, used or not, and adds their records to `to`. */
bool tl_store_every_sprite(tl_storer *s, tl_buffer *to);
/* Frees all but the draft. */
void tl_storer_free(tl_storer *s);

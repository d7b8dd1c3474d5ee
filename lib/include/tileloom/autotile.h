/* From a cell's neighbours to the overlays that are drawn on it, and the cache of them. */
#ifndef TILELOOM_AUTOTILE_H
#define TILELOOM_AUTOTILE_H

#include <tileloom/reader.h>
#include <tileloom/tileset.h>

TL_BEGIN_API

enum { TL_ATLAS_FRAMES = 64, TL_ATLAS_COLUMNS = 16, TL_MAX_OVERLAYS = 8 };

typedef struct {
    uint8_t terrain, frame;
} tl_overlay;

/* In drawing order. Unused entries are zero, so stacks can be compared as bytes. */
typedef struct {
    uint8_t count;
    tl_overlay overlays[TL_MAX_OVERLAYS];
} tl_stack;

/* All that stacks depend on beside the ground. A game can fill it from tileset.json. */
typedef struct {
    tl_transitions transitions;
    bool diagonals;
    bool present[TL_CODES]; /* which codes have a ground tile */
    int32_t height[TL_CODES];
} tl_autotile_rules;

/* Takes the rules from a tileset. */
tl_autotile_rules tl_autotile_rules_of(const tl_tileset *tileset);

/* The stack of the cell x,y of a ground of `width` by `height` codes. It knows only masks, and
 * no drawn edges; live.h follows edits with any tileset. */
tl_stack tl_stack_at(const tl_autotile_rules *rules, const uint8_t *ground, uint32_t width,
                     uint32_t height, uint32_t x, uint32_t y);

/* The masks whose union is an overlay frame, one bit for each. */
uint16_t tl_frame_masks(unsigned frame);

/* What a game needs to draw a map, as tlc(5) describes it: one index for each cell, into a table of
 * looks. */
typedef struct tl_cache tl_cache;

typedef struct {
    bool lossy;       /* leave out, with a warning, tiles that are stretched or turned */
    const char *path; /* where it will lie, for the paths of a map's own art; or NULL */
} tl_cache_options;

/* Computes a map's cache, for tl_cache_free. `tileset` may be NULL for a map with its own art. A
 * code without a tile is an error. Here and in tl_cache_check, the tileset's pictures
 * are decoded as by a call that draws. */
tl_cache *tl_cache_make(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                        const tl_cache_options *options);
/* The same with zeroed options. */
tl_cache *tl_cache_build(tl_context *ctx, const tl_map *map, const tl_tileset *tileset);

/* Reads a .tlc file. With `rows`, only its table and those rows are read and checked, and only
 * they may be used. */
tl_cache *tl_cache_load(tl_context *ctx, const char *path, const tl_rect *rows);

/* The same from bytes, which are copied; `name` is for messages. */
tl_cache *tl_cache_parse(tl_context *ctx, const char *name, const void *bytes, size_t size);

/* Accepts NULL. */
void tl_cache_free(tl_cache *cache);

/* The cache's contents, for the tl_tlc_ functions of reader.h. */
const tl_tlc *tl_cache_view(const tl_cache *cache);

/* Fails, naming what changed, unless the cache is the one that this map and tileset give. */
bool tl_cache_check(tl_context *ctx, const tl_cache *cache, const tl_map *map,
                    const tl_tileset *tileset);

/* Write the cache as tlc(5) describes it, in binary or as JSON. The second fails for one that was
 * read from a file of version 1. */
void tl_cache_write(const tl_cache *cache, tl_output *out);
bool tl_cache_write_json(tl_context *ctx, const tl_cache *cache, tl_output *out);

TL_END_API
#endif

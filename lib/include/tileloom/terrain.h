/* From a painting to a map. */
#ifndef TILELOOM_TERRAIN_H
#define TILELOOM_TERRAIN_H

#include <tileloom/project.h>
#include <tileloom/tileset.h>

TL_BEGIN_API

/* How many patches of a painting may make objects, in each section of the rules. */
enum { TL_MAX_PAINTED_PATCHES = 100000 };

typedef struct tl_paint_rules tl_paint_rules;

/* Reads the [AutoTerrain] sections of an INI file, for tl_paint_rules_free. `tileset` may be NULL
 * if the rules use no names. */
tl_paint_rules *tl_paint_rules_load(tl_context *ctx, const char *path, const tl_tileset *tileset);

/* Accepts NULL. */
void tl_paint_rules_free(tl_paint_rules *rules);

typedef struct {
    uint32_t width, height; /* in cells; 0 for one cell per pixel, or for the size of `onto` */
    uint16_t fill;          /* the ground under transparent pixels */
    tl_map *onto;           /* paint on this map instead of a new one; or NULL */
    uint32_t cell;          /* instead of a size: pixels for a cell, each way; or 0 */
    const char *tint;       /* a picture, whose mean colours become the cells' tint; or NULL */
} tl_paint_options;

/* Turns the picture at `path` (NULL or "-" for standard input) into a map. Returns `options->onto`,
 * which a failure leaves partly painted, or else a new map for tl_map_free. */
tl_map *tl_paint(tl_context *ctx, const char *path, const tl_paint_rules *rules,
                 const tl_paint_options *options);

/* Like tl_paint, from a picture in memory; `name` is for messages. */
tl_map *tl_paint_image(tl_context *ctx, const char *name, const tl_image *image,
                       const tl_paint_rules *rules, const tl_paint_options *options);

/* Makes a pale copy of a painting, for tl_image_free, with the pixels that no ground rule matches
 * in magenta and framed. */
bool tl_paint_mark_unmatched(tl_context *ctx, const tl_image *painting, const tl_paint_rules *rules,
                             tl_image *marked);

typedef struct {
    tl_color color; /* opaque, or all 0 for the pixels with alpha below 128 */
    uint32_t count;
    uint32_t x, y; /* its first pixel */
} tl_color_count;

/* Lists a painting's colours, the commonest first, in an array for free(). */
tl_color_count *tl_count_colors(tl_context *ctx, const tl_image *painting, size_t *count);

/* Rules about neighbours, which tl-terrain runs after painting. */
typedef struct tl_tile_rules tl_tile_rules;

/* Reads the [Rule] sections of an INI file, which may have none, for tl_tile_rules_free. `tileset`
 * must outlive them, and may be NULL if they use no names. */
tl_tile_rules *tl_tile_rules_load(tl_context *ctx, const char *path, const tl_tileset *tileset);
size_t tl_tile_rules_count(const tl_tile_rules *rules);

/* Accepts NULL. */
void tl_tile_rules_free(tl_tile_rules *rules);

/* Runs them in order, adding the layers that they put tiles on. `seed` is NULL for the tileset's.
 */
bool tl_tile_rules_run(tl_context *ctx, const tl_tile_rules *rules, const uint32_t *seed,
                       tl_map *map);

TL_END_API
#endif

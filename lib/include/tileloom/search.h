/* Which art draws a map: the one search that every tool makes. See tileloom(7). */
#ifndef TILELOOM_SEARCH_H
#define TILELOOM_SEARCH_H

#include <tileloom/tileset.h>

TL_BEGIN_API

typedef enum {
    TL_NO_ART,
    TL_OWN_ART,          /* it needs no tileset */
    TL_CARRIED_PICTURES, /* tl_tileset_from_map makes its tileset */
    TL_TILESET_FILE
} tl_art_origin;

typedef struct {
    tl_art_origin origin;
    char path[4096]; /* of the tileset's file or folder */
} tl_art_source;

/* Finds the first of these: the tileset at `named`, unless that is NULL, or the map has its own art
 * and `keep_art` is true; the map's own art; the pictures that it carries; the tileset that
 * tl_find_tileset gives. Fails for a world whose maps find different tilesets. */
bool tl_find_art(tl_context *ctx, const tl_map *map, const char *named, bool keep_art,
                 tl_art_source *source);
/* For a map at `path`, which need not exist and may be NULL: the tileset at `named` unless that is
 * NULL, or else the nearest tileset.ini. That is in the map's folder, in one above it that the path
 * names, or in the working directory. */
bool tl_find_tileset(tl_context *ctx, const char *path, const char *named, tl_art_source *source);
/* Loads what was found, for tl_tileset_free; TL_NO_ART is an error. `map` is the one that was
 * searched for, or NULL. `problems` is as for tl_tileset_load. */
tl_tileset *tl_art_source_load(tl_context *ctx, const tl_art_source *source, const tl_map *map,
                               const tl_problem_sink *problems);

TL_END_API
#endif

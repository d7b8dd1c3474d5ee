/* Looks that follow a map's edits while a game runs. See tileloom(3). */
#ifndef TILELOOM_LIVE_H
#define TILELOOM_LIVE_H

#include <tileloom/reader.h>
#include <tileloom/terrain.h>

TL_BEGIN_API

typedef struct tl_live tl_live;

/* Computes the looks of a map on a plain grid, for tl_live_free. With `rules`, which may be NULL,
 * they are those of the map after the rules: give it as it was before them. A map with its own art
 * takes NULL for both, and an LDtk level follows its project's rules. All three must outlive the
 * result. */
tl_live *tl_live_open(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                      const tl_tile_rules *rules);

/* Accepts NULL. */
void tl_live_free(tl_live *live);

/* Call this after changing cells of the map. `redrawn`, unless NULL, is set to a rectangle around
 * all looks that may have changed, in the view's blocks. A code without a tile is an error, and
 * changes nothing. */
bool tl_live_update(tl_context *ctx, tl_live *live, tl_rect changed, tl_rect *redrawn);

/* The looks, to be read as a cache's. It has no hashes or checksums. Its sprites are those of all
 * tiles that may be put, and never change; an update may add looks, and makes earlier cursors
 * lapse. */
const tl_tlc *tl_live_view(const tl_live *live);

/* The cells that are drawn: the map's, after the rules. */
const tl_map *tl_live_cells(const tl_live *live);

TL_END_API
#endif

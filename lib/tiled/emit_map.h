/* Writing a map that has strata and arts as Tiled's XML, JSON or Lua. */
#pragma once
#include "formats/format.h"

typedef enum { TL_AS_TMX, TL_AS_TMJ, TL_AS_LUA } tl_tiled_form;

/* Writes `map`, which need not be writing->map, to writing->out, and reports its losses.
 *
 * - A cell is written as its content's `tile`; a code without one is a loss. An object without a
 *   shape is its cell, or as many as its `width` and `height` say, on the layer "objects".
 * - Arts keep their `first_gid` where they can; one that is 0 or would share gids is given the next
 * free. An art with a `path` is referred to, unless options->embed_tilesets, or in Lua.
 * - Ids of 0, on strata and shapes, are given the next free. Inherited properties are left out.
 * - Paths are relative to the working directory, as in any map. Nothing has to be at them yet,
 *   if the sizes of the pictures are stated.
 * - options->encoding, if given, replaces that of each stratum; without either, it is CSV. */
bool tl_tiled_write_map(tl_writing *writing, const tl_map *map, tl_tiled_form form);

/* Writes one art as a tileset file, TSX or TSJ, with paths that start beside `out`. */
bool tl_tiled_write_art(tl_context *ctx, const tl_art *art, bool xml, tl_output *out);

/* A view of a map that holds its tilesets. Unless it is for TMX, it needs no template or project
 * either. */
tl_map *tl_tiled_embed(tl_writing *writing, const tl_map *map, tl_tiled_form form);

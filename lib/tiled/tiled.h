/* Tiled's maps and tilesets, in XML and in JSON. tileloom-tiled(5) describes what we put there. */
#pragma once
#include "formats/format.h"
#include "tiled/syntax/tree.h"

/* Reads either form, going by the content. */
bool tl_tiled_read(tl_reading *reading);
bool tl_tiled_world_read(tl_reading *reading);
bool tl_tmx_write(tl_writing *writing);
bool tl_tmj_write(tl_writing *writing);
bool tl_lua_write(tl_writing *writing);

/* Gives an otherwise empty map whose one art is the tileset file at `path`. */
tl_map *tl_tiled_load_art(tl_context *ctx, const char *path, tl_shelf *shelf);

bool tl_tiled_brush_meta(tl_context *ctx, const tl_tileset *tileset, const tl_brush_meta *meta,
                         tl_output *out);

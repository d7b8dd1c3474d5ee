/* Godot's text resources. Its strings take JSON's escapes, so tl_put_json_text writes them. */
#ifndef TL_GODOT_H
#define TL_GODOT_H

#include "formats/format.h"

bool tl_godot_write(tl_writing *writing);

bool tl_godot3_brush_meta(tl_context *ctx, const tl_tileset *tileset, const tl_brush_meta *meta,
                          tl_output *out);
bool tl_godot4_brush_meta(tl_context *ctx, const tl_tileset *tileset, const tl_brush_meta *meta,
                          tl_output *out);

/* Godot 4: declares the texture `id`, and opens the atlas source that cuts it into tiles. */
void tl_godot_put_texture(tl_output *out, size_t id, const char *path);
void tl_godot_put_atlas(tl_output *out, size_t id, const tl_tileset *tileset, uint32_t extrude);

#endif

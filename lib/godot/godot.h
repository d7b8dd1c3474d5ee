/* Godot's text resources. Its strings take JSON's escapes, so tl_put_quoted writes them. */
#pragma once
#include "formats/format.h"

bool tl_godot_write(tl_writing *writing);

bool tl_godot3_brush_meta(tl_context *ctx, const tl_tileset *tileset, const tl_brush_meta *meta,
                          tl_output *out);
bool tl_godot4_brush_meta(tl_context *ctx, const tl_tileset *tileset, const tl_brush_meta *meta,
                          tl_output *out);

/* How Godot 4 cuts a texture into tiles. */
typedef struct {
    uint32_t texture; /* its id */
    uint32_t width, height, margin_x, margin_y, spacing;
} tl_godot_atlas;

/* Declare a texture, and open an atlas source. */
void tl_godot_put_texture(tl_output *out, size_t id, const char *path);
void tl_godot_put_atlas(tl_output *out, size_t id, const tl_godot_atlas *atlas);

/* Godot 4's name for a neighbour, clockwise from north. */
const char *tl_godot_neighbour(unsigned direction);

/* Whether a map can be drawn, without drawing it. */
#pragma once
#include "scene/scene.h"

/* Fails as drawing would, at any moment of its animations. Pictures are not decoded, so damage
 * behind their headers is not found. `tileset` is as for tl_scene_build, and is left as it is. */
bool tl_scene_try(tl_context *ctx, const tl_map *map, const tl_tileset *tileset,
                  const tl_render_options *options);

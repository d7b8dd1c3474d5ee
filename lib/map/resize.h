/* Changing a map's size, and filling a layer from bare codes. */
#pragma once
#include "map/projection.h"

/* Makes `box`, in its own cells, the whole map: what lies outside is cut off, and new cells are
 * empty. Objects keep their pixels, so only an infinite map may have a box that starts off 0,0. */
bool tl_map_reframe(tl_context *ctx, tl_map *map, tl_box box);

/* What a bare code means in a layer of a map with its own art: the tile that has it there, or else
 * the one that the readers would give it, in the art that the layer uses. False if there is none.
 */
bool tl_find_own_tile(const tl_map *map, unsigned layer, tl_content *content);

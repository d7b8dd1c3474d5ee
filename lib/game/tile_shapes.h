/* Where a tile's collision shapes lie: wherever its picture is drawn. */
#pragma once
#include "map/footprint.h"

/* Flips a point about 0,0 as a tile of an orthogonal map is flipped. */
static inline tl_point tl_flipped(tl_point p, uint32_t flips)
{
    p = flips & TL_SWAP_XY ? (tl_point){p.y, p.x} : p;
    return (tl_point){flips & TL_FLIP_X ? -p.x : p.x, flips & TL_FLIP_Y ? -p.y : p.y};
}

/* The size of a tile's picture. */
tl_point tl_tile_picture_size(const tl_map *map, tl_tile_ref tile);

/* Sets `points` to a collision shape's corners, from the top left of the tile's unflipped picture.
 */
bool tl_shape_in_picture(tl_context *ctx, const tl_map *map, tl_tile_ref tile,
                         const tl_shape *shape, tl_buffer *points);

/* Moves such points with the picture as it is stretched to `box`, flipped and offset. They then
 * count from the top left of the box. */
void tl_follow_picture(const tl_map *map, tl_tile_ref tile, tl_point box, tl_point *points,
                       size_t count);

/* Sets `corners` to two tl_point for each shape of a tile that lies on a tile layer: the top left
 * and the bottom right of its bounds, in pixels from the middle of its cell. */
bool tl_find_shape_bounds(tl_context *ctx, const tl_map *map, tl_tile_ref tile, tl_buffer *corners);

/* Sets `steps` to the cells that a tile's shapes close when it lies on a tile layer. Each is a
 * tl_point: the way in pixels from the middle of the tile's own cell into that one. */
bool tl_find_covered_cells(tl_context *ctx, const tl_map *map, tl_tile_ref tile, tl_buffer *steps);

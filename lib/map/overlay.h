/* What hand edits and the exports that write them have in common. */
#pragma once
#include "map/map.h"

/* The layer, from 1, for which a stratum of an edit file was written; 0 for one of the user's. */
uint32_t tl_stated_edit_layer(const tl_map *edits, const tl_stratum *stratum);

/* Brings a shape of one map to the tile size of another. New points live in the pool. */
bool tl_shape_rescale(tl_context *ctx, tl_pool *pool, const tl_map *from, const tl_map *to,
                      tl_shape *shape);

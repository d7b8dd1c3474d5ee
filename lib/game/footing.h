/* The tileset's side of collision: Walk, Bridge, Edges and Shape. See tileloom-tileset(5). */
#pragma once
#include "game/collision.h"

/* Sets `floors` and `barred`, from the pool. An export that is read without its tileset has its
 * bridges and shapes marked instead. */
bool tl_find_footing(tl_context *ctx, tl_pool *pool, tl_collision *collision);
/* The same as if no tile had a Shape, for an export, whose tiles bring those along. */
bool tl_find_rims(tl_context *ctx, tl_pool *pool, tl_collision *collision);

/* Takes back what the rules have closed so far in the cells where this layer has a bridge. */
void tl_open_bridges(tl_collision *collision, unsigned layer);

/* True for a collision shape that an export has made of a Shape line. */
static inline bool tl_is_exported_shape(const tl_object *shape)
{
    return !strcmp(shape->kind, TL_MARK);
}

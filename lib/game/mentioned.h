/* What a game's settings speak of, for steps that would change it. */
#pragma once
#include "game/select.h"

/* Adds each selector of that sort from the lists in the context's settings, under whatever key,
 * and from those in the tileset, which may be NULL. */
bool tl_read_mentioned(tl_context *ctx, tl_pool *pool, const tl_tileset *tileset,
                       tl_selector_sort sort, tl_selectors *list);

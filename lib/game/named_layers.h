/* Which layers a game's settings speak of. */
#pragma once
#include "game/select.h"

/* Adds a selector for each layer that the context's settings name, under whatever key. */
bool tl_read_named_layers(tl_context *ctx, tl_pool *pool, tl_selectors *layers);

/* A map's tint from a picture of light. */
#pragma once
#include "terrain/grid.h"
#include <tileloom/map.h>

/* A picture as large as the painting is cut into cells as that is, and any other is stretched. */
bool tl_paint_tint(tl_context *ctx, const char *path, const tl_paint_axis painting[2], tl_map *map);

/* One object for each patch of a painting that asks for it. */
#pragma once
#include "terrain/grid.h"
#include "terrain/patches.h"
#include "terrain/rules.h"

/* `runs` are of the pixels of the painting `name`, and their keys are tl_paint_rule.objects. An
 * object that the map has already, on the same cell, is not added again. */
bool tl_add_painted_objects(tl_context *ctx, const char *name, const tl_paint_rules *rules,
                            const tl_buffer *runs, const tl_paint_axis axes[2], tl_map *map);

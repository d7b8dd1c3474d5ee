/* A pyramid's folder as make sees it: as old as can be until it is finished, and then new. */
#pragma once
#include "base/base.h"

/* The size of each level, in tiles. */
typedef struct {
    const char *folder;
    unsigned level_count;
    struct {
        uint32_t columns, rows;
    } levels[32];
} tl_pyramid_extent;

/* Makes the levels' folders, removes the tiles that lie beyond them, and sets the time back. */
bool tl_pyramid_begin(tl_context *ctx, const tl_pyramid_extent *extent);
bool tl_pyramid_end(tl_context *ctx, const tl_pyramid_extent *extent);

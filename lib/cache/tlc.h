/* The cache file. */
#pragma once
#include "base/input.h"
#include "native/checked_reader.h"
#include <tileloom/autotile.h>

/* A cache is always the bytes of its file, whether it was built or read. */
struct tl_cache {
    char name[1024];
    const char *path; /* NULL, or in the pool */
    tl_pool pool;
    tl_input file;
    tl_tlc view;
};

/* Takes over the input's bytes, also on failure, and checks the given rows, or all. */
tl_cache *tl_cache_adopt(tl_context *ctx, tl_input *input, const tl_rect *rows);

/* tl_cache_make, with further flags for tl_scene_build. */
tl_cache *tl_cache_make_with(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                             const tl_cache_options *options, unsigned scene_flags);

/* What jobs can do with LDtk's projects, beyond reading and writing them. */
#pragma once
#include "formats/format.h"
#include <tileloom/diff.h>

/* True for a level, or the world of all levels, that was read from LDtk's files. */
bool tl_is_ldtk(const tl_map *map);
/* True if a file of this name is read as LDtk's, given tl_read_options.format. */
bool tl_names_ldtk(const char *format, const char *path);

/* Runs all rules of a level or a world. `seed`, unless it is NULL, becomes that of each layer. */
bool tl_ldtk_automap(tl_context *ctx, tl_map *map, const uint32_t *seed);

/* Reads a level that has the codes of `grid` in the IntGrid of that name, or for NULL its first.
 * It takes the grid's size, and is made if it is not there. Its tiles follow. */
tl_map *tl_ldtk_load_with_grid(tl_context *ctx, const char *path, const tl_read_options *options,
                               const char *layer, const tl_map *grid);

/* As tl_merge_paths, for projects or level files that stand for `name`. A NULL base is none. */
bool tl_ldtk_merge(tl_context *ctx, const char *const paths[3], const char *name,
                   tl_merge_options *options, tl_output *out);

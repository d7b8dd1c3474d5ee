/* Putting a tileset together, whatever it is read from. */
#ifndef TL_BUILDER_H
#define TL_BUILDER_H

#include "base/ini.h"
#include "tileset/tileset.h"

typedef struct {
    tl_context *ctx;
    tl_tileset *tileset;
    const tl_problem_sink *problems;
    bool stopped; /* the sink said so */
    const tl_ini_entry *masks_entry;
    const tl_masks *masks; /* for tiles that name none */
    bool masks_tried, diagonals_given;
    int32_t max_layers; /* or 0 */
} tl_builder;

/* Starts an empty tileset, calls `fill`, and settles the defaults. */
tl_tileset *tl_tileset_build(tl_context *ctx, const char *path, const tl_problem_sink *problems,
                             bool (*fill)(tl_builder *builder, const void *source),
                             const void *source);

/* Passes `ok` on, except that a fault in the input goes to the problem sink, if there is one, and
 * then counts as true. */
bool tl_builder_survive(tl_builder *builder, bool ok);

/* Reads the [TileMap] sections. */
bool tl_builder_settings(tl_builder *builder, const tl_ini_section *sections);

/* A picture that `entry` names, with `name` in place of its value. */
bool tl_builder_picture(tl_builder *builder, tl_place place, const char *name, tl_picture *picture);

/* The masks that a Masks entry names, loaded once however often they are named. */
bool tl_builder_masks(tl_builder *builder, const tl_ini_entry *entry, const tl_masks **masks);
bool tl_builder_load_masks(tl_builder *builder, const char *source, const tl_masks **masks);

/* Checks the sizes of a tile's pictures, and enters it once for each cell of them. `pictures` is
 * copied. A ground picture sets the tile size if nothing has yet. */
bool tl_builder_add(tl_builder *builder, tl_tile *tile);

bool tl_read_tileset_ini(tl_builder *builder, const void *unused);
bool tl_read_tileset_folder(tl_builder *builder, const void *unused);

#endif

/* A picture or a conversion of each of many maps, in one call that shares their tilesets and
 * sheets. */
#ifndef TILELOOM_BATCH_H
#define TILELOOM_BATCH_H

#include <tileloom/formats.h>
#include <tileloom/render.h>

TL_BEGIN_API

typedef struct {
    const char *const *paths;
    size_t count;
    const char *folder;
    tl_read_options reading;
    /* The path of a tileset, or NULL to have tl_find_art find each map's. It replaces a map's own
     * art, unless the render options keep that. */
    const char *tileset;
    const tl_transitions *transitions; /* in place of the tileset's; or NULL */
    /* Told of each map that fails, in the order of `paths`, after all the others are done. */
    void (*failed)(void *user, const tl_message *error);
    void *user;
} tl_batch;

/* Writes folder/STEM.png for each map, below the subfolders that the paths have under their common
 * parent. A world or an LDtk project gives NAME.png for each of its maps, or STEM/NAME.png if
 * another one in its folder is among the paths. A map that fails does not stop the others, nor the
 * call. */
bool tl_render_batch(tl_context *ctx, const tl_batch *batch, const tl_render_options *options);

/* The same with the extension of options->format, which must be given. Each map's tileset is found
 * as for tl_find_art_for_writing. */
bool tl_convert_batch(tl_context *ctx, const tl_batch *batch, const tl_write_options *options);

TL_END_API

#endif

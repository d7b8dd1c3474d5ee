/* Tiled's maps and tilesets, in XML and in JSON. tileloom-tiled(5) describes what we put there. */
#ifndef TL_TILED_H
#define TL_TILED_H

#include "formats/format.h"
#include "tiled/syntax/tree.h"

/* The property that marks what is ours, and its values on maps, layers and tiles. */
#define TL_TILED_MARK "tileloom"
#define TL_TILED_MAP "map"
#define TL_TILED_EDITS "edits"
#define TL_TILED_TRANSITIONS "transitions"
#define TL_TILED_BACKDROP "backdrop"
#define TL_TILED_BLOCKED "blocked"
#define TL_TILED_ERASER "eraser"
#define TL_TILED_NAMED "named" /* a layer that is really called "Layer N" */

/* Reads either form, going by the content. */
bool tl_tiled_read(tl_reading *reading);
bool tl_tiled_world_read(tl_reading *reading);
bool tl_tmx_write(tl_writing *writing);
bool tl_tmj_write(tl_writing *writing);

bool tl_tiled_brush_meta(tl_context *ctx, const tl_tileset *tileset, const tl_brush_meta *meta,
                         tl_output *out);

/* The value of a custom property in a "properties" list; NULL if it is absent. */
const cJSON *tl_tiled_property(const cJSON *properties, const char *name);
/* True if the node has our mark: with this value, or with any for NULL. */
bool tl_tiled_marked(const cJSON *node, const char *mark);
bool tl_tiled_has_mark(tl_properties properties, const char *mark);

/* True if `name` is what an unnamed layer with this index is exported as. */
bool tl_tiled_stand_in_name(const char *name, unsigned layer);

#endif

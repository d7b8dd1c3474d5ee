/* A map on its way to an engine. It has art of its own, in Tiled's terms, and steps change it while
 * its source stays as it is. The pictures that they make lie on a shelf until the end. */
#pragma once
#include "export/export.h"
#include "game/select.h"

/* Where a tile that a step has made comes from. */
typedef struct {
    tl_tile_ref made, source;
} tl_descent;

typedef struct {
    tl_writing *writing; /* has the context, the pool, and the shelf as `unsaved` */
    tl_map *map;         /* as the last step has left it */
    tl_export export;
    tl_box world;       /* that the map is part of, in its pixels; or empty */
    tl_buffer stages;   /* pointers to the maps that it has been, from which it borrows */
    tl_buffer descents; /* of the tiles that stand for one of the source's */
} tl_draft;

/* Starts from writing->map, which is exported or recast if need be. Call tl_draft_free even on
 * failure. */
bool tl_draft_start(tl_draft *d, tl_writing *writing);
void tl_draft_free(tl_draft *d);

/* A step that changes the list of layers sets d->map to one without any, and gives the map as it
 * was. It then adds them again in order: old ones by their index, and new ones empty. */
const tl_map *tl_draft_unlist(tl_draft *d);
bool tl_draft_keep_layer(tl_draft *d, const tl_map *old, size_t index);
/* Gives the index of its cells. */
bool tl_draft_add_layer(tl_draft *d, tl_stratum stratum, unsigned *layer);
/* Ends such a step, which has kept all object layers. */
bool tl_draft_relist(tl_draft *d, const tl_map *old);

/* Where a tile's pixels are. Fails if it has none. */
typedef struct {
    tl_art_picture picture;
    tl_rect rect;
} tl_tile_source;
bool tl_find_tile_source(tl_context *ctx, const tl_map *map, tl_tile_ref tile,
                         tl_tile_source *source);
/* Draws it, with its flips, into clear pixels. */
bool tl_draw_tile_source(tl_context *ctx, const tl_map *map, tl_tile_ref tile,
                         const tl_tile_source *source, tl_color *to);

/* Gives a tile these frames, as many as it had, also in the properties that old files have for
 * them. */
bool tl_renumber_frames(tl_context *ctx, tl_pool *pool, tl_art_tile *tile, const tl_frame *frames);

/* An art of tiles that fill a cell each, which a step makes. Start from zero, or with the name and
 * the properties in `art`. */
typedef struct {
    tl_art art;
    uint32_t number; /* in the map, from 1; 0 while it has no tile */
    tl_buffer pixels, entries;
} tl_new_art;

/* Adds a tile, and gives its clear pixels, which last until the next. */
tl_color *tl_new_tile(tl_draft *d, tl_new_art *made, tl_tile_ref *tile);
/* Gives it its picture, if it has tiles and `ok`; and frees it. */
bool tl_finish_art(tl_draft *d, tl_new_art *made, bool ok);
/* The path for a picture that is made for the art or layer with this name and number. */
const char *tl_draft_picture_path(tl_draft *d, const char *name, size_t number);

/* The steps. */

/* flatten.c. Layers that `staying` picks, if that is not NULL, are left alone. */
bool tl_draft_flatten(tl_draft *d, const tl_selectors *staying);
/* slice.c. Cuts the tiles on tile layers that do not just fill their cell into pieces that do. */
bool tl_draft_slice(tl_draft *d);
/* resheet.c. Gives the art with this index a sheet that has the same tiles under the same ids, no
 * colour key, and the same margin all round. */
bool tl_draft_resheet(tl_draft *d, size_t art, uint32_t extrude, uint32_t max_size);
/* Replaces whole pictures that have a colour key: of image layers, and if `collections` of their
 * tiles. */
bool tl_draft_clear_keys(tl_draft *d, bool collections);

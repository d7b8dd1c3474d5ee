/* The art that a map brings along: what Tiled and LDtk call its tilesets. */
#ifndef TILELOOM_ART_H
#define TILELOOM_ART_H

#include <tileloom/image.h>
#include <tileloom/object.h>

TL_BEGIN_API

/* All paths in a map are relative to the working directory; files hold them relative to
 * themselves. */
typedef struct {
    const char *path;       /* empty if there is no picture */
    uint32_t width, height; /* as the editor last saw it, or 0; the file itself decides */
    tl_color key;           /* drawn as transparent, unless its alpha is 0 */
} tl_art_picture;

typedef struct {
    uint32_t id; /* of a tile of the same art */
    uint32_t milliseconds;
} tl_frame;

/* A tile of which there is more to say than its place in a sheet. */
typedef struct {
    uint32_t id;
    const char *kind;       /* its class, or the name of an IntGrid value; may be empty */
    tl_art_picture picture; /* in a collection */
    tl_rect crop;           /* of that; all of it if the width is 0 */
    tl_color color;         /* if the art is colours */
    const tl_frame *frames;
    size_t frame_count;
    const tl_object *shapes; /* for collision, from the tile's top left */
    size_t shape_count;
    tl_properties properties;
    tl_properties extras;
    unsigned line; /* where a text file has it, or 0 */
} tl_art_tile;

/* The point by which a tile object is held. */
typedef enum {
    TL_ALIGN_USUAL, /* the bottom left, but the bottom on an isometric map */
    TL_ALIGN_TOP_LEFT,
    TL_ALIGN_TOP,
    TL_ALIGN_TOP_RIGHT,
    TL_ALIGN_LEFT,
    TL_ALIGN_CENTER,
    TL_ALIGN_RIGHT,
    TL_ALIGN_BOTTOM_LEFT,
    TL_ALIGN_BOTTOM,
    TL_ALIGN_BOTTOM_RIGHT
} tl_alignment;

typedef enum { TL_OWN_SIZE, TL_GRID_SIZE } tl_render_size;
typedef enum { TL_STRETCH, TL_KEEP_ASPECT } tl_fill_mode;

/* A sheet of tiles, numbered row by row from 0, or a collection of pictures. */
typedef struct {
    const char *name;
    const char *path;   /* of its own file; empty if the map holds it */
    unsigned line;      /* in that file or the map, or 0 */
    uint32_t first_gid; /* as the map numbers its tiles; 0 if only a template uses it */
    tl_art_picture sheet;
    uint32_t tile_width, tile_height, margin, spacing;
    uint32_t columns, tile_count; /* as stated, or 0 */
    bool columns_fixed;           /* `columns` decides, and not the picture's width */
    bool colors;                  /* its tiles are colours, and those without an entry are clear */
    int32_t offset_x, offset_y;
    tl_alignment alignment;
    tl_render_size render_size;
    tl_fill_mode fill_mode;
    const tl_art_tile *tiles; /* by ascending id */
    size_t tile_entry_count;
    tl_properties properties;
    tl_properties extras;
    /* 0 if cells name its tiles. Else it is a collection that gives the bare codes of this layer,
     * from 1, their pictures: a tile's id is its code. A text map's sprites are such an art. */
    uint32_t layer;
} tl_art;

/* The entry for a tile, or NULL if it has none. */
const tl_art_tile *tl_art_find(const tl_art *art, uint32_t id);

/* Lets maps share the tilesets that were parsed and the pictures that were decoded for others. It
 * may be used by several threads at once, does not notice files that change, and must outlive the
 * maps that were read with it. */
typedef struct tl_shelf tl_shelf;

/* For tl_shelf_free, which accepts NULL. */
tl_shelf *tl_shelf_new(tl_context *ctx);
void tl_shelf_free(tl_shelf *shelf);

TL_END_API

#endif

/* The map model. formats.h reads and writes it. */
#ifndef TILELOOM_MAP_H
#define TILELOOM_MAP_H

#include <tileloom/context.h>

TL_BEGIN_API

typedef enum { TL_TEXT, TL_NUMBER, TL_BOOLEAN } tl_property_type;

typedef struct {
    const char *name;
    tl_property_type type;
    const char *text; /* for TL_TEXT */
    double number;    /* finite; 0 or 1 for TL_BOOLEAN */
} tl_property;

typedef struct {
    const char *kind; /* "start", "trigger", "spawn", "item", "label" or the user's own */
    const char *name; /* may be empty */
    int32_t x, y;     /* a cell, which may lie outside the map */
    const tl_property *properties; /* in a map: sorted by name, each name once */
    size_t property_count;
    unsigned line; /* where a text file has it, or 0 */
} tl_object;

typedef struct {
    const char *name; /* may be empty */
    uint8_t *cells;   /* a code per cell, row by row */
    uint8_t *erased;  /* only in hand edits: non-zero where they clear the cell; or NULL */
    uint32_t *lines;  /* for each row, its line in a text file; or NULL */
} tl_layer;

/* A picture that a map brings along for one code. */
typedef struct {
    uint8_t layer; /* index into tl_map.layers */
    uint8_t code;
    bool cut; /* the tile is the part of a sheet whose top left is at x,y */
    uint32_t x, y;
    const char *path; /* relative to the working directory; files hold it relative to themselves */
    unsigned line;
} tl_map_picture;

enum { TL_USUAL_START_SLOTS = 4 };

/* Fields may be read, and cells changed, directly. All text is UTF-8, and belongs to the map. */
typedef struct {
    const char *source; /* names the map in messages */
    uint32_t width, height;
    unsigned layer_count;
    tl_layer layers[TL_MAX_LAYERS]; /* layers[0] is layer 1, the ground */
    uint8_t *blocked;               /* 1 for each blocked cell and 0 for the rest; or NULL */
    tl_object *objects;
    size_t object_count;

    /* Plain data that some formats carry; dropping it is no loss. */
    uint32_t tile_width, tile_height; /* or 0 */
    tl_map_picture *pictures;
    size_t picture_count;
    uint8_t start_slots; /* room for starts in a Lyphia file */

    /* Private. */
    bool partial;
    uint64_t stored_ground_hash;
    tl_pool pool;
    tl_buffer object_store, picture_store;
    struct tl_map_file *file;
} tl_map;

/* Makes a map of empty cells, for tl_map_free. A size past the limits is an error in `source`. */
tl_map *tl_map_new(tl_context *ctx, const char *source, int64_t width, int64_t height,
                   int64_t layers);

/* Accepts NULL. */
void tl_map_free(tl_map *map);

/* Adds an empty layer on top. */
bool tl_map_add_layer(tl_context *ctx, tl_map *map);

/* Copies `name` for the layer with index `layer`. */
bool tl_map_name_layer(tl_context *ctx, tl_map *map, unsigned layer, const char *name);

/* Blocks a cell, which must be on the map. */
bool tl_map_block(tl_context *ctx, tl_map *map, uint32_t x, uint32_t y);

/* Appends a deep copy. Fails if the kind is empty, any text is not UTF-8, a number is not finite
 * or two properties share a name. Earlier pointers into `objects` lapse. */
bool tl_map_add_object(tl_context *ctx, tl_map *map, const tl_object *object);

/* Appends a deep copy. */
bool tl_map_add_picture(tl_context *ctx, tl_map *map, const tl_map_picture *picture);

/* The property of that name, or NULL. */
const tl_property *tl_object_property(const tl_object *object, const char *name);

/* Lays hand edits over a map of the same size: their non-empty cells win, their erased cells are
 * cleared, and their objects and blocked cells are added. */
bool tl_map_overlay(tl_context *ctx, tl_map *map, const tl_map *edits);

/* Identifies the ground's codes, as tlm(5) defines it. */
uint64_t tl_map_ground_hash(const tl_map *map);

TL_END_API
#endif

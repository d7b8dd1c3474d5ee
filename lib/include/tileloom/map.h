/* The map model: what each cell is. formats.h reads and writes it. */
#ifndef TILELOOM_MAP_H
#define TILELOOM_MAP_H

#include <tileloom/art.h>

TL_BEGIN_API

enum { TL_MAX_MAP_LAYERS = 1024, TL_MAX_STRATA = 1 << 14, TL_MAX_PARTS = 1 << 14 };

/* What a cell holds. */
typedef struct {
    uint32_t code;    /* by which a tileset knows it; 0 if it is empty */
    tl_tile_ref tile; /* its own art, if any, and its flips */
} tl_content;

/* Each cell stores a value, which is its code, or with a palette an index into that. A layer
 * whose codes all differ and stay below 256 has the values equal to the codes either way. */
typedef struct {
    const char *name;    /* may be empty */
    uint8_t *cells;      /* row by row */
    uint8_t *erased;     /* only in hand edits: non-zero where they clear the cell; or NULL */
    uint32_t *lines;     /* for each row, its line in a text file; or NULL */
    unsigned cell_bytes; /* 1, 2 or 4, in the machine's order */
    /* NULL, or at least 256 entries, one for every value in `cells`. Entry 0 is empty. */
    const tl_content *palette;
    uint32_t palette_size;
} tl_layer;

typedef enum { TL_ORTHOGONAL, TL_ISOMETRIC, TL_STAGGERED, TL_HEXAGONAL, TL_OBLIQUE } tl_orientation;
typedef enum { TL_RIGHT_DOWN, TL_RIGHT_UP, TL_LEFT_DOWN, TL_LEFT_UP } tl_render_order;
typedef enum { TL_STAGGER_Y, TL_STAGGER_X } tl_stagger_axis;
typedef enum { TL_STAGGER_ODD, TL_STAGGER_EVEN } tl_stagger_index;

/* Where cells lie, beside the tile size. Zeroed, it is a plain grid. */
typedef struct {
    tl_orientation orientation;
    tl_render_order order;
    tl_stagger_axis stagger_axis;
    tl_stagger_index stagger_index;
    uint32_t hex_side;
    bool infinite;
    int32_t origin_x, origin_y;           /* the editor's coordinates of the cell 0,0 */
    uint32_t stated_width, stated_height; /* of an infinite map: its size before it became so */
    bool cropped; /* its picture ends at its edge, whatever is moved beyond that */
    uint32_t pixel_width, pixel_height; /* if the map ends within its last cells; else 0 */
} tl_grid;

/* A tile that is placed freely, and is no object. */
typedef struct {
    double x, y, width, height; /* in pixels, from its top left */
    double opacity;
    tl_tile_ref tile;
} tl_stamp;

typedef enum {
    TL_TILE_LAYER,
    TL_OBJECT_LAYER,
    TL_IMAGE_LAYER,
    TL_GROUP,
    TL_STAMP_LAYER
} tl_stratum_kind;

typedef enum { TL_BY_HEIGHT, TL_BY_INDEX } tl_object_order;

/* One entry of a map's list of layers, of whatever kind. */
typedef struct {
    tl_stratum_kind kind;
    const char *name;
    uint32_t id;    /* or 0 */
    uint32_t depth; /* how many groups hold it; a group's members follow it */
    unsigned line;

    /* Through groups, offsets add up, opacity and tint multiply, and all must be visible. */
    bool visible;
    double opacity, offset_x, offset_y;
    tl_color tint;
    const char *blend; /* Tiled's mode; empty or "normal" for the usual */

    uint32_t layer;                     /* of a tile layer: its index into tl_map.layers */
    const char *encoding, *compression; /* likewise: as Tiled stored it, or empty */
    tl_object_order order;              /* of an object layer */
    tl_art_picture picture;             /* of an image layer */
    bool repeat_x, repeat_y;
    const tl_stamp *stamps; /* of a stamp layer, or over the cells of a tile layer */
    size_t stamp_count;

    tl_properties properties;
    tl_properties extras;
} tl_stratum;

/* One map of a world. */
typedef struct {
    struct tl_map *map;
    int32_t x, y; /* in pixels */
} tl_world_part;

enum { TL_USUAL_START_SLOTS = 4 };

/* Fields may be read, and cells changed, directly. All text is UTF-8, and belongs to the map. */
typedef struct tl_map {
    const char *source; /* names the map in messages */
    uint32_t width, height;
    unsigned layer_count;
    tl_layer *layers; /* layers[0] is layer 1, the ground */
    uint8_t *blocked; /* 1 for each blocked cell and 0 for the rest; or NULL */
    tl_object *objects;
    size_t object_count;

    /* Plain data that some formats carry; dropping it is no loss. */
    uint32_t tile_width, tile_height; /* or 0 */
    uint8_t start_slots;              /* room for starts in a Lyphia file */

    /* For each cell, a colour that multiplies all that is drawn there, with an alpha of 255; or
     * NULL. tl_map_tint makes it. */
    tl_color *tint;

    const char *name, *uid; /* of an LDtk level or a world's map; or empty */
    tl_grid grid;
    tl_color background; /* drawn under everything */
    /* From the bottom up. Each layer has one, but for the empty ground of an editor's map that has
     * no tile layer. */
    tl_stratum *strata;
    size_t stratum_count;
    tl_art *arts;
    size_t art_count;
    bool own_art;  /* it is drawn without a tileset */
    bool exported; /* Tileloom wrote it for Tiled, from a map and a tileset */
    tl_properties properties;
    tl_properties extras;

    /* A world has these, and of its own only one empty cell. */
    tl_world_part *parts;
    size_t part_count;

    struct tl_map_store *store; /* private */
} tl_map;

/* Makes a map of empty cells, with a usual stratum for each layer, for tl_map_free. A size past the
 * limits is an error in `source`. */
tl_map *tl_map_new(tl_context *ctx, const char *source, int64_t width, int64_t height,
                   int64_t layers);
/* The same for a caller that adds the strata itself, with one tile stratum for each layer. */
tl_map *tl_map_without_strata(tl_context *ctx, const char *source, int64_t width, int64_t height,
                              int64_t layers);

/* Accepts NULL. */
void tl_map_free(tl_map *map);

/* Adds an empty layer on top, with a usual stratum. */
bool tl_map_add_layer(tl_context *ctx, tl_map *map);

/* Copies `name` for the layer with index `layer`. */
bool tl_map_name_layer(tl_context *ctx, tl_map *map, unsigned layer, const char *name);

/* What a cell of the layer with that index holds. The cell must be on the map. */
tl_content tl_map_get(const tl_map *map, unsigned layer, uint32_t x, uint32_t y);

/* Changes it, widening the layer's cells or its palette as needed. Earlier pointers into either
 * lapse. */
bool tl_map_set(tl_context *ctx, tl_map *map, unsigned layer, uint32_t x, uint32_t y,
                tl_content content);

/* Gives the map a `tint`, all white, unless it has one. */
bool tl_map_tint(tl_context *ctx, tl_map *map);

/* Blocks a cell, which must be on the map. */
bool tl_map_block(tl_context *ctx, tl_map *map, uint32_t x, uint32_t y);

/* Appends a deep copy. Fails if the kind is empty, any text is not UTF-8, a number is not finite
 * or two properties share a name. Earlier pointers into `objects` lapse. */
bool tl_map_add_object(tl_context *ctx, tl_map *map, const tl_object *object);

/* Each appends a deep copy, and earlier pointers into that array lapse. */
bool tl_map_add_stratum(tl_context *ctx, tl_map *map, const tl_stratum *stratum);
bool tl_map_add_art(tl_context *ctx, tl_map *map, const tl_art *art);

/* A visible, opaque and untinted stratum without a name, to start from. */
tl_stratum tl_usual_stratum(tl_stratum_kind kind);

/* Lays hand edits over a map of the same size: their non-empty cells win, their erased cells are
 * cleared, and their objects and blocked cells are added. */
bool tl_map_overlay(tl_context *ctx, tl_map *map, const tl_map *edits);

/* Identifies the ground's codes, as tlm(5) defines it. */
uint64_t tl_map_ground_hash(const tl_map *map);

TL_END_API

#endif

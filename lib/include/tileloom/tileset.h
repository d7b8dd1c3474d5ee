/* Tilesets: a picture, a height and movement for each code. */
#ifndef TILELOOM_TILESET_H
#define TILELOOM_TILESET_H

#include <tileloom/map.h>
#include <tileloom/masks.h>

TL_BEGIN_API

/* Sides through which a cell can be entered. */
enum { TL_TOP = 1, TL_BOTTOM = 2, TL_LEFT = 4, TL_RIGHT = 8, TL_ALL_SIDES = 15 };

enum {
    TL_MAX_CODE = 65535,
    TL_MAX_VARIANTS = 9,
    TL_MAX_OVERHANG = 64,      /* rows of a picture above its base */
    TL_MAX_SPILL = 4,          /* cells of a picture on each side of its middle */
    TL_MAX_AUTOTILES = 255,    /* blocks of one tile */
    TL_MAX_SHAPES = 64,        /* of one tile */
    TL_MAX_MOMENTS = 256,      /* of an animation */
    TL_MAX_TILE_FRAMES = 65535 /* of one tile, over all its moments */
};

/* A tile's frames, as tileloom-atlas(5) numbers them. */
enum {
    TL_OVERLAY_FRAMES = 54, /* the 16 masks, then their unions */
    TL_PLAIN_FRAME = 54     /* followed by the variants, then overhang, spill or drawn edges */
};

typedef enum { TL_MERGED, TL_CLOCKWISE } tl_transitions;

/* A picture file that a tileset names. */
typedef struct {
    const char *path;   /* NULL if there is none */
    const char *origin; /* the file, and its line, that names it */
    unsigned line;
    bool cut; /* only the tiles from the pixel x,y of it count */
    uint32_t x, y;
    /* Empty until it is decoded; then its cells, one below the other, for each moment in turn. */
    tl_image image;
    uint32_t step_x, step_y;  /* pixels from one moment to the next, with an Animation line */
    struct tl_source *source; /* private */
} tl_picture;

/* A solid rectangle, in pixels from the top left of a tile's cell. */
typedef struct {
    int32_t x, y, width, height;
} tl_tile_shape;

typedef struct tl_tile {
    const char *name;
    const char *origin; /* the file, and its line, that defines it */
    unsigned line;
    int32_t height;
    uint8_t walk;  /* of this cell, with Solid */
    uint8_t layer; /* from 0, like tl_map.layers */
    uint16_t code;

    /* A picture of several cells is `columns * rows` tiles with consecutive codes: its base. */
    uint16_t first_code;
    uint16_t columns, rows;

    /* pictures[0] is the Image; variant v is pictures[v], with a chance of shares[v] percent.
     * The tiles of one picture share them. */
    uint8_t shares[1 + TL_MAX_VARIANTS];
    unsigned variant_count;
    tl_picture *pictures;

    const tl_masks *masks; /* ground only; NULL with `hard_edges`, or in a tileset with problems */
    tl_picture atlas;      /* ground only: retouched frames */
    bool hard_edges;       /* Masks = none */

    uint16_t overhang; /* how many rows of the picture lie above its base, and take no cells */
    uint16_t spill_x, spill_y; /* Base = middle: how many lie on each side of its one cell */

    bool closed_edges, bridge;
    bool flat; /* a bridge is */

    /* Its animation: a still tile has one moment, and no `milliseconds`. */
    unsigned moment_count;
    const uint32_t *milliseconds; /* of each moment; at least 1 */

    /* Its frames at the first moment are these numbers; those of each further moment follow. */
    uint32_t first_frame, frame_count;

    /* This cell's parts of the Shape lines. The base's outer cells have what lies beyond them. */
    const tl_tile_shape *shapes;
    size_t shape_count;
    /* Of a large picture, the first cell has this list, and stands in it. */
    const struct tl_tile **joins;
    size_t join_count;

    tl_properties properties;
    struct tl_drawn_edges *edges; /* private; NULL without an Autotile */
} tl_tile;

typedef struct {
    const char *path;     /* as given */
    const char *ini_path; /* holds [TileMap], and may hold rules; NULL if made from a map */
    bool is_folder;
    uint32_t tile_width, tile_height;
    unsigned layer_count;
    const char *layer_names[TL_MAX_LAYERS]; /* may be empty */
    tl_tile **tiles[TL_MAX_LAYERS];         /* by layer and code; NULL where a code has none */
    uint32_t code_counts[TL_MAX_LAYERS];    /* the length of each: at least TL_CODES */
    tl_transitions transitions;
    bool diagonals;
    uint32_t seed;
    tl_masks **mask_sets; /* each distinct set */
    size_t mask_set_count;

    struct tl_tileset_store *store; /* private */
} tl_tileset;

/* Told of a fault in a tileset, so that loading can go on. Returning false stops it after all. */
typedef struct {
    bool (*report)(void *user, const tl_message *problem);
    void *user;
} tl_problem_sink;

/* Reads an INI file or a folder, for tl_tileset_free. Pictures are checked for presence and size,
 * and only the sheets of autotile blocks are decoded. With `problems`, a fault that leaves the rest
 * readable is reported there instead, and a tile whose picture is at fault stays, with a NULL path.
 */
tl_tileset *tl_tileset_load(tl_context *ctx, const char *path, const tl_problem_sink *problems);

/* Builds a tileset from a map's art: the pictures that it has for codes, or those of its own tiles
 * in use that fill one cell as they are. All heights are 0. */
tl_tileset *tl_tileset_from_map(tl_context *ctx, const tl_map *map,
                                const tl_problem_sink *problems);

/* Builds a tileset whose only tile, code 1, is the picture at `path`, for tl_bake_atlas. `masks`
 * is as for tl_masks_load. */
tl_tileset *tl_tileset_from_picture(tl_context *ctx, const char *path, const char *masks);

/* Decodes every picture that is not decoded yet. Calls that draw decode what they need by
 * themselves, which is why they take a tileset that is not const. With `problems`, a picture that
 * cannot be decoded is reported there and its path set to NULL. */
bool tl_tileset_decode(tl_context *ctx, tl_tileset *tileset, const tl_problem_sink *problems);

/* Accepts NULL. */
void tl_tileset_free(tl_tileset *tileset);

/* The first tile of that name, ignoring ASCII case; or NULL. */
const tl_tile *tl_tileset_find(const tl_tileset *tileset, const char *name);

/* The tile for a code of the layer with that index; or NULL. */
static inline const tl_tile *tl_tileset_tile(const tl_tileset *tileset, unsigned layer,
                                             uint32_t code)
{
    bool listed = layer < tileset->layer_count && code < tileset->code_counts[layer];
    return listed ? tileset->tiles[layer][code] : NULL;
}

/* The sides through which a code's cell can be entered: all, for a code without a tile. */
uint8_t tl_tileset_walk(const tl_tileset *tileset, unsigned layer, uint32_t code);

/* Which of its pictures a tile shows at x,y: 0, or a variant. */
unsigned tl_tile_variant(const tl_tileset *tileset, const tl_tile *tile, uint32_t x, uint32_t y);

/* Fails if the tileset reads the file at `path`, which may be NULL. Ask before writing there. */
bool tl_tileset_spare(tl_context *ctx, const tl_tileset *tileset, const char *path);

/* "merged", "clockwise", NULL-ended. */
const char *const *tl_transition_names(void);

TL_END_API
#endif

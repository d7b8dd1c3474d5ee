/* How a scene is built: as passes, each of which lays sprites over those before it. */
#pragma once
#include "scene/scene.h"

/* A sprite with its top left: in a part's pixels, or for a cell from the top left of its box. */
typedef struct {
    uint32_t sprite; /* 0, the first, shows nothing */
    bool whole;      /* it is exactly one cell */
    int64_t x, y;
} tl_placed;

/* How the cells with one value are drawn. */
typedef struct {
    tl_placed placed;
    const tl_tile *varied;     /* NULL, or the tile that chooses among… */
    const tl_placed *variants; /* …these */
    const tl_tile *tile;       /* of the tileset; or NULL */
} tl_cell_art;

typedef enum {
    TL_CELL_PASS,
    TL_TRANSITION_PASS, /* the masks, where nothing else depends on neighbours */
    TL_RULED_PASS,      /* cells, their drawn edges and their masks together */
    TL_FREE_PASS
} tl_pass_kind;

enum { TL_FREE_GROUP = 64 };

/* Whether cells are drawn one pixel away from their boxes. */
typedef struct {
    bool right, down;
} tl_nudge;

typedef struct {
    tl_pass_kind kind;
    const tl_scene_part *part;

    unsigned layer;
    const tl_cell_art *cells; /* by value */
    tl_box reach;             /* around all their sprites, from a cell's top left */
    bool aligned;             /* cells are blocks */
    bool varied;
    bool plain;       /* each value has one sprite that is exactly its cell, or none */
    const bool *used; /* by value */
    uint32_t value_count;
    tl_nudge nudges[2]; /* of an isometric map's even and odd lines */

    uint32_t **edges; /* by code and frame of the first moment, a sprite; or 0 */
    tl_placed origin; /* where these lie */
    bool spills;      /* some tile has a corner layout, which draws in its neighbours' cells */

    const tl_stratum *stratum; /* of a free pass; NULL for the background */
    const tl_placed *free;
    size_t free_count;
    const tl_box *groups; /* around each TL_FREE_GROUP of them */
    bool repeat_x, repeat_y;
} tl_pass;

/* What a layer does to all that is on it. */
typedef struct {
    const tl_scene_part *part;
    const char *name;
    tl_place place;
    double x, y; /* its offset */
    tl_color tint;
    double opacity;
    uint32_t toggle;
    bool tolerant; /* what cannot be drawn is magenta */
} tl_appearance;

typedef struct {
    tl_context *ctx;
    tl_scene *scene;
    tl_tileset *tileset;
    tl_shelf *shelf;
    tl_intern recipes, picture_paths;
    tl_buffer scratch;
    tl_buffer tiles; /* of the tileset, that are to be decoded */
    struct tl_made_frame *made;
    tl_color *frame_room;
    size_t frame_room_left; /* in frames */
    uint64_t last_forgiven; /* a hash of that fault's file and line, which is told only once */
} tl_stage;

/* Where a tile goes, in a part's pixels. */
typedef struct {
    tl_point anchor;
    tl_point held;        /* how far across and down the tile the anchor is, from 0 to 1 */
    double width, height; /* each 0 for the tile's own, or negative to mirror it */
    double degrees;       /* about the anchor */
    double opacity;
    tl_point fitted; /* if not 0, the size that is drawn, in the middle of width by height */
} tl_pose;

/* sprites.c. These number a sprite, and the second also finds its place. */
bool tl_stage_sprite(tl_stage *stage, const tl_recipe *recipe, uint32_t *number);
bool tl_stage_pose(tl_stage *stage, const tl_appearance *appearance, tl_recipe recipe, tl_pose pose,
                   tl_point shift, tl_placed *placed);
/* Adds a sprite to the ring of an animation, after `*last`, which starts as 0. */
void tl_stage_link(tl_stage *stage, uint32_t *last, uint32_t sprite, uint32_t milliseconds);
/* The recipe for a picture's rectangle, and for what stands for one that cannot be drawn. */
bool tl_stage_picture(tl_stage *stage, const tl_art_picture *picture, tl_rect rect, tl_place place,
                      tl_recipe *recipe);
tl_recipe tl_missing_recipe(const tl_scene_part *part);

/* art.c: a map's own art. A tile that cannot be drawn gives an error that says why. */
bool tl_stage_art_tile(tl_stage *stage, const tl_appearance *appearance, tl_tile_ref tile,
                       tl_pose pose, tl_placed *placed);
/* Adds a pass for the stratum's image, stamps or tile objects. */
bool tl_stage_free_art(tl_stage *stage, const tl_appearance *appearance, size_t stratum);
bool tl_stage_background(tl_stage *stage, const tl_scene_part *part);
/* Gives a free pass its groups, in zeroed room. */
void tl_group_free_pass(const tl_scene *scene, tl_pass *pass, tl_box *groups);

/* cells.c: these add passes. */
bool tl_stage_cells(tl_stage *stage, const tl_appearance *appearance, unsigned layer);
bool tl_stage_transitions(tl_stage *stage, const tl_appearance *appearance);

/* nudges.c: sets those of a pass whose values are placed, and widens its reach for them. */
void tl_find_nudges(tl_pass *pass);

/* canvas.c: sets the parts, the picture's size and the blocks. */
bool tl_stage_canvas(tl_stage *stage, const tl_map *map);

/* The first thread to need a transition's frame keeps it for all. */
enum { TL_UNMADE, TL_BEING_MADE, TL_MADE };
struct tl_made_frame {
    int state;
    uint32_t top, bottom; /* of the rows that show anything */
    tl_color *pixels;
};

/* cutouts.c: gives every sprite its pixels, and finds out what they are like. */
bool tl_stage_cut_out(tl_stage *stage);
void tl_tint_pixels(tl_color *pixels, size_t count, tl_color tint);

/* What is drawn of a map. All rules end here: masks, variants, flips, animation and projection.
 *
 * The picture is cut into equal blocks, which are the cells of a map that is drawn from a tileset.
 * A block's look is an ordered list of pieces of sprites, and looks.h finds them. Whoever draws or
 * stores a map needs nothing else. Once it is built, threads may share a scene. */
#pragma once
#include "game/collision.h"
#include "map/projection.h"
#include "tileset/tileset.h"
#include <tileloom/render.h>

enum { TL_MAX_PICTURE_SIDE = TL_MAX_SIDE * TL_MAX_TILE_SIDE };

/* All that decides a sprite. Equal recipes are one sprite, so it has no padding. */
typedef struct {
    /* Its pixels: a frame of a tile's atlas, or else a rectangle of a picture, or else a colour. */
    const tl_tile *tile;
    uint32_t frame;
    uint32_t picture; /* one more than its index into tl_scene.pictures */
    tl_rect source;   /* for any of the three, its size */
    tl_color key;     /* of the picture; or the colour */
    uint32_t flips;
    tl_color tint; /* its alpha is the opacity */

    uint32_t toggle; /* index into tl_scene.toggles */
    /* If `width` is not 0, it is stretched to that size and turned about its middle, which then
     * lies at x,y from the sprite's top left. */
    struct {
        double width, height, degrees, x, y;
    } warp;
    const void *moment; /* tells apart the frames of an animation that have the same pixels */
} tl_recipe;

typedef struct {
    tl_recipe recipe;
    uint32_t width, height;      /* as it is drawn */
    uint32_t next, milliseconds; /* of an animation: a ring of sprites of one size. Else 0 */

    uint32_t base;          /* the sprite that has its pixels */
    const tl_color *pixels; /* flipped and tinted, but not warped; NULL if made when asked for */
    tl_rect ink;            /* no frame shows anything outside of this */
    bool opaque;            /* in every frame */
    struct tl_made_frame *made; /* room for a transition's pixels, once they are asked for */
    bool overhang;              /* it hangs above a picture's base, and so over the player */
    bool crisp;                 /* each of `pixels` is opaque or zero */
} tl_sprite;

static inline bool tl_is_flat(const tl_sprite *sprite)
{
    return sprite->recipe.tile && sprite->recipe.tile->flat;
}

/* A rectangle of a sprite, in a block. */
typedef struct {
    uint32_t sprite;
    uint32_t from_x, from_y;
    uint16_t x, y, width, height;
} tl_piece;

/* Something that a viewer can show or hide: the layers of one name, or the transitions. */
typedef struct {
    const char *name;
    unsigned layer; /* from 1, if it is a tile layer of a lone map; else 0 */
    bool transitions, shown;
    uint32_t parent; /* a toggle that must be on as well; or 0 */
} tl_toggle;

/* A map in the picture. */
typedef struct {
    const tl_map *map;
    const tl_tileset *tileset; /* for what is not drawn from its own art; or NULL */
    tl_map *ground;            /* if there is one: a view with only the ground, as bytes */
    bool own_art;              /* that is drawn */
    tl_projection projection;
    int64_t x, y;           /* added to the projection's pixels, these give the picture's */
    tl_box clip;            /* in the picture */
    bool *shown;            /* for each layer */
    tl_collision collision; /* if that may be shown */
    /* In the picture: around its cells, and around those that other maps have too. Both are empty
     * unless the options show an overlay, or the scene is divided. */
    tl_box box, shared;
} tl_scene_part;

typedef struct {
    const char *path;
    tl_place place;   /* that names it */
    tl_color *pixels; /* of its sprites */
} tl_scene_picture;

/* Flags for tl_scene_build. */
enum {
    TL_SCENE_WHOLE = 1,  /* leave out nothing that is hidden or covered, and set the toggles */
    TL_SCENE_MOVING = 2, /* keep every frame of an animation, and not just that at options.time */
    TL_SCENE_WALLS = 4,  /* find the collision, though the options do not show it */
    TL_SCENE_FORMER_BOUNDS = 8, /* those of Tiled 1.8, which the caches of 0.2.0 have */
    TL_SCENE_DRY = 16,          /* decode nothing and warn of nothing: it cannot be drawn then */
    TL_SCENE_EVERY_TILE = 32,   /* be ready for cells to change to any tile that has a value */
    /* Where maps overlap, a look has a divider under the pieces of each: a piece of sprite 0, whose
     * `from_x` is one more than the part's index. Such looks cannot be drawn by tl_pieces_draw. */
    TL_SCENE_DIVIDED = 64
};

typedef struct {
    tl_render_options options;
    unsigned flags;
    const tl_tileset *tileset; /* or NULL */
    uint32_t width, height;    /* in pixels */
    uint32_t block_width, block_height, columns, rows;
    tl_scene_part *parts;
    size_t part_count;
    tl_buffer sprites, toggles, pictures;

    /* Private to this folder and live/. */
    tl_buffer passes;
    tl_pool pool;
} tl_scene;

/* Builds the scene of a map or a world, as far as the options say what is to be drawn, and decodes
 * the pictures for it. `tileset` is as for tl_render_png. Call tl_scene_free even on failure. */
bool tl_scene_build(tl_context *ctx, tl_scene *scene, const tl_map *map, tl_tileset *tileset,
                    const tl_render_options *options, unsigned flags);
void tl_scene_free(tl_scene *scene);

static inline const tl_sprite *tl_scene_sprite(const tl_scene *scene, uint32_t number)
{
    return &TL_ITEM(scene->sprites, tl_sprite, number);
}

/* Finds out whether every pixel is opaque. */
bool tl_scene_opaque(tl_context *ctx, const tl_scene *scene, bool *opaque);

/* True if `count` rows of blocks from `first` surely equal as many before them. */
bool tl_scene_repeats(const tl_scene *scene, uint32_t first, uint32_t count);

typedef struct {
    const tl_color *first;
    size_t stride; /* in pixels */
} tl_pixel_rows;

/* A piece's pixels, which are made in `spare`, a block's worth, unless they are at hand. */
tl_pixel_rows tl_piece_pixels(const tl_scene *scene, const tl_piece *piece, tl_color *spare);

/* Draws pieces in order, over nothing, into a block's worth of pixels. `spare` is another. Returns
 * true if the result is known to be opaque. */
bool tl_pieces_draw(const tl_scene *scene, const tl_piece *pieces, size_t count, tl_color *to,
                    tl_color *spare);

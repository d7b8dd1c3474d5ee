/* Following edits on a map that has its own art. */
#pragma once
#include "rules/ldtk.h"
#include "scene/pass.h"

/* One layer of an LDtk level whose tiles come from rules. */
typedef struct {
    size_t stratum;
    unsigned source; /* the map's layer with the IntGrid that they look at */
    int64_t factor;  /* how many of the map's cells one of that has, each way */
    tl_ldtk_run run; /* over the whole level, but without values */
    tl_buffer rules, closed;
    int64_t sight;   /* how many cells away the rules look */
    tl_box spread;   /* around all that they may put for a cell, in pixels from its top left */
    tl_intern kinds; /* of the tiles that they may put, in the order of the stratum's stamps */
} tl_auto_layer;

/* The sprites of one free pass. Before looks are laid, the pass is given only those nearby. */
typedef struct {
    tl_pass *pass;
    const tl_placed *all;       /* as the scene was built */
    const tl_auto_layer *ruled; /* if not NULL, `all` has one of each of its kinds */
    tl_buffer *chunks;          /* else, for each square of the picture: indices into `all` */
    tl_buffer near, groups;
} tl_free_layer;

/* Start from zero. */
typedef struct {
    tl_intern ready;       /* tl_layer_tile: all that the scene has sprites for */
    tl_buffer auto_layers; /* tl_auto_layer */
    tl_buffer free_layers; /* tl_free_layer */
    size_t chunk_count;
} tl_live_art;

typedef struct {
    uint32_t layer;
    tl_content content;
} tl_layer_tile;

/* The steps of a grid that some pixels touch. */
static inline tl_box tl_box_in_steps(tl_box pixels, int64_t across, int64_t down)
{
    if (tl_box_empty(pixels))
        return (tl_box){0};
    return (tl_box){tl_floor_div(pixels.left, across), tl_floor_div(pixels.top, down),
                    tl_floor_div(pixels.right - 1, across) + 1,
                    tl_floor_div(pixels.bottom - 1, down) + 1};
}

/* own_art.c. A copy of all but the objects, from which the scene is to be built. */
tl_map *tl_live_art_copy(tl_context *ctx, tl_live_art *art, const tl_map *source);
/* Gives a layer of that copy a value for something that an edit may put. */
bool tl_live_art_expect(tl_context *ctx, tl_live_art *art, tl_map *shown, tl_layer_tile tile);
/* What a cell of the source is in the copy, where a bare code stands for the tile that has it. */
tl_content tl_live_art_content(const tl_map *shown, unsigned layer, tl_content content);
/* The pixels of the picture that depend on a cell. */
tl_box tl_live_art_spread(const tl_live_art *art, const tl_scene *scene, unsigned layer, int64_t x,
                          int64_t y);
void tl_live_art_free(tl_live_art *art);

/* free_layers.c. Call the first once the scene is built, and the second before the looks of some
 * pixels of the picture are laid. */
bool tl_find_free_layers(tl_context *ctx, tl_live_art *art, tl_scene *scene);
bool tl_narrow_free_layers(tl_context *ctx, tl_live_art *art, const tl_scene *scene, tl_box pixels);

/* auto_layers.c. Does nothing unless the source is an LDtk level. */
bool tl_find_auto_layers(tl_context *ctx, tl_live_art *art, const tl_map *source, tl_map *shown);
/* Fills `near` for some pixels of the pass's part. */
bool tl_run_auto_layer(tl_context *ctx, tl_free_layer *layer, tl_box pixels);

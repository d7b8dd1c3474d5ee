/* An Aseprite file as aseprite_read.c finds it, for aseprite_draw.c. Nothing is inflated yet. */
#pragma once
#include "image/format.h"

enum {
    TL_ASE_MAX_AREA = 1 << 26, /* of the picture, a cel or a tileset: 8192 x 8192 */
    TL_ASE_MAX_FRAMES = 4096,
    TL_ASE_MAX_LAYERS = 4096, /* and as many tilesets */
    TL_ASE_MAX_NESTING = 16
};

typedef enum { TL_ASE_RAW, TL_ASE_LINKED, TL_ASE_COMPRESSED, TL_ASE_TILEMAP } tl_ase_cel_type;

/* Blend modes, as the file numbers them. */
typedef enum {
    TL_ASE_NORMAL,
    TL_ASE_MULTIPLY,
    TL_ASE_SCREEN,
    TL_ASE_OVERLAY,
    TL_ASE_DARKEN,
    TL_ASE_LIGHTEN,
    TL_ASE_DODGE,
    TL_ASE_BURN,
    TL_ASE_HARD_LIGHT,
    TL_ASE_SOFT_LIGHT,
    TL_ASE_DIFFERENCE,
    TL_ASE_EXCLUSION,
    TL_ASE_HUE,
    TL_ASE_SATURATION,
    TL_ASE_COLOR,
    TL_ASE_LUMINOSITY,
    TL_ASE_ADDITION,
    TL_ASE_SUBTRACT,
    TL_ASE_DIVIDE,
    TL_ASE_MODES
} tl_ase_mode;

/* A rectangle of pixels or of tile numbers, as stored. */
typedef struct {
    tl_ase_cel_type type;
    uint32_t width, height;
    const uint8_t *bytes;
    size_t size;
    uint32_t number_mask, x_flip, y_flip, diagonal_flip; /* the bits of a tile number */
} tl_ase_data;

typedef struct {
    uint32_t frame, layer, linked_frame;
    int32_t x, y, z;
    uint8_t opacity;
    tl_ase_data data;
} tl_ase_cel;

typedef struct {
    uint32_t id, count, tile_height;
    bool zero_is_empty;
    tl_ase_data data; /* the tiles, one below the other; no bytes if they are in another file */
    tl_image decoded;
} tl_ase_tileset;

typedef struct {
    char name[64];
    bool shown, is_group, is_background;
    tl_ase_mode mode;
    uint8_t opacity;
    uint32_t level, tileset_id;
    tl_ase_cel *cel; /* in the decoder's frame, with the data of any link; or NULL */
} tl_ase_layer;

typedef struct {
    tl_decoder *decoder;
    uint32_t frame_count, pixel_bytes, transparent_index;
    bool has_opacity, composes_groups, has_new_palette;
    tl_color palette[256]; /* as of the decoder's frame */
    tl_buffer layers, cels, tilesets, milliseconds;
} tl_aseprite;

/* What the mode makes of two colours, whatever their alphas. It has that of `over`. */
tl_color tl_aseprite_mix(tl_ase_mode mode, tl_color under, tl_color over);

/* Draws the layers' cels into the decoder's `whole`. */
bool tl_aseprite_draw(tl_aseprite *file);

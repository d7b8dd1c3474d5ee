/* Masks: where a higher neighbour's texture reaches into a cell. */
#ifndef TILELOOM_MASKS_H
#define TILELOOM_MASKS_H

#include <tileloom/image.h>

TL_BEGIN_API

/* Frames 0 to 15: edges, outer corners, inner corners, diagonals. */
typedef enum {
    TL_N,
    TL_E,
    TL_S,
    TL_W,
    TL_NE,
    TL_NW,
    TL_SE,
    TL_SW,
    TL_NEI,
    TL_NWI,
    TL_SEI,
    TL_SWI,
    TL_NED,
    TL_NWD,
    TL_SED,
    TL_SWD,
    TL_MASKS
} tl_mask;

typedef struct {
    const char *source; /* the folder, sheet or style that they came from */
    bool built_in;
    uint32_t width, height;
    bool diagonals;              /* if false, the last four repeat the inner corners */
    uint8_t *coverage[TL_MASKS]; /* 0 to 255 per pixel, row by row */
} tl_masks;

typedef enum { TL_ROUND, TL_SQUARE, TL_ROUGH, TL_DITHER } tl_mask_style;

enum { TL_STYLE_DEFAULT = -1, TL_MIN_MASK_SIDE = 4 };

typedef struct {
    tl_mask_style style;
    uint32_t width, height;
    int32_t depth;    /* how far the terrain reaches, in pixels; or TL_STYLE_DEFAULT */
    int32_t softness; /* how wide its edge is, in pixels; or TL_STYLE_DEFAULT */
    uint32_t seed;    /* for TL_ROUGH */
} tl_mask_recipe;

/* "N", "E" and so on, NULL-ended. */
const char *const *tl_mask_names(void);

/* "round", "square", "rough", "dither", NULL-ended. */
const char *const *tl_mask_style_names(void);

/* Makes all 16 masks, the same on every machine, for tl_masks_free. */
tl_masks *tl_masks_make(tl_context *ctx, const tl_mask_recipe *recipe);

/* Reads a folder or a sheet of 3, 4, 12 or 16 masks for tiles of the given size. If no such file
 * exists and `source` names a style, makes that style with its defaults. */
tl_masks *tl_masks_load(tl_context *ctx, const char *source, uint32_t width, uint32_t height);

/* Writes a sheet if `path` ends in .png or is NULL or "-", and otherwise a folder. */
bool tl_masks_save(tl_context *ctx, const tl_masks *masks, const char *path);

/* Accepts NULL. */
void tl_masks_free(tl_masks *masks);

TL_END_API
#endif

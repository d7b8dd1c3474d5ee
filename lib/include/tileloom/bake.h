/* Atlases and brushes: pictures made from a tileset alone. */
#ifndef TILELOOM_BAKE_H
#define TILELOOM_BAKE_H

#include <tileloom/autotile.h>

TL_BEGIN_API

typedef enum { TL_SHEET, TL_STRIP, TL_BLOB47, TL_CORNER16 } tl_layout;

enum { TL_MAX_EXTRUDE = 64 };

typedef struct {
    tl_layout layout;
    uint32_t extrude; /* pixels repeated around each frame: the margin, and half the spacing */
    bool pack;        /* tl_bake_tileset only: one texture for everything */
} tl_bake_options;

/* "sheet", "strip", "blob47", "corner16", NULL-ended. */
const char *const *tl_layout_names(void);

/* Draws the sheet or strip of the ground tile `code`, for tl_image_free. */
bool tl_bake_atlas(tl_context *ctx, tl_tileset *tileset, uint32_t code,
                   const tl_bake_options *options, tl_image *atlas);

/* Writes all that a game needs into `folder`; tileset.json comes last, so a Makefile can depend
 * on it. All files change, or none. Refuses to overwrite a file that the tileset reads. */
bool tl_bake_tileset(tl_context *ctx, tl_tileset *tileset, const tl_bake_options *options,
                     const char *folder);

/* Draws finished tiles of the terrain `low` bordered by `high`, in the order of TL_BLOB47 or
 * TL_CORNER16, for tl_image_free. */
bool tl_bake_brush(tl_context *ctx, tl_tileset *tileset, uint32_t low, uint32_t high,
                   const tl_bake_options *options, tl_image *brush);

TL_END_API
#endif

/* Where each tile's pictures lie in the files that baking writes. */
#pragma once
#include "scene/frames.h"
#include <tileloom/bake.h>

/* What one place in a sheet shows. */
typedef struct {
    const tl_tile *tile; /* NULL for a blank */
    uint32_t frame;
} tl_slot;

/* A grid of tiles with a margin of `extrude` and a spacing of twice that. */
typedef struct {
    char file[24]; /* "10.png", "layer-2.png" or "tileset.png" */
    uint32_t columns, rows;
    uint32_t width, height; /* in pixels */
    tl_slot *slots;         /* columns * rows */
    /* Slot i has the id first_id + i. Ids start at 1, never overlap, ascend from sheet to sheet
     * and, in a plain tileset that is not packed, stay put when a tile is added. */
    uint32_t first_id;
} tl_sheet;

typedef struct {
    uint32_t sheet;
    uint32_t slot;
} tl_slot_place;

/* Where a tile's first frame is, and from where its others follow. */
typedef struct {
    uint32_t sheet, first, others;
} tl_tile_spots;

typedef struct {
    const tl_tileset *tileset;
    tl_bake_options options;
    tl_sheet *sheets;
    size_t count;
    tl_tile_spots *spots[TL_MAX_LAYERS]; /* by code */
} tl_sheets;

/* Finds and decodes a ground tile that the caller chose by its code. */
const tl_tile *tl_need_ground_tile(tl_context *ctx, tl_tileset *tileset, uint32_t code);

/* How many frames a ground tile's sheet or strip has. */
unsigned tl_atlas_frame_count(const tl_tileset *tileset, const tl_tile *tile, tl_layout layout);

/* Plans the TL_SHEET or TL_STRIP files of a tileset, in the pool. Nothing is decoded. */
tl_sheets *tl_sheets_plan(tl_context *ctx, tl_pool *pool, const tl_tileset *tileset,
                          const tl_bake_options *options);

/* Where one of a tile's frames is. The tile must have a picture. */
static inline tl_slot_place tl_sheets_find(const tl_sheets *sheets, const tl_tile *tile,
                                           unsigned frame)
{
    tl_tile_spots spots = sheets->spots[tile->layer][tile->code];
    uint32_t index = frame - tile->first_frame;
    return (tl_slot_place){spots.sheet, index ? spots.others + index - 1 : spots.first};
}

/* Draws a sheet of decoded tiles, for tl_image_free. */
bool tl_sheet_draw(tl_context *ctx, const tl_sheets *sheets, const tl_sheet *sheet,
                   tl_image *image);

/* Decodes the tileset and writes the sheets, but not tileset.json, into `folder`. */
bool tl_sheets_save(tl_context *ctx, tl_tileset *tileset, const tl_sheets *sheets,
                    const char *folder);

/* Puts one tile into a grid of `columns`, with its extruded border. */
void tl_place_tile(const tl_image *grid, uint32_t columns, uint32_t slot, const tl_image *tile,
                   uint32_t extrude);

/* Writes tileset.json. */
void tl_sheets_describe(const tl_sheets *sheets, tl_output *out);

/* Plans the sheets as an earlier tl_bake_tileset laid them out in `folder`. Fails, saying to bake
 * again, if its tileset.json is not the one that this tileset gives with those options. */
tl_sheets *tl_sheets_of_folder(tl_context *ctx, tl_pool *pool, const tl_tileset *tileset,
                               const char *folder);

/* The options recorded in a folder's tileset.json. */
bool tl_baked_options(tl_context *ctx, const char *folder, tl_bake_options *options);

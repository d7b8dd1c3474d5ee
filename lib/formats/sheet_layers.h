/* A map as an engine holds it: sheets of pictures, and layers in which a cell shows one slot. */
#ifndef TL_SHEET_LAYERS_H
#define TL_SHEET_LAYERS_H

#include "autotile/sheets.h"
#include "base/intern.h"
#include "formats/format.h"

enum { TL_NO_SHEET = UINT16_MAX };

typedef struct {
    unsigned layer;      /* of the map, from 0 */
    unsigned transition; /* from 1 for those above the ground, or 0 */
} tl_shown_layer;

typedef struct {
    const tl_sheets *baked;
    /* The baked sheets, then with `flatten` one of the finished cells that have transitions. Each
     * slot of that has the frame TL_PLAIN_FRAME and its ground tile, which is NULL for code 0. */
    tl_sheet *sheets;
    const char **paths; /* as the map's file should mention them */
    size_t sheet_count;
    tl_shown_layer layers[TL_MAX_LAYERS + TL_MAX_OVERLAYS]; /* from the bottom */
    unsigned layer_count;

    /* Private. */
    tl_writing *writing;
    tl_cache *cache;
    tl_stack *stacks;
    tl_intern finished;
} tl_sheet_layers;

/* Checks the map's codes, plans everything as the options say, and saves the pictures that are
 * not in `use_tileset`. Call tl_sheet_layers_free even if this fails. */
bool tl_sheet_layers_make(tl_writing *writing, tl_sheet_layers *plan);
void tl_sheet_layers_free(tl_sheet_layers *plan);

/* What each cell of a row shows; its sheet is TL_NO_SHEET if nothing. */
bool tl_sheet_layers_row(tl_sheet_layers *plan, tl_shown_layer shown, uint32_t y, tl_spot *spots);

#endif

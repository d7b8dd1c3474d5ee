/* What the exports for editors and engines share: sheets of tiles, and layers that show them. */
#ifndef TL_EXPORT_H
#define TL_EXPORT_H

#include "bake/sheets.h"
#include "formats/format.h"

typedef enum {
    TL_GROUND_LAYER,
    TL_TRANSITION_LAYER, /* one overlay of each cell's stack */
    TL_UPPER_LAYER,
    TL_BLOCKED_LAYER /* not to be shown */
} tl_export_role;

typedef struct {
    tl_export_role role;
    unsigned index;   /* of the map's layer, or of the overlay */
    const char *name; /* the map's own, else "Layer N"; "Transitions N"; "Blocked" */
} tl_export_layer;

typedef enum {
    TL_BAKED_SHEET,
    TL_FLAT_SHEET, /* finished ground cells; a slot's tile is NULL for code 0 */
    TL_MARKS_SHEET /* no slot has a tile */
} tl_export_source;

enum { TL_BLOCKED_MARK, TL_ERASER_MARK, TL_MARKS };

typedef struct {
    tl_export_source source;
    tl_sheet grid;
    uint32_t used; /* slots from here on are blank */
    uint32_t extrude;
    const char *path; /* as the exported file should mention it */
} tl_export_sheet;

typedef struct {
    tl_writing *writing;
    const tl_sheets *baked;
    tl_export_sheet *sheets; /* by ascending first_id */
    size_t sheet_count;
    tl_export_layer layers[TL_MAX_LAYERS + TL_MAX_OVERLAYS + 1]; /* from the bottom up */
    unsigned layer_count;

    /* Private. */
    tl_cache *cache;
    tl_stack *stacks;
    uint32_t *flat_ids;
    uint32_t *row;
    uint32_t plain_ids[TL_MAX_LAYERS][TL_CODES];
} tl_export;

/* Checks the map against the tileset, plans sheets and layers, and saves the pictures beside the
 * output. An edit file gets an empty layer for each of the map's and the tileset's. The result is
 * for tl_export_free, which accepts NULL. */
tl_export *tl_export_start(tl_writing *writing);
void tl_export_free(tl_export *export);

/* For each cell of a row, 0 or its sheet's first_id plus its slot. Valid until the next call. */
const uint32_t *tl_export_row(tl_export *export, const tl_export_layer *layer, uint32_t y);

/* The index into `sheets`, and the slot, of an id that is not 0. */
tl_spot tl_export_spot(const tl_export *export, uint32_t id);

/* True if the slot shows a whole tile: no transition piece, mark or blank. */
bool tl_export_is_tile(const tl_export_sheet *sheet, uint32_t slot);

/* The output's path with `suffix` in place of its extension. Fails for a pipe. */
const char *tl_export_path(tl_writing *writing, const char *suffix);

#endif

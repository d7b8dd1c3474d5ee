/* Exports: a map and a tileset, turned into a map with art of its own and the pictures for that.
 * The writers for Tiled and Godot take it from there. See tileloom-exports(5). */
#pragma once
#include "bake/sheets.h"
#include "base/intern.h"
#include "formats/format.h"
#include "game/footing.h"

typedef enum {
    TL_BAKED_SHEET,
    TL_MARKS_SHEET,
    TL_COMPOSED_SHEET /* tiles that are put together for this map */
} tl_export_sheet_kind;

enum { TL_BLOCKED_MARK, TL_ERASER_MARK, TL_MARKS };

/* A picture that becomes one art. Only a baked one has slots. */
typedef struct {
    tl_export_sheet_kind kind;
    tl_sheet grid;
    uint32_t used; /* slots from here on are blank */
    uint32_t extrude;
    const char *path;
    bool rearranged; /* for an edit file, so that it is not as tl_sheets_find says */
} tl_export_sheet;

/* A slot of the composed sheet. */
typedef struct {
    uint32_t layer, code; /* of the cells that it stands for */
    /* A bridged cell is a whole one that does not collide. A rim shows nothing, and collides. */
    enum {
        TL_WHOLE_CELL,
        TL_BRIDGED_CELL,
        TL_PART_OF_CELL,
        TL_FLAT_PART,
        TL_RIM,
        TL_LATER_FRAME
    } role;
    uint32_t rise;         /* of an overhang: how many rows it lies above its base */
    uint32_t frame_count;  /* it and the slots after it are an animation; or 1 */
    uint32_t milliseconds; /* of this frame */
    uint32_t walk;         /* of a rim */
} tl_composed;

typedef struct {
    tl_context *ctx;
    tl_writing *writing;
    tl_tileset *tileset;
    const tl_map *source;
    tl_map *map; /* the result */

    const tl_sheets *baked;
    uint32_t *baked_arts;    /* for each of baked->sheets: its art in the result, or 0 */
    tl_export_sheet *sheets; /* for each art of the result; without a path if it is the user's */
    uint32_t sheet_count;
    uint32_t marks_art, composed_art; /* the latter is the last, and absent while it is empty */
    uint32_t *source_arts;            /* for each of the source's: the same in the result, or 0 */

    bool tall[TL_MAX_LAYERS]; /* by layer of the result: the tileset has an overhang for it */
    tl_collision footing;     /* of the source: only its bridges and rims */

    tl_buffer composed, composed_pixels; /* by slot */
    tl_intern composed_keys;
    tl_buffer composed_slots; /* by key */
} tl_export;

/* False if the map is to be written with its own art. */
static inline bool tl_needs_export(const tl_writing *writing)
{
    return !tl_writes_own_art(writing) || writing->options->use_tileset;
}

/* Makes export->map from writing->map and the tileset, and saves the pictures. Call tl_export_free
 * even on failure. */
bool tl_export_map(tl_export *export, tl_writing *writing);

/* edit_file.c. The same for an edit file, which is empty unless the output is one already.
 * `*unchanged` tells that this lacks nothing, and has been written again byte for byte. */
bool tl_export_edit_file(tl_export *export, tl_writing *writing, bool *unchanged);

void tl_export_free(tl_export *export);

/* sheets.c. Draws a tile of one of the result's arts, whose picture cannot be read back yet. */
void tl_export_draw(const tl_export *export, tl_tile_ref tile, const tl_image *to);

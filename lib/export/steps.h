/* The steps of an export, which those of a map and of an edit file share. */
#pragma once
#include "export/export.h"
#include "scene/looks.h"
#include "tiled/tiled.h"
#include "tileset/frames.h"

#define TL_REARRANGED_PREFIX "kept-"

static inline tl_properties tl_locked_extras(void)
{
    static const tl_property locked = {"locked", TL_BOOLEAN, NULL, 1};
    return (tl_properties){&locked, 1};
}

static inline tl_property tl_mark_property(const char *mark)
{
    return (tl_property){TL_MARK, TL_TEXT, mark};
}

static inline tl_property tl_number_property(const char *name, uint32_t value)
{
    return (tl_property){name, TL_NUMBER, NULL, value};
}

static inline bool tl_is_exported_art(const tl_art *art)
{
    return tl_property_find(art->properties, TL_MARK) != NULL;
}

/* True if the slot can stand for a cell with its tile's code. */
static inline bool tl_is_whole_slot(tl_slot slot)
{
    tl_frame_info frame = slot.tile ? tl_describe_frame(slot.tile, slot.frame) : (tl_frame_info){0};
    return !frame.moment && (frame.role == TL_PICTURE || frame.role == TL_DRAWN_EDGE);
}

/* export.c. Starts a result without layers that has the source's size and properties. */
bool tl_export_start(tl_export *e, const char *mark);
/* The name that the source's layer goes by. */
const char *tl_export_layer_name(const tl_export *e, const tl_map *map, unsigned layer);
/* Adds a stratum, with the lowest id that is free if it has none, and a `mark` unless NULL. */
bool tl_export_add_stratum(tl_export *e, tl_stratum stratum, const char *mark);

static inline bool tl_export_join(const tl_export *e, tl_properties *first, tl_properties second)
{
    return tl_join_properties(e->ctx, &e->writing->pool, first, second);
}

/* sheets.c. Plans the baked sheets, with room for the marks, the source's arts and the composed. */
bool tl_export_plan_sheets(tl_export *e);
bool tl_export_plan_marks(tl_export *e);
/* Plans the composed sheet, if it has tiles. */
bool tl_export_plan_composed(tl_export *e);
/* Sets a sheet's rows and pixels by its columns and the slots that are used. */
void tl_export_size_sheet(const tl_export *e, tl_export_sheet *sheet);
bool tl_export_save_sheets(tl_export *e);

/* rearrange.c. Where the sheet has other tiles than `old` had, gives it a picture of its own, in
 * which those stay and its own come after them. */
bool tl_export_rearrange(tl_export *e, tl_export_sheet *sheet, const tl_art *old);

/* layers.c. Adds the layers, but not yet the strata, that show a layer of the source. */
typedef enum { TL_UNDER_CELLS, TL_OWN_CELLS, TL_OVER_CELLS, TL_HANGING, TL_SHARES } tl_share;
typedef struct {
    tl_buffer layers[TL_SHARES]; /* indices into the result's, from the bottom up */
} tl_layer_shares;
bool tl_export_layer(tl_export *e, unsigned layer, tl_layer_shares *shares);

/* compose.c. Finds or adds the composed tile that shows these pieces. */
bool tl_export_compose(tl_export *e, const tl_scene *scene, const tl_piece *pieces, size_t count,
                       tl_composed meaning, tl_tile_ref *tile);

/* arts.c. Describes a sheet and its tiles, with what the user has added to them in `old`, which
 * may be NULL. The art lives in the writing's pool. */
bool tl_export_describe(const tl_export *e, const tl_export_sheet *sheet, const tl_art *old,
                        tl_art *art);
/* What a tile of an art that was exported stands for; false if it is no whole tile. */
bool tl_exported_meaning(const tl_art *art, uint32_t id, uint32_t *layer, uint32_t *code);

/* wang.c. The Wang sets of a baked sheet, as an art's extras. */
bool tl_export_wang_sets(const tl_export *e, const tl_export_sheet *sheet, tl_properties *extras);

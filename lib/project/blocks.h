/* Searching a sheet for blocks of the built-in layouts, and for those in an order of their own. */
#pragma once
#include "autotile/seams.h"
#include <tileloom/project.h>

typedef struct {
    tl_block block;
    double doubt;   /* from 0 to about 1 */
    size_t witness; /* how many tiles bear it out */
    size_t sheet;   /* for the caller to fill in */
} tl_found_block;

/* What the searches know of a sheet. The arrays have its tiles in reading order. */
typedef struct {
    tl_context *ctx;
    tl_block grid;
    uint32_t columns, rows;
    tl_tile_strips *strips;
    bool *blank, *taken;
    bool *used; /* by a block in an order of its own, which others may share it with */
} tl_sheet_search;

static inline bool tl_is_free(const tl_sheet_search *sheet, uint32_t tile)
{
    return !sheet->blank[tile] && !sheet->taken[tile];
}

/* Appends the tl_found_blocks in `grid`'s sheet to `found`, in reading order.
 * Of `grid`, the layout and the origin are ignored. Layouts live in the pool and the list.
 * With `any_order`, shapes are read from pixels too, and blocks may share tiles. */
bool tl_find_blocks(tl_context *ctx, tl_pool *pool, tl_block_layout **known, const tl_block *grid,
                    bool any_order, tl_buffer *found);

typedef struct {
    const char *path;
    tl_image image;
    tl_block grid;
    uint32_t columns, rows;
    bool keyed; /* its magenta has been made transparent */
} tl_scanned_sheet;

#define TL_NO_BLOCKS                                                            \
    "no autotile block was found; check tl_sheet_options with tl_survey_guide," \
    " or describe the block in a [Layout] section"

struct tl_survey {
    tl_pool pool;
    size_t count;
    tl_scanned_sheet *sheets;
    tl_buffer blocks;             /* tl_found_block, sheet by sheet */
    tl_block_layout *own_layouts; /* the layouts of those that are in an order of their own */
};

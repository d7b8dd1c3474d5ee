/* Reading sheets and reporting their blocks. */
#include "image/pixels.h"
#include "project/own_layouts.h"
#include "project/terrains.h"

/* Sheets from before alpha channels have magenta for nothing. */
static bool remove_key(const tl_image *image)
{
    return tl_all_opaque(image->pixels, tl_image_area(image)) &&
           tl_image_clear_key(image, (tl_color){255, 0, 255, 255});
}

static bool scan_sheet(tl_context *ctx, tl_survey *sheets, const tl_sheet_options *options,
                       const char *path, tl_block_layout **known)
{
    if (tl_is_stdio(path))
        return tl_bad_call(ctx, "a tileset refers to its sheets by name; give files, not -");
    for (size_t i = 0; i < sheets->count; i++)
        if (tl_same_file(path, sheets->sheets[i].path))
            return true;
    tl_scanned_sheet *sheet = &sheets->sheets[sheets->count++];
    sheet->grid = (tl_block){&sheet->image, options->tile_width, options->tile_height,
                             options->margin, options->spacing};
    if (!(sheet->path = tl_pool_copy(ctx, &sheets->pool, path)) ||
        !tl_image_load(ctx, path, &sheet->image))
        return false;
    tl_block_sheet_size(&sheet->grid, &sheet->columns, &sheet->rows);
    if (sheet->columns * sheet->rows > TL_MAX_SCAN_TILES)
        return tl_fail(ctx, tl_in(path),
                       "%ux%u tiles are past the limit of %d for a scan; check "
                       "tl_sheet_options.tile_width, or cut "
                       "the sheet up",
                       sheet->columns, sheet->rows, TL_MAX_SCAN_TILES);
    sheet->keyed = remove_key(&sheet->image);
    size_t before = TL_ITEMS(sheets->blocks, tl_found_block);
    if (!tl_find_blocks(ctx, &sheets->pool, known, &sheet->grid, true, &sheets->blocks))
        return false;
    size_t count = TL_ITEMS(sheets->blocks, tl_found_block);
    for (size_t i = before; i < count; i++) {
        tl_found_block *found = &TL_ITEM(sheets->blocks, tl_found_block, i);
        found->sheet = sheets->count - 1;
        if (!*found->block.layout->name &&
            !tl_name_layout(ctx, &sheets->pool, &sheets->own_layouts, &found->block))
            return false;
    }
    return count <= TL_MAX_SCAN_BLOCKS ||
           tl_fail(ctx, tl_in(path),
                   "this brings the blocks past the limit of %d; scan less at once",
                   TL_MAX_SCAN_BLOCKS);
}

tl_survey *tl_survey_sheets(tl_context *ctx, const tl_sheet_options *options)
{
    uint32_t shortest = TL_MIN(options->tile_width, options->tile_height);
    uint32_t longest = TL_MAX(TL_MAX(options->tile_width, options->tile_height),
                              TL_MAX(options->margin, options->spacing));
    if (!options->count || shortest < TL_MIN_SCAN_TILE_SIDE || longest > TL_MAX_TILE_SIDE) {
        (void)tl_bad_call(ctx, "name one or more sheets, and a tile size from %d to %d",
                          TL_MIN_SCAN_TILE_SIDE, TL_MAX_TILE_SIDE);
        return NULL;
    }
    tl_survey *sheets = tl_alloc(ctx, 1, sizeof *sheets);
    tl_block_layout *known = NULL;
    bool ok = sheets && (sheets->sheets = tl_pool_alloc(ctx, &sheets->pool, options->count,
                                                        sizeof *sheets->sheets));
    for (size_t i = 0; ok && i < options->count; i++)
        ok = scan_sheet(ctx, sheets, options, options->paths[i], &known);
    if (!ok)
        tl_survey_free(sheets);
    return ok ? sheets : NULL;
}

void tl_survey_free(tl_survey *sheets)
{
    if (!sheets)
        return;
    for (size_t i = 0; i < sheets->count; i++)
        tl_image_free(&sheets->sheets[i].image);
    tl_buffer_free(&sheets->blocks);
    tl_pool_free(&sheets->pool);
    free(sheets);
}

bool tl_survey_write(tl_context *ctx, const tl_survey *sheets, tl_output *out)
{
    size_t count = TL_ITEMS(sheets->blocks, tl_found_block);
    if (!count) {
        tl_warn(ctx, tl_in(sheets->count == 1 ? sheets->sheets->path : NULL), TL_NO_BLOCKS);
        return true;
    }
    TL_OWNED(tl_pool) pool = {0};
    tl_terrains list = {ctx, &pool, .sheets = sheets};
    bool ok = tl_terrains_of_blocks(&list, false);
    if (ok)
        tl_printf(out,
                  "; %zu block%s, with tiles of %ux%u pixels. Names and heights are guesses.\n",
                  count, TL_PLURAL(count), sheets->sheets->grid.tile_width,
                  sheets->sheets->grid.tile_height);
    return ok && tl_terrains_write(&list, out);
}

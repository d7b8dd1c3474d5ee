/* The sheets A1, A2 and A4 have up to eight blocks in a row, and are known by their height. */
#include "project/rpg_maker.h"

enum { MOST_COLUMNS = 16, MOST_BLOCKS = 6 * MOST_COLUMNS / 2, LEAST_FOUND = 3 };
/* Half of the blocks have no worse a seam measure than this. */
static const double usual_seams = 0.65;

/* The sheet's rows of blocks: g for grounds and w for walls. */
static const char *rows_of(const tl_sheet_search *sheet)
{
    if (sheet->columns % 2 || sheet->columns > MOST_COLUMNS)
        return "";
    return sheet->rows == 12 ? "gggg" : sheet->rows == 15 ? "gwgwgw" : "";
}

static tl_color color_of(const tl_block *block)
{
    return tl_premultiplied_mean(block->sheet,
                                 tl_block_rect(block, block->layout->tiles, TL_WHOLE_TILE));
}

/* A1 is as large as A2, but begins with three frames of water. Its waterfalls are no grounds. */
static bool is_waterfall(const tl_sheet_search *sheet, const tl_block *blocks,
                         const tl_block *block)
{
    enum { SAME_WATER = 24 };
    return sheet->rows == 12 && (block->column == 14 || (block->column == 6 && block->row >= 6)) &&
           tl_colors_apart(color_of(&blocks[0]), color_of(&blocks[1])) < SAME_WATER &&
           tl_colors_apart(color_of(&blocks[0]), color_of(&blocks[2])) < SAME_WATER;
}

static bool is_drawn(const tl_sheet_search *sheet, const tl_block *block)
{
    const tl_block_layout *layout = block->layout;
    for (const tl_layout_tile *t = layout->tiles; t < layout->tiles + layout->count; t++)
        if (!tl_is_free(sheet, (block->row + t->row) * sheet->columns + block->column + t->column))
            return false;
    return true;
}

static bool is_among(const tl_block *block, const tl_buffer *candidates)
{
    for (size_t i = 0; i < TL_ITEMS(*candidates, tl_found_block); i++) {
        const tl_block *other = &TL_ITEM(*candidates, tl_found_block, i).block;
        if (other->layout == block->layout && other->column == block->column &&
            other->row == block->row)
            return true;
    }
    return false;
}

bool tl_find_rpg_maker_blocks(const tl_sheet_search *sheet, const tl_block_layout *ground,
                              const tl_block_layout *wall, const tl_buffer *candidates,
                              tl_buffer *found)
{
    const char *rows = rows_of(sheet);
    tl_block blocks[MOST_BLOCKS];
    size_t count = 0;
    size_t agreeing = 0;
    size_t fitting = 0;
    for (tl_block block = sheet->grid; *rows; rows++) {
        block.layout = *rows == 'g' ? ground : wall;
        block.row = count ? block.row + blocks[count - 1].layout->rows : 0;
        for (block.column = 0; block.column < sheet->columns; block.column += 2) {
            double seams = 0;
            if (!tl_measure_seams(sheet->ctx, &block, &seams))
                return false;
            agreeing += is_among(&block, candidates);
            fitting += seams <= usual_seams || !is_drawn(sheet, &block);
            blocks[count++] = block;
        }
    }
    for (size_t i = 0; agreeing >= LEAST_FOUND && 2 * fitting >= count && i < count; i++)
        if (is_drawn(sheet, &blocks[i]) && !is_waterfall(sheet, blocks, &blocks[i]) &&
            !tl_buffer_add(sheet->ctx, found, &(tl_found_block){blocks[i]}, sizeof(tl_found_block)))
            return false;
    return true;
}

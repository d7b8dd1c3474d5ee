/* Shapes, the tiles that supply their quarters, and blocks in sheets. */
#include "tileset/layout.h"
#include "image/pixels.h"
#include <stdio.h>

uint8_t tl_shape_of(tl_layout_kind kind, unsigned neighbourhood)
{
    if (kind == TL_BY_CORNERS)
        return neighbourhood & 15;
    unsigned sides = neighbourhood & TL_JOIN_SIDES;
    unsigned between_sides = sides << 1 & (sides >> 1 | sides << 7);
    return (uint8_t)(kind == TL_BY_SIDES ? sides : sides | (neighbourhood & between_sides));
}

/* The bits of a shape that show in one quarter. */
static unsigned bits_at(tl_layout_kind kind, unsigned quarter)
{
    static const uint8_t around[] = {
        TL_JOIN_W | TL_JOIN_NW | TL_JOIN_N, TL_JOIN_N | TL_JOIN_NE | TL_JOIN_E,
        TL_JOIN_S | TL_JOIN_SW | TL_JOIN_W, TL_JOIN_E | TL_JOIN_SE | TL_JOIN_S};
    return kind == TL_BY_CORNERS ? 15 & ~(8U >> quarter) : around[quarter];
}

/* Agreeing sides count most, since they decide how an edge runs on into the next quarter. */
static int likeness(tl_layout_kind kind, unsigned a, unsigned b)
{
    int same_quarters = 0;
    for (unsigned quarter = 0; quarter < TL_QUARTERS; quarter++)
        same_quarters += !((a ^ b) & bits_at(kind, quarter));
    unsigned sides = kind == TL_BY_CORNERS ? 15 : TL_JOIN_SIDES;
    return 8 * __builtin_popcount(~(a ^ b) & sides) + same_quarters;
}

static const tl_layout_tile *most_alike(const tl_block_layout *layout, unsigned shape,
                                        unsigned must_agree)
{
    const tl_layout_tile *best = NULL;
    int best_likeness = -1;
    for (const tl_layout_tile *tile = layout->tiles; tile < layout->tiles + layout->count; tile++) {
        if ((tile->shape ^ shape) & must_agree)
            continue;
        int alike = likeness(layout->kind, tile->shape, shape);
        best = alike > best_likeness ? tile : best;
        best_likeness = TL_MAX(alike, best_likeness);
    }
    return best;
}

const tl_layout_tile *tl_layout_quarter(const tl_block_layout *layout, uint8_t shape,
                                        unsigned quarter)
{
    unsigned bits = bits_at(layout->kind, quarter);
    const tl_layout_tile *tile = most_alike(layout, shape, bits);
    if (tile || layout->kind != TL_BY_NEIGHBOURS)
        return tile;
    return most_alike(layout, shape, bits & TL_JOIN_SIDES);
}

static int by_shape(const void *left, const void *right)
{
    const tl_layout_tile *a = left;
    const tl_layout_tile *b = right;
    if (a->shape != b->shape)
        return a->shape - b->shape;
    if (a->weight != b->weight)
        return b->weight - a->weight;
    return a->row != b->row ? a->row - b->row : a->column - b->column;
}

void tl_layout_finish(tl_block_layout *layout)
{
    qsort(layout->tiles, layout->count, sizeof *layout->tiles, by_shape);
    layout->fill = tl_shape_of(layout->kind, 255);
    bool made = true;
    for (unsigned quarter = 0; quarter < TL_QUARTERS; quarter++)
        made = made && tl_layout_quarter(layout, layout->fill, quarter);
    /* A kit is better shown by a tile that was drawn than by a crossing that was not. */
    if (!made || layout->kind == TL_BY_SIDES)
        layout->fill = most_alike(layout, layout->fill, 0)->shape;
}

tl_shape_name tl_name_shape(tl_layout_kind kind, uint8_t shape)
{
    tl_shape_name name = {0};
    size_t length = 0;
    for (unsigned side = 0; kind == TL_BY_SIDES && side < 4; side++)
        if (shape >> 2 * side & 1)
            name.text[length++] = "NESW"[side];
    if (!length)
        snprintf(name.text, sizeof name.text, "%u", shape);
    return name;
}

static uint32_t tiles_along(const tl_block *block, uint32_t pixels, uint32_t tile)
{
    return pixels < block->margin
               ? 0
               : (pixels - block->margin + block->spacing) / (tile + block->spacing);
}

void tl_block_sheet_size(const tl_block *block, uint32_t *columns, uint32_t *rows)
{
    *columns = tiles_along(block, block->sheet->width, block->tile_width);
    *rows = tiles_along(block, block->sheet->height, block->tile_height);
}

bool tl_block_check(tl_context *ctx, const tl_block *block, const char *sheet_name, tl_place place)
{
    const tl_block_layout *layout = block->layout;
    uint32_t columns = 0;
    uint32_t rows = 0;
    tl_block_sheet_size(block, &columns, &rows);
    if ((uint64_t)block->column + layout->columns <= columns &&
        (uint64_t)block->row + layout->rows <= rows)
        return true;
    return tl_fail_as(ctx, TL_WRONG_SIZE, place,
                      "%s takes %ux%u tiles, so at @%u,%u it leaves %s, which has %ux%u tiles of "
                      "%ux%u pixels; correct the layout or the origin, which counts tiles from 0 "
                      "(tl_survey_sheets finds both)",
                      layout->name, layout->columns, layout->rows, block->column, block->row,
                      sheet_name, columns, rows, block->tile_width, block->tile_height);
}

void tl_block_copy_quarter(const tl_block *block, const tl_layout_tile *tile, unsigned quarter,
                           const tl_image *to)
{
    tl_rect from = tl_block_rect(block, tile, quarter);
    tl_rect place = tl_quarter_rect(to->width, to->height, quarter);
    for (uint32_t y = 0; y < from.height; y++)
        memcpy(tl_image_at(to, place.x, place.y + y), tl_image_at(block->sheet, from.x, from.y + y),
               from.width * sizeof(tl_color));
}

#include "project/figures.h"
#include "project/joins.h"
#include "project/own_layouts.h"

/* To the neighbours, in the order of a shape's bits. */
static const int steps[8][2] = {{0, -1}, {1, -1}, {1, 0},  {1, 1},
                                {0, 1},  {-1, 1}, {-1, 0}, {-1, -1}};

static void add_tile(tl_figure *figure, uint32_t tile, uint8_t shape)
{
    figure->tiles[figure->count] = tile;
    figure->shapes[figure->count++] = shape;
}

static bool is_spaced(const tl_sheet_search *sheet, tl_rect r)
{
    bool spaced = r.width == 5 && r.height == 5;
    for (uint32_t i = 0; spaced && i < 25; i++)
        spaced =
            sheet->blank[(r.y + i / 5) * sheet->columns + r.x + i % 5] == (i % 5 % 2 || i / 5 % 2);
    return spaced;
}

bool tl_figure_of_rectangle(const tl_sheet_search *sheet, tl_rect r, tl_figure *figure)
{
    if (r.x + r.width > sheet->columns || r.y + r.height > sheet->rows)
        return false;
    uint32_t stride = is_spaced(sheet, r) ? 2 : 1;
    figure->count = 0;
    for (uint32_t y = 0; y < r.height; y += stride) {
        for (uint32_t x = 0; x < r.width; x += stride) {
            uint32_t tile = (r.y + y) * sheet->columns + r.x + x;
            int part = 3 * ((y > 0) + (y + 1 == r.height)) + (x > 0) + (x + 1 == r.width);
            if (tl_is_free(sheet, tile))
                add_tile(figure, tile, tl_frame_shapes[part]);
            else if (part != TL_FILL || sheet->taken[tile])
                return false;
        }
    }
    return true;
}

uint32_t tl_drawn_neighbour(const tl_sheet_search *sheet, uint32_t tile, unsigned towards)
{
    const int *step = steps[__builtin_ctz(towards)];
    uint32_t x = (uint32_t)((int)(tile % sheet->columns) + step[0]);
    uint32_t y = (uint32_t)((int)(tile / sheet->columns) + step[1]);
    bool drawn = x < sheet->columns && y < sheet->rows && !sheet->blank[y * sheet->columns + x];
    return drawn ? y * sheet->columns + x : TL_NO_TILE;
}

uint8_t tl_shape_among_blanks(const tl_sheet_search *sheet, uint32_t tile)
{
    unsigned joins = 0;
    for (unsigned towards = TL_JOIN_N; towards <= TL_JOIN_NW; towards <<= 1)
        joins |= tl_drawn_neighbour(sheet, tile, towards) != TL_NO_TILE ? towards : 0;
    return (uint8_t)tl_shape_of(TL_BY_NEIGHBOURS, joins);
}

bool tl_figure_of_island(const tl_sheet_search *sheet, uint32_t tile, tl_figure *figure)
{
    figure->count = 0;
    add_tile(figure, tile, tl_shape_among_blanks(sheet, tile));
    for (size_t i = 0; i < 4 * figure->count; i++) {
        uint32_t next = tl_drawn_neighbour(sheet, figure->tiles[i / 4], 1U << 2 * (i % 4));
        if (next == TL_NO_TILE || tl_has_tile(figure->tiles, figure->count, next))
            continue;
        if (sheet->taken[next] || figure->count == TL_LARGEST_FIGURE)
            return false;
        add_tile(figure, next, tl_shape_among_blanks(sheet, next));
    }
    return tl_is_free(sheet, tile);
}

bool tl_frame_of_figure(const tl_sheet_search *sheet, const tl_figure *figure,
                        uint32_t frame[TL_FRAME_TILES])
{
    for (unsigned part = 0; part < TL_FRAME_TILES; part++) {
        uint32_t least = UINT32_MAX;
        frame[part] = TL_NO_TILE;
        for (size_t i = 0; i < figure->count; i++) {
            if (figure->shapes[i] != tl_frame_shapes[part])
                continue;
            uint32_t tile = figure->tiles[i];
            uint32_t step = (part % 3 == 1 ? tl_step_across(sheet, tile, tile, 0) : 0) +
                            (part / 3 == 1 ? tl_step_across(sheet, tile, tile, 1) : 0);
            frame[part] = step < least ? tile : frame[part];
            least = TL_MIN(least, step);
        }
        if (frame[part] == TL_NO_TILE && part != TL_FILL)
            return false;
    }
    return true;
}

uint32_t tl_fill_nearby(const tl_sheet_search *sheet, const uint32_t frame[TL_FRAME_TILES])
{
    enum { REACH = 3 };
    tl_rect r = tl_bounds_of_tiles(sheet->columns, (uint32_t[]){frame[TL_NW], frame[TL_SE]}, 2);
    uint32_t right = TL_MIN(r.x + r.width + REACH, sheet->columns);
    uint32_t bottom = TL_MIN(r.y + r.height + REACH, sheet->rows);
    uint32_t best = TL_NO_TILE;
    uint32_t least = UINT32_MAX;
    for (uint32_t y = r.y - TL_MIN(r.y, REACH); y < bottom; y++) {
        for (uint32_t x = r.x - TL_MIN(r.x, REACH); x < right; x++) {
            uint32_t tile = y * sheet->columns + x;
            if ((x - r.x < r.width && y - r.y < r.height) || !tl_is_free(sheet, tile) ||
                tl_least_opacity(sheet, (uint32_t[]){tile, tile, tile, tile}) < 255)
                continue;
            uint32_t step = tl_step_around(sheet, frame, tile, 255);
            best = step < least ? tile : best;
            least = TL_MIN(least, step);
        }
    }
    return best;
}

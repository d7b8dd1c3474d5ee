/* Finished tiles for a pair of terrains, for editors that autotile by themselves. */
#include "bake/brush.h"
#include "autotile/stack.h"
#include "bake/sheets.h"

typedef struct {
    const tl_tileset *tileset;
    tl_autotile_rules rules;
    uint8_t low, high;
    tl_image tile, cell, other, spare;
} baker;

tl_brush_order tl_brush_order_of(tl_layout layout)
{
    /* clang-format off */
    static const int16_t blob[] = {
        16, 20, 84, 80, 213,  92, 116,  87, 28, 125, 124, 112,
        17, 21, 85, 81,  29, 127, 253, 113, 31, 119, TL_BRUSH_ALL_HIGH, 245,
         1,  5, 69, 65,  23, 223, 247, 209, 95, 255, 221, 241,
         0,  4, 68, 64, 117,  71, 197,  93,  7, 199, 215, 193};
    /* clang-format on */
    static const int16_t corner[] = {4, 10, 13, 12, 9, 14, 15, 7, 2, 3, 11, 5, 0, 8, 6, 1};
    return layout == TL_BLOB47 ? (tl_brush_order){12, 4, blob} : (tl_brush_order){4, 4, corner};
}

/* `high_around` has a bit for each high neighbour, clockwise from N. */
static void draw_cell(const baker *b, bool high, unsigned high_around, const tl_image *to)
{
    uint64_t higher = 0;
    for (unsigned direction = 0; !high && direction < 8; direction++)
        higher |= (uint64_t)(high_around >> direction & 1 ? b->high : 0) << 8 * direction;
    tl_stack stack = tl_stack_of(&b->rules, higher);
    tl_draw_ground(b->tileset, high ? b->high : b->low, 0, &stack, to->pixels, b->spare.pixels);
}

/* For each of the four cells around a point: the directions of the other three, by their bit. */
static unsigned neighbours_within(unsigned cell, unsigned corners)
{
    static const uint8_t direction[4][4] = {
        {0, 4, 16, 8}, {64, 0, 32, 16}, {1, 2, 0, 4}, {128, 1, 64, 0}};
    unsigned around = 0;
    for (unsigned other = 0; other < 4; other++)
        around |= corners >> other & 1 ? direction[cell][other] : 0;
    return around;
}

/* Moves a cell's picture to where it lies in the tile that is centred on one of its corners. */
static void paste_quarter(const tl_image *to, const tl_image *picture, unsigned cell)
{
    int64_t x = (int64_t)(picture->width / 2) - (cell & 1 ? 0 : picture->width);
    int64_t y = (int64_t)(picture->height / 2) - (cell & 2 ? 0 : picture->height);
    tl_image_paste(to, picture, x, y);
}

static void draw_corner_tile(const baker *b, unsigned corners)
{
    for (unsigned cell = 0; cell < 4; cell++) {
        draw_cell(b, corners >> cell & 1, neighbours_within(cell, corners), &b->cell);
        paste_quarter(&b->tile, &b->cell, cell);
    }
}

/* True if each quarter of a cell depends only on the three neighbours at its corner. */
static bool quarters_are_independent(const baker *b)
{
    size_t bytes = tl_image_area(&b->tile) * sizeof(tl_color);
    for (unsigned around = 1; around < 256; around++) {
        for (unsigned cell = 0; cell < 4; cell++) {
            draw_cell(b, false, around, &b->cell);
            paste_quarter(&b->tile, &b->cell, cell);
            memcpy(b->other.pixels, b->tile.pixels, bytes);
            draw_cell(b, false, around & neighbours_within(cell, 15), &b->cell);
            paste_quarter(&b->other, &b->cell, cell);
            if (memcmp(b->other.pixels, b->tile.pixels, bytes) != 0)
                return false;
        }
    }
    return true;
}

static bool draw_brush(tl_context *ctx, tl_pool *pool, baker *b, const tl_bake_options *options,
                       tl_image *brush)
{
    uint32_t width = b->tileset->tile_width;
    uint32_t height = b->tileset->tile_height;
    tl_brush_order order = tl_brush_order_of(options->layout);
    if (!tl_pool_image(ctx, pool, width, height, &b->tile) ||
        !tl_pool_image(ctx, pool, width, height, &b->cell) ||
        !tl_pool_image(ctx, pool, width, height, &b->other) ||
        !tl_pool_image(ctx, pool, width, height, &b->spare))
        return false;
    if (!tl_image_new(ctx, order.columns * (width + 2 * options->extrude),
                      order.rows * (height + 2 * options->extrude), brush))
        return false;
    for (uint32_t i = 0; i < order.columns * order.rows; i++) {
        unsigned bits = (uint8_t)order.bits[i];
        if (options->layout == TL_CORNER16)
            draw_corner_tile(b, bits);
        else
            draw_cell(b, order.bits[i] == TL_BRUSH_ALL_HIGH, ~bits, &b->tile);
        tl_place_tile(brush, order.columns, i, &b->tile, options->extrude);
    }
    if (options->layout == TL_CORNER16 && !quarters_are_independent(b))
        tl_warn(ctx, tl_in(b->tileset->path),
                "the transitions of %s reach past the middle of a cell, which corner tiles cannot "
                "follow exactly; use blob47, or shallower masks",
                b->tileset->tiles[0][b->high]->name);
    return true;
}

bool tl_bake_brush(tl_context *ctx, tl_tileset *tileset, uint8_t low, uint8_t high,
                   const tl_bake_options *options, tl_image *brush)
{
    *brush = (tl_image){0};
    if ((options->layout != TL_BLOB47 && options->layout != TL_CORNER16) ||
        options->extrude > TL_MAX_EXTRUDE)
        return tl_bad_call(ctx, "a brush needs the layout blob47 or corner16; choose one");
    if ((low && !tl_need_ground_tile(ctx, tileset, low)) ||
        (tileset->tiles[0][0] && !tl_need_ground_tile(ctx, tileset, 0)) ||
        !tl_need_ground_tile(ctx, tileset, high))
        return false;
    baker b = {
        .tileset = tileset, .rules = tl_autotile_rules_of(tileset), .low = low, .high = high};
    b.rules.diagonals = false; /* they depend on neighbours that these layouts ignore */
    if (!high || b.rules.height[high] <= b.rules.height[low])
        return tl_bad_call(ctx, "%s is not higher than the first terrain; name the lower one first",
                           tileset->tiles[0][high]->name);
    tl_pool pool = {0};
    bool ok = draw_brush(ctx, &pool, &b, options, brush);
    tl_pool_free(&pool);
    return ok;
}

/* Finished tiles for a pair of terrains, for editors that autotile by themselves. */
#include "bake/brush.h"
#include "autotile/stack.h"
#include "bake/sheets.h"

typedef struct {
    const tl_tileset *tileset;
    tl_autotile_rules rules;
    const tl_tile *low, *high; /* `low` may be NULL */
    tl_image tile, cell, other, spare;
} baker;

tl_brush_order tl_brush_order_of(tl_layout layout)
{
    const char *const *rows = tl_built_in_rows(tl_layout_names()[layout]);
    tl_brush_order order = {0};
    uint32_t count = 0;
    for (; rows[order.rows]; order.rows++) {
        for (const char *rest = rows[order.rows]; *rest;) {
            int64_t shape = TL_BRUSH_ALL_HIGH;
            if (!tl_scan_int(&rest, 0, 255, &shape))
                rest = strchr(rest, '-') + 1;
            order.bits[count++] = (int16_t)shape;
        }
        order.columns = order.rows ? order.columns : count;
    }
    return order;
}

/* `high_around` has a bit for each high neighbour, clockwise from N. */
static void draw_cell(const baker *b, bool high, unsigned high_around, const tl_image *to)
{
    size_t area = tl_image_area(to);
    uint64_t higher = 0;
    for (unsigned direction = 0; !high && direction < 8; direction++)
        higher |= (uint64_t)(high_around >> direction & 1) << 8 * direction;
    tl_stack stack = tl_stack_of(&b->rules, higher);
    memset(to->pixels, 0, area * sizeof *to->pixels);
    if (high || b->low)
        tl_draw_frame(b->tileset, high ? b->high : b->low, TL_PLAIN_FRAME, to->pixels);
    for (unsigned i = 0; i < stack.count; i++) {
        tl_draw_frame(b->tileset, b->high, stack.overlays[i].frame, b->spare.pixels);
        tl_blend(to->pixels, b->spare.pixels, area, false);
    }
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
                b->high->name);
    return true;
}

bool tl_bake_brush(tl_context *ctx, tl_tileset *tileset, uint32_t low, uint32_t high,
                   const tl_bake_options *options, tl_image *brush)
{
    *brush = (tl_image){0};
    if ((options->layout != TL_BLOB47 && options->layout != TL_CORNER16) ||
        options->extrude > TL_MAX_EXTRUDE)
        return tl_bad_call(ctx, "a brush needs the layout blob47 or corner16; choose one");
    /* Diagonals depend on neighbours that these layouts ignore. */
    baker b = {tileset, {tileset->transitions, .diagonals = false}};
    if (((low || tileset->tiles[0][0]) && !(b.low = tl_need_ground_tile(ctx, tileset, low))) ||
        !(b.high = tl_need_ground_tile(ctx, tileset, high)))
        return false;
    if (!high || b.high->height <= (b.low ? b.low->height : 0))
        return tl_bad_call(ctx, "%s is not higher than the first terrain; name the lower one first",
                           b.high->name);
    TL_OWNED(tl_pool) pool = {0};
    return draw_brush(ctx, &pool, &b, options, brush);
}

/* Finding the tiles of a layout that a sheet leaves out. */
#include "image/pixels.h"
#include "tileset/layout.h"

tl_color tl_premultiplied_mean(const tl_image *image, tl_rect rect)
{
    uint64_t sums[4] = {0};
    for (uint32_t y = rect.y; y < rect.y + rect.height; y++) {
        const tl_color *row = tl_image_at(image, rect.x, y);
        for (const tl_color *c = row; c < row + rect.width; c++) {
            sums[0] += (uint64_t)c->r * c->a;
            sums[1] += (uint64_t)c->g * c->a;
            sums[2] += (uint64_t)c->b * c->a;
            sums[3] += (uint64_t)255 * c->a;
        }
    }
    double share = 1 / (255.0 * rect.width * rect.height);
    uint8_t levels[4];
    for (size_t i = 0; i < 4; i++)
        levels[i] = (uint8_t)((double)(int64_t)sums[i] * share + 0.5);
    return (tl_color){levels[0], levels[1], levels[2], levels[3]};
}

static bool is_transparent(const tl_block *block, const tl_layout_tile *tile)
{
    tl_rect rect = tl_block_rect(block, tile, TL_WHOLE_TILE);
    for (uint32_t y = rect.y; y < rect.y + rect.height; y++)
        if (!tl_all_transparent(tl_image_at(block->sheet, rect.x, y), rect.width))
            return false;
    return true;
}

/* True if the middle of the lone tile is like the outside of `corner`, a top left corner. */
static bool is_background(const tl_block *block, const tl_layout_tile *lone,
                          const tl_layout_tile *corner)
{
    tl_rect tip = tl_block_rect(block, corner, TL_WHOLE_TILE);
    tl_rect middle = tl_block_rect(block, lone, 3);
    middle.x -= middle.width / 2;
    middle.y -= middle.height / 2;
    tip.width = tl_ceil_div(tip.width, 8);
    tip.height = tl_ceil_div(tip.height, 8);
    tl_color outside = tl_premultiplied_mean(block->sheet, tip);
    tl_color inside = tl_premultiplied_mean(block->sheet, tl_block_rect(block, corner, 3));
    return 3 * tl_colors_apart(tl_premultiplied_mean(block->sheet, middle), outside) <
           tl_colors_apart(inside, outside);
}

/* `rest` is the block's layout without its lone tiles. */
static bool lone_is_left_out(const tl_block *block, const tl_block_layout *rest)
{
    const tl_layout_tile *lone = block->layout->tiles;
    for (unsigned quarter = 0; quarter < TL_QUARTERS; quarter++)
        if (!tl_layout_quarter(rest, 0, quarter))
            return false;
    return is_transparent(block, lone) ||
           (!strcmp(rest->name, "blob7x7") &&
            is_background(block, lone,
                          tl_layout_quarter(rest, TL_JOIN_E | TL_JOIN_SE | TL_JOIN_S, 0)));
}

bool tl_block_drop_blanks(tl_context *ctx, tl_pool *pool, tl_block *block)
{
    const tl_block_layout *layout = block->layout;
    tl_block_layout *own = TL_POOL_DUP(ctx, pool, layout, 1);
    tl_layout_tile *tiles = own ? tl_pool_alloc(ctx, pool, layout->count, sizeof *tiles) : NULL;
    if (!tiles)
        return false;
    own->tiles = tiles;
    own->count = 0;
    size_t lone_count = 0;
    for (const tl_layout_tile *tile = layout->tiles; tile < layout->tiles + layout->count; tile++) {
        if (own->count && tile[-1].shape == tile->shape && is_transparent(block, tile))
            continue;
        tiles[own->count++] = *tile;
        lone_count += !tile->shape;
    }
    tl_block_layout rest = *own;
    rest.tiles += lone_count;
    rest.count -= lone_count;
    if (lone_count && layout->kind != TL_BY_CORNERS && lone_is_left_out(block, &rest))
        *own = rest;
    if (own->count < layout->count)
        block->layout = own;
    return true;
}

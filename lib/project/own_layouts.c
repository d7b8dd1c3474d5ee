/* Making, naming and writing the layouts that a scan works out. */
#include "project/own_layouts.h"

tl_rect tl_bounds_of_tiles(uint32_t columns, const uint32_t *tiles, size_t count)
{
    uint32_t left = UINT32_MAX;
    uint32_t top = UINT32_MAX;
    uint32_t right = 0;
    uint32_t bottom = 0;
    for (size_t i = 0; i < count; i++) {
        left = TL_MIN(left, tiles[i] % columns);
        right = TL_MAX(right, tiles[i] % columns);
        top = TL_MIN(top, tiles[i] / columns);
        bottom = TL_MAX(bottom, tiles[i] / columns);
    }
    return (tl_rect){left, top, right + 1 - left, bottom + 1 - top};
}

bool tl_has_tile(const uint32_t *tiles, size_t count, uint32_t tile)
{
    for (size_t i = 0; i < count; i++)
        if (tiles[i] == tile)
            return true;
    return false;
}

bool tl_lay_out(tl_context *ctx, tl_pool *pool, tl_layout_kind kind, const uint32_t *tiles,
                const uint8_t *shapes, size_t count, tl_block *block)
{
    uint32_t columns = 0;
    uint32_t rows = 0;
    tl_block_sheet_size(block, &columns, &rows);
    tl_rect box = tl_bounds_of_tiles(columns, tiles, count);
    tl_block_layout *layout = tl_pool_alloc(ctx, pool, 1, sizeof *layout);
    tl_layout_tile *own = tl_pool_alloc(ctx, pool, count, sizeof *own);
    if (!layout || !own)
        return false;
    for (size_t i = 0; i < count; i++)
        own[i] = (tl_layout_tile){(uint16_t)(tiles[i] % columns - box.x),
                                  (uint16_t)(tiles[i] / columns - box.y), 1, shapes[i]};
    *layout = (tl_block_layout){"", kind, box.width, box.height, 0, count, own};
    tl_layout_finish(layout);
    block->column = box.x;
    block->row = box.y;
    block->layout = layout;
    return true;
}

static bool same_order(const tl_block_layout *a, const tl_block_layout *b)
{
    bool same = a->kind == b->kind && a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = a->tiles[i].shape == b->tiles[i].shape && a->tiles[i].column == b->tiles[i].column &&
               a->tiles[i].row == b->tiles[i].row;
    return same;
}

bool tl_name_layout(tl_context *ctx, tl_pool *pool, tl_block_layout **named, tl_block *block)
{
    static const char *const stems[] = {
        [TL_BY_NEIGHBOURS] = "edges", [TL_BY_SIDES] = "kit", [TL_BY_CORNERS] = "corners"};
    tl_layout_kind kind = block->layout->kind;
    size_t number = 1;
    for (; *named && !same_order(*named, block->layout); named = &(*named)->next)
        number += (*named)->kind == kind;
    if (!*named) {
        if (!(*named = TL_POOL_DUP(ctx, pool, block->layout, 1)))
            return false;
        (*named)->name = tl_pool_printf(ctx, pool, "%s%zu", stems[kind], number);
    }
    block->layout = *named;
    return block->layout->name;
}

void tl_put_layout(tl_output *out, const tl_block_layout *layout)
{
    tl_printf(out, "\n[Layout %s]\n%s", layout->name,
              layout->kind == TL_BY_CORNERS ? "Corners = yes\n" : "");
    for (uint32_t i = 0; i < layout->columns * layout->rows; i++) {
        tl_shape_name name = {"-"};
        for (const tl_layout_tile *t = layout->tiles; t < layout->tiles + layout->count; t++)
            if (t->row * layout->columns + t->column == i)
                name = tl_name_shape(layout->kind, t->shape);
        bool last = (i + 1) % layout->columns == 0;
        tl_printf(out, "%s %-*s%s", i % layout->columns ? "" : "Row =", last ? 0 : 4, name.text,
                  last ? "\n" : "");
    }
}

/* Layouts from the labels of Tiled's Wang sets. */
#include "tileset/layout.h"
#include <math.h>

enum { ONLY_INNER = -1, UNUSABLE = -2 };

/* Gives the tile's one colour beside `inner`, or one of the above. A tile without `inner` is the
 * plain background, not a lone cell. */
static int read_labels(tl_layout_kind kind, const tl_wang_tile *tile, uint8_t inner, uint8_t *shape)
{
    static const uint8_t bits[][8] = {[TL_BY_NEIGHBOURS] = {1, 2, 4, 8, 16, 32, 64, 128},
                                      [TL_BY_SIDES] = {1, 0, 4, 0, 16, 0, 64, 0},
                                      [TL_BY_CORNERS] = {0, 2, 0, 8, 0, 4, 0, 1}};
    int outer = ONLY_INNER;
    *shape = 0;
    for (unsigned slot = 0; slot < 8; slot++) {
        if (tile->colors[slot] == inner)
            *shape |= bits[kind][slot];
        else if (bits[kind][slot])
            outer =
                outer == ONLY_INNER || outer == tile->colors[slot] ? tile->colors[slot] : UNUSABLE;
    }
    return *shape && *shape == tl_shape_of(kind, *shape) ? outer : UNUSABLE;
}

void tl_wang_outer_colors(const tl_wang_tiles *set, uint8_t inner, bool outer[256])
{
    memset(outer, 0, 256 * sizeof *outer);
    for (size_t i = 0; i < set->count; i++) {
        uint8_t shape = 0;
        int color = read_labels(set->kind, &set->tiles[i], inner, &shape);
        if (color >= 0)
            outer[color] = true;
    }
}

static bool serves(const tl_wang_tiles *set, size_t i, uint8_t inner, uint8_t outer, uint8_t *shape)
{
    int color = read_labels(set->kind, &set->tiles[i], inner, shape);
    return color == ONLY_INNER || color == outer;
}

const tl_block_layout *tl_layout_of_wang(tl_context *ctx, tl_pool *pool, const tl_wang_tiles *set,
                                         uint8_t inner, uint8_t outer, tl_place place)
{
    double likeliest[256] = {0};
    size_t count = 0;
    uint8_t shape = 0;
    for (size_t i = 0; i < set->count; i++) {
        if (serves(set, i, inner, outer, &shape)) {
            likeliest[shape] = fmax(likeliest[shape], set->tiles[i].probability);
            count++;
        }
    }
    if (!count || count > TL_MAX_WANG_TILES) {
        tl_set_error(ctx, TL_INVALID, place,
                     "%s has %zu tiles of this colour, alone or beside one other; label from 1 to "
                     "%d in Tiled",
                     set->name, count, TL_MAX_WANG_TILES);
        return NULL;
    }
    tl_block_layout *layout = tl_pool_alloc(ctx, pool, 1, sizeof *layout);
    tl_layout_tile *tiles = layout ? tl_pool_alloc(ctx, pool, count, sizeof *tiles) : NULL;
    if (!tiles)
        return NULL;
    *layout = (tl_block_layout){set->name, set->kind, .tiles = tiles};
    for (size_t i = 0; i < set->count; i++) {
        const tl_wang_tile *tile = &set->tiles[i];
        if (!serves(set, i, inner, outer, &shape))
            continue;
        double share = likeliest[shape] > 0 ? tile->probability / likeliest[shape] : 1;
        if (share <= 0)
            continue;
        uint16_t weight = (uint16_t)fmax(1, round(fmin(share, 1) * UINT16_MAX));
        tiles[layout->count++] = (tl_layout_tile){tile->column, tile->row, weight, shape};
        layout->columns = TL_MAX(layout->columns, tile->column + 1U);
        layout->rows = TL_MAX(layout->rows, tile->row + 1U);
    }
    tl_layout_finish(layout);
    return layout;
}

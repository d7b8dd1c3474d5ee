/* The built-in masks. Each is a ramp over the distance from the higher terrain. Distances count
 * from the border pixels, and the noise repeats from border to border, so frames that lie side by
 * side have the very same pixels where they meet. All lengths are in 256ths of a pixel. */
#include "tileset/masks.h"

enum { ONE = 256 };

typedef struct {
    const tl_mask_recipe *recipe;
    int64_t last_x, last_y; /* the greatest distances, in pixels */
    int64_t depth, softness, fillet;
    int64_t limit; /* nothing is covered from here on */
} shape;

const char *const *tl_mask_style_names(void)
{
    static const char *const names[] = {"round", "square", "rough", "dither", NULL};
    return names;
}

static int64_t length_of(int64_t x, int64_t y)
{
    uint64_t rest = (uint64_t)(x * x + y * y);
    uint64_t root = 0;
    for (uint64_t bit = rest ? 1ULL << ((63 - __builtin_clzll(rest)) & ~1) : 0; bit; bit >>= 2) {
        bool fits = rest >= root + bit;
        rest -= fits ? root + bit : 0;
        root = (root >> 1) + (fits ? bit : 0);
    }
    return (int64_t)root;
}

/* Below, `down` and `across` are pixels from the corner's two sides. */
static int64_t outer_distance(const shape *s, int64_t down, int64_t across)
{
    if (s->recipe->style == TL_SQUARE)
        return TL_MAX(down, across) * ONE;
    return length_of(down * ONE, across * ONE);
}

static int64_t inner_distance(const shape *s, int64_t down, int64_t across)
{
    if (down * ONE < s->fillet && across * ONE < s->fillet)
        return s->fillet - length_of(s->fillet - down * ONE, s->fillet - across * ONE);
    return TL_MIN(down, across) * ONE;
}

/* Measured from the cell's diagonal, and equal to an edge's distance on the two far borders. */
static int64_t diagonal_distance(const shape *s, int64_t down, int64_t across)
{
    int64_t whole = s->last_x * s->last_y;
    int64_t u = (s->last_y - down) * s->last_x;
    int64_t v = (s->last_x - across) * s->last_y;
    int64_t nearest = TL_MIN(down, across) * ONE;
    if (!u || !v)
        return nearest;
    int64_t cut = (whole - u - v) * (s->last_y * u + s->last_x * v) * ONE / (whole * (u + v));
    return TL_MIN(cut, nearest);
}

static int64_t distance(const shape *s, unsigned mask, int64_t x, int64_t y)
{
    const int64_t from_side[] = {y, s->last_x - x, s->last_y - y, x};
    if (mask < TL_NE)
        return from_side[mask] * ONE;
    int64_t down = from_side[mask & 2 ? TL_S : TL_N];
    int64_t across = from_side[mask & 1 ? TL_W : TL_E];
    if (mask < TL_NEI)
        return outer_distance(s, down, across);
    return mask < TL_NED ? inner_distance(s, down, across) : diagonal_distance(s, down, across);
}

/* Value noise from -ONE to ONE, with `knots` knots between the borders. */
static int64_t noise(const shape *s, int64_t x, int64_t y, int64_t knots)
{
    int64_t at[2] = {x * knots * ONE / TL_MAX(s->last_x, 1),
                     y * knots * ONE / TL_MAX(s->last_y, 1)};
    int64_t total = 0;
    for (unsigned corner = 0; corner < 4; corner++) {
        int64_t weight = 1;
        uint32_t hash = tl_mix32(s->recipe->seed + (uint32_t)knots * 0x9E3779B1U);
        for (unsigned axis = 0; axis < 2; axis++) {
            int64_t part = at[axis] % ONE;
            int64_t eased = part * part * (3 * ONE - 2 * part) / ONE / ONE;
            bool next = corner >> axis & 1;
            weight *= next ? eased : ONE - eased;
            hash = tl_mix32(hash + (uint32_t)((at[axis] / ONE + next) % knots));
        }
        total += weight * ((int64_t)(hash % (2 * ONE + 1)) - ONE);
    }
    return total / ONE / ONE;
}

static int64_t reach_at(const shape *s, int64_t x, int64_t y)
{
    int64_t reach = s->depth;
    if (s->recipe->style == TL_ROUGH) {
        int64_t room = TL_MIN(s->depth, s->limit + ONE - s->depth);
        int64_t coarse = TL_MIN(s->last_x, s->last_y) < 12 ? 3 : 4;
        reach += room * (4 * noise(s, x, y, coarse) + 3 * noise(s, x, y, 2 * coarse + 1)) / 8 / ONE;
    }
    return reach - ONE / 2; /* a pixel counts by its centre */
}

static uint8_t coverage(const shape *s, int64_t from_terrain, int64_t reach, uint32_t x, uint32_t y)
{
    static const uint8_t dither[4][4] = {
        {0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    /* The ramp stays within the cell: full on the near border, and empty on the far one. */
    int64_t full = TL_MAX(reach - s->softness / 2, 0);
    int64_t empty = TL_MIN(reach + s->softness / 2, s->limit);
    if (from_terrain >= s->limit)
        return 0;
    if (from_terrain <= full)
        return 255;
    if (from_terrain >= empty)
        return 0;
    int64_t level = ((empty - from_terrain) * 255 + (empty - full) / 2) / (empty - full);
    if (s->recipe->style == TL_DITHER)
        return level > dither[y % 4][x % 4] * 16 + 8 ? 255 : 0;
    return (uint8_t)level;
}

static shape plan_shape(const tl_mask_recipe *recipe)
{
    int64_t side = TL_MIN(recipe->width, recipe->height);
    const int64_t usual_softness[] = {side / 4, 0, 0, side * 3 / 8};
    int64_t depth = recipe->depth >= 0 ? recipe->depth : TL_MAX((side * 5 + 8) / 16, 1);
    int64_t softness = recipe->softness >= 0 ? recipe->softness : usual_softness[recipe->style];
    /* Unless more is asked for, masks stay in their half of the cell, as corner brushes need. */
    bool deep = (recipe->depth >= 0 || recipe->softness >= 0) && 2 * depth + softness > side;
    int64_t limit = deep ? side - 1 : side / 2;
    int64_t fillet = recipe->style == TL_SQUARE ? 0 : TL_MIN(2 * depth + 1, limit);
    return (shape){recipe,         recipe->width - 1, recipe->height - 1, depth * ONE,
                   softness * ONE, fillet * ONE,      limit * ONE};
}

tl_masks *tl_masks_make(tl_context *ctx, const tl_mask_recipe *recipe)
{
    uint32_t side = TL_MIN(recipe->width, recipe->height);
    if (recipe->depth == 0 || recipe->depth >= (int64_t)side) {
        (void)tl_bad_call(ctx, "a depth of %d does not suit %ux%u tiles; give one from 1 to %u",
                          recipe->depth, recipe->width, recipe->height, side - 1);
        return NULL;
    }
    tl_masks *masks =
        tl_masks_new(ctx, tl_mask_style_names()[recipe->style], recipe->width, recipe->height);
    if (!masks)
        return NULL;
    masks->built_in = masks->diagonals = true;
    shape s = plan_shape(recipe);
    size_t i = 0;
    for (uint32_t y = 0; y < recipe->height; y++) {
        for (uint32_t x = 0; x < recipe->width; x++, i++) {
            int64_t reach = reach_at(&s, x, y);
            for (unsigned mask = 0; mask < TL_MASKS; mask++)
                masks->coverage[mask][i] = coverage(&s, distance(&s, mask, x, y), reach, x, y);
        }
    }
    return masks;
}

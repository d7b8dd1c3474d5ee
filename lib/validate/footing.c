/* What Open, Climb, Platform and Deadly make of a level's plane. */
#include "validate/level.h"

/* Beside those of level.h; only while the plane is made. */
enum { REMOVABLE = 16, PLATFORM = 32, SHAPED = 64 };

/* Where several hold, the player has the better of them. */
static void apply(uint8_t *sides, uint8_t *footing)
{
    const uint8_t marks = *footing;
    const bool passable = marks & (REMOVABLE | TL_CLIMBABLE);
    *sides = passable           ? TL_ALL_SIDES
             : marks & PLATFORM ? TL_ALL_SIDES & ~TL_TOP
             : marks & TL_FATAL ? 0
                                : *sides;
    *footing = (marks & TL_CLIMBABLE) | (*sides ? 0 : marks & TL_FATAL);
    if (marks & (REMOVABLE | PLATFORM) || (marks & (SHAPED | TL_FATAL)) == SHAPED)
        *footing |= TL_FOOTHOLD;
}

/* A slope or a thin ledge leaves its cell open, and still bears the player. */
static bool mark_shaped(tl_level *level, const tl_collision *solid, uint8_t *footing)
{
    static const tl_selectors shapes = {{{TL_SELECT_SHAPES, ""}}, 1};
    return !tl_select_named(solid->rules, TL_SELECT_SHAPES, "") ||
           tl_mark_cells(level, solid->map, solid->tileset, (tl_marking){&shapes, footing, SHAPED});
}

/* Where nothing at all bears the player, the settings miss the ground, or the map is not seen from
 * the side. To let it fall would put everything out of reach. */
static bool has_ground(const tl_level *level, const uint8_t *footing)
{
    for (uint32_t y = 0; y < level->projection.height; y++) {
        const size_t row = tl_plane_position(level, 0, y);
        for (size_t i = row; i < row + level->projection.width; i++)
            if (footing[i] & TL_FOOTHOLD || !(level->plane[i] & TL_TOP || footing[i] & TL_FATAL))
                return true;
    }
    return false;
}

bool tl_find_footing(tl_level *level, const tl_collision *solid)
{
    static const struct {
        tl_purpose purpose;
        uint8_t mark;
    } kinds[] = {{TL_FOR_OPEN, REMOVABLE},
                 {TL_FOR_CLIMB, TL_CLIMBABLE},
                 {TL_FOR_PLATFORM, PLATFORM},
                 {TL_FOR_DEADLY, TL_FATAL}};
    const tl_settings *settings = level->validator.settings;
    const bool jumps = settings->jumps && level->projection.grid.orientation == TL_ORTHOGONAL;
    const size_t size = tl_plane_size(level);
    bool needed = jumps;
    for (size_t i = 0; i < TL_COUNT(kinds); i++)
        needed |= settings->picked[kinds[i].purpose].count > 0;
    if (!needed)
        return true;
    uint8_t *footing = tl_pool_alloc(level->validator.ctx, &level->pool, size, 1);
    bool ok = footing && (!jumps || mark_shaped(level, solid, footing));
    for (size_t i = 0; ok && i < TL_COUNT(kinds); i++)
        ok = tl_mark_picked(level, solid->map, solid->tileset,
                            (tl_marking){&settings->picked[kinds[i].purpose], footing,
                                         kinds[i].mark, .middles = kinds[i].mark == TL_FATAL});
    if (!ok)
        return false;
    for (size_t i = 0; i < size; i++) {
        level->anything_solid |= footing[i] & (PLATFORM | TL_FATAL);
        footing[i] &= jumps || !(footing[i] & PLATFORM) ? 0xFF : 0;
        apply(&level->plane[i], &footing[i]);
    }
    if (jumps && has_ground(level, footing)) {
        memset(footing + size - level->stride, TL_FATAL, level->stride);
        level->footing = footing;
        level->one_way = true;
    }
    return true;
}

/* What Open, Climb, Lift, Platform and Deadly make of a level's plane. */
#include "validate/level.h"

/* Beside those of level.h; only while the plane is made. */
enum { REMOVABLE = 32, PLATFORM = 64, SHAPED = 128 };

/* Where several hold, the player has the better of them. */
static void apply(uint8_t *sides, uint8_t *grips)
{
    const uint8_t marks = *grips;
    const bool pierced = !*sides && marks & TL_CLIMBABLE;
    const bool passable = marks & (REMOVABLE | TL_CLIMBABLE);
    *sides = passable           ? TL_ALL_SIDES
             : marks & PLATFORM ? TL_ALL_SIDES & ~TL_TOP
             : marks & TL_FATAL ? 0
                                : *sides;
    *grips = (marks & TL_CLIMBABLE) | (*sides ? 0 : marks & TL_FATAL) | (pierced ? TL_PIERCED : 0);
    if (marks & (REMOVABLE | PLATFORM) || (marks & (SHAPED | TL_FATAL)) == SHAPED)
        *grips |= TL_FOOTHOLD;
}

/* A slope or a thin ledge leaves its cell open, and still bears the player. */
static bool mark_shaped(tl_level *level, const tl_collision *solid, uint8_t *grips)
{
    static const tl_selectors shapes = {{{TL_SELECT_SHAPES, ""}}, 1};
    return !tl_select_named(solid->rules, TL_SELECT_SHAPES, "") ||
           tl_mark_cells(level, solid->map, solid->tileset, (tl_marking){&shapes, grips, SHAPED});
}

static bool is_in_solid_object(const tl_level *level, tl_point point)
{
    for (const tl_level_object *s = level->spots; s < level->spots + level->spot_count; s++)
        if (s->solid && s->outline.closed && tl_outline_holds(s->outline, point))
            return true;
    return false;
}

/* A solid object blocks all of a cell whose middle it covers. What stands clear of it in that cell
 * is not in a wall, and is touched from beside it. */
static void find_crowded_spots(tl_level *level)
{
    for (tl_level_object *s = level->spots; s < level->spots + level->spot_count; s++) {
        if (s->role == TL_OTHER_ROLE || !s->outline.count || !tl_on_level(level, s->x, s->y) ||
            *tl_plane_at(level, s->x, s->y))
            continue;
        const tl_box cell = tl_cell_box(&level->projection, s->x, s->y);
        tl_point middle = tl_spot_middle(level, s);
        middle.y -= 0.5; /* a point on the ground stands on it */
        s->crowded = !is_in_solid_object(level, middle) &&
                     is_in_solid_object(level, (tl_point){(double)(cell.left + cell.right) / 2,
                                                          (double)(cell.top + cell.bottom) / 2});
    }
}

/* A post may be too thin to close any cell, and still be stood on. */
static bool mark_tops(tl_level *level, uint8_t *grips)
{
    for (const tl_level_object *s = level->spots; s < level->spots + level->spot_count; s++) {
        if (!s->solid || !s->outline.closed)
            continue;
        if (!tl_find_footprint(level, s))
            return false;
        const tl_cell_run *runs = level->footprint.runs.data;
        const size_t count = TL_ITEMS(level->footprint.runs, tl_cell_run);
        int64_t top = INT64_MAX;
        for (size_t i = 0; i < count; i++)
            top = TL_MIN(top, runs[i].y);
        for (size_t i = 0; i < count; i++)
            for (int64_t k = 0; runs[i].y == top && k < runs[i].count; k++)
                grips[tl_plane_position(level, runs[i].x + k, top)] |= SHAPED;
    }
    return true;
}

/* A point on the top edge of the floor counts for the floor's cell, but stands on it. */
static void lift_points(tl_level *level)
{
    for (tl_level_object *s = level->spots; s < level->spots + level->spot_count; s++) {
        if (s->outline.count != 1 || !s->y || !tl_on_level(level, s->x, s->y) ||
            s->outline.points->y != (double)tl_cell_box(&level->projection, s->x, s->y).top ||
            *tl_plane_at(level, s->x, s->y) & TL_TOP || !*tl_plane_at(level, s->x, s->y - 1))
            continue;
        s->y--;
        s->cells = (tl_box){s->x, s->y, s->x + 1, s->y + 1};
        s->outline.count = 0;
    }
}

/* Who jumps off walls can go up along them, as on a ladder. */
static void mark_walls_climbable(const tl_level *level)
{
    for (uint32_t y = 0; y < level->projection.height; y++) {
        const size_t row = tl_plane_position(level, 0, y);
        const uint8_t *sides = level->plane + row;
        uint8_t *grips = level->grips + row;
        for (uint32_t x = 1; x < level->projection.width; x++) {
            if (sides[x] && !(sides[x - 1] & TL_RIGHT) && !(grips[x - 1] & TL_FATAL))
                grips[x] |= TL_CLIMBABLE;
            if (sides[x - 1] && !(sides[x] & TL_LEFT) && !(grips[x] & TL_FATAL))
                grips[x - 1] |= TL_CLIMBABLE;
        }
    }
}

/* Who climbs passes through the platform that a ladder ends under, and with hatches through a
 * thin floor. That does not hold for water, which is wider, nor if a wall cuts a ladder in two. */
static void mark_hatches(const tl_level *level, uint8_t *grips)
{
    const size_t stride = level->stride;
    for (size_t i = stride; i < tl_plane_size(level) - 2 * stride; i++) {
        const uint8_t *below = grips + i + stride;
        if (!(*below & TL_CLIMBABLE))
            continue;
        const bool thin_floor = level->validator.settings->hatches && !level->plane[i] &&
                                !(grips[i] & TL_FATAL) && level->plane[i - stride] &&
                                !((below[-1] | below[1] | grips[i - stride]) & TL_CLIMBABLE);
        if (thin_floor || grips[i] & PLATFORM)
            grips[i] |= TL_CLIMBABLE | PLATFORM;
    }
}

bool tl_find_grips(tl_level *level, const tl_collision *solid)
{
    static const struct {
        tl_purpose purpose;
        uint8_t mark;
    } kinds[] = {{TL_FOR_OPEN, REMOVABLE},
                 {TL_FOR_CLIMB, TL_CLIMBABLE},
                 {TL_FOR_PLATFORM, PLATFORM},
                 {TL_FOR_DEADLY, TL_FATAL}};
    const tl_settings *settings = level->validator.settings;
    const bool jumps = tl_is_side_view(level);
    const size_t size = tl_plane_size(level);
    bool needed = jumps || settings->picked[TL_FOR_LIFT].count;
    for (size_t i = 0; i < TL_COUNT(kinds); i++)
        needed |= settings->picked[kinds[i].purpose].count > 0;
    if (solid->objects)
        find_crowded_spots(level);
    if (!needed)
        return true;
    uint8_t *grips = tl_pool_alloc(level->validator.ctx, &level->pool, size, 1);
    bool ok = grips && (!jumps || (mark_shaped(level, solid, grips) && mark_tops(level, grips)));
    for (size_t i = 0; ok && i < TL_COUNT(kinds); i++)
        ok = tl_mark_picked(level, solid->map, solid->tileset,
                            (tl_marking){&settings->picked[kinds[i].purpose], grips, kinds[i].mark,
                                         .middles = kinds[i].mark == TL_FATAL,
                                         .opens = kinds[i].mark != TL_FATAL});
    if (ok && jumps && settings->picked[TL_FOR_CLIMB].count)
        mark_hatches(level, grips);
    if (!ok || !tl_mark_lifts(level, solid, grips))
        return false;
    /* Without any ground, the settings miss it, or this map is not seen from the side. To let the
     * player fall would put everything out of reach. */
    bool ground = false;
    for (uint32_t y = 0; y < level->projection.height; y++) {
        const size_t row = tl_plane_position(level, 0, y);
        for (size_t i = row; i < row + level->projection.width; i++) {
            if (!jumps && grips[i] & PLATFORM)
                grips[i] = REMOVABLE;
            ground |= grips[i] & (PLATFORM | SHAPED) || !(level->plane[i] & TL_TOP);
            level->anything_solid |= grips[i] & (PLATFORM | TL_FATAL);
            apply(&level->plane[i], &grips[i]);
        }
    }
    if (jumps && ground) {
        memset(grips + size - level->stride, TL_FATAL, level->stride);
        level->grips = grips;
        level->one_way = true;
        lift_points(level);
        if (settings->wall_jumps)
            mark_walls_climbable(level);
    }
    return true;
}

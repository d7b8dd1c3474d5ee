/* Which cells can be walked to from the starts, and which lead back to one. */
#include "validate/check.h"

typedef struct {
    tl_context *ctx;
    uint8_t *plane;
    size_t stride;
    tl_buffer seeds; /* a stack of uint32_t positions in the plane */
} flood;

/* Whether a flood spreads to a neighbour, whose `side` faces the cell that it comes from.
 * TL_REACHED follows a walker; TL_RETURNS runs against one, over reached cells. */
static inline bool spreads(uint8_t flag, uint8_t from, uint8_t to, uint8_t side)
{
    if (flag == TL_REACHED)
        return (to & (side | TL_REACHED)) == side;
    const int opposite = side & (TL_TOP | TL_LEFT) ? side << 1 : side >> 1;
    return (to & (TL_REACHED | TL_RETURNS)) == TL_REACHED && from & opposite;
}

static inline bool push(flood *f, size_t position)
{
    const uint32_t seed = (uint32_t)position;
    if (f->seeds.capacity - f->seeds.size < sizeof seed)
        return tl_buffer_add(f->ctx, &f->seeds, &seed, sizeof seed);
    ((uint32_t *)f->seeds.data)[f->seeds.size / sizeof seed] = seed;
    f->seeds.size += sizeof seed;
    return true;
}

/* Seeds the row beside a run, leaving out the cells that the seed before them will spread to. */
static inline bool seed_beside(flood *f, uint8_t flag, const uint8_t *run, size_t length,
                               const uint8_t *beside, uint8_t side)
{
    bool after_seed = false;
    for (size_t i = 0; i < length; i++) {
        bool open = spreads(flag, run[i], beside[i], side);
        if (open && !(after_seed && spreads(flag, beside[i - 1], beside[i], TL_LEFT)) &&
            !push(f, (size_t)(beside + i - f->plane)))
            return false;
        after_seed = open;
    }
    return true;
}

/* A scanline fill. It is inlined so that each flag gets a loop of its own. */
__attribute__((always_inline)) static inline bool fill(flood *f, uint8_t flag, size_t start)
{
    uint8_t *const plane = f->plane;
    const size_t stride = f->stride;
    bool ok = push(f, start);
    while (ok && f->seeds.size) {
        f->seeds.size -= sizeof(uint32_t);
        uint8_t *left = plane + ((uint32_t *)f->seeds.data)[TL_ITEMS(f->seeds, uint32_t)];
        uint8_t *right = left;
        if (*left & flag)
            continue;
        *left |= flag;
        while (spreads(flag, *left, left[-1], TL_RIGHT))
            *--left |= flag;
        while (spreads(flag, *right, right[1], TL_LEFT))
            *++right |= flag;
        size_t length = (size_t)(right - left) + 1;
        ok = seed_beside(f, flag, left, length, left - stride, TL_BOTTOM) &&
             seed_beside(f, flag, left, length, left + stride, TL_TOP);
    }
    return ok;
}

static bool is_start(const tl_map *map, const tl_object *object)
{
    return tl_kind_of(object) == TL_START && tl_on_map(map, object->x, object->y);
}

/* The cell of a start that can be set out from; NULL for any other object. */
static uint8_t *start_cell(const tl_check *check, const tl_object *object)
{
    if (!is_start(check->map, object))
        return NULL;
    uint8_t *cell = tl_reach_at(&check->reach, object->x, object->y);
    return *cell & TL_ALL_SIDES ? cell : NULL;
}

static bool fill_from(tl_check *check, flood *f, uint8_t flag, const tl_object *object)
{
    const uint8_t *cell = start_cell(check, object);
    if (!cell)
        return true;
    size_t start = (size_t)(cell - f->plane);
    return flag == TL_REACHED ? fill(f, TL_REACHED, start) : fill(f, TL_RETURNS, start);
}

/* Floods from the first start, sees which others that misses, and goes on from those. */
static bool flood_from_starts(tl_check *check, flood *f, uint8_t flag)
{
    const tl_map *map = check->map;
    bool ok = fill_from(check, f, flag, check->reach.first_start);
    for (size_t i = 0; i < map->object_count; i++) {
        const uint8_t *cell = start_cell(check, &map->objects[i]);
        check->reach.apart[i] |= cell && !(*cell & flag);
    }
    for (size_t i = 0; ok && i < map->object_count; i++)
        ok = fill_from(check, f, flag, &map->objects[i]);
    return ok;
}

static bool any_one_way(const uint8_t *sides, size_t count)
{
    uint8_t partial = 0;
    for (size_t i = 0; i < count; i++)
        partial |= (sides[i] != 0) & (sides[i] != TL_ALL_SIDES);
    return partial;
}

/* A start on a blocked cell is a finding already. So that it causes no others, its cell counts
 * as open if it can be left, and the start is passed over if not. */
static void choose_starts(tl_check *check)
{
    tl_reach *reach = &check->reach;
    bool first_is_waived = true;
    for (size_t i = 0; i < check->map->object_count; i++) {
        const tl_object *object = &check->map->objects[i];
        if (!is_start(check->map, object))
            continue;
        uint8_t *cell = tl_reach_at(reach, object->x, object->y);
        if (!*cell && (cell[-1] & TL_RIGHT || cell[1] & TL_LEFT ||
                       *(cell - reach->stride) & TL_BOTTOM || cell[reach->stride] & TL_TOP))
            *cell = TL_ALL_SIDES;
        if (*cell && first_is_waived) {
            reach->first_start = object;
            first_is_waived = tl_object_waived(check, object);
        }
    }
}

bool tl_find_reach(tl_check *check)
{
    tl_context *ctx = check->validator->ctx;
    const tl_map *map = check->map;
    tl_reach *reach = &check->reach;
    bool any_start = false;
    for (size_t i = 0; !any_start && i < map->object_count; i++)
        any_start = is_start(map, &map->objects[i]);
    if (!any_start)
        return true;

    reach->stride = map->width + 2U;
    reach->plane = tl_pool_alloc(ctx, &check->pool, map->height + 2U, reach->stride);
    reach->apart = reach->plane ? tl_pool_alloc(ctx, &check->pool, map->object_count, 1) : NULL;
    if (!reach->apart || !tl_begin_rule(check, TL_RULE_STARTS_DISCONNECTED))
        return false;
    for (uint32_t y = 0; y < map->height; y++) {
        tl_walk_row(check->tileset, map, 0, y, map->width, tl_reach_at(reach, 0, y));
        reach->one_way = reach->one_way || any_one_way(tl_reach_at(reach, 0, y), map->width);
    }
    choose_starts(check);
    if (!reach->first_start) {
        reach->plane = NULL;
        return true;
    }
    flood f = {ctx, reach->plane, reach->stride};
    bool ok = flood_from_starts(check, &f, TL_REACHED) &&
              (!reach->one_way || flood_from_starts(check, &f, TL_RETURNS));
    tl_buffer_free(&f.seeds);
    return ok;
}

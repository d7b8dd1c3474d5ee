/* Which cells of one map can be walked to, and which lead back. */
#include "validate/check.h"

typedef struct {
    tl_context *ctx;
    uint8_t *plane;
    size_t stride;
    bool diagonal;
    tl_buffer seeds;  /* a stack of uint32_t positions in the plane */
    tl_buffer *fresh; /* gets what is filled; or NULL */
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

static inline bool note_filled(flood *f, const uint8_t *first, size_t length)
{
    const size_t at = (size_t)(first - f->plane);
    const tl_stretch stretch = {(uint32_t)at, (uint32_t)(at + length)};
    return !f->fresh || tl_buffer_add(f->ctx, f->fresh, &stretch, sizeof stretch);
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

/* A diagonal step gains something only between two blocked cells, so only at the end of a run.
 * Else two straight steps do the same, unless a closed side is in the way of both. */
static inline bool seed_corners(flood *f, uint8_t flag, const uint8_t *end, int outward)
{
    for (int down = -1; !end[outward] && down <= 1; down += 2) {
        const uint8_t *beside = end + down * (ptrdiff_t)f->stride;
        if (!*beside && spreads(flag, *end, beside[outward], outward < 0 ? TL_RIGHT : TL_LEFT) &&
            !push(f, (size_t)(beside + outward - f->plane)))
            return false;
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
        ok = note_filled(f, left, length) &&
             seed_beside(f, flag, left, length, left - stride, TL_BOTTOM) &&
             seed_beside(f, flag, left, length, left + stride, TL_TOP) &&
             (!f->diagonal || (seed_corners(f, flag, left, -1) && seed_corners(f, flag, right, 1)));
    }
    return ok;
}

enum { MOST_NEIGHBOURS = 8 };

/* The distances in the plane from a cell of the map to those that are a step away. */
static unsigned find_neighbours(const tl_level *level, const uint8_t *cell,
                                ptrdiff_t steps[MOST_NEIGHBOURS])
{
    const tl_grid *grid = &level->projection.grid;
    const ptrdiff_t stride = (ptrdiff_t)level->stride;
    const bool columns = grid->stagger_axis == TL_STAGGER_X;
    const ptrdiff_t along = columns ? stride : 1;
    const ptrdiff_t across = columns ? 1 : stride;
    const ptrdiff_t line = columns ? (cell - level->plane) % stride - 1 + grid->origin_x
                                   : (cell - level->plane) / stride - 1 + grid->origin_y;
    const ptrdiff_t aside = (line & 1) == (grid->stagger_index == TL_STAGGER_ODD) ? along : -along;
    const bool staggered = tl_is_staggered(grid);
    const ptrdiff_t all[] = {
        across, -across, staggered ? aside + across : along, staggered ? aside - across : -along,
        along,  -along};
    memcpy(steps, all, sizeof all);
    if (grid->orientation == TL_HEXAGONAL || !level->validator.settings->diagonal)
        return grid->orientation == TL_HEXAGONAL ? 6 : 4;
    const ptrdiff_t corners[2][4] = {{stride - 1, stride + 1, -stride - 1, -stride + 1},
                                     {along, -along, 2 * across, -2 * across}};
    unsigned count = 4;
    for (unsigned i = 0; i < 4; i++) /* two lines away may be beyond the border */
        if ((size_t)(cell - level->plane + corners[staggered][i]) < tl_plane_size(level))
            steps[count++] = corners[staggered][i];
    return count;
}

/* Staggered cells are open on all sides, or on none. */
static bool fill_staggered(const tl_level *level, flood *f, size_t start)
{
    f->plane[start] |= TL_REACHED;
    bool ok = push(f, start);
    while (ok && f->seeds.size) {
        f->seeds.size -= sizeof(uint32_t);
        uint8_t *cell = f->plane + ((uint32_t *)f->seeds.data)[TL_ITEMS(f->seeds, uint32_t)];
        ptrdiff_t steps[MOST_NEIGHBOURS];
        ok = note_filled(f, cell, 1);
        for (unsigned i = find_neighbours(level, cell, steps); ok && i--;) {
            uint8_t *next = cell + steps[i];
            if (*next && !(*next & TL_REACHED)) {
                *next |= TL_REACHED;
                ok = push(f, (size_t)(next - f->plane));
            }
        }
    }
    return ok;
}

bool tl_flood(tl_level *level, uint8_t flag, uint8_t *cell)
{
    if (cell && level->grips)
        return (flag == TL_REACHED ? tl_jump_from : tl_jump_to)(level, cell);
    if (!cell || *cell & flag)
        return true;
    flood f = {
        level->validator.ctx, level->plane,
        level->stride,        level->validator.settings->diagonal,
        level->seeds,         flag == TL_REACHED && level->gates.size ? &level->fresh : NULL};
    const size_t start = (size_t)(cell - f.plane);
    bool ok = tl_is_staggered(&level->projection.grid) ? fill_staggered(level, &f, start)
              : flag == TL_REACHED                     ? fill(&f, TL_REACHED, start)
                                                       : fill(&f, TL_RETURNS, start);
    level->seeds = f.seeds;
    return ok;
}

static uint8_t *cell_with(const tl_level *level, uint8_t *cell, uint8_t wanted, bool beside)
{
    if (!wanted || *cell & wanted)
        return cell;
    ptrdiff_t steps[MOST_NEIGHBOURS];
    for (unsigned i = beside && !*cell ? find_neighbours(level, cell, steps) : 0; i--;)
        if (cell[steps[i]] & wanted)
            return cell + steps[i];
    return NULL;
}

bool tl_find_footprint(tl_level *level, const tl_level_object *spot)
{
    tl_context *ctx = level->validator.ctx;
    const tl_projection *p = &level->projection;
    tl_footprint *footprint = &level->footprint;
    footprint->runs.size = 0;
    return spot->outline.count ? tl_footprint_inside(ctx, p, spot->outline, footprint) &&
                                     tl_footprint_edges(ctx, p, spot->outline, footprint)
                               : tl_footprint_box(ctx, p, spot->cells, footprint);
}

bool tl_find_cell(tl_level *level, const tl_level_object *spot, uint8_t wanted, bool beside,
                  uint8_t **cell)
{
    const tl_footprint *footprint = &level->footprint;
    beside &= !spot->beyond || wanted != TL_REACHED;
    *cell = tl_on_level(level, spot->x, spot->y)
                ? cell_with(level, tl_plane_at(level, spot->x, spot->y), wanted, beside)
                : NULL;
    if (!*cell && !tl_find_footprint(level, spot))
        return false;
    for (size_t i = 0; !*cell && i < TL_ITEMS(footprint->runs, tl_cell_run); i++) {
        const tl_cell_run run = TL_ITEM(footprint->runs, tl_cell_run, i);
        for (int64_t k = 0; !*cell && k < run.count; k++)
            *cell =
                cell_with(level, tl_plane_at(level, run.x + k * run.step_x, run.y + k * run.step_y),
                          wanted, beside);
    }
    return true;
}

/* A link in a wall is taken from beside it. */
static bool add_gates_at(tl_level *level, const uint8_t *cell, uint32_t link)
{
    const tl_level_object *spot = TL_ITEM(level->links, tl_link, link).spot;
    ptrdiff_t steps[MOST_NEIGHBOURS] = {0};
    for (unsigned i = *cell || (spot && spot->beyond) ? 1 : find_neighbours(level, cell, steps);
         i--;) {
        const tl_link_gate gate = {(uint32_t)(cell + steps[i] - level->plane), link};
        if (cell[steps[i]] &&
            !tl_buffer_add(level->validator.ctx, &level->gates, &gate, sizeof gate))
            return false;
    }
    return true;
}

bool tl_add_gates(tl_level *level, uint32_t number)
{
    const tl_link *link = &TL_ITEM(level->links, tl_link, number);
    const tl_level_object *spot = link->spot;
    if (!spot)
        return add_gates_at(level, link->from, number);
    bool ok = tl_find_footprint(level, spot) &&
              (!tl_on_level(level, spot->x, spot->y) ||
               add_gates_at(level, tl_plane_at(level, spot->x, spot->y), number));
    for (size_t i = 0; ok && i < TL_ITEMS(level->footprint.runs, tl_cell_run); i++) {
        const tl_cell_run run = TL_ITEM(level->footprint.runs, tl_cell_run, i);
        for (int64_t k = 0; ok && k < run.count; k++)
            ok = add_gates_at(
                level, tl_plane_at(level, run.x + k * run.step_x, run.y + k * run.step_y), number);
    }
    return ok;
}

/* A start on a blocked cell is a finding already. So that it causes no others, its cell counts
 * as open if it can be left, and the start is passed over if not. */
static bool choose_starts(tl_level *level)
{
    bool first_is_waived = true;
    for (const tl_level_object *spot = level->spots; spot < level->spots + level->spot_count;
         spot++) {
        uint8_t *cell = NULL;
        if (spot->role != TL_START)
            continue;
        level->has_start = true;
        if (level->plane && !tl_find_cell(level, spot, TL_ALL_SIDES, false, &cell))
            return false;
        if (level->plane && !cell && tl_on_level(level, spot->x, spot->y) &&
            cell_with(level, tl_plane_at(level, spot->x, spot->y), TL_ALL_SIDES, true))
            *(cell = tl_plane_at(level, spot->x, spot->y)) = TL_ALL_SIDES;
        if (cell && first_is_waived) {
            level->first_start = spot;
            first_is_waived = tl_spot_waived(level, TL_RULE_STARTS_DISCONNECTED, spot);
        }
    }
    return true;
}

/* The way back need only lead to where a start that hangs in the air lets the player fall. */
static bool flood_from_start(tl_level *level, uint8_t flag, uint8_t *cell)
{
    return tl_flood(level, flag, flag == TL_RETURNS ? tl_landing(level, cell) : cell);
}

/* Floods from the first start, sees which others that misses, and goes on from those. */
bool tl_flood_from_starts(tl_level *level, uint8_t flag)
{
    uint8_t *cell = NULL;
    if (flag == TL_REACHED && !choose_starts(level))
        return false;
    if (!level->first_start)
        return true;
    bool ok = tl_find_cell(level, level->first_start, TL_ALL_SIDES, false, &cell) &&
              flood_from_start(level, flag, cell);
    for (unsigned pass = 0; pass < 2; pass++) {
        for (tl_level_object *spot = level->spots; ok && spot < level->spots + level->spot_count;
             spot++) {
            if (spot->role != TL_START)
                continue;
            ok = tl_find_cell(level, spot, TL_ALL_SIDES, false, &cell) &&
                 (!pass || flood_from_start(level, flag, cell));
            spot->apart |= cell && spot != level->first_start && !(*tl_landing(level, cell) & flag);
        }
    }
    return ok;
}

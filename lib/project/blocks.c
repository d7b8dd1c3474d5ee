/* A block passes two tests. Its seams must fit, which a symmetrical house may do too; and quarters
 * that the layout gives one role must look alike, which a roof and a doorstep do not. */
#include "project/blocks.h"
#include "project/blobs.h"
#include "project/kits.h"
#include "project/rpg_maker.h"
#include <math.h>

/* What a quarter of a neighbour layout shows. A corner layout has six roles too. */
enum { OUTER_CORNER, EDGE, INNER_CORNER, FILL = 5, ROLES };

/* The most that a block may score. The fewer its tiles, the more easily chance passes for one.
 * No limit on seams is above tl_seam_limit. */
typedef struct {
    size_t least_tiles;
    double seams, worst_tile, worst_strip, roughness, roles, worst_quarter;
} limits;

static const limits all_limits[] = {{46, 0.75, INFINITY, INFINITY, INFINITY, 0.75, INFINITY},
                                    {13, 0.55, 0.7, 0.95, INFINITY, 0.6, 0.9},
                                    {5, 0.42, 0.55, 1.25, 2.5, 0.63, 0.8},
                                    {0, 0.42, 0.5, 1.2, 1.4, 0.42, 0.7}};

/* Up to this roughness, a poor strip is put down to the texture. */
static const double smooth = 1.3;
/* Up to this seam measure, roughness only means that the art is flat. */
static const double exact = 0.06;

/* What a quarter shows, whichever corner it is in. `*turned` if its edge runs across. */
static unsigned role_of(tl_layout_kind kind, unsigned shape, unsigned quarter, bool *turned)
{
    static const uint8_t diagonals[] = {TL_JOIN_NW, TL_JOIN_NE, TL_JOIN_SW, TL_JOIN_SE};
    bool corners = kind == TL_BY_CORNERS;
    bool across = shape & (corners ? 1U << (quarter ^ 1) : quarter & 1 ? TL_JOIN_E : TL_JOIN_W);
    bool down = shape & (corners ? 1U << (quarter ^ 2) : quarter & 2 ? TL_JOIN_S : TL_JOIN_N);
    bool filled = shape & (corners ? 1U << quarter : diagonals[quarter]);
    *turned = across && !down;
    return 3U * filled + across + down;
}

/* A quarter as two by two colours, mirrored and turned to lie as the top left one does. */
static tl_strip look_of(const tl_block *block, const tl_layout_tile *tile, unsigned quarter,
                        bool turned)
{
    tl_rect whole = tl_block_rect(block, tile, quarter);
    tl_strip look;
    for (unsigned i = 0; i < 4; i++) {
        unsigned source = (turned ? i >> 1 | (i & 1) << 1 : i) ^ quarter;
        tl_rect part = tl_quarter_rect(whole.width, whole.height, source);
        part.x += whole.x;
        part.y += whole.y;
        look.colors[i] = tl_premultiplied_mean(block->sheet, part);
    }
    return look;
}

typedef struct {
    double ratio; /* the step between quarters of one role, by that between the others */
    double worst_quarter;
    double from_fill[ROLES]; /* the mean step */
} role_measures;

static role_measures measure_roles(const tl_block *block, const tl_seam_plan *plan)
{
    tl_strip looks[TL_MOST_SHAPES * TL_QUARTERS];
    unsigned roles[TL_MOST_SHAPES * TL_QUARTERS];
    size_t count = plan->tile_count * TL_QUARTERS;
    role_measures measures = {0};
    for (unsigned i = 0; i < count; i++) {
        const tl_layout_tile *tile = &plan->tiles[i / TL_QUARTERS];
        bool turned = false;
        roles[i] = role_of(block->layout->kind, tile->shape, i % TL_QUARTERS, &turned);
        looks[i] = look_of(block, tile, i % TL_QUARTERS, turned);
    }
    tl_step_tally all = {0};
    tl_step_tally by_role[ROLES] = {0};
    for (size_t i = 0; i < count; i++) {
        tl_step_tally own = {0};
        for (size_t k = 0; k < count; k++) {
            if (k == i)
                continue;
            uint32_t step = tl_strip_step(&looks[i], &looks[k]);
            tl_count_step(&own, roles[i] == roles[k], step);
            tl_count_step(&all, roles[i] == roles[k], step);
            tl_count_step(&by_role[roles[i]], roles[k] == FILL, step);
        }
        measures.worst_quarter = TL_MAX(measures.worst_quarter, tl_step_ratio(&own));
    }
    for (size_t role = 0; role < ROLES; role++)
        measures.from_fill[role] =
            (double)by_role[role].sums[1] / TL_MAX(by_role[role].counts[1], 1);
    measures.ratio = tl_step_ratio(&all);
    return measures;
}

/* An edge shows about half as much of the outside as an outer corner, and an inner corner less. */
static bool roles_are_in_order(const double from_fill[ROLES], double seams)
{
    double texture = from_fill[FILL];
    return from_fill[EDGE] >= from_fill[OUTER_CORNER] / 4 &&
           (seams <= exact || from_fill[INNER_CORNER] <= from_fill[EDGE] * 0.75 + texture / 2);
}

/* The quick tests come first. */
static bool is_block(const tl_sheet_search *s, const tl_seam_plan *plan, tl_found_block *found)
{
    const tl_block *block = &found->block;
    const limits *most = all_limits;
    while (plan->tile_count < most->least_tiles)
        most++;
    const tl_tile_strips *tiles[TL_MOST_SHAPES];
    for (size_t i = 0; i < plan->tile_count; i++) {
        const tl_layout_tile *tile = &plan->tiles[i];
        size_t at = (size_t)(block->row + tile->row) * s->columns + block->column + tile->column;
        /* A large block may be only a rim, to lay over any ground. */
        if (s->blank[at] && (most != all_limits || tile->shape != block->layout->fill))
            return false;
        tiles[i] = &s->strips[at];
    }
    /* Most places are ruled out by a sample, with a margin for its error. */
    for (size_t sample = 48; 2 * sample < plan->pair_count; sample *= 4)
        if (tl_seam_ratio(plan, tiles, sample) > most->seams + 2.2 / sqrt((double)sample))
            return false;
    double seams = tl_seam_ratio(plan, tiles, SIZE_MAX);
    if (seams > most->seams)
        return false;
    tl_seam_details details = tl_seam_details_of(plan, tiles);
    if (details.worst_tile > most->worst_tile ||
        (details.roughness > smooth && details.worst_strip > most->worst_strip) ||
        (seams > exact && details.roughness > most->roughness))
        return false;
    role_measures roles = measure_roles(block, plan);
    found->doubt = (seams + roles.ratio) / 2;
    bool small = block->layout->kind == TL_BY_NEIGHBOURS && most != all_limits;
    return roles.ratio <= most->roles && roles.worst_quarter <= most->worst_quarter &&
           (!small || roles_are_in_order(roles.from_fill, seams));
}

static bool try_layout(const tl_sheet_search *s, const tl_block_layout *layout,
                       tl_buffer *candidates)
{
    if (layout->columns > s->columns || layout->rows > s->rows)
        return true;
    TL_OWNED(tl_pool) pool = {0};
    tl_seam_plan plan;
    bool ok = tl_plan_seams(s->ctx, &pool, layout, &plan);
    tl_found_block found = {s->grid, .witness = plan.tile_count};
    tl_block *block = &found.block;
    block->layout = layout;
    for (block->row = 0; ok && block->row + layout->rows <= s->rows; block->row++)
        for (block->column = 0; ok && block->column + layout->columns <= s->columns;
             block->column++)
            ok = !is_block(s, &plan, &found) ||
                 tl_buffer_add(s->ctx, candidates, &found, sizeof found);
    return ok;
}

static int in_reading_order(const void *left, const void *right)
{
    const tl_block *a = &((const tl_found_block *)left)->block;
    const tl_block *b = &((const tl_found_block *)right)->block;
    return TL_ORDER_THEN(
        a->row, b->row,
        TL_ORDER_THEN(a->column, b->column, strcmp(a->layout->name, b->layout->name)));
}

/* Larger layouts go first, since they have smaller ones within them. */
static int likeliest_first(const void *left, const void *right)
{
    const tl_found_block *a = left;
    const tl_found_block *b = right;
    if (a->witness != b->witness)
        return a->witness > b->witness ? -1 : 1;
    return TL_ORDER_THEN(a->doubt, b->doubt, in_reading_order(left, right));
}

static bool claim(const tl_sheet_search *s, const tl_block *block)
{
    bool *corner = s->taken + (size_t)block->row * s->columns + block->column;
    for (size_t y = 0; y < block->layout->rows; y++)
        if (memchr(corner + y * s->columns, true, block->layout->columns))
            return false;
    for (size_t y = 0; y < block->layout->rows; y++)
        memset(corner + y * s->columns, true, block->layout->columns);
    return true;
}

/* A kit or a small block may be part of a terrain in an order of its own. */
static bool is_sure(const tl_found_block *found)
{
    return found->witness > 9 && found->block.layout->kind != TL_BY_SIDES;
}

static bool keep_likeliest(const tl_sheet_search *s, const tl_buffer *candidates, bool sure,
                           tl_buffer *found)
{
    for (size_t i = 0; i < TL_ITEMS(*candidates, tl_found_block); i++) {
        const tl_found_block *block = &TL_ITEM(*candidates, tl_found_block, i);
        if (is_sure(block) == sure && claim(s, &block->block) &&
            !tl_buffer_add(s->ctx, found, block, sizeof *block))
            return false;
    }
    return true;
}

static void sort_from(const tl_buffer *blocks, size_t first,
                      int (*order)(const void *, const void *))
{
    size_t count = TL_ITEMS(*blocks, tl_found_block);
    if (count > first)
        qsort(&TL_ITEM(*blocks, tl_found_block, first), count - first, sizeof(tl_found_block),
              order);
}

static bool choose_blocks(const tl_sheet_search *s, tl_pool *pool, tl_block_layout **known,
                          tl_buffer *candidates, bool any_order, tl_buffer *found)
{
    const tl_block_layout *ground = tl_layout_find(s->ctx, pool, known, "a2", tl_in(NULL));
    const tl_block_layout *wall = tl_layout_find(s->ctx, pool, known, "a4", tl_in(NULL));
    const tl_block_layout *nine = tl_layout_find(s->ctx, pool, known, "nine", tl_in(NULL));
    size_t before = found->size;
    if (!ground || !wall || !nine || !tl_find_rpg_maker_blocks(s, ground, wall, candidates, found))
        return false;
    if (found->size > before)
        return true;
    sort_from(candidates, 0, likeliest_first);
    return keep_likeliest(s, candidates, true, found) &&
           (!any_order || tl_find_blobs(s, pool, nine, found)) &&
           keep_likeliest(s, candidates, false, found);
}

bool tl_find_blocks(tl_context *ctx, tl_pool *pool, tl_block_layout **known, const tl_block *grid,
                    bool any_order, tl_buffer *found)
{
    static const tl_tile_strips nothing;
    tl_sheet_search s = {ctx, *grid};
    TL_OWNED(tl_pool) scratch = {0};
    TL_OWNED(tl_buffer) candidates = {0};
    size_t before = TL_ITEMS(*found, tl_found_block);
    tl_block_sheet_size(grid, &s.columns, &s.rows);
    size_t count = (size_t)s.columns * s.rows;
    bool ok = (s.strips = tl_pool_alloc(ctx, &scratch, count, sizeof *s.strips)) &&
              (s.blank = tl_pool_alloc(ctx, &scratch, count, sizeof *s.blank)) &&
              (s.taken = tl_pool_alloc(ctx, &scratch, count, sizeof *s.taken)) &&
              (s.used = tl_pool_alloc(ctx, &scratch, count, sizeof *s.used));
    for (uint32_t i = 0; ok && i < count; i++) {
        s.grid.column = i % s.columns;
        s.grid.row = i / s.columns;
        tl_read_strips(&s.grid, &(tl_layout_tile){0}, &s.strips[i]);
        s.blank[i] = !memcmp(&s.strips[i], &nothing, sizeof nothing);
    }
    for (const char *const *name = tl_built_in_layouts(); ok && *name; name++) {
        const tl_block_layout *layout = tl_layout_find(ctx, pool, known, *name, tl_in(NULL));
        ok = layout && try_layout(&s, layout, &candidates);
    }
    ok = ok && tl_find_kits(ctx, pool, grid, &candidates) &&
         choose_blocks(&s, pool, known, &candidates, any_order, found);
    sort_from(found, before, in_reading_order);
    return ok;
}

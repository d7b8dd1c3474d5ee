/* The seam measure. Each strip has a label that says what the layout shows along it, and strips
 * with one label may meet. */
#include "autotile/seams.h"

enum { CLOSED = 2 };
/* A step up to this many times the texture's own does not show. */
static const double like_texture = 1.6;

static void read_strip(const tl_image *sheet, tl_rect line, unsigned axis, tl_strip *strip)
{
    uint32_t length = axis ? line.width : line.height;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t first = i * length / 4;
        uint32_t count = TL_MAX((i + 1) * length / 4 - first, 1);
        strip->colors[i] =
            tl_premultiplied_mean(sheet, axis ? (tl_rect){line.x + first, line.y, count, 1}
                                              : (tl_rect){line.x, line.y + first, 1, count});
    }
}

void tl_read_strips(const tl_block *block, const tl_layout_tile *tile, tl_tile_strips *strips)
{
    for (unsigned quarter = 0; quarter < TL_QUARTERS; quarter++) {
        tl_rect r = tl_block_rect(block, tile, quarter);
        unsigned right = quarter & 1;
        unsigned below = quarter >> 1;
        r.width = TL_MAX(r.width, 1);
        r.height = TL_MAX(r.height, 1);
        for (unsigned far = 0; far < 2; far++) {
            read_strip(block->sheet, (tl_rect){r.x + far * (r.width - 1), r.y, 1, r.height}, 0,
                       &strips->strips[0][below][2 * right + far]);
            read_strip(block->sheet, (tl_rect){r.x, r.y + far * (r.height - 1), r.width, 1}, 1,
                       &strips->strips[1][right][2 * below + far]);
        }
    }
}

static int label_of(tl_layout_kind kind, unsigned shape, unsigned axis, unsigned half,
                    unsigned line)
{
    static const uint8_t sides[2][2] = {{TL_JOIN_W, TL_JOIN_E}, {TL_JOIN_N, TL_JOIN_S}};
    static const uint8_t diagonals[] = {TL_JOIN_NW, TL_JOIN_NE, TL_JOIN_SW, TL_JOIN_SE};
    unsigned far = line == TL_LAST_LINE;
    if (kind == TL_BY_CORNERS)
        return (int)(axis ? shape >> 2 * far & 3 : shape >> far & 5);
    if (line == TL_BEFORE_MIDDLE || line == TL_AFTER_MIDDLE)
        return !!(shape & sides[!axis][half]);
    if (!(shape & sides[axis][far]))
        return CLOSED;
    return !!(shape & diagonals[axis ? 2 * far + half : 2 * half + far]);
}

/* Two closed sides count as meeting, since both show what lies outside. */
static void judge_pair(const tl_seam_plan *plan, tl_layout_kind kind, tl_strip_pair *pair)
{
    const tl_layout_tile *a = &plan->tiles[pair->tiles[0]];
    const tl_layout_tile *b = &plan->tiles[pair->tiles[1]];
    int first = label_of(kind, a->shape, pair->axis, pair->half, pair->lines[0]);
    int second = label_of(kind, b->shape, pair->axis, pair->half, pair->lines[1]);
    int apart = pair->lines[0] == TL_LAST_LINE;
    pair->meet = first == second;
    pair->joins = pair->meet && (first != CLOSED || kind == TL_BY_CORNERS);
    pair->touches = pair->lines[1] == (pair->lines[0] + 1) % TL_LINES &&
                    b->column - a->column == (pair->axis ? 0 : apart) &&
                    b->row - a->row == (pair->axis ? apart : 0);
}

bool tl_plan_seams(tl_context *ctx, tl_pool *pool, const tl_block_layout *layout,
                   tl_seam_plan *plan)
{
    static const uint8_t lines[][2] = {{TL_LAST_LINE, TL_FIRST_LINE},
                                       {TL_BEFORE_MIDDLE, TL_AFTER_MIDDLE},
                                       {TL_LAST_LINE, TL_AFTER_MIDDLE},
                                       {TL_BEFORE_MIDDLE, TL_FIRST_LINE}};
    *plan = (tl_seam_plan){0};
    for (size_t i = 0; i < layout->count; i++)
        if (layout->tiles[i].shape != (i ? layout->tiles[i - 1].shape : 0))
            plan->tiles[plan->tile_count++] = layout->tiles[i];
    size_t count = plan->tile_count;
    /* Without a whole fill tile, all is made of quarters, and the middles are seams too. */
    bool quartered =
        layout->kind == TL_BY_NEIGHBOURS && layout->tiles[layout->count - 1].shape != layout->fill;
    size_t most = count * count * 4 * (quartered ? TL_COUNT(lines) : 1);
    if (!(plan->pairs = tl_pool_alloc(ctx, pool, most + 1, sizeof *plan->pairs)))
        return false;
    for (size_t i = 0; i < most; i++) {
        const uint8_t *line = lines[i / 4 / count / count];
        tl_strip_pair pair = {{(uint8_t)(i / 4 % count), (uint8_t)(i / 4 / count % count)},
                              {line[0], line[1]},
                              i & 1,
                              i >> 1 & 1};
        judge_pair(plan, layout->kind, &pair);
        size_t place = tl_mix32((uint32_t)i) % (plan->pair_count + 1);
        plan->pairs[plan->pair_count++] = plan->pairs[place];
        plan->pairs[place] = pair;
    }
    return true;
}

double tl_step_ratio(const tl_step_tally *tally)
{
    const double unseen = 8; /* half a level, so that tiles which are all alike give 1 */
    if (!tally->counts[0] || !tally->counts[1])
        return 0;
    return ((double)tally->sums[1] / tally->counts[1] + unseen) /
           ((double)tally->sums[0] / tally->counts[0] + unseen);
}

static inline uint32_t step_of(const tl_strip_pair *pair, const tl_tile_strips *const *tiles)
{
    return tl_strip_step(&tiles[pair->tiles[0]]->strips[pair->axis][pair->half][pair->lines[0]],
                         &tiles[pair->tiles[1]]->strips[pair->axis][pair->half][pair->lines[1]]);
}

double tl_seam_ratio(const tl_seam_plan *plan, const tl_tile_strips *const *tiles, size_t most)
{
    uint32_t count = (uint32_t)TL_MIN(most, plan->pair_count);
    uint32_t sum = 0;
    uint32_t meeting_sum = 0;
    uint32_t meeting = 0;
    for (const tl_strip_pair *pair = plan->pairs; pair < plan->pairs + count; pair++) {
        uint32_t step = step_of(pair, tiles);
        sum += step;
        meeting_sum += pair->meet * step;
        meeting += pair->meet;
    }
    return tl_step_ratio(
        &(tl_step_tally){{sum - meeting_sum, meeting_sum}, {count - meeting, meeting}});
}

tl_seam_details tl_seam_details_of(const tl_seam_plan *plan, const tl_tile_strips *const *tiles)
{
    tl_step_tally by_tile[TL_MOST_SHAPES] = {0};
    tl_step_tally by_strip[TL_MOST_SHAPES * 4 * TL_LINES] = {0};
    tl_step_tally made = {0};
    for (const tl_strip_pair *pair = plan->pairs; pair < plan->pairs + plan->pair_count; pair++) {
        uint32_t step = step_of(pair, tiles);
        for (size_t end = 0; end < 2; end++) {
            size_t half = pair->tiles[end] * 4U + pair->axis * 2U + pair->half;
            tl_count_step(&by_tile[pair->tiles[end]], pair->meet, step);
            if (pair->joins || !pair->meet)
                tl_count_step(&by_strip[half * TL_LINES + pair->lines[end]], pair->meet, step);
        }
        if (pair->joins)
            tl_count_step(&made, !pair->touches, step);
    }
    tl_seam_details details = {.roughness = tl_step_ratio(&made)};
    for (size_t i = 0; i < plan->tile_count; i++)
        details.worst_tile = TL_MAX(details.worst_tile, tl_step_ratio(&by_tile[i]));
    for (size_t i = 0; i < plan->tile_count * 4 * TL_LINES; i++)
        details.worst_strip = TL_MAX(details.worst_strip, tl_step_ratio(&by_strip[i]));
    return details;
}

/* Sets of 47 are drawn tile by tile, and a user's kit may be anything, so those get more room. */
double tl_seam_limit(const tl_block_layout *layout)
{
    bool built_in = tl_find_word(layout->name, tl_built_in_layouts()) >= 0;
    return built_in && layout->count < TL_MOST_SHAPES - 1 ? 0.55 : 0.75;
}

typedef struct {
    tl_seam_plan plan;
    tl_tile_strips strips[TL_MOST_SHAPES];
    const tl_tile_strips *tiles[TL_MOST_SHAPES];
} block_strips;

static bool read_block(tl_context *ctx, tl_pool *pool, const tl_block *block, block_strips *b)
{
    if (!tl_plan_seams(ctx, pool, block->layout, &b->plan))
        return false;
    for (size_t i = 0; i < b->plan.tile_count; i++) {
        tl_read_strips(block, &b->plan.tiles[i], &b->strips[i]);
        b->tiles[i] = &b->strips[i];
    }
    return true;
}

bool tl_measure_seams(tl_context *ctx, const tl_block *block, double *measure)
{
    TL_OWNED(tl_pool) pool = {0};
    block_strips b;
    bool ok = read_block(ctx, &pool, block, &b);
    *measure = ok ? tl_seam_ratio(&b.plan, b.tiles, SIZE_MAX) : 0;
    return ok;
}

static uint32_t middle_step(const block_strips *b, const tl_strip_pair *pair, size_t end)
{
    const tl_strip *lines = b->tiles[pair->tiles[end]]->strips[pair->axis][pair->half];
    return tl_strip_step(&lines[TL_BEFORE_MIDDLE], &lines[TL_AFTER_MIDDLE]);
}

/* The steps where tiles join, beside those where they may not meet, and those within a tile. */
typedef struct {
    tl_step_tally by_misfits, by_texture;
} join_tally;

static void count_pair(join_tally *tally, bool joins, uint32_t step, uint32_t texture)
{
    tl_count_step(&tally->by_misfits, joins, step);
    if (joins) {
        tl_count_step(&tally->by_texture, true, step);
        tl_count_step(&tally->by_texture, false, texture);
    }
}

static bool is_rough(const join_tally *tally, double room)
{
    return tl_step_ratio(&tally->by_misfits) > 0.4 * room &&
           tl_step_ratio(&tally->by_texture) > like_texture * room;
}

/* The seam measure expects all closed sides to look alike, and all filled halves. A cliff has a lip
 * at the top and a face below, so this looks only at what a map puts side by side. */
static bool joins_well(const block_strips *b, tl_layout_kind kind, double measure)
{
    const double by_chance = 0.95;
    join_tally whole = {0};
    join_tally by_tile[TL_MOST_SHAPES] = {0};
    tl_step_tally all_by_texture = {0};
    for (size_t i = 0; i < b->plan.pair_count; i++) {
        const tl_strip_pair *pair = &b->plan.pairs[i];
        /* An edge may run along the middle of either tile, but seldom of both. */
        uint32_t texture = TL_MIN(middle_step(b, pair, 0), middle_step(b, pair, 1));
        uint32_t step = step_of(pair, b->tiles);
        tl_strip_pair other_half = *pair;
        other_half.half ^= 1;
        judge_pair(&b->plan, kind, &other_half);
        tl_count_step(&all_by_texture, true, step);
        tl_count_step(&all_by_texture, false, texture);
        if (!pair->meet || (pair->joins && other_half.joins)) {
            count_pair(&whole, pair->meet, step, texture);
            /* A tile that does not belong may well join itself. */
            for (size_t end = 0; end < 2 && pair->tiles[0] != pair->tiles[1]; end++)
                count_pair(&by_tile[pair->tiles[end]], pair->meet, step, texture);
        }
    }
    /* A block that is out of place joins its neighbours' outsides, and may do that well. So where
     * the measure is no better than chance, only a block without any edge passes. */
    if (measure > by_chance)
        return tl_step_ratio(&all_by_texture) <= like_texture;
    size_t rough = 0;
    for (size_t i = 0; i < b->plan.tile_count; i++)
        rough += is_rough(&by_tile[i], 1.3);
    /* Beyond the nine main tiles come strips and crossings, whose narrow joins are rougher. */
    return !is_rough(&whole, 1) && rough <= (b->plan.tile_count > 9 ? b->plan.tile_count / 3 : 0);
}

bool tl_has_seams(tl_context *ctx, const tl_block *block, bool *has)
{
    TL_OWNED(tl_pool) pool = {0};
    block_strips b;
    bool ok = read_block(ctx, &pool, block, &b);
    double measure = ok ? tl_seam_ratio(&b.plan, b.tiles, SIZE_MAX) : 0;
    *has = measure > tl_seam_limit(block->layout) && !joins_well(&b, block->layout->kind, measure);
    return ok;
}

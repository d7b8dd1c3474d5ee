/* A sheet has many tiles in a terrain's colours, and one of them reads as almost any shape. But
 * artists draw shapes in sets, and keep those together, so only whole sets are believed. */
#include "project/shapes.h"
#include "project/joins.h"
#include "project/own_layouts.h"
#include <math.h>

/* Of tiles that fit alike, the nearer is the terrain's own, and the other its neighbour's. */
static const float cost_of_step = 0.07F;
/* Several tops may share one body, but a tile that no other block has goes first. */
static const float cost_of_sharing = 0.3F;
enum { LEAST_FULL_SET = 40 };

typedef struct {
    uint8_t count, shapes[4];
    uint8_t columns; /* when they are drawn as one picture; 0 if they make none */
    uint8_t reach;   /* the most steps from the frame */
    uint8_t needs;   /* one of these sets, as bits */
} shape_set;

enum { INNER_CORNERS, ROW, COLUMN, DIAGONALS, LONE, SETS };
static const shape_set sets[SETS] = {[INNER_CORNERS] = {4, {247, 223, 253, 127}, 2, 4},
                                     [ROW] = {3, {4, 68, 64}, 3, 2},
                                     [COLUMN] = {3, {16, 17, 1}, 1, 2},
                                     [DIAGONALS] = {2, {119, 221}, 0, 4, 1 << INNER_CORNERS},
                                     [LONE] = {1, {0}, 0, 4, 1 << ROW | 1 << COLUMN}};

size_t tl_tiles_around(const tl_sheet_search *sheet, uint32_t tile, uint32_t tiles[TL_WINDOW_AREA])
{
    /* In a narrow sheet the window is longer. */
    uint32_t width = TL_MIN(TL_MIN(sheet->columns, TL_MAX_LAYOUT_SIDE),
                            TL_WINDOW_AREA / TL_MIN(sheet->rows, TL_WINDOW_SIDE));
    uint32_t height = TL_MIN(TL_MIN(sheet->rows, TL_MAX_LAYOUT_SIDE), TL_WINDOW_AREA / width);
    uint32_t left =
        TL_MIN(TL_MAX(tile % sheet->columns, width / 2) - width / 2, sheet->columns - width);
    uint32_t top =
        TL_MIN(TL_MAX(tile / sheet->columns, height / 2) - height / 2, sheet->rows - height);
    size_t count = 0;
    for (uint32_t y = top; y < top + height; y++) {
        for (uint32_t x = left; x < left + width; x++) {
            tiles[count] = y * sheet->columns + x;
            count += tl_is_free(sheet, tiles[count]);
        }
    }
    return count;
}

uint32_t tl_steps_between(const tl_sheet_search *sheet, uint32_t a, uint32_t b)
{
    int columns = (int)sheet->columns;
    return (uint32_t)(abs((int)a % columns - (int)b % columns) +
                      abs((int)a / columns - (int)b / columns));
}

size_t tl_list_shapes(const tl_shape_choice *choice, uint32_t tiles[TL_MOST_SHAPES],
                      uint8_t shapes[TL_MOST_SHAPES])
{
    size_t count = 0;
    for (unsigned shape = 0; shape < 256; shape++) {
        if (choice->tiles[shape] != TL_NO_TILE) {
            tiles[count] = choice->tiles[shape];
            shapes[count++] = (uint8_t)shape;
        }
    }
    return count;
}

static void read_around(const tl_sheet_search *sheet, tl_rim *rim, const uint32_t *frame,
                        tl_shape_choice *choice)
{
    uint32_t tiles[TL_WINDOW_AREA];
    size_t count = tl_tiles_around(sheet, frame[TL_N], tiles);
    choice->read_count = 0;
    for (size_t i = 0; i < count; i++) {
        tl_read_tile *t = &choice->read[choice->read_count];
        t->tile = tiles[i];
        t->steps = UINT32_MAX;
        for (size_t k = 0; k < TL_FRAME_TILES; k++)
            if (k != TL_FILL)
                t->steps = TL_MIN(t->steps, tl_steps_between(sheet, t->tile, frame[k]));
        t->remoteness =
            cost_of_step * (float)t->steps + (sheet->used[t->tile] ? cost_of_sharing : 0);
        choice->read_count += t->steps && tl_rim_read(rim, t->tile, &t->reading);
    }
}

static float cost_of(const tl_read_tile *t, unsigned shape)
{
    return t->reading.costs[shape] + t->remoteness;
}

/* A speck in the corner of a plain tile is no inner corner. */
static bool stands_out(const tl_read_tile *t, unsigned shape)
{
    return shape == 255 || 1.05F * t->reading.costs[shape] < t->reading.costs[255];
}

static void choose_cheapest(tl_shape_choice *choice)
{
    float least[256];
    for (size_t shape = 0; shape < 256; shape++) {
        choice->tiles[shape] = TL_NO_TILE;
        least[shape] = INFINITY;
    }
    for (const tl_read_tile *t = choice->read; t < choice->read + choice->read_count; t++) {
        uint8_t shape = t->reading.shape;
        if (t->reading.fits && stands_out(t, shape) && cost_of(t, shape) < least[shape]) {
            least[shape] = cost_of(t, shape);
            choice->tiles[shape] = t->tile;
        }
    }
}

static const tl_read_tile *find_read(const tl_shape_choice *choice, uint32_t tile)
{
    for (size_t i = 0; i < choice->read_count; i++)
        if (choice->read[i].tile == tile)
            return &choice->read[i];
    return NULL;
}

static bool may_be(const tl_shape_choice *choice, const tl_read_tile *t, unsigned shape)
{
    const float *costs = t->reading.costs;
    return costs[shape] <= costs[t->reading.shape] + choice->leeway && stands_out(t, shape);
}

/* Looks beside the frame for a set that is drawn as one picture, such as a hole of four inner
 * corners. That bears its tiles out, even if half of them read as something else on their own.
 * With a `stride` of 2, the hole has edges between its corners. */
static bool choose_picture(const tl_sheet_search *sheet, const shape_set *set, uint32_t stride,
                           tl_shape_choice *choice)
{
    float least = INFINITY;
    for (const tl_read_tile *first = choice->read; first < choice->read + choice->read_count;
         first++) {
        if (first->steps > set->reach ||
            first->tile % sheet->columns + stride * (set->columns - 1U) >= sheet->columns)
            continue;
        uint32_t tiles[TL_COUNT(set->shapes)];
        float cost = 0;
        unsigned alike = 0;
        for (unsigned i = 0; i < set->count; i++) {
            tiles[i] =
                first->tile + stride * (i / set->columns * sheet->columns + i % set->columns);
            const tl_read_tile *t = find_read(choice, tiles[i]);
            /* An inner corner often has details that no edge has. */
            bool fits = t && (t->reading.fits || set == &sets[INNER_CORNERS]);
            cost +=
                fits && may_be(choice, t, set->shapes[i]) ? cost_of(t, set->shapes[i]) : INFINITY;
            alike += t && (t->reading.shape & TL_JOIN_SIDES) == (set->shapes[i] & TL_JOIN_SIDES);
        }
        if (cost >= least || 2 * alike < set->count)
            continue;
        least = cost;
        for (unsigned i = 0; i < set->count; i++)
            choice->tiles[set->shapes[i]] = tiles[i];
    }
    return least < INFINITY;
}

/* The steps around four tiles if each is the inner corner that it joins best as; UINT32_MAX unless
 * all four corners turn up, and each tile joins better as its corner than as the fill. */
static uint32_t sort_inner_corners(const tl_sheet_search *sheet, const uint32_t *frame,
                                   const uint32_t *tiles, uint32_t sorted[4])
{
    uint32_t sum = 0;
    unsigned seen = 0;
    for (size_t i = 0; i < 4; i++) {
        uint32_t least = tl_step_around(sheet, frame, tiles[i], 255);
        unsigned best = 4;
        for (unsigned k = 0; k < 4; k++) {
            uint32_t step = tl_step_around(sheet, frame, tiles[i], sets[INNER_CORNERS].shapes[k]);
            best = step < least ? k : best;
            least = TL_MIN(least, step);
        }
        if (best == 4)
            return UINT32_MAX;
        sorted[best] = tiles[i];
        seen |= 1U << best;
        sum += least;
    }
    return seen == 15 ? sum : UINT32_MAX;
}

/* Colours foretell the inner corners of a deep rim poorly, but their sides must still go on in the
 * edges. Looks for four side by side, in any order, that do so far better than the fill would. */
static bool choose_by_joins(const tl_sheet_search *sheet, const uint32_t *frame,
                            tl_shape_choice *choice)
{
    static const uint8_t widths[] = {2, 4, 1};
    const shape_set *set = &sets[INNER_CORNERS];
    float limit = 0;
    for (size_t k = 0; k < 4; k++)
        limit += 0.7F * (float)tl_step_around(sheet, frame, frame[TL_FILL], set->shapes[k]);
    float least = INFINITY;
    for (size_t i = 0; i < choice->read_count * TL_COUNT(widths); i++) {
        const tl_read_tile *first = &choice->read[i / TL_COUNT(widths)];
        uint32_t width = widths[i % TL_COUNT(widths)];
        uint32_t tiles[4];
        uint32_t sorted[4];
        float cost = 0;
        bool near =
            first->steps <= set->reach && first->tile % sheet->columns + width <= sheet->columns;
        for (uint32_t k = 0; near && k < 4; k++) {
            const tl_read_tile *t =
                find_read(choice, tiles[k] = first->tile + k / width * sheet->columns + k % width);
            near = t;
            cost += t ? t->remoteness : 0;
        }
        float share = near ? (float)sort_inner_corners(sheet, frame, tiles, sorted) / limit : 1;
        cost += share;
        if (share < 1 && cost < least) {
            least = cost;
            for (size_t k = 0; k < 4; k++)
                choice->tiles[set->shapes[k]] = sorted[k];
        }
    }
    return least < INFINITY;
}

/* True if the set is whole, and its tiles lie together or each near the frame. */
static bool is_together(const tl_sheet_search *sheet, const shape_set *set,
                        const tl_shape_choice *choice)
{
    uint32_t tiles[TL_COUNT(set->shapes)];
    bool near = true;
    for (size_t i = 0; i < set->count; i++) {
        const tl_read_tile *t = find_read(choice, tiles[i] = choice->tiles[set->shapes[i]]);
        if (!t)
            return false;
        near &= t->steps <= set->reach;
    }
    tl_rect box = tl_bounds_of_tiles(sheet->columns, tiles, set->count);
    return near || (set == &sets[INNER_CORNERS] && box.width * box.height <= 9);
}

/* Any tile in the rim's colour reads as a lone cell, so only one among the block's own will do. */
static bool lies_among(const tl_sheet_search *sheet, const tl_shape_choice *choice,
                       const bool kept[256], uint32_t tile)
{
    uint32_t tiles[TL_MOST_SHAPES + 1];
    size_t count = 0;
    for (size_t shape = 0; shape < 255; shape++)
        if (kept[shape])
            tiles[count++] = choice->tiles[shape];
    const tl_rect box = tl_bounds_of_tiles(sheet->columns, tiles, count);
    return tile % sheet->columns - box.x < box.width && tile / sheet->columns - box.y < box.height;
}

bool tl_reads_as_drawn(tl_rim *rim, const tl_figure *figure)
{
    for (size_t i = 0; i < figure->count; i++) {
        tl_reading r;
        if (figure->shapes[i] != 255 && (!tl_rim_read(rim, figure->tiles[i], &r) ||
                                         r.costs[figure->shapes[i]] > r.costs[r.shape] + 0.2F))
            return false;
    }
    return true;
}

/* Gives the shapes that are still missing from the nearest islands that read as they are drawn. */
static void add_islands(const tl_sheet_search *sheet, tl_rim *rim, tl_shape_choice *choice)
{
    enum { REACH = 8 };
    for (uint32_t steps = 1; steps <= REACH; steps++) {
        for (const tl_read_tile *t = choice->read; t < choice->read + choice->read_count; t++) {
            if (t->steps != steps || !t->reading.fits || tl_has_tile(choice->tiles, 256, t->tile))
                continue;
            tl_figure island;
            uint8_t shape = tl_shape_among_blanks(sheet, t->tile);
            if (choice->tiles[shape] == TL_NO_TILE &&
                tl_figure_of_island(sheet, t->tile, &island) && island.count > 2 &&
                tl_reads_as_drawn(rim, &island))
                choice->tiles[shape] = t->tile;
        }
    }
}

/* Keeps the frame and the small sets. No tile serves twice. */
static void keep_sets(const tl_sheet_search *sheet, const uint32_t *frame, tl_shape_choice *choice)
{
    bool kept[256] = {0};
    unsigned whole = 0;
    for (size_t i = 0; i < TL_FRAME_TILES; i++)
        kept[tl_frame_shapes[i]] = true;
    for (unsigned i = 0; i < SETS; i++) {
        const shape_set *set = &sets[i];
        bool good = (!set->needs || set->needs & whole) &&
                    ((set->columns && choose_picture(sheet, set, 1, choice)) ||
                     (i == INNER_CORNERS && (choose_picture(sheet, set, 2, choice) ||
                                             choose_by_joins(sheet, frame, choice))) ||
                     is_together(sheet, set, choice));
        good = good && (i != LONE || lies_among(sheet, choice, kept, choice->tiles[0]));
        for (size_t k = 0; good && k < (size_t)256 * set->count; k++)
            good = !kept[k % 256] || choice->tiles[k % 256] != choice->tiles[set->shapes[k / 256]];
        for (size_t k = 0; good && k < set->count; k++)
            kept[set->shapes[k]] = true;
        whole |= (unsigned)good << i;
    }
    for (size_t shape = 0; shape < 256; shape++)
        choice->tiles[shape] = kept[shape] ? choice->tiles[shape] : TL_NO_TILE;
}

/* Where a full set lacks a shape and has a tile to spare, two tiles were read as one shape. One of
 * them gets the missing shape. */
static void settle_rivals(const tl_sheet_search *sheet, tl_rect box, unsigned missing,
                          tl_shape_choice *choice)
{
    float least = choice->leeway / 2;
    const tl_read_tile *moved = NULL;
    const tl_read_tile *staying = NULL;
    for (const tl_read_tile *t = choice->read; t < choice->read + choice->read_count; t++) {
        uint8_t shape = t->reading.shape;
        const tl_read_tile *pair[] = {t, find_read(choice, choice->tiles[shape])};
        bool spare = t->tile % sheet->columns - box.x < box.width &&
                     t->tile / sheet->columns - box.y < box.height;
        for (size_t i = 0; spare && i < 256; i++)
            spare = choice->tiles[i] != t->tile;
        for (size_t i = 0; spare && i < 2 && pair[i]; i++) {
            float loss = pair[i]->reading.costs[missing] - pair[i]->reading.costs[shape];
            if (loss < least && may_be(choice, pair[i], missing)) {
                least = loss;
                moved = pair[i];
                staying = i ? t : NULL;
            }
        }
    }
    if (moved)
        choice->tiles[missing] = moved->tile;
    if (staying)
        choice->tiles[staying->reading.shape] = staying->tile;
}

void tl_choose_shapes(const tl_sheet_search *sheet, tl_rim *rim, const uint32_t *frame,
                      tl_shape_choice *choice)
{
    /* Edges that foretell the outer corners poorly do no better for the inner ones. */
    choice->leeway = tl_rim_doubt(rim) ? 0.45F : 0.3F;
    read_around(sheet, rim, frame, choice);
    choose_cheapest(choice);
    /* A fill that lies apart from its frame was only the first that would do. */
    bool apart = frame[TL_FILL] != frame[TL_N] + sheet->columns && choice->tiles[255] != TL_NO_TILE;
    for (size_t i = 0; i < TL_FRAME_TILES; i++)
        if (i != TL_FILL || !apart)
            choice->tiles[tl_frame_shapes[i]] = frame[i];
    uint32_t tiles[TL_MOST_SHAPES];
    uint8_t shapes[TL_MOST_SHAPES];
    size_t count = tl_list_shapes(choice, tiles, shapes);
    tl_rect box = tl_bounds_of_tiles(sheet->columns, tiles, count);
    if (count < LEAST_FULL_SET || box.width * box.height > 2 * TL_MOST_SHAPES) {
        keep_sets(sheet, frame, choice);
        add_islands(sheet, rim, choice);
        return;
    }
    for (unsigned shape = 0; shape < 256; shape++)
        if (tl_shape_of(TL_BY_NEIGHBOURS, shape) == shape && choice->tiles[shape] == TL_NO_TILE)
            settle_rivals(sheet, box, shape, choice);
}

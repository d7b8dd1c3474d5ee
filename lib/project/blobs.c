/* A terrain is known by its frame: the fill, four edges and four outer corners. Those mostly lie in
 * one figure; else they are put together like a puzzle. Then the tiles around are read for the
 * other shapes. */
#include "project/blobs.h"
#include "project/joins.h"
#include "project/own_layouts.h"
#include "project/shapes.h"
#include <math.h>

enum { SHADES = 1 << 12, CLEAR = SHADES }; /* four bits a channel */
enum { PROBES = 8, MOST_TOPS = 6, COST_OF_STEP = 40 };

typedef struct {
    uint16_t probes[PROBES]; /* the shades on its border, in the order of a shape's bits */
    bool known_top;          /* it is, or could be, the top edge of a frame that was learnt */
} tile_notes;

typedef struct {
    const tl_sheet_search *sheet;
    tl_pool *pool;
    const tl_block_layout *nine;
    tl_buffer *found;
    tl_seam_plan plan; /* of `nine` */
    tile_notes *notes;
    tl_rim *rim;
    tl_shape_choice *choice;
} search;

typedef struct {
    size_t count;
    uint32_t tiles[TL_MOST_SHAPES];
    uint8_t shapes[TL_MOST_SHAPES];
} shape_list;

static double seams_of(const search *s, const uint32_t *frame)
{
    const tl_tile_strips *strips[TL_FRAME_TILES];
    for (size_t i = 0; i < TL_FRAME_TILES; i++)
        strips[i] = &s->sheet->strips[frame[s->plan.tiles[i].row * 3 + s->plan.tiles[i].column]];
    return tl_seam_ratio(&s->plan, strips, SIZE_MAX);
}

/* Scattered tiles make a frame by chance too, but hardly one with four more shapes, all close by.
 * The fill, which is listed last, may lie among other plain tiles. */
static bool is_borne_out(const search *s, const uint32_t *tiles, size_t count)
{
    tl_rect box = tl_bounds_of_tiles(s->sheet->columns, tiles, count - 1);
    tl_rect whole = tl_bounds_of_tiles(s->sheet->columns, tiles, count);
    return TL_MAX(whole.width, whole.height) <= TL_MAX_LAYOUT_SIDE && count >= TL_FRAME_TILES + 4 &&
           (size_t)box.width * box.height <= 3 * count;
}

/* A doubtful square needs many more shapes, or inner corners that touch it. Further off, chance
 * finds some. */
static bool settles_doubt(const tl_shape_choice *choice, size_t count)
{
    for (const tl_read_tile *t = choice->read; t < choice->read + choice->read_count; t++)
        for (unsigned diagonal = TL_JOIN_NE; diagonal <= TL_JOIN_NW; diagonal <<= 2)
            if (t->steps == 1 && choice->tiles[255 - diagonal] == t->tile)
                return true;
    return count > 15;
}

/* Where the rim takes half a tile, no narrow strip could be put together from quarters. Such tiles
 * were drawn for a layout of corners, if they have the inner corners and no strips. */
static tl_layout_kind choose_kind(const search *s, uint8_t *shapes, size_t count)
{
    const uint32_t *tiles = s->choice->tiles;
    if (tiles[255 - TL_JOIN_NW] == TL_NO_TILE || tiles[TL_JOIN_N] != TL_NO_TILE ||
        tiles[TL_JOIN_E] != TL_NO_TILE || count > 15 || !tl_rim_is_deep(s->rim))
        return TL_BY_NEIGHBOURS;
    for (uint8_t *shape = shapes; shape < shapes + count; shape++)
        *shape = (uint8_t)((*shape & TL_JOIN_NW ? 1 : 0) | (*shape & TL_JOIN_NE ? 2 : 0) |
                           (*shape & TL_JOIN_SW ? 4 : 0) | (*shape & TL_JOIN_SE ? 8 : 0));
    return TL_BY_CORNERS;
}

/* Chooses the other shapes of the frame that has just been learnt, and gives how many there are. */
static size_t choose_shapes(const search *s, const uint32_t *frame, shape_list *list)
{
    tl_choose_shapes(s->sheet, s->rim, frame, s->choice);
    s->notes[frame[TL_N]].known_top = true;
    for (const tl_read_tile *t = s->choice->read; t < s->choice->read + s->choice->read_count; t++)
        s->notes[t->tile].known_top |= t->reading.fits && t->reading.shape == tl_frame_shapes[TL_N];
    return list->count = tl_list_shapes(s->choice, list->tiles, list->shapes);
}

static bool add_block(const search *s, shape_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        s->sheet->used[list->tiles[i]] = true;
    tl_found_block found = {s->sheet->grid, .witness = list->count};
    tl_layout_kind kind = choose_kind(s, list->shapes, list->count);
    if (!tl_lay_out(s->sheet->ctx, s->pool, kind, list->tiles, list->shapes, list->count,
                    &found.block))
        return false;
    if (found.block.layout->columns * found.block.layout->rows == TL_FRAME_TILES)
        found.block.layout = s->nine;
    return tl_buffer_add(s->sheet->ctx, s->found, &found, sizeof found);
}

/* Gives whether the frame joins well enough to be learnt, and sets how wary that must be. */
static bool is_worth_learning(const search *s, const uint32_t *frame, bool large,
                              tl_frame_grade *least)
{
    double joins = tl_frame_joins(s->sheet, frame);
    if (large) { /* there are many more of those to try */
        *least = joins > 0.3 ? TL_FAIR_FRAME : TL_POOR_FRAME;
        return joins <= 0.3 || tl_frame_repeats(s->sheet, frame) <= 0.25;
    }
    /* One good measure alone earns a wary look: a cliff has poor seams, and bricks join poorly. */
    double seams = seams_of(s, frame);
    *least = joins > 0.7 || seams > 0.72 ? TL_FAIR_FRAME : TL_POOR_FRAME;
    return joins <= 0.45 || seams <= 0.8 || tl_frame_repeats(s->sheet, frame) <= 0.35;
}

/* As a part of a house or a tree is: its picture goes on above or beside it. Below, the face of a
 * cliff may. */
static bool is_cut_out(const tl_sheet_search *sheet, const uint32_t *frame)
{
    static const uint8_t sides[][2] = {{TL_N, TL_JOIN_N}, {TL_W, TL_JOIN_W}, {TL_E, TL_JOIN_E}};
    for (size_t i = 0; i < TL_COUNT(sides); i++) {
        uint32_t edge = frame[sides[i][0]];
        uint32_t next = tl_drawn_neighbour(sheet, edge, sides[i][1]);
        unsigned axis = sides[i][0] == TL_N;
        if (next != TL_NO_TILE &&
            2 * tl_step_across(sheet, TL_MIN(edge, next), TL_MAX(edge, next), axis) <
                tl_step_across(sheet, edge, edge, axis))
            return true;
    }
    return false;
}

/* A figure that is large both ways bears its frame out with its other tiles. */
static bool try_frame(const search *s, const tl_figure *figure, const uint32_t *frame)
{
    tl_rect box = tl_bounds_of_tiles(s->sheet->columns, figure->tiles, figure->count);
    bool large = TL_MAX(box.width, box.height) > 3;
    bool narrow = TL_MIN(box.width, box.height) == 3;
    tl_frame_grade least = TL_POOR_FRAME;
    if (TL_MAX(box.width, box.height) > TL_WINDOW_SIDE / 2)
        return true;
    if (!is_worth_learning(s, frame, large, &least) || !tl_rim_learn(s->rim, frame, least) ||
        (large && (tl_rim_doubt(s->rim) == TL_MUCH_DOUBT || !tl_reads_as_drawn(s->rim, figure))))
        return true;
    shape_list list;
    size_t count = choose_shapes(s, frame, &list);
    /* Blocks on one ground go on in each other too, but have that all around. */
    bool cut_out = (large || (count == TL_FRAME_TILES && seams_of(s, frame) > 0.5)) &&
                   is_cut_out(s->sheet, frame);
    /* A ring that is drawn half way in is a hole in some terrain, and no outline. */
    bool hole = s->sheet->blank[frame[TL_FILL]] && tl_rim_is_deep(s->rim);
    if (hole || (narrow && (tl_rim_doubt(s->rim) || cut_out) && !settles_doubt(s->choice, count)))
        return true;
    for (size_t i = 0; i < figure->count; i++)
        s->sheet->used[figure->tiles[i]] = true;
    return add_block(s, &list);
}

/* A square of 3x3 may share all but its first tile with another block. */
static bool is_unused(const search *s, const tl_figure *figure)
{
    for (size_t i = 0; i < (figure->count > TL_FRAME_TILES ? figure->count : 1); i++)
        if (s->sheet->used[figure->tiles[i]])
            return false;
    return true;
}

static bool try_figure(const search *s, const tl_figure *figure)
{
    uint32_t frame[TL_FRAME_TILES];
    if (!is_unused(s, figure) || !tl_frame_of_figure(s->sheet, figure, frame))
        return true;
    if (frame[TL_FILL] != TL_NO_TILE)
        return try_frame(s, figure, frame);
    /* A ring has its fill elsewhere, or is only an outline. A fence keeps away from the sides. */
    frame[TL_FILL] = tl_fill_nearby(s->sheet, frame);
    if (frame[TL_FILL] != TL_NO_TILE && !try_frame(s, figure, frame))
        return false;
    frame[TL_FILL] = frame[TL_N] + s->sheet->columns;
    const uint32_t edges[] = {frame[TL_N], frame[TL_W], frame[TL_E], frame[TL_S]};
    return !is_unused(s, figure) || !s->sheet->blank[frame[TL_FILL]] ||
           tl_least_opacity(s->sheet, edges) < 128 || try_frame(s, figure, frame);
}

/* Small rectangles go first, as two of them side by side may pass for a large one. */
static bool try_figures(const search *s)
{
    const tl_sheet_search *sheet = s->sheet;
    uint32_t count = sheet->columns * sheet->rows;
    tl_figure figure;
    bool ok = true;
    for (tl_rect r = {.height = 3}; r.height <= TL_LARGEST_RECTANGLE; r.height++)
        for (r.width = 3; r.width <= TL_LARGEST_RECTANGLE; r.width++)
            for (r.y = 0; r.y < sheet->rows; r.y++)
                for (r.x = 0; ok && r.x < sheet->columns; r.x++)
                    ok = !tl_figure_of_rectangle(sheet, r, &figure) || try_figure(s, &figure);
    for (uint32_t tile = 0; ok && tile < count; tile++)
        ok = tl_shape_among_blanks(sheet, tile) != tl_frame_shapes[TL_NW] ||
             !tl_figure_of_island(sheet, tile, &figure) || try_figure(s, &figure);
    return ok;
}

static uint16_t shade_of(tl_color c)
{
    return (uint16_t)(c.a < 128 ? CLEAR : c.r >> 4 << 8 | c.g >> 4 << 4 | c.b >> 4);
}

static void read_probes(const search *s, uint32_t tile)
{
    enum { MIDDLE = TL_SAMPLES / 2, END = TL_SAMPLES - 1 };
    static const uint8_t places[PROBES][2] = {{MIDDLE, 0},   {END, 0}, {END, MIDDLE}, {END, END},
                                              {MIDDLE, END}, {0, END}, {0, MIDDLE},   {0, 0}};
    tl_samples samples;
    tl_sample_tile(s->sheet, tile, &samples);
    for (size_t i = 0; i < PROBES; i++)
        s->notes[tile].probes[i] = shade_of(samples.at[places[i][1]][places[i][0]]);
}

/* The tiles around a fill that may be parts of its frame. */
typedef struct {
    size_t count;
    uint32_t tiles[TL_WINDOW_AREA];
    uint8_t parts[TL_WINDOW_AREA];
} puzzle;

/* A part has the fill's shades in just the corners that its shape fills, and none of the common
 * ones on its closed sides. */
static void gather_pieces(const search *s, uint32_t fill, puzzle *p)
{
    enum { RARE = 8 };
    uint16_t counts[SHADES + 1] = {0};
    tl_samples samples;
    tl_sample_tile(s->sheet, fill, &samples);
    for (size_t y = 0; y < TL_SAMPLES; y++)
        for (size_t x = 0; x < TL_SAMPLES; x++)
            counts[shade_of(samples.at[y][x])]++;
    size_t around = counts[CLEAR] ? 0 : tl_tiles_around(s->sheet, fill, p->tiles);
    p->count = 0;
    for (size_t i = 0; i < around; i++) {
        const uint16_t *probes = s->notes[p->tiles[i]].probes;
        unsigned seen = 0;
        for (unsigned k = 0; k < PROBES; k++)
            seen |= (unsigned)(counts[probes[k]] > (k % 2 ? 0 : RARE)) << k;
        for (uint8_t part = 0; seen && seen != 255 && part < TL_FRAME_TILES; part++) {
            unsigned shape = tl_frame_shapes[part];
            if ((seen | (shape & TL_JOIN_SIDES)) == shape) {
                p->tiles[p->count] = p->tiles[i];
                p->parts[p->count++] = part;
            }
        }
    }
}

/* How badly a tile would serve as a part: by its steps to the parts around that are chosen, and by
 * how far it lies from the part `near`. */
static uint32_t misfit_of(const search *s, const uint32_t *frame, unsigned part, uint32_t tile,
                          unsigned near)
{
    uint32_t cost = COST_OF_STEP * tl_steps_between(s->sheet, tile, frame[near]);
    for (unsigned axis = 0; axis < 2; axis++) {
        unsigned next = axis ? 3 : 1;
        unsigned place = axis ? part / 3 : part % 3;
        if (place > 0 && frame[part - next] != TL_NO_TILE)
            cost += tl_step_across(s->sheet, frame[part - next], tile, axis);
        if (place < 2 && frame[part + next] != TL_NO_TILE)
            cost += tl_step_across(s->sheet, tile, frame[part + next], axis);
    }
    return cost;
}

/* Given the fill, starts from a top edge that is not known yet, and goes down both sides. That top
 * is taken out of the puzzle. Gives false if a part is missing. */
static bool put_together(const search *s, puzzle *p, uint32_t fill, uint32_t *frame)
{
    static const uint8_t order[][2] = {{TL_N, TL_FILL}, {TL_NW, TL_N}, {TL_NE, TL_N},
                                       {TL_W, TL_NW},   {TL_E, TL_NE}, {TL_SW, TL_W},
                                       {TL_S, TL_SW},   {TL_SE, TL_S}};
    for (size_t i = 0; i < TL_FRAME_TILES; i++)
        frame[i] = i == TL_FILL ? fill : TL_NO_TILE;
    for (size_t i = 0; i < TL_COUNT(order); i++) {
        unsigned part = order[i][0];
        uint32_t least = UINT32_MAX;
        size_t best = 0;
        for (size_t k = 0; k < p->count; k++) {
            if (p->parts[k] != part ||
                (part == TL_N && (s->sheet->used[p->tiles[k]] || s->notes[p->tiles[k]].known_top)))
                continue;
            uint32_t cost = misfit_of(s, frame, part, p->tiles[k], order[i][1]);
            best = cost < least ? k : best;
            least = TL_MIN(least, cost);
        }
        if (least == UINT32_MAX)
            return false;
        frame[part] = p->tiles[best];
        p->parts[best] = part == TL_N ? TL_FILL : p->parts[best];
    }
    return true;
}

/* One fill may have several tops, such as grass and snow. Each makes a terrain. */
static bool try_fill(const search *s, uint32_t fill)
{
    puzzle p;
    gather_pieces(s, fill, &p);
    uint32_t frame[TL_FRAME_TILES];
    shape_list list;
    for (size_t tries = 0; tries < MOST_TOPS && put_together(s, &p, fill, frame); tries++)
        if (!s->sheet->used[frame[TL_NW]] && !s->sheet->used[frame[TL_NE]] &&
            tl_frame_joins(s->sheet, frame) <= 0.3 && tl_rim_learn(s->rim, frame, TL_GOOD_FRAME) &&
            is_borne_out(s, list.tiles, choose_shapes(s, frame, &list)) && !add_block(s, &list))
            return false;
    return true;
}

/* Some artists follow a well-known order of 47 but for a pair of tiles, which its seams hardly
 * tell. Two tiles that each read as the other's shape change places. */
static bool mend_swaps(const search *s, tl_block *block)
{
    const tl_block_layout *layout = block->layout;
    uint32_t tiles[TL_MOST_SHAPES];
    uint8_t shapes[TL_MOST_SHAPES];
    uint32_t frame[TL_FRAME_TILES] = {0};
    for (size_t i = 0; i < TL_MOST_SHAPES; i++) {
        const tl_layout_tile *t = &layout->tiles[i];
        tiles[i] = (block->row + t->row) * s->sheet->columns + block->column + t->column;
        const uint8_t *part = memchr(tl_frame_shapes, shapes[i] = t->shape, TL_FRAME_TILES);
        if (part)
            frame[part - tl_frame_shapes] = tiles[i];
    }
    if (!tl_rim_learn(s->rim, frame, TL_GOOD_FRAME))
        return true;
    uint8_t read[TL_MOST_SHAPES];
    bool swapped = false;
    for (size_t i = 0; i < TL_MOST_SHAPES; i++) {
        tl_reading reading;
        read[i] = tl_rim_read(s->rim, tiles[i], &reading) ? reading.shape : shapes[i];
        for (size_t k = 0; k < i; k++) {
            if (read[i] == shapes[k] && read[k] == shapes[i]) {
                shapes[i] = read[i];
                shapes[k] = read[k];
                swapped = true;
            }
        }
    }
    return !swapped || tl_lay_out(s->sheet->ctx, s->pool, TL_BY_NEIGHBOURS, tiles, shapes,
                                  TL_MOST_SHAPES, block);
}

bool tl_find_blobs(const tl_sheet_search *sheet, tl_pool *pool, const tl_block_layout *nine,
                   tl_buffer *found)
{
    TL_OWNED(tl_pool) scratch = {0};
    uint32_t count = sheet->columns * sheet->rows;
    search s = {sheet, pool, nine, found};
    bool ok = tl_plan_seams(sheet->ctx, &scratch, nine, &s.plan) &&
              (s.notes = tl_pool_alloc(sheet->ctx, &scratch, count, sizeof *s.notes)) &&
              (s.rim = tl_rim_new(sheet, &scratch)) &&
              (s.choice = tl_pool_alloc(sheet->ctx, &scratch, 1, sizeof *s.choice));
    for (size_t i = 0; ok && i < TL_ITEMS(*found, tl_found_block); i++) {
        tl_block *block = &TL_ITEM(*found, tl_found_block, i).block;
        if (block->sheet == sheet->grid.sheet && block->layout->count == TL_MOST_SHAPES)
            ok = mend_swaps(&s, block);
    }
    ok = ok && try_figures(&s);
    for (uint32_t tile = 0; ok && tile < count; tile++)
        read_probes(&s, tile);
    /* The squares' own fills are tried first. */
    for (int used = 1; used >= 0; used--)
        for (uint32_t tile = 0; ok && tile < count; tile++)
            ok = !tl_is_free(sheet, tile) || sheet->used[tile] != used || try_fill(&s, tile);
    for (uint32_t tile = 0; ok && tile < count; tile++)
        sheet->taken[tile] |= sheet->used[tile];
    return ok;
}

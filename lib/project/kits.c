/* A kit's two straight pieces show what a side looks like where it joins and where it does not.
 * From each such pair the kit grows over the tiles around, by one new shape at a time. */
#include "project/kits.h"
#include "image/pixels.h"
#include "project/own_layouts.h"
#include "terrain/rules.h"

enum { NORTH, EAST, SOUTH, WEST, SIDES };
enum { SAMPLES = 32, SHAPES = 16, FARTHEST_PAIR = 8, MOST_PAIRS = 8 };
/* In the channel that differs most, on average. */
enum { MOST_SIDE_STEP = 72, MOST_COLOR_STEP = 48 };
enum { OUTLINE_DOUBT = 32 }; /* in flat art, every colour is near the darkest */
enum { UPRIGHT = TL_JOIN_N | TL_JOIN_S, LEVEL = TL_JOIN_E | TL_JOIN_W };

/* What is known of a tile at a glance. */
typedef struct {
    uint32_t opaque[SIDES]; /* a bit for each sample */
    tl_color mean, darkest; /* of its opaque pixels; all 0 if it has none */
    bool solid;
} glance;

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    const tl_block *grid;
    uint32_t columns, rows;
    glance *glances;
} search;

typedef struct {
    size_t count;
    uint32_t tiles[SHAPES]; /* the upright and the level piece first */
    uint8_t shapes[SHAPES];
    size_t junctions; /* tiles with two sides or more that join; ends prove little */
    int steps;        /* of those */
} kit;

static tl_rect rect_of(const search *s, uint32_t tile)
{
    tl_layout_tile place = {(uint16_t)(tile % s->columns), (uint16_t)(tile / s->columns)};
    return tl_block_rect(s->grid, &place, TL_WHOLE_TILE);
}

/* Either opaque or all 0, so that shadows count for nothing. */
static tl_color sample(const search *s, tl_rect r, unsigned side, uint32_t i)
{
    uint32_t x = side == EAST ? r.width - 1 : (2 * i + 1) * r.width / (2 * SAMPLES);
    uint32_t y = side == SOUTH ? r.height - 1 : (2 * i + 1) * r.height / (2 * SAMPLES);
    tl_color c =
        *tl_image_at(s->grid->sheet, r.x + (side == WEST ? 0 : x), r.y + (side == NORTH ? 0 : y));
    return c.a < 192 ? (tl_color){0} : (tl_color){c.r, c.g, c.b, 255};
}

static glance glance_at(const search *s, uint32_t tile)
{
    tl_rect r = rect_of(s, tile);
    glance g = {0};
    uint32_t sums[3] = {0};
    uint32_t count = 0;
    for (uint32_t y = r.y; y < r.y + r.height; y++) {
        for (uint32_t x = r.x; x < r.x + r.width; x++) {
            tl_color c = *tl_image_at(s->grid->sheet, x, y);
            if (c.a < 192)
                continue;
            if (!count++ || c.r + c.g + c.b < g.darkest.r + g.darkest.g + g.darkest.b)
                g.darkest = (tl_color){c.r, c.g, c.b, 255};
            sums[0] += c.r;
            sums[1] += c.g;
            sums[2] += c.b;
        }
    }
    if (count)
        g.mean = (tl_color){(uint8_t)(sums[0] / count), (uint8_t)(sums[1] / count),
                            (uint8_t)(sums[2] / count), 255};
    g.solid = count == r.width * r.height;
    for (uint32_t i = 0; count && !g.solid && i < SIDES * SAMPLES; i++)
        g.opaque[i / SAMPLES] |= (uint32_t) !!sample(s, r, i / SAMPLES, i % SAMPLES).a
                                 << i % SAMPLES;
    return g;
}

static int bits_in(uint32_t bits)
{
    return __builtin_popcount(bits);
}

static bool runs_through(const glance *g, unsigned side)
{
    uint32_t a = g->opaque[side];
    uint32_t b = g->opaque[side + 2];
    return 2 * bits_in(a & b) > bits_in(a | b);
}

static bool is_upright(const glance *g)
{
    return runs_through(g, NORTH) && bits_in(g->opaque[NORTH]) <= SAMPLES * 7 / 8 &&
           !g->opaque[EAST] && !g->opaque[WEST];
}

static bool is_level(const glance *g, const glance *upright)
{
    return runs_through(g, EAST) && 2 * bits_in(g->opaque[NORTH] & upright->opaque[NORTH]) <=
                                        bits_in(upright->opaque[NORTH]);
}

static int step_between(tl_color a, tl_color b)
{
    return a.a == b.a ? tl_color_distance(a, b) : 255;
}

/* Compares the middle of where a side would join with four things: a side that joins, the same side
 * of the straight piece that passes it by, an outline, and nothing. Gives the least step, or more
 * than MOST_SIDE_STEP if the side is like none of them. */
static int read_side(const search *s, const kit *k, uint32_t tile, unsigned side, bool *joins)
{
    uint32_t open = k->tiles[side % 2];
    uint32_t passing = k->tiles[1 - side % 2];
    uint32_t port = s->glances[open].opaque[side];
    uint32_t own = s->glances[tile].opaque[side];
    uint32_t first = (uint32_t)__builtin_ctz(port);
    uint32_t end = SAMPLES - (uint32_t)__builtin_clz(port);
    uint32_t rim = (end - first + 1) / 3 - (end - first == 2);
    const tl_rect rects[] = {rect_of(s, tile), rect_of(s, open), rect_of(s, passing)};
    int steps[4] = {0};
    for (uint32_t i = first + rim; i < end - rim; i++) {
        tl_color c = sample(s, rects[0], side, i);
        tl_color joining = sample(s, rects[1], side, i);
        steps[0] += step_between(c, joining);
        steps[1] += step_between(c, sample(s, rects[2], side, i));
        steps[2] += step_between(c, s->glances[open].darkest) + OUTLINE_DOUBT;
        steps[3] += step_between(c, (tl_color){0});
    }
    int closed = TL_MIN(steps[1], TL_MIN(steps[2], steps[3]));
    *joins = steps[0] <= closed && steps[0] < steps[1] && 2 * bits_in(own & port) > bits_in(port);
    if (bits_in(own & ~port & ~s->glances[passing].opaque[side]) > SAMPLES / 4)
        return INT16_MAX;
    return (*joins ? steps[0] : closed) / (int)(end - first - 2 * rim);
}

/* Gives how badly a tile fits the kit, or -1 if it does not. */
static int read_tile(const search *s, const kit *k, uint32_t tile, uint8_t *shape)
{
    const glance *g = &s->glances[tile];
    int steps = TL_MIN(tl_color_distance(g->mean, s->glances[k->tiles[0]].mean),
                       tl_color_distance(g->mean, s->glances[k->tiles[1]].mean));
    if (!g->mean.a || g->solid || steps > MOST_COLOR_STEP)
        return -1;
    *shape = 0;
    for (unsigned side = 0; side < SIDES; side++) {
        bool joins = false;
        int step = read_side(s, k, tile, side, &joins);
        if (step > MOST_SIDE_STEP)
            return -1;
        *shape |= (uint8_t)(joins << 2 * side);
        steps += step;
    }
    return steps;
}

static bool has_shape(const kit *k, uint8_t shape)
{
    return memchr(k->shapes, shape, k->count);
}

/* Adds the best of the tiles beside the kit that has a new shape. Anything might pass for a lone
 * post, so that must lie within the kit's bounds and fit very well; an end must lie there or fit
 * well. */
static bool grow(const search *s, kit *k)
{
    tl_rect box = tl_bounds_of_tiles(s->columns, k->tiles, k->count);
    int least = INT32_MAX;
    for (size_t i = 0; k->count < SHAPES && i < 9 * k->count; i++) {
        uint32_t x = k->tiles[i / 9] % s->columns + (uint32_t)(i % 3) - 1;
        uint32_t y = k->tiles[i / 9] / s->columns + (uint32_t)(i / 3 % 3) - 1;
        uint8_t shape = 0;
        int steps =
            x < s->columns && y < s->rows ? read_tile(s, k, y * s->columns + x, &shape) : -1;
        bool within = x - box.x < box.width && y - box.y < box.height;
        if (steps < 0 || has_shape(k, shape) ||
            tl_has_tile(k->tiles, k->count, y * s->columns + x) ||
            (!within && bits_in(shape) < 2 && (!shape || steps > MOST_COLOR_STEP)) ||
            (!shape && steps > MOST_COLOR_STEP / 2))
            continue;
        /* Where two sides meet the evidence is best, and ends wait until those are in. */
        steps += bits_in(shape) < 2 ? (2 - bits_in(shape)) * MOST_SIDE_STEP : 0;
        if (steps < least) {
            least = steps;
            k->tiles[k->count] = y * s->columns + x;
            k->shapes[k->count] = shape;
        }
    }
    if (least == INT32_MAX)
        return false;
    if (bits_in(k->shapes[k->count++]) > 1) {
        k->junctions++;
        k->steps += least;
    }
    return true;
}

static bool try_kit(const search *s, kit k, tl_buffer *found)
{
    while (grow(s, &k))
        continue;
    tl_rect box = tl_bounds_of_tiles(s->columns, k.tiles, k.count);
    bool whole = (size_t)box.width * box.height <= 2 * k.count;
    for (unsigned side = 0; side < SIDES; side++)
        whole &= has_shape(&k, (uint8_t)(1 << 2 * side | 1 << 2 * ((side + 1) % SIDES)));
    if (!whole)
        return true;
    /* A built-in layout of as many tiles has less doubt. */
    tl_found_block block = {*s->grid, 1.0 + k.steps, k.junctions};
    return tl_lay_out(s->ctx, s->pool, TL_BY_SIDES, k.tiles, k.shapes, k.count, &block.block) &&
           tl_buffer_add(s->ctx, found, &block, sizeof block);
}

/* Tries the level pieces that are nearest to an upright one. */
static bool try_upright(const search *s, uint32_t upright, tl_buffer *found)
{
    const glance *own = &s->glances[upright];
    unsigned pairs = 0;
    for (int reach = 1; reach <= FARTHEST_PAIR; reach++) {
        for (int i = 0, side = 2 * reach + 1; i < side * side && pairs < MOST_PAIRS; i++) {
            uint32_t x = upright % s->columns + (uint32_t)(i % side - reach);
            uint32_t y = upright / s->columns + (uint32_t)(i / side - reach);
            if (TL_MAX(abs(i % side - reach), abs(i / side - reach)) < reach || x >= s->columns ||
                y >= s->rows)
                continue;
            if (!is_level(&s->glances[y * s->columns + x], own))
                continue;
            pairs++;
            if (!try_kit(s, (kit){2, {upright, y * s->columns + x}, {UPRIGHT, LEVEL}, 2}, found))
                return false;
        }
    }
    return true;
}

/* True if a tile is opaque where it meets the straight pieces on the sides of a shape. */
static bool has_ports(const search *s, const kit *k, uint32_t tile, uint8_t shape)
{
    for (unsigned side = 0; side < SIDES; side++) {
        uint32_t port = s->glances[k->tiles[side % 2]].opaque[(side + 2) % SIDES];
        bool joins = 2 * bits_in(s->glances[tile].opaque[side] & port) > bits_in(port);
        if (shape >> 2 * side & 1 && !joins)
            return false;
    }
    return !s->glances[tile].solid;
}

/* In a pen of 3x3 tiles, the places of the bends tell their shapes, whatever posts they have. */
static bool try_pen(const search *s, uint32_t upright, tl_buffer *found)
{
    enum { N = TL_JOIN_N, E = TL_JOIN_E, S = TL_JOIN_S, W = TL_JOIN_W };
    uint32_t top = upright - s->columns;
    uint32_t bottom = upright + s->columns;
    if (upright < s->columns || bottom >= s->columns * s->rows ||
        upright % s->columns + 3 > s->columns || !is_upright(&s->glances[upright + 2]) ||
        !is_level(&s->glances[top + 1], &s->glances[upright]))
        return true;
    kit k = {6,
             {upright, top + 1, top, top + 2, bottom, bottom + 2},
             {UPRIGHT, LEVEL, E | S, S | W, N | E, N | W},
             6};
    for (size_t i = 2; i < k.count; i++)
        if (!has_ports(s, &k, k.tiles[i], k.shapes[i]))
            return true;
    return try_kit(s, k, found);
}

bool tl_find_kits(tl_context *ctx, tl_pool *pool, const tl_block *grid, tl_buffer *found)
{
    tl_block whole = *grid;
    whole.column = whole.row = 0;
    search s = {ctx, pool, &whole};
    tl_block_sheet_size(grid, &s.columns, &s.rows);
    uint32_t count = s.columns * s.rows;
    bool ok = (s.glances = tl_alloc(ctx, count + 1, sizeof *s.glances));
    for (uint32_t tile = 0; ok && tile < count; tile++)
        s.glances[tile] = glance_at(&s, tile);
    for (uint32_t tile = 0; ok && tile < count; tile++)
        ok = !is_upright(&s.glances[tile]) ||
             (try_upright(&s, tile, found) && try_pen(&s, tile, found));
    free(s.glances);
    return ok;
}

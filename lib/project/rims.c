/* Textures differ from tile to tile, so pixels are not compared by place. The edge tiles tell how
 * likely each colour is at each depth from a closed side, and the fill how likely it is inside.
 * That foretells every shape, and a tile has the one that explains its pixels best.
 * Only where the edges repeat the fill's pattern, as bricks do, does a pixel's place count too.
 * The weights and limits were fitted to public packs with known shapes. */
#include "project/rims.h"
#include "image/pixels.h"
#include <math.h>

enum { NORTH, EAST, SOUTH, WEST, SIDES };
enum { LAST = TL_SAMPLES - 1, HALF = TL_SAMPLES / 2, AREA = TL_SAMPLES * TL_SAMPLES };
/* A pixel's class is the nearest of the terrain's colours. */
enum { MOST_COLORS = 39, FOREIGN = MOST_COLORS, CLASSES };
/* Colours this far apart, over all channels, may stand in for each other. */
enum { KINDRED = 40 };
/* What may mark a tile: each side if it is closed, and the corner that follows that side clockwise,
 * as an outer or an inner one. */
enum { OUTER = SIDES, INNER = OUTER + SIDES, MARKS = INNER + SIDES };
/* Costs are -log(chance) in these units. A pixel that costs STRAY was not foreseen at all. */
enum { COST_UNIT = 16, STRAY = 92 };
static const float least_chance = 0.002F;
/* Arrays by shape have one to spare, so that the compiler can work on sixteen at once. */
enum { SHAPE_ROOM = TL_MOST_SHAPES + 1 };
enum { MEMO_SIZE = 1024 };
/* How many strays a frame's tile may have, and how many more another tile to fit, or nearly. */
enum { MOST_STRAYS = 40, FITTING_STRAYS = 16, NEAR_STRAYS = 32 };

const uint8_t tl_frame_shapes[TL_FRAME_TILES] = {28, 124, 112, 31, 255, 241, 7, 199, 193};
static const uint8_t edge_tiles[SIDES] = {TL_N, TL_E, TL_S, TL_W};

typedef struct {
    uint8_t at[TL_SAMPLES][TL_SAMPLES];
} classes;

typedef struct {
    float of[CLASSES];
} chances;

struct tl_rim {
    const tl_sheet_search *sheet;
    uint8_t shapes[TL_MOST_SHAPES];
    float has_mark[MARKS][SHAPE_ROOM]; /* 0 or 1 */
    /* The rest is of the terrain that was learnt last. */
    size_t count;
    tl_color colors[MOST_COLORS];
    int radius; /* each pixel of the frame is this near to one of those */
    struct {
        uint32_t color;
        uint8_t class_plus_one;
    } memo[MEMO_SIZE]; /* of class_of, by a hash of the colour */
    classes frame[TL_FRAME_TILES];
    chances kin[CLASSES]; /* what one pixel of a class makes likely */
    chances fill, lines[SIDES][TL_SAMPLES];
    float cover[SIDES][TL_SAMPLES]; /* how unlike the fill those lines are, from 0 to 1 */
    float pattern;                  /* how much a pixel's place counts, from 0 to under 1 */
    unsigned strays;                /* the most that a tile of the frame has */
    tl_doubt doubt;
    bool is_costed[TL_SAMPLES][TL_SAMPLES][CLASSES];
    uint8_t costs[TL_SAMPLES][TL_SAMPLES][CLASSES][SHAPE_ROOM];
};

void tl_sample_tile(const tl_sheet_search *sheet, uint32_t tile, tl_samples *samples)
{
    tl_block place = sheet->grid;
    place.column = tile % sheet->columns;
    place.row = tile / sheet->columns;
    tl_rect r = tl_block_rect(&place, &(tl_layout_tile){0}, TL_WHOLE_TILE);
    for (uint32_t y = 0; y < TL_SAMPLES; y++) {
        const tl_color *row =
            tl_image_at(place.sheet, r.x, r.y + (y * (r.height - 1) + LAST / 2) / LAST);
        for (uint32_t x = 0; x < TL_SAMPLES; x++) {
            tl_color c = row[(x * (r.width - 1) + LAST / 2) / LAST];
            samples->at[y][x] = c.a ? c : (tl_color){0};
        }
    }
}

tl_rim *tl_rim_new(const tl_sheet_search *sheet, tl_pool *pool)
{
    tl_rim *rim = tl_pool_alloc(sheet->ctx, pool, 1, sizeof *rim);
    if (!rim)
        return NULL;
    rim->sheet = sheet;
    for (unsigned i = 0, shape = 0; shape < 256; shape++) {
        if (tl_shape_of(TL_BY_NEIGHBOURS, shape) != shape)
            continue;
        for (unsigned side = 0; side < SIDES; side++) {
            unsigned around = (shape | shape << 8) >> 2 * side & 7; /* side, diagonal, next side */
            rim->has_mark[side][i] = around & 1 ? 0.0F : 1.0F;
            rim->has_mark[OUTER + side][i] = around == 0 ? 1.0F : 0.0F;
            rim->has_mark[INNER + side][i] = around == 5 ? 1.0F : 0.0F;
        }
        rim->shapes[i++] = (uint8_t)shape;
    }
    return rim;
}

/* FOREIGN if no colour is within reach. */
static uint8_t class_of(tl_rim *rim, tl_color c, int reach)
{
    uint32_t color = 0;
    memcpy(&color, &c, sizeof color);
    size_t slot = tl_mix32(color) % MEMO_SIZE;
    if (rim->memo[slot].color == color && rim->memo[slot].class_plus_one)
        return rim->memo[slot].class_plus_one - 1;
    uint8_t nearest = FOREIGN;
    for (size_t i = 0; i < rim->count && reach >= 0; i++) {
        int distance = tl_colors_apart(c, rim->colors[i]);
        if (distance <= reach) {
            reach = distance - 1;
            nearest = (uint8_t)i;
        }
    }
    rim->memo[slot].color = color;
    rim->memo[slot].class_plus_one = nearest + 1;
    return nearest;
}

/* Gives false if the radius is too small for MOST_COLORS to do. */
static bool choose_colors(tl_rim *rim, const tl_samples *frame)
{
    rim->count = 0;
    memset(rim->memo, 0, sizeof rim->memo);
    for (unsigned i = 0; i < TL_FRAME_TILES * AREA; i++) {
        unsigned x = i % TL_SAMPLES;
        unsigned y = i / TL_SAMPLES % TL_SAMPLES;
        tl_color c = frame[i / AREA].at[y][x];
        uint8_t class = class_of(rim, c, rim->radius);
        if (class == FOREIGN) {
            if (rim->count == MOST_COLORS)
                return false;
            class = (uint8_t)rim->count++;
            rim->colors[class] = c;
            memset(rim->memo, 0, sizeof rim->memo);
        }
        rim->frame[i / AREA].at[y][x] = class;
    }
    return true;
}

static void relate_colors(tl_rim *rim)
{
    memset(rim->kin, 0, sizeof rim->kin);
    for (size_t i = 0; i < rim->count; i++) {
        float sum = 0;
        for (size_t k = 0; k < rim->count; k++) {
            int nearness = KINDRED + rim->radius - tl_colors_apart(rim->colors[i], rim->colors[k]);
            sum += rim->kin[i].of[k] = i == k ? 4.0F * KINDRED : (float)TL_MAX(nearness, 0);
        }
        for (size_t k = 0; k < rim->count; k++)
            rim->kin[i].of[k] /= sum;
    }
}

static void add_chances(chances *to, const chances *from, float weight)
{
    for (size_t i = 0; i < CLASSES; i++)
        to->of[i] += weight * from->of[i];
}

/* From 0 for nothing in common to 1 for equal chances. */
static float overlap(const chances *a, const chances *b)
{
    float sum = 0;
    for (size_t i = 0; i < CLASSES; i++)
        sum += sqrtf(a->of[i] * b->of[i]);
    return sum;
}

/* The class of a pixel in one of the frame's tiles, by its place along a side and inwards. */
static uint8_t class_at(const tl_rim *rim, unsigned tile, unsigned side, unsigned along,
                        unsigned depth)
{
    unsigned line = side == EAST || side == SOUTH ? LAST - depth : depth;
    return rim->frame[tile].at[side % 2 ? along : line][side % 2 ? line : along];
}

/* The colours in a part of one of the frame's tiles. Its x runs along a side, and its y inwards. */
static chances chances_in(const tl_rim *rim, unsigned tile, unsigned side, tl_rect part)
{
    chances sum = {0};
    float weight = 1.0F / (float)(part.width * part.height);
    for (unsigned depth = part.y; depth < part.y + part.height; depth++)
        for (unsigned i = part.x; i < part.x + part.width; i++)
            add_chances(&sum, &rim->kin[class_at(rim, tile, side, i, depth)], weight);
    return sum;
}

/* How much of a line of an edge tile equals the fill in the same place. */
static float copied(const tl_rim *rim, unsigned side, unsigned depth)
{
    unsigned same = 0;
    for (unsigned i = 0; i < TL_SAMPLES; i++)
        same += class_at(rim, edge_tiles[side], side, i, depth) ==
                class_at(rim, TL_FILL, side, i, depth);
    return (float)same / TL_SAMPLES;
}

/* How far the inner lines of the edges copy the fill, beyond what chance would give. */
static float measure_pattern(const tl_rim *rim)
{
    enum { LINES = 4 };
    unsigned counts[CLASSES] = {0};
    for (unsigned i = 0; i < AREA; i++)
        counts[rim->frame[TL_FILL].at[i / TL_SAMPLES][i % TL_SAMPLES]]++;
    float by_chance = 0;
    for (size_t i = 0; i < CLASSES; i++)
        by_chance += (float)(counts[i] * counts[i]) / (AREA * AREA);
    float same = 0;
    for (unsigned i = 0; i < SIDES * LINES; i++)
        same += copied(rim, i % SIDES, LAST - i / SIDES) / (SIDES * LINES);
    return fmaxf(0, same - by_chance) / (1.25F - by_chance);
}

static float with_pattern(const tl_rim *rim, float without, float by_place)
{
    return without + rim->pattern * (by_place - without);
}

/* How like the fill some lines of one of the frame's tiles are. */
static float like_fill(const tl_rim *rim, unsigned tile, unsigned side, unsigned depth,
                       unsigned count)
{
    chances band = chances_in(rim, tile, side, (tl_rect){0, depth, TL_SAMPLES, count});
    return overlap(&band, &rim->fill);
}

/* How well an edge tile goes on in the corner tiles at its ends. A door or a gable does not. */
static float evenness(const tl_rim *rim, unsigned side)
{
    enum { BAND = 4 };
    unsigned tile = edge_tiles[side];
    unsigned step = side % 2 ? 3 : 1;
    float least = 1;
    for (unsigned depth = 0; depth < TL_SAMPLES; depth += BAND) {
        chances middle = chances_in(rim, tile, side, (tl_rect){0, depth, TL_SAMPLES, BAND});
        chances before =
            chances_in(rim, tile - step, side, (tl_rect){TL_SAMPLES - BAND, depth, BAND, BAND});
        chances after = chances_in(rim, tile + step, side, (tl_rect){0, depth, BAND, BAND});
        chances ends = {0};
        add_chances(&ends, &before, 0.5F);
        add_chances(&ends, &after, 0.5F);
        least = fminf(least, overlap(&middle, &ends));
    }
    return least;
}

static void raise_doubt(tl_rim *rim, bool some, bool much)
{
    rim->doubt = TL_MAX(rim->doubt, much ? TL_MUCH_DOUBT : some ? TL_SOME_DOUBT : TL_NO_DOUBT);
}

/* The fill must be plain up to this side, and the edge unlike it somewhere. An edge that is faint,
 * uneven, or does not turn into the fill raises doubt; but a cliff's face may take the whole bottom
 * tile. */
static bool is_edge(tl_rim *rim, unsigned side, bool wary)
{
    unsigned tile = edge_tiles[side];
    float mark = 1;
    for (unsigned depth = 0; depth < LAST - 1 && mark >= 0.85F; depth++)
        mark = fminf(mark, like_fill(rim, tile, side, depth, 1));
    float plain = mark < 0.92F ? like_fill(rim, TL_FILL, side, 0, 3) : 0;
    if (plain <= (wary ? 0.88F : 0.75F))
        return false;
    bool turns = side == SOUTH || like_fill(rim, tile, side, LAST - 1, 2) > (wary ? 0.8F : 0.45F);
    float even = evenness(rim, side);
    raise_doubt(rim, plain <= 0.85F || even <= 0.7F,
                mark >= 0.85F || !turns || even <= (wary ? 0.78F : 0.55F));
    return even > (wary ? 0.7F : 0.3F);
}

static void learn_side(tl_rim *rim, unsigned side)
{
    /* An edge wavers, so each line also vouches for those beside it. */
    static const float weights[] = {0.03F, 0.1F, 0.74F, 0.1F, 0.03F};
    chances *lines = rim->lines[side];
    memset(lines, 0, sizeof rim->lines[side]);
    for (unsigned depth = 0; depth < TL_SAMPLES; depth++) {
        chances line = chances_in(rim, edge_tiles[side], side, (tl_rect){0, depth, TL_SAMPLES, 1});
        for (unsigned i = 0; i < TL_COUNT(weights); i++)
            add_chances(&lines[TL_MIN(TL_MAX(depth + i, 2) - 2, LAST)], &line, weights[i]);
    }
    for (unsigned depth = 0; depth < TL_SAMPLES; depth++)
        rim->cover[side][depth] = with_pattern(
            rim, fmaxf(0, 1 - overlap(&lines[depth], &rim->fill)), 1 - copied(rim, side, depth));
}

/* What a mark foretells of a pixel's class, and how much say it has there, where the fill has 1. */
typedef struct {
    float chance, say;
} vote;

/* The corner between side `a` and the next. `votes` has those of the sides already. */
static void vote_on_corner(const tl_rim *rim, const unsigned *depths, unsigned a, uint8_t class,
                           vote *votes)
{
    unsigned b = (a + 1) % SIDES;
    const chances *first = rim->lines[a];
    const chances *second = rim->lines[b];
    float outside = (first->of[class] + second->of[class]) / 2;

    /* An outer corner is mostly rounded, which brings the outside further in. */
    unsigned square =
        (LAST - depths[a]) * (LAST - depths[a]) + (LAST - depths[b]) * (LAST - depths[b]);
    unsigned depth =
        ((unsigned)fmaxf(0, LAST + 0.5F - sqrtf((float)square)) + TL_MIN(depths[a], depths[b])) / 2;
    votes[OUTER + a] = (vote){(first[depth].of[class] + second[depth].of[class]) / 4 + outside / 2,
                              votes[a].say * votes[b].say / (votes[a].say + votes[b].say + 1) +
                                  (depths[a] + depths[b] < 12 ? 1.0F : 0)};

    /* An inner one lies where both rims would cross. It may be smaller, down to its tip. */
    depth = TL_MAX(depths[a], depths[b]);
    float both = fminf(rim->cover[a][depths[a]], rim->cover[b][depths[b]]);
    float either = depth < HALF ? fmaxf(rim->cover[a][depths[a]], rim->cover[b][depths[b]]) : 0;
    votes[INNER + a] = (vote){0.25F * (votes[a].chance + votes[b].chance) + 0.1F * outside +
                                  0.2F * (first[depth].of[class] + second[depth].of[class]),
                              depth ? 20 * both / (float)(10 + depth) + either / 10 : 30};
}

/* The chance of a class, where one of the frame's tiles is the model. */
static float chance_at(const tl_rim *rim, unsigned tile, const chances *usual, unsigned x,
                       unsigned y, uint8_t class)
{
    return with_pattern(rim, usual->of[class], rim->kin[rim->frame[tile].at[y][x]].of[class]);
}

/* What a pixel of a class costs in each shape. Few are ever asked for, but those often. */
static const uint8_t *costs_at(tl_rim *rim, unsigned x, unsigned y, uint8_t class)
{
    uint8_t *costs = rim->costs[y][x][class];
    if (rim->is_costed[y][x][class])
        return costs;
    rim->is_costed[y][x][class] = true;
    const unsigned depths[SIDES] = {y, LAST - x, LAST - y, x};
    vote votes[MARKS];
    for (unsigned side = 0; side < SIDES; side++)
        votes[side] =
            (vote){chance_at(rim, edge_tiles[side], &rim->lines[side][depths[side]], x, y, class),
                   90 * rim->cover[side][depths[side]] / (1.25F + (float)depths[side])};
    for (unsigned side = 0; side < SIDES; side++)
        vote_on_corner(rim, depths, side, class, votes);
    float sums[SHAPE_ROOM] = {0};
    float says[SHAPE_ROOM] = {0};
    for (size_t mark = 0; mark < MARKS; mark++) {
        for (size_t i = 0; i < SHAPE_ROOM; i++) {
            sums[i] += rim->has_mark[mark][i] * votes[mark].say * votes[mark].chance;
            says[i] += rim->has_mark[mark][i] * votes[mark].say;
        }
    }
    float inside = chance_at(rim, TL_FILL, &rim->fill, x, y, class);
    for (size_t i = 0; i < TL_MOST_SHAPES; i++) {
        float chance = least_chance + (inside + sums[i]) / (1 + says[i]);
        costs[i] = (uint8_t)(1.5F - COST_UNIT * logf(chance));
    }
    return costs;
}

/* Gives how many strays the tile has in its cheapest shape. */
static unsigned read_classes(tl_rim *rim, const classes *tile, tl_reading *reading)
{
    uint16_t sums[SHAPE_ROOM] = {0}; /* a cost is at most 100, and the weights add up to 540 */
    uint16_t strays[SHAPE_ROOM] = {0};
    uint32_t total = 0;
    for (unsigned i = 0; i < AREA; i++) {
        unsigned x = i % TL_SAMPLES;
        unsigned y = i / TL_SAMPLES;
        /* The border says most about what a tile joins. */
        unsigned depth = TL_MIN(TL_MIN(x, LAST - x), TL_MIN(y, LAST - y));
        unsigned weight = depth < 2 ? 4 - depth : 1;
        const uint8_t *costs = costs_at(rim, x, y, tile->at[y][x]);
        total += weight;
        for (size_t k = 0; k < SHAPE_ROOM; k++) {
            sums[k] = (uint16_t)(sums[k] + weight * costs[k]);
            strays[k] = (uint16_t)(strays[k] + (costs[k] >= STRAY));
        }
    }
    size_t best = 0;
    for (size_t k = 0; k < TL_MOST_SHAPES; k++) {
        reading->costs[rim->shapes[k]] = (float)sums[k] / (float)(COST_UNIT * total);
        best = sums[k] < sums[best] ? k : best;
    }
    reading->shape = rim->shapes[best];
    return strays[best];
}

/* The corner tiles have taught nothing but colours, so reading them is a fair test. A deep rim may
 * pass for an inner corner, so only sides count; but a fill with inner corners is a crossing.
 * The bottom may be faint, where a cliff goes on in other tiles. A corner that is very
 * round, or has a tall face, is not what the edges foretell, and only raises doubt. */
static bool reads_as_itself(tl_rim *rim, unsigned tile, bool wary)
{
    tl_reading reading;
    unsigned strays = read_classes(rim, &rim->frame[tile], &reading);
    unsigned telling = tile == TL_FILL ? 255 : TL_JOIN_SIDES;
    float least = INFINITY;
    for (size_t k = 0; k < TL_MOST_SHAPES; k++)
        if (!((rim->shapes[k] ^ tl_frame_shapes[tile]) & telling))
            least = fminf(least, reading.costs[rim->shapes[k]]);
    rim->strays = TL_MAX(rim->strays, strays);
    float loss = least - reading.costs[reading.shape];
    bool misread = loss > (!wary && tile >= TL_SW ? 0.06F : 0.025F);
    bool corner = tile % 2 == 0 && tile != TL_FILL;
    raise_doubt(rim, misread, false);
    return strays <= MOST_STRAYS && (!misread || (corner && loss <= 0.3F));
}

/* The middle of a kit's square shows the outside in each corner, just as the square itself does,
 * and other colours between those. */
static bool is_crossing(const tl_rim *rim)
{
    static const uint8_t corner_tiles[SIDES] = {TL_NW, TL_NE, TL_SE, TL_SW};
    chances between = {0};
    for (unsigned side = 0; side < SIDES; side++) {
        chances middle = chances_in(rim, TL_FILL, side, (tl_rect){HALF - 2, 0, 4, 1});
        add_chances(&between, &middle, 1.0F / SIDES);
    }
    chances own = {0};
    chances outer = {0};
    for (unsigned side = 0; side < SIDES; side++) {
        unsigned along = side < SOUTH ? 0 : LAST;
        add_chances(&own, &rim->kin[class_at(rim, TL_FILL, side, along, 0)], 1.0F / SIDES);
        add_chances(&outer, &rim->kin[class_at(rim, corner_tiles[side], side, along, 0)],
                    1.0F / SIDES);
    }
    chances middle = chances_in(rim, TL_FILL, NORTH, (tl_rect){HALF / 2, HALF / 2, HALF, HALF});
    return overlap(&own, &outer) > 0.6F && overlap(&own, &between) < 0.75F &&
           overlap(&own, &middle) < 0.55F;
}

/* Learns the sides with this weight for the pattern. Gives false if the frame then misreads. */
static bool reads_with(tl_rim *rim, float pattern, tl_doubt of_edges, tl_frame_grade least)
{
    rim->pattern = pattern;
    rim->doubt = of_edges;
    for (unsigned side = 0; side < SIDES; side++)
        learn_side(rim, side);
    memset(rim->is_costed, 0, sizeof rim->is_costed);
    rim->strays = 0;
    for (unsigned tile = 0; tile < TL_FRAME_TILES; tile++)
        if (!reads_as_itself(rim, tile, least > TL_POOR_FRAME) ||
            (least == TL_GOOD_FRAME && rim->doubt))
            return false;
    return true;
}

bool tl_rim_learn(tl_rim *rim, const uint32_t frame[TL_FRAME_TILES], tl_frame_grade least)
{
    tl_samples samples[TL_FRAME_TILES];
    for (size_t i = 0; i < TL_FRAME_TILES; i++)
        tl_sample_tile(rim->sheet, frame[i], &samples[i]);
    for (rim->radius = 6; !choose_colors(rim, samples);)
        rim->radius *= 2;
    relate_colors(rim);
    rim->fill = chances_in(rim, TL_FILL, NORTH, (tl_rect){0, 0, TL_SAMPLES, TL_SAMPLES});
    rim->doubt = TL_NO_DOUBT;
    for (unsigned side = 0; side < SIDES; side++)
        if (!is_edge(rim, side, least > TL_POOR_FRAME))
            return false;
    if (is_crossing(rim))
        return false;
    /* The pattern counts only if it leaves no doubt: corners that were drawn freely do not keep to
     * it. */
    const tl_doubt of_edges = rim->doubt;
    const float pattern = of_edges ? 0 : measure_pattern(rim);
    return (pattern > 0.1F && reads_with(rim, pattern, of_edges, least) && !rim->doubt) ||
           reads_with(rim, 0, of_edges, least);
}

tl_doubt tl_rim_doubt(const tl_rim *rim)
{
    return rim->doubt;
}

bool tl_rim_read(tl_rim *rim, uint32_t tile, tl_reading *reading)
{
    unsigned most = rim->strays + NEAR_STRAYS;
    unsigned foreign = 0;
    tl_samples samples;
    classes own;
    tl_sample_tile(rim->sheet, tile, &samples);
    for (unsigned y = 0; y < TL_SAMPLES; y++) {
        for (unsigned x = 0; x < TL_SAMPLES; x++) {
            own.at[y][x] = class_of(rim, samples.at[y][x], rim->radius + KINDRED / 2);
            foreign += own.at[y][x] == FOREIGN;
        }
        if (foreign > most)
            return false;
    }
    unsigned strays = read_classes(rim, &own, reading);
    reading->fits = strays <= rim->strays + FITTING_STRAYS;
    return strays <= most;
}

bool tl_rim_is_deep(const tl_rim *rim)
{
    bool deep[SIDES];
    for (unsigned side = 0; side < SIDES; side++)
        deep[side] = overlap(&rim->lines[side][0], &rim->lines[(side + 2) % SIDES][0]) > 0.5F &&
                     overlap(&rim->lines[side][0], &rim->lines[side][HALF / 2 - 1]) > 0.8F &&
                     like_fill(rim, edge_tiles[side], side, HALF - 2, 2) < 0.7F;
    return (deep[NORTH] && deep[SOUTH]) || (deep[EAST] && deep[WEST]);
}

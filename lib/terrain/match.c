/* Ranges of red are looked up in a table. For whole colours the cube of all colours is halved each
 * way wherever it is much asked about, and each part lists only the rules that can win in it. */
#include "terrain/match.h"

enum { FEW_CANDIDATES = 6, VISITS_BEFORE_HALVING = 24, MOST_CANDIDATE_BYTES = 16 << 20 };

/* Of two ranks the lower wins. From the top they hold the distance; whether it is a range; that
 * range's breadth, if it holds the red; the code; and the rule's index. */
enum { DISTANCE_SHIFT = 48, RANGE_SHIFT = 40, BREADTH_SHIFT = 32, CODE_SHIFT = 16 };

typedef struct {
    uint8_t channels[3];
    uint32_t order; /* the low half of its rank */
} candidate;

typedef struct {
    uint32_t first; /* of its candidates */
    uint16_t count; /* likewise */
    uint16_t visits;
    uint32_t children; /* 0, or the first of eight cubes; one without visits is not yet filled */
} cube;

typedef struct {
    int low[3], high[3];
} bounds;

static uint32_t order_of(const tl_matcher *m, const tl_paint_rule *rules, size_t index)
{
    uint32_t code = tl_outcome_of(m->rules, rules[index].outcomes[m->layer])->vote;
    return code << CODE_SHIFT | (uint32_t)index;
}

static void rank_range(const tl_matcher *m, const tl_paint_rule *rule, uint32_t order)
{
    for (int red = 0; red < 256; red++) {
        uint64_t distance = (uint64_t)TL_MAX(TL_MAX(rule->low - red, red - rule->high), 0);
        uint64_t breadth = distance ? 0 : (uint64_t)(rule->high - rule->low);
        uint64_t rank =
            distance << DISTANCE_SHIFT | 1ULL << RANGE_SHIFT | breadth << BREADTH_SHIFT | order;
        m->range_ranks[red] = TL_MIN(m->range_ranks[red], rank);
    }
}

static bool start(tl_context *ctx, tl_matcher *m)
{
    const tl_buffer *list = &m->rules->sections[m->layer].rules;
    const tl_paint_rule *rules = list->data;
    if (!(m->range_ranks = tl_alloc(ctx, 256, sizeof *m->range_ranks)))
        return false;
    memset(m->range_ranks, 255, 256 * sizeof *m->range_ranks);
    cube all = {.visits = 1};
    for (size_t i = 0; i < TL_ITEMS(*list, tl_paint_rule); i++) {
        candidate c = {{rules[i].color.r, rules[i].color.g, rules[i].color.b},
                       order_of(m, rules, i)};
        if (!rules[i].whole)
            rank_range(m, &rules[i], c.order);
        else if (!tl_buffer_add(ctx, &m->candidates, &c, sizeof c))
            return false;
        all.count += rules[i].whole;
    }
    return tl_buffer_add(ctx, &m->cubes, &all, sizeof all);
}

static inline int64_t rank_at(int distance, const candidate *c)
{
    return (int64_t)distance * (1LL << DISTANCE_SHIFT) + c->order;
}

/* The least distance from the bounds; with `from` and `to` as high and low, the greatest. */
static inline int distance_from(const candidate *c, const int from[3], const int to[3])
{
    int distance = 0;
    for (size_t i = 0; i < 3; i++)
        distance = TL_MAX(distance, TL_MAX(from[i] - c->channels[i], c->channels[i] - to[i]));
    return distance;
}

/* True if `best` wins against `c` for every colour within the bounds. Its distance is the greatest
 * of six differences, and each must stay below c's own difference that way, or c's least rank. */
static bool always_wins(const candidate *best, const candidate *c, int64_t least, const bounds *b)
{
    for (size_t i = 0; i < 3; i++) {
        int own = best->channels[i];
        int other = c->channels[i];
        if ((rank_at(b->high[i] - own, best) >= least &&
             rank_at(-own, best) >= rank_at(-other, c)) ||
            (rank_at(own - b->low[i], best) >= least && rank_at(own, best) >= rank_at(other, c)))
            return false;
    }
    return true;
}

/* Gives a cube those of its parent's candidates that can win in it. */
static bool fill(tl_context *ctx, tl_matcher *m, const cube *parent, cube *own, const bounds *b)
{
    own->first = (uint32_t)TL_ITEMS(m->candidates, candidate);
    candidate *kept = tl_buffer_grow(ctx, &m->candidates, parent->count * sizeof *kept);
    if (!kept)
        return false;
    const candidate *first = &TL_ITEM(m->candidates, candidate, parent->first);
    const candidate *best = first;
    int64_t best_rank = INT64_MAX;
    for (const candidate *c = first; c < first + parent->count; c++) {
        int64_t rank = rank_at(distance_from(c, b->high, b->low), c);
        best = rank < best_rank ? c : best;
        best_rank = TL_MIN(rank, best_rank);
    }
    for (const candidate *c = first; c < first + parent->count; c++) {
        int distance = distance_from(c, b->low, b->high);
        int64_t least = rank_at(distance, c);
        if (distance <= m->tolerance && least <= best_rank && !always_wins(best, c, least, b))
            kept[own->count++] = *c;
    }
    m->candidates.size = (own->first + own->count) * sizeof *kept;
    own->visits = 1;
    return true;
}

/* The smallest cube around a colour that is worth having; NULL on failure. */
static const cube *find_cube(tl_context *ctx, tl_matcher *m, const int color[3])
{
    uint32_t at = 0;
    for (int bit = 7;; bit--) {
        cube *parent = &TL_ITEM(m->cubes, cube, at);
        if (!parent->children) {
            if (parent->count <= FEW_CANDIDATES || bit < 0 ||
                m->candidates.size > MOST_CANDIDATE_BYTES ||
                parent->visits++ < VISITS_BEFORE_HALVING)
                return parent;
            parent->children = (uint32_t)TL_ITEMS(m->cubes, cube);
            if (!tl_buffer_pad(ctx, &m->cubes, m->cubes.size + 8 * sizeof *parent))
                return NULL;
            parent = &TL_ITEM(m->cubes, cube, at);
        }
        at = parent->children + (uint32_t)((color[0] >> bit & 1) << 2 | (color[1] >> bit & 1) << 1 |
                                           (color[2] >> bit & 1));
        cube *child = &TL_ITEM(m->cubes, cube, at);
        if (child->visits)
            continue;
        bounds b;
        for (size_t i = 0; i < 3; i++) {
            b.low[i] = color[i] >> bit << bit;
            b.high[i] = b.low[i] + (1 << bit) - 1;
        }
        return fill(ctx, m, parent, child, &b) ? child : NULL;
    }
}

bool tl_match(tl_context *ctx, tl_matcher *matcher, tl_color color, const tl_paint_rule **rule)
{
    const int channels[] = {color.r, color.g, color.b};
    const cube *around =
        matcher->range_ranks || start(ctx, matcher) ? find_cube(ctx, matcher, channels) : NULL;
    if (!around)
        return false;
    uint64_t best = matcher->range_ranks[color.r];
    for (uint32_t i = around->first; i < around->first + around->count; i++) {
        const candidate *c = &TL_ITEM(matcher->candidates, candidate, i);
        uint64_t rank = (uint64_t)rank_at(distance_from(c, channels, channels), c);
        best = TL_MIN(best, rank);
    }
    const tl_buffer *rules = &matcher->rules->sections[matcher->layer].rules;
    *rule = best >> DISTANCE_SHIFT <= (uint64_t)matcher->tolerance
                ? &TL_ITEM(*rules, tl_paint_rule, best % (1 << CODE_SHIFT))
                : NULL;
    return true;
}

void tl_matcher_free(tl_matcher *matcher)
{
    TL_FREE_BUFFERS(&matcher->cubes, &matcher->candidates);
    free(matcher->range_ranks);
}

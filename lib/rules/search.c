/* Finding where patterns fit.
 *
 * Each set of values has a bitmap of the cells that hold one. Rows follow each other in it without
 * a gap, so "the cell at x,y from here" is one shift of the whole bitmap, and a condition is an AND
 * over 64 places at a time. That is only right where the pattern lies wholly on the board; places
 * along the border are tried one by one.
 *
 * The bitmaps only sift. They are skipped where the rarest condition leaves so few places that
 * trying those is quicker, and where the rule's own output could make a condition come true. */
#include "rules/sets.h"

enum {
    WORD = 64,
    BLOCK = 128,       /* words that go through all conditions together */
    LEAST_AREA = 4096, /* that is worth bitmaps, unless it is much of the board */
    RARE = 64          /* a condition that holds on one cell in so many needs no other bitmaps */
};

/* Conditions of which one must hold. */
typedef struct {
    const tl_condition *first, *end;
    size_t cells; /* on which it holds, at most */
} clause;

static int64_t brought_back(int64_t at, int64_t size, tl_border border)
{
    return border == TL_AS_WRAPPED ? at - tl_floor_div(at, size) * size
                                   : TL_MIN(TL_MAX(at, 0), size - 1);
}

static inline bool holds(const tl_board *board, const tl_condition *c, tl_border border, int64_t x,
                         int64_t y)
{
    x += c->x;
    y += c->y;
    if ((uint64_t)x >= board->width || (uint64_t)y >= board->height) {
        if (border == TL_AS_STATED)
            return c->off_board;
        x = brought_back(x, board->width, border);
        y = brought_back(y, board->height, border);
    }
    const tl_value_set *set = tl_set_of(board, c);
    return set->values[tl_board_plane_at(board, set->plane)->cells[y * board->width + x]] !=
           c->negated;
}

bool tl_pattern_fits(const tl_board *board, tl_pattern pattern, tl_border border, int64_t x,
                     int64_t y)
{
    bool any = false;
    for (size_t i = 0; i < pattern.count; i++) {
        any = any || holds(board, &pattern.conditions[i], border, x, y);
        if (pattern.conditions[i].or_next)
            continue;
        if (!any)
            return false;
        any = false;
    }
    return true;
}

typedef struct {
    tl_board *board;
    const tl_query *query;
    tl_box inner;      /* the places from which every pattern lies on the board */
    size_t first, end; /* the words of their bits */
    bool exact;        /* the sifted places all fit */
} search;

static tl_box inner_places(const tl_board *board, const tl_query *q)
{
    tl_box reach = {0, 0, 1, 1};
    for (const tl_pattern *p = q->patterns; p < q->patterns + q->pattern_count; p++)
        for (const tl_condition *c = p->conditions; c && c < p->conditions + p->count; c++)
            reach = tl_box_around(reach, (tl_box){c->x, c->y, c->x + 1LL, c->y + 1LL});
    return tl_box_shared(q->area, (tl_box){-reach.left, -reach.top, board->width - reach.right + 1,
                                           board->height - reach.bottom + 1});
}

/* Whether the query's own output may make the condition come true. If it can only spoil it, the
 * bitmap still has all places that may fit, and some more. */
static bool may_come_true(search *s, const tl_condition *c)
{
    const tl_value_set *set = tl_set_of(s->board, c);
    bool may = false;
    for (size_t i = 0; i < s->query->put_count; i++) {
        const tl_board_value *put = &s->query->puts[i];
        s->exact &= put->plane != set->plane;
        may |= put->plane == set->plane && set->values[put->value] != c->negated;
    }
    return may;
}

static int compare_clauses(const void *first, const void *second)
{
    const clause *a = first;
    const clause *b = second;
    return TL_ORDER_THEN(a->cells, b->cells, TL_ORDER(a->first, b->first));
}

/* Lists the clauses that can sift, the rarest first. */
static bool list_clauses(search *s, tl_pattern pattern)
{
    tl_buffer *order = &s->board->order;
    clause next = {pattern.conditions};
    bool sifts = true;
    order->size = 0;
    for (size_t i = 0; i < pattern.count; i++) {
        const tl_condition *c = &pattern.conditions[i];
        size_t cells = 0;
        if (!tl_condition_count(s->board, c, &cells))
            return false;
        next.cells += cells;
        sifts &= !may_come_true(s, c);
        if (c->or_next)
            continue;
        next.end = c + 1;
        if (sifts && !tl_buffer_add(s->board->ctx, order, &next, sizeof next))
            return false;
        next = (clause){c + 1};
        sifts = true;
    }
    if (order->size)
        qsort(order->data, TL_ITEMS(*order, clause), sizeof(clause), compare_clauses);
    return true;
}

/* Drops the clauses that are not worth a new bitmap, and has the others' ready. */
static bool prepare_clauses(search *s)
{
    tl_board *board = s->board;
    const size_t area = (size_t)board->width * board->height;
    clause *all = board->order.data;
    size_t kept = 0;
    for (size_t i = 0; i < TL_ITEMS(board->order, clause); i++) {
        const bool single = all[i].end - all[i].first == 1;
        const tl_value_set *set = tl_set_of(board, all[i].first);
        const bool at_hand =
            single && set->bits && set->era == tl_board_plane_at(board, set->plane)->era;
        if (i && all->cells < area / RARE && !at_hand) {
            s->exact = false;
            continue;
        }
        for (const tl_condition *c = all[i].first; c < all[i].end; c++)
            if (!tl_set_update(board, tl_set_of(board, c)))
                return false;
        all[kept++] = all[i];
    }
    board->order.size = kept * sizeof *all;
    return true;
}

TL_VECTORIZED static void add_shifted(uint64_t *restrict to, const uint64_t *restrict bits,
                                      unsigned shift, uint64_t flip, size_t count)
{
    for (size_t i = 0; i < count; i++) /* in two steps, since a shift by 64 is undefined */
        to[i] |= (bits[i] >> shift | bits[i + 1] << 1 << (WORD - 1 - shift)) ^ flip;
}

/* Sets the bits of the places at which all listed clauses hold. */
static void sift(const search *s, uint64_t *found)
{
    const tl_board *board = s->board;
    const clause *clauses = board->order.data;
    for (size_t start = s->first; start < s->end; start += BLOCK) {
        const size_t count = TL_MIN(s->end - start, BLOCK);
        uint64_t all[BLOCK];
        uint64_t left = 1;
        memset(all, 255, count * sizeof *all);
        for (size_t k = 0; left && k < TL_ITEMS(board->order, clause); k++) {
            uint64_t any[BLOCK];
            memset(any, 0, count * sizeof *any);
            for (const tl_condition *c = clauses[k].first; c < clauses[k].end; c++) {
                const int64_t offset = (int64_t)c->y * board->width + c->x;
                const int64_t words = tl_floor_div(offset, WORD);
                add_shifted(any, tl_set_of(board, c)->bits + (int64_t)start + words,
                            (unsigned)(offset - words * WORD), c->negated ? UINT64_MAX : 0, count);
            }
            left = 0;
            for (size_t i = 0; i < count; i++)
                left |= all[i] &= any[i];
        }
        for (size_t i = 0; left && i < count; i++)
            found[start - s->first + i] |= all[i];
    }
}

static bool sift_all(search *s)
{
    tl_board *board = s->board;
    s->first = (size_t)(s->inner.top * board->width + s->inner.left) / WORD;
    s->end = (size_t)((s->inner.bottom - 1) * board->width + s->inner.right - 1) / WORD + 1;
    board->found.size = 0;
    if (!tl_buffer_pad(board->ctx, &board->found, (s->end - s->first) * sizeof(uint64_t)))
        return false;
    for (size_t i = 0; i < s->query->pattern_count; i++) {
        if (!list_clauses(s, s->query->patterns[i]))
            return false;
        if (board->order.size && !TL_ITEM(board->order, clause, 0).cells)
            continue;
        if (!prepare_clauses(s))
            return false;
        sift(s, board->found.data);
    }
    return true;
}

static inline bool try_place(const search *s, int64_t x, int64_t y, bool fits)
{
    const tl_query *q = s->query;
    if (q->step_x > 1 && (x - q->area.left) % q->step_x)
        return true;
    for (size_t i = 0; !fits && i < q->pattern_count; i++)
        fits = tl_pattern_fits(s->board, q->patterns[i], q->border, x, y);
    return !fits || q->found(q->user, (int32_t)x, (int32_t)y);
}

static bool try_each(const search *s, int64_t x, int64_t end, int64_t y)
{
    for (; x < end; x++)
        if (!try_place(s, x, y, false))
            return false;
    return true;
}

static bool try_sifted(const search *s, int64_t y)
{
    const int64_t row = y * s->board->width;
    const size_t start = (size_t)(row + s->inner.left);
    const size_t last = (size_t)(row + s->inner.right - 1);
    for (size_t w = start / WORD; w <= last / WORD; w++) {
        uint64_t word = TL_ITEM(s->board->found, uint64_t, w - s->first);
        word &= w == start / WORD ? UINT64_MAX << start % WORD : UINT64_MAX;
        word &= w == last / WORD ? UINT64_MAX >> (WORD - 1 - last % WORD) : UINT64_MAX;
        for (; word; word &= word - 1)
            if (!try_place(s, (int64_t)(w * WORD) + __builtin_ctzll(word) - row, y, s->exact))
                return false;
    }
    return true;
}

bool tl_board_search(tl_board *board, const tl_query *query)
{
    const tl_box area = query->area;
    search s = {board, query, inner_places(board, query), .exact = true};
    if (tl_box_empty(s.inner) || (s.inner.right - s.inner.left) * (s.inner.bottom - s.inner.top) <
                                     TL_MIN(LEAST_AREA, (int64_t)board->width * board->height / 32))
        s.inner = (tl_box){0};
    else if (!sift_all(&s))
        return false;
    bool ok = true;
    for (int64_t y = area.top; ok && y < area.bottom; y += TL_MAX(query->step_y, 1))
        ok = y < s.inner.top || y >= s.inner.bottom
                 ? try_each(&s, area.left, area.right, y)
                 : try_each(&s, area.left, s.inner.left, y) && try_sifted(&s, y) &&
                       try_each(&s, s.inner.right, area.right, y);
    return ok;
}

/* Tracing columns or rows. Each line of the version that has fewer gets a shift into the other, and
 * shifts never fall from one line to the next. The cheapest such path wins: each tile that stands
 * out from its neighbours and misses costs 1, and a bend costs BEND. A line is in doubt if a path
 * that costs at most SLACK more gives it another shift. */
#include "diff/trace.h"

enum { BEND = 2, SLACK = 1, MOST_STATES = 1 << 20, MOST_LOOKS = 1 << 27 };

typedef struct {
    tl_match *match;
    unsigned side, axis;
    unsigned sides[2];                /* with fewer lines, and with more */
    uint32_t lengths[2];              /* likewise */
    int32_t *shifts;                  /* that are tried, rising */
    uint32_t count, straight;         /* of those; and the one that the side's box has */
    uint32_t *costs, *ahead, *behind; /* `count` for each line */
    uint32_t *path;                   /* for each line, one of the shifts */
    uint32_t *marks;                  /* for each line, how many tiles stand out */
} tracer;

static uint32_t length_of(const tl_side *side, unsigned axis)
{
    return axis ? side->map->height : side->map->width;
}

static int32_t offset_of(const tl_side *from, const tl_side *to, unsigned axis)
{
    return (int32_t)(axis ? from->box.top - to->box.top : from->box.left - to->box.left);
}

static bool start(tracer *t)
{
    tl_match *m = t->match;
    bool shrunk = length_of(&m->sides[t->side], t->axis) < length_of(m->sides, t->axis);
    for (unsigned i = 0; i < 2; i++) {
        t->sides[i] = i == shrunk ? TL_BASE : t->side;
        t->lengths[i] = length_of(&m->sides[t->sides[i]], t->axis);
    }
    int32_t growth = (int32_t)(t->lengths[1] - t->lengths[0]);
    int32_t straight = offset_of(&m->sides[t->sides[0]], &m->sides[t->sides[1]], t->axis);
    int32_t low = TL_MIN(straight, 0);
    int32_t high = TL_MAX(straight, growth);
    size_t span = (size_t)((int64_t)high - low + 1);
    bool all = span * t->lengths[0] <= MOST_STATES;
    if (!(t->shifts = tl_pool_alloc(m->ctx, m->pool, span, sizeof(int32_t))))
        return false;
    for (int32_t shift = low; shift <= high; shift++) {
        t->straight = shift == straight ? t->count : t->straight;
        if (all || shift == straight || shift == growth || !shift)
            t->shifts[t->count++] = shift;
    }
    size_t states = (size_t)t->count * t->lengths[0];
    if (!(t->costs = tl_pool_alloc(m->ctx, m->pool, 3 * states + 2 * (size_t)t->lengths[0],
                                   sizeof(uint32_t))))
        return false;
    t->ahead = t->costs + states;
    t->behind = t->ahead + states;
    t->path = t->behind + states;
    t->marks = t->path + t->lengths[0];
    return true;
}

/* `keys` are those of one line of the other axis in both versions. */
static void add_misses(tracer *t, uint32_t *const keys[2], uint32_t usual)
{
    const uint32_t *own = keys[0];
    for (uint32_t i = 0; i < t->lengths[0]; i++) {
        if (own[i] == usual ||
            ((!i || own[i - 1] == own[i]) && (i + 1 == t->lengths[0] || own[i + 1] == own[i])))
            continue;
        t->marks[i]++;
        for (uint32_t k = 0; k < t->count; k++) {
            uint32_t at = i + (uint32_t)t->shifts[k];
            if (at >= t->lengths[1]) /* off the map, which is no better than the box's shift */
                at = i + (uint32_t)t->shifts[t->straight];
            t->costs[(size_t)i * t->count + k] += at < t->lengths[1] && keys[1][at] != own[i];
        }
    }
}

static bool weigh_plane(tracer *t, uint32_t row, const tl_trace *other, uint32_t *const keys[2])
{
    tl_match *m = t->match;
    tl_plane planes[2];
    if (!tl_plane_of(m, t->sides[0], row, &planes[0]) ||
        !tl_plane_of(m, t->sides[1], row, &planes[1]))
        return false;
    uint32_t lines = length_of(m->sides, !t->axis);
    uint64_t looks = (uint64_t)lines * t->count * t->lengths[1] * (m->strata.count + 1);
    for (uint64_t line = 0; planes[0].cells && planes[1].cells && line < lines;
         line += 1 + looks / MOST_LOOKS) {
        if (other->to[line] == TL_GONE)
            continue;
        for (unsigned v = 0; v < 2; v++) {
            int64_t at = t->sides[v] ? other->to[line] : (int64_t)line;
            tl_box box = planes[v].box;
            for (uint32_t i = 0; i < t->lengths[v]; i++)
                keys[v][i] = tl_plane_key(&planes[v], box.left + (t->axis ? at : i),
                                          box.top + (t->axis ? i : at));
        }
        add_misses(t, keys, planes->usual);
    }
    return true;
}

/* An object counts like a cell, if it has stayed with either edge. */
static void weigh_objects(tracer *t)
{
    const tl_match *m = t->match;
    for (uint32_t row = 0; row < m->objects.counts[TL_BASE]; row++) {
        const uint32_t *at = m->objects.rows[row].at;
        int64_t lines[2];
        if (at[t->side] == TL_ABSENT || m->objects.doubts[row])
            continue;
        for (unsigned v = 0; v < 2; v++) {
            const tl_object *object = &m->sides[t->sides[v]].map->objects[at[t->sides[v]]];
            lines[v] = t->axis ? object->y : object->x;
        }
        int64_t shift = lines[1] - lines[0];
        if (lines[0] < 0 || lines[0] >= t->lengths[0] ||
            (shift && shift != t->lengths[1] - t->lengths[0] && shift != t->shifts[t->straight]))
            continue;
        for (uint32_t k = 0; k < t->count; k++)
            t->costs[(size_t)lines[0] * t->count + k] += t->shifts[k] != shift;
    }
}

/* The least cost of each state with all that lies before it, or with `backward` after it. A box
 * that is sure takes half of a bend's cost at each end instead, so that other straight paths do not
 * rival it. */
static void sum_up(const tracer *t, bool backward, uint32_t *sums)
{
    uint32_t end = t->match->sides[t->side].unsure ? 0 : BEND / 2;
    for (size_t step = 0, last = 0; step < t->lengths[0]; step++) {
        size_t line = (backward ? t->lengths[0] - 1 - step : step) * t->count;
        uint32_t bent = UINT32_MAX;
        for (uint32_t n = 0; n < t->count; n++) {
            uint32_t k = backward ? t->count - 1 - n : n;
            uint32_t before = step ? sums[last + k] : end * (k != t->straight);
            sums[line + k] = t->costs[line + k] + TL_MIN(before, bent);
            bent = step ? TL_MIN(bent, before + BEND - end) : bent;
        }
        last = line;
    }
}

static uint32_t total(const tracer *t, uint32_t line, uint32_t k)
{
    size_t state = (size_t)line * t->count + k;
    return t->ahead[state] + t->behind[state] - t->costs[state];
}

static void find_path(tracer *t)
{
    sum_up(t, false, t->ahead);
    sum_up(t, true, t->behind);
    for (uint32_t i = 0, least = 0; i < t->lengths[0]; least = t->path[i++]) {
        t->path[i] = i ? least : t->straight;
        for (uint32_t k = least; k < t->count; k++)
            t->path[i] = total(t, i, k) < total(t, i, t->path[i]) ? k : t->path[i];
    }
}

/* Among cells that were painted anew, some bend always helps a little. A real one leaves few
 * misses. */
static bool is_convincing(const tracer *t)
{
    uint64_t bent = 0;
    uint64_t straight = 0;
    for (size_t i = 0; i < t->lengths[0]; i++) {
        bent += t->path[i] == t->straight ? 0 : t->costs[i * t->count + t->path[i]];
        straight += t->path[i] == t->straight ? 0 : t->costs[i * t->count + t->straight];
    }
    return t->path[0] != t->path[t->lengths[0] - 1] && 4 * bent <= straight;
}

/* Whether most of the tiles miss on the nearest line, in the direction `step`, that has any. On a
 * bent path, such lines may have been moved in some way that no path can follow. */
static bool is_beside_misses(const tracer *t, uint32_t line, int step)
{
    while (line < t->lengths[0] && !t->marks[line])
        line += (uint32_t)step;
    return line < t->lengths[0] &&
           2 * t->costs[(size_t)line * t->count + t->path[line]] > t->marks[line];
}

static void fill_in(const tracer *t, bool bent, tl_trace *found)
{
    const tl_match *m = t->match;
    bool shrunk = t->sides[0] != TL_BASE;
    memset(found->to, 255, length_of(m->sides, t->axis) * sizeof *found->to);
    memset(found->doubtful, 0, length_of(&m->sides[t->side], t->axis));
    found->bent = bent;
    found->any_doubt = false;
    for (uint32_t i = 0; i < t->lengths[0]; i++) {
        uint32_t taken = bent ? t->path[i] : t->straight;
        uint32_t at = i + (uint32_t)t->shifts[taken];
        if (at >= t->lengths[1])
            continue;
        found->to[shrunk ? at : i] = (int32_t)(shrunk ? i : at);
        bool doubt = bent && (is_beside_misses(t, i, -1) || is_beside_misses(t, i, 1));
        for (uint32_t k = 0; k < t->count; k++)
            doubt |= k != taken && total(t, i, k) <= total(t, i, taken) + SLACK;
        found->any_doubt |= found->doubtful[shrunk ? i : at] = doubt;
    }
}

/* `trial` takes any path, for the other axis to start from. */
static bool trace(tl_match *m, unsigned side, unsigned axis, bool trial, tl_trace found[2])
{
    tracer t = {m, side, axis};
    if (length_of(m->sides, axis) == length_of(&m->sides[side], axis))
        return true;
    uint32_t *room =
        start(&t) ? tl_pool_alloc(m->ctx, m->pool, 2 * (size_t)t.lengths[1], sizeof *room) : NULL;
    bool ok = room != NULL;
    for (uint32_t i = 0; ok && i < m->strata.count + 2; i++)
        ok = weigh_plane(&t, i < m->strata.count ? i : TL_BLOCKED_PLANE + i - m->strata.count,
                         &found[!axis], (uint32_t *[]){room, room + t.lengths[1]});
    if (!ok)
        return false;
    weigh_objects(&t);
    find_path(&t);
    fill_in(&t, trial || is_convincing(&t), &found[axis]);
    return true;
}

bool tl_trace_lines(tl_match *m, unsigned side, tl_trace found[2])
{
    const tl_side *own = &m->sides[side];
    for (unsigned axis = 0; axis < 2; axis++) {
        uint32_t length = length_of(own, axis);
        found[axis] =
            (tl_trace){tl_pool_alloc(m->ctx, m->pool, length_of(m->sides, axis), sizeof(int32_t)),
                       tl_pool_alloc(m->ctx, m->pool, length, sizeof(bool))};
        if (!found[axis].to || !found[axis].doubtful)
            return false;
        bool kept = own->unsure && length == length_of(m->sides, axis);
        for (uint32_t i = 0; i < length_of(m->sides, axis); i++) {
            uint32_t at = kept ? i : i + (uint32_t)offset_of(m->sides, own, axis);
            found[axis].to[i] = at < length ? (int32_t)at : TL_GONE;
        }
    }
    bool both =
        own->map->width != m->sides->map->width && own->map->height != m->sides->map->height;
    if ((both && !(trace(m, side, 0, true, found) && trace(m, side, 1, true, found))) ||
        !trace(m, side, 0, false, found) || !trace(m, side, 1, false, found))
        return false;
    if (own->unsure && !found[0].bent && !found[1].bent) {
        memset(found->doubtful, true, own->map->width);
        found->any_doubt = true;
    }
    return true;
}

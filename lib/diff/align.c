/* Where a map lies after a resize or an offset. Probes are taken from the smaller version, at
 * places where it is not uniform, and the shift wins at which the fewest miss in the other. */
#include "diff/planes.h"

enum { PROBES = 1024, OBJECT_PROBES = 16, MARGIN = 16, MOST_LOOKS = 1 << 26 };

/* A cell and its neighbour across or down; or with no plane, a shift that an object has had. */
typedef struct {
    const tl_plane *other;
    int64_t x, y;
    int across, down;
    uint32_t keys[2];
} probe;

typedef struct {
    probe probes[PROBES + OBJECT_PROBES];
    uint32_t count, seen;
    int64_t x, y; /* the best shift, from the smaller one's cells to the other's */
    uint32_t misses;
    bool tied;
    size_t looks;
} search;

/* Every probe has the same chance to be kept. */
static void offer(search *s, probe p)
{
    s->seen++;
    uint32_t slot = s->count < PROBES ? s->count++ : tl_mix32(s->seen) % s->seen;
    if (slot < PROBES)
        s->probes[slot] = p;
}

static void take_probes(search *s, const tl_plane *own, const tl_plane *other)
{
    enum { LINES = 128 };
    tl_box box = own->box;
    if (!own->cells || !other->cells)
        return;
    /* These tell where a uniform map lies, if it has grown by other cells. */
    for (int last = 0; last < 2; last++) {
        probe corner = {other, last ? box.right - 1 : box.left, last ? box.bottom - 1 : box.top};
        corner.keys[0] = corner.keys[1] = tl_plane_key(own, corner.x, corner.y);
        if (corner.keys[0] != own->usual)
            offer(s, corner);
    }
    for (int64_t y = box.top; y < box.bottom; y += 1 + (box.bottom - box.top) / LINES) {
        for (int64_t x = box.left; x < box.right; x++) {
            uint32_t key = tl_plane_key(own, x, y);
            for (int down = 0; down < 2; down++) {
                uint32_t next = tl_plane_key(own, x + !down, y + down);
                if (key != next && x + !down < box.right && y + down < box.bottom)
                    offer(s, (probe){other, x, y, !down, down, {key, next}});
            }
        }
    }
}

static void take_object_probes(search *s, const tl_side *own, const tl_side *other)
{
    size_t count = TL_MIN(TL_MIN(own->map->object_count, other->map->object_count), OBJECT_PROBES);
    for (size_t i = 0; i < count; i++) {
        const tl_object *a = &own->map->objects[i];
        const tl_object *b = &other->map->objects[i];
        if (!strcmp(a->kind, b->kind) && !strcmp(a->name, b->name))
            s->probes[s->count++] = (probe){NULL, b->x + other->box.left - a->x - own->box.left,
                                            b->y + other->box.top - a->y - own->box.top};
    }
}

static void try_shift(search *s, int64_t x, int64_t y)
{
    uint32_t misses = 0;
    for (const probe *p = s->probes; p < s->probes + s->count && misses <= s->misses; p++) {
        misses += p->other ? tl_plane_key(p->other, p->x + x, p->y + y) != p->keys[0] ||
                                 tl_plane_key(p->other, p->x + p->across + x, p->y + p->down + y) !=
                                     p->keys[1]
                           : p->x != x || p->y != y;
        s->looks++;
    }
    s->looks++;
    if (misses < s->misses) {
        s->x = x;
        s->y = y;
    }
    if (misses <= s->misses)
        s->tied = misses == s->misses && (s->tied || x != s->x || y != s->y);
    s->misses = TL_MIN(misses, s->misses);
}

/* First the corners, sides and middle, which editors offer; then all shifts that keep the one
 * within the other, or nearly. */
static void find_shift(search *s, tl_box own, tl_box other)
{
    const int64_t x[] = {other.left - own.left, other.right - own.right};
    const int64_t y[] = {other.top - own.top, other.bottom - own.bottom};
    s->misses = UINT32_MAX;
    for (int i = 0; i < 9; i++)
        try_shift(s, x[0] + (x[1] - x[0]) * (i % 3) / 2, y[0] + (y[1] - y[0]) * (i / 3) / 2);
    for (int64_t down = TL_MIN(y[0], y[1]) - MARGIN; down <= TL_MAX(y[0], y[1]) + MARGIN; down++)
        for (int64_t across = TL_MIN(x[0], x[1]) - MARGIN;
             across <= TL_MAX(x[0], x[1]) + MARGIN && s->looks < MOST_LOOKS; across++)
            try_shift(s, across, down);
}

static search *start_search(tl_match *m, unsigned own, unsigned other)
{
    search *s = tl_pool_alloc(m->ctx, m->pool, 1, sizeof *s);
    tl_plane *others =
        tl_pool_alloc(m->ctx, m->pool, 2 * (size_t)m->strata.count + 2, sizeof *others);
    if (!s || !others)
        return NULL;
    for (uint32_t i = 0; i < m->strata.count + 2; i++) {
        uint32_t row = i < m->strata.count ? i : TL_BLOCKED_PLANE + i - m->strata.count;
        for (int stamps = 0; stamps <= (i < m->strata.count); stamps++) {
            bool (*make)(tl_match *, unsigned, uint32_t, tl_plane *) =
                stamps ? tl_plane_of_stamps : tl_plane_of;
            tl_plane plane;
            if (!make(m, own, row, &plane) || !make(m, other, row, others))
                return NULL;
            take_probes(s, &plane, others++);
        }
    }
    take_object_probes(s, &m->sides[own], &m->sides[other]);
    return s;
}

bool tl_align(tl_match *m, unsigned side)
{
    bool shrunk = tl_map_area(m->sides[side].map) < tl_map_area(m->sides->map);
    unsigned own = shrunk ? side : 0;
    unsigned other = shrunk ? 0 : side;
    search *s = start_search(m, own, other);
    if (!s)
        return false;
    find_shift(s, m->sides[own].box, m->sides[other].box);
    tl_side *placed = &m->sides[side];
    placed->box = tl_box_moved(placed->box, shrunk ? s->x : -s->x, shrunk ? s->y : -s->y);
    placed->unsure = s->tied || 2 * s->misses >= s->count || (s->misses && s->looks >= MOST_LOOKS);
    return true;
}

/* What an offset brings in over an edge is empty, or if it wraps, comes from the opposite one. */
static uint32_t key_at(const tl_plane *plane, int64_t x, int64_t y, bool wraps)
{
    const tl_box box = plane->box;
    if (wraps) {
        x += (box.right - box.left) * ((x < box.left) - (x >= box.right));
        y += (box.bottom - box.top) * ((y < box.top) - (y >= box.bottom));
    }
    return tl_plane_key(plane, x, y);
}

/* Unless the offset is none, gives up with all as misses once far more than half have missed. */
static uint32_t count_misses(search *s, int64_t x, int64_t y, bool wraps)
{
    enum { GRACE = 8 };
    uint32_t misses = 0;
    for (uint32_t i = 0; i < s->count; i++, s->looks++) {
        const probe *p = &s->probes[i];
        misses += p->other ? key_at(p->other, p->x + x, p->y + y, wraps) != p->keys[0] ||
                                 key_at(p->other, p->x + p->across + x, p->y + p->down + y,
                                        wraps) != p->keys[1]
                           : p->x != x || p->y != y;
        if ((x || y) && misses > GRACE + i / 2)
            return s->count;
    }
    return misses;
}

/* An offset counts if it explains two thirds of what has changed. A few tiles that are moved say
 * nothing about the map, nor does a small part of many. Short offsets are tried first. */
bool tl_find_offset(tl_match *m, unsigned side, int64_t offset[2])
{
    enum { FEWEST_MISSES = 8, LEAST_SHARE = 8, LOOKS = 1 << 22 };
    search *s = start_search(m, side, 0);
    if (!s)
        return false;
    const uint32_t unmoved = count_misses(s, 0, 0, false);
    offset[0] = offset[1] = 0;
    if (unmoved < FEWEST_MISSES || unmoved * LEAST_SHARE < s->count)
        return true;
    const int64_t width = TL_MAX(m->sides->map->width, m->sides[side].map->width);
    const int64_t height = TL_MAX(m->sides->map->height, m->sides[side].map->height);
    uint32_t best = unmoved / 3 + 1;
    for (int64_t far = 1; far < TL_MAX(width, height) && best && s->looks < LOOKS; far++) {
        for (int64_t y = -TL_MIN(far, height - 1); y <= TL_MIN(far, height - 1); y++) {
            const bool whole_row = y == far || y == -far;
            const int64_t reach = TL_MIN(far, width - 1);
            for (int64_t x = -reach; x <= reach && (whole_row || far < width);
                 x += whole_row ? 1 : 2 * far) {
                uint32_t misses = count_misses(s, x, y, false);
                uint32_t wrapped = count_misses(s, x, y, true);
                misses = TL_MIN(misses, wrapped);
                if (misses >= best)
                    continue;
                best = misses;
                offset[0] = -x;
                offset[1] = -y;
            }
        }
    }
    return true;
}

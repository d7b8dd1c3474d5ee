/* Following a resize: the size of the result, and where the other side's changes go in it. */
#include "diff/merge.h"

static bool is_gone(const tl_merger *g, int64_t x, int64_t y)
{
    tl_box base = g->match.sides->box;
    return tl_holds_cell(base, x, y) &&
           (g->traces[0].to[x - base.left] == TL_GONE || g->traces[1].to[y - base.top] == TL_GONE);
}

static void take_in(tl_box *box, int64_t x, int64_t y)
{
    *box = tl_box_around(*box, (tl_box){x, y, x + 1, y + 1});
}

/* The box around all that a side has painted or placed; with `gone`, around all that it has changed
 * in the lines that the traces have lost. */
static bool find_changes(tl_merger *g, unsigned side, bool gone, tl_box *box)
{
    tl_match *m = &g->match;
    size_t width = (size_t)(m->frame.right - m->frame.left);
    TL_FREED uint32_t *was = tl_alloc(m->ctx, 2 * width, sizeof *was);
    if (!was)
        return false;
    uint32_t *is = was + width;
    for (uint32_t i = 0; i < m->strata.count + 2; i++) {
        uint32_t row = i < m->strata.count ? i : TL_BLOCKED_PLANE + i - m->strata.count;
        tl_plane planes[2];
        if (!tl_plane_of(m, TL_BASE, row, &planes[0]) || !tl_plane_of(m, side, row, &planes[1]))
            return false;
        tl_plane_pair pair = tl_pair_planes(&planes[0], &planes[1]);
        for (int64_t y = m->frame.top; planes[1].cells && y < m->frame.bottom; y++) {
            if (tl_surely_same_row(&pair, y))
                continue;
            tl_plane_row(&planes[0], m->frame, y, was);
            tl_plane_row(&planes[1], m->frame, y, is);
            for (size_t x = 0; (x = tl_next_change(was, is, x, width)) < width; x++)
                if (gone ? is_gone(g, m->frame.left + (int64_t)x, y) : is[x] != planes[1].usual)
                    take_in(box, m->frame.left + (int64_t)x, y);
        }
    }
    for (uint32_t row = 0; row < m->objects.count; row++) {
        tl_box cell = tl_new_place(g, row, side);
        if (!tl_box_empty(cell) && (!gone || is_gone(g, cell.left, cell.top)))
            take_in(box, cell.left, cell.top);
    }
    return true;
}

/* Lays `*cells`, of `bytes` each, out anew. New lines are filled with the byte `usual`. */
static bool stretch_plane(const tl_merger *g, const tl_map *from, const tl_map *to, uint8_t **cells,
                          size_t bytes, int usual)
{
    const uint8_t *old = *cells;
    if (!old || !(*cells = tl_pool_alloc(g->match.ctx, g->match.pool, tl_map_area(to), bytes)))
        return !old;
    memset(*cells, usual, tl_map_area(to) * bytes);
    for (size_t y = 0; y < from->height; y++) {
        size_t row = (size_t)g->traces[1].to[y] * to->width;
        for (size_t x = 0; g->traces[1].to[y] != TL_GONE && x < from->width; x++)
            if (g->traces[0].to[x] != TL_GONE)
                memcpy(*cells + (row + (size_t)g->traces[0].to[x]) * bytes,
                       old + (y * from->width + x) * bytes, bytes);
    }
    return true;
}

/* How far a line moves: if it is gone or off the map, as far as one before it, or else after. */
static int32_t shift_of(const tl_trace *trace, uint32_t length, int32_t line)
{
    int32_t near = TL_MIN(TL_MAX(line, 0), (int32_t)length - 1);
    while (near && trace->to[near] == TL_GONE)
        near--;
    while (near + 1 < (int32_t)length && trace->to[near] == TL_GONE)
        near++;
    return trace->to[near] - near;
}

/* Makes a side that has the base's size as if it had been resized like `to`. */
static bool stretch(tl_merger *g, unsigned side, const tl_map *to)
{
    const tl_map *from = g->match.sides[side].map;
    tl_map *view = tl_view_side(g, side);
    if (!view)
        return false;
    uint8_t *tint = (uint8_t *)view->tint;
    bool ok = stretch_plane(g, from, to, &view->blocked, 1, 0) &&
              stretch_plane(g, from, to, &tint, sizeof(tl_color), g->match.paintings ? 0 : 255);
    view->tint = (tl_color *)tint;
    for (tl_layer *layer = view->layers; ok && layer < view->layers + view->layer_count; layer++)
        ok = stretch_plane(g, from, to, &layer->cells, layer->cell_bytes, 0);
    for (tl_object *o = view->objects; o < view->objects + view->object_count; o++) {
        int32_t x = shift_of(&g->traces[0], from->width, o->x);
        int32_t y = shift_of(&g->traces[1], from->height, o->y);
        tl_point pixels = tl_cells_in_pixels(from, x, y);
        tl_shape *shape = (tl_shape *)o->shape;
        o->x = (int32_t)((int64_t)o->x + x);
        o->y = (int32_t)((int64_t)o->y + y);
        if (shape) {
            shape->x += pixels.x;
            shape->y += pixels.y;
        }
    }
    view->width = to->width;
    view->height = to->height;
    return ok;
}

static bool has_stamps(const tl_map *map)
{
    for (size_t i = 0; i < map->stratum_count; i++)
        if (map->strata[i].stamp_count)
            return true;
    return false;
}

/* Two resizes are put together only if both are at the edges, and sure; or if they are the same. */
static bool follow_both(tl_merger *g)
{
    tl_match *m = &g->match;
    const tl_map *base = m->sides->map;
    const tl_map *ours = m->sides[TL_OURS].map;
    const tl_map *theirs = m->sides[TL_THEIRS].map;
    const tl_trace *own = g->traces;
    tl_trace other[2];
    if (!tl_trace_lines(m, TL_THEIRS, other))
        return false;
    bool same = ours->width == theirs->width && ours->height == theirs->height &&
                !memcmp(own[0].to, other[0].to, base->width * sizeof *own->to) &&
                !memcmp(own[1].to, other[1].to, base->height * sizeof *own->to);
    bool bent = own[0].bent || own[1].bent || other[0].bent || other[1].bent;
    bool doubt = own[0].any_doubt || own[1].any_doubt || other[0].any_doubt || other[1].any_doubt;
    if (same ? !bent && (m->sides[TL_OURS].unsure || m->sides[TL_THEIRS].unsure) : bent || doubt)
        g->hopeless = "both sides have resized it";
    g->traces[0].any_doubt = g->traces[1].any_doubt = false;
    m->stretched = bent;
    return g->hopeless || !bent || stretch(g, TL_BASE, ours);
}

/* A side may have moved everything and kept the size. That looks the same as moving a selection
 * which the other's changes were never part of, so those have no certain place. */
static bool doubt_offsets(tl_merger *g)
{
    tl_match *m = &g->match;
    int64_t offsets[TL_MOST_SIDES][2] = {0};
    for (unsigned side = TL_OURS; side <= TL_THEIRS; side++)
        if (!m->sides[side].resized && !tl_find_offset(m, side, offsets[side]))
            return false;
    if (!memcmp(offsets[TL_OURS], offsets[TL_THEIRS], sizeof *offsets))
        return true;
    g->follower = offsets[TL_OURS][0] || offsets[TL_OURS][1] ? TL_THEIRS : TL_OURS;
    g->adrift = g->shifted = true;
    if (m->sides[g->follower].resized || offsets[g->follower][0] || offsets[g->follower][1])
        g->hopeless = "one side has shifted the map, and the other has resized or shifted it too";
    return true;
}

bool tl_follow_resize(tl_merger *g)
{
    tl_match *m = &g->match;
    const tl_side *lead = &m->sides[m->leader];
    g->follower = TL_OURS + TL_THEIRS - m->leader;
    const tl_side *other = &m->sides[g->follower];
    if (!doubt_offsets(g) || g->shifted)
        return g->shifted;
    if (m->sides->map->grid.infinite || lead->map->grid.infinite || other->map->grid.infinite) {
        if (other->resized && (lead->unsure || other->unsure ||
                               memcmp(&lead->box, &other->box, sizeof lead->box) != 0))
            g->hopeless = "both sides have resized it";
        g->adrift = lead->unsure;
        return true;
    }
    if (!lead->resized || !tl_trace_lines(m, m->leader, g->traces))
        return !lead->resized;
    if (other->resized)
        return follow_both(g);
    if (!g->traces[0].bent && !g->traces[1].bent)
        return true;
    if (has_stamps(other->map)) {
        g->hopeless = "one side has moved rows or columns under tiles that are placed freely";
        return true;
    }
    tl_box lost = {0};
    m->stretched = true;
    return find_changes(g, g->follower, true, &lost) &&
           (tl_box_empty(lost) ||
            tl_note_conflict(g, lost, "%s has changed rows or columns that the other has taken out",
                             g->follower == TL_OURS ? "ours" : "theirs")) &&
           stretch(g, TL_BASE, lead->map) && stretch(g, g->follower, lead->map);
}

bool tl_is_adrift(const tl_merger *g, int64_t x, int64_t y)
{
    const tl_box box = g->match.sides[TL_OURS + TL_THEIRS - g->follower].box;
    return g->adrift || (tl_holds_cell(box, x, y) &&
                         ((g->traces[0].any_doubt && g->traces[0].doubtful[x - box.left]) ||
                          (g->traces[1].any_doubt && g->traces[1].doubtful[y - box.top])));
}

/* One of the four edges, counted outwards. */
static int64_t edge_of(tl_box box, unsigned edge)
{
    return (int64_t[]){-box.left, -box.top, box.right, box.bottom}[edge];
}

bool tl_merge_size(tl_merger *g)
{
    static const char *const names[] = {"left", "top", "right", "bottom"};
    tl_match *m = &g->match;
    const tl_side *sides = m->sides;
    g->box = sides[m->leader].map->grid.infinite ? m->frame : sides[m->leader].box;
    tl_box changed = {0};
    if (sides[m->leader].map->grid.infinite || !sides[TL_THEIRS].resized)
        return true;
    if (!find_changes(g, TL_OURS, false, &changed))
        return false;
    changed = tl_box_shared(changed, sides[TL_OURS].box);
    int64_t edges[4];
    const char *problems[4];
    for (unsigned i = 0; i < 4; i++) {
        int64_t ours = edge_of(sides[TL_OURS].box, i);
        int64_t theirs = edge_of(sides[TL_THEIRS].box, i);
        int64_t base = sides[TL_OURS].resized ? edge_of(sides->box, i) : ours;
        problems[i] = theirs == base || theirs == ours ? NULL
                      : ours != base                   ? "both sides have moved it"
                      : !tl_box_empty(changed) && edge_of(changed, i) > theirs
                          ? "theirs has cut off a part of the map that ours has changed"
                          : NULL;
        edges[i] = problems[i] || theirs == base ? ours : theirs;
    }
    /* The result's first cell is to be where the leader has its own. */
    int64_t x = g->box.left + edges[0];
    int64_t y = g->box.top + edges[1];
    g->box = tl_box_moved((tl_box){-edges[0], -edges[1], edges[2], edges[3]}, x, y);
    tl_match_move(m, x, y);
    if (tl_box_empty(g->box))
        g->hopeless = "each side has cut off all that the other has kept";
    bool ok = true;
    for (unsigned i = 0; ok && i < 4; i++)
        ok = !problems[i] || tl_note_conflict(g, tl_box_moved(changed, x, y), "the %s edge: %s",
                                              names[i], problems[i]);
    return ok;
}

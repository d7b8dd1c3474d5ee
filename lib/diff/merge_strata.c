/* Merging the list of layers and groups. */
#include "diff/merge.h"

static void find_versions(tl_merger *g, uint32_t row, tl_versions *v)
{
    *v = (tl_versions){.kind = "layer"};
    for (unsigned side = 0; side < TL_MOST_SIDES; side++) {
        uint32_t index = g->match.strata.rows[row].at[side];
        if (!(v->has[side] = index != TL_ABSENT))
            continue;
        tl_stratum_facts(&g->match, side, index, &v->of[side]);
        v->name = side == TL_THEIRS && v->name ? v->name : v->of[side].as.stratum.name;
    }
}

static uint32_t parent_row(const tl_match *m, unsigned side, uint32_t index)
{
    uint32_t parent = m->sides[side].parents[index];
    return parent == TL_ABSENT ? parent : m->strata.row_of[side][parent];
}

/* Finds out which of the layers that the other side has removed this one has changed. */
static bool find_touched(tl_merger *g, unsigned side, bool *touched)
{
    const tl_match *m = &g->match;
    tl_versions v;
    for (uint32_t i = m->strata.counts[side]; i--;) {
        uint32_t row = m->strata.row_of[side][i];
        uint32_t parent = parent_row(m, side, i);
        bool removed = tl_lone_keeper(m->strata.rows[row]);
        bool orphan = parent != TL_ABSENT && tl_lone_keeper(m->strata.rows[parent]);
        if (!removed && !orphan)
            continue;
        find_versions(g, row, &v);
        if (removed && !tl_plane_changed(g, side, row, &touched[row]))
            return false;
        touched[row] |= removed && !tl_same_record(v.of, &v.of[side]);
        if (orphan)
            touched[parent] |= touched[row] || !v.has[TL_BASE] || v.of->as.parent != parent;
    }
    return true;
}

/* A change to a layer that may be another on the other side is a conflict. */
static bool check_doubts(tl_merger *g, uint32_t row, const tl_versions *v, bool touched)
{
    const tl_roster *roster = &g->match.strata;
    for (unsigned side = TL_OURS; side <= TL_THEIRS; side++) {
        if (!tl_is_doubted(roster, row, TL_OURS + TL_THEIRS - side))
            continue;
        touched |= !v->has[TL_BASE] || !v->has[side] || !tl_same_record(v->of, &v->of[side]);
        if (!tl_plane_changed(g, side, row, &touched))
            return false;
        if (!touched)
            continue;
        g->strata[row] = v->has[TL_OURS] ? TL_RESCUED : g->strata[row];
        return tl_note_about(
            g, v, "one side has changed it, and nothing tells which layer it is on the other");
    }
    return true;
}

bool tl_decide_strata(tl_merger *g, bool *touched)
{
    const tl_match *m = &g->match;
    tl_versions v;
    bool ok = find_touched(g, TL_OURS, touched) && find_touched(g, TL_THEIRS, touched);
    for (uint32_t row = 0; ok && row < m->strata.count; row++) {
        find_versions(g, row, &v);
        ok = tl_decide(g, &v, touched[row], &g->strata[row]) &&
             check_doubts(g, row, &v, touched[row]);
    }
    /* Members share the fate of a group that is in conflict. */
    for (unsigned side = TL_OURS; side <= TL_THEIRS; side++) {
        for (uint32_t i = 0; i < m->strata.counts[side]; i++) {
            uint32_t row = m->strata.row_of[side][i];
            uint32_t parent = parent_row(m, side, i);
            if (parent != TL_ABSENT &&
                m->strata.rows[row].at[TL_OURS + TL_THEIRS - side] == TL_ABSENT &&
                g->strata[parent] == (side == TL_OURS ? TL_RESCUED : TL_DROPPED))
                g->strata[row] = g->strata[parent];
        }
    }
    /* Without an editor's list, the layers above must keep their numbers. */
    for (uint32_t row = m->strata.count; m->plain && row-- > 1;)
        if (g->strata[row] != TL_DROPPED && g->strata[row - 1] == TL_DROPPED)
            g->hopeless = "one side has removed layers, and the other has changed one above them";
    return ok;
}

static const tl_stratum *latest(const tl_match *m, uint32_t row)
{
    const uint32_t *at = m->strata.rows[row].at;
    unsigned side = at[TL_OURS] != TL_ABSENT ? TL_OURS : TL_THEIRS;
    return &m->sides[side].map->strata[at[side]];
}

static const char *name_of(const tl_match *m, uint32_t row)
{
    return latest(m, row)->name;
}

/* An id of theirs gives way to one that is free, and an `added` layer is stored as ours are. */
static void adopt(tl_merger *g, tl_stratum *s, bool added)
{
    const tl_side *ours = &g->match.sides[TL_OURS];
    for (uint32_t i = g->match.strata.counts[TL_OURS]; i--;) {
        const tl_stratum *own = &ours->map->strata[i];
        s->id = s->id && s->id == own->id ? ++g->last_stratum_id : s->id;
        if (added && own->kind == TL_TILE_LAYER && s->kind == TL_TILE_LAYER) {
            s->encoding = own->encoding;
            s->compression = own->compression;
        }
    }
}

/* A layer, and where its members and the next one of its group are, as rows. */
typedef struct {
    tl_stratum stratum;
    uint32_t first_member, next;
} node;

static bool merge_stratum(tl_merger *g, uint32_t row, tl_stratum *s, uint32_t *parent)
{
    const tl_match *m = &g->match;
    tl_versions v;
    tl_facts merged;
    find_versions(g, row, &v);
    if (!tl_merge_record(g, &v, &merged))
        return false;
    *s = merged.as.stratum;
    s->properties = merged.properties;
    s->extras = merged.extras;
    s->line = 0;
    *parent = merged.as.parent;
    /* A layer takes the id that only theirs has given it. */
    bool named = v.has[TL_OURS] && v.has[TL_THEIRS] && !s->id && v.of[TL_THEIRS].as.stratum.id;
    s->id = named ? v.of[TL_THEIRS].as.stratum.id : s->id;
    if (!v.has[TL_OURS] || named)
        adopt(g, s, !named);
    tl_stamp *stamps = tl_pool_alloc(m->ctx, m->pool, s->stamp_count, sizeof *stamps);
    for (size_t i = 0; stamps && i < s->stamp_count; i++) {
        stamps[i] = s->stamps[i];
        stamps[i].x += m->sides[merged.side].shift.x;
        stamps[i].y += m->sides[merged.side].shift.y;
        stamps[i].tile = tl_merged_tile(g, merged.side, stamps[i].tile);
    }
    return (s->stamps = stamps) != NULL;
}

/* Adds a list of nodes with their members, and counts them down in `left`. */
static bool add_nodes(tl_merger *g, node *nodes, uint32_t row, uint32_t depth, uint32_t *left)
{
    tl_context *ctx = g->match.ctx;
    tl_map *map = g->map;
    for (; row != TL_ABSENT; row = nodes[row].next, --*left) {
        tl_stratum *s = &nodes[row].stratum;
        bool tiles = s->kind == TL_TILE_LAYER;
        s->depth = depth;
        s->layer = tiles ? map->layer_count : 0;
        g->stratum_indices[row] = (uint32_t)map->stratum_count;
        const tl_side *from =
            &g->match
                 .sides[g->match.strata.rows[row].at[TL_OURS] != TL_ABSENT ? TL_OURS : TL_THEIRS];
        /* An editor's "Layer 2" may stand for no name. */
        const tl_stratum *own = latest(&g->match, row);
        const char *name =
            tiles && !strcmp(own->name, s->name) ? from->map->layers[own->layer].name : s->name;
        if ((tiles && !(tl_merge_plane(g, row) && tl_map_name_layer(ctx, map, s->layer, name))) ||
            !tl_map_add_stratum(ctx, map, s) ||
            !add_nodes(g, nodes, nodes[row].first_member, depth + 1, left))
            return false;
    }
    return true;
}

bool tl_merge_strata(tl_merger *g)
{
    const tl_match *m = &g->match;
    uint32_t top = m->strata.count; /* the row of a node that stands for the map */
    bool clash = false;
    const uint32_t *order = tl_merge_order(g, &m->strata, name_of, &clash);
    node *nodes = order ? tl_pool_alloc(m->ctx, m->pool, top + (size_t)1, sizeof *nodes) : NULL;
    uint32_t **tails =
        nodes ? tl_pool_alloc(m->ctx, m->pool, top + (size_t)1, sizeof *tails) : NULL;
    if (!tails ||
        (clash && !tl_note_conflict(g, (tl_box){0}, "both sides have reordered the layers")))
        return false;
    g->last_stratum_id = TL_MAX(tl_highest_extra(g, "nextlayerid"), 1) - 1;
    for (unsigned side = 0; side < TL_MOST_SIDES; side++)
        for (uint32_t i = 0; i < m->strata.counts[side]; i++)
            g->last_stratum_id = TL_MAX(g->last_stratum_id, m->sides[side].map->strata[i].id);
    for (uint32_t row = 0; row <= top; row++) {
        nodes[row].first_member = nodes[row].next = TL_ABSENT;
        tails[row] = &nodes[row].first_member;
    }
    uint32_t left = 0;
    for (const uint32_t *row = order; *row != TL_ABSENT; row++) {
        uint32_t parent = TL_ABSENT;
        if (g->strata[*row] == TL_DROPPED)
            continue;
        if (!merge_stratum(g, *row, &nodes[*row].stratum, &parent))
            return false;
        parent = parent == TL_ABSENT || g->strata[parent] == TL_DROPPED ? top : parent;
        *tails[parent] = *row;
        tails[parent] = &nodes[*row].next;
        left++;
    }
    if (!add_nodes(g, nodes, nodes[top].first_member, 0, &left))
        return false;
    if (left)
        g->hopeless = "each side has put a group into the one that the other has moved";
    return g->map->layer_count || tl_map_push_layer(m->ctx, g->map, NULL);
}

/* Merging three versions of a value. Members of objects are paired by key, and those of lists by
 * their ids. */
#include "ldtk/merge.h"

/* Where a value is, for messages. */
typedef struct trail {
    const struct trail *outer;
    tl_span key;
    const tl_span *holders; /* the versions of the object or list that has it */
} trail;

/* The versions of a member of an object or a list. */
typedef struct {
    tl_member sides[TL_MOST_SIDES];
    tl_span gap;   /* before it, with the comma */
    uint32_t next; /* in the merged order, plus 1 */
    bool placed;
} item;

typedef struct {
    tl_intern ids;
    tl_buffer items;
    tl_buffer orders[TL_MOST_SIDES]; /* of each side: the numbers of its items */
    tl_span head, gap, tail;         /* the punctuation before, between and after the members */
    uint32_t first;                  /* in the merged order, plus 1 */
} pairing;

static void pairing_free(pairing *p)
{
    tl_intern_free(&p->ids);
    TL_FREE_BUFFERS(&p->items, &p->orders[0], &p->orders[1], &p->orders[2]);
}

static tl_span name_of(tl_span object)
{
    const tl_span name = tl_span_get(object, "identifier");
    return name.start ? name : tl_span_get(object, "__identifier");
}

/* As in: "Cave", "Walls", intGridCsv. */
static tl_hint describe(const trail *t, bool with_key)
{
    if (!t)
        return tl_phrase("%s", with_key ? "the file" : "");
    const tl_span name = name_of(t->holders[TL_OURS]);
    const bool named = tl_span_opens(name, '"');
    const tl_span key = t->key.start || !t->outer ? t->key : t->outer->key;
    return tl_phrase("%.200s%.*s%s%.*s", describe(t->outer, false).text,
                     named ? (int)TL_MIN(tl_span_size(name), 60) : 0, named ? name.start : "",
                     named ? ", " : "", with_key ? (int)TL_MIN(tl_span_size(key), 40) : 0,
                     key.start ? key.start : "");
}

static bool keep_ours(tl_ldtk_merger *g, const trail *t, const tl_span v[], const char *why)
{
    const tl_span name = name_of(v[v[TL_OURS].start ? TL_OURS : TL_THEIRS]);
    tl_ldtk_conflict(g, "%s%s%.*s: %s", describe(t, true).text, name.start ? " " : "",
                     (int)TL_MIN(tl_span_size(name), 60), name.start ? name.start : "", why);
    tl_put_span(g->out, v[TL_OURS]);
    return true;
}

/* The side whose version is the result, or -1 if both have changed it. */
static int winner(const tl_span v[])
{
    if (tl_span_same(v[TL_BASE], v[TL_THEIRS]) || tl_span_same(v[TL_OURS], v[TL_THEIRS]))
        return TL_OURS;
    return tl_span_same(v[TL_BASE], v[TL_OURS]) ? TL_THEIRS : -1;
}

/* What tells a member of a list from the others. */
static tl_span id_of(const trail *t, tl_span value)
{
    static const char *const sets[] = {"tags",         "flags",        "optionalRules",
                                       "requiredTags", "excludedTags", NULL};
    static const char *const keys[] = {"iid",  "uid",         "defUid", "entityIid", "levelIid",
                                       "iids", "enumValueId", "tileId", "value",     "identifier"};
    if (t && tl_span_is_any(t->key, sets))
        return value;
    /* The values of an enum. */
    tl_span id = t && tl_span_is(t->key, "values") ? tl_span_get(value, "id") : (tl_span){0};
    /* A level has one layer for each definition, whichever side has made that. */
    if (t && tl_span_is(t->key, "layerInstances"))
        id = tl_span_get(value, "layerDefUid");
    for (size_t i = 0; !id.start && i < TL_COUNT(keys); i++)
        id = tl_span_get(value, keys[i]);
    return tl_span_opens(id, '{') ? tl_span_get(id, "entityIid") : id;
}

/* Tiles that were put by hand are paired by cell, and all of one cell count as one member. */
static bool next_member(const trail *t, tl_span holder, tl_member *m, tl_span *id)
{
    if (!tl_span_next(holder, m))
        return false;
    if (m->key.start || !t || !tl_span_is(t->key, "gridTiles")) {
        *id = m->key.start ? m->key : id_of(t, m->value);
        return true;
    }
    *id = tl_span_get(m->value, "px");
    for (tl_member next = *m;
         tl_span_next(holder, &next) && tl_span_same(tl_span_get(next.value, "px"), *id);)
        m->value.end = next.value.end;
    return true;
}

static uint64_t print_of(tl_span id)
{
    uint64_t print = 0;
    if (!tl_span_opens(id, '['))
        return tl_hash(id.start, tl_span_size(id), 0);
    for (tl_member m = {0}; tl_span_next(id, &m);)
        print = tl_hash(m.value.start, tl_span_size(m.value), print);
    return print;
}

/* Clears `sound` if a member has no id, or one that another has. */
static bool add_side(tl_context *ctx, pairing *p, const trail *t, tl_span holder, int side,
                     bool *sound)
{
    const char *before = NULL;
    tl_span id = {0};
    for (tl_member m = {0}; *sound && next_member(t, holder, &m, &id); before = m.value.end) {
        uint32_t number = 0;
        if (!tl_intern_add(ctx, &p->ids, &(uint64_t){print_of(id)}, &number) ||
            !tl_buffer_pad(ctx, &p->items, p->ids.count * sizeof(item)) ||
            !tl_buffer_add(ctx, &p->orders[side], &number, sizeof number))
            return false;
        item *it = &TL_ITEM(p->items, item, number);
        *sound = id.start && !it->sides[side].start;
        it->sides[side] = m;
        if (before && side == TL_OURS)
            it->gap = (tl_span){before, m.start};
        if (before && !p->gap.start)
            p->gap = (tl_span){before, m.start};
        if (!p->head.start)
            p->head = (tl_span){holder.start, m.start};
    }
    if (before && !p->tail.start)
        p->tail = (tl_span){before, holder.end};
    return true;
}

/* Whether two sides have the members that all three share in the same order. */
static bool same_order(const pairing *p, int first, int second)
{
    const tl_buffer *orders[] = {&p->orders[first], &p->orders[second]};
    for (size_t at[2] = {0};; at[0]++, at[1]++) {
        for (int i = 0; i < 2; i++) {
            for (; at[i] < TL_ITEMS(*orders[i], uint32_t); at[i]++) {
                const tl_member *m =
                    TL_ITEM(p->items, item, TL_ITEM(*orders[i], uint32_t, at[i])).sides;
                if (m[TL_BASE].start && m[TL_OURS].start && m[TL_THEIRS].start)
                    break;
            }
            if (at[i] == TL_ITEMS(*orders[i], uint32_t))
                return true;
        }
        if (TL_ITEM(*orders[0], uint32_t, at[0]) != TL_ITEM(*orders[1], uint32_t, at[1]))
            return false;
    }
}

/* Each member that has no place yet follows the one before it, and what only the other side has
 * put there. */
static void place_side(pairing *p, int side)
{
    item *items = p->items.data;
    uint32_t *link = &p->first;
    for (size_t i = 0; i < TL_ITEMS(p->orders[side], uint32_t); i++) {
        const uint32_t number = TL_ITEM(p->orders[side], uint32_t, i);
        if (!items[number].placed) {
            while (*link && !items[*link - 1].sides[side].start)
                link = &items[*link - 1].next;
            items[number].next = *link;
            items[number].placed = true;
            *link = number + 1;
        }
        link = &items[number].next;
    }
}

static bool merge_value(tl_ldtk_merger *g, const trail *t, const tl_span v[]);

static bool put_members(tl_ldtk_merger *g, const trail *t, const tl_span holders[],
                        const pairing *p)
{
    bool any = false;
    for (uint32_t number = p->first; number; number = TL_ITEM(p->items, item, number - 1).next) {
        const item *it = &TL_ITEM(p->items, item, number - 1);
        const tl_span v[] = {it->sides[0].value, it->sides[1].value, it->sides[2].value};
        const tl_member *m = &it->sides[v[TL_OURS].start ? TL_OURS : TL_THEIRS];
        const trail inner = {t, m->key, holders};
        const int side = v[TL_OURS].start && v[TL_THEIRS].start ? TL_OURS : winner(v);
        if (side < 0 && !v[TL_OURS].start)
            keep_ours(g, &inner, v, "ours has deleted this, and theirs has changed it");
        if (!v[side < 0 ? TL_OURS : side].start)
            continue;
        if (any && !it->gap.start && !p->gap.start) {
            tl_puts(g->out, ",");
            tl_put_span(g->out, (tl_span){p->head.start + 1, p->head.end});
        }
        tl_put_span(g->out, !any ? p->head : it->gap.start ? it->gap : p->gap);
        tl_put_span(g->out, (tl_span){m->start, m->value.start});
        if (!merge_value(g, &inner, v))
            return false;
        any = true;
    }
    if (any)
        tl_put_span(g->out, p->tail);
    else
        tl_puts(g->out, tl_span_opens(holders[TL_OURS], '[') ? "[]" : "{}");
    return true;
}

static bool merge_members(tl_ldtk_merger *g, const trail *t, const tl_span v[])
{
    TL_OWNED(pairing) p = {{.key_size = sizeof(uint64_t)}};
    bool sound = true;
    /* Ours comes first, since its punctuation is to stay. */
    for (int i = 0; i < TL_MOST_SIDES; i++) {
        const int side = (TL_OURS + i) % TL_MOST_SIDES;
        if (!add_side(g->ctx, &p, t, v[side], side, &sound))
            return false;
    }
    if (!sound)
        return keep_ours(g, t, v, "both sides have changed this");
    const bool follow_theirs = tl_span_opens(v[TL_OURS], '[') &&
                               !same_order(&p, TL_BASE, TL_THEIRS) &&
                               !same_order(&p, TL_OURS, TL_THEIRS);
    const bool disputed = follow_theirs && !same_order(&p, TL_BASE, TL_OURS);
    if (disputed)
        tl_ldtk_conflict(g, "%s: both sides have changed the order", describe(t, true).text);
    place_side(&p, follow_theirs && !disputed ? TL_THEIRS : TL_OURS);
    place_side(&p, follow_theirs && !disputed ? TL_OURS : TL_THEIRS);
    return put_members(g, t, v, &p);
}

static bool merge_cells(tl_ldtk_merger *g, const trail *t, const tl_span v[])
{
    TL_OWNED(tl_patches) patches = {0};
    tl_member m[TL_MOST_SIDES] = {0};
    int64_t width = 0;
    int64_t first = 0;
    size_t clashes = 0;
    if (!tl_patches_open(g->ctx, &patches))
        return false;
    for (int64_t cell = 0;; cell++) {
        int count = 0;
        for (int side = 0; side < TL_MOST_SIDES; side++)
            count += tl_span_next(v[side], &m[side]);
        if (!count)
            break;
        if (count < TL_MOST_SIDES)
            return keep_ours(g, t, v, "both sides have changed this");
        const int side = winner((tl_span[]){m[0].value, m[1].value, m[2].value});
        if (side == TL_THEIRS)
            tl_put_span(tl_patch(&patches, m[TL_OURS].value), m[TL_THEIRS].value);
        if (side < 0 && !clashes++)
            first = cell;
    }
    (void)tl_span_int(tl_span_get(t->holders[TL_OURS], "__cWid"), &width);
    if (clashes)
        tl_ldtk_conflict(g, "%sboth sides have changed %zu cell%s, from %lld,%lld",
                         describe(t, false).text, clashes, TL_PLURAL(clashes),
                         (long long)(first % TL_MAX(width, 1)),
                         (long long)(first / TL_MAX(width, 1)));
    return tl_put_patched(g->out, v[TL_OURS], &patches);
}

static bool has_changed(const tl_span v[], int side, const char *const *keys)
{
    while (*keys && tl_span_same(tl_span_get(v[TL_BASE], *keys), tl_span_get(v[side], *keys)))
        keys++;
    return *keys != NULL;
}

uint64_t tl_ldtk_print_of_entities(tl_span level)
{
    const tl_span layers = tl_span_get(level, "layerInstances");
    uint64_t print = 0;
    for (tl_member m = {0}; tl_span_next(layers, &m);) {
        const tl_span list = tl_span_get(m.value, "entityInstances");
        if (tl_span_next(list, &(tl_member){0}))
            print = tl_hash(list.start, tl_span_size(list), print);
    }
    return print;
}

/* Why the members of a level or a layer cannot be merged one by one; or NULL. The sizes that
 * could be followed are equal by now. Each entity states its place in the world. */
static const char *find_obstacle(const tl_span v[])
{
    static const char *const sizes[] = {"pxWid",     "pxHei",     "__cWid", "__cHei",
                                        "pxOffsetX", "pxOffsetY", NULL};
    static const char *const contents[] = {"layerInstances", "intGridCsv", "gridTiles",
                                           "entityInstances", NULL};
    static const char *const places[] = {"worldX", "worldY", NULL};
    if (tl_span_get(v[TL_OURS], "realEditorValues").start)
        return "both sides have changed this";
    for (int side = TL_OURS; v[TL_BASE].start && side <= TL_THEIRS; side++) {
        const int other = TL_OURS + TL_THEIRS - side;
        if (has_changed(v, side, sizes) && has_changed(v, other, contents))
            return "one side has resized this, and the other has changed what is in it";
        if (has_changed(v, side, places) && !has_changed(v, other, places) &&
            tl_ldtk_print_of_entities(v[TL_BASE]) != tl_ldtk_print_of_entities(v[other]))
            return "one side has moved this, and the other has changed its entities";
    }
    return NULL;
}

static bool merge_object(tl_ldtk_merger *g, const trail *t, const tl_span v[])
{
    const char *obstacle = find_obstacle(v);
    const tl_span iid = tl_span_get(v[TL_OURS], "iid");
    if (obstacle)
        return keep_ours(g, t, v, obstacle);
    return (!tl_span_opens(tl_span_get(v[TL_OURS], "layerInstances"), '[') ||
            tl_buffer_add(g->ctx, &g->shared_levels, &iid, sizeof iid)) &&
           merge_members(g, t, v);
}

static bool merge_value(tl_ldtk_merger *g, const trail *t, const tl_span v[])
{
    const tl_span key = t ? t->key : (tl_span){0};
    int side = winner(v);
    int64_t uids[2];
    if (side < 0 && tl_span_is(key, "autoLayerTiles"))
        side = TL_OURS;
    if (side < 0 && tl_span_is(key, "nextUid") && tl_span_int(v[TL_OURS], &uids[0]) &&
        tl_span_int(v[TL_THEIRS], &uids[1]))
        side = uids[0] > uids[1] ? TL_OURS : TL_THEIRS;
    if (side >= 0) {
        tl_put_span(g->out, v[side]);
        return true;
    }
    if (!v[TL_THEIRS].start)
        return keep_ours(g, t, v, "theirs has deleted this, and ours has changed it");
    if (t && t->outer && tl_span_is(t->outer->key, "gridTiles")) {
        const tl_span at = tl_span_get(v[TL_OURS], "px");
        return keep_ours(g, t, v,
                         tl_phrase("both sides have changed the tiles at the pixel %.*s",
                                   (int)TL_MIN(tl_span_size(at), 40), at.start)
                             .text);
    }
    if (tl_span_opens(v[TL_OURS], '{') && tl_span_opens(v[TL_THEIRS], '{'))
        return merge_object(g, t, v);
    if (t && tl_span_opens(v[TL_OURS], '[') && tl_span_opens(v[TL_THEIRS], '['))
        return tl_span_is(key, "intGridCsv") ? merge_cells(g, t, v) : merge_members(g, t, v);
    return keep_ours(g, t, v, "both sides have changed this");
}

bool tl_ldtk_merge_text(tl_ldtk_merger *g)
{
    const tl_span v[] = {tl_ldtk_side(g, TL_BASE), tl_ldtk_side(g, TL_OURS),
                         tl_ldtk_side(g, TL_THEIRS)};
    const tl_span file = tl_input_span(&g->inputs[TL_OURS]);
    tl_put_span(g->out, (tl_span){file.start, v[TL_OURS].start});
    if (!merge_value(g, NULL, v))
        return false;
    tl_put_span(g->out, (tl_span){v[TL_OURS].end, file.end});
    return true;
}

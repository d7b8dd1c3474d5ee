/* Merging objects, and giving new ids to those of theirs that have one of ours. */
#include "diff/merge.h"

static void find_versions(tl_merger *g, uint32_t number, tl_versions *v)
{
    tl_roster_row row = g->match.objects.rows[number];
    bool shaped = tl_row_is_shaped(&g->match, row);
    static const unsigned weakest_first[] = {TL_BASE, TL_THEIRS, TL_OURS};
    for (unsigned i = 0; i < TL_MOST_SIDES; i++) {
        unsigned side = weakest_first[i];
        if (!(v->has[side] = row.at[side] != TL_ABSENT))
            continue;
        tl_object_facts(&g->match, side, row.at[side], shaped, &v->of[side]);
        const tl_object *object = &v->of[side].as.object;
        v->kind = object->kind;
        v->name = object->name;
        v->place = tl_box_moved((tl_box){0, 0, 1, 1}, object->x, object->y);
    }
}

/* Whether a side has added or changed the object. */
static bool is_changed(const tl_versions *v, unsigned side)
{
    return v->has[side] && !(v->has[TL_BASE] && tl_same_record(v->of, &v->of[side]));
}

static tl_box new_place(const tl_versions *v, unsigned side)
{
    const tl_facts *r = &v->of[side];
    bool placed = v->has[side] && !v->has[TL_BASE];
    for (size_t i = 0; v->has[side] && v->has[TL_BASE] && i < r->count; i++)
        placed |= r->facts[i].field->flags & (TL_ACROSS | TL_DOWN) && !tl_same_fact(v->of, r, i);
    return placed ? tl_box_moved((tl_box){0, 0, 1, 1}, r->as.object.x, r->as.object.y)
                  : (tl_box){0};
}

tl_box tl_new_place(tl_merger *g, uint32_t row, unsigned side)
{
    tl_versions v;
    find_versions(g, row, &v);
    return new_place(&v, side);
}

static const tl_shape *shape_at(const tl_match *m, uint32_t row, unsigned side)
{
    uint32_t index = m->objects.rows[row].at[side];
    return index == TL_ABSENT ? NULL : m->sides[side].map->objects[index].shape;
}

/* The row of an object's layer on a side, or TL_ABSENT. */
static uint32_t layer_at(const tl_match *m, uint32_t row, unsigned side)
{
    const tl_shape *shape = m->plain ? NULL : shape_at(m, row, side);
    return shape ? m->strata.row_of[side][shape->stratum] : TL_ABSENT;
}

/* Adds the kinds of the objects that only one side has added. */
static bool list_new_kinds(const tl_match *m, tl_intern *kinds)
{
    uint32_t number = 0;
    for (uint32_t row = m->objects.counts[TL_BASE]; row < m->objects.count; row++) {
        const uint32_t *at = m->objects.rows[row].at;
        unsigned side = at[TL_OURS] == TL_ABSENT ? TL_THEIRS : TL_OURS;
        uint64_t kind = tl_hash_text(m->sides[side].map->objects[at[side]].kind, 0);
        if (at[TL_OURS + TL_THEIRS - side] == TL_ABSENT &&
            !tl_intern_add(m->ctx, kinds, &kind, &number))
            return false;
    }
    return true;
}

/* The identity that an object gets in the merge, if `side` does not know it by that; else 0. */
static uint64_t identity_new_to(const tl_match *m, uint32_t row, unsigned side)
{
    const tl_object *of[TL_MOST_SIDES];
    for (unsigned i = 0; i < TL_MOST_SIDES; i++) {
        uint32_t index = m->objects.rows[row].at[i];
        of[i] = index == TL_ABSENT ? NULL : &m->sides[i].map->objects[index];
    }
    const tl_object *own = of[side];
    const tl_object *other = of[TL_OURS + TL_THEIRS - side];
    if (!other || !own != !of[TL_BASE])
        return 0;
    if (!own)
        return tl_identity_of(m, other->kind, other);
    const char *kind = strcmp(own->kind, of[TL_BASE]->kind) != 0 ? own->kind : other->kind;
    const tl_object *named = strcmp(own->name, of[TL_BASE]->name) != 0 ? own : other;
    return strcmp(kind, own->kind) != 0 || strcmp(named->name, own->name) != 0
               ? tl_identity_of(m, kind, named)
               : 0;
}

/* Adds the identities that only ours has given. */
static bool list_new_identities(const tl_match *m, tl_intern *identities)
{
    bool ok = true;
    for (uint32_t row = 0, number = 0; ok && row < m->objects.count; row++) {
        uint64_t identity = identity_new_to(m, row, TL_THEIRS);
        ok = !identity || identity_new_to(m, row, TL_OURS) ||
             tl_intern_add(m->ctx, identities, &identity, &number);
    }
    return ok;
}

/* Why it is not certain what becomes of an object; or NULL. */
static const char *find_doubt(const tl_merger *g, uint32_t row, const tl_versions *v,
                              const tl_intern *new_kinds)
{
    const tl_match *m = &g->match;
    bool both = v->has[TL_OURS] && v->has[TL_THEIRS];
    if (!v->has[TL_BASE])
        return both && !tl_same_record(&v->of[TL_OURS], &v->of[TL_THEIRS])
                   ? "both sides have added one, and they differ"
                   : NULL;
    bool agreed =
        both ? m->objects.doubts[row] && tl_same_record(&v->of[TL_OURS], &v->of[TL_THEIRS])
             : !v->has[TL_OURS] && !v->has[TL_THEIRS] && tl_is_doubted(&m->objects, row, TL_OURS) &&
                   tl_is_doubted(&m->objects, row, TL_THEIRS);
    for (unsigned side = TL_OURS; !agreed && side <= TL_THEIRS; side++)
        if (tl_is_doubted(&m->objects, row, TL_OURS + TL_THEIRS - side) &&
            (!v->has[side] || is_changed(v, side)))
            return "one side has changed or removed it, and nothing tells which object it is on "
                   "the other";
    /* Without an id, one that is both moved and edited looks like a removed one and a new one. */
    const tl_shape *shape = shape_at(m, row, TL_BASE);
    uint32_t number = 0;
    bool known =
        shape &&
        (*shape->uid ||
         (tl_id_decides(&m->sides->object_ids, &m->sides[TL_OURS].object_ids, shape->id) &&
          tl_id_decides(&m->sides->object_ids, &m->sides[TL_THEIRS].object_ids, shape->id)));
    return !v->has[TL_OURS] && !v->has[TL_THEIRS] && !known &&
                   tl_intern_find(new_kinds, &(uint64_t){tl_hash_text(v->kind, 0)}, &number)
               ? "it is gone on both sides, but a new one of its kind may be it, moved and changed"
               : NULL;
}

/* Notes a conflict if a resize leaves no certain place for where a side has put an object. */
static bool check_place(tl_merger *g, const tl_versions *v)
{
    tl_box moved = new_place(v, g->follower);
    tl_box theirs = new_place(v, TL_THEIRS);
    if (!tl_box_empty(moved) && tl_is_adrift(g, moved.left, moved.top))
        return tl_note_about(
            g, v,
            g->shifted ? "one side has shifted the map, and nothing tells where it now belongs"
                       : "one side has resized the map, and nothing tells where it now belongs");
    return tl_box_empty(theirs) || tl_holds_cell(g->box, theirs.left, theirs.top) ||
           !tl_holds_cell(g->match.sides[TL_THEIRS].box, theirs.left, theirs.top) ||
           tl_note_about(g, v, "theirs has put it where ours has cut the map off");
}

bool tl_decide_objects(tl_merger *g, bool *touched_strata)
{
    const tl_match *m = &g->match;
    tl_versions v;
    TL_OWNED(tl_intern) new_kinds = {.key_size = sizeof(uint64_t)};
    TL_OWNED(tl_intern) taken = {.key_size = sizeof(uint64_t)};
    if (!list_new_kinds(m, &new_kinds) || !list_new_identities(m, &taken))
        return false;
    for (uint32_t row = 0; row < m->objects.count; row++) {
        unsigned keeper = tl_lone_keeper(m->objects.rows[row]);
        bool changes[TL_MOST_SIDES] = {0};
        find_versions(g, row, &v);
        for (unsigned side = TL_OURS; side <= TL_THEIRS; side++) {
            uint32_t layer = layer_at(m, row, side);
            bool at_risk = layer != TL_ABSENT &&
                           (tl_lone_keeper(m->strata.rows[layer]) ||
                            tl_is_doubted(&m->strata, layer, TL_OURS + TL_THEIRS - side));
            changes[side] = (at_risk || side == keeper) && is_changed(&v, side);
            if (at_risk)
                touched_strata[layer] |= changes[side];
        }
        const char *doubt = find_doubt(g, row, &v, &new_kinds);
        uint32_t number = 0;
        if (!doubt && taken.count &&
            tl_intern_find(&taken, &(uint64_t){identity_new_to(m, row, TL_OURS)}, &number)) {
            doubt = "each side has given this name to another object";
            v.name = v.of[TL_THEIRS].as.object.name;
        }
        if (doubt)
            g->objects[row] = v.has[TL_OURS] ? TL_RESCUED : TL_DROPPED;
        if (!(doubt ? tl_note_about(g, &v, doubt)
                    : tl_decide(g, &v, changes[keeper], &g->objects[row]) && check_place(g, &v)))
            return false;
    }
    return true;
}

bool tl_number_objects(tl_merger *g)
{
    const tl_match *m = &g->match;
    g->last_object_id = TL_MAX(tl_highest_extra(g, "nextobjectid"), 1) - 1;
    for (uint32_t row = 0; row < m->objects.count; row++)
        for (unsigned side = 0; side < TL_MOST_SIDES; side++)
            if (shape_at(m, row, side))
                g->last_object_id = TL_MAX(g->last_object_id, shape_at(m, row, side)->id);
    for (uint32_t row = 0; row < m->objects.count; row++) {
        unsigned side = m->objects.rows[row].at[TL_OURS] != TL_ABSENT ? TL_OURS : TL_THEIRS;
        uint32_t layer = layer_at(m, row, side);
        if (layer != TL_ABSENT && g->strata[layer] == TL_RESCUED && g->objects[row] == TL_DROPPED)
            g->objects[row] = TL_RESCUED;
        if (layer != TL_ABSENT && g->strata[layer] == TL_DROPPED && side == TL_THEIRS)
            g->objects[row] = TL_DROPPED;
        const tl_shape *shape = shape_at(m, row, side);
        if (!shape || g->objects[row] == TL_DROPPED)
            continue;
        /* Theirs may have given it its first id, or mended one that stood twice. */
        const tl_shape *base = shape_at(m, row, TL_BASE);
        const tl_shape *theirs = shape_at(m, row, TL_THEIRS);
        if (base && theirs && base->id == shape->id && theirs->id && theirs->id != base->id &&
            g->objects[row] == TL_KEPT) {
            side = TL_THEIRS;
            shape = theirs;
        }
        bool taken = side == TL_THEIRS && tl_match_object_row(m, TL_OURS, shape->id) != TL_ABSENT;
        g->object_ids[row] = taken ? ++g->last_object_id : shape->id;
    }
    return g->last_object_id < INT32_MAX - TL_MOST_CONFLICTS ||
           tl_fail(m->ctx, tl_in(g->map->source),
                   "the objects' ids are near the limit of %d; lower them", INT32_MAX);
}

static bool merge_object(tl_merger *g, uint32_t row)
{
    const tl_match *m = &g->match;
    tl_versions v;
    tl_facts merged;
    find_versions(g, row, &v);
    if (g->objects[row] == TL_RESCUED)
        v.has[TL_THEIRS] = false;
    if (!tl_merge_record(g, &v, &merged))
        return false;
    tl_object *object = &merged.as.object;
    tl_shape *shape = &merged.as.shape;
    bool shaped = tl_row_is_shaped(m, m->objects.rows[row]);
    object->properties = merged.properties.items;
    object->property_count = merged.properties.count;
    object->x = (int32_t)(object->x - g->box.left);
    object->y = (int32_t)(object->y - g->box.top);
    object->line = 0;
    object->shape = shaped ? shape : NULL;
    if (!shaped)
        return tl_map_add_object(m->ctx, g->map, object);
    if (g->strata[shape->stratum] == TL_DROPPED)
        shape->stratum = layer_at(m, row, TL_OURS);
    if (g->strata[shape->stratum] == TL_DROPPED) {
        g->hopeless = "each side has removed the layer on which the other has an object";
        return true;
    }
    if (v.has[TL_BASE] && v.has[TL_OURS] && v.has[TL_THEIRS]) {
        uint32_t base = v.of[TL_BASE].as.shape.inherits;
        shape->inherits =
            base ^ ((base ^ shape->inherits) | (base ^ v.of[TL_THEIRS].as.shape.inherits));
    }
    shape->id = g->object_ids[row];
    shape->stratum = g->stratum_indices[shape->stratum];
    shape->tile = tl_merged_tile(g, merged.side, shape->tile);
    shape->extras = merged.extras;
    if (tl_is_placed_by_level(shape) && v.has[TL_THEIRS] &&
        shape->x == v.of[TL_THEIRS].as.shape.x && shape->y == v.of[TL_THEIRS].as.shape.y) {
        object->x = (int32_t)(v.of[TL_THEIRS].as.object.x - g->box.left);
        object->y = (int32_t)(v.of[TL_THEIRS].as.object.y - g->box.top);
    }
    return (tl_is_placed_by_level(shape) || tl_place_object(m->ctx, g->map, object)) &&
           tl_map_add_object(m->ctx, g->map, object);
}

/* The index in the result of the layer on which an object ends, which merge_object finds too. */
static uint32_t final_layer(const tl_merger *g, uint32_t row, uint32_t *layer)
{
    const tl_match *m = &g->match;
    uint32_t theirs = layer_at(m, row, TL_THEIRS);
    *layer = layer_at(m, row, TL_OURS);
    if (*layer == TL_ABSENT || (*layer == layer_at(m, row, TL_BASE) && theirs != TL_ABSENT &&
                                g->objects[row] == TL_KEPT && g->strata[theirs] != TL_DROPPED))
        *layer = theirs;
    return *layer == TL_ABSENT ? 0 : g->stratum_indices[*layer];
}

/* Each layer has an order of its own, so each gets a roster of the objects that end on it. A side
 * that has an object on another layer says nothing about its order. */
static tl_roster *split_by_layer(tl_merger *g, size_t count)
{
    const tl_match *m = &g->match;
    const tl_roster *all = &m->objects;
    tl_roster *lists = tl_pool_alloc(m->ctx, m->pool, count, sizeof *lists);
    tl_roster_row *rows = tl_pool_alloc(m->ctx, m->pool, all->count, sizeof *rows);
    uint32_t *room = tl_pool_alloc(m->ctx, m->pool, all->count, TL_MOST_SIDES * sizeof *room);
    uint32_t layer = 0;
    if (!lists || !rows || !room)
        return NULL;
    memset(rows, 255, all->count * sizeof *rows);
    for (uint32_t row = 0; row < all->count; row++)
        lists[final_layer(g, row, &layer)].count++;
    for (tl_roster *list = lists; list < lists + count; list++) {
        list->rows = rows;
        for (unsigned side = 0; side < TL_MOST_SIDES; side++, room += list->count)
            list->row_of[side] = room;
    }
    for (unsigned side = 0; side < TL_MOST_SIDES; side++) {
        for (uint32_t i = 0; i < all->counts[side]; i++) {
            uint32_t row = all->row_of[side][i];
            tl_roster *list = &lists[final_layer(g, row, &layer)];
            if (g->objects[row] != TL_DROPPED && layer == layer_at(m, row, side))
                list->row_of[side][rows[row].at[side] = list->counts[side]++] = row;
        }
    }
    return lists;
}

bool tl_merge_objects(tl_merger *g)
{
    size_t count = TL_MAX(g->map->stratum_count, 1);
    const tl_roster *lists = split_by_layer(g, count);
    for (size_t i = 0; lists && i < count; i++) {
        bool clash = false;
        const uint32_t *order = tl_merge_order(g, &lists[i], NULL, &clash);
        if (!order || (clash && !tl_note_conflict(g, (tl_box){0},
                                                  "both sides have reordered the objects%s%s%s",
                                                  g->match.plain ? "" : " of \"",
                                                  g->match.plain ? "" : g->map->strata[i].name,
                                                  g->match.plain ? "" : "\"")))
            return false;
        for (const uint32_t *row = order; *row != TL_ABSENT; row++)
            if (!merge_object(g, *row))
                return false;
    }
    return lists != NULL;
}

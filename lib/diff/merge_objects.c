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

bool tl_objects_changed(tl_merger *g, unsigned side)
{
    tl_versions v;
    for (uint32_t row = 0; row < g->match.objects.count; row++) {
        find_versions(g, row, &v);
        if (is_changed(&v, side) || (v.has[TL_BASE] && !v.has[side]))
            return true;
    }
    return false;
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

bool tl_decide_objects(tl_merger *g, bool *touched_strata)
{
    const tl_match *m = &g->match;
    tl_versions v;
    for (uint32_t row = 0; row < m->objects.count; row++) {
        unsigned keeper = tl_lone_keeper(m->objects.rows[row]);
        bool changes[TL_MOST_SIDES] = {0};
        find_versions(g, row, &v);
        for (unsigned side = TL_OURS; side <= TL_THEIRS; side++) {
            uint32_t layer = layer_at(m, row, side);
            bool removed = layer != TL_ABSENT && tl_lone_keeper(m->strata.rows[layer]);
            changes[side] = (removed || side == keeper) && is_changed(&v, side);
            if (removed)
                touched_strata[layer] |= changes[side];
        }
        if (!tl_decide(g, &v, changes[keeper], &g->objects[row]))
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

bool tl_merge_objects(tl_merger *g)
{
    bool clash = false; /* in the order of objects, which is not worth a conflict */
    const uint32_t *order = tl_merge_order(g, &g->match.objects, NULL, &clash);
    for (const uint32_t *row = order; row && *row != TL_ABSENT; row++)
        if (g->objects[*row] != TL_DROPPED && !merge_object(g, *row))
            return false;
    return order != NULL;
}

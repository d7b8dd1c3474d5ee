/* Which object is which. */
#include "diff/pairing.h"

enum {
    BY_UID,
    BY_ID,
    BY_ID_AND_ALL,
    BY_ALL,
    BY_ALL_BUT_PLACE,
    BY_NAME_AND_CELL,
    BY_NAME,
    BY_CELL,
    BY_ID_AND_KIND, /* for ids that do not last, or stand twice */
    ROUNDS
};

static const tl_object *object_of(const tl_match *m, unsigned side, uint32_t index)
{
    return &m->sides[side].map->objects[index];
}

static const char *uid_of(const tl_match *m, const tl_object *object)
{
    return object->shape && !m->plain ? object->shape->uid : "";
}

static uint64_t hash_object(tl_match *m, unsigned side, uint32_t index, bool with_place)
{
    tl_facts r;
    tl_object_facts(m, side, index, object_of(m, side, index)->shape && !m->plain, &r);
    uint64_t hash = tl_hash_properties(r.properties, tl_hash_properties(r.extras, 1));
    for (const tl_fact *f = r.facts; f < r.facts + r.count; f++)
        if (with_place || !(f->field->flags & (TL_ACROSS | TL_DOWN)))
            hash = f->identity ? tl_hash_on(&f->identity, sizeof f->identity, hash)
                               : tl_hash_properties((tl_properties){&f->value, 1}, hash);
    return hash;
}

uint64_t tl_identity_of(const tl_match *m, const char *kind, const tl_object *named)
{
    if (!*named->name || (named->shape && named->shape->inherits & TL_INHERITS_NAME))
        return 0;
    uint64_t title = tl_hash_text(named->name, tl_hash_text(kind, 1));
    uint32_t number = 0;
    return tl_intern_find(&m->common_titles, &title, &number) ? 0 : title;
}

static bool list_common_titles(tl_match *m)
{
    TL_OWNED(tl_intern) seen = {.key_size = sizeof(uint64_t)};
    bool ok = true;
    m->common_titles.key_size = sizeof(uint64_t);
    for (uint32_t i = 0, number = 0; ok && tl_is_merging(m) && i < m->objects.counts[0]; i++) {
        const tl_object *object = object_of(m, 0, i);
        uint64_t title = tl_identity_of(m, object->kind, object);
        ok = !title ||
             tl_intern_add(m->ctx,
                           tl_intern_find(&seen, &title, &number) ? &m->common_titles : &seen,
                           &title, &number);
    }
    return ok;
}

static bool sign_of(const tl_round *r, unsigned side, uint32_t index, uint64_t *sign)
{
    tl_match *m = r->match;
    const tl_object *object = object_of(m, side, index);
    const char *uid = uid_of(m, object);
    uint32_t id = object->shape && !m->plain && !*uid ? object->shape->id : 0;
    bool decides =
        !r->from && tl_id_decides(&m->sides[r->from].object_ids, &m->sides[r->to].object_ids, id);
    int64_t cell[] = {object->x + m->sides[side].box.left, object->y + m->sides[side].box.top};
    if (r->round == BY_UID) {
        *sign = *uid ? tl_hash_text(uid, 1) : 0;
    } else if (r->round == BY_ID) {
        *sign = decides ? id : 0;
    } else if ((*uid || decides) && side == 0 && (tl_is_merging(m) || r->round > BY_ALL)) {
        *sign = 0; /* it is removed; only a comparison says that its like has another id */
    } else if (r->round == BY_ID_AND_ALL) {
        *sign = id ? hash_object(m, side, index, true) + id : 0;
    } else if (r->round <= BY_ALL_BUT_PLACE) {
        *sign = hash_object(m, side, index, r->round == BY_ALL);
    } else if (r->round == BY_ID_AND_KIND) {
        *sign = id ? tl_hash_text(object->kind, id) : 0;
    } else if (r->round != BY_NAME || *object->name) {
        /* Two that the sides have added under a name that many have are one only in one cell. */
        bool anywhere =
            r->round == BY_NAME && (!r->from || tl_identity_of(m, object->kind, object));
        *sign = tl_hash_text(object->kind, anywhere ? 1 : tl_hash(cell, sizeof cell, 0));
        *sign = r->round == BY_CELL ? *sign : tl_hash_text(object->name, *sign);
    }
    return true;
}

static bool same_title(const tl_object *a, const tl_object *b)
{
    return !strcmp(a->kind, b->kind) && !strcmp(a->name, b->name);
}

static bool fit(const tl_round *r, uint32_t from, uint32_t to)
{
    const tl_object *a = object_of(r->match, r->from, from);
    const tl_object *b = object_of(r->match, r->to, to);
    if (r->round <= BY_ID)
        return !strcmp(uid_of(r->match, a), uid_of(r->match, b));
    return r->round >= BY_CELL ? !strcmp(a->kind, b->kind) : same_title(a, b);
}

/* An id is in doubt if it now has another name and place, while the object that had it lives on
 * under another. Earlier merges, and programs that count afresh, do that. */
static bool doubt_ids(tl_match *m, unsigned side)
{
    TL_OWNED(tl_intern) all = {.key_size = sizeof(uint64_t)};
    const tl_box from = m->sides->box;
    const tl_box to = m->sides[side].box;
    uint32_t number = 0;
    for (uint32_t row = 0; row < m->objects.counts[0]; row++) {
        uint32_t index = m->objects.rows[row].at[side];
        const tl_object *was = object_of(m, 0, row);
        const tl_object *is = index == TL_ABSENT ? was : object_of(m, side, index);
        if (same_title(was, is) ||
            (was->x + from.left == is->x + to.left && was->y + from.top == is->y + to.top))
            continue;
        for (uint32_t i = all.count ? UINT32_MAX : 0; i < m->objects.counts[side]; i++)
            if (!tl_intern_add(m->ctx, &all, &(uint64_t){hash_object(m, side, i, true)}, &number))
                return false;
        if (tl_intern_find(&all, &(uint64_t){hash_object(m, 0, row, true)}, &number))
            m->objects.doubts[row] |= (uint8_t)(1U << side);
    }
    return true;
}

/* If a row of equal objects without ids moves on by one, all but one seem to have stayed. What
 * gives it away is that their order has changed, or that one is gone while another of the kind is
 * new. Then all of them are in doubt. */
static bool doubt_equals(tl_match *m, unsigned side)
{
    const uint32_t count = m->objects.counts[0];
    TL_OWNED(tl_intern) likes = {.key_size = sizeof(uint64_t)};
    /* By row, the number of its likeness plus one; by that, the latest index plus one, or
     * TL_ABSENT once they are out of order. */
    TL_FREED uint32_t *like_of = tl_alloc(m->ctx, 2 * (size_t)count + 1, sizeof *like_of);
    TL_OWNED(tl_intern) new_kinds = {.key_size = sizeof(uint64_t)};
    uint32_t number = 0;
    if (!like_of)
        return false;
    for (uint32_t i = 0; i < m->objects.counts[side]; i++)
        if (m->objects.row_of[side][i] == TL_ABSENT &&
            !tl_intern_add(m->ctx, &new_kinds,
                           &(uint64_t){tl_hash_text(object_of(m, side, i)->kind, 0)}, &number))
            return false;
    uint32_t *latest = like_of + count;
    for (uint32_t row = 0; row < count; row++) {
        const tl_object *object = object_of(m, 0, row);
        uint32_t index = m->objects.rows[row].at[side];
        if (*uid_of(m, object) ||
            (object->shape &&
             tl_id_decides(&m->sides->object_ids, &m->sides[side].object_ids, object->shape->id)))
            continue;
        if (!tl_intern_add(m->ctx, &likes, &(uint64_t){hash_object(m, 0, row, false)},
                           &like_of[row]))
            return false;
        uint32_t *last = &latest[++like_of[row]];
        if (index != TL_ABSENT)
            *last = index < *last ? TL_ABSENT : index + 1;
        else if (tl_intern_find(&new_kinds, &(uint64_t){tl_hash_text(object->kind, 0)}, &number))
            *last = TL_ABSENT;
    }
    for (uint32_t row = 0; row < count; row++)
        if (latest[like_of[row]] == TL_ABSENT)
            m->objects.doubts[row] |= (uint8_t)(1U << side);
    return true;
}

static bool finish(tl_match *m, unsigned side)
{
    return !tl_is_merging(m) || (doubt_ids(m, side) && doubt_equals(m, side));
}

bool tl_match_objects(tl_match *m)
{
    return list_common_titles(m) &&
           tl_fill_roster(m, &(tl_sort){&m->objects, sign_of, fit, finish, ROUNDS,
                                        .shared = 1 << BY_UID | 1 << BY_ID_AND_ALL | 1 << BY_ALL |
                                                  1 << BY_NAME,
                                        .weak = 1 << BY_ALL_BUT_PLACE | 1 << BY_NAME_AND_CELL |
                                                1 << BY_NAME | 1 << BY_CELL,
                                        .guesses = 1 << BY_ID_AND_KIND});
}

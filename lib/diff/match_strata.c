/* Which layer is which. */
#include "diff/pairing.h"

enum { BY_ID, BY_ALL, BY_NAME_AND_CONTENT, BY_CONTENT, BY_NAME, BY_PLACE, ROUNDS };

static const tl_stratum *stratum_of(const tl_match *m, unsigned side, uint32_t index)
{
    return &m->sides[side].map->strata[index];
}

/* A hash of what lies on a layer; 0 if that is too little to know it by. */
static uint64_t hash_content(const tl_map *map, uint32_t index)
{
    const tl_stratum *s = &map->strata[index];
    uint64_t hash = 0;
    if (s->kind == TL_TILE_LAYER) {
        const tl_layer *layer = &map->layers[s->layer];
        size_t size = tl_map_area(map) * layer->cell_bytes;
        return !*layer->cells && tl_run_length(layer->cells, size) == size
                   ? 0
                   : tl_hash(layer->cells, size, 0);
    }
    for (size_t i = 0; s->kind == TL_OBJECT_LAYER && i < map->object_count; i++) {
        const tl_object *o = &map->objects[i];
        if (o->shape && o->shape->stratum == index)
            hash = tl_hash_text(o->name, tl_hash_on((int32_t[]){o->x, o->y}, 8, hash));
    }
    return hash;
}

static bool sign_of(const tl_round *r, unsigned side, uint32_t index, uint64_t *sign)
{
    const tl_match *m = r->match;
    const tl_stratum *s = stratum_of(m, side, index);
    uint64_t kind = (uint64_t)(s->kind + 1) << 32;
    bool decides =
        !r->from && tl_id_decides(&m->sides[r->from].layer_ids, &m->sides[r->to].layer_ids, s->id);
    if (s->kind == TL_TILE_LAYER && !m->by_tile) { /* a code means something on its layer alone */
        *sign = r->round == BY_ID ? kind | s->layer : 0;
    } else if (r->round == BY_ID) {
        *sign = decides ? kind | s->id : 0;
    } else if (decides && side == r->from && (tl_is_merging(m) || r->round == BY_PLACE)) {
        *sign = 0; /* it is removed, whatever looks like it */
    } else if (r->round <= BY_NAME_AND_CONTENT) {
        *sign = tl_hash_text(s->name, kind ^ hash_content(m->sides[side].map, index)) +
                (r->round == BY_ALL ? index : 0);
    } else if (r->round == BY_CONTENT) {
        *sign = hash_content(m->sides[side].map, index);
    } else {
        *sign = r->round == BY_NAME ? tl_hash_text(s->name, kind)
                                    : (m->sides[side].traits.level ? 0 : kind | index);
    }
    return true;
}

static bool fit(const tl_round *r, uint32_t from, uint32_t to)
{
    const tl_stratum *a = stratum_of(r->match, r->from, from);
    const tl_stratum *b = stratum_of(r->match, r->to, to);
    return a->kind == b->kind && (r->round == BY_ID || r->round == BY_CONTENT ||
                                  r->round == BY_PLACE || !strcmp(a->name, b->name));
}

/* An id is in doubt if its layer lives on, name and content, under another id. Earlier merges, and
 * programs that count afresh, do that. */
static bool doubt_ids(tl_match *m, unsigned side)
{
    const tl_map *base = m->sides->map;
    const tl_map *map = m->sides[side].map;
    for (uint32_t row = 0; tl_is_merging(m) && m->by_tile && row < m->strata.counts[0]; row++) {
        uint32_t index = m->strata.rows[row].at[side];
        const char *name = base->strata[row].name;
        if (index == TL_ABSENT || !strcmp(name, map->strata[index].name))
            continue;
        uint64_t content = hash_content(base, row);
        if (!content || content == hash_content(map, index))
            continue;
        for (uint32_t i = 0; i < map->stratum_count; i++)
            if (!strcmp(name, map->strata[i].name) && content == hash_content(map, i))
                m->strata.doubts[row] |= (uint8_t)(1U << side);
    }
    return true;
}

bool tl_match_strata(tl_match *m)
{
    return tl_fill_roster(
        m, &(tl_sort){&m->strata, sign_of, fit, doubt_ids, ROUNDS,
                      .shared = 1 << BY_ID | 1 << BY_NAME_AND_CONTENT | 1 << BY_NAME,
                      .weak = 1 << BY_CONTENT | 1 << BY_NAME, .guesses = 1 << BY_PLACE});
}

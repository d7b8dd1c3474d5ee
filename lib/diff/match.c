/* Pairing the things of several sides. It goes in rounds, from the surest sign to the weakest: in
 * each, things that are still single and have the same sign are paired, in their order. */
#include "diff/facts.h"
#include "diff/planes.h"
#include "image/pixels.h"

/* Gives a thing's sign for a round, or leaves it 0 to sit the round out. */
typedef bool sign_of(tl_match *m, unsigned side, uint32_t index, unsigned round, uint64_t *sign);

typedef struct {
    tl_roster *roster;
    sign_of *sign;
    unsigned rounds;
    unsigned first_shared, end_shared; /* the rounds for things that two sides have both added */
} sort;

/* Pairs the rows that have `from` but not `to` with those things of `to` that have no row. */
static bool pair_round(tl_match *m, const sort *s, unsigned from, unsigned to, unsigned round)
{
    tl_roster *roster = s->roster;
    TL_OWNED(tl_intern) signs = {.key_size = sizeof(uint64_t)};
    TL_FREED uint32_t *heads = tl_alloc(m->ctx, 2 * (size_t)roster->count, sizeof *heads);
    uint32_t *next = heads ? heads + roster->count : NULL; /* both hold a row plus one */
    bool ok = heads != NULL;
    for (uint32_t row = roster->count; ok && row-- > (from ? roster->counts[0] : 0);) {
        const uint32_t *at = roster->rows[row].at;
        uint64_t sign = 0;
        uint32_t number = 0;
        if (at[from] == TL_ABSENT || at[to] != TL_ABSENT)
            continue;
        ok = s->sign(m, from, at[from], round, &sign) &&
             (!sign || tl_intern_add(m->ctx, &signs, &sign, &number));
        if (ok && sign) {
            next[row] = heads[number];
            heads[number] = row + 1;
        }
    }
    for (uint32_t i = 0; ok && signs.count && i < roster->counts[to]; i++) {
        uint64_t sign = 0;
        uint32_t number = 0;
        if (roster->row_of[to][i] != TL_ABSENT || !(ok = s->sign(m, to, i, round, &sign)) ||
            !tl_intern_find(&signs, &sign, &number) || !heads[number])
            continue;
        uint32_t row = roster->row_of[to][i] = heads[number] - 1;
        roster->rows[row].at[to] = i;
        heads[number] = next[row];
    }
    return ok;
}

static bool fill_roster(tl_match *m, const sort *s)
{
    tl_roster *roster = s->roster;
    size_t most = (size_t)roster->counts[0] + roster->counts[1] + roster->counts[2];
    bool ok = (roster->rows = tl_pool_alloc(m->ctx, m->pool, most, sizeof(tl_roster_row))) != NULL;
    for (unsigned side = 0; ok && side < m->count; side++) {
        uint32_t *row_of = roster->row_of[side] =
            tl_pool_alloc(m->ctx, m->pool, roster->counts[side], sizeof *row_of);
        if (!row_of)
            return false;
        memset(row_of, 255, roster->counts[side] * sizeof *row_of);
        for (unsigned round = 0; ok && side && round < s->rounds; round++)
            ok = pair_round(m, s, 0, side, round);
        for (unsigned round = s->first_shared; ok && side == TL_THEIRS && round < s->end_shared;
             round++)
            ok = pair_round(m, s, TL_OURS, side, round);
        for (uint32_t i = 0; i < roster->counts[side]; i++) {
            if (row_of[i] != TL_ABSENT)
                continue;
            roster->rows[row_of[i] = roster->count++] =
                (tl_roster_row){{TL_ABSENT, TL_ABSENT, TL_ABSENT}};
            roster->rows[row_of[i]].at[side] = i;
        }
    }
    return ok;
}

enum { ART_FILE, ART_FILE_BESIDE, ART_NAME_AND_SHEET, ART_NAME, ART_SHEET, ART_ROUNDS };

static bool sign_of_art(tl_match *m, unsigned side, uint32_t index, unsigned round, uint64_t *sign)
{
    const tl_map *map = m->sides[side].map;
    const tl_art *art = &map->arts[index];
    const char *sheet = tl_path_name(art->sheet.path);
    uint64_t cut = (uint64_t)art->tile_width << 32 | art->tile_height;
    if (round <= ART_FILE_BESIDE && *art->path) {
        const char *path = tl_path_from(m->ctx, m->pool, round ? map->source : "/", art->path);
        *sign = tl_hash_text(path, 1);
        return path != NULL;
    }
    if (round == ART_NAME_AND_SHEET)
        *sign = tl_hash_text(art->name, tl_hash_text(sheet, 1));
    else if (round == ART_NAME)
        *sign = tl_hash_text(art->name, 1);
    else if (round == ART_SHEET && *sheet)
        *sign = tl_hash_text(sheet, cut);
    return true;
}

/* A name says more than an id, which some programs count afresh, unless the cells go with the id.
 */
enum { LAYER_ID_AND_NAME, LAYER_ID_AND_CELLS, LAYER_NAME, LAYER_ID, LAYER_PLACE, LAYER_ROUNDS };

static uint64_t sign_of_cells(const tl_map *map, const tl_stratum *s)
{
    if (s->kind != TL_TILE_LAYER || !s->id)
        return 0;
    const tl_layer *layer = &map->layers[s->layer];
    size_t size = tl_map_area(map) * layer->cell_bytes;
    return tl_run_length(layer->cells, size) == size ? 0 : tl_hash(layer->cells, size, s->id);
}

static bool sign_of_stratum(tl_match *m, unsigned side, uint32_t index, unsigned round,
                            uint64_t *sign)
{
    const tl_stratum *s = &m->sides[side].map->strata[index];
    uint64_t kind = (uint64_t)(s->kind + 1) << 32;
    if (s->kind == TL_TILE_LAYER && !m->by_tile) /* a code means something on its layer alone */
        *sign = kind | s->layer;
    else if (round == LAYER_ID_AND_CELLS)
        *sign = sign_of_cells(m->sides[side].map, s);
    else if (round <= LAYER_NAME)
        *sign = tl_hash_text(s->name, kind | (round ? 0 : s->id));
    else if (round == LAYER_ID ? s->id && !m->sides[side].traits.level : !s->id)
        *sign = kind | (s->id ? s->id : index);
    return true;
}

enum {
    OBJECT_UID,
    OBJECT_ID_AND_ALL,
    OBJECT_ALL,
    OBJECT_LASTING_ID,
    OBJECT_ALL_BUT_PLACE,
    OBJECT_NAME_AND_CELL,
    OBJECT_NAME,
    OBJECT_CELL,
    OBJECT_ID_AND_KIND,
    OBJECT_ROUNDS
};

static bool ids_last(const tl_match *m)
{
    bool last = !m->plain;
    for (unsigned side = 0; side < m->count; side++)
        last &= m->sides[side].traits.lasting_ids;
    return last;
}

static uint64_t hash_object(const tl_facts *r, bool with_place)
{
    uint64_t hash = tl_hash_properties(r->properties, tl_hash_properties(r->extras, 1));
    for (const tl_fact *f = r->facts; f < r->facts + r->count; f++)
        if (with_place || !(f->field->flags & (TL_ACROSS | TL_DOWN)))
            hash = f->identity ? tl_hash(&f->identity, sizeof f->identity, hash)
                               : tl_hash_properties((tl_properties){&f->value, 1}, hash);
    return hash;
}

static bool sign_of_object(tl_match *m, unsigned side, uint32_t index, unsigned round,
                           uint64_t *sign)
{
    const tl_side *own = &m->sides[side];
    const tl_object *object = &own->map->objects[index];
    const char *uid = object->shape && !m->plain ? object->shape->uid : "";
    uint64_t id = object->shape && !m->plain && !*uid ? object->shape->id : 0;
    int64_t cell[] = {object->x + own->box.left, object->y + own->box.top};
    if (round == OBJECT_UID) {
        *sign = *uid ? tl_hash_text(uid, 1) : 0;
    } else if (round == OBJECT_LASTING_ID) {
        *sign = ids_last(m) ? id : 0;
    } else if (round > OBJECT_LASTING_ID && (*uid || (id && ids_last(m)))) {
        *sign = 0;
    } else if (round <= OBJECT_ALL_BUT_PLACE) {
        tl_facts r;
        if (round == OBJECT_ID_AND_ALL && !id)
            return true;
        tl_object_facts(m, side, index, object->shape && !m->plain, &r);
        *sign =
            hash_object(&r, round != OBJECT_ALL_BUT_PLACE) + (round == OBJECT_ID_AND_ALL ? id : 0);
    } else if (round == OBJECT_ID_AND_KIND) {
        *sign = id ? tl_hash_text(object->kind, id) : 0;
    } else if (round != OBJECT_NAME || *object->name) {
        *sign =
            tl_hash_text(object->kind, round == OBJECT_NAME ? 1 : tl_hash(cell, sizeof cell, 1));
        *sign = round == OBJECT_CELL ? *sign : tl_hash_text(object->name, *sign);
    }
    return true;
}

static bool open_side(tl_match *m, unsigned number)
{
    tl_side *side = &m->sides[number];
    const tl_map *map = side->map;
    const uint32_t count = (uint32_t)map->stratum_count;
    side->traits = tl_traits_of(map);
    side->parents = tl_pool_alloc(m->ctx, m->pool, count, sizeof(uint32_t));
    side->object_of = tl_pool_alloc(m->ctx, m->pool, map->object_count, sizeof(uint32_t));
    if (!side->parents || !side->object_of)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t parent = i - 1;
        while (parent != TL_ABSENT && map->strata[parent].depth >= map->strata[i].depth)
            parent = side->parents[parent];
        side->parents[i] = parent;
    }
    side->ids.key_size = sizeof(uint32_t);
    for (uint32_t i = (uint32_t)map->object_count, known = 0; i--;) {
        const tl_shape *shape = map->objects[i].shape;
        if (shape && shape->id && !tl_intern_add(m->ctx, &side->ids, &shape->id, &known))
            return false;
        if (shape && shape->id)
            side->object_of[known] = i;
    }
    m->arts.counts[number] = (uint32_t)map->art_count;
    m->strata.counts[number] = m->paintings ? 0 : count;
    m->objects.counts[number] = (uint32_t)map->object_count;
    m->plain |= !side->traits.arranged;
    m->by_tile &= side->traits.by_tile;
    side->box = tl_box_moved((tl_box){0, 0, map->width, map->height}, map->grid.origin_x,
                             map->grid.origin_y);
    return true;
}

tl_point tl_cells_in_pixels(const tl_map *map, int64_t x, int64_t y)
{
    if (map->grid.orientation == TL_ISOMETRIC)
        return (tl_point){(double)x * map->tile_height, (double)y * map->tile_height};
    tl_projection p =
        tl_projection_of(map, TL_MAX(map->tile_width, 1), TL_MAX(map->tile_height, 1));
    p.grid.origin_x = p.grid.origin_y = 0;
    tl_box from = tl_cell_box(&p, 0, 0);
    tl_box to = tl_cell_box(&p, x, y);
    return (tl_point){(double)(to.left - from.left), (double)(to.top - from.top)};
}

static bool place_sides(tl_match *m)
{
    const tl_map *first = m->sides->map;
    for (unsigned i = 1; i < m->count; i++) {
        const tl_map *map = m->sides[i].map;
        bool sized = map->width == first->width && map->height == first->height;
        m->sides[i].resized =
            map->grid.infinite ? !first->grid.infinite : first->grid.infinite || !sized;
        if (m->sides[i].resized && !map->grid.infinite && !tl_align(m, i))
            return false;
    }
    m->leader = m->sides[TL_THEIRS].resized && !m->sides[TL_OURS].resized ? TL_THEIRS : TL_OURS;
    const tl_side lead = m->sides[m->leader];
    for (tl_side *side = m->sides; side < m->sides + m->count; side++) {
        const tl_grid *grid = &side->map->grid;
        side->box = tl_box_moved(side->box, lead.map->grid.origin_x - lead.box.left,
                                 lead.map->grid.origin_y - lead.box.top);
        side->shift = tl_cells_in_pixels(side->map, side->box.left - grid->origin_x,
                                         side->box.top - grid->origin_y);
        m->frame = tl_box_around(m->frame, side->box);
    }
    tl_box f = m->frame;
    return (TL_MAX(f.right - f.left, f.bottom - f.top) <= 2 * TL_MAX_SIDE &&
            (f.right - f.left) * (f.bottom - f.top) <= TL_MAX_AREA) ||
           tl_fail(m->ctx, tl_in(lead.map->source),
                   "laid over each other, the versions span %lldx%lld cells; keep that within the "
                   "limit of 32768x32768",
                   (long long)(f.right - f.left), (long long)(f.bottom - f.top));
}

bool tl_match_open(tl_match *m)
{
    m->contents.key_size = sizeof(tl_content);
    m->by_tile = true;
    for (unsigned side = 0; side < m->count; side++)
        if (!open_side(m, side))
            return false;
    return fill_roster(m, &(sort){&m->arts, sign_of_art, ART_ROUNDS, ART_FILE, ART_NAME}) &&
           fill_roster(m,
                       &(sort){&m->strata, sign_of_stratum, LAYER_ROUNDS, LAYER_NAME, LAYER_ID}) &&
           place_sides(m) &&
           fill_roster(m, &(sort){&m->objects, sign_of_object, OBJECT_ROUNDS, OBJECT_UID,
                                  OBJECT_LASTING_ID});
}

void tl_match_free(tl_match *m)
{
    for (unsigned side = 0; side < m->count; side++)
        tl_intern_free(&m->sides[side].ids);
    tl_intern_free(&m->contents);
}

tl_map *tl_painting_load(tl_context *ctx, const char *path, const char *name)
{
    tl_image image;
    if (!tl_image_load(ctx, path, &image))
        return NULL;
    tl_map *map = tl_map_without_strata(ctx, name, image.width, image.height, 1);
    tl_stratum picture = tl_usual_stratum(TL_IMAGE_LAYER);
    picture.picture.path = path;
    bool ok = map && tl_map_add_stratum(ctx, map, &picture) &&
              (map->tint =
                   tl_pool_alloc(ctx, &map->store->pool, tl_image_area(&image), sizeof(tl_color)));
    for (size_t i = 0; ok && i < tl_image_area(&image); i++) {
        uint32_t pixel = tl_pixel_get(&image.pixels[i]);
        tl_pixel_set(&map->tint[i], pixel >> 24 ? pixel : 0);
    }
    tl_image_free(&image);
    if (ok) {
        map->tile_width = map->tile_height = 1;
        map->own_art = true;
        return map;
    }
    tl_map_free(map);
    return NULL;
}

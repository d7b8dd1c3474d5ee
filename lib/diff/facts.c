/* The facts of each sort of record, from the model's tables. */
#include "diff/facts.h"
#include <math.h>

uint64_t tl_hash_properties(tl_properties properties, uint64_t seed)
{
    for (size_t i = 0; i < properties.count; i++) {
        const tl_property *p = &properties.items[i];
        seed = tl_hash_text(p->name, seed);
        if (!tl_is_reference(p) && !tl_property_is_path(p)) /* which may be spelt in two ways */
            seed = tl_hash_on(&p->number, sizeof p->number, tl_hash_text(p->text, seed));
        seed = tl_hash_properties(tl_members(p), seed);
    }
    return seed;
}

/* Hashes a field as every side of the match means it. A place in it is moved by `shift`. */
static uint64_t hash_field(const tl_facts *r, const tl_field *field, const void *item,
                           tl_point shift, uint64_t seed)
{
    if (field->type == TL_ART_FIELD) {
        tl_tile_ref tile = *(const tl_tile_ref *)tl_field_at(field, item);
        tile.art = tile.art ? r->match->arts.row_of[r->side][tile.art - 1] + 1 : 0;
        return tl_hash_on(&tile, sizeof tile, seed);
    }
    if (field->type < TL_EXTRAS_FIELD) {
        char color[10];
        tl_property value = tl_field_value(field, item, color);
        value.number += field->flags & TL_ACROSS ? shift.x : field->flags & TL_DOWN ? shift.y : 0;
        return tl_hash_properties((tl_properties){&value, 1}, seed);
    }
    const tl_list list = tl_field_items(field, item);
    if (!field->record)
        return tl_hash_properties((tl_properties){list.items, list.count}, seed);
    for (size_t i = 0; i < list.count; i++)
        for (const tl_field *inner = field->record->fields; inner->key; inner++)
            if (!(inner->flags & TL_NO_FACT))
                seed = hash_field(r, inner, (const char *)list.items + i * field->record->size,
                                  shift, seed);
    return seed;
}

static size_t size_of(const tl_field *field)
{
    switch (field->type) {
    case TL_TEXT_FIELD:
    case TL_PATH_FIELD:
        return sizeof(char *);
    case TL_REAL_FIELD:
        return sizeof(double);
    case TL_ART_FIELD:
        return sizeof(tl_tile_ref);
    case TL_FLAG_FIELD:
        return sizeof(bool);
    case TL_LIST_FIELD:
        return sizeof(tl_list);
    default:
        return sizeof(uint32_t);
    }
}

/* `item` lies in r->as. */
static tl_fact *add(tl_facts *r, const tl_field *field, const void *item, tl_point shift)
{
    tl_fact *fact = &r->facts[r->count++];
    *fact = (tl_fact){field, (size_t)((char *)tl_field_at(field, item) - (char *)&r->as),
                      size_of(field), .shift = shift,
                      .unsaid = field->flags & TL_UNSAID && tl_field_is_usual(field, item)};
    if (field->type == TL_COLOR_FIELD || field->type == TL_ART_FIELD ||
        field->type == TL_LIST_FIELD)
        fact->identity = hash_field(r, field, item, shift, 0) << 1 | 1;
    else
        fact->value = tl_field_value(field, item, NULL);
    fact->value.name = field->label ? field->label : field->key;
    return fact;
}

/* `shift` is for the places in its lists. */
static void add_record(tl_facts *r, const tl_record *record, const void *item, tl_point shift)
{
    for (const tl_field *field = record->fields; field->key; field++) {
        const tl_list list =
            field->type < TL_EXTRAS_FIELD ? (tl_list){0} : tl_field_items(field, item);
        if (field->flags & TL_NO_FACT || field->type == TL_OPTIONAL_FIELD)
            continue;
        if (field->type == TL_PROPERTIES_FIELD)
            r->properties = (tl_properties){list.items, list.count};
        else if (field->type == TL_EXTRAS_FIELD)
            r->extras = (tl_properties){list.items, r->match->plain ? 0 : list.count};
        else if (field->type == TL_INNER_FIELD)
            add_record(r, field->record, list.items, shift);
        else
            add(r, field, item, shift);
    }
}

static void start(tl_facts *r, tl_match *m, unsigned side)
{
    r->match = m;
    r->side = side;
    r->count = 0;
}

/* A stratum, shown by its name but known by its row, which `*row` becomes. */
static void add_layer(tl_facts *r, const char *key, uint32_t index, uint32_t *row)
{
    static const tl_field itself = {"", TL_COUNT_FIELD};
    const tl_map *map = r->match->sides[r->side].map;
    *row = index == TL_ABSENT ? TL_ABSENT : r->match->strata.row_of[r->side][index];
    tl_fact *fact = add(r, &itself, row, (tl_point){0});
    fact->value = (tl_property){key, TL_TEXT, index == TL_ABSENT ? "" : map->strata[index].name};
    fact->identity = *row + (uint64_t)1;
}

void tl_map_facts(tl_match *m, unsigned side, tl_facts *r)
{
    tl_map *map = &r->as.map;
    *map = *m->sides[side].map;
    if (m->plain && m->count < TL_MOST_SIDES) /* it changes nothing that a plain map can hold */
        map->grid = (tl_grid){.orientation = map->grid.orientation};
    start(r, m, side);
    add_record(r, &tl_map_record, map, (tl_point){0});
}

void tl_stratum_facts(tl_match *m, unsigned side, uint32_t index, tl_facts *r)
{
    const tl_side *own = &m->sides[side];
    tl_stratum *s = &r->as.stratum;
    *s = m->plain ? tl_stratum_as_shown(own->map, index) : own->map->strata[index];
    if (m->plain && s->kind == TL_TILE_LAYER)
        s->name = own->map->layers[s->layer].name;
    if (s->kind == TL_IMAGE_LAYER) {
        s->offset_x += own->shift.x;
        s->offset_y += own->shift.y;
    }
    s->blend = strcmp(s->blend, "normal") ? s->blend : "";
    if (m->count < TL_MOST_SIDES) /* comparing takes stamps for cells */
        s->stamp_count = 0;
    start(r, m, side);
    add_layer(r, "group", m->plain ? TL_ABSENT : own->parents[index], &r->as.parent);
    add_record(r, &tl_stratum_record, s, own->shift);
    /* Not every plain format has names for its layers. */
    for (tl_fact *fact = r->facts; m->plain && !*s->name && fact < r->facts + r->count; fact++)
        fact->unsaid |= fact->field == tl_field_find(&tl_stratum_record, "name");
}

void tl_art_facts(tl_match *m, unsigned side, uint32_t index, tl_facts *r)
{
    r->as.art = m->sides[side].map->arts[index];
    start(r, m, side);
    add_record(r, &tl_art_record, &r->as.art, (tl_point){0});
}

void tl_tile_facts(tl_match *m, unsigned side, const tl_art_tile *tile, tl_facts *r)
{
    r->as.tile = *tile;
    start(r, m, side);
    add_record(r, &tl_art_tile_record, &r->as.tile, (tl_point){0});
}

bool tl_row_is_shaped(const tl_match *m, tl_roster_row object)
{
    for (unsigned side = 0; side < m->count; side++)
        if (object.at[side] != TL_ABSENT && !m->sides[side].map->objects[object.at[side]].shape)
            return false;
    return !m->plain;
}

/* Resizing a map moves its objects, and must not leave them a rounding error apart. */
static uint64_t rounded(double pixels)
{
    pixels = round(pixels * 1024) + 0.0;
    return tl_hash(&pixels, sizeof pixels, 1) | 1;
}

void tl_object_facts(tl_match *m, unsigned side, uint32_t index, bool shaped, tl_facts *r)
{
    const tl_side *own = &m->sides[side];
    tl_object *object = &r->as.object;
    tl_shape *shape = &r->as.shape;
    *object = own->map->objects[index];
    *shape = object->shape ? *object->shape : (tl_shape){0};
    object->x = (int32_t)(object->x + own->box.left);
    object->y = (int32_t)(object->y + own->box.top);
    shape->x += own->shift.x;
    shape->y += own->shift.y;
    start(r, m, side);
    add_record(r, &tl_object_record, object, (tl_point){0});
    if (shaped) {
        add_layer(r, "layer", shape->stratum, &shape->stratum);
    } else {
        /* Its cell stands for its place and size, and only what no cell can say is left. */
        static const tl_field cell[] = {
            {"x", TL_SIGNED_FIELD, offsetof(tl_object, x), TL_ACROSS},
            {"y", TL_SIGNED_FIELD, offsetof(tl_object, y), TL_DOWN | TL_TIED}};
        add(r, &cell[0], object, (tl_point){0});
        add(r, &cell[1], object, (tl_point){0});
        *shape = (tl_shape){.id = shape->id,
                            .form = shape->form == TL_POINT ? TL_RECTANGLE : shape->form,
                            .rotation = shape->rotation,
                            .points = shape->points,
                            .point_count = shape->point_count,
                            .tile = shape->tile};
    }
    add_record(r, &tl_shape_record, shape, (tl_point){0});
    bool moved = m->stretched || m->sides[m->leader].resized;
    for (tl_fact *f = r->facts; moved && f < r->facts + r->count; f++)
        if (f->field->flags & (TL_ACROSS | TL_DOWN))
            f->identity = rounded(f->value.number);
}

bool tl_next_tiles(const tl_art *const arts[], unsigned count, size_t next[], tl_art_tile tiles[])
{
    uint64_t id = UINT64_MAX;
    for (unsigned i = 0; i < count; i++)
        if (arts[i] && next[i] < arts[i]->tile_entry_count)
            id = TL_MIN(id, arts[i]->tiles[next[i]].id);
    for (unsigned i = 0; i < count; i++) {
        bool has =
            arts[i] && next[i] < arts[i]->tile_entry_count && arts[i]->tiles[next[i]].id == id;
        tiles[i] = has ? arts[i]->tiles[next[i]++] : (tl_art_tile){(uint32_t)id, "", {""}};
    }
    return id != UINT64_MAX;
}

bool tl_next_properties(const tl_properties lists[], unsigned count, size_t next[],
                        const tl_property *found[])
{
    const tl_property *first = NULL;
    for (unsigned i = 0; i < count; i++) {
        found[i] = next[i] < lists[i].count ? &lists[i].items[next[i]] : NULL;
        if (found[i] && (!first || strcmp(found[i]->name, first->name) < 0))
            first = found[i];
    }
    for (unsigned i = 0; first && i < count; i++) {
        found[i] = found[i] && !strcmp(found[i]->name, first->name) ? found[i] : NULL;
        next[i] += found[i] != NULL;
    }
    return first != NULL;
}

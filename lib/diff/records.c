/* The facts of each sort of record. */
#include "diff/records.h"
#include "map/fields.h"
#include <math.h>

static void start(tl_facts *r, tl_match *m, unsigned side, tl_properties properties,
                  const char *extras)
{
    r->match = m;
    r->side = side;
    r->count = 0;
    r->properties = properties;
    r->extras = m->plain || !extras ? "" : extras;
}

static tl_fact *add(tl_facts *r, tl_property value, const void *member, size_t size)
{
    tl_fact *fact = &r->facts[r->count++];
    *fact = (tl_fact){value, .offset = (size_t)((const char *)member - (const char *)&r->as), size};
    return fact;
}

#define TEXT(r, key, member) add(r, (tl_property){key, TL_TEXT, member}, &(member), sizeof(char *))
#define NUMBER(r, key, member) \
    add(r, (tl_property){key, TL_NUMBER, NULL, (double)(member)}, &(member), sizeof(member))

static tl_fact *add_opaque(tl_facts *r, const char *key, uint64_t identity, tl_shown shown,
                           const void *member, size_t size)
{
    tl_fact *fact = add(r, (tl_property){key}, member, size);
    fact->identity = identity << 1 | 1;
    fact->shown = shown;
    return fact;
}

static void add_color(tl_facts *r, const char *key, const tl_color *color)
{
    uint32_t bits = 0;
    memcpy(&bits, color, sizeof bits);
    add_opaque(r, key, bits, TL_SHOWN_AS_COLOR, color, sizeof *color);
}

static void add_field(tl_facts *r, const tl_field *field, void *at)
{
    const char *key = field->key;
    if (field->type == TL_PATH_FIELD)
        TEXT(r, key, *(const char **)at)->value.editor_type = "file";
    else if (field->type == TL_TEXT_FIELD)
        TEXT(r, key, *(const char **)at);
    else if (field->type == TL_REAL_FIELD)
        NUMBER(r, key, *(double *)at);
    else if (field->type == TL_COUNT_FIELD)
        NUMBER(r, key, *(uint32_t *)at);
    else if (field->type == TL_SIGNED_FIELD)
        NUMBER(r, key, *(int32_t *)at);
    else if (field->type == TL_FLAG_FIELD)
        add(r, (tl_property){key, TL_BOOLEAN, NULL, *(bool *)at}, at, sizeof(bool));
    else if (field->type == TL_COLOR_FIELD)
        add_color(r, key, at);
    else
        add(r, (tl_property){key, TL_TEXT, field->words[*(int *)at]}, at, sizeof(int));
}

static bool is_one_of(const char *key, const char *const *keys)
{
    while (*keys && (**keys != *key || strcmp(*keys, key) != 0))
        keys++;
    return *keys != NULL;
}

static void add_fields(tl_facts *r, const tl_field *fields, void *record)
{
    static const char *const meaningless[] = {"id", "encoding", "compression", NULL};
    static const char *const optional[] = {"imagewidth", "imageheight", "tilecount", "columns",
                                           NULL};
    static const char *const tied[] = {"y", "height", "offsety", "imagewidth", "imageheight", NULL};
    for (const tl_field *field = fields; field->key; field++) {
        if (is_one_of(field->key, meaningless))
            continue;
        add_field(r, field, tl_field_at(field, record));
        r->facts[r->count - 1].optional = is_one_of(field->key, optional);
        r->facts[r->count - 1].tied = is_one_of(field->key, tied);
    }
}

/* A stratum, by its name but known by its row. */
static void add_layer(tl_facts *r, const char *key, uint32_t index, uint32_t *row)
{
    const char *name = index == TL_ABSENT ? "" : r->match->sides[r->side].strata[index].name;
    *row = index == TL_ABSENT ? TL_ABSENT : r->match->strata.row_of[r->side][index];
    add(r, (tl_property){key, TL_TEXT, name}, row, sizeof *row)->identity = *row + (uint64_t)1;
}

static uint64_t hash_tile(const tl_facts *r, tl_tile_ref tile, uint64_t seed)
{
    tile.art = tile.art ? r->match->arts.row_of[r->side][tile.art - 1] + 1 : 0;
    return tl_hash(&tile, sizeof tile, seed);
}

void tl_map_facts(tl_match *m, unsigned side, tl_facts *r)
{
    tl_map *map = &r->as.map;
    *map = *m->sides[side].map;
    start(r, m, side, map->properties, map->extras);
    NUMBER(r, "tilewidth", map->tile_width)->optional = true;
    NUMBER(r, "tileheight", map->tile_height)->optional = true;
    add_color(r, "backgroundcolor", &map->background);
    if (m->plain && m->count < TL_MOST_SIDES) /* it changes nothing that a plain map can hold */
        map->grid = (tl_grid){.orientation = map->grid.orientation};
    add_fields(r, tl_grid_fields, &map->grid);
}

void tl_stratum_facts(tl_match *m, unsigned side, uint32_t index, tl_facts *r)
{
    const tl_side *own = &m->sides[side];
    tl_stratum *s = &r->as.stratum;
    *s = m->plain && own->map->stratum_count ? tl_stratum_as_shown(own->map, index)
                                             : own->strata[index];
    start(r, m, side, s->properties, s->extras);
    if (m->plain && s->kind == TL_TILE_LAYER)
        s->name = own->map->layers[s->layer].name;
    if (s->kind == TL_IMAGE_LAYER) {
        s->offset_x += own->shift.x;
        s->offset_y += own->shift.y;
    }
    s->blend = strcmp(s->blend, "normal") ? s->blend : "";
    add_fields(r, tl_stratum_fields, s);
    r->facts[0].optional = m->plain; /* the name */
    add_layer(r, "group", m->plain ? TL_ABSENT : own->parents[index], &r->as.parent);
    if (m->count < TL_MOST_SIDES) /* comparing takes stamps for cells */
        return;
    uint64_t stamps = 0;
    for (const tl_stamp *at = s->stamps; at && at < s->stamps + s->stamp_count; at++) {
        double place[] = {at->x + own->shift.x, at->y + own->shift.y, at->width, at->height,
                          at->opacity};
        stamps = hash_tile(r, at->tile, tl_hash(place, sizeof place, stamps));
    }
    add_opaque(r, "tiles", stamps, TL_NOT_SHOWN, &s->stamps, sizeof(void *) + sizeof(size_t));
}

void tl_art_facts(tl_match *m, unsigned side, uint32_t index, tl_facts *r)
{
    tl_art *art = &r->as.art;
    *art = m->sides[side].map->arts[index];
    start(r, m, side, art->properties, art->extras);
    add_field(r, &(tl_field){"source", TL_PATH_FIELD}, &art->path);
    r->facts[0].optional = true;
    NUMBER(r, "offsetx", art->offset_x);
    NUMBER(r, "offsety", art->offset_y)->tied = true;
    add_fields(r, tl_art_fields, art);
}

static uint64_t hash_outline(const tl_shape *shape, uint64_t seed)
{
    return tl_hash(shape->points, shape->point_count * sizeof(tl_point), seed + shape->form);
}

void tl_tile_facts(tl_match *m, unsigned side, const tl_art_tile *tile, tl_facts *r)
{
    tl_art_tile *t = &r->as.tile;
    *t = *tile;
    start(r, m, side, t->properties, t->extras);
    uint64_t shapes = 0;
    for (const tl_object *at = t->shapes; at && at < t->shapes + t->shape_count; at++) {
        const tl_shape *s = at->shape;
        double place[] = {s->x, s->y, s->width, s->height, s->rotation};
        shapes = hash_outline(s, tl_hash(place, sizeof place, shapes));
        shapes = tl_hash_properties((tl_properties){at->properties, at->property_count},
                                    tl_hash_text(at->name, tl_hash_text(at->kind, shapes)));
    }
    add_opaque(r, "collision shapes", shapes, TL_NOT_SHOWN, &t->shapes,
               sizeof(void *) + sizeof(size_t));
    add_opaque(r, "animation", tl_hash(t->frames, t->frame_count * sizeof(tl_frame), 0),
               TL_NOT_SHOWN, &t->frames, sizeof(void *) + sizeof(size_t));
    add_color(r, "color", &t->color);
    add_fields(r, tl_art_tile_fields, t);
}

bool tl_row_is_shaped(const tl_match *m, tl_roster_row object)
{
    for (unsigned side = 0; side < m->count; side++)
        if (object.at[side] != TL_ABSENT && !m->sides[side].map->objects[object.at[side]].shape)
            return false;
    return !m->plain;
}

/* Moving a map must not leave its objects a rounding error apart from where the editor put them. */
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
    start(r, m, side, (tl_properties){object->properties, object->property_count},
          shaped ? shape->extras : "");
    object->x = (int32_t)(object->x + own->box.left);
    object->y = (int32_t)(object->y + own->box.top);
    shape->x += own->shift.x;
    shape->y += own->shift.y;
    TEXT(r, "kind", object->kind);
    TEXT(r, "name", object->name);
    if (shaped) {
        add_layer(r, "layer", shape->stratum, &shape->stratum);
        add_fields(r, tl_shape_fields, shape);
        for (tl_fact *f = r->facts; f < r->facts + r->count; f++)
            if (!f->value.name[1] && (m->sides[0].resized || m->sides[m->leader].resized))
                f->identity = rounded(f->value.number);
    } else {
        NUMBER(r, "x", object->x);
        NUMBER(r, "y", object->y)->tied = true;
        NUMBER(r, "rotation", shape->rotation);
        shape->form = shape->form == TL_POINT ? TL_RECTANGLE : shape->form;
    }
    add(r, (tl_property){"shape", TL_TEXT, tl_form_names[shape->form]}, &shape->form,
        sizeof shape->form);
    add_opaque(r, "points", tl_hash(shape->points, shape->point_count * sizeof(tl_point), 0),
               TL_SHOWN_AS_POINTS, &shape->points, sizeof(void *) + sizeof(size_t))
        ->tied = true;
    add_opaque(r, "tile", hash_tile(r, shape->tile, 0), TL_SHOWN_AS_TILE, &shape->tile,
               sizeof shape->tile);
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
        tiles[i] =
            has ? arts[i]->tiles[next[i]++] : (tl_art_tile){(uint32_t)id, "", {""}, .extras = ""};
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

/* Laying hand edits over a map. */
#include "map/overlay.h"
#include "map/copy.h"
#include "map/origin.h"
#include "map/references.h"
#include <math.h>

typedef struct {
    tl_context *ctx;
    tl_map *map;
    const tl_map *edits;
    bool edit_file;   /* its layers may have been moved or deleted, and its tiles know theirs */
    uint32_t *arts;   /* for each of the edits' arts: 0, or one more than its index in the map */
    size_t objects;   /* 0, or one more than the index of the stratum for objects with shapes */
    uint32_t last_id; /* of the map's objects */
    bool linked;      /* something refers to an object, so all keep their ids */
    tl_pool pool;
} overlay;

/* What comes of the cells with one value. */
typedef struct {
    unsigned layer;
    uint32_t value;
    bool known;
} outcome;

static const tl_property *tile_property(const tl_art *art, uint32_t id, const char *name)
{
    const tl_art_tile *entry = art ? tl_art_find(art, id) : NULL;
    return entry ? tl_property_find(entry->properties, name) : NULL;
}

/* The layer, from 1, on which one of Tileloom's tiles belongs; 0 for any other. */
static uint32_t home_of(const overlay *o, tl_tile_ref tile)
{
    const tl_art *art = tl_map_art(o->edits, tile);
    uint32_t layer = 0;
    if (o->edit_file && art && tl_property_find(art->properties, TL_MARK)) {
        (void)tl_property_index(tl_property_find(art->properties, "layer"), &layer);
        (void)tl_property_index(tile_property(art, tile.id, "layer"), &layer);
    }
    return layer;
}

uint32_t tl_stated_edit_layer(const tl_map *edits, const tl_stratum *stratum)
{
    const char *digits = tl_after(tl_property_text(stratum->properties, TL_MARK), "layer ");
    int64_t layer = 0;
    if (digits && tl_parse_int(digits, 1, TL_MAX_MAP_LAYERS, &layer))
        return (uint32_t)layer;
    /* Without that, ids tell, which Tiled never reuses: Backdrop, the layers, Blocked, objects. */
    for (size_t i = 0; i < edits->stratum_count; i++)
        if (edits->strata[i].kind == TL_OBJECT_LAYER && !strcmp(edits->strata[i].name, "objects"))
            return stratum->id > 1 && stratum->id <= TL_MAX_LAYERS + 1 &&
                           stratum->id + 1 < edits->strata[i].id
                       ? stratum->id - 1
                       : 0;
    return 0;
}

/* The layer, from 1, that a layer of an edit file is laid over; 0 if nothing tells. */
static uint32_t identify(const overlay *o, unsigned index)
{
    const tl_layer *layer = &o->edits->layers[index];
    for (size_t i = 0; i < o->edits->stratum_count; i++) {
        const tl_stratum *s = &o->edits->strata[i];
        if (s->kind != TL_TILE_LAYER || s->layer != index)
            continue;
        const char *digits = tl_after(s->name, "Layer ");
        int64_t number = tl_stated_edit_layer(o->edits, s);
        if (number || (digits && tl_parse_int(digits, 1, TL_MAX_MAP_LAYERS, &number)))
            return (uint32_t)number;
    }
    for (unsigned i = 0; *layer->name && i < o->map->layer_count; i++)
        if (!strcmp(o->map->layers[i].name, layer->name))
            return i + 1;
    for (uint32_t value = 0; layer->palette && value < layer->palette_size; value++)
        if (home_of(o, layer->palette[value].tile))
            return home_of(o, layer->palette[value].tile);
    return 0;
}

/* A new layer is named as the one of the edits that is laid over it. */
static bool need_layer(const overlay *o, const unsigned *targets, unsigned layer)
{
    while (o->map->layer_count <= layer) {
        unsigned added = o->map->layer_count;
        unsigned from = 0;
        while (from < o->edits->layer_count && targets[from] != added)
            from++;
        if (!tl_map_add_layer(o->ctx, o->map) ||
            (from < o->edits->layer_count &&
             !tl_map_name_layer(o->ctx, o->map, added, o->edits->layers[from].name)))
            return false;
    }
    return true;
}

/* Art and shapes need a size of cells by which their pixels count. */
static void make_room_for_art(const overlay *o)
{
    tl_map *map = o->map;
    if (!map->tile_width) {
        map->tile_width = o->edits->tile_width;
        map->tile_height = o->edits->tile_height;
    }
    map->exported |= !map->own_art && !tl_has_named_tiles(map);
}

static bool same_art(const tl_art *a, const tl_art *b)
{
    if (*a->path || *b->path)
        return tl_same_file(a->path, b->path);
    return !strcmp(a->name, b->name) && tl_same_file(a->sheet.path, b->sheet.path) &&
           a->tile_width == b->tile_width && a->tile_height == b->tile_height &&
           a->margin == b->margin && a->spacing == b->spacing;
}

/* Makes a tile of the edits' art one of the map's. */
static bool adopt_tile(const overlay *o, tl_tile_ref *tile)
{
    const tl_art *art = tl_map_art(o->edits, *tile);
    if (!art)
        return true;
    uint32_t *number = &o->arts[tile->art - 1];
    for (size_t i = 0; !*number && i < o->map->art_count; i++)
        *number = same_art(art, &o->map->arts[i]) ? (uint32_t)i + 1 : 0;
    if (!*number) {
        tl_art copy = *art;
        copy.first_gid = copy.line = 0;
        make_room_for_art(o);
        if (!tl_map_add_art(o->ctx, o->map, &copy))
            return false;
        *number = (uint32_t)o->map->art_count;
    }
    tile->art = *number;
    return true;
}

/* On a map that is drawn from a tileset, a tile is its code, unless it is one that the user has
 * brought into an export. On one with its own art, a bare code is the tile that has it. */
static bool adopt_content(const overlay *o, unsigned layer, tl_content *content)
{
    const tl_map *map = o->map;
    const tl_art *art = tl_map_art(o->edits, content->tile);
    bool coded = home_of(o, content->tile) || tile_property(art, content->tile.id, "code");
    if (art && !home_of(o, content->tile) && (map->own_art || (o->edits->exported && !coded)))
        return adopt_tile(o, &content->tile);
    content->tile = (tl_tile_ref){.flips = content->tile.flips};
    const tl_layer *target = &map->layers[layer];
    for (uint32_t i = 0; map->own_art && target->palette && i < target->palette_size; i++) {
        tl_content known = target->palette[i];
        if (known.code == content->code && known.tile.art && !content->tile.art)
            content->tile = (tl_tile_ref){known.tile.art, known.tile.id, content->tile.flips};
    }
    return true;
}

/* Sets the first cell of a value, which keeps its value in the map good for the others. */
static bool paint_first(const overlay *o, const unsigned *targets, unsigned index, uint32_t value,
                        size_t cell, outcome *found)
{
    tl_map *map = o->map;
    tl_content content = tl_layer_content(&o->edits->layers[index], value);
    uint32_t home = home_of(o, content.tile);
    *found = (outcome){home ? home - 1 : targets[index], 0, true};
    if (!need_layer(o, targets, found->layer) || !adopt_content(o, found->layer, &content) ||
        !tl_map_set(o->ctx, map, found->layer, (uint32_t)(cell % map->width),
                    (uint32_t)(cell / map->width), content))
        return false;
    found->value = tl_layer_value(&map->layers[found->layer], cell);
    return true;
}

static bool lay_layer(overlay *o, const unsigned *targets, unsigned index)
{
    tl_map *map = o->map;
    const tl_layer *edited = &o->edits->layers[index];
    size_t kinds = edited->palette ? edited->palette_size : (size_t)1 << 8 * edited->cell_bytes;
    outcome *outcomes = tl_pool_alloc(o->ctx, &o->pool, kinds, sizeof *outcomes);
    bool ok = outcomes && (!edited->erased || need_layer(o, targets, targets[index]));
    for (uint32_t y = 0; ok && y < map->height; y++) {
        size_t cell = (size_t)y * map->width;
        if (!tl_count_set(tl_map_row(o->edits, index, y),
                          (size_t)map->width * edited->cell_bytes) &&
            !(edited->erased && tl_count_set(edited->erased + cell, map->width)))
            continue;
        for (uint32_t x = 0; ok && x < map->width; x++, cell++) {
            uint32_t value = tl_layer_value(edited, cell);
            outcome *known = &outcomes[value];
            if (value && !known->known)
                ok = paint_first(o, targets, index, value, cell, known);
            else if (value)
                tl_map_store_values(map, known->layer, x, y, 1, &known->value);
            else if (edited->erased && edited->erased[cell])
                tl_map_store_values(map, targets[index], x, y, 1, &value);
        }
    }
    return ok;
}

/* The ids of the edits' objects count on from the map's. */
static bool follow_id(void *user, tl_property *reference)
{
    overlay *o = user;
    o->linked = true;
    reference->number += o->last_id;
    return true;
}

/* The properties that the user has given to the edits, or to one of their layers. */
static bool find_users(overlay *o, tl_properties *properties)
{
    if (!tl_keep_stated(o->ctx, &o->pool, properties))
        return false;
    tl_property *mark = (tl_property *)tl_property_find(*properties, TL_MARK);
    if (mark)
        *mark = properties->items[--properties->count];
    return tl_renumber_references(o->ctx, &o->pool, properties, follow_id, o);
}

/* They win, as cells do. */
static bool lay_properties(overlay *o, tl_properties edits, tl_properties *own)
{
    const tl_keeper keeper = {o->ctx, &o->map->store->pool, tl_in(o->edits->source)};
    if (!edits.count)
        return true;
    if (!tl_join_properties(o->ctx, &o->pool, &edits, *own) || !tl_keep_properties(&keeper, &edits))
        return false;
    *own = edits;
    return true;
}

static bool lay_layer_properties(overlay *o, const unsigned *targets, const tl_stratum *edited)
{
    tl_properties properties = edited->properties;
    const unsigned layer = targets[edited->layer];
    if (!find_users(o, &properties) || (properties.count && !need_layer(o, targets, layer)))
        return false;
    for (tl_stratum *s = o->map->strata; s && s < o->map->strata + o->map->stratum_count; s++)
        if (s->kind == TL_TILE_LAYER && s->layer == layer)
            return lay_properties(o, properties, &s->properties);
    return true;
}

static bool lay_layers(overlay *o)
{
    unsigned *targets = tl_pool_alloc(o->ctx, &o->pool, o->edits->layer_count, sizeof *targets);
    for (unsigned i = 0; targets && i < o->edits->layer_count; i++) {
        uint32_t layer = o->edit_file ? identify(o, i) : 0;
        targets[i] = layer ? layer - 1 : i ? targets[i - 1] + 1 : 0;
    }
    for (unsigned i = 0; targets && i < o->edits->layer_count; i++)
        if (!lay_layer(o, targets, i))
            return false;
    for (size_t i = 0; targets && i < o->edits->stratum_count; i++)
        if (o->edits->strata[i].kind == TL_TILE_LAYER &&
            !lay_layer_properties(o, targets, &o->edits->strata[i]))
            return false;
    return targets != NULL;
}

bool tl_shape_rescale(tl_context *ctx, tl_pool *pool, const tl_map *from, const tl_map *to,
                      tl_shape *shape)
{
    if (!from->tile_width || !from->tile_height)
        return true;
    tl_point by = {(double)to->tile_width / from->tile_width,
                   (double)to->tile_height / from->tile_height};
    tl_point *points = tl_pool_alloc(ctx, pool, shape->point_count, sizeof *points);
    for (size_t i = 0; points && i < shape->point_count; i++)
        points[i] = (tl_point){shape->points[i].x * by.x, shape->points[i].y * by.y};
    shape->points = points;
    shape->x *= by.x;
    shape->y *= by.y;
    shape->width *= by.x;
    shape->height *= by.y;
    return points != NULL;
}

/* On a map that is drawn from a tileset, a rectangle or a point is only a way to name cells. */
static bool names_cells(const overlay *o, const tl_shape *shape)
{
    return !o->map->own_art && !o->linked && shape->form <= TL_POINT &&
           fmod(shape->rotation, 360) == 0 && !(shape->tile.art && o->edits->exported);
}

static bool adopt_shape(overlay *o, tl_shape *shape)
{
    tl_map *map = o->map;
    tl_stratum own = tl_stratum_as_shown(o->edits, shape->stratum);
    tl_stratum stratum = tl_usual_stratum(TL_OBJECT_LAYER);
    stratum.name = "edits";
    if (!o->objects) {
        make_room_for_art(o);
        if (!tl_map_add_stratum(o->ctx, map, &stratum))
            return false;
        o->objects = map->stratum_count;
    }
    shape->x += own.offset_x;
    shape->y += own.offset_y;
    shape->visible &= own.visible || !shape->tile.art;
    shape->opacity *= own.opacity;
    shape->stratum = (uint32_t)o->objects - 1;
    shape->id += shape->id ? o->last_id : 0;
    return adopt_tile(o, &shape->tile) && tl_shape_rescale(o->ctx, &o->pool, o->edits, map, shape);
}

static bool add_object(overlay *o, tl_object object, tl_properties own)
{
    tl_shape shape = object.shape ? *object.shape : (tl_shape){0};
    tl_property *properties = tl_pool_alloc(o->ctx, &o->pool, own.count, sizeof *properties);
    object.shape = object.shape && !names_cells(o, &shape) ? &shape : NULL;
    for (size_t i = 0; properties && i < own.count; i++) {
        properties[i] = own.items[i];
        properties[i].inherited &= object.shape != NULL;
    }
    object.properties = properties;
    object.line = 0;
    return properties && (!object.shape || adopt_shape(o, &shape)) &&
           tl_map_add_object(o->ctx, o->map, &object);
}

/* All references come first, for they decide whether objects keep their shapes. */
static bool add_objects(overlay *o)
{
    const tl_map *edits = o->edits;
    tl_properties *lists = tl_pool_alloc(o->ctx, &o->pool, edits->object_count, sizeof *lists);
    bool ok = lists != NULL;
    for (size_t i = 0; ok && i < edits->object_count; i++) {
        lists[i] = (tl_properties){edits->objects[i].properties, edits->objects[i].property_count};
        ok = tl_renumber_references(o->ctx, &o->pool, &lists[i], follow_id, o);
    }
    for (size_t i = 0; ok && i < edits->object_count; i++)
        ok = add_object(o, edits->objects[i], lists[i]);
    return ok;
}

/* The opacity or tint of a layer of cells only helps whoever paints, but an offset would mislead.
 */
static bool add_other_layers(overlay *o)
{
    for (size_t i = 0; i < o->edits->stratum_count; i++) {
        tl_stratum s = tl_stratum_as_shown(o->edits, i);
        if (s.kind == TL_TILE_LAYER && (s.offset_x != 0 || s.offset_y != 0))
            tl_warn(o->ctx, tl_at(o->edits->source, s.line),
                    "layer \"%s\" has an offset, but its cells are laid over those of the map; "
                    "set it to 0",
                    s.name);
        s.id = s.depth = s.line = 0;
        if (!find_users(o, &s.properties))
            return false;
        /* A group or a layer of objects comes along, empty, only for the sake of its properties. */
        if (s.kind == TL_TILE_LAYER || (s.kind != TL_IMAGE_LAYER && !s.properties.count))
            continue;
        make_room_for_art(o);
        if (!tl_map_add_stratum(o->ctx, o->map, &s))
            return false;
    }
    return true;
}

static bool lay_tint_and_blocks(const overlay *o)
{
    tl_map *map = o->map;
    const tl_map *edits = o->edits;
    if (edits->tint && !tl_map_tint(o->ctx, map))
        return false;
    for (size_t i = 0; edits->tint && i < tl_map_area(map); i++)
        if ((edits->tint[i].r & edits->tint[i].g & edits->tint[i].b) != 255)
            map->tint[i] = edits->tint[i];
    for (uint32_t y = 0; edits->blocked && y < map->height; y++)
        for (uint32_t x = 0; x < map->width; x++)
            if (edits->blocked[(size_t)y * map->width + x] && !tl_map_block(o->ctx, map, x, y))
                return false;
    return true;
}

bool tl_map_overlay(tl_context *ctx, tl_map *map, const tl_map *edits)
{
    if (map->store->partial || edits->store->partial)
        return tl_bad_call(ctx, "maps that were read only in part cannot take or give hand edits");
    if (map->part_count || edits->part_count)
        return tl_bad_call(ctx, "a world is no map; lay hand edits over its maps one by one");
    if (map->width != edits->width || map->height != edits->height)
        return tl_fail(ctx, tl_in(edits->source),
                       "the edits are %ux%u cells, but %s is %ux%u; resize one to match the other",
                       edits->width, edits->height, map->source, map->width, map->height);
    overlay o = {ctx, map, edits, tl_has_mark(edits->properties, TL_MARKED_EDITS)};
    for (size_t i = 0; i < map->object_count; i++)
        o.last_id = TL_MAX(o.last_id, map->objects[i].shape ? map->objects[i].shape->id : 0);
    tl_properties properties = edits->properties;
    bool ok = find_users(&o, &properties) && lay_properties(&o, properties, &map->properties) &&
              (o.arts = tl_pool_alloc(ctx, &o.pool, edits->art_count, sizeof *o.arts)) &&
              lay_layers(&o) && lay_tint_and_blocks(&o) && add_other_layers(&o) &&
              add_objects(&o) && tl_map_follow_cells(ctx, map);
    tl_pool_free(&o.pool);
    return ok;
}

/* Reducing a map to a plain one, and naming what that loses. */
#include "formats/plain.h"
#include <math.h>

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    const tl_map *map;
    const tl_plain_target *target;
    bool art;       /* the map has its own, and the target is meant to carry it */
    uint32_t limit; /* of codes */
    bool pictured;  /* its art may serve as pictures for its codes */
} reducer;

static bool lose(const reducer *r, unsigned line, const char *format, ...) TL_PRINTF(3, 4);

static bool lose(const reducer *r, unsigned line, const char *format, ...)
{
    tl_message loss;
    va_list args;
    va_start(args, format);
    tl_format_message(r->ctx, &loss, TL_LOSSY, tl_in(NULL), format, args);
    va_end(args);
    return r->target->lose(r->target->user, format, tl_at(r->map->source, line), loss.text);
}

/* The first that is neither ours nor taken from elsewhere; or NULL. */
static const char *own_property(tl_properties properties, const char *but)
{
    for (size_t i = 0; i < properties.count; i++)
        if (!properties.items[i].inherited && strcmp(properties.items[i].name, but) != 0)
            return properties.items[i].name;
    return NULL;
}

static bool states_code(const tl_map *map, tl_tile_ref tile)
{
    const tl_art *art = tl_map_art(map, tile);
    const tl_art_tile *entry = art ? tl_art_find(art, tile.id) : NULL;
    return !art || (entry && tl_property_find(entry->properties, "code"));
}

/* `owner` is the first tile that had the same code. */
static const char *fault_of(const reducer *r, tl_content content, tl_tile_ref owner)
{
    const tl_art *art = tl_map_art(r->map, content.tile);
    const tl_art_tile *tile = art ? tl_art_find(art, content.tile.id) : NULL;
    if (content.code > r->limit)
        return r->limit == UINT8_MAX ? "has a code past 255" : "has a code past 2^28";
    if (content.tile.flips && !(r->target->carries & TL_CARRIES_FLIPS))
        return "is flipped or rotated";
    if ((owner.art != content.tile.art || owner.id != content.tile.id) &&
        (r->art || !states_code(r->map, owner) || !states_code(r->map, content.tile)))
        return "shares its code with another tile";
    if (!r->art || !art)
        return NULL;
    if (tile && tile->frame_count)
        return "is animated";
    tl_art_picture picture = {""};
    tl_rect rect;
    if (!r->pictured ||
        (tl_locate_cell_picture(r->ctx, r->map, content.tile, &picture, &rect) && *picture.path))
        return NULL;
    return *art->sheet.path && !art->sheet.width && !art->columns && !tl_is_file(art->sheet.path)
               ? "lies somewhere in a sheet that is missing, and of no stated size"
               : "is not a picture that fills one cell";
}

static bool lose_content(const reducer *r, unsigned layer, uint32_t value, const char *fault)
{
    const tl_map *map = r->map;
    const tl_layer *l = &map->layers[layer];
    size_t cell = 0;
    while (tl_layer_value(l, cell) != value)
        cell++;
    tl_content content = tl_layer_content(l, value);
    const tl_art *art = tl_map_art(map, content.tile);
    uint32_t y = (uint32_t)(cell / map->width);
    const char *what = tl_pool_printf(r->ctx, r->pool, "layer \"%s\", cell %zu,%u: %s %u%s%s%s %s",
                                      l->name, cell % map->width, y, art ? "tile" : "code",
                                      art ? content.tile.id : content.code, art ? " of \"" : "",
                                      art ? art->name : "", art ? "\"" : "", fault);
    return what && r->target->lose(r->target->user, fault, tl_map_place(map, layer, y), what);
}

/* Also finds the highest code within the limit. */
static bool check_contents(const reducer *r, unsigned layer, uint32_t *most)
{
    const char *reported[8] = {0};
    TL_OWNED(tl_intern) codes = {.key_size = sizeof(uint32_t)};
    tl_buffer owners = {0}; /* by a code's number */
    tl_buffer used = {0};
    bool ok = tl_map_find_values(r->ctx, r->map, layer, tl_map_bounds(r->map), &used);
    for (uint32_t value = 1; ok && value < used.size; value++) {
        if (!TL_ITEM(used, bool, value))
            continue;
        tl_content content = tl_layer_content(&r->map->layers[layer], value);
        uint32_t number = 0;
        *most = content.code <= r->limit ? TL_MAX(*most, content.code) : *most;
        ok = tl_intern_add(r->ctx, &codes, &content.code, &number) &&
             (number < TL_ITEMS(owners, tl_tile_ref) ||
              tl_buffer_add(r->ctx, &owners, &content.tile, sizeof content.tile));
        const char *fault = ok ? fault_of(r, content, TL_ITEM(owners, tl_tile_ref, number)) : NULL;
        size_t known = 0;
        while (reported[known] && reported[known] != fault)
            known++;
        if (fault && !reported[known])
            ok = lose_content(r, layer, value, reported[known] = fault);
    }
    TL_FREE_BUFFERS(&owners, &used);
    return ok;
}

static bool reduce_layer(const reducer *r, unsigned number, tl_layer *plain)
{
    const tl_layer *layer = &r->map->layers[number];
    return ((!layer->palette && layer->cell_bytes == 1) ||
            check_contents(r, number, &(uint32_t){0})) &&
           tl_layer_as_bytes(r->ctx, r->pool, r->map, number, plain);
}

const tl_map *tl_map_layer_view(tl_context *ctx, tl_pool *pool, const tl_map *map, unsigned layer,
                                const tl_plain_target *target, uint32_t limit, uint32_t *most)
{
    reducer r = {ctx, pool, map, target, false, limit};
    const tl_layer *whole = &map->layers[layer];
    tl_map *view = TL_POOL_DUP(ctx, pool, map, 1);
    *most = 0;
    if (!view || !check_contents(&r, layer, most))
        return NULL;
    if (!(view->layers = tl_pool_alloc(ctx, pool, layer + 1, sizeof *whole)))
        return NULL;
    if (*most < TL_CODES && !(target->carries & TL_CARRIES_FLIPS))
        return tl_layer_as_bytes(ctx, pool, map, layer, &view->layers[layer]) ? view : NULL;
    view->layers[layer] = *whole;
    tl_content *palette = tl_pool_alloc(ctx, pool, whole->palette_size, sizeof *palette);
    for (uint32_t value = 0; palette && value < whole->palette_size; value++)
        if (whole->palette[value].code <= limit)
            palette[value] = whole->palette[value];
    view->layers[layer].palette = whole->palette ? palette : NULL;
    return palette ? view : NULL;
}

static bool check_stratum(const reducer *r, size_t index)
{
    tl_stratum s = tl_stratum_as_shown(r->map, index);
    const char *property = own_property(s.properties, TL_MARK);
    bool drawn = s.kind == TL_TILE_LAYER;
    bool tinted = (s.tint.r & s.tint.g & s.tint.b & s.tint.a) != 255;
    bool art = r->art || !r->map->own_art;
    return (!property ||
            lose(r, s.line, "layer \"%s\" has the property \"%s\"", s.name, property)) &&
           (!drawn || s.visible || lose(r, s.line, "layer \"%s\" is hidden", s.name)) &&
           (!drawn || s.opacity == 1 ||
            lose(r, s.line, "layer \"%s\" has an opacity of %g", s.name, s.opacity)) &&
           (!drawn || !tinted || lose(r, s.line, "layer \"%s\" has a tint", s.name)) &&
           (!(drawn || (r->art && s.kind != TL_GROUP)) || (s.offset_x == 0 && s.offset_y == 0) ||
            lose(r, s.line, "layer \"%s\" has an offset of %g,%g pixels", s.name, s.offset_x,
                 s.offset_y)) &&
           (!drawn || !*s.blend || !strcmp(s.blend, "normal") ||
            lose(r, s.line, "layer \"%s\" has the blend mode %s", s.name, s.blend)) &&
           (s.kind != TL_IMAGE_LAYER || lose(r, s.line, "\"%s\" is an image layer", s.name)) &&
           (!art || !s.stamp_count ||
            lose(r, s.line, "layer \"%s\" has freely placed tiles", s.name));
}

static bool check_art(const reducer *r, const tl_art *art)
{
    unsigned line = *art->path ? 0 : art->line;
    const char *property = own_property(art->properties, "");
    if (tl_property_find(art->properties, TL_MARK))
        return true;
    for (size_t i = 0; i < art->tile_entry_count; i++) {
        const tl_art_tile *tile = &art->tiles[i];
        property = property ? property : own_property(tile->properties, "code");
        if ((tile->shape_count &&
             !lose(r, line, "tile %u of \"%s\" has collision shapes", tile->id, art->name)) ||
            (*tile->kind && !lose(r, line, "tile %u of \"%s\" has a class", tile->id, art->name)))
            return false;
    }
    return (!property ||
            lose(r, line, "the tileset \"%s\" has the property \"%s\"", art->name, property)) &&
           (!tl_property_find(art->extras, "wangsets") ||
            lose(r, line, "the tileset \"%s\" has Wang sets", art->name));
}

static bool check_appearance(const reducer *r)
{
    const tl_map *map = r->map;
    const char *property = own_property(map->properties, TL_MARK);
    bool ok = (r->art == r->pictured || lose(r, 0, "the map has %s", "its own art")) &&
              (map->grid.orientation == TL_ORTHOGONAL ||
               lose(r, 0, "the map is %s", tl_orientation_name(map->grid.orientation))) &&
              (!property || lose(r, 0, "the map has the property \"%s\"", property)) &&
              (!map->tint || lose(r, 0, "the map has a %s for each cell", "tint")) &&
              (!r->art || !map->grid.infinite || lose(r, 0, "the map is %s", "infinite")) &&
              (!r->art || !map->grid.pixel_width ||
               lose(r, 0, "the map ends within its last %s", "cells")) &&
              (!r->art || !map->background.a || lose(r, 0, "the map has a %s", "background"));
    for (size_t i = 0; ok && i < map->stratum_count; i++)
        ok = check_stratum(r, i);
    for (size_t i = 0; ok && r->art && i < map->art_count; i++)
        ok = check_art(r, &map->arts[i]);
    return ok;
}

static bool is_multiple(double pixels, uint32_t tile)
{
    return fmod(pixels, tile) == 0;
}

/* On a map that we exported, a rectangle or point is a way to name cells, however it is drawn. */
static const char *shape_fault(const reducer *r, const tl_shape *shape)
{
    const tl_map *map = r->map;
    if (shape->tile.art && (r->art || !map->own_art))
        return "a tile";
    if (shape->form > TL_POINT)
        return tl_form_name(shape->form);
    if (fmod(shape->rotation, 360) != 0)
        return "a rotation";
    bool on_cells =
        shape->width > 0 && shape->height > 0 && is_multiple(shape->x, map->tile_width) &&
        is_multiple(shape->y, map->tile_height) && is_multiple(shape->width, map->tile_width) &&
        is_multiple(shape->height, map->tile_height);
    return on_cells || !r->art ? NULL : "a place between cells";
}

static bool reduce_object(const reducer *r, tl_object *object)
{
    const tl_shape *shape = object->shape;
    const char *fault = shape ? shape_fault(r, shape) : NULL;
    uint32_t id = shape ? shape->id : 0;
    if (fault && !lose(r, object->line, "object %u \"%s\" has %s", id, object->name, fault))
        return false;
    tl_property *kept = tl_pool_alloc(r->ctx, r->pool, object->property_count, sizeof *kept);
    size_t count = 0;
    for (size_t i = 0; kept && i < object->property_count; i++) {
        const tl_property *p = &object->properties[i];
        const char *text = p->text;
        if (tl_property_is_path(p) && /* as bare text, it is what was written */
            (!tl_path_is_absolute(text) || tl_path_is_absolute(r->map->source)) &&
            !(text = tl_path_from(r->ctx, r->pool, r->map->source, text)))
            return false;
        if (p->type < TL_RECORD)
            kept[count++] = (tl_property){p->name, p->type, text, p->number, NULL, 0, "", ""};
        if ((r->art && tl_property_is_path(p) &&
             !lose(r, object->line, "object %u \"%s\": the property \"%s\" names a file", id,
                   object->name, p->name)) ||
            (p->type >= TL_RECORD &&
             !lose(r, object->line, "object %u \"%s\": the property \"%s\" is a class or a list",
                   id, object->name, p->name)) ||
            (p->number != 0 && tl_is_reference(p) &&
             !lose(r, object->line, "object %u \"%s\": the property \"%s\" refers to an object", id,
                   object->name, p->name)))
            return false;
    }
    *object =
        (tl_object){object->kind, object->name, object->x, object->y, kept, count, object->line};
    return kept != NULL;
}

static bool is_plain_object(const tl_object *object)
{
    bool plain = !object->shape;
    for (size_t i = 0; i < object->property_count; i++)
        plain &= object->properties[i].type < TL_RECORD;
    return plain;
}

static bool reduce_objects(const reducer *r, tl_map *plain)
{
    const tl_map *map = r->map;
    for (size_t i = 0; i < map->object_count; i++) {
        if (is_plain_object(&map->objects[i]))
            continue;
        if (plain->objects == map->objects &&
            !(plain->objects = TL_POOL_DUP(r->ctx, r->pool, map->objects, map->object_count)))
            return false;
        if (!reduce_object(r, &plain->objects[i]))
            return false;
    }
    return true;
}

const tl_map *tl_map_plain(tl_context *ctx, tl_pool *pool, const tl_map *map,
                           const tl_plain_target *target)
{
    reducer r = {ctx,      pool, map, target, map->own_art && target->carries & TL_CARRIES_ART,
                 UINT8_MAX};
    r.pictured = r.art && tl_has_byte_layers(map);
    bool whole = target->carries & TL_CARRIES_OBJECTS;
    bool sized = !map->exported && TL_MAX(map->tile_width, map->tile_height) <= TL_MAX_TILE_SIDE;
    tl_map *plain = tl_pool_alloc(ctx, pool, 1, sizeof *plain);
    if (!plain)
        return NULL;
    *plain = (tl_map){.source = map->source,
                      .width = map->width,
                      .height = map->height,
                      .layer_count = TL_MIN(map->layer_count, TL_MAX_LAYERS),
                      .blocked = map->blocked,
                      .objects = map->objects,
                      .object_count = whole ? map->object_count : 0,
                      .tile_width = sized ? map->tile_width : 0,
                      .tile_height = sized ? map->tile_height : 0,
                      .start_slots = map->start_slots,
                      .name = "",
                      .uid = "",
                      .arts = map->arts, /* but none of them */
                      .store = map->store};
    plain->stratum_count = plain->layer_count;
    bool ok = (plain->layers = tl_pool_alloc(ctx, pool, plain->layer_count, sizeof(tl_layer))) &&
              (plain->strata = tl_pool_alloc(ctx, pool, plain->layer_count, sizeof(tl_stratum))) &&
              (!whole || map->layer_count == plain->layer_count ||
               lose(&r, 0, "the map has %u layers, which is more than %d", map->layer_count,
                    TL_MAX_LAYERS));
    for (unsigned layer = 0; ok && layer < plain->layer_count; layer++) {
        ok = reduce_layer(&r, layer, &plain->layers[layer]);
        plain->strata[layer] = tl_usual_stratum(TL_TILE_LAYER);
        plain->strata[layer].layer = layer;
        plain->strata[layer].name = map->layers[layer].name;
    }
    return ok && (!whole || (check_appearance(&r) && reduce_objects(&r, plain))) ? plain : NULL;
}

/* The model's records, and its objects, as nodes. */
#include "tiled/emit_parts.h"
#include "tiled/read.h"

void *tl_emit_alloc(tl_emitter *w, size_t count, size_t size)
{
    void *memory = w->b.failed ? NULL : tl_pool_alloc(w->b.ctx, w->b.pool, count, size);
    w->b.failed = !memory;
    return memory;
}

void tl_emit_field(tl_emitter *w, cJSON *node, const tl_field *field, const void *item, bool stated)
{
    tl_node_builder *b = &w->b;
    char color[10];
    const tl_property value = tl_field_value(field, item, color);
    if (!stated && tl_field_is_usual(field, item))
        return;
    if (value.type == TL_BOOLEAN)
        tl_node_add(b, node, field->key, value.number != 0 ? cJSON_True : cJSON_False);
    else if (value.type == TL_NUMBER)
        tl_node_number(b, node, field->key, value.number);
    else
        tl_node_text(b, node, field->key,
                     field->type == TL_COLOR_FIELD
                         ? tl_build_color(b, *(const tl_color *)tl_field_at(field, item))
                     : field->type == TL_PATH_FIELD ? tl_build_path(b, value.text)
                                                    : value.text);
}

void tl_emit_pair(tl_emitter *w, cJSON *node, const char *first, const char *second, bool always)
{
    if (!always && !tl_json_get(node, first) && !tl_json_get(node, second))
        return;
    for (const char *key = first; key; key = key == first ? second : NULL)
        if (!tl_json_get(node, key))
            tl_node_number(&w->b, node, key, 0);
}

cJSON *tl_emit_record(tl_emitter *w, cJSON *list, const tl_key *keys, const tl_record *record,
                      const void *item, tl_properties extras)
{
    cJSON *node = tl_node_append(&w->b, list, NULL, cJSON_Object);
    if (node && extras.count) {
        const tl_property all = tl_record_value(extras);
        tl_build_extras(&w->b, node, keys, tl_build_value(&w->b, NULL, NULL, &all), false);
        if (w->b.unkept)
            TL_EMIT_LOSS(w, "%s is not Tiled's, and cannot be kept there", w->b.unkept);
    }
    for (const tl_field *field = record->fields; field->key; field++)
        if (tl_field_is_tileds(field) && tl_key_find(keys, field->key))
            tl_emit_field(w, node, field, item, false);
    return node;
}

uint32_t tl_emit_gid(const tl_emitter *w, tl_tile_ref tile)
{
    return w->first_gids && tl_map_art(w->map, tile)
               ? (w->first_gids[tile.art - 1] + tile.id) | tile.flips << TL_GID_BITS
               : 0;
}

static void add_form(tl_emitter *w, cJSON *node, const tl_shape *shape)
{
    const char *key = tl_form_names[shape->form];
    if (shape->form == TL_POLYGON || shape->form == TL_POLYLINE) {
        cJSON *list = tl_node_add(&w->b, node, key, cJSON_Array);
        for (size_t i = 0; i < shape->point_count; i++) {
            cJSON *point = tl_node_append(&w->b, list, NULL, cJSON_Object);
            tl_node_number(&w->b, point, "x", shape->points[i].x);
            tl_node_number(&w->b, point, "y", shape->points[i].y);
        }
    } else if (shape->form != TL_RECTANGLE && !tl_json_get(node, key)) {
        tl_node_add(&w->b, node, key, shape->form == TL_TEXT_BOX ? cJSON_Object : cJSON_True);
    }
}

cJSON *tl_emit_object(tl_emitter *w, cJSON *list, const tl_object *object)
{
    static const struct {
        const char *key;
        uint32_t flag;
    } heritable[] = {{"width", TL_INHERITS_SIZE},
                     {"height", TL_INHERITS_SIZE},
                     {"rotation", TL_INHERITS_ROTATION},
                     {"opacity", TL_INHERITS_OPACITY},
                     {"visible", TL_INHERITS_VISIBLE}};
    tl_node_builder *b = &w->b;
    const tl_shape *shape = object->shape;
    bool instance = shape->template_path && *shape->template_path;
    uint32_t inherits = instance ? shape->inherits : shape->inherits & TL_INHERITS_KIND;
    cJSON *node = tl_emit_record(w, list, tl_object_keys, &tl_shape_record, shape, shape->extras);
    for (size_t i = 0; instance && i < TL_COUNT(heritable); i++) {
        tl_emit_field(w, node, tl_field_find(&tl_shape_record, heritable[i].key), shape, true);
        if (inherits & heritable[i].flag)
            tl_node_take(node, heritable[i].key);
    }
    tl_emit_pair(w, node, "x", "y", true);
    if (instance ? !(inherits & TL_INHERITS_NAME) : object->name && *object->name)
        tl_node_text(b, node, "name", object->name);
    if (!(inherits & TL_INHERITS_KIND) || (!instance && b->form == TL_IN_JSON))
        tl_node_text(b, node, w->kind_key, inherits & TL_INHERITS_KIND ? "" : object->kind);
    if (!(inherits & TL_INHERITS_TILE) && tl_emit_gid(w, shape->tile))
        tl_node_number(b, node, "gid", tl_emit_gid(w, shape->tile));
    if (!(inherits & TL_INHERITS_FORM))
        add_form(w, node, shape);
    tl_build_properties(b, node, (tl_properties){object->properties, object->property_count});
    if (!instance)
        tl_build_usual(b, node, tl_object_keys);
    return node;
}

void tl_emit_id(tl_emitter *w, cJSON *node, uint32_t id, unsigned line, double *next)
{
    const char *counter = next == &w->next_layer ? "nextlayerid" : "nextobjectid";
    const bool before_ids =
        tl_property_find(w->map->extras, "version") && !tl_property_find(w->map->extras, counter);
    if (id || ((line || before_ids) && w->map == w->writing->map))
        return;
    tl_node_number(&w->b, node, "id", (*next)++);
    w->gave_ids = true;
}

void tl_emit_bare_object(tl_emitter *w, cJSON *list, const tl_object *object)
{
    const tl_map *map = w->map;
    tl_projection p = tl_projection_of(map, map->tile_width, map->tile_height);
    tl_box cell = tl_cell_box(&p, object->x, object->y);
    const tl_property *width = tl_object_property(object, "width");
    const tl_property *height = tl_object_property(object, "height");
    uint32_t across = 0;
    uint32_t down = 0;
    bool large = width && height && width->type == TL_NUMBER && height->type == TL_NUMBER &&
                 tl_property_index(width, &across) && tl_property_index(height, &down) &&
                 (uint64_t)across * down > 1 && TL_MAX(across, down) <= TL_MAX_SIDE;
    bool isometric = map->grid.orientation == TL_ISOMETRIC;
    double unit = isometric ? map->tile_height : map->tile_width;
    tl_shape shape = {0};
    tl_fields_reset(&tl_shape_record, &shape);
    shape.x = isometric ? ((double)object->x + map->grid.origin_x) * unit : (double)cell.left;
    shape.y = isometric ? ((double)object->y + map->grid.origin_y) * unit : (double)cell.top;
    shape.width = (large ? across : 1) * unit;
    shape.height = (large ? down : 1) * (double)map->tile_height;
    tl_property *properties = tl_emit_alloc(w, object->property_count, sizeof *properties);
    tl_object shaped = {object->kind, object->name, .properties = properties, .shape = &shape};
    for (const tl_property *own = object->properties;
         properties && own && own < object->properties + object->property_count; own++)
        if (!large || (own != width && own != height))
            properties[shaped.property_count++] = *own;
    tl_emit_id(w, tl_emit_object(w, list, &shaped), 0, 0, &w->next_object);
}

/* LDtk's entities and fields, as objects and properties. */
#include "ldtk/level.h"
#include "map/records.h"
#include <math.h>

/* `type` is as in "Int", "LocalEnum.Item" or "Array<Point>". */
static bool describe_type(tl_ldtk_level *level, const char *type, tl_property *property)
{
    static const char *const types[] = {"Color",     "FilePath", "Float", "Point",
                                        "EntityRef", "Tile",     NULL};
    static const char *const ours[] = {"color", "file", "float", "Point", "EntityRef", "Tile"};
    const char *inner = tl_after(type, "Array<");
    if (inner) {
        type = tl_pool_text(level->ctx, &level->pool, inner, strcspn(inner, ">"));
        for (size_t i = 0; type && i < property->member_count; i++)
            if (!describe_type(level, type, (tl_property *)&property->members[i]))
                return false;
        return type != NULL;
    }
    int known = tl_find_word(type, types);
    if (known >= 0 && (strcmp(type, "Float") != 0 || tl_is_whole(property->number)))
        property->editor_type = ours[known];
    if (strchr(type, '.'))
        property->class_name = strchr(type, '.') + 1;
    return !tl_property_is_path(property) ||
           (property->text =
                tl_path_beside(level->ctx, &level->pool, level->project->path, property->text));
}

/* There is room for two more. A field without a value is left out. */
bool tl_ldtk_read_fields(tl_ldtk_level *level, const cJSON *node, tl_property **properties,
                         size_t *count)
{
    size_t room = (size_t)cJSON_GetArraySize(tl_json_get(node, "fieldInstances")) + 2;
    *count = 0;
    if (!(*properties = tl_pool_alloc(level->ctx, &level->pool, room, sizeof **properties)))
        return false;
    for (const cJSON *field = tl_ldtk_first(node, "fieldInstances"); field; field = field->next) {
        const cJSON *value = tl_json_get(field, "__value");
        if (!value || cJSON_IsNull(value) || (cJSON_IsArray(value) && !value->child))
            continue;
        tl_property *property = &(*properties)[(*count)++];
        if (!tl_json_property(level->ctx, &level->pool, tl_ldtk_name(field), value, property) ||
            !describe_type(level, tl_json_text(field, "__type", ""), property))
            return false;
    }
    return true;
}

/* The size of an area, such as a trigger zone, is the designer's; any other is just its sprite's.
 */
static bool is_area(const tl_ldtk_level *level, const cJSON *entity, const tl_shape *shape)
{
    const cJSON *type = tl_ldtk_first(level->defs, "entities");
    while (type && strcmp(tl_json_text(type, "identifier", ""), tl_ldtk_name(entity)) != 0)
        type = type->next;
    return fmax(shape->width, shape->height) > (double)level->ground.cell &&
           (!level->defs || tl_json_flag(type, "resizableX") || tl_json_flag(type, "resizableY"));
}

/* An area lies on the ground's cell at its top left, and any other entity on that under its pivot;
 * a pivot on the far edge counts as inside. */
static bool place(const tl_ldtk_level *level, const cJSON *entity, const tl_ldtk_grid *grid,
                  int axis, tl_shape *shape, int32_t *cell)
{
    const tl_ldtk_grid *ground = &level->ground;
    double *start = axis ? &shape->y : &shape->x;
    double pivot = fmax(tl_ldtk_number(entity, "__pivot", axis), 0);
    double pixel = tl_ldtk_number(entity, "px", axis);
    if (isnan(pixel))
        pixel = (tl_ldtk_number(entity, "__grid", axis) + pivot) * (double)grid->cell;
    *start = pixel - pivot * (axis ? shape->height : shape->width);
    double shift = (double)(axis ? grid->top - ground->top : grid->left - ground->left);
    pixel =
        is_area(level, entity, shape) ? *start + (double)ground->cell / 2 : pixel - (pivot == 1);
    double found = floor((pixel + shift) / (double)ground->cell);
    if (!(fabs(found) <= INT32_MAX))
        return tl_fail(level->ctx, tl_json_place(&level->json, entity),
                       "the entity has no sound position; save it again from LDtk");
    *cell = (int32_t)found;
    return true;
}

static void take_name(tl_object *object, tl_property *properties)
{
    for (size_t i = 0; i < object->property_count && !object->name; i++) {
        if (properties[i].type == TL_TEXT && tl_same_word(properties[i].name, "name")) {
            object->name = properties[i].text;
            properties[i] = properties[--object->property_count];
        }
    }
}

static bool read_entity(tl_ldtk_level *level, const cJSON *entity, const tl_ldtk_grid *grid)
{
    /* LDtk capitalises identifiers, which must not hide the kinds that mean something here. */
    static const char *const kinds[] = {"start", "trigger", "spawn", "item", "label", NULL};
    tl_map *map = level->map;
    int known = tl_find_word(tl_ldtk_name(entity), kinds);
    tl_shape shape = {0};
    tl_object object = {known < 0 ? tl_ldtk_name(entity) : kinds[known], .shape = &shape,
                        .line = level->lines ? tl_json_place(&level->json, entity).line : 0};
    tl_property *properties = NULL;
    tl_fields_reset(&tl_shape_record, &shape);
    shape.uid = tl_json_text(entity, "iid", "");
    shape.stratum = (uint32_t)map->stratum_count - 1;
    shape.id = (uint32_t)map->object_count + 1;
    shape.width = shape.height = (double)grid->cell;
    if (!tl_json_number(&level->json, entity, "width", &shape.width) ||
        !tl_json_number(&level->json, entity, "height", &shape.height) ||
        !place(level, entity, grid, 0, &shape, &object.x) ||
        !place(level, entity, grid, 1, &shape, &object.y) ||
        !tl_ldtk_read_fields(level, entity, &properties, &object.property_count))
        return false;
    object.properties = properties;
    take_name(&object, properties);
    if (is_area(level, entity, &shape) && !tl_object_property(&object, "width") &&
        !tl_object_property(&object, "height")) {
        double cell = (double)level->ground.cell;
        properties[object.property_count++] =
            (tl_property){"width", TL_NUMBER, NULL, shape.width / cell, .inherited = true};
        properties[object.property_count++] =
            (tl_property){"height", TL_NUMBER, NULL, shape.height / cell, .inherited = true};
    }
    tl_properties all = {properties, object.property_count};
    if (!tl_ldtk_read_tags(level, entity, "__tags", &all))
        return false;
    object.properties = all.items;
    object.property_count = all.count;
    return tl_map_add_object(level->ctx, map, &object);
}

bool tl_ldtk_read_entities(tl_ldtk_level *level, const cJSON *layer, const tl_ldtk_grid *grid)
{
    for (const cJSON *node = tl_ldtk_first(layer, "entityInstances"); node; node = node->next)
        if (!read_entity(level, node, grid))
            return false;
    return true;
}

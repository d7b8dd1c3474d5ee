/* Reads the IntGrid layers and the entities of one LDtk level. */
#include "base/json.h"
#include "formats/format.h"
#include <math.h>

static const char *const bulk_keys[] = {"intGridCsv", NULL};

typedef struct {
    const char *name; /* "World/Level" in a project of several worlds */
    const cJSON *node;
} level;

typedef struct {
    int64_t width, height, cell_pixels, left, top;
} grid;

typedef struct {
    tl_context *ctx;
    tl_reading *reading;
    tl_json project, separate;
    tl_input separate_input;
    const tl_json *json; /* the one that holds the level */
    tl_buffer levels, layers, properties;
    grid ground;
} parser;

static const cJSON *first_of(const cJSON *node, const char *key)
{
    const cJSON *list = tl_json_get(node, key);
    return cJSON_IsArray(list) ? list->child : NULL;
}

static const char *identifier(const cJSON *node)
{
    return tl_json_text(node, "__identifier", "");
}

static bool add_level(parser *p, const char *world, const cJSON *node)
{
    level found = {tl_pool_printf(p->ctx, &p->reading->pool, "%.200s%s%s", world, *world ? "/" : "",
                                  tl_json_text(node, "identifier", "")),
                   node};
    return found.name && tl_buffer_add(p->ctx, &p->levels, &found, sizeof found);
}

static bool add_levels(parser *p, const char *world, const cJSON *holder)
{
    for (const cJSON *node = first_of(holder, "levels"); node; node = node->next)
        if (!add_level(p, world, node))
            return false;
    return true;
}

static bool list_levels(parser *p)
{
    const cJSON *root = p->project.root;
    if (tl_json_get(root, "layerInstances"))
        return add_level(p, "", root);
    for (const cJSON *world = first_of(root, "worlds"); world; world = world->next)
        if (!add_levels(p, tl_json_text(world, "identifier", ""), world))
            return false;
    return add_levels(p, "", root) &&
           (p->levels.size || tl_fail(p->ctx, tl_in(p->project.name),
                                      "there are no levels; check that this is an LDtk project"));
}

static const cJSON *choose_level(parser *p)
{
    const char *wanted = p->reading->options->level;
    const level *levels = p->levels.data;
    size_t count = p->levels.size / sizeof *levels;
    size_t matches = 0;
    const cJSON *chosen = NULL;
    for (size_t i = 0; i < count; i++) {
        if (wanted && !strcmp(wanted, levels[i].name))
            return levels[i].node;
        if (!wanted || tl_same_word(wanted, levels[i].name) ||
            tl_same_word(wanted, tl_path_name(levels[i].name))) {
            chosen = levels[i].node;
            matches++;
        }
    }
    if (matches == 1)
        return chosen;
    tl_place place = tl_in(p->project.name);
    if (matches)
        tl_set_error(p->ctx, TL_BAD_CALL, place,
                     "there are %zu levels%s; choose one of these with --level", matches,
                     wanted ? " of that name" : "");
    else
        tl_set_error(p->ctx, TL_BAD_CALL, place,
                     "there is no level \"%s\"; choose one of these with --level", wanted);
    for (size_t i = 0; i < count; i++)
        tl_add_detail(&p->ctx->error, "  %s", levels[i].name);
    return NULL;
}

/* Gives the level itself, or the root of the separate file that it points to. */
static const cJSON *open_level(parser *p, const cJSON *node)
{
    const char *name = tl_json_text(node, "externalRelPath", NULL);
    p->json = &p->project;
    if (!name || cJSON_IsArray(tl_json_get(node, "layerInstances")))
        return node;
    const char *path = tl_path_beside(p->ctx, &p->reading->pool, p->reading->input->path, name);
    if (!path || !tl_input_open(p->ctx, path, &p->separate_input)) {
        tl_blame(p->ctx, tl_json_place(p->json, node));
        return NULL;
    }
    p->json = &p->separate;
    return tl_json_parse(p->ctx, &p->separate_input, bulk_keys, &p->separate) ? p->separate.root
                                                                              : NULL;
}

static bool read_grid(const parser *p, const cJSON *layer, grid *g)
{
    *g = (grid){0};
    return tl_json_need_int(p->json, layer, "__cWid", 1, INT32_MAX, &g->width) &&
           tl_json_need_int(p->json, layer, "__cHei", 1, INT32_MAX, &g->height) &&
           tl_json_need_int(p->json, layer, "__gridSize", 1, INT32_MAX, &g->cell_pixels) &&
           tl_json_int(p->json, layer, "__pxTotalOffsetX", INT32_MIN, INT32_MAX, &g->left) &&
           tl_json_int(p->json, layer, "__pxTotalOffsetY", INT32_MIN, INT32_MAX, &g->top);
}

static bool read_cells(parser *p, const cJSON *node, unsigned layer)
{
    tl_map *map = p->reading->map;
    tl_scanner s;
    uint32_t *values = tl_pool_alloc(p->ctx, &p->reading->pool, map->width, sizeof *values);
    if (!values || !tl_json_scan(p->json, node, "intGridCsv", &s))
        return false;
    tl_scan_char(&s, '[');
    size_t found = map->width;
    for (uint32_t y = 0; y < map->height && found == map->width; y++) {
        if (!tl_scan_numbers(&s, values, map->width, &found))
            return false;
        uint8_t *row = tl_map_row(map, layer, y);
        for (size_t x = 0; x < found; x++) {
            if (values[x] < TL_CODES)
                row[x] = (uint8_t)values[x];
            else if (!tl_read_loss(p->reading, s.place,
                                   "the value %u at %zu,%u of layer \"%s\" cannot be kept, as "
                                   "codes end at 255",
                                   values[x], x, y, identifier(node)))
                return false;
        }
    }
    return (found == map->width && tl_scan_char(&s, ']')) ||
           tl_fail(p->ctx, s.place,
                   "layer \"%s\" does not have %ux%u values; save it again from LDtk",
                   identifier(node), map->width, map->height);
}

static bool read_int_grid(parser *p, const cJSON *node)
{
    tl_reading *reading = p->reading;
    tl_place place = tl_json_place(p->json, node);
    grid g;
    if (!read_grid(p, node, &g))
        return false;
    if (!reading->map) {
        p->ground = g;
        if (!tl_start_map(reading, place, g.width, g.height, 1, 1,
                          (size_t)(p->json->end - p->json->text)))
            return false;
        if (g.cell_pixels <= TL_MAX_TILE_SIDE)
            reading->map->tile_width = reading->map->tile_height = (uint32_t)g.cell_pixels;
    } else if (memcmp(&g, &p->ground, sizeof g) != 0) {
        return tl_read_loss(reading, place,
                            "layer \"%s\" cannot be kept, as its grid size or offset differs from "
                            "the lowest IntGrid layer's",
                            identifier(node));
    } else if (!tl_map_add_layer(p->ctx, reading->map)) {
        return false;
    }
    unsigned layer = reading->map->layer_count - 1;
    return tl_map_name_layer(p->ctx, reading->map, layer, identifier(node)) &&
           read_cells(p, node, layer);
}

static bool read_field(parser *p, const cJSON *field, tl_object *object)
{
    const cJSON *value = tl_json_get(field, "__value");
    tl_property property;
    if (!value || cJSON_IsNull(value) || (cJSON_IsArray(value) && !value->child))
        return true;
    if (!tl_json_property(identifier(field), value, &property))
        return tl_read_loss(p->reading, tl_json_place(p->json, field),
                            "the field \"%s\" of the %s at %d,%d cannot be kept, as it is not "
                            "text, a number or a boolean",
                            property.name, object->kind, object->x, object->y);
    if (property.type == TL_TEXT && !object->name && tl_same_word(property.name, "name")) {
        object->name = property.text;
        return true;
    }
    object->property_count++;
    return tl_buffer_add(p->ctx, &p->properties, &property, sizeof property);
}

static double coordinate(const cJSON *entity, const char *key, int axis)
{
    return cJSON_GetNumberValue(cJSON_GetArrayItem(tl_json_get(entity, key), axis));
}

/* The ground's cell under the entity's pivot. One on the far edge counts as inside. */
static bool find_cell(const parser *p, const cJSON *entity, const grid *g, int axis, int32_t *cell)
{
    double shift = (double)(axis ? g->top - p->ground.top : g->left - p->ground.left);
    double found = coordinate(entity, "__grid", axis);
    if (isnan(found) || shift != 0 || g->cell_pixels != p->ground.cell_pixels) {
        double pixel = coordinate(entity, "px", axis) - (coordinate(entity, "__pivot", axis) == 1);
        found = floor((pixel + shift) / (double)p->ground.cell_pixels);
    }
    if (!(found >= INT32_MIN && found <= INT32_MAX))
        return tl_fail(p->ctx, tl_json_place(p->json, entity),
                       "the entity has no sound position; save it again from LDtk");
    *cell = (int32_t)found;
    return true;
}

static bool is_resizable(const parser *p, const cJSON *entity)
{
    const cJSON *type = first_of(tl_json_get(p->project.root, "defs"), "entities");
    while (type && strcmp(tl_json_text(type, "identifier", ""), identifier(entity)) != 0)
        type = type->next;
    return tl_json_flag(type, "resizableX") || tl_json_flag(type, "resizableY");
}

/* The size of an area, such as a trigger zone, is the designer's; any other is just its sprite's.
 */
static bool add_size(parser *p, const cJSON *entity, tl_object *object)
{
    tl_property size[2] = {{"width", TL_NUMBER}, {"height", TL_NUMBER}};
    for (size_t i = 0; i < 2; i++) {
        if (!tl_json_number(p->json, entity, size[i].name, &size[i].number))
            return false;
        size[i].number /= (double)p->ground.cell_pixels;
    }
    if ((size[0].number <= 1 && size[1].number <= 1) || !is_resizable(p, entity))
        return true;
    object->properties = p->properties.data;
    if (tl_object_property(object, "width") || tl_object_property(object, "height"))
        return tl_read_loss(
            p->reading, tl_json_place(p->json, entity),
            "the size of the %s at %d,%d cannot be kept beside its fields width or height",
            object->kind, object->x, object->y);
    object->property_count += 2;
    return tl_buffer_add(p->ctx, &p->properties, size, sizeof size);
}

static bool read_entity(parser *p, const cJSON *entity, const grid *g)
{
    /* LDtk capitalises identifiers, which must not hide the kinds that mean something here. */
    static const char *const kinds[] = {"start", "trigger", "spawn", "item", "label", NULL};
    int known = tl_find_word(identifier(entity), kinds);
    tl_object object = {.kind = known < 0 ? identifier(entity) : kinds[known]};
    if (p->json == &p->project)
        object.line = tl_json_place(p->json, entity).line;
    if (!find_cell(p, entity, g, 0, &object.x) || !find_cell(p, entity, g, 1, &object.y))
        return false;
    p->properties.size = 0;
    for (const cJSON *field = first_of(entity, "fieldInstances"); field; field = field->next)
        if (!read_field(p, field, &object))
            return false;
    if (!add_size(p, entity, &object))
        return false;
    object.properties = p->properties.data;
    return tl_map_add_object(p->ctx, p->reading->map, &object);
}

static bool read_entities(parser *p, const cJSON *layer)
{
    grid g;
    const cJSON *entity = first_of(layer, "entityInstances");
    if (entity && !read_grid(p, layer, &g))
        return false;
    for (; entity; entity = entity->next)
        if (!read_entity(p, entity, &g))
            return false;
    return true;
}

static bool read_level(parser *p, const cJSON *node)
{
    for (const cJSON *layer = first_of(node, "layerInstances"); layer; layer = layer->next)
        if (!tl_buffer_add(p->ctx, &p->layers, &layer, sizeof(cJSON *)))
            return false;
    const cJSON *const *layers = p->layers.data;
    size_t count = p->layers.size / sizeof(cJSON *);
    for (size_t i = count; i--;) { /* LDtk lists the topmost first */
        if (!strcmp(tl_json_text(layers[i], "__type", ""), "IntGrid") &&
            !read_int_grid(p, layers[i]))
            return false;
        if (first_of(layers[i], "gridTiles"))
            tl_warn(p->ctx, tl_json_place(p->json, layers[i]),
                    "the tile layer \"%s\" is passed over; paint terrain in an IntGrid layer",
                    identifier(layers[i]));
    }
    if (!p->reading->map)
        return tl_fail(p->ctx, tl_json_place(p->json, node),
                       "the level \"%s\" has no IntGrid layer; add one in LDtk",
                       tl_json_text(node, "identifier", ""));
    for (size_t i = count; i--;)
        if (!read_entities(p, layers[i]))
            return false;
    return true;
}

bool tl_ldtk_read(tl_reading *reading)
{
    parser p = {.ctx = reading->ctx, .reading = reading};
    bool ok = tl_json_parse(p.ctx, reading->input, bulk_keys, &p.project) && list_levels(&p);
    const cJSON *node = ok ? choose_level(&p) : NULL;
    node = node ? open_level(&p, node) : NULL;
    ok = node && read_level(&p, node);
    tl_json_free(&p.project);
    tl_json_free(&p.separate);
    tl_input_close(&p.separate_input);
    tl_buffer_free(&p.levels);
    tl_buffer_free(&p.layers);
    tl_buffer_free(&p.properties);
    return ok;
}

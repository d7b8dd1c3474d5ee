/* From Tiled's objects, which are shapes in pixels, to objects on cells. */
#include "formats/tiled/read.h"
#include <math.h>

/* An object has what it says itself, then what its template says, then what its tile says. */
enum { OWN, TEMPLATE, TILE, SOURCES };

enum { FREE_OBJECT_BYTES = 1 << 26, OBJECT_BYTES_PER_FILE_BYTE = 64 };

typedef struct {
    tl_property property;
    size_t order;
} ranked_property;

typedef struct {
    tl_tiled_reader *r;
    const tl_tiled_layer *layer;
    tl_buffer ranked, properties;

    const cJSON *nodes[SOURCES];
    const tl_json *files[SOURCES];
    tl_tiled_tile tile;
    tl_place place;
    const char *name;
    long long id;
} object_reader;

#define OBJECT_LOSS(o, format, ...)                                                              \
    tl_read_loss((o)->r->reading, (o)->place, "object %lld \"%s\": " format, (o)->id, (o)->name, \
                 __VA_ARGS__)

static unsigned source_of(const object_reader *o, const char *key)
{
    return tl_json_get(o->nodes[OWN], key) || !o->nodes[TEMPLATE] ? OWN : TEMPLATE;
}

static bool get_number(const object_reader *o, const char *key, double *value)
{
    unsigned source = source_of(o, key);
    return tl_json_number(o->files[source], o->nodes[source], key, value);
}

static bool add_property(object_reader *o, tl_property property)
{
    return tl_buffer_add(o->r->ctx, &o->ranked, &(ranked_property){property, o->ranked.size},
                         sizeof(ranked_property));
}

static bool read_property(object_reader *o, unsigned source, const cJSON *item)
{
    bool keyed = item->string != NULL; /* JSON before Tiled 1.2 */
    const char *name = keyed ? item->string : tl_json_text(item, "name", "");
    const char *type = keyed ? "" : tl_json_text(item, "type", "");
    const cJSON *value = keyed ? item : tl_json_get(item, "value");
    tl_property property;
    if (!value || !strcmp(type, "class") || !strcmp(type, "list") ||
        !tl_json_property(name, value, &property))
        return OBJECT_LOSS(o, "the property \"%s\" is not text, a number or a boolean", name);
    bool reference = !strcmp(type, "object");
    if (!strcmp(type, "bool")) {
        property = (tl_property){name, TL_BOOLEAN, NULL, tl_json_flag(item, "value")};
    } else if (reference || !strcmp(type, "int") || !strcmp(type, "float")) {
        property = (tl_property){name, TL_NUMBER};
        if (!tl_json_number(o->files[source], item, "value", &property.number))
            return false;
    }
    return (!reference || property.number == 0 ||
            OBJECT_LOSS(o, "the property \"%s\" refers to an object by an id, which is not kept",
                        name)) &&
           add_property(o, property);
}

static int compare_properties(const void *first, const void *second)
{
    const ranked_property *a = first;
    const ranked_property *b = second;
    int by_name = strcmp(a->property.name, b->property.name);
    return by_name ? by_name : (a->order > b->order) - (a->order < b->order);
}

/* Keeps the first of each name. The first `sizes` of them stand for the rectangle. */
static bool settle_properties(object_reader *o, size_t sizes, tl_object *object)
{
    ranked_property *ranked = o->ranked.data;
    size_t count = o->ranked.size / sizeof *ranked;
    if (count)
        qsort(ranked, count, sizeof *ranked, compare_properties);
    o->properties.size = 0;
    for (size_t i = 0; i < count; i++) {
        const tl_property *property = &ranked[i].property;
        if (!i || strcmp(property->name, ranked[i - 1].property.name) != 0) {
            if (!tl_buffer_add(o->r->ctx, &o->properties, property, sizeof *property))
                return false;
        } else if (ranked[i - 1].order < sizes * sizeof *ranked &&
                   !OBJECT_LOSS(o, "the rectangle's size replaces the property \"%s\"",
                                property->name)) {
            return false;
        }
    }
    object->properties = o->properties.data;
    object->property_count = TL_ITEMS(o->properties, tl_property);
    return true;
}

static bool read_properties(object_reader *o, tl_object *object)
{
    size_t sizes = TL_ITEMS(o->ranked, ranked_property);
    for (unsigned source = OWN; source < SOURCES; source++) {
        const cJSON *list =
            source == TILE ? o->tile.properties : tl_json_get(o->nodes[source], "properties");
        for (const cJSON *item = list ? list->child : NULL; item; item = item->next)
            if (!read_property(o, source, item))
                return false;
    }
    return settle_properties(o, sizes, object);
}

static bool find_sources(object_reader *o, const cJSON *node)
{
    tl_tiled_reader *r = o->r;
    o->nodes[OWN] = node;
    o->files[OWN] = r->json;
    o->nodes[TEMPLATE] = o->nodes[TILE] = NULL;
    o->tile = (tl_tiled_tile){0};
    if (tl_json_get(node, "template")) {
        const tl_tiled_file *file = tl_tiled_open(r, node, "template", "template");
        if (!file)
            return false;
        const cJSON *root = file->tree.json.root;
        o->files[TEMPLATE] = &file->tree.json;
        o->nodes[TEMPLATE] =
            file->tree.xml ? tl_tiled_first(root, "objects") : tl_json_get(root, "object");
    }
    int64_t id = 0;
    int64_t gid = 0;
    unsigned source = source_of(o, "gid");
    if (!tl_json_int(r->json, node, "id", 0, UINT32_MAX, &id) ||
        !tl_json_int(o->files[source], o->nodes[source], "gid", 0, UINT32_MAX, &gid))
        return false;
    o->id = id;
    o->name = tl_json_text(o->nodes[source_of(o, "name")], "name", "");
    o->place = tl_json_place(r->json, node);
    if (gid > TL_GID_MASK && !OBJECT_LOSS(o, "its tile cannot stay %s", "flipped"))
        return false;
    /* A template's gid counts in its own tileset, not in the map's. */
    if (source == OWN && gid && !tl_tiled_find_tile(r, (uint32_t)gid & TL_GID_MASK, &o->tile))
        return false;
    if (!o->tile.set)
        return true;
    o->nodes[TILE] = o->tile.node;
    o->files[TILE] = &o->tile.set->file->tree.json;
    return !tl_tiled_marked(o->tile.set->node, NULL) ||
           OBJECT_LOSS(o, "a tile of \"%s\" is only kept on a tile layer",
                       tl_json_text(o->tile.set->node, "name", ""));
}

static bool check_shape(object_reader *o)
{
    static const char *const shapes[] = {"polygon", "polyline", "ellipse", "capsule", "text"};
    for (size_t i = 0; i < TL_COUNT(shapes); i++) {
        const cJSON *shape = tl_json_get(o->nodes[source_of(o, shapes[i])], shapes[i]);
        if (shape && !cJSON_IsFalse(shape) &&
            !OBJECT_LOSS(o, "its %s cannot be kept, only its place", shapes[i]))
            return false;
    }
    double rotation = 0;
    return get_number(o, "rotation", &rotation) &&
           (fmod(rotation, 360) == 0 ||
            OBJECT_LOSS(o, "its rotation by %g degrees cannot be kept", rotation));
}

/* Moves x,y from the point by which a tile object is held to its top left. */
static void align(const object_reader *o, double *x, double *y, double width, double height)
{
    static const char *const anchors[] = {"topleft",     "top",   "topright",   "left",
                                          "center",      "right", "bottomleft", "bottom",
                                          "bottomright", NULL};
    const cJSON *set = o->tile.set ? o->tile.set->node : NULL;
    int anchor = tl_find_word(tl_json_text(set, "objectalignment", ""), anchors);
    div_t halves = div(anchor < 0 ? tl_find_word("bottomleft", anchors) : anchor, 3);
    *x -= width * halves.rem / 2;
    *y -= height * halves.quot / 2;
}

/* An object lies on the cell under the middle of its first cell's worth. */
static bool place_object(object_reader *o, tl_object *object)
{
    const tl_tiled_reader *r = o->r;
    double tile_width = (double)r->tile_width;
    double tile_height = (double)r->tile_height;
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;
    if (!get_number(o, "x", &x) || !get_number(o, "y", &y) || !get_number(o, "width", &width) ||
        !get_number(o, "height", &height))
        return false;
    if (tl_json_get(o->nodes[source_of(o, "gid")], "gid")) {
        width = width > 0 ? width : tile_width;
        height = height > 0 ? height : tile_height;
        align(o, &x, &y, width, height);
    }
    x = floor((x + o->layer->offset_x + fmin(width, tile_width) / 2) / tile_width) -
        (double)r->left;
    y = floor((y + o->layer->offset_y + fmin(height, tile_height) / 2) / tile_height) -
        (double)r->top;
    if (!(x >= INT32_MIN && x <= INT32_MAX && y >= INT32_MIN && y <= INT32_MAX))
        return tl_fail(r->ctx, o->place, "object %lld \"%s\" lies too far away; move it to the map",
                       o->id, o->name);
    object->x = (int32_t)x;
    object->y = (int32_t)y;
    width = fmax(round(width / tile_width), 1);
    height = fmax(round(height / tile_height), 1);
    return width * height == 1 ||
           (add_property(o, (tl_property){"width", TL_NUMBER, NULL, width}) &&
            add_property(o, (tl_property){"height", TL_NUMBER, NULL, height}));
}

static const char *kind_of(const object_reader *o)
{
    for (unsigned source = OWN; source < SOURCES; source++) {
        const char *kind = tl_json_text(o->nodes[source], "type", "");
        if (*kind || *(kind = tl_json_text(o->nodes[source], "class", "")))
            return kind;
    }
    return "object";
}

/* Each object gets a copy of its template, so two small files could fill the memory. */
static bool check_growth(const object_reader *o, const tl_object *object)
{
    tl_tiled_reader *r = o->r;
    r->object_bytes += strlen(object->kind) + strlen(object->name) + o->ranked.size;
    for (size_t i = 0; i < object->property_count; i++) {
        const tl_property *property = &object->properties[i];
        r->object_bytes += strlen(property->name) + (property->text ? strlen(property->text) : 0);
    }
    return r->object_bytes <=
               FREE_OBJECT_BYTES + (uint64_t)r->reading->input->size * OBJECT_BYTES_PER_FILE_BYTE ||
           tl_fail(r->ctx, o->place,
                   "the objects take far more from templates and tiles than the map itself holds; "
                   "shorten those");
}

static bool read_object(object_reader *o, const cJSON *node)
{
    o->ranked.size = 0;
    if (!find_sources(o, node))
        return false;
    tl_object object = {kind_of(o), o->name, .line = o->place.line};
    return check_shape(o) && place_object(o, &object) && read_properties(o, &object) &&
           check_growth(o, &object) && tl_map_add_object(o->r->ctx, o->r->reading->map, &object);
}

bool tl_tiled_read_objects(tl_tiled_reader *r, const tl_tiled_layer *layer)
{
    object_reader o = {r, layer};
    bool ok = true;
    for (const cJSON *node = tl_tiled_first(layer->node, "objects"); ok && node; node = node->next)
        ok = read_object(&o, node);
    tl_buffer_free(&o.ranked);
    tl_buffer_free(&o.properties);
    return ok;
}

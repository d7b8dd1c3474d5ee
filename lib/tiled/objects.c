/* Tiled's objects. Each has what it says itself, then what its template says, then its tile. */
#include "map/copy.h"
#include "map/projection.h"
#include "tiled/read.h"
#include <math.h>

enum { FREE_OBJECT_BYTES = 1 << 26, OBJECT_BYTES_PER_FILE_BYTE = 64 };

/* XML has points as "x,y x,y", which is JSON but for the brackets and a comma. */
static cJSON *parse_points(const tl_tiled_file *file, const cJSON *node)
{
    char *text = tl_pool_printf(file->ctx, file->pool, "[%s]", tl_json_text(node, "points", ""));
    if (!text)
        return NULL;
    for (char *at = text + 1; *at; at++)
        if (*at == ' ' && !strchr("[, ", at[-1]) && at[strspn(at, " ")] != ']')
            *at = ',';
    cJSON *numbers = tl_json_value(file->ctx, text);
    if (!numbers && file->ctx->error.status != TL_NO_MEMORY)
        tl_set_error(file->ctx, TL_INVALID, tl_tiled_place(file, node),
                     "these points cannot be read; write them as x,y x,y");
    return numbers;
}

static bool read_points(const tl_tiled_file *file, const cJSON *node, tl_shape *shape)
{
    bool xml = file->tree.xml;
    cJSON *numbers = xml ? parse_points(file, node) : NULL;
    const cJSON *list = xml ? numbers : node;
    shape->point_count = (size_t)cJSON_GetArraySize(list) / (xml ? 2 : 1);
    tl_point *points =
        list ? tl_pool_alloc(file->ctx, file->pool, shape->point_count, sizeof *points) : NULL;
    const cJSON *item = list ? list->child : NULL;
    bool ok = (shape->points = points) != NULL;
    for (size_t i = 0; ok && item && i < shape->point_count; i++) {
        const cJSON *y = xml ? item->next : tl_json_get(item, "y");
        points[i] = (tl_point){cJSON_GetNumberValue(xml ? item : tl_json_get(item, "x")),
                               cJSON_GetNumberValue(y)};
        ok = isfinite(points[i].x + points[i].y) ||
             tl_fail(file->ctx, tl_tiled_place(file, xml ? node : item),
                     "point %zu is not two numbers; correct it", i + 1);
        item = xml ? y->next : item->next;
    }
    cJSON_Delete(numbers);
    return ok;
}

static bool read_form(const tl_tiled_file *file, const cJSON *node, tl_shape *shape)
{
    for (unsigned form = TL_POINT; tl_form_names[form]; form++) {
        const cJSON *mark = tl_json_get(node, tl_form_names[form]);
        if (!mark || cJSON_IsFalse(mark))
            continue;
        shape->form = (tl_form)form;
        shape->inherits &= ~(uint32_t)TL_INHERITS_FORM;
        shape->point_count = 0;
        return (form != TL_POLYGON && form != TL_POLYLINE) || read_points(file, mark, shape);
    }
    return true;
}

bool tl_tiled_read_shape(const tl_tiled_file *file, const cJSON *node, tl_object *object,
                         tl_shape *shape)
{
    static const struct {
        const char *key;
        uint32_t inherited;
    } stated[] = {{"rotation", TL_INHERITS_ROTATION},
                  {"opacity", TL_INHERITS_OPACITY},
                  {"visible", TL_INHERITS_VISIBLE},
                  {"gid", TL_INHERITS_TILE}};
    const tl_point size = {shape->width, shape->height};
    for (size_t i = 0; shape->inherits && i < TL_COUNT(stated); i++)
        if (tl_json_get(node, stated[i].key))
            shape->inherits &= ~stated[i].inherited;
    const char *kind = tl_json_text(node, "type", "");
    kind = *kind ? kind : tl_json_text(node, "class", "");
    shape->inherits =
        *kind ? shape->inherits & ~(uint32_t)TL_INHERITS_KIND : shape->inherits | TL_INHERITS_KIND;
    object->kind = *kind ? kind : object->kind ? object->kind : TL_USUAL_KIND;
    /* As in Tiled, an empty name or size does not replace the template's. */
    if (*tl_json_text(node, "name", "")) {
        object->name = tl_json_text(node, "name", "");
        shape->inherits &= ~(uint32_t)TL_INHERITS_NAME;
    }
    object->line = tl_tiled_place(file, node).line;
    object->shape = shape;
    tl_properties own = {0};
    bool ok =
        tl_tiled_read_record(file, node, &tl_shape_record, shape, tl_object_keys, &shape->extras) &&
        read_form(file, node, shape) && tl_tiled_read_own(file, node, &own);
    if (shape->width == 0 && shape->height == 0) {
        shape->width = size.x;
        shape->height = size.y;
    } else if (tl_json_get(node, "width") || tl_json_get(node, "height")) {
        shape->inherits &= ~(uint32_t)TL_INHERITS_SIZE;
    }
    object->properties = own.items;
    object->property_count = own.count;
    return ok;
}

bool tl_tiled_inherit_kind(const tl_tiled_file *file, tl_object *object)
{
    if (!file->project ||
        (object->shape->inherits & TL_INHERITS_KIND && !strcmp(object->kind, TL_USUAL_KIND)))
        return true;
    tl_properties all = {object->properties, object->property_count};
    bool ok = tl_tiled_inherit_class(file, object->kind, TL_CLASS_OF_OBJECT, &all);
    object->properties = all.items;
    object->property_count = all.count;
    return ok;
}

/* A template's gid counts in its own tileset, not in the map's. */
static bool read_template(tl_tiled_reader *r, const tl_tiled_file *file, tl_object *object)
{
    const tl_json *json = &file->tree.json;
    const cJSON *node = tl_json_get(json->root, "object");
    const cJSON *art = tl_json_get(json->root, "tileset");
    tl_shape *shape = tl_pool_alloc(r->ctx, file->pool, 1, sizeof *shape);
    int64_t gid = 0;
    int64_t first = 1;
    if (!shape)
        return false;
    tl_fields_reset(&tl_shape_record, shape);
    if (!node)
        return tl_fail(r->ctx, tl_in(file->path), "the template has no object; save it again");
    if (!tl_tiled_read_shape(file, node, object, shape) ||
        !tl_json_int(json, node, "gid", 0, UINT32_MAX, &gid) ||
        !tl_json_int(json, art, "firstgid", 1, TL_GID_MASK, &first))
        return false;
    if (art && (gid & TL_GID_MASK) >= first) {
        shape->tile = (tl_tile_ref){0, (uint32_t)((gid & TL_GID_MASK) - first),
                                    (uint32_t)(gid >> TL_GID_BITS)};
        if (!tl_tiled_read_art(r, file, art, &shape->tile.art))
            return false;
    }
    return tl_keep_record(&(tl_keeper){r->ctx, file->pool, tl_in(file->path)}, &tl_object_record,
                          object) &&
           tl_guard_values(r->ctx, object->properties, object->property_count);
}

static const tl_object *find_template(tl_tiled_reader *r, const cJSON *node)
{
    tl_tiled_file file = {r->ctx, r->file.pool, .project = r->file.project};
    uint64_t print[2];
    uint32_t number = 0;
    if (!(file.path =
              tl_path_beside(r->ctx, file.pool, r->file.path, tl_json_text(node, "template", ""))))
        return NULL;
    tl_fingerprint((const uint8_t *)file.path, strlen(file.path), print);
    bool ok = tl_intern_add(r->ctx, &r->template_paths, print, &number);
    if (ok && number == TL_ITEMS(r->templates, tl_object)) {
        tl_object object = {0};
        ok = ((r->reading->options->tolerant && !tl_path_exists(file.path)) ||
              (tl_tiled_open(&file, "template", tl_tiled_place(&r->file, node)) &&
               read_template(r, &file, &object))) &&
             tl_buffer_add(r->ctx, &r->templates, &object, sizeof object);
        tl_tiled_close(&file);
    }
    return ok ? &TL_ITEM(r->templates, tl_object, number) : NULL;
}

static size_t property_bytes(const tl_property *properties, size_t count)
{
    size_t bytes = count * sizeof *properties;
    for (const tl_property *p = properties; count--; p++)
        bytes += strlen(p->name) + (p->text ? strlen(p->text) : 0) +
                 (p->class_name ? strlen(p->class_name) : 0) +
                 (p->editor_type ? strlen(p->editor_type) : 0) +
                 property_bytes(p->members, p->member_count);
    return bytes;
}

/* Each object gets a copy of its template, so two small files could fill the memory. */
static bool check_growth(tl_tiled_reader *r, const tl_object *object)
{
    const tl_shape *shape = object->shape;
    r->object_bytes += strlen(object->kind) + (object->name ? strlen(object->name) : 0) +
                       property_bytes(shape->extras.items, shape->extras.count) +
                       shape->point_count * sizeof(tl_point) +
                       property_bytes(object->properties, object->property_count);
    return r->object_bytes <=
               FREE_OBJECT_BYTES + (uint64_t)r->reading->input->size * OBJECT_BYTES_PER_FILE_BYTE ||
           tl_fail(r->ctx, tl_at(r->map->source, object->line),
                   "the objects take far more from templates and tiles than the map itself holds; "
                   "shorten those");
}

static bool find_tile(tl_tiled_reader *r, const cJSON *node, tl_shape *shape)
{
    int64_t gid = 0;
    if (!tl_json_int(&r->file.tree.json, node, "gid", 0, UINT32_MAX, &gid))
        return false;
    if (!(gid & TL_GID_MASK))
        return true;
    shape->tile = tl_tiled_find_tile(r, (uint32_t)gid);
    return shape->tile.art ||
           tl_fail(r->ctx, tl_tiled_place(&r->file, node),
                   "object %u: no tileset has the tile %u; remove it, or restore its tileset",
                   shape->id, (uint32_t)gid & TL_GID_MASK);
}

static bool read_object(tl_tiled_reader *r, const cJSON *node)
{
    enum { OWN, SIZE, TEMPLATE, TILE, SOURCES };
    tl_properties lists[SOURCES] = {0};
    tl_object object = {0};
    tl_shape shape = {0};
    tl_fields_reset(&tl_shape_record, &shape);
    if (*tl_json_text(node, "template", "")) {
        const tl_object *template = find_template(r, node);
        if (!template)
            return false;
        object = *template;
        shape = template->shape ? *template->shape : shape;
        shape.id = 0;
        shape.inherits = 2 * TL_INHERITS_FORM - 1;
        lists[TEMPLATE] = (tl_properties){object.properties, object.property_count};
    }
    if (!tl_tiled_read_shape(&r->file, node, &object, &shape) || !find_tile(r, node, &shape))
        return false;
    shape.stratum = (uint32_t)r->map->stratum_count - 1;
    lists[OWN] = (tl_properties){object.properties, object.property_count};
    const tl_art *art = tl_map_art(r->map, shape.tile);
    const tl_art_tile *tile = art ? tl_art_find(art, shape.tile.id) : NULL;
    if (tile && *tile->kind && shape.inherits & TL_INHERITS_KIND &&
        !strcmp(object.kind, TL_USUAL_KIND))
        object.kind = tile->kind;
    lists[TILE] = tile ? tile->properties : (tl_properties){0};

    tl_property size[2];
    lists[SIZE] = (tl_properties){size, tl_size_in_cells(r->map, &shape, size)};
    tl_properties all;
    /* It takes no defaults from its tile's class, but only from the class that it ends with. */
    if (!tl_place_object(r->ctx, r->map, &object) ||
        (r->file.project && !tl_keep_stated(r->ctx, r->file.pool, &lists[TILE])) ||
        !tl_tiled_join_properties(&r->file, lists, SOURCES, &all))
        return false;
    object.properties = all.items;
    object.property_count = all.count;
    return tl_tiled_inherit_kind(&r->file, &object) && check_growth(r, &object) &&
           tl_map_add_object(r->ctx, r->map, &object);
}

bool tl_tiled_read_objects(tl_tiled_reader *r, const cJSON *layer)
{
    for (const cJSON *node = tl_tiled_first(layer, "objects"); node; node = node->next)
        if (!read_object(r, node))
            return false;
    return true;
}

/* Nodes, and the paths and properties in them. */
#include "tiled/syntax/nodes.h"
#include "map/map.h"

static const char *checked(tl_node_builder *b, const char *text)
{
    b->failed |= !text;
    return text ? text : "";
}

/* As in cJSON, the first child's `prev` is the last. */
static cJSON *insert(tl_node_builder *b, cJSON *parent, cJSON *before, const char *key, int type)
{
    cJSON *node = b->failed ? NULL : tl_pool_alloc(b->ctx, b->pool, 1, sizeof *node);
    if ((b->failed = !node))
        return NULL;
    *node = (cJSON){.next = before, .prev = node, .type = type, .string = (char *)key};
    if (!parent)
        return node;
    cJSON *after = before ? before : parent->child;
    if (after) {
        node->prev = after->prev;
        after->prev = node;
    }
    *(before == parent->child ? &parent->child : &node->prev->next) = node;
    return node;
}

cJSON *tl_node_append(tl_node_builder *b, cJSON *parent, const char *key, int type)
{
    return insert(b, parent, NULL, key, type);
}

cJSON *tl_node_add(tl_node_builder *b, cJSON *parent, const char *key, int type)
{
    cJSON *before = parent && key ? parent->child : NULL;
    int order = 1;
    if (before && strcmp(before->prev->string, key) < 0)
        before = NULL;
    while (before && (order = strcmp(before->string, key)) < 0)
        before = before->next;
    if (!before || order)
        return insert(b, parent, before, key, type);
    *before = (cJSON){before->next, before->prev, .type = type, .string = before->string};
    return before;
}

void tl_node_text(tl_node_builder *b, cJSON *parent, const char *key, const char *text)
{
    cJSON *node = tl_node_add(b, parent, key, cJSON_String);
    if (node)
        node->valuestring = (char *)checked(b, text);
}

void tl_node_number(tl_node_builder *b, cJSON *parent, const char *key, double number)
{
    cJSON *node = tl_node_add(b, parent, key, cJSON_Number);
    if (node)
        cJSON_SetNumberHelper(node, number);
}

cJSON *tl_node_take(cJSON *parent, const char *key)
{
    return cJSON_DetachItemFromObjectCaseSensitive(parent, key);
}

void tl_build_from(tl_node_builder *b, const char *origin)
{
    const char *from = checked(b, tl_path_beside(b->ctx, b->pool, origin, ""));
    const char *to = checked(b, tl_path_beside(b->ctx, b->pool, b->target, ""));
    b->origin = origin;
    b->folder = !strcmp(from, to) || tl_same_file(*from ? from : ".", *to ? to : ".") ? from : NULL;
}

const char *tl_build_path(tl_node_builder *b, const char *path)
{
    size_t length = b->folder ? strlen(b->folder) : 0;
    if (tl_is_built_in(path))
        return path;
    if (b->folder && !strncmp(path, b->folder, length) && !tl_path_is_absolute(path + length))
        return path + length; /* as it was written, whatever links it goes through */
    path = checked(b, tl_path_from(b->ctx, b->pool, b->target, path));
    return *path ? path : ".";
}

const char *tl_build_color(tl_node_builder *b, tl_color c)
{
    uint32_t alpha = c.a == 255 ? 0 : c.a;
    return checked(b, tl_pool_printf(b->ctx, b->pool, "#%0*x", c.a == 255 ? 6 : 8,
                                     alpha << 24 | (uint32_t)(c.r << 16 | c.g << 8 | c.b)));
}

static bool has(const char *text)
{
    return text && *text;
}

static const char *type_of(const tl_property *p)
{
    static const char *const types[] = {"string", "float", "bool", "class", "list"};
    if (p->type <= TL_NUMBER && has(p->editor_type))
        return p->editor_type;
    return p->type == TL_NUMBER && tl_is_whole(p->number) ? "int" : types[p->type];
}

static void add_typed(tl_node_builder *b, cJSON *list, const tl_property *p, bool named);

static void add_value(tl_node_builder *b, cJSON *node, const char *key, const tl_property *p)
{
    bool json = b->form == TL_IN_JSON;
    if (p->type == TL_TEXT) {
        tl_node_text(b, node, key,
                     !b->paths_as_written && tl_property_is_path(p) ? tl_build_path(b, p->text)
                                                                    : p->text);
    } else if (p->type == TL_NUMBER) {
        tl_node_number(b, node, key, p->number);
    } else if (p->type == TL_BOOLEAN) {
        tl_node_add(b, node, key, p->number != 0 ? cJSON_True : cJSON_False);
    } else if (p->type == TL_LIST) {
        cJSON *list = tl_node_add(b, node, json ? key : "items", cJSON_Array);
        for (size_t i = 0; i < p->member_count; i++)
            add_typed(b, list, &p->members[i], false);
    } else if (!json) {
        tl_build_properties(b, node, (tl_properties){p->members, p->member_count});
    } else {
        cJSON *record = tl_node_add(b, node, key, cJSON_Object);
        for (size_t i = 0; i < p->member_count; i++)
            if (!p->members[i].inherited)
                add_value(b, record, p->members[i].name, &p->members[i]);
    }
}

static void add_typed(tl_node_builder *b, cJSON *list, const tl_property *p, bool named)
{
    cJSON *node = tl_node_append(b, list, NULL, cJSON_Object);
    /* LDtk's own records, such as a Point, become classes of that name. */
    const char *class_name =
        p->type == TL_RECORD && !has(p->class_name) ? p->editor_type : p->class_name;
    if (named)
        tl_node_text(b, node, "name", p->name);
    if (has(class_name))
        tl_node_text(b, node, "propertytype", class_name);
    if (b->form != TL_IN_XML || strcmp(type_of(p), "string") != 0)
        tl_node_text(b, node, "type", type_of(p));
    add_value(b, node, "value", p);
}

void tl_build_properties(tl_node_builder *b, cJSON *node, tl_properties properties)
{
    cJSON *list = NULL;
    for (size_t i = 0; i < properties.count; i++) {
        if (properties.items[i].inherited)
            continue;
        list = list ? list : tl_node_add(b, node, "properties", cJSON_Array);
        add_typed(b, list, &properties.items[i], true);
    }
}

cJSON *tl_build_value(tl_node_builder *b, cJSON *parent, const char *key, const tl_property *value)
{
    static const int types[] = {cJSON_String, cJSON_Number, cJSON_False, cJSON_Object, cJSON_Array};
    bool truth = value->type == TL_BOOLEAN && value->number != 0;
    cJSON *node = tl_node_append(b, parent, key,
                                 tl_has_type(value, "null") ? cJSON_NULL
                                 : truth                    ? cJSON_True
                                                            : types[value->type]);
    if (!node)
        return NULL;
    cJSON_SetNumberHelper(node, value->number);
    node->valuestring =
        (char *)(tl_property_is_path(value) ? tl_build_path(b, value->text) : value->text);
    for (size_t i = 0; i < value->member_count; i++)
        tl_build_value(b, node, value->type == TL_RECORD ? value->members[i].name : NULL,
                       &value->members[i]);
    return node;
}

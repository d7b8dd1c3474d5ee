/* Tiled's XML into a tree in the shape of its JSON. */
#include "formats/tiled/tree.h"
#include "base/escape.h"
#include <expat.h>

enum { PIECE_BYTES = 1 << 22, MOST_ATTRIBUTES = 64 };

/* No attribute can have this name. Holds the offset, size and line of some cell text. */
#define CELL_TEXT "#cells"

typedef enum {
    MEMBER, /* of its parent's list `key` */
    CHILD,  /* its parent's object `key` */
    MERGED, /* its attributes and children are its parent's */
    IMAGE
} element_role;

typedef struct {
    const char *tag, *key;
    element_role role;
    const char *type;
    const char *parent;  /* if the rule holds only there */
    const char *content; /* the key for the element's text */
} element_rule;

static const element_rule rules[] = {
    {"property", "properties", MEMBER, .content = "value"},
    {"properties", NULL, MERGED},
    {"object", "objects", MEMBER},
    {"tile", "tiles", MEMBER},
    {"tileset", "tilesets", MEMBER},
    {"chunk", "chunks", MEMBER},
    {"layer", "layers", MEMBER, "tilelayer"},
    {"objectgroup", "objectgroup", CHILD, .parent = "tile"},
    {"objectgroup", "layers", MEMBER, "objectgroup"},
    {"imagelayer", "layers", MEMBER, "imagelayer"},
    {"group", "layers", MEMBER, "group"},
    {"data", "imagedata", CHILD, .parent = "image", .content = "data"},
    {"data", NULL, MERGED},
    {"image", NULL, IMAGE},
    {"tileoffset", "tileoffset", CHILD},
    {"ellipse", "ellipse", CHILD},
    {"capsule", "capsule", CHILD},
    {"polygon", "polygon", CHILD},
    {"polyline", "polyline", CHILD},
    {"point", "point", CHILD},
    {"text", "text", CHILD, .content = "text"},
    {"item", "items", MEMBER, .content = "value"},
    {"animation", NULL, MERGED},
    {"frame", "animation", MEMBER},
    {"grid", "grid", CHILD},
    {"transformations", "transformations", CHILD},
    {"wangsets", NULL, MERGED},
    {"wangset", "wangsets", MEMBER},
    {"wangcolor", "colors", MEMBER},
    {"wangcornercolor", "cornercolors", MEMBER},
    {"wangedgecolor", "edgecolors", MEMBER},
    {"wangtile", "wangtiles", MEMBER},
    {"terraintypes", NULL, MERGED},
    {"terrain", "terrains", MEMBER},
    {"editorsettings", "editorsettings", CHILD},
    {"chunksize", "chunksize", CHILD},
    {"export", "export", CHILD},
};

typedef struct {
    cJSON *node;              /* NULL within an element that is ignored */
    const element_rule *rule; /* NULL for the root */
    bool holds_cells;
    size_t text_start;
    unsigned text_line;
} open_element;

typedef struct {
    tl_tiled_tree *tree;
    const char *kind;
    XML_Parser expat;
    bool failed;
    unsigned depth;
    open_element open[TL_MAX_NESTING];
} xml_parser;

static tl_place here(const xml_parser *p)
{
    return tl_at(p->tree->json.name, (unsigned)XML_GetCurrentLineNumber(p->expat));
}

static void stop_unless(xml_parser *p, bool ok)
{
    if (ok)
        return;
    p->failed = true;
    XML_StopParser(p->expat, XML_FALSE);
}

static bool add_text(const xml_parser *p, cJSON *node, const char *key, const char *text)
{
    return cJSON_AddStringToObject(node, key, text) || tl_no_memory(p->tree->json.ctx);
}

static bool add_attributes(const xml_parser *p, cJSON *node, const char **attributes, bool image)
{
    static const char *const in_xml[] = {"source", "width", "height", "trans", "format", NULL};
    static const char *const in_json[] = {"image", "imagewidth", "imageheight", "transparentcolor",
                                          "imageformat"};
    for (; *attributes; attributes += 2) {
        int found = image ? tl_find_word(*attributes, in_xml) : 0;
        if (found >= 0 && !add_text(p, node, image ? in_json[found] : *attributes, attributes[1]))
            return false;
    }
    return cJSON_GetArraySize(node) <= MOST_ATTRIBUTES ||
           tl_fail(p->tree->json.ctx, here(p),
                   "this element has more than %d attributes, which none of Tiled's has; check "
                   "the file",
                   MOST_ATTRIBUTES);
}

static cJSON *add_node(cJSON *parent, const element_rule *rule)
{
    if (rule->role == CHILD)
        return cJSON_AddObjectToObject(parent, rule->key);
    cJSON *list = tl_json_get(parent, rule->key);
    list = list ? list : cJSON_AddArrayToObject(parent, rule->key);
    cJSON *node = list ? cJSON_CreateObject() : NULL;
    return cJSON_AddItemToArray(list, node) ? node : NULL;
}

/* One element for each cell is the same as CSV. */
static bool add_cell(const xml_parser *p, const char **attributes)
{
    const char *gid = "0";
    for (; *attributes; attributes += 2)
        if (!strcmp(*attributes, "gid"))
            gid = attributes[1];
    return tl_buffer_add(p->tree->json.ctx, &p->tree->cell_text, gid, strlen(gid)) &&
           tl_buffer_add(p->tree->json.ctx, &p->tree->cell_text, ",", 1);
}

static bool open_child(xml_parser *p, const char *tag, const char **attributes)
{
    open_element *element = &p->open[p->depth - 1];
    const open_element *parent = element - 1;
    if (parent->holds_cells && !strcmp(tag, "tile"))
        return add_cell(p, attributes);
    const element_rule *rule = rules;
    while (rule < rules + TL_COUNT(rules) &&
           (strcmp(rule->tag, tag) != 0 ||
            (rule->parent && (!parent->rule || strcmp(rule->parent, parent->rule->tag) != 0))))
        rule++;
    if (!parent->node || rule == rules + TL_COUNT(rules) ||
        (rule->role == CHILD && tl_json_get(parent->node, rule->key)))
        return true;
    bool merged = rule->role == MERGED || rule->role == IMAGE;
    element->node = merged ? parent->node : add_node(parent->node, rule);
    if (!element->node)
        return tl_no_memory(p->tree->json.ctx);
    element->rule = rule;
    element->holds_cells = !rule->content && (!strcmp(tag, "data") || !strcmp(tag, "chunk"));
    element->text_start = p->tree->cell_text.size;
    element->text_line = here(p).line;
    if (!merged)
        element->node->valueint = (int)element->text_line;
    return (!rule->type || add_text(p, element->node, "type", rule->type)) &&
           add_attributes(p, element->node, attributes, rule->role == IMAGE);
}

static bool open_root(xml_parser *p, const char *tag, const char **attributes)
{
    tl_json *json = &p->tree->json;
    if (strcmp(tag, p->kind) != 0)
        return tl_fail(json->ctx, here(p),
                       "this is a <%s>, not a Tiled %s; check that it is the right file", tag,
                       p->kind);
    if (!(p->open[0].node = json->root = cJSON_CreateObject()))
        return tl_no_memory(json->ctx);
    json->root->valueint = (int)here(p).line;
    return add_attributes(p, json->root, attributes, false);
}

static void on_start(void *user, const char *tag, const char **attributes)
{
    xml_parser *p = user;
    if (p->depth == TL_MAX_NESTING) {
        stop_unless(p, tl_fail(p->tree->json.ctx, here(p),
                               "nested more than %d deep, which no map is; check the file",
                               TL_MAX_NESTING));
        return;
    }
    p->open[p->depth++] = (open_element){0};
    stop_unless(p, (p->depth == 1 ? open_root : open_child)(p, tag, attributes));
}

static bool close_element(const xml_parser *p, const open_element *element)
{
    tl_context *ctx = p->tree->json.ctx;
    tl_buffer *text = &p->tree->cell_text;
    const char *key = element->rule ? element->rule->content : NULL;
    if (key) {
        bool ok = tl_json_get(element->node, key) ||
                  (tl_buffer_add(ctx, text, "", 1) &&
                   add_text(p, element->node, key, (char *)text->data + element->text_start));
        text->size = element->text_start;
        return ok;
    }
    if (!element->holds_cells || tl_json_get(element->node, CELL_TEXT))
        return true;
    size_t size = text->size - element->text_start;
    cJSON *span = cJSON_CreateDoubleArray(
        (double[]){(double)element->text_start, (double)size, element->text_line}, 3);
    if (cJSON_AddItemToObjectCS(element->node, CELL_TEXT, span))
        return tl_buffer_add(ctx, text, "", 1);
    return tl_no_memory(ctx);
}

static void on_end(void *user, const char *tag)
{
    (void)tag;
    xml_parser *p = user;
    if (!p->failed)
        stop_unless(p, close_element(p, &p->open[--p->depth]));
}

static void on_text(void *user, const char *text, int length)
{
    xml_parser *p = user;
    const open_element *element = &p->open[p->depth - 1];
    if (!p->failed && (element->holds_cells || (element->rule && element->rule->content)))
        stop_unless(p, tl_buffer_add(p->tree->json.ctx, &p->tree->cell_text, text, (size_t)length));
}

/* Early maps name a DTD, which is never fetched. */
static void on_doctype(void *user, const char *name, const char *system_id, const char *public_id,
                       int has_declarations)
{
    (void)name, (void)system_id, (void)public_id;
    xml_parser *p = user;
    stop_unless(p, !has_declarations ||
                       tl_fail(p->tree->json.ctx, here(p),
                               "entities and other declarations are not read; remove the DOCTYPE"));
}

static void on_unknown_entity(void *user, const char *name, int is_parameter)
{
    (void)is_parameter;
    xml_parser *p = user;
    stop_unless(p, tl_fail(p->tree->json.ctx, here(p),
                           "the entity &%s; is unknown; write its text instead", name));
}

static bool parse_xml(const tl_input *input, const char *kind, tl_tiled_tree *tree)
{
    tl_context *ctx = tree->json.ctx;
    xml_parser p = {tree, kind, XML_ParserCreate(NULL)};
    if (!p.expat)
        return tl_no_memory(ctx);
    XML_SetUserData(p.expat, &p);
    XML_SetElementHandler(p.expat, on_start, on_end);
    XML_SetCharacterDataHandler(p.expat, on_text);
    XML_SetStartDoctypeDeclHandler(p.expat, on_doctype);
    XML_SetSkippedEntityHandler(p.expat, on_unknown_entity);
    bool ok = true;
    for (size_t done = 0; ok && done < input->size; done += PIECE_BYTES) {
        size_t left = input->size - done;
        ok = XML_Parse(p.expat, (const char *)input->bytes + done, (int)TL_MIN(left, PIECE_BYTES),
                       left <= PIECE_BYTES) == XML_STATUS_OK;
    }
    enum XML_Error error = XML_GetErrorCode(p.expat);
    if (!ok && !p.failed && error == XML_ERROR_NO_MEMORY)
        (void)tl_no_memory(ctx);
    else if (!ok && !p.failed)
        tl_set_error(ctx, TL_INVALID, here(&p), "not valid XML: %s; mend or restore the file",
                     error == XML_ERROR_NO_ELEMENTS ? "it ends too early" : XML_ErrorString(error));
    XML_ParserFree(p.expat);
    return ok;
}

bool tl_tiled_parse(tl_context *ctx, const tl_input *input, const char *kind, tl_tiled_tree *tree)
{
    static const char *const bulk_keys[] = {"data", NULL};
    size_t first = 0;
    while (first < input->size && input->bytes[first] != '<' && input->bytes[first] != '{')
        first++;
    *tree = (tl_tiled_tree){{ctx, input->name}, first < input->size && input->bytes[first] == '<'};
    if (tree->xml)
        return parse_xml(input, kind, tree);
    if (!tl_json_parse(ctx, input, bulk_keys, &tree->json))
        return false;
    const char *type = tl_json_text(tree->json.root, "type", kind);
    return !strcmp(type, kind) ||
           tl_fail(ctx, tl_in(input->name),
                   "this is a \"%s\", not a Tiled %s; check that it is the right file", type, kind);
}

void tl_tiled_tree_free(tl_tiled_tree *tree)
{
    tl_json_free(&tree->json);
    tl_buffer_free(&tree->cell_text);
}

char *tl_tiled_cell_text(const tl_tiled_tree *tree, const cJSON *node, size_t *size, unsigned *line)
{
    const cJSON *offset = tree->xml ? tl_tiled_first(node, CELL_TEXT) : NULL;
    if (!offset)
        return NULL;
    *size = (size_t)offset->next->valuedouble;
    *line = (unsigned)offset->next->next->valuedouble;
    return (char *)tree->cell_text.data + (size_t)offset->valuedouble;
}

const cJSON *tl_tiled_property(const cJSON *properties, const char *name)
{
    if (cJSON_IsObject(properties)) /* before Tiled 1.2 */
        return tl_json_get(properties, name);
    for (const cJSON *item = properties ? properties->child : NULL; item; item = item->next)
        if (!strcmp(tl_json_text(item, "name", ""), name))
            return tl_json_get(item, "value");
    return NULL;
}

bool tl_tiled_marked(const cJSON *node, const char *mark)
{
    const char *value =
        cJSON_GetStringValue(tl_tiled_property(tl_json_get(node, "properties"), TL_TILED_MARK));
    return value && (!mark || !strcmp(value, mark));
}

bool tl_tiled_has_mark(tl_properties properties, const char *mark)
{
    const tl_property *found = tl_property_find(properties, TL_TILED_MARK);
    return found && found->type == TL_TEXT && (!mark || !strcmp(found->text, mark));
}

bool tl_tiled_stand_in_name(const char *name, unsigned layer)
{
    char digits[12];
    *tl_format_index(digits, layer + 1) = '\0';
    return !strncmp(name, "Layer ", 6) && !strcmp(name + 6, digits);
}

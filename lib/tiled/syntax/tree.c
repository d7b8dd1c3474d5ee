/* Tiled's XML into a tree in the shape of its JSON. */
#include "tiled/syntax/tree.h"
#include "tiled/syntax/nodes.h"
#include <expat.h>

enum { PIECE_BYTES = 1 << 22 };

/* No attribute can have this name. Holds the offset, size and line of some cell text, which lies in
 * `cell_text` unless the node's string points into the input. */
#define CELL_TEXT "#cells"

typedef struct {
    cJSON *node;        /* NULL within an element that is passed over */
    const tl_key *keys; /* of what it may hold; or NULL */
    const tl_key *text; /* the key for its content; or NULL */
    const char *merged; /* its tag, if the node is its parent's */
    size_t text_start;
    unsigned text_line;
    const char *run; /* its cells, where expat did not see them */
    size_t run_size;
} open_element;

typedef struct {
    tl_tiled_tree *tree;
    const char *kind;
    XML_Parser expat;
    tl_node_builder b;
    unsigned depth;
    unsigned unseen_lines;
    XML_Index cells_start; /* where the latest tag that cells may follow ends, as expat counts */
    open_element open[TL_MAX_NESTING];
} xml_parser;

static tl_place here(const xml_parser *p)
{
    return tl_at(p->tree->json.name,
                 (unsigned)XML_GetCurrentLineNumber(p->expat) + p->unseen_lines);
}

static void stop_unless(xml_parser *p, bool ok)
{
    if (ok && !p->b.failed)
        return;
    p->b.failed = true;
    XML_StopParser(p->expat, XML_FALSE);
}

/* The key and the text are copied. */
static void add_text(xml_parser *p, cJSON *node, const char *key, const char *text)
{
    size_t key_size = strlen(key) + 1;
    size_t text_size = strlen(text) + 1;
    char *both = tl_pool_alloc(p->b.ctx, p->b.pool, key_size + text_size, 1);
    p->b.failed |= !both;
    cJSON *item = tl_node_append(&p->b, node, both, cJSON_String);
    if (!item || !both)
        return;
    memcpy(both, key, key_size);
    item->valuestring = memcpy(both + key_size, text, text_size);
}

static void note_unkept(xml_parser *p, const open_element *element, const char *name)
{
    if (tl_json_get(element->node, TL_UNKEPT))
        return;
    char *text = tl_pool_printf(p->b.ctx, p->b.pool, "\"%s\" in <%s>", name, element->merged);
    p->b.failed |= !text;
    add_text(p, element->node, TL_UNKEPT, text ? text : "");
}

static const tl_key *find_spelled(const tl_key *keys, const char *name, bool element)
{
    for (; keys && keys->name; keys++)
        if (element ? keys->type >= TL_KEY_MARK : keys->type < TL_KEY_CONTENT)
            if (!strcmp(keys->tag ? keys->tag : keys->name, name))
                return keys;
    return NULL;
}

static bool add_attributes(xml_parser *p, const open_element *element, const char **attributes)
{
    for (; *attributes; attributes += 2) {
        const tl_key *key =
            element->merged ? find_spelled(element->keys, *attributes, false) : NULL;
        if (element->merged && !key)
            note_unkept(p, element, *attributes);
        else
            add_text(p, element->node, key ? key->name : *attributes, attributes[1]);
    }
    return cJSON_GetArraySize(element->node) <= TL_MOST_MEMBERS ||
           tl_fail(p->b.ctx, here(p),
                   "this element has more than %d attributes, which none of Tiled's has; check "
                   "the file",
                   TL_MOST_MEMBERS);
}

static cJSON *add_node(xml_parser *p, cJSON *parent, const tl_key *key)
{
    if (key->type != TL_KEY_LIST)
        return tl_node_append(&p->b, parent, key->name, cJSON_Object);
    cJSON *list = tl_json_get(parent, key->name);
    if (list && !cJSON_IsArray(list))
        p->b.failed = !tl_fail(p->b.ctx, here(p),
                               "the element around this has an attribute \"%s\", which Tiled's "
                               "JSON needs for such elements; rename it",
                               key->name);
    list = list ? list : tl_node_append(&p->b, parent, key->name, cJSON_Array);
    return tl_node_append(&p->b, list, NULL, cJSON_Object);
}

static bool holds_cells(const open_element *element)
{
    return element->text && element->text->type == TL_KEY_CELLS;
}

/* One element for each cell is the same as CSV. */
static bool add_cell(const xml_parser *p, const char **attributes)
{
    const char *gid = "0";
    for (; *attributes; attributes += 2)
        if (!strcmp(*attributes, "gid"))
            gid = attributes[1];
    return tl_buffer_add(p->b.ctx, &p->tree->cell_text, gid, strlen(gid)) &&
           tl_buffer_add(p->b.ctx, &p->tree->cell_text, ",", 1);
}

static bool open_child(xml_parser *p, const char *tag, const char **attributes)
{
    open_element *element = &p->open[p->depth - 1];
    const open_element *parent = element - 1;
    if (holds_cells(parent) && !strcmp(tag, "tile"))
        return add_cell(p, attributes);
    const tl_key *key = find_spelled(parent->keys, tag, true);
    if (!key && parent->merged)
        note_unkept(p, parent, tag);
    if (!parent->node || (!key && parent->merged) ||
        (key && key->type < TL_KEY_LIST && tl_json_get(parent->node, key->name)))
        return true;
    key = key ? key : &tl_unknown_element;
    element->merged = key->type == TL_KEY_MERGED ? key->tag : NULL;
    if (!(element->node = element->merged ? parent->node : add_node(p, parent->node, key)))
        return false;
    element->keys = key->keys;
    for (const tl_key *inner = key->keys; inner && inner->name; inner++)
        if (inner->type >= TL_KEY_VALUE && inner->type <= TL_KEY_CELLS)
            element->text = inner;
    element->text_start = p->tree->cell_text.size;
    element->text_line = here(p).line;
    if (holds_cells(element))
        p->cells_start = XML_GetCurrentByteIndex(p->expat) + XML_GetCurrentByteCount(p->expat);
    if (!element->merged)
        element->node->valueint = (int)element->text_line;
    if (key->usual || !key->tag)
        add_text(p, element->node, key->tag ? "type" : TL_XML_TAG, key->tag ? key->usual : tag);
    return add_attributes(p, element, attributes);
}

static bool open_root(xml_parser *p, const char *tag, const char **attributes)
{
    tl_json *json = &p->tree->json;
    if (strcmp(tag, p->kind) != 0)
        return tl_fail(json->ctx, here(p),
                       "this is a <%s>, not a Tiled %s; check that it is the right file", tag,
                       p->kind);
    if (!(p->open[0].node = json->root = tl_node_append(&p->b, NULL, NULL, cJSON_Object)))
        return false;
    json->root->valueint = (int)here(p).line;
    p->open[0].keys = !strcmp(tag, "map")       ? tl_map_keys
                      : !strcmp(tag, "tileset") ? tl_tileset_keys
                                                : tl_template_keys;
    return add_attributes(p, p->open, attributes);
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

static bool close_cells(xml_parser *p, const open_element *element)
{
    tl_buffer *text = &p->tree->cell_text;
    if (tl_json_get(element->node, CELL_TEXT))
        return true;
    cJSON *span = tl_node_append(&p->b, element->node, CELL_TEXT, cJSON_Array);
    tl_node_number(&p->b, span, NULL, (double)element->text_start);
    tl_node_number(&p->b, span, NULL,
                   (double)(element->run ? element->run_size : text->size - element->text_start));
    tl_node_number(&p->b, span, NULL, element->text_line);
    if (span)
        span->valuestring = (char *)element->run;
    return tl_buffer_add(p->b.ctx, text, "", 1);
}

static bool close_element(xml_parser *p, const open_element *element)
{
    tl_buffer *all = &p->tree->cell_text;
    if (!element->text || holds_cells(element))
        return !element->text || close_cells(p, element);
    if (!tl_buffer_add(p->b.ctx, all, "", 1))
        return false;
    const char *text = (char *)all->data + element->text_start;
    bool layout = element->keys == tl_unknown_element.keys && !text[strspn(text, " \t\r\n")];
    if (!layout && !tl_json_get(element->node, element->text->name))
        add_text(p, element->node, element->text->name, text);
    all->size = element->text_start;
    return true;
}

static void on_end(void *user, TL_UNUSED const char *tag)
{
    xml_parser *p = user;
    if (!p->b.failed)
        stop_unless(p, close_element(p, &p->open[--p->depth]));
}

static void on_text(void *user, const char *text, int length)
{
    xml_parser *p = user;
    if (!p->b.failed && p->open[p->depth - 1].text)
        stop_unless(p, tl_buffer_add(p->b.ctx, &p->tree->cell_text, text, (size_t)length));
}

/* Early maps name a DTD, which is never fetched. */
static void on_doctype(void *user, TL_UNUSED const char *name, TL_UNUSED const char *system_id,
                       TL_UNUSED const char *public_id, int has_declarations)
{
    xml_parser *p = user;
    stop_unless(p, !has_declarations ||
                       tl_fail(p->tree->json.ctx, here(p),
                               "entities and other declarations are not read; remove the DOCTYPE"));
}

static void on_unknown_entity(void *user, const char *name, TL_UNUSED int is_parameter)
{
    xml_parser *p = user;
    stop_unless(p, tl_fail(p->tree->json.ctx, here(p),
                           "the entity &%s; is unknown; write its text instead", name));
}

/* The end of the next tag that looks like <data> or <chunk>, or else `end`. */
static const char *after_cell_tag(const char *at, const char *end)
{
    for (; (at = memchr(at, '<', (size_t)(end - at))) && end - at > 6; at++) {
        if (!memcmp(at, "<data", 5) || !memcmp(at, "<chunk", 6)) {
            const char *close = memchr(at, '>', (size_t)(end - at));
            return close ? close + 1 : end;
        }
    }
    return end;
}

/* Counts the lines of text; false if it needs a parser after all. It must be followed by a byte. */
TL_VECTORIZED static bool count_plain_lines(const char *text, size_t size, unsigned *lines)
{
    enum { BLOCK = 128 };
    uint8_t special = 0;
    char last[BLOCK + 1] = {0};
    memcpy(last, text + size / BLOCK * BLOCK, size % BLOCK);
    for (size_t done = 0; done < size; done += BLOCK) {
        const char *at = size - done >= BLOCK ? text + done : last;
        uint8_t found = 0;
        for (size_t i = 0; i < BLOCK; i++) {
            found = (uint8_t)(found + (at[i] == '\n'));
            special |= (uint8_t)((at[i] == '&') | ((at[i] == '\r') & (at[i + 1] != '\n')));
        }
        *lines += found;
    }
    return !special;
}

/* Takes the cells from `at` if they are plain text up to an end tag, and says how long that is.
 * Expat would take several times as long over them as scanning their numbers does. */
static size_t take_cells(xml_parser *p, const char *at, const char *end)
{
    open_element *element = &p->open[p->depth - 1];
    const char *stop = memchr(at, '<', (size_t)(end - at));
    size_t size = stop ? (size_t)(stop - at) : 0;
    unsigned lines = 0;
    if (!holds_cells(element) || !size || end - stop < 2 || stop[1] != '/' ||
        !count_plain_lines(at, size, &lines))
        return 0;
    p->unseen_lines += lines;
    const cJSON *layer = element->merged ? element->node : element[-1].node;
    if (strcmp(tl_json_text(layer, "encoding", ""), "base64") != 0) {
        element->run = at;
        element->run_size = size;
    } else { /* it is decoded in place */
        p->b.failed = !tl_buffer_add(p->b.ctx, &p->tree->cell_text, at, size);
    }
    return size;
}

static bool feed(xml_parser *p, const char *at, const char *end)
{
    for (XML_Index fed = 0; at < end && !p->b.failed;) {
        const char *stop = after_cell_tag(at, at + TL_MIN(end - at, PIECE_BYTES));
        if (XML_Parse(p->expat, at, (int)(stop - at), stop == end) != XML_STATUS_OK)
            return false;
        fed += (XML_Index)(stop - at);
        at = stop + (p->depth && p->cells_start == fed ? take_cells(p, stop, end) : 0);
    }
    return !p->b.failed;
}

static bool parse_xml(const tl_input *input, const char *kind, tl_tiled_tree *tree)
{
    tl_context *ctx = tree->json.ctx;
    xml_parser p = {tree, kind, XML_ParserCreate(NULL), {ctx, &tree->pool}};
    if (!p.expat)
        return tl_no_memory(ctx);
    XML_SetUserData(p.expat, &p);
    XML_SetElementHandler(p.expat, on_start, on_end);
    XML_SetCharacterDataHandler(p.expat, on_text);
    XML_SetStartDoctypeDeclHandler(p.expat, on_doctype);
    XML_SetSkippedEntityHandler(p.expat, on_unknown_entity);
    bool ok = feed(&p, (const char *)input->bytes, (const char *)input->bytes + input->size);
    enum XML_Error error = XML_GetErrorCode(p.expat);
    if (!ok && !p.b.failed && error == XML_ERROR_NO_MEMORY)
        (void)tl_no_memory(ctx);
    else if (!ok && !p.b.failed)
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
    if (!tree->xml)
        tl_json_free(&tree->json);
    tl_pool_free(&tree->pool);
    tl_buffer_free(&tree->cell_text);
}

char *tl_tiled_cell_text(const tl_tiled_tree *tree, const cJSON *node, size_t *size, unsigned *line)
{
    const cJSON *offset = tree->xml ? tl_tiled_first(node, CELL_TEXT) : NULL;
    if (!offset)
        return NULL;
    *size = (size_t)offset->next->valuedouble;
    *line = (unsigned)offset->next->next->valuedouble;
    char *run = tl_json_get(node, CELL_TEXT)->valuestring;
    return run ? run : (char *)tree->cell_text.data + (size_t)offset->valuedouble;
}

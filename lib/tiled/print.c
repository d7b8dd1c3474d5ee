/* A tree as XML or as JSON, laid out as Tiled does it. */
#include "base/escape.h"
#include "base/json_write.h"
#include "tiled/emit_parts.h"
#include <math.h>

static void new_line(tl_output *out, unsigned indent)
{
    static const char blanks[] = "                                ";
    tl_puts(out, "\n");
    for (unsigned part; indent; indent -= part)
        tl_put(out, blanks, part = TL_MIN(indent, sizeof blanks - 1));
}

static void put_scalar(tl_output *out, const cJSON *item)
{
    char digits[12];
    double number = item->valuedouble;
    if (!cJSON_IsNumber(item) || !isfinite(number))
        tl_puts(out, cJSON_IsTrue(item) ? "true" : cJSON_IsFalse(item) ? "false" : "null");
    else if (number >= 0 && number <= UINT32_MAX && number == (uint32_t)number)
        tl_put(out, digits, (size_t)(tl_format_index(digits, (uint32_t)number) - digits));
    else
        tl_put_number(out, number);
}

static bool put_json(tl_writing *writing, const cJSON *item, unsigned depth)
{
    tl_output *out = writing->out;
    bool object = cJSON_IsObject(item);
    if (cJSON_IsRaw(item))
        return tl_tiled_put_cells(writing->ctx, (const void *)item->valuestring, depth - 1, out);
    if (!object && !cJSON_IsArray(item)) {
        cJSON_IsString(item) ? tl_put_quoted(out, item->valuestring) : put_scalar(out, item);
        return true;
    }
    if (object && depth)
        new_line(out, 4 * depth);
    tl_puts(out, !object ? "[" : depth ? "{" : "{ ");
    for (const cJSON *member = item->child; member; member = member->next) {
        if (object && (depth || member != item->child))
            new_line(out, 4 * depth + 1);
        if (object) {
            tl_put_quoted(out, member->string);
            tl_puts(out, ":");
        }
        if (!put_json(writing, member, depth + 1))
            return false;
        tl_puts(out, !member->next ? "" : object ? "," : ", ");
    }
    if (object)
        new_line(out, 4 * depth);
    tl_puts(out, object ? "}" : "]");
    return true;
}

static bool put_tight(tl_context *ctx, tl_json_out *in, const char *key, const cJSON *item)
{
    bool ok = true;
    if (cJSON_IsObject(item) || cJSON_IsArray(item)) {
        tl_json_out inner = tl_json_open(in, key, TL_TIGHT, cJSON_IsObject(item) ? "{}" : "[]");
        for (const cJSON *member = item->child; ok && member; member = member->next)
            ok = put_tight(ctx, &inner, cJSON_IsObject(item) ? member->string : NULL, member);
        tl_json_close(&inner);
    } else if (cJSON_IsRaw(item)) {
        ok = tl_tiled_put_cells(ctx, (const void *)item->valuestring, 0, tl_json_member(in, key));
    } else if (cJSON_IsString(item)) {
        tl_json_put_text(in, key, item->valuestring);
    } else {
        put_scalar(tl_json_member(in, key), item);
    }
    return ok;
}

bool tl_tiled_print_json(tl_writing *writing, const cJSON *root)
{
    bool ok = writing->options->compact
                  ? put_tight(writing->ctx, &(tl_json_out){writing->out}, NULL, root)
                  : put_json(writing, root, 0);
    tl_puts(writing->out, "\n");
    return ok;
}

/* An element that is being written. */
typedef struct {
    tl_writing *writing;
    const char *tag;
    const cJSON *node;
    unsigned depth;
    enum { IN_TAG, AFTER_TEXT, AFTER_ELEMENT } state;
} element;

static element start(const element *parent, const char *tag, const cJSON *node)
{
    new_line(parent->writing->out, parent->depth + 1);
    tl_puts(parent->writing->out, "<");
    tl_puts(parent->writing->out, tag);
    return (element){parent->writing, tag, node, parent->depth + 1};
}

static void go_inside(element *e, bool text)
{
    tl_puts(e->writing->out, e->state == IN_TAG ? ">" : "");
    e->state = text ? AFTER_TEXT : AFTER_ELEMENT;
}

static bool finish(const element *e)
{
    tl_output *out = e->writing->out;
    if (e->state == AFTER_ELEMENT)
        new_line(out, e->depth);
    tl_puts(out, e->state == IN_TAG ? "/" : "</");
    tl_puts(out, e->state == IN_TAG ? "" : e->tag);
    tl_puts(out, ">");
    return true;
}

static bool check_text(const element *e, const char *text)
{
    return tl_xml_can_hold(text) ||
           tl_write_loss(e->writing,
                         "<%s> \"%s\" has a control character, which TMJ can hold but TMX not",
                         e->tag, tl_json_text(e->node, "name", ""));
}

static bool lose(const element *e, const char *name)
{
    return tl_write_loss(e->writing, "<%s> \"%s\" has \"%s\", which TMJ can hold but TMX not",
                         e->tag, tl_json_text(e->node, "name", ""), name);
}

static bool is_xml_name(const char *name)
{
    return *name && !strchr("0123456789-.", *name) && !name[strspn(name, TL_WORD_CHARACTERS ".:")];
}

static bool is_content(const tl_key *key, const cJSON *item)
{
    return cJSON_IsString(item) && (key->type == TL_KEY_CONTENT ||
                                    (key->type == TL_KEY_VALUE && strchr(item->valuestring, '\n')));
}

static bool put_attribute(const element *e, const tl_key *key, const cJSON *item)
{
    tl_output *out = e->writing->out;
    bool numbers = key->type == TL_KEY_NUMBERS && cJSON_IsArray(item);
    if (!numbers && !(item->type & (cJSON_String | cJSON_Number | cJSON_True | cJSON_False)))
        return lose(e, key->name);
    tl_puts(out, " ");
    tl_puts(out, key->tag ? key->tag : key->name);
    tl_puts(out, "=\"");
    for (const cJSON *member = item->child; member; member = member->next) {
        if (member->valuedouble >= 0)
            put_scalar(out, member);
        tl_puts(out, member->next ? "," : "");
    }
    const char *text = cJSON_GetStringValue(item);
    if (text)
        tl_put_xml_text(out, text + (key->type == TL_KEY_BARE_COLOR && *text == '#'));
    else if (key->type == TL_KEY_FLAG)
        tl_puts(out, cJSON_IsTrue(item) ? "1" : "0");
    else if (!numbers)
        put_scalar(out, item);
    tl_puts(out, "\"");
    return !text || check_text(e, text);
}

static bool put_unknown_attributes(const element *e, const tl_key *keys)
{
    for (const cJSON *item = e->node->child; item; item = item->next) {
        if (tl_key_find(keys, item->string) ||
            (!strcmp(item->string, TL_XML_ELEMENTS) && cJSON_IsArray(item)))
            continue;
        bool fits = is_xml_name(item->string) && strcmp(item->string, TL_XML_ELEMENTS) != 0 &&
                    (!cJSON_IsString(item) || tl_type_by_looks(item->valuestring) == cJSON_String);
        if (!(fits ? put_attribute(e, &(tl_key){item->string}, item) : lose(e, item->string)))
            return false;
    }
    return true;
}

/* Line ends stay as they are, which they cannot in an attribute. */
static bool put_content(element *e, const char *text)
{
    char *lines = tl_pool_copy(e->writing->ctx, &e->writing->pool, text);
    go_inside(e, true);
    for (char *rest = lines; rest;) {
        tl_put_xml_text(e->writing->out, strsep(&rest, "\n"));
        tl_puts(e->writing->out, rest ? "\n" : "");
    }
    return lines && check_text(e, text);
}

static bool put_record(element *e, const tl_key *keys, bool merged);

static bool put_child(element *parent, const char *tag, const tl_key *key, const cJSON *node)
{
    tl_output *out = parent->writing->out;
    go_inside(parent, false);
    element e = start(parent, tag, node);
    if (key->type != TL_KEY_POINTS)
        return key->keys ? put_record(&e, key->keys, key->type == TL_KEY_MERGED) : finish(&e);
    tl_puts(out, " points=\"");
    for (const cJSON *point = node->child; point; point = point->next) {
        put_scalar(out, point->child);
        tl_puts(out, ",");
        put_scalar(out, point->child->next);
        tl_puts(out, point->next ? " " : "");
    }
    tl_puts(out, "\"");
    return finish(&e);
}

/* The keys of the other kinds of layer follow the first. */
static bool put_list(element *e, const tl_key *first, const cJSON *list)
{
    for (const cJSON *node = list->child; node; node = node->next) {
        const tl_key *key = first;
        while (key->usual && strcmp(key->usual, tl_json_text(node, "type", "")) != 0)
            key++;
        const char *tag = key->tag ? key->tag : tl_json_text(node, TL_XML_TAG, "");
        if (!(is_xml_name(tag) ? put_child(e, tag, key, node) : lose(e, tag)))
            return false;
    }
    return true;
}

static bool put_inside(element *e, const tl_key *key)
{
    if (key->type == TL_KEY_MERGED) {
        const tl_key *inner = key->keys;
        while (inner->name && !tl_json_get(e->node, inner->name))
            inner++;
        return !inner->name || put_child(e, key->tag, key, e->node);
    }
    const cJSON *item = tl_json_get(e->node, key->name);
    if (!item || is_content(key, item))
        return !item || put_content(e, item->valuestring);
    if (key->type == TL_KEY_CELLS) {
        go_inside(e, true);
        return tl_tiled_put_cells(e->writing->ctx, (const void *)item->valuestring, e->depth,
                                  e->writing->out);
    }
    if (key->type == TL_KEY_CONTENT || (key->type == TL_KEY_RECORD && !cJSON_IsObject(item)) ||
        (key->type == TL_KEY_LIST && !cJSON_IsArray(item)))
        return lose(e, key->name);
    if (key->type == TL_KEY_LIST)
        return put_list(e, key, item);
    return key->type == TL_KEY_VALUE || put_child(e, key->tag, key, item);
}

static bool put_record(element *e, const tl_key *keys, bool merged)
{
    for (const tl_key *key = keys; key->name; key++) {
        const cJSON *item = key->type < TL_KEY_CONTENT && !(key->flags & TL_JSON_ONLY)
                                ? tl_json_get(e->node, key->name)
                                : NULL;
        if (item && !is_content(key, item) && !put_attribute(e, key, item))
            return false;
    }
    if (!merged && !put_unknown_attributes(e, keys))
        return false;
    for (const tl_key *key = keys; key->name; key++) {
        bool again = key > keys && *key->name && !strcmp(key[-1].name, key->name);
        if (key->type >= TL_KEY_VALUE && !again && !put_inside(e, key))
            return false;
    }
    const cJSON *unknown = merged ? NULL : tl_json_get(e->node, TL_XML_ELEMENTS);
    return (!cJSON_IsArray(unknown) || put_list(e, &tl_unknown_element, unknown)) && finish(e);
}

bool tl_tiled_print_xml(tl_writing *writing, const char *tag, const tl_key *keys, const cJSON *root)
{
    tl_printf(writing->out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<%s", tag);
    bool ok = put_record(&(element){writing, tag, root}, keys, false);
    tl_puts(writing->out, "\n");
    return ok;
}

/* Making extras canonical, by the tables of keys. */
#include "tiled/read.h"
#include <errno.h>
#include <math.h>

static bool parse_number(tl_node_builder *b, const char *text, double *number)
{
    int64_t whole = 0;
    if (tl_parse_int(text, INT32_MIN, UINT32_MAX, &whole)) {
        *number = (double)whole;
        return true;
    }
    errno = 0;
    cJSON *parsed = cJSON_ParseWithOpts(text, NULL, true);
    if (!parsed && errno == ENOMEM)
        b->failed = !tl_no_memory(b->ctx);
    *number = cJSON_GetNumberValue(parsed);
    cJSON_Delete(parsed);
    return isfinite(*number);
}

/* Only such numbers as are written again with the same text. */
int tl_type_by_looks(const char *text)
{
    static const char digits[] = "0123456789";
    const char *start = text + (*text == '-');
    size_t whole = strspn(start, digits);
    size_t part = start[whole] == '.' ? strspn(start + whole + 1, digits) : 0;
    const char *end = start + whole + (part ? part + 1 : 0);
    if (whole && !*end && whole + part < 15 && (*start != '0' || whole == 1) &&
        (!part || end[-1] != '0') && !tl_after(start, "0.0000") && strcmp(text, "-0") != 0)
        return cJSON_Number;
    return !strcmp(text, "true") ? cJSON_True : !strcmp(text, "false") ? cJSON_False : cJSON_String;
}

/* Before Tiled 1.5, a Wang id was eight hexadecimal digits, the first colour last. */
static bool add_numbers(tl_node_builder *b, cJSON *node, const char *key, const char *text)
{
    bool packed = tl_after(text, "0x") != NULL;
    if (!packed && text[strspn(text, "0123456789,")])
        return false;
    cJSON *list = tl_node_add(b, node, key, cJSON_Array);
    for (unsigned i = 0; packed && i < 8; i++)
        tl_node_number(b, list, NULL, (double)(strtoull(text, NULL, 16) >> 4 * i & 15));
    for (const char *at = text; !packed && at; at = strchr(at, ','), at += at != NULL)
        tl_node_number(b, list, NULL, *at && *at != ',' ? (double)strtoull(at, NULL, 10) : -1);
    return true;
}

/* Text that is not what its key calls for stays text. */
static void add_spelled(tl_node_builder *b, cJSON *node, const char *key, tl_key_type type,
                        const char *text)
{
    double number = 0;
    tl_color color;
    if (type == TL_KEY_NUMBER && parse_number(b, text, &number))
        tl_node_number(b, node, key, number);
    else if (type == TL_KEY_FLAG)
        tl_node_add(b, node, key,
                    !strcmp(text, "1") || !strcmp(text, "true") ? cJSON_True : cJSON_False);
    else if (type == TL_KEY_COLOR && *text == '#' && tl_editor_color(text, &color))
        tl_node_text(b, node, key, tl_build_color(b, color));
    else if (type != TL_KEY_NUMBERS || !add_numbers(b, node, key, text))
        tl_node_text(b, node, key, text);
}

static void add_as_it_is(tl_node_builder *b, cJSON *node, const char *key, const cJSON *item)
{
    if (cJSON_IsNumber(item)) {
        tl_node_number(b, node, key, item->valuedouble);
        return;
    }
    cJSON *made = tl_node_add(b, node, key, item->type);
    if (!made)
        return;
    made->valuestring = item->valuestring;
    made->child = item->child;
}

static bool is_usual(const tl_key *key, const cJSON *item)
{
    if (!item || key->type >= TL_KEY_RECORD)
        return item && key->type == TL_KEY_LIST && cJSON_IsArray(item) && !item->child;
    if (!key->usual || cJSON_IsString(item))
        return key->usual && !strcmp(item->valuestring, key->usual);
    double number = cJSON_IsBool(item) ? cJSON_IsTrue(item) : cJSON_GetNumberValue(item);
    return number == (double)strtol(key->usual, NULL, 10);
}

static void add_record(tl_node_builder *b, cJSON *parent, const char *name, const tl_key *keys,
                       const cJSON *from, bool xml)
{
    cJSON *node = tl_node_add(b, parent, name, cJSON_Object);
    tl_build_extras(b, node, keys, from, xml);
    tl_build_usual(b, node, keys);
}

static void add_known(tl_node_builder *b, cJSON *node, const tl_key *key, const cJSON *item,
                      bool xml)
{
    if (key->keys == tl_property_keys) {
        tl_tiled_file file = {b->ctx, b->pool, .tree = {{b->ctx, b->origin}, xml},
                              .project = b->project};
        tl_properties properties = {0};
        b->failed |= !tl_tiled_read_properties(&file, item, NULL, &properties);
        b->paths_as_written = true;
        tl_build_properties(b, node, b->failed ? (tl_properties){0} : properties);
        b->paths_as_written = false;
    } else if (cJSON_IsString(item)) {
        add_spelled(b, node, key->name, key->type, item->valuestring);
    } else if (key->type == TL_KEY_RECORD && cJSON_IsObject(item)) {
        add_record(b, node, key->name, key->keys, item, xml);
    } else if (key->type == TL_KEY_LIST && cJSON_IsArray(item)) {
        cJSON *list = tl_node_add(b, node, key->name, cJSON_Array);
        for (const cJSON *member = item->child; member; member = member->next)
            if (cJSON_IsObject(member))
                add_record(b, list, NULL, key->keys, member, xml);
    } else if (key->type == TL_KEY_FLAG && cJSON_IsNumber(item)) {
        tl_node_add(b, node, key->name, item->valuedouble != 0 ? cJSON_True : cJSON_False);
    } else if (key->type == TL_KEY_TEXT && cJSON_IsNumber(item)) { /* a version before 1.6 */
        int tenths = (int)lround(fmin(fabs(item->valuedouble), 1000) * 10);
        tl_node_text(b, node, key->name,
                     tl_pool_printf(b->ctx, b->pool, "%d.%d", tenths / 10, tenths % 10));
    } else {
        add_as_it_is(b, node, key->name, item);
    }
    if (is_usual(key, tl_json_get(node, key->name)))
        tl_node_take(node, key->name);
}

/* The first unknown key in a record, or in a list of them, that has no extras. */
static const char *find_unknown(const tl_key *keys, const cJSON *item)
{
    const char *name = NULL;
    for (const cJSON *member = item->child; member && !name; member = member->next) {
        const tl_key *key = member->string ? tl_key_find(keys, member->string) : NULL;
        if (!member->string || (key && key->flags & TL_CLOSED))
            name = find_unknown(key ? key->keys : keys, member);
        else if (!key && *member->string != '#')
            name = member->string;
    }
    return name;
}

/* The first key that the model neither holds nor has extras for, within one that it does hold. */
static const char *find_unkept(const tl_key *key, const cJSON *item)
{
    static const tl_key reference[] = {{"firstgid"}, {"source"}, {0}};
    static const tl_key points[] = {{"points"}, {"x"}, {"y"}, {0}};
    if (key->type == TL_KEY_MARK || key->type == TL_KEY_POINTS)
        return find_unknown(points, item);
    /* Before Tiled 1.2, JSON has an object of properties, whose keys are the user's. */
    if (key->flags & TL_CLOSED && (key->keys != tl_property_keys || cJSON_IsArray(item)))
        return find_unknown(key->keys, item);
    const char *name = NULL;
    for (item = key->keys == tl_tileset_keys ? item->child : NULL; item && !name; item = item->next)
        name = tl_json_get(item, "source") ? find_unknown(reference, item) : NULL;
    return name;
}

/* Such lists were taken for cells, and left out of the tree. */
static bool holds_data(const cJSON *item)
{
    bool found = cJSON_IsArray(item) && item->string && !strcmp(item->string, "data");
    for (item = item->child; item && !found; item = item->next)
        found = holds_data(item);
    return found;
}

static void add_member(tl_node_builder *b, cJSON *node, const tl_key *keys, const cJSON *item,
                       bool xml)
{
    const char *name = item->string;
    const tl_key *key =
        strcmp(name, TL_XML_ELEMENTS) ? tl_key_find(keys, name) : &tl_unknown_element;
    if (key && key->flags & TL_MODELLED) {
        const char *unknown = find_unkept(key, item);
        if (unknown)
            b->failed |=
                !(b->unkept = tl_pool_printf(b->ctx, b->pool, "\"%s\" in \"%s\"", unknown, name));
    } else if (key) {
        add_known(b, node, key, item, xml);
    } else if (!strcmp(name, TL_UNKEPT) && cJSON_IsString(item)) {
        b->unkept = item->valuestring;
    } else if (xml && cJSON_IsString(item)) {
        int type = tl_type_by_looks(item->valuestring);
        add_spelled(b, node, name,
                    type == cJSON_String   ? TL_KEY_TEXT
                    : type == cJSON_Number ? TL_KEY_NUMBER
                                           : TL_KEY_FLAG,
                    item->valuestring);
    } else if (holds_data(item)) {
        b->unkept = "a list called \"data\" outside a layer";
    } else {
        add_as_it_is(b, node, name, item);
    }
}

void tl_build_extras(tl_node_builder *b, cJSON *node, const tl_key *keys, const cJSON *from,
                     bool xml)
{
    unsigned count = 0;
    for (const cJSON *item = cJSON_IsObject(from) ? from->child : NULL; item && !b->failed;
         item = item->next) {
        if (++count > TL_MOST_MEMBERS)
            b->failed = !tl_fail(b->ctx, tl_at(b->origin, (unsigned)from->valueint),
                                 "this has more than %d members, which nothing of Tiled's has; "
                                 "check the file",
                                 TL_MOST_MEMBERS);
        else if (!xml || *item->string != '#')
            add_member(b, node, keys, item, xml);
    }
}

void tl_build_usual(tl_node_builder *b, cJSON *node, const tl_key *keys)
{
    for (const tl_key *key = keys; key->name; key++) {
        if (!(key->flags & b->form) || tl_json_get(node, key->name))
            continue;
        if (key->type == TL_KEY_LIST)
            tl_node_add(b, node, key->name, cJSON_Array);
        else
            add_spelled(b, node, key->name, key->type, key->usual);
    }
}

bool tl_tiled_read_record(const tl_tiled_file *file, const cJSON *node, const tl_record *record,
                          void *item, const tl_key *keys, tl_properties *extras)
{
    tl_node_builder b = {file->ctx, file->pool, .origin = file->tree.json.name,
                         .project = file->project};
    cJSON rest = {.type = cJSON_Object};
    if (!tl_fields_read(&file->tree.json, node, file->path, file->pool, record, item))
        return false;
    tl_build_extras(&b, &rest, keys, node, file->tree.xml);
    if (b.unkept)
        tl_node_text(&b, &rest, TL_UNKEPT, b.unkept);
    return !b.failed && tl_extras_from_json(file->ctx, file->pool, &rest, file->path, extras);
}

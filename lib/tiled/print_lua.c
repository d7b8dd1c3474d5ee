/* The tree of a map as the Lua table that Tiled exports. That is its JSON with a few other shapes,
 * and with the usual values stated, since loaders do not supply them. */
#include "base/escape.h"
#include "tiled/emit_parts.h"

typedef struct {
    tl_writing *writing;
    tl_output *out;
    unsigned depth;
    bool filled; /* the open table has a member */
} printer;

/* The members that a record always has, as keys and Lua's text. */
static const char *const map_usual[] = {"luaversion", "\"5.1\"", "tiledversion",
                                        "\"1.10.0\"", "class",   "\"\"",
                                        "properties", "{}",      NULL};
static const char *const tileset_usual[] = {"class",
                                            "\"\"",
                                            "columns",
                                            "0",
                                            "tilecount",
                                            "0",
                                            "objectalignment",
                                            "\"unspecified\"",
                                            "tilerendersize",
                                            "\"tile\"",
                                            "fillmode",
                                            "\"stretch\"",
                                            "tileoffset",
                                            "{ x = 0, y = 0 }",
                                            "properties",
                                            "{}",
                                            "wangsets",
                                            "{}",
                                            "tiles",
                                            "{}",
                                            NULL};
static const char *const layer_usual[] = {"class",     "\"\"", "offsetx",   "0", "offsety",    "0",
                                          "parallaxx", "1",    "parallaxy", "1", "properties", "{}",
                                          NULL};
static const char *const object_usual[] = {"type",       "\"\"", "opacity", "1",
                                           "properties", "{}",   NULL};
static const char *const wang_usual[] = {"class", "\"\"", "properties", "{}", NULL};
static const char *const repeats_usual[] = {"repeatx", "false", "repeaty", "false", NULL};

/* Bytes that could end the string or its line are written as numbers. */
static void put_text(tl_output *out, const char *text)
{
    tl_puts(out, "\"");
    for (const char *at = text; *at; at++) {
        if (*at == '"' || *at == '\\')
            tl_printf(out, "\\%c", *at);
        else if ((uint8_t)*at < ' ' || *at == 127)
            tl_printf(out, "\\%03d", *at);
        else
            tl_put(out, at, 1);
    }
    tl_puts(out, "\"");
}

static bool is_lua_name(const char *key)
{
    static const char *const reserved[] = {
        "and",      "break",  "do",   "else", "elseif", "end",   "false", "for",
        "function", "goto",   "if",   "in",   "local",  "nil",   "not",   "or",
        "repeat",   "return", "then", "true", "until",  "while", NULL};
    return *key && !key[strspn(key, "abcdefghijklmnopqrstuvwxyzG")] &&
           tl_find_word(key, reserved) < 0;
}

/* Starts a member of the open table; a NULL key is the next of a list. */
static void start_member(printer *p, const char *key)
{
    tl_puts(p->out, p->filled ? "," : "");
    p->filled = true;
    if (!p->writing->options->compact)
        tl_printf(p->out, "\n%*s", 2 * (int)p->depth, "");
    if (!key)
        return;
    if (is_lua_name(key)) {
        tl_puts(p->out, key);
    } else {
        tl_puts(p->out, "[");
        put_text(p->out, key);
        tl_puts(p->out, "]");
    }
    tl_puts(p->out, p->writing->options->compact ? "=" : " = ");
}

static printer open_table(const printer *p)
{
    tl_puts(p->out, "{");
    return (printer){p->writing, p->out, p->depth + 1};
}

static void close_table(const printer *inner)
{
    if (inner->filled && !inner->writing->options->compact)
        tl_printf(inner->out, "\n%*s", 2 * (int)inner->depth - 2, "");
    tl_puts(inner->out, "}");
}

/* A value of the user's. The items of a list are wrapped with their types, as properties are. */
static void put_value(const printer *p, const cJSON *item)
{
    if (cJSON_IsString(item)) {
        put_text(p->out, item->valuestring);
    } else if (cJSON_IsNumber(item)) {
        tl_put_number(p->out, item->valuedouble);
    } else if (!cJSON_IsArray(item) && !cJSON_IsObject(item)) {
        tl_puts(p->out, cJSON_IsTrue(item) ? "true" : cJSON_IsFalse(item) ? "false" : "nil");
    } else {
        printer inner = open_table(p);
        for (const cJSON *member = item->child; member; member = member->next) {
            const cJSON *wrapped = cJSON_IsArray(item) ? tl_json_get(member, "value") : NULL;
            start_member(&inner, cJSON_IsObject(item) ? member->string : NULL);
            put_value(&inner, wrapped ? wrapped : member);
        }
        close_table(&inner);
    }
}

static void put_properties(const printer *p, const cJSON *list)
{
    printer inner = open_table(p);
    for (const cJSON *item = list->child; item; item = item->next) {
        const bool reference = !strcmp(tl_json_text(item, "type", ""), "object");
        start_member(&inner, tl_json_text(item, "name", ""));
        tl_puts(p->out, reference ? "{ id = " : "");
        put_value(&inner, tl_json_get(item, "value"));
        tl_puts(p->out, reference ? " }" : "");
    }
    close_table(&inner);
}

static bool put_color(const printer *p, const cJSON *item)
{
    static const char *const keys[] = {"color", "backgroundcolor", "tintcolor", NULL};
    tl_color c;
    if (tl_find_word(item->string, keys) < 0 || !cJSON_IsString(item) ||
        !tl_editor_color(item->valuestring, &c))
        return false;
    tl_printf(p->out, c.a == 255 ? "{ %d, %d, %d }" : "{ %d, %d, %d, %d }", c.r, c.g, c.b, c.a);
    return true;
}

static void put_usual(printer *p, const cJSON *node, const char *const *usual)
{
    for (; *usual; usual += 2) {
        if (tl_json_get(node, *usual))
            continue;
        start_member(p, *usual);
        tl_puts(p->out, usual[1]);
    }
}

static void put_copy(printer *p, const char *key, const cJSON *value)
{
    if (!value)
        return;
    start_member(p, key);
    put_value(p, value);
}

static double number_in(const cJSON *node, const char *key)
{
    return tl_json_get(node, key) ? tl_json_get(node, key)->valuedouble : 0;
}

static void add_to_map(printer *p, const cJSON *node)
{
    put_usual(p, node, map_usual);
    if (!tl_json_get(node, "parallaxoriginx"))
        return;
    start_member(p, "parallaxorigin");
    printer origin = open_table(p);
    put_copy(&origin, "x", tl_json_get(node, "parallaxoriginx"));
    put_copy(&origin, "y", tl_json_get(node, "parallaxoriginy"));
    close_table(&origin);
}

static void add_to_tileset(printer *p, const cJSON *node)
{
    put_usual(p, node, tileset_usual);
    if (tl_json_get(node, "grid"))
        return;
    start_member(p, "grid");
    tl_printf(p->out, "{ orientation = \"orthogonal\", width = %.0f, height = %.0f }",
              number_in(node, "tilewidth"), number_in(node, "tileheight"));
}

static void add_to_layer(printer *p, const cJSON *node)
{
    const char *type = tl_json_text(node, "type", "");
    put_usual(p, node, layer_usual);
    if (!strcmp(type, "imagelayer"))
        put_usual(p, node, repeats_usual);
    if (!strcmp(type, "tilelayer"))
        put_usual(p, node, (const char *const[]){"encoding", "\"lua\"", NULL});
}

static void add_to_object(printer *p, const cJSON *node)
{
    unsigned form = TL_TEXT_BOX;
    while (form && !tl_json_get(node, tl_form_names[form]))
        form--;
    put_usual(p, node, object_usual);
    start_member(p, "shape");
    put_text(p->out, tl_form_names[form]);
}

/* Adds what Lua has and JSON does not to a record that lies under the key `holder`. */
static void add_to_record(printer *p, const char *holder, const cJSON *node)
{
    if (!*holder) {
        add_to_map(p, node);
    } else if (!strcmp(holder, "tilesets")) {
        add_to_tileset(p, node);
    } else if (!strcmp(holder, "layers") || !strcmp(holder, "objectgroup")) {
        add_to_layer(p, node);
    } else if (!strcmp(holder, "objects")) {
        add_to_object(p, node);
    } else if (!strcmp(holder, "wangsets") || !strcmp(holder, "colors")) {
        put_usual(p, node, wang_usual);
        put_copy(p, "wangsettype", tl_json_get(node, "type"));
    } else if (!strcmp(holder, "tiles") && !tl_json_get(node, "width")) {
        put_copy(p, "width", tl_json_get(node, "imagewidth"));
        put_copy(p, "height", tl_json_get(node, "imageheight"));
    }
}

/* A loader would take an empty compression for one, and a mark for its outline. */
static bool is_left_out(const cJSON *item)
{
    static const char *const keys[] = {"point",          "ellipse",       "capsule",
                                       "editorsettings", TL_XML_ELEMENTS, NULL};
    return item->string &&
           (tl_find_word(item->string, keys) >= 0 ||
            (!strcmp(item->string, "compression") && cJSON_IsString(item) && !*item->valuestring));
}

static bool put_table(const printer *p, const char *holder, const cJSON *node);

static bool put_members(printer *p, const char *holder, const cJSON *node)
{
    bool ok = true;
    for (const cJSON *item = node->child; ok && item; item = item->next) {
        const char *key = cJSON_IsObject(node) ? item->string : NULL;
        if (is_left_out(item))
            continue;
        if (key && !strcmp(key, "text") && cJSON_IsObject(item)) {
            ok = put_members(p, key, item);
            continue;
        }
        start_member(p, key && !strcmp(key, "objectgroup") ? "objectGroup" : key);
        if (cJSON_IsRaw(item))
            ok = tl_tiled_put_cells(p->writing->ctx, (const void *)item->valuestring, p->depth,
                                    p->out);
        else if (key && !strcmp(key, "properties") && cJSON_IsArray(item))
            put_properties(p, item);
        else if (cJSON_IsArray(item) || cJSON_IsObject(item))
            ok = put_table(p, key ? key : holder, item);
        else if (!key || !put_color(p, item))
            put_value(p, item);
    }
    return ok;
}

static bool put_table(const printer *p, const char *holder, const cJSON *node)
{
    printer inner = open_table(p);
    const bool ok = put_members(&inner, holder, node);
    if (cJSON_IsObject(node))
        add_to_record(&inner, holder, node);
    close_table(&inner);
    return ok;
}

bool tl_tiled_print_lua(tl_writing *writing, const cJSON *root)
{
    tl_puts(writing->out, "return ");
    const bool ok = put_table(&(printer){writing, writing->out}, "", root);
    tl_puts(writing->out, "\n");
    return ok;
}

/* Reading what the properties of objects must be. */
#include "validate/schema.h"
#include "map/map.h"

tl_schema *tl_schema_start(tl_context *ctx, tl_pool *pool, const tl_ini_section *section,
                           const tl_schema **list)
{
    if (!*section->label) {
        tl_set_error(ctx, TL_INVALID, section->place,
                     "this section names no kind of object; write one, as in [Object door]");
        return NULL;
    }
    size_t count = 0;
    for (const tl_ini_entry *entry = section->entries; entry; entry = entry->next)
        count++;
    tl_demand *demands = tl_pool_alloc(ctx, pool, count, sizeof *demands);
    tl_schema *schema = demands ? tl_pool_alloc(ctx, pool, 1, sizeof *schema) : NULL;
    if (schema) {
        *schema = (tl_schema){section->label, true, false, demands, 0, *list};
        *list = schema;
    }
    return schema;
}

bool tl_schema_add(tl_context *ctx, tl_pool *pool, tl_schema *schema, const tl_ini_entry *entry)
{
    static const char *const types[] = {"text", "int", "number", "bool", "file", "object", NULL};
    tl_demand demand = {entry->key, TL_WANTS_WORD};
    char *text = tl_pool_copy(ctx, pool, entry->value);
    if (!text)
        return false;
    char *last = text + strlen(text);
    while (last > text && !strchr(" \t", last[-1]))
        last--;
    demand.required = tl_same_word(last, "required");
    if (demand.required)
        *last = '\0';
    text = tl_trim(text);
    if (strchr(text, '|')) {
        if (!(demand.words = tl_pool_alloc(ctx, pool, strlen(text) + 2, sizeof *demand.words)))
            return false;
        const char **word = demand.words;
        for (char *item; (item = tl_next_item(&text, "|"));)
            if (*item)
                *word++ = tl_ini_unquote(item);
    } else if (!*text && demand.required) {
        demand.wanted = TL_WANTS_ANYTHING;
    } else if (tl_find_word(text, types) >= 0) {
        demand.wanted = (tl_wanted)tl_find_word(text, types);
    } else {
        return tl_fail(ctx, entry->place,
                       "\"%.60s\" is no type; write text, int, number, bool, file, object or words "
                       "with | between them, and after that perhaps required",
                       text);
    }
    schema->demands[schema->count++] = demand;
    return true;
}

static bool read_enum(tl_context *ctx, tl_pool *pool, const cJSON *node, tl_demand *demand)
{
    const cJSON *values = tl_json_get(node, "values");
    const char **word =
        tl_pool_alloc(ctx, pool, (size_t)cJSON_GetArraySize(values) + 1, sizeof *word);
    *demand = (tl_demand){"",
                          TL_WANTS_WORD,
                          false,
                          word,
                          tl_json_flag(node, "valuesAsFlags"),
                          !strcmp(tl_json_text(node, "storageType", ""), "int")};
    for (const cJSON *value = values ? values->child : NULL; word && value; value = value->next)
        if (!(*word++ = tl_pool_copy(ctx, pool, cJSON_IsString(value) ? value->valuestring : "")))
            return false;
    return word != NULL;
}

/* A file may well be made by the build, so only a written rule asks that it is there. */
static bool read_member(tl_context *ctx, tl_pool *pool, const cJSON *node, tl_demand *demand)
{
    static const char *const types[] = {"string", "int", "float", "bool", "file", "object", NULL};
    const int type = tl_find_word(tl_json_text(node, "type", ""), types);
    const cJSON *usual = tl_json_get(node, "value");
    demand->wanted = type < 0                ? TL_WANTS_ANYTHING
                     : type == TL_WANTS_FILE ? TL_WANTS_TEXT
                                             : (tl_wanted)type;
    if (!(demand->name = tl_pool_copy(ctx, pool, tl_json_text(node, "name", ""))) ||
        !(demand->type = tl_pool_copy(ctx, pool, tl_json_text(node, "propertyType", ""))))
        return false;
    if (cJSON_IsNumber(usual))
        demand->usual = (tl_property){demand->name, TL_NUMBER, NULL, usual->valuedouble};
    if (!cJSON_IsString(usual))
        return true;
    demand->usual =
        (tl_property){demand->name, TL_TEXT, tl_pool_copy(ctx, pool, usual->valuestring)};
    return demand->usual.text != NULL;
}

static bool read_type(tl_context *ctx, tl_pool *pool, const cJSON *node, const tl_schema **list)
{
    const bool is_enum = !strcmp(tl_json_text(node, "type", "enum"), "enum");
    const cJSON *members = tl_json_get(node, "members");
    const cJSON *uses = tl_json_get(node, "useAs");
    const size_t count = is_enum ? 1 : (size_t)cJSON_GetArraySize(members);
    tl_schema *schema = tl_pool_alloc(ctx, pool, 1, sizeof *schema);
    tl_demand *demand = schema ? tl_pool_alloc(ctx, pool, count, sizeof *demand) : NULL;
    const char *name = demand ? tl_pool_copy(ctx, pool, tl_json_text(node, "name", "")) : NULL;
    if (!name)
        return false;
    *schema = (tl_schema){name, !is_enum && !uses, is_enum, demand, count, *list};
    for (const cJSON *use = uses && !is_enum ? uses->child : NULL; use; use = use->next)
        schema->for_objects |= cJSON_IsString(use) && (!strcmp(use->valuestring, "object") ||
                                                       !strcmp(use->valuestring, "tile"));
    bool ok = !is_enum || read_enum(ctx, pool, node, demand);
    for (const cJSON *item = members && !is_enum ? members->child : NULL; ok && item;
         item = item->next)
        ok = read_member(ctx, pool, item, demand++);
    if (ok)
        *list = schema;
    return ok;
}

bool tl_read_project_types(tl_context *ctx, tl_pool *pool, const char *path, const tl_schema **list)
{
    TL_OWNED(tl_input) input = {0};
    if (!tl_input_open(ctx, path, &input))
        return tl_blame(ctx, tl_in(path));
    TL_OWNED(tl_json) json = {0};
    bool ok = tl_json_parse(ctx, &input, NULL, &json);
    const cJSON *types = ok ? tl_json_get(json.root, "propertyTypes") : NULL;
    for (const cJSON *node = types ? types->child : NULL; ok && node; node = node->next)
        ok = read_type(ctx, pool, node, list);
    return ok;
}

const tl_schema *tl_schema_for(const tl_schema *list, const char *kind)
{
    while (list && !(list->for_objects && tl_same_word(list->name, kind)))
        list = list->next;
    return list;
}

const tl_property *tl_property_called(tl_properties properties, const char *name)
{
    const tl_property *found = tl_property_find(properties, name);
    for (size_t i = 0; !found && i < properties.count; i++)
        found = tl_same_word(properties.items[i].name, name) ? &properties.items[i] : NULL;
    return found;
}

bool tl_property_number(const tl_property *property, double *number)
{
    if (property && property->type == TL_NUMBER)
        *number = property->number;
    if (!property || property->type != TL_TEXT)
        return property && property->type == TL_NUMBER;
    int64_t whole = 0;
    if (tl_parse_int(property->text, INT32_MIN, INT32_MAX, &whole)) {
        *number = (double)whole;
        return true;
    }
    /* Unlike strtod, cJSON reads a point in any locale. */
    cJSON *parsed = strchr("-0123456789", *property->text)
                        ? tl_json_value(&(tl_context){0}, property->text)
                        : NULL;
    bool is_number = cJSON_IsNumber(parsed);
    *number = cJSON_GetNumberValue(parsed);
    cJSON_Delete(parsed);
    return is_number;
}

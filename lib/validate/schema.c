/* Reading what the properties of objects must be. */
#include "validate/schema.h"
#include "map/copy.h"
#include "tiled/project.h"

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

/* A file may well be made by the build, so only a written rule asks that it is there. */
static tl_wanted wanted_like(const tl_property *usual)
{
    if (usual->type == TL_NUMBER)
        return tl_is_reference(usual)                                       ? TL_WANTS_OBJECT
               : tl_has_type(usual, "float") || !tl_is_whole(usual->number) ? TL_WANTS_NUMBER
                                                                            : TL_WANTS_INT;
    return usual->type == TL_BOOLEAN                                ? TL_WANTS_BOOL
           : usual->type == TL_TEXT && !tl_has_type(usual, "color") ? TL_WANTS_TEXT
                                                                    : TL_WANTS_ANYTHING;
}

static bool demand_members(const tl_keeper *keeper, tl_properties members, tl_demand *demands)
{
    if (!tl_keep_properties(keeper, &members))
        return false;
    for (size_t i = 0; i < members.count; i++) {
        const tl_property *p = &members.items[i];
        demands[i] = (tl_demand){p->name, wanted_like(p), .type = p->class_name};
        if (p->type == TL_NUMBER || p->type == TL_TEXT)
            demands[i].usual = *p;
    }
    return true;
}

static bool demand_value(const tl_keeper *keeper, const tl_tiled_type *type, tl_demand *demand)
{
    size_t count = 0;
    while (type->values[count])
        count++;
    const char **words = TL_POOL_DUP(keeper->ctx, keeper->pool, type->values, count + 1);
    *demand = (tl_demand){"", TL_WANTS_WORD, false, words, type->flags, type->numbered};
    for (size_t i = 0; words && i < count; i++)
        if (!tl_keep_text(keeper, &words[i]))
            return false;
    return words != NULL;
}

static tl_schema *schema_of(const tl_keeper *keeper, const tl_tiled_type *type)
{
    const bool for_objects = type->uses & (1U << TL_CLASS_OF_OBJECT | 1U << TL_CLASS_OF_TILE);
    const size_t count = type->values ? 1 : type->members.count;
    tl_schema *schema = tl_pool_alloc(keeper->ctx, keeper->pool, 1, sizeof *schema);
    tl_demand *demands =
        schema ? tl_pool_alloc(keeper->ctx, keeper->pool, count, sizeof *demands) : NULL;
    if (!demands || !(type->values ? demand_value(keeper, type, demands)
                                   : demand_members(keeper, type->members, demands)))
        return NULL;
    *schema = (tl_schema){type->name, for_objects, type->values != NULL, demands, count};
    return tl_keep_text(keeper, &schema->name) ? schema : NULL;
}

bool tl_read_project_types(tl_context *ctx, tl_pool *pool, const char *map, const tl_schema **list)
{
    const tl_keeper keeper = {ctx, pool, tl_in(map)};
    const tl_tiled_project *project = NULL;
    const tl_tiled_type *type = NULL;
    tl_shelf *shelf = tl_shelf_new(ctx);
    bool ok = shelf && tl_tiled_find_project(ctx, shelf, map, &(tl_read_options){0}, &project);
    for (size_t i = 0; ok && (ok = tl_tiled_type_at(ctx, project, i, &type)) && type; i++) {
        tl_schema *schema = schema_of(&keeper, type);
        *list = schema;
        list = schema ? &schema->next : list;
        ok = schema != NULL;
    }
    tl_shelf_free(shelf);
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

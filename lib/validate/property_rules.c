/* The rules about what properties hold. */
#include "validate/check.h"
#include <math.h>
#include <stdio.h>

static bool has_type(const tl_property *property, const char *editor_type)
{
    return property->editor_type && !strcmp(property->editor_type, editor_type);
}

static bool lists(const char *const *words, const char *word, size_t length)
{
    while (*words && (strlen(*words) != length || strncmp(*words, word, length) != 0))
        words++;
    return *words;
}

static bool is_word(const tl_demand *demand, const tl_property *p)
{
    size_t count = 0;
    while (demand->words[count])
        count++;
    if (p->type == TL_NUMBER && demand->numbered)
        return tl_is_whole(p->number) && p->number >= 0 &&
               p->number < (demand->flags ? ldexp(1, (int)TL_MIN(count, 32)) : (double)count);
    const tl_hint number = tl_phrase("%.0f", p->number);
    if (p->type != TL_TEXT && (p->type != TL_NUMBER || !tl_is_whole(p->number)))
        return false;
    for (const char *at = p->type == TL_TEXT ? p->text : number.text; *at;) {
        const size_t length = strcspn(at, demand->flags ? "," : "");
        if (!lists(demand->words, at, length))
            return false;
        at += length + (at[length] != '\0');
    }
    return true;
}

/* Older maps have only text, so a number or a truth may be spelled out. */
static bool meets(tl_check *check, const tl_demand *demand, const tl_property *p, bool *met)
{
    static const char *const truths[] = {"true", "false", NULL};
    const bool text = p->type == TL_TEXT;
    const char *path = text ? p->text : "";
    if (text && demand->wanted == TL_WANTS_FILE && !has_type(p, "file"))
        path = tl_path_beside(check->validator->ctx, &check->pool, check->map->source, path);
    const tl_level_object *named = NULL;
    if (text && demand->wanted == TL_WANTS_OBJECT &&
        !tl_find_spot(check->level, TL_SPOT_NAME, p->text, 0, NULL, &named))
        return false;
    double number = 0;
    switch (demand->wanted) {
    case TL_WANTS_TEXT:
        *met = text;
        break;
    case TL_WANTS_INT:
    case TL_WANTS_NUMBER:
        *met = tl_property_number(p, &number) &&
               (demand->wanted == TL_WANTS_NUMBER || number == floor(number));
        break;
    case TL_WANTS_BOOL:
        *met = text ? tl_find_word(p->text, truths) >= 0 : p->type == TL_BOOLEAN;
        break;
    case TL_WANTS_FILE:
        *met = path && tl_is_file(path);
        break;
    case TL_WANTS_OBJECT:
        *met = text ? named != NULL
                    : has_type(p, "object") || has_type(p, "EntityRef") ||
                          (demand->type && p->type == TL_NUMBER);
        break;
    default:
        *met = demand->wanted == TL_WANTS_ANYTHING || is_word(demand, p);
    }
    return path != NULL;
}

static tl_hint describe(const tl_demand *demand, const tl_property *p, const char *name)
{
    static const char *const wanted[] = {
        "text",          "a whole number",       "a number",
        "true or false", "a file that is there", "an object of the map",
        "one of"};
    const tl_hint value = p->type == TL_TEXT     ? tl_phrase("\"%.60s\"", p->text)
                          : p->type == TL_NUMBER ? tl_phrase("%.10g", p->number)
                          : p->type == TL_BOOLEAN
                              ? tl_phrase("%s", p->number != 0 ? "true" : "false")
                              : tl_phrase("a list or a class");
    tl_hint what =
        tl_phrase("%.60s is %.70s, but should be %s", name, value.text, wanted[demand->wanted]);
    for (const char *const *word = demand->words; word && *word; word++) {
        const size_t used = strlen(what.text);
        snprintf(what.text + used, sizeof what.text - used, "%s%s",
                 word == demand->words ? " " : " | ", *word);
    }
    return what;
}

static bool is_unset(const tl_property *p)
{
    return !p || (p->type == TL_TEXT && !*p->text) || (has_type(p, "object") && p->number == 0);
}

static bool check_members(tl_check *check, const tl_level_object *spot, const tl_schema *schema,
                          tl_properties members);

/* The project's type that the demand or the property names decides, if there is one. */
static bool check_value(tl_check *check, const tl_level_object *spot, const tl_demand *demand,
                        const tl_property *p, const char *name)
{
    const char *type_name = demand ? demand->type : p->class_name;
    const tl_schema *type = type_name && *type_name ? check->folder->types : NULL;
    while (type && strcmp(type->name, type_name) != 0)
        type = type->next;
    if (p->type == TL_LIST && (!demand || !demand->type)) {
        for (size_t i = 0; i < p->member_count; i++)
            if (!check_value(check, spot, demand, &p->members[i], name))
                return false;
        return true;
    }
    if (type && !type->is_enum)
        return check_members(check, spot, type, (tl_properties){p->members, p->member_count});
    demand = type ? type->demands : demand;
    bool met = true;
    if (demand && !is_unset(p) && !meets(check, demand, p, &met))
        return false;
    if (!met)
        tl_note_fault(check, spot, describe(demand, p, name));
    return true;
}

static const tl_demand *demand_for(const tl_schema *schema, const char *name)
{
    for (size_t i = 0; schema && i < schema->count; i++)
        if (!strcmp(schema->demands[i].name, name))
            return &schema->demands[i];
    return NULL;
}

/* Against a type of the project, which may be NULL. */
static bool check_members(tl_check *check, const tl_level_object *spot, const tl_schema *schema,
                          tl_properties members)
{
    for (const tl_property *p = members.items; members.count--; p++)
        if (!check_value(check, spot, demand_for(schema, p->name), p, p->name))
            return false;
    return true;
}

static bool check_demand(tl_check *check, const tl_level_object *spot, const tl_demand *demand,
                         tl_properties own)
{
    const tl_property name = {"name", TL_TEXT, spot->name};
    const tl_demand *member =
        demand_for(tl_schema_for(check->folder->types, spot->kind), demand->name);
    const tl_property *p = tl_property_called(own, demand->name);
    if (!p && tl_same_word(demand->name, name.name))
        p = &name;
    else if (!p && member && member->usual.name)
        p = &member->usual;
    if (is_unset(p) && demand->required)
        tl_note_fault(check, spot, tl_phrase("%.60s is required, but not set", demand->name));
    return is_unset(p) || check_value(check, spot, demand, p, demand->name);
}

bool tl_check_properties(tl_check *check)
{
    const tl_schema *types = check->folder->types;
    for (size_t i = 0; i < check->map->object_count; i++) {
        const tl_level_object *spot = &check->level->spots[i];
        const tl_properties own = {check->map->objects[i].properties,
                                   check->map->objects[i].property_count};
        for (const tl_schema *s = check->validator->settings->schemas;
             (s = tl_schema_for(s, spot->kind)); s = s->next)
            for (size_t k = 0; k < s->count; k++)
                if (!check_demand(check, spot, &s->demands[k], own))
                    return false;
        if (types && !check_members(check, spot, tl_schema_for(types, spot->kind), own))
            return false;
    }
    return tl_report_causes(check, NULL);
}

typedef struct {
    tl_check *check;
    tl_intern ids;
    const tl_level_object *spot; /* whose properties are searched; or NULL */
    unsigned line;
} id_search;

static bool find_dangling(id_search *s, tl_properties properties, const char *list_name)
{
    bool ok = true;
    for (const tl_property *p = properties.items; ok && properties.count--; p++) {
        const char *name = *p->name ? p->name : list_name;
        uint32_t id = 0;
        uint32_t number = 0;
        ok = find_dangling(s, (tl_properties){p->members, p->member_count}, name);
        if (!ok || !has_type(p, "object") || !tl_property_index(p, &id) || !id ||
            tl_intern_find(&s->ids, &id, &number))
            continue;
        const tl_hint what =
            tl_phrase("%.60s refers to the object %u, which is not there", name, id);
        if (s->spot)
            tl_note_fault(s->check, s->spot, what);
        else
            ok = tl_report_map(s->check, s->line, what);
    }
    return ok;
}

/* Tiled's references. LDtk's may lead into other levels, and are found among the links. */
bool tl_check_references(tl_check *check)
{
    const tl_map *map = check->map;
    id_search s = {check, {.key_size = sizeof(uint32_t)}};
    bool ok = true;
    for (uint32_t i = 0, number = 0; ok && i < map->object_count; i++)
        ok = tl_intern_add(check->validator->ctx, &s.ids, &check->level->spots[i].id, &number);
    ok = ok && find_dangling(&s, map->properties, "");
    for (size_t i = 0; ok && i < map->stratum_count; i++) {
        s.line = map->strata[i].line;
        ok = find_dangling(&s, map->strata[i].properties, "");
    }
    for (size_t i = 0; ok && i < map->object_count; i++) {
        s.spot = &check->level->spots[i];
        ok = find_dangling(
            &s, (tl_properties){map->objects[i].properties, map->objects[i].property_count}, "");
    }
    tl_intern_free(&s.ids);
    return ok && tl_report_causes(check, NULL);
}

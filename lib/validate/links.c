/* The links that leave a map: objects that a Link names, and LDtk's references and neighbours. */
#include "map/values.h"
#include "validate/level.h"
#include <math.h>

typedef struct {
    tl_level *level;
    const tl_object *object;
    const tl_schema *type; /* that gives the values which the object does not set; or NULL */
    tl_link link;
    tl_property own[2]; /* its name and its kind, which a Link may take for properties */
} reader;

static const char *keep(tl_level *level, const char *text)
{
    return tl_pool_copy(level->validator.ctx, &level->pool, text);
}

/* NULL also for empty text. */
static const tl_property *value_of(const reader *r, const char *name)
{
    const tl_property *found =
        tl_property_called((tl_properties){r->object->properties, r->object->property_count}, name);
    found = found ? found : tl_property_called((tl_properties){r->own, TL_COUNT(r->own)}, name);
    for (size_t i = 0; !found && r->type && i < r->type->count; i++)
        if (r->type->demands[i].usual.name && tl_same_word(r->type->demands[i].name, name))
            found = &r->type->demands[i].usual;
    return found && (found->type != TL_TEXT || *found->text) ? found : NULL;
}

static const char *text_of(tl_level *level, const tl_property *property)
{
    return property->type == TL_TEXT
               ? keep(level, property->text)
               : tl_pool_printf(level->validator.ctx, &level->pool, "%.0f", property->number);
}

static bool refuse(reader *r, const char *name, const char *problem)
{
    r->link.rule = TL_RULE_BROKEN_LINK;
    r->link.fault = keep(r->level, tl_phrase("link whose %.60s %s", name, problem).text);
    return r->link.fault != NULL;
}

static bool is_entity_reference(const tl_property *property)
{
    return property && property->type == TL_RECORD &&
           *tl_property_text(tl_members(property), "entityIid");
}

static bool read_reference(tl_level *level, const tl_property *reference, tl_link *link)
{
    link->to = TL_TO_UID;
    return (link->map = keep(level, tl_property_text(tl_members(reference), "levelIid"))) &&
           (link->name = keep(level, tl_property_text(tl_members(reference), "entityIid")));
}

/* Some games write the cell behind the map's name: town.tmx,8,2. */
static bool split_off_cell(reader *r, const tl_link_rule *rule)
{
    const char *name = r->link.map;
    for (const char *comma = name; (comma = strchr(comma, ',')); comma++) {
        const char *rest = comma + 1;
        int64_t x = 0;
        int64_t y = 0;
        if (!tl_scan_int(&rest, INT32_MIN, INT32_MAX, &x) || *rest++ != ',' ||
            !tl_parse_int(rest + strspn(rest, " "), INT32_MIN, INT32_MAX, &y))
            continue;
        r->link.to = TL_TO_CELL;
        r->link.x = (int32_t)x;
        r->link.y = (int32_t)y;
        r->link.pixels = rule->pixels;
        return (r->link.map = tl_pool_printf(r->level->validator.ctx, &r->level->pool, "%.*s",
                                             (int)(comma - name), name)) != NULL;
    }
    return true;
}

static bool read_link(reader *r, const tl_link_rule *rule)
{
    const tl_property *values[TL_COUNT(rule->properties)] = {0};
    tl_link *link = &r->link;
    for (unsigned i = 0; i < rule->count; i++) {
        values[i] = value_of(r, rule->properties[i]);
        if (is_entity_reference(values[i]))
            return read_reference(r->level, values[i], link);
    }
    /* A reference of Tiled's can only mean its own map. */
    const bool by_id = rule->count == 2 && values[1] && values[1]->editor_type &&
                       !strcmp(values[1]->editor_type, "object");
    for (unsigned i = by_id; i < rule->count; i++)
        if (!values[i] || values[i]->type > TL_NUMBER)
            return refuse(r, rule->properties[i],
                          values[i] ? "is neither text nor a number" : "is not set");
    if (values[0] && !(link->map = text_of(r->level, values[0])))
        return false;
    if (!values[1])
        return !link->map || split_off_cell(r, rule);
    if (!values[2]) {
        const bool numbered =
            values[1]->type == TL_NUMBER && tl_property_index(values[1], &link->id);
        link->to = numbered ? TL_TO_ID : TL_TO_NAME;
        return (link->name = text_of(r->level, values[1])) != NULL;
    }
    link->to = TL_TO_CELL;
    link->pixels = rule->pixels;
    for (unsigned i = 1; i < 3; i++) {
        double number = 0;
        if (!tl_property_number(values[i], &number) || !tl_is_whole(floor(number)))
            return refuse(r, rule->properties[i],
                          rule->pixels ? "is no number of a pixel" : "is no number of a cell");
        *(i == 1 ? &link->x : &link->y) = (int32_t)floor(number);
    }
    return true;
}

static bool add_link(tl_level *level, const tl_link *link)
{
    level->validator.totals.links++;
    return tl_buffer_add(level->validator.ctx, &level->links, link, sizeof *link);
}

/* For a Link, a property need not be true: it is mostly the name of a map. */
tl_picks tl_pick_links(const tl_settings *settings, const tl_map *map, const tl_object *object)
{
    const tl_selectors *list = &settings->picked[TL_FOR_LINK];
    if (!list->count)
        return 0;
    tl_picks picks = tl_select_object(list, map, object);
    for (size_t i = 0; i < object->property_count; i++) {
        const tl_property *p = &object->properties[i];
        if (p->type == TL_TEXT ? *p->text && !tl_same_word(p->text, "false")
                               : is_entity_reference(p))
            picks |= tl_select_named(list, TL_SELECT_PROPERTY, p->name);
    }
    return picks;
}

/* Editors store an unset reference as 0, and a class gives each number a default. */
static bool leads_anywhere(const reader *r, const tl_link_rule *rule)
{
    for (unsigned i = 0; i < rule->count; i++) {
        const tl_property *value = value_of(r, rule->properties[i]);
        const bool blank = value && value->type == TL_NUMBER && value->number == 0 &&
                           (i || tl_is_reference(value));
        if (value && !blank)
            return true;
    }
    return false;
}

/* A mistyped property would make every door a mere place to arrive. */
static void note_unset(const reader *r, const tl_link_rule *rule)
{
    const char *const wanted[] = {rule->properties[0], rule->properties[1], rule->properties[2],
                                  NULL};
    rule->mention->unset = true;
    for (size_t i = 0; i < r->object->property_count; i++) {
        const char *name = r->object->properties[i].name;
        if (tl_find_word(name, wanted) < 0 && tl_suggest(name, wanted).near)
            rule->mention->resembled = true;
    }
}

/* Of several Links for one object, that counts of which it has most. */
static bool add_named_link(reader *r, tl_picks picks, tl_level_object *spot)
{
    const tl_link_rule *best = NULL;
    int best_score = 0;
    spot->leads_nowhere = picks;
    for (const tl_link_rule *rule = r->level->validator.settings->links; picks;
         rule++, picks >>= 1) {
        if (!(picks & 1))
            continue;
        if (!leads_anywhere(r, rule)) {
            note_unset(r, rule);
            continue;
        }
        rule->mention->met = true;
        spot->leads_nowhere = false;
        int score = 0;
        for (unsigned i = 0; i < rule->count; i++)
            score += value_of(r, rule->properties[i]) ? 2 : -1;
        if (!best || score > best_score) {
            best = rule;
            best_score = score;
        }
    }
    return !best || (read_link(r, best) && add_link(r->level, &r->link));
}

static bool add_references(tl_level *level, const tl_level_object *spot,
                           const tl_property *properties, size_t count)
{
    for (const tl_property *p = properties; count--; p++) {
        tl_link link = {spot};
        if (!(is_entity_reference(p) ? read_reference(level, p, &link) && add_link(level, &link)
                                     : add_references(level, spot, p->members, p->member_count)))
            return false;
    }
    return true;
}

static bool find_neighbours(tl_level *level, const tl_map *map)
{
    static const char *const sides[] = {"n", "e", "s", "w", NULL};
    const tl_property *list = tl_property_find(map->properties, "__neighbours");
    if (!list ||
        (!*map->uid && !level->world)) /* a converted level knows its place only in a world */
        return true;
    const char **next = level->neighbours =
        tl_pool_alloc(level->validator.ctx, &level->pool, list->member_count + 1, sizeof *next);
    for (size_t i = 0; next && i < list->member_count; i++) {
        if (tl_find_word(tl_property_text(tl_members(&list->members[i]), "dir"), sides) < 0)
            continue;
        level->validator.totals.links++;
        const tl_property *number = tl_property_find(tl_members(&list->members[i]), "levelUid");
        const char *uid = tl_property_text(tl_members(&list->members[i]), "levelIid");
        if (!(*next++ = *uid || !number ? keep(level, uid) : text_of(level, number)))
            return false;
    }
    return next != NULL;
}

static bool find_alias(tl_level *level, const tl_map *map)
{
    const char *name = level->validator.settings->map_name;
    const tl_property *alias = name ? tl_property_called(map->properties, name) : NULL;
    return !alias || alias->type > TL_NUMBER || (level->alias = text_of(level, alias));
}

/* In some games, a door with "at = cellar" leads to the marker that has "at = cellar" too. */
static bool find_address(const reader *r, tl_level_object *spot)
{
    const tl_settings *settings = r->level->validator.settings;
    for (size_t i = 0; spot->role != TL_LINK && i < settings->picked[TL_FOR_LINK].count; i++) {
        const tl_link_rule *rule = &settings->links[i];
        const tl_property *own = rule->count == 2 ? value_of(r, rule->properties[1]) : NULL;
        if (own && own->type == TL_TEXT)
            return (spot->address = keep(r->level, own->text)) != NULL;
    }
    return true;
}

bool tl_find_links(tl_level *level, const tl_map *map, const tl_folder *folder)
{
    for (size_t i = 0; i < map->object_count; i++) {
        const tl_object *object = &map->objects[i];
        reader r = {level,
                    object,
                    tl_schema_for(folder->types, object->kind),
                    {&level->spots[i]},
                    {{"@name", TL_TEXT, object->name}, {"@kind", TL_TEXT, object->kind}}};
        if (!find_address(&r, &level->spots[i]) ||
            !add_named_link(&r, tl_pick_links(level->validator.settings, map, object),
                            &level->spots[i]) ||
            (r.link.to != TL_TO_UID &&
             !add_references(level, r.link.spot, object->properties, object->property_count)))
            return false;
    }
    return find_neighbours(level, map) && find_alias(level, map);
}

/* Settings that name something which no map has. They would leave checks out without a word. */
#include "validate/level.h"

bool tl_add_mention(tl_validator *validator, tl_mention mention)
{
    mention.next = validator->settings->mentions;
    tl_mention *kept = TL_POOL_DUP(validator->ctx, &validator->pool, &mention, 1);
    if (kept)
        validator->settings->mentions = kept;
    return kept != NULL;
}

/* Whether a setting of this sort might have been meant for the object. One without any role is an
 * unknown-kind already if no section has it. */
static bool lacks_setting(const tl_level *level, const tl_folder *folder, const tl_mention *mention,
                          const tl_level_object *spot)
{
    if (mention->sort != TL_SECTION_KIND)
        return spot->role == TL_OTHER_ROLE;
    return !tl_schema_for(level->validator.settings->schemas, spot->kind) &&
           (spot->role != TL_OTHER_ROLE || spot->solid || tl_schema_for(folder->types, spot->kind));
}

static void look_for_kind(const tl_level *level, const tl_folder *folder, tl_mention *mention)
{
    const char *const wanted[] = {mention->name, NULL};
    const bool by_name = mention->source == TL_SELECT_NAME;
    for (size_t i = 0; !mention->met && i < level->spot_count; i++) {
        const tl_level_object *spot = &level->spots[i];
        if (i && spot->role == spot[-1].role && !strcmp(spot->kind, spot[-1].kind) && !by_name)
            continue;
        /* One kind of start is enough: with fewer starts, more is found and not less. A Link is
         * met where its links are read. */
        if (mention->sort == TL_START_KIND
                ? spot->role == TL_START
                : mention->sort == TL_SECTION_KIND && tl_same_word(spot->kind, mention->name))
            mention->met = true;
        else if (!mention->resembled && lacks_setting(level, folder, mention, spot) &&
                 tl_suggest(by_name ? spot->name : spot->kind, wanted).near)
            mention->resembled = true;
    }
}

static bool is_listed(const tl_schema *schema, const char *name)
{
    for (size_t i = 0; i < schema->count; i++)
        if (tl_same_word(schema->demands[i].name, name))
            return true;
    return false;
}

static void look_for_property(const tl_map *map, tl_mention *mention)
{
    const char *const wanted[] = {mention->name, NULL};
    for (size_t i = 0; !mention->met && i < map->object_count; i++) {
        const tl_object *object = &map->objects[i];
        if (!tl_same_word(object->kind, mention->schema->name))
            continue;
        for (size_t k = 0; k < object->property_count; k++) {
            const char *name = object->properties[k].name;
            if (tl_same_word(name, mention->name))
                mention->met = true;
            else if (!is_listed(mention->schema, name) && tl_suggest(name, wanted).near)
                mention->resembled = true;
        }
    }
}

/* "Climb = ladder" names a kind, where a tile or a layer may have been meant. */
static void look_for_picked(const tl_level *level, const tl_map *map, const tl_tileset *tileset,
                            const tl_folder *folder, tl_mention *m)
{
    if (tl_selector_is_known((tl_selector){m->source, m->name}, map, tileset)) {
        m->met = true;
        return;
    }
    look_for_kind(level, folder, m);
    if (tl_selector_is_known((tl_selector){TL_SELECT_TILE, m->name}, map, tileset) ||
        tl_selector_is_known((tl_selector){TL_SELECT_LAYER, m->name}, map, tileset))
        m->resembled = true;
}

void tl_meet_mentions(const tl_level *level, const tl_map *map, const tl_tileset *tileset,
                      const tl_folder *folder)
{
    for (tl_mention *m = level->validator.settings->mentions; m; m = m->next) {
        if (m->met)
            continue;
        if (m->sort == TL_PROPERTY_NAME)
            look_for_property(map, m);
        else if (m->sort == TL_PICKED_NAME)
            look_for_picked(level, map, tileset, folder, m);
        else if (m->sort <= TL_SECTION_KIND)
            look_for_kind(level, folder, m);
        else if (m->sort == TL_NEEDS_JUMP ? level->validator.settings->jumps
                                          : tl_property_called(map->properties, m->name) != NULL)
            m->met = true;
    }
}

/* One map alone may well have no start, link or ladder, and a game no object of some kind. */
static bool is_missed(const tl_validator *validator, const tl_mention *m)
{
    const bool several = validator->root->totals.maps > 1;
    switch (m->sort) {
    case TL_PROPERTY_NAME:
    case TL_SECTION_KIND:
        return m->resembled;
    case TL_PICKED_NAME:
        return m->resembled || several || tl_same_word(m->setting, "Solid") ||
               (m->source != TL_SELECT_KIND && m->source != TL_SELECT_NAME &&
                m->source != TL_SELECT_PROPERTY);
    case TL_NEEDS_JUMP:
        return !validator->settings->jumps;
    default:
        return m->resembled || several || m->sort == TL_MAP_NAME;
    }
}

static tl_hint lack_of(const tl_mention *m)
{
    const char *sort = tl_selector_words[m->source];
    switch (m->sort) {
    case TL_PROPERTY_NAME:
        return tl_phrase("no %.60s has the property %.60s, but one has a similar one",
                         m->schema->name, m->name);
    case TL_SECTION_KIND:
        return tl_phrase("no map has an object of the kind %.60s", m->name);
    case TL_PICKED_NAME:
        return tl_same_word(m->setting, "Solid")
                   ? tl_phrase("no map has the %s %.60s, so that makes nothing solid", sort,
                               m->name)
                   : tl_phrase("no map has the %s %.60s, so that picks nothing for %s", sort,
                               m->name, m->setting);
    case TL_NEEDS_JUMP:
        return tl_phrase("%s is for maps that are seen from the side, but Jump is not set",
                         m->name);
    case TL_MAP_NAME:
        return tl_phrase("no map has the property %.60s, so that names none", m->name);
    default:
        return m->unset
                   ? tl_phrase("no object of the %s %.60s has any of these properties, so none "
                               "leads anywhere",
                               sort, m->name)
                   : tl_phrase("no map has a %s of the %s %.60s",
                               m->sort == TL_START_KIND ? "start" : "link", sort, m->name);
    }
}

static bool check_mention(tl_validator *validator, const tl_mention *m)
{
    return m->met || !is_missed(validator, m) ||
           tl_add_finding(validator, TL_RULE_UNCHECKED, m->place, "%s", lack_of(m).text);
}

bool tl_check_mentions(tl_validator *validator)
{
    /* The list has the last first, and a tileset's ends in the root's. */
    const tl_validator *root = validator->root;
    const tl_mention *done = validator == root ? NULL : root->settings->mentions;
    while (done != validator->settings->mentions) {
        const tl_mention *m = validator->settings->mentions;
        while (m->next != done)
            m = m->next;
        if (!check_mention(validator, done = m))
            return false;
    }
    return true;
}

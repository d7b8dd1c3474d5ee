/* Telling a map's traits from what it holds, so that they survive any format that holds that. */
#include "map/traits.h"
#include "map/records.h"

bool tl_has_mark(tl_properties properties, const char *mark)
{
    const tl_property *found = tl_property_find(properties, TL_MARK);
    return found && found->type == TL_TEXT && (!mark || !strcmp(found->text, mark));
}

bool tl_is_stand_in_name(const char *name, unsigned layer)
{
    char digits[12];
    *tl_format_index(digits, layer + 1) = '\0';
    return !strncmp(name, "Layer ", 6) && !strcmp(name + 6, digits);
}

bool tl_has_usual_strata(const tl_map *map)
{
    bool usual = map->stratum_count == map->layer_count;
    for (uint32_t i = 0; usual && i < map->layer_count; i++) {
        tl_stratum rest = map->strata[i];
        usual = rest.layer == i && !strcmp(rest.name, map->layers[i].name);
        rest.layer = 0;
        rest.name = "";
        for (const tl_field *field = tl_stratum_record.fields; field->key; field++)
            usual &= tl_field_is_usual(field, &rest);
    }
    return usual;
}

static size_t count_arts_of_codes(const tl_map *map)
{
    size_t count = 0;
    for (size_t i = 0; i < map->art_count; i++)
        count += map->arts[i].layer > 0;
    return count;
}

bool tl_has_named_tiles(const tl_map *map)
{
    return map->art_count > count_arts_of_codes(map);
}

const tl_art *tl_art_of_codes(const tl_map *map, unsigned layer)
{
    for (size_t i = 0; i < map->art_count; i++)
        if (map->arts[i].layer == layer + 1)
            return &map->arts[i];
    return NULL;
}

tl_traits tl_traits_of(const tl_map *map)
{
    return (tl_traits){.arranged = map->own_art || !tl_has_usual_strata(map),
                       .by_tile = map->own_art || (tl_has_named_tiles(map) && !map->exported),
                       .carries_pictures = !map->own_art && count_arts_of_codes(map),
                       .level = *map->uid,
                       /* An export counts its objects afresh each time. */
                       .lasting_ids = !*map->uid && !tl_has_mark(map->properties, TL_MARKED_MAP)};
}

/* Reading selectors, and finding what they pick. */
#include "game/select.h"
#include "base/ini.h"
#include "map/traits.h"
#include <strings.h>

const char *const tl_selector_words[] = {"layer", "property", "kind",   "value",
                                         "name",  "tile",     "shapes", NULL};

bool tl_scan_selector(char *text, tl_selector *selector)
{
    text = tl_trim(text);
    const bool quoted = *text == '"' || *text == '\'';
    char *name = NULL;
    if (!quoted) {
        name = text;
        text = tl_next_item(&name, " \t");
    }
    const int sort = tl_find_word(text, tl_selector_words);
    *selector = (tl_selector){sort < 0 ? TL_SELECT_KIND : (tl_selector_sort)sort,
                              tl_ini_unquote(name ? tl_trim(name) : text)};
    return *selector->name && (name ? sort >= 0 && sort != TL_SELECT_SHAPES : sort < 0);
}

bool tl_parse_selector(tl_context *ctx, tl_pool *pool, tl_place place, const char *text,
                       tl_selector *selector)
{
    char *copy = tl_pool_copy(ctx, pool, text);
    return copy && (tl_scan_selector(copy, selector) ||
                    tl_fail(ctx, place,
                            "cannot read the selector \"%.80s\"; write layer, kind, name, "
                            "property, value or tile, and then a name",
                            text));
}

bool tl_add_selector(tl_context *ctx, tl_place place, const char *setting, tl_selectors *list,
                     tl_selector selector)
{
    if (list->count == TL_MAX_SELECTORS)
        return tl_fail(ctx, place, "%s has more than the limit of %d; leave some out", setting,
                       TL_MAX_SELECTORS);
    list->items[list->count++] = selector;
    return true;
}

/* The pattern is the first `length` bytes. */
static bool matches(const char *pattern, size_t length, const char *name)
{
    const bool open = length && pattern[length - 1] == '*';
    return !strncasecmp(pattern, name, length - open) && (open || !name[length]);
}

tl_picks tl_select_named(const tl_selectors *list, tl_selector_sort sort, const char *name)
{
    tl_picks picks = 0;
    for (size_t i = 0; i < list->count; i++) {
        const tl_selector *s = &list->items[i];
        picks |= (tl_picks)(s->sort == sort && matches(s->name, strlen(s->name), name)) << i;
    }
    return picks;
}

/* Older editors have only text. */
static bool is_true(const tl_property *p)
{
    return p->type == TL_TEXT ? tl_same_word(p->text, "true") || !strcmp(p->text, "1")
                              : p->number != 0;
}

static bool has_value(const tl_property *p, const char *text)
{
    int64_t number = 0;
    if (p->type == TL_NUMBER)
        return tl_parse_int(text, INT32_MIN, INT32_MAX, &number) && (double)number == p->number;
    return p->type == TL_BOOLEAN ? tl_same_word(text, is_true(p) ? "true" : "false")
                                 : p->type == TL_TEXT && tl_same_word(text, p->text);
}

/* With `any_value`, a property's name is enough. */
static tl_picks by_properties(const tl_selectors *list, tl_properties properties, bool any_value)
{
    tl_picks picks = 0;
    for (size_t i = 0; properties.count && i < list->count; i++) {
        const tl_selector *s = &list->items[i];
        if (s->sort != TL_SELECT_PROPERTY)
            continue;
        const size_t length = strcspn(s->name, "=");
        for (const tl_property *p = properties.items; p < properties.items + properties.count; p++)
            if (matches(s->name, length, p->name) &&
                (any_value || (s->name[length] ? has_value(p, s->name + length + 1) : is_true(p))))
                picks |= (tl_picks)1 << i;
    }
    return picks;
}

/* Reads a selector such as "tile terrain:10-19" or "tile terrain:*". False if it is another, or
 * is about another art. */
static bool find_range(const tl_selector *s, const tl_art *art, uint64_t *first, uint64_t *last)
{
    const char *colon = s->sort == TL_SELECT_TILE ? strrchr(s->name, ':') : NULL;
    if (!colon || !matches(s->name, (size_t)(colon - s->name), art->name))
        return false;
    char *end = NULL;
    *first = *last = strtoull(colon + 1, &end, 10);
    if (end == colon + 1) {
        *last = UINT32_MAX;
        return !strcmp(end, "*");
    }
    if (*end == '-' && end[1])
        *last = strtoull(end + 1, &end, 10);
    return !*end && *first <= *last;
}

static bool is_listed(const char *pickers, const tl_selector *s)
{
    for (const char *item = pickers; item; item = strstr(item, TL_BETWEEN_PICKERS)) {
        item += strspn(item, TL_BETWEEN_PICKERS);
        const char *name = tl_after(item, tl_selector_words[s->sort]);
        const char *rest = name && *name == ' ' ? tl_after(name + 1, s->name) : NULL;
        if (rest && (!*rest || tl_after(rest, TL_BETWEEN_PICKERS)))
            return true;
    }
    return false;
}

/* Only the selectors of the sort `tile`, and those that picked it before it was packed. */
static tl_picks by_tile(const tl_selectors *list, const tl_art *art, uint32_t id)
{
    const tl_art_tile *tile = tl_art_find(art, id);
    tl_picks picks = tl_select_named(list, TL_SELECT_TILE, tile ? tile->kind : "");
    uint64_t first = 0;
    uint64_t last = 0;
    const char *pickers = tile ? tl_property_text(tile->properties, TL_PICKED_BY) : "";
    for (size_t i = 0; i < list->count; i++)
        if ((find_range(&list->items[i], art, &first, &last) && id >= first && id <= last) ||
            (*pickers && is_listed(pickers, &list->items[i])))
            picks |= (tl_picks)1 << i;
    return picks;
}

/* In another format, a value of an IntGrid is a tile with the property "code". */
static tl_picks by_value(const tl_selectors *list, const tl_art *art, const tl_art_tile *tile)
{
    tl_picks picks = tl_select_named(list, TL_SELECT_VALUE, tile->kind);
    uint32_t value = tile->id;
    int64_t number = 0;
    if (!art->colors && (tl_has_mark(art->properties, NULL) ||
                         !tl_property_index(tl_property_find(tile->properties, "code"), &value)))
        return picks;
    for (size_t i = 0; i < list->count; i++) {
        const tl_selector *s = &list->items[i];
        const char *colon = strchr(s->name, ':');
        const char *own = colon ? colon + 1 : s->name;
        if (s->sort == TL_SELECT_VALUE &&
            (!colon || matches(s->name, (size_t)(colon - s->name), art->name)) &&
            (matches(own, strlen(own), tile->kind) || tl_parse_int(own, value, value, &number)))
            picks |= (tl_picks)1 << i;
    }
    return picks;
}

tl_picks tl_select_art_tile(const tl_selectors *list, const tl_art *art, uint32_t id)
{
    const tl_art_tile *tile = tl_art_find(art, id);
    if (!tile)
        return by_tile(list, art, id);
    return by_tile(list, art, id) | by_properties(list, tile->properties, false) |
           tl_select_named(list, TL_SELECT_KIND, tile->kind) | by_value(list, art, tile);
}

tl_picks tl_select_shown_tile(const tl_selectors *list, const tl_map *map, tl_tile_ref tile)
{
    const tl_art *art = tl_map_art(map, tile);
    return art ? by_tile(list, art, tile.id) : 0;
}

tl_picks tl_select_layer(const tl_selectors *list, const tl_stratum *stratum,
                         const tl_tileset *tileset)
{
    if (stratum->kind == TL_GROUP || stratum->kind == TL_IMAGE_LAYER || tl_is_trimming(stratum))
        return 0;
    const char *name = stratum->kind == TL_TILE_LAYER
                           ? tl_layer_name(stratum->name, stratum->layer, tileset)
                           : stratum->name;
    if (tl_property_find(stratum->properties, TL_PICKED_AS))
        name = tl_property_text(stratum->properties, TL_PICKED_AS);
    return tl_select_named(list, TL_SELECT_LAYER, name) |
           by_properties(list, stratum->properties, false);
}

static tl_picks by_tileset_tile(const tl_selectors *list, const tl_tile *tile, bool any_value)
{
    return tl_select_named(list, TL_SELECT_TILE, tile->name) |
           by_properties(list, tile->properties, any_value);
}

tl_picks tl_select_code(const tl_selectors *list, const tl_tileset *tileset, unsigned layer,
                        uint32_t code)
{
    const tl_tile *tile = tileset ? tl_tileset_tile(tileset, layer, code) : NULL;
    tl_picks picks = tile ? by_tileset_tile(list, tile, false) : 0;
    int64_t number = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].sort == TL_SELECT_VALUE &&
            tl_parse_int(list->items[i].name, code, code, &number))
            picks |= (tl_picks)1 << i;
    return picks;
}

tl_picks tl_select_cell(const tl_selectors *list, const tl_map *map, const tl_tileset *tileset,
                        unsigned layer, tl_content content)
{
    return !tileset && tl_property_find(map->properties, TL_RENUMBERED)
               ? 0
               : tl_select_code(list, tileset, layer, content.code);
}

tl_picks tl_select_object(const tl_selectors *list, const tl_map *map, const tl_object *object)
{
    const tl_shape *shape = object->shape;
    return tl_select_named(list, TL_SELECT_KIND, object->kind) |
           tl_select_named(list, TL_SELECT_NAME, object->name) |
           by_properties(list, (tl_properties){object->properties, object->property_count}, false) |
           (shape ? tl_select_layer(list, &map->strata[shape->stratum], NULL) |
                        tl_select_shown_tile(list, map, shape->tile)
                  : 0);
}

static bool art_knows(const tl_selectors *one, const tl_art *art)
{
    uint64_t first = 0;
    uint64_t last = 0;
    bool known = find_range(one->items, art, &first, &last);
    for (size_t i = 0; !known && i < art->tile_entry_count; i++)
        known = tl_select_art_tile(one, art, art->tiles[i].id) ||
                by_properties(one, art->tiles[i].properties, true);
    return known;
}

bool tl_selector_is_known(tl_selector selector, const tl_map *map, const tl_tileset *tileset)
{
    const tl_selectors one = {{selector}, 1};
    int64_t number = 0;
    /* These two have no name that could be mistyped. */
    bool known =
        selector.sort == TL_SELECT_SHAPES ||
        (selector.sort == TL_SELECT_VALUE && tl_parse_int(selector.name, 0, INT32_MAX, &number));
    for (size_t i = 0; !known && i < map->stratum_count; i++) {
        const tl_stratum *s = &map->strata[i];
        known = s->kind != TL_GROUP && s->kind != TL_IMAGE_LAYER &&
                (tl_select_layer(&one, s, tileset) || by_properties(&one, s->properties, true));
    }
    for (size_t i = 0; !known && i < map->object_count; i++) {
        const tl_object *o = &map->objects[i];
        known = tl_select_object(&one, map, o) ||
                by_properties(&one, (tl_properties){o->properties, o->property_count}, true);
    }
    for (size_t i = 0; !known && i < map->art_count; i++)
        known = art_knows(&one, &map->arts[i]);
    for (const tl_tile *tile = NULL; !known && tileset && (tile = tl_next_tile(tileset, tile));)
        known = by_tileset_tile(&one, tile, true);
    return known;
}

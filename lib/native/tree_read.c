/* From a tree, which may hold anything, to the model's records. */
#include "map/copy.h"
#include "native/tree.h"

enum { MAX_WARNINGS = 10 };

/* A misspelt or repeated key would otherwise lose what it holds without a word. */
static bool check_keys(tl_tree_reader *r, const cJSON *node, const char *what,
                       const char *const *keys)
{
    tl_context *ctx = r->json->ctx;
    tl_place place = tl_json_place(r->json, node);
    if (!cJSON_IsObject(node))
        return tl_fail(ctx, place, "each %s must be a JSON object; write it in braces", what);
    uint64_t seen = 0;
    for (const cJSON *item = node->child; item; item = item->next) {
        unsigned i = 0;
        while (keys[i] && strcmp(keys[i], item->string) != 0)
            i++;
        if (!keys[i] && tl_find_word(item->string, keys) >= 0)
            return tl_fail(ctx, place, "the key \"%s\" has capitals; write it in lower case",
                           item->string);
        if (!keys[i] && r->warnings++ < MAX_WARNINGS)
            tl_warn(ctx, place, "the %s's unknown key \"%s\" is ignored; %s", what, item->string,
                    tl_suggest(item->string, keys).text);
        if (keys[i] && seen >> i & 1)
            return tl_fail(ctx, place, "the %s has \"%s\" twice; keep one", what, keys[i]);
        seen |= 1ULL << i;
    }
    return true;
}

static bool check_type(const tl_tree_reader *r, const cJSON *node, const cJSON *member, int type)
{
    return member->type & (type | cJSON_NULL) ||
           tl_fail(r->json->ctx, tl_json_place(r->json, node),
                   "\"%s\" has the wrong type; write it %s", member->string,
                   type == cJSON_String   ? "in quotes"
                   : type == cJSON_Array  ? "in [ ]"
                   : type == cJSON_Object ? "in { }"
                                          : "as true or false");
}

bool tl_tree_member(const tl_tree_reader *reader, const cJSON *node, const char *key, int type,
                    const cJSON **member)
{
    *member = tl_json_get(node, key);
    if (cJSON_IsNull(*member))
        *member = NULL;
    return !*member || check_type(reader, node, *member, type);
}

static bool read_plain(const tl_tree_reader *r, const cJSON *node, const cJSON *member,
                       const tl_field *field, void *item)
{
    int64_t count = 0;
    bool text = field->type <= TL_PATH_FIELD || field->type >= TL_COLOR_FIELD;
    return (!text || check_type(r, node, member, cJSON_String)) &&
           (field->type != TL_FLAG_FIELD ||
            check_type(r, node, member, cJSON_True | cJSON_False)) &&
           ((field->type != TL_COUNT_FIELD && field->type != TL_ART_FIELD) ||
            tl_json_int(r->json, node, field->key, 0, INT32_MAX, &count)) &&
           (cJSON_IsNull(member) || tl_field_read(r->json, node, r->path, r->pool, field, item));
}

static bool holds_null(const cJSON *value)
{
    bool found = cJSON_IsNull(value);
    for (const cJSON *member = value->child; member && !found; member = member->next)
        found = holds_null(member);
    return found;
}

/* The types are written in the order of their values, so the search starts after the last one. */
static tl_property *find_member(const tl_property *whole, const char *name, size_t *next)
{
    for (size_t tried = 0; tried < whole->member_count; tried++) {
        const tl_property *member = &whole->members[(*next)++ % whole->member_count];
        if (!name || !strcmp(member->name, name))
            return (tl_property *)member;
    }
    return NULL;
}

static bool read_types(tl_tree_reader *r, const cJSON *types, const tl_property *whole)
{
    static const char *const others[] = {"members", NULL};
    size_t next = 0;
    int left = (int)whole->member_count;
    for (const cJSON *node = types ? types->child : NULL; node; node = node->next) {
        tl_property *member = left-- > 0 ? find_member(whole, node->string, &next) : NULL;
        const cJSON *inner = NULL;
        if (!member)
            return tl_fail(r->json->ctx, tl_json_place(r->json, node),
                           "\"" TL_TYPES_KEY "\" has an entry \"%s\" for no property; remove it",
                           node->string ? node->string : "");
        if (!tl_tree_read(r, node, &tl_property_type_record, others, member) ||
            !tl_tree_member(r, node, "members",
                            member->type == TL_LIST ? cJSON_Array : cJSON_Object, &inner) ||
            !read_types(r, inner, member) ||
            (tl_property_is_path(member) &&
             !(member->text = tl_path_beside(r->json->ctx, r->pool, r->path, member->text))))
            return false;
    }
    return true;
}

static bool read_properties(tl_tree_reader *r, const cJSON *node, const cJSON *values,
                            tl_property *whole)
{
    const cJSON *types = NULL;
    for (const cJSON *value = values->child; value; value = value->next)
        if (holds_null(value))
            return tl_fail(r->json->ctx, tl_json_place(r->json, node),
                           "the property \"%s\" is or holds null; give it a value, or remove it",
                           value->string);
    return tl_json_property(r->json->ctx, r->pool, "", values, whole) &&
           tl_tree_member(r, node, TL_TYPES_KEY, cJSON_Object, &types) &&
           read_types(r, types, whole);
}

static bool read_items(tl_tree_reader *r, const cJSON *member, const tl_field *field, void *item)
{
    const tl_record *record = field->record;
    bool many = field->type == TL_LIST_FIELD;
    size_t count = many ? (size_t)cJSON_GetArraySize(member) : 1;
    char *items = tl_pool_alloc(r->json->ctx, r->pool, count, record->size);
    memcpy(tl_field_at(field, item), &(tl_list){items, count},
           many ? sizeof(tl_list) : sizeof items);
    member = many ? member->child : member;
    for (size_t i = 0; items && i < count; i++, member = member->next)
        if (!tl_tree_read(r, member, record, NULL, items + i * record->size))
            return false;
    return items != NULL;
}

static bool read_branch(tl_tree_reader *r, const cJSON *node, const cJSON *member,
                        const tl_field *field, void *item)
{
    void *at = tl_field_at(field, item);
    tl_property whole = {0};
    if (cJSON_IsNull(member))
        return true;
    if (field->type == TL_EXTRAS_FIELD)
        return check_type(r, node, member, cJSON_String) &&
               tl_extras_parse(r->json->ctx, r->pool, tl_json_place(r->json, node),
                               member->valuestring, r->own_file ? r->own_file : r->path, at);
    if (!check_type(r, node, member, field->type == TL_LIST_FIELD ? cJSON_Array : cJSON_Object))
        return false;
    if (field->type == TL_INNER_FIELD)
        return tl_tree_read(r, member, field->record, NULL, at);
    if (field->type != TL_PROPERTIES_FIELD)
        return read_items(r, member, field, item);
    return read_properties(r, node, member, &whole) &&
           memcpy(at, &(tl_list){whole.members, whole.member_count}, sizeof(tl_list));
}

bool tl_tree_read(tl_tree_reader *reader, const cJSON *node, const tl_record *record,
                  const char *const *others, void *item)
{
    const char *keys[TL_MAX_KEYS + 1];
    size_t count = 0;
    tl_place place = tl_json_place(reader->json, node);
    while (others && *others)
        keys[count++] = *others++;
    for (const tl_field *field = record->fields; field->key; field++) {
        keys[count++] = field->key;
        if (field->type == TL_PROPERTIES_FIELD)
            keys[count++] = TL_TYPES_KEY;
    }
    keys[count] = NULL;
    if (!check_keys(reader, node, record->name, keys))
        return false;
    if (record->line)
        memcpy((char *)item + record->line, &place.line, sizeof place.line);
    tl_fields_reset(record, item);

    const char *outer_file = reader->own_file;
    bool ok = true;
    for (const tl_field *field = record->fields; ok && field->key; field++) {
        const cJSON *member = tl_json_get(node, field->key);
        if ((field->flags & TL_NEEDED) == TL_NEEDED && (!member || cJSON_IsNull(member)))
            return tl_fail(reader->json->ctx, place, "\"%s\" is missing; add it", field->key);
        if (record == &tl_art_record && *((tl_art *)item)->path)
            reader->own_file = ((tl_art *)item)->path;
        ok = !member ||
             (field->type < TL_EXTRAS_FIELD ? read_plain(reader, node, member, field, item)
                                            : read_branch(reader, node, member, field, item));
    }
    reader->own_file = outer_file;
    return ok;
}

tl_art_tile tl_listed_picture(const tl_map *map, uint8_t code, const char *path, bool cut,
                              uint32_t x, uint32_t y)
{
    const tl_rect crop = {TL_MIN(x, INT32_MAX), TL_MIN(y, INT32_MAX), TL_MAX(map->tile_width, 1),
                          TL_MAX(map->tile_height, 1)};
    return (tl_art_tile){code, .picture.path = path, .crop = cut ? crop : (tl_rect){0}};
}

bool tl_adopt_pictures(tl_context *ctx, tl_map *map, tl_buffer pictures[TL_MAX_LAYERS], bool ok)
{
    for (unsigned layer = 0; layer < TL_MAX_LAYERS; layer++) {
        ok = ok && (map->own_art || tl_map_carry_pictures(ctx, map, layer, &pictures[layer]));
        tl_buffer_free(&pictures[layer]);
    }
    return ok;
}

static bool read_picture(tl_tree_reader *r, const cJSON *node, const tl_map *map,
                         tl_buffer *pictures)
{
    static const char *const keys[] = {"layer", "code", "path", "x", "y", NULL};
    tl_context *ctx = r->json->ctx;
    tl_place place = tl_json_place(r->json, node);
    int64_t layer = 1;
    int64_t code = 0;
    int64_t x = 0;
    int64_t y = 0;
    const cJSON *path = NULL;
    if (!check_keys(r, node, "picture", keys) ||
        !tl_tree_member(r, node, "path", cJSON_String, &path) ||
        !tl_json_int(r->json, node, "layer", 1, TL_MAX_LAYERS, &layer) ||
        !tl_json_need_int(r->json, node, "code", 0, TL_CODES - 1, &code) ||
        !tl_json_int(r->json, node, "x", 0, UINT32_MAX, &x) ||
        !tl_json_int(r->json, node, "y", 0, UINT32_MAX, &y))
        return false;
    if (!path || !*path->valuestring)
        return tl_fail(ctx, place, "the picture has no \"path\"; add it");
    tl_art_tile tile = tl_listed_picture(
        map, (uint8_t)code, tl_path_beside(ctx, r->pool, r->path, path->valuestring),
        tl_json_get(node, "x") || tl_json_get(node, "y"), (uint32_t)x, (uint32_t)y);
    tile.line = place.line;
    return tile.picture.path && tl_buffer_add(ctx, &pictures[layer - 1], &tile, sizeof tile);
}

/* Moves what was read into the map, whose own arrays grow in its store. */
static bool keep_notes(tl_context *ctx, tl_map *map, const tl_map *notes, bool listed)
{
    *map = *notes;
    map->stratum_count = map->art_count = 0;
    map->strata = (void *)map; /* anything but NULL, as in a new map */
    map->arts = (void *)map;
    bool ok = tl_keep_record(&(tl_keeper){ctx, &map->store->pool, tl_in(map->source)},
                             &tl_map_record, map);
    for (unsigned layer = 0; ok && !listed && layer < map->layer_count; layer++)
        ok = tl_map_list_layer(ctx, map, layer);
    for (size_t i = 0; ok && i < notes->stratum_count; i++)
        ok = tl_map_add_stratum(ctx, map, &notes->strata[i]);
    for (size_t i = 0; ok && i < notes->art_count; i++)
        ok = tl_map_add_art(ctx, map, &notes->arts[i]);
    return ok;
}

/* An empty list of strata says that there are none only if that hides nothing. */
static bool lists_strata(const cJSON *root, const tl_map *notes)
{
    return notes->stratum_count ||
           (cJSON_IsArray(tl_json_get(root, "strata")) && notes->layer_count == 1 &&
            !tl_count_set(notes->layers->cells, tl_map_area(notes) * notes->layers->cell_bytes));
}

bool tl_tree_read_notes(tl_tree_reader *reader, const cJSON *root, const char *const *others,
                        tl_map *map)
{
    tl_map notes = *map;
    int64_t slots = map->start_slots;
    const cJSON *pictures = NULL;
    if (!tl_tree_read(reader, root, &tl_map_record, others, &notes) ||
        !keep_notes(reader->json->ctx, map, &notes, lists_strata(root, &notes)) ||
        !tl_json_int(reader->json, root, "start_slots", 0, UINT8_MAX, &slots) ||
        !tl_tree_member(reader, root, "pictures", cJSON_Array, &pictures))
        return false;
    map->start_slots = (uint8_t)slots;
    tl_buffer tiles[TL_MAX_LAYERS] = {0};
    bool ok = true;
    for (const cJSON *node = pictures ? pictures->child : NULL; ok && node; node = node->next)
        ok = read_picture(reader, node, map, tiles);
    return tl_adopt_pictures(reader->json->ctx, map, tiles, ok);
}

bool tl_tree_read_objects(tl_tree_reader *reader, const cJSON *root, tl_map *map)
{
    const cJSON *list = NULL;
    if (!tl_tree_member(reader, root, "objects", cJSON_Array, &list))
        return false;
    for (const cJSON *node = list ? list->child : NULL; node; node = node->next) {
        tl_object object = {0};
        if (!tl_tree_read(reader, node, &tl_object_record, NULL, &object) ||
            !tl_map_add_object(reader->json->ctx, map, &object))
            return false;
    }
    return true;
}

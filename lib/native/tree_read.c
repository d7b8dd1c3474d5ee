/* From a tree, which may hold anything, to the model's records. */
#include "map/copy.h"
#include "native/tree.h"

enum { MAX_WARNINGS = 10 };

typedef struct {
    const char *keys[TL_MAX_KEYS + 1];
    size_t count;
} key_list;

static void list_fields(key_list *list, const tl_field *field)
{
    for (; field && field->key; field++)
        list->keys[list->count++] = field->key;
}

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

static bool read_fields(const tl_tree_reader *r, const cJSON *node, const tl_field *fields,
                        void *item)
{
    if (!fields)
        return true;
    for (const cJSON *member = node->child; member; member = member->next) {
        const tl_field *field = tl_field_find(fields, member->string);
        int64_t count = 0;
        if (!field)
            continue;
        bool text = field->type <= TL_PATH_FIELD || field->type >= TL_COLOR_FIELD;
        if ((text && !check_type(r, node, member, cJSON_String)) ||
            (field->type == TL_FLAG_FIELD &&
             !check_type(r, node, member, cJSON_True | cJSON_False)) ||
            (field->type == TL_COUNT_FIELD &&
             !tl_json_int(r->json, node, field->key, 0, INT32_MAX, &count)))
            return false;
    }
    tl_fields_reset(fields, item);
    return tl_fields_read(r->json, node, r->path, r->pool, fields, item);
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
    key_list list = {{"members"}, 1};
    list_fields(&list, tl_property_type_fields);
    size_t next = 0;
    int left = (int)whole->member_count;
    for (const cJSON *node = types ? types->child : NULL; node; node = node->next) {
        tl_property *member = left-- > 0 ? find_member(whole, node->string, &next) : NULL;
        const cJSON *inner = NULL;
        if (!member)
            return tl_fail(r->json->ctx, tl_json_place(r->json, node),
                           "\"" TL_TYPES_KEY "\" has an entry \"%s\" for no property; remove it",
                           node->string ? node->string : "");
        if (!check_keys(r, node, "property type", list.keys) ||
            !read_fields(r, node, tl_property_type_fields, member) ||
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

static bool read_branch(tl_tree_reader *r, const cJSON *node, const tl_branch *branch, char *item)
{
    const tl_record *record = branch->record;
    bool list = branch->kind == TL_RECORD_LIST;
    const cJSON *member = NULL;
    if (!tl_tree_member(r, node, branch->key, list ? cJSON_Array : cJSON_Object, &member))
        return false;
    if (!member)
        return true;
    if (branch->kind == TL_INNER_RECORD)
        return tl_tree_read(r, member, record, NULL, item + branch->offset);
    size_t count = list || !record ? (size_t)cJSON_GetArraySize(member) : 1;
    tl_property whole = {0};
    if (!record && !read_properties(r, node, member, &whole))
        return false;
    char *items =
        record ? tl_pool_alloc(r->json->ctx, r->pool, count, record->size) : (char *)whole.members;
    memcpy(item + branch->offset, &items, sizeof items);
    if (branch->kind != TL_OPTIONAL_RECORD)
        memcpy(item + branch->count, &count, sizeof count);
    member = list ? member->child : member;
    for (size_t i = 0; record && items && i < count; i++, member = member->next)
        if (!tl_tree_read(r, member, record, NULL, items + i * record->size))
            return false;
    return items != NULL;
}

bool tl_tree_read(tl_tree_reader *reader, const cJSON *node, const tl_record *record,
                  const char *const *others, void *item)
{
    key_list list = {0};
    tl_place place = tl_json_place(reader->json, node);
    for (; others && *others; others++)
        list.keys[list.count++] = *others;
    list_fields(&list, record->fields[0]);
    list_fields(&list, record->fields[1]);
    for (const tl_branch *branch = record->branches; branch->key; branch++) {
        list.keys[list.count++] = branch->key;
        if (branch->kind == TL_PROPERTY_LIST)
            list.keys[list.count++] = TL_TYPES_KEY;
    }
    if (!check_keys(reader, node, record->name, list.keys))
        return false;
    for (const char *const *key = record->needed; *key; key++)
        if (!tl_json_get(node, *key) || cJSON_IsNull(tl_json_get(node, *key)))
            return tl_fail(reader->json->ctx, place, "\"%s\" is missing; add it", *key);
    if (record->line)
        memcpy((char *)item + record->line, &place.line, sizeof place.line);
    bool ok = read_fields(reader, node, record->fields[0], item) &&
              read_fields(reader, node, record->fields[1], item);
    for (const tl_branch *branch = record->branches; ok && branch->key; branch++)
        ok = read_branch(reader, node, branch, item);
    return ok;
}

static bool read_picture(tl_tree_reader *r, const cJSON *node, tl_map *map)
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
    tl_map_picture picture = {.layer = (uint8_t)(layer - 1),
                              .code = (uint8_t)code,
                              .cut = tl_json_get(node, "x") || tl_json_get(node, "y"),
                              .x = (uint32_t)x,
                              .y = (uint32_t)y,
                              .path = tl_path_beside(ctx, r->pool, r->path, path->valuestring),
                              .line = place.line};
    return picture.path && tl_map_add_picture(ctx, map, &picture);
}

/* Moves what was read into the map, whose own arrays grow in its store. */
static bool keep_notes(tl_context *ctx, tl_map *map, const tl_map *notes)
{
    tl_keeper keeper = {ctx, &map->store->pool, tl_in(map->source)};
    *map = *notes;
    map->stratum_count = map->art_count = 0;
    bool ok = tl_keep_fields(&keeper, tl_map_record.fields[0], map) &&
              tl_keep_properties(&keeper, &map->properties);
    for (size_t i = 0; ok && i < notes->stratum_count; i++)
        ok = tl_map_add_stratum(ctx, map, &notes->strata[i]);
    for (size_t i = 0; ok && i < notes->art_count; i++)
        ok = tl_map_add_art(ctx, map, &notes->arts[i]);
    return ok;
}

bool tl_tree_read_notes(tl_tree_reader *reader, const cJSON *root, const char *const *others,
                        tl_map *map)
{
    tl_map notes = *map;
    int64_t slots = map->start_slots;
    const cJSON *pictures = NULL;
    if (!tl_tree_read(reader, root, &tl_map_record, others, &notes) ||
        !keep_notes(reader->json->ctx, map, &notes) ||
        !tl_json_int(reader->json, root, "start_slots", 0, UINT8_MAX, &slots) ||
        !tl_tree_member(reader, root, "pictures", cJSON_Array, &pictures))
        return false;
    map->start_slots = (uint8_t)slots;
    for (const cJSON *node = pictures ? pictures->child : NULL; node; node = node->next)
        if (!read_picture(reader, node, map))
            return false;
    return true;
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

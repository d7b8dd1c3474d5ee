/* What maps, tilesets and templates have in common: files, fields and properties. */
#include "map/copy.h"
#include "tiled/read.h"

bool tl_tiled_open(tl_tiled_file *file, const char *kind, tl_place place)
{
    if (!tl_is_file(file->path))
        return tl_fail_as(file->ctx, TL_MISSING_FILE, place,
                          "the %s %s is missing or is no file; put it there, or correct the path",
                          kind, file->path);
    return (tl_input_open(file->ctx, file->path, &file->input) || tl_blame(file->ctx, place)) &&
           tl_tiled_parse(file->ctx, &file->input, kind, &file->tree);
}

void tl_tiled_close(tl_tiled_file *file)
{
    tl_tiled_tree_free(&file->tree);
    tl_input_free(&file->input);
}

static bool read_typed(const tl_tiled_file *file, const cJSON *item, tl_property *property);

static bool read_plain(const tl_tiled_file *file, const char *name, const cJSON *value,
                       tl_property *property);

/* Members have no stated types in a class in JSON, and nowhere in JSON before Tiled 1.2. */
static bool read_members(const tl_tiled_file *file, const cJSON *list, tl_property **members,
                         size_t *count)
{
    *count = (size_t)cJSON_GetArraySize(list);
    tl_property *next = *members = tl_pool_alloc(file->ctx, file->pool, *count, sizeof *next);
    for (const cJSON *item = list ? list->child : NULL; next && item; item = item->next, next++) {
        bool typed = !item->string && (tl_json_get(item, "value") || tl_json_get(item, "name") ||
                                       tl_json_get(item, "type"));
        if (!(typed ? read_typed(file, item, next)
                    : read_plain(file, item->string ? item->string : "", item, next)))
            return false;
    }
    return next != NULL;
}

static bool read_list(const tl_tiled_file *file, const cJSON *list, tl_property *property)
{
    tl_property *members = NULL;
    bool ok = read_members(file, list, &members, &property->member_count);
    property->type = TL_LIST;
    property->members = members;
    return ok;
}

static bool read_class(const tl_tiled_file *file, const cJSON *list, tl_property *property)
{
    tl_properties members;
    bool ok = tl_tiled_read_properties(file, list, NULL, &members);
    *property = (tl_property){property->name, TL_RECORD, .members = members.items,
                              .member_count = members.count};
    return ok;
}

static bool read_plain(const tl_tiled_file *file, const char *name, const cJSON *value,
                       tl_property *property)
{
    *property = (tl_property){name};
    if (cJSON_IsArray(value) || cJSON_IsObject(value))
        return (cJSON_IsArray(value) ? read_list : read_class)(file, value, property);
    return tl_json_property(file->ctx, file->pool, name, value, property);
}

/* In XML, a class has "properties" and a list "items"; in JSON, both have a "value". */
static bool read_value(const tl_tiled_file *file, const cJSON *item, const char *type,
                       tl_property *property)
{
    const cJSON *value = tl_json_get(item, "value");
    if (!strcmp(type, "list") && !cJSON_IsArray(value))
        return read_list(file, tl_json_get(item, "items"), property);
    if (!strcmp(type, "class") && !cJSON_IsObject(value))
        return read_class(file, tl_json_get(item, "properties"), property);
    if (!strcmp(type, "bool")) {
        *property = (tl_property){property->name, TL_BOOLEAN, NULL, tl_json_flag(item, "value")};
        return true;
    }
    if (strcmp(type, "int") != 0 && strcmp(type, "float") != 0 && strcmp(type, "object") != 0)
        return read_plain(file, property->name, value, property);
    property->type = TL_NUMBER;
    return !*tl_json_text(item, "value", "0") ||
           tl_json_number(&file->tree.json, item, "value", &property->number);
}

static bool note_type(const tl_tiled_file *file, const char *type, tl_property *property)
{
    static const char *const told_by_value[] = {"", "string", "bool", "class", "list", NULL};
    bool told = tl_find_word(type, told_by_value) >= 0 ||
                !strcmp(type, tl_is_whole(property->number) ? "int" : "float");
    property->editor_type = told ? NULL : type;
    return !tl_property_is_path(property) ||
           (property->text = tl_path_beside(file->ctx, file->pool, file->path, property->text));
}

static bool read_typed(const tl_tiled_file *file, const cJSON *item, tl_property *property)
{
    const char *type = tl_json_text(item, "type", "");
    *property = (tl_property){tl_json_text(item, "name", "")};
    if (!read_value(file, item, type, property))
        return false;
    /* A project spells it in its own way. */
    property->class_name =
        tl_json_text(item, "propertytype", tl_json_text(item, "propertyType", NULL));
    tl_properties class = {0};
    return note_type(file, type, property) &&
           (property->type != TL_RECORD ||
            (tl_tiled_class(file->ctx, file->project, property->class_name, TL_CLASS_OF_PROPERTY,
                            &class) &&
             tl_tiled_complete_value(file, class, property)));
}

/* A member whose value does not fit the class's type any more stays as it is. */
static bool type_member(const tl_tiled_file *file, const tl_property *like, tl_property *member)
{
    if (!like || like->type != member->type || member->type == TL_LIST)
        return true;
    if (!file->tree.xml)
        member->class_name = like->class_name;
    if (member->type == TL_RECORD) /* the outer class may have other defaults than the inner */
        return tl_tiled_complete_value(file, tl_members(like), member);
    if (file->tree.xml)
        return true;
    const char *type = like->editor_type ? like->editor_type : "";
    return note_type(file, tl_is_whole(like->number) ? type : "float", member);
}

bool tl_tiled_complete_value(const tl_tiled_file *file, tl_properties class, tl_property *value)
{
    tl_properties all = tl_members(value);
    if (!class.count)
        return true;
    if (!tl_keep_stated(file->ctx, file->pool, &all))
        return false;
    for (size_t i = 0; i < all.count; i++)
        if (!type_member(file, tl_property_find(class, all.items[i].name),
                         (tl_property *)&all.items[i]))
            return false;
    if (!tl_tiled_join_properties(file, (tl_properties[]){all, class}, 2, &all))
        return false;
    value->members = all.items;
    value->member_count = all.count;
    return true;
}

bool tl_tiled_inherit_class(const tl_tiled_file *file, const char *name, tl_class_use use,
                            tl_properties *properties)
{
    tl_properties lists[2] = {*properties};
    return tl_tiled_class(file->ctx, file->project, name, use, &lists[1]) &&
           tl_tiled_join_properties(file, lists, 2, properties);
}

/* Equal names stay in their order. */
static int compare_places(const void *first, const void *second)
{
    const tl_property *a = *(const tl_property *const *)first;
    const tl_property *b = *(const tl_property *const *)second;
    int by_name = strcmp(a->name, b->name);
    return by_name ? by_name : TL_ORDER(a, b);
}

static bool keep_first_of_each(const tl_tiled_file *file, const tl_property *all, size_t count,
                               tl_properties *kept)
{
    *kept = (tl_properties){all, count};
    size_t ascending = 1;
    while (ascending < count && strcmp(all[ascending - 1].name, all[ascending].name) < 0)
        ascending++;
    if (ascending >= count)
        return true;
    const tl_property **order = tl_pool_alloc(file->ctx, file->pool, count, sizeof(void *));
    tl_property *firsts = tl_pool_alloc(file->ctx, file->pool, count, sizeof *firsts);
    if (!order || !firsts)
        return false;
    for (size_t i = 0; i < count; i++)
        order[i] = &all[i];
    qsort(order, count, sizeof(void *), compare_places);
    *kept = (tl_properties){firsts};
    for (size_t i = 0; i < count; i++)
        if (!i || strcmp(order[i]->name, order[i - 1]->name) != 0)
            firsts[kept->count++] = *order[i];
    return true;
}

bool tl_tiled_read_properties(const tl_tiled_file *file, const cJSON *list, const cJSON *types,
                              tl_properties *properties)
{
    tl_property *all = NULL;
    size_t count = 0;
    *properties = (tl_properties){0};
    if (list && !read_members(file, list, &all, &count))
        return false;
    for (size_t i = 0; types && i < count; i++)
        if (!all[i].editor_type && !note_type(file, tl_json_text(types, all[i].name, ""), &all[i]))
            return false;
    return keep_first_of_each(file, all, count, properties);
}

bool tl_tiled_join_properties(const tl_tiled_file *file, const tl_properties *lists, size_t count,
                              tl_properties *joined)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += lists[i].count;
    *joined = lists[0];
    if (total == joined->count)
        return true;
    tl_property *all = tl_pool_alloc(file->ctx, file->pool, total, sizeof *all);
    for (size_t i = 0, next = 0; all && i < count; i++) {
        for (size_t k = 0; k < lists[i].count; k++, next++) {
            all[next] = lists[i].items[k];
            all[next].inherited |= i > 0;
        }
    }
    return all && keep_first_of_each(file, all, total, joined);
}

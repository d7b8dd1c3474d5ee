/* From the model's records to their tree. */
#include "native/tree.h"
#include "tiled/syntax/nodes.h"

/* A property's types lie twice as deep in the tree, which JSON's own limit must allow. */
enum { MAX_PROPERTY_DEPTH = 40 };

/* The members of a record, while they are gathered. */
typedef struct {
    const tl_tree_writer *writer;
    tl_property members[TL_MAX_KEYS];
    size_t count;
} gathering;

static void add(gathering *g, const char *key, tl_property value)
{
    value.name = key;
    g->members[g->count++] = value;
}

static tl_property number(double value)
{
    return (tl_property){"", TL_NUMBER, NULL, value};
}

static tl_property *start(const tl_tree_writer *w, tl_property_type type, size_t count,
                          tl_property *tree)
{
    tl_property *members = tl_pool_alloc(w->ctx, w->pool, count, sizeof *members);
    *tree = (tl_property){"", type, .members = members, .member_count = count};
    return members;
}

static bool finish(const gathering *g, tl_property *tree)
{
    *tree = (tl_property){"", TL_RECORD};
    tl_property *members = g->count ? start(g->writer, TL_RECORD, g->count, tree) : NULL;
    if (members)
        memcpy(members, g->members, g->count * sizeof *members);
    return members || !g->count;
}

static const char *relative(const tl_tree_writer *w, const char *path)
{
    return tl_path_from(w->ctx, w->pool, w->path, path);
}

static bool add_field(gathering *g, const tl_field *field, const void *item, bool needed)
{
    const tl_tree_writer *w = g->writer;
    const void *at = tl_field_at(field, item);
    const tl_color *color = at;
    tl_property value = {"", TL_TEXT};
    if (!needed && tl_field_is_usual(field, item))
        return true;
    if (w->origin && !strcmp(field->key, "extras"))
        value.text = tl_move_extras(w->ctx, w->pool, *(const char *const *)at, w->origin, w->path);
    else if (field->type == TL_TEXT_FIELD)
        value.text = *(const char *const *)at;
    else if (field->type == TL_PATH_FIELD)
        value.text = relative(w, *(const char *const *)at);
    else if (field->type == TL_CHOICE_FIELD)
        value.text = field->words[*(const uint32_t *)at];
    else if (field->type == TL_COLOR_FIELD)
        value.text = tl_pool_printf(w->ctx, w->pool, "#%02x%02x%02x%02x", color->a, color->r,
                                    color->g, color->b);
    else if (field->type == TL_FLAG_FIELD)
        value = (tl_property){"", TL_BOOLEAN, NULL, *(const bool *)at};
    else if (field->type == TL_REAL_FIELD)
        value = number(*(const double *)at);
    else if (field->type == TL_SIGNED_FIELD)
        value = number(*(const int32_t *)at);
    else
        value = number(*(const uint32_t *)at);
    add(g, field->key, value);
    return value.type != TL_TEXT || value.text;
}

static bool always_has(const tl_record *record, const char *key)
{
    return record &&
           (tl_find_word(key, record->needed) >= 0 || tl_find_word(key, record->kept) >= 0);
}

static bool add_fields(gathering *g, const tl_field *field, const void *item,
                       const tl_record *record)
{
    for (; field && field->key; field++)
        if (!add_field(g, field, item, always_has(record, field->key)))
            return false;
    return true;
}

static bool move_file(const tl_tree_writer *w, tl_property *property)
{
    return !tl_property_is_path(property) || (property->text = relative(w, property->text));
}

/* Splits a record or a list into its bare values, and the types of those that have any. */
static bool split(const tl_tree_writer *w, const tl_property *whole, unsigned depth,
                  tl_property *values, tl_property *types)
{
    if (depth > MAX_PROPERTY_DEPTH)
        return tl_fail(w->ctx, tl_in(w->path),
                       "the property \"%s\" is nested more than the limit of %d deep; flatten it",
                       whole->name, MAX_PROPERTY_DEPTH);
    tl_property *bare = start(w, whole->type, whole->member_count, values);
    tl_property *typed = bare ? start(w, whole->type, whole->member_count, types) : NULL;
    size_t count = 0;
    types->member_count = 0;
    for (size_t i = 0; typed && i < whole->member_count; i++) {
        const tl_property *member = &whole->members[i];
        tl_property inner = {0};
        gathering g;
        g.writer = w;
        g.count = 0;
        bare[i] = *member;
        if (!add_fields(&g, tl_property_type_fields, member, NULL) ||
            (member->type >= TL_RECORD && !split(w, member, depth + 1, &bare[i], &inner)) ||
            !move_file(w, &bare[i]))
            return false;
        if (inner.member_count)
            add(&g, "members", inner);
        if (!finish(&g, &typed[count]))
            return false;
        bare[i].name = typed[count].name = member->name;
        count += g.count || whole->type == TL_LIST;
        types->member_count = g.count ? count : types->member_count;
    }
    return typed != NULL;
}

static bool add_branch(gathering *g, const tl_branch *branch, const char *item, bool kept)
{
    const tl_tree_writer *w = g->writer;
    const void *inner = item + branch->offset;
    size_t count = 0;
    tl_property tree = {0};
    tl_property types = {0};
    if (branch->kind != TL_INNER_RECORD)
        memcpy(&inner, inner, sizeof inner);
    if (branch->kind >= TL_RECORD_LIST)
        memcpy(&count, item + branch->count, sizeof count);
    if (!inner || (branch->kind >= TL_RECORD_LIST && !count)) {
        if (kept)
            add(g, branch->key, (tl_property){"", TL_RECORD});
        return true;
    }
    bool ok = branch->kind == TL_RECORD_LIST
                  ? tl_tree_of_list(w, branch->record, inner, count, &tree)
              : branch->record
                  ? tl_tree_of(w, branch->record, inner, &tree)
                  : split(w, &(tl_property){"", TL_RECORD, .members = inner, .member_count = count},
                          0, &tree, &types);
    if (tree.member_count || branch->kind == TL_OPTIONAL_RECORD)
        add(g, branch->key, tree);
    if (types.member_count)
        add(g, TL_TYPES_KEY, types);
    return ok;
}

static bool gather(gathering *g, const tl_record *record, const void *item)
{
    bool ok = add_fields(g, record->fields[0], item, record) &&
              add_fields(g, record->fields[1], item, record);
    for (const tl_branch *branch = record->branches; ok && branch->key; branch++)
        ok = add_branch(g, branch, item, always_has(record, branch->key));
    return ok;
}

bool tl_tree_of(const tl_tree_writer *writer, const tl_record *record, const void *item,
                tl_property *tree)
{
    tl_tree_writer own = *writer;
    if (record == &tl_art_record && *((const tl_art *)item)->path)
        own.origin = NULL; /* they start beside its own file */
    gathering g;
    g.writer = &own;
    g.count = 0;
    return gather(&g, record, item) && finish(&g, tree);
}

bool tl_tree_of_list(const tl_tree_writer *writer, const tl_record *record, const void *items,
                     size_t count, tl_property *tree)
{
    tl_property *members = start(writer, TL_LIST, count, tree);
    for (size_t i = 0; members && i < count; i++)
        if (!tl_tree_of(writer, record, (const char *)items + i * record->size, &members[i]))
            return false;
    return members != NULL;
}

bool tl_tree_of_pictures(const tl_tree_writer *writer, const tl_map *map, tl_property *tree)
{
    tl_property *members = start(writer, TL_LIST, map->picture_count, tree);
    for (size_t i = 0; members && i < map->picture_count; i++) {
        const tl_map_picture *picture = &map->pictures[i];
        const char *path = relative(writer, picture->path);
        gathering g = {writer};
        add(&g, "layer", number(picture->layer + 1));
        add(&g, "code", number(picture->code));
        add(&g, "path", (tl_property){"", TL_TEXT, path});
        if (picture->cut) {
            add(&g, "x", number(picture->x));
            add(&g, "y", number(picture->y));
        }
        if (!path || !finish(&g, &members[i]))
            return false;
    }
    return members != NULL;
}

bool tl_tree_of_notes(const tl_tree_writer *writer, const tl_map *map, tl_property *tree)
{
    gathering g = {writer};
    tl_property list;
    if (!tl_map_check_records(writer->ctx, map) ||
        !tl_tree_of_list(writer, &tl_layer_record, map->layers, map->layer_count, &list))
        return false;
    add(&g, "layers", list);
    if (map->start_slots != TL_USUAL_START_SLOTS)
        add(&g, "start_slots", number(map->start_slots));
    if (!gather(&g, &tl_map_record, map) || !tl_tree_of_pictures(writer, map, &list))
        return false;
    if (list.member_count)
        add(&g, "pictures", list);
    return finish(&g, tree);
}

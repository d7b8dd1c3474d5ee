/* From the model's records to their tree. */
#include "native/tree.h"

/* A property's types lie twice as deep in the tree, which JSON's own limit must allow. */
enum { MAX_PROPERTY_DEPTH = 40 };

/* The members of a record, while they are gathered. */
typedef struct {
    const tl_tree_writer *writer;
    const char *own_file; /* of the art that it is part of, beside which its extras' paths start */
    tl_property members[TL_MAX_KEYS];
    size_t count;
} gathering;

static void add(gathering *g, const char *key, tl_property value)
{
    value.name = key;
    g->members[g->count++] = value;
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

static void start_gathering(gathering *g, const tl_tree_writer *writer, const char *own_file)
{
    g->writer = writer;
    g->own_file = own_file;
    g->count = 0;
}

static bool add_plain(gathering *g, const tl_field *field, const void *item)
{
    const tl_tree_writer *w = g->writer;
    char color[10];
    if (!(field->flags & TL_STATED) && tl_field_is_usual(field, item))
        return true;
    tl_property value = tl_field_value(field, item, color);
    if (field->type == TL_PATH_FIELD || field->type == TL_COLOR_FIELD)
        value.text =
            value.text == color ? tl_pool_copy(w->ctx, w->pool, color) : relative(w, value.text);
    add(g, field->key, value);
    return value.type != TL_TEXT || value.text;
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
        start_gathering(&g, w, NULL);
        bare[i] = *member;
        for (const tl_field *field = tl_property_type_record.fields; field->key; field++)
            (void)add_plain(&g, field, member); /* these need no memory */
        if ((member->type >= TL_RECORD && !split(w, member, depth + 1, &bare[i], &inner)) ||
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

static bool gather(gathering *g, const tl_record *record, const void *item);

static bool make_record(const tl_tree_writer *w, const char *own_file, const tl_record *record,
                        const void *item, tl_property *tree)
{
    gathering g;
    start_gathering(&g, w, record == &tl_art_record ? ((const tl_art *)item)->path : own_file);
    return gather(&g, record, item) && finish(&g, tree);
}

static bool make_list(const gathering *g, const tl_record *record, tl_list list, tl_property *tree)
{
    tl_property *members = start(g->writer, TL_LIST, list.count, tree);
    for (size_t i = 0; members && i < list.count; i++)
        if (!make_record(g->writer, g->own_file, record,
                         (const char *)list.items + i * record->size, &members[i]))
            return false;
    return members != NULL;
}

static bool add_branch(gathering *g, const tl_field *field, const void *item)
{
    const tl_tree_writer *w = g->writer;
    const tl_list list = tl_field_items(field, item);
    const tl_property values = tl_record_value((tl_properties){list.items, list.count});
    tl_property tree = {"", TL_RECORD};
    tl_property types = {0};
    bool ok = true;
    if (list.count && field->type == TL_EXTRAS_FIELD) {
        tree = (tl_property){"", TL_TEXT,
                             tl_extras_print(w->ctx, w->pool, tl_members(&values),
                                             g->own_file && *g->own_file ? g->own_file : w->path)};
        ok = tree.text != NULL;
    } else if (list.count) {
        ok = field->type == TL_PROPERTIES_FIELD ? split(w, &values, 0, &tree, &types)
             : field->type == TL_LIST_FIELD
                 ? make_list(g, field->record, list, &tree)
                 : make_record(w, g->own_file, field->record, list.items, &tree);
    }
    if (field->type == TL_INNER_FIELD ? tree.member_count : list.count || field->flags & TL_STATED)
        add(g, field->key, tree);
    if (types.member_count)
        add(g, TL_TYPES_KEY, types);
    return ok;
}

static bool gather(gathering *g, const tl_record *record, const void *item)
{
    for (const tl_field *field = record->fields; field->key; field++)
        if (!(field->type < TL_EXTRAS_FIELD ? add_plain : add_branch)(g, field, item))
            return false;
    return true;
}

bool tl_tree_of(const tl_tree_writer *writer, const tl_record *record, const void *item,
                tl_property *tree)
{
    return make_record(writer, NULL, record, item, tree);
}

bool tl_tree_of_object(const tl_tree_writer *writer, tl_pool *scratch, const tl_map *map,
                       size_t index, tl_property *tree)
{
    if (index % 64 == 0)
        tl_pool_free(scratch);
    return tl_tree_of(&(tl_tree_writer){writer->ctx, scratch, writer->path}, &tl_object_record,
                      &map->objects[index], tree);
}

/* True for an art that the list "pictures" says all about, as tl_adopt_pictures reads it back. */
static bool is_listable(const tl_map *map, const tl_art *art)
{
    bool bare =
        art->layer && art->layer <= TL_MAX_LAYERS && !map->own_art && !art->properties.count;
    for (const tl_art_tile *t = art->tiles; bare && t < art->tiles + art->tile_entry_count; t++) {
        const tl_rect crop =
            tl_listed_picture(map, 0, "", t->crop.width, t->crop.x, t->crop.y).crop;
        bare = t->id < TL_CODES && *t->picture.path && !memcmp(&crop, &t->crop, sizeof crop) &&
               !t->frame_count && !t->shape_count && !t->properties.count;
    }
    return bare;
}

/* Takes such arts off the end of the map, so that no other changes its number, and lists them. */
static bool add_pictures(gathering *g, tl_map *map)
{
    const tl_tree_writer *w = g->writer;
    const tl_art *end = map->arts + map->art_count;
    size_t count = 0;
    while (map->art_count && is_listable(map, &map->arts[map->art_count - 1]))
        count += map->arts[--map->art_count].tile_entry_count;
    tl_property list;
    tl_property *next = count ? start(w, TL_LIST, count, &list) : NULL;
    for (const tl_art *art = map->arts + map->art_count; next && art < end; art++) {
        for (const tl_art_tile *t = art->tiles; t < art->tiles + art->tile_entry_count; t++) {
            const gathering picture = {w,
                                       NULL,
                                       {{"layer", TL_NUMBER, NULL, art->layer},
                                        {"code", TL_NUMBER, NULL, t->id},
                                        {"path", TL_TEXT, relative(w, t->picture.path)},
                                        {"x", TL_NUMBER, NULL, t->crop.x},
                                        {"y", TL_NUMBER, NULL, t->crop.y}},
                                       t->crop.width ? 5 : 3};
            if (!picture.members[2].text || !finish(&picture, next++))
                return false;
        }
    }
    if (next)
        add(g, "pictures", list);
    return next || !count;
}

bool tl_tree_of_notes(const tl_tree_writer *writer, const tl_map *map, tl_property *tree)
{
    gathering g = {writer};
    tl_property list;
    if (!tl_map_check_records(writer->ctx, map) ||
        !make_list(&g, &tl_layer_record, (tl_list){map->layers, map->layer_count}, &list))
        return false;
    add(&g, "layers", list);
    if (map->start_slots != TL_USUAL_START_SLOTS)
        add(&g, "start_slots", (tl_property){"", TL_NUMBER, NULL, map->start_slots});
    /* The usual strata go without saying, so it takes an empty list to say that there are none. */
    if (!map->stratum_count)
        add(&g, "strata", (tl_property){"", TL_LIST});
    tl_map stored = *map;
    stored.stratum_count = tl_has_usual_strata(map) ? 0 : map->stratum_count;
    return add_pictures(&g, &stored) && gather(&g, &tl_map_record, &stored) && finish(&g, tree);
}

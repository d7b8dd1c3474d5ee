/* What a project says about a tileset and its tiles, as properties under LDtk's own names. */
#include "ldtk/level.h"

/* One enum tag of a tile, or its custom data. */
typedef struct {
    uint32_t id;
    size_t order;
    bool is_tag;
    const char *text;
} note;

static int compare_notes(const void *first, const void *second)
{
    const note *a = first;
    const note *b = second;
    return TL_ORDER_THEN(a->id, b->id, TL_ORDER(a->order, b->order));
}

static bool add_note(const tl_ldtk_level *level, tl_buffer *notes, const cJSON *id, note added)
{
    double number = cJSON_GetNumberValue(id);
    if (!tl_is_whole(number) || number < 0)
        return tl_fail(level->ctx,
                       tl_in(level->project->path ? level->project->path : level->json.name),
                       "\"%.40s\" is given to a tile without a sound number; save the project "
                       "again from LDtk",
                       added.text);
    added.id = (uint32_t)number;
    added.order = notes->size;
    return tl_buffer_add(level->ctx, notes, &added, sizeof added);
}

/* Sorted by tile, so that the tags of each follow one another. */
static bool list_notes(const tl_ldtk_level *level, const cJSON *tileset, tl_buffer *notes)
{
    for (const cJSON *tag = tl_ldtk_first(tileset, "enumTags"); tag; tag = tag->next)
        for (const cJSON *id = tl_ldtk_first(tag, "tileIds"); id; id = id->next)
            if (!add_note(level, notes, id,
                          (note){.is_tag = true, .text = tl_json_text(tag, "enumValueId", "")}))
                return false;
    for (const cJSON *data = tl_ldtk_first(tileset, "customData"); data; data = data->next)
        if (!add_note(level, notes, tl_json_get(data, "tileId"),
                      (note){.text = tl_json_text(data, "data", "")}))
            return false;
    if (notes->size)
        qsort(notes->data, TL_ITEMS(*notes, note), sizeof(note), compare_notes);
    return true;
}

bool tl_ldtk_read_tags(tl_ldtk_level *level, const cJSON *node, const char *key,
                       tl_properties *properties)
{
    tl_property tags = {0};
    return !tl_ldtk_first(node, key) ||
           (tl_json_property(level->ctx, &level->pool, key, tl_json_get(node, key), &tags) &&
            tl_join_properties(level->ctx, &level->pool, properties, (tl_properties){&tags, 1}));
}

bool tl_ldtk_describe_tiles(tl_ldtk_level *level, const cJSON *tileset, tl_art *art)
{
    TL_OWNED(tl_buffer) list = {0};
    if (!list_notes(level, tileset, &list))
        return false;
    const note *notes = list.data;
    size_t count = TL_ITEMS(list, note);
    if (!count)
        return true;
    tl_art_tile *tiles = tl_pool_alloc(level->ctx, &level->pool, count, sizeof *tiles);
    tl_property *values = tl_pool_alloc(level->ctx, &level->pool, count, sizeof *values);
    tl_property *next = tl_pool_alloc(level->ctx, &level->pool, count, sizeof *next);
    if (!tiles || !values || !next)
        return false;
    art->tiles = tiles;
    for (size_t i = 0; i < count; i++) {
        bool first = !i || notes[i].id != notes[i - 1].id;
        if (first)
            tiles[art->tile_entry_count++] = (tl_art_tile){notes[i].id, .properties = {next}};
        values[i] = (tl_property){"", TL_TEXT, notes[i].text};
        if (notes[i].is_tag && !first) {
            next[-1].member_count++;
            continue;
        }
        *next++ = notes[i].is_tag
                      ? (tl_property){"enumTags", TL_LIST, .members = &values[i], .member_count = 1}
                      : (tl_property){"customData", TL_TEXT, notes[i].text};
        tiles[art->tile_entry_count - 1].properties.count++;
    }
    return true;
}

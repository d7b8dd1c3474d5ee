/* Writes a JSON map, one map row or object to a line. */
#include "formats/format.h"
#include "native/tree.h"

static void read_tint(const tl_map *map, TL_UNUSED unsigned layer, uint32_t x, uint32_t y,
                      size_t count, uint32_t *values)
{
    for (const tl_color *tint = map->tint + (size_t)y * map->width + x; count--; tint++)
        *values++ = (uint32_t)tint->r << 16 | (uint32_t)tint->g << 8 | tint->b;
}

static void put_rows(tl_json_out *in, const char *key, const tl_map *map, unsigned layer,
                     tl_value_reader *read)
{
    TL_JSON_LIST(rows, in, key, TL_ON_LINES);
    for (uint32_t y = 0; y < map->height && tl_output_ok(in->out); y++) {
        TL_JSON_LIST(row, &rows, NULL, TL_TIGHT);
        tl_put_values(in->out, map, layer, y, read);
    }
}

/* The last entry tells the palette's size. */
static bool put_palette(const tl_tree_writer *w, tl_json_out *in, const tl_layer *layer)
{
    TL_JSON_LIST(list, in, "palette", TL_ON_LINES);
    for (uint32_t value = 0, size = tl_stored_palette_size(layer); value < size; value++) {
        const tl_content *c = &layer->palette[value];
        tl_property entry;
        if (value + 1 < size && tl_palette_entry_is_idle(layer, value))
            continue;
        if (!tl_tree_of(w, &tl_content_record, &(tl_stored_content){value, c->code, c->tile},
                        &entry))
            return false;
        tl_json_put_value(&list, NULL, &entry);
    }
    return true;
}

static bool put_layers(const tl_tree_writer *w, tl_json_out *root, const tl_map *map)
{
    TL_JSON_LIST(list, root, "layers", TL_ON_LINES);
    for (unsigned number = 0; number < map->layer_count; number++) {
        const tl_layer *layer = &map->layers[number];
        TL_JSON_OBJECT(object, &list, NULL, TL_IN_LINE);
        tl_json_put_text(&object, "name", layer->name);
        if (layer->palette && !put_palette(w, &object, layer))
            return false;
        put_rows(&object, layer->palette ? "values" : "rows", map, number, tl_map_values);
    }
    return true;
}

/* The cells of one row share a line. */
static void put_blocked(tl_json_out *root, const tl_map *map)
{
    TL_JSON_LIST(list, root, "blocked", TL_ON_LINES);
    for (uint32_t y = 0; map->blocked && y < map->height; y++) {
        const uint8_t *row = map->blocked + (size_t)y * map->width;
        const uint8_t *cell = memchr(row, 1, map->width);
        tl_json_out line = {cell ? tl_json_member(&list, NULL) : NULL, TL_TIGHT};
        for (; cell && cell < row + map->width; cell++)
            if (*cell)
                TL_JSON_PUT_INTS(&line, NULL, cell - row, y);
    }
}

/* A record on one line, but for the lists that grow long. */
static void put_record(tl_json_out *in, const tl_property *record)
{
    TL_JSON_OBJECT(object, in, NULL, TL_IN_LINE);
    for (const tl_property *m = record->members; m && m < record->members + record->member_count;
         m++) {
        if (m->type != TL_LIST) {
            tl_json_put_value(&object, m->name, m);
            continue;
        }
        TL_JSON_LIST(list, &object, m->name, TL_ON_LINES);
        for (size_t i = 0; i < m->member_count; i++)
            tl_json_put_value(&list, NULL, &m->members[i]);
    }
}

static void put_note(tl_json_out *root, const tl_property *note)
{
    if (note->type != TL_LIST) {
        tl_json_put_value(root, note->name, note);
        return;
    }
    TL_JSON_LIST(list, root, note->name, TL_ON_LINES);
    for (size_t i = 0; i < note->member_count; i++)
        put_record(&list, &note->members[i]);
}

static bool put_objects(const tl_tree_writer *w, tl_json_out *root, const tl_map *map)
{
    TL_JSON_LIST(list, root, "objects", TL_ON_LINES);
    bool ok = true;
    TL_OWNED(tl_pool) pool = {0};
    for (size_t i = 0; ok && i < map->object_count; i++) {
        tl_property tree;
        if ((ok = tl_tree_of_object(w, &pool, map, i, &tree)))
            tl_json_put_value(&list, NULL, &tree);
    }
    return ok;
}

bool tl_json_map_write(tl_writing *writing)
{
    const tl_tree_writer writer = {writing->ctx, &writing->pool, tl_output_path(writing->out)};
    tl_property notes;
    if (!tl_drop_replaced_art(writing) || !tl_tree_of_notes(&writer, writing->map, &notes))
        return false;
    const tl_map *map = writing->map;
    TL_JSON_FILE(root, writing->out, TL_ON_LINES);
    TL_JSON_PUT_NAMED(&root, {"version", TL_FILE_VERSION}, {"width", map->width},
                      {"height", map->height});
    if (!put_layers(&writer, &root, map))
        return false;
    put_blocked(&root, map);
    if (map->tint)
        put_rows(&root, "tint", map, 0, read_tint);
    if (!put_objects(&writer, &root, map))
        return false;
    for (size_t i = 1; i < notes.member_count; i++) /* the first is the layers' names */
        put_note(&root, &notes.members[i]);
    return true;
}

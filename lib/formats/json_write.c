/* Writes a JSON map of either version, one map row or object to a line. */
#include "base/escape.h"
#include "formats/format.h"
#include "native/tree.h"

/* What goes before an item of a top-level array, and what closes the array. */
static void put_item_start(tl_output *out, size_t index)
{
    tl_puts(out, index ? ",\n    " : "\n    ");
}

static void put_array_end(tl_output *out, size_t count)
{
    tl_puts(out, count ? "\n  ]" : "]");
}

void tl_put_json_sizes(tl_output *out, const tl_map *map)
{
    tl_printf(out, "{\n  \"width\": %u,\n  \"height\": %u,\n", map->width, map->height);
    if (map->tile_width || map->tile_height)
        tl_printf(out, "  \"tile_width\": %u,\n  \"tile_height\": %u,\n", map->tile_width,
                  map->tile_height);
}

void tl_put_values(tl_output *out, const tl_map *map, unsigned layer, uint32_t y,
                   tl_value_reader *read)
{
    uint32_t piece[1024];
    for (uint32_t x = 0; x < map->width; x += TL_COUNT(piece)) {
        size_t count = TL_MIN(map->width - x, TL_COUNT(piece));
        read(map, layer, x, y, count, piece);
        tl_puts(out, x ? "," : "");
        tl_put_indices(out, piece, count);
    }
}

static void read_tint(const tl_map *map, unsigned layer, uint32_t x, uint32_t y, size_t count,
                      uint32_t *values)
{
    (void)layer;
    for (const tl_color *tint = map->tint + (size_t)y * map->width + x; count--; tint++)
        *values++ = (uint32_t)tint->r << 16 | (uint32_t)tint->g << 8 | tint->b;
}

static void put_rows(tl_output *out, const tl_map *map, unsigned layer, tl_value_reader *read)
{
    for (uint32_t y = 0; y < map->height && tl_output_ok(out); y++) {
        tl_puts(out, y ? "],\n      [" : "[\n      [");
        tl_put_values(out, map, layer, y, read);
    }
    tl_puts(out, "]\n    ]");
}

/* The last entry tells the palette's size. */
static bool put_palette(const tl_tree_writer *w, tl_output *out, const tl_layer *layer)
{
    uint32_t size = tl_stored_palette_size(layer);
    tl_puts(out, ", \"palette\": [");
    for (uint32_t value = 0; value < size; value++) {
        tl_property entry;
        if (value + 1 < size && tl_palette_entry_is_idle(layer, value))
            continue;
        if (!tl_tree_of(
                w, &tl_content_record,
                &(tl_stored_content){value, layer->palette[value].code, layer->palette[value].tile},
                &entry))
            return false;
        tl_puts(out, "\n      ");
        tl_put_json_value(out, &entry);
        tl_puts(out, value + 1 < size ? "," : "\n    ]");
    }
    return true;
}

static bool put_layers(const tl_tree_writer *w, tl_output *out, const tl_map *map)
{
    tl_puts(out, "  \"layers\": [");
    for (unsigned number = 0; number < map->layer_count; number++) {
        const tl_layer *layer = &map->layers[number];
        put_item_start(out, number);
        tl_puts(out, "{\"name\": ");
        tl_put_json_text(out, layer->name);
        if (layer->palette && !put_palette(w, out, layer))
            return false;
        tl_puts(out, layer->palette ? ", \"values\": " : ", \"rows\": ");
        put_rows(out, map, number, tl_map_values);
        tl_puts(out, "}");
    }
    put_array_end(out, map->layer_count);
    tl_puts(out, ",\n");
    return true;
}

static void put_blocked(tl_output *out, const tl_map *map)
{
    size_t lines = 0;
    tl_puts(out, "  \"blocked\": [");
    for (uint32_t y = 0; map->blocked && y < map->height; y++) {
        const uint8_t *row = map->blocked + (size_t)y * map->width;
        const uint8_t *first = memchr(row, 1, map->width);
        if (!first)
            continue;
        put_item_start(out, lines++);
        for (const uint8_t *cell = first; cell < row + map->width; cell++) {
            if (!*cell)
                continue;
            char text[32] = ",[";
            char *end = tl_format_index(text + 2, (uint32_t)(cell - row));
            *end++ = ',';
            end = tl_format_index(end, y);
            *end++ = ']';
            const char *start = text + (cell == first);
            tl_put(out, start, (size_t)(end - start));
        }
    }
    put_array_end(out, lines);
}

void tl_put_json_properties(tl_output *out, const tl_object *object)
{
    tl_put_json_value(out, &(tl_property){"", TL_RECORD, .members = object->properties,
                                          .member_count = object->property_count});
}

/* A record on one line, but for the lists that grow long. */
static void put_record(tl_output *out, const tl_property *record)
{
    tl_puts(out, "{");
    for (size_t i = 0; i < record->member_count; i++) {
        const tl_property *member = &record->members[i];
        tl_printf(out, "%s\"%s\": ", i ? ", " : "", member->name);
        if (member->type != TL_LIST)
            tl_put_json_value(out, member);
        for (size_t k = 0; member->type == TL_LIST && k < member->member_count; k++) {
            tl_puts(out, k ? ",\n      " : "[\n      ");
            tl_put_json_value(out, &member->members[k]);
            tl_puts(out, k + 1 < member->member_count ? "" : "\n    ]");
        }
    }
    tl_puts(out, "}");
}

static void put_note(tl_output *out, const tl_property *note)
{
    tl_printf(out, ",\n  \"%s\": %s", note->name, note->type == TL_LIST ? "[" : "");
    for (size_t i = 0; note->type == TL_LIST && i < note->member_count; i++) {
        put_item_start(out, i);
        put_record(out, &note->members[i]);
    }
    if (note->type == TL_LIST)
        put_array_end(out, note->member_count);
    else
        tl_put_json_value(out, note);
}

static void put_plain_object(tl_output *out, const tl_object *object)
{
    tl_puts(out, "{\"kind\": ");
    tl_put_json_text(out, object->kind);
    tl_printf(out, ", \"x\": %d, \"y\": %d, \"name\": ", object->x, object->y);
    tl_put_json_text(out, object->name);
    tl_puts(out, ", \"properties\": ");
    tl_put_json_properties(out, object);
    tl_puts(out, "}");
}

void tl_put_json_objects(tl_output *out, const tl_map *map)
{
    tl_puts(out, "  \"objects\": [");
    for (size_t i = 0; i < map->object_count; i++) {
        put_item_start(out, i);
        put_plain_object(out, &map->objects[i]);
    }
    put_array_end(out, map->object_count);
}

static bool put_version_1(const tl_tree_writer *w, tl_output *out, const tl_map *map)
{
    tl_property pictures;
    tl_put_json_sizes(out, map);
    if (map->start_slots != TL_USUAL_START_SLOTS)
        tl_printf(out, "  \"start_slots\": %d,\n", map->start_slots);
    if (!tl_tree_of_pictures(w, map, &pictures) || !put_layers(w, out, map))
        return false;
    put_blocked(out, map);
    tl_puts(out, ",\n");
    tl_put_json_objects(out, map);
    pictures.name = "pictures";
    if (map->picture_count)
        put_note(out, &pictures);
    return true;
}

static bool put_version_2(const tl_tree_writer *w, tl_output *out, const tl_map *map)
{
    tl_property notes;
    tl_property objects;
    tl_printf(out, "{\n  \"version\": 2,\n  \"width\": %u,\n  \"height\": %u,\n", map->width,
              map->height);
    if (!tl_tree_of_notes(w, map, &notes) ||
        !tl_tree_of_list(w, &tl_object_record, map->objects, map->object_count, &objects) ||
        !put_layers(w, out, map))
        return false;
    put_blocked(out, map);
    if (map->tint) {
        tl_puts(out, ",\n  \"tint\": ");
        put_rows(out, map, 0, read_tint);
    }
    objects.name = "objects";
    put_note(out, &objects);
    for (size_t i = 1; i < notes.member_count; i++)
        put_note(out, &notes.members[i]);
    return true;
}

bool tl_json_map_write(tl_writing *writing)
{
    tl_tree_writer writer = {writing->ctx, &writing->pool, tl_output_path(writing->out),
                             writing->map->source};
    uint32_t version = 0;
    bool ok = tl_write_native(writing, &version) &&
              (version == 1 ? put_version_1 : put_version_2)(&writer, writing->out, writing->map);
    tl_puts(writing->out, ok ? "\n}\n" : "");
    return ok;
}

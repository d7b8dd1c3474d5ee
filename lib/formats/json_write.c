/* Writes the whole model as JSON, one map row or object to a line. */
#include "base/escape.h"
#include "formats/format.h"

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

static void put_layers(tl_output *out, const tl_map *map)
{
    tl_puts(out, "  \"layers\": [");
    for (unsigned layer = 0; layer < map->layer_count; layer++) {
        put_item_start(out, layer);
        tl_puts(out, "{\"name\": ");
        tl_put_json_text(out, map->layers[layer].name);
        tl_puts(out, ", \"rows\": [");
        for (uint32_t y = 0; y < map->height && tl_output_ok(out); y++) {
            tl_puts(out, y ? "],\n      [" : "\n      [");
            tl_put_codes(out, tl_map_row(map, layer, y), map->width);
        }
        tl_puts(out, "]\n    ]}");
    }
    put_array_end(out, map->layer_count);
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

void tl_put_json_objects(tl_output *out, const tl_map *map)
{
    tl_puts(out, "  \"objects\": [");
    for (size_t i = 0; i < map->object_count; i++) {
        const tl_object *object = &map->objects[i];
        put_item_start(out, i);
        tl_puts(out, "{\"kind\": ");
        tl_put_json_text(out, object->kind);
        tl_printf(out, ", \"x\": %d, \"y\": %d, \"name\": ", object->x, object->y);
        tl_put_json_text(out, object->name);
        tl_puts(out, ", \"properties\": ");
        tl_put_json_properties(out, object);
        tl_puts(out, "}");
    }
    put_array_end(out, map->object_count);
}

static bool put_pictures(tl_writing *writing)
{
    const tl_map *map = writing->map;
    tl_output *out = writing->out;
    tl_puts(out, ",\n  \"pictures\": [");
    for (size_t i = 0; i < map->picture_count; i++) {
        const tl_map_picture *picture = &map->pictures[i];
        const char *path =
            tl_path_from(writing->ctx, &writing->pool, tl_output_path(out), picture->path);
        if (!path)
            return false;
        put_item_start(out, i);
        tl_printf(out, "{\"layer\": %d, \"code\": %d, \"path\": ", picture->layer + 1,
                  picture->code);
        tl_put_json_text(out, path);
        if (picture->cut)
            tl_printf(out, ", \"x\": %u, \"y\": %u", picture->x, picture->y);
        tl_puts(out, "}");
    }
    put_array_end(out, map->picture_count);
    return true;
}

bool tl_json_map_write(tl_writing *writing)
{
    const tl_map *map = writing->map;
    tl_output *out = writing->out;
    tl_put_json_sizes(out, map);
    if (map->start_slots != TL_USUAL_START_SLOTS)
        tl_printf(out, "  \"start_slots\": %d,\n", map->start_slots);
    put_layers(out, map);
    tl_puts(out, ",\n");
    put_blocked(out, map);
    tl_puts(out, ",\n");
    tl_put_json_objects(out, map);
    if (map->picture_count && !put_pictures(writing))
        return false;
    tl_puts(out, "\n}\n");
    return true;
}

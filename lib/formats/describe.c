/* A summary of a map, for people and for scripts. */
#include "base/escape.h"
#include "formats/format.h"

typedef struct {
    size_t of[TL_CODES];
} code_counts;

static code_counts count_codes(const tl_map *map, unsigned layer)
{
    code_counts counts = {0};
    const uint8_t *cells = map->layers[layer].cells;
    for (size_t i = 0, area = tl_map_area(map), run; i < area; i += run) {
        run = i + 1 < area && cells[i + 1] == cells[i] ? tl_run_length(cells + i, area - i) : 1;
        counts.of[cells[i]] += run;
    }
    return counts;
}

static const char *tile_name(const tl_tileset *tileset, unsigned layer, unsigned code)
{
    const tl_tile *tile = tileset ? tileset->tiles[layer][code] : NULL;
    return tile ? tile->name : "";
}

/* Quotes keep a name on its line, whatever it holds. */
static void put_name(tl_output *out, const char *name)
{
    if (!*name)
        return;
    tl_puts(out, " ");
    tl_put_json_text(out, name);
}

static void put_word(tl_output *out, const char *word)
{
    if (*word && !word[strspn(word, TL_WORD_CHARACTERS)])
        tl_puts(out, word);
    else
        tl_put_json_text(out, word);
}

static void put_object_line(tl_output *out, const tl_object *object)
{
    tl_puts(out, "  ");
    put_word(out, object->kind);
    put_name(out, object->name);
    tl_printf(out, " at %d,%d", object->x, object->y);
    for (size_t i = 0; i < object->property_count; i++) {
        tl_puts(out, " ");
        put_word(out, object->properties[i].name);
        tl_puts(out, "=");
        tl_put_json_value(out, &object->properties[i]);
    }
    tl_puts(out, "\n");
}

static void describe_as_text(const tl_map *map, const tl_tileset *tileset, tl_output *out)
{
    tl_printf(out, "size: %ux%u\n", map->width, map->height);
    if (map->tile_width)
        tl_printf(out, "tile size: %ux%u\n", map->tile_width, map->tile_height);
    tl_printf(out, "layers: %u\n", map->layer_count);
    for (unsigned layer = 0; layer < map->layer_count; layer++) {
        tl_printf(out, "layer %u", layer + 1);
        put_name(out, map->layers[layer].name);
        tl_puts(out, ":\n");
        code_counts counts = count_codes(map, layer);
        for (unsigned code = 0; code < TL_CODES; code++) {
            if (!counts.of[code])
                continue;
            tl_printf(out, "  code %u", code);
            put_name(out, tile_name(tileset, layer, code));
            tl_printf(out, ": %zu cell%s\n", counts.of[code], TL_PLURAL(counts.of[code]));
        }
    }
    tl_printf(out, "blocked cells: %zu\nobjects: %zu\n", tl_map_count_blocked(map),
              map->object_count);
    for (size_t i = 0; i < map->object_count; i++)
        put_object_line(out, &map->objects[i]);
}

static void describe_as_json(const tl_map *map, const tl_tileset *tileset, tl_output *out)
{
    tl_put_json_sizes(out, map);
    tl_puts(out, "  \"layers\": [");
    for (unsigned layer = 0; layer < map->layer_count; layer++) {
        tl_printf(out, "%s\n    {\"name\": ", layer ? "," : "");
        tl_put_json_text(out, map->layers[layer].name);
        tl_puts(out, ", \"tiles\": [");
        code_counts counts = count_codes(map, layer);
        for (unsigned code = 0, listed = 0; code < TL_CODES; code++) {
            if (!counts.of[code])
                continue;
            tl_printf(out, "%s\n      {\"code\": %u, \"name\": ", listed++ ? "," : "", code);
            tl_put_json_text(out, tile_name(tileset, layer, code));
            tl_printf(out, ", \"count\": %zu}", counts.of[code]);
        }
        tl_puts(out, "\n    ]}");
    }
    tl_printf(out, "\n  ],\n  \"blocked\": %zu,\n", tl_map_count_blocked(map));
    tl_put_json_objects(out, map);
    tl_puts(out, "\n}\n");
}

void tl_map_describe(const tl_map *map, const tl_tileset *tileset, bool json, tl_output *out)
{
    if (json)
        describe_as_json(map, tileset, out);
    else
        describe_as_text(map, tileset, out);
}

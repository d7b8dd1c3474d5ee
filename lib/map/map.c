#include "map/map.h"
#include "base/escape.h"
#include <math.h>

bool tl_map_check_size(tl_context *ctx, tl_place place, int64_t width, int64_t height,
                       int64_t layers)
{
    if (width < 1 || height < 1 || width > TL_MAX_SIDE || height > TL_MAX_SIDE ||
        width * height > TL_MAX_AREA)
        return tl_fail(ctx, place,
                       "the map is %lldx%lld cells; keep each side from 1 to the limit of %d, and "
                       "the whole within 32768x32768",
                       (long long)width, (long long)height, TL_MAX_SIDE);
    if (layers < 1 || layers > TL_MAX_LAYERS)
        return tl_fail(ctx, place, "the map has %lld layers; give it from 1 to the limit of %d",
                       (long long)layers, TL_MAX_LAYERS);
    return true;
}

tl_map *tl_map_frame(tl_context *ctx, const char *source, uint32_t width, uint32_t height)
{
    tl_map *map = tl_alloc(ctx, 1, sizeof *map);
    if (!map)
        return NULL;
    *map = (tl_map){.width = width, .height = height, .start_slots = TL_USUAL_START_SLOTS};
    map->source = tl_pool_copy(ctx, &map->pool, source ? source : "<map>");
    if (map->source)
        return map;
    tl_map_free(map);
    return NULL;
}

tl_map *tl_map_new(tl_context *ctx, const char *source, int64_t width, int64_t height,
                   int64_t layers)
{
    if (!tl_map_check_size(ctx, tl_in(source), width, height, layers))
        return NULL;
    tl_map *map = tl_map_frame(ctx, source, (uint32_t)width, (uint32_t)height);
    while (map && map->layer_count < layers) {
        if (!tl_map_add_layer(ctx, map)) {
            tl_map_free(map);
            return NULL;
        }
    }
    return map;
}

void tl_map_free(tl_map *map)
{
    if (!map)
        return;
    if (map->file)
        tl_input_close(&map->file->input);
    tl_buffer_free(&map->object_store);
    tl_buffer_free(&map->picture_store);
    tl_pool_free(&map->pool);
    free(map);
}

static bool need_plane(tl_context *ctx, tl_map *map, uint8_t **plane)
{
    if (!*plane)
        *plane = tl_pool_alloc(ctx, &map->pool, tl_map_area(map), 1);
    return *plane != NULL;
}

bool tl_map_add_layer(tl_context *ctx, tl_map *map)
{
    tl_layer layer = {.name = ""};
    if (!tl_map_check_size(ctx, tl_in(map->source), map->width, map->height,
                           map->layer_count + 1) ||
        !need_plane(ctx, map, &layer.cells))
        return false;
    map->layers[map->layer_count++] = layer;
    return true;
}

static bool copy_text(tl_context *ctx, tl_map *map, unsigned line, const char *text,
                      const char **copy)
{
    size_t length = text ? strlen(text) : 0;
    if (length && tl_utf8_length(text, length) < length)
        return tl_fail(ctx, tl_at(map->source, line), "\"%s\" is not UTF-8; respell it", text);
    *copy = length ? tl_pool_text(ctx, &map->pool, text, length) : "";
    return *copy != NULL;
}

bool tl_map_name_layer(tl_context *ctx, tl_map *map, unsigned layer, const char *name)
{
    return copy_text(ctx, map, 0, name, &map->layers[layer].name);
}

bool tl_map_block(tl_context *ctx, tl_map *map, uint32_t x, uint32_t y)
{
    if (!need_plane(ctx, map, &map->blocked))
        return false;
    map->blocked[(size_t)y * map->width + x] = 1;
    return true;
}

bool tl_map_erase(tl_context *ctx, tl_map *map, unsigned layer, uint32_t x, uint32_t y)
{
    if (!need_plane(ctx, map, &map->layers[layer].erased))
        return false;
    map->layers[layer].erased[(size_t)y * map->width + x] = 1;
    return true;
}

static int compare_properties(const void *a, const void *b)
{
    return strcmp(((const tl_property *)a)->name, ((const tl_property *)b)->name);
}

static bool copy_properties(tl_context *ctx, tl_map *map, tl_object *object)
{
    tl_place place = tl_at(map->source, object->line);
    size_t count = object->property_count;
    tl_property *copies = tl_pool_alloc(ctx, &map->pool, count, sizeof *copies);
    if (!copies)
        return false;
    for (size_t i = 0; i < count; i++) {
        const tl_property *from = &object->properties[i];
        copies[i].type = from->type;
        if (from->type != TL_TEXT)
            copies[i].number = from->type == TL_BOOLEAN ? from->number != 0 : from->number;
        if (!copy_text(ctx, map, object->line, from->name, &copies[i].name) ||
            !copy_text(ctx, map, object->line, from->type == TL_TEXT ? from->text : NULL,
                       &copies[i].text))
            return false;
        if (!isfinite(copies[i].number))
            return tl_fail(ctx, place, "the property \"%s\" is not a finite number; correct it",
                           copies[i].name);
    }
    qsort(copies, count, sizeof *copies, compare_properties);
    for (size_t i = 1; i < count; i++)
        if (!compare_properties(&copies[i - 1], &copies[i]))
            return tl_fail(ctx, place, "the object at %d,%d has two properties \"%s\"; keep one",
                           object->x, object->y, copies[i].name);
    object->properties = copies;
    return true;
}

bool tl_map_add_object(tl_context *ctx, tl_map *map, const tl_object *object)
{
    tl_object copy = *object;
    if (!copy.kind || !*copy.kind)
        return tl_fail(ctx, tl_at(map->source, copy.line),
                       "the object at %d,%d has no kind; give it one, such as item", copy.x,
                       copy.y);
    if (!copy.property_count || !copy.properties) {
        copy.properties = NULL;
        copy.property_count = 0;
    }
    if (!copy_text(ctx, map, copy.line, copy.kind, &copy.kind) ||
        !copy_text(ctx, map, copy.line, copy.name, &copy.name) ||
        (copy.property_count && !copy_properties(ctx, map, &copy)) ||
        !tl_buffer_add(ctx, &map->object_store, &copy, sizeof copy))
        return false;
    map->objects = map->object_store.data;
    map->object_count++;
    return true;
}

bool tl_map_add_picture(tl_context *ctx, tl_map *map, const tl_map_picture *picture)
{
    tl_map_picture copy = *picture;
    copy.path = tl_pool_copy(ctx, &map->pool, picture->path);
    if (!copy.path || !tl_buffer_add(ctx, &map->picture_store, &copy, sizeof copy))
        return false;
    map->pictures = map->picture_store.data;
    map->picture_count++;
    return true;
}

const tl_property *tl_object_property(const tl_object *object, const char *name)
{
    for (size_t i = 0; i < object->property_count; i++)
        if (!strcmp(object->properties[i].name, name))
            return &object->properties[i];
    return NULL;
}

bool tl_map_note_line(tl_context *ctx, tl_map *map, unsigned layer, uint32_t y, unsigned line)
{
    uint32_t **lines = &map->layers[layer].lines;
    if (!*lines && !(*lines = tl_pool_alloc(ctx, &map->pool, map->height, sizeof **lines)))
        return false;
    (*lines)[y] = line;
    return true;
}

tl_place tl_map_place(const tl_map *map, unsigned layer, uint32_t y)
{
    const uint32_t *lines = layer < map->layer_count ? map->layers[layer].lines : NULL;
    return tl_at(map->source, lines && y < map->height ? lines[y] : 0);
}

void tl_put_json_value(tl_output *out, const tl_property *property)
{
    if (property->type == TL_TEXT)
        tl_put_json_text(out, property->text);
    else if (property->type == TL_NUMBER)
        tl_put_number(out, property->number);
    else
        tl_puts(out, property->number != 0 ? "true" : "false");
}

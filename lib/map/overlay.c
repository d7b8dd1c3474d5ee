#include "map/map.h"

static void overlay_layer(uint8_t *restrict cells, const tl_layer *edits, size_t area)
{
    const uint8_t *restrict erased = edits->erased;
    const uint8_t *restrict edited = edits->cells;
    for (size_t i = 0; erased && i < area; i++)
        cells[i] = erased[i] ? 0 : cells[i];
    for (size_t i = 0; i < area; i++)
        cells[i] = edited[i] ? edited[i] : cells[i];
}

bool tl_map_overlay(tl_context *ctx, tl_map *map, const tl_map *edits)
{
    if (map->store->partial || edits->store->partial)
        return tl_bad_call(ctx, "maps that were read only in part cannot be overlaid");
    if (map->width != edits->width || map->height != edits->height)
        return tl_fail(ctx, tl_in(edits->source),
                       "the edits are %ux%u cells, but %s is %ux%u; resize one to match the other",
                       edits->width, edits->height, map->source, map->width, map->height);
    size_t area = tl_map_area(map);
    for (unsigned layer = 0; layer < edits->layer_count; layer++) {
        const tl_layer *edited = &edits->layers[layer];
        if (!edited->erased && !tl_count_set(edited->cells, area))
            continue;
        while (map->layer_count <= layer)
            if (!tl_map_add_layer(ctx, map) ||
                !tl_map_name_layer(ctx, map, map->layer_count - 1,
                                   edits->layers[map->layer_count - 1].name))
                return false;
        overlay_layer(map->layers[layer].cells, edited, area);
    }
    for (uint32_t y = 0; edits->blocked && y < map->height; y++)
        for (uint32_t x = 0; x < map->width; x++)
            if (edits->blocked[(size_t)y * map->width + x] && !tl_map_block(ctx, map, x, y))
                return false;
    for (size_t i = 0; i < edits->object_count; i++) {
        tl_object object = edits->objects[i];
        object.line = 0;
        if (!tl_map_add_object(ctx, map, &object))
            return false;
    }
    return true;
}

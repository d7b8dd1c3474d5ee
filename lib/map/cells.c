/* Questions about many cells at once. */
#include "map/map.h"

tl_rect tl_map_around(const tl_map *map, tl_rect rect, uint32_t cells)
{
    uint32_t right = (uint32_t)TL_MIN((uint64_t)rect.x + rect.width + cells, map->width);
    uint32_t bottom = (uint32_t)TL_MIN((uint64_t)rect.y + rect.height + cells, map->height);
    uint32_t left = TL_MIN(rect.x - TL_MIN(rect.x, cells), right);
    uint32_t top = TL_MIN(rect.y - TL_MIN(rect.y, cells), bottom);
    return (tl_rect){left, top, right - left, bottom - top};
}

/* Maps are mostly a few codes. A row is passed over if all from its least to its greatest are
 * known, and else each block that is made only of the commonest two. */
TL_VECTORIZED static void mark_codes(const uint8_t *cells, size_t count, bool *used)
{
    enum { BLOCK = 64 };
    uint8_t least = UINT8_MAX;
    uint8_t most = 0;
    for (size_t i = 0; i < count; i++) {
        least = TL_MIN(least, cells[i]);
        most = TL_MAX(most, cells[i]);
    }
    if (!memchr(used + least, false, most - least + 1U))
        return;
    uint8_t first = cells[0];
    uint8_t recent = first;
    size_t i = 0;
    used[first] = true;
    for (; i + BLOCK <= count; i += BLOCK) {
        uint8_t other = 0;
        for (size_t k = 0; k < BLOCK; k++)
            other |= (uint8_t)((cells[i + k] != first) & (cells[i + k] != recent));
        if (!other)
            continue;
        for (size_t k = 0; k < BLOCK; k++)
            used[cells[i + k]] = true;
        recent = cells[i + BLOCK - 1];
    }
    for (; i < count; i++)
        used[cells[i]] = true;
}

bool tl_map_find_values(tl_context *ctx, const tl_map *map, unsigned layer, tl_rect rect,
                        tl_buffer *used)
{
    const tl_layer *l = &map->layers[layer];
    used->size = 0;
    if (!tl_buffer_pad(ctx, used, l->palette ? l->palette_size : (size_t)1 << 8 * l->cell_bytes))
        return false;
    bool *flags = used->data;
    for (uint32_t y = rect.y; rect.width && y < rect.y + rect.height; y++) {
        size_t first = (size_t)y * map->width + rect.x;
        if (l->cell_bytes == 1)
            mark_codes(l->cells + first, rect.width, flags);
        for (size_t i = first; l->cell_bytes > 1 && i < first + rect.width; i++)
            flags[tl_layer_value(l, i)] = true;
    }
    return true;
}

size_t tl_count_set(const uint8_t *bytes, size_t count)
{
    size_t total = 0;
    for (size_t done = 0; done < count; done += 240) {
        uint8_t part = 0;
        for (size_t i = done; i < TL_MIN(count, done + 240); i++)
            part = (uint8_t)(part + (bytes[i] != 0));
        total += part;
    }
    return total;
}

size_t tl_map_count_blocked(const tl_map *map)
{
    return map->blocked ? tl_count_set(map->blocked, tl_map_area(map)) : 0;
}

bool tl_has_byte_layers(const tl_map *map)
{
    bool bytes = map->layer_count <= TL_MAX_LAYERS;
    for (unsigned layer = 0; bytes && layer < map->layer_count; layer++)
        bytes = tl_layer_is_bytes(&map->layers[layer]);
    return bytes;
}

bool tl_layer_as_bytes(tl_context *ctx, tl_pool *pool, const tl_map *map, unsigned layer,
                       tl_layer *bytes)
{
    const tl_layer *own = &map->layers[layer];
    *bytes = (tl_layer){own->name, own->cells, own->erased, own->lines, 1};
    if (tl_layer_is_bytes(own))
        return true;
    size_t area = tl_map_area(map);
    bytes->cells = tl_pool_alloc(ctx, pool, area, 1);
    for (size_t i = 0; bytes->cells && i < area; i++) {
        uint32_t code = tl_layer_content(own, tl_layer_value(own, i)).code;
        bytes->cells[i] = code < TL_CODES ? (uint8_t)code : 0;
    }
    return bytes->cells != NULL;
}

bool tl_layer_is_bytes(const tl_layer *layer)
{
    bool same = layer->cell_bytes == 1;
    for (uint32_t value = 0; same && layer->palette && value < TL_CODES; value++)
        same = layer->palette[value].code == value && !layer->palette[value].tile.flips;
    return same;
}

/* Cells of any width, and the palettes that say what their values hold. */
#include "map/map.h"

/* Finds a layer's values by what they hold. */
struct tl_palette_index {
    tl_buffer entries;
    tl_intern contents;
    tl_buffer values; /* by a content's number */
    bool taken[TL_CODES];
};

void tl_palette_index_free(struct tl_palette_index *index)
{
    if (!index)
        return;
    TL_FREE_BUFFERS(&index->entries, &index->values);
    tl_intern_free(&index->contents);
    free(index);
}

TL_VECTORIZED static void load_values(uint32_t *restrict to, const uint8_t *restrict from,
                                      size_t count, unsigned bytes)
{
    for (size_t i = 0; bytes == 1 && i < count; i++)
        to[i] = from[i];
    for (size_t i = 0; bytes == 2 && i < count; i++)
        to[i] = ((const uint16_t *)from)[i];
    if (bytes != 1 && bytes != 2)
        memcpy(to, from, 4 * count);
}

TL_VECTORIZED static void store_values(uint8_t *restrict to, const uint32_t *restrict from,
                                       size_t count, unsigned bytes)
{
    for (size_t i = 0; bytes == 1 && i < count; i++)
        to[i] = (uint8_t)from[i];
    for (size_t i = 0; bytes == 2 && i < count; i++)
        ((uint16_t *)to)[i] = (uint16_t)from[i];
    if (bytes == 4)
        memcpy(to, from, 4 * count);
}

void tl_map_values(const tl_map *map, unsigned layer, uint32_t x, uint32_t y, size_t count,
                   uint32_t *values)
{
    unsigned bytes = map->layers[layer].cell_bytes;
    load_values(values, tl_map_row(map, layer, y) + (size_t)x * bytes, count, bytes);
}

void tl_map_codes(const tl_map *map, unsigned layer, uint32_t x, uint32_t y, size_t count,
                  uint32_t *codes)
{
    const tl_content *palette = map->layers[layer].palette;
    tl_map_values(map, layer, x, y, count, codes);
    for (size_t i = 0; palette && i < count; i++)
        codes[i] = palette[codes[i]].code;
}

void tl_map_store_values(tl_map *map, unsigned layer, uint32_t x, uint32_t y, size_t count,
                         const uint32_t *values)
{
    unsigned bytes = map->layers[layer].cell_bytes;
    store_values(tl_map_row(map, layer, y) + (size_t)x * bytes, values, count, bytes);
}

tl_content tl_map_get(const tl_map *map, unsigned layer, uint32_t x, uint32_t y)
{
    return tl_layer_content(&map->layers[layer],
                            tl_layer_value(&map->layers[layer], (size_t)y * map->width + x));
}

static bool make_room_for(tl_context *ctx, tl_map *map, tl_layer *layer, uint32_t value)
{
    unsigned bytes = value > UINT16_MAX ? 4 : value > UINT8_MAX ? 2 : 1;
    if (bytes <= layer->cell_bytes)
        return true;
    size_t area = tl_map_area(map);
    uint8_t *cells = tl_pool_alloc(ctx, &map->store->pool, area, bytes);
    uint32_t piece[1024];
    for (size_t done = 0; cells && done < area; done += TL_COUNT(piece)) {
        size_t count = TL_MIN(area - done, TL_COUNT(piece));
        load_values(piece, layer->cells + done * layer->cell_bytes, count, layer->cell_bytes);
        store_values(cells + done * bytes, piece, count, bytes);
    }
    if (cells) {
        layer->cells = cells;
        layer->cell_bytes = bytes;
    }
    return cells != NULL;
}

static bool enter(tl_context *ctx, struct tl_palette_index *index, tl_content content,
                  uint32_t value)
{
    uint32_t number = 0;
    if (!tl_buffer_pad(ctx, &index->values, (index->contents.count + 1) * sizeof value) ||
        !tl_intern_add(ctx, &index->contents, &content, &number))
        return false;
    TL_ITEM(index->values, uint32_t, number) = value;
    TL_ITEM(index->entries, tl_content, value) = content;
    if (value < TL_CODES)
        index->taken[value] = true;
    return true;
}

/* Starts from what the layer has so far: a palette that was read, or bare codes. */
static bool start_index(tl_context *ctx, tl_map *map, unsigned number,
                        struct tl_palette_index *index)
{
    const tl_layer *layer = &map->layers[number];
    TL_OWNED(tl_buffer) used = {0};
    index->contents.key_size = sizeof(tl_content);
    bool ok = tl_map_find_values(ctx, map, number, tl_map_bounds(map), &used) &&
              tl_buffer_pad(ctx, &index->entries, used.size * sizeof(tl_content));
    for (uint32_t value = 0; ok && value < used.size; value++) {
        TL_ITEM(index->entries, tl_content, value) = (tl_content){value};
        if (!value || TL_ITEM(used, bool, value))
            ok = enter(ctx, index, tl_layer_content(layer, value), value);
    }
    return ok;
}

static struct tl_palette_index *index_of(tl_context *ctx, tl_map *map, unsigned layer)
{
    tl_buffer *indices = &map->store->palettes;
    if (!tl_buffer_pad(ctx, indices, (layer + 1) * sizeof(void *)))
        return NULL;
    struct tl_palette_index **slot = &TL_ITEM(*indices, struct tl_palette_index *, layer);
    if (!*slot && (*slot = tl_alloc(ctx, 1, sizeof **slot)) &&
        !start_index(ctx, map, layer, *slot)) {
        tl_palette_index_free(*slot);
        *slot = NULL;
    }
    return *slot;
}

bool tl_map_need_palette(tl_context *ctx, tl_map *map, unsigned layer)
{
    const struct tl_palette_index *index = index_of(ctx, map, layer);
    if (index) {
        map->layers[layer].palette = index->entries.data;
        map->layers[layer].palette_size = (uint32_t)TL_ITEMS(index->entries, tl_content);
    }
    return index != NULL;
}

/* A content gets its code as its value while that is free, and else the lowest that is. */
static uint32_t free_value(const struct tl_palette_index *index, uint32_t code)
{
    if (code < TL_CODES && !index->taken[code])
        return code;
    const bool *free_byte = memchr(index->taken, false, TL_CODES);
    return (uint32_t)(free_byte ? (size_t)(free_byte - index->taken)
                                : TL_ITEMS(index->entries, tl_content));
}

bool tl_map_value_for(tl_context *ctx, tl_map *map, unsigned number, tl_content content,
                      uint32_t *value)
{
    tl_layer *layer = &map->layers[number];
    *value = content.code;
    if (!layer->palette && !content.tile.art && !content.tile.flips && content.code <= UINT16_MAX)
        return make_room_for(ctx, map, layer, content.code);
    struct tl_palette_index *index = index_of(ctx, map, number);
    if (!index)
        return false;
    uint32_t known = 0;
    if (tl_intern_find(&index->contents, &content, &known)) {
        *value = TL_ITEM(index->values, uint32_t, known);
        return true;
    }
    *value = free_value(index, content.code);
    bool ok = tl_buffer_pad(ctx, &index->entries, ((size_t)*value + 1) * sizeof content) &&
              make_room_for(ctx, map, layer, *value) && enter(ctx, index, content, *value);
    return tl_map_need_palette(ctx, map, number) && ok;
}

bool tl_map_set(tl_context *ctx, tl_map *map, unsigned layer, uint32_t x, uint32_t y,
                tl_content content)
{
    uint32_t value = 0;
    if (!tl_map_value_for(ctx, map, layer, content, &value))
        return false;
    tl_map_store_values(map, layer, x, y, 1, &value);
    return true;
}

void tl_map_drop_idle_palette(tl_map *map, unsigned number)
{
    tl_layer *layer = &map->layers[number];
    bool idle = tl_layer_is_bytes(layer);
    for (uint32_t value = 0; idle && layer->palette && value < TL_CODES; value++)
        idle = !layer->palette[value].tile.art;
    if (!idle)
        return;
    layer->palette = NULL;
    layer->palette_size = 0;
    if (number < TL_ITEMS(map->store->palettes, void *)) {
        tl_palette_index_free(TL_ITEM(map->store->palettes, void *, number));
        TL_ITEM(map->store->palettes, void *, number) = NULL;
    }
}

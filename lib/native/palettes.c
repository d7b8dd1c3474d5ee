/* Files leave out the entries of a palette that only say that a value is its code. */
#include "native/tree.h"

bool tl_palette_entry_is_idle(const tl_layer *layer, uint32_t value)
{
    return !memcmp(&layer->palette[value], &(tl_content){value}, sizeof(tl_content));
}

uint32_t tl_stored_palette_size(const tl_layer *layer)
{
    uint32_t size = layer->palette ? layer->palette_size : 0;
    while (size > 1 && size <= TL_CODES && tl_palette_entry_is_idle(layer, size - 1))
        size--;
    return size;
}

tl_content *tl_stored_palette(tl_context *ctx, tl_map *map, tl_layer *layer, uint32_t size)
{
    layer->palette_size = TL_MAX(size, TL_CODES);
    tl_content *palette =
        tl_pool_alloc(ctx, &map->store->pool, layer->palette_size, sizeof *palette);
    for (uint32_t value = 0; palette && value < layer->palette_size; value++)
        palette[value].code = value;
    layer->palette = palette;
    return palette;
}

/* Changing a map's size. */
#include "map/resize.h"
#include "map/map.h"

/* Gives a plane of `bytes` for each cell its new size; NULL stays so. */
static bool reframe_plane(tl_context *ctx, const tl_map *map, tl_box box, size_t bytes, int fill,
                          void *plane)
{
    uint8_t *old;
    memcpy(&old, plane, sizeof old);
    if (!old)
        return true;
    const size_t width = (size_t)(box.right - box.left);
    const size_t area = width * (size_t)(box.bottom - box.top);
    const tl_box kept = tl_box_shared(box, (tl_box){0, 0, map->width, map->height});
    uint8_t *cells = tl_pool_alloc(ctx, &map->store->pool, area, bytes);
    if (!cells)
        return false;
    if (fill)
        memset(cells, fill, area * bytes);
    for (int64_t y = kept.top; !tl_box_empty(kept) && y < kept.bottom; y++)
        memcpy(cells + ((size_t)(y - box.top) * width + (size_t)(kept.left - box.left)) * bytes,
               old + (size_t)(y * map->width + kept.left) * bytes,
               (size_t)(kept.right - kept.left) * bytes);
    memcpy(plane, &cells, sizeof cells);
    return true;
}

bool tl_map_reframe(tl_context *ctx, tl_map *map, tl_box box)
{
    if (!memcmp(&box, &(tl_box){0, 0, map->width, map->height}, sizeof box))
        return true;
    bool ok = tl_map_check_size(ctx, tl_in(map->source), box.right - box.left, box.bottom - box.top,
                                map->layer_count) &&
              reframe_plane(ctx, map, box, 1, 0, &map->blocked) &&
              reframe_plane(ctx, map, box, sizeof(tl_color), 255, &map->tint);
    for (tl_layer *l = map->layers; ok && l < map->layers + map->layer_count; l++) {
        ok = reframe_plane(ctx, map, box, l->cell_bytes, 0, &l->cells) &&
             reframe_plane(ctx, map, box, 1, 0, &l->erased);
        l->lines = NULL;
    }
    if (!ok)
        return false;
    for (size_t i = 0; i < map->object_count; i++) {
        map->objects[i].x -= (int32_t)box.left;
        map->objects[i].y -= (int32_t)box.top;
    }
    map->grid.origin_x += (int32_t)box.left;
    map->grid.origin_y += (int32_t)box.top;
    map->grid.pixel_width = map->grid.pixel_height = 0;
    map->width = (uint32_t)(box.right - box.left);
    map->height = (uint32_t)(box.bottom - box.top);
    return true;
}

bool tl_find_own_tile(const tl_map *map, unsigned layer, tl_content *content)
{
    const tl_layer *l = &map->layers[layer];
    tl_tile_ref *tile = &content->tile;
    for (uint32_t value = 0; l->palette && value < l->palette_size; value++) {
        tl_content known = l->palette[value];
        if (known.tile.art && known.code == content->code) {
            *tile = (tl_tile_ref){known.tile.art, known.tile.id};
            return true;
        }
        tile->art = tile->art ? tile->art : known.tile.art;
    }
    tile->art = TL_MAX(tile->art, 1);
    const tl_art *art = tl_map_art(map, *tile);
    tile->id = content->code - (art && !art->colors);
    return art && (tl_art_find(art, tile->id) ||
                   (*art->sheet.path && (!art->tile_count || tile->id < art->tile_count)));
}

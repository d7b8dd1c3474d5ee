/* Questions about how a map's own art appears. */
#include "image/pixels.h"
#include "map/map.h"
#include "map/shelf.h"

tl_stratum tl_stratum_as_shown(const tl_map *map, size_t index)
{
    tl_stratum shown = map->strata[index];
    for (uint32_t depth = shown.depth; depth && index--;) {
        const tl_stratum *group = &map->strata[index];
        if (group->depth >= depth)
            continue;
        depth = group->depth;
        shown.visible &= group->visible;
        shown.opacity *= group->opacity;
        shown.offset_x += group->offset_x;
        shown.offset_y += group->offset_y;
        for (size_t c = 0; c < sizeof shown.tint; c++)
            ((uint8_t *)&shown.tint)[c] = (uint8_t)tl_div255((uint32_t)((uint8_t *)&shown.tint)[c] *
                                                             ((const uint8_t *)&group->tint)[c]);
        if (!*shown.blend || !strcmp(shown.blend, "normal"))
            shown.blend = group->blend;
    }
    return shown;
}

/* As in Tiled, the margin counts on one side only. */
uint64_t tl_tiles_along(uint32_t pixels, uint32_t tile, const tl_art *art)
{
    return pixels < (uint64_t)art->margin + tile || !tile
               ? 0
               : ((uint64_t)pixels - art->margin + art->spacing) / ((uint64_t)tile + art->spacing);
}

static tl_rect place_in_sheet(const tl_art *art, const tl_art_picture *sheet, uint32_t id)
{
    uint64_t columns =
        art->columns_fixed ? art->columns : tl_tiles_along(sheet->width, art->tile_width, art);
    if (!columns || (!art->columns_fixed &&
                     id / columns >= tl_tiles_along(sheet->height, art->tile_height, art)))
        return (tl_rect){0};
    uint64_t x = art->margin + id % columns * ((uint64_t)art->tile_width + art->spacing);
    uint64_t y = art->margin + id / columns * ((uint64_t)art->tile_height + art->spacing);
    return x < sheet->width && y < sheet->height
               ? (tl_rect){(uint32_t)x, (uint32_t)y, art->tile_width, art->tile_height}
               : (tl_rect){0};
}

bool tl_art_locate(tl_context *ctx, tl_shelf *shelf, const tl_art *art, uint32_t id,
                   tl_art_picture *picture, tl_rect *rect)
{
    const tl_art_tile *tile = *art->sheet.path ? NULL : tl_art_find(art, id);
    *picture = tile ? tile->picture : art->sheet;
    *rect = (tl_rect){0, 0, art->tile_width, art->tile_height};
    if (!*picture->path)
        return true;
    if (shelf &&
        !tl_shelf_picture_size(ctx, shelf, picture->path, &picture->width, &picture->height))
        return false;
    if (!picture->width || !picture->height) { /* not stated either */
        picture->width =
            tile ? art->tile_width : art->margin + art->columns * (art->tile_width + art->spacing);
        picture->height = tile ? art->tile_height : TL_MAX_SIDE;
    }
    if (!tile)
        *rect = place_in_sheet(art, picture, id);
    else if (tile->crop.width && tile->crop.height)
        *rect = tile->crop.x < picture->width && tile->crop.y < picture->height ? tile->crop
                                                                                : (tl_rect){0};
    else
        *rect = (tl_rect){0, 0, picture->width, picture->height};
    return true;
}

bool tl_locate_cell_picture(tl_context *ctx, const tl_map *map, tl_tile_ref tile,
                            tl_art_picture *picture, tl_rect *rect)
{
    const tl_art *art = tl_map_art(map, tile);
    if (!tl_art_locate(ctx, map->store->shelf, art, tile.id, picture, rect)) {
        if (ctx->error.status == TL_NO_MEMORY)
            return false;
        ctx->error.status = TL_OK;
        (void)tl_art_locate(ctx, NULL, art, tile.id, picture, rect);
    }
    if (picture->key.a || art->offset_x || art->offset_y || rect->width != map->tile_width ||
        rect->height != map->tile_height || TL_MAX(rect->width, rect->height) > TL_MAX_TILE_SIDE)
        picture->path = "";
    return true;
}

static int compare_heights(const void *first, const void *second)
{
    const tl_object *a = *(const tl_object *const *)first;
    const tl_object *b = *(const tl_object *const *)second;
    return TL_ORDER_THEN(a->shape->y, b->shape->y, TL_ORDER(a, b));
}

bool tl_list_tile_objects(tl_context *ctx, const tl_map *map, size_t stratum, tl_buffer *list)
{
    for (const tl_object *o = map->objects; o < map->objects + map->object_count; o++)
        if (o->shape && o->shape->stratum == stratum && o->shape->tile.art &&
            !tl_buffer_add(ctx, list, &o, sizeof(void *)))
            return false;
    if (list->size && map->strata[stratum].order == TL_BY_HEIGHT)
        qsort(list->data, TL_ITEMS(*list, void *), sizeof(void *), compare_heights);
    return true;
}

static bool list_tile(tl_context *ctx, tl_tile_ref tile, tl_buffer *tiles)
{
    tile.flips = 0;
    return !tile.art || tl_buffer_add(ctx, tiles, &tile, sizeof tile);
}

bool tl_list_used_tiles(tl_context *ctx, const tl_map *map, tl_buffer *tiles)
{
    TL_OWNED(tl_buffer) used = {0};
    bool ok = true;
    for (unsigned i = 0; ok && i < map->layer_count; i++) {
        ok = tl_map_find_values(ctx, map, i, tl_map_bounds(map), &used);
        for (uint32_t value = 0; ok && value < used.size; value++)
            ok = !TL_ITEM(used, bool, value) ||
                 list_tile(ctx, tl_layer_content(&map->layers[i], value).tile, tiles);
    }
    for (const tl_stratum *s = map->strata; s < map->strata + map->stratum_count; s++)
        for (size_t i = 0; ok && i < s->stamp_count; i++)
            ok = list_tile(ctx, s->stamps[i].tile, tiles);
    for (size_t i = 0; ok && i < map->object_count; i++)
        ok = !map->objects[i].shape || list_tile(ctx, map->objects[i].shape->tile, tiles);
    return ok;
}

/* Making, growing and freeing maps. */
#include "map/map.h"
#include "map/copy.h"
#include "map/origin.h"
#include <stdio.h>

bool tl_map_check_size(tl_context *ctx, tl_place place, int64_t width, int64_t height,
                       int64_t layers)
{
    if (width < 1 || height < 1 || width > TL_MAX_SIDE || height > TL_MAX_SIDE ||
        width * height > TL_MAX_AREA)
        return tl_fail(ctx, place,
                       "the map is %lldx%lld cells; keep each side from 1 to the limit of %d, and "
                       "the whole within 32768x32768",
                       (long long)width, (long long)height, TL_MAX_SIDE);
    if (layers < 1 || layers > TL_MAX_MAP_LAYERS)
        return tl_fail(ctx, place, "the map has %lld layers; give it from 1 to the limit of %d",
                       (long long)layers, TL_MAX_MAP_LAYERS);
    return true;
}

tl_map *tl_map_frame(tl_context *ctx, const char *source, uint32_t width, uint32_t height)
{
    struct {
        tl_map map;
        struct tl_map_store store;
    } *made = tl_alloc(ctx, 1, sizeof *made);
    if (!made)
        return NULL;
    tl_map *map = &made->map;
    *map = (tl_map){.width = width,
                    .height = height,
                    .start_slots = TL_USUAL_START_SLOTS,
                    .name = "",
                    .uid = "",
                    .store = &made->store};
    /* Loops add a count to these, which C does not allow for NULL even if it is 0. */
    map->objects = (void *)made;
    map->strata = (void *)made;
    map->arts = (void *)made;
    map->source = tl_pool_copy(ctx, &map->store->pool, source ? source : "<map>");
    if (map->source)
        return map;
    tl_map_free(map);
    return NULL;
}

tl_map *tl_map_without_strata(tl_context *ctx, const char *source, int64_t width, int64_t height,
                              int64_t layers)
{
    if (!tl_map_check_size(ctx, tl_in(source), width, height, layers))
        return NULL;
    tl_map *map = tl_map_frame(ctx, source, (uint32_t)width, (uint32_t)height);
    while (map && map->layer_count < layers) {
        if (!tl_map_push_layer(ctx, map, NULL)) {
            tl_map_free(map);
            return NULL;
        }
    }
    return map;
}

tl_map *tl_map_new(tl_context *ctx, const char *source, int64_t width, int64_t height,
                   int64_t layers)
{
    tl_map *map = tl_map_without_strata(ctx, source, width, height, layers);
    for (unsigned layer = 0; map && layer < layers; layer++) {
        if (!tl_map_list_layer(ctx, map, layer)) {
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
    struct tl_map_store *store = map->store;
    for (size_t i = 0; i < map->part_count; i++)
        tl_map_free(map->parts[i].map);
    for (size_t i = 0; i < TL_ITEMS(store->palettes, void *); i++)
        tl_palette_index_free(TL_ITEM(store->palettes, void *, i));
    tl_buffer buffers[] = {store->layers, store->objects, store->strata,
                           store->arts,   store->parts,   store->palettes};
    for (size_t i = 0; i < TL_COUNT(buffers); i++)
        tl_buffer_free(&buffers[i]);
    tl_input_free(&store->file);
    if (store->origin)
        store->origin->free(store->origin);
    if (store->owns_shelf)
        tl_shelf_free(store->shelf);
    tl_pool_free(&store->pool);
    free(map);
}

static bool need_plane(tl_context *ctx, tl_map *map, uint8_t **plane)
{
    if (!*plane)
        *plane = tl_pool_alloc(ctx, &map->store->pool, tl_map_area(map), 1);
    return *plane != NULL;
}

/* Adds to one of the map's arrays, and gives where that now is; NULL on failure. */
static void *append(tl_context *ctx, tl_buffer *array, size_t *count, const void *item, size_t size)
{
    if (!tl_buffer_add(ctx, array, item, size))
        return NULL;
    ++*count;
    return array->data;
}

#define APPEND(ctx, map, array, count, item)                                    \
    (append(ctx, &(map)->store->array, &(map)->count, &(item), sizeof(item)) && \
     ((map)->array = (map)->store->array.data))

static tl_keeper keeper_for(tl_context *ctx, tl_map *map, unsigned line)
{
    return (tl_keeper){ctx, &map->store->pool, tl_at(map->source, line)};
}

bool tl_map_push_layer(tl_context *ctx, tl_map *map, uint8_t *cells)
{
    tl_layer layer = {.name = "", .cell_bytes = 1};
    layer.cells = cells;
    if (!tl_map_check_size(ctx, tl_in(map->source), map->width, map->height,
                           map->layer_count + 1) ||
        !need_plane(ctx, map, &layer.cells) ||
        !tl_buffer_add(ctx, &map->store->layers, &layer, sizeof layer))
        return false;
    map->layers = map->store->layers.data;
    map->layer_count++;
    return true;
}

bool tl_map_list_layer(tl_context *ctx, tl_map *map, unsigned layer)
{
    tl_stratum stratum = tl_usual_stratum(TL_TILE_LAYER);
    stratum.layer = layer;
    stratum.name = map->layers[layer].name;
    return tl_map_add_stratum(ctx, map, &stratum);
}

bool tl_map_add_layer(tl_context *ctx, tl_map *map)
{
    return tl_map_push_layer(ctx, map, NULL) && tl_map_list_layer(ctx, map, map->layer_count - 1);
}

bool tl_map_name_layer(tl_context *ctx, tl_map *map, unsigned layer, const char *name)
{
    tl_keeper keeper = keeper_for(ctx, map, 0);
    if (!tl_keep_text(&keeper, &name))
        return false;
    map->layers[layer].name = name;
    for (size_t i = 0; i < map->stratum_count; i++)
        if (map->strata[i].kind == TL_TILE_LAYER && map->strata[i].layer == layer)
            map->strata[i].name = name;
    return true;
}

bool tl_map_block(tl_context *ctx, tl_map *map, uint32_t x, uint32_t y)
{
    if (!need_plane(ctx, map, &map->blocked))
        return false;
    map->blocked[(size_t)y * map->width + x] = 1;
    return true;
}

bool tl_map_tint(tl_context *ctx, tl_map *map)
{
    if (!map->tint &&
        (map->tint = tl_pool_alloc(ctx, &map->store->pool, tl_map_area(map), sizeof *map->tint)))
        memset(map->tint, 255, tl_map_area(map) * sizeof *map->tint);
    return map->tint != NULL;
}

bool tl_map_erase(tl_context *ctx, tl_map *map, unsigned layer, uint32_t x, uint32_t y)
{
    if (!need_plane(ctx, map, &map->layers[layer].erased))
        return false;
    map->layers[layer].erased[(size_t)y * map->width + x] = 1;
    return true;
}

bool tl_map_add_object(tl_context *ctx, tl_map *map, const tl_object *object)
{
    tl_object copy = *object;
    tl_keeper keeper = keeper_for(ctx, map, copy.line);
    return tl_keep_record(&keeper, &tl_object_record, &copy) &&
           APPEND(ctx, map, objects, object_count, copy);
}

bool tl_map_add_stratum(tl_context *ctx, tl_map *map, const tl_stratum *stratum)
{
    tl_stratum copy = *stratum;
    tl_keeper keeper = keeper_for(ctx, map, copy.line);
    if (map->stratum_count == TL_MAX_STRATA)
        return tl_fail(ctx, keeper.place,
                       "the map has more than the limit of %d layers and groups; split it",
                       TL_MAX_STRATA);
    return tl_keep_record(&keeper, &tl_stratum_record, &copy) &&
           APPEND(ctx, map, strata, stratum_count, copy);
}

bool tl_map_use_shelf(tl_context *ctx, tl_map *map, tl_shelf *shelf)
{
    map->store->owns_shelf = !shelf;
    return (map->store->shelf = shelf ? shelf : tl_shelf_new(ctx)) != NULL;
}

bool tl_map_share_art(tl_context *ctx, tl_map *map, const tl_art *art)
{
    tl_art copy = *art;
    return APPEND(ctx, map, arts, art_count, copy);
}

bool tl_map_add_art(tl_context *ctx, tl_map *map, const tl_art *art)
{
    tl_art copy = *art;
    tl_keeper keeper = keeper_for(ctx, map, copy.line);
    return tl_keep_record(&keeper, &tl_art_record, &copy) && tl_map_share_art(ctx, map, &copy);
}

bool tl_map_carry_pictures(tl_context *ctx, tl_map *map, unsigned layer, const tl_buffer *tiles)
{
    char name[32];
    snprintf(name, sizeof name, "pictures %u", layer + 1);
    return !tiles->size ||
           tl_map_add_art(ctx, map,
                          &(tl_art){name, .tiles = tiles->data,
                                    .tile_entry_count = TL_ITEMS(*tiles, tl_art_tile),
                                    .layer = layer + 1});
}

bool tl_map_add_part(tl_context *ctx, tl_map *world, tl_world_part part)
{
    if (APPEND(ctx, world, parts, part_count, part))
        return true;
    tl_map_free(part.map);
    return false;
}

tl_stratum tl_usual_stratum(tl_stratum_kind kind)
{
    tl_stratum stratum = {0};
    tl_fields_reset(&tl_stratum_record, &stratum);
    stratum.kind = kind;
    return stratum;
}

bool tl_map_note_line(tl_context *ctx, tl_map *map, unsigned layer, uint32_t y, unsigned line)
{
    uint32_t **lines = &map->layers[layer].lines;
    if (!*lines && !(*lines = tl_pool_alloc(ctx, &map->store->pool, map->height, sizeof **lines)))
        return false;
    (*lines)[y] = line;
    return true;
}

tl_place tl_map_place(const tl_map *map, unsigned layer, uint32_t y)
{
    const uint32_t *lines = layer < map->layer_count ? map->layers[layer].lines : NULL;
    return tl_at(map->source, lines && y < map->height ? lines[y] : 0);
}

/* The ways to get a tileset. */
#include "tileset/builder.h"

tl_tileset *tl_tileset_load(tl_context *ctx, const char *path, const tl_problem_sink *problems)
{
    return tl_tileset_build(ctx, path, problems,
                            tl_is_folder(path) ? tl_read_tileset_folder : tl_read_tileset_ini,
                            NULL);
}

static bool add_plain_tile(tl_tileset_builder *builder, uint8_t layer, uint8_t code,
                           tl_picture *picture)
{
    tl_tile tile = {.name = tl_path_stem(builder->ctx, tl_builder_pool(builder), picture->path),
                    .origin = picture->origin,
                    .line = picture->line,
                    .layer = layer,
                    .code = code,
                    .walk = TL_ALL_SIDES,
                    .pictures = picture,
                    .shares = {100}};
    return tile.name && tl_builder_add(builder, &tile);
}

static bool add_map_picture(tl_tileset_builder *builder, unsigned layer, const tl_art_tile *tile)
{
    tl_picture picture = {tl_pool_copy(builder->ctx, tl_builder_pool(builder), tile->picture.path),
                          builder->tileset->path,
                          tile->line,
                          tile->crop.width > 0,
                          tile->crop.x,
                          tile->crop.y};
    bool usable = layer < TL_MAX_LAYERS && tile->id < TL_CODES && (tile->id || !layer);
    return picture.path &&
           (!usable || add_plain_tile(builder, (uint8_t)layer, (uint8_t)tile->id, &picture));
}

static bool add_own_tiles(tl_tileset_builder *builder, const tl_map *map, unsigned layer)
{
    TL_OWNED(tl_buffer) used = {0};
    bool ok = tl_map_find_values(builder->ctx, map, layer, tl_map_bounds(map), &used);
    for (uint32_t code = 1; ok && code < used.size; code++) {
        const tl_tile_ref ref = tl_layer_content(&map->layers[layer], code).tile;
        const tl_art *art = TL_ITEM(used, bool, code) ? tl_map_art(map, ref) : NULL;
        tl_art_tile tile = {code, .line = art && !*art->path ? art->line : 0};
        ok = !art || (tl_locate_cell_picture(builder->ctx, map, ref, &tile.picture, &tile.crop) &&
                      (!*tile.picture.path || add_map_picture(builder, layer, &tile)));
    }
    return ok;
}

static bool read_map_pictures(tl_tileset_builder *builder, const void *source)
{
    const tl_map *map = source;
    tl_tileset *tileset = builder->tileset;
    tileset->tile_width = TL_MIN(map->tile_width, TL_MAX_TILE_SIDE);
    tileset->tile_height = TL_MIN(map->tile_height, TL_MAX_TILE_SIDE);
    bool ok = true;
    for (const tl_art *art = map->arts; art < map->arts + map->art_count; art++)
        for (size_t i = 0; ok && art->layer && i < art->tile_entry_count; i++)
            ok = add_map_picture(builder, art->layer - 1, &art->tiles[i]);
    if (!map->own_art)
        return ok;
    bool serves = tl_has_byte_layers(map);
    for (unsigned layer = 0; ok && serves && layer < map->layer_count; layer++)
        ok = add_own_tiles(builder, map, layer);
    return ok &&
           ((serves && tl_next_tile(tileset, NULL)) ||
            tl_fail_as(
                builder->ctx, TL_BAD_CALL, tl_in(map->source),
                "the map's own art cannot serve as a tileset; name one with tl_find_art.named"));
}

tl_tileset *tl_tileset_from_map(tl_context *ctx, const tl_map *map, const tl_problem_sink *problems)
{
    return tl_tileset_build(ctx, map->source, problems, read_map_pictures, map);
}

static bool read_lone_picture(tl_tileset_builder *builder, const void *source)
{
    const char *const *picture_and_masks = source;
    tl_tileset *tileset = builder->tileset;
    tl_picture picture = {.path = tileset->path, .origin = tileset->path};
    /* Decoded at once, because standard input cannot be read twice. */
    if (!tl_buffer_add(builder->ctx, &tileset->store->files, &tileset->path, sizeof(char *)) ||
        !tl_image_load(builder->ctx, picture_and_masks[0], &picture.image))
        return false;
    if (!add_plain_tile(builder, 0, 1, &picture)) {
        tl_image_free(&picture.image);
        return false;
    }
    builder->masks_tried = true;
    return tl_builder_load_masks(builder, picture_and_masks[1], &builder->masks);
}

tl_tileset *tl_tileset_from_picture(tl_context *ctx, const char *path, const char *masks)
{
    const char *picture_and_masks[] = {path, masks};
    return tl_tileset_build(ctx, tl_input_name(path), NULL, read_lone_picture, picture_and_masks);
}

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

static bool read_map_pictures(tl_tileset_builder *builder, const void *source)
{
    const tl_map *map = source;
    tl_tileset *tileset = builder->tileset;
    tileset->tile_width = TL_MIN(map->tile_width, TL_MAX_TILE_SIDE);
    tileset->tile_height = TL_MIN(map->tile_height, TL_MAX_TILE_SIDE);
    for (size_t i = 0; i < map->picture_count; i++) {
        const tl_map_picture *carried = &map->pictures[i];
        tl_picture picture = {tl_pool_copy(builder->ctx, &tileset->store->pool, carried->path),
                              tileset->path,
                              carried->line,
                              carried->cut,
                              carried->x,
                              carried->y};
        bool usable = carried->layer < TL_MAX_LAYERS && (carried->code || !carried->layer);
        if (!picture.path ||
            (usable && !add_plain_tile(builder, carried->layer, carried->code, &picture)))
            return false;
    }
    return true;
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

/* A view of a map whose own art gives way to a tileset. */
#include "formats/plain.h"

/* A tile object becomes the rectangle that its tile covered. */
static void drop_tile(const tl_map *map, tl_shape *shape)
{
    tl_point held = tl_alignment_point(map, tl_map_art(map, shape->tile));
    tl_point corner =
        tl_turned((tl_point){-held.x * shape->width, -held.y * shape->height}, shape->rotation);
    shape->x += corner.x;
    shape->y += corner.y;
    shape->tile = (tl_tile_ref){0};
    shape->template_path = "";
}

static bool drop_from_objects(tl_context *ctx, tl_pool *pool, const tl_map *map, tl_map *view)
{
    view->objects = TL_POOL_DUP(ctx, pool, map->objects, map->object_count);
    for (size_t i = 0; view->objects && i < map->object_count; i++) {
        const tl_shape *own = map->objects[i].shape;
        if (!own || !own->tile.art)
            continue;
        tl_shape *shape = TL_POOL_DUP(ctx, pool, own, 1);
        if (!(view->objects[i].shape = shape))
            return false;
        drop_tile(map, shape);
    }
    return view->objects != NULL;
}

static bool drop_from_layers(tl_context *ctx, tl_pool *pool, const tl_map *map, tl_map *view)
{
    view->layers = TL_POOL_DUP(ctx, pool, map->layers, map->layer_count);
    for (unsigned i = 0; view->layers && i < map->layer_count; i++) {
        tl_layer *layer = &view->layers[i];
        if (!layer->palette)
            continue;
        tl_content *palette = TL_POOL_DUP(ctx, pool, layer->palette, layer->palette_size);
        if (!(layer->palette = palette))
            return false;
        for (uint32_t value = 0; value < layer->palette_size; value++)
            palette[value].tile = (tl_tile_ref){.flips = palette[value].tile.flips};
    }
    return view->layers != NULL;
}

const tl_map *tl_map_without_art(tl_context *ctx, tl_pool *pool, const tl_map *map)
{
    tl_map *view = TL_POOL_DUP(ctx, pool, map, 1);
    if (!view || !drop_from_layers(ctx, pool, map, view) ||
        !drop_from_objects(ctx, pool, map, view) ||
        !(view->strata = TL_POOL_DUP(ctx, pool, map->strata, map->stratum_count)))
        return NULL;
    view->own_art = false;
    view->art_count = 0;
    view->background = (tl_color){0};
    for (tl_stratum *s = view->strata; s < view->strata + map->stratum_count; s++) {
        s->stamp_count = 0;
        s->picture = (tl_art_picture){""};
        if (s->kind == TL_IMAGE_LAYER)
            s->kind = TL_STAMP_LAYER;
    }
    return view;
}

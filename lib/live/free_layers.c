/* What lies freely on a map. A pass is searched from end to end for every row, so it is narrowed to
 * the sprites around an edit first. */
#include "live/own_art.h"

enum { CHUNK = 256 }; /* pixels */

static tl_box chunks_of(const tl_scene *scene, tl_box pixels)
{
    return tl_box_in_steps(tl_box_shared(pixels, (tl_box){0, 0, scene->width, scene->height}),
                           CHUNK, CHUNK);
}

static tl_buffer *chunk_at(const tl_scene *scene, const tl_free_layer *layer, int64_t x, int64_t y)
{
    return &layer->chunks[y * tl_ceil_div(scene->width, CHUNK) + x];
}

/* In the picture. */
static tl_box pixels_of(const tl_scene *scene, const tl_placed *placed)
{
    const tl_sprite *sprite = tl_scene_sprite(scene, placed->sprite);
    return tl_box_moved((tl_box){0, 0, sprite->width, sprite->height}, scene->parts->x + placed->x,
                        scene->parts->y + placed->y);
}

static bool fill_chunks(tl_context *ctx, const tl_scene *scene, tl_free_layer *layer, size_t count)
{
    if (!(layer->chunks = tl_alloc(ctx, count, sizeof *layer->chunks)))
        return false;
    for (size_t i = 0; i < layer->pass->free_count; i++) {
        const tl_box box = chunks_of(scene, pixels_of(scene, &layer->all[i]));
        for (int64_t y = box.top; y < box.bottom; y++)
            for (int64_t x = box.left; x < box.right; x++)
                if (!tl_buffer_add(ctx, chunk_at(scene, layer, x, y), &i, sizeof i))
                    return false;
    }
    return true;
}

/* Looks are read as a cache's, which has no way to say so. */
static bool check_unwarped(tl_context *ctx, const tl_scene *scene, const tl_pass *pass)
{
    const tl_map *map = pass->part->map;
    const bool cells = pass->kind != TL_FREE_PASS;
    for (size_t i = 0; i < (cells ? pass->value_count : pass->free_count); i++) {
        const tl_placed *placed = cells ? &pass->cells[i].placed : &pass->free[i];
        if (tl_scene_sprite(scene, placed->sprite)->recipe.warp.width != 0)
            return tl_fail(ctx, tl_in(map->source),
                           "layer \"%s\" has a stretched picture, which cannot follow edits; clear "
                           "its tl_stratum.visible, and draw it yourself",
                           cells ? map->layers[pass->layer].name : pass->stratum->name);
    }
    return true;
}

static const tl_auto_layer *auto_layer_of(const tl_live_art *art, const tl_pass *pass)
{
    for (size_t i = 0; i < TL_ITEMS(art->auto_layers, tl_auto_layer); i++) {
        const tl_auto_layer *layer = &TL_ITEM(art->auto_layers, tl_auto_layer, i);
        if (pass->stratum == &pass->part->map->strata[layer->stratum])
            return layer;
    }
    return NULL;
}

bool tl_find_free_layers(tl_context *ctx, tl_live_art *art, tl_scene *scene)
{
    art->chunk_count = (size_t)tl_ceil_div(scene->width, CHUNK) * tl_ceil_div(scene->height, CHUNK);
    for (size_t i = 0; i < TL_ITEMS(scene->passes, tl_pass); i++) {
        tl_pass *pass = &TL_ITEM(scene->passes, tl_pass, i);
        const tl_auto_layer *ruled = auto_layer_of(art, pass);
        if (!check_unwarped(ctx, scene, pass))
            return false;
        if (!ruled && pass->free_count <= TL_FREE_GROUP)
            continue;
        tl_free_layer *layer = tl_buffer_grow(ctx, &art->free_layers, sizeof *layer);
        if (!layer)
            return false;
        *layer = (tl_free_layer){pass, pass->free, ruled};
        if (!ruled && !fill_chunks(ctx, scene, layer, art->chunk_count))
            return false;
    }
    return true;
}

static int compare_indices(const void *a, const void *b)
{
    const size_t first = *(const size_t *)a;
    const size_t second = *(const size_t *)b;
    return (first > second) - (first < second);
}

/* A sprite may lie in several chunks, and all must keep their order of drawing. */
static bool gather(tl_context *ctx, const tl_scene *scene, tl_free_layer *layer, tl_box pixels)
{
    TL_OWNED(tl_buffer) found = {0};
    const tl_box box = chunks_of(scene, pixels);
    for (int64_t y = box.top; y < box.bottom; y++) {
        for (int64_t x = box.left; x < box.right; x++) {
            const tl_buffer *chunk = chunk_at(scene, layer, x, y);
            for (size_t i = 0; i < TL_ITEMS(*chunk, size_t); i++) {
                const size_t index = TL_ITEM(*chunk, size_t, i);
                if (!tl_box_empty(tl_box_shared(pixels_of(scene, &layer->all[index]), pixels)) &&
                    !tl_buffer_add(ctx, &found, &index, sizeof index))
                    return false;
            }
        }
    }
    size_t *indices = found.data;
    if (indices)
        qsort(indices, TL_ITEMS(found, size_t), sizeof *indices, compare_indices);
    for (size_t i = 0; indices && i < TL_ITEMS(found, size_t); i++)
        if ((!i || indices[i] != indices[i - 1]) &&
            !tl_buffer_add(ctx, &layer->near, &layer->all[indices[i]], sizeof(tl_placed)))
            return false;
    return true;
}

bool tl_narrow_free_layers(tl_context *ctx, tl_live_art *art, const tl_scene *scene, tl_box pixels)
{
    const tl_box own = tl_box_moved(pixels, -scene->parts->x, -scene->parts->y);
    for (size_t i = 0; i < TL_ITEMS(art->free_layers, tl_free_layer); i++) {
        tl_free_layer *layer = &TL_ITEM(art->free_layers, tl_free_layer, i);
        layer->near.size = layer->groups.size = 0;
        if (!(layer->ruled ? tl_run_auto_layer(ctx, layer, own)
                           : gather(ctx, scene, layer, pixels)))
            return false;
        tl_pass *pass = layer->pass;
        pass->free = layer->near.data;
        pass->free_count = TL_ITEMS(layer->near, tl_placed);
        if (!tl_buffer_pad(ctx, &layer->groups,
                           (pass->free_count / TL_FREE_GROUP + 1) * sizeof(tl_box)))
            return false;
        tl_group_free_pass(scene, pass, layer->groups.data);
    }
    return true;
}

/* The cells of a map with its own art. A scene's sprites are fixed once it is built, so it is first
 * told of all tiles that an edit is likely to put. */
#include "live/own_art.h"
#include "map/resize.h"
#include "map/shelf.h"

bool tl_live_art_expect(tl_context *ctx, tl_live_art *art, tl_map *shown, tl_layer_tile tile)
{
    uint32_t number = 0;
    return tl_intern_add(ctx, &art->ready, &tile, &number) &&
           tl_map_value_for(ctx, shown, tile.layer, tile.content, &number);
}

/* All tiles that the sheet really has, unflipped. */
static bool expect_sheet(tl_context *ctx, tl_live_art *art, tl_map *shown, unsigned layer,
                         uint32_t number)
{
    const tl_art *sheet = &shown->arts[number - 1];
    for (uint32_t id = 0; *sheet->sheet.path && id < sheet->tile_count; id++) {
        tl_art_picture picture;
        tl_rect rect;
        if (!tl_art_locate(ctx, shown->store->shelf, sheet, id, &picture, &rect))
            return tl_blame(ctx, tl_at(shown->source, sheet->line));
        if (!rect.width)
            break;
        if (!tl_live_art_expect(ctx, art, shown, (tl_layer_tile){layer, {id + 1, {number, id}}}))
            return false;
    }
    return true;
}

static bool expect_tiles(tl_context *ctx, tl_live_art *art, const tl_map *source, tl_map *shown,
                         unsigned layer)
{
    const tl_layer *own = &source->layers[layer];
    TL_FREED bool *used = tl_alloc(ctx, source->art_count + 1, sizeof *used);
    bool ok = used && tl_map_need_palette(ctx, shown, layer) &&
              tl_live_art_expect(ctx, art, shown, (tl_layer_tile){layer});
    for (uint32_t value = 0; ok && own->palette && value < own->palette_size; value++) {
        const tl_content content = own->palette[value];
        used[content.tile.art] = true;
        ok = !content.tile.art ||
             tl_live_art_expect(ctx, art, shown, (tl_layer_tile){layer, content});
    }
    for (uint32_t number = 1; ok && number <= source->art_count; number++)
        ok = !used[number] || expect_sheet(ctx, art, shown, layer, number);
    return ok;
}

tl_content tl_live_art_content(const tl_map *shown, unsigned layer, tl_content content)
{
    tl_content found = content;
    if (!content.code || content.tile.art || !tl_find_own_tile(shown, layer, &found))
        return content;
    found.tile.flips = content.tile.flips;
    return found;
}

static bool copy_cells(tl_context *ctx, const tl_map *source, tl_map *shown, unsigned layer)
{
    for (uint32_t y = 0; y < source->height; y++)
        for (uint32_t x = 0; x < source->width; x++)
            if (!tl_map_set(ctx, shown, layer, x, y,
                            tl_live_art_content(shown, layer, tl_map_get(source, layer, x, y))))
                return false;
    return true;
}

tl_map *tl_live_art_copy(tl_context *ctx, tl_live_art *art, const tl_map *source)
{
    tl_map *shown = tl_map_without_strata(ctx, source->source, source->width, source->height,
                                          source->layer_count);
    if (!shown)
        return NULL;
    art->ready.key_size = sizeof(tl_layer_tile);
    shown->own_art = true;
    shown->tile_width = source->tile_width;
    shown->tile_height = source->tile_height;
    shown->grid = source->grid;
    shown->background = source->background;
    bool ok = tl_map_use_shelf(ctx, shown, source->store->shelf);
    for (size_t i = 0; ok && i < source->art_count; i++)
        ok = tl_map_add_art(ctx, shown, &source->arts[i]);
    for (size_t i = 0; ok && i < source->stratum_count; i++)
        ok = tl_map_add_stratum(ctx, shown, &source->strata[i]);
    for (unsigned layer = 0; ok && layer < source->layer_count; layer++)
        ok = expect_tiles(ctx, art, source, shown, layer);
    ok = ok && tl_find_auto_layers(ctx, art, source, shown);
    for (unsigned layer = 0; ok && layer < source->layer_count; layer++)
        ok = copy_cells(ctx, source, shown, layer);
    if (ok)
        return shown;
    tl_map_free(shown);
    return NULL;
}

tl_box tl_live_art_spread(const tl_live_art *art, const tl_scene *scene, unsigned layer, int64_t x,
                          int64_t y)
{
    const tl_scene_part *part = scene->parts;
    tl_box all = {0};
    for (size_t i = 0; i < TL_ITEMS(scene->passes, tl_pass); i++) {
        const tl_pass *pass = &TL_ITEM(scene->passes, tl_pass, i);
        if (pass->kind != TL_FREE_PASS && pass->layer == layer)
            all = tl_box_around(all, tl_box_moved(pass->reach, x * part->projection.cell_width,
                                                  y * part->projection.cell_height));
    }
    for (size_t i = 0; i < TL_ITEMS(art->free_layers, tl_free_layer); i++) {
        const tl_auto_layer *a = TL_ITEM(art->free_layers, tl_free_layer, i).ruled;
        for (int64_t side = -1; a && a->source == layer && side <= 1; side += 2)
            all = tl_box_around(all, tl_box_moved(a->spread,
                                                  (x / a->factor + side * a->sight) * a->run.cell,
                                                  (y / a->factor + side * a->sight) * a->run.cell));
    }
    return tl_box_moved(all, part->x, part->y);
}

void tl_live_art_free(tl_live_art *art)
{
    for (size_t i = 0; i < TL_ITEMS(art->auto_layers, tl_auto_layer); i++) {
        tl_auto_layer *layer = &TL_ITEM(art->auto_layers, tl_auto_layer, i);
        TL_FREE_BUFFERS(&layer->rules, &layer->closed);
        tl_intern_free(&layer->kinds);
    }
    for (size_t i = 0; i < TL_ITEMS(art->free_layers, tl_free_layer); i++) {
        tl_free_layer *layer = &TL_ITEM(art->free_layers, tl_free_layer, i);
        for (size_t k = 0; layer->chunks && k < art->chunk_count; k++)
            tl_buffer_free(&layer->chunks[k]);
        free(layer->chunks);
        TL_FREE_BUFFERS(&layer->near, &layer->groups);
    }
    TL_FREE_BUFFERS(&art->auto_layers, &art->free_layers);
    tl_intern_free(&art->ready);
}

/* Decoding a tileset's pictures when they are first needed. */
#include "base/parallel.h"
#include "tileset/builder.h"

typedef struct {
    const tl_tile *tile;
    tl_picture *picture;
} wanted;

typedef struct {
    const tl_tileset *tileset;
    tl_buffer list;
    /* Tiles cut from one sheet follow each other, so each worker keeps the last one it read. */
    struct {
        const char *path;
        tl_image image;
    } recent[TL_MAX_JOBS];
} decoding;

static bool cut_into_cells(tl_context *ctx, const tl_tileset *tileset, const wanted *w,
                           const tl_image *whole)
{
    const tl_tile *tile = w->tile;
    uint32_t width = tileset->tile_width;
    uint32_t height = tileset->tile_height;
    uint32_t count = (uint32_t)tile->columns * tile->rows;
    int64_t left = (int64_t)tile->columns * width / 2 - whole->width / 2;
    int64_t top = (int64_t)tile->rows * height / 2 - whole->height / 2;
    if (w->picture->cut) {
        left = -(int64_t)w->picture->x;
        top = -(int64_t)w->picture->y;
    }
    if (!tl_image_new(ctx, width, count * height, &w->picture->image))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        tl_image cell = {width, height, tl_image_at(&w->picture->image, 0, i * height)};
        tl_image_paste(&cell, whole, left - i % tile->columns * width,
                       top - i / tile->columns * height);
    }
    return true;
}

static bool decode_one(tl_context *ctx, void *user, unsigned worker, size_t number)
{
    decoding *d = user;
    const wanted *w = (const wanted *)d->list.data + number;
    tl_picture *picture = w->picture;
    tl_place place = tl_at(picture->origin, picture->line);
    if (picture == &w->tile->atlas)
        return tl_image_load(ctx, picture->path, &picture->image) || tl_blame(ctx, place);
    tl_image *whole = &d->recent[worker].image;
    if (!whole->pixels || strcmp(d->recent[worker].path, picture->path) != 0) {
        tl_image_free(whole);
        d->recent[worker].path = picture->path;
        if (!tl_image_load(ctx, picture->path, whole))
            return tl_blame(ctx, place);
    }
    return cut_into_cells(ctx, d->tileset, w, whole);
}

static bool want(tl_context *ctx, decoding *d, const tl_tile *tile, tl_picture *picture)
{
    return !picture->path || picture->image.pixels ||
           tl_buffer_add(ctx, &d->list, &(wanted){tile, picture}, sizeof(wanted));
}

static bool list_pictures(tl_context *ctx, decoding *d, const tl_code_set *codes)
{
    for (unsigned layer = 0; layer < d->tileset->layer_count; layer++) {
        const tl_picture *listed = NULL;
        for (unsigned code = 0; code < TL_CODES; code++) {
            tl_tile *tile = d->tileset->tiles[layer][code];
            if (!tile || (codes && !codes->used[layer][code]) || tile->pictures == listed)
                continue;
            listed = tile->pictures;
            for (unsigned v = 0; v <= tile->variant_count; v++)
                if (!want(ctx, d, tile, &tile->pictures[v]))
                    return false;
            if (!want(ctx, d, tile, &tile->atlas))
                return false;
        }
    }
    return true;
}

static bool decode(tl_context *ctx, tl_tileset *tileset, const tl_code_set *codes,
                   const tl_problem_sink *problems)
{
    enum { PIXELS_WORTH_A_THREAD = 1 << 15 };
    decoding d = {.tileset = tileset};
    bool ok = list_pictures(ctx, &d, codes);
    size_t count = TL_ITEMS(d.list, wanted);
    size_t worth = TL_MIN(count, count * tl_tile_area(tileset) / PIXELS_WORTH_A_THREAD);
    if (ok && !problems)
        ok = tl_run_tasks(ctx, &(tl_tasks){count, tl_worker_count(ctx, worth), &d, decode_one});
    tl_builder builder = {.ctx = ctx, .tileset = tileset, .problems = problems};
    for (size_t i = 0; ok && problems && i < count; i++) {
        if (!decode_one(ctx, &d, 0, i)) {
            ((wanted *)d.list.data)[i].picture->path = NULL;
            ok = tl_builder_survive(&builder, false);
        }
    }
    for (size_t i = 0; i < TL_COUNT(d.recent); i++)
        tl_image_free(&d.recent[i].image);
    tl_buffer_free(&d.list);
    return ok;
}

bool tl_tileset_decode_codes(tl_context *ctx, tl_tileset *tileset, const tl_code_set *codes)
{
    return decode(ctx, tileset, codes, NULL);
}

bool tl_tileset_decode_tiles(tl_context *ctx, tl_tileset *tileset, const tl_tile *const *tiles,
                             size_t count)
{
    tl_code_set codes = {0};
    for (size_t i = 0; i < count; i++)
        codes.used[tiles[i]->layer][tiles[i]->code] = true;
    return decode(ctx, tileset, &codes, NULL);
}

bool tl_tileset_decode(tl_context *ctx, tl_tileset *tileset, const tl_problem_sink *problems)
{
    return decode(ctx, tileset, NULL, problems);
}

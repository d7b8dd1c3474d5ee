/* Decoding a tileset's pictures when they are first needed. */
#include "base/parallel.h"
#include "tileset/builder.h"

typedef struct {
    const tl_tile *tile;
    tl_picture *picture;
} wanted;

typedef struct {
    const tl_tileset *tileset;
    tl_buffer list;   /* of what is wanted, by source */
    tl_buffer starts; /* where each source's part of the list starts, and the last one ends */
} decoding;

static void cut_moment(const tl_tileset *tileset, const wanted *w, const tl_image *sheet,
                       unsigned moment)
{
    const tl_picture *picture = w->picture;
    int64_t width = tileset->tile_width;
    int64_t height = tileset->tile_height;
    int64_t columns = tl_picture_columns(w->tile);
    int64_t rows = tl_picture_rows(w->tile);
    int64_t spacing = picture->cut ? picture->source->grid.spacing : 0;
    tl_rect part = {picture->x + moment * picture->step_x, picture->y + moment * picture->step_y};
    int64_t left = 0;
    int64_t top = 0;
    if (picture->cut) {
        part.width = sheet->width - part.x;
        part.height = sheet->height - part.y;
    } else {
        part.width = picture->step_x ? picture->step_x : sheet->width;
        part.height = sheet->height;
        left = columns * width / 2 - part.width / 2;
        top = rows * height / 2 - part.height / 2;
    }
    tl_color *to = picture->image.pixels + moment * columns * rows * width * height;
    for (int64_t i = 0; i < columns * rows; i++) {
        int64_t x = i % columns * (width + spacing) - left;
        int64_t y = i / columns * (height + spacing) - top;
        int64_t first = TL_MAX(x, 0);
        int64_t end = TL_MIN(x + width, part.width);
        for (int64_t line = y; line < y + height; line++, to += width)
            if (line >= 0 && line < part.height && first < end)
                memcpy(to + first - x,
                       tl_image_at(sheet, (uint32_t)(part.x + first), (uint32_t)(part.y + line)),
                       (size_t)(end - first) * sizeof *to);
    }
}

static bool cut_source(tl_context *ctx, const tl_tileset *tileset, const wanted *first,
                       const wanted *end)
{
    const tl_source *source = first->picture->source;
    uint32_t frames = 1;
    for (const wanted *w = first; w < end; w++) {
        const tl_tile *tile = w->tile;
        uint32_t cells = tile->moment_count * tl_picture_columns(tile) * tl_picture_rows(tile);
        if (!tl_image_new(ctx, tileset->tile_width, cells * tileset->tile_height,
                          &w->picture->image))
            return false;
        frames = TL_MAX(frames, tl_file_frame(w->picture, tile->moment_count - 1) + 1);
    }
    for (uint32_t frame = 0; frame < frames; frame++) {
        tl_image sheet = source->image;
        bool kept = sheet.pixels && !frame;
        if (!kept && !tl_source_decode(ctx, source, frame, &sheet))
            return false;
        for (const wanted *w = first; w < end; w++)
            for (unsigned moment = 0; moment < w->tile->moment_count; moment++)
                if (tl_file_frame(w->picture, moment) == frame)
                    cut_moment(tileset, w, &sheet, moment);
        if (!kept)
            tl_image_free(&sheet);
    }
    return true;
}

static const wanted *start_of(const decoding *d, size_t number)
{
    return &TL_ITEM(d->list, wanted, TL_ITEM(d->starts, size_t, number));
}

static bool decode_source(tl_context *ctx, void *user, TL_UNUSED unsigned worker, size_t number)
{
    const decoding *d = user;
    const wanted *first = start_of(d, number);
    const wanted *end = start_of(d, number + 1);
    tl_picture *picture = first->picture;
    if (picture == &first->tile->atlas ? tl_source_decode(ctx, picture->source, 0, &picture->image)
                                       : cut_source(ctx, d->tileset, first, end))
        return true;
    for (const wanted *w = first; w < end; w++)
        tl_image_free(&w->picture->image);
    return tl_blame(ctx, tl_at(picture->origin, picture->line));
}

static bool want(tl_context *ctx, decoding *d, const tl_tile *tile, const tl_picture *picture)
{
    wanted w = {tile, (tl_picture *)picture};
    return !picture->path || picture->image.pixels || tl_buffer_add(ctx, &d->list, &w, sizeof w);
}

static bool want_tile(tl_context *ctx, decoding *d, const tl_tile *tile)
{
    if (!tile)
        return true;
    tile = d->tileset->tiles[tile->layer][tile->first_code];
    for (unsigned v = 0; v <= tile->variant_count; v++)
        if (!want(ctx, d, tile, &tile->pictures[v]))
            return false;
    return want(ctx, d, tile, &tile->atlas);
}

/* Atlases come last, since each is decoded by itself. */
static int by_source(const void *left, const void *right)
{
    const wanted *a = left;
    const wanted *b = right;
    int atlas = (a->picture == &a->tile->atlas) - (b->picture == &b->tile->atlas);
    if (atlas || a->picture->source != b->picture->source)
        return atlas ? atlas : a->picture->source->number < b->picture->source->number ? -1 : 1;
    if (a->tile != b->tile)
        return a->tile->layer != b->tile->layer ? a->tile->layer - b->tile->layer
                                                : a->tile->code - b->tile->code;
    return TL_ORDER(a->picture, b->picture);
}

static bool group_by_source(tl_context *ctx, decoding *d)
{
    wanted *list = d->list.data;
    size_t count = 0;
    if (d->list.size)
        qsort(list, TL_ITEMS(d->list, wanted), sizeof *list, by_source);
    for (size_t i = 0; i < TL_ITEMS(d->list, wanted); i++) {
        const tl_picture *last = count ? list[count - 1].picture : NULL;
        bool starts = !last || last->source != list[i].picture->source ||
                      list[i].picture == &list[i].tile->atlas;
        if (last == list[i].picture)
            continue;
        if (starts && !tl_buffer_add(ctx, &d->starts, &count, sizeof count))
            return false;
        list[count++] = list[i];
    }
    return tl_buffer_add(ctx, &d->starts, &count, sizeof count);
}

/* Frees `d`, also if listing has failed. */
static bool decode(tl_context *ctx, decoding *d, bool listed, const tl_problem_sink *problems)
{
    enum { PIXELS_WORTH_A_THREAD = 1 << 15 };
    bool ok = listed && group_by_source(ctx, d);
    size_t count = ok ? TL_ITEMS(d->starts, size_t) - 1 : 0;
    size_t pixels = 0;
    for (size_t i = 0; i < count; i++)
        pixels += (size_t)start_of(d, i)->picture->source->width *
                  start_of(d, i)->picture->source->height;
    unsigned workers = tl_worker_count(ctx, TL_MIN(count, pixels / PIXELS_WORTH_A_THREAD));
    if (ok && !problems)
        ok = tl_run_tasks(ctx, &(tl_tasks){count, workers, d, decode_source});
    tl_tileset_builder builder = {.ctx = ctx, .problems = problems};
    for (size_t i = 0; ok && problems && i < count; i++) {
        if (decode_source(ctx, d, 0, i))
            continue;
        for (const wanted *w = start_of(d, i); w < start_of(d, i + 1); w++)
            w->picture->path = NULL;
        ok = tl_builder_survive(&builder, false);
    }
    TL_FREE_BUFFERS(&d->list, &d->starts);
    return ok;
}

bool tl_tileset_decode_tiles(tl_context *ctx, tl_tileset *tileset, const tl_tile *const *tiles,
                             size_t count)
{
    decoding d = {tileset};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = want_tile(ctx, &d, tiles[i]);
    return decode(ctx, &d, ok, NULL);
}

bool tl_tileset_decode(tl_context *ctx, tl_tileset *tileset, const tl_problem_sink *problems)
{
    decoding d = {tileset};
    bool ok = true;
    for (unsigned layer = 0; layer < tileset->layer_count; layer++)
        for (uint32_t code = 0; ok && code < tileset->code_counts[layer]; code++)
            ok = want_tile(ctx, &d, tileset->tiles[layer][code]);
    return decode(ctx, &d, ok, problems);
}

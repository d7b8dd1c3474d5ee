/* z/x/y tiles for map viewers. */
#include "base/parallel.h"
#include "image/png_write.h"
#include "render/pyramid_folder.h"
#include "render/sampling.h"

enum { KEPT_BYTES = 64 << 20, USUAL_TILE_SIZE = 256, LEAST_TILE_SIZE = 16, MOST_TILE_SIZE = 4096 };

typedef struct {
    const uint8_t *bytes;
    size_t size;
} encoded;

typedef struct {
    tl_view view;
    tl_pyramid_options options;
    unsigned workers;
    uint8_t *pixels; /* a tile for each worker */

    unsigned level;
    uint32_t columns;
    size_t first_tile; /* of this level, in this shard */
    tl_sampler *samplers;

    /* Files that are already encoded, by a 128-bit hash of their pixels. */
    tl_lock lock;
    tl_intern hashes;
    tl_buffer files;
    tl_pool pool;
    size_t kept;
} pyramid;

/* Finds the file for a hash. If there is none and `*file` is one, keeps a copy of that. */
static bool share_file(tl_context *ctx, pyramid *p, const uint64_t hash[2], encoded *file)
{
    uint32_t number = 0;
    tl_sys_lock(&p->lock);
    bool ok = tl_intern_add(ctx, &p->hashes, hash, &number) &&
              tl_buffer_pad(ctx, &p->files, p->hashes.count * sizeof *file);
    encoded *known = ok ? (encoded *)p->files.data + number : NULL;
    if (known && known->bytes) {
        *file = *known;
    } else if (known && file->bytes && p->kept + file->size <= KEPT_BYTES) {
        const char *copy = tl_pool_text(ctx, &p->pool, (const char *)file->bytes, file->size);
        *known = (encoded){(const uint8_t *)copy, file->size};
        p->kept += file->size;
        ok = copy;
    }
    tl_sys_unlock(&p->lock);
    return ok;
}

static bool save_file(tl_context *ctx, const pyramid *p, size_t tile, encoded file)
{
    TL_OWNED(tl_pool) pool = {0};
    const char *path = tl_pool_printf(ctx, &pool, "%s/%u/%zu/%zu.png", p->options.folder, p->level,
                                      tile % p->columns, tile / p->columns);
    tl_output *out = path ? tl_output_open(ctx, path) : NULL;
    if (out)
        tl_put(out, file.bytes, file.size);
    return out && tl_output_close(out, true);
}

/* A tile that reaches past the map is transparent there, and so needs alpha. */
static bool draw_tile(tl_context *ctx, pyramid *p, unsigned worker, size_t tile, tl_canvas *canvas)
{
    const tl_view *view = &p->view;
    uint32_t side = p->options.tile_size;
    uint32_t x = (uint32_t)(tile % p->columns) * side;
    uint32_t y = (uint32_t)(tile / p->columns) * side;
    tl_rect shown = {x, y, TL_MIN(side, view->x.size - x), TL_MIN(side, view->y.size - y)};
    unsigned channels = p->view.channels;
    *canvas = (tl_canvas){p->pixels + (size_t)worker * side * side * 4, (size_t)side * channels,
                          channels, shown};
    bool whole = shown.width == side && shown.height == side;
    if (!whole)
        memset(canvas->bytes, 0, side * canvas->stride);
    if (!tl_sampler_draw(ctx, &p->samplers[worker], canvas))
        return false;
    for (size_t i = (size_t)side * side; !whole && channels == 3 && i--;) {
        memmove(canvas->bytes + 4 * i, canvas->bytes + 3 * i, 3);
        canvas->bytes[4 * i + 3] = i % side < shown.width && i / side < shown.height ? 255 : 0;
    }
    canvas->channels = whole ? channels : 4;
    canvas->stride = (size_t)side * canvas->channels;
    canvas->window = (tl_rect){0, 0, side, side};
    return true;
}

static bool write_tile(tl_context *ctx, void *user, unsigned worker, size_t task)
{
    pyramid *p = user;
    size_t tile = p->first_tile + task * p->options.shards;
    tl_canvas canvas;
    uint64_t hash[2];
    encoded file = {0};
    if (!draw_tile(ctx, p, worker, tile, &canvas))
        return false;
    tl_fingerprint(canvas.bytes, canvas.window.height * canvas.stride, hash);
    if (!share_file(ctx, p, hash, &file))
        return false;
    if (file.bytes)
        return save_file(ctx, p, tile, file);
    tl_output *out = tl_output_memory(ctx);
    tl_deflate_level level = p->view.scene.options.small ? TL_DEFLATE_SMALL : TL_DEFLATE_FAST;
    return out && tl_output_close(out, tl_png_write_canvas(ctx, &canvas, level, out) &&
                                           (file.bytes = tl_output_bytes(out, &file.size)) &&
                                           share_file(ctx, p, hash, &file) &&
                                           save_file(ctx, p, tile, file));
}

static tl_pyramid_extent extent_of(const pyramid *p)
{
    const tl_scene *scene = &p->view.scene;
    uint64_t side = p->options.tile_size;
    tl_pyramid_extent extent = {p->options.folder, 1};
    while (side << (extent.level_count - 1) < TL_MAX(scene->width, scene->height))
        extent.level_count++;
    for (unsigned level = extent.level_count; level--; side *= 2) {
        extent.levels[level].columns = tl_ceil_div(scene->width, side);
        extent.levels[level].rows = tl_ceil_div(scene->height, side);
    }
    return extent;
}

/* Tiles are dealt to the shards in turn, on from level to level. */
static bool write_levels(tl_context *ctx, pyramid *p)
{
    uint32_t shards = p->options.shards;
    const tl_pyramid_extent extent = extent_of(p);
    unsigned deepest = extent.level_count - 1;
    if (!tl_pyramid_begin(ctx, &extent))
        return false;
    size_t dealt = 0;
    unsigned channels = p->view.channels;
    for (p->level = 0; p->level <= deepest; p->level++) {
        if (!tl_view_halve(ctx, &p->view, deepest - p->level))
            return false;
        /* The last pixels of a level may be only partly on the map. */
        uint64_t shrink = p->view.x.source;
        p->view.channels =
            p->view.scene.width % shrink || p->view.scene.height % shrink ? 4 : channels;
        p->columns = extent.levels[p->level].columns;
        size_t tiles = (size_t)p->columns * extent.levels[p->level].rows;
        p->first_tile = (p->options.shard - 1 + shards - dealt % shards) % shards;
        dealt += tiles;
        size_t count = (tiles + shards - 1 - p->first_tile) / shards;
        p->samplers = tl_samplers_new(ctx, &p->view, p->workers);
        unsigned workers = tl_worker_count(ctx, TL_MIN(count, p->workers));
        bool ok = p->samplers && tl_run_tasks(ctx, &(tl_tasks){count, workers, p, write_tile});
        tl_samplers_free(p->samplers, p->workers);
        if (!ok)
            return false;
    }
    return shards > 1 || tl_pyramid_end(ctx, &extent);
}

bool tl_render_pyramid(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                       const tl_render_options *options, const tl_pyramid_options *layout)
{
    pyramid p = {.options = *layout,
                 .workers = tl_worker_count(ctx, TL_MAX_JOBS),
                 .lock = TL_FREE_LOCK,
                 .hashes = {.key_size = 2 * sizeof(uint64_t)}};
    size_t side = p.options.tile_size = layout->tile_size ? layout->tile_size : USUAL_TILE_SIZE;
    if (!layout->shards)
        p.options.shard = p.options.shards = 1;
    if (side < LEAST_TILE_SIZE || side > MOST_TILE_SIZE)
        return tl_bad_call(ctx, "a pyramid's tiles cannot be %zu pixels; give from %d to %d", side,
                           LEAST_TILE_SIZE, MOST_TILE_SIZE);
    if (!*layout->folder)
        return tl_bad_call(ctx, "the pyramid's folder has no name; give one");
    if (!p.options.shard || p.options.shard > p.options.shards)
        return tl_bad_call(ctx, "there is no shard %u of %u; count them from 1", p.options.shard,
                           p.options.shards);
    bool ok = tl_view_open(ctx, &p.view, map, tileset, options, 0) &&
              tl_view_drop_alpha(ctx, &p.view) &&
              (p.pixels = tl_alloc(ctx, p.workers, side * side * 4)) && write_levels(ctx, &p);
    tl_view_free(&p.view);
    free(p.pixels);
    tl_intern_free(&p.hashes);
    tl_buffer_free(&p.files);
    tl_pool_free(&p.pool);
    tl_sys_end_lock(&p.lock);
    return ok;
}

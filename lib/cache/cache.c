/* What both versions of the cache share: choosing one, its indices, and telling if it is stale. */
#include "cache/cache.h"

#include "map/plain.h"

TL_VECTORIZED static void store_indices(uint8_t *restrict to, const uint32_t *restrict numbers,
                                        size_t count, unsigned bytes)
{
    for (size_t i = 0; bytes == 1 && i < count; i++)
        to[i] = (uint8_t)numbers[i];
    for (size_t i = 0; bytes == 2 && i < count; i++) {
        to[2 * i] = (uint8_t)numbers[i];
        to[2 * i + 1] = (uint8_t)(numbers[i] >> 8);
    }
    for (size_t i = 0; bytes == 4 && i < count; i++)
        tl_store32(to + 4 * i, numbers[i]);
}

static size_t table_room(size_t stacks)
{
    return 4 * (TL_MAX_SIDE / TL_BAND_ROWS + 2) + stacks * (4 + 2 * TL_MAX_OVERLAYS);
}

/* Moves the `done` indices so far into a file whose indices are twice as wide. */
static bool widen(tl_context *ctx, tl_cache_draft *draft, size_t done)
{
    size_t narrow = draft->index_bytes;
    size_t area = (size_t)draft->width * draft->height;
    draft->index_bytes = TL_MAX(2 * draft->index_bytes, 1);
    size_t size = TL_HEADER_BYTES + area * draft->index_bytes;
    size_t capacity = size + table_room(TL_MIN(area + 1, 1U << 16));
    uint8_t *file = tl_alloc(ctx, capacity, 1);
    if (!file)
        return false;
    const uint8_t *old = draft->file.data;
    for (size_t i = 0; narrow == 1 && i < done; i++)
        file[TL_HEADER_BYTES + 2 * i] = old[TL_HEADER_BYTES + i];
    for (size_t i = 0; narrow == 2 && i < done; i++)
        memcpy(file + TL_HEADER_BYTES + 4 * i, old + TL_HEADER_BYTES + 2 * i, 2);
    tl_buffer_free(&draft->file);
    draft->file = (tl_buffer){file, size, capacity};
    return true;
}

bool tl_draft_row(tl_context *ctx, tl_cache_draft *draft, uint32_t y, const uint32_t *numbers,
                  size_t count)
{
    size_t done = (size_t)y * draft->width;
    while (!draft->index_bytes || count > 1ULL << 8 * draft->index_bytes)
        if (!widen(ctx, draft, done))
            return false;
    store_indices((uint8_t *)draft->file.data + TL_HEADER_BYTES + done * draft->index_bytes,
                  numbers, draft->width, draft->index_bytes);
    if (ctx->progress)
        ctx->progress(ctx->user, y + 1, draft->height);
    return true;
}

uint8_t *tl_draft_table(tl_context *ctx, tl_cache_draft *draft, size_t size)
{
    size_t checksums = 4 * (size_t)tl_band_count(draft->height);
    uint8_t *tail = tl_buffer_grow(ctx, &draft->file, checksums + size + 4);
    if (!tail)
        return NULL;
    tl_band_checksums((uint8_t *)draft->file.data + TL_HEADER_BYTES,
                      (size_t)draft->width * draft->index_bytes, draft->height, tail);
    return tail + checksums;
}

static void seal(const tl_cache_draft *draft, uint32_t version, const tl_map *map,
                 const tl_tileset *tileset)
{
    uint8_t *file = draft->file.data;
    size_t table = TL_HEADER_BYTES + (size_t)draft->width * draft->height * draft->index_bytes +
                   4 * (size_t)tl_band_count(draft->height);
    size_t end = draft->file.size - 4;
    tl_store32(file + end, tl_crc32(file + table, end - table));
    file[16] = (uint8_t)draft->index_bytes;
    file[17] = tileset ? (uint8_t)tileset->transitions : 0;
    file[18] = tileset && tileset->diagonals;
    tl_store64(file + 24, tl_map_ground_hash(map));
    tl_seal_header(file, "TLC\x1A", version, draft->width, draft->height);
}

static bool draws_own_art(const tl_map *map, const tl_tileset *tileset)
{
    return map->own_art && !(tileset && tileset->ini_path);
}

static bool version_for(tl_context *ctx, const tl_map *map, const tl_tileset *tileset,
                        uint32_t *version)
{
    bool plain = tileset && tl_tileset_is_plain(tileset) && !map->part_count &&
                 map->grid.orientation == TL_ORTHOGONAL;
    tl_pool pool = {0};
    bool ok = !plain || !draws_own_art(map, tileset) || tl_map_try_plain(ctx, &pool, &map, &plain);
    tl_pool_free(&pool);
    *version = plain ? 1 : 2;
    return ok;
}

tl_cache *tl_cache_make(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                        const tl_cache_options *options)
{
    uint32_t version = 2;
    tl_cache_draft draft = {0};
    if (map->store->partial) {
        (void)tl_bad_call(ctx, "a cache needs the whole map, not some of its rows");
        return NULL;
    }
    if (!(options->looks || version_for(ctx, map, tileset, &version)) ||
        !(version == 1 ? tl_draft_stacks(ctx, &draft, map, tileset)
                       : tl_draft_looks(ctx, &draft, map, tileset, options))) {
        tl_buffer_free(&draft.file);
        return NULL;
    }
    seal(&draft, version, map, version > 1 && draws_own_art(map, tileset) ? NULL : tileset);
    tl_input input = {map->source, options->path, draft.file.data, draft.file.size};
    return tl_cache_adopt(ctx, &input, &(tl_rect){0});
}

tl_cache *tl_cache_build(tl_context *ctx, const tl_map *map, const tl_tileset *tileset)
{
    return tl_cache_make(ctx, map, (tl_tileset *)tileset, &(tl_cache_options){0});
}

/* Looks depend on nearly everything, so the only sure test is to make them again. */
static bool compare_looks(tl_context *ctx, const tl_cache *cache, const tl_map *map,
                          const tl_tileset *tileset, const char **changed)
{
    const tl_context before = *ctx;
    tl_cache_draft draft = {0};
    ctx->warn = NULL;
    ctx->progress = NULL;
    bool ok = tl_draft_looks(ctx, &draft, map, (tl_tileset *)tileset,
                             &(tl_cache_options){.lossy = true, .path = cache->path});
    ctx->warn = before.warn;
    ctx->progress = before.progress;
    if (ok)
        seal(&draft, 2, map, draws_own_art(map, tileset) ? NULL : tileset);
    if (ok && (draft.file.size != cache->file.size ||
               memcmp(draft.file.data, cache->file.bytes, draft.file.size) != 0))
        *changed = "other layers, tiles or pictures";
    tl_buffer_free(&draft.file);
    return ok;
}

bool tl_cache_check(tl_context *ctx, const tl_cache *cache, const tl_map *map,
                    const tl_tileset *tileset)
{
    const tl_tlc *view = &cache->view;
    bool stacks = view->version == 1;
    bool ruled = tileset && (stacks || !draws_own_art(map, tileset));
    uint32_t needed = 1;
    const char *changed = NULL;
    if (stacks && tileset && !version_for(ctx, map, tileset, &needed))
        return false;
    if (stacks && (!tileset || needed > 1))
        changed = "a map and a tileset that need nothing but masks";
    else if (stacks && (view->width != map->width || view->height != map->height))
        changed = "a map of another size";
    else if (view->ground_hash != tl_map_ground_hash(map))
        changed = "other ground codes";
    else if (stacks && view->heights_hash != tl_heights_hash(tileset))
        changed = "other terrains or heights";
    else if (ruled && view->transitions != tileset->transitions)
        changed = view->transitions ? "clockwise transitions" : "merged transitions";
    else if (ruled && view->diagonals != tileset->diagonals)
        changed = "another setting of Diagonals";
    else if (!stacks && !compare_looks(ctx, cache, map, tileset, &changed))
        return false;
    return !changed || tl_fail(ctx, tl_in(cache->name),
                               "the cache is stale: it was made for %s; run tl-cache on %s again, "
                               "with this tileset and these --transitions",
                               changed, map->source);
}

/* Computing a cache, straight into the bytes of its file. */
#include "native/tlc.h"

#include "autotile/stack.h"
#include "tileset/tileset.h"

typedef struct {
    const tl_map *map;
    tl_stacker stacker;
    tl_buffer file;
    unsigned index_bytes;
    uint32_t *row;
} building;

static uint64_t heights_hash(const tl_autotile_rules *rules)
{
    uint64_t hash = TL_FNV_START;
    for (unsigned code = 0; code < TL_CODES; code++) {
        uint8_t entry[5] = {(uint8_t)code};
        tl_store32(entry + 1, (uint32_t)rules->height[code]);
        if (rules->present[code])
            hash = tl_fnv(hash, entry, sizeof entry);
    }
    return hash;
}

bool tl_cache_check(tl_context *ctx, const tl_cache *cache, const tl_map *map,
                    const tl_tileset *tileset)
{
    const tl_tlc *view = &cache->view;
    tl_autotile_rules rules = tl_autotile_rules_of(tileset);
    const char *changed = NULL;
    if (view->width != map->width || view->height != map->height)
        changed = "a map of another size";
    else if (view->ground_hash != tl_map_ground_hash(map))
        changed = "other ground codes";
    else if (view->heights_hash != heights_hash(&rules))
        changed = "other terrains or heights";
    else if (view->transitions != rules.transitions)
        changed = view->transitions ? "clockwise transitions" : "merged transitions";
    else if (view->diagonals != rules.diagonals)
        changed = "another setting of Diagonals";
    return !changed || tl_fail(ctx, tl_in(cache->name),
                               "the cache is stale: it was made for %s; run tl-cache on %s again, "
                               "with this tileset and these --transitions",
                               changed, map->source);
}

tl_stack tl_cached_stack(const tl_tlc *cache, uint32_t index)
{
    tl_stack stack = {0};
    const uint8_t *pair = NULL;
    for (uint32_t left = tl_tlc_stack(cache, index, &pair); left; left--, pair += 2)
        if (pair[1] < TL_OVERLAY_FRAMES)
            stack.overlays[stack.count++] = (tl_overlay){pair[0], pair[1]};
    return stack;
}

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
static bool widen(tl_context *ctx, building *b, size_t done)
{
    size_t narrow = b->index_bytes;
    b->index_bytes = TL_MAX(2 * b->index_bytes, 1);
    size_t size = TL_HEADER_BYTES + tl_map_area(b->map) * b->index_bytes;
    size_t capacity = size + table_room(TL_MIN(tl_map_area(b->map) + 1, 1U << 16));
    uint8_t *file = tl_alloc(ctx, capacity, 1);
    if (!file)
        return false;
    const uint8_t *old = b->file.data;
    for (size_t i = 0; narrow == 1 && i < done; i++)
        file[TL_HEADER_BYTES + 2 * i] = old[TL_HEADER_BYTES + i];
    for (size_t i = 0; narrow == 2 && i < done; i++)
        memcpy(file + TL_HEADER_BYTES + 4 * i, old + TL_HEADER_BYTES + 2 * i, 2);
    tl_buffer_free(&b->file);
    b->file = (tl_buffer){file, size, capacity};
    return true;
}

static bool index_cells(tl_context *ctx, building *b)
{
    const tl_map *map = b->map;
    for (uint32_t y = 0; y < map->height; y++) {
        size_t done = (size_t)y * map->width;
        if (!tl_stacker_row(ctx, &b->stacker, map, 0, y, map->width, b->row))
            return false;
        while (b->stacker.stacks.count > 1ULL << 8 * b->index_bytes)
            if (!widen(ctx, b, done))
                return false;
        store_indices((uint8_t *)b->file.data + TL_HEADER_BYTES + done * b->index_bytes, b->row,
                      map->width, b->index_bytes);
        if (ctx->progress)
            ctx->progress(ctx->user, y + 1, map->height);
    }
    return true;
}

static bool finish_file(tl_context *ctx, building *b)
{
    const tl_map *map = b->map;
    const tl_stack *stacks = b->stacker.stacks.keys.data;
    size_t count = b->stacker.stacks.count;
    size_t overlays = 0;
    for (size_t i = 0; i < count; i++)
        overlays += stacks[i].count;
    if (overlays > UINT32_MAX)
        return tl_fail(ctx, tl_in(map->source),
                       "too many distinct stacks for a cache; split the map");
    size_t checksums = 4 * (size_t)tl_band_count(map->height);
    size_t table_size = 4 * (count + 1) + 2 * overlays;
    uint8_t *tail = tl_buffer_grow(ctx, &b->file, checksums + table_size + 4);
    if (!tail)
        return false;
    uint8_t *header = b->file.data;
    tl_band_checksums(header + TL_HEADER_BYTES, (size_t)map->width * b->index_bytes, map->height,
                      tail);
    uint8_t *starts = tail + checksums;
    uint8_t *pairs = starts + 4 * (count + 1);
    uint32_t start = 0;
    for (size_t i = 0; i < count; start += stacks[i++].count) {
        tl_store32(starts + 4 * i, start);
        memcpy(pairs + 2 * (size_t)start, stacks[i].overlays, 2 * (size_t)stacks[i].count);
    }
    tl_store32(starts + 4 * count, start);
    tl_store32(starts + table_size, tl_crc32(starts, table_size));
    header[16] = (uint8_t)b->index_bytes;
    header[17] = (uint8_t)b->stacker.rules.transitions;
    header[18] = b->stacker.rules.diagonals;
    tl_store32(header + 20, (uint32_t)count);
    tl_store64(header + 24, tl_map_ground_hash(map));
    tl_store64(header + 32, heights_hash(&b->stacker.rules));
    tl_store32(header + 40, start);
    tl_seal_header(header, "TLC\x1A", 1, map->width, map->height);
    return true;
}

tl_cache *tl_cache_build(tl_context *ctx, const tl_map *map, const tl_tileset *tileset)
{
    tl_code_set codes = {0};
    if (map->store->partial
            ? !tl_bad_call(ctx, "a cache needs the whole map, not some of its rows")
            : !tl_tileset_check_codes(ctx, tileset, map, 0, tl_map_bounds(map), &codes))
        return NULL;
    tl_autotile_rules rules = tl_autotile_rules_of(tileset);
    building b = {.map = map, .row = tl_alloc(ctx, map->width, sizeof(uint32_t))};
    bool ok = b.row && tl_stacker_start(ctx, &b.stacker, &rules) && widen(ctx, &b, 0) &&
              index_cells(ctx, &b) && finish_file(ctx, &b);
    tl_stacker_free(&b.stacker);
    free(b.row);
    tl_input input = {.name = map->source, .bytes = b.file.data, .size = b.file.size};
    if (ok)
        return tl_cache_adopt(ctx, &input, &(tl_rect){0});
    tl_buffer_free(&b.file);
    return NULL;
}

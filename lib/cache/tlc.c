/* Reading and writing the cache file. */
#include "cache/tlc.h"
#include <stdio.h>

tl_cache *tl_cache_adopt(tl_context *ctx, tl_input *input, const tl_rect *rows)
{
    tl_tlc view;
    tl_read_result result = tl_tlc_open_any(&view, input->bytes, input->size);
    uint32_t first = rows ? TL_MIN(rows->y, view.height) : 0;
    uint32_t count = rows ? TL_MIN(rows->height, view.height - first) : view.height;
    if (result == TL_READ_OK && !tl_tlc_rows_sound(&view, first, count))
        result = TL_READ_DAMAGED;
    tl_explain_read(ctx, result, input->name, "cache", input->bytes);
    tl_cache *cache = result == TL_READ_OK ? tl_alloc(ctx, 1, sizeof *cache) : NULL;
    if (!cache) {
        tl_input_free(input);
        return NULL;
    }
    snprintf(cache->name, sizeof cache->name, "%s", input->name);
    cache->file = *input;
    cache->view = view;
    if (!input->path || (cache->path = tl_pool_copy(ctx, &cache->pool, input->path)))
        return cache;
    tl_cache_free(cache);
    return NULL;
}

tl_cache *tl_cache_load(tl_context *ctx, const char *path, const tl_rect *rows)
{
    tl_input input;
    return tl_input_open(ctx, path, &input) ? tl_cache_adopt(ctx, &input, rows) : NULL;
}

tl_cache *tl_cache_parse(tl_context *ctx, const char *name, const void *bytes, size_t size)
{
    tl_input input;
    return tl_input_copy(ctx, name, bytes, size, &input) ? tl_cache_adopt(ctx, &input, NULL) : NULL;
}

void tl_cache_free(tl_cache *cache)
{
    if (!cache)
        return;
    tl_input_free(&cache->file);
    tl_pool_free(&cache->pool);
    free(cache);
}

const tl_tlc *tl_cache_view(const tl_cache *cache)
{
    return &cache->view;
}

void tl_cache_write(const tl_cache *cache, tl_output *out)
{
    tl_put(out, cache->file.bytes, cache->file.size);
}

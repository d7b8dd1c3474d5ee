/* The indices of a cache that is being made, and the frame of its file. */
#include "base/parallel.h"
#include "cache/cache.h"

enum { TABLE_ROOM = 1 << 20 }; /* after the indices, so that most tables need not move them */

static bool store_band(TL_UNUSED tl_context *ctx, void *user, TL_UNUSED unsigned worker,
                       size_t task)
{
    const tl_cache_draft *draft = user;
    tl_drafted_band *band = &TL_ITEM(draft->bands, tl_drafted_band, task);
    const size_t bytes = draft->index_bytes;
    const uint64_t repeater = UINT64_MAX / (((uint64_t)1 << 8 * bytes) - 1);
    const tl_band_run *run = band->runs.data;
    const tl_band_run *end = run + TL_ITEMS(band->runs, tl_band_run);
    uint8_t *to = (uint8_t *)draft->file.data + TL_HEADER_BYTES + band->y * bytes * draft->width;
    for (; run < end; to += run->length * bytes, run++) {
        /* Eight bytes at a time. The next runs overwrite any excess, but the last have none. */
        const size_t size = run->length * bytes;
        const uint64_t word = run->number * repeater;
        for (size_t i = 0; end - run > 8 && i < size; i += 8)
            tl_store64(to + i, word);
        for (size_t i = 0; end - run <= 8 && i < size; i++)
            to[i] = (uint8_t)(word >> i % 8 * 8);
    }
    tl_buffer_free(&band->runs);
    return true;
}

bool tl_draft_indices(tl_context *ctx, tl_cache_draft *draft, size_t count)
{
    const size_t bands = TL_ITEMS(draft->bands, tl_drafted_band);
    draft->index_bytes = count > 1 << 16 ? 4 : count > 1 << 8 ? 2 : 1;
    size_t size = TL_HEADER_BYTES + (size_t)draft->width * draft->height * draft->index_bytes;
    draft->file = (tl_buffer){tl_alloc(ctx, size + TABLE_ROOM, 1), size, size + TABLE_ROOM};
    return draft->file.data &&
           tl_run_tasks(ctx, &(tl_tasks){bands, tl_worker_count(ctx, bands), draft, store_band});
}

void tl_draft_free_bands(tl_cache_draft *draft)
{
    for (size_t i = 0; i < TL_ITEMS(draft->bands, tl_drafted_band); i++)
        tl_buffer_free(&TL_ITEM(draft->bands, tl_drafted_band, i).runs);
    tl_buffer_free(&draft->bands);
}

bool tl_draft_seal(tl_context *ctx, tl_cache_draft *draft, const tl_buffer *parts, size_t count)
{
    tl_buffer *file = &draft->file;
    uint8_t *checksums = tl_buffer_grow(ctx, file, 4 * (size_t)tl_band_count(draft->height));
    if (!checksums)
        return false;
    tl_band_checksums((uint8_t *)file->data + TL_HEADER_BYTES,
                      (size_t)draft->width * draft->index_bytes, draft->height, checksums);
    const size_t table = file->size;
    for (size_t i = 0; i < count; i++)
        if (!tl_buffer_add(ctx, file, parts[i].data, parts[i].size))
            return false;
    uint8_t *end = tl_buffer_grow(ctx, file, 4);
    if (!end)
        return false;
    uint8_t *header = file->data;
    tl_store32(end, tl_crc32(header + table, file->size - 4 - table));
    header[16] = (uint8_t)draft->index_bytes;
    tl_seal_header(header, "TLC\x1A", draft->width, draft->height);
    return true;
}

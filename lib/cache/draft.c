/* The indices of a cache that is being made, and the frame of its file. */
#include "cache/cache.h"

enum { TABLE_ROOM = 1 << 20 }; /* after the indices, so that most tables need not move them */

bool tl_draft_widen(tl_context *ctx, tl_cache_draft *draft, uint32_t done, size_t count)
{
    const size_t narrow = draft->index_bytes;
    const size_t wide = count > 1 << 16 ? 4 : count > 1 << 8 ? 2 : 1;
    if (wide <= narrow)
        return true;
    size_t size = TL_HEADER_BYTES + (size_t)draft->width * draft->height * wide;
    uint8_t *file = tl_alloc(ctx, size + TABLE_ROOM, 1);
    if (!file)
        return false;
    const uint8_t *old = draft->file.data;
    for (size_t i = 0, end = (size_t)done * draft->width; i < end; i++)
        for (size_t k = 0; k < narrow; k++)
            file[TL_HEADER_BYTES + wide * i + k] = old[TL_HEADER_BYTES + narrow * i + k];
    tl_buffer_free(&draft->file);
    draft->file = (tl_buffer){file, size, size + TABLE_ROOM};
    draft->index_bytes = (unsigned)wide;
    return true;
}

TL_VECTORIZED void tl_draft_row(const tl_cache_draft *draft, uint32_t y, const uint32_t *keys,
                                const uint32_t *numbers)
{
    const size_t count = draft->width;
    const unsigned bytes = draft->index_bytes;
    uint8_t *restrict to = (uint8_t *)draft->file.data + TL_HEADER_BYTES + y * count * bytes;
    for (size_t i = 0; bytes == 1 && i < count; i++)
        to[i] = (uint8_t)numbers[keys[i]];
    for (size_t i = 0; bytes == 2 && i < count; i++) {
        uint32_t number = numbers[keys[i]];
        to[2 * i] = (uint8_t)number;
        to[2 * i + 1] = (uint8_t)(number >> 8);
    }
    for (size_t i = 0; bytes == 4 && i < count; i++)
        tl_store32(to + 4 * i, numbers[keys[i]]);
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

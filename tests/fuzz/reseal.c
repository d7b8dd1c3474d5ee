/* Mends the checksums of mutated files, which a fuzzer could never guess. */
#include "native/checked_reader.h"

#include "base/deflate.h"
#include "target.h"

static void seal_section(uint8_t *bytes, size_t size)
{
    tl_store32(bytes + size, tl_crc32(bytes, size));
}

static void seal_plane_table(uint8_t *bytes, size_t size)
{
    uint64_t sums = 8 * ((uint64_t)tl_load32(bytes + 16) + (bytes[20] & 1) + (bytes[20] >> 1 & 1));
    if (!sums || TL_HEADER_BYTES + sums > size)
        return;
    uint64_t table = sums + 16 * (uint64_t)tl_load32(bytes + TL_HEADER_BYTES + sums - 4);
    if (TL_HEADER_BYTES + table + 4 <= size)
        seal_section(bytes + TL_HEADER_BYTES, table);
}

static void seal_map(uint8_t *bytes, size_t size)
{
    tl_tlm map;
    if (tl_load32(bytes + 4) > 1)
        seal_plane_table(bytes, size);
    if (tl_tlm_open_any(&map, bytes, size) != TL_READ_OK)
        return;
    size_t step = 4 * (size_t)tl_band_count(map.height);
    uint8_t *checksums = bytes + (map.checksums - bytes);
    for (uint32_t i = 0; i < tl_tlm_plane_count(&map); i++) {
        tl_tlm_plane plane = tl_tlm_plane_at(&map, i);
        tl_band_checksums(plane.cells, (size_t)map.width * plane.cell_bytes, map.height,
                          checksums + i * step);
    }
    seal_section(bytes + (map.objects.at - bytes), map.objects.left);
    seal_section(bytes + (map.notes.at - bytes), map.notes.left);
    tl_store64(bytes + 24, tl_fnv(TL_FNV_START, checksums, step));
}

/* tl_tlc_open checks the table's checksum, so it cannot say where the table is. */
static void seal_cache(uint8_t *bytes, size_t size)
{
    uint64_t row = (uint64_t)bytes[16] * tl_load32(bytes + 8);
    uint32_t height = tl_load32(bytes + 12);
    uint64_t checksums = TL_HEADER_BYTES + row * height;
    uint64_t table = checksums + 4 * (uint64_t)tl_band_count(height);
    if (table + 4 > size)
        return;
    tl_band_checksums(bytes + TL_HEADER_BYTES, row, height, bytes + checksums);
    seal_section(bytes + table, size - 4 - table);
}

uint8_t *reseal(const uint8_t *data, size_t size)
{
    uint8_t *bytes = size >= TL_HEADER_BYTES ? malloc(size) : NULL;
    if (!bytes)
        return NULL;
    memcpy(bytes, data, size);
    seal_section(bytes, TL_HEADER_BYTES - 4);
    if (tl_header_check(bytes, size, "TLC\x1A") == TL_READ_OK)
        seal_cache(bytes, size);
    else
        seal_map(bytes, size);
    seal_section(bytes, TL_HEADER_BYTES - 4);
    return bytes;
}

uint8_t *reseal_png(const uint8_t *data, size_t size)
{
    uint8_t *bytes = size > 8 ? malloc(size) : NULL;
    if (!bytes)
        return NULL;
    memcpy(bytes, data, size);
    for (size_t at = 8; size - at >= 12;) {
        size_t length = __builtin_bswap32(tl_load32(bytes + at));
        if (length > size - at - 12)
            break;
        tl_store32_big(bytes + at + 8 + length, tl_crc32(bytes + at + 4, length + 4));
        at += length + 12;
    }
    return bytes;
}

/* What reading and writing maps and caches have in common. */
#include "native/checked_reader.h"

void tl_explain_read(tl_context *ctx, tl_read_result result, const char *name, const char *what,
                     const uint8_t *bytes)
{
    if (result == TL_READ_FOREIGN)
        tl_set_error(ctx, TL_INVALID, tl_in(name), "this is not a Tileloom %s; check the file%s",
                     what,
                     strcmp(what, "map") ? "" : ", or name its format with tl_read_options.format");
    else if (result == TL_READ_NEWER)
        tl_set_error(ctx, TL_INVALID, tl_in(name),
                     "this %s has format version %u, and this Tileloom reads up to version %d; "
                     "upgrade Tileloom",
                     what, tl_load32(bytes + 4), TL_FILE_VERSION);
    else if (result != TL_READ_OK)
        tl_set_error(ctx, TL_INVALID, tl_in(name), "the %s is %s; restore it, or make it again",
                     what, result == TL_READ_SHORT ? "cut short" : "damaged");
}

void tl_seal_header(uint8_t header[TL_HEADER_BYTES], const char magic[4], uint32_t width,
                    uint32_t height)
{
    memcpy(header, magic, 4);
    tl_store32(header + 4, TL_FILE_VERSION);
    tl_store32(header + 8, width);
    tl_store32(header + 12, height);
    tl_store32(header + TL_HEADER_BYTES - 4, tl_crc32(header, TL_HEADER_BYTES - 4));
}

void tl_band_checksums(const uint8_t *rows, size_t row_bytes, uint32_t height, uint8_t *to)
{
    for (uint32_t top = 0; top < height; top += TL_BAND_ROWS, to += 4)
        tl_store32(
            to, tl_crc32(rows + top * row_bytes, TL_MIN(height - top, TL_BAND_ROWS) * row_bytes));
}

uint64_t tl_fnv(uint64_t hash, const uint8_t *bytes, size_t size)
{
    while (size--)
        hash = (hash ^ *bytes++) * 0x100000001B3U;
    return hash;
}

/* The games' reader, with the library's fast CRC and its messages. Include it first. */
#pragma once
#include "base/deflate.h"
#define TL_READER_CRC32 tl_crc32
#include <tileloom/reader.h>

/* Sets the error for any result but TL_READ_OK. `what` is "map" or "cache". */
void tl_explain_read(tl_context *ctx, tl_read_result result, const char *name, const char *what,
                     const uint8_t *bytes);

/* Writes the shared parts of a header, and then its checksum. */
void tl_seal_header(uint8_t header[TL_HEADER_BYTES], const char magic[4], uint32_t width,
                    uint32_t height);

/* Stores the checksum of each band of rows. */
void tl_band_checksums(const uint8_t *rows, size_t row_bytes, uint32_t height, uint8_t *to);

/* 64-bit FNV-1a, continued from `hash`. */
#define TL_FNV_START 0xCBF29CE484222325U
uint64_t tl_fnv(uint64_t hash, const uint8_t *bytes, size_t size);

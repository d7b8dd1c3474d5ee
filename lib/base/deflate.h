/* Deflate and its checksums: ISA-L where the build has it, else zlib. */
#pragma once
#include "base/base.h"

enum { TL_ZLIB_HEAD = 2, TL_ZLIB_TAIL = 6, TL_BEST_DEFLATE_RATIO = 1032 };

typedef enum {
    TL_DEFLATE_FAST,     /* its bytes may differ between processors */
    TL_DEFLATE_PORTABLE, /* quick, and always zlib */
    TL_DEFLATE_SMALL
} tl_deflate_level;

/* Start from {.level = …}. One per thread. */
typedef struct {
    tl_deflate_level level;
    void *state;
} tl_deflater;

/* Appends whole, non-final deflate blocks that refer to nothing before them. Such pieces can be
 * joined in any order between tl_zlib_head and tl_zlib_tail. `size` is below 2^31. */
bool tl_deflate_piece(tl_context *ctx, tl_deflater *deflater, const uint8_t *bytes, size_t size,
                      tl_buffer *to);
void tl_deflater_free(tl_deflater *deflater);
void tl_zlib_head(uint8_t head[TL_ZLIB_HEAD]);
void tl_zlib_tail(uint8_t tail[TL_ZLIB_TAIL], uint32_t adler);

uint32_t tl_crc32(const void *bytes, size_t size);
/* The same, going on from the sum of the bytes before. */
uint32_t tl_crc32_on(uint32_t sum, const void *bytes, size_t size);
/* Continues a checksum that started as 1. */
uint32_t tl_adler32(uint32_t adler, const uint8_t *bytes, size_t size);
uint32_t tl_adler32_join(uint32_t first, uint32_t second, size_t second_size);

static inline void tl_store32_big(uint8_t *to, uint32_t value)
{
    tl_store32(to, __builtin_bswap32(value));
}

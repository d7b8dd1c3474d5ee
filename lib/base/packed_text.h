/* One zlib stream, written in base64 as it is fed. */
#pragma once
#include "base/base64.h"
#include "base/deflate.h"

/* Start from {.deflater.level = …}. It can write several streams, one after the other. */
typedef struct {
    tl_deflater deflater;
    tl_buffer piece;
    tl_base64 text;
    uint32_t adler;
} tl_packed_text;

void tl_packed_begin(tl_packed_text *stream, tl_output *out);
bool tl_packed_put(tl_context *ctx, tl_packed_text *stream, const uint8_t *bytes, size_t size);
void tl_packed_end(tl_packed_text *stream);
void tl_packed_free(tl_packed_text *stream);

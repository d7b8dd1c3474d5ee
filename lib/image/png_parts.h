/* The parts of a PNG file, which png_write.c writes for itself and for apng_write.c. */
#pragma once
#include "image/png_write.h"

/* `size` is at most that of a palette. */
void tl_png_put_chunk(tl_output *out, const char type[4], const uint8_t *data, size_t size);
/* The signature, the header and any palette. */
bool tl_png_put_head(tl_context *ctx, const tl_png_source *source, tl_output *out);
/* The pixels, as IDAT chunks; or with `sequence` as fdAT chunks, numbered on from it. */
bool tl_png_put_pixels(tl_context *ctx, const tl_png_source *source, uint32_t *sequence,
                       tl_output *out);

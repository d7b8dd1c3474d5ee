/* Reading PNG files row by row. */
#ifndef TL_PNG_READ_H
#define TL_PNG_READ_H

#include "base/input.h"
#include "image/pixels.h"

typedef struct tl_png_reader tl_png_reader;

/* Checks the signature and the declared size, without decoding. */
bool tl_png_size(tl_context *ctx, const tl_input *input, uint32_t *width, uint32_t *height);
/* The same for a path. */
bool tl_png_file_size(tl_context *ctx, const char *path, uint32_t *width, uint32_t *height);

/* The input must outlive the reader. */
tl_png_reader *tl_png_open(tl_context *ctx, const tl_input *input, uint32_t *width,
                           uint32_t *height);
/* Decodes the next row. With the last one, the rest of the file is checked too. */
bool tl_png_row(tl_png_reader *reader, tl_color *row);
void tl_png_close(tl_png_reader *reader);

bool tl_png_decode(tl_context *ctx, const tl_input *input, tl_image *image);

#endif

/* Reading PNG files row by row. */
#ifndef TL_PNG_READ_H
#define TL_PNG_READ_H

#include "base/input.h"
#include "image/pixels.h"

typedef struct tl_decoder tl_decoder;

/* Checks the signature and the declared size, without decoding. */
bool tl_picture_size(tl_context *ctx, const tl_input *input, uint32_t *width, uint32_t *height);
/* The same for a path. */
bool tl_picture_file_size(tl_context *ctx, const char *path, uint32_t *width, uint32_t *height);

/* The input must outlive the reader. */
tl_decoder *tl_decoder_open(tl_context *ctx, const tl_input *input, uint32_t *width,
                            uint32_t *height);
/* Decodes the next row. With the last one, the rest of the file is checked too. */
bool tl_decoder_row(tl_decoder *reader, tl_color *row);
/* Later errors and allocations go to `ctx`: call it before going on in another thread. */
void tl_decoder_hand_over(tl_decoder *reader, tl_context *ctx);
void tl_decoder_close(tl_decoder *reader);

bool tl_picture_decode(tl_context *ctx, const tl_input *input, tl_image *image);

#endif

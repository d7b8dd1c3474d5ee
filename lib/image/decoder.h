/* Reading pictures row by row, whatever their format: PNG, JPEG or Aseprite. */
#pragma once
#include "base/input.h"
#include "image/pixels.h"

typedef struct tl_decoder tl_decoder;

/* Whether the extension is that of one of those formats. Editors take more kinds. */
bool tl_has_picture_name(const char *path);

/* Checks the signature and the declared size, without decoding. */
bool tl_picture_size(tl_context *ctx, const tl_input *input, uint32_t *width, uint32_t *height);
/* The same for a path, reading little more than the header. */
bool tl_picture_file_size(tl_context *ctx, const char *path, uint32_t *width, uint32_t *height);

/* Opens the first frame. The input must outlive the decoder. */
tl_decoder *tl_decoder_open(tl_context *ctx, const tl_input *input, uint32_t *width,
                            uint32_t *height);
/* Decodes the next row. After a failure the decoder can only be closed. */
bool tl_decoder_row(tl_decoder *decoder, tl_color *row);
/* Later errors and allocations go to `ctx`: call it before going on in another thread. */
void tl_decoder_hand_over(tl_decoder *decoder, tl_context *ctx);
void tl_decoder_close(tl_decoder *decoder);

/* Decodes the first frame whole. On failure `*image` is empty. */
bool tl_picture_decode(tl_context *ctx, const tl_input *input, tl_image *image);
/* Likewise any frame, counted from 0. All have one size. */
bool tl_picture_decode_frame(tl_context *ctx, const tl_input *input, uint32_t frame,
                             tl_image *image);

typedef struct {
    uint32_t count;
    uint32_t *milliseconds; /* of each, at least 1; NULL if the format has no frames */
} tl_frames;

/* Lists the frames without decoding them, in the pool's memory. A PNG or JPEG has one. */
bool tl_picture_frames(tl_context *ctx, tl_pool *pool, const tl_input *input, tl_frames *frames);

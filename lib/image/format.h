/* What decoder.c asks of each picture format. */
#pragma once
#include "image/decoder.h"

enum { TL_PICTURE_HEAD = 128 };

typedef struct {
    const char *name; /* for "the … is damaged" */
    const char *signature;
    size_t signature_at;
    bool measured_by_head; /* `measure` reads only the first TL_PICTURE_HEAD bytes */
    /* Sets the width and height, and `least_size` if the format has a bound. */
    bool (*measure)(tl_decoder *d);
    /* Gets ready for `row`, or else fills `whole`. */
    bool (*start)(tl_decoder *d);
    bool (*row)(tl_decoder *d, tl_color *row);
    /* If there is a `state`: frees what it holds, after a failure too. */
    void (*close)(tl_decoder *d);
    /* Optional: without it there is one frame. */
    bool (*frames)(tl_decoder *d, tl_pool *pool, tl_frames *frames);
} tl_picture_format;

struct tl_decoder {
    tl_context *ctx;
    const tl_input *input;
    const tl_picture_format *format;
    uint32_t width, height, frame, next_row;
    uint64_t least_size; /* the fewest bytes that can hold so many pixels */
    tl_image whole;      /* where no row is finished until all are */
    void *state;         /* the format's own, for free() */
};

extern const tl_picture_format tl_png_format, tl_jpeg_format, tl_aseprite_format;

/* These set the error, and give false. */
bool tl_picture_cut_short(const tl_decoder *d);
bool tl_picture_damaged(const tl_decoder *d, const char *how);

/* For an input that no format claims: an error that says what it is instead. */
void tl_not_a_picture(tl_context *ctx, const tl_input *input);

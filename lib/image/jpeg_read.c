/* Reads JPEG files through libjpeg-turbo. As in Tiled, EXIF orientation and profiles are ignored.
 */
#include "image/format.h"
#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>
/* This needs the settings that jpeglib.h brings. */
#include <jerror.h>

enum { MAX_SCANS = 256 /* each is a pass over the whole picture; encoders write about ten */ };

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
} jpeg_state;

static void on_error(j_common_ptr jpeg)
{
    const tl_decoder *d = jpeg->client_data;
    int code = jpeg->err->msg_code;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    if (code == JERR_OUT_OF_MEMORY)
        (void)tl_no_memory(d->ctx);
    else if (code == JWRN_JPEG_EOF)
        tl_picture_cut_short(d);
    else if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED ||
             code == JERR_CONVERSION_NOTIMPL || code == JERR_IMAGE_TOO_BIG)
        tl_set_error(d->ctx, TL_INVALID, tl_in(d->input->name),
                     "this kind of JPEG cannot be read (%s); export it as PNG", message);
    else
        tl_picture_damaged(d, message);
    longjmp(((jpeg_state *)d->state)->escape, 1);
}

/* After most warnings the library would make up pixels. These few leave them whole. */
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL)
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg)
{
    const tl_decoder *d = jpeg->client_data;
    jpeg_state *state = d->state;
    if (state->jpeg.input_scan_number <= MAX_SCANS)
        return;
    tl_set_error(d->ctx, TL_INVALID, tl_in(d->input->name),
                 "the JPEG has more than %d scans; export it again, or as PNG", MAX_SCANS);
    longjmp(state->escape, 1);
}

static bool measure(tl_decoder *d)
{
    if (!(d->state = tl_alloc(d->ctx, 1, sizeof(jpeg_state))))
        return false;
    jpeg_state *state = d->state;
    j_decompress_ptr jpeg = &state->jpeg;
    jpeg->client_data = d;
    jpeg->err = jpeg_std_error(&state->errors);
    state->errors.error_exit = on_error;
    state->errors.emit_message = on_message;
    state->progress.progress_monitor = on_progress;
    if (setjmp(state->escape))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &state->progress;
    jpeg_mem_src(jpeg, d->input->bytes, (unsigned long)d->input->size);
    jpeg_read_header(jpeg, TRUE);
    d->width = jpeg->image_width;
    d->height = jpeg->image_height;
    d->least_size = (uint64_t)d->width * d->height / DCTSIZE2 / 8; /* a bit for each block */
    return true;
}

static bool start(tl_decoder *d)
{
    jpeg_state *state = d->state;
    j_decompress_ptr jpeg = &state->jpeg;
    if (setjmp(state->escape))
        return false;
    /* The library allocates by itself: with several scans, room for every coefficient. */
    size_t held = (size_t)d->width * d->height * (size_t)jpeg->num_components * sizeof(JCOEF);
    if (jpeg_has_multiple_scans(jpeg) && d->ctx->may_allocate &&
        !d->ctx->may_allocate(d->ctx->user, held))
        return tl_no_memory(d->ctx);
    if (jpeg->out_color_space != JCS_CMYK)
        jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    return true;
}

/* The inks are taken as Photoshop stores them, with 255 for none. */
static void mix_inks(tl_color *row, uint32_t width)
{
    for (uint32_t x = 0; x < width; x++) {
        tl_color c = row[x];
        row[x] = (tl_color){(uint8_t)(c.r * c.a / 255), (uint8_t)(c.g * c.a / 255),
                            (uint8_t)(c.b * c.a / 255), 255};
    }
}

static bool read_row(tl_decoder *d, tl_color *row)
{
    jpeg_state *state = d->state;
    if (setjmp(state->escape))
        return false;
    jpeg_read_scanlines(&state->jpeg, &(JSAMPROW){(JSAMPROW)row}, 1);
    if (state->jpeg.out_color_space == JCS_CMYK)
        mix_inks(row, d->width);
    if (d->next_row == d->height)
        jpeg_finish_decompress(&state->jpeg);
    return true;
}

static void close_jpeg(tl_decoder *d)
{
    jpeg_state *state = d->state;
    jpeg_destroy_decompress(&state->jpeg);
}

const tl_picture_format tl_jpeg_format = {.name = "JPEG",
                                          .signature = "\xFF\xD8\xFF",
                                          .measure = measure,
                                          .start = start,
                                          .row = read_row,
                                          .close = close_jpeg};

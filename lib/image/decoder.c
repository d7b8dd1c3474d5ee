/* Chooses a picture's format by its signature, and does what all formats share. */
#include "image/format.h"

static const tl_picture_format *const formats[] = {&tl_png_format, &tl_jpeg_format,
                                                   &tl_aseprite_format, NULL};

/* A file that ends inside a signature counts as of that format, and so as cut short. */
static const tl_picture_format *format_of(const tl_input *input)
{
    for (size_t i = 0; formats[i]; i++) {
        size_t at = formats[i]->signature_at;
        const char *signature = formats[i]->signature;
        if (input->size > at &&
            !memcmp(input->bytes + at, signature, TL_MIN(strlen(signature), input->size - at)))
            return formats[i];
    }
    return NULL;
}

static bool check_size(const tl_decoder *d)
{
    uint64_t area = (uint64_t)d->width * d->height;
    tl_place place = tl_in(d->input->name);
    if (!area || d->width > TL_MAX_SIDE || d->height > TL_MAX_SIDE || area > TL_MAX_AREA)
        return tl_fail(d->ctx, place,
                       "the picture is %ux%u; the limit is %d a side and 32768x32768 in all",
                       d->width, d->height, TL_MAX_SIDE);
    return d->input->size >= d->least_size ||
           tl_fail(d->ctx, place,
                   "the %s is too short to hold %ux%u pixels; copy or export it again",
                   d->format->name, d->width, d->height);
}

/* Leaves a decoder that knows the picture's size and has not started, for `release` either way. */
static bool measure(tl_context *ctx, const tl_input *input, tl_decoder *d)
{
    *d = (tl_decoder){.ctx = ctx, .input = input, .format = format_of(input)};
    if (d->format)
        return d->format->measure(d) && check_size(d);
    tl_not_a_picture(ctx, input);
    return false;
}

static void release(tl_decoder *d)
{
    if (d->state)
        d->format->close(d);
    free(d->state);
    tl_image_free(&d->whole);
}

bool tl_picture_size(tl_context *ctx, const tl_input *input, uint32_t *width, uint32_t *height)
{
    tl_decoder d;
    bool ok = measure(ctx, input, &d);
    *width = d.width;
    *height = d.height;
    release(&d);
    return ok;
}

/* Fills only the head of `input->bytes`. False, without an error, if that will not do. */
static bool read_head(const char *path, tl_input *input)
{
    tl_entry entry = tl_is_stdio(path) ? (tl_entry){0} : tl_sys_entry(path);
    tl_handle file = TL_NO_HANDLE;
    size_t got = 0;
    if (entry.kind != TL_FILE_ENTRY || tl_sys_open(path, &file))
        return false;
    bool whole = !tl_sys_read(file, input->bytes, TL_PICTURE_HEAD, &got) && got == TL_PICTURE_HEAD;
    tl_sys_close(file);
    input->size = (size_t)entry.size;
    const tl_picture_format *format = whole ? format_of(input) : NULL;
    return format && format->measured_by_head;
}

bool tl_picture_file_size(tl_context *ctx, const char *path, uint32_t *width, uint32_t *height)
{
    uint8_t bytes[TL_PICTURE_HEAD];
    tl_input head = {.name = path, .bytes = bytes};
    if (read_head(path, &head))
        return tl_depend(ctx, path) && tl_picture_size(ctx, &head, width, height);
    TL_OWNED(tl_input) whole = {0};
    return tl_input_open(ctx, path, &whole) && tl_picture_size(ctx, &whole, width, height);
}

bool tl_picture_frames(tl_context *ctx, tl_pool *pool, const tl_input *input, tl_frames *frames)
{
    tl_decoder d;
    *frames = (tl_frames){.count = 1};
    bool ok = measure(ctx, input, &d) && (!d.format->frames || d.format->frames(&d, pool, frames));
    release(&d);
    return ok;
}

tl_decoder *tl_decoder_open(tl_context *ctx, const tl_input *input, uint32_t *width,
                            uint32_t *height)
{
    tl_decoder *d = tl_alloc(ctx, 1, sizeof *d);
    if (!d || !measure(ctx, input, d) || !d->format->start(d)) {
        tl_decoder_close(d);
        return NULL;
    }
    *width = d->width;
    *height = d->height;
    return d;
}

bool tl_decoder_row(tl_decoder *decoder, tl_color *row)
{
    uint32_t y = decoder->next_row++;
    if (y >= decoder->height)
        return tl_bad_call(decoder->ctx, "the picture has no more rows");
    if (!decoder->whole.pixels)
        return decoder->format->row(decoder, row);
    memcpy(row, tl_image_at(&decoder->whole, 0, y), decoder->width * sizeof *row);
    return true;
}

void tl_decoder_hand_over(tl_decoder *decoder, tl_context *ctx)
{
    decoder->ctx = ctx;
}

void tl_decoder_close(tl_decoder *decoder)
{
    if (decoder)
        release(decoder);
    free(decoder);
}

static bool take_image(tl_decoder *d, tl_image *image)
{
    if (d->whole.pixels) {
        *image = d->whole;
        d->whole = (tl_image){0};
        return true;
    }
    bool ok = tl_image_new(d->ctx, d->width, d->height, image);
    for (uint32_t y = 0; ok && y < d->height; y++)
        ok = tl_decoder_row(d, tl_image_at(image, 0, y));
    if (!ok)
        tl_image_free(image);
    return ok;
}

bool tl_picture_decode_frame(tl_context *ctx, const tl_input *input, uint32_t frame,
                             tl_image *image)
{
    tl_decoder d;
    *image = (tl_image){0};
    bool ok = measure(ctx, input, &d) &&
              (!frame || d.format->frames || tl_bad_call(ctx, "the picture has only one frame"));
    d.frame = frame;
    ok = ok && d.format->start(&d) && take_image(&d, image);
    release(&d);
    return ok;
}

bool tl_picture_decode(tl_context *ctx, const tl_input *input, tl_image *image)
{
    return tl_picture_decode_frame(ctx, input, 0, image);
}

bool tl_image_load(tl_context *ctx, const char *path, tl_image *image)
{
    TL_OWNED(tl_input) input = {0};
    *image = (tl_image){0};
    return tl_input_open(ctx, path, &input) && tl_picture_decode(ctx, &input, image);
}

bool tl_has_picture_name(const char *path)
{
    static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".ase", ".aseprite", NULL};
    return tl_find_word(tl_path_extension(path), extensions) >= 0;
}

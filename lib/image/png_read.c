#include "base/deflate.h"
#include "image/decoder.h"
#include <png.h>

enum { HEADER_BYTES = 33 };

struct tl_decoder {
    tl_context *ctx;
    const tl_input *input;
    size_t offset;
    png_structp png;
    png_infop info;
    uint32_t width, height, next_row;
    tl_image whole; /* an interlaced file has no finished row until its last pass */
    bool out_of_memory;
};

static const char *other_picture_format(const tl_input *input)
{
    static const char *const signatures[][2] = {
        {"\xFF\xD8\xFF", "JPEG"}, {"BM", "BMP"},   {"GIF8", "GIF"},     {"RIFF", "WebP"},
        {"II*", "TIFF"},          {"8BPS", "PSD"}, {"gimp xcf", "GIMP"}};
    for (size_t i = 0; i < TL_COUNT(signatures); i++) {
        size_t length = strlen(signatures[i][0]);
        if (input->size >= length && !memcmp(input->bytes, signatures[i][0], length))
            return signatures[i][1];
    }
    return NULL;
}

bool tl_picture_size(tl_context *ctx, const tl_input *input, uint32_t *width, uint32_t *height)
{
    static const uint8_t samples_by_color_type[8] = {1, 1, 3, 1, 2, 1, 4, 1};
    tl_place place = tl_in(input->name);
    const char *other = other_picture_format(input);
    if (other)
        return tl_fail(ctx, place, "this is a %s picture, not a PNG; export it as PNG", other);
    if (!input->size)
        return tl_fail(ctx, place, "the input is empty; give a PNG picture");
    if (png_sig_cmp(input->bytes, 0, TL_MIN(input->size, 8)))
        return tl_fail(ctx, place, "this is not a PNG picture; export it as PNG");
    if (input->size < HEADER_BYTES || memcmp(input->bytes + 12, "IHDR", 4) != 0)
        return tl_fail(ctx, place, "the PNG is cut short or damaged; export it again");
    *width = png_get_uint_32(input->bytes + 16);
    *height = png_get_uint_32(input->bytes + 20);
    uint64_t area = (uint64_t)*width * *height;
    if (!area || *width > TL_MAX_SIDE || *height > TL_MAX_SIDE || area > TL_MAX_AREA)
        return tl_fail(ctx, place,
                       "the picture is %ux%u; the limit is %d a side and 32768x32768 in all",
                       *width, *height, TL_MAX_SIDE);
    uint64_t bits = area * input->bytes[24] * samples_by_color_type[input->bytes[25] % 8];
    if (bits / 8 / TL_BEST_DEFLATE_RATIO > input->size)
        return tl_fail(ctx, place, "the PNG is too short to hold %ux%u pixels; export it again",
                       *width, *height);
    return true;
}

bool tl_picture_file_size(tl_context *ctx, const char *path, uint32_t *width, uint32_t *height)
{
    tl_input input;
    if (!tl_input_open(ctx, path, &input))
        return false;
    bool ok = tl_picture_size(ctx, &input, width, height);
    tl_input_close(&input);
    return ok;
}

static void on_error(png_structp png, png_const_charp message)
{
    const tl_decoder *reader = png_get_error_ptr(png);
    if (reader->out_of_memory)
        (void)tl_no_memory(reader->ctx);
    else
        tl_set_error(reader->ctx, TL_INVALID, tl_in(reader->input->name),
                     "the PNG is damaged (%s); export it again", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static png_voidp on_allocate(png_structp png, png_alloc_size_t size)
{
    tl_decoder *reader = png_get_mem_ptr(png);
    void *memory = tl_alloc(reader->ctx, size, 1);
    reader->out_of_memory |= !memory;
    return memory;
}

static void on_free(png_structp png, png_voidp memory)
{
    (void)png;
    free(memory);
}

static void on_read(png_structp png, png_bytep to, size_t size)
{
    tl_decoder *reader = png_get_io_ptr(png);
    if (size > reader->input->size - reader->offset)
        png_error(png, "it is cut short");
    memcpy(to, reader->input->bytes + reader->offset, size);
    reader->offset += size;
}

static void read_all_passes(tl_decoder *reader, int passes)
{
    if (!tl_image_new(reader->ctx, reader->width, reader->height, &reader->whole))
        png_longjmp(reader->png, 1);
    while (passes--)
        for (uint32_t y = 0; y < reader->height; y++)
            png_read_row(reader->png, (png_bytep)tl_image_at(&reader->whole, 0, y), NULL);
}

static bool start_decoding(tl_decoder *reader)
{
    png_structp png = reader->png;
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, reader, on_read);
    /* Skips every ancillary chunk but tRNS, so text and profiles are never even inflated. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
#ifdef PNG_IGNORE_ADLER32
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON); /* the chunks' CRCs cover the same */
#endif
    png_read_info(png, reader->info);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, reader->info);
    if (passes > 1)
        read_all_passes(reader, passes);
    return true;
}

tl_decoder *tl_decoder_open(tl_context *ctx, const tl_input *input, uint32_t *width,
                            uint32_t *height)
{
    tl_decoder *reader =
        tl_picture_size(ctx, input, width, height) ? tl_alloc(ctx, 1, sizeof *reader) : NULL;
    if (!reader)
        return NULL;
    *reader = (tl_decoder){.ctx = ctx, .input = input, .width = *width, .height = *height};
    reader->png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, reader, on_error, on_warning,
                                           reader, on_allocate, on_free);
    reader->info = reader->png ? png_create_info_struct(reader->png) : NULL;
    if (reader->info ? start_decoding(reader) : tl_no_memory(ctx))
        return reader;
    tl_decoder_close(reader);
    return NULL;
}

bool tl_decoder_row(tl_decoder *reader, tl_color *row)
{
    if (setjmp(png_jmpbuf(reader->png)))
        return false;
    if (reader->whole.pixels)
        memcpy(row, tl_image_at(&reader->whole, 0, reader->next_row), reader->width * sizeof *row);
    else
        png_read_row(reader->png, (png_bytep)row, NULL);
    if (++reader->next_row == reader->height)
        png_read_end(reader->png, NULL);
    /* libpng shrugs off some failed allocations, at the price of a chunk such as tRNS. */
    return !reader->out_of_memory || tl_no_memory(reader->ctx);
}

void tl_decoder_hand_over(tl_decoder *reader, tl_context *ctx)
{
    reader->ctx = ctx;
}

void tl_decoder_close(tl_decoder *reader)
{
    if (!reader)
        return;
    png_destroy_read_struct(&reader->png, &reader->info, NULL);
    tl_image_free(&reader->whole);
    free(reader);
}

bool tl_picture_decode(tl_context *ctx, const tl_input *input, tl_image *image)
{
    uint32_t width = 0;
    uint32_t height = 0;
    *image = (tl_image){0};
    tl_decoder *reader = tl_decoder_open(ctx, input, &width, &height);
    bool ok = reader && tl_image_new(ctx, width, height, image);
    for (uint32_t y = 0; ok && y < height; y++)
        ok = tl_decoder_row(reader, tl_image_at(image, 0, y));
    tl_decoder_close(reader);
    if (!ok)
        tl_image_free(image);
    return ok;
}

bool tl_image_load(tl_context *ctx, const char *path, tl_image *image)
{
    tl_input input;
    *image = (tl_image){0};
    if (!tl_input_open(ctx, path, &input))
        return false;
    bool ok = tl_picture_decode(ctx, &input, image);
    tl_input_close(&input);
    return ok;
}

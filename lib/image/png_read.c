/* Reads PNG files through libpng, which leaves the rows of the commonest kinds to png_rows.c. */
#include "base/deflate.h"
#include "image/png_rows.h"

enum { SIGNATURE_BYTES = 8, HEADER_BYTES = 33, ANCILLARY = 0x20 };

typedef struct {
    size_t offset;
    png_structp png;
    png_infop info;
    tl_png_rows *rows; /* NULL if libpng decodes them */
    bool out_of_memory;
} png_state;

static bool measure(tl_decoder *d)
{
    static const uint8_t samples_by_color_type[8] = {1, 1, 3, 1, 2, 1, 4, 1};
    const uint8_t *bytes = d->input->bytes;
    if (d->input->size < HEADER_BYTES)
        return tl_picture_cut_short(d);
    if (png_sig_cmp(bytes, 0, SIGNATURE_BYTES))
        return tl_fail(d->ctx, tl_in(d->input->name),
                       "the PNG is damaged: its line ends were changed as if it were text; copy "
                       "it again, and for Git put `*.png binary` in .gitattributes");
    if (!memcmp(bytes + 12, "CgBI", 4))
        return tl_fail(d->ctx, tl_in(d->input->name),
                       "this is Xcode's own variant of PNG, from an app bundle; use the original");
    if (memcmp(bytes + 12, "IHDR", 4) != 0)
        return tl_picture_damaged(d, "it has no header");
    d->width = png_get_uint_32(bytes + 16);
    d->height = png_get_uint_32(bytes + 20);
    uint64_t bits =
        (uint64_t)d->width * d->height * bytes[24] * samples_by_color_type[bytes[25] % 8];
    d->least_size = bits / 8 / TL_BEST_DEFLATE_RATIO;
    return true;
}

/* Goes by the checksum too, so that damage to the name does not lose the transparency. */
static bool is_transparency(const uint8_t *chunk, uint32_t size)
{
    uint8_t renamed[4 + PNG_MAX_PALETTE_LENGTH] = "tRNS";
    if (size > PNG_MAX_PALETTE_LENGTH)
        return false;
    memcpy(renamed + 4, chunk + 8, size);
    return !memcmp(chunk + 4, renamed, 4) ||
           tl_crc32(renamed, size + 4) == png_get_uint_32(chunk + 8 + size);
}

/* Done first, so that a file is sound or not however few of its rows are wanted. */
static bool check_chunks(const tl_decoder *d)
{
    const uint8_t *chunk = d->input->bytes + SIGNATURE_BYTES;
    for (size_t left = d->input->size - SIGNATURE_BYTES; left >= TL_CHUNK_FRAME;) {
        size_t size = png_get_uint_32(chunk);
        if (size > left - TL_CHUNK_FRAME)
            break;
        bool used = !(chunk[4] & ANCILLARY) || is_transparency(chunk, (uint32_t)size);
        if (used && tl_crc32(chunk + 4, size + 4) != png_get_uint_32(chunk + 8 + size)) {
            char how[64];
            snprintf(how, sizeof how, "%.4s at byte %zu has a wrong checksum", chunk + 4,
                     d->input->size - left);
            return tl_picture_damaged(d, how);
        }
        if (!memcmp(chunk + 4, "IEND", 4))
            return true;
        chunk += size + TL_CHUNK_FRAME;
        left -= size + TL_CHUNK_FRAME;
    }
    const uint8_t *last = d->input->bytes + d->input->size - 8;
    return memcmp(last, "IEND", 4) != 0 ? tl_picture_cut_short(d)
                                        : tl_picture_damaged(d, "a chunk has a wrong length");
}

static void on_error(png_structp png, png_const_charp message)
{
    const tl_decoder *d = png_get_error_ptr(png);
    const png_state *state = d->state;
    (void)(state->out_of_memory ? tl_no_memory(d->ctx) : tl_picture_damaged(d, message));
    png_longjmp(png, 1);
}

static void on_warning(TL_UNUSED png_structp png, TL_UNUSED png_const_charp message)
{
}

static png_voidp on_allocate(png_structp png, png_alloc_size_t size)
{
    const tl_decoder *d = png_get_mem_ptr(png);
    png_state *state = d->state;
    void *memory = tl_alloc(d->ctx, size, 1);
    state->out_of_memory |= !memory;
    return memory;
}

static void on_free(TL_UNUSED png_structp png, png_voidp memory)
{
    free(memory);
}

static void on_read(png_structp png, png_bytep to, size_t size)
{
    const tl_decoder *d = png_get_io_ptr(png);
    png_state *state = d->state;
    if (size > d->input->size - state->offset)
        png_error(png, "it is cut short");
    memcpy(to, d->input->bytes + state->offset, size);
    state->offset += size;
}

static bool start_rows(tl_decoder *d, png_state *state)
{
    png_structp png = state->png;
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, d, on_read);
    /* Skips every ancillary chunk but tRNS, so text and profiles are never even inflated. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_chunk_malloc_max(png, 0);
    png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE); /* check_chunks has done it */
#ifdef PNG_IGNORE_ADLER32
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON); /* the chunks' CRCs cover the same */
#endif
    png_read_info(png, state->info);
#ifdef TL_HAVE_ISAL
    /* libpng has read as far as the first IDAT's name. */
    if (!tl_png_rows_open(d, png, state->info, d->input->bytes + state->offset - 8, &state->rows))
        return false;
    if (state->rows)
        return true;
#endif
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, state->info);
    if (passes == 1)
        return true;
    if (!tl_image_new(d->ctx, d->width, d->height, &d->whole))
        return false;
    while (passes--)
        for (uint32_t y = 0; y < d->height; y++)
            png_read_row(png, (png_bytep)tl_image_at(&d->whole, 0, y), NULL);
    return true;
}

static bool start(tl_decoder *d)
{
    png_state *state = d->state = check_chunks(d) ? tl_alloc(d->ctx, 1, sizeof *state) : NULL;
    if (!state)
        return false;
    state->png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, d, on_error, on_warning, d,
                                          on_allocate, on_free);
    state->info = state->png ? png_create_info_struct(state->png) : NULL;
    if (state->info && !start_rows(d, state))
        return false;
    /* libpng shrugs off some failed allocations, at the price of a chunk such as tRNS. */
    return (state->info && !state->out_of_memory) || tl_no_memory(d->ctx);
}

static bool read_row(tl_decoder *d, tl_color *row)
{
    png_state *state = d->state;
#ifdef TL_HAVE_ISAL
    if (state->rows)
        return tl_png_rows_next(d, state->rows, row);
#endif
    if (setjmp(png_jmpbuf(state->png)))
        return false;
    png_read_row(state->png, (png_bytep)row, NULL);
    return true;
}

static void close_png(tl_decoder *d)
{
    png_state *state = d->state;
    png_destroy_read_struct(&state->png, &state->info, NULL);
    free(state->rows);
}

const tl_picture_format tl_png_format = {.name = "PNG",
                                         .signature = "\x89PNG",
                                         .measured_by_head = true,
                                         .measure = measure,
                                         .start = start,
                                         .row = read_row,
                                         .close = close_png};

/* Inflates a PNG's rows with ISA-L and undoes their filters. Most of libpng's time goes to zlib,
 * which copies the long runs of a sheet's empty parts byte by byte. */
#include "image/png_rows.h"

#ifdef TL_HAVE_ISAL
#include "base/deflate.h"
#include <isa-l/igzip_lib.h>

enum { MARGIN = 16 }; /* before and after a row: its filter byte, and room to read whole words */

struct tl_png_rows {
    struct inflate_state stream;
    const uint8_t *chunk; /* the next to feed it */
    uint32_t to_skip;     /* of zlib's header, which may span chunks */
    unsigned channels;
    tl_color palette[PNG_MAX_PALETTE_LENGTH];
    uint8_t *above, *current, bytes[];
};

static void copy_palette(png_structp png, png_infop info, tl_color *palette)
{
    png_colorp colors = NULL;
    png_bytep alphas = NULL;
    int color_count = 0;
    int alpha_count = 0;
    png_get_PLTE(png, info, &colors, &color_count);
    png_get_tRNS(png, info, &alphas, &alpha_count, NULL);
    for (int i = 0; i < PNG_MAX_PALETTE_LENGTH; i++) {
        png_color c = i < color_count ? colors[i] : (png_color){0};
        palette[i] = (tl_color){c.red, c.green, c.blue, i < alpha_count ? alphas[i] : 255};
    }
}

bool tl_png_rows_open(const tl_decoder *d, png_structp png, png_infop info, const uint8_t *chunk,
                      tl_png_rows **rows)
{
    int type = png_get_color_type(png, info);
    if (png_get_bit_depth(png, info) != 8 || png_get_interlace_type(png, info) ||
        !(type & PNG_COLOR_MASK_COLOR) ||
        (type == PNG_COLOR_TYPE_RGB && png_get_valid(png, info, PNG_INFO_tRNS)))
        return true;
    size_t stride = png_get_rowbytes(png, info) + MARGIN;
    tl_png_rows *r = *rows = tl_alloc(d->ctx, 1, sizeof *r + 2 * stride + MARGIN);
    if (!r)
        return false;
    isal_inflate_init(&r->stream);
    r->chunk = chunk;
    r->to_skip = TL_ZLIB_HEAD;
    r->channels = png_get_channels(png, info);
    r->above = r->bytes + MARGIN;
    r->current = r->above + stride;
    if (type == PNG_COLOR_TYPE_PALETTE)
        copy_palette(png, info, r->palette);
    return true;
}

static bool inflate_row(const tl_decoder *d, tl_png_rows *r, uint8_t *to, size_t size)
{
    struct inflate_state *stream = &r->stream;
    stream->next_out = to;
    stream->avail_out = (uint32_t)size;
    for (;;) {
        if (stream->next_in && isal_inflate(stream) != ISAL_DECOMP_OK)
            return tl_picture_damaged(d, "its pixels cannot be inflated");
        if (!stream->avail_out)
            return true;
        if (stream->avail_in || memcmp(r->chunk + 4, "IDAT", 4) != 0)
            return tl_picture_damaged(d, "it has too few pixels");
        uint32_t length = png_get_uint_32(r->chunk);
        uint32_t skipped = TL_MIN(r->to_skip, length);
        stream->next_in = (uint8_t *)r->chunk + 8 + skipped;
        stream->avail_in = length - skipped;
        r->to_skip -= skipped;
        r->chunk += (size_t)length + TL_CHUNK_FRAME;
    }
}

/* Whichever of the three is nearest to left + above - corner; ties go in this order. */
static inline uint8_t paeth(uint8_t left, uint8_t above, uint8_t corner)
{
    int to_left = abs(above - corner);
    int to_above = abs(left - corner);
    int to_corner = abs(above - corner + left - corner);
    int other = to_corner < to_above ? corner : above;
    return (uint8_t)(TL_MIN(to_above, to_corner) < to_left ? other : left);
}

/* Adds each of four bytes to its like. */
static inline uint32_t add_bytes(uint32_t a, uint32_t b)
{
    return ((a & 0x7F7F7F7F) + (b & 0x7F7F7F7F)) ^ ((a ^ b) & 0x80808080);
}

static inline uint32_t predict(unsigned filter, uint32_t left, uint32_t above, uint32_t corner)
{
    if (filter == PNG_FILTER_VALUE_AVG)
        return (left & above) + (((left ^ above) & 0xFEFEFEFE) >> 1);
    /* In flat art, and in empty space, Paeth's choice is mostly plain for the whole pixel. */
    if (filter == PNG_FILTER_VALUE_SUB || above == corner)
        return left;
    if (left == corner)
        return above;
    uint32_t guess = 0;
#pragma GCC unroll 4
    for (unsigned shift = 0; shift < 32; shift += 8)
        guess |= (uint32_t)paeth((uint8_t)(left >> shift), (uint8_t)(above >> shift),
                                 (uint8_t)(corner >> shift))
                 << shift;
    return guess;
}

/* Works on a pixel at a time, as one word. Inlined for each number of channels. */
__attribute__((always_inline)) static inline void
unfilter_pixels(unsigned filter, uint8_t *row, const uint8_t *upper, size_t size, size_t channels)
{
    uint32_t left = 0;
    uint32_t corner = 0;
    for (size_t i = 0; i < size; i += channels) {
        uint32_t stored;
        uint32_t above;
        memcpy(&stored, row + i, 4);
        memcpy(&above, upper + i, 4);
        left = add_bytes(stored, predict(filter, left, above, corner));
        memcpy(row + i, &left, channels);
        corner = above;
    }
}

TL_VECTORIZED static void unfilter(unsigned filter, uint8_t *restrict row,
                                   const uint8_t *restrict upper, size_t size, unsigned channels)
{
    if (filter == PNG_FILTER_VALUE_UP) {
        for (size_t i = 0; i < size; i++)
            row[i] += upper[i];
    } else if (channels == 4) {
        unfilter_pixels(filter, row, upper, size, 4);
    } else if (channels == 3) {
        unfilter_pixels(filter, row, upper, size, 3);
    } else {
        unfilter_pixels(filter, row, upper, size, 1);
    }
}

bool tl_png_rows_next(const tl_decoder *d, tl_png_rows *rows, tl_color *row)
{
    uint8_t *bytes = rows->current;
    size_t width = d->width;
    size_t size = width * rows->channels;
    if (!inflate_row(d, rows, bytes - 1, size + 1))
        return false;
    if (bytes[-1] >= PNG_FILTER_VALUE_LAST)
        return tl_picture_damaged(d, "a row has an unknown filter");
    if (bytes[-1] != PNG_FILTER_VALUE_NONE)
        unfilter(bytes[-1], bytes, rows->above, size, rows->channels);
    rows->current = rows->above;
    rows->above = bytes;
    if (rows->channels == 4) {
        memcpy(row, bytes, size);
    } else if (rows->channels == 3) {
        for (size_t x = 0; x < width; x++)
            tl_pixel_set(&row[x], tl_pixel_get((const tl_color *)(bytes + 3 * x)) | 0xFF000000);
    } else {
        for (size_t x = 0; x < width; x++)
            row[x] = rows->palette[bytes[x]];
    }
    return true;
}
#endif

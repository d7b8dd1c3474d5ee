/* Draws and deflates a PNG in bands, in parallel, and writes them in order. */
#include "base/parallel.h"
#include "image/png_parts.h"

enum {
    PIECE_BYTES = 1600 << 10, /* drawn and deflated at a time, so as to stay in the core's cache */
    MAX_BAND_BYTES = 8 << 20,
    CHUNK_HEAD = 8,
    SEQUENCE_BYTES = 4
};

typedef struct {
    tl_buffer chunk; /* a whole IDAT or fdAT; empty if the band repeats the one before */
    uint32_t adler;
} band;

typedef struct {
    tl_deflater deflater;
    uint8_t *rows;
} scratch;

typedef struct {
    const tl_png_source *source;
    tl_output *out;
    uint32_t *sequence; /* NULL for IDAT */
    size_t stride, ring;
    uint32_t band_rows, piece_rows, adler;
    scratch *scratches;
    band *bands;
    band last;
} encoder;

/* Fills in the length and checksum around `size` bytes of data. */
static void seal_chunk(uint8_t *chunk, const char type[4], size_t size)
{
    tl_store32_big(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    tl_store32_big(chunk + CHUNK_HEAD + size, tl_crc32(chunk + 4, size + 4));
}

void tl_png_put_chunk(tl_output *out, const char type[4], const uint8_t *data, size_t size)
{
    uint8_t chunk[CHUNK_HEAD + 3 * TL_PALETTE_SIZE + 4];
    if (size)
        memcpy(chunk + CHUNK_HEAD, data, size);
    seal_chunk(chunk, type, size);
    tl_put(out, chunk, CHUNK_HEAD + size + 4);
}

/* zlib's head or tail, in a chunk of its own. */
static void put_framing(const encoder *e, const uint8_t *bytes, size_t size)
{
    uint8_t data[SEQUENCE_BYTES + TL_ZLIB_TAIL];
    size_t at = e->sequence ? SEQUENCE_BYTES : 0;
    if (e->sequence)
        tl_store32_big(data, (*e->sequence)++);
    memcpy(data + at, bytes, size);
    tl_png_put_chunk(e->out, e->sequence ? "fdAT" : "IDAT", data, at + size);
}

static uint32_t rows_in_band(const encoder *e, size_t number)
{
    return TL_MIN(e->band_rows, e->source->height - (uint32_t)number * e->band_rows);
}

static bool encode_band(tl_context *ctx, void *user, unsigned worker, size_t number)
{
    encoder *e = user;
    const tl_png_source *source = e->source;
    scratch *own = &e->scratches[worker];
    band *b = &e->bands[number % e->ring];
    uint32_t top = (uint32_t)number * e->band_rows;
    uint32_t rows = rows_in_band(e, number);
    b->chunk.size = 0;
    b->adler = 1;
    if (number && rows == e->band_rows && source->repeats &&
        source->repeats(source->user, top, rows))
        return true;
    /* Each row's first byte stays 0, for no filter: tiles repeat exactly, which deflate finds. */
    if (!own->rows && !(own->rows = tl_alloc(ctx, e->piece_rows, e->stride)))
        return false;
    own->deflater.level = source->level;
    if (!tl_buffer_grow(ctx, &b->chunk, CHUNK_HEAD + (e->sequence ? SEQUENCE_BYTES : 0)))
        return false;
    bool summed = source->checksum && e->band_rows % source->row_unit == 0;
    for (uint32_t done = 0; done < rows; done += e->piece_rows) {
        tl_rect window = {0, top + done, source->width, TL_MIN(e->piece_rows, rows - done)};
        tl_canvas canvas = {own->rows + 1, e->stride, source->channels, window};
        size_t size = window.height * e->stride;
        if (!source->draw(ctx, source->user, worker, &canvas) ||
            !tl_deflate_piece(ctx, &own->deflater, own->rows, size, &b->chunk))
            return false;
        if (!summed)
            b->adler = tl_adler32(b->adler, own->rows, size);
    }
    if ((summed && !source->checksum(ctx, source->user, worker, top, rows, &b->adler)) ||
        !tl_buffer_grow(ctx, &b->chunk, 4))
        return false;
    if (!e->sequence)
        seal_chunk(b->chunk.data, "IDAT", b->chunk.size - CHUNK_HEAD - 4);
    return true;
}

static bool emit_band(TL_UNUSED tl_context *ctx, void *user, size_t number)
{
    encoder *e = user;
    band *b = &e->bands[number % e->ring];
    if (b->chunk.size) {
        band spare = e->last;
        e->last = *b;
        *b = spare;
    }
    if (e->sequence) { /* a repeated band needs a number of its own, so these are sealed late */
        tl_store32_big((uint8_t *)e->last.chunk.data + CHUNK_HEAD, (*e->sequence)++);
        seal_chunk(e->last.chunk.data, "fdAT", e->last.chunk.size - CHUNK_HEAD - 4);
    }
    tl_put(e->out, e->last.chunk.data, e->last.chunk.size);
    e->adler = tl_adler32_join(e->adler, e->last.adler, rows_in_band(e, number) * e->stride);
    return tl_output_ok(e->out);
}

static void plan_bands(encoder *e)
{
    const tl_png_source *source = e->source;
    uint32_t piece =
        (uint32_t)TL_MAX((source->piece_bytes ? source->piece_bytes : PIECE_BYTES) / e->stride, 1);
    uint32_t unit = source->row_unit;
    if (!unit || unit * e->stride > MAX_BAND_BYTES)
        unit = piece;
    e->band_rows = TL_MIN(TL_MAX(piece / unit, 1) * unit, source->height);
    e->piece_rows = tl_ceil_div(e->band_rows, tl_ceil_div(e->band_rows, piece));
}

static bool write_bands(tl_context *ctx, encoder *e)
{
    size_t count = tl_ceil_div(e->source->height, e->band_rows);
    unsigned workers = tl_worker_count(ctx, TL_MIN(count, e->source->workers));
    e->ring = (size_t)workers * TL_SLOTS_PER_WORKER;
    e->scratches = tl_alloc(ctx, workers, sizeof *e->scratches);
    e->bands = tl_alloc(ctx, e->ring, sizeof *e->bands);
    bool ok = e->scratches && e->bands &&
              tl_run_tasks(ctx, &(tl_tasks){count, workers, e, encode_band, emit_band});
    for (unsigned i = 0; e->scratches && i < workers; i++) {
        tl_deflater_free(&e->scratches[i].deflater);
        free(e->scratches[i].rows);
    }
    for (size_t i = 0; e->bands && i < e->ring; i++)
        tl_buffer_free(&e->bands[i].chunk);
    tl_buffer_free(&e->last.chunk);
    free(e->scratches);
    free(e->bands);
    return ok;
}

bool tl_png_put_pixels(tl_context *ctx, const tl_png_source *source, uint32_t *sequence,
                       tl_output *out)
{
    encoder e = {.source = source,
                 .out = out,
                 .sequence = sequence,
                 .stride = (size_t)source->width * source->channels + 1,
                 .adler = 1};
    plan_bands(&e);
    uint8_t framing[TL_ZLIB_TAIL];
    tl_zlib_head(framing);
    put_framing(&e, framing, TL_ZLIB_HEAD);
    if (!write_bands(ctx, &e))
        return false;
    tl_zlib_tail(framing, e.adler);
    put_framing(&e, framing, TL_ZLIB_TAIL);
    return true;
}

static void put_palette(const tl_color_table *palette, tl_output *out)
{
    uint8_t data[3 * TL_PALETTE_SIZE];
    tl_pack_pixels(data, palette->colors, palette->count, 3);
    tl_png_put_chunk(out, "PLTE", data, 3 * (size_t)palette->count);
    size_t listed = 0; /* those after the last listed are opaque */
    for (size_t i = 0; i < palette->count; i++)
        if ((data[i] = palette->colors[i].a) != 255)
            listed = i + 1;
    if (listed)
        tl_png_put_chunk(out, "tRNS", data, listed);
}

bool tl_png_put_head(tl_context *ctx, const tl_png_source *source, tl_output *out)
{
    static const uint8_t color_types[] = {[1] = 3, [3] = 2, [4] = 6};
    if (!source->width || !source->height)
        return tl_bad_call(ctx, "a PNG needs at least one pixel");
    if (source->channels == 1 && !(source->palette && source->palette->count))
        return tl_bad_call(ctx, "an indexed PNG needs a palette");
    uint8_t header[13] = {[8] = 8, [9] = color_types[source->channels]};
    tl_store32_big(header, source->width);
    tl_store32_big(header + 4, source->height);
    tl_puts(out, "\x89PNG\r\n\x1A\n");
    tl_png_put_chunk(out, "IHDR", header, sizeof header);
    if (source->channels == 1)
        put_palette(source->palette, out);
    return true;
}

bool tl_png_write(tl_context *ctx, const tl_png_source *source, tl_output *out)
{
    if (!tl_png_put_head(ctx, source, out) || !tl_png_put_pixels(ctx, source, NULL, out))
        return false;
    tl_png_put_chunk(out, "IEND", NULL, 0);
    return true;
}

static bool copy_rows(TL_UNUSED tl_context *ctx, void *user, TL_UNUSED unsigned worker,
                      const tl_canvas *canvas)
{
    const tl_canvas *from = user;
    for (size_t row = 0; row < canvas->window.height; row++)
        memcpy(canvas->bytes + row * canvas->stride,
               from->bytes + (canvas->window.y + row) * from->stride,
               (size_t)canvas->window.width * canvas->channels);
    return true;
}

bool tl_png_write_indexed(tl_context *ctx, const tl_canvas *canvas, const tl_color_table *palette,
                          tl_deflate_level level, tl_output *out)
{
    tl_canvas from = *canvas;
    tl_png_source source = {.width = canvas->window.width,
                            .height = canvas->window.height,
                            .channels = canvas->channels,
                            .palette = palette,
                            .level = level,
                            .workers = TL_MAX_JOBS,
                            .user = &from,
                            .draw = copy_rows};
    return tl_png_write(ctx, &source, out);
}

bool tl_png_write_canvas(tl_context *ctx, const tl_canvas *canvas, tl_deflate_level level,
                         tl_output *out)
{
    return tl_png_write_indexed(ctx, canvas, NULL, level, out);
}

bool tl_image_write(tl_context *ctx, const tl_image *image, tl_output *out)
{
    tl_canvas canvas = {(uint8_t *)image->pixels, image->width * sizeof(tl_color), 4,
                        (tl_rect){0, 0, image->width, image->height}};
    return tl_png_write_canvas(ctx, &canvas, TL_DEFLATE_PORTABLE, out);
}

bool tl_image_save(tl_context *ctx, const tl_image *image, const char *path)
{
    tl_output *out = tl_output_open(ctx, path);
    return out && tl_output_close(out, tl_image_write(ctx, image, out));
}

/* Data in the page: script elements that hold base64 of zlib. */
#include "page/page.h"

enum { PIECE_BYTES = 1 << 20, MOST_NUMBER_BYTES = 5 };

static void flush(tl_parcel_writer *w)
{
    w->failed = w->failed || !tl_packed_put(w->ctx, &w->packed, w->waiting.data, w->waiting.size);
    w->waiting.size = 0;
}

void tl_parcel_begin(tl_parcel_writer *w, const char *name)
{
    tl_printf(w->out, "<script type=\"application/octet-stream\" data-parcel=\"%s\">", name);
    tl_packed_begin(&w->packed, w->out);
}

void tl_parcel_bytes(tl_parcel_writer *w, const void *bytes, size_t size)
{
    w->failed = w->failed || !tl_buffer_add(w->ctx, &w->waiting, bytes, size);
    if (w->waiting.size >= PIECE_BYTES)
        flush(w);
}

void tl_parcel_numbers(tl_parcel_writer *w, const uint32_t *numbers, size_t count)
{
    enum { AT_ONCE = 256 };
    uint8_t bytes[AT_ONCE * MOST_NUMBER_BYTES];
    for (size_t first = 0; first < count; first += AT_ONCE) {
        uint8_t *end = bytes;
        for (size_t i = first; i < TL_MIN(first + AT_ONCE, count); i++) {
            uint32_t rest = numbers[i];
            for (; rest > 127; rest >>= 7)
                *end++ = (uint8_t)(rest | 128);
            *end++ = (uint8_t)rest;
        }
        tl_parcel_bytes(w, bytes, (size_t)(end - bytes));
    }
}

bool tl_parcel_end(tl_parcel_writer *w)
{
    flush(w);
    tl_packed_end(&w->packed);
    tl_puts(w->out, "</script>\n");
    return !w->failed;
}

bool tl_parcel_from(tl_parcel_writer *w, const char *name, tl_output *memory)
{
    size_t size = 0;
    const uint8_t *bytes = tl_output_bytes(memory, &size);
    if (!bytes)
        return tl_no_memory(w->ctx);
    tl_parcel_begin(w, name);
    return tl_packed_put(w->ctx, &w->packed, bytes, size) && tl_parcel_end(w);
}

static bool put_runs(tl_context *ctx, void *writer, TL_UNUSED uint32_t y, tl_buffer *runs,
                     const uint32_t *numbers)
{
    tl_parcel_writer *w = writer;
    uint32_t *words = runs->data; /* which never overtake the runs */
    size_t count = 0;
    for (size_t i = 0; i < TL_ITEMS(*runs, tl_band_run); i++) {
        tl_band_run run = TL_ITEM(*runs, tl_band_run, i);
        words[count] = 2 * numbers[run.number] + (run.length > 1);
        words[count + 1] = run.length;
        count += run.length > 1 ? 2 : 1;
    }
    tl_context *own = w->ctx;
    w->ctx = ctx;
    tl_parcel_numbers(w, words, count);
    w->ctx = own;
    return !w->failed;
}

bool tl_parcel_grid(tl_parcel_writer *w, const tl_banded_grid *grid)
{
    return tl_scan_bands(w->ctx, grid, put_runs, w);
}

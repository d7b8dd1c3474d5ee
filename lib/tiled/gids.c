/* Tiled's encodings of cells. No more is ever unpacked than the caller asks for. */
#include "base/base64.h"
#include "base/deflate.h"
#include "tiled/read.h"
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

/* A block of 128 KiB takes at least 4 bytes. */
enum { BEST_ZSTD_RATIO = 32768, ZLIB_OR_GZIP = MAX_WBITS + 32 };

static bool fail(const tl_gids *gids, const char *fault)
{
    return tl_fail(gids->text.ctx, gids->text.place,
                   "layer \"%s\" %s; correct it, or restore the file", gids->layer_name, fault);
}

static bool too_few(const tl_gids *gids)
{
    return fail(gids, "has fewer cells than its size says");
}

static bool open_base64(tl_gids *gids, char *text, const char *compression, uint64_t cells)
{
    uint64_t ratio = 1;
    gids->form = TL_GIDS_PLAIN;
    if (!strcmp(compression, "zlib") || !strcmp(compression, "gzip")) {
        gids->form = TL_GIDS_ZLIB;
        ratio = TL_BEST_DEFLATE_RATIO;
    } else if (!strcmp(compression, "zstd")) {
        gids->form = TL_GIDS_ZSTD;
        ratio = BEST_ZSTD_RATIO;
    } else if (*compression) {
        return fail(gids, "has a compression other than zlib, gzip and zstd");
    }
    if (!tl_base64_decode(text, &gids->size))
        return fail(gids, "is not valid base64");
    gids->bytes = (const uint8_t *)text;
    return gids->size * ratio >= cells * 4 || too_few(gids);
}

bool tl_gids_open(const tl_tiled_tree *tree, const cJSON *layer, const cJSON *chunk, uint64_t cells,
                  tl_gids *gids)
{
    const tl_json *json = &tree->json;
    *gids = (tl_gids){tl_json_text(layer, "name", ""),
                      {.ctx = json->ctx, .place = tl_json_place(json, chunk)}};
    const char *encoding = tl_json_text(layer, "encoding", "csv");
    char *text = tl_tiled_cell_text(tree, chunk, &gids->size, &gids->text.place.line);
    if (!tree->xml && (text = cJSON_GetStringValue(tl_json_get(chunk, "data"))))
        gids->size = strlen(text);
    if (text && !strcmp(encoding, "base64"))
        return open_base64(gids, text, tl_json_text(layer, "compression", ""), cells);
    if (strcmp(encoding, "csv") != 0 && strcmp(encoding, "base64") != 0)
        return fail(gids, "has an encoding other than csv and base64");
    if (text) {
        gids->text.at = text;
        gids->text.end = text + gids->size;
    } else if (tree->xml) {
        return fail(gids, "has no <data>");
    } else if (!tl_json_scan(json, chunk, "data", &gids->text) || !tl_scan_char(&gids->text, '[')) {
        return false;
    } else {
        const char *end = memchr(gids->text.at, ']', (size_t)(gids->text.end - gids->text.at));
        gids->size = end ? (size_t)(end - gids->text.at) : 0;
    }
    return (gids->size + 1) / 2 >= cells || too_few(gids);
}

static bool damaged(const tl_gids *gids, bool no_memory)
{
    return no_memory ? tl_no_memory(gids->text.ctx) : fail(gids, "has damaged compressed data");
}

static bool unpack_zlib(tl_gids *gids, uint8_t *to, size_t size, size_t *made)
{
    z_stream *stream = gids->inflater;
    if (!stream) {
        if (!(gids->inflater = stream = tl_alloc(gids->text.ctx, 1, sizeof *stream)))
            return false;
        if (inflateInit2(stream, ZLIB_OR_GZIP) != Z_OK)
            return tl_no_memory(gids->text.ctx);
    }
    stream->next_in = gids->bytes;
    stream->avail_in = (uInt)TL_MIN(gids->size, UINT32_MAX);
    stream->next_out = to;
    stream->avail_out = (uInt)size;
    int result = inflate(stream, Z_NO_FLUSH);
    gids->size -= (size_t)(stream->next_in - gids->bytes);
    gids->bytes = stream->next_in;
    gids->ended = result == Z_STREAM_END;
    *made = size - stream->avail_out;
    return gids->ended || result == Z_OK || damaged(gids, result == Z_MEM_ERROR);
}

static bool unpack_zstd(tl_gids *gids, void *to, size_t size, size_t *made)
{
    if (!gids->inflater && !(gids->inflater = ZSTD_createDStream()))
        return tl_no_memory(gids->text.ctx);
    ZSTD_inBuffer in = {gids->bytes, gids->size, 0};
    ZSTD_outBuffer out = {to, size, 0};
    size_t result = ZSTD_decompressStream(gids->inflater, &out, &in);
    gids->bytes += in.pos;
    gids->size -= in.pos;
    gids->ended = !result;
    *made = out.pos;
    return (!ZSTD_isError(result) && (in.pos || out.pos || gids->ended)) ||
           damaged(gids, ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation);
}

/* Gives as many of `size` bytes as there are. */
static bool unpack(tl_gids *gids, uint8_t *to, size_t size, size_t *found)
{
    if (gids->form == TL_GIDS_PLAIN) {
        *found = TL_MIN(size, gids->size);
        memcpy(to, gids->bytes, *found);
        gids->bytes += *found;
        gids->size -= *found;
        return true;
    }
    for (*found = 0; *found < size && !gids->ended;) {
        size_t made = 0;
        if (!(gids->form == TL_GIDS_ZLIB ? unpack_zlib(gids, to + *found, size - *found, &made)
                                         : unpack_zstd(gids, to + *found, size - *found, &made)))
            return false;
        *found += made;
    }
    return true;
}

bool tl_gids_read(tl_gids *gids, uint32_t *to, size_t count)
{
    size_t found = 0;
    if (gids->form == TL_GIDS_CSV)
        return tl_scan_numbers(&gids->text, to, count, &found) && (found == count || too_few(gids));
    if (!unpack(gids, (uint8_t *)to, count * 4, &found))
        return false;
    for (size_t i = 0; __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ && i < count; i++)
        to[i] = __builtin_bswap32(to[i]);
    return found == count * 4 || too_few(gids);
}

bool tl_gids_close(tl_gids *gids, bool ok)
{
    uint32_t extra = 0;
    size_t found = 0;
    ok = ok && (gids->form == TL_GIDS_CSV ? tl_scan_numbers(&gids->text, &extra, 1, &found)
                                          : unpack(gids, (uint8_t *)&extra, 1, &found));
    ok = ok && (!found || fail(gids, "has more cells than its size says"));
    if (gids->form == TL_GIDS_ZSTD) {
        ZSTD_freeDStream(gids->inflater);
    } else if (gids->inflater) {
        inflateEnd(gids->inflater);
        free(gids->inflater);
    }
    gids->inflater = NULL;
    return ok;
}

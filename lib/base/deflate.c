/* Deflate in pieces that can be joined, by ISA-L or zlib. */
#define ZLIB_CONST
#include "base/deflate.h"
#include <zlib.h>
#ifdef TL_HAVE_ISAL
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#endif

static size_t worst_size(size_t size)
{
    return size + size / 8 + 1024;
}

#ifdef TL_HAVE_ISAL
typedef struct {
    struct isal_zstream stream;
    uint8_t level_buffer[ISAL_DEF_LVL1_DEFAULT];
} isal_state;

static bool isal_piece(tl_context *ctx, tl_deflater *deflater, const uint8_t *bytes, size_t size,
                       uint8_t *room, size_t *used)
{
    if (!deflater->state && !(deflater->state = tl_alloc(ctx, 1, sizeof(isal_state))))
        return false;
    isal_state *state = deflater->state;
    struct isal_zstream *stream = &state->stream;
    /* Without any history, ISA-L 2.30 hashes part of the stream's address, and its bytes then
     * differ from run to run. So the first byte goes in a stored block, and serves as history. */
    const uint8_t stored[] = {0x00, 0x01, 0x00, 0xFE, 0xFF, bytes[0]};
    memcpy(room, stored, sizeof stored);
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = state->level_buffer;
    stream->level_buf_size = sizeof state->level_buffer;
    stream->flush = FULL_FLUSH;
    isal_deflate_set_dict(stream, (uint8_t *)bytes, 1);
    stream->next_in = (uint8_t *)bytes + 1;
    stream->avail_in = (uint32_t)size - 1;
    stream->next_out = room + sizeof stored;
    stream->avail_out = (uint32_t)(worst_size(size) - sizeof stored);
    int status = isal_deflate(stream);
    *used = (size_t)(stream->next_out - room);
    return (status == COMP_OK && !stream->avail_in && stream->avail_out) ||
           tl_bad_call(ctx, "ISA-L failed with status %d", status);
}
#endif

static bool uses_zlib(const tl_deflater *deflater)
{
#ifdef TL_HAVE_ISAL
    return deflater->level != TL_DEFLATE_FAST;
#else
    (void)deflater;
    return true;
#endif
}

static bool zlib_piece(tl_context *ctx, tl_deflater *deflater, const uint8_t *bytes, size_t size,
                       uint8_t *room, size_t *used)
{
    static const int levels[] = {1, 2, 6};
    z_stream *stream = deflater->state;
    if (!stream) {
        if (!(stream = tl_alloc(ctx, 1, sizeof *stream)))
            return false;
        if (deflateInit2(stream, levels[deflater->level], Z_DEFLATED, -MAX_WBITS, 8,
                         Z_DEFAULT_STRATEGY) != Z_OK) {
            free(stream);
            return tl_no_memory(ctx);
        }
        deflater->state = stream;
    } else {
        deflateReset(stream);
    }
    stream->next_in = bytes;
    stream->avail_in = (uInt)size;
    stream->next_out = room;
    stream->avail_out = (uInt)worst_size(size);
    int status = deflate(stream, Z_SYNC_FLUSH);
    *used = (size_t)(stream->next_out - room);
    return status == Z_OK || tl_bad_call(ctx, "zlib failed with status %d", status);
}

bool tl_deflate_piece(tl_context *ctx, tl_deflater *deflater, const uint8_t *bytes, size_t size,
                      tl_buffer *to)
{
    if (!size)
        return true;
    uint8_t *room = tl_buffer_grow(ctx, to, worst_size(size));
    if (!room)
        return false;
    size_t used = 0;
    bool ok = true;
    if (uses_zlib(deflater))
        ok = zlib_piece(ctx, deflater, bytes, size, room, &used);
#ifdef TL_HAVE_ISAL
    else
        ok = isal_piece(ctx, deflater, bytes, size, room, &used);
#endif
    to->size -= worst_size(size) - used;
    return ok;
}

void tl_deflater_free(tl_deflater *deflater)
{
    if (deflater->state && uses_zlib(deflater))
        deflateEnd(deflater->state);
    free(deflater->state);
    deflater->state = NULL;
}

void tl_zlib_head(uint8_t head[TL_ZLIB_HEAD])
{
    head[0] = 0x78;
    head[1] = 0x01;
}

void tl_zlib_tail(uint8_t tail[TL_ZLIB_TAIL], uint32_t adler)
{
    tail[0] = 0x03; /* an empty final block */
    tail[1] = 0x00;
    tl_store32_big(tail + 2, adler);
}

uint32_t tl_crc32_on(uint32_t sum, const void *bytes, size_t size)
{
#ifdef TL_HAVE_ISAL
    return crc32_gzip_refl(sum, bytes, size);
#else
    return size ? (uint32_t)crc32_z(sum, bytes, size) : sum;
#endif
}

uint32_t tl_crc32(const void *bytes, size_t size)
{
    return tl_crc32_on(0, bytes, size);
}

uint32_t tl_adler32(uint32_t adler, const uint8_t *bytes, size_t size)
{
#ifdef TL_HAVE_ISAL
    return isal_adler32(adler, bytes, size);
#else
    return (uint32_t)adler32_z(adler, bytes, size);
#endif
}

uint32_t tl_adler32_join(uint32_t first, uint32_t second, size_t second_size)
{
    return (uint32_t)adler32_combine(first, second, (z_off_t)second_size);
}

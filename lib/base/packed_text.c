/* Bytes as base64 of zlib. */
#include "base/packed_text.h"

enum { PIECE_BYTES = 1 << 20 };

void tl_packed_begin(tl_packed_text *stream, tl_output *out)
{
    uint8_t head[TL_ZLIB_HEAD];
    stream->text = (tl_base64){.out = out};
    stream->adler = 1;
    tl_zlib_head(head);
    tl_base64_put(&stream->text, head, sizeof head);
}

bool tl_packed_put(tl_context *ctx, tl_packed_text *stream, const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += PIECE_BYTES) {
        size_t length = TL_MIN(size - at, (size_t)PIECE_BYTES);
        stream->piece.size = 0;
        if (!tl_deflate_piece(ctx, &stream->deflater, bytes + at, length, &stream->piece))
            return false;
        tl_base64_put(&stream->text, stream->piece.data, stream->piece.size);
        stream->adler = tl_adler32(stream->adler, bytes + at, length);
    }
    return true;
}

void tl_packed_end(tl_packed_text *stream)
{
    uint8_t tail[TL_ZLIB_TAIL];
    tl_zlib_tail(tail, stream->adler);
    tl_base64_put(&stream->text, tail, sizeof tail);
    tl_base64_end(&stream->text);
}

void tl_packed_free(tl_packed_text *stream)
{
    tl_deflater_free(&stream->deflater);
    tl_buffer_free(&stream->piece);
}

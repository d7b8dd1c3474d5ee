/* Writing and reading base64. */
#include "base/base64.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static inline void encode_group(char *text, const uint8_t *bytes)
{
    uint32_t group = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
    for (unsigned i = 0; i < 4; i++)
        text[i] = digits[group >> (18 - 6 * i) & 63];
}

void tl_base64_put(tl_base64 *stream, const void *bytes, size_t size)
{
    char text[4096];
    const uint8_t *at = bytes;
    while (size) {
        size_t groups = stream->held_count ? 0 : TL_MIN(size / 3, sizeof text / 4);
        for (size_t i = 0; i < groups; i++, at += 3, size -= 3)
            encode_group(text + 4 * i, at);
        if (groups) {
            tl_put(stream->out, text, 4 * groups);
            continue;
        }
        stream->held[stream->held_count++] = *at++;
        size--;
        if (stream->held_count == 3)
            tl_base64_end(stream);
    }
}

void tl_base64_end(tl_base64 *stream)
{
    char text[4];
    if (!stream->held_count)
        return;
    encode_group(text, stream->held);
    memset(text + stream->held_count + 1, '=', 3 - stream->held_count);
    tl_put(stream->out, text, sizeof text);
    *stream = (tl_base64){.out = stream->out};
}

bool tl_base64_decode(char *text, size_t *size)
{
    enum { SKIP = 64, STRAY = 128 };
    uint8_t values[256];
    memset(values, STRAY, sizeof values);
    for (uint8_t i = 0; i < 64; i++)
        values[(uint8_t)digits[i]] = i;
    for (const char *skipped = " \t\r\n="; *skipped; skipped++)
        values[(uint8_t)*skipped] = SKIP;
    uint32_t group = 0;
    unsigned bits = 0;
    *size = 0;
    size_t length = 0;
    for (const char *at = text; *at; at++) {
        uint8_t value = values[(uint8_t)*at];
        if (value == STRAY)
            return false;
        if (value == SKIP)
            continue;
        group = group << 6 | value;
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            text[length++] = (char)(group >> bits);
        }
    }
    *size = length;
    return true;
}

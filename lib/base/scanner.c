/* Scanning lists of numbers. */
#include "base/scanner.h"

bool tl_scan_char(tl_scanner *scanner, char c)
{
    scanner->at = tl_skip_space(scanner->at, scanner->end, &scanner->place.line);
    bool found = scanner->at < scanner->end && *scanner->at == c;
    scanner->at += found;
    return found;
}

static inline uint64_t load64(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

/* The usual case: numbers of up to seven digits, each right before its comma. Their digits are
 * taken eight bytes at a time, and joined in pairs, then fours, then all. Maps are mostly runs:
 * while the text repeats the last number's bytes, so does the number. */
TL_VECTORIZED static const char *take_short(const char *at, const char *end, uint32_t *numbers,
                                            size_t *found, size_t count)
{
    const uint64_t ones = 0x0101010101010101U;
    size_t n = *found;
    while (n < count && end - at >= 16) {
        uint64_t digits = load64(at) ^ '0' * ones;
        uint64_t others = ((digits + 0x76 * ones) | digits) & 0x80 * ones;
        size_t length = others ? (size_t)__builtin_ctzll(others) / 8 : 0;
        if (!length || at[length] != ',')
            break;
        digits <<= 64 - 8 * length;
        digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FFU;
        digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFFU;
        uint32_t number = numbers[n++] = (uint32_t)(digits * 10000 + (digits >> 32));
        size_t period = length + 1;
        at += period;
        if (memcmp(at, at - period, 8) != 0)
            continue;
        const char *start = at;
        const char *stop = at + TL_MIN((size_t)(end - at) - 8, (count - n) * period);
        while (at < stop && !memcmp(at, at - period, 8))
            at += 8;
        uint32_t repeats = (uint32_t)(TL_MIN(at, stop) - start) / (uint32_t)period;
        for (size_t i = 0; i < repeats; i++)
            numbers[n + i] = number;
        n += repeats;
        at = start + repeats * period;
    }
    *found = n;
    return at;
}

bool tl_scan_numbers(tl_scanner *scanner, uint32_t *numbers, size_t count, size_t *found)
{
    const char *at = scanner->at;
    const char *end = scanner->end;
    unsigned line = scanner->place.line;
    size_t n = 0;
    while (n < count) {
        at = take_short(tl_skip_space(at, end, &line), end, numbers, &n, count);
        if (n == count)
            break;
        at = tl_skip_space(at, end, &line);
        if (at == end || *at == ']')
            break;
        const char *start = at;
        uint64_t number = 0;
        for (; at < end && (uint8_t)(*at - '0') < 10 && number <= UINT32_MAX; at++)
            number = number * 10 + (uint8_t)(*at - '0');
        bool sound = at > start && number <= UINT32_MAX;
        if (sound && (at == end || *at != ',')) {
            if (end - at > 2 && at[0] == '.' && at[1] == '0') /* as arrays of floats are saved */
                at += 2;
            at = tl_skip_space(at, end, &line);
        }
        if (!sound || (at < end && *at != ',' && *at != ']'))
            return tl_fail(scanner->ctx, tl_at(scanner->place.file, line),
                           "cannot read the number at \"%.*s\"; write whole numbers from 0 up, "
                           "with commas between them",
                           (int)TL_MIN(end - start, 12), start);
        at += at < end && *at == ',';
        numbers[n++] = (uint32_t)number;
    }
    scanner->at = at;
    scanner->place.line = line;
    *found = n;
    return true;
}

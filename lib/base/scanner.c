/* Scanning lists of numbers. */
#include "base/scanner.h"

bool tl_scan_char(tl_scanner *scanner, char c)
{
    scanner->at = tl_skip_space(scanner->at, scanner->end, &scanner->place.line);
    bool found = scanner->at < scanner->end && *scanner->at == c;
    scanner->at += found;
    return found;
}

/* Maps are mostly runs: while the text repeats the last `period` bytes, so does the number. */
static inline const char *take_repeats(const char *at, const char *end, size_t period,
                                       uint32_t *numbers, size_t *n, size_t count)
{
    enum { WINDOW = 16, MOST_NUMBERS = WINDOW / 2 };
    static const uint8_t fitting[] = {0, 0, 8, 5, 4, 3, 2, 2, 2};
    uint32_t number = numbers[*n - 1];
    while (period < sizeof fitting && end - at >= WINDOW && count - *n >= MOST_NUMBERS &&
           !memcmp(at, at - period, WINDOW)) {
        for (size_t i = 0; i < MOST_NUMBERS; i++)
            numbers[*n + i] = number;
        *n += fitting[period];
        at += fitting[period] * period;
    }
    return at;
}

bool tl_scan_numbers(tl_scanner *scanner, uint32_t *numbers, size_t count, size_t *found)
{
    const char *at = scanner->at;
    const char *end = scanner->end;
    unsigned line = scanner->place.line;
    size_t n = 0;
    while (n < count) {
        const char *before = at;
        unsigned line_before = line;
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
        if (at[-1] == ',' && line == line_before)
            at = take_repeats(at, end, (size_t)(at - before), numbers, &n, count);
    }
    scanner->at = at;
    scanner->place.line = line;
    *found = n;
    return true;
}

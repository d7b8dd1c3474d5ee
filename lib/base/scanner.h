/* Long lists of numbers in text, as CSV and JSON hold cells. */
#pragma once
#include "base/base.h"

/* A cursor over numbers with commas between them. */
typedef struct {
    tl_context *ctx;
    const char *at, *end;
    tl_place place;
} tl_scanner;

/* Skips white space, and then `c` if it comes next. */
bool tl_scan_char(tl_scanner *scanner, char c);
/* Reads up to `count` unsigned numbers, each with the comma after it, and says how many it found
 * before a closing bracket or the end. */
bool tl_scan_numbers(tl_scanner *scanner, uint32_t *numbers, size_t count, size_t *found);

static inline bool tl_ends_line(const char *at, const char *end)
{
    return *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
}

static inline const char *tl_skip_space(const char *at, const char *end, unsigned *line)
{
    for (; at < end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'); at++)
        *line += tl_ends_line(at, end);
    return at;
}

/* Small questions about strings. */
#pragma once
#include "base/base.h"

enum { TL_NOT_UTF8 = 0x110000 };

/* Decodes a character before `end` and steps past it; at a bad byte, TL_NOT_UTF8 and one step. */
uint32_t tl_next_character(const char **text, const char *end);
/* How many leading bytes are valid UTF-8 without NUL. */
size_t tl_utf8_length(const char *text, size_t size);
/* Puts '?' for control characters and for bytes that are not UTF-8. */
void tl_make_printable(char *text);

/* Takes a closing "30%" off `text`. Gives it, or -1 if there is none, or -2 if it is no whole
 * number from 0 to 100. */
int tl_cut_percent(char *text);

/* A cursor over lines that end in LF, CRLF or CR. */
typedef struct {
    const char *next, *end;
    const char *start, *stop; /* the current line, without its end and surrounding spaces */
    unsigned number;
} tl_lines;
bool tl_next_line(tl_lines *lines);

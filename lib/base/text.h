/* Small questions about strings. */
#ifndef TL_TEXT_H
#define TL_TEXT_H

#include "base/base.h"

enum { TL_NOT_UTF8 = 0x110000 };

/* Decodes a character before `end` and steps past it; at a bad byte, TL_NOT_UTF8 and one step. */
uint32_t tl_next_character(const char **text, const char *end);
/* How many leading bytes are valid UTF-8 without NUL. */
size_t tl_utf8_length(const char *text, size_t size);
/* Puts '?' for control characters and for bytes that are not UTF-8. */
void tl_make_printable(char *text);

bool tl_same_word(const char *a, const char *b); /* ignoring ASCII case */
/* The text after `prefix`, ignoring ASCII case; NULL if it starts otherwise. */
const char *tl_after(const char *text, const char *prefix);
/* Position of `word` in a NULL-ended list, ignoring case; -1 if absent. */
int tl_find_word(const char *word, const char *const *list);

typedef struct {
    char text[320];
    bool near;
} tl_hint;
/* "did you mean X?" if an entry of the NULL-ended list is near, else "use one of: …". */
tl_hint tl_suggest(const char *word, const char *const *list);

/* Reads a decimal integer, with any blanks around it, and steps past them. */
bool tl_scan_int(const char **text, int64_t least, int64_t most, int64_t *value);
/* The same, where nothing may follow. */
bool tl_parse_int(const char *text, int64_t least, int64_t most, int64_t *value);
/* "WxH", or one number for both; each 1..most. */
bool tl_parse_size(const char *text, uint32_t most, uint32_t *width, uint32_t *height);
/* Reads "X,Y,W,H", in cells and not empty, and steps past it. */
bool tl_scan_rect(const char **text, tl_rect *rect);

char *tl_trim(char *text);
/* Cuts the next item off a list in place, trimmed; NULL after the last. */
char *tl_next_item(char **list, const char *separators);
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

#endif

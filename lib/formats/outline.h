/* The parts of a text file, as spans of its bytes. They are found one level at a time, and nothing
 * is checked: any bytes give some outline. */
#pragma once
#include "base/intern.h"

typedef enum {
    TL_SPAN_LEAF,
    TL_SPAN_NUMBERS, /* with separators between them, and too many to be parts */
    TL_SPAN_OBJECT,  /* JSON */
    TL_SPAN_ARRAY,
    TL_SPAN_ELEMENT, /* XML: a tag up to its last attribute, and then a body */
    TL_SPAN_TAG,
    TL_SPAN_BODY,
    TL_SPAN_TABLE, /* CSV */
    TL_SPAN_LINES
} tl_span_kind;

/* From `lead` come the blanks and the comma before it, from `start` any name, and then its value.
 * A span that is absent has no `value`. */
typedef struct {
    const char *lead, *start, *value, *end;
    tl_span_kind kind;
} tl_outline_span;

typedef struct {
    tl_buffer spans;
    /* What each is known by in every spelling and version of the file: its name, id or turn. */
    tl_intern keys;
} tl_outline_parts;

/* The whole text, as that of a map format; the root of JSON leaves out what is around it. */
tl_outline_span tl_whole_span(const char *format, const char *text, size_t size);

/* Lists the parts of a span. The first one's lead starts after the opening bracket. */
bool tl_split_span(tl_context *ctx, tl_outline_span span, tl_outline_parts *parts);
void tl_outline_parts_free(tl_outline_parts *parts);

/* Steps to the next XML comment at any depth of a span, from a zeroed `*comment`. */
bool tl_next_comment(tl_outline_span span, tl_outline_span *comment);

/* Steps to the next of the numbers in a span, from a zeroed `*number`. It may be empty. */
bool tl_next_number(tl_outline_span numbers, char separator, tl_outline_span *number);

static inline bool tl_same_span(tl_outline_span a, tl_outline_span b)
{
    return a.value && b.value && a.end - a.value == b.end - b.value &&
           !memcmp(a.value, b.value, (size_t)(a.end - a.value));
}

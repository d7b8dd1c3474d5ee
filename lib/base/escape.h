/* Writing users' text and bytes into other languages' files, so that they stay data. */
#pragma once
#include "base/base.h"
#include <tileloom/output.h>

/* A quoted JSON string, which is also safe inside an HTML script element. */
void tl_put_quoted(tl_output *out, const char *text);
/* For XML attributes and content. Characters that XML cannot hold become '?'. */
void tl_put_xml_text(tl_output *out, const char *text);
bool tl_xml_can_hold(const char *text);
/* The shortest decimal that reads back as this finite number, in any locale. */
void tl_put_number(tl_output *out, double number);
/* Numbers with commas between them. */
void tl_put_indices(tl_output *out, const uint32_t *indices, size_t count);
/* Little-endian. */
void tl_put32(tl_output *out, uint32_t value);

/* Writes a decimal of at most 10 bytes, without a terminator, and gives its end. */
static inline char *tl_format_index(char *to, uint32_t value)
{
    unsigned length = 1;
    for (uint32_t rest = value; rest >= 10; rest /= 10)
        length++;
    for (unsigned i = length; i--; value /= 10)
        to[i] = (char)('0' + value % 10);
    return to + length;
}

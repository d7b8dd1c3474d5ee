/* Base64, as editors and the page have it. */
#pragma once
#include "base/base.h"
#include <tileloom/output.h>

/* One unbroken run of base64, fed in pieces. Start from {.out = out}. */
typedef struct {
    tl_output *out;
    uint8_t held[3];
    unsigned held_count;
} tl_base64;
void tl_base64_put(tl_base64 *stream, const void *bytes, size_t size);
void tl_base64_end(tl_base64 *stream);
/* Decodes in place, skipping white space. False at any other stray character. */
bool tl_base64_decode(char *text, size_t *size);

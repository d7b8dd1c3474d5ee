/* JSON as text: finding values in it, and replacing some while the rest keeps its bytes. Nothing
 * is checked: text that is no JSON gives spans that mean nothing, but lie within it. */
#pragma once
#include "base/json.h"
#include <tileloom/output.h>

/* A stretch of text. That of a value which is not there starts at NULL. */
typedef struct {
    const char *start, *end;
} tl_span;

static inline size_t tl_span_size(tl_span span)
{
    return span.start ? (size_t)(span.end - span.start) : 0;
}

static inline bool tl_span_opens(tl_span span, char bracket)
{
    return tl_span_size(span) && *span.start == bracket;
}

/* The value that starts at `at`. */
tl_span tl_span_at(const char *at, const char *end);
/* An object of the tree, or NULL, and the value of one of its members. */
tl_span tl_span_of(const tl_json *json, const cJSON *object);
tl_span tl_span_in(const tl_json *json, const cJSON *object, const char *key);

/* A member of an object or a list. */
typedef struct {
    const char *start; /* of its key's quote, or else of its value */
    tl_span key;       /* without the quotes */
    tl_span value;
} tl_member;

/* Steps to the next member, starting from {0}. What is no object or list has none. */
bool tl_span_next(tl_span holder, tl_member *member);
tl_span tl_span_get(tl_span object, const char *key);
bool tl_span_is(tl_span span, const char *text);
bool tl_span_is_any(tl_span span, const char *const *texts);
/* False unless it is a whole number of up to 18 digits. */
bool tl_span_int(tl_span value, int64_t *number);
/* Whether two values differ in nothing but the blanks between their parts. */
bool tl_span_same(tl_span a, tl_span b);
/* The line end and the indent before the line on which `at` is; nothing in JSON without lines. */
tl_span tl_span_lead(const char *text, const char *at);

static inline void tl_put_span(tl_output *out, tl_span span)
{
    if (tl_span_size(span))
        tl_put(out, span.start, tl_span_size(span));
}

/* Starts a line `depth` tabs further in than `lead`, unless that is empty. */
void tl_put_lead(tl_output *out, tl_span lead, unsigned depth);

/* Replacements within one text, which must not overlap. */
typedef struct {
    tl_context *ctx;
    tl_output *texts;
    tl_buffer list;
    bool failed;
} tl_patches;

/* Call tl_patches_free even if this fails. */
bool tl_patches_open(tl_context *ctx, tl_patches *patches);
void tl_patches_free(tl_patches *patches);
/* What is written to the result, until the next call, takes the place of `old`, if that is there.
 * tl_put_patched reports a failure. */
tl_output *tl_patch(tl_patches *patches, tl_span old);
/* Leaves a value alone that is this number already. */
void tl_patch_int(tl_patches *patches, tl_span old, int64_t number);

static inline bool tl_patches_are_empty(const tl_patches *patches)
{
    return !patches->list.size && !patches->failed;
}

bool tl_put_patched(tl_output *out, tl_span whole, tl_patches *patches);
/* The same into an input, for tl_input_free. */
bool tl_patched_input(tl_span whole, tl_patches *patches, const char *name, tl_input *input);

static inline tl_span tl_input_span(const tl_input *input)
{
    return (tl_span){(const char *)input->bytes, (const char *)input->bytes + input->size};
}

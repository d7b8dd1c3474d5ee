/* Walking and patching the text of JSON. */
#include "base/json_text.h"

enum { LONGEST_LINE_START = 400, MOST_DIGITS = 18 };

static const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && (uint8_t)*at <= ' ')
        at++;
    return at;
}

static const char *skip_string(const char *at, const char *end)
{
    for (at++; at < end && *at != '"'; at++)
        at += *at == '\\' && at + 1 < end;
    return at + (at < end);
}

tl_span tl_span_at(const char *at, const char *end)
{
    static const bool marks[256] = {['"'] = 1, ['['] = 1, [']'] = 1, ['{'] = 1, ['}'] = 1};
    const char *start = at;
    if (at < end && !marks[(uint8_t)*at]) {
        while (at < end && (uint8_t)*at > ' ' && *at != ',' && !marks[(uint8_t)*at])
            at++;
        return (tl_span){start, at};
    }
    for (int64_t depth = 0; at < end;) {
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        at = *at == '"' ? skip_string(at, end) : at + 1;
        if (depth <= 0)
            break;
        while (at < end && !marks[(uint8_t)*at])
            at++;
    }
    return (tl_span){start, at};
}

/* From an object's start to the end of all text, which is enough for walking its members. */
static tl_span from(const tl_json *json, const cJSON *object)
{
    return cJSON_IsObject(object) ? (tl_span){json->text + (size_t)object->valuedouble, json->end}
                                  : (tl_span){0};
}

tl_span tl_span_of(const tl_json *json, const cJSON *object)
{
    const tl_span rest = from(json, object);
    return rest.start ? tl_span_at(rest.start, rest.end) : rest;
}

tl_span tl_span_in(const tl_json *json, const cJSON *object, const char *key)
{
    return tl_span_get(from(json, object), key);
}

bool tl_span_next(tl_span holder, tl_member *member)
{
    const bool keyed = tl_span_opens(holder, '{');
    if (!keyed && !tl_span_opens(holder, '['))
        return false;
    const char *end = holder.end;
    const char *at = skip_blanks(member->start ? member->value.end : holder.start + 1, end);
    if (at < end && *at == ',')
        at = skip_blanks(at + 1, end);
    if (at == end || *at == ']' || *at == '}')
        return false;
    *member = (tl_member){at};
    if (keyed) {
        at = skip_string(at, end);
        member->key = (tl_span){member->start + 1, TL_MAX(at - 1, member->start + 1)};
        at = skip_blanks(at, end);
        at = skip_blanks(at + (at < end), end);
    }
    member->value = tl_span_at(at, end);
    return member->value.end > at;
}

tl_span tl_span_get(tl_span object, const char *key)
{
    for (tl_member m = {0}; tl_span_opens(object, '{') && tl_span_next(object, &m);)
        if (tl_span_is(m.key, key))
            return m.value;
    return (tl_span){0};
}

bool tl_span_is(tl_span span, const char *text)
{
    return span.start && strlen(text) == tl_span_size(span) &&
           !memcmp(span.start, text, tl_span_size(span));
}

bool tl_span_is_any(tl_span span, const char *const *texts)
{
    while (*texts && !tl_span_is(span, *texts))
        texts++;
    return *texts != NULL;
}

bool tl_span_int(tl_span value, int64_t *number)
{
    const bool negative = tl_span_opens(value, '-');
    const size_t digits = tl_span_size(value) - negative;
    int64_t sum = 0;
    if (!digits || digits > MOST_DIGITS)
        return false;
    for (const char *at = value.start + negative; at < value.end; at++) {
        if (*at < '0' || *at > '9')
            return false;
        sum = sum * 10 + (*at - '0');
    }
    *number = negative ? -sum : sum;
    return true;
}

bool tl_span_same(tl_span a, tl_span b)
{
    if (!a.start || !b.start)
        return a.start == b.start;
    if (tl_span_size(a) == tl_span_size(b) && !memcmp(a.start, b.start, tl_span_size(a)))
        return true;
    for (;;) {
        a.start = skip_blanks(a.start, a.end);
        b.start = skip_blanks(b.start, b.end);
        if (a.start == a.end || b.start == b.end)
            return a.start == a.end && b.start == b.end;
        const size_t size = *a.start == '"' ? (size_t)(skip_string(a.start, a.end) - a.start) : 1;
        if (size > tl_span_size(b) || memcmp(a.start, b.start, size) != 0)
            return false;
        a.start += size;
        b.start += size;
    }
}

tl_span tl_span_lead(const char *text, const char *at)
{
    const char *start = at;
    while (start && start > text && at - start < LONGEST_LINE_START && *start != '\n')
        start--;
    if (!start || *start != '\n')
        return (tl_span){0};
    return (tl_span){start - (start > text && start[-1] == '\r'), skip_blanks(start, at)};
}

void tl_put_lead(tl_output *out, tl_span lead, unsigned depth)
{
    tl_put_span(out, lead);
    while (lead.start && depth--)
        tl_put(out, "\t", 1);
}

typedef struct {
    tl_span old;
    size_t start, end; /* in tl_patches.texts */
} patch;

bool tl_patches_open(tl_context *ctx, tl_patches *patches)
{
    *patches = (tl_patches){ctx, tl_output_memory(ctx)};
    return patches->texts != NULL;
}

void tl_patches_free(tl_patches *patches)
{
    if (patches->texts)
        (void)tl_output_close(patches->texts, false);
    tl_buffer_free(&patches->list);
}

/* Gives all the texts, and their size. */
static const uint8_t *end_last_patch(tl_patches *patches, size_t *size)
{
    const uint8_t *texts = tl_output_bytes(patches->texts, size);
    const size_t count = TL_ITEMS(patches->list, patch);
    if (count && TL_ITEM(patches->list, patch, count - 1).end == SIZE_MAX)
        TL_ITEM(patches->list, patch, count - 1).end = *size;
    return texts;
}

tl_output *tl_patch(tl_patches *patches, tl_span old)
{
    patch made = {old, 0, SIZE_MAX};
    (void)end_last_patch(patches, &made.start);
    patches->failed |=
        old.start && !tl_buffer_add(patches->ctx, &patches->list, &made, sizeof made);
    return patches->texts;
}

void tl_patch_int(tl_patches *patches, tl_span old, int64_t number)
{
    int64_t before = 0;
    if (!tl_span_int(old, &before) || before != number)
        tl_printf(tl_patch(patches, old), "%lld", (long long)number);
}

static int compare_patches(const void *first, const void *second)
{
    const patch *a = first;
    const patch *b = second;
    return TL_ORDER_THEN(a->old.start, b->old.start, TL_ORDER(a->start, b->start));
}

bool tl_put_patched(tl_output *out, tl_span whole, tl_patches *patches)
{
    size_t size = 0;
    const uint8_t *texts = end_last_patch(patches, &size);
    const size_t count = TL_ITEMS(patches->list, patch);
    if (patches->failed || !tl_output_ok(patches->texts))
        return tl_no_memory(patches->ctx);
    if (count)
        qsort(patches->list.data, count, sizeof(patch), compare_patches);
    for (size_t i = 0; i < count; i++) {
        const patch *p = &TL_ITEM(patches->list, patch, i);
        tl_put_span(out, (tl_span){whole.start, p->old.start});
        if (p->end > p->start)
            tl_put(out, texts + p->start, p->end - p->start);
        whole.start = p->old.end;
    }
    tl_put_span(out, whole);
    return true;
}

bool tl_patched_input(tl_span whole, tl_patches *patches, const char *name, tl_input *input)
{
    tl_output *out = tl_output_memory(patches->ctx);
    if (!out)
        return false;
    size_t size = 0;
    const uint8_t *bytes = tl_put_patched(out, whole, patches) ? tl_output_bytes(out, &size) : NULL;
    const bool ok =
        bytes ? tl_input_copy(patches->ctx, name, bytes, size, input) : tl_no_memory(patches->ctx);
    return tl_output_close(out, ok);
}

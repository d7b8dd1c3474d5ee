/* Finding the parts of XML, JSON, CSV and lines of text. */
#include "formats/outline.h"
#include "base/json_text.h"

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static const char *skip(const char *at, const char *end, const char *bytes)
{
    while (at < end && *at && strchr(bytes, *at))
        at++;
    return at;
}

static const char *find(const char *at, const char *end, const char *bytes)
{
    while (at < end && !strchr(bytes, *at))
        at++;
    return at;
}

static const char *find_byte(const char *at, const char *end, char byte)
{
    const char *found = at < end ? memchr(at, byte, (size_t)(end - at)) : NULL;
    return found ? found : end;
}

static bool starts(const char *at, const char *end, const char *word)
{
    return (size_t)(end - at) >= strlen(word) && !memcmp(at, word, strlen(word));
}

static const char *after(const char *at, const char *end, const char *word)
{
    while ((at = find_byte(at, end, *word)) < end && !starts(at, end, word))
        at++;
    return at < end ? at + strlen(word) : end;
}

static tl_span_kind json_kind(const char *at, const char *end)
{
    if (*at != '[')
        return *at == '{' ? TL_SPAN_OBJECT : TL_SPAN_LEAF;
    at = skip(at + 1, end, " \t\r\n");
    return skip(at, TL_MIN(end, at + (at < end)), "-0123456789") > at ? TL_SPAN_NUMBERS
                                                                      : TL_SPAN_ARRAY;
}

static bool next_json(tl_outline_span whole, tl_outline_span *part)
{
    tl_member member = {part->lead, .value.end = part->lead};
    if (!tl_span_next((tl_span){whole.value, whole.end}, &member))
        return false;
    *part = (tl_outline_span){part->lead, member.start, member.value.start, member.value.end,
                              json_kind(member.value.start, member.value.end)};
    return true;
}

static bool next_attribute(tl_outline_span whole, tl_outline_span *part)
{
    part->start = skip(part->lead, whole.end, " \t\r\n");
    part->value = find(part->start, whole.end, "\"'>");
    if (part->value == whole.end || *part->value == '>')
        return false;
    part->end = find_byte(part->value + 1, whole.end, *part->value);
    part->end += part->end < whole.end;
    return true;
}

/* The end of the last attribute, or else of the name, of the tag that starts at `at`. */
static const char *after_attributes(const char *at, const char *end)
{
    tl_outline_span part = {find(at + 1, end, "/> \t\r\n")};
    while (next_attribute((tl_outline_span){.end = end}, &part))
        part.lead = part.end;
    return part.lead;
}

/* The end of the element, comment or declaration that starts at `at`. */
static const char *after_markup(const char *at, const char *end)
{
    size_t depth = 0;
    do {
        if (starts(at, end, "<!--") || starts(at, end, "<![CDATA[")) {
            at = after(at, end, at[2] == '-' ? "-->" : "]]>");
        } else if (starts(at, end, "</") || starts(at, end, "<?") || starts(at, end, "<!")) {
            depth -= depth && at[1] == '/';
            at = after(at, end, ">");
        } else {
            at = after(after_attributes(at, end), end, ">");
            depth += at == end || at[-2] != '/';
        }
    } while (depth && (at = find_byte(at, end, '<')) < end);
    return at;
}

/* Text is no part, so a body that has some is not split beyond it. */
static bool next_markup(tl_outline_span whole, tl_outline_span *part)
{
    const char *at = part->start = part->value = skip(part->lead, whole.end, " \t\r\n");
    if (whole.end - at < 2 || *at != '<' || at[1] == '/' || starts(at, whole.end, "<!["))
        return false;
    part->end = after_markup(at, whole.end);
    part->kind = at[1] == '!' || at[1] == '?' ? TL_SPAN_LEAF : TL_SPAN_ELEMENT;
    return true;
}

static bool next_half(tl_outline_span whole, tl_outline_span *part)
{
    const char *at = part->start = part->value = part->lead;
    if (at == whole.end)
        return false;
    const bool tag = at == whole.value;
    part->end = tag ? after_attributes(at, whole.end) : whole.end;
    part->kind = tag ? TL_SPAN_TAG : TL_SPAN_BODY;
    at = skip(after(at, part->end, ">"), part->end, " \t\r\n");
    const char *stop = tag ? at : skip(at, part->end, "0123456789");
    if (stop > at && (stop = skip(stop, part->end, " \t\r\n")) < part->end && *stop == ',')
        part->kind = TL_SPAN_NUMBERS;
    return true;
}

static bool next_line(tl_outline_span whole, tl_outline_span *part)
{
    part->start = part->value = skip(part->lead, whole.end, "\r\n");
    part->end = find_byte(part->start, whole.end, '\n');
    part->end -= part->end > part->start && part->end[-1] == '\r';
    bool row = skip(part->start, part->end, " ") < part->end && *part->start != 's'; /* sep=; */
    part->kind = whole.kind == TL_SPAN_TABLE && row ? TL_SPAN_NUMBERS : TL_SPAN_LEAF;
    return part->start < whole.end;
}

/* Steps to the next part, from a zeroed one. */
static bool next_part(tl_outline_span whole, tl_outline_span *part)
{
    const char *at = part->end ? part->end : whole.value;
    if (!part->end && starts(at, whole.end, "\xEF\xBB\xBF"))
        at += 3;
    const bool first = !part->end && at < whole.end;
    *part = (tl_outline_span){at};
    switch (whole.kind) {
    case TL_SPAN_OBJECT:
    case TL_SPAN_ARRAY:
        part->lead += first;
        return next_json(whole, part);
    case TL_SPAN_ELEMENT:
        return next_half(whole, part);
    case TL_SPAN_TAG:
        part->lead = first ? find(at, whole.end, " \t\r\n") : at;
        return next_attribute(whole, part);
    case TL_SPAN_BODY:
        part->lead = first && *at != '<' ? skip(at, whole.end, "> \t") : at;
        while (first && part->lead > at && part->lead[-1] != '>')
            part->lead--;
        return next_markup(whole, part);
    default:
        return whole.kind >= TL_SPAN_TABLE && next_line(whole, part);
    }
}

/* Only letters and digits count, and none within an escape, so that all spellings of a name have
 * one hash. Names that it takes for equal are told apart by their turn. */
static uint64_t hash_name(const char *at, const char *end, uint64_t hash)
{
    while (at < end) {
        const char c = *at++;
        if (c == '\\')
            at += TL_MIN(end - at, at < end && *at == 'u' ? 5 : 1);
        else if (c == '&' && *TL_MIN(find(at, end, "; "), end - 1) == ';')
            at = find_byte(at, end, ';');
        else if ((uint8_t)((c | ' ') - 'a') < 26 || (uint8_t)(c - '0') < 10 || c == '-')
            hash = hash * 0x100000001B3 + (uint8_t)c;
    }
    return hash;
}

static bool is_named(tl_outline_span member, const char *name)
{
    const char *at = member.start + (*member.start == '"');
    return starts(at, member.value, name) && at + strlen(name) < member.value &&
           strchr("\"= ", at[strlen(name)]);
}

/* A record in a list is known by its id, or else by its name; a chunk of cells by its place. */
static uint64_t hash_record(tl_outline_span record, bool chunk, uint64_t hash)
{
    uint64_t named = 0; /* the same in any order of the members */
    for (tl_outline_span member = {0}; next_part(record, &member);) {
        if (!chunk && is_named(member, "id") && hash_name(member.value, member.end, 0) != '0')
            return hash_name(member.value, member.end, hash + 1);
        if (is_named(member, chunk ? "x" : "name"))
            named += hash_name(member.value, member.end, 0);
        else if (chunk && is_named(member, "y"))
            named += hash_name(member.value, member.end, 0) << 20;
    }
    return hash ^ named;
}

static uint64_t hash_part(tl_outline_span whole, tl_outline_span part)
{
    if (part.start < part.value)
        return hash_name(part.start, part.value, 0);
    if (part.kind == TL_SPAN_OBJECT)
        return hash_record(part, whole.start < whole.value && is_named(whole, "chunks"), 0);
    if (part.kind == TL_SPAN_ELEMENT) {
        tl_outline_span tag = {part.lead, part.start, part.value,
                               after_attributes(part.value, part.end), TL_SPAN_TAG};
        return hash_record(tag, starts(tag.value, tag.end, "<chunk"),
                           hash_name(tag.value, find(tag.value, tag.end, " \t\r\n"), 0));
    }
    return whole.kind == TL_SPAN_BODY ? hash_name(part.value, part.end, 0) : 0; /* a comment */
}

bool tl_split_span(tl_context *ctx, tl_outline_span span, tl_outline_parts *parts)
{
    TL_OWNED(tl_intern) hashes = {.key_size = sizeof(uint64_t)};
    TL_OWNED(tl_buffer) turns = {0}; /* by a hash's number */
    *parts = (tl_outline_parts){.keys.key_size = 2 * sizeof(uint64_t)};
    for (tl_outline_span part = {0}; span.value && next_part(span, &part);) {
        uint64_t key[2] = {hash_part(span, part)};
        uint32_t number = 0;
        if (!tl_intern_add(ctx, &hashes, key, &number) ||
            !tl_buffer_pad(ctx, &turns, hashes.count * sizeof(uint64_t)))
            return false;
        key[1] = TL_ITEM(turns, uint64_t, number)++;
        if (!tl_intern_add(ctx, &parts->keys, key, &number) ||
            !tl_buffer_add(ctx, &parts->spans, &part, sizeof part))
            return false;
    }
    return true;
}

void tl_outline_parts_free(tl_outline_parts *parts)
{
    tl_buffer_free(&parts->spans);
    tl_intern_free(&parts->keys);
}

tl_outline_span tl_whole_span(const char *format, const char *text, size_t size)
{
    tl_outline_span whole = {text, text, text, text + size, TL_SPAN_LINES};
    if (!strcmp(format, "tmx")) {
        whole.kind = TL_SPAN_BODY;
    } else if (strstr(format, "csv")) {
        whole.kind = TL_SPAN_TABLE;
    } else if (!strcmp(format, "tmj") || !strcmp(format, "json")) {
        whole.kind = TL_SPAN_OBJECT;
        whole.start = whole.value = find_byte(text, whole.end, '{');
        while (whole.end > whole.value && is_blank(whole.end[-1]))
            whole.end--;
    }
    return whole;
}

bool tl_next_comment(tl_outline_span span, tl_outline_span *comment)
{
    const char *at = comment->end ? comment->end : span.value;
    while (at && (at = find_byte(at, span.end, '<')) < span.end && !starts(at, span.end, "<!--"))
        at = starts(at, span.end, "<![CDATA[") ? after(at, span.end, "]]>") : at + 1;
    if (!at || at == span.end)
        return false;
    *comment = (tl_outline_span){at, at, at, after(at, span.end, "-->")};
    return true;
}

bool tl_next_number(tl_outline_span numbers, char separator, tl_outline_span *number)
{
    const char *end = numbers.end;
    const char *lead = number->end ? number->end : numbers.value;
    const char *at = lead;
    if (number->end) {
        while (at < end && *at != separator && is_blank(*at))
            at++;
        if (at == end || *at++ != separator)
            return false;
    } else {
        at += at < end && (*at == '[' || *at == '>');
    }
    while (at < end && *at != separator && is_blank(*at))
        at++;
    *number = (tl_outline_span){lead, at, at, at};
    for (; at < end && *at != separator && *at != ']' && *at != '<'; at++)
        number->end = is_blank(*at) ? number->end : at + 1;
    return true;
}

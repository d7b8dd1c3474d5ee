/* Writing text and numbers so that JSON, XML and make take them as they are. */
#include "base/escape.h"
#include "base/text.h"
#include <math.h>
#include <stdio.h>

void tl_put_quoted(tl_output *out, const char *text)
{
    /* Nearly all are short and plain, and go out in one piece. */
    char whole[64] = "\"";
    size_t length = 1;
    for (char c; length < sizeof whole - 1 && (c = text[length - 1]) >= ' ' && c < 0x7F &&
                 c != '"' && c != '\\' && c != '<';)
        whole[length++] = c;
    if (!text[length - 1]) {
        whole[length] = '"';
        tl_put(out, whole, length + 1);
        return;
    }
    const char *end = text + strlen(text);
    const char *plain = text;
    tl_puts(out, "\"");
    while (text < end) {
        const char *start = text;
        uint32_t c = tl_next_character(&text, end);
        bool control = c < ' ' || (c >= 0x7F && c < 0xA0);
        if (!control && c != '"' && c != '\\' && c != '<' && c != TL_NOT_UTF8)
            continue;
        tl_put(out, plain, (size_t)(start - plain));
        plain = text;
        if (c == '"' || c == '\\' || c == '\n')
            tl_printf(out, "\\%c", c == '\n' ? 'n' : (char)c);
        else
            tl_printf(out, "\\u%04x", c == TL_NOT_UTF8 ? 0xFFFD : c);
    }
    tl_puts(out, plain);
    tl_puts(out, "\"");
}

static bool xml_character(uint32_t c)
{
    return c == '\t' || c == '\n' || c == '\r' ||
           (c >= ' ' && c != 0xFFFE && c != 0xFFFF && c != TL_NOT_UTF8);
}

bool tl_xml_can_hold(const char *text)
{
    for (const char *end = text + strlen(text); text < end;)
        if (!xml_character(tl_next_character(&text, end)))
            return false;
    return true;
}

void tl_put_xml_text(tl_output *out, const char *text)
{
    static const char special[] = "&<>\"";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    for (const char *end = text + strlen(text); text < end;) {
        const char *start = text;
        const char *found = strchr(special, *text);
        uint32_t c = tl_next_character(&text, end);
        if (!xml_character(c))
            tl_puts(out, "?");
        else if (found)
            tl_puts(out, entities[found - special]);
        else if (c < ' ')
            tl_printf(out, "&#%u;", c);
        else
            tl_put(out, start, (size_t)(text - start));
    }
}

void tl_put_number(tl_output *out, double number)
{
    char text[40];
    if (!signbit(number) && number <= UINT32_MAX && number == (uint32_t)number) {
        tl_put(out, text, (size_t)(tl_format_index(text, (uint32_t)number) - text));
        return;
    }
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    tl_puts(out, text);
}

void tl_put_indices(tl_output *out, const uint32_t *indices, size_t count)
{
    char text[4096];
    char *end = text;
    char last[16] = "0,"; /* maps are mostly runs, so the last number's text is kept */
    size_t last_length = 2;
    uint32_t last_index = 0;
    for (size_t i = 0; i < count; i++) {
        if (end > text + sizeof text - sizeof last) {
            tl_put(out, text, (size_t)(end - text));
            end = text;
        }
        if (indices[i] != last_index) {
            last_index = indices[i];
            last_length = (size_t)(tl_format_index(last, last_index) - last);
            last[last_length++] = ',';
        }
        memcpy(end, last, sizeof last);
        end += last_length;
    }
    if (count)
        tl_put(out, text, (size_t)(end - text) - 1);
}

void tl_put32(tl_output *out, uint32_t value)
{
    uint8_t bytes[4];
    tl_store32(bytes, value);
    tl_put(out, bytes, sizeof bytes);
}

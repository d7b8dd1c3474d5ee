/* Words, numbers and lines in text. */
#include "base/text.h"
#include <stdio.h>

uint32_t tl_next_character(const char **text, const char *end)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)(*text)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    unsigned more = bytes[0] >= 0xF0 ? 3 : bytes[0] >= 0xE0 ? 2 : 1;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || end - *text < (ptrdiff_t)more)
        return TL_NOT_UTF8;
    uint32_t character = bytes[0] & (0x3FU >> more);
    for (unsigned i = 1; i <= more; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return TL_NOT_UTF8;
        character = character << 6 | (bytes[i] & 0x3FU);
    }
    if (character < least[more] || character >= TL_NOT_UTF8 || character >> 11 == 0xD800 >> 11)
        return TL_NOT_UTF8;
    *text += more;
    return character;
}

size_t tl_utf8_length(const char *text, size_t size)
{
    const uint64_t ones = 0x0101010101010101U;
    const char *at = text;
    const char *end = text + size;
    while (at < end) {
        uint64_t word = 0;
        if (end - at >= 8)
            memcpy(&word, at, 8);
        if (!((word | (word - ones)) & ones << 7)) { /* eight ASCII bytes, none of them NUL */
            at += 8;
            continue;
        }
        const char *start = at;
        uint32_t character = tl_next_character(&at, end);
        if (!character || character == TL_NOT_UTF8)
            return (size_t)(start - text);
    }
    return size;
}

static bool printable(uint32_t c)
{
    bool steers_text = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return c >= ' ' && !(c >= 0x7F && c < 0xA0) && !steers_text && c != 0xFFFE && c != 0xFFFF &&
           c != TL_NOT_UTF8;
}

void tl_make_printable(char *text)
{
    const char *end = text + strlen(text);
    for (const char *at = text; at < end;) {
        const char *start = at;
        if (printable(tl_next_character(&at, end))) {
            while (start < at)
                *text++ = *start++;
        } else {
            *text++ = '?';
        }
    }
    *text = '\0';
}

static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

const char *tl_after(const char *text, const char *prefix)
{
    for (; *prefix; text++, prefix++)
        if (lower(*text) != lower(*prefix))
            return NULL;
    return text;
}

bool tl_same_word(const char *a, const char *b)
{
    const char *rest = tl_after(a, b);
    return rest && !*rest;
}

int tl_find_word(const char *word, const char *const *list)
{
    for (int i = 0; list[i]; i++)
        if (tl_same_word(word, list[i]))
            return i;
    return -1;
}

static size_t edit_distance(const char *a, const char *b)
{
    size_t row[64];
    size_t length = strlen(b);
    if (length >= TL_COUNT(row) || strlen(a) >= TL_COUNT(row))
        return SIZE_MAX;
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (lower(*a) != lower(b[j - 1]));
            size_t inserted = TL_MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = TL_MIN(replaced, inserted);
        }
    }
    return row[length];
}

tl_hint tl_suggest(const char *word, const char *const *list)
{
    tl_hint hint = {"use one of:"};
    const char *nearest = NULL;
    size_t least = strlen(word) / 3 + 2;
    for (size_t i = 0; list[i]; i++) {
        size_t distance = edit_distance(word, list[i]);
        if (distance < least) {
            least = distance;
            nearest = list[i];
        }
        size_t used = strlen(hint.text);
        snprintf(hint.text + used, sizeof hint.text - used, "%s %s", i ? "," : "", list[i]);
    }
    hint.near = nearest;
    if (nearest)
        snprintf(hint.text, sizeof hint.text, "did you mean %s?", nearest);
    return hint;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool tl_scan_int(const char **text, int64_t least, int64_t most, int64_t *value)
{
    const char *at = *text + strspn(*text, " \t");
    bool negative = *at == '-';
    at += negative || *at == '+';
    if (!is_digit(*at))
        return false;
    int64_t number = 0;
    for (; is_digit(*at); at++) {
        if (number > INT64_MAX / 100)
            return false;
        number = number * 10 + (*at - '0');
    }
    number = negative ? -number : number;
    if (number < least || number > most)
        return false;
    *value = number;
    *text = at + strspn(at, " \t");
    return true;
}

bool tl_parse_int(const char *text, int64_t least, int64_t most, int64_t *value)
{
    return tl_scan_int(&text, least, most, value) && !*text;
}

bool tl_parse_size(const char *text, uint32_t most, uint32_t *width, uint32_t *height)
{
    int64_t across = 0;
    if (!tl_scan_int(&text, 1, most, &across))
        return false;
    int64_t down = across;
    if (*text && (lower(*text) != 'x' || !tl_parse_int(text + 1, 1, most, &down)))
        return false;
    *width = (uint32_t)across;
    *height = (uint32_t)down;
    return true;
}

bool tl_scan_rect(const char **text, tl_rect *rect)
{
    int64_t n[4];
    const char *at = *text;
    for (int i = 0; i < 4; i++)
        if ((i && *at++ != ',') || !tl_scan_int(&at, i / 2, TL_MAX_SIDE, &n[i]))
            return false;
    *rect = (tl_rect){(uint32_t)n[0], (uint32_t)n[1], (uint32_t)n[2], (uint32_t)n[3]};
    *text = at;
    return true;
}

char *tl_trim(char *text)
{
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length && (text[length - 1] == ' ' || text[length - 1] == '\t'))
        length--;
    text[length] = '\0';
    return text;
}

char *tl_next_item(char **list, const char *separators)
{
    char *item = *list;
    if (!item)
        return NULL;
    char *end = item + strcspn(item, separators);
    *list = *end ? end + 1 : NULL;
    *end = '\0';
    return tl_trim(item);
}

int tl_cut_percent(char *text)
{
    size_t length = strlen(text);
    if (!length || text[length - 1] != '%')
        return -1;
    text[length - 1] = '\0';
    tl_trim(text);
    char *number = text + strlen(text);
    while (number > text && number[-1] != ' ' && number[-1] != '\t')
        number--;
    int64_t percent = 0;
    if (!tl_parse_int(number, 0, 100, &percent))
        return -2;
    *number = '\0';
    tl_trim(text);
    return (int)percent;
}

bool tl_next_line(tl_lines *lines)
{
    const char *start = lines->next;
    if (start >= lines->end)
        return false;
    const char *stop = start;
    while (stop < lines->end && *stop != '\n' && *stop != '\r')
        stop++;
    bool crlf = lines->end - stop >= 2 && stop[0] == '\r' && stop[1] == '\n';
    lines->next = stop < lines->end ? stop + 1 + crlf : stop;
    while (start < stop && *start == ' ')
        start++;
    while (start < stop && stop[-1] == ' ')
        stop--;
    lines->start = start;
    lines->stop = stop;
    lines->number++;
    return true;
}

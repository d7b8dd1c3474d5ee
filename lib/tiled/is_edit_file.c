/* Telling an edit file by its mark. The text is searched and not parsed, since a file that a merge
 * has left unreadable is still somebody's work. */
#include "tiled/tiled.h"
#include <tileloom/guard.h>

/* The mark's name and value lie within one XML tag or JSON object. */
static bool has_mark(const uint8_t *start, const uint8_t *end)
{
    static const char name[] = "\"" TL_MARK "\"";
    static const char value[] = "\"" TL_MARKED_EDITS "\"";
    for (const uint8_t *to = start; (to = memmem(to, (size_t)(end - to), value, strlen(value)));) {
        const uint8_t *from = to;
        while (from > start && *from != '<' && *from != '{')
            from--;
        while (to < end && *to != '>' && *to != '}')
            to++;
        if (memmem(from, (size_t)(to - from), name, strlen(name)))
            return true;
        start = to;
    }
    return false;
}

static const char before_text[] = " \t\r\n\xEF\xBB\xBF";

/* Most files are told by this, which spares a system that maps none the reading of old pictures. */
static bool may_be_text(const char *path)
{
    tl_handle file = TL_NO_HANDLE;
    char first = '\0';
    size_t got = 0;
    if (tl_sys_open(path, &file))
        return false;
    (void)tl_sys_read(file, &first, 1, &got);
    tl_sys_close(file);
    return first && (first == '<' || first == '{' || strchr(before_text, first));
}

bool tl_is_edit_file(const char *path)
{
    tl_context unguarded = {0};
    TL_OWNED(tl_input) input = {0};
    if (!tl_is_file(path) || !may_be_text(path) || !tl_input_open(&unguarded, path, &input))
        return false;
    const uint8_t *at = input.bytes;
    const uint8_t *end = at + input.size;
    while (at < end && *at && strchr(before_text, *at))
        at++;
    bool marked = at < end && (*at == '<' || *at == '{') && has_mark(at, end);
    return marked;
}

/* Tells the formats that share the extension .json apart, without parsing the file. */
#include "formats/format.h"
#include <tileloom/guard.h>

static const struct {
    size_t depth; /* 1 in the root, 3 in a layer */
    const char *key, *format;
} telling_keys[] = {
    {3, "rows", "json"},
    {3, "values", "json"},
    {3, "data", "tmj"},
    {3, "chunks", "tmj"},
    {1, "orientation", "tmj"},
    {1, "tilesets", "tmj"},
    {1, "compressionlevel", "tmj"},
    {1, "tiledversion", "tmj"},
    {1, "jsonVersion", "ldtk"},
    {1, "__header__", "ldtk"},
};

typedef struct {
    const tl_input *input;
    size_t at, depth;
    size_t start, length; /* of the latest string */
} key_scan;

/* How much of a list of numbers can be passed at once, which in a map is nearly all of the file. */
static size_t count_numbers(const uint8_t *bytes, size_t size)
{
    enum { STEP = 64 };
    size_t at = 0;
    for (; at + STEP <= size; at += STEP) {
        uint8_t other = 0;
        for (size_t i = at; i < at + STEP; i++)
            other |= (bytes[i] > '9') | (bytes[i] == '"');
        if (other)
            break;
    }
    return at;
}

/* Steps past the colon after the next key. */
static bool next_key(key_scan *scan)
{
    const uint8_t *bytes = scan->input->bytes;
    const size_t size = scan->input->size;
    for (size_t at = scan->at; at < size; at++) {
        uint8_t c = bytes[at];
        scan->depth += c == '{' || c == '[';
        scan->depth -= scan->depth && (c == '}' || c == ']');
        if (c == '[') {
            at += count_numbers(bytes + at + 1, size - at - 1);
        } else if (c == '"') {
            for (scan->start = ++at; at < size && bytes[at] != '"'; at++)
                at += bytes[at] == '\\';
            scan->length = at - scan->start;
        } else if (c == ':') {
            scan->at = at + 1;
            return true;
        }
    }
    return false;
}

static bool is_key(const key_scan *scan, const char *key)
{
    return strlen(key) == scan->length &&
           !memcmp(key, scan->input->bytes + scan->start, scan->length);
}

const char *tl_json_dialect(const tl_input *input)
{
    for (key_scan scan = {input}; next_key(&scan);)
        for (size_t i = 0; i < TL_COUNT(telling_keys); i++)
            if (telling_keys[i].depth == scan.depth && is_key(&scan, telling_keys[i].key))
                return telling_keys[i].format;
    return "json";
}

/* The first properties or tiles tell. Without any, the version does: it was the number 1 or 1.1. */
bool tl_is_old_tiled_json(const tl_input *input)
{
    bool old = false;
    for (key_scan scan = {input}; next_key(&scan);) {
        char value[32] = "";
        memcpy(value, input->bytes + scan.at, TL_MIN(input->size - scan.at, sizeof value - 1));
        const char *first = value + strspn(value, " \t\r\n");
        if (is_key(&scan, "properties") || is_key(&scan, "tiles") ||
            is_key(&scan, "tileproperties"))
            return *first == '{';
        if (scan.depth == 1 && is_key(&scan, "version"))
            old = *first == '1' && (first[1] != '.' || (first[2] < '2' && first[3] < '0'));
    }
    return old;
}

const char *tl_editors_json(const char *path, bool *old)
{
    static const char *const extensions[] = {".json", ".tmj", NULL};
    tl_context unguarded = {0};
    TL_OWNED(tl_input) input = {0};
    *old = false;
    if (!path || tl_find_word(tl_path_extension(path), extensions) < 0 || !tl_is_file(path) ||
        !tl_input_open(&unguarded, path, &input))
        return NULL;
    const char *format = tl_json_dialect(&input);
    *old = !strcmp(format, "tmj") && tl_is_old_tiled_json(&input);
    return strcmp(format, "json") ? format : NULL;
}

/* Tells the formats that share the extension .json apart, without parsing the file. */
#include "formats/format.h"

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

const char *tl_json_dialect(const tl_input *input)
{
    const uint8_t *bytes = input->bytes;
    size_t depth = 0;
    size_t start = 0; /* of the latest string */
    size_t length = 0;
    for (size_t at = 0; at < input->size; at++) {
        uint8_t c = bytes[at];
        depth += c == '{' || c == '[';
        depth -= depth && (c == '}' || c == ']');
        if (c == '"') {
            for (start = ++at; at < input->size && bytes[at] != '"'; at++)
                at += bytes[at] == '\\';
            length = at - start;
        }
        for (size_t i = 0; c == ':' && i < TL_COUNT(telling_keys); i++)
            if (telling_keys[i].depth == depth && strlen(telling_keys[i].key) == length &&
                !memcmp(telling_keys[i].key, bytes + start, length))
                return telling_keys[i].format;
    }
    return "json";
}

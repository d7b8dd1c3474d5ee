/* One layer as a C array. */
#include "formats/format.h"
#include <stdio.h>
#include <zlib.h>

/* Keeps the array clear of keywords, reserved names and a leading digit. */
static const char prefix[] = "map_";

/* The output's name, with "u68ee" for a character past ASCII, and '_' for other signs. */
static char *make_identifier(tl_writing *writing, char first_letter)
{
    const char *path = tl_output_path(writing->out);
    const char *stem = path ? tl_path_stem(writing->ctx, &writing->pool, path) : "cells";
    char *name =
        stem ? tl_pool_alloc(writing->ctx, &writing->pool, sizeof prefix + strlen(stem), 6) : NULL;
    if (!name)
        return NULL;
    char *to = stpcpy(name, prefix);
    for (const char *end = stem + strlen(stem); stem < end;) {
        uint8_t byte = (uint8_t)*stem;
        uint32_t c = tl_next_character(&stem, end);
        if (c < 128)
            *to++ = (char)c;
        else
            to += snprintf(to, 8, "u%04x", c == TL_NOT_UTF8 ? byte : c);
    }
    for (char *at = name; *at; at++) {
        int letter = (*at | ' ') - 'a';
        if (letter >= 0 && letter < 26)
            *at = (char)(first_letter + letter);
        else if (*at < '0' || *at > '9')
            *at = '_';
    }
    return name;
}

bool tl_c_write(tl_writing *writing)
{
    unsigned layer = 0;
    uint32_t most = 0;
    if (!tl_choose_layer(writing, false, UINT32_MAX, &layer, &most))
        return false;
    const tl_map *map = writing->map;
    tl_output *out = writing->out;
    const char *lower = make_identifier(writing, 'a');
    const char *upper = lower ? make_identifier(writing, 'A') : NULL;
    if (!upper)
        return false;
    tl_printf(out, "/* Layer %u of a map, as [y][x]. Written by Tileloom. */\n", layer + 1);
    /* So that another map of this name is a compiler's error, and not silently left out. */
    const tl_layer *cells = &map->layers[layer];
    unsigned long sum = crc32_z(map->width, cells->cells, tl_map_area(map) * cells->cell_bytes);
    for (uint32_t value = 0; value < cells->palette_size; value++)
        sum = crc32_z(sum, (const uint8_t *)&cells->palette[value].code, sizeof(uint32_t));
    tl_printf(out, "#ifndef %s_%08lX_INCLUDED\n#define %s_%08lX_INCLUDED\n\n", upper, sum, upper,
              sum);
    tl_printf(out, "#define %s_WIDTH %u\n#define %s_HEIGHT %u\n\n", upper, map->width, upper,
              map->height);
    tl_printf(out, "static const unsigned %s %s[%s_HEIGHT][%s_WIDTH] = {\n",
              most > UINT16_MAX  ? "long"
              : most > UINT8_MAX ? "short"
                                 : "char",
              lower, upper, upper);
    for (uint32_t y = 0; y < map->height; y++) {
        tl_puts(out, "    {");
        tl_put_values(out, map, layer, y, tl_map_codes);
        tl_puts(out, "},\n");
    }
    tl_puts(out, "};\n\n#endif\n");
    return true;
}

/* A colour of a Wang set in one of Tiled's tilesets. */
#pragma once
#include "tileset/builder.h"

typedef struct {
    const char *path;
    unsigned set;
    tl_wang_tiles tiles;
    const char **color_names; /* NULL-ended; colour c is entry c - 1 */
    uint8_t color;
    tl_source *sheet;
} tl_wang_color;

/* `name` is "Colour" or "Set/Colour". Sets the tile size if nothing has yet. */
bool tl_read_wang_color(tl_tileset_builder *builder, const char *path, const char *name,
                        tl_place place, tl_wang_color *wang);

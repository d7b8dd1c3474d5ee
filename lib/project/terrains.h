/* The tiles of a tileset that is yet to be written. */
#pragma once
#include "project/blocks.h"
#include "project/palette.h"

typedef struct {
    const char *name, *wish;
    const char *image; /* the value of its Image line; NULL if it has blocks instead */
    tl_color color;
    bool above;    /* on layer 2 */
    unsigned rank; /* a terrain of lower rank lies lower */
} tl_terrain;

/* What one block is for. */
typedef struct {
    tl_terrain *terrain;
    const tl_terrain *against; /* or NULL */
    const char *rim;           /* failing that, a plain tile like its rim, as Image has it */
    tl_color inside, outside;  /* medians */
    int inside_spread, outside_spread; /* how far the pixels are from them */
} tl_block_use;

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    const char *ini; /* the file to be written, or NULL for one in the working directory */
    size_t count;
    tl_terrain *terrains;
    const tl_survey *sheets; /* or NULL */
    tl_block_use *uses;      /* for each of their blocks */
} tl_terrains;

/* Makes a terrain of each texture, and gives their size. */
bool tl_terrains_of_textures(tl_terrains *list, const char *const *paths, size_t count,
                             uint32_t *width, uint32_t *height);

/* Makes a terrain of each block of `list->sheets`. With `complete`, blocks with one fill share a
 * terrain, and plain tiles are added for blocks to be drawn on. */
bool tl_terrains_of_blocks(tl_terrains *list, bool complete);

/* Writes the [Sheet] and [Tile] sections, each after an empty line. */
bool tl_terrains_write(const tl_terrains *list, tl_output *out);

/* Gives each of up to TL_CODES terrains a colour of its own, and paints with them. */
bool tl_draw_first_painting(const tl_terrains *list, tl_painting_colors *palette,
                            tl_image *painting);

/* A ground other than `but` to put things on: a plain one if possible, and grass, or else the
 * lowest that is dry. NULL if there is none. */
const tl_terrain *tl_backdrop_terrain(const tl_terrains *list, const tl_terrain *but);

/* For the makers above: appends a terrain, under a name like `wish` that rules can use as it is. */
tl_terrain *tl_add_terrain(tl_terrains *list, const char *wish, tl_color color);

/* How the project's files refer to one of the user's; and that in quotes, if an INI needs them. */
const char *tl_mention(const tl_terrains *list, const char *path);
const char *tl_mention_quoted(const tl_terrains *list, const char *path);

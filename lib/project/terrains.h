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
typedef struct tl_block_use {
    tl_terrain *terrain;
    const tl_terrain *against; /* or NULL */
    const char *rim;           /* failing that, a plain tile like its rim, as Image has it */
    tl_color inside, outside;  /* medians */
    tl_color ground;           /* that of `against` or `rim`, or else `outside` */
    int inside_spread, outside_spread;      /* how far the pixels are from them */
    bool raised;                            /* as a ledge is, so nothing should be drawn on it */
    const struct tl_block_use *first_frame; /* if it looks like a later frame of that block */
    uint32_t frames;                        /* if it looks like the first of several */
    bool frames_run_down, omits_frames;
} tl_block_use;

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    const char *ini; /* the file to be written, or NULL for one in the working directory */
    size_t count;
    tl_terrain *terrains;
    const tl_survey *sheets;       /* or NULL */
    tl_block_use *uses;            /* for each of their blocks */
    const tl_terrain *made_ground; /* if the sheets have none; its picture is yet to be written */
} tl_terrains;

static inline const tl_found_block *tl_block_at(const tl_terrains *list, size_t i)
{
    return &TL_ITEM(list->sheets->blocks, tl_found_block, i);
}

/* Makes a terrain of each texture, and gives their size. */
bool tl_terrains_of_textures(tl_terrains *list, const char *const *paths, size_t count,
                             uint32_t *width, uint32_t *height);

/* Makes a terrain of each block of `list->sheets`. With `complete`, frames and blocks with one fill
 * share a terrain, and plain tiles are added for blocks to be drawn on. */
bool tl_terrains_of_blocks(tl_terrains *list, bool complete);

/* Marks the blocks that may be frames. Their colours must be known. With `omit`, the likely ones
 * are to be left out. */
void tl_find_frames(const tl_terrains *list, bool omit);

static inline bool tl_is_omitted(const tl_block_use *use)
{
    return use->first_frame && use->first_frame->omits_frames;
}

/* Writes the [Sheet] and [Tile] sections, each after an empty line. */
bool tl_terrains_write(const tl_terrains *list, tl_output *out);

/* Gives each of up to TL_CODES terrains a colour of its own, and paints with them. */
bool tl_draw_first_painting(const tl_terrains *list, tl_painting_colors *palette,
                            tl_image *painting);

/* A ground other than `but` to put things on: what most blocks are drawn on; of equals a plain
 * one, and grass, or else the lowest that is dry. NULL if there is none. */
const tl_terrain *tl_backdrop_terrain(const tl_terrains *list, const tl_terrain *but);

/* For the makers above: appends a terrain, under a name like `wish` that rules can use as it is. */
tl_terrain *tl_add_terrain(tl_terrains *list, const char *wish, tl_color color);

/* How the project's files refer to one of the user's; and that in quotes, if an INI needs them. */
const char *tl_mention(const tl_terrains *list, const char *path);
const char *tl_mention_quoted(const tl_terrains *list, const char *path);

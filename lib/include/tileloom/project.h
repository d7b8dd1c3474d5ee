/* Finding the autotile blocks in sheets, and starting a project. */
#ifndef TILELOOM_PROJECT_H
#define TILELOOM_PROJECT_H

#include <tileloom/image.h>

TL_BEGIN_API

enum {
    TL_MIN_SCAN_TILE_SIDE = 4,
    TL_MAX_SCAN_TILES = 1 << 18, /* in one sheet */
    TL_MAX_SCAN_BLOCKS = 4096    /* in all of them */
};

typedef struct {
    const char *const *paths;
    size_t count;
    uint32_t tile_width, tile_height, margin, spacing; /* in pixels */
} tl_sheet_options;

/* Some sheets, and the autotile blocks that were found in them. */
typedef struct tl_survey tl_survey;

/* Reads and searches the sheets, for tl_survey_free. Finding nothing is no error. */
tl_survey *tl_survey_sheets(tl_context *ctx, const tl_sheet_options *options);

/* Accepts NULL. */
void tl_survey_free(tl_survey *sheets);

/* Writes a [Tile] section for each block, and the [Layout]s that those need, for a tileset in the
 * working directory. Warns if there is none. */
bool tl_survey_write(tl_context *ctx, const tl_survey *sheets, tl_output *out);

/* Draws the sheets enlarged, with their coordinates and their blocks, for tl_image_free. */
bool tl_survey_guide(tl_context *ctx, const tl_survey *sheets, tl_image *guide);

typedef struct {
    const char *const *textures; /* from the lowest terrain to the highest */
    size_t texture_count;
    const char *painting; /* or NULL, to have a first one drawn */
    const char *folder;
    const tl_survey *sheets; /* instead of textures; or NULL */
} tl_project_options;

/* Writes a commented tileset.ini, a Makefile and a build.cmd, and a .gitignore unless there is one.
 * If any other file that it would write exists, it fails and writes none. */
bool tl_project_start(tl_context *ctx, const tl_project_options *options);

TL_END_API
#endif

/* Zoomable pages of maps: see tileloom-page(7). */
#ifndef TILELOOM_PAGE_H
#define TILELOOM_PAGE_H

#include <tileloom/render.h>

TL_BEGIN_API

/* A rectangle of cells, which may leave the map. */
typedef struct {
    int32_t x, y;
    uint32_t width, height;
} tl_page_area;

/* An entry of the page's list. Its texts are shown as they are. */
typedef struct {
    const char *title, *text;  /* such as "Ground", and "12 cells from grass to sand"; or NULL */
    const tl_page_area *areas; /* which are framed, and visited in turn; there may be none */
    size_t area_count;
    bool before; /* the areas are cells of the earlier map, and not of the later */
    size_t part; /* of a world: the index of the map that has them */
} tl_page_change;

typedef struct {
    const tl_map *map;
    tl_tileset *tileset; /* as for tl_render_png */
} tl_page_side;

typedef struct {
    const char *name; /* of the page; NULL for that of the later map */
    tl_page_side before, after;
    int32_t shift_x, shift_y; /* the later map's cell on which the earlier one's 0,0 lies */
    const tl_page_change *changes;
    size_t change_count;
} tl_page_comparison;

/* Writes one page of two maps, or two worlds, with a switch between them and a list of changes.
 * The options are as for tl_render_page, except that `cache` is not used. */
bool tl_render_comparison_page(tl_context *ctx, const tl_page_comparison *comparison,
                               const tl_render_options *options, tl_output *out);

TL_END_API
#endif

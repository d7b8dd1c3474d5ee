/* A map made ready for drawing: what all workers share and none changes. */
#ifndef TL_SCENE_H
#define TL_SCENE_H

#include "base/intern.h"
#include "image/area.h"
#include "tileset/tileset.h"
#include <tileloom/render.h>

/* One direction of a view: `source` pixels of the region become `output` pixels. */
typedef struct {
    uint32_t first, cells; /* of the region */
    uint32_t tile;         /* source pixels per cell */
    uint64_t source, output;
    uint32_t size; /* of the picture */
} tl_axis;

/* Where a cell of the map starts in the picture, to the nearest pixel. */
static inline int64_t tl_axis_edge(const tl_axis *axis, int64_t cell)
{
    int64_t twice = (cell - axis->first) * axis->tile * (int64_t)axis->output * 2;
    int64_t source = (int64_t)axis->source;
    return twice >= 0 ? (twice + source) / (2 * source) : -((source - twice - 1) / (2 * source));
}

/* The cells of the region, from `*first` to before `*end`, that touch some pixels. */
void tl_axis_cells(const tl_axis *axis, int64_t from, int64_t to, uint32_t *first, uint32_t *end);

typedef enum {
    TL_COPY,    /* a cell is a whole number of pixels, no more than its tile has */
    TL_ENLARGE, /* each pixel is the nearest of the natural picture */
    TL_AVERAGE  /* pixels straddle cells */
} tl_sampling;

typedef struct {
    tl_axis x, y;
    tl_sampling sampling;
    tl_area_grid cell; /* the size at which cells' pictures, or their tables, are kept */
} tl_view;

typedef struct {
    const tl_map *map;
    const tl_tileset *tileset;
    tl_render_options options; /* with the region filled in */
    tl_view view;
    unsigned channels;
    unsigned layer_count;
    uint8_t layers[TL_MAX_LAYERS]; /* those that are shown and not empty */
    bool varied[TL_MAX_LAYERS];    /* by position in `layers`: some tile in use has variants */
    bool transitions;
    struct tl_labels *labels; /* for the current view; or NULL */
} tl_scene;

/* Checks the options and the map, and decodes the tiles that the region uses. */
bool tl_scene_prepare(tl_context *ctx, tl_scene *scene, const tl_map *map, tl_tileset *tileset,
                      const tl_render_options *options);
/* Set the view, from the options' scale or fit, or to exactly 1 / 2^halvings. */
bool tl_scene_view(tl_context *ctx, tl_scene *scene);
bool tl_scene_view_halved(tl_context *ctx, tl_scene *scene, unsigned halvings);
void tl_scene_free(tl_scene *scene);

/* Lays out the objects and labels that can be seen in the view. */
bool tl_labels_prepare(tl_context *ctx, tl_scene *scene);
void tl_labels_draw(const tl_scene *scene, const tl_canvas *canvas);
void tl_labels_free(struct tl_labels *labels);

/* Draws the grid, codes, heights, collision and marks. */
void tl_overlays_draw(const tl_scene *scene, const tl_canvas *canvas);
/* Warns if numbers were asked for that the view's cells are too small for. */
void tl_overlays_check(tl_context *ctx, const tl_scene *scene);

#endif

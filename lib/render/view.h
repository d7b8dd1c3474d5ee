/* A scene at some scale, with what is drawn over it: what all workers share and none changes. */
#pragma once
#include "image/area.h"
#include "image/palette.h"
#include "render/motion.h"

/* One direction of a view: `source` pixels of the scene become `output` pixels. */
typedef struct {
    uint32_t blocks, block; /* how many there are, and the pixels of each */
    uint64_t source, output;
    uint32_t size; /* of the picture */
} tl_view_axis;

/* Where a pixel's edge in the scene is in the picture, to the nearest pixel. */
static inline int64_t tl_axis_edge(const tl_view_axis *axis, int64_t pixel)
{
    int64_t source = (int64_t)axis->source;
    return tl_floor_div(pixel * (int64_t)axis->output * 2 + source, 2 * source);
}

/* The blocks, from `*first` to before `*end`, that touch some pixels of the picture. */
void tl_axis_blocks(const tl_view_axis *axis, int64_t from, int64_t to, uint32_t *first,
                    uint32_t *end);

enum { TL_MOST_FILTERED_PIXELS = 3 };

typedef enum {
    TL_COPY,    /* a block is a whole number of pixels, no more than it has in the scene */
    TL_ENLARGE, /* each pixel is the nearest of the natural picture */
    TL_SHRINK, /* each is the average of a few of its pixels: up to TL_MOST_FILTERED_PIXELS each way
                */
    TL_AVERAGE /* each is the average of more, and straddles blocks */
} tl_sampling;

typedef struct {
    tl_scene scene;
    unsigned channels;       /* 4, 3, or 1 for numbers in the palette */
    tl_color_table *palette; /* complete, so threads only read it */
    const tl_motion *motion; /* of an animation */
    bool tinted;
    tl_view_axis x, y;
    tl_sampling sampling;
    tl_area_grid block;       /* the size at which blocks' pictures, or their tables, are kept */
    struct tl_labels *labels; /* for the current scale; or NULL */
} tl_view;

/* Builds the scene, with these flags, for 4 channels. Call tl_view_free even on failure. */
bool tl_view_open(tl_context *ctx, tl_view *view, const tl_map *map, tl_tileset *tileset,
                  const tl_render_options *options, unsigned flags);
/* Goes to 3 channels if every pixel is opaque. */
bool tl_view_drop_alpha(tl_context *ctx, tl_view *view);
/* Set the scale: from the options' scale or fit, or to exactly 1 / 2^halvings. */
bool tl_view_scale(tl_context *ctx, tl_view *view);
bool tl_view_halve(tl_context *ctx, tl_view *view, unsigned halvings);
void tl_view_free(tl_view *view);

/* From a box in a part's pixels to the picture, and from the picture to a box around that. */
tl_box tl_view_box(const tl_view *view, const tl_scene_part *part, tl_box box);
tl_box tl_view_source(const tl_view *view, const tl_scene_part *part, tl_box box);
tl_point tl_view_point(const tl_view *view, const tl_scene_part *part, tl_point point);

/* Sets `tinted`; and gives the tint of a block of such a view. */
bool tl_view_find_tint(tl_context *ctx, tl_view *view);
tl_color tl_view_tint(const tl_view *view, uint32_t column, uint32_t row);

/* Lays out the objects and labels that can be seen in the view. */
bool tl_labels_prepare(tl_context *ctx, tl_view *view);
void tl_labels_draw(const tl_view *view, const tl_canvas *canvas);
void tl_labels_free(struct tl_labels *labels);

/* Draws the grid, codes, heights, collision and marks. */
void tl_overlays_draw(const tl_view *view, const tl_canvas *canvas);
/* Warns if numbers were asked for that the view's cells are too small for. */
void tl_overlays_check(tl_context *ctx, const tl_view *view);

/* A line of single pixels, without its last; and a convex polygon. */
void tl_draw_line(const tl_canvas *canvas, tl_point from, tl_point to, tl_color color);
void tl_fill_convex(const tl_canvas *canvas, const tl_point *corners, size_t count, tl_color color);

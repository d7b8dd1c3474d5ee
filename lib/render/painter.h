/* One worker's store of finished cell pictures. A look is all that decides a cell's picture: its
 * stack, and each layer's code and variant. A map has few looks, and each is blended once. */
#ifndef TL_PAINTER_H
#define TL_PAINTER_H

#include "autotile/stack.h"
#include "render/view.h"

typedef struct {
    const tl_scene *scene;
    tl_pool pool;
    tl_stacker stacker;
    tl_intern looks;

    tl_rect row; /* the cells whose looks are in `row_looks` */
    uint32_t *row_looks;
    uint64_t *row_keys;

    tl_buffer pictures; /* a pointer for each look, NULL until it is drawn */
    tl_buffer slabs;
    tl_buffer byte_sums; /* for each look, zero until they are taken */
    size_t picture_bytes, pictures_per_slab, pictures_held, budget;
    tl_image cell;
    tl_color *spare;
    tl_light *means;
    void *overflow;

    tl_buffer columns, sums; /* the sampling's own */
    tl_rect columns_window;
} tl_painter;

/* Zeroed painters for the scene's current view, which start themselves when first used. */
tl_painter *tl_painters_new(tl_context *ctx, const tl_scene *scene, unsigned count);
void tl_painters_free(tl_painter *painters, unsigned count);

/* The looks of `count` cells from x,y. They hold until another row is asked for. */
const uint32_t *tl_painter_row(tl_context *ctx, tl_painter *painter, uint32_t x, uint32_t y,
                               uint32_t count);

const void *tl_painter_finish(tl_context *ctx, tl_painter *painter, uint32_t look);

/* A look's packed pixels or, under TL_AVERAGE, its summed-area table. Use it before the next. */
static inline const void *tl_painter_picture(tl_context *ctx, tl_painter *painter, uint32_t look)
{
    const void *picture = ((void **)painter->pictures.data)[look];
    return picture ? picture : tl_painter_finish(ctx, painter, look);
}

/* For tl_png_source.checksum, if the picture is nothing but whole cells under TL_COPY. */
bool tl_painter_checksum(tl_context *ctx, tl_painter *painter, uint32_t y, uint32_t rows,
                         uint32_t *adler);

/* Draws the scene, overlays included, into a canvas that lies within the view. */
bool tl_painter_draw(tl_context *ctx, tl_painter *painter, const tl_canvas *canvas);

#endif

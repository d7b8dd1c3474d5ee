/* One worker's store of finished blocks. A map has few looks, and each is blended once. */
#pragma once
#include "render/quarters.h"
#include "scene/looks.h"

typedef struct {
    const tl_view *view;
    tl_looks looks;
    tl_buffer kept; /* for each look, a tl_kept_block */

    uint64_t time;
    /* If set, pictures are packed pixels, and hold only what has changed from the time `since`. */
    bool only_changes;
    uint64_t since;
    bool changes_unfit; /* tl_apng_keep_changes has given false */
    tl_image block;     /* the look that was last composed */

    /* Private. */
    tl_pool pool;
    tl_rect row; /* the blocks whose looks are in `row_looks` */
    const uint32_t *row_looks;
    tl_buffer slabs;
    tl_quarters quarters;
    bool by_quarters;
    size_t picture_bytes, pictures_per_slab, pictures_held, budget;

    tl_color *spare;
    bool block_opaque;
    tl_light *means;
    void *overflow, *earlier;
} tl_painter;

typedef struct {
    const void *picture; /* NULL until it is drawn */
    uint64_t note;       /* 0 until then too, and the caller's to use */
    void *room;
    bool moves;
} tl_kept_block;

/* A painter for the view's current scale. It allocates when it is first used, and keeps its share
 * of a budget for `workers`. */
tl_painter tl_painter_for(const tl_view *view, unsigned workers);
void tl_painter_free(tl_painter *painter);

/* The looks of `count` blocks from x,y. They hold until another row is asked for. */
const uint32_t *tl_painter_row(tl_context *ctx, tl_painter *painter, uint32_t x, uint32_t y,
                               uint32_t count);

/* Goes to another moment of the scene's animations, and forgets the blocks that move. */
void tl_painter_seek(tl_painter *painter, uint64_t time);

/* Draws a look into painter->block. */
bool tl_painter_compose(tl_context *ctx, tl_painter *painter, uint32_t look);
const void *tl_painter_finish(tl_context *ctx, tl_painter *painter, uint32_t look);

/* A look's packed pixels or, under TL_AVERAGE, its summed-area table. Use it before the next. */
static inline const void *tl_painter_picture(tl_context *ctx, tl_painter *painter, uint32_t look)
{
    const void *picture = TL_ITEM(painter->kept, tl_kept_block, look).picture;
    return picture ? picture : tl_painter_finish(ctx, painter, look);
}

/* For tl_png_source.checksum, if the band is nothing but whole blocks under TL_COPY. */
bool tl_painter_checksum(tl_context *ctx, tl_painter *painter, tl_rect band, uint32_t *adler);

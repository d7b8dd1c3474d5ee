/* Shrunken blocks, put together from their quarters. Where nearly all looks differ, their quarters
 * still repeat, since an edge or a corner leaves most of a block clear. */
#pragma once
#include "base/intern.h"
#include "render/view.h"

/* Start from zero. */
typedef struct {
    tl_buffer by_sprite; /* the numbers of its quarters' pixels */
    tl_intern prints;    /* of those pixels */
    tl_intern piles;     /* of such numbers, as they lie over each other */
    tl_buffer pictures;  /* by pile */
    uint32_t last[4];    /* the piles of the latest look */
    uint32_t known;      /* how many piles there were before it */
} tl_quarters;

typedef enum {
    TL_QUARTERS_FAILED,
    TL_QUARTERS_UNFIT,
    TL_QUARTERS_NEW,
    TL_QUARTERS_FOUND
} tl_recall;

/* True if the view's blocks are so small that this is worth trying. */
bool tl_quarters_suit(const tl_view *view);

/* Fills the picture of these pieces, if all its quarters are known. For TL_QUARTERS_NEW, the caller
 * draws it and gives it to tl_quarters_keep. `spare` has room for a block. */
tl_recall tl_quarters_recall(tl_context *ctx, tl_quarters *quarters, const tl_view *view,
                             const tl_piece *pieces, size_t count, tl_color *spare,
                             uint8_t *picture);
bool tl_quarters_keep(tl_context *ctx, tl_quarters *quarters, const tl_view *view,
                      uint8_t *picture);
void tl_quarters_free(tl_quarters *quarters);

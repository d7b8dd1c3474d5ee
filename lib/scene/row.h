/* One row of blocks, while the passes are laid over it. */
#pragma once
#include "scene/looks.h"
#include "scene/pass.h"

enum { TL_STEP_MEMO_BITS = 12 };

/* A step lays one whole sprite, unless one of these is set in its number. */
#define TL_STACK_STEP 0x80000000U
#define TL_PLAN_STEP 0x40000000U
#define TL_PART_STEP 0xC0000000U

/* What came of a step on a look. */
struct tl_known_step {
    uint32_t under, step, look;
};

typedef struct {
    tl_context *ctx;
    tl_looks *looks;
    const tl_scene *scene;
    uint32_t *numbers;
    tl_box blocks; /* in the picture */
    tl_box area;   /* the same, as far as the pass in hand may draw */
    int64_t pieces_left;
    bool bare; /* nothing is laid yet */
} tl_block_row;

static inline struct tl_known_step *tl_recall_step(const tl_block_row *r, uint32_t under,
                                                   uint32_t step)
{
    uint64_t key = (uint64_t)under << 32 | step;
    return &r->looks->memo[key * 0x9E3779B97F4A7C15U >> (64 - TL_STEP_MEMO_BITS)];
}

/* Lays a piece on a look. `covers` says that it fills its block. */
bool tl_lay_piece(tl_block_row *r, uint32_t *look, tl_piece piece, bool covers);

/* Lays a rectangle of a sprite, with its top left at x,y of the picture, on all the blocks that it
 * meets. */
bool tl_put_part(tl_block_row *r, uint32_t number, tl_rect part, int64_t x, int64_t y);

/* If the run's cells are blocks of this row that nothing cuts, the first one's look; else NULL. */
uint32_t *tl_run_as_blocks(const tl_block_row *r, const tl_pass *pass, const tl_cell_run *run);

/* ruled.c: lays a run of a TL_RULED_PASS. `values` has room for four rows, each two longer. */
bool tl_lay_ruled_run(tl_block_row *r, const tl_pass *pass, tl_cell_run run, uint32_t *values);
void tl_plans_free(struct tl_plans *plans);

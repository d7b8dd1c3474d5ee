/* Numbering the looks of a scene's blocks. A look is an earlier look with one more piece on top,
 * so that equal blocks get one number however many layers they have. */
#pragma once
#include "autotile/stack.h"
#include "scene/scene.h"

/* How many pieces a row may have for each of its blocks. */
enum { TL_MAX_OVERDRAW = 4096 };

static inline int64_t tl_pieces_allowed(uint32_t blocks)
{
    return (int64_t)TL_MAX_OVERDRAW * TL_MAX(blocks, 64);
}

typedef struct {
    uint32_t under; /* a look; 0 is the empty one */
    tl_piece piece;
} tl_look;

/* One for each thread. Start from {.scene = …}. */
typedef struct {
    const tl_scene *scene;
    tl_intern looks;
    tl_buffer opaque; /* for each look: whether it surely leaves nothing of its block clear */

    /* Private. */
    tl_stacker stacker;
    struct tl_known_step *memo;
    struct tl_plans *plans;
    tl_buffer row, values, pieces;
} tl_looks;

/* The looks of `count` blocks from x,y, valid until the next call. */
const uint32_t *tl_looks_row(tl_context *ctx, tl_looks *looks, uint32_t x, uint32_t y,
                             uint32_t count);

static inline const tl_look *tl_look_at(const tl_looks *looks, uint32_t number)
{
    return tl_intern_key(&looks->looks, number);
}

/* A look's pieces in drawing order, valid until the next call; NULL on failure. */
const tl_piece *tl_look_pieces(tl_context *ctx, tl_looks *looks, uint32_t look, size_t *count);

/* Starts the numbering afresh. */
void tl_looks_forget(tl_looks *looks);
void tl_looks_free(tl_looks *looks);

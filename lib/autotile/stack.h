/* The autotile rule, and its quick application to rows of cells. */
#pragma once
#include "base/intern.h"
#include <tileloom/autotile.h>

/* The stack of a cell whose higher neighbours have these codes, 0 for any other: one byte each,
 * from the lowest N, NE, E and on clockwise. */
tl_stack tl_stack_of(const tl_autotile_rules *rules, uint64_t higher);

/* Numbers the distinct stacks as it meets them. The empty stack is number 0. */
typedef struct {
    tl_autotile_rules rules;
    tl_intern stacks;
    uint8_t rank[TL_CODES];      /* the order of heights */
    uint8_t reach[TL_CODES];     /* the same, but 0 for a code that is never higher */
    struct tl_known_stack *memo; /* recent neighbourhoods */
    tl_buffer rows;
} tl_stacker;

/* Call tl_stacker_free even if this fails. */
bool tl_stacker_start(tl_context *ctx, tl_stacker *stacker, const tl_autotile_rules *rules);
/* Gives the stack numbers of `count` cells from x,y. */
bool tl_stacker_row(tl_context *ctx, tl_stacker *stacker, const tl_map *map, uint32_t x, uint32_t y,
                    uint32_t count, uint32_t *numbers);
/* Starts the numbering afresh. */
bool tl_stacker_forget(tl_context *ctx, tl_stacker *stacker);
void tl_stacker_free(tl_stacker *stacker);

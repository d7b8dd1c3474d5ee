/* Connected patches, of pixels or of cells: those of one key that share a side. */
#pragma once
#include "base/base.h"

typedef struct {
    uint32_t x, end, y, key;
    uint32_t patch; /* set by tl_number_patches */
} tl_patch_run;

/* Adds to a buffer of runs, which must come in reading order. */
bool tl_add_patch_run(tl_context *ctx, tl_buffer *runs, tl_patch_run run);

/* Numbers the patches from 0, in the order of their first runs, and gives how many there are. */
uint32_t tl_number_patches(const tl_buffer *buffer);

/* The native map file. */
#pragma once
#include "map/map.h"
#include <tileloom/output.h>

typedef struct {
    const tl_rect *rows; /* if they suffice, only they and their neighbours are checked */
    bool skip_objects;   /* unless they may be drawn */
} tl_tlm_options;

/* Takes over the input's bytes, which become the map's cells. */
tl_map *tl_tlm_read(tl_context *ctx, tl_input *input, const tl_tlm_options *options);

/* For a map that was read in part: checks further rows, which turn out to matter. */
bool tl_tlm_check_rows(tl_context *ctx, const tl_map *map, tl_rect rows);

bool tl_tlm_write(tl_context *ctx, const tl_map *map, tl_output *out);

static inline void tl_reverse_bytes(uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        uint8_t first = bytes[i];
        bytes[i] = bytes[count - 1 - i];
        bytes[count - 1 - i] = first;
    }
}

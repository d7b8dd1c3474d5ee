/* Choosing a terrain's tile for each shape, from those around its frame. */
#pragma once
#include "project/figures.h"

enum { TL_WINDOW_SIDE = 25, TL_WINDOW_AREA = TL_WINDOW_SIDE * TL_WINDOW_SIDE };

/* Lists the free tiles that lie near enough to one to be of its terrain, and gives their number. */
size_t tl_tiles_around(const tl_sheet_search *sheet, uint32_t tile, uint32_t tiles[TL_WINDOW_AREA]);

uint32_t tl_steps_between(const tl_sheet_search *sheet, uint32_t a, uint32_t b);

typedef struct {
    uint32_t tile, steps; /* from the frame */
    float remoteness;     /* what choosing it costs, whatever its shape */
    tl_reading reading;
} tl_read_tile;

typedef struct {
    size_t read_count;
    tl_read_tile
        read[TL_WINDOW_AREA]; /* those that are like the terrain, but for its frame's rim */
    uint32_t tiles[256];      /* for each shape, or TL_NO_TILE */
    /* How much dearer than its cheapest a tile's shape may be, where its place speaks for that. */
    float leeway;
} tl_shape_choice;

/* True if each tile at the figure's rim reads as its place says, or nearly. */
bool tl_reads_as_drawn(tl_rim *rim, const tl_figure *figure);

/* `rim` has learnt `frame`. */
void tl_choose_shapes(const tl_sheet_search *sheet, tl_rim *rim, const uint32_t *frame,
                      tl_shape_choice *choice);

/* Lists the choice, and gives its length. */
size_t tl_list_shapes(const tl_shape_choice *choice, uint32_t tiles[TL_MOST_SHAPES],
                      uint8_t shapes[TL_MOST_SHAPES]);

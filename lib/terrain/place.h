/* Putting the tiles that cells have voted for on the map: first the certain, then the scattered. */
#pragma once
#include "terrain/rules.h"

/* Start from {ctx, name, rules, map}. */
typedef struct {
    tl_context *ctx;
    const char *name; /* of the painting */
    const tl_paint_rules *rules;
    tl_map *map;

    /* Private. */
    bool failed;
    tl_buffer waiting; /* cells to scatter on, once no certain picture can reach them any more */
    size_t next_waiting;
    tl_buffer patches[TL_MAX_LAYERS];      /* runs of cells that ask for a certain large picture */
    tl_buffer anchors[TL_MAX_LAYERS];      /* the index of each of those runs that got one */
    uint64_t covered_until[TL_MAX_LAYERS]; /* the cell after the last that such a picture took */
    tl_intern art_codes;                   /* with `art_values`: see value_of_art */
    tl_buffer art_values;
} tl_placer;

/* Gives the outcome of that number to `cells` cells from x,y. Cells come in reading order, each
 * with its ground first. A failure shows in tl_end_row. */
void tl_place_outcome(tl_placer *placer, unsigned layer, uint32_t number, uint32_t x, uint32_t y,
                      uint32_t cells);
bool tl_end_row(tl_placer *placer, uint32_t y);

/* After the last row: fails if a patch got none of its certain pictures. */
bool tl_check_patches(tl_placer *placer);
void tl_placer_free(tl_placer *placer);

static inline uint32_t tl_code_at(const tl_map *map, unsigned layer, uint32_t x, uint32_t y)
{
    const tl_layer *l = &map->layers[layer];
    return tl_layer_content(l, tl_layer_value(l, (size_t)y * map->width + x)).code;
}

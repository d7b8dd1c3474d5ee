/* The customary orders of brush sheets. */
#pragma once
#include <tileloom/bake.h>

enum { TL_BRUSH_ALL_HIGH = -1 };

/* Each tile has one of these, row by row.
 * TL_BLOB47: a cell of the LOW terrain, with a bit for each neighbour that is low too (N = 1,
 * NE = 2, E = 4 … NW = 128; a corner's only if both its sides'). The place that the customary
 * sheet leaves blank is TL_BRUSH_ALL_HIGH: the plain high tile, to fill the background with.
 * TL_CORNER16: the tile centred on the meeting point of four cells, with a bit for each that is
 * HIGH (top left = 1, top right = 2, bottom left = 4, bottom right = 8). */
typedef struct {
    uint32_t columns, rows;
    int16_t bits[48];
} tl_brush_order;

tl_brush_order tl_brush_order_of(tl_layout layout);

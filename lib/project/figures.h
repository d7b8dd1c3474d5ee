/* A figure is a patch of a terrain as a map would show it, so that the places of its tiles tell
 * their shapes. Artists draw squares of 3x3, but also larger ones, rings and crosses. */
#pragma once
#include "project/rims.h"

enum { TL_LARGEST_RECTANGLE = 6, TL_LARGEST_FIGURE = 64 };

typedef struct {
    size_t count;
    uint32_t tiles[TL_LARGEST_FIGURE];
    uint8_t shapes[TL_LARGEST_FIGURE];
} tl_figure;

/* These give false if a tile is taken, or the figure is too large. */

/* Tiles inside the rectangle may be blank. In 5x5, so may every second row and column. */
bool tl_figure_of_rectangle(const tl_sheet_search *sheet, tl_rect rectangle, tl_figure *figure);

/* The tiles that hang together with one, side by side, and have only blank ones around them. */
bool tl_figure_of_island(const tl_sheet_search *sheet, uint32_t tile, tl_figure *figure);

/* The tile next to one, towards one of TL_JOIN_N and its like; TL_NO_TILE if it is blank, or off
 * the sheet. */
uint32_t tl_drawn_neighbour(const tl_sheet_search *sheet, uint32_t tile, unsigned towards);

/* The shape that a tile has by which of its neighbours are blank. */
uint8_t tl_shape_among_blanks(const tl_sheet_search *sheet, uint32_t tile);

/* Of several tiles for one part, takes the one that best joins itself. A part that the figure lacks
 * is TL_NO_TILE. Gives false if that is any but the fill. */
bool tl_frame_of_figure(const tl_sheet_search *sheet, const tl_figure *figure,
                        uint32_t frame[TL_FRAME_TILES]);

/* The opaque tile near a frame that best joins its edges, or TL_NO_TILE. */
uint32_t tl_fill_nearby(const tl_sheet_search *sheet, const uint32_t frame[TL_FRAME_TILES]);

/* Reading a tile's shape from its pixels, by what a terrain's nine main tiles show of its rim. */
#pragma once
#include "project/blocks.h"

/* A frame is the tiles of the layout "nine" in reading order, wherever they lie in the sheet. */
enum { TL_NW, TL_N, TL_NE, TL_W, TL_FILL, TL_E, TL_SW, TL_S, TL_SE, TL_FRAME_TILES };

enum { TL_NO_TILE = TL_MAX_SCAN_TILES };

extern const uint8_t tl_frame_shapes[TL_FRAME_TILES];

/* A tile of any size is looked at in this many pixels each way, its outermost among them. */
enum { TL_SAMPLES = 16 };

typedef struct {
    tl_color at[TL_SAMPLES][TL_SAMPLES];
} tl_samples;

void tl_sample_tile(const tl_sheet_search *sheet, uint32_t tile, tl_samples *samples);

typedef struct tl_rim tl_rim;

/* It has room for one terrain at a time. */
tl_rim *tl_rim_new(const tl_sheet_search *sheet, tl_pool *pool);

/* The worst frame that will do. A fair one has even edges, and a good one raises no doubt. */
typedef enum { TL_POOR_FRAME, TL_FAIR_FRAME, TL_GOOD_FRAME } tl_frame_grade;

/* Learns a terrain from its frame. Gives false if those tiles are no frame of that grade. */
bool tl_rim_learn(tl_rim *rim, const uint32_t frame[TL_FRAME_TILES], tl_frame_grade least);

/* A frame that passed only as a round prop might needs more tiles as proof. */
typedef enum { TL_NO_DOUBT, TL_SOME_DOUBT, TL_MUCH_DOUBT } tl_doubt;

tl_doubt tl_rim_doubt(const tl_rim *rim);

typedef struct {
    float costs[256]; /* of each shape: -log of the chance of a pixel, on average */
    uint8_t shape;    /* the cheapest */
    bool fits;        /* it has hardly more unforeseen pixels than the frame has */
} tl_reading;

/* Gives false if the tile is nothing like the terrain. */
bool tl_rim_read(tl_rim *rim, uint32_t tile, tl_reading *reading);

/* True if the terrain ends about the middle of its edge tiles, as in a layout of corners. */
bool tl_rim_is_deep(const tl_rim *rim);

/* The tiles that the packed maps use, with their pixels. */
#pragma once
#include "pack/packing.h"

/* What tiles must share to lie in one tileset. */
typedef struct {
    tl_art art; /* without picture and tiles */
    /* It is a collection, with a file for each tile: a sheet cannot hold an animation whose frames
     * differ in size. */
    bool loose;
} tl_style;

/* A rectangle of a picture. */
typedef struct {
    tl_tile_source source;
    const tl_map *map; /* with `tile`, the first that has asked for it */
    tl_tile_ref tile;
    uint32_t picture; /* numbered in the order of asking */
    tl_color *pixels;
    uint64_t print[2];
} tl_cutout;

typedef struct {
    uint32_t style, cutout;
    tl_art_tile entry; /* without picture; the ids of its frames are still those of its art */
    uint32_t *frames;  /* their numbers in the stock */
    uint32_t same;     /* the first tile that equals it, which stands for all of them */
} tl_stock_tile;

typedef struct {
    tl_pool pool;
    tl_buffer styles, cutouts, tiles;
    tl_buffer pixels; /* pointers to those of each picture's cutouts */
} tl_stock;

/* Takes in what the maps use, and sets their `stocked`. Call tl_stock_free even on failure. */
bool tl_stock_up(tl_packing *p, tl_stock *stock);
void tl_stock_free(tl_stock *stock);

static inline const tl_stock_tile *tl_stock_tile_at(const tl_stock *stock, uint32_t number)
{
    return &TL_ITEM(stock->tiles, tl_stock_tile, number);
}

static inline const tl_cutout *tl_cutout_of(const tl_stock *stock, uint32_t number)
{
    return &TL_ITEM(stock->cutouts, tl_cutout, tl_stock_tile_at(stock, number)->cutout);
}

/* Leaves out of an art's extras what only an editor needs. */
bool tl_drop_art_settings(tl_context *ctx, tl_pool *pool, tl_art *art);

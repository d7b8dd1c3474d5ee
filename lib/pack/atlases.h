/* Laying the stock's tiles out in atlases, and drawing those. */
#pragma once
#include "pack/stock.h"

/* One tileset of the result. */
typedef struct {
    uint32_t style;
    tl_art art;         /* without entries */
    tl_buffer tiles;    /* their numbers in the stock, by their new ids */
    const char **paths; /* of their own files, if the style is loose */
} tl_atlas;

/* Those of all maps, or of one. */
typedef struct tl_atlases {
    const tl_stock *stock;
    tl_buffer all;
    tl_intern places; /* an atlas and a tile */
    tl_buffer ids;    /* by those */
} tl_atlases;

typedef struct {
    uint32_t atlas, id;
} tl_atlas_place;

/* For these maps, whose `atlases` it sets. Start from {stock}, and call tl_atlases_free even on
 * failure. */
bool tl_lay_out_atlases(tl_packing *p, tl_atlases *atlases, tl_packed *maps, size_t count);
void tl_atlases_free(tl_atlases *atlases);

/* The place of a tile that one of the maps uses. */
tl_atlas_place tl_atlas_place_of(const tl_atlases *atlases, uint32_t tile);
/* The id of a frame in the atlas of its animation. A tile that is a frame may lie in several. */
uint32_t tl_atlas_id_in(const tl_atlases *atlases, uint32_t atlas, uint32_t tile);

bool tl_save_atlas(tl_context *ctx, tl_packing *p, const tl_stock *stock, const tl_atlas *atlas);

/* What is solid on a map: the one answer that the validator, the previews, the diff and the exports
 * all show. See WHAT IS SOLID in tileloom-ini(5). */
#pragma once
#include "game/config.h"
#include "map/footprint.h"
#include "tileset/tileset.h"

/* Is given an outline in the map's picture, whose points last until it returns. */
typedef bool tl_outline_taker(void *user, tl_outline outline);

typedef struct {
    /* The caller sets these, and zeroes the rest. */
    const tl_map *map;
    const tl_tileset *tileset;   /* that it is drawn from; or NULL */
    const tl_solid_rules *rules; /* NULL to have them read: see tl_read_solid_rules */
    /* NULL, and solid objects close the cells whose middle they cover, and the sides between two
     * middles that they part. Else they are handed over instead, for a game with physics. */
    tl_outline_taker *take;
    void *user;
    const bool *spared; /* NULL; or for each object, whether it is to close nothing */

    uint8_t *closed;  /* for each cell, the sides that the rules close; NULL if there are none */
    bool *objects;    /* for each object, whether it is solid; NULL if none is */
    uint64_t matched; /* a bit for each rule that named anything of the map */

    /* Each for every cell, or NULL if no tile gives a reason. */
    uint16_t *floors; /* the layer of its highest bridge, or 0: those below do not count */
    uint8_t *barred;  /* the sides that closed Edges bar; and unless there is `take`, Shapes */
} tl_collision;

/* Fills in the rest, from the pool. */
bool tl_find_collision(tl_context *ctx, tl_pool *pool, tl_collision *collision);
/* The rectangle of one of a layer's stamps. Its points are `corners`. */
tl_outline tl_stamp_outline(const tl_stratum *stratum, size_t index, tl_point corners[4]);
/* For `count` cells from x,y: the sides through which each can be entered. Beside the rules, the
 * tileset's keys and the map's blocked cells count. */
void tl_collision_row(const tl_collision *collision, uint32_t x, uint32_t y, uint32_t count,
                      uint8_t *sides);

/* What a tile of a map's art brings along, on whatever layer it lies. */
typedef struct {
    uint8_t closed; /* the sides that its class and properties close */
    bool shaped;    /* it has shapes, and they count */
    bool covered;   /* they close its cell */
} tl_tile_collision;

bool tl_find_tile_collision(tl_context *ctx, const tl_solid_rules *rules, const tl_map *map,
                            tl_tile_ref tile, tl_tile_collision *found);

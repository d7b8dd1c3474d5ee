/* A map while rules work on it. Its layers are copied to a board, and the map itself changes only
 * at the end, and only by what was used: a layer or an art that stays idle is never added. */
#pragma once
#include "map/map.h"
#include "rules/board.h"

#define TL_NEW_LAYER UINT32_MAX

typedef struct {
    uint32_t layer;     /* of the map, or TL_NEW_LAYER */
    const char *name;   /* of a new one */
    tl_buffer contents; /* by value; arts past the map's count on into tl_work.arts */
    bool written;       /* some rule may put something there */
} tl_work_plane;

typedef struct {
    tl_map *map;
    tl_board board;
    uint32_t margin;  /* of the board around the map, into which an infinite one may grow */
    tl_buffer planes; /* tl_work_plane, in step with the board's */
    tl_buffer arts;   /* tl_work_art */
} tl_work;

/* An art of another map. */
typedef struct {
    const tl_art *art;
    uint32_t number; /* in the map, once it is added there; else 0 */
} tl_work_art;

/* Call tl_work_free even if this fails. */
bool tl_work_open(tl_context *ctx, tl_work *work, tl_map *map, uint32_t margin);
void tl_work_free(tl_work *work);

/* The plane of a layer, or of the new one of that name. Planes are added as they are asked for. */
bool tl_work_plane_of(tl_work *work, uint32_t layer, const char *name, uint32_t *plane);

static inline tl_work_plane *tl_work_plane_at(const tl_work *work, uint32_t plane)
{
    return &TL_ITEM(work->planes, tl_work_plane, plane);
}

/* The number, from 1, by which contents name an art that may be another map's. It must outlive
 * the work. */
bool tl_work_art_of(tl_work *work, const tl_art *art, uint32_t *number);

/* The value for something that a rule may put. Ask for all before any condition is made. */
bool tl_work_value_of(tl_work *work, uint32_t plane, tl_content content, uint16_t *value);

/* Changes the map. Each new layer that has anything goes on top, and its plane gets its index. */
bool tl_work_commit(tl_work *work);

/* For tiles that lie outside the layers: gives their art its number in the map, adding it. */
bool tl_work_adopt(tl_work *work, tl_tile_ref *tile);

/* Adds a layer of any kind on top of a map, with an id if its others have them. */
bool tl_work_add_stratum(tl_work *work, tl_stratum_kind kind, const char *name);

/* The next id for a layer or an object, which is past those `in_use` and the map's `counter`. */
uint32_t tl_next_id(const tl_map *map, const char *counter, uint32_t in_use);

/* A number below 2^32 that depends only on these, so that an edit reshuffles nothing. */
static inline uint32_t tl_rule_roll(int64_t x, int64_t y, uint32_t salt)
{
    return tl_mix32(tl_mix32((uint32_t)x * 0x9E3779B1U + salt) ^ (uint32_t)y * 0x85EBCA77U);
}

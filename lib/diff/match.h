/* Two or three versions of a map, side by side: which tileset, layer, object and cell of one is
 * which of the others. Comparing and merging both start from this. */
#pragma once
#include "map/projection.h"

enum { TL_OLD, TL_NEW };
enum { TL_BASE, TL_OURS, TL_THEIRS, TL_MOST_SIDES };
#define TL_ABSENT UINT32_MAX

/* One thing: its index on each side, or TL_ABSENT. */
typedef struct {
    uint32_t at[TL_MOST_SIDES];
} tl_roster_row;

/* The things of one sort: those of the first side in their order, then those that others add. */
typedef struct {
    tl_roster_row *rows;
    uint32_t count;
    uint32_t *row_of[TL_MOST_SIDES]; /* by a side's index */
    uint32_t counts[TL_MOST_SIDES];
    uint8_t *doubts; /* by row, a bit for each side on which it might be another thing */
} tl_roster;

/* The ids of one side's layers or objects. */
typedef struct {
    tl_intern known;
    struct {
        uint32_t index; /* of the first that has it */
        bool twice;
    } * holders; /* by an id's number */
    bool lasting;
} tl_ids;

/* Whether an id says which thing is which on two sides: it lasts, and stands twice on neither. */
bool tl_id_decides(const tl_ids *a, const tl_ids *b, uint32_t id);

typedef struct {
    const tl_map *map;
    tl_traits traits;
    uint32_t *parents; /* for each stratum, the index of its group, or TL_ABSENT */
    tl_box box;        /* its cells, in those of the leading side as its editor counts */
    tl_point shift;    /* likewise, to add to its objects' pixels */
    bool resized;      /* against the first side */
    bool unsure;       /* of where it then lies */
    tl_ids layer_ids, object_ids;
} tl_side;

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    bool paintings; /* the maps are from tl_painting_load */
    unsigned count;
    tl_side sides[TL_MOST_SIDES];
    bool stretched; /* some maps are views, whose objects have been moved */

    unsigned leader; /* the second side, unless only the third is resized */
    tl_box frame;    /* around all sides */
    bool by_tile;    /* cells are known by their own art, and not by their codes */
    bool plain;      /* a side's strata are not arranged, so that the others' cannot count */
    tl_roster arts, strata, objects;
    tl_intern contents;
    tl_intern common_titles; /* of a merge: hashes of kinds and names that the base has twice */
} tl_match;

/* Fills in all from `leader` on, given the sides' maps. Call tl_match_free even on failure. */
bool tl_match_open(tl_match *m);
void tl_match_free(tl_match *m);
/* Moves all sides by so many cells. */
void tl_match_move(tl_match *m, int64_t x, int64_t y);

static inline bool tl_is_merging(const tl_match *m)
{
    return m->count == TL_MOST_SIDES;
}

/* A path as the map's file has it. */
const char *tl_stated_path(const tl_map *map, const char *path);
/* Whether its own file is not there, or for one that the map holds, its sheet. */
bool tl_art_is_missing(const tl_art *art);

/* The row of the object that has this id on a side, or TL_ABSENT. */
static inline uint32_t tl_match_object_row(const tl_match *m, unsigned side, double id)
{
    uint32_t key = tl_is_whole(id) && id > 0 ? (uint32_t)id : 0;
    uint32_t number = 0;
    return tl_intern_find(&m->sides[side].object_ids.known, &key, &number)
               ? m->objects.row_of[side][m->sides[side].object_ids.holders[number].index]
               : TL_ABSENT;
}

/* A hash of the kind and name, if those say which object is meant; else 0. They do not if the name
 * is a template's, or if the base of a merge has several such. */
uint64_t tl_identity_of(const tl_match *m, const char *kind, const tl_object *named);

/* How far objects move, in their pixels, if the cells move so far. */
tl_point tl_cells_in_pixels(const tl_map *map, int64_t x, int64_t y);

/* A painting as a map of one-pixel cells, whose tint has the pixels, and which draws the file. */
tl_map *tl_painting_load(tl_context *ctx, const char *path, const char *name);

/* What the steps of a merge share. Each thing takes the changes of the side that has any; where
 * both have, and differently, ours stays and a conflict is noted. */
#pragma once
#include "diff/facts.h"
#include "diff/trace.h"
#include <tileloom/diff.h>

enum { TL_MOST_CONFLICTS = 1000 }; /* that are described and marked one by one */

/* The id of a tile whose column has been cut off its sheet. */
enum { TL_LOST_TILE = 1 << 27 };

typedef struct {
    const char *text;
    tl_box place; /* may be empty */
} tl_conflict;

/* Of something that one side has removed. */
typedef enum { TL_KEPT, TL_DROPPED, TL_RESCUED /* since ours has changed it */ } tl_fate;

typedef struct {
    tl_match match;
    tl_map *map;
    tl_box box; /* its cells, in the match's */

    tl_map *views[TL_MOST_SIDES]; /* that stand in for sides in the next match; or NULL */
    unsigned follower;            /* the side whose changes move with the other's resize */
    tl_trace traces[2];           /* of that resize */
    bool adrift;                  /* nothing tells where any of them go */
    bool shifted;                 /* that is since the other has moved all, and kept the size */

    /* By rows of the match. */
    const bool *needed_arts; /* that stay although a side has removed them; NULL for all */
    tl_fate *arts, *strata, *objects;
    uint32_t *art_numbers, *stratum_indices, *object_ids;
    uint32_t last_stratum_id, last_object_id;

    tl_buffer conflicts;
    size_t conflict_count;
    const char *hopeless; /* why nothing of theirs can be taken; or NULL */
} tl_merger;

/* tl_merge_maps, also for maps from tl_painting_load. */
tl_map *tl_merge(tl_context *ctx, const tl_map *const maps[TL_MOST_SIDES], bool paintings,
                 tl_merge_options *options);

bool tl_note_conflict(tl_merger *g, tl_box place, const char *format, ...) TL_PRINTF(3, 4);
/* Adds the layer and the objects that mark the conflicts. */
bool tl_mark_conflicts(tl_merger *g);

/* The versions of one thing, and how a conflict names it. */
typedef struct {
    tl_facts of[TL_MOST_SIDES];
    bool has[TL_MOST_SIDES];
    const char *kind, *name;
    tl_box place;
} tl_versions;

bool tl_same_record(const tl_facts *a, const tl_facts *b);
/* Whether the thing stays. `changed` is whether a side has changed it, if the other has removed it.
 */
bool tl_decide(tl_merger *g, const tl_versions *v, bool changed, tl_fate *fate);
/* Notes a conflict about the thing. `what` is NULL after a failure. */
bool tl_note_about(tl_merger *g, const tl_versions *v, const char *what);
/* The side that has a thing which the other has removed; else 0. */
unsigned tl_lone_keeper(tl_roster_row row);

/* Merges facts, properties and extras. The result's `side` is the one that gave its last fact. */
bool tl_merge_record(tl_merger *g, const tl_versions *v, tl_facts *merged);
/* The number under a key of the maps' extras, at its highest; or 0. */
uint32_t tl_highest_extra(const tl_merger *g, const char *key);

static inline tl_tile_ref tl_merged_tile(const tl_merger *g, unsigned side, tl_tile_ref tile)
{
    tile.art = tile.art ? g->art_numbers[g->match.arts.row_of[side][tile.art - 1]] : 0;
    return tile;
}

/* All rows that ours or theirs has, in their merged order, and then TL_ABSENT. `key`, if not NULL,
 * orders what both have put in one place, which otherwise has ours first. */
uint32_t *tl_merge_order(tl_merger *g, const tl_roster *roster,
                         const char *(*key)(const tl_match *m, uint32_t row), bool *clash);

/* A side's view, whose lists of layers, arts and objects, and whose shapes, may be changed. */
tl_map *tl_view_side(tl_merger *g, unsigned side);

static inline bool tl_holds_cell(tl_box box, int64_t x, int64_t y)
{
    return x >= box.left && x < box.right && y >= box.top && y < box.bottom;
}

/* Whether a change of the follower at this cell might as well belong elsewhere. */
bool tl_is_adrift(const tl_merger *g, int64_t x, int64_t y);
/* The cell of an object that a side has added or moved; else an empty box. */
tl_box tl_new_place(tl_merger *g, uint32_t row, unsigned side);
/* Whether the other side's changes to a thing have no certain place to go on this one. */
static inline bool tl_is_doubted(const tl_roster *roster, uint32_t row, unsigned side)
{
    return roster->doubts[row] >> side & 1;
}

/* The steps, in their order. The first two may make views. */
bool tl_follow_sheets(tl_merger *g);
bool tl_follow_resize(tl_merger *g);
bool tl_merge_size(tl_merger *g);
bool tl_decide_objects(tl_merger *g, bool *touched_strata);
bool tl_decide_strata(tl_merger *g, bool *touched);
bool tl_number_objects(tl_merger *g);
bool tl_merge_arts(tl_merger *g);
bool tl_merge_strata(tl_merger *g);
bool tl_merge_objects(tl_merger *g);
/* Sets `used`, by rows, and makes the tilesets' gids fit. */
bool tl_settle_arts(tl_merger *g, bool *used);
bool tl_follow_move(tl_merger *g);

/* Fills a new layer of the map, or for one of the other planes that. */
bool tl_merge_plane(tl_merger *g, uint32_t row);
bool tl_plane_changed(tl_merger *g, unsigned side, uint32_t row, bool *changed);

/* What a comparison finds, and what the reports, the picture and the page are made from. */
#pragma once
#include "diff/facts.h"
#include "diff/planes.h"
#include <tileloom/diff.h>

typedef enum { TL_ADDED, TL_REMOVED, TL_MOVED, TL_CHANGED } tl_verb;

typedef enum {
    TL_ABOUT_MAP,
    TL_ABOUT_TILESET,
    TL_ABOUT_LAYER,
    TL_ABOUT_CELLS,
    TL_ABOUT_COLLISION,
    TL_ABOUT_OBJECT,
    TL_ABOUT_ART, /* a tile or picture that looks different */
    TL_TOPICS
} tl_topic;

/* One value that has changed; or with `runs`, the cells that went from one tile to another. */
typedef struct {
    const char *key;
    bool of_user;                 /* a property */
    const tl_property *values[2]; /* NULL where there is none; both are if they are not shown */
    const tl_changed_run *runs;
    size_t run_count, cells;
} tl_detail;

typedef struct {
    tl_topic topic;
    tl_verb verb;
    const char *kind, *name; /* such as "layer" and "Ground"; the name may be empty */
    uint32_t number;         /* an object's id, or a tile layer's number; or 0 */
    tl_box places[2];        /* before and after, in the match's cells; may be empty */
    size_t cells;
    size_t first_detail, detail_count;
} tl_change;

/* A pair that differs. */
typedef struct {
    const char *name;
    tl_page_side sides[2];
    bool paintings;
    tl_box boxes[2], frame; /* as in the match */
    /* For each row of the frame, NULL or a byte a cell: 1 where any layer differs. Or NULL. */
    uint8_t **marks;
    size_t changed_cells;
    tl_buffer changes, details;
    tl_pool pool;
} tl_comparison;

struct tl_diff {
    tl_buffer comparisons;
    tl_intern file_pairs; /* of pictures that have been compared */
    tl_buffer pictures;   /* for each, two images; empty if the files are equal or unreadable */

    /* What tl_diff_paths has loaded. */
    tl_buffer maps, tilesets;
    tl_shelf *shelf;
};

/* One comparison that is being made. */
typedef struct {
    tl_diff *diff;
    tl_match match;
    tl_comparison found;
    const tl_tileset *tilesets[2]; /* for names and Walk; or NULL */
} tl_comparer;

/* The first detail that no change has yet. */
size_t tl_first_loose_detail(const tl_comparison *found);
/* Adds a change, which has the details that were added since the last one. */
bool tl_add_change(tl_comparer *c, tl_change change);
/* A change about a row of the strata, or one of the other planes. */
tl_change tl_change_of_plane(const tl_comparer *c, tl_topic topic, uint32_t row);

typedef enum {
    TL_AS_MAPS,
    TL_AS_PAINTINGS, /* from tl_painting_load */
    TL_BY_PLACES     /* of two worlds, only the maps that are added, removed or moved */
} tl_manner;

bool tl_compare(tl_context *ctx, tl_diff *diff, const char *name, const tl_page_side sides[2],
                tl_manner manner);
bool tl_compare_cells(tl_comparer *c);
bool tl_compare_art(tl_comparer *c);

/* After a failure to draw one of several maps: warns instead, and gives true. */
bool tl_pass_over(tl_context *ctx, const tl_diff *diff, const tl_comparison *found);

/* Such as "7 cells and 1 object changed", after `lead`; nothing if neither has. */
void tl_put_change_counts(tl_output *out, const tl_comparison *found, const char *lead);
/* The words for a change, as the text report has them: what it is about, and what has happened. */
void tl_put_change_title(tl_output *out, const tl_change *change);
void tl_put_change_text(tl_output *out, const tl_comparison *found, const tl_change *change);

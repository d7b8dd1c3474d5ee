/* Whatever a map has for each cell, as rows of keys that are equal on two sides of a match if they
 * mean the same; and the cells in which two such planes differ. */
#pragma once
#include "diff/match.h"
#include <tileloom/tileset.h>

/* Below this, a layer's key is a bare code. From it on, it numbers tl_match.contents, whose art
 * is one more than a row. */
enum { TL_ERASED_KEY = 1 << 16, TL_FIRST_CONTENT_KEY };

typedef struct {
    const uint8_t *cells; /* NULL if all are usual */
    unsigned bytes;
    const uint32_t *keys; /* by value; NULL if each value is its key */
    uint32_t key_count;
    const uint8_t *erased;
    uint32_t usual; /* the key outside the map */
    tl_box box;
} tl_plane;

/* Beside the rows of the match's strata. */
enum { TL_BLOCKED_PLANE = TL_MAX_STRATA * TL_MOST_SIDES, TL_TINT_PLANE, TL_COLLISION_PLANE };

/* The plane is empty if the side lacks it, here and below. */
bool tl_plane_of(tl_match *m, unsigned side, uint32_t row, tl_plane *plane);
/* A stratum's freely placed tiles, by the cell under their middle. */
bool tl_plane_of_stamps(tl_match *m, unsigned side, uint32_t row, tl_plane *plane);

/* The column or row under a pixel, or the nearest. */
uint32_t tl_cell_of(double pixel, uint32_t tile, uint32_t cells);

uint32_t tl_plane_key(const tl_plane *plane, int64_t x, int64_t y);
/* A row of the frame, which lies around the plane. */
void tl_plane_row(const tl_plane *plane, tl_box frame, int64_t y, uint32_t *keys);

/* Tells most equal rows of two planes from their bytes. */
typedef struct {
    const tl_plane *a, *b;
    bool comparable;
    uint8_t clashes[8]; /* values that mean different things */
    unsigned clash_count;
} tl_plane_pair;
tl_plane_pair tl_pair_planes(const tl_plane *a, const tl_plane *b);
bool tl_surely_same_row(const tl_plane_pair *pair, int64_t y);

/* What a key of that plane stands for; `tileset` may be NULL. Gives "" for nothing. */
const char *tl_key_name(const tl_match *m, unsigned side, uint32_t row, const tl_tileset *tileset,
                        uint32_t key);

/* Sets the box of a side of another size to where most of it is like the first side. */
bool tl_align(tl_match *m, unsigned side);
/* How far a side that is not resized has moved all that the first has; mostly not at all. */
bool tl_find_offset(tl_match *m, unsigned side, int64_t offset[2]);

enum { TL_MOST_RUNS = 100000 };

/* The first key from `x` on that differs, or `width`. */
size_t tl_next_change(const uint32_t *a, const uint32_t *b, size_t x, size_t width);

/* Cells of a row that have all changed from one key to another. */
typedef struct {
    int64_t x, y;
    uint32_t length, from, to, patch;
} tl_changed_run;

/* Cells that lie together: `run_count` runs, sorted by their keys. */
typedef struct {
    tl_box box;
    size_t cells;
    const tl_changed_run *runs;
    size_t run_count;
} tl_patch;

/* Start from zeros, add rows from the top down, and free `runs`. */
typedef struct {
    tl_buffer runs;
    tl_patch all;
} tl_changed_runs;

/* Adds the cells whose keys differ, and sets their bytes of `marks`, unless that is NULL. */
bool tl_changed_runs_add(tl_context *ctx, tl_changed_runs *runs, tl_box frame, int64_t y,
                         const uint32_t *from, const uint32_t *to, uint8_t *marks);
/* Adds all rows of two planes. `marks` is NULL, or has a row or NULL for each of the frame. */
bool tl_changed_runs_between(tl_match *m, const tl_plane *from, const tl_plane *to, uint8_t **marks,
                             tl_changed_runs *runs);
/* Makes patches, in the pool, of cells that touch, also at corners. Past TL_MOST_RUNS, all are one
 * patch without runs. */
bool tl_changed_runs_group(tl_match *m, const tl_changed_runs *runs, tl_patch **patches,
                           size_t *count);

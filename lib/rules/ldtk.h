/* LDtk's auto-layer rules, which give the very tiles that LDtk 1.5.3 gives. */
#pragma once
#include "base/json.h"
#include "map/projection.h"
#include "rules/board.h"

enum { TL_LDTK_ABSENT = INT32_MIN, TL_LDTK_LARGEST_PATTERN = 9 };

/* A tile as a project holds it. It has no padding, so lists can be compared as bytes. */
typedef struct {
    double px[2], alpha;
    int32_t src[2], id, flips;
    int32_t made[2]; /* LDtk's "d": the rule's uid and the cell, or only the cell */
} tl_ldtk_tile;

/* What a rule has for x, and again for y. */
typedef struct {
    int64_t modulo, offset, shift, least_shift, most_shift;
    double pivot;
    bool flips, checkered;
} tl_ldtk_axis;

typedef struct {
    const int32_t *items;
    size_t count;
} tl_ldtk_numbers;

typedef struct {
    const cJSON *group;
    int64_t uid, size;
    tl_ldtk_numbers pattern;
    const tl_ldtk_numbers *choices; /* of tiles */
    size_t choice_count;
    tl_ldtk_axis axes[2];
    int64_t outside; /* the value that lies off the level, or TL_LDTK_ABSENT */
    double chance, alpha, noise_scale;
    int64_t noise_seed, octaves;
    bool noisy, stamps, breaks;
} tl_ldtk_rule;

/* Reads the active rules of a layer's definition, in their order, into the pool. */
bool tl_ldtk_read_rules(const tl_json *json, tl_pool *pool, const cJSON *definition,
                        const tl_ldtk_rule **rules, size_t *count);

/* One layer of one level, and all that its tiles depend on. */
typedef struct {
    tl_place place;
    const tl_ldtk_rule *const *rules; /* those that apply here */
    size_t rule_count;
    int64_t seed, width, height, cell;
    double pivot[2];
    int64_t left, top; /* where its first cell lies, if it is only a window of the layer */
    int64_t idle_columns, idle_rows; /* the first of a window, which get no tiles */

    const uint32_t *values; /* of the IntGrid that the rules look at */
    int64_t values_width, values_height;
    const cJSON *value_definitions; /* the first of its "intGridValues" */

    int64_t columns, padding, pitch; /* of the tileset */
    const char *opaque;              /* a '1' for each tile that hides all under it */
    uint8_t *closed;                 /* for each cell: no further rule may put tiles there */
} tl_ldtk_run;

/* Fills an empty buffer with tl_ldtk_tile, in the order of drawing. */
bool tl_ldtk_run_rules(tl_context *ctx, const tl_ldtk_run *run, tl_buffer *tiles);

/* Where a tile lies in the tileset's picture, along one axis. */
int32_t tl_ldtk_tile_source(const tl_ldtk_run *run, int32_t id, int axis);
/* The pixels, from a cell's top left, on which a rule may put the top left of one of these tiles.
 */
tl_box tl_ldtk_corners(const tl_ldtk_run *run, const tl_ldtk_rule *rule,
                       const tl_ldtk_numbers *ids);

/* From about -1 to 1. Neither x nor y is negative. */
double tl_ldtk_noise(int64_t seed, double x, double y, int64_t octaves);

/* How many cells away a value can change what a rule puts. */
int64_t tl_ldtk_sight(const tl_ldtk_rule *rule);

/* How well the tiles of a block fit together in the way that its layout says. */
#pragma once
#include "tileset/layout.h"

/* A block whose seam measure is above this has the wrong layout or origin. */
double tl_seam_limit(const tl_block_layout *layout);

/* The seam measure of a block that has passed tl_block_check: the mean colour step between tiles
 * that the layout lets meet, divided by that between the others. Near 0 for a true block, and near
 * 1 for unrelated tiles, or ones that are all alike. 0 if the layout is too small to tell. */
bool tl_measure_seams(tl_context *ctx, const tl_block *block, double *measure);

/* Sets whether the block's measure is above its limit, and a map would show seams too. */
bool tl_has_seams(tl_context *ctx, const tl_block *block, bool *has);

/* The rest is for measuring many places of one sheet. */

/* Half a row or column of a tile's pixels, as four premultiplied colours. */
typedef struct {
    tl_color colors[4];
} tl_strip;

enum { TL_FIRST_LINE, TL_BEFORE_MIDDLE, TL_AFTER_MIDDLE, TL_LAST_LINE, TL_LINES };

typedef struct {
    tl_strip strips[2][2][TL_LINES]; /* columns, then rows; their first half, then their second */
} tl_tile_strips;

void tl_read_strips(const tl_block *block, const tl_layout_tile *tile, tl_tile_strips *strips);

/* The mean difference of a channel, times 16. */
static inline uint32_t tl_strip_step(const tl_strip *a, const tl_strip *b)
{
    int sum = 0;
    for (size_t i = 0; i < sizeof *a; i++)
        sum += abs(((const uint8_t *)a)[i] - ((const uint8_t *)b)[i]);
    return (uint32_t)sum;
}

typedef struct {
    uint32_t sums[2], counts[2];
} tl_step_tally;

static inline void tl_count_step(tl_step_tally *tally, bool should_be_small, uint32_t step)
{
    tally->sums[should_be_small] += step;
    tally->counts[should_be_small]++;
}

/* The mean of the steps that should be small, by that of the others; 0 if either kind is missing.
 */
double tl_step_ratio(const tl_step_tally *tally);

enum { TL_MOST_SHAPES = 47 };

typedef struct {
    uint8_t tiles[2], lines[2];
    uint8_t axis, half;
    bool meet;    /* the layout shows the same along both */
    bool joins;   /* and a map can put them side by side */
    bool touches; /* they lie side by side in the sheet, where any picture fits */
} tl_strip_pair;

typedef struct {
    size_t tile_count, pair_count;
    tl_layout_tile tiles[TL_MOST_SHAPES]; /* the usual one of each shape but 0 */
    tl_strip_pair *pairs;                 /* shuffled, so that the first few are a fair sample */
} tl_seam_plan;

bool tl_plan_seams(tl_context *ctx, tl_pool *pool, const tl_block_layout *layout,
                   tl_seam_plan *plan);

/* The seam measure over the first `most` pairs. `tiles` has the strips of the plan's tiles. */
double tl_seam_ratio(const tl_seam_plan *plan, const tl_tile_strips *const *tiles, size_t most);

typedef struct {
    double worst_tile;  /* the seam measure of the tile that fits least */
    double worst_strip; /* likewise, of the strips on which tiles join */
    double roughness;   /* the step where tiles are made to meet, by that where they touch anyway */
} tl_seam_details;

tl_seam_details tl_seam_details_of(const tl_seam_plan *plan, const tl_tile_strips *const *tiles);

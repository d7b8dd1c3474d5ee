/* Layouts: which tile of a block of hand-drawn edges has which shape. See tileloom-layouts(5). */
#pragma once
#include "base/ini.h"
#include <tileloom/image.h>

/* The bits of a shape: the neighbours that join. A diagonal counts only with both its sides. */
enum {
    TL_JOIN_N = 1,
    TL_JOIN_NE = 2,
    TL_JOIN_E = 4,
    TL_JOIN_SE = 8,
    TL_JOIN_S = 16,
    TL_JOIN_SW = 32,
    TL_JOIN_W = 64,
    TL_JOIN_NW = 128,
    TL_JOIN_SIDES = TL_JOIN_N | TL_JOIN_E | TL_JOIN_S | TL_JOIN_W
};

/* Quarters are numbered 0 top left, 1 top right, 2 bottom left, 3 bottom right. */
enum { TL_QUARTERS = 4, TL_WHOLE_TILE = 4 };

enum { TL_MAX_LAYOUT_SIDE = 64, TL_MAX_LAYOUT_WEIGHT = 1000, TL_MAX_WANG_TILES = 65535 };

typedef enum {
    TL_BY_NEIGHBOURS, /* shapes are TL_JOIN_ bits */
    TL_BY_SIDES,      /* a kit: the same without diagonals; nothing off the map joins it */
    TL_BY_CORNERS     /* bit q is set if the cell under quarter q is the terrain. The tile for the
                         cells x-1..x, y-1..y lies width / 2 and height / 2, rounded down, left of
                         and above the cell x,y */
} tl_layout_kind;

typedef struct {
    uint16_t column, row; /* from the block's top left, in tiles */
    uint16_t weight;      /* among the tiles of its shape; at least 1 */
    uint8_t shape;
} tl_layout_tile;

typedef struct tl_block_layout {
    const char *name;
    tl_layout_kind kind;
    uint32_t columns, rows;
    uint8_t fill;                 /* the shape of the plain tile; it can always be made */
    size_t count;                 /* at least 1 */
    tl_layout_tile *tiles;        /* by shape; within one, the heaviest first */
    struct tl_block_layout *next; /* in the list that tl_layout_read and tl_layout_find keep */
} tl_block_layout;

/* "blob47", "blob7x7" and so on, NULL-ended. */
const char *const *tl_built_in_layouts(void);

/* The Row lines of one of those, NULL-ended. */
const char *const *tl_built_in_rows(const char *name);

/* Adds a [Layout NAME] section to the list `*known`, which starts as NULL. */
bool tl_layout_read(tl_context *ctx, tl_pool *pool, const tl_ini_section *section,
                    tl_block_layout **known);

/* A layout of the list, or a built-in one, which joins the list; so one name always gives one
 * pointer. An unknown name is an error at `place`. */
const tl_block_layout *tl_layout_find(tl_context *ctx, tl_pool *pool, tl_block_layout **known,
                                      const char *name, tl_place place);

typedef struct {
    uint16_t column, row;
    uint8_t colors[8]; /* Tiled's wangid: clockwise from N, 0 for unset */
    double probability;
} tl_wang_tile;

typedef struct {
    const char *name;    /* for messages; must outlive the layouts */
    tl_layout_kind kind; /* Tiled's mixed, edge and corner, in the enum's order */
    const tl_wang_tile *tiles;
    size_t count;
} tl_wang_tiles;

/* Sets outer[c] for each colour that some tile shows alone with `inner`, and clears the others.
 * Each is one sheet for `against`; outer[0], for unset, is the sheet that serves beside anything.
 */
void tl_wang_outer_colors(const tl_wang_tiles *set, uint8_t inner, bool outer[256]);

/* The layout of the tiles that show `inner`, and besides it only `outer`; its block is at 0,0.
 * Tiles of probability 0 serve only where a shape has no other. Fails at `place` if there are no
 * such tiles. */
const tl_block_layout *tl_layout_of_wang(tl_context *ctx, tl_pool *pool, const tl_wang_tiles *set,
                                         uint8_t inner, uint8_t outer, tl_place place);

/* For whoever makes a layout: given its kind and tiles, sorts them and chooses the fill. */
void tl_layout_finish(tl_block_layout *layout);

/* Drops from a neighbourhood the bits that this kind of layout does not look at. */
uint8_t tl_shape_of(tl_layout_kind kind, unsigned neighbourhood);

/* The tile whose `quarter` serves as that quarter of `shape`: the heaviest of that shape, or else
 * the most similar one that looks the same there. A missing inner corner is drawn as if filled.
 * NULL if there is none. It searches; tl_piece_table holds the answers. */
const tl_layout_tile *tl_layout_quarter(const tl_block_layout *layout, uint8_t shape,
                                        unsigned quarter);

/* A shape as a Row line has it: "NES" for a kit, else its number. */
typedef struct {
    char text[5];
} tl_shape_name;
tl_shape_name tl_name_shape(tl_layout_kind kind, uint8_t shape);

/* A layout at its place in a sheet. */
typedef struct {
    const tl_image *sheet;
    uint32_t tile_width, tile_height, margin, spacing; /* in pixels */
    uint32_t column, row;                              /* of its top left tile */
    const tl_block_layout *layout;
} tl_block;

/* How many whole tiles the block's sheet has, across and down. */
void tl_block_sheet_size(const tl_block *block, uint32_t *columns, uint32_t *rows);

/* Fails at `place` if the block leaves its sheet. All below need a block that has passed. */
bool tl_block_check(tl_context *ctx, const tl_block *block, const char *sheet_name, tl_place place);

/* Sheets often leave out what a layout has room for. If so, this gives the block a layout of its
 * own without those tiles: transparent alternatives, and a lone tile (shape 0) that is transparent
 * or, in blob7x7, only background. */
bool tl_block_drop_blanks(tl_context *ctx, tl_pool *pool, tl_block *block);

/* The mean of a rectangle that is not empty, with colours multiplied by their alpha. */
tl_color tl_premultiplied_mean(const tl_image *image, tl_rect rect);

static inline int tl_colors_apart(tl_color a, tl_color b)
{
    return abs(a.r - b.r) + abs(a.g - b.g) + abs(a.b - b.b) + abs(a.a - b.a);
}

/* Where a quarter, or TL_WHOLE_TILE, lies within a tile. The right and the bottom ones get an odd
 * pixel, so in a tile one pixel wide the left ones are empty. */
static inline tl_rect tl_quarter_rect(uint32_t width, uint32_t height, unsigned quarter)
{
    if (quarter == TL_WHOLE_TILE)
        return (tl_rect){0, 0, width, height};
    uint32_t right = quarter & 1;
    uint32_t below = quarter >> 1;
    return (tl_rect){right * (width / 2), below * (height / 2), (width + right) / 2,
                     (height + below) / 2};
}

/* Where a quarter of one of the block's tiles, or TL_WHOLE_TILE, lies in the sheet. */
static inline tl_rect tl_block_rect(const tl_block *block, const tl_layout_tile *tile,
                                    unsigned quarter)
{
    tl_rect rect = tl_quarter_rect(block->tile_width, block->tile_height, quarter);
    rect.x += block->margin + (block->column + tile->column) * (block->tile_width + block->spacing);
    rect.y += block->margin + (block->row + tile->row) * (block->tile_height + block->spacing);
    return rect;
}

/* Copies a quarter of one of the block's tiles into a picture of the tile size. */
void tl_block_copy_quarter(const tl_block *block, const tl_layout_tile *tile, unsigned quarter,
                           const tl_image *to);

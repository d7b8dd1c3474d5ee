/* A tile's frames: every tile-sized picture that is drawn for it, by number.
 *
 * One moment has the frames from tile->first_frame, and tile->frame_count of them: the masked edges
 * (only on the ground, and not with hard edges), the plain picture at TL_PLAIN_FRAME, the variants,
 * and then the overhang, the spill or the shapes of each block. Further moments follow without a
 * gap.
 */
#pragma once
#include "tileset/pieces.h"
#include "tileset/tileset.h"

/* One finished tile of a block. Shapes that the sheet lacks are put together from quarters. */
typedef struct {
    uint8_t shape;
    uint16_t weight; /* among those of its shape */
} tl_shaped;

/* An Autotile line; of a Wang colour, its tiles beside one other colour. */
typedef struct {
    tl_block block; /* its sheet is decoded, at the first moment */
    const char *path;
    tl_place place;
    bool from_wang;
    const tl_tile **against; /* tiles of the same layer; with none, it serves beside any */
    size_t against_count;
    bool see_through;    /* some frame of it is not opaque */
    tl_color fill_color; /* the mean of its plain tile */

    const tl_piece_table *table;
    uint32_t first_frame, frame_count;
    tl_shaped *shaped;      /* for each of its frames, by ascending shape */
    uint16_t of_shape[256]; /* the first of them, for the shapes that it can make */
    tl_color *pixels;       /* of each of them, for each moment in turn */
} tl_autotile;

/* What tl_tile.edges points to. */
typedef struct tl_drawn_edges {
    tl_layout_kind kind; /* of all its blocks */
    tl_autotile *blocks;
    size_t count;
    bool has_image; /* if not, the plain picture is the first block's fill */
} tl_drawn_edges;

typedef enum {
    TL_NO_FRAME,
    TL_MASKED_EDGE,
    TL_PICTURE,
    TL_OVERHANG,
    TL_SPILL,
    TL_DRAWN_EDGE
} tl_frame_role;

typedef struct {
    tl_frame_role role;
    unsigned moment;
    uint32_t still;              /* the same frame at the first moment */
    uint32_t next, milliseconds; /* the same at the next one, in a ring; itself and 0 if still */
    unsigned variant;            /* of a picture, its overhang or its spill */
    unsigned rise;               /* of overhang: how many rows it lies above the tile's cell */
    unsigned cell;               /* of spill: which of the picture's, in reading order */
    const tl_autotile *autotile; /* of a drawn edge */
    tl_shaped shaped;
} tl_frame_info;

tl_frame_info tl_describe_frame(const tl_tile *tile, uint32_t frame);

/* One more than the last frame of the last moment. */
static inline uint32_t tl_frames_end(const tl_tile *tile)
{
    return tile->first_frame + tile->frame_count * tile->moment_count;
}

static inline uint32_t tl_frame_at_moment(const tl_tile *tile, uint32_t still, unsigned moment)
{
    return still + moment * tile->frame_count;
}

/* Only the top row of a base carries overhang. */
static inline unsigned tl_rows_carried(const tl_tile *tile)
{
    return tile->code - tile->first_code < tile->columns ? tile->overhang : 0;
}

/* `rise` is from 1 to tl_rows_carried. */
static inline uint32_t tl_overhang_frame(const tl_tile *tile, unsigned variant, unsigned rise)
{
    return TL_PLAIN_FRAME + tile->variant_count + variant * tile->overhang + rise;
}

/* How many cells a picture spills over. That is twice the number of its middle cell. */
static inline unsigned tl_cells_spilt(const tl_tile *tile)
{
    return (2U * tile->spill_x + 1) * (2U * tile->spill_y + 1) - 1;
}

/* For the cell x,y from the middle, which is not 0,0. */
static inline uint32_t tl_spill_frame(const tl_tile *tile, unsigned variant, int x, int y)
{
    const int from_middle = y * (2 * tile->spill_x + 1) + x;
    return TL_PLAIN_FRAME + tile->variant_count + variant * tl_cells_spilt(tile) +
           (uint32_t)((int)tl_cells_spilt(tile) / 2 + from_middle + (from_middle < 0));
}

/* The size of a whole picture, in cells. */
static inline unsigned tl_picture_columns(const tl_tile *tile)
{
    return tile->columns + 2U * tile->spill_x;
}

static inline unsigned tl_picture_rows(const tl_tile *tile)
{
    return tile->overhang + tile->rows + 2U * tile->spill_y;
}

/* A frame's pixels, if the tile is decoded and has them; for a masked edge, those of its texture.
 */
const tl_color *tl_frame_pixels(const tl_tileset *tileset, const tl_tile *tile, uint32_t frame);

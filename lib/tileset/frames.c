/* What each frame of a tile is, and where its pixels are. */
#include "tileset/frames.h"

tl_frame_info tl_describe_frame(const tl_tile *tile, uint32_t frame)
{
    if (frame < tile->first_frame || frame >= tl_frames_end(tile))
        return (tl_frame_info){TL_NO_FRAME, .still = frame, .next = frame};
    unsigned moment = (frame - tile->first_frame) / tile->frame_count;
    uint32_t still = frame - moment * tile->frame_count;
    tl_frame_info info = {TL_MASKED_EDGE, moment, still,
                          tl_frame_at_moment(tile, still, (moment + 1) % tile->moment_count),
                          tile->milliseconds ? tile->milliseconds[moment] : 0};
    uint32_t pictures_end = TL_PLAIN_FRAME + 1 + tile->variant_count;
    if (still >= pictures_end && tile->edges) {
        info.role = TL_DRAWN_EDGE;
        info.autotile = tile->edges->blocks;
        while (still >= info.autotile->first_frame + info.autotile->frame_count)
            info.autotile++;
        info.shaped = info.autotile->shaped[still - info.autotile->first_frame];
    } else if (still >= pictures_end && tl_cells_spilt(tile)) {
        info.role = TL_SPILL;
        info.variant = (still - pictures_end) / tl_cells_spilt(tile);
        info.cell = (still - pictures_end) % tl_cells_spilt(tile);
        info.cell += info.cell >= tl_cells_spilt(tile) / 2;
    } else if (still >= pictures_end) {
        info.role = TL_OVERHANG;
        info.variant = (still - pictures_end) / tile->overhang;
        info.rise = (still - pictures_end) % tile->overhang + 1;
    } else if (still >= TL_PLAIN_FRAME) {
        info.role = TL_PICTURE;
        info.variant = still - TL_PLAIN_FRAME;
    }
    return info;
}

const tl_color *tl_frame_pixels(const tl_tileset *tileset, const tl_tile *tile, uint32_t frame)
{
    tl_frame_info info = tl_describe_frame(tile, frame);
    const tl_autotile *block = info.autotile;
    const tl_color *pixels = block ? block->pixels : tile->pictures[info.variant].image.pixels;
    size_t rows_before = info.moment * ((size_t)tile->overhang + tile->rows) + tile->overhang;
    size_t cell = block ? (size_t)info.moment * block->frame_count + info.still - block->first_frame
                        : (rows_before - info.rise) * tile->columns + tile->code - tile->first_code;
    if (tl_cells_spilt(tile))
        cell = (size_t)info.moment * (tl_cells_spilt(tile) + 1) +
               (info.role == TL_SPILL ? info.cell : tl_cells_spilt(tile) / 2);
    return pixels && info.role != TL_NO_FRAME ? pixels + cell * tl_tile_area(tileset) : NULL;
}

const tl_color *tl_tile_pixels(const tl_tileset *tileset, const tl_tile *tile, unsigned variant)
{
    return tl_frame_pixels(tileset, tile, TL_PLAIN_FRAME + variant);
}

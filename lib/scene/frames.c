/* Drawing the frames of tiles. */
#include "scene/frames.h"

enum { MOST_MEMBERS = 4 };

/* The greatest alpha of a union comes from its greatest coverage, so masks are merged first. */
TL_VECTORIZED static void mask_pixels(tl_color *restrict to, const tl_color *restrict tile,
                                      const uint8_t *const members[MOST_MEMBERS], size_t count)
{
    const uint8_t *restrict a = members[0];
    const uint8_t *restrict b = members[1];
    const uint8_t *restrict c = members[2];
    const uint8_t *restrict d = members[3];
    for (size_t i = 0; i < count; i++) {
        uint8_t first = TL_MAX(a[i], b[i]);
        uint8_t second = TL_MAX(c[i], d[i]);
        uint8_t coverage = TL_MAX(first, second);
        uint32_t pixel = tl_pixel_get(&tile[i]);
        uint32_t alpha = tl_div255((uint16_t)(coverage * (uint16_t)(pixel >> 24)));
        tl_pixel_set(&to[i], alpha ? (pixel & 0xFFFFFF) | alpha << 24 : 0);
    }
}

TL_VECTORIZED static void keep_more_opaque(tl_color *restrict to, const tl_color *restrict from,
                                           size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t old = tl_pixel_get(&to[i]);
        uint32_t new = tl_pixel_get(&from[i]);
        tl_pixel_set(&to[i], new >> 24 > old >> 24 ? new : old);
    }
}

static void merge_atlas_frame(const tl_tileset *tileset, const tl_image *atlas, unsigned frame,
                              tl_color *to)
{
    uint32_t width = tileset->tile_width;
    uint32_t left = frame % TL_ATLAS_COLUMNS * width;
    uint32_t top = frame / TL_ATLAS_COLUMNS * tileset->tile_height;
    if (left >= atlas->width) /* a strip without diagonals */
        left -= 4 * width;
    for (uint32_t y = 0; y < tileset->tile_height; y++)
        if (top + y < atlas->height && left + width <= atlas->width)
            keep_more_opaque(to + (size_t)y * width, tl_image_at(atlas, left, top + y), width);
}

static void draw_retouched(const tl_tileset *tileset, const tl_image *atlas, unsigned frame,
                           tl_color *to)
{
    merge_atlas_frame(tileset, atlas, frame, to);
    if (frame < TL_MASKS || !tl_all_transparent(to, tl_tile_area(tileset)))
        return;
    for (unsigned masks = tl_frame_masks(frame); masks; masks &= masks - 1)
        merge_atlas_frame(tileset, atlas, (unsigned)__builtin_ctz(masks), to);
}

void tl_draw_frame(const tl_tileset *tileset, const tl_tile *tile, unsigned frame, tl_color *to)
{
    size_t area = tl_tile_area(tileset);
    tl_frame_info info = tl_describe_frame(tile, frame);
    const tl_color *pixels = tl_frame_pixels(tileset, tile, frame);
    bool masked = info.role == TL_MASKED_EDGE;
    if (pixels && masked && tile->masks && !tile->atlas.image.pixels) {
        const uint8_t *members[MOST_MEMBERS];
        unsigned masks = tl_frame_masks(info.still);
        for (unsigned i = 0; i < MOST_MEMBERS; i++) { /* the last member fills the spare places */
            members[i] = tile->masks->coverage[__builtin_ctz(masks)];
            masks = masks & (masks - 1) ? masks & (masks - 1) : masks;
        }
        mask_pixels(to, pixels, members, area);
        return;
    }
    memset(to, 0, area * sizeof *to);
    if (masked && tile->atlas.image.pixels)
        draw_retouched(tileset, &tile->atlas.image, frame, to);
    else if (pixels && !masked)
        keep_more_opaque(to, pixels, area);
}

/* Writing an animated PNG that loops for ever, a frame at a time. */
#pragma once
#include "image/png_write.h"

/* Start from {.out = …, .frame_count = …}. The file is whole after that many frames. */
typedef struct {
    tl_output *out;
    uint32_t frame_count;
    uint32_t written, sequence; /* private */
} tl_apng;

typedef struct {
    /* The whole picture at this moment. Size, channels and palette are those of the first frame.
     * After that one, `draw` gets windows as wide as `area`, bands count from its top (so put
     * that on a multiple of `row_unit`), and `checksum` is not used. */
    const tl_png_source *source;
    uint32_t milliseconds; /* exact up to 65535; past that rounded, as the format needs */
    /* The rest is not used in the first frame, which is also what a still viewer shows. */
    tl_rect area; /* holds all that differs from the frame before; may be empty */
    /* Optional: the frame before, to be drawn again beside this one by the same workers. Pixels
     * that equal it are stored as transparent, which takes next to no room. That needs 4 channels
     * or a palette with a transparent colour. If a pixel changes in a way that cannot be drawn
     * over the old one, the area is stored whole. */
    const tl_png_source *before;
    /* Optional, with `before`: true if these rows surely equal it, so that they are not drawn.
     * It gets the user of `source`. */
    bool (*is_still)(void *user, uint32_t y, uint32_t rows);
    /* Optional, with `before`, and quicker than comparing with it: the area as a picture of its own
     * that has been through tl_apng_keep_changes; and whether all those calls gave true. */
    const tl_png_source *changes;
    bool (*changes_fit)(void *user);
} tl_apng_frame;

/* Clears the pixels that equal the old ones. They have 4 channels, or are numbers in a palette with
 * a transparent colour. False if what is left, drawn over the old ones, does not give the new. */
bool tl_apng_keep_changes(const tl_color_table *palette, uint8_t *pixels, const uint8_t *old,
                          size_t count);

/* The bytes do not depend on the number of workers. */
bool tl_apng_add(tl_context *ctx, tl_apng *apng, const tl_apng_frame *frame);

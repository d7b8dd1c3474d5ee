/* The files that a tileset's pictures come from. */
#pragma once
#include "image/decoder.h"
#include <tileloom/tileset.h>

typedef struct {
    uint32_t margin, spacing; /* in pixels */
    tl_color key;             /* if opaque, this colour is transparent */
} tl_sheet_grid;

typedef struct {
    uint64_t path[2];
    tl_sheet_grid grid;
    uint32_t own_grid;
} tl_source_key;

typedef struct tl_source {
    const char *path;
    tl_sheet_grid grid;
    uint32_t number; /* in the order in which they were named */
    uint32_t width, height;
    tl_frames frames;
    tl_image image; /* its first frame, if a block lies in it; else empty */
} tl_source;

/* Decodes one of its frames, for tl_image_free. */
bool tl_source_decode(tl_context *ctx, const tl_source *source, uint32_t frame, tl_image *image);

/* The frame of its file in which a picture has that moment. */
static inline uint32_t tl_file_frame(const tl_picture *picture, unsigned moment)
{
    bool own_frames = !picture->step_x && !picture->step_y && picture->source->frames.count > 1;
    return own_frames ? moment : 0;
}

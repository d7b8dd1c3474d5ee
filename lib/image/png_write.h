/* Writing a PNG from bands that are drawn and compressed in parallel. */
#pragma once
#include "base/deflate.h"
#include "image/palette.h"

typedef struct {
    uint32_t width, height;
    unsigned channels;             /* 4, 3, or 1 for numbers in the palette */
    const tl_color_table *palette; /* for 1 channel; complete before the writing starts */
    tl_deflate_level level;
    uint32_t row_unit; /* bands are a multiple of this many rows, if that is not too large */
    unsigned workers;  /* the most that `draw` is ready for */
    void *user;
    /* Fills the canvas, which spans the picture's width. */
    bool (*draw)(tl_context *ctx, void *user, unsigned worker, const tl_canvas *canvas);
    /* Optional: true if `rows` rows from `y` surely equal as many before them. */
    bool (*repeats)(void *user, uint32_t y, uint32_t rows);
    /* Optional: the Adler-32 of whole units of rows that this worker has just drawn, each row
     * after a zero byte. For a source that knows it without reading every byte. */
    bool (*checksum)(tl_context *ctx, void *user, unsigned worker, uint32_t y, uint32_t rows,
                     uint32_t *adler);
    size_t piece_bytes; /* to draw and deflate at a time; 0 for the usual */
} tl_png_source;

/* The bytes do not depend on the number of workers. */
bool tl_png_write(tl_context *ctx, const tl_png_source *source, tl_output *out);
/* Writes pixels that are already drawn. */
bool tl_png_write_canvas(tl_context *ctx, const tl_canvas *canvas, tl_deflate_level level,
                         tl_output *out);
/* Likewise a canvas of 1 channel, whose bytes are numbers in the palette. */
bool tl_png_write_indexed(tl_context *ctx, const tl_canvas *canvas, const tl_color_table *palette,
                          tl_deflate_level level, tl_output *out);

/* png_small.c. As tl_image_write, but for the least bytes. */
bool tl_image_write_small(tl_context *ctx, const tl_image *image, tl_output *out);

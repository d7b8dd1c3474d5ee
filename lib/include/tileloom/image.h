/* RGBA pictures, and their files. */
#ifndef TILELOOM_IMAGE_H
#define TILELOOM_IMAGE_H

#include <tileloom/output.h>

TL_BEGIN_API

/* Straight, not premultiplied, alpha. */
typedef struct {
    uint8_t r, g, b, a;
} tl_color;

typedef struct {
    uint32_t width, height;
    tl_color *pixels; /* row by row */
} tl_image;

/* Makes a transparent picture, for tl_image_free. */
bool tl_image_new(tl_context *ctx, uint32_t width, uint32_t height, tl_image *image);

/* Frees the pixels, and leaves an empty picture that may be freed again. */
void tl_image_free(tl_image *image);

/* Reads a PNG, a JPEG or the first frame of an Aseprite file, whatever its name; NULL or "-" is
 * standard input. Samples are taken as stored: gamma, profiles and orientation are ignored, tRNS
 * counts, and 16 bits round to 8. See tileloom-pictures(5). On failure `*image` is empty. */
bool tl_image_load(tl_context *ctx, const char *path, tl_image *image);

/* Writes an RGBA PNG through zlib, so its bytes do not depend on the processor. */
bool tl_image_write(tl_context *ctx, const tl_image *image, tl_output *out);

/* The same, whole or not at all, to a path as for tl_output_open. */
bool tl_image_save(tl_context *ctx, const tl_image *image, const char *path);

/* Reads RRGGBB, RRGGBBAA or RGB in hexadecimal, with or without '#', or "black", "white" or
 * "transparent". Returns false and leaves `*color` alone for anything else. */
bool tl_color_parse(const char *text, tl_color *color);

TL_END_API
#endif

/* A quicker way than libpng's to the rows of the PNGs that nearly all sheets are. */
#pragma once
#include "image/format.h"
#include <png.h>

enum { TL_CHUNK_FRAME = 12 /* length, name and checksum */ };

typedef struct tl_png_rows tl_png_rows;

/* Only where TL_HAVE_ISAL. Sets `*rows`, for free(), if the file is 8-bit RGBA, RGB or indexed and
 * not interlaced. `chunk` is the first IDAT of a file whose chunks have been checked. */
bool tl_png_rows_open(const tl_decoder *d, png_structp png, png_infop info, const uint8_t *chunk,
                      tl_png_rows **rows);
bool tl_png_rows_next(const tl_decoder *d, tl_png_rows *rows, tl_color *row);

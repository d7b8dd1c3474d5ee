/* The pictures on a shelf: files, each decoded once and only as far down as is used, and pictures
 * that were made in memory. */
#pragma once
#include "map/shelf.h"

/* The picture of a TL_SHELVED_PIXELS that is held, with at least its first `rows` rows. */
const tl_image *tl_shelf_decode(tl_context *ctx, tl_shelf_item *item, const char *path,
                                uint32_t rows);
/* tl_cut_pixels for the picture at a path. */
bool tl_shelf_cut(tl_context *ctx, tl_shelf *shelf, const tl_art_picture *picture, tl_rect rect,
                  uint32_t flips, tl_color *to);
/* Frees the pixels of a file that is no longer needed. */
bool tl_shelf_spare(tl_context *ctx, tl_shelf *shelf, const char *path);

/* From now on `path` names this picture, unless it names a made one already. The image is empty
 * afterwards, also on failure. */
bool tl_shelf_put_picture(tl_context *ctx, tl_shelf *shelf, const char *path, tl_image *image);
/* Sets the picture that was put there, which lasts as long as the shelf; or NULL. */
bool tl_shelf_made_picture(tl_context *ctx, tl_shelf *shelf, const char *path,
                           const tl_image **image);

/* What the library needs of masks beyond their public interface. */
#pragma once
#include "image/pixels.h"
#include <tileloom/masks.h>

/* Sixteen empty masks. */
tl_masks *tl_masks_new(tl_context *ctx, const char *source, uint32_t width, uint32_t height);

/* Notes that a style is used only because nothing is at `path`. */
bool tl_note_no_masks_at(tl_context *ctx, const char *path);

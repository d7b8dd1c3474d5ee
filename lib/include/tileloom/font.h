/* Lettering through FreeType and fontconfig. Link with libtileloom-font. */
#ifndef TILELOOM_FONT_H
#define TILELOOM_FONT_H

#include <tileloom/render.h>

TL_BEGIN_API

/* Opens the font file at `path`, for tl_font_close. If `path` is NULL, the system's bold
 * sans-serif fonts are used, and looked up only when a label is drawn. */
tl_font *tl_font_open(tl_context *ctx, const char *path, uint32_t size);

/* Accepts NULL. */
void tl_font_close(tl_font *font);

TL_END_API
#endif

/* The parts of the zoomable page. viewer.world.js reads them. */
#ifndef TL_PAGE_H
#define TL_PAGE_H

#include "tileset/tileset.h"
#include <tileloom/render.h>

enum { TL_PAGE_BAND_CELLS = 1 << 18 };

/* Writes, as JSON, all that the page knows beside cells and pixels. The tiles of `codes` must be
 * decoded. `findings` is as for tl_render_page. */
bool tl_page_facts(tl_context *ctx, const tl_map *map, const tl_tileset *tileset,
                   const tl_code_set *codes, const tl_render_options *options, const char *findings,
                   tl_output *out);

#endif

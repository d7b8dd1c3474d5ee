/* The native map file. */
#ifndef TL_TLM_H
#define TL_TLM_H

#include "map/map.h"
#include <tileloom/output.h>

/* Takes over the input's bytes, which become the map's cells. With `rows`, only they and their
 * neighbours are checked, and the map is partial. */
tl_map *tl_tlm_read(tl_context *ctx, tl_input *input, const tl_rect *rows, bool skip_objects);
bool tl_tlm_write(tl_context *ctx, const tl_map *map, tl_output *out);

#endif

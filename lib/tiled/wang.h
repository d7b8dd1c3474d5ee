/* Writing Wang sets in Tiled's JSON, as an art's extras hold them. */
#ifndef TL_TILED_WANG_H
#define TL_TILED_WANG_H

#include "tileset/layout.h"

/* Starts a set of one or two colours, and the list of its tiles. `second` may be NULL. */
void tl_wang_open(tl_output *out, const char *name, tl_layout_kind kind, const char *first,
                  const char *second);

/* Adds the tile that is `number` in the list, with the colour `joined` at the bits of its shape. */
void tl_wang_put_tile(tl_output *out, size_t number, uint32_t id, tl_layout_kind kind,
                      unsigned shape, uint8_t joined, uint8_t others);
void tl_wang_close(tl_output *out);

/* Closes a memory output that holds sets with commas between them, and gives them as extras. */
const char *tl_wang_extras(tl_context *ctx, tl_pool *pool, tl_output *sets);

#endif

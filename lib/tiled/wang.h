/* Making Wang sets, as an art's extras hold them. */
#pragma once
#include "map/values.h"
#include "tileset/layout.h"

/* They are written in Tiled's JSON, which is shorter than building their tree. */
typedef struct {
    tl_json_out extras, sets, set, tiles;
    tl_layout_kind kind; /* of the set in hand */
} tl_wang_writer;

bool tl_wang_start(tl_context *ctx, tl_wang_writer *w);
/* Starts a set of one or two colours. `second` may be NULL. */
void tl_wang_open(tl_wang_writer *w, const char *name, tl_layout_kind kind, const char *first,
                  const char *second);
/* Adds a tile with the colour `joined` at the bits of its shape. */
void tl_wang_put_tile(tl_wang_writer *w, uint32_t id, unsigned shape, uint8_t joined,
                      uint8_t others);
void tl_wang_close(tl_wang_writer *w);
/* Is due after tl_wang_start. The extras are in the pool, and none if there is no set. */
bool tl_wang_finish(tl_context *ctx, tl_pool *pool, tl_wang_writer *w, tl_properties *extras);

/* What the parts of the Tiled writer share. A map becomes a tree, which is printed in either form;
 * only its cells are made as they are written. */
#ifndef TL_TILED_EMIT_PARTS_H
#define TL_TILED_EMIT_PARTS_H

#include "formats/tiled/emit_map.h"
#include "formats/tiled/extras.h"

typedef enum {
    TL_AS_CSV,
    TL_AS_ELEMENTS,
    TL_AS_BASE64,
    TL_AS_ZLIB,
    TL_AS_GZIP,
    TL_AS_ZSTD
} tl_cell_encoding;

/* The cells of a layer or chunk. In the tree, a raw node's string points to them. */
typedef struct {
    const tl_map *map;
    unsigned layer;
    const uint32_t *gids; /* for each value; NULL if there are no tiles */
    tl_box box;           /* which may reach beyond the map */
    tl_cell_encoding encoding;
    int level;   /* of compression; -1 for the usual */
    bool spaced; /* in JSON, as Tiled does it */
} tl_tiled_cells;

/* Gives the gids of a row of the box. */
void tl_tiled_row(const tl_tiled_cells *cells, int64_t y, uint32_t *gids);
/* Writes the content of an element `depth` deep, or the value in JSON. */
bool tl_tiled_put_cells(tl_context *ctx, const tl_tiled_cells *cells, bool xml, unsigned depth,
                        tl_output *out);

/* Print the tree of a "map" or a "tileset" in Tiled's layout. */
bool tl_tiled_print_xml(tl_writing *writing, const char *tag, const tl_key *keys,
                        const cJSON *root);
bool tl_tiled_print_json(tl_writing *writing, const cJSON *root);

/* True if a map has what only LDtk's have. */
bool tl_tiled_needs_recasting(const tl_map *map);
/* Makes a map that looks the same and has none of that, and saves the pictures that it needs. */
tl_map *tl_tiled_recast(tl_writing *writing, const tl_map *map);

#endif

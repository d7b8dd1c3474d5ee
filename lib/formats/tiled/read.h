/* What the parts of the Tiled reader share. */
#ifndef TL_TILED_READ_H
#define TL_TILED_READ_H

#include "base/intern.h"
#include "formats/tiled/tree.h"

/* The rest of a gid says how the tile is flipped. */
enum { TL_GID_MASK = 0x0FFFFFFF };

/* The map, or a tileset or template that it names. */
typedef struct tl_tiled_file {
    tl_tiled_tree tree;
    tl_input input;
    const char *path;
    struct tl_tiled_file *next;
} tl_tiled_file;

typedef struct {
    const tl_tiled_file *file;
    const cJSON *node;
    uint32_t first_gid;
} tl_tiled_set;

typedef struct {
    const tl_tiled_set *set;
    uint32_t id;
    const cJSON *node, *properties; /* either may be NULL */
} tl_tiled_tile;

typedef struct {
    const cJSON *node;
    double offset_x, offset_y; /* its groups' included */
} tl_tiled_layer;

typedef struct {
    tl_context *ctx;
    tl_reading *reading;
    tl_tiled_file map_file; /* heads the list of files */
    const tl_json *json;    /* the map's */
    bool ours, infinite;
    int64_t tile_width, tile_height;
    int64_t left, top; /* Tiled's coordinates of cell 0,0 */
    uint64_t object_bytes;

    tl_tiled_set *sets;
    size_t set_count;
    tl_intern paths, tile_keys;
    tl_buffer files, tiles; /* by their numbers in those */
} tl_tiled_reader;

/* Opens, only once, the file of this kind that `node` of the map names under `key`. */
const tl_tiled_file *tl_tiled_open(tl_tiled_reader *r, const cJSON *node, const char *key,
                                   const char *kind);
bool tl_tiled_read_tilesets(tl_tiled_reader *r);
void tl_tiled_close_files(tl_tiled_reader *r);

/* Finds a gid without flags, other than 0. `tile->set` is NULL if no tileset has it. */
bool tl_tiled_find_tile(tl_tiled_reader *r, uint32_t gid, tl_tiled_tile *tile);
/* Has the map carry the tile's picture, if that fills one cell as it is. */
bool tl_tiled_carry_picture(tl_tiled_reader *r, const tl_tiled_tile *tile, unsigned layer,
                            uint8_t code);

/* A stream of the gids of a layer or chunk. */
typedef struct {
    const char *layer_name;
    tl_scanner text; /* for CSV; otherwise only its place counts */
    enum { TL_GIDS_CSV, TL_GIDS_PLAIN, TL_GIDS_ZLIB, TL_GIDS_ZSTD } form;
    const uint8_t *bytes;
    size_t size;
    void *inflater;
    bool ended;
} tl_gids;

/* Finds and decodes the text, and fails if it is too short for `cells`. Allocates nothing. */
bool tl_gids_open(const tl_tiled_tree *tree, const cJSON *layer, const cJSON *chunk, uint64_t cells,
                  tl_gids *gids);
bool tl_gids_read(tl_gids *gids, uint32_t *to, size_t count);
/* Frees the stream. If `ok`, first checks that it has ended. */
bool tl_gids_close(tl_gids *gids, bool ok);

/* A rectangle of a tile layer, in Tiled's coordinates. */
typedef struct {
    int64_t x, y, width, height;
    tl_gids gids;
} tl_tiled_chunk;

/* Reads all the chunks of one layer: into the map's layer `index`, or as blocked cells. */
enum { TL_TILED_BLOCKED_INDEX = TL_MAX_LAYERS };
bool tl_tiled_read_cells(tl_tiled_reader *r, tl_tiled_chunk *chunks, size_t count, unsigned index);
bool tl_tiled_read_objects(tl_tiled_reader *r, const tl_tiled_layer *layer);

#endif

/* What the parts of the Tiled writer share. A map becomes a tree, which is printed in either form;
 * only its cells are made as they are written. */
#pragma once
#include "tiled/emit_map.h"
#include "tiled/extras.h"

typedef enum {
    TL_AS_CSV,
    TL_AS_ELEMENTS,
    TL_AS_BASE64,
    TL_AS_ZLIB,
    TL_AS_GZIP,
    TL_AS_ZSTD
} tl_cell_encoding;
extern const char *const tl_cell_encodings[];

/* The cells of a layer or chunk. In the tree, a raw node's string points to them. */
typedef struct {
    const tl_map *map;
    unsigned layer;
    const uint32_t *gids; /* for each value; NULL if there are no tiles */
    tl_box box;           /* which may reach beyond the map */
    tl_cell_encoding encoding;
    int level; /* of compression; -1 for the usual */
    tl_tiled_form form;
    enum { TL_ROWS_TIGHT, TL_ROWS_ON_LINES, TL_ROWS_SPACED /* as in Tiled's JSON */ } layout;
    const char *packed; /* its text in base64, if that was made beforehand; or NULL */
} tl_tiled_cells;

/* Gives the gids of a row of the box. */
void tl_tiled_row(const tl_tiled_cells *cells, int64_t y, uint32_t *gids);
/* Compresses cells side by side, given pointers to them. Their text lives in the pool. */
bool tl_tiled_pack_cells(tl_context *ctx, tl_pool *pool, const tl_buffer *all);
/* Writes the content of an element `depth` deep, or the value in JSON or Lua. */
bool tl_tiled_put_cells(tl_context *ctx, const tl_tiled_cells *cells, unsigned depth,
                        tl_output *out);

typedef struct {
    tl_node_builder b;
    tl_writing *writing;
    const tl_map *map;
    tl_tiled_form form;
    cJSON *root;
    const char *kind_key; /* of tiles and objects */
    uint32_t *first_gids; /* for each art */
    double next_layer, next_object;
    bool gave_ids;
    tl_buffer large_cells; /* pointers to those that are worth a thread to compress */
} tl_emitter;

#define TL_EMIT_LOSS(w, ...) \
    ((w)->b.failed = (w)->b.failed || !tl_write_loss((w)->writing, __VA_ARGS__))

void *tl_emit_alloc(tl_emitter *w, size_t count, size_t size);
/* Adds a field unless it has its usual value, which is `stated` all the same. */
void tl_emit_field(tl_emitter *w, cJSON *node, const tl_field *field, const void *item,
                   bool stated);
/* States two fields if `always`, or else if either is there. */
void tl_emit_pair(tl_emitter *w, cJSON *node, const char *first, const char *second, bool always);
/* Adds a record with its extras, and with those of its fields that it has keys for. */
cJSON *tl_emit_record(tl_emitter *w, cJSON *list, const tl_key *keys, const tl_record *record,
                      const void *item, tl_properties extras);
uint32_t tl_emit_gid(const tl_emitter *w, tl_tile_ref tile);
/* The instance of a template states just what it does not inherit, usual or not. */
cJSON *tl_emit_object(tl_emitter *w, cJSON *list, const tl_object *object);
cJSON *tl_emit_art(tl_emitter *w, cJSON *list, const tl_art *art);
void tl_emit_tilesets(tl_emitter *w);
void tl_emit_size(tl_emitter *w, cJSON *node);
/* What was read from a file without ids stays so. */
void tl_emit_id(tl_emitter *w, cJSON *node, uint32_t id, unsigned line, double *next);
/* An object that is only its cell covers as many as its size says, which reading gives back. */
void tl_emit_bare_object(tl_emitter *w, cJSON *list, const tl_object *object);
void tl_emit_layers(tl_emitter *w);
/* Turns the finished tree of a map into the JSON of Tiled before 1.2. */
void tl_emit_old_json(tl_emitter *w, cJSON *node);

/* Print the tree of a "map" or a "tileset" in Tiled's layout. */
bool tl_tiled_print_xml(tl_writing *writing, const char *tag, const tl_key *keys,
                        const cJSON *root);
bool tl_tiled_print_json(tl_writing *writing, const cJSON *root);
/* Only that of a map, built as for JSON. */
bool tl_tiled_print_lua(tl_writing *writing, const cJSON *root);

/* True if a map has what only LDtk's have. */
bool tl_tiled_needs_recasting(const tl_map *map);
/* Makes a map that looks the same and has none of that, and saves the pictures that it needs. */
tl_map *tl_tiled_recast(tl_writing *writing, const tl_map *map);

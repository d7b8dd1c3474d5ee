/* What the parts of the Tiled reader share. */
#pragma once
#include "tiled/extras.h"
#include "tiled/project.h"
#include "tiled/tiled.h"

/* Above these bits, a gid has the tile's flips. */
enum { TL_GID_BITS = 28, TL_GID_MASK = (1 << TL_GID_BITS) - 1 };

/* A map, tileset or template that is being read. What is read from it points into its tree and
 * its pool, and has to be copied to last. */
typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    const char *path;
    tl_input input;
    tl_tiled_tree tree;
    const tl_tiled_project *project; /* that of the map; or NULL */
} tl_tiled_file;

/* Opens and parses a "tileset" or "template" that `place` names, for tl_tiled_close, which is
 * also due after a failure. `file` has its context, pool and path. */
bool tl_tiled_open(tl_tiled_file *file, const char *kind, tl_place place);
void tl_tiled_close(tl_tiled_file *file);

static inline tl_place tl_tiled_place(const tl_tiled_file *file, const cJSON *node)
{
    return tl_json_place(&file->tree.json, node);
}

/* Reads a record: the fields that the node states, and what the model has no place for. */
bool tl_tiled_read_record(const tl_tiled_file *file, const cJSON *node, const tl_record *record,
                          void *item, const tl_key *keys, tl_properties *extras);

/* Reads properties in any of their forms; JSON before Tiled 1.2 has their `types` apart. Of several
 * with one name, the first stays. */
bool tl_tiled_read_properties(const tl_tiled_file *file, const cJSON *list, const cJSON *types,
                              tl_properties *properties);

static inline bool tl_tiled_read_own(const tl_tiled_file *file, const cJSON *node,
                                     tl_properties *properties)
{
    return tl_tiled_read_properties(file, tl_json_get(node, "properties"),
                                    tl_json_get(node, "propertytypes"), properties);
}

/* Joins lists of properties; all but those of the first become inherited. */
bool tl_tiled_join_properties(const tl_tiled_file *file, const tl_properties *lists, size_t count,
                              tl_properties *joined);

/* Adds, as inherited, the members of a class that `properties` lack. */
bool tl_tiled_inherit_class(const tl_tiled_file *file, const char *name, tl_class_use use,
                            tl_properties *properties);

/* Reads the properties of a node whose class is under "class". */
static inline bool tl_tiled_read_classed(const tl_tiled_file *file, const cJSON *node,
                                         tl_class_use use, tl_properties *properties)
{
    return tl_tiled_read_own(file, node, properties) &&
           tl_tiled_inherit_class(file, tl_json_text(node, "class", ""), use, properties);
}

/* Completes a value that was just read by the members of its class: with those that it lacks, and
 * in JSON with their types. */
bool tl_tiled_complete_value(const tl_tiled_file *file, tl_properties class, tl_property *value);

/* Reads an object as far as its node says, over what `object` and `shape` have from a template.
 * Its gid is left to the caller. */
bool tl_tiled_read_shape(const tl_tiled_file *file, const cJSON *node, tl_object *object,
                         tl_shape *shape);

/* Adds the defaults of an object's class to its properties. */
bool tl_tiled_inherit_kind(const tl_tiled_file *file, tl_object *object);

typedef struct {
    tl_context *ctx;
    tl_reading *reading;
    tl_tiled_file file;
    tl_map *map;
    size_t listed_arts; /* those of the map itself, which come first */
    uint64_t object_bytes;
    tl_intern template_paths;
    tl_buffer templates; /* objects, by their paths' numbers */
} tl_tiled_reader;

/* Reads a member of "tilesets", of the map or a template, into the map's arts. A template's is
 * added only if the map lacks it. Gives one more than its index. */
bool tl_tiled_read_art(tl_tiled_reader *r, const tl_tiled_file *file, const cJSON *node,
                       uint32_t *art);

/* The tile of a gid; its art is 0 if none of the map's can have it. */
tl_tile_ref tl_tiled_find_tile(const tl_tiled_reader *r, uint32_t gid);

/* Reads the objects of the map's last stratum. */
bool tl_tiled_read_objects(tl_tiled_reader *r, const cJSON *layer);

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
enum { TL_TILED_BLOCKED_INDEX = TL_MAX_MAP_LAYERS };
bool tl_tiled_read_cells(tl_tiled_reader *r, tl_tiled_chunk *chunks, size_t count, unsigned index);

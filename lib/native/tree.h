/* All of a map but its cells, as one tree of records, lists and values. A JSON map spells the tree
 * out, and version 2 of a .tlm file stores it as it does properties. */
#pragma once
#include "map/map.h"
#include "map/records.h"

/* An entry of a JSON map's palette. */
typedef struct {
    uint32_t value, code;
    tl_tile_ref tile;
} tl_stored_content;

/* The last is what a property has beside its name and value. */
extern const tl_record tl_layer_record, tl_content_record, tl_property_type_record;
#define TL_TYPES_KEY "property_types"

/* Builds trees in a pool. Paths become relative to the file at `path`, which may be NULL. */
typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    const char *path;
} tl_tree_writer;

/* Leaves out what has its usual value. */
bool tl_tree_of(const tl_tree_writer *writer, const tl_record *record, const void *item,
                tl_property *tree);
/* For going through a map's objects with a `scratch` pool, which it empties now and then, so that
 * a million take no more memory than a few. */
bool tl_tree_of_object(const tl_tree_writer *writer, tl_pool *scratch, const tl_map *map,
                       size_t index, tl_property *tree);
/* All but the objects, with the layers first. Fails for a map that could not be read back. */
bool tl_tree_of_notes(const tl_tree_writer *writer, const tl_map *map, tl_property *tree);

/* Reads trees that lie in the file at `path`. Text points into the tree or the pool. */
typedef struct {
    const tl_json *json;
    tl_pool *pool;
    const char *path;
    unsigned warnings;
    const char *own_file; /* of the art in hand, beside which the paths in its extras start */
} tl_tree_reader;

/* Gives the map the pictures that a file lists for codes: for each layer, tl_art_tile. Frees them.
 * A map with its own art has them only as a copy. */
bool tl_adopt_pictures(tl_context *ctx, tl_map *map, tl_buffer pictures[TL_MAX_LAYERS], bool ok);
/* One of those: a whole file, or with `cut` a cell's worth of it from x,y. */
tl_art_tile tl_listed_picture(const tl_map *map, uint8_t code, const char *path, bool cut,
                              uint32_t x, uint32_t y);

/* Fills a zeroed item. The caller reads the NULL-ended `others` among its keys itself. */
bool tl_tree_read(tl_tree_reader *reader, const cJSON *node, const tl_record *record,
                  const char *const *others, void *item);
/* Gives the member, or NULL if it is absent or null. Fails if it is not of that cJSON type. */
bool tl_tree_member(const tl_tree_reader *reader, const cJSON *node, const char *key, int type,
                    const cJSON **member);
/* Read what tl_tree_of_notes gives, and then the member "objects", into a map with its layers. */
bool tl_tree_read_notes(tl_tree_reader *reader, const cJSON *root, const char *const *others,
                        tl_map *map);
bool tl_tree_read_objects(tl_tree_reader *reader, const cJSON *root, tl_map *map);

/* How many of a palette's entries a file holds, and a palette for so many, all idle so far. */
uint32_t tl_stored_palette_size(const tl_layer *layer);
tl_content *tl_stored_palette(tl_context *ctx, tl_map *map, tl_layer *layer, uint32_t size);
bool tl_palette_entry_is_idle(const tl_layer *layer, uint32_t value);

/* Fails unless every index and size in a map's records and palettes is sound. */
bool tl_map_check_records(tl_context *ctx, const tl_map *map);

/* All of a map but its cells, as one tree of records, lists and values. A JSON map spells the tree
 * out, and version 2 of a .tlm file stores it as it does properties. */
#ifndef TL_TREE_H
#define TL_TREE_H

#include "map/fields.h"
#include "map/map.h"

typedef struct tl_record tl_record;

typedef enum {
    TL_INNER_RECORD,    /* a member */
    TL_OPTIONAL_RECORD, /* a pointer, which may be NULL */
    TL_RECORD_LIST,     /* a pointer, and a size_t at `count` */
    TL_PROPERTY_LIST    /* likewise */
} tl_branch_kind;

/* A member that is no plain field. */
typedef struct {
    const char *key;
    tl_branch_kind kind;
    size_t offset, count;
    const tl_record *record;
} tl_branch;

enum { TL_MAX_BRANCHES = 5, TL_MAX_KEYS = 32 };

struct tl_record {
    const char *name; /* for messages */
    size_t size;
    const tl_field *fields[2]; /* what Tiled has too, and the rest; either may be NULL */
    tl_branch branches[TL_MAX_BRANCHES + 1];
    const char *needed[4]; /* keys that are always written, and that a file must have */
    size_t line;           /* the offset of that member, or 0 */
    const char *kept[3];   /* keys that are always written, too */
};

/* An entry of a JSON map's palette. */
typedef struct {
    uint32_t value, code;
    tl_tile_ref tile;
} tl_stored_content;

extern const tl_record tl_map_record, tl_layer_record, tl_object_record, tl_stratum_record,
    tl_art_record, tl_content_record;
/* What a property has beside its name and value. */
extern const tl_field tl_property_type_fields[];
#define TL_TYPES_KEY "property_types"

/* Builds trees in a pool. Paths become relative to the file at `path`, which may be NULL. */
typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    const char *path;
    const char *origin; /* beside which the paths within extras start; NULL to leave them */
} tl_tree_writer;

/* Leaves out what has its usual value. */
bool tl_tree_of(const tl_tree_writer *writer, const tl_record *record, const void *item,
                tl_property *tree);
bool tl_tree_of_list(const tl_tree_writer *writer, const tl_record *record, const void *items,
                     size_t count, tl_property *tree);
bool tl_tree_of_pictures(const tl_tree_writer *writer, const tl_map *map, tl_property *tree);
/* All but the objects, with the layers first. Fails for a map that could not be read back. */
bool tl_tree_of_notes(const tl_tree_writer *writer, const tl_map *map, tl_property *tree);

/* Reads trees that lie in the file at `path`. Text points into the tree or the pool. */
typedef struct {
    const tl_json *json;
    tl_pool *pool;
    const char *path;
    unsigned warnings;
} tl_tree_reader;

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

#endif

/* What the parts of the LDtk reader share. */
#pragma once
#include "formats/format.h"

/* A layer's cells, and where they start, in pixels. */
typedef struct {
    int64_t width, height, cell, left, top;
} tl_ldtk_grid;

typedef struct {
    tl_context *ctx;
    tl_pool pool;
    tl_json json;        /* that holds the level */
    const cJSON *defs;   /* the project's; NULL if it is not there */
    const char *project; /* its path, beside which all others start */
    bool lines;          /* the map is named after the file that holds the level */
    tl_map *map;
    tl_ldtk_grid ground;
    int64_t width, height; /* in pixels */
} tl_ldtk_level;

static inline const cJSON *tl_ldtk_first(const cJSON *node, const char *key)
{
    const cJSON *list = tl_json_get(node, key);
    return cJSON_IsArray(list) ? list->child : NULL;
}

static inline const char *tl_ldtk_name(const cJSON *node)
{
    return tl_json_text(node, "__identifier", "");
}

/* A member of an array of numbers; NAN if there is none. */
static inline double tl_ldtk_number(const cJSON *node, const char *key, int index)
{
    return cJSON_GetNumberValue(cJSON_GetArrayItem(tl_json_get(node, key), index));
}

/* The member of the definitions' `list` whose uid `node` has under `key`; or NULL. */
const cJSON *tl_ldtk_definition(const tl_ldtk_level *level, const char *list, const cJSON *node,
                                const char *key);

/* Tells the guard of every file that `root`, the tree of the project at that path, names. */
bool tl_ldtk_guard_files(const tl_reading *reading, const char *project, const cJSON *root);

/* Fails, for a file in a form that LDtk has since given up. */
bool tl_ldtk_too_old(const tl_json *json, const cJSON *node);

/* Makes level->map, which the caller frees also on failure. */
bool tl_ldtk_read_level(tl_ldtk_level *level, const char *source, const cJSON *node,
                        tl_shelf *shelf);

/* Add the art that they need to the map. The stamps and the picture's path live in the pool. */
bool tl_ldtk_read_tiles(tl_ldtk_level *level, const cJSON *layer, const tl_ldtk_grid *grid,
                        tl_stratum *stratum);
bool tl_ldtk_read_background(tl_ldtk_level *level, const cJSON *node);
/* Adds an art with a tile for each value of an IntGrid, which is clear if LDtk hides it. */
bool tl_ldtk_read_values(tl_ldtk_level *level, const cJSON *layer, bool has_tiles);

/* Gives the art an entry, in the pool, for each tile that has enum tags or custom data. */
bool tl_ldtk_describe_tiles(tl_ldtk_level *level, const cJSON *tileset, tl_art *art);
/* Adds the list under `key` as a property of that name, unless it is empty. */
bool tl_ldtk_read_tags(tl_ldtk_level *level, const cJSON *node, const char *key,
                       tl_properties *properties);

/* For a stratum that has its stamps and its offset. */
bool tl_ldtk_read_parallax(tl_ldtk_level *level, const cJSON *layer, tl_stratum *stratum);

/* Reads the member "fieldInstances". */
bool tl_ldtk_read_fields(tl_ldtk_level *level, const cJSON *node, tl_property **properties,
                         size_t *count);
/* Reads the entities of the map's last stratum. */
bool tl_ldtk_read_entities(tl_ldtk_level *level, const cJSON *layer, const tl_ldtk_grid *grid);

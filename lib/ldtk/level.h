/* What the parts of the LDtk reader and writer share. */
#pragma once
#include "base/json_text.h"
#include "formats/format.h"
#include "map/origin.h"
#include "rules/ldtk.h"

/* A layer's cells, and where they start, in pixels. */
typedef struct {
    int64_t width, height, cell, left, top;
} tl_ldtk_grid;

/* It lasts as long as the map that was read from it, for the sake of its rules and its text. */
typedef struct {
    tl_pool pool;
    tl_input input;
    tl_json json;
    tl_input defs_input; /* the project, if only a level's own file is being read */
    tl_json defs_json;
    const char *path;  /* of the project */
    tl_buffer entries; /* tl_world_entry, whose `user` is a tl_ldtk_entry */
    int64_t bottom;    /* of the worlds so far */
    tl_buffer rules;   /* of each layer's definition, once they are needed */
    bool keeps_paths;  /* wherever it is written */

    /* While a level is read with a grid. */
    const tl_map *grid;
    const char *grid_layer;
} tl_ldtk_project;

/* A level as the project lists it. */
typedef struct {
    tl_ldtk_project *project;
    const cJSON *world, *node; /* a new level has no node */
    const char *file;          /* of its own, from the project; or NULL */
    tl_box box;                /* in its world */
    int64_t depth;
    size_t order;
    const char *neighbours;      /* as JSON, if they have changed */
    struct tl_ldtk_level *level; /* once it is read */
} tl_ldtk_entry;

typedef struct {
    const cJSON *node, *definition;
    tl_ldtk_grid grid;
    uint32_t stratum_id;
    unsigned number;       /* of an IntGrid, in the map */
    uint32_t values_art;   /* likewise */
    uint64_t saved, shown; /* tl_ldtk_print of the tiles in the text, and of those in the map */
    bool due;              /* its rules must run, whether or not its cells have changed */
    bool seeded;           /* `seed` takes the place of its own */
    int64_t seed;
} tl_ldtk_layer;

/* The origin of a level's map. That of a world has only the project. */
typedef struct tl_ldtk_level {
    tl_origin origin;
    tl_ldtk_project *project;
    tl_ldtk_entry *entry;

    tl_context *ctx;
    tl_pool pool;   /* for its file's name, and scratch */
    tl_input input; /* its own text, if it has another than the project's */
    tl_json json;   /* that holds the level */
    const cJSON *node;
    const cJSON *defs; /* the project's; NULL if it is not there */
    tl_map *map;
    tl_ldtk_grid ground;
    int64_t width, height;  /* in pixels */
    uint32_t columns, rows; /* of the map as it was read */
    uint64_t rest;          /* its tl_ldtk_rest_print then */
    tl_ldtk_layer *layers;  /* from the bottom up */
    size_t layer_count;

    bool owns_project;
    bool outdated; /* running all rules has found its file to be behind the definitions */
    bool reworded; /* its own text is not in any file yet */
    bool lines;    /* the map is named after the file that holds the level */
} tl_ldtk_level;

static inline tl_ldtk_entry *tl_ldtk_entry_at(const tl_ldtk_project *p, size_t index)
{
    return (tl_ldtk_entry *)TL_ITEM(p->entries, tl_world_entry, index).user;
}

static inline const tl_json *tl_ldtk_defs_json(const tl_ldtk_project *p)
{
    return p->defs_json.root ? &p->defs_json : &p->json;
}

/* A level that a merge is going over has no project, and lies in one text with its definitions. */
static inline const tl_json *tl_ldtk_text_of_defs(const tl_ldtk_level *level)
{
    return level->project ? tl_ldtk_defs_json(level->project) : &level->json;
}

static inline bool tl_ldtk_is_level_file(const tl_ldtk_project *p)
{
    return tl_json_get(p->json.root, "layerInstances") != NULL;
}

/* The origin of a map that passes tl_is_ldtk, ready to report to `ctx`. */
static inline tl_ldtk_level *tl_ldtk_level_of(tl_context *ctx, const tl_map *map)
{
    tl_ldtk_level *level = (tl_ldtk_level *)map->store->origin;
    level->ctx = level->json.ctx = ctx;
    return level;
}

/* NAN, which equals nothing, if there is no such number. */
static inline double tl_ldtk_uid(const cJSON *node, const char *key)
{
    return cJSON_GetNumberValue(tl_json_get(node, key));
}

static inline bool tl_ldtk_is(const cJSON *layer, const char *type)
{
    return !strcmp(tl_json_text(layer, "__type", ""), type);
}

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

/* Tells the guard of every file that the project names. */
bool tl_ldtk_guard_files(const tl_reading *reading, const tl_ldtk_project *project);

/* Is told of a path, as a string in the text and unescaped. */
typedef bool tl_ldtk_path_sink(void *user, const char *name, tl_span string);
/* For each path in a project or a level's file, but those of the levels' files. */
bool tl_ldtk_list_paths(const tl_json *json, tl_ldtk_path_sink *sink, void *user);

/* move.c. A project that is being written; `prints` needs its key size. */
typedef struct {
    tl_writing *writing;
    const tl_ldtk_project *project;
    tl_intern prints; /* of the paths so far */
    tl_buffer names;  /* the new one of each, or NULL */
    bool renames;     /* any of them */
    tl_patches *patches;
} tl_ldtk_move;

void tl_ldtk_move_free(tl_ldtk_move *move);
/* Writes the patched text of one of its files, so that the paths in it hold from the project's new
 * folder. `json` has all of those. */
bool tl_ldtk_put_moved(tl_ldtk_move *move, const tl_json *json, tl_span text, tl_patches *patches,
                       tl_output *out);

/* Fails, for a file in a form that LDtk has since given up. */
bool tl_ldtk_too_old(const tl_json *json, const cJSON *node);

bool tl_ldtk_parse(tl_context *ctx, const tl_input *input, tl_json *json);
/* Has a level that is not yet read come from this text, which it takes over, also on failure. */
bool tl_ldtk_take_text(tl_ldtk_level *level, tl_input *text);

/* Reads another version of a level, for tl_map_free, and takes over its text likewise. */
tl_map *tl_ldtk_read_again(const tl_ldtk_level *level, tl_input *text);

/* Makes level->map, which the caller frees also on failure. */
bool tl_ldtk_read_level(tl_ldtk_level *level, const char *source, tl_shelf *shelf);
bool tl_ldtk_read_grid(const tl_ldtk_level *level, const cJSON *layer, tl_ldtk_grid *grid);

/* Give the layer's stratum its stamps, and the map the art that they need: from the tiles that
 * were saved, and from those of its rules. */
bool tl_ldtk_read_tiles(tl_ldtk_level *level, tl_ldtk_layer *layer, tl_buffer *tiles);
bool tl_ldtk_show_tiles(tl_ldtk_level *level, const tl_ldtk_layer *layer, const tl_buffer *tiles);
bool tl_ldtk_read_background(tl_ldtk_level *level, const cJSON *node);
/* Adds an art with a tile for each value of an IntGrid, which is clear if LDtk hides it. */
bool tl_ldtk_read_values(tl_ldtk_level *level, const cJSON *layer, bool has_tiles);

/* Gives the art an entry, in the pool, for each tile that has enum tags or custom data. */
bool tl_ldtk_describe_tiles(tl_ldtk_level *level, const cJSON *tileset, tl_art *art);
/* Adds the list under `key` as a property of that name, unless it is empty. */
bool tl_ldtk_read_tags(tl_ldtk_level *level, const cJSON *node, const char *key,
                       tl_properties *properties);

/* For a stratum of the map that has its offset and new stamps. */
bool tl_ldtk_read_parallax(tl_ldtk_level *level, const cJSON *layer, tl_stratum *stratum);

/* Reads the member "fieldInstances". */
bool tl_ldtk_read_fields(tl_ldtk_level *level, const cJSON *node, tl_property **properties,
                         size_t *count);
/* Reads the entities of the map's last stratum. */
bool tl_ldtk_read_entities(tl_ldtk_level *level, const cJSON *layer, const tl_ldtk_grid *grid);

/* lists.c. The first two replace what the buffer holds, with tl_ldtk_tile and with uint32_t. */
bool tl_ldtk_scan_tiles(const tl_json *json, const cJSON *layer, const char *key, tl_buffer *tiles);
bool tl_ldtk_scan_values(const tl_json *json, const cJSON *layer, const tl_ldtk_grid *grid,
                         tl_buffer *values);
tl_place tl_ldtk_tile_place(const tl_json *json, const cJSON *layer, const char *key, size_t index);
bool tl_ldtk_wrong_count(const tl_scanner *scanner, const cJSON *layer, const tl_ldtk_grid *grid);
/* These replace the list `old`, which lies in `text`. */
void tl_ldtk_patch_values(tl_patches *patches, const char *text, tl_span old,
                          const uint32_t *values, size_t count);
void tl_ldtk_patch_tiles(tl_patches *patches, const char *text, tl_span old,
                         const tl_buffer *tiles);

/* Stands for a list of tiles, which would take much memory to keep. */
static inline uint64_t tl_ldtk_print(const tl_buffer *tiles)
{
    return tiles->size ? tl_hash(tiles->data, tiles->size, 0) : 0;
}

/* rules.c. Reads the project's rules, unless that is done; so call it before threads share them. */
bool tl_ldtk_need_rules(tl_context *ctx, tl_ldtk_project *p);
/* The IntGrid that a layer's rules look at; NULL if it can have none. */
const tl_ldtk_layer *tl_ldtk_source(const tl_ldtk_level *level, const tl_ldtk_layer *layer);
/* An IntGrid's values as the map has them now, and whether the text has others. */
bool tl_ldtk_present_values(const tl_ldtk_level *level, const tl_ldtk_layer *layer,
                            tl_buffer *values, bool *changed);
/* Sets all of a run but its values, for a layer that has a source. It points into the buffers,
 * which start empty. */
bool tl_ldtk_prepare_run(const tl_ldtk_level *level, const tl_ldtk_layer *layer, tl_ldtk_run *run,
                         tl_buffer *rules, tl_buffer *closed);
/* Fails, for a level whose rules are needed and not there. */
bool tl_ldtk_lacks_project(const tl_ldtk_level *level);
/* The tiles of a layer's rules, given the values of its source. */
bool tl_ldtk_make_tiles(const tl_ldtk_level *level, const tl_ldtk_layer *layer,
                        const tl_buffer *values, tl_buffer *tiles);
/* Runs the rules of the layers that are due, or whose source has changed. */
bool tl_ldtk_renew(tl_ldtk_level *level);
/* Fails if the project is not there, and cells have changed that may have rules. */
bool tl_ldtk_check_without_rules(const tl_ldtk_level *level);

/* merge_definitions.c, for a level with its own file. Whether it disagrees with the project's
 * definitions in a way that `excused`, which is another version of that file or NULL, does not. */
bool tl_ldtk_is_outdated(const tl_ldtk_level *level, const tl_json *excused, bool *outdated);
/* Makes a version of that file agree, and warns of what cannot. */
bool tl_ldtk_catch_up(const tl_ldtk_level *level, tl_input *text);

/* For tl_origin. */
bool tl_ldtk_follow_cells(tl_context *ctx, tl_map *map);
bool tl_ldtk_check(tl_context *ctx, const tl_map *map);
bool tl_ldtk_find_repeats(tl_context *ctx, const tl_map *map, tl_repeat_sink *sink, void *user);

/* write.c. Stands for what of a map cannot be written back, to tell whether that has changed. */
uint64_t tl_ldtk_rest_print(const tl_map *map);
/* Fails for a value that the layer's definition, if there is one, lacks. */
bool tl_ldtk_check_values(const tl_json *json, const cJSON *layer, const cJSON *definition,
                          const uint32_t *values, size_t count);

/* The width or the height of a GridVania world's cells; 0 for another world. */
int64_t tl_ldtk_world_cell(const cJSON *world, int axis);
/* These give a level that is not yet read its text: an empty one, and one with a grid. */
bool tl_ldtk_new_level(tl_ldtk_level *level, const char *name);
bool tl_ldtk_give_grid(tl_ldtk_level *level, const char *name, const tl_map *grid);
/* Patches a level to a new size, with its old top left at `shift`; both are in pixels. Entities,
 * the tiles of rules and the values of the layer `filled` are left to the caller. */
bool tl_ldtk_resize(const tl_ldtk_level *level, const cJSON *filled, const int64_t pixels[2],
                    const int64_t shift[2], tl_patches *patches);
/* The instance of a definition that a level or an entity lacks, as a member of the list whose line
 * starts with `lead`. */
bool tl_ldtk_put_new_layer(tl_output *out, tl_span lead, const tl_ldtk_level *level,
                           const cJSON *d);
void tl_ldtk_put_new_field(tl_output *out, tl_span lead, const tl_ldtk_level *level,
                           const cJSON *d);
/* The value of a field that nobody has set, given its definition. */
void tl_ldtk_put_default(tl_output *out, const tl_json *json, const cJSON *field);
/* What the project says of a new level that has a file. */
void tl_ldtk_put_record(tl_output *out, const tl_ldtk_level *level, const char *file);
/* Gives a level its new size, and new neighbours to all for which that matters. */
bool tl_ldtk_follow_size(tl_context *ctx, tl_ldtk_project *p, tl_ldtk_entry *entry, int64_t width,
                         int64_t height);

/* Tiled's AutoMapping: rule maps, as they are read once and then run over any map. */
#pragma once
#include "rules/work.h"

enum { TL_MAX_RULE_MAPS = 4096, TL_MAX_RULE_SIDE = 256, TL_MAX_TILED_RULES = 1 << 16 };

/* What Tiled calls a MatchType. */
typedef enum {
    TL_NO_TILE,
    TL_IS_TILE,
    TL_IS_EMPTY,
    TL_IS_NON_EMPTY,
    TL_IS_OTHER,
    TL_NEGATES,
    TL_IGNORES
} tl_match_type;

/* A layer input_NAME, inputnot_NAME or output_NAME. */
typedef struct {
    const tl_stratum *stratum;
    const char *target;
    uint32_t index; /* layers that have the same text before the underscore share a number */
    bool is_output, negated, has_index;
    bool strict_empty;
    uint32_t ignored_flips;
    const tl_match_type *types; /* by the value of a cell */
} tl_rule_layer;

typedef struct {
    double probability;
    uint32_t mod_x, mod_y;
    int32_t offset_x, offset_y;
    bool disabled, no_overlap, ignore_lock;
} tl_rule_options;

enum { TL_IN_INPUT = 1, TL_IN_OUTPUT = 2 };

typedef struct {
    uint32_t x, y;
    unsigned regions;
} tl_rule_cell;

/* Cells that touch. */
typedef struct {
    const tl_rule_cell *cells;
    size_t count;
    tl_box box, input;
    tl_rule_options options;
} tl_tiled_rule;

typedef struct {
    tl_map *map;
    tl_pool pool;
    tl_buffer layers, rules;
    uint32_t input_count, output_count; /* of indices */
    const double *weights;              /* of each output index */
    bool legacy;                        /* it draws its regions, as before Tiled 1.9 */
    bool delete_tiles, match_outside, in_order;
    tl_border border;
} tl_rule_map;

/* Call tl_rule_map_free even if this fails. */
bool tl_rule_map_load(tl_context *ctx, const char *path, tl_shelf *shelf, tl_rule_map *rules);
void tl_rule_map_free(tl_rule_map *rules);

/* What a cell of a tile layer means. */
static inline tl_match_type tl_rule_type_at(const tl_rule_map *rules, const tl_rule_layer *layer,
                                            tl_rule_cell cell)
{
    const tl_map *map = rules->map;
    return layer->types[tl_layer_value(&map->layers[layer->stratum->layer],
                                       (size_t)cell.y * map->width + cell.x)];
}

/* The cells that an object counts as lying on, in the map's own. It may be empty. */
tl_box tl_object_rule_box(const tl_map *map, const tl_object *object);

/* tiled_list.c: adds the paths of the rule maps that `path` lists for the map at `map_path`, or
 * else `path` itself. They live in the pool. */
bool tl_list_rule_maps(tl_context *ctx, tl_pool *pool, const char *path, const char *map_path,
                       tl_buffer *paths);
/* Gives the rules.txt beside a map, or else the one of its project, or else NULL. */
bool tl_find_tiled_rules(tl_context *ctx, tl_pool *pool, const char *map_path, const char **path);

/* tiled_run.c */
bool tl_run_rule_maps(tl_context *ctx, const tl_rule_map *const *all, size_t count, uint32_t seed,
                      tl_map *map);

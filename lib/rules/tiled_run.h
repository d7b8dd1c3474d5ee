/* Tiled's rules, while they run over one map. */
#pragma once
#include "rules/tiled.h"

/* What a layer of a rule map has to do with the map. */
typedef struct {
    uint32_t plane;   /* of a tile layer */
    uint16_t *values; /* of an output: by the value of one of its own cells */
    bool locked;      /* the target is */
    bool used;        /* a rule has put something from it */
} tl_bound_layer;

typedef struct {
    const tl_rule_map *rules;
    tl_bound_layer *layers; /* in step with the rule map's */
    uint32_t *arts;         /* by the number of one of its arts, that in the work */
    uint32_t salt;
} tl_bound_map;

/* An object of a rule map, moved by some cells. */
typedef struct {
    const tl_bound_map *from;
    const tl_object *object;
    int32_t x, y;
    size_t group; /* the index of the first that was put together with it */
} tl_put_object;

typedef struct {
    tl_context *ctx;
    tl_work work;
    tl_pool pool;
    tl_box where;      /* the map, on the board */
    tl_buffer objects; /* tl_put_object */
    bool *removed;     /* for each of the map's objects */
} tl_tiled_run;

static inline const tl_rule_layer *tl_rule_layer_at(const tl_bound_map *bound, size_t index)
{
    return &TL_ITEM(bound->rules->layers, tl_rule_layer, index);
}

static inline size_t tl_rule_layer_count(const tl_bound_map *bound)
{
    return TL_ITEMS(bound->rules->layers, tl_rule_layer);
}

/* The index of the lowest stratum of that name and kind, or the count of all. */
size_t tl_find_stratum(const tl_map *map, const char *name, tl_stratum_kind kind);

/* tiled_inputs.c: a pattern for each input index that can fit, from the top left of the rule's
 * input. They live in the pool. */
bool tl_compile_inputs(tl_tiled_run *run, const tl_bound_map *bound, const tl_tiled_rule *rule,
                       tl_pattern **patterns, size_t *count);

/* tiled_outputs.c: runs all the rules of one rule map. */
bool tl_run_bound_map(tl_tiled_run *run, tl_bound_map *bound);

/* A game's own collision: what a map's layers, objects and art say is solid. */
#ifndef TL_SOLID_H
#define TL_SOLID_H

#include "map/footprint.h"

typedef enum {
    TL_SOLID_LAYER,    /* all that lies on it */
    TL_SOLID_PROPERTY, /* tiles, objects and layers for which it is true */
    TL_SOLID_KIND,     /* objects, and tiles of that class */
    TL_SOLID_VALUE,    /* cells, by the name or number of their value */
    TL_SOLID_SHAPES    /* tiles' collision shapes */
} tl_solid_source;

/* "layer" and so on, NULL-ended. */
extern const char *const tl_solid_source_names[];

typedef struct {
    tl_solid_source source;
    const char *name; /* matches in any case; a closing * stands for any rest */
} tl_solid_rule;

enum { TL_MAX_SOLID_RULES = 64 };

typedef struct {
    const tl_solid_rule *items;
    size_t count;
} tl_solid_rules;

extern const tl_solid_rules tl_usual_solid_rules;

/* As a tileset numbers the sides of a cell. */
enum {
    TL_CLOSED_TOP = 1,
    TL_CLOSED_BOTTOM = 2,
    TL_CLOSED_LEFT = 4,
    TL_CLOSED_RIGHT = 8,
    TL_CLOSED = 15
};

typedef struct {
    uint8_t *closed;  /* for each cell, the sides that let nobody in; NULL if there are none */
    bool *objects;    /* for each object, whether it is solid; NULL if none is */
    uint64_t matched; /* a bit for each rule that named anything of the map */
} tl_solid;

/* Fills `solid` from the pool. An object closes the cells whose middle it covers, and the sides
 * between two middles that it parts. The map's `blocked` cells are not included. */
bool tl_find_solid(tl_context *ctx, tl_pool *pool, const tl_map *map, tl_solid_rules rules,
                   tl_solid *solid);

#endif

/* The part of a game's settings that every tool heeds: what is solid. See tileloom-ini(5). */
#pragma once
#include "base/ini.h"
#include <tileloom/tileset.h>

typedef enum {
    TL_SOLID_LAYER,    /* all that lies on it */
    TL_SOLID_PROPERTY, /* tiles, objects and layers for which it is true */
    TL_SOLID_KIND,     /* objects, and tiles of that class */
    TL_SOLID_VALUE,    /* cells, by the name or number of their value */
    TL_SOLID_SHAPES    /* tiles' collision shapes */
} tl_solid_source;

/* "layer" and so on; and the kinds of section that tileloom.ini may have. Both are NULL-ended. */
extern const char *const tl_solid_source_names[], *const tl_config_sections[];

typedef struct {
    tl_solid_source source;
    const char *name; /* matches in any case; a closing * stands for any rest */
} tl_solid_rule;

enum { TL_MAX_SOLID_RULES = 64 };

typedef struct {
    tl_solid_rule items[TL_MAX_SOLID_RULES];
    size_t count;
} tl_solid_rules;

/* Adds those of a line Solid. Their names lie in the pool. */
bool tl_add_solid_rules(tl_context *ctx, tl_pool *pool, const tl_ini_entry *entry,
                        tl_solid_rules *rules);
/* The given ones, or the default if there are none. */
const tl_solid_rules *tl_solid_rules_or_usual(const tl_solid_rules *given);
/* Those of the context's settings and of a tileset, which may be NULL, or else the default. */
const tl_solid_rules *tl_read_solid_rules(tl_context *ctx, tl_pool *pool,
                                          const tl_tileset *tileset);

/* The part of a game's settings that every tool heeds: what is solid. See tileloom-ini(5). */
#pragma once
#include "base/ini.h"
#include "game/select.h"

/* The kinds of section that tileloom.ini may have, NULL-ended. */
extern const char *const tl_config_sections[];

typedef tl_selectors tl_solid_rules;

/* Adds those of a line Solid. Their names lie in the pool. */
bool tl_add_solid_rules(tl_context *ctx, tl_pool *pool, const tl_ini_entry *entry,
                        tl_solid_rules *rules);
/* The given ones, or the default if there are none. */
const tl_solid_rules *tl_solid_rules_or_usual(const tl_solid_rules *given);
/* Those of the context's settings and of a tileset, which may be NULL, or else the default. */
const tl_solid_rules *tl_read_solid_rules(tl_context *ctx, tl_pool *pool, const char *tileset_ini);

static inline const char *tl_ini_of(const tl_tileset *tileset)
{
    return tileset ? tileset->ini_path : NULL;
}

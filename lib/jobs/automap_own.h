/* A tileset's own rules, for tl_automap. */
#pragma once
#include <tileloom/automap.h>
#include <tileloom/search.h>
#include <tileloom/terrain.h>

/* What was read for the last map. Start from {0}. */
typedef struct {
    tl_art_source source;
    tl_tileset *tileset;
    tl_tile_rules *rules;
} tl_own_automapper;

/* True if the options name an INI file, or else nothing, for a map that a tileset draws. */
bool tl_wants_own_rules(const tl_automap_options *options, const tl_map *map);
bool tl_run_own_rules(tl_context *ctx, tl_own_automapper *own, const tl_automap_options *options,
                      tl_map *map);
void tl_own_automapper_free(tl_own_automapper *own);

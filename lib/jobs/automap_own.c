/* Finding and keeping a tileset's own rules. */
#include "jobs/automap_own.h"
#include "base/base.h"

bool tl_wants_own_rules(const tl_automap_options *options, const tl_map *map)
{
    return options->rules ? tl_same_word(tl_path_extension(options->rules), ".ini")
                          : !map->own_art || options->tileset;
}

void tl_own_automapper_free(tl_own_automapper *own)
{
    tl_tile_rules_free(own->rules);
    tl_tileset_free(own->tileset);
    own->rules = NULL;
    own->tileset = NULL;
}

/* A file of rules that use only codes needs no tileset. */
static bool load(tl_context *ctx, tl_own_automapper *own, const char *path, const tl_map *map)
{
    if ((!path || own->source.origin) &&
        !(own->tileset = tl_art_source_load(ctx, &own->source, map, NULL)))
        return false;
    path = path ? path : own->tileset->ini_path;
    if (!(own->rules = tl_tile_rules_load(ctx, path, own->tileset)))
        return false;
    return tl_tile_rules_count(own->rules) ||
           tl_fail(ctx, tl_in(path),
                   "there are no rules for %s; add a [Rule] section with If and Put, or give "
                   "tl_automap_options.rules",
                   map->source);
}

bool tl_run_own_rules(tl_context *ctx, tl_own_automapper *own, const tl_automap_options *options,
                      tl_map *map)
{
    tl_art_source source;
    if (!tl_find_tileset(ctx, map->source, options->tileset, &source))
        return false;
    if (!own->rules || source.origin != own->source.origin ||
        strcmp(source.path, own->source.path) != 0) {
        tl_own_automapper_free(own);
        own->source = source;
        if (!load(ctx, own, options->rules, map)) {
            tl_own_automapper_free(own);
            return false;
        }
    }
    return tl_tile_rules_run(ctx, own->rules, options->seeded ? &options->seed : NULL, map);
}

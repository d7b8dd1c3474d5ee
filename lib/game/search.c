/* The search for a map's art. */
#include "map/traits.h"
#include "tileset/tileset.h"
#include <stdio.h>
#include <tileloom/search.h>

static const char usual_name[] = "tileset.ini";

/* Sets the path to the first `length` bytes of `folder`, and then `name`. */
static bool set_path(tl_context *ctx, tl_art_source *source, const char *folder, size_t length,
                     const char *name)
{
    source->origin = TL_TILESET_FILE;
    return snprintf(source->path, sizeof source->path, "%.*s%s", (int)length, folder, name) <
               (int)sizeof source->path ||
           tl_fail_as(ctx, TL_CANNOT_OPEN, tl_in(source->path), "the path is too long; shorten it");
}

bool tl_find_tileset(tl_context *ctx, const char *path, const char *named, tl_art_source *source)
{
    if (named)
        return set_path(ctx, source, "", 0, named);
    path = path && !tl_after(path, "/dev/") ? path : "";
    for (size_t end = strlen(path);; end--) {
        while (end && path[end - 1] != '/')
            end--;
        end = end < tl_sys_root_length(path) ? 0 : end; /* nothing is above //server/share/ */
        if (!set_path(ctx, source, path, end, usual_name))
            return false;
        if (tl_path_exists(source->path))
            return true;
        source->origin = TL_NO_ART;
        if (!tl_depend_on_absence(ctx, source->path))
            return false;
        if (!end)
            return true;
    }
}

static bool find_for_world(tl_context *ctx, const tl_map *world, tl_art_source *source)
{
    const tl_map *first = NULL;
    for (size_t i = 0; i < world->part_count; i++) {
        const tl_map *map = world->parts[i].map;
        tl_art_source other;
        if (map->own_art)
            continue;
        if (!tl_find_tileset(ctx, map->source, NULL, first ? &other : source))
            return false;
        if (first && (other.origin != source->origin ||
                      (other.origin && !tl_same_file(other.path, source->path))))
            return tl_fail(ctx, tl_in(world->source),
                           "%s and %s do not find the same tileset, and a world has only one; "
                           "name it with tl_find_art.named",
                           first->source, map->source);
        first = first ? first : map;
    }
    return true;
}

bool tl_find_art(tl_context *ctx, const tl_map *map, const char *named, bool keep_art,
                 tl_art_source *source)
{
    *source->path = '\0';
    source->origin = tl_traits_of(map).carries_pictures ? TL_CARRIED_PICTURES : TL_OWN_ART;
    if (map->own_art ? !named || keep_art : !named && source->origin == TL_CARRIED_PICTURES)
        return true;
    return map->part_count && !named ? find_for_world(ctx, map, source)
                                     : tl_find_tileset(ctx, map->source, named, source);
}

/* The map, or the first of a world, that names tiles of its own but no picture; or NULL. */
static const tl_map *find_pictureless(const tl_map *map)
{
    for (size_t i = 0; map && i < tl_part_count(map); i++) {
        const tl_map *part = tl_part_of(map, i).map;
        if (!part->own_art && tl_traits_of(part).by_tile)
            return part;
    }
    return NULL;
}

tl_tileset *tl_art_source_load(tl_context *ctx, const tl_art_source *source, const tl_map *map,
                               const tl_problem_sink *problems)
{
    if (source->origin == TL_TILESET_FILE)
        return tl_tileset_load(ctx, source->path, problems);
    if (source->origin != TL_NO_ART)
        return tl_tileset_from_map(ctx, map, problems);
    const tl_map *bare = find_pictureless(map);
    if (bare) {
        tl_set_error(ctx, TL_CANNOT_OPEN, tl_in(bare->source),
                     "no tile has a picture in \"%s\"%s, and there is no tileset.ini to draw "
                     "from; give the tiles pictures in the editor, or name a tileset with "
                     "tl_find_art.named",
                     bare->arts->name, bare->art_count > 1 ? " or the map's other tilesets" : "");
        return NULL;
    }
    tl_set_error(ctx, TL_CANNOT_OPEN, tl_in(usual_name),
                 "there is no tileset here%s%s; name one with tl_find_art.named, or start one with "
                 "tl-init",
                 map && strchr(map->source, '/') ? ", nor on the way to " : "",
                 map && strchr(map->source, '/') ? map->source : "");
    return NULL;
}

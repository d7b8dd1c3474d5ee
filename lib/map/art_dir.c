/* Finding the pictures that have moved. */
#include "map/art_dir.h"
#include "base/input.h"
#include "map/shelf.h"
#include <strings.h>

enum { DEEPEST_FOLDER = 32 };

typedef struct {
    tl_pool pool;
    tl_buffer paths; /* of all files below the folder, by their names in any case */
} catalogue;

static void discard(void *thing)
{
    catalogue *c = thing;
    tl_pool_free(&c->pool);
    tl_buffer_free(&c->paths);
    free(c);
}

/* Links to folders are not followed, since they may lead in a circle. A pack's pictures have the
 * names of their sources, but other pixels. */
static bool list(tl_context *ctx, catalogue *c, const char *folder, unsigned depth)
{
    tl_listing listing;
    bool ok = tl_peek_into_folder(ctx, &c->pool, folder, &listing);
    if (ok && depth && listing.count && tl_listed(&listing, TL_REMAP_FILE))
        return true;
    for (size_t i = 0; ok && i < listing.count; i++) {
        const char *path = tl_path_join(ctx, &c->pool, folder, listing.names[i]);
        ok = path && (tl_sys_own_entry(path).kind != TL_FOLDER_ENTRY
                          ? tl_buffer_add(ctx, &c->paths, &path, sizeof path)
                          : depth == DEEPEST_FOLDER || list(ctx, c, path, depth + 1));
    }
    return ok;
}

static int compare_names(const void *first, const void *second)
{
    const char *a = *(const char *const *)first;
    const char *b = *(const char *const *)second;
    const int order = strcasecmp(tl_path_name(a), tl_path_name(b));
    return order ? order : strcmp(a, b);
}

static catalogue *make_catalogue(tl_context *ctx, const char *folder)
{
    catalogue *c = tl_alloc(ctx, 1, sizeof *c);
    if (c && !list(ctx, c, folder, 0)) {
        discard(c);
        return NULL;
    }
    if (c && c->paths.size)
        qsort(c->paths.data, TL_ITEMS(c->paths, char *), sizeof(char *), compare_names);
    return c;
}

/* Two for each folder above the name that both paths have, and one for the name's case. */
static unsigned likeness(const char *a, const char *b)
{
    unsigned score = !strcmp(tl_path_name(a), tl_path_name(b));
    for (size_t i = (size_t)(tl_path_name(a) - a), k = (size_t)(tl_path_name(b) - b);
         i > 1 && k > 1; score += 2) {
        const size_t ends[] = {--i, --k};
        while (i && a[i - 1] != '/')
            i--;
        while (k && b[k - 1] != '/')
            k--;
        if (ends[0] - i != ends[1] - k || strncasecmp(a + i, b + k, ends[0] - i) != 0)
            break;
    }
    return score;
}

/* Projects often hold copies, as in a folder that a build has made. */
static bool have_same_bytes(const char *first, const char *second)
{
    tl_context unwatched = {0};
    TL_OWNED(tl_input) a = {0};
    TL_OWNED(tl_input) b = {0};
    return tl_input_open(&unwatched, first, &a) && tl_input_open(&unwatched, second, &b) &&
           a.size == b.size && (!a.size || !memcmp(a.bytes, b.bytes, a.size));
}

static bool choose(tl_context *ctx, tl_pool *pool, const catalogue *c, tl_place place,
                   const char **path)
{
    const char *const *paths = c->paths.data;
    const size_t count = TL_ITEMS(c->paths, char *);
    const char *name = tl_path_name(*path);
    size_t first = 0;
    for (size_t end = count; first < end;) {
        const size_t middle = (first + end) / 2;
        if (strcasecmp(tl_path_name(paths[middle]), name) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    const char *best = NULL;
    const char *rival = NULL;
    for (size_t i = first; i < count && tl_same_word(tl_path_name(paths[i]), name); i++) {
        if (!tl_is_file(paths[i]))
            continue;
        if (!best || likeness(paths[i], *path) > likeness(best, *path)) {
            best = paths[i];
            rival = NULL;
        } else if (likeness(paths[i], *path) == likeness(best, *path) &&
                   !have_same_bytes(best, paths[i])) {
            rival = paths[i];
        }
    }
    if (rival)
        return tl_fail(ctx, place,
                       "the picture %s is not there, and could be %s or %s; narrow "
                       "tl_context.art_dir, or correct the path",
                       *path, best, rival);
    return !best || (tl_depend_on_absence(ctx, *path) && (*path = tl_pool_copy(ctx, pool, best)));
}

bool tl_find_moved_picture(tl_context *ctx, tl_pool *pool, tl_shelf *shelf, tl_place place,
                           const char **path)
{
    const char *folder = tl_root_context(ctx)->art_dir;
    if (!folder || !**path || tl_path_exists(*path))
        return true;
    tl_shelf *own = shelf ? NULL : tl_shelf_new(ctx);
    shelf = shelf ? shelf : own;
    tl_shelf_item *item = shelf ? tl_shelf_find(ctx, shelf, TL_SHELVED_ART_FOLDER, folder) : NULL;
    const catalogue *c = NULL;
    if (item) {
        tl_shelf_hold(item, true);
        item->discard = discard;
        c = item->thing = item->thing ? item->thing : make_catalogue(ctx, folder);
        tl_shelf_release(shelf, item);
    }
    const bool ok = c && choose(ctx, pool, c, place, path);
    tl_shelf_free(own);
    return ok;
}

static bool mend_picture(tl_context *ctx, tl_map *map, const tl_art *art, const char **path)
{
    const char *before = *path;
    const tl_place place = tl_at(*art->path ? art->path : map->source, art->line);
    const bool ok = tl_find_moved_picture(ctx, &map->store->pool, map->store->shelf, place, path);
    if (*path != before && *art->path)
        map->store->stale_art = art->path;
    return ok;
}

/* Its tiles may be shared with other maps, so they are copied. */
static bool mend_art(tl_context *ctx, tl_map *map, tl_art *art)
{
    if (*art->sheet.path)
        return mend_picture(ctx, map, art, &art->sheet.path);
    tl_art_tile *tiles = TL_POOL_DUP(ctx, &map->store->pool, art->tiles, art->tile_entry_count);
    bool ok = tiles != NULL;
    for (size_t i = 0; ok && i < art->tile_entry_count; i++)
        ok = mend_picture(ctx, map, art, &tiles[i].picture.path);
    art->tiles = ok ? tiles : art->tiles;
    return ok;
}

bool tl_mend_picture_paths(tl_context *ctx, tl_map *map)
{
    if (!tl_root_context(ctx)->art_dir)
        return true;
    bool ok = true;
    for (size_t i = 0; ok && i < map->art_count; i++)
        ok = mend_art(ctx, map, &map->arts[i]);
    for (tl_stratum *s = map->strata; ok && s < map->strata + map->stratum_count; s++)
        ok = tl_find_moved_picture(ctx, &map->store->pool, map->store->shelf,
                                   tl_at(map->source, s->line), &s->picture.path);
    return ok;
}

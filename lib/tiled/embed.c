/* A map that holds its tilesets, as engines want it. */
#include "map/resolve.h"
#include "map/shelf.h"
#include "tiled/emit_parts.h"

/* Tiled measures a sheet itself, but engines believe the tileset, which may be stale. One that we
 * cannot measure stays as it is stated. */
static bool count_tiles(tl_context *ctx, tl_shelf *shelf, tl_art *art)
{
    tl_art_picture sheet = art->sheet;
    if (!shelf || !*sheet.path)
        return true;
    if (!tl_shelf_picture_size(ctx, shelf, sheet.path, &sheet.width, &sheet.height)) {
        if (ctx->error.status == TL_NO_MEMORY)
            return false;
        ctx->error.status = TL_OK;
        return true;
    }
    art->sheet = sheet;
    art->columns = (uint32_t)tl_tiles_along(sheet.width, art->tile_width, art);
    art->tile_count = (uint32_t)TL_MIN(
        art->columns * tl_tiles_along(sheet.height, art->tile_height, art), UINT32_MAX);
    return true;
}

/* Phaser finds a tileset by its name. */
static bool name_apart(tl_writing *w, tl_map *view, tl_art *art)
{
    const char *own = art->name;
    unsigned number = 1;
    for (const tl_art *other = view->arts; art->name && other < art;) {
        if (strcmp(other++->name, art->name) != 0)
            continue;
        art->name = tl_pool_printf(w->ctx, &w->pool, "%s %u", own, ++number);
        other = view->arts;
    }
    return art->name != NULL;
}

/* Phaser reads the tiles' data only from a version past 1, and classes only as "type", which Tiled
 * 1.9 alone calls otherwise. It passes over compressed layers. */
static bool suit_loaders(tl_writing *w, tl_map *view)
{
    static const tl_property stated[] = {{"nextlayerid", TL_NUMBER, NULL, 1},
                                         {"nextobjectid", TL_NUMBER, NULL, 1}};
    static const tl_property version = {"version", TL_TEXT, "1.10"};
    tl_properties extras = {&version, 1};
    for (tl_stratum *s = view->strata; s < view->strata + view->stratum_count; s++)
        if (*s->compression)
            s->encoding = s->compression = "";
    bool ok =
        tl_join_properties(w->ctx, &w->pool, &extras, view->extras) &&
        tl_join_properties(w->ctx, &w->pool, &extras, (tl_properties){stated, TL_COUNT(stated)});
    view->extras = extras;
    for (size_t i = 0; ok && i < view->art_count; i++)
        ok = name_apart(w, view, &view->arts[i]);
    return ok;
}

/* Tiled's Lua has no gaps between the tilesets' gids, and LÖVE's loaders count on that. */
static void close_gaps(tl_map *view)
{
    uint64_t next = 1;
    for (tl_art *art = view->arts; art < view->arts + view->art_count; art++) {
        art->first_gid = (uint32_t)TL_MIN(next, UINT32_MAX);
        next += TL_MAX(art->tile_count,
                       art->tile_entry_count ? art->tiles[art->tile_entry_count - 1].id + 1ULL : 0);
    }
    for (tl_stratum *s = view->strata; s < view->strata + view->stratum_count; s++)
        s->encoding = "";
}

tl_map *tl_tiled_embed(tl_writing *writing, const tl_map *map, tl_tiled_form form)
{
    static const char *const of_its_file[] = {"version", "tiledversion", "editorsettings", NULL};
    tl_context *ctx = writing->ctx;
    tl_pool *pool = &writing->pool;
    tl_map *view =
        form == TL_AS_TMX ? TL_POOL_DUP(ctx, pool, map, 1) : tl_map_resolved(ctx, pool, map, NULL);
    bool ok = view && (view->arts = TL_POOL_DUP(ctx, pool, view->arts, view->art_count));
    for (size_t i = 0; ok && i < view->art_count; i++) {
        tl_art *art = &view->arts[i];
        art->path = "";
        ok = tl_drop_properties(ctx, pool, &art->extras, of_its_file) &&
             count_tiles(ctx, map->store->shelf, art);
    }
    ok = ok && (form == TL_AS_TMX || suit_loaders(writing, view));
    if (ok && form == TL_AS_LUA)
        close_gaps(view);
    return ok ? view : NULL;
}

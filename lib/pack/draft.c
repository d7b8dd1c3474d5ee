/* What the steps that change a draft share. */
#include "pack/draft.h"
#include "bake/sheets.h"
#include "game/config.h"
#include "map/shelf_pixels.h"
#include "tiled/emit_parts.h"
#include <stdio.h>

/* Takes `map` over, also on failure. */
static bool add_stage(tl_draft *d, tl_map *map)
{
    if (map && tl_buffer_add(d->writing->ctx, &d->stages, &map, sizeof(tl_map *)))
        return true;
    tl_map_free(map);
    return false;
}

/* Makes d->map one that borrows all from `from`, but has its own list of arts, and no layers. */
static bool borrow(tl_draft *d, const tl_map *from)
{
    tl_context *ctx = d->writing->ctx;
    tl_map *map = tl_map_frame(ctx, from->source, from->width, from->height);
    if (!add_stage(d, map))
        return false;
    const tl_map frame = *map;
    *map = *from;
    map->store = frame.store;
    map->store->tileset_ini = tl_ini_of(d->writing->options->tileset);
    map->layers = NULL;
    map->strata = frame.strata;
    map->arts = frame.arts;
    map->layer_count = 0;
    map->stratum_count = map->art_count = 0;
    d->map = map;
    bool ok = tl_map_use_shelf(ctx, map, d->writing->unsaved);
    for (size_t i = 0; ok && i < from->art_count; i++)
        ok = tl_map_share_art(ctx, map, &from->arts[i]);
    return ok;
}

const tl_map *tl_draft_unlist(tl_draft *d)
{
    const tl_map *old = d->map;
    return borrow(d, old) ? old : NULL;
}

static bool add_stratum(tl_draft *d, tl_stratum stratum, const tl_layer *cells)
{
    tl_map *map = d->map;
    if (stratum.kind == TL_TILE_LAYER) {
        stratum.layer = map->layer_count;
        if (!tl_map_push_layer(d->writing->ctx, map, cells ? cells->cells : NULL))
            return false;
        if (cells)
            map->layers[stratum.layer] = *cells;
        else
            map->layers[stratum.layer].name = stratum.name;
    }
    return tl_map_add_stratum(d->writing->ctx, map, &stratum);
}

bool tl_draft_keep_layer(tl_draft *d, const tl_map *old, size_t index)
{
    const tl_stratum *s = &old->strata[index];
    return add_stratum(d, *s, s->kind == TL_TILE_LAYER ? &old->layers[s->layer] : NULL);
}

bool tl_draft_add_layer(tl_draft *d, tl_stratum stratum, unsigned *layer)
{
    *layer = d->map->layer_count;
    return stratum.name && add_stratum(d, stratum, NULL) &&
           tl_map_need_palette(d->writing->ctx, d->map, *layer);
}

bool tl_draft_relist(tl_draft *d, const tl_map *old)
{
    tl_context *ctx = d->writing->ctx;
    tl_map *map = d->map;
    tl_pool *pool = &map->store->pool;
    uint32_t *moved = tl_pool_alloc(ctx, pool, old->stratum_count, sizeof *moved);
    if (!moved || !(map->objects = TL_POOL_DUP(ctx, pool, old->objects, old->object_count)))
        return false;
    for (uint32_t i = 0, next = 0; i < old->stratum_count; i++) {
        if (old->strata[i].kind != TL_OBJECT_LAYER)
            continue;
        while (map->strata[next].kind != TL_OBJECT_LAYER)
            next++;
        moved[i] = next++;
    }
    for (tl_object *o = map->objects; o < map->objects + map->object_count; o++) {
        if (!o->shape)
            continue;
        tl_shape *shape = TL_POOL_DUP(ctx, pool, o->shape, 1);
        if (!(o->shape = shape))
            return false;
        shape->stratum = moved[shape->stratum];
    }
    return map->layer_count || tl_map_push_layer(ctx, map, old->layers->cells);
}

/* It is no export any more, since no tileset is to draw it in place of its own pictures. */
bool tl_draft_start(tl_draft *d, tl_writing *writing)
{
    static const char *const mark[] = {TL_MARK, NULL};
    *d = (tl_draft){writing};
    const tl_map *from = writing->map;
    if (tl_needs_export(writing)) {
        if (!tl_export_map(&d->export, writing))
            return false;
        from = d->export.map;
    }
    if (tl_tiled_needs_recasting(from)) {
        tl_map *recast = tl_tiled_recast(writing, from);
        if (!add_stage(d, recast))
            return false;
        from = recast;
    }
    bool ok = borrow(d, from);
    for (size_t i = 0; ok && i < from->stratum_count; i++)
        ok = tl_draft_keep_layer(d, from, i);
    if (!ok || !tl_draft_relist(d, from))
        return false;
    tl_map *map = d->map;
    map->own_art = true;
    map->exported = map->grid.cropped = false;
    map->grid.pixel_width = map->grid.pixel_height = 0;
    return !tl_has_mark(map->properties, TL_MARKED_MAP) ||
           tl_drop_properties(writing->ctx, &writing->pool, &map->properties, mark);
}

void tl_draft_free(tl_draft *d)
{
    for (size_t i = 0; i < TL_ITEMS(d->stages, tl_map *); i++)
        tl_map_free(TL_ITEM(d->stages, tl_map *, i));
    tl_export_free(&d->export);
    TL_FREE_BUFFERS(&d->stages, &d->descents);
}

static tl_place place_of(const tl_map *map, tl_tile_ref tile)
{
    const tl_art *art = tl_map_art(map, tile);
    return tl_at(*art->path ? art->path : map->source, art->line);
}

bool tl_find_tile_source(tl_context *ctx, const tl_map *map, tl_tile_ref tile,
                         tl_tile_source *source)
{
    const tl_art *art = tl_map_art(map, tile);
    if (!tl_art_locate(ctx, map->store->shelf, art, tile.id, &source->picture, &source->rect))
        return tl_blame(ctx, place_of(map, tile));
    if (!*source->picture.path)
        return tl_fail(
            ctx, tl_in(map->source),
            "tile %u of \"%s\" is in use, but has no picture file; give it one, or paint over it",
            tile.id, art->name);
    return (source->rect.width && source->rect.height &&
            TL_MAX(source->rect.width, source->rect.height) <= TL_MAX_SIDE) ||
           tl_fail_as(ctx, TL_WRONG_SIZE, tl_in(map->source),
                      "tile %u of \"%s\" is in use, but lies beyond %s, which is %ux%u; restore "
                      "the picture, or paint over the tile",
                      tile.id, art->name, source->picture.path, source->picture.width,
                      source->picture.height);
}

bool tl_draw_tile_source(tl_context *ctx, const tl_map *map, tl_tile_ref tile,
                         const tl_tile_source *source, tl_color *to)
{
    return tl_shelf_cut(ctx, map->store->shelf, &source->picture, source->rect, tile.flips, to) ||
           tl_blame(ctx, place_of(map, tile));
}

bool tl_renumber_frames(tl_context *ctx, tl_pool *pool, tl_art_tile *tile, const tl_frame *frames)
{
    tl_property *properties =
        TL_POOL_DUP(ctx, pool, tile->properties.items, tile->properties.count);
    tile->properties.items = properties;
    for (size_t i = 0; properties && i < tile->frame_count; i++) {
        char name[48];
        uint32_t id = 0;
        snprintf(name, sizeof name, "animation-frame%zu", i);
        tl_property *own = (tl_property *)tl_property_find(tile->properties, name);
        if (!tl_property_index(own, &id) || id != tile->frames[i].id)
            continue;
        own->number = frames[i].id;
        if (own->type == TL_TEXT && !(own->text = tl_pool_printf(ctx, pool, "%u", frames[i].id)))
            return false;
    }
    tile->frames = frames;
    return properties != NULL;
}

tl_color *tl_new_tile(tl_draft *d, tl_new_art *made, tl_tile_ref *tile)
{
    tl_context *ctx = d->writing->ctx;
    tl_map *map = d->map;
    if (!made->number) {
        made->art = (tl_art){made->art.name,
                             "",
                             .sheet.path = "",
                             .tile_width = map->tile_width,
                             .tile_height = map->tile_height,
                             .properties = made->art.properties};
        if (!tl_map_share_art(ctx, map, &made->art))
            return NULL;
        made->number = (uint32_t)map->art_count;
    }
    const size_t bytes = (size_t)map->tile_width * map->tile_height * sizeof(tl_color);
    const size_t before = made->pixels.size;
    *tile = (tl_tile_ref){made->number, made->art.tile_count++};
    return tl_buffer_pad(ctx, &made->pixels, before + bytes)
               ? (tl_color *)((char *)made->pixels.data + before)
               : NULL;
}

const char *tl_draft_picture_path(tl_draft *d, const char *name, size_t number)
{
    const char *folder = tl_side_file(d->writing, ".tiles");
    return folder ? tl_pool_printf(d->writing->ctx, &d->writing->pool, "%s/%.*s-%zu.png", folder,
                                   (int)TL_MIN(strspn(name, TL_WORD_CHARACTERS), 64), name, number)
                  : NULL;
}

static bool draw_new_art(tl_draft *d, tl_new_art *made)
{
    tl_context *ctx = d->writing->ctx;
    tl_art *art = &made->art;
    const uint32_t count = art->tile_count;
    while ((uint64_t)art->columns * art->columns < count)
        art->columns++;
    const uint32_t rows = tl_ceil_div(count, art->columns);
    if (TL_MAX((uint64_t)art->columns * art->tile_width, (uint64_t)rows * art->tile_height) >
        TL_MAX_SIDE / 2)
        return tl_fail(ctx, tl_in(d->map->source),
                       "%u different cells do not fit one picture; split the map", count);
    art->tile_count = art->columns * rows;
    art->tile_entry_count = TL_ITEMS(made->entries, tl_art_tile);
    art->sheet = (tl_art_picture){tl_draft_picture_path(d, art->name, made->number),
                                  art->columns * art->tile_width, rows * art->tile_height};
    tl_image sheet;
    if (!(art->tiles = tl_pool_keep(ctx, &d->writing->pool, &made->entries)) ||
        !tl_image_new(ctx, art->sheet.width, art->sheet.height, &sheet))
        return false;
    tl_image tile = {art->tile_width, art->tile_height, made->pixels.data};
    for (uint32_t i = 0; i < count; i++, tile.pixels += tl_image_area(&tile))
        tl_place_tile(&sheet, art->columns, i, &tile, 0);
    d->map->arts[made->number - 1] = *art;
    return tl_save_side_picture(d->writing, art->sheet.path, &sheet);
}

bool tl_finish_art(tl_draft *d, tl_new_art *made, bool ok)
{
    ok = ok && (!made->number || draw_new_art(d, made));
    TL_FREE_BUFFERS(&made->pixels, &made->entries);
    return ok;
}

/* Stating what is inherited. */
#include "map/resolve.h"
#include "map/projection.h"

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    const tl_map *map;
    const tl_path_mover *mover;
} resolver;

static bool is_moved(const resolver *r, const tl_property *property)
{
    return r->mover && (tl_property_is_path(property) ||
                        (property->type == TL_TEXT && *tl_path_extension(property->text)));
}

static bool changes_any(const resolver *r, const tl_property *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (items[i].inherited || is_moved(r, &items[i]) ||
            changes_any(r, items[i].members, items[i].member_count))
            return true;
    return false;
}

static bool state_all(const resolver *r, const tl_property **items, size_t count)
{
    if (!changes_any(r, *items, count))
        return true;
    tl_property *stated = TL_POOL_DUP(r->ctx, r->pool, *items, count);
    *items = stated;
    for (size_t i = 0; stated && i < count; i++) {
        stated[i].inherited = false;
        if ((is_moved(r, &stated[i]) &&
             !r->mover->move(r->mover->user, &stated[i].text, !tl_property_is_path(&stated[i]))) ||
            !state_all(r, &stated[i].members, stated[i].member_count))
            return false;
    }
    return stated != NULL;
}

static bool state(const resolver *r, tl_properties *properties)
{
    return state_all(r, &properties->items, properties->count);
}

/* Its size in cells is the reader's own addition, and follows from its shape again. */
static bool state_own(const resolver *r, tl_object *object)
{
    tl_property size[2];
    const tl_properties measured = {size, tl_size_in_cells(r->map, object->shape, size)};
    tl_property *kept = TL_POOL_DUP(r->ctx, r->pool, object->properties, object->property_count);
    size_t count = 0;
    for (size_t i = 0; kept && i < object->property_count; i++) {
        const tl_property *same = tl_property_find(measured, kept[i].name);
        if (!(kept[i].inherited && same && same->number == kept[i].number))
            kept[count++] = kept[i];
    }
    object->properties = kept;
    object->property_count = count;
    return kept && state_all(r, &object->properties, count);
}

static tl_object *resolve_objects(const resolver *r, const tl_object *objects, size_t count)
{
    tl_object *all = TL_POOL_DUP(r->ctx, r->pool, objects, count);
    for (tl_object *o = all; o && o < all + count; o++) {
        if (!o->shape)
            continue;
        tl_shape *shape = TL_POOL_DUP(r->ctx, r->pool, o->shape, 1);
        if (!shape || !state_own(r, o))
            return NULL;
        shape->template_path = "";
        shape->inherits &= strcmp(o->kind, TL_USUAL_KIND) ? 0 : TL_INHERITS_KIND;
        o->shape = shape;
        o->line = 0;
    }
    return all;
}

static bool resolve_art(const resolver *r, tl_art *art)
{
    tl_art_tile *tiles = TL_POOL_DUP(r->ctx, r->pool, art->tiles, art->tile_entry_count);
    art->tiles = tiles;
    for (tl_art_tile *t = tiles; t && t < tiles + art->tile_entry_count; t++)
        if (!state(r, &t->properties) ||
            (t->shape_count && !(t->shapes = resolve_objects(r, t->shapes, t->shape_count))))
            return false;
    return tiles && state(r, &art->properties);
}

tl_map *tl_map_resolved(tl_context *ctx, tl_pool *pool, const tl_map *map,
                        const tl_path_mover *mover)
{
    const resolver r = {ctx, pool, map, mover};
    tl_map *view = TL_POOL_DUP(ctx, pool, map, 1);
    bool ok = view && state(&r, &view->properties) &&
              (view->objects = resolve_objects(&r, map->objects, map->object_count)) &&
              (view->strata = TL_POOL_DUP(ctx, pool, map->strata, map->stratum_count)) &&
              (view->arts = TL_POOL_DUP(ctx, pool, map->arts, map->art_count));
    for (size_t i = 0; ok && i < map->stratum_count; i++) {
        view->strata[i].line = 0;
        ok = state(&r, &view->strata[i].properties);
    }
    for (size_t i = 0; ok && i < map->art_count; i++)
        ok = resolve_art(&r, &view->arts[i]);
    return ok ? view : NULL;
}

/* Running rule maps over a map: finding their layers and tiles in it, and what they leave there. */
#include "rules/tiled_run.h"
#include "map/copy.h"
#include "map/references.h"

size_t tl_find_stratum(const tl_map *map, const char *name, tl_stratum_kind kind)
{
    size_t i = 0;
    while (i < map->stratum_count &&
           (map->strata[i].kind != kind || strcmp(map->strata[i].name, name) != 0))
        i++;
    return i;
}

/* Itself, or by one of its groups. */
static bool is_locked(const tl_map *map, size_t index)
{
    for (uint32_t depth = UINT32_MAX; index < map->stratum_count; index--) {
        const tl_stratum *s = &map->strata[index];
        const tl_property *locked = tl_property_find(s->extras, "locked");
        if (s->depth < depth && locked && locked->number != 0)
            return true;
        depth = TL_MIN(depth, s->depth);
    }
    return false;
}

static bool bind_layer(tl_tiled_run *run, const tl_bound_map *bound, size_t index)
{
    const tl_map *map = run->work.map;
    const tl_rule_layer *layer = tl_rule_layer_at(bound, index);
    tl_bound_layer *own = &bound->layers[index];
    const size_t found = tl_find_stratum(map, layer->target, layer->stratum->kind);
    own->locked = is_locked(map, found);
    own->plane = UINT32_MAX;
    if (layer->stratum->kind != TL_TILE_LAYER)
        return map->grid.orientation <= TL_ISOMETRIC ||
               tl_fail(run->ctx, tl_in(map->source),
                       "%s puts objects, which is not run on staggered or hexagonal maps; remove "
                       "its layer \"%s\"",
                       bound->rules->map->source, layer->stratum->name);
    if (!tl_work_plane_of(&run->work,
                          found < map->stratum_count ? map->strata[found].layer : TL_NEW_LAYER,
                          layer->target, &own->plane))
        return false;
    if (!layer->is_output)
        return true;
    const tl_layer *cells = &bound->rules->map->layers[layer->stratum->layer];
    const uint32_t count = TL_MAX(cells->palette_size, 1);
    own->values = tl_pool_alloc(run->ctx, &run->pool, count, sizeof *own->values);
    for (uint32_t value = 0; own->values && value < count; value++) {
        tl_content content =
            layer->types[value] == TL_IS_TILE ? tl_layer_content(cells, value) : (tl_content){0};
        content.tile.art = bound->arts[content.tile.art];
        if ((!value || content.code) &&
            !tl_work_value_of(&run->work, own->plane, content, &own->values[value]))
            return false;
    }
    return own->values != NULL;
}

static bool bind(tl_tiled_run *run, const tl_rule_map *rules, uint32_t seed, tl_bound_map *bound)
{
    const tl_map *map = rules->map;
    const char *name = tl_path_name(map->source);
    *bound =
        (tl_bound_map){rules,
                       tl_pool_alloc(run->ctx, &run->pool, TL_ITEMS(rules->layers, tl_rule_layer),
                                     sizeof *bound->layers),
                       tl_pool_alloc(run->ctx, &run->pool, map->art_count + 1, sizeof *bound->arts),
                       (uint32_t)tl_hash(name, strlen(name), seed)};
    bool ok = bound->layers && bound->arts;
    for (size_t i = 0; ok && i < map->art_count; i++)
        ok = tl_work_art_of(&run->work, &map->arts[i], &bound->arts[i + 1]);
    for (size_t i = 0; ok && i < tl_rule_layer_count(bound); i++)
        ok = bind_layer(run, bound, i);
    return ok;
}

static void delete_objects(const tl_tiled_run *run, const char *name, const bool *covered)
{
    const tl_map *map = run->work.map;
    const size_t stratum = tl_find_stratum(map, name, TL_OBJECT_LAYER);
    for (size_t i = 0; i < map->object_count; i++) {
        const tl_object *o = &map->objects[i];
        if (!o->shape || o->shape->stratum != stratum)
            continue;
        const tl_box box = tl_box_shared(
            tl_box_moved(tl_object_rule_box(map, o), run->where.left, run->where.top), run->where);
        for (int64_t y = box.top; y < box.bottom; y++)
            for (int64_t x = box.left; x < box.right; x++)
                run->removed[i] |= covered[y * run->work.board.width + x];
    }
}

/* DeleteTiles: clears the outputs wherever any input layer has a tile. */
static bool delete_tiles(tl_tiled_run *run, const tl_bound_map *bound)
{
    const tl_board *board = &run->work.board;
    const size_t area = (size_t)board->width * board->height;
    TL_FREED bool *covered = tl_alloc(run->ctx, area, 1);
    TL_FREED bool *done =
        covered ? tl_alloc(run->ctx, TL_ITEMS(run->work.planes, tl_work_plane), 2) : NULL;
    for (int outputs = 0; done && outputs < 2; outputs++) {
        for (size_t i = 0; i < tl_rule_layer_count(bound); i++) {
            const tl_rule_layer *layer = tl_rule_layer_at(bound, i);
            const uint32_t plane = bound->layers[i].plane;
            if (layer->is_output == outputs && plane == UINT32_MAX)
                delete_objects(run, layer->target, covered);
            if (layer->is_output != outputs || plane == UINT32_MAX ||
                done[2 * plane + (unsigned)outputs])
                continue;
            done[2 * plane + (unsigned)outputs] = true;
            const uint16_t *cells = tl_board_plane_at(board, plane)->cells;
            for (size_t k = 0; !outputs && k < area; k++)
                covered[k] |= cells[k] != 0;
            for (int64_t y = run->where.top; outputs && y < run->where.bottom; y++)
                for (int64_t x = run->where.left; x < run->where.right; x++)
                    if (cells[y * board->width + x] && covered[y * board->width + x])
                        tl_board_put(board, plane, x, y, 0);
        }
    }
    return done != NULL;
}

static void drop_removed(const tl_tiled_run *run)
{
    tl_map *map = run->work.map;
    size_t kept = 0;
    for (size_t i = 0; i < map->object_count; i++)
        if (!run->removed[i])
            map->objects[kept++] = map->objects[i];
    map->object_count = kept;
    map->store->objects.size = kept * sizeof(tl_object);
}

/* The objects that are put together with the one at index `first`. */
typedef struct {
    const tl_buffer *all; /* whose ids count on from `first_id` */
    size_t first;
    uint32_t first_id;
} put_group;

/* References between them lead to the copies. */
static bool lead_to_copy(void *user, tl_property *reference)
{
    const put_group *group = user;
    const tl_put_object *puts = group->all->data;
    const double named = reference->number;
    for (size_t i = group->first;
         i < TL_ITEMS(*group->all, tl_put_object) && puts[i].group == group->first; i++)
        if (puts[i].object->shape->id == named)
            reference->number = (double)(group->first_id + i);
    return true;
}

/* `origin` is that of the map before it grew. */
static bool add_object(tl_tiled_run *run, size_t index, tl_grid origin, uint32_t first_id)
{
    const tl_put_object *put = &TL_ITEM(run->objects, tl_put_object, index);
    tl_map *map = run->work.map;
    const tl_map *from = put->from->rules->map;
    tl_object object = *put->object;
    tl_shape shape = *object.shape;
    const char *name = strchr(from->strata[shape.stratum].name, '_') + 1;
    const double down = map->tile_height;
    const double across = map->grid.orientation == TL_ISOMETRIC ? down : map->tile_width;
    shape.x += ((double)put->x + origin.origin_x - from->grid.origin_x) * across;
    shape.y += ((double)put->y + origin.origin_y - from->grid.origin_y) * down;
    shape.id = first_id + (uint32_t)index;
    shape.tile.art = put->from->arts[shape.tile.art];
    shape.stratum = (uint32_t)tl_find_stratum(map, name, TL_OBJECT_LAYER);
    object.shape = &shape;
    object.line = 0;
    tl_properties properties = {object.properties, object.property_count};
    if (!tl_renumber_references(run->ctx, &run->pool, &properties, lead_to_copy,
                                &(put_group){&run->objects, put->group, first_id}))
        return false;
    object.properties = properties.items;
    return (shape.stratum < map->stratum_count ||
            tl_work_add_stratum(&run->work, TL_OBJECT_LAYER, name)) &&
           tl_work_adopt(&run->work, &shape.tile) && tl_place_object(run->ctx, map, &object) &&
           tl_map_add_object(run->ctx, map, &object);
}

/* An output layer that was used gives its target its properties, but for its own Probability. */
static bool copy_properties(tl_tiled_run *run, const tl_rule_layer *layer)
{
    tl_map *map = run->work.map;
    const size_t index = tl_find_stratum(map, layer->target, layer->stratum->kind);
    const tl_properties own = layer->stratum->properties;
    tl_property *kept = tl_pool_alloc(run->ctx, &run->pool, own.count, sizeof *kept);
    tl_properties all = {kept};
    for (size_t i = 0; kept && i < own.count; i++)
        if (!tl_same_word(own.items[i].name, "Probability") && !own.items[i].inherited)
            kept[all.count++] = own.items[i];
    if (!all.count || index == map->stratum_count)
        return kept != NULL;
    if (!tl_join_properties(run->ctx, &run->pool, &all, map->strata[index].properties) ||
        !tl_keep_properties(&(tl_keeper){run->ctx, &map->store->pool, tl_in(map->source)}, &all))
        return false;
    map->strata[index].properties = all;
    return true;
}

static bool commit(tl_tiled_run *run, const tl_bound_map *all, size_t count)
{
    tl_map *map = run->work.map;
    const tl_grid origin = map->grid;
    uint32_t id = 0;
    for (size_t i = 0; i < map->object_count; i++)
        id = TL_MAX(id, map->objects[i].shape ? map->objects[i].shape->id : 0);
    id = tl_next_id(map, "nextobjectid", id);
    drop_removed(run);
    bool ok = tl_work_commit(&run->work);
    for (size_t i = 0; ok && i < TL_ITEMS(run->objects, tl_put_object); i++)
        ok = add_object(run, i, origin, id);
    for (const tl_bound_map *bound = all; bound < all + count; bound++)
        for (size_t i = 0; ok && i < tl_rule_layer_count(bound); i++)
            ok = !bound->layers[i].used || copy_properties(run, tl_rule_layer_at(bound, i));
    return ok;
}

/* No rule is tried further from the map than its own size, and a step. */
static uint32_t margin_for(const tl_rule_map *const *all, size_t count)
{
    int64_t margin = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < TL_ITEMS(all[i]->rules, tl_tiled_rule); k++) {
            const tl_tiled_rule *rule = &TL_ITEM(all[i]->rules, tl_tiled_rule, k);
            margin = TL_MAX(margin, rule->box.right - rule->box.left + rule->options.mod_x);
            margin = TL_MAX(margin, rule->box.bottom - rule->box.top + rule->options.mod_y);
        }
    }
    return (uint32_t)margin;
}

bool tl_run_rule_maps(tl_context *ctx, const tl_rule_map *const *all, size_t count, uint32_t seed,
                      tl_map *map)
{
    const uint32_t margin = map->grid.infinite ? margin_for(all, count) : 0;
    tl_tiled_run run = {
        ctx, .where = tl_box_moved((tl_box){0, 0, map->width, map->height}, margin, margin)};
    tl_bound_map *bound = NULL;
    bool ok = tl_work_open(ctx, &run.work, map, margin) &&
              (bound = tl_pool_alloc(ctx, &run.pool, count, sizeof *bound)) &&
              (run.removed = tl_pool_alloc(ctx, &run.pool, map->object_count, sizeof *run.removed));
    for (size_t i = 0; ok && i < count; i++)
        ok = bind(&run, all[i], seed, &bound[i]);
    for (size_t i = 0; ok && i < count; i++)
        ok = (!all[i]->delete_tiles || delete_tiles(&run, &bound[i])) &&
             tl_run_bound_map(&run, &bound[i]);
    ok = ok && commit(&run, bound, count);
    tl_work_free(&run.work);
    tl_buffer_free(&run.objects);
    tl_pool_free(&run.pool);
    return ok;
}

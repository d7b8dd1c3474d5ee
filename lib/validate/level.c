/* From a map to what is kept of it. */
#include "validate/level.h"

tl_level *tl_level_new(tl_validator validator, const char *source, const char *name)
{
    tl_context *ctx = validator.ctx;
    tl_level *level = tl_alloc(ctx, 1, sizeof *level);
    if (!level)
        return NULL;
    *level = (tl_level){validator, .uid = "", .index.key_size = 2 * sizeof(uint64_t)};
    tl_pool *pool = &level->validator.pool;
    if ((level->source = tl_pool_copy(ctx, pool, source)) &&
        (level->file = tl_report_path(ctx, pool, source)) &&
        (level->name = tl_report_text(ctx, pool, name)))
        return level;
    tl_level_free(level);
    return NULL;
}

void tl_level_shed(tl_level *level)
{
    TL_FREE_BUFFERS(&level->links, &level->seeds, &level->indexed, &level->gates, &level->fresh);
    tl_forget_jumps(level);
    tl_intern_free(&level->index);
    tl_footprint_free(&level->footprint);
    tl_pool_free(&level->pool);
}

void tl_level_free(tl_level *level)
{
    tl_level_shed(level);
    tl_validator_clear(&level->validator);
    free(level);
}

static tl_picks picked_for(const tl_level *level, tl_purpose purpose, const tl_map *map,
                           const tl_object *object)
{
    const tl_selectors *list = &level->validator.settings->picked[purpose];
    return list->count ? tl_select_object(list, map, object) : 0;
}

static tl_role role_of(const tl_level *level, const tl_map *map, const tl_object *object)
{
    static const char *const kinds[] = {"start", "item", "spawn", "trigger", NULL};
    const int role = tl_find_word(object->kind, kinds);
    if (role == TL_START || picked_for(level, TL_FOR_START, map, object))
        return TL_START;
    if (tl_pick_links(level->validator.settings, map, object))
        return TL_LINK;
    if (picked_for(level, TL_FOR_ITEM, map, object))
        return TL_ITEM;
    return role < 0 ? TL_OTHER_ROLE : (tl_role)role;
}

static const char *keep(tl_level *level, const char *text)
{
    return *text ? tl_pool_copy(level->validator.ctx, &level->pool, text) : "";
}

/* In Tiled's formats, LDtk's identifier is a property. */
static const char *uid_of(const char *own, tl_properties properties)
{
    return *own ? own : tl_property_text(properties, "iid");
}

static bool make_spot(tl_level *level, const tl_map *map, const tl_object *object,
                      tl_level_object *spot, tl_buffer *points)
{
    tl_context *ctx = level->validator.ctx;
    const tl_shape *shape = object->shape;
    const tl_property *waive = tl_object_property(object, "waive");
    *spot = (tl_level_object){
        keep(level, object->kind),
        keep(level, object->name),
        keep(level, uid_of(shape ? shape->uid : "",
                           (tl_properties){object->properties, object->property_count})),
        keep(level, waive && waive->type == TL_TEXT ? waive->text : ""),
        shape && !tl_is_placed_by_level(shape) ? shape->id : 0,
        object->x,
        object->y,
        object->line,
        role_of(level, map, object),
        .waived = picked_for(level, TL_FOR_WAIVE, map, object),
        .cells = tl_plain_object_cells(object)};
    if (!spot->kind || !spot->name || !spot->uid || !spot->waive)
        return false;
    if (!shape || !map->tile_width || !map->tile_height)
        return true;
    void *copy = tl_shape_outline(ctx, map, shape, points)
                     ? tl_pool_alloc(ctx, &level->pool, 1, points->size)
                     : NULL;
    if (!copy)
        return false;
    spot->outline = tl_outline_of(shape, points);
    spot->outline.points = memcpy(copy, points->data, points->size);
    return true;
}

/* Adds a spot for each cell that Start or Item picks. For these, a kind is only an object's. */
static bool find_cell_spots(tl_level *level, const tl_collision *solid, tl_role role,
                            tl_buffer *spots)
{
    tl_context *ctx = level->validator.ctx;
    const tl_selectors *given =
        &level->validator.settings->picked[role == TL_START ? TL_FOR_START : TL_FOR_ITEM];
    tl_selectors list = {0};
    for (size_t i = 0; i < given->count; i++)
        if (given->items[i].sort != TL_SELECT_KIND && given->items[i].sort != TL_SELECT_NAME)
            list.items[list.count++] = given->items[i];
    if (!list.count)
        return true;
    TL_OWNED(tl_buffer) marks = {0};
    bool ok = tl_buffer_pad(ctx, &marks, tl_plane_size(level)) &&
              tl_mark_cells(level, solid->map, solid->tileset, (tl_marking){&list, marks.data, 1});
    for (size_t i = 0; ok && i < marks.size; i++) {
        if (!TL_ITEM(marks, uint8_t, i))
            continue;
        const int32_t x = (int32_t)(i % level->stride) - 1;
        const int32_t y = (int32_t)(i / level->stride) - 1;
        const tl_level_object spot = {"tile", "",
                                      "",     "",
                                      0,      x,
                                      y,      level->lines ? level->lines[y] : level->line,
                                      role,   .cells = {x, y, x + 1, y + 1}};
        ok = tl_buffer_add(ctx, spots, &spot, sizeof spot);
    }
    return ok;
}

static bool make_spots(tl_level *level, const tl_map *map, const tl_collision *solid)
{
    TL_OWNED(tl_buffer) points = {0};
    TL_OWNED(tl_buffer) cells = {0};
    if (!find_cell_spots(level, solid, TL_START, &cells) ||
        !find_cell_spots(level, solid, TL_ITEM, &cells))
        return false;
    const size_t count = map->object_count + TL_ITEMS(cells, tl_level_object);
    level->spots =
        tl_pool_alloc(level->validator.ctx, &level->pool, count, sizeof(tl_level_object));
    bool ok = level->spots != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        tl_level_object *spot = &level->spots[level->spot_count++];
        if (i < map->object_count) {
            ok = make_spot(level, map, &map->objects[i], spot, &points);
            spot->solid = solid->objects && solid->objects[i];
            tl_pull_onto_map(level, spot);
        } else {
            *spot = TL_ITEM(cells, tl_level_object, i - map->object_count);
        }
        level->validator.totals.starts += spot->role == TL_START;
    }
    return ok;
}

/* A thin object closes sides of cells that it does not touch, so opening its own would not do. */
static bool spare_objects(const tl_level *level, tl_pool *pool, tl_collision *solid)
{
    const tl_map *map = solid->map;
    bool *spared = tl_pool_alloc(level->validator.ctx, pool, map->object_count, sizeof *spared);
    for (size_t i = 0; spared && i < map->object_count; i++)
        for (tl_purpose p = TL_FOR_OPEN; p <= TL_FOR_PLATFORM; p++)
            spared[i] |= picked_for(level, p, map, &map->objects[i]) != 0;
    return (solid->spared = spared) != NULL;
}

static bool find_waived_cells(tl_level *level, const tl_map *map, const tl_tileset *tileset)
{
    tl_context *ctx = level->validator.ctx;
    const tl_selectors *all = &level->validator.settings->picked[TL_FOR_WAIVE];
    bool ok = !all->count ||
              (level->waived = tl_pool_alloc(ctx, &level->pool, all->count, sizeof *level->waived));
    for (size_t i = 0; ok && i < all->count; i++) {
        const tl_selectors one = {{all->items[i]}, 1};
        ok = (level->waived[i] = tl_pool_alloc(ctx, &level->pool, tl_plane_size(level), 1)) &&
             tl_mark_picked(level, map, tileset, (tl_marking){&one, level->waived[i], 1});
        for (tl_level_object *spot = level->spots + map->object_count;
             ok && spot < level->spots + level->spot_count; spot++)
            spot->waived |= (tl_picks)level->waived[i][tl_plane_position(level, spot->x, spot->y)]
                            << i;
    }
    return ok;
}

/* In a level of a project, somebody may walk in over the edge. */
static bool anybody_walks(const tl_level *level)
{
    bool any = level->validator.settings->picked[TL_FOR_LINK].count || *level->uid;
    for (size_t i = 0; !any && i < level->spot_count; i++)
        any = level->spots[i].role != TL_OTHER_ROLE;
    return any;
}

static bool any_one_way(const uint8_t *sides, size_t count)
{
    uint8_t partial = 0;
    for (size_t i = 0; i < count; i++)
        partial |= (sides[i] != 0) & (sides[i] != TL_ALL_SIDES);
    return partial;
}

static bool make_plane(tl_level *level, const tl_collision *solid)
{
    const tl_map *map = solid->map;
    const size_t width = map->width;
    if (!(level->plane =
              tl_pool_alloc(level->validator.ctx, &level->pool, map->height + 2U, level->stride)))
        return false;
    for (uint32_t y = 0; y < map->height; y++) {
        uint8_t *row = tl_plane_at(level, 0, y);
        tl_collision_row(solid, 0, y, map->width, row);
        level->one_way = level->one_way || any_one_way(row, width);
    }
    level->one_way &= !tl_is_staggered(&map->grid);
    return tl_find_grips(level, solid);
}

static bool note_what_is_solid(tl_level *level, const tl_map *map, const tl_tileset *tileset,
                               const tl_collision *solid)
{
    tl_totals *totals = &level->validator.totals;
    const tl_solid_rules *rules = solid->rules;
    for (const tl_tile *tile = NULL;
         tileset && !totals->walk && (tile = tl_next_tile(tileset, tile));)
        totals->walk = tile->walk != TL_ALL_SIDES;
    totals->walk |= solid->barred != NULL;
    totals->blocked = map->blocked || (solid->closed && !solid->matched);
    level->anything_solid = totals->walk || totals->blocked || solid->matched;
    for (size_t i = 0; i < rules->count; i++)
        if (solid->matched >> i & 1 && !tl_buffer_add(level->validator.ctx, &totals->solids,
                                                      &rules->items[i], sizeof *rules->items))
            return false;
    return true;
}

bool tl_level_survey(tl_level *level, const tl_map *map, const tl_tileset *tileset, bool walkable,
                     const tl_folder *folder)
{
    tl_context *ctx = level->validator.ctx;
    level->validator.totals.maps = 1;
    level->projection =
        tl_projection_of(map, TL_MAX(map->tile_width, 1), TL_MAX(map->tile_height, 1));
    level->stride = map->width + (size_t)2;
    level->line = map->stratum_count ? map->strata->line : 0;
    if (map->layers->lines &&
        !(level->lines = TL_POOL_DUP(ctx, &level->pool, map->layers->lines, map->height)))
        return false;
    TL_OWNED(tl_pool) scratch = {0};
    tl_collision solid = {map, tileset,
                          tl_solid_rules_or_usual(&level->validator.settings->solids)};
    if (!(level->uid = keep(level, uid_of(map->uid, map->properties))) ||
        !spare_objects(level, &scratch, &solid) || !tl_find_collision(ctx, &scratch, &solid) ||
        !note_what_is_solid(level, map, tileset, &solid) || !make_spots(level, map, &solid) ||
        !tl_find_guess(level, &solid) || !find_waived_cells(level, map, tileset))
        return false;
    tl_meet_mentions(level, map, tileset, folder);
    return tl_find_links(level, map, folder) &&
           (!walkable || !anybody_walks(level) || make_plane(level, &solid));
}

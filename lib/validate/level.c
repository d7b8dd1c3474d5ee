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

static tl_role role_of(const tl_settings *settings, const char *kind)
{
    static const char *const kinds[] = {"start", "item", "spawn", "trigger", NULL};
    const int role = tl_find_word(kind, kinds);
    if (role == TL_START || tl_find_word(kind, settings->starts) >= 0)
        return TL_START;
    for (size_t i = 0; i < settings->link_count; i++)
        if (tl_same_word(kind, settings->links[i].kind))
            return TL_LINK;
    return role < 0 ? TL_OTHER_ROLE : (tl_role)role;
}

static const char *keep(tl_level *level, const char *text)
{
    return *text ? tl_pool_copy(level->validator.ctx, &level->pool, text) : "";
}

static bool make_spot(tl_level *level, const tl_map *map, const tl_object *object,
                      tl_level_object *spot, tl_buffer *points)
{
    tl_context *ctx = level->validator.ctx;
    const tl_shape *shape = object->shape;
    const tl_property *waive = tl_object_property(object, "waive");
    *spot = (tl_level_object){keep(level, object->kind),
                              keep(level, object->name),
                              keep(level, shape ? shape->uid : ""),
                              keep(level, waive && waive->type == TL_TEXT ? waive->text : ""),
                              shape && !tl_is_placed_by_level(shape) ? shape->id : 0,
                              object->x,
                              object->y,
                              object->line,
                              role_of(level->validator.settings, object->kind),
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

static bool make_spots(tl_level *level, const tl_map *map, const tl_collision *solid)
{
    TL_OWNED(tl_buffer) points = {0};
    level->spots = tl_pool_alloc(level->validator.ctx, &level->pool, map->object_count,
                                 sizeof(tl_level_object));
    bool ok = level->spots != NULL;
    for (size_t i = 0; ok && i < map->object_count; i++) {
        tl_level_object *spot = &level->spots[level->spot_count++];
        ok = make_spot(level, map, &map->objects[i], spot, &points);
        spot->solid = solid->objects && solid->objects[i];
        level->validator.totals.starts += spot->role == TL_START;
    }
    return ok;
}

/* In a level of a project, somebody may walk in over the edge. */
static bool anybody_walks(const tl_level *level, const tl_map *map)
{
    bool any = level->validator.settings->link_count || tl_traits_of(map).level;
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
    level->stride = width + 2;
    if (!(level->plane =
              tl_pool_alloc(level->validator.ctx, &level->pool, map->height + 2U, level->stride)))
        return false;
    for (uint32_t y = 0; y < map->height; y++) {
        uint8_t *row = tl_plane_at(level, 0, y);
        tl_collision_row(solid, 0, y, map->width, row);
        level->one_way = level->one_way || any_one_way(row, width);
    }
    level->one_way &= !tl_is_staggered(&map->grid);
    return true;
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
    level->line = map->stratum_count ? map->strata->line : 0;
    if (map->layers->lines &&
        !(level->lines = TL_POOL_DUP(ctx, &level->pool, map->layers->lines, map->height)))
        return false;
    TL_OWNED(tl_pool) scratch = {0};
    tl_collision solid = {map, tileset,
                          tl_solid_rules_or_usual(&level->validator.settings->solids)};
    if (!(level->uid = keep(level, map->uid)) || !tl_find_collision(ctx, &scratch, &solid) ||
        !note_what_is_solid(level, map, tileset, &solid) || !make_spots(level, map, &solid))
        return false;
    tl_meet_mentions(level, map, tileset, folder);
    return tl_find_links(level, map, folder) &&
           (!walkable || !anybody_walks(level, map) || make_plane(level, &solid));
}

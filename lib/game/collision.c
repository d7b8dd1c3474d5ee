/* Finding the cells and sides that the rules close. */
#include "game/collision.h"
#include "game/footing.h"
#include "game/tile_shapes.h"
#include <math.h>

typedef struct {
    const tl_point *steps;
    size_t count;
} spill;

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    const tl_map *map;
    const tl_solid_rules *rules;
    tl_collision *solid;
    tl_projection projection;
    tl_footprint footprint;
    tl_buffer points, sides;
    tl_buffer steps;  /* of the tile in hand, from tl_find_covered_cells, but for its own cell */
    tl_buffer spills; /* of spill: for each value of the layer in hand, if any has such steps */
} search;

/* Notes the rules that have picked something. */
static bool any(search *s, tl_picks picks)
{
    s->solid->matched |= picks;
    return picks;
}

static bool shapes_count(search *s)
{
    return any(s, tl_select_named(s->rules, TL_SELECT_SHAPES, ""));
}

/* In an export, the layer of blocked cells is solid whatever the rules. */
static bool layer_is_solid(search *s, const tl_stratum *stratum)
{
    return any(s, tl_select_layer(s->rules, stratum, s->solid->tileset)) ||
           tl_has_mark(stratum->properties, TL_MARKED_BLOCKED);
}

static bool need_plane(search *s)
{
    return s->solid->closed ||
           (s->solid->closed = tl_pool_alloc(s->ctx, s->pool, s->map->height, s->map->width));
}

/* The cell, which may be off the map, that a step from the middle of x,y leads into. */
static tl_point cell_after(const tl_projection *p, int64_t x, int64_t y, tl_point step)
{
    const tl_box box = tl_cell_box(p, x, y);
    return tl_cell_under(p, (tl_point){(double)(box.left + box.right) / 2 + step.x,
                                       (double)(box.top + box.bottom) / 2 + step.y});
}

static bool find_covered(search *s, tl_tile_ref ref, bool *own)
{
    if (!tl_find_covered_cells(s->ctx, s->map, ref, &s->steps))
        return false;
    tl_point *steps = s->steps.data;
    size_t kept = 0;
    for (size_t i = 0; i < TL_ITEMS(s->steps, tl_point); i++) {
        const tl_point cell = cell_after(&s->projection, 0, 0, steps[i]);
        if (cell.x == 0 && cell.y == 0)
            *own = true;
        else
            steps[kept++] = steps[i];
    }
    s->steps.size = kept * sizeof *steps;
    return true;
}

static const tl_art_tile *entry_of(const tl_map *map, tl_tile_ref ref)
{
    const tl_art *art = tl_map_art(map, ref);
    return art ? tl_art_find(art, ref.id) : NULL;
}

/* An export states the tileset's Walk, which counts whatever the rules. */
static uint8_t exported_walk(const tl_art_tile *tile)
{
    const tl_property *collides = tl_property_find(tile->properties, "collides");
    uint32_t walk = collides && collides->number != 0 ? 0 : TL_ALL_SIDES;
    (void)tl_property_index(tl_property_find(tile->properties, "walk"), &walk);
    return (uint8_t)walk;
}

static bool judge_tile(search *s, tl_tile_ref ref, tl_tile_collision *found)
{
    const tl_art *art = tl_map_art(s->map, ref);
    const tl_art_tile *tile = entry_of(s->map, ref);
    *found = (tl_tile_collision){0};
    s->steps.size = 0;
    if (art && any(s, tl_select_art_tile(s->rules, art, ref.id)))
        found->closed = TL_ALL_SIDES;
    else if (art && tile && tl_has_mark(art->properties, NULL))
        found->closed = TL_ALL_SIDES & ~exported_walk(tile);
    found->shaped = tile && tile->shape_count && shapes_count(s);
    return !found->shaped || find_covered(s, ref, &found->covered);
}

static tl_projection projection_of(const tl_map *map)
{
    return tl_projection_of(map, TL_MAX(map->tile_width, 1), TL_MAX(map->tile_height, 1));
}

bool tl_find_tile_collision(tl_context *ctx, const tl_solid_rules *rules, const tl_map *map,
                            tl_tile_ref tile, tl_tile_collision *found)
{
    search s = {ctx, NULL, map, rules, &(tl_collision){0}, projection_of(map)};
    bool ok = judge_tile(&s, tile, found);
    tl_buffer_free(&s.steps);
    return ok;
}

static bool find_closed_sides(search *s, unsigned layer, tl_content content, uint8_t *closed)
{
    tl_tile_collision own;
    bool ok = judge_tile(s, content.tile, &own);
    *closed =
        any(s, tl_select_cell(s->rules, s->map, s->solid->tileset, layer, content)) || own.covered
            ? TL_ALL_SIDES
            : own.closed;
    return ok;
}

/* A game with physics has the shapes themselves, with their tiles. */
static bool keep_spill(search *s, uint32_t value)
{
    if (!s->steps.size || s->solid->take)
        return true;
    const size_t count = TL_ITEMS(s->steps, tl_point);
    const tl_point *steps = TL_POOL_DUP(s->ctx, s->pool, (tl_point *)s->steps.data, count);
    if (!steps || !tl_buffer_pad(s->ctx, &s->spills, (value + 1) * sizeof(spill)))
        return false;
    TL_ITEM(s->spills, spill, value) = (spill){steps, count};
    return true;
}

/* Closes the other cells that the shapes of large or offset tiles cover. */
static void add_spills(search *s, const tl_layer *layer)
{
    const tl_map *map = s->map;
    for (size_t i = 0; s->spills.size && i < tl_map_area(map); i++) {
        const uint32_t value = tl_layer_value(layer, i);
        const spill own =
            value < TL_ITEMS(s->spills, spill) ? TL_ITEM(s->spills, spill, value) : (spill){0};
        for (size_t k = 0; k < own.count; k++) {
            const tl_point cell = cell_after(&s->projection, (int64_t)(i % map->width),
                                             (int64_t)(i / map->width), own.steps[k]);
            if (cell.x >= 0 && cell.y >= 0 && cell.x < map->width && cell.y < map->height)
                s->solid->closed[(size_t)cell.y * map->width + (size_t)cell.x] = TL_ALL_SIDES;
        }
    }
}

static bool add_cells(search *s, unsigned number, bool all)
{
    const tl_layer *layer = &s->map->layers[number];
    const uint32_t count = layer->palette          ? layer->palette_size
                           : layer->cell_bytes > 1 ? UINT16_MAX + 1
                                                   : TL_CODES;
    if (!tl_buffer_pad(s->ctx, &s->sides, count))
        return false;
    uint8_t *sides = s->sides.data;
    s->spills.size = 0;
    for (uint32_t value = 1; !all && value < count; value++)
        if (!find_closed_sides(s, number, tl_layer_content(layer, value), &sides[value]) ||
            !keep_spill(s, value))
            return false;
    if (!all && !s->spills.size && !tl_count_set(sides, count))
        return true;
    if (!need_plane(s))
        return false;
    uint8_t *restrict closed = s->solid->closed;
    const tl_layer cells = *layer;
    const size_t area = tl_map_area(s->map);
    for (size_t i = 0; all && i < area; i++)
        closed[i] |= tl_layer_value(&cells, i) ? TL_ALL_SIDES : 0;
    for (size_t i = 0; !all && i < area; i++)
        closed[i] |= tl_layer_value(&cells, i) < count ? sides[tl_layer_value(&cells, i)] : 0;
    add_spills(s, layer);
    return true;
}

/* Closes the sides between the middles that the line from a to b parts: those in a row, or with
 * `columns` those in a column. */
static void part_cells(search *s, tl_point a, tl_point b, bool columns)
{
    const size_t width = s->map->width;
    const double lines = columns ? s->map->width : s->map->height;
    const double length = columns ? s->map->height : s->map->width;
    if (columns) {
        a = (tl_point){a.y, a.x};
        b = (tl_point){b.y, b.x};
    }
    const size_t end = (size_t)fmax(fmin(ceil(fmax(a.y, b.y) - 0.5), lines), 0);
    for (size_t line = (size_t)fmin(fmax(ceil(fmin(a.y, b.y) - 0.5), 0), lines); line < end;
         line++) {
        double after = ceil(a.x + ((double)line + 0.5 - a.y) / (b.y - a.y) * (b.x - a.x) - 0.5);
        if (!(after >= 1 && after < length))
            continue;
        uint8_t *second = s->solid->closed +
                          (columns ? (size_t)after * width + line : line * width + (size_t)after);
        uint8_t *first = second - (columns ? width : 1);
        if (*first != TL_ALL_SIDES && *second != TL_ALL_SIDES) {
            *first |= columns ? TL_BOTTOM : TL_RIGHT;
            *second |= columns ? TL_TOP : TL_LEFT;
        }
    }
}

static bool close_footprint(search *s)
{
    if (!need_plane(s))
        return false;
    for (size_t i = 0; i < TL_ITEMS(s->footprint.runs, tl_cell_run); i++) {
        const tl_cell_run run = TL_ITEM(s->footprint.runs, tl_cell_run, i);
        for (int64_t k = 0; k < run.count; k++)
            s->solid->closed[(run.y + k * run.step_y) * s->map->width + run.x + k * run.step_x] =
                TL_ALL_SIDES;
    }
    s->footprint.runs.size = 0;
    return true;
}

/* Staggered cells have no sides to close, so there a line closes the cells that it runs through. */
static bool add_outline(search *s, tl_outline outline)
{
    const tl_projection *p = &s->projection;
    const bool staggered = tl_is_staggered(&p->grid);
    if (s->solid->take)
        return s->solid->take(s->solid->user, outline);
    if (!tl_footprint_inside(s->ctx, p, outline, &s->footprint) ||
        (staggered && !s->footprint.runs.size &&
         !tl_footprint_edges(s->ctx, p, outline, &s->footprint)) ||
        !close_footprint(s))
        return false;
    for (size_t i = 0; !staggered && i < tl_outline_edges(outline); i++) {
        tl_point a = tl_in_cells(p, outline.points[i]);
        tl_point b = tl_in_cells(p, outline.points[(i + 1) % outline.count]);
        part_cells(s, a, b, false);
        part_cells(s, a, b, true);
    }
    return true;
}

/* Moves points of a tile's picture to where a tile object with these corners shows them. */
static void follow_object(const search *s, tl_tile_ref ref, const tl_point frame[4],
                          tl_point *points, size_t count)
{
    const tl_point across = {frame[1].x - frame->x, frame[1].y - frame->y};
    const tl_point down = {frame[3].x - frame->x, frame[3].y - frame->y};
    const tl_point box = {tl_length(across.x, across.y), tl_length(down.x, down.y)};
    tl_follow_picture(s->map, ref, box, points, count);
    for (tl_point *p = points; p < points + count; p++) {
        const tl_point share = {box.x > 0 ? p->x / box.x : 0, box.y > 0 ? p->y / box.y : 0};
        *p = (tl_point){frame->x + share.x * across.x + share.y * down.x,
                        frame->y + share.x * across.y + share.y * down.y};
    }
}

/* Adds the shapes of `tile`, or for NULL all of the picture. `points` has the object's corners. */
static bool add_tile_object(search *s, tl_tile_ref ref, const tl_art_tile *tile)
{
    tl_point frame[4];
    if (s->points.size != sizeof frame)
        return true;
    memcpy(frame, s->points.data, sizeof frame);
    if (!tile) {
        const tl_point size = tl_tile_picture_size(s->map, ref);
        tl_point all[] = {{0, 0}, {size.x, 0}, size, {0, size.y}};
        ref.flips &= ~(uint32_t)(TL_FLIP_X | TL_FLIP_Y); /* they only reorder the corners */
        follow_object(s, ref, frame, all, TL_COUNT(all));
        return add_outline(s, (tl_outline){all, TL_COUNT(all), true});
    }
    for (size_t i = 0; i < tile->shape_count; i++) {
        const tl_shape *shape = tile->shapes[i].shape;
        if (!tl_shape_in_picture(s->ctx, s->map, ref, shape, &s->points))
            return false;
        follow_object(s, ref, frame, s->points.data, TL_ITEMS(s->points, tl_point));
        if (!add_outline(s, tl_outline_of(shape, &s->points)))
            return false;
    }
    return true;
}

static bool add_object(search *s, size_t index)
{
    const tl_map *map = s->map;
    const tl_object *object = &map->objects[index];
    const tl_shape *shape = object->shape;
    const tl_art_tile *tile = shape ? entry_of(map, shape->tile) : NULL;
    const bool whole =
        any(s, tl_select_object(s->rules, map, object)) ||
        (shape && tl_has_mark(map->strata[shape->stratum].properties, TL_MARKED_BLOCKED));
    const bool by_shapes = tile && tile->shape_count && shapes_count(s);
    if (!whole && !by_shapes)
        return true;
    if (!s->solid->objects &&
        !(s->solid->objects = tl_pool_alloc(s->ctx, s->pool, map->object_count, sizeof(bool))))
        return false;
    s->solid->objects[index] = true;
    if (s->solid->spared && s->solid->spared[index])
        return true;
    if (!shape)
        return tl_footprint_box(s->ctx, &s->projection, tl_plain_object_cells(object),
                                &s->footprint) &&
               close_footprint(s);
    const tl_art *art = tl_map_art(map, shape->tile);
    const bool shifted = art && (art->offset_x || art->offset_y || art->fill_mode != TL_STRETCH);
    return tl_shape_outline(s->ctx, map, shape, &s->points) &&
           (by_shapes || shifted ? add_tile_object(s, shape->tile, by_shapes ? tile : NULL)
                                 : add_outline(s, tl_outline_of(shape, &s->points)));
}

tl_outline tl_stamp_outline(const tl_stratum *stratum, size_t index, tl_point corners[4])
{
    const tl_stamp *stamp = &stratum->stamps[index];
    const double x = stamp->x + stratum->offset_x;
    const double y = stamp->y + stratum->offset_y;
    for (unsigned i = 0; i < 4; i++)
        corners[i] =
            (tl_point){i == 1 || i == 2 ? x + stamp->width : x, i > 1 ? y + stamp->height : y};
    return (tl_outline){corners, 4, true};
}

static bool add_stratum(search *s, size_t index)
{
    const tl_stratum *stratum = &s->map->strata[index];
    if (tl_is_trimming(stratum))
        return true;
    const bool all =
        stratum->kind != TL_GROUP && stratum->kind != TL_IMAGE_LAYER && layer_is_solid(s, stratum);
    if (stratum->kind == TL_TILE_LAYER) {
        tl_open_bridges(s->solid, stratum->layer);
        if (!add_cells(s, stratum->layer, all))
            return false;
    }
    /* The tiles that rules have put on a solid IntGrid may reach beyond its cells. */
    const bool all_stamps = all && stratum->kind != TL_TILE_LAYER;
    for (size_t i = 0; i < stratum->stamp_count; i++) {
        tl_point corners[4];
        if ((all_stamps ||
             any(s, tl_select_shown_tile(s->rules, s->map, stratum->stamps[i].tile))) &&
            !add_outline(s, tl_stamp_outline(stratum, i, corners)))
            return false;
    }
    return true;
}

bool tl_find_collision(tl_context *ctx, tl_pool *pool, tl_collision *collision)
{
    const tl_map *map = collision->map;
    if (!collision->rules &&
        !(collision->rules = tl_read_solid_rules(ctx, pool, tl_ini_of(collision->tileset))))
        return false;
    search s = {ctx, pool, map, collision->rules, collision, projection_of(map)};
    bool ok = tl_find_footing(ctx, pool, collision);
    for (size_t i = 0; ok && i < map->stratum_count; i++)
        ok = add_stratum(&s, i);
    for (size_t i = 0; ok && i < map->object_count; i++)
        ok = add_object(&s, i);
    tl_footprint_free(&s.footprint);
    TL_FREE_BUFFERS(&s.points, &s.sides, &s.steps, &s.spills);
    return ok;
}

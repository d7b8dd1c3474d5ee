/* Where lifts and moving platforms carry the player. See LIFTS in tileloom-ini(5). */
#include "map/origin.h"
#include "validate/level.h"
#include <math.h>

enum { ON_THE_WAY = 1, ROAMS = 2 /* a lift without a path is here */ };

enum { MOST_STOPS = 64 }; /* whose properties may lead on */

typedef struct {
    tl_level *level;
    const tl_map *map;
    const tl_level_object *lift;
    bool to_stops; /* else it only follows lines: a platform may also name its lever */
    size_t stop_count;
    const tl_level_object *stops[MOST_STOPS];
    tl_buffer path; /* of tl_point */
} tracer;

static bool is_line(const tl_level_object *spot)
{
    return spot->outline.count > 1 && !spot->outline.closed;
}

static bool go_to(tracer *t, tl_point point)
{
    return tl_buffer_add(t->level->validator.ctx, &t->path, &point, sizeof point);
}

static bool is_way(const tracer *t, const tl_level_object *spot)
{
    return is_line(spot) || (spot->outline.closed &&
                             t->map->objects[spot - t->level->spots].shape->form == TL_POLYGON);
}

static bool go_along(tracer *t, const tl_level_object *way)
{
    const tl_outline outline = way->outline;
    bool ok = true;
    for (size_t i = 0; ok && i < outline.count + outline.closed; i++)
        ok = go_to(t, outline.points[i % outline.count]);
    return ok;
}

/* LDtk counts a point in the cells of the entity's layer, which may have a size of their own. */
static bool go_to_point(tracer *t, const tl_property *point)
{
    const tl_property *x = tl_property_find(tl_members(point), "cx");
    const tl_property *y = tl_property_find(tl_members(point), "cy");
    const tl_shape *shape = t->map->objects[t->lift - t->level->spots].shape;
    const tl_origin *origin = t->map->store->origin;
    const double unit = origin && shape ? origin->cell_size(t->map, shape->stratum)
                                        : (double)t->level->projection.cell_width;
    return !x || !y || go_to(t, (tl_point){(x->number + 0.5) * unit, (y->number + 0.5) * unit});
}

static bool find_stop(const tracer *t, const tl_property *p, const tl_level_object **stop)
{
    const char *uid = tl_property_text(tl_members(p), "entityIid");
    uint32_t id = 0;
    *stop = NULL;
    if (tl_is_reference(p) && tl_property_index(p, &id))
        return tl_find_spot(t->level, TL_SPOT_ID, "", id, NULL, stop);
    if (*uid)
        return tl_find_spot(t->level, TL_SPOT_UID, uid, 0, NULL, stop);
    return p->type != TL_TEXT || !*p->text || tl_same_word(p->text, t->lift->name) ||
           tl_find_spot(t->level, TL_SPOT_NAME, p->text, 0, NULL, stop);
}

static bool trace(tracer *t, tl_properties properties);

/* A stop may name the next one, and the last the first. */
static bool visit(tracer *t, const tl_level_object *spot)
{
    if (is_way(t, spot))
        return go_along(t, spot);
    if (!t->to_stops)
        return true;
    const size_t index = (size_t)(spot - t->level->spots);
    bool leads_on = spot != t->lift && index < t->map->object_count && t->stop_count < MOST_STOPS;
    for (size_t i = 0; i < t->stop_count; i++)
        leads_on &= t->stops[i] != spot;
    if (!go_to(t, tl_spot_middle(t->level, spot)))
        return false;
    if (!leads_on)
        return true;
    t->stops[t->stop_count++] = spot;
    const tl_object *object = &t->map->objects[index];
    return trace(t, (tl_properties){object->properties, object->property_count});
}

static bool trace(tracer *t, tl_properties properties)
{
    for (size_t i = 0; i < properties.count; i++) {
        const tl_property *p = &properties.items[i];
        const tl_level_object *stop = NULL;
        if (!(tl_has_type(p, "Point") && p->type == TL_RECORD
                  ? go_to_point(t, p)
                  : find_stop(t, p, &stop) && (stop ? visit(t, stop) : trace(t, tl_members(p)))))
            return false;
    }
    return true;
}

/* Games hang a lift on its path by any corner, so it may reach its whole size to either side. */
static bool mark_path(tracer *t, uint8_t *marks)
{
    enum { LARGEST = 16 }; /* cells; this bounds the work for each cell of the path */
    tl_level *level = t->level;
    tl_context *ctx = level->validator.ctx;
    const tl_extent e = is_line(t->lift) ? (tl_extent){0} : tl_spot_extent(level, t->lift);
    const int64_t aside = (int64_t)fmin(fmax(ceil(e.most.x - e.least.x), 1), LARGEST) - 1;
    const int64_t up = (int64_t)fmin(fmax(ceil(e.most.y - e.least.y), 1), LARGEST);
    tl_footprint *footprint = &level->footprint;
    footprint->runs.size = 0;
    bool ok =
        tl_footprint_edges(ctx, &level->projection,
                           (tl_outline){t->path.data, TL_ITEMS(t->path, tl_point)}, footprint);
    for (size_t i = TL_ITEMS(footprint->runs, tl_cell_run); ok && i--;) {
        const tl_cell_run cell = TL_ITEM(footprint->runs, tl_cell_run, i);
        const int64_t x = cell.x;
        const int64_t y = cell.y;
        ok = tl_footprint_box(ctx, &level->projection,
                              (tl_box){x - aside, y - up, x + aside + 1, y + up}, footprint);
    }
    tl_mark_footprint(level, (tl_marking){.marks = marks, .mark = ON_THE_WAY});
    return ok;
}

static bool mark_object(tracer *t, size_t index, uint8_t *marks)
{
    const tl_selectors *picked = t->level->validator.settings->picked;
    const tl_object *object = &t->map->objects[index];
    const bool is_lift = tl_select_object(&picked[TL_FOR_LIFT], t->map, object);
    if (!is_lift && !tl_select_object(&picked[TL_FOR_PLATFORM], t->map, object))
        return true;
    t->lift = &t->level->spots[index];
    t->to_stops = is_lift;
    t->stop_count = t->path.size = 0;
    if (!(is_lift && is_line(t->lift) ? go_along(t, t->lift)
                                      : go_to(t, tl_spot_middle(t->level, t->lift))) ||
        !trace(t, (tl_properties){object->properties, object->property_count}))
        return false;
    if (TL_ITEMS(t->path, tl_point) > 1)
        return mark_path(t, marks);
    return !is_lift || tl_mark_spot(t->level, t->lift, (tl_marking){.marks = marks, .mark = ROAMS});
}

/* Goes along a row or a column of `count` cells. The player rides in the cell above a lift. */
static void roam(const tl_level *level, uint8_t *marks, size_t at, ptrdiff_t step, size_t count)
{
    for (bool moving = false; count--; at += (size_t)step) {
        moving = marks[at] & ROAMS || (moving && level->plane[at]);
        marks[at] |= moving ? ON_THE_WAY : 0;
        marks[at - level->stride] |= moving && level->plane[at] ? ON_THE_WAY : 0;
    }
}

bool tl_mark_lifts(tl_level *level, const tl_collision *solid, uint8_t *grips)
{
    const tl_selectors *picked = level->validator.settings->picked;
    const uint32_t width = level->projection.width;
    const uint32_t height = level->projection.height;
    const ptrdiff_t stride = (ptrdiff_t)level->stride;
    if (!picked[TL_FOR_LIFT].count && !(picked[TL_FOR_PLATFORM].count && solid->map->object_count))
        return true;
    TL_OWNED(tl_buffer) all = {0};
    tracer t = {level, solid->map};
    bool ok = tl_buffer_pad(level->validator.ctx, &all, tl_plane_size(level)) &&
              tl_mark_cells(level, solid->map, solid->tileset,
                            (tl_marking){&picked[TL_FOR_LIFT], all.data, ROAMS});
    uint8_t *marks = all.data;
    for (size_t i = 0; ok && i < solid->map->object_count; i++)
        ok = mark_object(&t, i, marks);
    tl_buffer_free(&t.path);
    for (uint32_t y = 0; ok && picked[TL_FOR_LIFT].count && y < height; y++) {
        roam(level, marks, tl_plane_position(level, 0, y), 1, width);
        roam(level, marks, tl_plane_position(level, width - 1, y), -1, width);
    }
    for (uint32_t x = 0; ok && picked[TL_FOR_LIFT].count && x < width; x++) {
        roam(level, marks, tl_plane_position(level, x, 0), stride, height);
        roam(level, marks, tl_plane_position(level, x, height - 1), -stride, height);
    }
    for (size_t i = 0; ok && i < all.size; i++)
        grips[i] |= marks[i] & ON_THE_WAY && level->plane[i] ? TL_CLIMBABLE : 0;
    return ok;
}

/* From an object's shape to its outline and its cell. */
#include "map/projection.h"
#include <math.h>

static tl_point size_of_tile(const tl_art *art, uint32_t id)
{
    const tl_art_tile *tile = tl_art_find(art, id);
    if (tile && tile->crop.width)
        return (tl_point){tile->crop.width, tile->crop.height};
    return tile && tile->picture.width ? (tl_point){tile->picture.width, tile->picture.height}
                                       : (tl_point){art->tile_width, art->tile_height};
}

/* A side of a tile object that is 0 is its tile's. One that is negative goes the other way. */
static tl_point size_of(const tl_map *map, const tl_shape *shape)
{
    const tl_art *art = tl_map_art(map, shape->tile);
    tl_point own = art ? size_of_tile(art, shape->tile.id) : (tl_point){0};
    return (tl_point){shape->width != 0 ? shape->width : own.x,
                      shape->height != 0 ? shape->height : own.y};
}

/* A cell's size in the units of a shape's. */
static tl_point cell_size(const tl_map *map, const tl_shape *shape)
{
    bool flat = map->grid.orientation == TL_ISOMETRIC && !shape->tile.art;
    return (tl_point){flat ? map->tile_height : map->tile_width, map->tile_height};
}

size_t tl_size_in_cells(const tl_map *map, const tl_shape *shape, tl_property size[2])
{
    tl_point pixels = size_of(map, shape);
    tl_point cell = cell_size(map, shape);
    size[0] = (tl_property){"height", TL_NUMBER, NULL, fmax(round(pixels.y / cell.y), 1)};
    size[1] = (tl_property){"width", TL_NUMBER, NULL, fmax(round(pixels.x / cell.x), 1)};
    return size[0].number * size[1].number == 1 ? 0 : 2;
}

/* Taylor's series, since sin() and cos() differ between systems in the last bit, and exports would
 * show that. It has only to reach 45 degrees; whole quarter turns are exact. */
tl_point tl_turned(tl_point point, double degrees)
{
    const double within = fmod(degrees, 360);
    const double quarters = round(within / 90);
    const double x = (within - 90 * quarters) * M_PI / 180;
    double sine = 1;
    double cosine = 1;
    for (int n = 18; n; n -= 2) {
        sine = 1 - sine * x * x / (n * (n + 1));
        cosine = 1 - cosine * x * x / (n * (n - 1));
    }
    sine *= x;
    for (int turns = isnan(quarters) ? 0 : (int)quarters & 3; turns; turns--) {
        const double before = sine;
        sine = cosine;
        cosine = -before;
    }
    return (tl_point){point.x * cosine - point.y * sine, point.x * sine + point.y * cosine};
}

double tl_length(double x, double y)
{
    return sqrt(x * x + y * y);
}

bool tl_place_object(tl_context *ctx, const tl_map *map, tl_object *object)
{
    const tl_shape *shape = object->shape;
    tl_projection projection = tl_projection_of(map, map->tile_width, map->tile_height);
    tl_point size = size_of(map, shape);
    tl_point cell = cell_size(map, shape);
    tl_point middle = {fmin(size.x, cell.x) / 2, fmin(size.y, cell.y) / 2};
    tl_point origin = tl_project(&projection, (tl_point){shape->x, shape->y});
    if (shape->tile.art) {
        tl_point held = tl_alignment_point(map, tl_map_art(map, shape->tile));
        if (map->grid.orientation == TL_ISOMETRIC) /* it stands on its foot */
            middle = (tl_point){size.x / 2, size.y - middle.y};
        middle = (tl_point){middle.x - size.x * held.x, middle.y - size.y * held.y};
    } else {
        middle = tl_project(&projection, middle);
        middle.x -= (double)projection.apex;
    }
    middle = tl_turned(middle, shape->rotation);
    tl_stratum layer = tl_stratum_as_shown(map, shape->stratum);
    tl_point found = tl_cell_under(&projection, (tl_point){origin.x + layer.offset_x + middle.x,
                                                           origin.y + layer.offset_y + middle.y});
    if (!(fabs(found.x) <= INT32_MAX && fabs(found.y) <= INT32_MAX))
        return tl_fail(ctx, tl_at(map->source, object->line),
                       "object %u \"%s\" lies too far away; move it to the map", shape->id,
                       object->name ? object->name : "");
    object->x = (int32_t)found.x;
    object->y = (int32_t)found.y;
    return true;
}

/* Corner `i` of `count`, from the shape's own x,y. A curve is four arcs with straight sides
 * between. */
static tl_point corner_of(const tl_shape *shape, tl_point size, size_t i, size_t count)
{
    if (shape->form == TL_POLYGON || shape->form == TL_POLYLINE)
        return shape->point_count ? shape->points[i] : (tl_point){0};
    size_t each = TL_MAX(count / 4, 1);
    size_t quarter = i / each;
    tl_point box = {quarter == 1 || quarter == 2 ? size.x : 0, quarter >= 2 ? size.y : 0};
    if (each == 1)
        return box;
    double least = fmin(size.x, size.y) / 2;
    tl_point radius =
        shape->form == TL_CAPSULE ? (tl_point){least, least} : (tl_point){size.x / 2, size.y / 2};
    tl_point toward = tl_turned((tl_point){-1, 0},
                                90 * ((double)quarter + (double)(i % each) / (double)(each - 1)));
    return (tl_point){fabs(box.x - radius.x) + toward.x * radius.x,
                      fabs(box.y - radius.y) + toward.y * radius.y};
}

bool tl_shape_outline(tl_context *ctx, const tl_map *map, const tl_shape *shape, tl_buffer *points)
{
    enum { CURVE_CORNERS = 4 * 9 };
    tl_projection projection = tl_projection_of(map, map->tile_width, map->tile_height);
    tl_point size = size_of(map, shape);
    tl_point origin = tl_project(&projection, (tl_point){shape->x, shape->y});
    tl_point held = tl_alignment_point(map, tl_map_art(map, shape->tile));
    tl_stratum layer = tl_stratum_as_shown(map, shape->stratum);
    size_t count = shape->form == TL_ELLIPSE || shape->form == TL_CAPSULE ? CURVE_CORNERS : 4;
    if (shape->form == TL_POLYGON || shape->form == TL_POLYLINE)
        count = TL_MAX(shape->point_count, 1);
    else if (shape->form == TL_POINT || (size.x == 0 && size.y == 0))
        count = 1;
    points->size = 0;
    tl_point *to = tl_buffer_grow(ctx, points, count * sizeof *to);
    for (size_t i = 0; to && i < count; i++) {
        tl_point p = corner_of(shape, size, i, count);
        if (shape->tile.art) {
            p = (tl_point){p.x - size.x * held.x, p.y - size.y * held.y};
        } else {
            p = tl_project(&projection, p);
            p.x -= (double)projection.apex;
        }
        p = tl_turned(p, shape->rotation);
        to[i] = (tl_point){origin.x + layer.offset_x + p.x, origin.y + layer.offset_y + p.y};
    }
    return to != NULL;
}

bool tl_outline_in_tile(tl_context *ctx, const tl_shape *shape, tl_buffer *points)
{
    tl_stratum unmoved = tl_usual_stratum(TL_OBJECT_LAYER);
    const tl_map flat = {.tile_width = 1, .tile_height = 1, .strata = &unmoved, .stratum_count = 1};
    tl_shape own = *shape;
    own.stratum = 0;
    return tl_shape_outline(ctx, &flat, &own, points);
}

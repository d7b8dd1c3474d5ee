/* From a tile's collision shapes to outlines and cells. */
#include "game/tile_shapes.h"
#include <math.h>

tl_point tl_tile_picture_size(const tl_map *map, tl_tile_ref tile)
{
    const tl_art *art = tl_map_art(map, tile);
    const tl_art_tile *entry = tl_art_find(art, tile.id);
    if (entry && entry->crop.width && entry->crop.height)
        return (tl_point){entry->crop.width, entry->crop.height};
    if (entry && entry->picture.width && entry->picture.height)
        return (tl_point){entry->picture.width, entry->picture.height};
    return (tl_point){TL_MAX(art->tile_width, 1), TL_MAX(art->tile_height, 1)};
}

/* With an isometric grid, shapes are the objects of an isometric map of one cell, which lies at
 * the picture's bottom left. */
bool tl_shape_in_picture(tl_context *ctx, const tl_map *map, tl_tile_ref tile,
                         const tl_shape *shape, tl_buffer *points)
{
    const tl_art *art = tl_map_art(map, tile);
    const tl_properties grid = tl_members(tl_property_find(art->extras, "grid"));
    if (strcmp(tl_property_text(grid, "orientation"), "isometric") != 0)
        return tl_outline_in_tile(ctx, shape, points);
    uint32_t width = art->tile_width;
    uint32_t height = art->tile_height;
    (void)tl_property_index(tl_property_find(grid, "width"), &width);
    (void)tl_property_index(tl_property_find(grid, "height"), &height);
    tl_stratum layer = tl_usual_stratum(TL_OBJECT_LAYER);
    layer.offset_y = tl_tile_picture_size(map, tile).y - height;
    const tl_map cell = {.width = 1,
                         .height = 1,
                         .tile_width = TL_MAX(width, 1),
                         .tile_height = TL_MAX(height, 1),
                         .grid.orientation = TL_ISOMETRIC,
                         .strata = &layer,
                         .stratum_count = 1};
    tl_shape own = *shape;
    own.stratum = 0;
    return tl_shape_outline(ctx, &cell, &own, points);
}

/* The offset stretches with the picture, but does not flip. On a hexagonal map, the flag that
 * else swaps x and y is a turn. */
void tl_follow_picture(const tl_map *map, tl_tile_ref tile, tl_point box, tl_point *points,
                       size_t count)
{
    const tl_art *art = tl_map_art(map, tile);
    const tl_point size = tl_tile_picture_size(map, tile);
    const bool hexagonal = map->grid.orientation == TL_HEXAGONAL;
    const bool swapped = !hexagonal && tile.flips & TL_SWAP_XY;
    const double degrees =
        (tile.flips & TL_SWAP_XY ? 60 : 0) + (tile.flips & TL_TURN_120 ? 120 : 0);
    tl_point scale = {box.x / size.x, box.y / size.y};
    if (art->fill_mode == TL_KEEP_ASPECT)
        scale.x = scale.y = fmin(scale.x, scale.y);
    const double shift = swapped ? (box.y - box.x) / 2 : 0;
    const tl_point middle = {box.x / 2 + art->offset_x * scale.x + shift,
                             box.y / 2 + art->offset_y * scale.y + shift};
    for (tl_point *point = points; point < points + count; point++) {
        tl_point p = {(point->x - size.x / 2) * scale.x, (point->y - size.y / 2) * scale.y};
        p = tl_flipped(p, hexagonal ? tile.flips & ~(uint32_t)TL_SWAP_XY : tile.flips);
        p = hexagonal ? tl_turned(p, degrees) : p;
        *point = (tl_point){middle.x + p.x, middle.y + p.y};
    }
}

/* A tile on a tile layer. Points count from the middle of its cell. */
typedef struct {
    const tl_map *map;
    tl_tile_ref tile;
    tl_projection projection;
    tl_buffer outlines;
    tl_point least, most; /* of their corners */
} lying_tile;

/* The picture stands on the bottom left of its cell's box. */
static void lay_on_cell(const lying_tile *t, tl_point *points, size_t count)
{
    const tl_point box = tl_map_art(t->map, t->tile)->render_size == TL_GRID_SIZE
                             ? (tl_point){t->map->tile_width, t->map->tile_height}
                             : tl_tile_picture_size(t->map, t->tile);
    tl_follow_picture(t->map, t->tile, box, points, count);
    for (size_t i = 0; i < count; i++) {
        points[i].x -= (double)t->projection.cell_width / 2;
        points[i].y += (double)t->projection.cell_height / 2 - box.y;
    }
}

/* Widens the box between `least` and `most` to hold an outline. */
static void enclose(tl_outline outline, tl_point *least, tl_point *most)
{
    for (const tl_point *p = outline.points; p < outline.points + outline.count; p++) {
        *least = (tl_point){fmin(least->x, p->x), fmin(least->y, p->y)};
        *most = (tl_point){fmax(most->x, p->x), fmax(most->y, p->y)};
    }
}

static lying_tile start_tile(const tl_map *map, tl_tile_ref tile)
{
    return (lying_tile){
        map, tile, tl_projection_of(map, TL_MAX(map->tile_width, 1), TL_MAX(map->tile_height, 1)),
        .least = {INFINITY, INFINITY}, .most = {-INFINITY, -INFINITY}};
}

static bool lay_shapes(tl_context *ctx, tl_pool *pool, lying_tile *t)
{
    const tl_art_tile *entry = tl_art_find(tl_map_art(t->map, t->tile), t->tile.id);
    TL_OWNED(tl_buffer) points = {0};
    for (size_t i = 0; i < entry->shape_count; i++) {
        const tl_shape *shape = entry->shapes[i].shape;
        if (!tl_shape_in_picture(ctx, t->map, t->tile, shape, &points))
            return false;
        tl_outline outline = tl_outline_of(shape, &points);
        lay_on_cell(t, points.data, outline.count);
        enclose(outline, &t->least, &t->most);
        if (!(outline.points = TL_POOL_DUP(ctx, pool, outline.points, outline.count)) ||
            !tl_buffer_add(ctx, &t->outlines, &outline, sizeof outline))
            return false;
    }
    return true;
}

bool tl_find_shape_bounds(tl_context *ctx, const tl_map *map, tl_tile_ref tile, tl_buffer *corners)
{
    TL_OWNED(tl_pool) pool = {0};
    lying_tile t = start_tile(map, tile);
    bool ok = lay_shapes(ctx, &pool, &t);
    corners->size = 0;
    for (size_t i = 0; ok && i < TL_ITEMS(t.outlines, tl_outline); i++) {
        tl_point box[] = {t.most, t.least};
        enclose(TL_ITEM(t.outlines, tl_outline, i), &box[0], &box[1]);
        ok = tl_buffer_add(ctx, corners, box, sizeof box);
    }
    tl_buffer_free(&t.outlines);
    return ok;
}

/* All around the point must be covered, so that half a tile is open whichever half it is. */
static bool covers(const lying_tile *t, tl_point point)
{
    static const tl_point around[] = {{-0.02, -0.01}, {0.01, -0.02}, {0.02, 0.01}, {-0.01, 0.02}};
    bool held = true;
    for (size_t k = 0; held && k < TL_COUNT(around); k++) {
        const tl_point at = {point.x + around[k].x, point.y + around[k].y};
        held = false;
        for (size_t i = 0; !held && i < TL_ITEMS(t->outlines, tl_outline); i++)
            held = tl_outline_holds(TL_ITEM(t->outlines, tl_outline, i), at);
    }
    return held;
}

/* The number of whole steps in a distance. More than a map has cannot lead onto it. */
static int64_t steps_in(double distance, double step, double most)
{
    return (int64_t)fmin(fmax(floor(distance / step), -most), most);
}

/* Middles lie on level lines. Unless the map is orthogonal, every other one is shifted by half. */
static bool add_covered_middles(tl_context *ctx, const lying_tile *t, tl_buffer *steps)
{
    const tl_projection *p = &t->projection;
    const tl_point step = {(double)p->pitch, (double)p->twice_line_step / 2};
    const double shift = p->grid.orientation == TL_ORTHOGONAL ? 0 : step.x / 2;
    const double both = shift > 0 ? 2.0 * p->width + 2.0 * p->height : 0;
    const tl_point most = {fmax(p->width, both), fmax(p->height, both)};
    const tl_box near = {steps_in(t->least.x, step.x, most.x), steps_in(t->least.y, step.y, most.y),
                         steps_in(t->most.x, step.x, most.x), steps_in(t->most.y, step.y, most.y)};
    for (int64_t line = near.top; line <= near.bottom; line++) {
        for (int64_t i = near.left; i <= near.right; i++) {
            const tl_point at = {(double)i * step.x + (line % 2 ? shift : 0),
                                 (double)line * step.y};
            if (covers(t, at) && !tl_buffer_add(ctx, steps, &at, sizeof at))
                return false;
        }
    }
    return true;
}

/* A tile that lies between the middles of cells is no less solid: it closes the cell under its
 * own middle, if its shapes cover that. */
bool tl_find_covered_cells(tl_context *ctx, const tl_map *map, tl_tile_ref tile, tl_buffer *steps)
{
    TL_OWNED(tl_pool) pool = {0};
    lying_tile t = start_tile(map, tile);
    const tl_point size = tl_tile_picture_size(map, tile);
    tl_point middle = {size.x / 2, size.y / 2};
    lay_on_cell(&t, &middle, 1);
    steps->size = 0;
    const bool ok =
        lay_shapes(ctx, &pool, &t) && add_covered_middles(ctx, &t, steps) &&
        (steps->size || !covers(&t, middle) || tl_buffer_add(ctx, steps, &middle, sizeof middle));
    tl_buffer_free(&t.outlines);
    return ok;
}

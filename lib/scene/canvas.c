/* How large the picture is, where each map lies in it, and how it is cut into blocks. */

#include "map/shelf.h"
#include "scene/pass.h"
#include <math.h>

enum { CHUNK = 16, LEAST_BLOCK = 8, BLOCK_OF_HUGE_CELLS = 64 };

static bool view_ground(tl_stage *stage, tl_scene_part *part)
{
    tl_pool *pool = &stage->scene->pool;
    tl_layer *layer = tl_pool_alloc(stage->ctx, pool, 1, sizeof *layer);
    if (!layer || !(part->ground = tl_pool_alloc(stage->ctx, pool, 1, sizeof *part->ground)))
        return false;
    *part->ground = (tl_map){part->map->source, part->map->width, part->map->height, 1, layer};
    return tl_layer_as_bytes(stage->ctx, pool, part->map, 0, layer);
}

static bool choose_art(tl_stage *stage, const tl_map *map, tl_scene_part *part)
{
    const tl_tileset *tileset = stage->tileset;
    /* An export that was read back is drawn from the tileset, and from what was added in Tiled. */
    bool own_art = tl_draws_own_art(map, tileset, stage->scene->options.keep_art);
    *part = (tl_scene_part){map, own_art ? NULL : tileset, NULL,
                            own_art || (map->exported && !map->own_art)};
    if (!part->tileset && !map->own_art)
        return tl_bad_call(stage->ctx, "%s has no art of its own; give a tileset", map->source);
    if (map->grid.orientation == TL_OBLIQUE)
        return tl_fail(stage->ctx, tl_in(map->source),
                       "the map is oblique, which is not drawn; use another orientation");
    bool own_grid = !part->tileset || map->grid.orientation != TL_ORTHOGONAL;
    part->projection = tl_projection_of(map, own_grid ? map->tile_width : tileset->tile_width,
                                        own_grid ? map->tile_height : tileset->tile_height);
    return (part->shown = tl_pool_alloc(stage->ctx, &stage->scene->pool, map->layer_count, 1)) &&
           (!part->tileset || view_ground(stage, part));
}

/* Tiled holds an infinite map in chunks, and draws those that have a tile. */
static tl_box used_chunks(const tl_map *map)
{
    tl_box used = {0};
    for (unsigned layer = 0; layer < map->layer_count; layer++) {
        for (uint32_t y = 0; y < map->height; y++) {
            const tl_layer *l = &map->layers[layer];
            size_t row = (size_t)y * map->width;
            uint32_t left = 0;
            uint32_t right = map->width;
            while (left < right && !tl_layer_value(l, row + left))
                left++;
            while (left < right && !tl_layer_value(l, row + right - 1))
                right--;
            used = tl_box_around(used, (tl_box){left, y, right, y + 1});
        }
    }
    int64_t x = map->grid.origin_x;
    int64_t y = map->grid.origin_y;
    tl_box chunks = {tl_floor_div(used.left + x, CHUNK) * CHUNK,
                     tl_floor_div(used.top + y, CHUNK) * CHUNK,
                     -tl_floor_div(-used.right - x, CHUNK) * CHUNK,
                     -tl_floor_div(-used.bottom - y, CHUNK) * CHUNK};
    return tl_box_moved(tl_box_empty(used) ? (tl_box){0, 0, 1, 1} : chunks, -x, -y);
}

static tl_box box_of_map(const tl_scene_part *part)
{
    const tl_map *map = part->map;
    tl_projection p = part->projection;
    if (part->own_art && map->grid.pixel_width)
        return (tl_box){0, 0, map->grid.pixel_width, map->grid.pixel_height};
    if (!part->own_art || !map->grid.infinite)
        return tl_whole_box(&p);
    tl_box used = used_chunks(map);
    p.grid.origin_x = (int32_t)(p.grid.origin_x + used.left);
    p.grid.origin_y = (int32_t)(p.grid.origin_y + used.top);
    p.width = (uint32_t)(used.right - used.left);
    p.height = (uint32_t)(used.bottom - used.top);
    return tl_whole_box(&p);
}

static tl_box moved_outward(tl_box box, double x, double y)
{
    x = fmin(fmax(x, INT32_MIN), INT32_MAX);
    y = fmin(fmax(y, INT32_MIN), INT32_MAX);
    return (tl_box){box.left + (int64_t)floor(x), box.top + (int64_t)floor(y),
                    box.right + (int64_t)ceil(x), box.bottom + (int64_t)ceil(y)};
}

/* Enlarges the box to hold an image layer, but not along an axis on which that repeats. A picture
 * that cannot be read has no size here: it is reported if it is drawn. */
static bool hold_image(const tl_stage *stage, const tl_stratum *s, tl_box *box)
{
    uint32_t width = 0;
    uint32_t height = 0;
    if (*s->picture.path &&
        !tl_shelf_picture_size(stage->ctx, stage->shelf, s->picture.path, &width, &height)) {
        if (stage->ctx->error.status == TL_NO_MEMORY)
            return false;
        stage->ctx->error.status = TL_OK;
    }
    tl_box image = moved_outward((tl_box){0, 0, width, height}, s->offset_x, s->offset_y);
    if (!s->repeat_x) {
        box->left = TL_MIN(box->left, image.left);
        box->right = TL_MAX(box->right, image.right);
    }
    if (!s->repeat_y) {
        box->top = TL_MIN(box->top, image.top);
        box->bottom = TL_MAX(box->bottom, image.bottom);
    }
    return true;
}

/* As in Tiled, the picture first grows to hold the image layers, and then by the offsets of the
 * tile layers. Hidden layers count, and objects do not. Formerly every layer counted by its
 * offset alone. */
static bool make_room_for_layers(const tl_stage *stage, const tl_map *map, tl_box *box)
{
    bool former = stage->scene->flags & TL_SCENE_FORMER_BOUNDS;
    for (size_t i = 0; !former && i < map->stratum_count; i++) {
        tl_stratum s = tl_stratum_as_shown(map, i);
        if (s.kind == TL_IMAGE_LAYER && !hold_image(stage, &s, box))
            return false;
    }
    tl_box unmoved = *box;
    for (size_t i = 0; i < map->stratum_count; i++) {
        tl_stratum s = tl_stratum_as_shown(map, i);
        if (former ? s.kind != TL_GROUP : s.kind == TL_TILE_LAYER)
            *box = tl_box_around(*box, moved_outward(unmoved, s.offset_x, s.offset_y));
    }
    return true;
}

/* A world's cells are those of its first map, counted from its top left. */
static bool cut_region(const tl_stage *stage, const tl_map *map, tl_box *box)
{
    const tl_projection *p = &stage->scene->parts->projection;
    tl_rect r = stage->scene->options.region;
    uint32_t width = map->part_count
                         ? tl_ceil_div((uint64_t)(box->right - box->left), (uint64_t)p->cell_width)
                         : map->width;
    uint32_t height =
        map->part_count ? tl_ceil_div((uint64_t)(box->bottom - box->top), (uint64_t)p->cell_height)
                        : map->height;
    if (!r.height || (uint64_t)r.x + r.width > width || (uint64_t)r.y + r.height > height)
        return tl_fail(
            stage->ctx, tl_in(map->source),
            "the region %u,%u,%u,%u leaves the map, which is %ux%u cells; keep it inside", r.x, r.y,
            r.width, r.height, width, height);
    tl_box cells = {r.x * p->cell_width, r.y * p->cell_height,
                    ((int64_t)r.x + r.width) * p->cell_width,
                    ((int64_t)r.y + r.height) * p->cell_height};
    *box = map->part_count ? tl_box_moved(cells, box->left, box->top) : tl_cells_box(p, r);
    return true;
}

/* Any size is right, but with the grid's own period equal cells give equal blocks. */
static uint32_t block_side(const tl_scene_part *part, int64_t period)
{
    while (!part->tileset && period < LEAST_BLOCK)
        period *= 2;
    return period > TL_MAX_TILE_SIDE ? BLOCK_OF_HUGE_CELLS : (uint32_t)period;
}

static double area_of(tl_box box)
{
    return (double)(box.right - box.left) * (double)(box.bottom - box.top);
}

/* A few bytes of offset can ask for hours of empty picture. */
static bool check_size(const tl_stage *stage, const tl_map *map, tl_box box)
{
    double empty = area_of(box);
    for (size_t i = 0; i < stage->scene->part_count; i++)
        empty -= area_of(stage->scene->parts[i].clip);
    return (TL_MAX(box.right - box.left, box.bottom - box.top) <= TL_MAX_PICTURE_SIDE &&
            empty <= 0x1p36) ||
           tl_fail(stage->ctx, tl_in(map->source),
                   "the picture would be %lldx%lld pixels; move its far parts nearer, since the "
                   "limits are %d a side, and 2^36 pixels outside any map",
                   (long long)(box.right - box.left), (long long)(box.bottom - box.top),
                   TL_MAX_PICTURE_SIDE);
}

static bool settle(tl_stage *stage, const tl_map *map, tl_box box)
{
    tl_scene *scene = stage->scene;
    if (!check_size(stage, map, box))
        return false;
    const tl_scene_part *first = scene->parts;
    const tl_projection *p = &first->projection;
    scene->width = (uint32_t)(box.right - box.left);
    scene->height = (uint32_t)(box.bottom - box.top);
    scene->block_width = block_side(first, p->pitch);
    scene->block_height = block_side(
        first, p->grid.orientation == TL_ORTHOGONAL ? p->cell_height : p->twice_line_step);
    scene->columns = tl_ceil_div(scene->width, scene->block_width);
    scene->rows = tl_ceil_div(scene->height, scene->block_height);
    for (tl_scene_part *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        part->x -= box.left;
        part->y -= box.top;
        part->clip = part->map->grid.cropped ? tl_box_shared(part->clip, box) : box;
        part->clip = tl_box_moved(part->clip, -box.left, -box.top);
    }
    return true;
}

bool tl_stage_canvas(tl_stage *stage, const tl_map *map)
{
    tl_scene *scene = stage->scene;
    scene->part_count = tl_part_count(map);
    if (!(scene->parts =
              tl_pool_alloc(stage->ctx, &scene->pool, scene->part_count, sizeof *scene->parts)))
        return false;
    tl_box box = {0};
    for (size_t i = 0; i < scene->part_count; i++) {
        tl_scene_part *part = &scene->parts[i];
        if (!choose_art(stage, tl_part_of(map, i).map, part))
            return false;
        if (map->part_count) { /* another tile size moves the maps with it */
            const tl_map *own = part->map;
            bool resized =
                part->tileset && own->grid.orientation == TL_ORTHOGONAL && own->tile_width;
            part->x = resized ? tl_floor_div(map->parts[i].x * part->projection.cell_width,
                                             own->tile_width)
                              : map->parts[i].x;
            part->y = resized ? tl_floor_div(map->parts[i].y * part->projection.cell_height,
                                             own->tile_height)
                              : map->parts[i].y;
        }
        part->clip = tl_box_moved(box_of_map(part), part->x, part->y);
        box = tl_box_around(box, part->clip);
    }
    if (scene->options.region.width)
        return cut_region(stage, map, &box) && settle(stage, map, box);
    return (!scene->parts->own_art || map->grid.cropped ||
            make_room_for_layers(stage, map, &box)) &&
           settle(stage, map, box);
}

/* Laying the sides of a match over each other. */
#include "diff/pairing.h"
#include "diff/planes.h"
#include "image/pixels.h"

static bool stands_twice(const tl_ids *ids, uint32_t id)
{
    uint32_t number = 0;
    return tl_intern_find(&ids->known, &id, &number) && ids->holders[number].twice;
}

bool tl_id_decides(const tl_ids *a, const tl_ids *b, uint32_t id)
{
    return id && a->lasting && b->lasting && !stands_twice(a, id) && !stands_twice(b, id);
}

static bool note_id(tl_context *ctx, tl_ids *ids, uint32_t id, uint32_t index)
{
    uint32_t known = ids->known.count;
    uint32_t number = 0;
    if (!id || !tl_intern_add(ctx, &ids->known, &id, &number))
        return !id;
    if (number == known)
        ids->holders[number].index = index;
    ids->holders[number].twice = number < known;
    return true;
}

static bool list_ids(tl_match *m, tl_side *side)
{
    const tl_map *map = side->map;
    tl_ids *layers = &side->layer_ids;
    tl_ids *objects = &side->object_ids;
    layers->known.key_size = objects->known.key_size = sizeof(uint32_t);
    layers->holders = tl_pool_alloc(m->ctx, m->pool, map->stratum_count, sizeof *layers->holders);
    objects->holders = tl_pool_alloc(m->ctx, m->pool, map->object_count, sizeof *layers->holders);
    bool ok = layers->holders && objects->holders;
    for (uint32_t i = 0; ok && i < map->stratum_count; i++)
        ok = note_id(m->ctx, layers, map->strata[i].id, i);
    for (uint32_t i = 0; ok && i < map->object_count; i++)
        ok = !map->objects[i].shape || note_id(m->ctx, objects, map->objects[i].shape->id, i);
    layers->lasting = side->traits.lasting_ids && layers->known.count;
    objects->lasting = side->traits.lasting_ids && side->traits.arranged &&
                       (objects->known.count || !map->object_count);
    return ok;
}

const char *tl_stated_path(const tl_map *map, const char *path)
{
    size_t folder = (size_t)(tl_path_name(map->source) - map->source);
    return strncmp(path, map->source, folder) ? path : path + folder;
}

static bool open_side(tl_match *m, unsigned number)
{
    tl_side *side = &m->sides[number];
    const tl_map *map = side->map;
    const uint32_t count = (uint32_t)map->stratum_count;
    side->traits = tl_traits_of(map);
    side->parents = tl_pool_alloc(m->ctx, m->pool, count, sizeof(uint32_t));
    if (!side->parents || !list_ids(m, side))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t parent = i - 1;
        while (parent != TL_ABSENT && map->strata[parent].depth >= map->strata[i].depth)
            parent = side->parents[parent];
        side->parents[i] = parent;
    }
    m->arts.counts[number] = (uint32_t)map->art_count;
    m->strata.counts[number] = m->paintings ? 0 : count;
    m->objects.counts[number] = (uint32_t)map->object_count;
    m->plain |= !side->traits.arranged;
    m->by_tile &= side->traits.by_tile;
    side->box = tl_box_moved((tl_box){0, 0, map->width, map->height}, map->grid.origin_x,
                             map->grid.origin_y);
    return true;
}

tl_point tl_cells_in_pixels(const tl_map *map, int64_t x, int64_t y)
{
    if (map->grid.orientation == TL_ISOMETRIC)
        return (tl_point){(double)x * map->tile_height, (double)y * map->tile_height};
    tl_projection p =
        tl_projection_of(map, TL_MAX(map->tile_width, 1), TL_MAX(map->tile_height, 1));
    p.grid.origin_x = p.grid.origin_y = 0;
    tl_box from = tl_cell_box(&p, 0, 0);
    tl_box to = tl_cell_box(&p, x, y);
    return (tl_point){(double)(to.left - from.left), (double)(to.top - from.top)};
}

void tl_match_move(tl_match *m, int64_t x, int64_t y)
{
    m->frame = (tl_box){0};
    for (tl_side *side = m->sides; side < m->sides + m->count; side++) {
        const tl_grid *grid = &side->map->grid;
        side->box = tl_box_moved(side->box, x, y);
        side->shift = tl_cells_in_pixels(side->map, side->box.left - grid->origin_x,
                                         side->box.top - grid->origin_y);
        m->frame = tl_box_around(m->frame, side->box);
    }
}

static bool place_sides(tl_match *m)
{
    const tl_map *first = m->sides->map;
    for (unsigned i = 1; i < m->count; i++) {
        const tl_map *map = m->sides[i].map;
        bool sized = map->width == first->width && map->height == first->height;
        m->sides[i].resized =
            map->grid.infinite ? !first->grid.infinite : first->grid.infinite || !sized;
        if (m->sides[i].resized && !map->grid.infinite && !tl_align(m, i))
            return false;
    }
    m->leader = m->sides[TL_THEIRS].resized && !m->sides[TL_OURS].resized ? TL_THEIRS : TL_OURS;
    const tl_side lead = m->sides[m->leader];
    tl_match_move(m, lead.map->grid.origin_x - lead.box.left,
                  lead.map->grid.origin_y - lead.box.top);
    tl_box f = m->frame;
    return (TL_MAX(f.right - f.left, f.bottom - f.top) <= 2 * TL_MAX_SIDE &&
            (f.right - f.left) * (f.bottom - f.top) <= TL_MAX_AREA) ||
           tl_fail(m->ctx, tl_in(lead.map->source),
                   "laid over each other, the versions span %lldx%lld cells; keep that within the "
                   "limit of 32768x32768",
                   (long long)(f.right - f.left), (long long)(f.bottom - f.top));
}

bool tl_match_open(tl_match *m)
{
    m->contents.key_size = sizeof(tl_content);
    m->by_tile = true;
    for (unsigned side = 0; side < m->count; side++)
        if (!open_side(m, side))
            return false;
    return tl_match_strata(m) && tl_match_arts(m) && place_sides(m) && tl_match_objects(m);
}

void tl_match_free(tl_match *m)
{
    for (unsigned side = 0; side < m->count; side++) {
        tl_intern_free(&m->sides[side].layer_ids.known);
        tl_intern_free(&m->sides[side].object_ids.known);
    }
    tl_intern_free(&m->contents);
    tl_intern_free(&m->common_titles);
}

tl_map *tl_painting_load(tl_context *ctx, const char *path, const char *name)
{
    tl_image image;
    if (!tl_image_load(ctx, path, &image))
        return NULL;
    tl_map *map = tl_map_without_strata(ctx, name, image.width, image.height, 1);
    tl_stratum picture = tl_usual_stratum(TL_IMAGE_LAYER);
    picture.picture.path = path;
    bool ok = map && tl_map_add_stratum(ctx, map, &picture) &&
              (map->tint =
                   tl_pool_alloc(ctx, &map->store->pool, tl_image_area(&image), sizeof(tl_color)));
    for (size_t i = 0; ok && i < tl_image_area(&image); i++) {
        uint32_t pixel = tl_pixel_get(&image.pixels[i]);
        tl_pixel_set(&map->tint[i], pixel >> 24 ? pixel : 0);
    }
    tl_image_free(&image);
    if (ok) {
        map->tile_width = map->tile_height = 1;
        map->own_art = true;
        return map;
    }
    tl_map_free(map);
    return NULL;
}

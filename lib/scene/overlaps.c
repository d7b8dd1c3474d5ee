/* Maps of a world that lie on each other. */
#include "scene/overlaps.h"

static tl_box box_of(const tl_scene_part *part)
{
    tl_box cells = tl_cells_box(&part->projection, tl_map_bounds(part->map));
    return tl_box_shared(tl_box_moved(cells, part->x, part->y), part->clip);
}

void tl_find_overlaps(tl_scene *scene)
{
    for (tl_scene_part *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        part->box = box_of(part);
        for (tl_scene_part *lower = scene->parts; lower < part; lower++) {
            tl_box both = tl_box_shared(part->box, lower->box);
            if (tl_box_empty(both))
                continue;
            part->shared = tl_box_around(part->shared, both);
            lower->shared = tl_box_around(lower->shared, both);
        }
    }
}

/* Images and stamps belong to no cell, and so they count for all. */
bool tl_has_backdrop(const tl_scene_part *part)
{
    const tl_map *map = part->map;
    bool found = map->background.a;
    for (size_t i = 0; !found && i < map->stratum_count; i++)
        found = (map->strata[i].kind == TL_IMAGE_LAYER || map->strata[i].stamp_count) &&
                tl_stratum_as_shown(map, i).visible;
    return found && part->own_art;
}

static bool fills(const tl_scene_part *part, bool backdrop, int64_t x, int64_t y)
{
    const tl_map *map = part->map;
    tl_point cell =
        tl_cell_under(&part->projection, (tl_point){(double)(x - part->x), (double)(y - part->y)});
    if (cell.x < 0 || cell.y < 0 || cell.x >= map->width || cell.y >= map->height)
        return false;
    size_t at = (size_t)cell.y * map->width + (size_t)cell.x;
    bool found = backdrop;
    for (unsigned layer = 0; !found && layer < map->layer_count; layer++)
        found = part->shown[layer] && tl_layer_value(&map->layers[layer], at);
    return found;
}

void tl_find_shown_parts(const tl_scene *scene, const tl_scene_part *part, tl_cell_run run,
                         const tl_scene_part **shown)
{
    const tl_projection *p = &part->projection;
    int64_t x = part->x + run.left + p->cell_width / 2;
    int64_t y = part->y + run.top + p->cell_height / 2;
    tl_box middles = tl_box_shared((tl_box){x, y, x + run.count * p->pitch, y + 1}, part->shared);
    for (uint32_t i = 0; i < run.count; i++)
        shown[i] = part;
    for (size_t k = 0; !tl_box_empty(middles) && k < scene->part_count; k++) {
        const tl_scene_part *other = &scene->parts[k];
        if (tl_box_empty(tl_box_shared(middles, other->box)))
            continue;
        bool backdrop = tl_has_backdrop(other);
        for (uint32_t i = 0; i < run.count; i++)
            if (fills(other, backdrop, x + i * p->pitch, y))
                shown[i] = other;
    }
}

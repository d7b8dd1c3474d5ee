/* The passes over a layer's cells: a sprite for each value, and the ground's transitions. */
#include "scene/pass.h"

static bool is_aligned(const tl_scene *scene, const tl_scene_part *part)
{
    const tl_projection *p = &part->projection;
    return p->grid.orientation == TL_ORTHOGONAL && p->cell_width == scene->block_width &&
           p->cell_height == scene->block_height && part->x % p->cell_width == 0 &&
           part->y % p->cell_height == 0;
}

/* The cells that may show, with a border. Only a tileset's tiles surely stay within theirs. */
static tl_rect cells_in_view(const tl_stage *stage, const tl_appearance *look, uint32_t border)
{
    const tl_map *map = look->part->map;
    tl_rect region = stage->scene->options.region;
    bool plain = !look->part->own_art && stage->scene->part_count == 1 && !map->stratum_count &&
                 map->grid.orientation == TL_ORTHOGONAL && is_aligned(stage->scene, look->part);
    return region.width && plain ? tl_map_around(map, region, border) : tl_map_bounds(map);
}

static tl_pose cell_pose(const tl_scene_part *part)
{
    return (tl_pose){{0, (double)part->projection.cell_height}, {0, 1}, .opacity = 1};
}

static bool place_recipe(tl_stage *stage, const tl_appearance *look, tl_recipe recipe,
                         tl_placed *placed)
{
    tl_pose pose = cell_pose(look->part);
    pose.width = recipe.source.width;
    pose.height = recipe.source.height;
    return tl_stage_pose(stage, look, recipe, pose, (tl_point){0}, placed);
}

static bool place_frame(tl_stage *stage, const tl_appearance *look, const tl_tile *tile,
                        uint32_t frame, uint32_t flips, tl_placed *placed)
{
    const tl_tileset *tileset = look->part->tileset;
    stage->codes.used[tile->layer][tile->code] = true;
    return place_recipe(stage, look,
                        (tl_recipe){tile, frame, .flips = flips,
                                    .source = {0, 0, tileset->tile_width, tileset->tile_height}},
                        placed);
}

static bool no_tile(const tl_stage *stage, const tl_appearance *look, unsigned layer,
                    uint32_t value)
{
    const tl_map *map = look->part->map;
    const tl_layer *l = &map->layers[layer];
    tl_rect cells = cells_in_view(stage, look, 0);
    size_t i = 0;
    while (tl_layer_value(l, (cells.y + i / cells.width) * map->width + cells.x +
                                 i % cells.width) != value)
        i++;
    uint32_t y = (uint32_t)(cells.y + i / cells.width);
    const tl_tileset *tileset = look->part->tileset;
    return tl_fail(stage->ctx, tl_map_place(map, layer, y),
                   "layer %u has code %u, first at %zu,%u, which has no tile%s%s; %s", layer + 1,
                   tl_layer_content(l, value).code, cells.x + i % cells.width, y,
                   tileset ? " in " : "", tileset ? tileset->path : "",
                   tileset ? "add the tile, or change the cell" : "name a tileset with -t");
}

static bool place_tile(tl_stage *stage, const tl_appearance *look, unsigned layer, uint32_t value,
                       tl_cell_art *art)
{
    const tl_scene_part *part = look->part;
    tl_content content = tl_layer_content(&part->map->layers[layer], value);
    const tl_tile *tile =
        part->tileset ? tl_tileset_tile(part->tileset, layer, content.code) : NULL;
    if (!tile && content.code && !look->tolerant)
        return no_tile(stage, look, layer, value);
    if (!tile || !(tile->pictures[0].path || tile->pictures[0].image.pixels))
        return !content.code || place_recipe(stage, look, tl_missing_recipe(part), &art->placed);
    tl_placed *variants =
        tl_pool_alloc(stage->ctx, &stage->scene->pool, tile->variant_count + 1, sizeof *variants);
    for (unsigned v = 0; variants && v <= tile->variant_count; v++)
        if (!place_frame(stage, look, tile, TL_PLAIN_FRAME + v, content.tile.flips, &variants[v]))
            return false;
    if (variants)
        *art = (tl_cell_art){variants[0], tile->variant_count ? tile : NULL, variants};
    return variants != NULL;
}

static bool place_value(tl_stage *stage, const tl_appearance *look, unsigned layer, uint32_t value,
                        tl_cell_art *cell)
{
    const tl_scene_part *part = look->part;
    tl_tile_ref tile = tl_layer_content(&part->map->layers[layer], value).tile;
    const tl_art *art = part->own_art ? tl_map_art(part->map, tile) : NULL;
    if (!art)
        return place_tile(stage, look, layer, value, cell);
    tl_pose pose = cell_pose(part);
    if (art->render_size == TL_GRID_SIZE) {
        pose.width = part->map->tile_width;
        pose.height = part->map->tile_height;
    }
    return tl_stage_art_tile(stage, look, tile, pose, &cell->placed);
}

static bool place_values(tl_stage *stage, const tl_appearance *look, tl_pass *pass)
{
    tl_scene *scene = stage->scene;
    const tl_buffer *used = &stage->scratch;
    pass->value_count = (uint32_t)used->size;
    while (pass->value_count && !TL_ITEM(*used, bool, pass->value_count - 1))
        pass->value_count--;
    tl_cell_art *cells = tl_pool_alloc(stage->ctx, &scene->pool, used->size, sizeof *cells);
    pass->used =
        (const bool *)tl_pool_text(stage->ctx, &scene->pool, used->data, pass->value_count);
    pass->cells = cells;
    pass->plain = true;
    for (uint32_t value = 0; cells && pass->used && value < pass->value_count; value++) {
        const tl_placed *placed = &cells[value].placed;
        if (pass->used[value] && !place_value(stage, look, pass->layer, value, &cells[value]))
            return false;
        const tl_sprite *sprite = tl_scene_sprite(scene, placed->sprite);
        pass->reach =
            tl_box_around(pass->reach, tl_box_moved((tl_box){0, 0, sprite->width, sprite->height},
                                                    placed->x, placed->y));
        pass->varied |= cells[value].varied != NULL;
        pass->plain &= !pass->varied && (placed->whole || !placed->sprite);
    }
    return cells && pass->used;
}

bool tl_stage_cells(tl_stage *stage, const tl_appearance *look, unsigned layer)
{
    tl_pass pass = {TL_CELL_PASS, look->part, layer,
                    .aligned = is_aligned(stage->scene, look->part)};
    return tl_map_find_values(stage->ctx, look->part->map, layer, cells_in_view(stage, look, 0),
                              &stage->scratch) &&
           place_values(stage, look, &pass) &&
           (tl_box_empty(pass.reach) ||
            tl_buffer_add(stage->ctx, &stage->scene->passes, &pass, sizeof pass));
}

bool tl_stage_transitions(tl_stage *stage, const tl_appearance *look)
{
    const tl_scene_part *part = look->part;
    tl_scene *scene = stage->scene;
    tl_pass pass = {TL_TRANSITION_PASS, part, .aligned = is_aligned(scene, part)};
    uint32_t **edges = tl_pool_alloc(stage->ctx, &scene->pool, TL_CODES, sizeof *edges);
    if (!edges || !tl_map_find_values(stage->ctx, part->plain, 0, cells_in_view(stage, look, 1),
                                      &stage->scratch))
        return false;
    pass.edges = (const uint32_t *const *)edges;
    tl_placed placed = {0};
    for (unsigned code = 1; code < TL_CODES; code++) {
        const tl_tile *tile = tl_tileset_tile(part->tileset, 0, code);
        if (!tile || !TL_ITEM(stage->scratch, bool, code))
            continue;
        edges[code] = tl_pool_alloc(stage->ctx, &scene->pool, TL_OVERLAY_FRAMES, sizeof **edges);
        for (unsigned frame = 0; frame < TL_OVERLAY_FRAMES; frame++) {
            if (!edges[code] || !place_frame(stage, look, tile, frame, 0, &placed))
                return false;
            edges[code][frame] = placed.sprite;
        }
    }
    pass.aligned &= placed.whole;
    pass.reach =
        tl_box_moved((tl_box){0, 0, part->projection.cell_width, part->projection.cell_height},
                     placed.x, placed.y);
    return !placed.sprite || tl_buffer_add(stage->ctx, &scene->passes, &pass, sizeof pass);
}

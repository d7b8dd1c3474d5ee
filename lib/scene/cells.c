/* The passes over a layer's cells: a sprite for each value, edges, overhang and spill. */
#include "autotile/drawn.h"
#include "native/tlm.h"
#include "scene/clock.h"
#include "scene/pass.h"

static bool is_aligned(const tl_scene *scene, const tl_scene_part *part)
{
    const tl_projection *p = &part->projection;
    return p->grid.orientation == TL_ORTHOGONAL && p->cell_width == scene->block_width &&
           p->cell_height == scene->block_height && part->x % p->cell_width == 0 &&
           part->y % p->cell_height == 0;
}

/* The cells that may show, with a border. Only a tileset's tiles surely stay near theirs. */
static tl_rect cells_in_view(const tl_stage *stage, const tl_appearance *appearance,
                             uint32_t border)
{
    const tl_map *map = appearance->part->map;
    tl_rect region = stage->scene->options.region;
    bool plain = !appearance->part->own_art && stage->scene->part_count == 1 &&
                 tl_has_usual_strata(map) && map->grid.orientation == TL_ORTHOGONAL &&
                 is_aligned(stage->scene, appearance->part);
    return region.width && plain ? tl_map_around(map, region, border) : tl_map_bounds(map);
}

static tl_pose cell_pose(const tl_scene_part *part)
{
    return (tl_pose){{0, (double)part->projection.cell_height}, {0, 1}, .opacity = 1};
}

static bool place_recipe(tl_stage *stage, const tl_appearance *appearance, tl_recipe recipe,
                         tl_placed *placed)
{
    tl_pose pose = cell_pose(appearance->part);
    pose.width = recipe.source.width;
    pose.height = recipe.source.height;
    return tl_stage_pose(stage, appearance, recipe, pose, (tl_point){0}, placed);
}

/* Places the moment that is asked for, or the first of a ring of them all. */
static bool place_frame(tl_stage *stage, const tl_appearance *appearance, const tl_tile *tile,
                        uint32_t frame, uint32_t flips, tl_placed *placed)
{
    const tl_tileset *tileset = appearance->part->tileset;
    tl_recipe recipe = {tile, frame, .flips = flips,
                        .source = {0, 0, tileset->tile_width, tileset->tile_height}};
    bool ring = tile->milliseconds && stage->scene->flags & TL_SCENE_MOVING;
    bool overhang = tile->overhang && tl_describe_frame(tile, frame).role == TL_OVERHANG;
    unsigned moment =
        tile->milliseconds && !ring ? tl_tile_moment_at(tile, stage->scene->options.time) : 0;
    uint32_t last = 0;
    do {
        tl_placed next;
        recipe.frame = tl_frame_at_moment(tile, frame, moment);
        if (!place_recipe(stage, appearance, recipe, &next))
            return false;
        *placed = last ? *placed : next;
        if (!next.sprite)
            return true;
        TL_ITEM(stage->scene->sprites, tl_sprite, next.sprite).overhang = overhang;
        if (ring)
            tl_stage_link(stage, &last, next.sprite, tile->milliseconds[moment]);
    } while (ring && ++moment < tile->moment_count);
    return true;
}

/* A cell of a picture, from the one that the map has it in. */
typedef struct {
    int x, y;
} offset;

static bool has_cell(const tl_tile *tile, offset at)
{
    return abs(at.x) <= tile->spill_x && at.y <= tile->spill_y &&
           -at.y <= tile->spill_y + (int)tl_rows_carried(tile);
}

static uint32_t frame_at(const tl_tile *tile, unsigned variant, offset at)
{
    if (!at.x && !at.y)
        return TL_PLAIN_FRAME + variant;
    return tile->overhang ? tl_overhang_frame(tile, variant, (unsigned)-at.y)
                          : tl_spill_frame(tile, variant, at.x, at.y);
}

/* One cell of a tile's picture and variants. */
static bool place_pictures(tl_stage *stage, const tl_appearance *appearance, const tl_tile *tile,
                           offset at, uint32_t flips, tl_cell_art *art)
{
    tl_placed *variants =
        tl_pool_alloc(stage->ctx, &stage->scene->pool, tile->variant_count + 1, sizeof *variants);
    for (unsigned v = 0; variants && v <= tile->variant_count; v++) {
        if (!place_frame(stage, appearance, tile, frame_at(tile, v, at), flips, &variants[v]))
            return false;
        variants[v].x += at.x * appearance->part->projection.cell_width;
        variants[v].y += at.y * appearance->part->projection.cell_height;
        variants[v].whole &= !at.x && !at.y;
    }
    if (variants)
        *art = (tl_cell_art){variants[0], tile->variant_count ? tile : NULL, variants, tile};
    return variants && tl_buffer_add(stage->ctx, &stage->tiles, &tile, sizeof(tl_tile *));
}

static bool place_tile(tl_stage *stage, const tl_appearance *appearance, unsigned layer,
                       uint32_t value, tl_cell_art *art)
{
    const tl_scene_part *part = appearance->part;
    tl_content content = tl_layer_content(&part->map->layers[layer], value);
    const tl_tile *tile =
        part->tileset ? tl_tileset_tile(part->tileset, layer, content.code) : NULL;
    if (!tile && content.code && !appearance->tolerant)
        return tl_fail_no_tile(stage->ctx, part->tileset, part->map, layer,
                               cells_in_view(stage, appearance, 0), value);
    art->tile = tile;
    if (!tile || !tl_tile_has_picture(tile))
        return !content.code ||
               place_recipe(stage, appearance, tl_missing_recipe(part), &art->placed);
    return place_pictures(stage, appearance, tile, (offset){0}, content.tile.flips, art);
}

static bool place_value(tl_stage *stage, const tl_appearance *appearance, unsigned layer,
                        uint32_t value, tl_cell_art *cell)
{
    const tl_scene_part *part = appearance->part;
    tl_tile_ref tile = tl_layer_content(&part->map->layers[layer], value).tile;
    const tl_art *art = part->own_art ? tl_map_art(part->map, tile) : NULL;
    if (!art)
        return place_tile(stage, appearance, layer, value, cell);
    tl_pose pose = cell_pose(part);
    if (art->render_size == TL_GRID_SIZE) {
        pose.width = part->map->tile_width;
        pose.height = part->map->tile_height;
    }
    return tl_stage_art_tile(stage, appearance, tile, pose, &cell->placed);
}

static void take_in(const tl_scene *scene, tl_pass *pass, const tl_cell_art *art)
{
    const tl_placed *placed = &art->placed;
    const tl_sprite *sprite = tl_scene_sprite(scene, placed->sprite);
    pass->reach =
        tl_box_around(pass->reach, tl_box_moved((tl_box){0, 0, sprite->width, sprite->height},
                                                placed->x, placed->y));
    pass->varied |= art->varied != NULL;
    pass->plain &= !pass->varied && (placed->whole || !placed->sprite);
}

/* Makes stage->scratch tell which values need sprites. */
static bool find_values(tl_stage *stage, const tl_map *map, unsigned layer, tl_rect cells)
{
    if (!tl_map_find_values(stage->ctx, map, layer, cells, &stage->scratch))
        return false;
    for (uint32_t value = 0;
         stage->scene->flags & TL_SCENE_EVERY_TILE && value < stage->scratch.size; value++)
        TL_ITEM(stage->scratch, bool, value) |=
            !value || tl_layer_content(&map->layers[layer], value).tile.art ||
            (stage->tileset && tl_tileset_tile(stage->tileset, layer,
                                               tl_layer_content(&map->layers[layer], value).code));
    return true;
}

static bool place_values(tl_stage *stage, const tl_appearance *appearance, tl_pass *pass)
{
    tl_scene *scene = stage->scene;
    const tl_buffer *used = &stage->scratch;
    pass->value_count = (uint32_t)used->size;
    while (pass->value_count && !TL_ITEM(*used, bool, pass->value_count - 1))
        pass->value_count--;
    tl_cell_art *cells = tl_pool_alloc(stage->ctx, &scene->pool, pass->value_count, sizeof *cells);
    pass->used =
        (const bool *)tl_pool_text(stage->ctx, &scene->pool, used->data, pass->value_count);
    pass->cells = cells;
    pass->plain = true;
    for (uint32_t value = 0; cells && pass->used && value < pass->value_count; value++) {
        if (pass->used[value] && !place_value(stage, appearance, pass->layer, value, &cells[value]))
            return false;
        take_in(scene, pass, &cells[value]);
    }
    if (!cells || !pass->used)
        return false;
    tl_find_nudges(pass);
    return true;
}

static bool add_pass(tl_stage *stage, const tl_pass *pass)
{
    return tl_box_empty(pass->reach) ||
           tl_buffer_add(stage->ctx, &stage->scene->passes, pass, sizeof *pass);
}

/* Gives a pass the sprites for a tile's frames from `first` up to `end`. */
static bool place_edges(tl_stage *stage, const tl_appearance *appearance, tl_pass *pass,
                        const tl_tile *tile, uint32_t first, uint32_t end)
{
    tl_pool *pool = &stage->scene->pool;
    if (!pass->edges && !(pass->edges = tl_pool_alloc(
                              stage->ctx, pool, appearance->part->tileset->code_counts[tile->layer],
                              sizeof *pass->edges)))
        return false;
    uint32_t **sprites = &pass->edges[tile->code];
    if (!*sprites &&
        !(*sprites = tl_pool_alloc(stage->ctx, pool, tile->first_frame + tile->frame_count,
                                   sizeof **sprites)))
        return false;
    for (uint32_t frame = first; frame < end; frame++) {
        if (!place_frame(stage, appearance, tile, frame, 0, &pass->origin))
            return false;
        (*sprites)[frame] = pass->origin.sprite;
    }
    return tl_buffer_add(stage->ctx, &stage->tiles, &tile, sizeof(tl_tile *));
}

/* Plain masks have a quicker pass of their own, for which every cell must be a one-byte code. */
static bool needs_rules(const tl_pass *pass)
{
    const tl_layer *layer = &pass->part->map->layers[pass->layer];
    for (uint32_t value = 0; pass->part->tileset && value < pass->value_count; value++) {
        const tl_tile *tile = pass->cells[value].tile;
        bool foreign = pass->used[value] && pass->part->own_art && !tile &&
                       tl_layer_content(layer, value).code;
        if ((tile && tile->edges) ||
            (!pass->layer && (foreign || (tile && (tile->hard_edges || tile->code >= TL_CODES)))))
            return true;
    }
    return false;
}

static bool make_ruled(tl_stage *stage, const tl_appearance *appearance, tl_pass *pass)
{
    pass->kind = TL_RULED_PASS;
    for (uint32_t value = 0; value < pass->value_count; value++) {
        const tl_tile *tile = pass->cells[value].tile;
        if (!tile || (pass->layer && !tile->edges))
            continue;
        pass->spills |= tile->edges && tile->edges->kind == TL_BY_CORNERS;
        for (size_t i = 0; tile->edges && i < tile->edges->count; i++)
            for (unsigned shape = 0; shape < 256; shape++)
                pass->varied |= tile->edges->blocks[i].table->of[shape].choices > 1;
        if (!place_edges(stage, appearance, pass, tile, TL_PLAIN_FRAME,
                         tile->first_frame + tile->frame_count))
            return false;
    }
    return appearance->tolerant ||
           tl_check_shapes(stage->ctx, appearance->part->tileset, appearance->part->map,
                           pass->layer, cells_in_view(stage, appearance, 0));
}

/* A pass for what the layer's pictures have in another cell than their own. */
static bool add_offset(tl_stage *stage, const tl_appearance *appearance, const tl_pass *bases,
                       offset at)
{
    const tl_layer *layer = &appearance->part->map->layers[bases->layer];
    tl_pass pass = {TL_CELL_PASS, bases->part, bases->layer, .used = bases->used,
                    .value_count = bases->value_count};
    tl_cell_art *cells = NULL;
    for (uint32_t value = 0; value < pass.value_count; value++) {
        const tl_tile *tile = bases->cells[value].tile;
        if (!tile || !has_cell(tile, at))
            continue;
        if ((!cells && !(pass.cells = cells = tl_pool_alloc(stage->ctx, &stage->scene->pool,
                                                            pass.value_count, sizeof *cells))) ||
            !place_pictures(stage, appearance, tile, at, tl_layer_content(layer, value).tile.flips,
                            &cells[value]))
            return false;
        take_in(stage->scene, &pass, &cells[value]);
    }
    return add_pass(stage, &pass);
}

/* Whatever reaches up or left into a cell comes from a later cell than what stands there. So a pass
 * for each offset, from the bottom right, draws the pictures in reading order. */
static bool add_in_order(tl_stage *stage, const tl_appearance *appearance, const tl_pass *bases)
{
    int side = 0;
    int down = 0;
    int up = 0;
    for (uint32_t value = 0; value < bases->value_count; value++) {
        const tl_tile *tile = bases->cells[value].tile;
        side = TL_MAX(side, tile ? tile->spill_x : 0);
        down = TL_MAX(down, tile ? tile->spill_y : 0);
        up = TL_MAX(up, tile ? tile->spill_y + (int)tl_rows_carried(tile) : 0);
    }
    for (int y = down; y >= -up; y--)
        for (int x = side; x >= -side; x--)
            if (!(x || y ? add_offset(stage, appearance, bases, (offset){x, y})
                         : add_pass(stage, bases)))
                return false;
    return true;
}

bool tl_stage_cells(tl_stage *stage, const tl_appearance *appearance, unsigned layer)
{
    const tl_scene_part *part = appearance->part;
    tl_pass pass = {TL_CELL_PASS, part, layer, .aligned = is_aligned(stage->scene, part)};
    tl_rect cells = cells_in_view(stage, appearance, 0);
    tl_rect near = cells_in_view(stage, appearance,
                                 part->tileset ? tl_tileset_reach(part->tileset, layer) : 0);
    tl_appearance lenient = *appearance; /* of codes that only lie near the view */
    lenient.tolerant |= memcmp(&cells, &near, sizeof near) != 0;
    return (near.height <= cells.height + 1 || tl_tlm_check_rows(stage->ctx, part->map, near)) &&
           (lenient.tolerant == appearance->tolerant ||
            tl_tileset_check_codes(stage->ctx, part->tileset, part->map, layer, cells)) &&
           find_values(stage, part->map, layer, near) && place_values(stage, &lenient, &pass) &&
           (!needs_rules(&pass) || make_ruled(stage, appearance, &pass)) &&
           add_in_order(stage, appearance, &pass);
}

static bool place_masks(tl_stage *stage, const tl_appearance *appearance, tl_pass *pass,
                        const tl_tile *tile)
{
    return !tile || !tile->code || tile->hard_edges ||
           place_edges(stage, appearance, pass, tile, 0, TL_OVERLAY_FRAMES);
}

bool tl_stage_transitions(tl_stage *stage, const tl_appearance *appearance)
{
    const tl_scene_part *part = appearance->part;
    tl_scene *scene = stage->scene;
    size_t count = TL_ITEMS(scene->passes, tl_pass);
    tl_pass *ground = count ? &TL_ITEM(scene->passes, tl_pass, count - 1) : NULL;
    if (ground && ground->kind == TL_RULED_PASS && ground->part == part && !ground->layer) {
        for (uint32_t value = 0; value < ground->value_count; value++)
            if (!place_masks(stage, appearance, ground, ground->cells[value].tile))
                return false;
        return true;
    }
    tl_pass pass = {TL_TRANSITION_PASS, part};
    if (!find_values(stage, part->ground, 0, cells_in_view(stage, appearance, 1)))
        return false;
    for (unsigned code = 1; code < TL_CODES; code++)
        if (TL_ITEM(stage->scratch, bool, code) &&
            !place_masks(stage, appearance, &pass, tl_tileset_tile(part->tileset, 0, code)))
            return false;
    pass.aligned = is_aligned(scene, part) && pass.origin.whole;
    pass.reach =
        tl_box_moved((tl_box){0, 0, part->projection.cell_width, part->projection.cell_height},
                     pass.origin.x, pass.origin.y);
    return !pass.origin.sprite || add_pass(stage, &pass);
}

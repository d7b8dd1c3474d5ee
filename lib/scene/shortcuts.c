/* What can be said of a whole scene without drawing it. */
#include "scene/looks.h"
#include "scene/pass.h"
#include "tileset/frames.h"

enum { MOST_LOOKS = 1 << 16 };

/* True if the pass has one cell for each block of the picture, and nothing beyond its cells. */
static bool tiles_picture(const tl_scene *scene, const tl_pass *pass)
{
    const tl_scene_part *part = pass->part;
    const tl_box cell = {0, 0, scene->block_width, scene->block_height};
    const tl_box all = {0, 0, scene->width, scene->height};
    tl_box cells = tl_cells_box(&part->projection, tl_map_bounds(part->map));
    cells = tl_box_shared(tl_box_moved(cells, part->x, part->y), part->clip);
    return pass->kind != TL_FREE_PASS && pass->aligned &&
           !memcmp(&pass->reach, &cell, sizeof cell) && !memcmp(&cells, &all, sizeof all);
}

/* Under a drawn edge lies the terrain beside it, but among its like a tile has only itself. */
static bool fills_its_cells(const tl_scene *scene, const tl_pass *pass, const tl_tile *tile)
{
    bool fills = true;
    for (size_t b = 0; tile->edges && b < tile->edges->count; b++) {
        const tl_autotile *block = &tile->edges->blocks[b];
        const tl_block_layout *layout = block->block.layout;
        for (uint32_t i = 0; i < block->frame_count; i++)
            fills &=
                (block->shaped[i].shape != layout->fill && layout->kind != TL_BY_SIDES) ||
                tl_scene_sprite(scene, pass->edges[tile->code][block->first_frame + i])->opaque;
    }
    return fills;
}

static bool covers_picture(const tl_scene *scene, const tl_pass *pass)
{
    bool ruled = pass->kind == TL_RULED_PASS && !pass->layer;
    bool covers = (pass->kind == TL_CELL_PASS || ruled) && tiles_picture(scene, pass);
    for (uint32_t value = 0; covers && value < pass->value_count; value++) {
        const tl_cell_art *art = &pass->cells[value];
        covers &= !ruled || !art->tile || fills_its_cells(scene, pass, art->tile);
        const tl_placed *all = art->varied ? art->variants : &art->placed;
        for (unsigned v = 0;
             pass->used[value] && v <= (art->varied ? art->varied->variant_count : 0); v++)
            covers &= all[v].whole && tl_scene_sprite(scene, all[v].sprite)->opaque;
    }
    return covers;
}

bool tl_scene_opaque(tl_context *ctx, const tl_scene *scene, bool *opaque)
{
    *opaque = true;
    for (size_t i = 0; i < TL_ITEMS(scene->passes, tl_pass); i++)
        if (covers_picture(scene, &TL_ITEM(scene->passes, tl_pass, i)))
            return true;
    TL_OWNED(tl_looks) looks = {scene};
    bool ok = true;
    for (uint32_t y = 0; ok && *opaque && y < scene->rows; y++) {
        if (looks.looks.count > MOST_LOOKS)
            tl_looks_forget(&looks);
        const uint32_t *row = tl_looks_row(ctx, &looks, 0, y, scene->columns);
        ok = row != NULL;
        for (uint32_t x = 0; ok && x < scene->columns; x++)
            *opaque &= TL_ITEM(looks.opaque, bool, row[x]);
    }
    return ok;
}

bool tl_scene_repeats(const tl_scene *scene, uint32_t first, uint32_t count)
{
    bool same = ((uint64_t)first + count) * scene->block_height <= scene->height;
    for (size_t i = 0; same && i < TL_ITEMS(scene->passes, tl_pass); i++) {
        const tl_pass *pass = &TL_ITEM(scene->passes, tl_pass, i);
        if (pass->varied || !tiles_picture(scene, pass))
            return false;
        const tl_scene_part *part = pass->part;
        const tl_map *map = part->map;
        tl_box corner = tl_box_moved(tl_cell_box(&part->projection, 0, 0), part->x, part->y);
        uint32_t border = pass->kind != TL_CELL_PASS;
        tl_rect rows = {(uint32_t)(-corner.left / scene->block_width),
                        (uint32_t)(-corner.top / scene->block_height) + first, scene->columns,
                        count};
        same = rows.y >= count + border && rows.y + count + border <= map->height;
        rows = tl_map_around(map, rows, border);
        size_t bytes = map->layers[pass->layer].cell_bytes;
        for (uint32_t y = rows.y; same && y < rows.y + rows.height; y++)
            same = !memcmp(tl_map_row(map, pass->layer, y) + rows.x * bytes,
                           tl_map_row(map, pass->layer, y - count) + rows.x * bytes,
                           rows.width * bytes);
    }
    return same;
}

/* Where Tiled draws the cells of an isometric map whose tiles have an odd side.
 *
 * Half of such a tile is no whole number of pixels. Tiled walks a layer in halves that are rounded
 * down, so every other line may land a pixel off. Which do depends on where the walk starts: at a
 * cell's top corner, less as much as the layer's tiles may stick out of their cells. */
#include "scene/pass.h"
#include <math.h>

/* From that corner. */
static tl_point start_of_walk(const tl_pass *pass)
{
    const tl_map *map = pass->part->map;
    double longest = 0;
    tl_point offset = {0};
    for (uint32_t value = 0; value < pass->value_count; value++) {
        const tl_art *art =
            tl_map_art(map, tl_layer_content(&map->layers[pass->layer], value).tile);
        if (!art || !pass->used[value])
            continue;
        if (art->render_size != TL_GRID_SIZE)
            longest = fmax(longest, TL_MAX(art->tile_width, art->tile_height));
        offset = (tl_point){fmax(offset.x, art->offset_x), fmax(offset.y, art->offset_y)};
    }
    return (tl_point){-fmax(offset.x + longest - map->tile_width, 0), -offset.y};
}

void tl_find_nudges(tl_pass *pass)
{
    const tl_projection *p = &pass->part->projection;
    bool odd_width = p->cell_width & 1;
    bool odd_height = p->cell_height & 1;
    if (p->grid.orientation != TL_ISOMETRIC || pass->part->tileset || !(odd_width || odd_height) ||
        tl_box_empty(pass->reach))
        return;
    tl_point cell = {(double)p->cell_width, (double)p->cell_height};
    tl_point start = start_of_walk(pass);
    double x = floor(start.y / cell.y + start.x / cell.x);
    double y = floor(start.y / cell.y - start.x / cell.x);
    /* Where the start lies in that cell, and on what line. */
    bool left = start.x < (x - y) * cell.x / 2;
    bool upper = (x + y + 2) * cell.y / 2 - start.y > floor(cell.y / 2);
    bool odd_line = fmod(x + y, 2) != 0;
    pass->nudges[0] = (tl_nudge){odd_width && odd_line && left, odd_height && upper};
    pass->nudges[1] = (tl_nudge){odd_width && (odd_line || left), false};
    pass->reach.right++;
    pass->reach.bottom++;
}

/* Each terrain over the one below it, for judging masks at a glance. */
#include "tileset/tileset.h"
#include <tileloom/render.h>

enum { PANEL_WIDTH = 16, PANEL_HEIGHT = 11 };

/* '#' is the terrain, '.' the one below it, and 'o' a third that meets both. */
/* clang-format off */
static const char pattern[PANEL_HEIGHT][PANEL_WIDTH + 1] = {
    "................",
    ".#######....#...",
    ".#.##..#...###..", /* a pond of one cell, and one of four */
    ".####..#..#####.", /* diagonals */
    ".#######...###..",
    ".#.....#....#...", /* a channel */
    ".#######.#......",
    "..........#..#..", /* cells that touch at a corner, and one alone */
    "..###oo..#......", /* three terrains meet */
    "..###oo.....###.",
    "................"};
/* clang-format on */

static size_t terrains_by_height(const tl_tileset *tileset, uint8_t order[TL_CODES])
{
    size_t count = 0;
    for (unsigned code = 1; code < TL_CODES; code++) {
        const tl_tile *tile = tileset->tiles[0][code];
        if (!tile)
            continue;
        size_t at = count++;
        for (; at && tileset->tiles[0][order[at - 1]]->height > tile->height; at--)
            order[at] = order[at - 1];
        order[at] = (uint8_t)code;
    }
    return count;
}

static void draw_panel(const tl_map *map, uint32_t left, uint32_t top, const uint8_t codes[3])
{
    for (uint32_t y = 0; y < PANEL_HEIGHT; y++)
        for (uint32_t x = 0; x < PANEL_WIDTH; x++)
            tl_map_row(map, 0, top + y)[left + x] = codes[pattern[y][x] == '.'   ? 0
                                                          : pattern[y][x] == '#' ? 1
                                                                                 : 2];
}

bool tl_render_contact_sheet(tl_context *ctx, tl_tileset *tileset, tl_output *out)
{
    uint8_t order[TL_CODES] = {0};
    size_t count = terrains_by_height(tileset, order);
    if (count < 2)
        return tl_fail(ctx, tl_in(tileset->path),
                       "a contact sheet shows terrains meeting; add a second ground tile");
    uint32_t panels = (uint32_t)count - 1;
    uint32_t columns = 1;
    while (columns * columns < panels)
        columns++;
    tl_map *map = tl_map_new(ctx, tileset->path, columns * PANEL_WIDTH,
                             tl_ceil_div(panels, columns) * PANEL_HEIGHT, 1);
    if (!map)
        return false;
    /* Panels are drawn one by one, so that none reaches into the next. */
    tl_image sheet;
    bool ok = tl_image_new(ctx, map->width * tileset->tile_width,
                           map->height * tileset->tile_height, &sheet);
    for (uint32_t i = 0; ok && i < panels; i++) {
        size_t below = i;
        while (below &&
               tileset->tiles[0][order[below]]->height == tileset->tiles[0][order[i + 1]]->height)
            below--;
        uint8_t codes[] = {order[below], order[i + 1],
                           order[i + 2 < count ? i + 2
                                 : below       ? below - 1
                                               : i + 1]};
        tl_render_options options = {.region = {i % columns * PANEL_WIDTH,
                                                i / columns * PANEL_HEIGHT, PANEL_WIDTH,
                                                PANEL_HEIGHT}};
        tl_image panel;
        memset(map->layers[0].cells, 0, tl_map_area(map));
        draw_panel(map, options.region.x, options.region.y, codes);
        ok = tl_render_image(ctx, map, tileset, &options, &panel);
        tl_image_paste(&sheet, &panel, options.region.x * tileset->tile_width,
                       options.region.y * tileset->tile_height);
        tl_image_free(&panel);
    }
    ok = ok && tl_image_write(ctx, &sheet, out);
    tl_image_free(&sheet);
    tl_map_free(map);
    return ok;
}

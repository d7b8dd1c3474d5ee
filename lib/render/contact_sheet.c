/* Each terrain over the one below it, for judging masks at a glance. */
#include "render/stream.h"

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

static int compare_heights(const void *first, const void *second)
{
    const tl_tile *a = *(const tl_tile *const *)first;
    const tl_tile *b = *(const tl_tile *const *)second;
    return TL_ORDER_THEN(a->height, b->height, a->code - b->code);
}

static bool list_terrains(tl_context *ctx, const tl_tileset *tileset, tl_buffer *terrains)
{
    for (uint32_t code = 1; code <= UINT16_MAX; code++) {
        const tl_tile *tile = tl_tileset_tile(tileset, 0, code);
        if (tile && !tl_buffer_add(ctx, terrains, &tile, sizeof(void *)))
            return false;
    }
    if (TL_ITEMS(*terrains, void *) < 2)
        return tl_fail(ctx, tl_in(tileset->path),
                       "a contact sheet shows terrains meeting; add a second ground tile");
    qsort(terrains->data, TL_ITEMS(*terrains, void *), sizeof(void *), compare_heights);
    return true;
}

static bool draw_panel(tl_context *ctx, tl_map *panel, const tl_tile *const *order, size_t count,
                       size_t i)
{
    size_t below = i - 1;
    while (below && order[below]->height == order[i]->height)
        below--;
    const tl_tile *third = order[i + 1 < count ? i + 1 : below ? below - 1 : i];
    for (uint32_t y = 0; y < PANEL_HEIGHT; y++) {
        for (uint32_t x = 0; x < PANEL_WIDTH; x++) {
            const tl_tile *tile = pattern[y][x] == '.'   ? order[below]
                                  : pattern[y][x] == '#' ? order[i]
                                                         : third;
            if (!tl_map_set(ctx, panel, 0, x, y, (tl_content){tile->code}))
                return false;
        }
    }
    return true;
}

/* Each panel is a map of a world, so that none reaches into the next. */
static bool add_panels(tl_context *ctx, tl_map *world, const tl_tileset *tileset,
                       const tl_buffer *terrains)
{
    uint32_t count = (uint32_t)TL_ITEMS(*terrains, void *);
    uint32_t columns = 1;
    while (columns * columns < count - 1)
        columns++;
    for (uint32_t i = 0; i + 1 < count; i++) {
        tl_world_part part = {tl_map_new(ctx, tileset->path, PANEL_WIDTH, PANEL_HEIGHT, 1),
                              (int32_t)(i % columns * PANEL_WIDTH * tileset->tile_width),
                              (int32_t)(i / columns * PANEL_HEIGHT * tileset->tile_height)};
        if (!part.map || !tl_map_add_part(ctx, world, part) ||
            !draw_panel(ctx, part.map, terrains->data, count, i + 1))
            return false;
    }
    return true;
}

bool tl_render_contact_sheet(tl_context *ctx, tl_tileset *tileset, tl_output *out)
{
    TL_OWNED(tl_buffer) terrains = {0};
    TL_OWNED(tl_view) view = {0};
    tl_png_source source = {0};
    tl_map *world = tl_map_new(ctx, tileset->path, 1, 1, 1);
    bool ok = world && list_terrains(ctx, tileset, &terrains) &&
              add_panels(ctx, world, tileset, &terrains) &&
              tl_view_open(ctx, &view, world, tileset, &(tl_render_options){0}, 0) &&
              tl_view_scale(ctx, &view) && tl_stream_start(ctx, &view, &source);
    source.level = TL_DEFLATE_PORTABLE;
    ok = ok && tl_png_write(ctx, &source, out);
    tl_stream_free(&source);
    tl_map_free(world);
    return ok;
}

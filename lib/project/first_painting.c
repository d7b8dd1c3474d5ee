/* A painting to start from, in the terrains' own colours. */
#include "image/pixels.h"
#include "project/terrains.h"
#include <math.h>

enum { ISLAND_WIDTH = 48, ISLAND_HEIGHT = 32, PANEL_WIDTH = 12, PANEL_HEIGHT = 9 };

/* An island that rises through the terrains. */
static bool draw_island(tl_context *ctx, const tl_color *colors, size_t count, tl_image *painting)
{
    if (!tl_image_new(ctx, ISLAND_WIDTH, ISLAND_HEIGHT, painting))
        return false;
    for (uint32_t y = 0; y < ISLAND_HEIGHT; y++) {
        for (uint32_t x = 0; x < ISLAND_WIDTH; x++) {
            double across = 2.0 * x / ISLAND_WIDTH - 1;
            double down = 2.0 * y / ISLAND_HEIGHT - 1;
            double rise = 1.02 - hypot(across, down) + 0.09 * sin(7 * across + 1) * cos(5 * down);
            *tl_image_at(painting, x, y) =
                colors[(size_t)(fmin(fmax(rise, 0), 0.999) * (double)count)];
        }
    }
    return true;
}

static void draw_panel(const tl_terrains *list, size_t block, const tl_image *panel)
{
    /* clang-format off */
    static const char patterns[2][PANEL_HEIGHT][PANEL_WIDTH + 1] = {
        {"............", "..#####.....", ".#######..#.", ".###.###....", ".##########.",
         "..#####...#.", "...##....##.", "...##...#...", "............"},
        {"............", ".#######..#.", ".#..#..#....", ".#..#..#..#.", ".#######..#.",
         ".#..#.....#.", ".#######.##.", "............", "............"}};
    /* clang-format on */
    const tl_block_use *use = &list->uses[block];
    const tl_terrain *around =
        use->against ? use->against : tl_backdrop_terrain(list, use->terrain);
    if (use->terrain->above)
        around = tl_backdrop_terrain(list, NULL);
    bool kit =
        TL_ITEM(list->sheets->blocks, tl_found_block, block).block.layout->kind == TL_BY_SIDES;
    for (uint32_t y = 0; y < PANEL_HEIGHT; y++) {
        for (uint32_t x = 0; x < PANEL_WIDTH; x++) {
            const tl_terrain *terrain = patterns[kit][y][x] == '#' ? use->terrain : around;
            *tl_image_at(panel, x, y) = terrain ? terrain->color : (tl_color){0};
        }
    }
}

/* Each block in its surroundings. */
static bool draw_panels(const tl_terrains *list, tl_image *painting)
{
    size_t blocks = TL_ITEMS(list->sheets->blocks, tl_found_block);
    uint32_t count = (uint32_t)blocks;
    for (size_t i = 0; i < blocks; i++)
        count -= tl_is_omitted(&list->uses[i]);
    uint32_t columns = (uint32_t)ceil(sqrt(count));
    uint32_t rows = tl_ceil_div(count, columns);
    tl_color pixels[PANEL_WIDTH * PANEL_HEIGHT];
    tl_image panel = {PANEL_WIDTH, PANEL_HEIGHT, pixels};
    if (!tl_image_new(list->ctx, columns * PANEL_WIDTH, rows * PANEL_HEIGHT, painting))
        return false;
    for (uint32_t i = 0, block = 0; i < columns * rows; i++, block++) {
        while (block < blocks && tl_is_omitted(&list->uses[block]))
            block++;
        block = block < blocks ? block : 0; /* spare panels start over */
        draw_panel(list, block, &panel);
        tl_image_paste(painting, &panel, (int64_t)(i % columns) * PANEL_WIDTH,
                       (int64_t)(i / columns) * PANEL_HEIGHT);
    }
    return true;
}

/* Terrains of much the same colour still need colours that a painter can tell apart. Of the 512
 * that are tried, each earlier one rules out at most one. */
static tl_color apart_from(const tl_color *earlier, size_t count, tl_color wish)
{
    for (unsigned n = 0;; n++) {
        tl_color c = {(uint8_t)(wish.r ^ (n >> 6 & 7) << 5), (uint8_t)(wish.g ^ (n & 7) << 5),
                      (uint8_t)(wish.b ^ (n >> 3 & 7) << 5), 255};
        size_t other = 0;
        while (other < count && tl_color_distance(c, earlier[other]) >= 16)
            other++;
        if (other == count)
            return c;
    }
}

bool tl_draw_first_painting(const tl_terrains *list, tl_painting_colors *palette,
                            tl_image *painting)
{
    tl_color *colors = palette->colors;
    palette->main_count = palette->count = list->count;
    for (size_t i = 0; i < list->count; i++) {
        tl_color *own = &list->terrains[i].color;
        *own = colors[i] = apart_from(colors, i, *own);
        palette->stands_for[i] = (uint8_t)i;
    }
    return list->sheets ? draw_panels(list, painting)
                        : draw_island(list->ctx, colors, list->count, painting);
}

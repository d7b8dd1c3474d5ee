/* Streams a picture's rows into the mean colour of each cell. */
#include "terrain/tint.h"
#include "image/decoder.h"

/* How much light a cell's pixels take away, in 255ths of a level. Transparent ones take none. */
typedef struct {
    uint64_t r, g, b;
} shade;

static void add_row(const tl_color *row, const tl_rect *columns, uint32_t cells, shade *shades)
{
    for (uint32_t x = 0; x < cells; x++) {
        uint32_t r = 0; /* 65536 pixels still fit */
        uint32_t g = 0;
        uint32_t b = 0;
        const tl_color *first = row + columns[x].x;
        for (const tl_color *c = first; c < first + columns[x].width; c++) {
            r += (255U - c->r) * c->a;
            g += (255U - c->g) * c->a;
            b += (255U - c->b) * c->a;
        }
        shades[x] = (shade){shades[x].r + r, shades[x].g + g, shades[x].b + b};
    }
}

static uint8_t mean_light(uint64_t taken, uint64_t pixels)
{
    uint64_t level = 255 * TL_MAX(pixels, 1);
    return (uint8_t)((255 * level - taken + level / 2) / level);
}

static bool tint_rows(tl_context *ctx, tl_pool *pool, tl_decoder *decoder,
                      const tl_paint_axis axes[2], tl_map *map)
{
    tl_color *row = tl_pool_alloc(ctx, pool, axes[0].pixels, sizeof *row);
    tl_rect *columns = tl_pool_alloc(ctx, pool, map->width, sizeof *columns);
    shade *shades = tl_pool_alloc(ctx, pool, map->width, sizeof *shades);
    if (!row || !columns || !shades || !tl_map_tint(ctx, map))
        return false;
    for (uint32_t x = 0; x < map->width; x++) {
        columns[x].x = tl_first_pixel(axes[0], x);
        columns[x].width = tl_end_pixel(axes[0], x) - columns[x].x;
    }
    for (uint32_t y = 0, next = 0; y < map->height; y++) {
        uint32_t top = tl_first_pixel(axes[1], y);
        uint32_t bottom = tl_end_pixel(axes[1], y);
        if (top == next) /* or else the one row serves again */
            memset(shades, 0, map->width * sizeof *shades);
        for (; next < bottom; next++) {
            if (!tl_decoder_row(decoder, row))
                return false;
            add_row(row, columns, map->width, shades);
        }
        for (uint32_t x = 0; x < map->width; x++) {
            uint64_t pixels = (uint64_t)columns[x].width * (bottom - top);
            map->tint[(size_t)y * map->width + x] =
                (tl_color){mean_light(shades[x].r, pixels), mean_light(shades[x].g, pixels),
                           mean_light(shades[x].b, pixels), 255};
        }
    }
    return true;
}

bool tl_paint_tint(tl_context *ctx, const char *path, const tl_paint_axis painting[2], tl_map *map)
{
    TL_OWNED(tl_input) input = {0};
    if (!tl_input_open(ctx, path, &input))
        return false;
    uint32_t width = 0;
    uint32_t height = 0;
    tl_decoder *decoder = tl_decoder_open(ctx, &input, &width, &height);
    const tl_paint_axis stretched[] = {{width, map->width, width}, {height, map->height, height}};
    bool alike = width == painting[0].pixels && height == painting[1].pixels;
    TL_OWNED(tl_pool) pool = {0};
    bool ok = decoder && tint_rows(ctx, &pool, decoder, alike ? painting : stretched, map);
    tl_decoder_close(decoder);
    return ok;
}

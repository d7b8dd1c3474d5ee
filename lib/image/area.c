/* Means and summed-area tables of small pictures. */
#include "image/area.h"

static inline tl_light light_of(const tl_color *pixel)
{
    uint32_t word = tl_pixel_get(pixel);
    tl_sum channels = {(int32_t)(word & 255), (int32_t)(word >> 8 & 255),
                       (int32_t)(word >> 16 & 255), 255};
    return __builtin_convertvector(channels, tl_light) * (float)(word >> 24);
}

/* How much of pixel `at` lies in `field`, in units of 1 / fields of a pixel. */
static inline float overlap(uint32_t at, uint32_t pixels, uint32_t field, uint32_t fields)
{
    uint32_t start = TL_MAX(at * fields, field * pixels);
    uint32_t end = TL_MIN((at + 1) * fields, (field + 1) * pixels);
    return (float)(end - start);
}

TL_VECTORIZED static void add_row(tl_light *restrict sums, const tl_color *restrict row,
                                  uint32_t count, float weight)
{
    for (uint32_t x = 0; x < count; x++)
        sums[x] += light_of(&row[x]) * weight;
}

/* For opaque pixels in whole fields. A channel's sum over one field fits 16 bits, so a pixel's four
 * add up in one word. */
TL_VECTORIZED static void whole_means(const tl_image *image, tl_area_grid grid, tl_light *means)
{
    typedef uint16_t channels __attribute__((vector_size(8)));
    uint16_t sums[TL_MAX_TILE_SIDE * 4];
    size_t bytes = (size_t)image->width * 4;
    size_t across = image->width / grid.columns;
    size_t down = image->height / grid.rows;
    float scale = 255.0F / (float)(across * down);
    const uint8_t *from = (const uint8_t *)image->pixels;
    for (uint32_t row = 0; row < grid.rows; row++) {
        for (size_t i = 0; i < bytes; i++)
            sums[i] = from[i];
        for (size_t y = 1; y < down; y++)
            for (size_t i = 0; i < bytes; i++)
                sums[i] = (uint16_t)(sums[i] + from[y * bytes + i]);
        from += down * bytes;
        for (size_t x = 0; x < image->width;) {
            channels total = {0};
            for (size_t end = x + across; x < end; x++) {
                channels pixel;
                memcpy(&pixel, sums + 4 * x, sizeof pixel);
                total += pixel;
            }
            *means++ =
                __builtin_convertvector(__builtin_convertvector(total, tl_sum), tl_light) * scale;
        }
    }
}

void tl_area_means(const tl_image *image, bool opaque, tl_area_grid grid, tl_light *means)
{
    if (opaque && image->width % grid.columns == 0 && image->height % grid.rows == 0 &&
        tl_image_area(image) <= (size_t)grid.columns * grid.rows * (UINT16_MAX / 255)) {
        whole_means(image, grid, means);
        return;
    }
    tl_light sums[TL_MAX_TILE_SIDE];
    uint32_t width = image->width;
    uint32_t height = image->height;
    float scale = 1.0F / (float)tl_image_area(image);
    for (uint32_t row = 0; row < grid.rows; row++) {
        memset(sums, 0, width * sizeof *sums);
        for (uint32_t y = row * height / grid.rows; y * grid.rows < (row + 1) * height; y++)
            add_row(sums, tl_image_at(image, 0, y), width, overlap(y, height, row, grid.rows));
        uint32_t x = 0;
        for (uint32_t column = 0; column < grid.columns; column++) {
            tl_light total = {0};
            x -= x * grid.columns > column * width;
            for (; x * grid.columns < (column + 1) * width; x++)
                total += sums[x] * overlap(x, width, column, grid.columns);
            *means++ = total * scale;
        }
    }
}

void tl_area_table(const tl_light *means, tl_area_grid grid, tl_sum *table)
{
    size_t stride = (size_t)grid.columns + 1;
    float scale = TL_AREA_WHOLE / (255.0F * 255.0F) / (float)(grid.columns * grid.rows);
    memset(table, 0, stride * sizeof *table);
    for (uint32_t row = 0; row < grid.rows; row++, table += stride) {
        tl_sum left = {0};
        table[stride] = left;
        for (uint32_t column = 1; column <= grid.columns; column++) {
            left += __builtin_convertvector(*means++ * scale + 0.5F, tl_sum);
            table[stride + column] = table[column] + left;
        }
    }
}

void tl_light_to_pixels(uint8_t *to, const tl_light *light, size_t count, float scale,
                        unsigned channels)
{
    const tl_sum most = {255, 255, 255, 255};
    for (size_t i = 0; i < count; i++, to += channels) {
        float alpha = light[i][3] * scale * (1.0F / 255) + 0.5F;
        tl_sum color = {0};
        if (alpha >= 1)
            color = __builtin_convertvector(light[i] * (255 / light[i][3]) + 0.5F, tl_sum);
        color[3] = (int32_t)alpha;
        color = ((color & (color > 0)) | (color > most)) & most; /* clamps to 0..255 */
        for (unsigned c = 0; c < 3; c++)
            to[c] = (uint8_t)color[c];
        if (channels == 4)
            to[3] = (uint8_t)color[3];
    }
}

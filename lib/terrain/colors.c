/* A painting's colours: how many there are, and which match no rule. */
#include "terrain/match.h"

bool tl_tally_color(tl_context *ctx, tl_color_tally *tally, tl_color_count seen)
{
    uint32_t number = 0;
    if (!tl_intern_add(ctx, &tally->colors, &seen.color, &number))
        return false;
    if (number == tally->counts.size / sizeof seen)
        return tl_buffer_add(ctx, &tally->counts, &seen, sizeof seen);
    ((tl_color_count *)tally->counts.data)[number].count += seen.count;
    return true;
}

static int compare_counts(const void *a, const void *b)
{
    const tl_color_count *first = a;
    const tl_color_count *second = b;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    return memcmp(&first->color, &second->color, sizeof first->color);
}

tl_color_count *tl_tally_sorted(tl_color_tally *tally, size_t *count)
{
    *count = TL_ITEMS(tally->counts, tl_color_count);
    if (*count)
        qsort(tally->counts.data, *count, sizeof(tl_color_count), compare_counts);
    return tally->counts.data;
}

tl_color_count *tl_count_colors(tl_context *ctx, const tl_image *painting, size_t *count)
{
    tl_color_tally tally = {.colors.key_size = sizeof(tl_color)};
    const tl_color *pixels = painting->pixels;
    size_t area = tl_image_area(painting);
    bool ok = tl_buffer_grow(ctx, &tally.counts, 0);
    for (size_t i = 0, end = 1; ok && i < area; i = end++) {
        while (end < area && tl_pixel_get(&pixels[end]) == tl_pixel_get(&pixels[i]))
            end++;
        tl_color_count run = {{0},
                              (uint32_t)(end - i),
                              (uint32_t)(i % painting->width),
                              (uint32_t)(i / painting->width)};
        if (pixels[i].a >= 128)
            run.color = (tl_color){pixels[i].r, pixels[i].g, pixels[i].b, 255};
        ok = tl_tally_color(ctx, &tally, run);
    }
    tl_intern_free(&tally.colors);
    if (!ok)
        tl_buffer_free(&tally.counts);
    return tl_tally_sorted(&tally, count);
}

/* Only the strays have no green. */
static void frame_strays(const tl_image *marked, tl_rect block)
{
    bool any = false;
    for (uint32_t y = 0; y < block.height; y++)
        for (uint32_t x = 0; x < block.width; x++)
            any |= !tl_image_at(marked, block.x + x, block.y + y)->g;
    uint32_t line = block.width / 10 + 1;
    for (uint32_t y = 0; any && y < block.height; y++) {
        for (uint32_t x = 0; x < block.width; x++) {
            tl_color *pixel = tl_image_at(marked, block.x + x, block.y + y);
            if (pixel->g &&
                (x < line || y < line || x + line >= block.width || y + line >= block.height))
                *pixel = (tl_color){200, 30, 30, 255};
        }
    }
}

bool tl_paint_mark_unmatched(tl_context *ctx, const tl_image *painting, const tl_paint_rules *rules,
                             tl_image *marked)
{
    const tl_color magenta = {255, 0, 255, 255};
    uint32_t width = painting->width;
    uint32_t height = painting->height;
    size_t area = tl_image_area(painting);
    if (!tl_image_new(ctx, width, height, marked))
        return false;
    tl_matcher matcher = {rules, 0, rules->sections[0].tolerance};
    const tl_paint_rule *rule = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < area; i++) {
        tl_color c = painting->pixels[i];
        if (!i || tl_pixel_get(&c) != tl_pixel_get(&painting->pixels[i - 1]))
            ok = tl_match(ctx, &matcher, c, &rule);
        tl_color pale = {(uint8_t)(170 + c.r / 3), (uint8_t)(170 + c.g / 3),
                         (uint8_t)(170 + c.b / 3), c.a};
        marked->pixels[i] = c.a >= 128 && !rule ? magenta : pale;
    }
    tl_matcher_free(&matcher);
    if (!ok) {
        tl_image_free(marked);
        return false;
    }
    /* One pixel is lost in a large painting, so each block that has any is framed. */
    uint32_t block = TL_MAX(width, height) / 64;
    for (uint32_t top = 0; block >= 4 && top < height; top += block)
        for (uint32_t left = 0; left < width; left += block)
            frame_strays(marked, (tl_rect){left, top, TL_MIN(block, width - left),
                                           TL_MIN(block, height - top)});
    return true;
}

/* A painting's colours: which rule each matches, and how many there are. */
#include "terrain/rules.h"

/* Lower is better: whole colours that are equal, then the narrowest range that holds the red,
 * then the nearest rule, whole colours first, and last the lowest code. */
static uint32_t rank_of(const tl_rule *rule, tl_color color, uint8_t code, int *distance)
{
    int outside = TL_MAX(rule->low - color.r, color.r - rule->high);
    *distance = rule->whole ? tl_color_distance(rule->color, color) : TL_MAX(outside, 0);
    uint32_t breadth = *distance ? 0 : (uint32_t)(rule->high - rule->low);
    return (uint32_t)*distance << 17 | (uint32_t)!rule->whole << 16 | breadth << 8 | code;
}

const tl_rule *tl_match_rule(const tl_paint_rules *rules, unsigned layer, tl_color color,
                             int tolerance)
{
    const tl_buffer *list = &rules->sections[layer].rules;
    const tl_rule *best = NULL;
    uint32_t best_rank = UINT32_MAX;
    for (size_t i = 0; i < list->size / sizeof *best; i++) {
        const tl_rule *rule = (const tl_rule *)list->data + i;
        int distance = 0;
        uint32_t rank =
            rank_of(rule, color, tl_outcome_of(rules, rule->outcomes[layer])->vote, &distance);
        if (distance <= tolerance && rank < best_rank) {
            best_rank = rank;
            best = rule;
        }
    }
    return best;
}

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
    bool stray = false;
    for (size_t i = 0; i < area; i++) {
        tl_color c = painting->pixels[i];
        if (!i || tl_pixel_get(&c) != tl_pixel_get(&painting->pixels[i - 1]))
            stray = c.a >= 128 && !tl_match_rule(rules, 0, c, rules->sections[0].tolerance);
        tl_color pale = {(uint8_t)(170 + c.r / 3), (uint8_t)(170 + c.g / 3),
                         (uint8_t)(170 + c.b / 3), c.a};
        marked->pixels[i] = stray ? magenta : pale;
    }
    /* One pixel is lost in a large painting, so each block that has any is framed. */
    uint32_t block = TL_MAX(width, height) / 64;
    for (uint32_t top = 0; block >= 4 && top < height; top += block)
        for (uint32_t left = 0; left < width; left += block)
            frame_strays(marked, (tl_rect){left, top, TL_MIN(block, width - left),
                                           TL_MIN(block, height - top)});
    return true;
}

/* Finding the main colours of a painting. */
#include "project/palette.h"

enum {
    MOST_MAIN_COLORS = 32,
    SAME_PAINT = 8,   /* colours this close are one, but for noise */
    OTHER_PAINT = 24, /* and this far apart they are two */
    MOST_EDGE_COLORS_TRIED = 8192
};

/* For a pixel: the main colour of the nearest pixel that has one. */
typedef struct {
    uint8_t steps, main;
} nearby;

/* True if `c` lies close to the line from `a` to `b`, as a soft brush's edge between them does. */
static bool is_blend(tl_color c, tl_color a, tl_color b)
{
    int along = (c.r - a.r) * (b.r - a.r) + (c.g - a.g) * (b.g - a.g) + (c.b - a.b) * (b.b - a.b);
    int length = (b.r - a.r) * (b.r - a.r) + (b.g - a.g) * (b.g - a.g) + (b.b - a.b) * (b.b - a.b);
    if (along <= 0 || along >= length)
        return false;
    tl_color nearest = {(uint8_t)(a.r + (b.r - a.r) * along / length),
                        (uint8_t)(a.g + (b.g - a.g) * along / length),
                        (uint8_t)(a.b + (b.b - a.b) * along / length), 255};
    return tl_color_distance(c, nearest) <= 10;
}

static bool is_flat(const tl_image *painting, uint32_t x, uint32_t y, int tolerance)
{
    uint32_t reach = 1 + TL_MAX(painting->width, painting->height) / 256;
    const uint32_t around[4][2] = {{x - reach, y}, {x + reach, y}, {x, y - reach}, {x, y + reach}};
    for (size_t i = 0; i < 4; i++)
        if (around[i][0] < painting->width && around[i][1] < painting->height &&
            tl_color_distance(*tl_image_at(painting, x, y),
                              *tl_image_at(painting, around[i][0], around[i][1])) > tolerance)
            return false;
    return true;
}

static size_t nearest_entry(const tl_painting_colors *palette, size_t count, tl_color color,
                            int *distance)
{
    size_t nearest = 0;
    *distance = 256;
    for (size_t i = 0; i < count; i++) {
        int apart = tl_color_distance(color, palette->colors[i]);
        nearest = apart < *distance ? i : nearest;
        *distance = TL_MIN(apart, *distance);
    }
    return nearest;
}

static void add_entry(tl_painting_colors *palette, tl_color color, size_t stands_for)
{
    palette->colors[palette->count] = (tl_color){color.r, color.g, color.b, 255};
    palette->stands_for[palette->count++] = (uint8_t)stands_for;
}

static bool is_main_color(const tl_painting_colors *palette, tl_color_count candidate,
                          uint32_t commonest)
{
    for (size_t i = 0; i < palette->count; i++) {
        if (tl_color_distance(candidate.color, palette->colors[i]) <= OTHER_PAINT)
            return false;
        for (size_t j = 0; j < i && candidate.count < commonest / 50; j++)
            if (is_blend(candidate.color, palette->colors[i], palette->colors[j]))
                return false;
    }
    return candidate.count >= commonest / 2000;
}

/* A brush leaves its own colour in flat areas. Those are gathered in `copy`, which starts blank. */
static bool find_main_colors(tl_context *ctx, const tl_image *painting, const tl_image *copy,
                             tl_painting_colors *palette)
{
    for (uint32_t y = 0; y < painting->height; y++)
        for (uint32_t x = 0; x < painting->width; x++)
            if (is_flat(painting, x, y, 1))
                *tl_image_at(copy, x, y) = *tl_image_at(painting, x, y);
    size_t count = 0;
    bool any_flat = !tl_all_transparent(copy->pixels, tl_image_area(copy));
    TL_FREED tl_color_count *counts = tl_count_colors(ctx, any_flat ? copy : painting, &count);
    uint32_t commonest = 0;
    for (size_t i = 0; counts && i < count && palette->count < MOST_MAIN_COLORS; i++) {
        if (!counts[i].color.a)
            continue;
        commonest = TL_MAX(commonest, counts[i].count);
        if (is_main_color(palette, counts[i], commonest))
            add_entry(palette, counts[i].color, palette->count);
    }
    return counts;
}

static void take_if_nearer(nearby *own, nearby other)
{
    if (other.steps + 1 < own->steps)
        *own = (nearby){(uint8_t)(other.steps + 1), other.main};
}

static nearby own_paint(const tl_image *painting, const tl_painting_colors *palette, uint32_t x,
                        uint32_t y)
{
    tl_color color = *tl_image_at(painting, x, y);
    int distance = 0;
    size_t main = nearest_entry(palette, palette->main_count, color, &distance);
    /* A thin soft stroke never reaches its colour, but it levels off close to it. */
    bool painted = distance <= SAME_PAINT ||
                   (distance <= 2 * OTHER_PAINT && is_flat(painting, x, y, SAME_PAINT / 2));
    return (nearby){painted && color.a >= 128 ? 0 : UINT8_MAX, (uint8_t)main};
}

static void find_nearby(const tl_image *painting, const tl_painting_colors *palette, nearby *near)
{
    uint32_t width = painting->width;
    for (uint32_t y = 0; y < painting->height; y++) {
        for (uint32_t x = 0; x < width; x++, near++) {
            *near = own_paint(painting, palette, x, y);
            if (x)
                take_if_nearer(near, near[-1]);
            if (y)
                take_if_nearer(near, *(near - width));
        }
    }
    for (uint32_t y = painting->height; y--;) {
        for (uint32_t x = width; x--;) {
            near--;
            if (x + 1 < width)
                take_if_nearer(near, near[1]);
            if (y + 1 < painting->height)
                take_if_nearer(near, near[width]);
        }
    }
}

/* Each count is of a colour that lies beside the main colour in its alpha. A colour that is nearest
 * to an entry which it hardly ever lies beside gets an entry of its own. */
static void add_edge_colors(tl_painting_colors *palette, const tl_color_count *counts, size_t count)
{
    for (size_t before = 0; before != palette->count;) {
        before = palette->count;
        for (size_t i = 0; i < count && palette->count < TL_CODES; i++) {
            int distance = 0;
            size_t taken_for = palette->stands_for[nearest_entry(palette, palette->count,
                                                                 counts[i].color, &distance)];
            bool wrong = distance > 2;
            for (size_t k = 0; wrong && k < count; k++)
                wrong = counts[k].color.a != taken_for || counts[k].count < counts[i].count / 4 ||
                        tl_color_distance(counts[k].color, counts[i].color) > 2;
            if (wrong)
                add_entry(palette, counts[i].color, counts[i].color.a);
        }
    }
}

static bool find_edge_colors(tl_context *ctx, const tl_image *painting, tl_painting_colors *palette)
{
    tl_color_tally tally = {.colors.key_size = sizeof(tl_color)};
    TL_FREED nearby *near = tl_alloc(ctx, tl_image_area(painting), sizeof *near);
    bool ok = near;
    if (ok)
        find_nearby(painting, palette, near);
    for (size_t i = 0; ok && i < tl_image_area(painting); i++) {
        tl_color c = painting->pixels[i];
        if (near[i].steps && near[i].steps < UINT8_MAX && c.a >= 128)
            ok = tl_tally_color(ctx, &tally, (tl_color_count){{c.r, c.g, c.b, near[i].main}, 1});
    }
    size_t count = 0;
    const tl_color_count *counts = tl_tally_sorted(&tally, &count);
    count = TL_MIN(count, MOST_EDGE_COLORS_TRIED);
    while (count && counts[count - 1].count < counts[0].count / 50)
        count--;
    add_edge_colors(palette, counts, count);
    tl_intern_free(&tally.colors);
    tl_buffer_free(&tally.counts);
    return ok;
}

bool tl_find_palette(tl_context *ctx, const tl_image *painting, tl_painting_colors *palette)
{
    size_t count = 0;
    tl_color_count *counts = tl_count_colors(ctx, painting, &count);
    *palette = (tl_painting_colors){0};
    if (!counts)
        return false;
    /* With few colours the brush was hard, and every one was meant. */
    for (size_t i = 0; count <= MOST_MAIN_COLORS && i < count; i++)
        if (counts[i].color.a)
            add_entry(palette, counts[i].color, palette->count);
    free(counts);
    tl_image copy = {0};
    bool soft = count > MOST_MAIN_COLORS;
    bool ok = !soft || (tl_image_new(ctx, painting->width, painting->height, &copy) &&
                        find_main_colors(ctx, painting, &copy, palette));
    tl_image_free(&copy);
    palette->main_count = palette->count;
    return ok && (!soft || find_edge_colors(ctx, painting, palette));
}

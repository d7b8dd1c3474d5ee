/* Drawn edges, overhang and animation, through the renderer. test_layouts.c holds the layouts to
 * their published tables; here they only say which tile of a sheet has a shape. */
#include "support.h"

#include "image/pixels.h"
#include "tileset/layout.h"
#include <stdio.h>

/* Odd, so that a quarter in the wrong place shows. */
enum { WIDTH = 5, HEIGHT = 7, SIDE = 48, PLAIN = 1, DRAWN = 300, OTHER = 2 };

static tl_context ctx;
static tl_image sheet, plain, other;

static const int steps[8][2] = {{0, -1}, {1, -1}, {1, 0},  {1, 1},
                                {0, 1},  {-1, 1}, {-1, 0}, {-1, -1}};

/* Each pixel of the sheet is opaque or clear. */
static int make_pictures(void **state)
{
    uint32_t seed = 1;
    if (enter_scratch(state))
        return -1;
    write_noise("sheet.png", 40 * WIDTH, 16 * HEIGHT, &seed, true);
    write_noise("plain.png", WIDTH, HEIGHT, &seed, true);
    write_noise("other.png", WIDTH, HEIGHT, &seed, true);
    must(&ctx, tl_image_load(&ctx, "sheet.png", &sheet) &&
                   tl_image_load(&ctx, "plain.png", &plain) &&
                   tl_image_load(&ctx, "other.png", &other));
    for (size_t i = 0; i < tl_image_area(&sheet); i++)
        if (!draw(&seed, 4))
            sheet.pixels[i] = (tl_color){0};
    must(&ctx, tl_image_save(&ctx, &sheet, "sheet.png"));
    return 0;
}

static int drop_pictures(void **state)
{
    tl_image_free(&sheet);
    tl_image_free(&plain);
    tl_image_free(&other);
    return leave_scratch(state);
}

static tl_tileset *load(const char *format, ...) TL_PRINTF(1, 2);

static tl_tileset *load(const char *format, ...)
{
    char text[2048] = "[TileMap]\nTileWidth = 5\nTileHeight = 7\n";
    va_list args;
    va_start(args, format);
    vsnprintf(text + strlen(text), sizeof text - strlen(text), format, args);
    va_end(args);
    write_text("tileset.ini", text);
    tl_tileset *tileset = tl_tileset_load(&ctx, "tileset.ini", NULL);
    must(&ctx, tileset);
    return tileset;
}

/* Frees the tileset. */
static tl_image drawn(const tl_map *map, tl_tileset *tileset, tl_render_options options)
{
    tl_image image;
    must(&ctx, tl_render_image(&ctx, map, tileset, &options, &image));
    tl_tileset_free(tileset);
    return image;
}

static void expect_same(tl_image a, tl_image b)
{
    assert_int_equal(tl_image_area(&a), tl_image_area(&b));
    assert_memory_equal(a.pixels, b.pixels, tl_image_area(&a) * sizeof *a.pixels);
    tl_image_free(&a);
    tl_image_free(&b);
}

static void set(tl_map *map, unsigned layer, int x, int y, uint32_t code)
{
    must(&ctx, tl_map_set(&ctx, map, layer, x, y, (tl_content){code}));
}

/* A cell of `inner` with each of the 256 neighbourhoods, on a ground of PLAIN. */
static tl_map *all_neighbourhoods(unsigned layer, uint32_t inner)
{
    tl_map *map = tl_map_new(&ctx, "map", SIDE, SIDE, 2);
    must(&ctx, map);
    memset(map->layers[0].cells, PLAIN, (size_t)SIDE * SIDE);
    for (int around = 0; around < 256; around++) {
        set(map, layer, around % 16 * 3 + 1, around / 16 * 3 + 1, inner);
        for (int d = 0; d < 8; d++)
            if (around >> d & 1)
                set(map, layer, around % 16 * 3 + 1 + steps[d][0],
                    around / 16 * 3 + 1 + steps[d][1], inner);
    }
    return map;
}

static uint32_t code_at(const tl_map *map, unsigned layer, int x, int y)
{
    return tl_map_get(map, layer, TL_MIN(TL_MAX(x, 0), SIDE - 1), TL_MIN(TL_MAX(y, 0), SIDE - 1))
        .code;
}

static tl_color sheet_pixel(const tl_layout_tile *tile, int column, int x, int y)
{
    return *tl_image_at(&sheet, (column + tile->column) * WIDTH + x, (1 + tile->row) * HEIGHT + y);
}

static tl_color over(tl_color under, tl_color above)
{
    return above.a ? above : under;
}

/* True if `got` is what the block at `column`,1 may draw over `under` at the pixel x,y. */
static bool block_gives(const tl_map *map, unsigned layer, const tl_block_layout *layout,
                        int column, int x, int y, tl_color under, tl_color got)
{
    bool corners = layout->kind == TL_BY_CORNERS;
    x += corners ? WIDTH / 2 : 0;
    y += corners ? HEIGHT / 2 : 0;
    int cx = x / WIDTH;
    int cy = y / HEIGHT;
    unsigned bits = 0;
    unsigned off_map = 0;
    for (int i = 0; corners && i < 4; i++)
        bits |= (code_at(map, layer, cx - 1 + i % 2, cy - 1 + i / 2) == DRAWN) << i;
    for (int d = 0; !corners && d < 8; d++) {
        off_map |= ((unsigned)(cx + steps[d][0]) >= SIDE || (unsigned)(cy + steps[d][1]) >= SIDE)
                   << d;
        bits |= (code_at(map, layer, cx + steps[d][0], cy + steps[d][1]) == DRAWN) << d;
    }
    /* Among its like on the ground, a tile has nothing beside it to show through. */
    under = !layer && bits == (corners ? 15 : 255) && (corners || code_at(map, 0, cx, cy) == DRAWN)
                ? (tl_color){0}
                : under;
    bits &= layout->kind == TL_BY_SIDES ? ~off_map : 255;
    if (corners ? !bits : code_at(map, layer, cx, cy) != DRAWN)
        return !memcmp(&got, &under, sizeof got);
    int quarter = (x % WIDTH >= WIDTH / 2) + 2 * (y % HEIGHT >= HEIGHT / 2);
    const tl_layout_tile *usual =
        tl_layout_quarter(layout, tl_shape_of(layout->kind, bits), quarter);
    bool gives = false;
    for (const tl_layout_tile *t = usual;
         t < layout->tiles + layout->count && t->shape == usual->shape; t++) {
        tl_color art = sheet_pixel(t, column, x % WIDTH, y % HEIGHT);
        tl_color expected = over(under, art);
        gives |= !memcmp(&got, &expected, sizeof got);
    }
    return gives;
}

static void every_layout_draws_all_neighbourhoods_on_the_ground_and_above(void **state)
{
    (void)state;
    tl_pool pool = {0};
    tl_block_layout *known = NULL;
    for (unsigned layer = 0; layer < 2; layer++) {
        tl_map *map = all_neighbourhoods(layer, DRAWN);
        for (const char *const *name = tl_built_in_layouts(); *name; name++) {
            const tl_block_layout *layout = tl_layout_find(&ctx, &pool, &known, *name, tl_in(NULL));
            tl_tileset *tileset =
                load("[Tile a]\nCode = 1\nImage = plain.png\n[Tile b]\nCode = 300\n"
                     "Layer = %u\nAutotile = sheet.png @2,1 %s\n",
                     layer + 1, *name);
            tl_image image = drawn(map, tileset, (tl_render_options){0});
            for (uint32_t y = 0; y < image.height; y++)
                for (uint32_t x = 0; x < image.width; x++)
                    if (!block_gives(map, layer, layout, 2, (int)x, (int)y,
                                     *tl_image_at(&plain, x % WIDTH, y % HEIGHT),
                                     *tl_image_at(&image, x, y)))
                        fail_msg("%s on layer %u is wrong at the pixel %u,%u", *name, layer + 1, x,
                                 y);
            tl_image_free(&image);
        }
        tl_map_free(map);
    }
    tl_pool_free(&pool);
}

/* The map's left half is PLAIN and its right half OTHER, so each quarter has one terrain beside it.
 */
static void against_chooses_a_block_and_a_backdrop_for_each_quarter(void **state)
{
    (void)state;
    tl_pool pool = {0};
    tl_block_layout *known = NULL;
    const tl_block_layout *layout = tl_layout_find(&ctx, &pool, &known, "blob47", tl_in(NULL));
    tl_map *map = tl_map_new(&ctx, "map", SIDE, SIDE, 1);
    for (int i = 0; i < SIDE * SIDE; i++)
        set(map, 0, i % SIDE, i / SIDE, i % SIDE < 9 ? PLAIN : i % SIDE > 9 ? OTHER : DRAWN);
    tl_image image = drawn(map,
                           load("[Tile a]\nCode = 1\nImage = plain.png\n[Tile b]\nCode = 300\n"
                                "Autotile = sheet.png @2,1 blob47 against a\n"
                                "Autotile = sheet.png @20,1 blob47\n"
                                "[Tile c]\nCode = 2\nImage = other.png\n"),
                           (tl_render_options){0});
    for (uint32_t i = 0; i < tl_image_area(&image); i++) {
        uint32_t x = i % image.width;
        uint32_t y = i / image.width;
        bool left = x < 9 * WIDTH + WIDTH / 2;
        assert_true(block_gives(map, 0, layout, left ? 2 : 20, x, y,
                                *tl_image_at(left ? &plain : &other, x % WIDTH, y % HEIGHT),
                                image.pixels[i]));
    }
    tl_image_free(&image);
    tl_map_free(map);
    tl_pool_free(&pool);
}

static tl_map *random_ground(uint32_t seed, const uint32_t *codes, uint32_t count)
{
    tl_map *map = tl_map_new(&ctx, "map", SIDE, SIDE, 2);
    must(&ctx, map);
    for (int i = 0; i < SIDE * SIDE; i++)
        set(map, 0, i % SIDE, i / SIDE,
            i >= SIDE && draw(&seed, 3)
                ? code_at(map, 0, i % SIDE - (int)draw(&seed, 2), i / SIDE - 1)
                : codes[draw(&seed, count)]);
    return map;
}

static void a_brush_as_an_autotile_gives_the_masked_picture_again(void **state)
{
    (void)state;
    static const char text[] =
        "Diagonals = no\nMasks = square\n[Tile a]\nCode = 1\nImage = plain.png\n%s\n"
        "[Tile b]\nCode = 300\nImage = other.png\n%s\n";
    tl_map *map = random_ground(2, (uint32_t[]){PLAIN, DRAWN}, 2);
    for (tl_layout layout = TL_BLOB47; layout <= TL_CORNER16; layout++) {
        bool blob = layout == TL_BLOB47;
        tl_image brush;
        tl_tileset *masked = load(text, "", "");
        must(&ctx, tl_bake_brush(&ctx, masked, PLAIN, DRAWN, &(tl_bake_options){layout}, &brush) &&
                       tl_image_save(&ctx, &brush, "brush.png"));
        tl_tileset *brushed = load(text, blob ? "Autotile = brush.png blob47" : "",
                                   blob ? "" : "Autotile = brush.png corner16");
        expect_same(drawn(map, masked, (tl_render_options){0}),
                    drawn(map, brushed, (tl_render_options){0}));
        tl_image_free(&brush);
    }
    tl_map_free(map);
}

/* Wide codes, and a block that serves beside nothing here, take the way of drawn edges. */
static void borders_without_art_are_masked_as_ever(void **state)
{
    (void)state;
    static const char text[] =
        "Transitions = %s\n[Tile a]\nCode = 1\nImage = plain.png\n%s\n"
        "[Tile b]\nCode = 2\nImage = other.png\nVariant = plain.png 20%%\n"
        "[Tile c]\nCode = %u\nImage = sheet.png @1,1\n[Tile d]\nCode = 9\nImage = plain.png\n";
    tl_map *narrow = random_ground(3, (uint32_t[]){0, 1, 2, 3}, 4);
    tl_map *wide = random_ground(3, (uint32_t[]){0, 1, 2, 65535}, 4);
    for (const char *const *rule = tl_transition_names(); *rule; rule++)
        expect_same(drawn(narrow, load(text, *rule, "", 3), (tl_render_options){0}),
                    drawn(wide, load(text, *rule, "Autotile = sheet.png a2 against d", 65535),
                          (tl_render_options){0}));
    expect_same(
        drawn(narrow, load(text, "merged", "", 3), (tl_render_options){.no_transitions = true}),
        drawn(narrow, load(text, "merged\nMasks = none", "", 3), (tl_render_options){0}));
    tl_map_free(narrow);
    tl_map_free(wide);
}

static void pictures_with_a_base_are_drawn_in_row_order(void **state)
{
    (void)state;
    uint32_t seed = 4;
    tl_map *map = random_ground(seed, (uint32_t[]){PLAIN}, 1);
    tl_image expected;
    must(&ctx, tl_image_new(&ctx, SIDE * WIDTH, SIDE * HEIGHT, &expected));
    for (int i = 0; i < SIDE * SIDE; i++)
        tl_image_paste(&expected, &plain, i % SIDE * WIDTH, i / SIDE * HEIGHT);
    for (int cell = 0; cell < SIDE * SIDE - 1; cell++) {
        int x = cell % SIDE;
        int y = cell / SIDE;
        if (x == SIDE - 1 || code_at(map, 1, x, y) || draw(&seed, 3))
            continue;
        set(map, 1, x, y, 255);
        set(map, 1, x + 1, y, 256);
        for (int i = 0; i < 2 * WIDTH * 4 * HEIGHT; i++) {
            int top = (y - 3) * HEIGHT + i / (2 * WIDTH);
            tl_color *to = tl_image_at(&expected, x * WIDTH + i % (2 * WIDTH), TL_MAX(top, 0));
            if (top >= 0)
                *to = over(*to, *tl_image_at(&sheet, WIDTH + i % (2 * WIDTH), i / (2 * WIDTH)));
        }
    }
    expect_same(expected,
                drawn(map,
                      load("[Tile a]\nCode = 1\nImage = plain.png\n[Tile tree]\nLayer = 2\n"
                           "Code = 255\nImage = sheet.png @1,0 2x4\nBase = 1\n"),
                      (tl_render_options){0}));
    tl_map_free(map);
}

/* Every kind of tile at once: its frame `frame`, or else its animation. */
static tl_tileset *mixed_tileset(int frame, bool moving)
{
    const char *right = moving ? "Animation = 3 100" : "";
    return load(
        "[Tile a]\nCode = 1\nImage = sheet.png @%d,0\nVariant = sheet.png @%d,1 30%%\n%s\n"
        "[Tile b]\nCode = 2\nAutotile = sheet.png @%d,2 blob47 against a\n%s\n"
        "[Tile c]\nCode = 3\nAutotile = sheet.png @%d,%d lpc\n%s\n"
        "[Tile d]\nCode = 4\nImage = plain.png\n"
        "[Tile tree]\nLayer = 2\nCode = 1\nImage = sheet.png @%d,8 2x3\nBase = 1\n%s\n"
        "[Tile fence]\nLayer = 2\nCode = 3\nAutotile = sheet.png @%d,9 sides16\nJoins = tree\n%s\n",
        frame, frame, right, 12 * frame, right, 5 * frame, frame,
        moving ? "Animation = 3 100 step 5,1" : "", 2 * frame, right, 4 * frame, right);
}

static tl_map *mixed_map(uint32_t seed)
{
    tl_map *map = random_ground(seed, (uint32_t[]){0, 1, 2, 3, 4}, 5);
    for (int i = 0; i < SIDE * SIDE; i++)
        set(map, 1, i % SIDE, i / SIDE, draw(&seed, 2) ? 0 : draw(&seed, 4));
    return map;
}

static void each_moment_equals_a_still_tileset_of_that_frame(void **state)
{
    (void)state;
    static const int moments[][2] = {{0, 0}, {99, 0}, {100, 1}, {299, 2}, {300, 0}, {30100, 1}};
    tl_map *map = mixed_map(5);
    for (size_t i = 0; i < TL_COUNT(moments); i++)
        expect_same(drawn(map, mixed_tileset(0, true), (tl_render_options){.time = moments[i][0]}),
                    drawn(map, mixed_tileset(moments[i][1], false), (tl_render_options){0}));
    tl_map_free(map);
}

static void a_region_is_a_crop_of_the_whole(void **state)
{
    (void)state;
    uint32_t seed = 6;
    tl_map *map = mixed_map(seed);
    tl_image whole = drawn(map, mixed_tileset(0, false), (tl_render_options){0});
    for (int round = 0; round < 20; round++) {
        tl_rect r = {draw(&seed, SIDE - 2), draw(&seed, SIDE - 2), 1 + draw(&seed, 3),
                     1 + draw(&seed, 3)};
        tl_image crop;
        must(&ctx, tl_image_new(&ctx, r.width * WIDTH, r.height * HEIGHT, &crop));
        tl_image_paste(&crop, &whole, -(int64_t)r.x * WIDTH, -(int64_t)r.y * HEIGHT);
        expect_same(crop, drawn(map, mixed_tileset(0, false), (tl_render_options){.region = r}));
    }
    tl_image_free(&whole);
    tl_map_free(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_draws_all_neighbourhoods_on_the_ground_and_above),
        cmocka_unit_test(against_chooses_a_block_and_a_backdrop_for_each_quarter),
        cmocka_unit_test(a_brush_as_an_autotile_gives_the_masked_picture_again),
        cmocka_unit_test(borders_without_art_are_masked_as_ever),
        cmocka_unit_test(pictures_with_a_base_are_drawn_in_row_order),
        cmocka_unit_test(each_moment_equals_a_still_tileset_of_that_frame),
        cmocka_unit_test(a_region_is_a_crop_of_the_whole)};
    return cmocka_run_group_tests(tests, make_pictures, drop_pictures);
}

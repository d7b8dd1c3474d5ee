/* From paintings to maps. */
#include "support.h"

#include "image/pixels.h"
#include "terrain/rules.h"
#include <stdio.h>

static tl_map *painted(const tl_image *painting, const char *text, uint32_t width, uint32_t height)
{
    tl_context ctx = {0};
    write_text("rules.ini", text);
    tl_paint_rules *rules = tl_paint_rules_load(&ctx, "rules.ini", NULL);
    must(&ctx, rules);
    tl_map *map =
        tl_paint_image(&ctx, "painting", painting, rules, &(tl_paint_options){width, height, 2});
    must(&ctx, map);
    tl_paint_rules_free(rules);
    return map;
}

static tl_image reds(uint32_t width, uint32_t height, uint32_t *seed, uint32_t kinds)
{
    tl_context ctx = {0};
    tl_image image;
    must(&ctx, tl_image_new(&ctx, width, height, &image));
    for (size_t i = 0; i < tl_image_area(&image); i++) {
        uint8_t red = draw(seed, kinds);
        image.pixels[i] = (tl_color){red, 0, 0, red == 4 ? 127 : 128};
        if (i && draw(seed, 4))
            image.pixels[i] = image.pixels[i > width && draw(seed, 2) ? i - width : i - 1];
    }
    return image;
}

/* Red r votes for code 3 - r, except that red 4 is transparent, and so votes for the fill, 2. */
static uint8_t plain_vote(const tl_image *image, const tl_map *map, uint32_t x, uint32_t y)
{
    uint32_t left = x * image->width / map->width;
    uint32_t top = y * image->height / map->height;
    int votes[4] = {0};
    for (uint32_t v = top; v == top || v < (y + 1) * image->height / map->height; v++)
        for (uint32_t u = left; u == left || u < (x + 1) * image->width / map->width; u++)
            votes[tl_image_at(image, u, v)->r == 4 ? 2 : 3 - tl_image_at(image, u, v)->r]++;
    uint8_t best = 0;
    for (uint8_t code = 1; code < 4; code++)
        best = votes[code] > votes[best] ? code : best;
    return best;
}

static void cells_take_the_plain_vote_at_any_size(void **state)
{
    (void)state;
    for (uint32_t round = 0, seed = 0; round < 300; round++) {
        tl_image image = reds(1 + draw(&seed, 60), 1 + draw(&seed, 40), &seed, 5);
        tl_map *map = painted(&image, "[AutoTerrain]\nR0 = 3\nR1 = 2\nR2 = 1\nR3 = 0\n",
                              1 + draw(&seed, 70), 1 + draw(&seed, 30));
        for (uint32_t y = 0; y < map->height; y++)
            for (uint32_t x = 0; x < map->width; x++)
                assert_int_equal(tl_map_row(map, 0, y)[x], plain_vote(&image, map, x, y));
        tl_map_free(map);
        tl_image_free(&image);
    }
}

static void a_share_holds_at_any_painting_scale(void **state)
{
    (void)state;
    static const uint32_t sides[] = {7, 100, 333, 800};
    for (uint32_t i = 0, seed = 0; i < TL_COUNT(sides); i++) {
        tl_image image = reds(sides[i], sides[i], &seed, 1);
        tl_map *map = painted(&image, "[AutoTerrain 2]\nR0 = 7 30%\n", 100, 100);
        assert_in_range(tl_count_set(map->layers[1].cells, 10000), 2850, 3150);
        for (uint32_t cell = 0; cell < 10000; cell++)
            assert_int_equal(map->layers[1].cells[cell],
                             tl_roll(cell % 100, cell / 100, 0, 2, 0) < 30 ? 7 : 0);
        tl_map_free(map);
        tl_image_free(&image);
    }
}

static void one_pixel_changes_nothing_beyond_its_surroundings(void **state)
{
    (void)state;
    static const char rules[] =
        "[AutoTerrain]\nR0 = 1\nR1 = 2\nR2 = 3 50% + 4\n[AutoTerrain 2]\nR1-2 = 1 30%\n";
    tl_context ctx = {0};
    tl_tileset *tileset = random_tileset(&ctx, 4, 4, 1, true);
    for (uint32_t round = 0, seed = 0; round < 20; round++) {
        tl_image image = reds(20, 20, &seed, 3);
        uint32_t at = draw(&seed, 400);
        tl_image pictures[2];
        for (int i = 0; i < 2; i++) {
            image.pixels[at].r = i;
            tl_map *map = painted(&image, rules, 0, 0);
            must(&ctx, tl_render_image(&ctx, map, tileset, &(tl_render_options){0}, &pictures[i]));
            tl_map_free(map);
        }
        int changed = 0;
        for (int i = 0; i < 80 * 80; i++) {
            if (tl_pixel_get(&pictures[0].pixels[i]) == tl_pixel_get(&pictures[1].pixels[i]))
                continue;
            assert_true(abs(i % 80 / 4 - (int)at % 20) <= 1 && abs(i / 80 / 4 - (int)at / 20) <= 1);
            changed++;
        }
        assert_true(changed);
        tl_image_free(&pictures[0]);
        tl_image_free(&pictures[1]);
        tl_image_free(&image);
    }
    tl_tileset_free(tileset);
}

static void a_colour_matches_the_most_particular_rule(void **state)
{
    (void)state;
    tl_color pixels[] = {{110, 1, 2, 255}, {110, 9, 9, 255}, {101, 9, 9, 255}, {133, 0, 0, 255},
                         {202, 0, 0, 255}, {52, 0, 0, 255},  {111, 1, 2, 255}};
    tl_map *map =
        painted(&(tl_image){TL_COUNT(pixels), 1, pixels},
                "[AutoTerrain]\nTolerance = 4\nR100-130 = 1\nR108-112 = 2\nRGB 6e0102 = 3\n"
                "R200 = 4\nRGB cc0000 = 5\nR54 = 7\nR50 = 6\n",
                0, 0);
    assert_memory_equal(map->layers[0].cells, "\3\2\1\1\5\6\2", TL_COUNT(pixels));
    tl_map_free(map);
}

/* Each rule has its own code, and they crowd into part of the colours, where ties are many. */
static void many_rules_match_as_a_search_of_all_would(void **state)
{
    (void)state;
    enum { RULES = 600, SIDE = 96 };
    static const uint32_t spreads[] = {256, 40, 12, 256};
    static const int tolerances[] = {255, 255, 255, 20};
    static char text[RULES * 24];
    for (uint32_t round = 0, seed = 1; round < TL_COUNT(spreads); round++) {
        tl_color colors[RULES];
        int size = sprintf(text, "[AutoTerrain 2]\nTolerance = %d\n", tolerances[round]);
        for (int i = 0; i < RULES; i++) {
            tl_color c = {draw(&seed, spreads[round]), draw(&seed, spreads[round]),
                          draw(&seed, spreads[round])};
            bool again = false;
            for (int k = 0; k < i; k++)
                again |= !memcmp(&colors[k], &c, sizeof c);
            colors[i] = c;
            if (!again)
                size += sprintf(text + size, "RGB %02x%02x%02x = %d\n", c.r, c.g, c.b, 1 + i);
        }
        tl_image image = reds(SIDE, SIDE, &seed, 1);
        for (size_t i = 0; i < SIDE * SIDE; i++) {
            uint32_t reach = i % 2 ? 256 : 48;
            image.pixels[i] =
                (tl_color){draw(&seed, reach), draw(&seed, reach), draw(&seed, reach), 255};
        }
        tl_map *map = painted(&image, text, 0, 0);
        for (uint32_t i = 0; i < SIDE * SIDE; i++) {
            uint32_t code = 0;
            for (int k = 0, least = tolerances[round] + 1; k < RULES; k++) {
                int distance = tl_color_distance(colors[k], image.pixels[i]);
                code = distance < least ? 1U + k : code;
                least = TL_MIN(least, distance);
            }
            assert_int_equal(tl_map_get(map, 1, i % SIDE, i / SIDE).code, code);
        }
        tl_map_free(map);
        tl_image_free(&image);
    }
}

static void erase_patch(const tl_image *image, uint32_t x, uint32_t y, uint8_t red)
{
    if (x >= image->width || y >= image->height || tl_image_at(image, x, y)->r != red)
        return;
    tl_image_at(image, x, y)->r = 0;
    erase_patch(image, x + 1, y, red);
    erase_patch(image, x - 1, y, red);
    erase_patch(image, x, y + 1, red);
    erase_patch(image, x, y - 1, red);
}

static void each_patch_has_one_object_on_it(void **state)
{
    (void)state;
    for (uint32_t round = 0, seed = 0; round < 100; round++) {
        tl_image image = reds(1 + draw(&seed, 30), 1 + draw(&seed, 30), &seed, 3);
        uint32_t scale = 1 + round % 3;
        tl_map *map = painted(&image, "[AutoTerrain]\nR0 = 1\nR1 = 1 + @a\nR2 = 1 + @b\n",
                              scale * image.width, scale * image.height);
        for (size_t i = 0; i < map->object_count; i++) {
            const tl_object *o = &map->objects[i];
            uint8_t red = *o->kind == 'a' ? 1 : 2;
            assert_int_equal(tl_image_at(&image, o->x / scale, o->y / scale)->r, red);
            erase_patch(&image, o->x / scale, o->y / scale, red);
        }
        for (size_t i = 0; i < tl_image_area(&image); i++)
            assert_int_equal(image.pixels[i].r, 0);
        tl_map_free(map);
        tl_image_free(&image);
    }
}

static void a_tint_is_the_mean_of_the_cell_over_white(void **state)
{
    (void)state;
    tl_context ctx = {0};
    write_text("rules.ini", "[AutoTerrain]\nR0 = 1\n");
    tl_paint_rules *rules = tl_paint_rules_load(&ctx, "rules.ini", NULL);
    for (uint32_t round = 0, seed = 0; round < 40; round++) {
        tl_image ground = reds(1 + draw(&seed, 12), 1 + draw(&seed, 12), &seed, 1);
        tl_image light = reds(1 + draw(&seed, 40), 1 + draw(&seed, 40), &seed, 255);
        must(&ctx, tl_image_save(&ctx, &light, "light.png"));
        tl_map *map = tl_paint_image(&ctx, "painting", &ground, rules,
                                     &(tl_paint_options){.tint = "light.png"});
        must(&ctx, map);
        for (uint32_t i = 0; i < tl_map_area(map); i++) {
            uint32_t x = i % map->width;
            uint32_t y = i / map->width;
            uint32_t left = x * light.width / map->width;
            uint32_t top = y * light.height / map->height;
            uint32_t sum = 0;
            uint32_t whole = 0;
            for (uint32_t v = top; v == top || v < (y + 1) * light.height / map->height; v++) {
                for (uint32_t u = left; u == left || u < (x + 1) * light.width / map->width; u++) {
                    tl_color c = *tl_image_at(&light, u, v);
                    sum += c.r * c.a + 255 * (255 - c.a);
                    whole += 255;
                }
            }
            assert_int_equal(map->tint[i].r, (sum + whole / 2) / whole);
        }
        tl_map_free(map);
        tl_image_free(&light);
        tl_image_free(&ground);
    }
    tl_paint_rules_free(rules);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_take_the_plain_vote_at_any_size),
        cmocka_unit_test(a_share_holds_at_any_painting_scale),
        cmocka_unit_test(one_pixel_changes_nothing_beyond_its_surroundings),
        cmocka_unit_test(a_colour_matches_the_most_particular_rule),
        cmocka_unit_test(many_rules_match_as_a_search_of_all_would),
        cmocka_unit_test(each_patch_has_one_object_on_it),
        cmocka_unit_test(a_tint_is_the_mean_of_the_cell_over_white)};
    return cmocka_run_group_tests_name("paint", tests, enter_scratch, leave_scratch);
}

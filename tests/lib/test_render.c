/* Pictures of maps, against a plain oracle. */
#include "support.h"

#include "image/decoder.h"
#include "oracle.h"
#include "tileset/tileset.h"
#include <math.h>

static tl_color over(tl_color d, tl_color s)
{
    unsigned sw = s.a * 255;
    unsigned dw = d.a * (255 - s.a);
    unsigned total = sw + dw;
    if (!total)
        return (tl_color){0};
    return (tl_color){(s.r * sw + d.r * dw + total / 2) / total,
                      (s.g * sw + d.g * dw + total / 2) / total,
                      (s.b * sw + d.b * dw + total / 2) / total, (total + 127) / 255};
}

static tl_color plain_pixel(const tl_map *map, const tl_tileset *tileset, const tl_stack *stack,
                            uint32_t x, uint32_t y, size_t at)
{
    const tl_tile *ground = tileset->tiles[0][tl_map_row(map, 0, y)[x]];
    bool variant = ground && ground->variant_count && tl_roll(x, y, 5, 1, 1) < 40;
    tl_color pixel =
        over((tl_color){0}, ground ? ground->pictures[variant].image.pixels[at] : (tl_color){0});
    for (int i = 0; i < stack->count; i++) {
        const tl_tile *terrain = tileset->tiles[0][stack->overlays[i].terrain];
        unsigned coverage = 0;
        for (int mask = 0; mask < TL_MASKS; mask++)
            if (tl_frame_masks(stack->overlays[i].frame) >> mask & 1)
                coverage = TL_MAX(coverage, terrain->masks->coverage[mask][at]);
        tl_color color = terrain->pictures[0].image.pixels[at];
        color.a = (coverage * color.a + 127) / 255;
        pixel = over(pixel, color);
    }
    return tl_map_row(map, 1, y)[x]
               ? over(pixel, tileset->tiles[1][1]->pictures[0].image.pixels[at])
               : pixel;
}

/* Through the PNG writer, and back through libpng. */
static tl_image rendered(const tl_map *map, tl_tileset *tileset, tl_render_options options)
{
    tl_context ctx = {.jobs = 3};
    tl_output *out = tl_output_memory(&ctx);
    must(&ctx, out && tl_render_png(&ctx, map, tileset, &options, out));
    tl_input file = {.name = "rendered"};
    file.bytes = (uint8_t *)tl_output_bytes(out, &file.size);
    tl_image image;
    must(&ctx, tl_picture_decode(&ctx, &file, &image) && tl_output_close(out, true));
    return image;
}

static void pictures_equal_the_plain_rules_in_every_pixel(void **state)
{
    (void)state;
    tl_context ctx = {0};
    for (uint32_t round = 0, seed = 0; round < 32; round++) {
        tl_tileset *tileset =
            random_tileset(&ctx, 1 + draw(&seed, 19), 1 + draw(&seed, 19), round / 8, round & 1);
        tileset->transitions = round >> 1 & 1;
        tl_map *map =
            random_map(&ctx, 1 + draw(&seed, 20), 1 + draw(&seed, 20), round, !(round & 1));
        tl_cache *cache = round & 4 ? tl_cache_build(&ctx, map, tileset) : NULL;
        tl_image image =
            rendered(map, tileset, (tl_render_options){.cache = cache, .small = round & 8});
        tl_autotile_rules rules = tl_autotile_rules_of(tileset);
        uint32_t width = tileset->tile_width;
        uint32_t height = tileset->tile_height;
        assert_int_equal(tl_image_area(&image), tl_map_area(map) * width * height);
        for (uint32_t cell = 0; cell < tl_map_area(map); cell++) {
            uint32_t x = cell % map->width;
            uint32_t y = cell / map->width;
            tl_stack stack = oracle_stack(&rules, map->layers[0].cells, (int)map->width,
                                          (int)map->height, (int)x, (int)y);
            for (uint32_t at = 0; at < width * height; at++) {
                tl_color expected = plain_pixel(map, tileset, &stack, x, y, at);
                assert_memory_equal(
                    tl_image_at(&image, x * width + at % width, y * height + at / width), &expected,
                    sizeof expected);
            }
        }
        tl_image_free(&image);
        tl_cache_free(cache);
        tl_map_free(map);
        tl_tileset_free(tileset);
    }
}

static void blending_is_exact_for_every_pair_of_alphas(void **state)
{
    (void)state;
    uint32_t seed = 3;
    for (uint32_t round = 0; round < 256 * 16; round++) {
        tl_color under[256];
        tl_color above[256];
        tl_color expected[256];
        for (int i = 0; i < 256; i++) {
            under[i] = (tl_color){draw(&seed, 256), 255, draw(&seed, 256), round % 256};
            above[i] = (tl_color){draw(&seed, 256), 254 + i % 2, 0, i};
            expected[i] = over(under[i], above[i]);
        }
        tl_blend(under, above, 256, round % 512 == 255);
        assert_memory_equal(under, expected, sizeof under);
    }
}

static void a_region_is_a_crop_of_the_whole(void **state)
{
    (void)state;
    tl_context ctx = {0};
    tl_tileset *tileset = random_tileset(&ctx, 16, 8, 1, false);
    tl_map *map = random_map(&ctx, 20, 20, 1, true);
    must(&ctx, tl_map_add_object(&ctx, map, &(tl_object){"item", "", 7, 7}));
    for (uint32_t round = 0, seed = 0; round < 40; round++) {
        const double scales[] = {1, 0.5, 2, 1.5};
        tl_render_options options = {.scale = scales[round % 4],
                                     .show = round / 4 % 2 * (TL_SHOW_LABELS - 1)};
        tl_image whole = rendered(map, tileset, options);
        options.region =
            (tl_rect){draw(&seed, 11), draw(&seed, 11), 1 + draw(&seed, 10), 1 + draw(&seed, 10)};
        tl_image part = rendered(map, tileset, options);
        for (uint32_t y = 0; y < part.height; y++)
            assert_memory_equal(tl_image_at(&part, 0, y),
                                tl_image_at(&whole, options.region.x * whole.width / 20,
                                            options.region.y * whole.height / 20 + y),
                                part.width * sizeof(tl_color));
        tl_image_free(&whole);
        tl_image_free(&part);
    }
    tl_map_free(map);
    tl_tileset_free(tileset);
}

/* The exact alpha-weighted average under one pixel of a smaller picture. */
static void average(const tl_image *from, const tl_image *to, uint32_t x, uint32_t y,
                    double mean[4])
{
    double across = (double)from->width / to->width;
    double down = (double)from->height / to->height;
    memset(mean, 0, 4 * sizeof *mean);
    for (uint32_t v = (uint32_t)(y * down); v < fmin((y + 1) * down, from->height); v++) {
        for (uint32_t u = (uint32_t)(x * across); u < fmin((x + 1) * across, from->width); u++) {
            const uint8_t *pixel = (const uint8_t *)tl_image_at(from, u, v);
            double weight = (fmin(u + 1, (x + 1) * across) - fmax(u, x * across)) *
                            (fmin(v + 1, (y + 1) * down) - fmax(v, y * down)) * pixel[3];
            for (int c = 0; c < 4; c++)
                mean[c] += weight * (c < 3 ? pixel[c] : 1);
        }
    }
    for (int c = 0; c < 3; c++)
        mean[c] /= fmax(mean[3], 1e-9);
    mean[3] /= across * down;
}

static void shrinking_is_an_area_average(void **state)
{
    (void)state;
    static const double scales[] = {0.5, 0.25, 0.125, 0.375, 0.99, 0.7,
                                    0.3, 0.11, 0.06,  0.02,  0.004};
    tl_context ctx = {0};
    for (int opaque = 0; opaque < 2; opaque++) {
        tl_tileset *tileset = random_tileset(&ctx, 32, 24, 2, opaque);
        tl_map *map = random_map(&ctx, 17, 13, 2, !opaque);
        tl_image natural = rendered(map, tileset, (tl_render_options){0});
        for (size_t s = 0; s < TL_COUNT(scales); s++) {
            tl_image small = rendered(map, tileset, (tl_render_options){.scale = scales[s]});
            assert_int_equal(small.width, lround(natural.width * scales[s]));
            assert_int_equal(small.height, lround(natural.height * scales[s]));
            double total = 0;
            for (uint32_t i = 0; i < tl_image_area(&small); i++) {
                double mean[4];
                average(&natural, &small, i % small.width, i / small.width, mean);
                for (int c = mean[3] < 2 ? 3 : 0; c < 4; c++) {
                    double error = fabs(mean[c] - ((uint8_t *)&small.pixels[i])[c]);
                    assert_true(error <= 1 || scales[s] < 0.125);
                    total += error;
                }
                assert_true(!opaque || small.pixels[i].a == 255);
            }
            assert_true(total / 4 / tl_image_area(&small) <= 2);
            tl_image_free(&small);
        }
        tl_image_free(&natural);
        tl_map_free(map);
        tl_tileset_free(tileset);
    }
}

static void enlarging_repeats_pixels(void **state)
{
    (void)state;
    tl_context ctx = {0};
    tl_tileset *tileset = random_tileset(&ctx, 6, 4, 3, true);
    tl_map *map = random_map(&ctx, 9, 7, 3, false);
    tl_image natural = rendered(map, tileset, (tl_render_options){0});
    tl_image large =
        rendered(map, tileset, (tl_render_options){.fit_width = 135, .fit_height = 999});
    assert_int_equal(large.height, 70);
    for (uint32_t y = 0; y < large.height; y++)
        for (uint32_t x = 0; x < large.width; x++)
            assert_memory_equal(tl_image_at(&large, x, y),
                                tl_image_at(&natural, (x + 0.5) / 2.5, (y + 0.5) / 2.5), 4);
    tl_image_free(&natural);
    tl_image_free(&large);
    tl_map_free(map);
    tl_tileset_free(tileset);
}

/* Long runs of equal rows let bands be reused, and noise makes the store of pictures overflow. */
static void streaming_equals_drawing_in_memory(void **state)
{
    (void)state;
    tl_context ctx = {0};
    tl_tileset *tileset = random_tileset(&ctx, 24, 24, 4, true);
    tl_map *map = random_map(&ctx, 480, 60, 4, false);
    for (uint32_t i = 480 * 4; i < 480 * 16; i++) {
        map->layers[0].cells[i] = i % 7 ? 1 : 3;
        map->layers[1].cells[i] = i == 480 * 11;
    }
    for (int varied = 1; varied >= 0; varied--) {
        tileset->tiles[0][2]->variant_count = varied;
        tl_image streamed = rendered(map, tileset, (tl_render_options){0});
        tl_image held;
        must(&ctx, tl_render_image(&ctx, map, tileset, &(tl_render_options){0}, &held));
        assert_true(!memcmp(streamed.pixels, held.pixels, tl_image_area(&held) * sizeof(tl_color)));
        tl_image_free(&streamed);
        tl_image_free(&held);
    }
    tileset->tiles[0][2]->variant_count = 1;
    tl_map_free(map);
    tl_tileset_free(tileset);
}

static void assert_same_tile(const tl_image *a, uint32_t ax, uint32_t ay, const tl_image *b,
                             uint32_t slot, uint32_t columns)
{
    for (uint32_t y = 0; y < 12; y++)
        assert_memory_equal(tl_image_at(a, ax, ay + y),
                            tl_image_at(b, slot % columns * 16, slot / columns * 12 + y),
                            16 * sizeof(tl_color));
}

static uint32_t slot_of(const int *order, int bits)
{
    uint32_t slot = 0;
    while (order[slot] != bits)
        slot++;
    return slot;
}

static void maps_laid_from_brushes_equal_the_render(void **state)
{
    (void)state;
    static const int blob[] = {16, 20, 84, 80, 213, 92,  116, 87,  28, 125, 124, 112,
                               17, 21, 85, 81, 29,  127, 253, 113, 31, 119, -1,  245,
                               1,  5,  69, 65, 23,  223, 247, 209, 95, 255, 221, 241,
                               0,  4,  68, 64, 117, 71,  197, 93,  7,  199, 215, 193};
    static const int corner[] = {4, 10, 13, 12, 9, 14, 15, 7, 2, 3, 11, 5, 0, 8, 6, 1};
    static const int clockwise[] = {1, 2, 5, 8, 7, 6, 3, 0};
    tl_context ctx = {0};
    uint32_t seed = 0;
    write_noise("a.png", 16, 12, &seed, true);
    write_noise("b.png", 16, 12, &seed, true);
    for (const char *const *style = tl_mask_style_names(); *style; style++) {
        tl_pool pool = {0};
        write_text(
            "pair.ini",
            tl_pool_printf(&ctx, &pool,
                           "[TileMap]\nDiagonals = no\nMasks = %s\n"
                           "[Tile a]\nCode = 1\nImage = a.png\n[Tile b]\nCode = 2\nImage = b.png\n",
                           *style));
        tl_pool_free(&pool);
        tl_tileset *tileset = tl_tileset_load(&ctx, "pair.ini", NULL);
        tl_map *map = tl_map_new(&ctx, "map", 3, 3, 1);
        tl_image blobs;
        tl_image corners;
        must(&ctx,
             tileset && map &&
                 tl_bake_brush(&ctx, tileset, 1, 2, &(tl_bake_options){TL_BLOB47}, &blobs) &&
                 tl_bake_brush(&ctx, tileset, 1, 2, &(tl_bake_options){TL_CORNER16}, &corners));
        uint8_t *cells = map->layers[0].cells;
        for (int low = 0; low < 512; low++) {
            cells[4] = 1 + low / 256;
            for (int i = 0; i < 8; i++)
                cells[clockwise[i]] = low >> i & 1 ? 1 : 2;
            tl_image picture;
            must(&ctx, tl_render_image(&ctx, map, tileset, &(tl_render_options){0}, &picture));
            int bits = low & (0x55 | (low << 1 & ((low & 255) >> 1 | low << 7) & 0xAA));
            assert_same_tile(&picture, 16, 12, &blobs, slot_of(blob, low < 256 ? bits : -1), 12);
            for (int i = 0; i < 4; i++) {
                const uint8_t *c = cells + i / 2 * 3 + i % 2;
                int high = (c[0] - 1) | (c[1] - 1) << 1 | (c[3] - 1) << 2 | (c[4] - 1) << 3;
                assert_same_tile(&picture, 8 + i % 2 * 16, 6 + i / 2 * 12, &corners,
                                 slot_of(corner, high), 4);
            }
            tl_image_free(&picture);
        }
        tl_image_free(&blobs);
        tl_image_free(&corners);
        tl_map_free(map);
        tl_tileset_free(tileset);
    }
}

static void a_tint_multiplies_its_cell_at_every_scale(void **state)
{
    (void)state;
    static const double scales[] = {0.5, 0.8, 0.2};
    for (uint32_t seed = 1; seed <= 4; seed++) {
        tl_context ctx = {0};
        tl_tileset *tileset = random_tileset(&ctx, 8, 6, seed, seed % 2);
        tl_map *map = random_map(&ctx, 9, 7, seed, seed > 2);
        tl_image expected = rendered(map, tileset, (tl_render_options){0});
        must(&ctx, tl_map_tint(&ctx, map));
        for (uint32_t i = 0, chance = seed; i < 9 * 7; i++)
            map->tint[i] =
                (tl_color){draw(&chance, 256), draw(&chance, 256), draw(&chance, 256), 255};
        for (size_t i = 0; i < 4 * tl_image_area(&expected); i++) {
            const uint8_t *tint = (uint8_t *)&map->tint[i / 4 / 72 / 6 * 9 + i / 4 % 72 / 8];
            ((uint8_t *)expected.pixels)[i] =
                (((uint8_t *)expected.pixels)[i] * tint[i % 4] + 127) / 255;
        }
        tl_image tinted = rendered(map, tileset, (tl_render_options){0});
        assert_memory_equal(tinted.pixels, expected.pixels, 4 * tl_image_area(&expected));
        tl_image_free(&tinted);
        tinted = rendered(map, tileset, (tl_render_options){.region = {2, 3, 1, 1}, .scale = 2});
        assert_memory_equal(tl_image_at(&tinted, 5, 3), tl_image_at(&expected, 18, 19), 4);
        tl_image_free(&tinted);
        for (size_t s = 0; s < TL_COUNT(scales); s++) {
            tinted = rendered(map, tileset, (tl_render_options){.scale = scales[s]});
            for (uint32_t i = 0; i < tl_image_area(&tinted); i++) {
                double mean[4];
                average(&expected, &tinted, i % tinted.width, i / tinted.width, mean);
                assert_true(mean[3] < 2 || fabs(mean[0] - tinted.pixels[i].r) <= 1.5);
            }
            tl_image_free(&tinted);
        }
        tl_image_free(&expected);
        tl_map_free(map);
        tl_tileset_free(tileset);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_equal_the_plain_rules_in_every_pixel),
        cmocka_unit_test(blending_is_exact_for_every_pair_of_alphas),
        cmocka_unit_test(a_region_is_a_crop_of_the_whole),
        cmocka_unit_test(shrinking_is_an_area_average),
        cmocka_unit_test(enlarging_repeats_pixels),
        cmocka_unit_test(a_tint_multiplies_its_cell_at_every_scale),
        cmocka_unit_test(streaming_equals_drawing_in_memory),
        cmocka_unit_test(maps_laid_from_brushes_equal_the_render)};
    return cmocka_run_group_tests_name("render", tests, enter_scratch, leave_scratch);
}

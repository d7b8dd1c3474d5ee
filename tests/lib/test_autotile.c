/* Stacks and caches. */
#include "support.h"
#include <stdio.h>

#include "autotile/stack.h"
#include "oracle.h"

enum { NEIGHBOURHOODS = 1 << 18 };

static tl_autotile_rules rules_of(unsigned number)
{
    tl_autotile_rules rules = {
        number & 1, number & 2, {false, true, true, true, true}, {0, 5, 1, 9, 7}};
    if (number & 4)
        rules.height[4] = rules.height[3];
    return rules;
}

static void spell(uint32_t number, uint8_t cells[9])
{
    for (int i = 0; i < 9; i++)
        cells[i] = 1 + (number >> 2 * i & 3);
}

static void every_neighbourhood_equals_the_oracle(void **state)
{
    (void)state;
    for (unsigned kind = 0; kind < 8; kind++) {
        tl_autotile_rules rules = rules_of(kind);
        for (uint32_t number = 0; number < NEIGHBOURHOODS; number++) {
            uint8_t cells[9];
            spell(number, cells);
            tl_stack ours = tl_stack_at(&rules, cells, 3, 3, 1, 1);
            tl_stack plain = oracle_stack(&rules, cells, 3, 3, 1, 1);
            assert_memory_equal(&ours, &plain, sizeof ours);
        }
    }
}

static void merged_blends_each_higher_terrain_once(void **state)
{
    (void)state;
    tl_autotile_rules rules = rules_of(2);
    for (uint32_t number = 0; number < NEIGHBOURHOODS; number++) {
        uint8_t cells[9];
        spell(number, cells);
        unsigned higher = 0;
        for (int i = 0; i < 9; i++)
            higher |= (rules.height[cells[i]] > rules.height[cells[4]]) << cells[i];
        tl_stack stack = tl_stack_at(&rules, cells, 3, 3, 1, 1);
        assert_int_equal(stack.count, __builtin_popcount(higher));
        for (int i = 0; i < stack.count; i++)
            higher ^= 1U << stack.overlays[i].terrain;
        assert_int_equal(higher, 0);
    }
}

static void merged_turns_and_mirrors_with_the_map(void **state)
{
    (void)state;
    /* Where each cell comes from, and where edges and corners go: turned, then mirrored. */
    static const int source[2][9] = {{6, 3, 0, 7, 4, 1, 8, 5, 2}, {2, 1, 0, 5, 4, 3, 8, 7, 6}};
    static const int target[2][2][4] = {{{1, 2, 3, 0}, {2, 0, 3, 1}}, {{0, 3, 2, 1}, {1, 0, 3, 2}}};
    tl_autotile_rules rules = rules_of(6);
    for (uint32_t number = 0; number < 2 * NEIGHBOURHOODS; number++) {
        uint32_t move = number / NEIGHBOURHOODS;
        uint8_t cells[9];
        uint8_t moved[9];
        spell(number, cells);
        for (int i = 0; i < 9; i++)
            moved[i] = cells[source[move][i]];
        tl_stack before = tl_stack_at(&rules, cells, 3, 3, 1, 1);
        tl_stack after = tl_stack_at(&rules, moved, 3, 3, 1, 1);
        assert_int_equal(before.count, after.count);
        for (int i = 0; i < before.count; i++) {
            unsigned expected = 0;
            for (int mask = 0; mask < TL_MASKS; mask++)
                if (tl_frame_masks(before.overlays[i].frame) >> mask & 1)
                    expected |= 1U << (mask / 4 * 4 + target[move][mask >= 4][mask % 4]);
            assert_int_equal(before.overlays[i].terrain, after.overlays[i].terrain);
            assert_int_equal(tl_frame_masks(after.overlays[i].frame), expected);
        }
    }
}

static tl_tileset *tileset_of_all_codes(tl_context *ctx)
{
    static char text[1 << 15] = "[TileMap]\nTileWidth = 4\nTileHeight = 4\n";
    for (int code = 1; code < TL_CODES; code++)
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 "[Tile t%d]\nCode = %d\nHeight = %d\nImage = t.png\n", code, code,
                 code * 7 % 200 - 3);
    write_noise("t.png", 4, 4, &(uint32_t){1}, true);
    write_text("tileset.ini", text);
    tl_tileset *tileset = tl_tileset_load(ctx, "tileset.ini", NULL);
    must(ctx, tileset);
    return tileset;
}

static tl_stack cached_stack(const tl_tlc *view, uint32_t x, uint32_t y)
{
    tl_stack stack = {0};
    tl_cursor look = tl_tlc_look(view, tl_tlc_index(view, x, y));
    for (tl_tlc_piece piece; tl_tlc_next_piece(&look, &piece);) {
        tl_tlc_sprite sprite = tl_tlc_sprite_at(view, piece.sprite);
        if (sprite.frame < TL_OVERLAY_FRAMES)
            stack.overlays[stack.count++] =
                (tl_overlay){(uint8_t)sprite.code, (uint8_t)sprite.frame};
    }
    return stack;
}

static void caches_of_every_index_width_equal_the_oracle(void **state)
{
    (void)state;
    static const uint32_t cases[][4] = {{1, 1, 2, 1},   {1, 70, 3, 1},  {70, 1, 3, 1},
                                        {37, 40, 2, 1}, {90, 70, 5, 2}, {310, 300, 256, 4}};
    tl_context ctx = {0};
    tl_tileset *tileset = tileset_of_all_codes(&ctx);
    uint32_t seed = 1;
    for (size_t i = 0; i < 2 * TL_COUNT(cases); i++) {
        const uint32_t *c = cases[i / 2];
        tileset->transitions = i % 2;
        tl_autotile_rules rules = tl_autotile_rules_of(tileset);
        tl_map *map = tl_map_new(&ctx, "map", c[0], c[1], 1);
        must(&ctx, map);
        for (uint32_t cell = 0; cell < c[0] * c[1]; cell++)
            map->layers[0].cells[cell] = draw(&seed, c[2]);
        tl_cache *cache = tl_cache_build(&ctx, map, tileset);
        must(&ctx, cache && tl_cache_check(&ctx, cache, map, tileset));
        const tl_tlc *view = tl_cache_view(cache);
        assert_int_equal(view->index_bytes, c[3]);
        assert_true(tl_tlc_rows_sound(view, 0, c[1]));
        for (uint32_t cell = 0; cell < c[0] * c[1]; cell++) {
            tl_stack ours = cached_stack(view, cell % c[0], cell / c[0]);
            tl_stack plain = oracle_stack(&rules, map->layers[0].cells, (int)c[0], (int)c[1],
                                          (int)(cell % c[0]), (int)(cell / c[0]));
            assert_memory_equal(&ours, &plain, sizeof ours);
        }
        tl_cache_free(cache);
        tl_map_free(map);
    }
    tl_tileset_free(tileset);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_neighbourhood_equals_the_oracle),
        cmocka_unit_test(merged_blends_each_higher_terrain_once),
        cmocka_unit_test(merged_turns_and_mirrors_with_the_map),
        cmocka_unit_test(caches_of_every_index_width_equal_the_oracle)};
    return cmocka_run_group_tests_name("autotile", tests, enter_scratch, leave_scratch);
}

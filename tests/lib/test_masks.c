/* The built-in masks, and loading and saving sets. */
#include "support.h"

/* Beside the 54 overlay frames: a cell of the higher terrain, and one that it does not touch. */
enum { FULL = TL_OVERLAY_FRAMES, BARE, KINDS };

static const uint32_t sizes[][2] = {{4, 4}, {5, 7}, {8, 8}, {16, 16}, {32, 32}, {64, 48}};

static int coverage(const tl_masks *masks, int kind, uint32_t x, uint32_t y)
{
    int most = kind == FULL ? 255 : 0;
    for (int mask = 0; mask < TL_MASKS; mask++)
        if (tl_frame_masks(kind) >> mask & 1)
            most = TL_MAX(most, masks->coverage[mask][y * masks->width + x]);
    return most;
}

/* Which kinds can lie side by side ([0]) or one above the other ([1]), over all 4x3 grounds. */
static void find_legal_pairs(bool legal[2][KINDS][KINDS])
{
    for (uint32_t number = 0; number < 4 << 12; number++) {
        bool upright = number >> 12 & 1;
        tl_autotile_rules rules = {TL_MERGED, number >> 13, {false, true, true}, {0, 1, 2}};
        uint8_t ground[12];
        int kinds[2];
        for (int i = 0; i < 12; i++)
            ground[i] = 1 + (number >> i & 1);
        for (int i = 0; i < 2; i++) {
            uint32_t x = 1 + (i && !upright);
            uint32_t y = 1 + (i && upright);
            tl_stack stack = tl_stack_at(&rules, ground, 4 - upright, 3 + upright, x, y);
            kinds[i] = ground[y * (4 - upright) + x] == 2 ? FULL
                       : stack.count                      ? stack.overlays[0].frame
                                                          : BARE;
        }
        legal[upright][kinds[0]][kinds[1]] = true;
    }
}

/* The greatest difference across the border, of sums over `window` pixels along it. */
static int step_between(const tl_masks *m, int first, int second, bool upright, uint32_t window)
{
    uint32_t length = upright ? m->width : m->height;
    int worst = 0;
    for (uint32_t start = 0; start + window <= length; start++) {
        int step = 0;
        for (uint32_t i = start; i < start + window; i++)
            step += upright ? coverage(m, first, i, m->height - 1) - coverage(m, second, i, 0)
                            : coverage(m, first, m->width - 1, i) - coverage(m, second, 0, i);
        worst = TL_MAX(worst, abs(step));
    }
    return worst;
}

static void legal_pairs_of_frames_meet_without_a_step(void **state)
{
    (void)state;
    static bool legal[2][KINDS][KINDS];
    find_legal_pairs(legal);
    assert_true(legal[0][TL_NE][TL_NED] && legal[1][TL_NED][TL_E] && !legal[0][TL_N][BARE]);
    tl_context ctx = {0};
    for (uint32_t i = 0; i < 3 * 4 * TL_COUNT(sizes); i++) {
        const uint32_t *size = sizes[i / 12];
        int32_t side = (int32_t)TL_MIN(size[0], size[1]);
        const int32_t depths[] = {TL_STYLE_DEFAULT, 1, side - 1};
        const int32_t softnesses[] = {TL_STYLE_DEFAULT, 0, side};
        tl_mask_recipe recipe = {i % 4, size[0], size[1], depths[i / 4 % 3], softnesses[i / 4 % 3],
                                 i};
        tl_masks *masks = tl_masks_make(&ctx, &recipe);
        must(&ctx, masks);
        /* A dither's dots differ by design, so it is judged by how many of four are set. */
        bool dither = recipe.style == TL_DITHER;
        for (int pair = 0; pair < 2 * KINDS * KINDS; pair++) {
            int first = pair / 2 / KINDS;
            int second = pair / 2 % KINDS;
            if (legal[pair % 2][first][second])
                assert_in_range(step_between(masks, first, second, pair % 2, dither ? 4 : 1), 0,
                                dither ? 2 * 255 : 0);
        }
        tl_masks_free(masks);
    }
}

static void hard_masks_add_no_colours_and_none_is_empty(void **state)
{
    (void)state;
    tl_context ctx = {0};
    for (uint32_t i = 0; i < 4 * TL_COUNT(sizes); i++) {
        const uint32_t *size = sizes[i / 4];
        tl_masks *masks =
            tl_masks_make(&ctx, &(tl_mask_recipe){i % 4, size[0], size[1], TL_STYLE_DEFAULT,
                                                  i % 4 == TL_DITHER ? TL_STYLE_DEFAULT : 0});
        must(&ctx, masks);
        for (int mask = 0; mask < TL_MASKS; mask++) {
            uint32_t covered = 0;
            for (uint32_t at = 0; at < size[0] * size[1]; at++) {
                assert_int_equal(masks->coverage[mask][at] % 255, 0);
                covered += masks->coverage[mask][at] / 255;
            }
            assert_in_range(covered, 1, size[0] * size[1] - 1);
        }
        tl_masks_free(masks);
    }
}

static void four_masks_are_turned_clockwise_into_sixteen(void **state)
{
    (void)state;
    static const int turns[][4] = {{TL_N, TL_E, TL_S, TL_W},
                                   {TL_NE, TL_SE, TL_SW, TL_NW},
                                   {TL_NEI, TL_SEI, TL_SWI, TL_NWI},
                                   {TL_NED, TL_SED, TL_SWD, TL_NWD}};
    static const int spot[] = {0 * 4 + 1, 1 * 4 + 3, 3 * 4 + 2, 2 * 4 + 0};
    tl_context ctx = {0};
    tl_color pixels[4][16] = {0};
    for (int i = 0; i < 4; i++)
        pixels[0][4 * i + 1] = (tl_color){100 + 10 * i, 0, 0, 255};
    must(&ctx, tl_image_save(&ctx, &(tl_image){16, 4, pixels[0]}, "four.png"));
    tl_masks *masks = tl_masks_load(&ctx, "four.png", 4, 4);
    must(&ctx, masks);
    assert_true(masks->diagonals);
    for (int i = 0; i < 16; i++)
        assert_int_equal(masks->coverage[turns[i / 4][i % 4]][spot[i % 4]], 100 + i / 4 * 10);
    tl_masks_free(masks);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(legal_pairs_of_frames_meet_without_a_step),
        cmocka_unit_test(hard_masks_add_no_colours_and_none_is_empty),
        cmocka_unit_test(four_masks_are_turned_clockwise_into_sixteen)};
    return cmocka_run_group_tests_name("masks", tests, enter_scratch, leave_scratch);
}

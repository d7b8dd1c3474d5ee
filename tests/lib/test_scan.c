/* The seam measure and the search for blocks, on sheets that are drawn here. */
#include "support.h"

#include "image/pixels.h"
#include "project/blocks.h"
#include <math.h>

static tl_context ctx;
static tl_pool pool;
static tl_block_layout *known;

static int forget(void **state)
{
    (void)state;
    known = NULL;
    tl_pool_free(&pool);
    return 0;
}

static bool is_inside(tl_layout_kind kind, unsigned shape, double x, double y)
{
    unsigned quarter = (x > 0.5) + 2 * (y > 0.5);
    if (kind == TL_BY_CORNERS)
        return (1 - y) * ((shape & 1) * (1 - x) + (shape >> 1 & 1) * x) +
                   y * ((shape >> 2 & 1) * (1 - x) + (shape >> 3) * x) >
               0.5;
    bool across = fmin(x, 1 - x) > 0.22;
    bool down = fmin(y, 1 - y) > 0.22;
    return (across || shape & (x > 0.5 ? TL_JOIN_E : TL_JOIN_W)) &&
           (down || shape & (y > 0.5 ? TL_JOIN_S : TL_JOIN_N)) &&
           (across || down ||
            shape & (int[]){TL_JOIN_NW, TL_JOIN_NE, TL_JOIN_SW, TL_JOIN_SE}[quarter]);
}

/* Draws `name` at column,row of a new sheet of 16x10 tiles, and gives that block. */
static tl_block draw_block(const char *name, tl_block block, tl_color outside, uint32_t noise,
                           uint32_t *seed)
{
    tl_image *sheet = tl_pool_alloc(&ctx, &pool, 1, sizeof *sheet);
    must(&ctx,
         sheet && tl_pool_image(&ctx, &pool, block.margin + 16 * (block.tile_width + block.spacing),
                                block.margin + 10 * (block.tile_height + block.spacing), sheet));
    must(&ctx, block.layout = tl_layout_find(&ctx, &pool, &known, name, tl_in(NULL)));
    block.sheet = sheet;
    for (size_t i = 0; i < block.layout->count; i++) {
        tl_rect r = tl_block_rect(&block, &block.layout->tiles[i], TL_WHOLE_TILE);
        for (uint32_t y = 0; y < r.height; y++) {
            for (uint32_t x = 0; x < r.width; x++) {
                bool inside = is_inside(block.layout->kind, block.layout->tiles[i].shape,
                                        (x + 0.5) / r.width, (y + 0.5) / r.height);
                tl_color color = inside ? (tl_color){40, 90, 200, 255} : outside;
                color.g += draw(seed, noise + 1);
                *tl_image_at(sheet, r.x + x, r.y + y) = color;
            }
        }
    }
    return block;
}

static void every_layout_is_found_where_it_lies(void **state)
{
    (void)state;
    uint32_t seed = 1;
    for (const char *const *name = tl_built_in_layouts(); *name; name++) {
        for (int round = 0; round < 8; round++) {
            tl_block place = {0};
            uint32_t *fields[] = {&place.margin, &place.spacing, &place.column, &place.row};
            for (size_t i = 0; i < TL_COUNT(fields); i++)
                *fields[i] = draw(&seed, 4);
            place.tile_width = 8 + draw(&seed, 17);
            place.tile_height = 8 + draw(&seed, 17);
            tl_color outside = round & 1 ? (tl_color){200, 180, 120, 255} : (tl_color){0};
            tl_block block = draw_block(*name, place, outside, round & 2 ? 40 : 0, &seed);
            tl_buffer found = {0};
            must(&ctx, tl_find_blocks(&ctx, &pool, &known, &block, &found));
            assert_int_equal(TL_ITEMS(found, tl_found_block), 1);
            tl_block first = TL_ITEM(found, tl_found_block, 0).block;
            assert_string_equal(first.layout->name, *name);
            assert_int_equal(first.column, block.column);
            assert_int_equal(first.row, block.row);
            tl_buffer_free(&found);
        }
    }
}

/* Posts with rails, each shape where chance puts it, and one of them missing. */
static void a_kit_is_found_in_any_order(void **state)
{
    (void)state;
    static const uint8_t optional[] = {0, 1, 4, 16, 64, 21, 69, 81, 84, 85};
    for (uint32_t round = 0, seed = 4; round < 20; round++) {
        uint8_t shapes[16];
        for (uint8_t i = 0; i < 16; i++) {
            uint32_t other = draw(&seed, i + 1U);
            shapes[i] = i == other ? 0 : shapes[other];
            shapes[other] = (i & 1) | (i & 2) << 1 | (i & 4) << 2 | (i & 8) << 3;
        }
        uint8_t missing = optional[round % TL_COUNT(optional)];
        uint32_t side = 12 + draw(&seed, 30);
        uint32_t columns = round % 2 ? 4 : 8;
        tl_image sheet;
        must(&ctx, tl_pool_image(&ctx, &pool, 11 * side, 7 * side, &sheet));
        for (uint32_t i = 0; i < 16 * side * side; i++) {
            uint32_t tile = i / side / side;
            uint32_t x = i % side;
            uint32_t y = i / side % side;
            if (shapes[tile] != missing &&
                is_inside(TL_BY_SIDES, shapes[tile], (x + 0.5) / side, (y + 0.5) / side))
                *tl_image_at(&sheet, (2 + tile % columns) * side + x,
                             (1 + tile / columns) * side + y) =
                    (tl_color){150, 90 + draw(&seed, 30), 40, 255};
        }
        tl_buffer found = {0};
        must(&ctx, tl_find_blocks(&ctx, &pool, &known, &(tl_block){&sheet, side, side}, &found));
        assert_int_equal(TL_ITEMS(found, tl_found_block), 1);
        tl_block kit = TL_ITEM(found, tl_found_block, 0).block;
        assert_int_equal(kit.layout->count, 15);
        for (const tl_layout_tile *t = kit.layout->tiles; t < kit.layout->tiles + 15; t++)
            assert_int_equal(t->shape,
                             shapes[(kit.row + t->row - 1) * columns + kit.column + t->column - 2]);
        tl_buffer_free(&found);
    }
}

static double seams_of(tl_block block)
{
    double measure = -1;
    must(&ctx, tl_block_check(&ctx, &block, "sheet", tl_in(NULL)) &&
                   tl_measure_seams(&ctx, &block, &measure));
    return measure;
}

static void seams_tell_a_wrong_origin_or_layout(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {{"blob47", "blob11x5"}, {"blob11x5", "blob47"},
                                           {"blob7x7", "blob47"},  {"corner16", "sides16"},
                                           {"lpc", "corner16"},    {"sides16", "lpc"}};
    uint32_t seed = 2;
    for (size_t i = 0; i < TL_COUNT(pairs); i++) {
        tl_block block = draw_block(pairs[i][0], (tl_block){NULL, 16, 16, 0, 0, 1, 1},
                                    (tl_color){200, 180, 120, 255}, 20, &seed);
        assert_true(seams_of(block) < 0.2);
        tl_block moved = block;
        moved.column++;
        assert_true(seams_of(moved) > tl_seam_limit(block.layout));
        block.layout = tl_layout_find(&ctx, &pool, &known, pairs[i][1], tl_in(NULL));
        assert_true(seams_of(block) > tl_seam_limit(block.layout));
    }
    tl_block tiny = draw_block("a2", (tl_block){NULL, 1, 1}, (tl_color){0}, 0, &seed);
    assert_true(seams_of(tiny) >= 0);
}

static void paint_tile(const tl_block *block, uint16_t column, uint16_t row, tl_color color)
{
    tl_rect r = tl_block_rect(block, &(tl_layout_tile){column, row}, TL_WHOLE_TILE);
    for (uint32_t i = 0; i < r.width * r.height; i++)
        *tl_image_at(block->sheet, r.x + i % r.width, r.y + i / r.width) = color;
}

static size_t dropped(tl_block block)
{
    size_t before = block.layout->count;
    must(&ctx, tl_block_drop_blanks(&ctx, &pool, &block));
    return before - block.layout->count;
}

static void tiles_that_a_sheet_leaves_out_are_dropped(void **state)
{
    (void)state;
    tl_color sand = {200, 180, 120, 255};
    uint32_t seed = 3;
    tl_block block = draw_block("lpc", (tl_block){NULL, 16, 16}, sand, 0, &seed);
    assert_int_equal(dropped(block), 0);
    paint_tile(&block, 2, 5, (tl_color){0});
    paint_tile(&block, 1, 3, (tl_color){0}); /* a fill may be meant to be empty */
    assert_int_equal(dropped(block), 1);

    block = draw_block("blob7x7", (tl_block){NULL, 16, 16}, sand, 9, &seed);
    assert_int_equal(dropped(block), 0);
    paint_tile(&block, 0, 0, sand);
    assert_int_equal(dropped(block), 1);

    block = draw_block("blob47", (tl_block){NULL, 16, 16}, sand, 0, &seed);
    paint_tile(&block, 0, 3, sand);
    assert_int_equal(dropped(block), 0);
    paint_tile(&block, 0, 3, (tl_color){0});
    assert_int_equal(dropped(block), 1);
}

static bool allow(void *left, size_t bytes)
{
    (void)bytes;
    return (*(int *)left)-- != 0;
}

static void a_project_is_whole_or_absent_without_memory(void **state)
{
    (void)state;
    uint32_t seed = 4;
    tl_block block =
        draw_block("corner16", (tl_block){NULL, 8, 8}, (tl_color){200, 180, 120, 255}, 0, &seed);
    must(&ctx, tl_image_save(&ctx, block.sheet, "sheet.png"));
    bool ok = false;
    for (int refused = 0; !ok; refused++) {
        int left = refused;
        tl_context poor = {.jobs = 1, .user = &left, .may_allocate = allow};
        tl_survey *sheets =
            tl_survey_sheets(&poor, &(tl_sheet_options){(const char *[]){"sheet.png"}, 1, 8, 8});
        ok = sheets &&
             tl_project_start(&poor, &(tl_project_options){.folder = "", .sheets = sheets});
        tl_survey_free(sheets);
        assert_true(ok || poor.error.status == TL_NO_MEMORY);
        assert_int_equal(tl_path_exists("tileset.ini"), ok);
        assert_int_equal(tl_path_exists("painting.png"), ok);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(every_layout_is_found_where_it_lies, forget),
        cmocka_unit_test_teardown(a_kit_is_found_in_any_order, forget),
        cmocka_unit_test_teardown(seams_tell_a_wrong_origin_or_layout, forget),
        cmocka_unit_test_teardown(tiles_that_a_sheet_leaves_out_are_dropped, forget),
        cmocka_unit_test_teardown(a_project_is_whole_or_absent_without_memory, forget)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}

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

/* Gives the block a sheet of 16x10 tiles. */
static tl_block with_sheet(tl_block block)
{
    tl_image *sheet = tl_pool_alloc(&ctx, &pool, 1, sizeof *sheet);
    must(&ctx,
         sheet && tl_pool_image(&ctx, &pool, block.margin + 16 * (block.tile_width + block.spacing),
                                block.margin + 10 * (block.tile_height + block.spacing), sheet));
    block.sheet = sheet;
    return block;
}

/* Draws `name` at column,row of a new sheet, and gives that block. */
static tl_block draw_block(const char *name, tl_block block, tl_color outside, uint32_t noise,
                           uint32_t *seed)
{
    block = with_sheet(block);
    must(&ctx, block.layout = tl_layout_find(&ctx, &pool, &known, name, tl_in(NULL)));
    for (size_t i = 0; i < block.layout->count; i++) {
        tl_rect r = tl_block_rect(&block, &block.layout->tiles[i], TL_WHOLE_TILE);
        for (uint32_t y = 0; y < r.height; y++) {
            for (uint32_t x = 0; x < r.width; x++) {
                bool inside = is_inside(block.layout->kind, block.layout->tiles[i].shape,
                                        (x + 0.5) / r.width, (y + 0.5) / r.height);
                tl_color color = inside ? (tl_color){40, 90, 200, 255} : outside;
                color.g += draw(seed, noise + 1);
                *tl_image_at(block.sheet, r.x + x, r.y + y) = color;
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
            must(&ctx, tl_find_blocks(&ctx, &pool, &known, &block, true, &found));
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
        must(&ctx,
             tl_find_blocks(&ctx, &pool, &known, &(tl_block){&sheet, side, side}, true, &found));
        assert_int_equal(TL_ITEMS(found, tl_found_block), 1);
        tl_block kit = TL_ITEM(found, tl_found_block, 0).block;
        assert_int_equal(kit.layout->count, 15);
        for (const tl_layout_tile *t = kit.layout->tiles; t < kit.layout->tiles + 15; t++)
            assert_int_equal(t->shape,
                             shapes[(kit.row + t->row - 1) * columns + kit.column + t->column - 2]);
        tl_buffer_free(&found);
    }
}

/* Ground as seen from the side: speckled earth in an outline, with a deep top of another colour. */
static void draw_ground(const tl_block *grid, uint32_t tile, unsigned shape, tl_color top,
                        uint32_t *seed)
{
    tl_rect r = tl_block_rect(grid, &(tl_layout_tile){tile % 16, tile / 16}, TL_WHOLE_TILE);
    for (uint32_t i = 0; i < r.width * r.height; i++) {
        uint32_t y = i / r.width;
        tl_color color =
            draw(seed, 8) ? (tl_color){200, 130, 90, 255} : (tl_color){150, 90, 80, 255};
        if (!is_inside(TL_BY_NEIGHBOURS, shape, (i % r.width + 0.5) / r.width,
                       (y + 0.5) / r.height))
            color = (tl_color){40, 40, 70, 255};
        else if (!(shape & TL_JOIN_N) && y < r.height / 2 - draw(seed, 2))
            color = top;
        *tl_image_at(grid->sheet, r.x + i % r.width, r.y + y) = color;
    }
}

/* `shapes` has that of each tile in the sheet. */
static void check_shapes(const tl_block *block, size_t count, const uint8_t *shapes)
{
    assert_int_equal(block->layout->kind, TL_BY_NEIGHBOURS);
    assert_int_equal(block->layout->count, count);
    for (const tl_layout_tile *t = block->layout->tiles; t < block->layout->tiles + count; t++)
        assert_int_equal(t->shape, shapes[(block->row + t->row) * 16 + block->column + t->column]);
}

static void check_only_block(const tl_block *grid, size_t count, const uint8_t *shapes)
{
    TL_OWNED(tl_buffer) found = {0};
    must(&ctx, tl_find_blocks(&ctx, &pool, &known, grid, true, &found));
    assert_int_equal(TL_ITEMS(found, tl_found_block), 1);
    check_shapes(&TL_ITEM(found, tl_found_block, 0).block, count, shapes);
}

static const tl_color grass = {110, 170, 50, 255};

static void all_47_shapes_are_found_in_any_order(void **state)
{
    (void)state;
    for (uint32_t round = 0, seed = 5; round < 12; round++) {
        uint8_t order[TL_MOST_SHAPES] = {0};
        for (unsigned shape = 0, i = 0; shape < 256; shape++) {
            if (tl_shape_of(TL_BY_NEIGHBOURS, shape) == shape) {
                uint32_t other = draw(&seed, i + 1);
                order[i++] = order[other];
                order[other] = (uint8_t)shape;
            }
        }
        tl_block grid =
            with_sheet((tl_block){NULL, 12 + 3 * round, 12 + 2 * round, round % 3, round % 2});
        uint8_t shapes[160] = {0};
        for (uint32_t i = 0, columns = 6 + round % 7; i < TL_MOST_SHAPES; i++) {
            uint32_t tile = (1 + i / columns) * 16 + 2 + i % columns;
            draw_ground(&grid, tile, shapes[tile] = order[i], grass, &seed);
        }
        check_only_block(&grid, TL_MOST_SHAPES, shapes);
    }
}

/* Two rows of grass and two of snow stand over one body, and the inner corners lie apart. */
static void tops_that_share_a_body_make_a_terrain_each(void **state)
{
    (void)state;
    static const uint8_t rows[][4] = {{0, 4, 68, 64},     {16, 28, 124, 112}, {0, 4, 68, 64},
                                      {16, 28, 124, 112}, {17, 31, 255, 241}, {1, 7, 199, 193}};
    static const uint8_t inner[] = {247, 223, 253, 127};
    uint32_t seed = 6;
    tl_block grid = with_sheet((tl_block){NULL, 18, 18});
    uint8_t shapes[160] = {0};
    for (uint32_t i = 0; i < 28; i++) {
        uint32_t tile = i < 24 ? i / 4 * 16 + i % 4 : (i - 24) / 2 * 16 + 5 + i % 2;
        shapes[tile] = i < 24 ? rows[i / 4][i % 4] : inner[i - 24];
        draw_ground(&grid, tile, shapes[tile], i < 8 ? grass : (tl_color){240, 250, 250, 255},
                    &seed);
    }
    draw_ground(&grid, 5 * 16 + 5, 85, grass, &seed); /* of no whole set */
    TL_OWNED(tl_buffer) found = {0};
    must(&ctx, tl_find_blocks(&ctx, &pool, &known, &grid, true, &found));
    assert_int_equal(TL_ITEMS(found, tl_found_block), 2);
    unsigned tops[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        const tl_block_layout *layout = TL_ITEM(found, tl_found_block, i).block.layout;
        check_shapes(&TL_ITEM(found, tl_found_block, i).block, 20, shapes);
        for (const tl_layout_tile *t = layout->tiles; t < layout->tiles + layout->count; t++)
            tops[i] |= t->shape & TL_JOIN_N ? 0 : 1U << t->row;
    }
    assert_int_equal(TL_MIN(tops[0], tops[1]), 1 + 2);
    assert_int_equal(TL_MAX(tops[0], tops[1]), 4 + 8);
}

static void two_swapped_tiles_give_a_known_order_a_layout_of_its_own(void **state)
{
    (void)state;
    uint32_t seed = 8;
    tl_block grid = with_sheet((tl_block){NULL, 16, 16});
    const tl_block_layout *usual = tl_layout_find(&ctx, &pool, &known, "blob11x5", tl_in(NULL));
    uint8_t shapes[160] = {0};
    for (const tl_layout_tile *t = usual->tiles; t < usual->tiles + usual->count; t++) {
        uint32_t tile = t->row * 16U + t->column;
        shapes[tile] = t->shape == 119 ? 221 : t->shape == 221 ? 119 : t->shape;
        draw_ground(&grid, tile, shapes[tile], grass, &seed);
    }
    check_only_block(&grid, TL_MOST_SHAPES, shapes);
}

static void a_square_with_strips_is_no_kit(void **state)
{
    (void)state;
    static const uint8_t rows[][4] = {
        {16, 28, 124, 112}, {17, 31, 255, 241}, {1, 7, 199, 193}, {0, 4, 68, 64}};
    uint32_t seed = 7;
    tl_block grid = with_sheet((tl_block){NULL, 16, 16});
    uint8_t shapes[160] = {0};
    for (uint32_t i = 0; i < 16; i++)
        draw_ground(&grid, i / 4 * 16 + i % 4, shapes[i / 4 * 16 + i % 4] = rows[i / 4][i % 4],
                    grass, &seed);
    check_only_block(&grid, 16, shapes);
}

/* Draws 3x3 tiles with a band between two distances from their middle. The greater `power`, the
 * squarer that is. */
static void draw_ring(const tl_block *grid, uint32_t column, double power, const double radii[2],
                      const tl_color colors[3])
{
    for (uint32_t y = 0; y < 48; y++) {
        for (uint32_t x = 0; x < 48; x++) {
            double r = pow(pow(fabs(x - 23.5), power) + pow(fabs(y - 23.5), power), 1 / power);
            *tl_image_at(grid->sheet, 16 * column + x, y) = colors[(r > radii[0]) + (r > radii[1])];
        }
    }
}

static const tl_color rock = {180, 100, 40, 255};
static const tl_color water = {20, 120, 220, 255};

/* The shapes of a square with a ring of inner corners to its right. */
static void square_and_ring(uint8_t *shapes, uint32_t column)
{
    static const uint8_t rows[3][6] = {
        {28, 124, 112, 247, 0, 223}, {31, 255, 241}, {7, 199, 193, 253, 0, 127}};
    for (size_t row = 0; row < 3; row++)
        memcpy(shapes + 16 * row + column, rows[row], sizeof rows[row]);
}

static void a_round_thing_is_a_block_only_with_inner_corners(void **state)
{
    (void)state;
    tl_block grid = with_sheet((tl_block){NULL, 16, 16});
    const tl_color ledge[] = {grass, rock, grass};
    draw_ring(&grid, 0, 2, (double[]){16, 22}, ledge);
    draw_ring(&grid, 3, 6, (double[]){9, 14}, ledge);
    draw_ring(&grid, 12, 2, (double[]){14, 23}, (tl_color[]){water, rock, {0}}); /* a fountain */
    uint8_t shapes[160] = {0};
    square_and_ring(shapes, 0);
    check_only_block(&grid, 13, shapes);
}

static void inner_corners_come_from_one_ring(void **state)
{
    (void)state;
    tl_block grid = with_sheet((tl_block){NULL, 16, 16});
    draw_ring(&grid, 0, 8, (double[]){7, 13}, (tl_color[]){{250, 210, 120, 255}, rock, water});
    draw_ring(&grid, 3, 20, (double[]){19, 22}, (tl_color[]){water, rock, grass});
    draw_ring(&grid, 6, 8, (double[]){10, 13}, (tl_color[]){grass, rock, water});
    uint8_t shapes[160] = {0};
    square_and_ring(shapes, 3);
    TL_OWNED(tl_buffer) found = {0};
    must(&ctx, tl_find_blocks(&ctx, &pool, &known, &grid, true, &found));
    size_t lakes = 0;
    for (size_t i = 0; i < TL_ITEMS(found, tl_found_block); i++) {
        const tl_block *block = &TL_ITEM(found, tl_found_block, i).block;
        if (block->column == 3) {
            check_shapes(block, 13, shapes);
            lakes++;
        }
    }
    assert_int_equal(lakes, 1);
}

static double seams_of(tl_block block)
{
    double measure = -1;
    must(&ctx, tl_block_check(&ctx, &block, "sheet", tl_in(NULL)) &&
                   tl_measure_seams(&ctx, &block, &measure));
    return measure;
}

static bool has_seams(tl_block block)
{
    bool has = false;
    must(&ctx, tl_has_seams(&ctx, &block, &has));
    return has;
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
        assert_true(has_seams(moved));
        block.layout = tl_layout_find(&ctx, &pool, &known, pairs[i][1], tl_in(NULL));
        assert_true(has_seams(block));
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

/* It is lit from the top left, and its face takes nearly all of the bottom row. */
static void a_cliff_that_joins_well_has_no_seams(void **state)
{
    (void)state;
    tl_block block = with_sheet((tl_block){NULL, 16, 16});
    must(&ctx, block.layout = tl_layout_find(&ctx, &pool, &known, "nine", tl_in(NULL)));
    for (uint32_t i = 0; i < 48 * 48; i++) {
        uint32_t x = i % 48;
        uint32_t y = i / 48;
        uint8_t level = y >= 35 ? 60 : y < 2 ? 250 : x < 2 ? 200 : x >= 46 ? 100 : 150;
        *tl_image_at(block.sheet, x, y) = (tl_color){level, level, level, 255};
    }
    assert_true(seams_of(block) > tl_seam_limit(block.layout));
    assert_false(has_seams(block));
    paint_tile(&block, 1, 1, (tl_color){255, 0, 0, 255});
    assert_true(has_seams(block));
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
        cmocka_unit_test_teardown(all_47_shapes_are_found_in_any_order, forget),
        cmocka_unit_test_teardown(tops_that_share_a_body_make_a_terrain_each, forget),
        cmocka_unit_test_teardown(two_swapped_tiles_give_a_known_order_a_layout_of_its_own, forget),
        cmocka_unit_test_teardown(a_square_with_strips_is_no_kit, forget),
        cmocka_unit_test_teardown(a_round_thing_is_a_block_only_with_inner_corners, forget),
        cmocka_unit_test_teardown(inner_corners_come_from_one_ring, forget),
        cmocka_unit_test_teardown(a_cliff_that_joins_well_has_no_seams, forget),
        cmocka_unit_test_teardown(seams_tell_a_wrong_origin_or_layout, forget),
        cmocka_unit_test_teardown(tiles_that_a_sheet_leaves_out_are_dropped, forget),
        cmocka_unit_test_teardown(a_project_is_whole_or_absent_without_memory, forget)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}

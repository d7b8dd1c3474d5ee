/* Layouts give the pieces that their published tables and rules say. */
#include "support.h"

#include "tileset/pieces.h"
#include <stdio.h>

enum { N = 1, NE = 2, E = 4, SE = 8, S = 16, SW = 32, W = 64, NW = 128, NO = -1 };

static tl_context ctx;
static tl_pool pool;
static tl_block_layout *known;

/* A source in half tiles. */
typedef struct {
    int x, y;
} half;

static int forget(void **state)
{
    (void)state;
    known = NULL;
    tl_pool_free(&pool);
    return 0;
}

static const tl_block_layout *layout_named(const char *name)
{
    const tl_block_layout *layout = tl_layout_find(&ctx, &pool, &known, name, tl_in(NULL));
    must(&ctx, layout);
    return layout;
}

static const tl_piece_table *table_of(const tl_block_layout *layout)
{
    must(&ctx, layout);
    const tl_piece_table *table = tl_piece_table_make(&ctx, &pool, layout);
    must(&ctx, table);
    return table;
}

static bool read_layout(const char *text)
{
    tl_ini_section *section = NULL;
    write_text("layout.ini", text);
    must(&ctx, tl_ini_read(&ctx, &pool, "layout.ini", &section));
    return tl_layout_read(&ctx, &pool, section, &known);
}

static void expect(const tl_piece_table *table, int around, int quarter, half source)
{
    tl_image sheet = {0};
    tl_block block = {&sheet, 2, 2};
    assert_false(table->of[around].lacking);
    tl_rect rect = tl_block_rect(&block, tl_pick_tile(&table->of[around], quarter, 0), quarter);
    if ((int)rect.x != source.x || (int)rect.y != source.y)
        fail_msg("quarter %d of %d is %u,%u, not %d,%d", quarter, around, rect.x, rect.y, source.x,
                 source.y);
}

static half find(const int *shapes, int columns, int shape, int quarter)
{
    int i = 0;
    while (shapes[i] != shape)
        i++;
    return (half){i % columns * 2 + quarter % 2, i / columns * 2 + quarter / 2};
}

static int blob(int around)
{
    static const int corners[4][3] = {{NE, N, E}, {SE, S, E}, {SW, S, W}, {NW, N, W}};
    for (int i = 0; i < 4; i++)
        if (!(around & corners[i][1]) || !(around & corners[i][2]))
            around &= ~corners[i][0];
    return around;
}

static void whole_tiles_follow_their_tables(void **state)
{
    (void)state;
    static const int blob47[] = {16, 20, 84, 80, 213, 92,  116, 87,  28, 125, 124, 112,
                                 17, 21, 85, 81, 29,  127, 253, 113, 31, 119, NO,  245,
                                 1,  5,  69, 65, 23,  223, 247, 209, 95, 255, 221, 241,
                                 0,  4,  68, 64, 117, 71,  197, 93,  7,  199, 215, 193};
    static const int blob7x7[] = {0,   4,   92,  124, 116, 80,  0,   16,  20, 87,  223, 241, 21,
                                  64,  29,  117, 85,  71,  221, 125, 112, 31, 253, 113, 28,  127,
                                  247, 209, 23,  199, 213, 95,  255, 245, 81, 5,   84,  93,  119,
                                  215, 193, 17,  0,   1,   7,   197, 69,  68, 65};
    static const int blob11x5[] = {
        28,  124, 112, 16, 20,  116, 92, 80, 84,  221, NO,  31,  255, 241, 17, 23, 247, 223, 209,
        215, 119, NO,  7,  199, 193, 1,  29, 253, 127, 113, 125, 93,  117, 4,  68, 64,  0,   5,
        197, 71,  65,  69, 87,  213, NO, NO, NO,  NO,  21,  245, 95,  81,  85, NO, NO};
    static const int corner16[] = {4, 10, 13, 12, 9, 14, 15, 7, 2, 3, 11, 5, 0, 8, 6, 1};
    static const struct {
        const char *name;
        const int *shapes;
        int stride, columns, rows, bits;
    } cases[] = {{"blob47", blob47, 12, 12, 4, 255},
                 {"blob7x7", blob7x7, 7, 7, 7, 255},
                 {"blob11x5", blob11x5, 11, 11, 5, 255},
                 {"sides16", blob47, 12, 4, 4, N | E | S | W},
                 {"corner16", corner16, 4, 4, 4, 15}};
    for (size_t i = 0; i < TL_COUNT(cases); i++) {
        const tl_block_layout *layout = layout_named(cases[i].name);
        const tl_piece_table *table = table_of(layout);
        assert_int_equal(layout->columns, cases[i].columns);
        assert_int_equal(layout->rows, cases[i].rows);
        assert_int_equal(layout->fill, cases[i].bits);
        for (int around = 0; around < 256; around++) {
            int shape = (cases[i].bits == 15 ? around : blob(around)) & cases[i].bits;
            assert_int_equal(table->of[around].choices, 1);
            for (int q = 0; q < 4; q++)
                expect(table, around, q, find(cases[i].shapes, cases[i].stride, shape, q));
        }
    }
}

static void quarter_layouts_follow_their_rules(void **state)
{
    (void)state;
    static const half a2_sources[5][4] = {{{2, 4}, {1, 4}, {2, 3}, {1, 3}},
                                          {{2, 0}, {3, 0}, {2, 1}, {3, 1}},
                                          {{0, 4}, {3, 4}, {0, 3}, {3, 3}},
                                          {{2, 2}, {1, 2}, {2, 5}, {1, 5}},
                                          {{0, 2}, {3, 2}, {0, 5}, {3, 5}}};
    const tl_piece_table *a2 = table_of(layout_named("a2"));
    const tl_piece_table *a4 = table_of(layout_named("a4"));
    const tl_piece_table *xp = table_of(layout_named("xp"));
    const tl_piece_table *nine = table_of(layout_named("nine"));
    for (int around = 0; around < 256; around++) {
        for (int q = 0; q < 4; q++) {
            int qx = q % 2;
            int qy = q / 2;
            bool v = around & (qy ? S : N);
            bool h = around & (qx ? E : W);
            bool inner = v && h && !(around & (int[]){NW, NE, SW, SE}[q]);
            int line = v ? (h ? 0 : 2) : (h ? 3 : 4);
            expect(a2, around, q, a2_sources[inner ? 1 : line][q]);
            expect(a4, around, q, (half){a2_sources[line][q].x, a2_sources[line][q].y - 2});
            int c = !(around & W) && (around & E || !qx) ? 0 : 2 - !!(around & E);
            int r = !(around & N) && (around & S || !qy) ? 1 : 3 - !!(around & S);
            expect(xp, around, q, inner ? (half){4 + qx, qy} : (half){2 * c + qx, 2 * r + qy});
            expect(nine, around, q, (half){2 * c + qx, 2 * r - 2 + qy});
        }
    }
}

static void lpc_makes_its_diagonals_and_varies_its_fill(void **state)
{
    (void)state;
    static const int shapes[] = {NO, 7, 11, NO, 13, 14, 8, 12, 4, 10, 15, 5, 2, 3, 1};
    static const int parts[16][4] = {[6] = {14, 2, 4, 7}, [9] = {1, 13, 11, 8}};
    const tl_piece_table *table = table_of(layout_named("lpc"));
    for (int shape = 1; shape < 16; shape++)
        for (int q = 0; q < 4; q++)
            expect(table, shape, q, find(shapes, 3, parts[shape][q] ? parts[shape][q] : shape, q));
    assert_null(tl_pick_tile(&table->of[0], 0, 0));
    assert_false(table->of[0].lacking);
    int times[6][3] = {0};
    for (uint32_t i = 0; i < 20; i++) {
        const tl_layout_tile *tile =
            tl_pick_tile(&table->of[15], i % 4, UINT32_MAX / 20 * (i + 1) - 9);
        times[tile->row][tile->column]++;
    }
    assert_int_equal(times[3][1], 17);
    assert_memory_equal(times[5], ((int[]){1, 1, 1}), sizeof times[5]);
}

static void kits_make_what_they_can(void **state)
{
    (void)state;
    must(&ctx, read_layout("[Layout pickets]\nRow = ES SW E NS\nRow = ne WN 64 EW\n"));
    const tl_block_layout *layout = layout_named("Pickets");
    const tl_piece_table *table = table_of(layout);
    static const int shapes[] = {E | S, S | W, E, N | S, N | E, N | W, W, E | W};
    assert_int_equal(layout->kind, TL_BY_SIDES);
    for (int around = 0; around < 256; around++) {
        for (int q = 0; q < 4; q++) {
            const tl_layout_tile *tile = tl_pick_tile(&table->of[around], q, 0);
            int shown = (q % 2 ? E : W) | (q / 2 ? S : N);
            assert_int_equal(shapes[tile->row * 4 + tile->column] & shown, around & shown);
        }
    }
    for (int i = 0; i < 8; i++)
        assert_int_equal(table->of[shapes[i]].choices, 1);

    must(&ctx, read_layout("[Layout rail]\nRow = E EW W -\n"));
    table = table_of(layout = layout_named("rail"));
    for (int around = 0; around < 256; around++)
        assert_int_equal(table->of[around].lacking, !!(around & (N | S)));
    assert_int_equal(layout->fill, E | W);
    assert_false(tl_fail_lacking(&ctx, tl_at("a.ini", 3), "fence", layout, N | NE | E, 4, 5));
    assert_non_null(strstr(ctx.error.text, "shape NE at 4,5"));
}

static void bad_layouts_name_line_and_remedy(void **state)
{
    (void)state;
    static const struct {
        const char *text, *message;
        unsigned line;
    } cases[] = {{"[Layout]\nRow = E", "needs a name", 1},
                 {"[Layout LPC]\nRow = E", "rename", 1},
                 {"[Layout a]\nRow = - -", "no tiles", 1},
                 {"[Layout a]\nRow = E W\nRow = N", "has 1 tile, but the first has 2", 3},
                 {"[Layout a]\nRow = E\nRow =", "empty", 3},
                 {"[Layout a]\nRow = EE", "\"EE\" is no shape", 2},
                 {"[Layout a]\nRow = 256", "no shape", 2},
                 {"[Layout a]\nRow = *2", "no shape", 2},
                 {"[Layout a]\nRow = 3", "write 1,", 2},
                 {"[Layout a]\nRow = 255*0", "weight", 2},
                 {"[Layout a]\nRow = 16\nCorners = yes", "no set of corners", 2}};
    for (size_t i = 0; i < TL_COUNT(cases); i++) {
        assert_false(read_layout(cases[i].text));
        assert_non_null(strstr(ctx.error.text, cases[i].message));
        assert_int_equal(ctx.error.line, cases[i].line);
    }
    char wide[200];
    int length = snprintf(wide, sizeof wide, "[Layout a]\nRow =");
    for (int i = 0; i <= TL_MAX_LAYOUT_SIDE; i++)
        length += snprintf(wide + length, sizeof wide - length, " E");
    assert_false(read_layout(wide));
    assert_non_null(strstr(ctx.error.text, "limit of 64"));
    assert_null(tl_layout_find(&ctx, &pool, &known, "blob74", tl_at("a.ini", 7)));
    assert_non_null(strstr(ctx.error.text, "blob47"));
}

static void wang_sets_give_a_layout_for_each_outer_colour(void **state)
{
    (void)state;
    static const tl_wang_tile tiles[] = {
        {0, 0, {0, 2, 0, 2, 0, 2, 0, 2}, 0.25}, {1, 0, {0, 2, 0, 2, 0, 2, 0, 2}, 0.75},
        {2, 0, {0, 2, 0, 2, 0, 2, 0, 2}, 0},    {3, 0, {0, 1, 0, 2, 0, 1, 0, 1}, 0},
        {4, 1, {0, 2, 0, 3, 0, 3, 0, 2}, 1},    {5, 0, {0, 2, 0, 4, 0, 1, 0, 1}, 1},
        {6, 0, {0, 1, 0, 1, 0, 1, 0, 1}, 1}};
    tl_wang_tiles set = {"set", TL_BY_CORNERS, tiles, TL_COUNT(tiles)};
    bool outer[256];
    tl_wang_outer_colors(&set, 2, outer);
    assert_memory_equal(outer, ((bool[256]){[1] = true, [3] = true}), sizeof outer);
    const tl_piece_table *table = table_of(tl_layout_of_wang(&ctx, &pool, &set, 2, 1, tl_in("")));
    assert_int_equal(table->of[15].choices, 2);
    assert_int_equal(tl_pick_tile(&table->of[15], 0, UINT32_MAX / 100 * 74)->column, 1);
    assert_int_equal(tl_pick_tile(&table->of[15], 0, UINT32_MAX / 100 * 76)->column, 0);
    expect(table, 8, 3, (half){7, 1});
    assert_true(table->of[3].lacking);
    expect(table_of(tl_layout_of_wang(&ctx, &pool, &set, 2, 3, tl_in(""))), 3, 0, (half){8, 2});
    assert_null(tl_layout_of_wang(&ctx, &pool, &set, 9, 1, tl_in("")));

    tl_wang_tile all[256];
    for (int bits = 0; bits < 256; bits++) {
        all[bits] = (tl_wang_tile){bits, 0, .probability = 1};
        for (int slot = 0; slot < 8; slot++)
            all[bits].colors[slot] = bits >> slot & 1;
    }
    set = (tl_wang_tiles){"all", TL_BY_NEIGHBOURS, all, 256};
    const tl_piece_table *mixed = table_of(tl_layout_of_wang(&ctx, &pool, &set, 1, 0, tl_in("")));
    set.kind = TL_BY_SIDES;
    const tl_piece_table *edge = table_of(tl_layout_of_wang(&ctx, &pool, &set, 1, 0, tl_in("")));
    for (int around = 0; around < 256; around++) {
        if (blob(around)) {
            expect(mixed, around, 0, (half){2 * blob(around), 0});
            expect(edge, around, 0, (half){2 * (around & (N | E | S | W)), 0});
        } else {
            assert_false(mixed->of[around].choices || mixed->of[around].lacking);
        }
    }
}

static void blocks_mind_margins_and_odd_sizes(void **state)
{
    (void)state;
    tl_color pixels[14 * 20];
    for (int i = 0; i < 14 * 20; i++)
        pixels[i] = (tl_color){i % 20, i / 20, 0, 255};
    tl_image sheet = {20, 14, pixels};
    tl_block block = {&sheet, 5, 3, 2, 1, 1, 1, layout_named("a4")};
    must(&ctx, tl_block_check(&ctx, &block, "a.png", tl_in(NULL)));
    tl_color fill[3][5] = {0};
    for (unsigned q = 0; q < TL_QUARTERS; q++)
        tl_block_copy_quarter(&block, tl_layout_quarter(block.layout, block.layout->fill, q), q,
                              &(tl_image){5, 3, fill[0]});
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 5; x++) {
            assert_int_equal(fill[y][x].r, (x < 2 ? 14 : 8) + x);
            assert_int_equal(fill[y][x].g, (y < 1 ? 10 : 6) + y);
        }
    }
    sheet.width = 18;
    assert_false(tl_block_check(&ctx, &block, "a.png", tl_at("a.ini", 4)));
    assert_non_null(strstr(ctx.error.text, "@1,1 it leaves a.png, which has 2x3 tiles"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(whole_tiles_follow_their_tables, forget),
        cmocka_unit_test_teardown(quarter_layouts_follow_their_rules, forget),
        cmocka_unit_test_teardown(lpc_makes_its_diagonals_and_varies_its_fill, forget),
        cmocka_unit_test_teardown(kits_make_what_they_can, forget),
        cmocka_unit_test_teardown(bad_layouts_name_line_and_remedy, forget),
        cmocka_unit_test_teardown(wang_sets_give_a_layout_for_each_outer_colour, forget),
        cmocka_unit_test_teardown(blocks_mind_margins_and_odd_sizes, forget)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}

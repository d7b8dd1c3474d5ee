/* Version 2 of the native files: the whole model through both forms, and the games' reader. */
#include "map/map.h"
#include "support.h"

enum { SEEDS = 12, WIDTH = 21, HEIGHT = 35 };

static tl_context ctx;
static uint32_t seed;

static const tl_property gold = {"gold", TL_NUMBER, .number = 2.5};
static const tl_property loot[] = {{"", TL_RECORD, .members = &gold, .member_count = 1},
                                   {"", TL_TEXT, "art/key.png", .editor_type = "file"}};
static const tl_property chest = {
    "loot", TL_LIST, .members = loot, .member_count = 2, .class_name = "Loot", .inherited = true};

static tl_content random_content(unsigned layer)
{
    uint32_t number = draw(&seed, layer == 1 ? 9 : 5000);
    if (layer == 0 || !number)
        return (tl_content){number * 13};
    return (tl_content){layer == 1 ? number : number * 800000, {1, number, draw(&seed, 16)}};
}

/* Two-byte codes, a small palette and a large one, with an art, a group and a polygon. */
static tl_map *rich_map(uint32_t width, uint32_t height)
{
    static const tl_point points[] = {{0, 0}, {0.1, -7}, {1.0 / 3, 2}};
    static const tl_shape shape = {
        7, "u", 4, TL_POLYGON, 1.5, 2, .opacity = 1, .points = points, .point_count = 3};
    tl_map *map = tl_map_without_strata(&ctx, "rich", width, height, 3);
    must(&ctx, map && tl_map_tint(&ctx, map) && tl_map_block(&ctx, map, 1, 0) &&
                   tl_map_add_art(&ctx, map, &(tl_art){"sheet", .sheet = {"art/sheet.png"}}));
    map->tile_width = map->tile_height = 4;
    for (uint32_t i = 0; i < 5; i++) {
        tl_stratum s = tl_usual_stratum(!i ? TL_GROUP : i < 4 ? TL_TILE_LAYER : TL_OBJECT_LAYER);
        s.layer = s.kind == TL_TILE_LAYER ? i - 1 : 0;
        s.depth = i > 0;
        s.opacity = 1.0 / (i + 1);
        must(&ctx, tl_map_add_stratum(&ctx, map, &s));
    }
    for (uint32_t i = 0; i < width * height; i++) {
        map->tint[i].g = draw(&seed, 256);
        for (unsigned layer = 0; layer < 3; layer++)
            must(&ctx, tl_map_set(&ctx, map, layer, i % width, i / width, random_content(layer)));
    }
    must(&ctx,
         tl_map_name_layer(&ctx, map, 1, "Props") &&
             tl_map_add_object(&ctx, map, &(tl_object){"item", "", -1, 2, &chest, 1, 0, &shape}));
    return map;
}

static void assert_same_file(const char *a, const char *b)
{
    tl_input files[2];
    must(&ctx, tl_input_open(&ctx, a, &files[0]) && tl_input_open(&ctx, b, &files[1]));
    assert_int_equal(files[0].size, files[1].size);
    assert_memory_equal(files[0].bytes, files[1].bytes, files[0].size);
    tl_input_free(&files[0]);
    tl_input_free(&files[1]);
}

static void both_forms_keep_everything_from_any_folder(void **state)
{
    (void)state;
    for (uint32_t round = 0; round < SEEDS; round++) {
        seed = round;
        tl_map *map = rich_map(2 + draw(&seed, WIDTH), 1 + draw(&seed, HEIGHT));
        must(&ctx, tl_map_save(&ctx, map, NULL, "a/first.tlm"));
        tl_map *stored = tl_map_load(&ctx, "a/first.tlm", NULL);
        must(&ctx, stored && tl_map_save(&ctx, stored, NULL, "b/c/m.json"));
        tl_map *copy = tl_map_load(&ctx, "b/c/m.json", NULL);
        must(&ctx, copy && tl_map_save(&ctx, copy, NULL, "a/again.tlm"));
        assert_same_file("a/first.tlm", "a/again.tlm");
        for (uint32_t i = 0; i < 3 * tl_map_area(map); i++) {
            uint32_t x = i / 3 % map->width;
            uint32_t y = i / 3 / map->width;
            tl_content pair[] = {tl_map_get(map, i % 3, x, y), tl_map_get(copy, i % 3, x, y)};
            assert_memory_equal(&pair[0], &pair[1], sizeof *pair);
        }
        assert_memory_equal(map->tint, copy->tint, tl_map_area(map) * sizeof *map->tint);
        assert_string_equal(copy->arts[0].sheet.path, "b/c/../../art/sheet.png");
        const tl_property *kept = copy->objects[0].properties;
        assert_true(kept->inherited && !strcmp(kept->class_name, "Loot"));
        assert_string_equal(kept->members[1].text, "b/c/../../art/key.png");
        assert_memory_equal(map->objects->shape->points, copy->objects->shape->points,
                            3 * sizeof(tl_point));
        tl_map_free(copy);
        tl_map_free(stored);
        tl_map_free(map);
    }
}

static void the_games_reader_sees_the_same(void **state)
{
    (void)state;
    tl_map *map = rich_map(WIDTH, HEIGHT);
    tl_input file;
    tl_tlm tlm;
    must(&ctx, tl_map_save(&ctx, map, NULL, "m.tlm") && tl_input_open(&ctx, "m.tlm", &file));
    assert_int_equal(tl_tlm_open_any(&tlm, file.bytes, file.size), TL_READ_OK);
    assert_true(tl_tlm_rows_sound(&tlm, 0, HEIGHT) && tl_tlm_notes_sound(&tlm));
    assert_true(tlm.ground_hash == tl_map_ground_hash(map));
    for (uint32_t i = 0; i < 3 * WIDTH * HEIGHT; i++) {
        uint32_t x = i / 3 % WIDTH;
        uint32_t y = i / 3 / WIDTH;
        tl_content content = tl_map_get(map, i % 3, x, y);
        tl_tlm_content seen = tl_tlm_cell(&tlm, i % 3 + 1, x, y);
        assert_memory_equal(&content, &seen, sizeof seen);
        assert_int_equal(tl_tlm_tint(&tlm, x, y), 0xFF00FF | map->tint[i / 3].g << 8);
        assert_int_equal(tl_tlm_blocked(&tlm, x, y), i / 3 == 1);
    }
    assert_string_equal(tl_tlm_layer_name(&tlm, 2), "Props");
    assert_true(tl_tlm_number(tl_tlm_layer_stratum(&tlm, 3), "opacity", 1) == 0.25);
    tl_tlm_object object = {0};
    assert_true(tl_tlm_next_object(&tlm.objects, &object) && object.x == -1);
    assert_string_equal(tl_tlm_text(object.shape, "form"), "polygon");
    assert_true(tl_tlm_number(tl_tlm_item(tl_tlm_members(object.shape, "points"), 1), "y", 0) ==
                -7);
    assert_true(
        tl_tlm_number(tl_tlm_item(tl_tlm_members(object.properties, "loot"), 0), "gold", 0) == 2.5);
    assert_false(tl_tlm_next_object(&tlm.objects, &object) || tlm.objects.failed);
    tl_input_free(&file);
    tl_map_free(map);
}

static void notices_every_cut_and_flip(void **state)
{
    (void)state;
    tl_map *map = rich_map(3, 3);
    tl_input file;
    must(&ctx, tl_map_save(&ctx, map, NULL, "m.tlm") && tl_input_open(&ctx, "m.tlm", &file));
    for (size_t i = 0; i < file.size; i++) {
        assert_null(tl_map_parse(&ctx, "m.tlm", file.bytes, i, NULL));
        file.bytes[i] ^= 1U << i % 8;
        assert_null(tl_map_parse(&ctx, "m.tlm", file.bytes, file.size, NULL));
        file.bytes[i] ^= 1U << i % 8;
    }
    tl_input_free(&file);
    tl_map_free(map);
}

static void a_viewport_checks_only_its_rows(void **state)
{
    (void)state;
    tl_map *map = tl_map_new(&ctx, "tall", 4, 200, 1);
    tl_input file;
    tl_tlm tlm;
    must(&ctx, map && tl_map_set(&ctx, map, 0, 1, 1, (tl_content){4000}) &&
                   tl_map_tint(&ctx, map) && tl_map_save(&ctx, map, NULL, "m.tlm") &&
                   tl_input_open(&ctx, "m.tlm", &file));
    assert_int_equal(tl_tlm_open_any(&tlm, file.bytes, file.size), TL_READ_OK);
    file.bytes[tlm.planes - file.bytes + 1500] ^= 1;
    tl_read_options options = {.rows = &(tl_rect){0, 0, 4, 10}};
    tl_map *part = tl_map_parse(&ctx, "m.tlm", file.bytes, file.size, &options);
    must(&ctx, part);
    assert_int_equal(tl_map_get(part, 0, 1, 1).code, 4000);
    options.rows = &(tl_rect){0, 180, 4, 10};
    assert_null(tl_map_parse(&ctx, "m.tlm", file.bytes, file.size, &options));
    tl_input_free(&file);
    tl_map_free(part);
    tl_map_free(map);
}

static bool count_down(void *user, size_t bytes)
{
    (void)bytes;
    return (*(long *)user)-- != 0;
}

static void survives_each_failed_allocation(void **state)
{
    (void)state;
    tl_map *map = rich_map(2, 2);
    for (unsigned json = 0; json < 2; json++) {
        const char *path = json ? "m.json" : "m.tlm";
        tl_map *copy = NULL;
        for (long allowed = 0; !copy; allowed++) {
            long left = allowed;
            tl_context own = {.jobs = 1, .user = &left, .may_allocate = count_down};
            copy = tl_map_save(&own, map, NULL, path) ? tl_map_load(&own, path, NULL) : NULL;
            assert_int_equal(own.error.status, left < 0 ? TL_NO_MEMORY : TL_OK);
            assert_true(!copy == (left < 0));
        }
        tl_map_free(copy);
    }
    tl_map_free(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_forms_keep_everything_from_any_folder),
        cmocka_unit_test(the_games_reader_sees_the_same),
        cmocka_unit_test(notices_every_cut_and_flip),
        cmocka_unit_test(a_viewport_checks_only_its_rows),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}

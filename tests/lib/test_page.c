/* The zoomable page when memory runs out. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <tileloom/page.h>

static bool count_down(void *user, size_t bytes)
{
    (void)bytes;
    return --*(long *)user != 0;
}

static bool write_page(tl_context *ctx, tl_page_side side, bool compared, tl_output *out)
{
    const tl_page_change change = {"Ground", "grass", &(tl_page_area){1, 1, 2, 1}, 1};
    const tl_page_comparison comparison = {NULL, side, side, 1, 0, &change, 1};
    const tl_render_options options = {0};
    return compared ? tl_render_comparison_page(ctx, &comparison, &options, out)
                    : tl_render_page(ctx, side.map, side.tileset, &options, NULL, out);
}

static void fail_each_allocation(bool compared)
{
    tl_context ctx = {.jobs = 1};
    tl_tileset *tileset = tl_tileset_load(&ctx, "samples/island/tileset.ini", NULL);
    tl_map *map = tl_map_new(&ctx, "map", 5, 4, 2);
    assert_non_null(tileset);
    assert_non_null(map);
    for (unsigned i = 0; i < 5 * 4; i++)
        map->layers[0].cells[i] = (uint8_t)(i * 7 % 6);
    assert_true(tl_map_add_object(&ctx, map, &(tl_object){.kind = "item", .name = "key"}));
    assert_true(tl_map_tint(&ctx, map));
    assert_true(tl_tileset_decode(&ctx, tileset, NULL));

    long failing = 0;
    for (long left = 0; left <= 0;) {
        left = ++failing;
        tl_context short_of_memory = {.jobs = 1, .user = &left, .may_allocate = count_down};
        tl_output *out = tl_output_open(&ctx, "/dev/null");
        assert_non_null(out);
        bool ok = write_page(&short_of_memory, (tl_page_side){map, tileset}, compared, out);
        assert_int_equal(tl_output_close(out, ok), left > 0);
        assert_int_equal(short_of_memory.error.status, left > 0 ? TL_OK : TL_NO_MEMORY);
    }
    assert_true(failing > 10);
    tl_map_free(map);
    tl_tileset_free(tileset);
}

static void every_failed_allocation_is_an_error(void **state)
{
    (void)state;
    fail_each_allocation(false);
    fail_each_allocation(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_failed_allocation_is_an_error)};
    return cmocka_run_group_tests_name("page", tests, NULL, NULL);
}

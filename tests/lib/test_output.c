/* Groups of outputs, and the guard. */
#include "base/input.h"
#include "base/parallel.h"
#include "support.h"
#include <stdio.h>
#include <tileloom/guard.h>

static bool save(tl_context *ctx, const char *path, const char *text)
{
    tl_output *out = tl_output_open(ctx, path);
    if (out)
        tl_puts(out, text);
    return out && tl_output_close(out, true);
}

static bool holds(tl_context *ctx, const char *path, const char *text)
{
    tl_input input;
    bool same = tl_input_open(ctx, path, &input) && input.size == strlen(text) &&
                !memcmp(input.bytes, text, input.size);
    tl_input_free(&input);
    return same;
}

static void only_a_guarded_context_spares_what_it_has_read(void **state)
{
    (void)state;
    tl_context ctx = {0};
    write_text("a", "old");
    must(&ctx, holds(&ctx, "a", "old") && save(&ctx, "a", "mid") && save(&ctx, "a", "new"));
    must(&ctx, tl_guard_start(&ctx, NULL) && holds(&ctx, "a", "new"));
    assert_false(save(&ctx, "./a", "lost"));
    assert_int_equal(ctx.error.status, TL_CANNOT_WRITE);
    must(&ctx, tl_guard_release(&ctx, "a") && save(&ctx, "a", "once"));
    assert_false(save(&ctx, "a", "twice"));
    assert_true(holds(&ctx, "a", "once"));
    tl_guard_end(&ctx);
}

static bool save_or_read(tl_context *ctx, void *late_input, unsigned worker, size_t number)
{
    (void)worker;
    char path[32];
    snprintf(path, sizeof path, "new/%zu/%zu", number % 5, number);
    return number ? save(ctx, path, "new") : holds(ctx, late_input, "old");
}

static void a_worker_that_reads_late_stops_the_whole_group(void **state)
{
    (void)state;
    tl_context ctx = {.jobs = 4};
    write_text("b", "old");
    must(&ctx, tl_guard_start(&ctx, NULL));
    tl_output *group = tl_output_group(&ctx);
    must(&ctx, group && save(&ctx, "b", "lost"));
    must(&ctx, tl_run_tasks(&ctx, &(tl_tasks){40, 4, "b", save_or_read}));
    assert_false(tl_output_close(group, true));
    assert_string_equal(ctx.error.file, "b");
    assert_true(holds(&ctx, "b", "old"));
    assert_false(tl_path_exists("new"));
    assert_true(tl_interrupt(&ctx)); /* no temporary is left */
    tl_guard_end(&ctx);
}

static void groups_nest_and_the_outermost_has_the_last_word(void **state)
{
    (void)state;
    for (int keep_outer = 0; keep_outer < 2; keep_outer++) {
        tl_context ctx = {0};
        tl_output *outer = tl_output_group(&ctx);
        for (int keep = 0; keep < 2; keep++) {
            tl_output *inner = tl_output_group(&ctx);
            must(&ctx, save(&ctx, keep ? "kept" : "dropped", "new"));
            assert_int_equal(tl_output_close(inner, keep), keep);
        }
        must(&ctx, save(&ctx, "last", "new"));
        assert_false(tl_path_exists("kept") || tl_path_exists("last"));
        assert_int_equal(tl_output_close(outer, keep_outer), keep_outer);
        assert_int_equal(tl_path_exists("kept") + tl_path_exists("last"), 2 * keep_outer);
        assert_false(tl_path_exists("dropped"));
        must(&ctx, save(&ctx, "alone", "new") && holds(&ctx, "alone", "new"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_guarded_context_spares_what_it_has_read),
        cmocka_unit_test(a_worker_that_reads_late_stops_the_whole_group),
        cmocka_unit_test(groups_nest_and_the_outermost_has_the_last_word)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}

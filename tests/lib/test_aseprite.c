/* Aseprite files, written here chunk by chunk, and the exports of real ones. */
#include "image/decoder.h"
#include "support.h"
#include <zlib.h>

enum { HIDDEN = 0, VISIBLE = 1, BACKGROUND = 9, REFERENCE = 65 };
enum { PLAIN, GROUP, TILEMAP };
enum { NORMAL, MULTIPLY, SCREEN, UNKNOWN_MODE = 19 };
enum { OPACITY = 1, COMPOSED = 3 };
/* Pixels as they are stored: red lowest. */
#define RED 0xFF0000FFU
#define GREEN 0xFF00FF00U
#define BLUE 0xFFFF0000U
#define WHITE 0xFFFFFFFFU
#define LIST(...) (const uint32_t[]){__VA_ARGS__}, TL_COUNT(((const uint32_t[]){__VA_ARGS__}))

static tl_context ctx;
static uint8_t bytes[1 << 16];
static tl_input file = {.name = "a.ase", .bytes = bytes};
static size_t frame_at, chunk_at, pixel_bytes;

/* Appends numbers, whose sizes are the digits of `sizes`, and keeps every length true. */
static void put(const char *sizes, const uint32_t *values, size_t count)
{
    assert_int_equal(strlen(sizes), count);
    for (size_t i = 0; i < count; file.size += sizes[i++] - '0')
        tl_store64(bytes + file.size, values[i]);
    tl_store32(bytes + chunk_at, file.size - chunk_at);
    tl_store32(bytes + frame_at, file.size - frame_at);
    tl_store32(bytes, file.size);
}

static void put_pixels(size_t size, const uint32_t *pixels, size_t count)
{
    uint8_t plain[256];
    uLongf used = 1024;
    for (size_t i = 0; i < count; i++)
        tl_store32(plain + i * size, pixels[i]);
    assert_int_equal(compress(bytes + file.size, &used, plain, count * size), Z_OK);
    file.size += used;
    put("", NULL, 0);
}

static void frame(uint32_t milliseconds)
{
    bytes[6]++;
    frame_at = chunk_at = file.size;
    put("422224", LIST(0, 0xF1FA, 0, milliseconds, 0, 0));
}

/* Frames last 70 ms unless they say otherwise, and index 1 is the transparent one. */
static void sprite(uint32_t width, uint32_t height, uint32_t depth, uint32_t flags)
{
    memset(bytes, 0, sizeof bytes);
    file.size = frame_at = chunk_at = 0;
    pixel_bytes = depth / 8;
    put("4222224281", LIST(0, 0xA5E0, 0, width, height, depth, flags, 70, 0, 1));
    file.size = 128;
    frame(0);
}

static void chunk(uint32_t type)
{
    bytes[frame_at + 12]++;
    chunk_at = file.size;
    put("42", LIST(0, type));
}

static void layer(uint32_t flags, uint32_t type, uint32_t level, uint32_t mode, uint32_t opacity)
{
    chunk(0x2004);
    put("22242132114", LIST(flags, type, level, 0, mode, opacity, 0, 2, 'o', 'k', 7));
}

static void cel(uint32_t on, int x, uint32_t opacity, uint32_t type, int z)
{
    chunk(0x2005);
    put("2221225", LIST(on, x, 0, opacity, type, z, 0));
}

/* A cel of one row. */
static void row(uint32_t on, int x, int z, const uint32_t *pixels, size_t count)
{
    cel(on, x, 255, 2, z);
    put("22", LIST(count, 1));
    put_pixels(pixel_bytes, pixels, count);
}

static void expect(uint32_t number, const uint32_t *pixels, size_t count)
{
    tl_image image;
    must(&ctx, tl_picture_decode_frame(&ctx, &file, number, &image));
    assert_int_equal(tl_image_area(&image), count);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(tl_pixel_get(&image.pixels[i]), pixels[i]);
    tl_image_free(&image);
}

static void refuse(const char *words)
{
    tl_image image;
    assert_false(tl_picture_decode(&ctx, &file, &image));
    must(&ctx, ctx.error.status == TL_INVALID && strstr(ctx.error.text, words));
}

static void test_hidden_and_reference_layers_are_left_out(void **state)
{
    (void)state;
    sprite(4, 1, 32, OPACITY);
    layer(VISIBLE, PLAIN, 0, NORMAL, 255);
    layer(HIDDEN, PLAIN, 0, SCREEN, 255);
    layer(REFERENCE, PLAIN, 0, SCREEN, 255);
    layer(HIDDEN, GROUP, 0, NORMAL, 255);
    layer(VISIBLE, GROUP, 1, NORMAL, 255);
    layer(VISIBLE, PLAIN, 2, SCREEN, 255);
    layer(VISIBLE, GROUP, 0, NORMAL, 0);
    layer(VISIBLE, PLAIN, 1, NORMAL, 255);
    row(0, -1, 0, LIST(WHITE, RED, RED));
    row(1, 0, 0, LIST(WHITE));
    row(2, 1, 0, LIST(WHITE));
    row(5, 2, 0, LIST(WHITE));
    row(7, 3, 0, LIST(GREEN, WHITE));
    expect(0, LIST(RED, RED, 0, GREEN));
    layer(VISIBLE, PLAIN, 0, UNKNOWN_MODE, 255);
    expect(0, LIST(RED, RED, 0, GREEN));
    row(8, 0, 0, LIST(WHITE));
    refuse("layer \"ok\" has the unknown blend mode 19");
}

/* 40,160,220 under 200,90,30, by the W3C's formulas. Over nothing, every mode is Normal. */
static void test_every_blend_mode(void **state)
{
    (void)state;
    static const uint32_t mixed[UNKNOWN_MODE] = {0x1E5AC8, 0x1A381F, 0xE0C2D1, 0xC1843F, 0x1E5A28,
                                                 0xDCA0C8, 0xF9F7B9, 0x000000, 0x3471A2, 0xC58E4A,
                                                 0xBE46A0, 0xC68AB2, 0x2766DB, 0xD79E2D, 0x2C68D6,
                                                 0xCD9119, 0xFAFAF0, 0xBE4600, 0xFFFF33};
    for (uint32_t mode = 0; mode < UNKNOWN_MODE; mode++) {
        sprite(2, 1, 32, OPACITY);
        layer(VISIBLE, PLAIN, 0, NORMAL, 255);
        layer(VISIBLE, PLAIN, 0, mode, 255);
        row(0, 0, 0, LIST(0xFFDCA028));
        row(1, 0, 0, LIST(0xFF1E5AC8, 0xFF1E5AC8));
        expect(0, LIST(0xFF000000 | mixed[mode], 0xFF1E5AC8));
    }
}

static void test_a_z_index_steps_over_a_composed_group_as_one(void **state)
{
    (void)state;
    for (int composed = 0; composed < 2; composed++) {
        sprite(2, 1, 32, composed ? COMPOSED : OPACITY);
        layer(BACKGROUND, PLAIN, 0, NORMAL, 255);
        layer(VISIBLE, PLAIN, 0, NORMAL, 255);
        layer(VISIBLE, GROUP, 0, NORMAL, 255);
        layer(VISIBLE, PLAIN, 1, NORMAL, 255);
        layer(VISIBLE, PLAIN, 0, NORMAL, 255);
        layer(VISIBLE, PLAIN, 0, NORMAL, 255);
        row(0, 0, 0, LIST(WHITE, WHITE));
        row(1, 0, 2, LIST(RED));
        row(4, 0, 0, LIST(GREEN));
        row(5, 1, -9, LIST(BLUE));
        expect(0, LIST(composed ? RED : GREEN, BLUE));
    }
}

static void test_opacity_and_multiply(void **state)
{
    (void)state;
    for (uint32_t flags = 0; flags <= OPACITY; flags++) {
        sprite(3, 1, 32, flags);
        layer(VISIBLE, PLAIN, 0, NORMAL, 51);
        layer(VISIBLE, PLAIN, 0, NORMAL, 255);
        layer(VISIBLE, PLAIN, 0, MULTIPLY, 255);
        cel(0, 0, 85, 0, 0);
        put("224", LIST(1, 1, RED));
        row(1, 1, 0, LIST(0xFF336699));
        row(2, 1, 0, LIST(0xFF55FF00, BLUE));
        expect(0, LIST(flags ? 0x110000FF : 0x550000FF, 0xFF116600, BLUE));
    }
}

static void test_a_composed_group_fades_as_one(void **state)
{
    (void)state;
    sprite(1, 1, 32, COMPOSED);
    layer(VISIBLE, GROUP, 0, NORMAL, 128);
    layer(VISIBLE, PLAIN, 1, NORMAL, 255);
    layer(VISIBLE, PLAIN, 1, NORMAL, 255);
    row(1, 0, 0, LIST(RED));
    row(2, 0, 0, LIST(GREEN));
    expect(0, LIST(0x8000FF00));
}

static void test_frames_links_and_z_indexes(void **state)
{
    (void)state;
    sprite(2, 1, 32, OPACITY);
    layer(VISIBLE, PLAIN, 0, NORMAL, 255);
    layer(VISIBLE, PLAIN, 0, NORMAL, 255);
    row(0, 0, 0, LIST(RED));
    row(1, 0, 0, LIST(GREEN, GREEN));
    frame(250);
    row(0, 0, 1, LIST(BLUE));
    row(1, 0, 0, LIST(WHITE, WHITE));
    frame(40);
    cel(0, 1, 255, 1, 0);
    put("2", LIST(0));
    expect(0, LIST(GREEN, GREEN));
    expect(1, LIST(BLUE, WHITE));
    expect(2, LIST(0, RED));
    tl_pool pool = {0};
    tl_frames frames;
    must(&ctx, tl_picture_frames(&ctx, &pool, &file, &frames));
    assert_int_equal(frames.count, 3);
    assert_memory_equal(frames.milliseconds, ((uint32_t[]){70, 250, 40}), 12);
    tl_pool_free(&pool);
    assert_false(tl_picture_decode_frame(&ctx, &file, 3, &(tl_image){0}));
}

static void test_grey_and_indexed(void **state)
{
    (void)state;
    sprite(2, 1, 16, OPACITY);
    layer(VISIBLE, PLAIN, 0, NORMAL, 255);
    row(0, 0, 0, LIST(0xFF20, 0x8040));
    expect(0, LIST(0xFF202020, 0x80404040));
    for (int on_background = 0; on_background < 2; on_background++) {
        sprite(3, 1, 8, OPACITY);
        chunk(0x0004);
        put("211333", LIST(1, 0, 3, RED, GREEN, BLUE));
        layer(on_background ? BACKGROUND : VISIBLE, PLAIN, 0, NORMAL, 255);
        row(0, 0, 0, LIST(0, 1, 2));
        frame(0);
        chunk(0x2019);
        put("44482421", LIST(3, 2, 2, 0, 1, 0x80FFFFFF, 1, 'w'));
        row(0, 0, 0, LIST(2, 0, 2));
        expect(0, LIST(RED, on_background ? GREEN : 0, BLUE));
        expect(1, LIST(0x80FFFFFF, RED, 0x80FFFFFF));
    }
}

static void tilemap_sprite(uint32_t tileset_flags, uint32_t tile_count)
{
    enum { X = 1 << 8, Y = 1 << 9, D = 1 << 10 };
    sprite(10, 2, 32, OPACITY);
    chunk(0x2023);
    put("4442288", LIST(7, tileset_flags, tile_count, 2, 2, 0, 0));
    put("24", LIST(0, 0));
    size_t start = file.size;
    put_pixels(4, LIST(RED, RED, RED, RED, RED, GREEN, BLUE, WHITE));
    tl_store32(bytes + start - 4, file.size - start);
    layer(VISIBLE, TILEMAP, 0, NORMAL, 255);
    cel(0, 0, 255, 3, 0);
    put("222444482", LIST(5, 1, 32, 255, X, Y, D, 0, 0));
    put_pixels(4, LIST(1, 0, 1 | X, 1 | Y, 1 | D | X));
}

static void test_tilemaps_with_flips(void **state)
{
    (void)state;
    tilemap_sprite(6, 2);
    expect(0, LIST(RED, GREEN, 0, 0, GREEN, RED, BLUE, WHITE, BLUE, RED, /* and below: */
                   BLUE, WHITE, 0, 0, WHITE, BLUE, RED, GREEN, WHITE, GREEN));
    tilemap_sprite(5, 2);
    refuse("is not in this file");
}

/* Also when the header's length is mended, so that the cut shows only further in. */
static void test_every_truncation_is_refused(void **state)
{
    (void)state;
    tilemap_sprite(6, 2);
    for (size_t whole = file.size; --file.size > 4;) {
        tl_store32(bytes, whole);
        refuse("cut short");
        tl_store32(bytes, file.size);
        refuse(file.size < 128 ? "cut short" : "damaged");
    }
}

static bool is_small(void *user, size_t size)
{
    (void)user;
    return size < 1 << 16;
}

static void test_limits_hold_before_memory_is_taken(void **state)
{
    (void)state;
    ctx.may_allocate = is_small;
    sprite(8193, 8192, 32, OPACITY);
    refuse("8192x8192");
    sprite(1, 1, 32, OPACITY);
    bytes[7] = 16;
    refuse("more than 4096 frames");
    tilemap_sprite(6, 1U << 31);
    refuse("8192x8192");
    tilemap_sprite(6, 1U << 20);
    refuse("too few pixels");
    sprite(8192, 8192, 32, COMPOSED);
    for (uint32_t level = 0; level <= 16; level++)
        layer(VISIBLE, GROUP, level, NORMAL, 255);
    refuse("32768x32768");
    layer(VISIBLE, GROUP, 17, NORMAL, 255);
    refuse("more than 16 groups");
    ctx.may_allocate = NULL;
}

static bool counts_down(void *user, size_t size)
{
    (void)size;
    return (*(int *)user)-- != 0;
}

static void test_any_allocation_may_fail(void **state)
{
    (void)state;
    tilemap_sprite(6, 2);
    for (int point = 0, left = -1; left < 0; point++) {
        left = point;
        tl_context own = {.user = &left, .may_allocate = counts_down};
        tl_image image;
        bool ok = tl_picture_decode(&own, &file, &image);
        assert_true(left < 0 ? !ok && own.error.status == TL_NO_MEMORY : ok);
        tl_image_free(&image);
    }
}

static void test_real_files_equal_their_exports(void **state)
{
    (void)state;
    static const char *const names[] = {"basic-16x16",     "big",         "blend_multiply",
                                        "blend_normal",    "grayscale",   "indexed",
                                        "layers_and_tags", "linked_cels", "tilemap"};
    const char *corpus = getenv("TILELOOM_CORPUS");
    if (!corpus || !*corpus)
        skip();
    for (size_t n = 0; n < TL_COUNT(names); n++) {
        tl_pool pool = {0};
        tl_input input;
        tl_frames frames;
        char *stem = tl_pool_printf(&ctx, &pool, "%s/aseprite/%s", corpus, names[n]);
        must(&ctx, tl_input_open(&ctx, tl_pool_printf(&ctx, &pool, "%s.aseprite", stem), &input) &&
                       tl_picture_frames(&ctx, &pool, &input, &frames));
        for (uint32_t f = 0; f < frames.count; f++) {
            char *path = tl_pool_printf(&ctx, &pool, "%s_%02u.png", stem, f + 1);
            if (f && !tl_is_file(path))
                break;
            tl_image ours;
            tl_image export;
            path = tl_is_file(path) ? path : tl_pool_printf(&ctx, &pool, "%s.png", stem);
            must(&ctx, tl_picture_decode_frame(&ctx, &input, f, &ours) &&
                           tl_image_load(&ctx, path, &export));
            assert_true(ours.width == export.width && ours.height == export.height);
            for (size_t i = 0; i < tl_image_area(&ours); i++)
                if (ours.pixels[i].a || export.pixels[i].a)
                    assert_int_equal(tl_pixel_get(&ours.pixels[i]),
                                     tl_pixel_get(&export.pixels[i]));
            tl_image_free(&ours);
            tl_image_free(&export);
        }
        tl_input_free(&input);
        tl_pool_free(&pool);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_hidden_and_reference_layers_are_left_out),
        cmocka_unit_test(test_every_blend_mode),
        cmocka_unit_test(test_a_z_index_steps_over_a_composed_group_as_one),
        cmocka_unit_test(test_opacity_and_multiply),
        cmocka_unit_test(test_a_composed_group_fades_as_one),
        cmocka_unit_test(test_frames_links_and_z_indexes),
        cmocka_unit_test(test_grey_and_indexed),
        cmocka_unit_test(test_tilemaps_with_flips),
        cmocka_unit_test(test_every_truncation_is_refused),
        cmocka_unit_test(test_limits_hold_before_memory_is_taken),
        cmocka_unit_test(test_any_allocation_may_fail),
        cmocka_unit_test(test_real_files_equal_their_exports),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

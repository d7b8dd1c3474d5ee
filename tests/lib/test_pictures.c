/* Reading PNGs, and writing indexed and animated ones, all judged by libpng. */
#include "image/apng_write.h"
#include "image/decoder.h"
#include "image/png_parts.h"
#include "support.h"
#include <png.h>
#include <zlib.h>

static tl_context ctx;

static tl_input finish(tl_output *out)
{
    tl_input file;
    size_t size = 0;
    const uint8_t *bytes = tl_output_bytes(out, &size);
    must(&ctx, tl_input_copy(&ctx, "a.png", bytes, size, &file) && tl_output_close(out, true));
    return file;
}

static tl_image read_with_libpng(const tl_input *file)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    tl_image image;
    assert_true(png_image_begin_read_from_memory(&png, file->bytes, file->size));
    png.format = PNG_FORMAT_RGBA;
    must(&ctx, tl_image_new(&ctx, png.width, png.height, &image));
    assert_true(png_image_finish_read(&png, NULL, image.pixels, 0, NULL));
    assert_int_equal(png.warning_or_error, 0);
    return image;
}

static void assert_decodes_to(const tl_input *file, const tl_image *expected)
{
    tl_image image;
    must(&ctx, tl_picture_decode(&ctx, file, &image));
    assert_memory_equal(image.pixels, expected->pixels, 4 * tl_image_area(expected));
    tl_image_free(&image);
}

/* Any bytes make a picture under any filter. Zeros among them make neighbours equal. */
static tl_input random_png(uint32_t seed, unsigned channels, bool short_of_a_row)
{
    static uint8_t rows[40 * 161];
    static uint8_t deflated[2 * sizeof rows];
    tl_color_table palette = {.count = 256};
    tl_png_source source = {1 + draw(&seed, 40), 1 + draw(&seed, 40), channels, &palette};
    size_t stride = source.width * channels + 1;
    uint32_t rarity = 1 + draw(&seed, 20);
    for (size_t i = 0; i < sizeof rows; i++)
        rows[i] = i % stride == 0 ? draw(&seed, 5) : draw(&seed, rarity) ? 0 : draw(&seed, 256);
    for (size_t i = 0; i < 256; i++)
        tl_pixel_set(&palette.colors[i], tl_mix32(seed + i) | (i > 9 ? 0xFF000000 : 0));
    uLongf size = sizeof deflated;
    compress2(deflated, &size, rows, stride * (source.height - short_of_a_row),
              (int)draw(&seed, 10));
    tl_output *out = tl_output_memory(&ctx);
    must(&ctx, tl_png_put_head(&ctx, &source, out));
    tl_png_put_chunk(out, "tEXt", (const uint8_t *)"Title\0sea", 9);
    for (size_t at = 0, most = draw(&seed, 2) ? 3 : 700, step = 0; at < size; at += step) {
        step = draw(&seed, most);
        step = TL_MIN(step, size - at);
        tl_png_put_chunk(out, "IDAT", deflated + at, step);
    }
    tl_png_put_chunk(out, "IEND", NULL, 0);
    return finish(out);
}

static void test_every_filter_and_split_decodes_as_in_libpng(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 300; seed++) {
        unsigned channels = (unsigned[]){1, 3, 4}[seed % 3];
        tl_input file = random_png(seed, channels, false);
        tl_image expected = read_with_libpng(&file);
        assert_decodes_to(&file, &expected);
        tl_image_free(&expected);
        tl_input_free(&file);
        file = random_png(seed, channels, true);
        assert_false(tl_picture_decode(&ctx, &file, &expected));
        must(&ctx, strstr(ctx.error.text, "damaged"));
        tl_input_free(&file);
    }
}

static void test_damage_stops_a_png_only_in_a_chunk_that_is_used(void **state)
{
    (void)state;
    tl_input file = random_png(7, 1, false);
    tl_image expected = read_with_libpng(&file);
    size_t text = (uint8_t *)memmem(file.bytes, file.size, "Title", 5) - file.bytes;
    for (size_t i = 0; i < file.size; i++) {
        if (i >= text - 4 && i < text)
            continue; /* the name, where damage may or may not make another ignored one */
        file.bytes[i] ^= 0x02;
        if (i >= text && i < text + 9 + 4)
            assert_decodes_to(&file, &expected);
        else
            assert_false(tl_picture_decode(&ctx, &file, &(tl_image){0}));
        file.bytes[i] ^= 0x02;
    }
    tl_image_free(&expected);
    tl_input_free(&file);
}

static void test_errors_follow_a_decoder_that_is_handed_over(void **state)
{
    (void)state;
    tl_context first = {0};
    tl_context second = {0};
    tl_input file = random_png(1, 4, true);
    uint32_t size[2];
    tl_color row[40];
    tl_decoder *decoder = tl_decoder_open(&first, &file, &size[0], &size[1]);
    must(&first, decoder);
    tl_decoder_hand_over(decoder, &second);
    while (tl_decoder_row(decoder, row)) {
    }
    assert_true(first.error.status == TL_OK && second.error.status == TL_INVALID);
    tl_decoder_close(decoder);
    tl_input_free(&file);
}

static void test_a_palette_takes_256_colours_and_no_more(void **state)
{
    (void)state;
    tl_color_table palette = {0};
    tl_color pixels[512];
    uint8_t numbers[512];
    for (uint32_t i = 0; i < 512; i++)
        tl_pixel_set(&pixels[i], i % 256 ? tl_mix32(i % 256) | 1U << 24 : i);
    assert_true(tl_palette_number(&palette, pixels, 512, numbers));
    assert_false(tl_palette_number(&palette, &(tl_color){1, 2, 3, 4}, 1, NULL));
    assert_true(tl_palette_number(&palette, pixels, 512, NULL));
    tl_output *out = tl_output_memory(&ctx);
    tl_canvas canvas = {numbers, 32, 1, {0, 0, 32, 16}};
    must(&ctx, tl_png_write_indexed(&ctx, &canvas, &palette, TL_DEFLATE_FAST, out));
    tl_input file = finish(out);
    tl_image image = read_with_libpng(&file);
    pixels[256] = (tl_color){0}; /* the two transparent ones are one colour */
    assert_memory_equal(image.pixels, pixels, sizeof pixels);
    tl_image_free(&image);
    tl_input_free(&file);
}

/* Still noise with sea in its upper left, in which one pixel is drawn translucent in frame 2 and
 * wiped in frame 3. Rows repeat, and there are enough for several bands. */
enum { WIDTH = 1000, HEIGHT = 1800, SEA = 1200, UNIT = 8, FRAMES = 6 };
static const uint32_t delays[FRAMES] = {100, 1, 65535, 65540, 700000, 250};
static tl_color_table sea_palette;

static tl_color sea_pixel(uint32_t frame, uint32_t x, uint32_t y)
{
    frame = TL_MIN(frame, FRAMES - 2);
    if (x == 50 && y % UNIT == 1 && y < SEA && (frame == 2 || frame == 3))
        return frame == 2 ? (tl_color){9, 9, 9, 99} : (tl_color){0};
    uint32_t wave = x >= 40 && x < 90 && y < SEA ? frame : 0;
    return (tl_color){(tl_mix32(x * UNIT + y % UNIT) + wave) % 200, 0, 200, 255};
}

static bool draw_sea(tl_context *own, void *user, unsigned worker, const tl_canvas *canvas)
{
    (void)own;
    (void)worker;
    const tl_rect *w = &canvas->window;
    for (uint32_t y = w->y; y < w->y + w->height; y++) {
        tl_color row[WIDTH];
        for (uint32_t x = 0; x < w->width; x++)
            row[x] = sea_pixel(*(uint32_t *)user, w->x + x, y);
        if (canvas->channels == 1)
            tl_palette_number(&sea_palette, row, w->width, tl_canvas_at(canvas, w->x, y));
        else
            tl_pack_pixels(tl_canvas_at(canvas, w->x, y), row, w->width, canvas->channels);
    }
    return true;
}

static bool sea_repeats(void *user, uint32_t y, uint32_t rows)
{
    (void)user;
    return y + rows <= SEA;
}

static bool is_land(void *user, uint32_t y, uint32_t rows)
{
    (void)user;
    (void)rows;
    return y >= SEA;
}

static tl_input write_sea(unsigned channels, unsigned jobs)
{
    static const tl_rect areas[FRAMES] = {
        [1] = {0, 0, WIDTH, HEIGHT}, {40, 0, 50, SEA}, {33, 0, 70, SEA}, {33, 0, 70, HEIGHT}};
    tl_context own = {.jobs = jobs};
    tl_apng apng = {tl_output_memory(&own), FRAMES};
    for (uint32_t now = 0; now < FRAMES; now++) {
        tl_png_source source = {WIDTH, HEIGHT, channels, &sea_palette, TL_DEFLATE_FAST,
                                UNIT,  jobs,   &now,     draw_sea,     sea_repeats};
        tl_png_source before = source;
        before.user = &(uint32_t){now - 1};
        tl_apng_frame frame = {&source, delays[now], areas[now], &before, is_land};
        must(&own, tl_apng_add(&own, &apng, &frame));
    }
    return finish(apng.out);
}

/* Makes a PNG of the frame whose fcTL data is at `control`, and puts it on the screen. Gives the
 * number of its pixels that are not transparent. */
static size_t play_frame(const uint8_t *control, const tl_buffer *data, unsigned channels,
                         const tl_image *screen)
{
    tl_png_source shape = {png_get_uint_32(control + 4), png_get_uint_32(control + 8), channels,
                           &sea_palette};
    tl_output *out = tl_output_memory(&ctx);
    must(&ctx, tl_png_put_head(&ctx, &shape, out));
    for (size_t at = 0; at < data->size; at += 700)
        tl_png_put_chunk(out, "IDAT", (uint8_t *)data->data + at, TL_MIN(700, data->size - at));
    tl_png_put_chunk(out, "IEND", NULL, 0);
    tl_input file = finish(out);
    tl_image part = read_with_libpng(&file);
    uint32_t left = png_get_uint_32(control + 12);
    uint32_t top = png_get_uint_32(control + 16);
    assert_int_equal(control[24], 0);
    if (!control[25])
        tl_image_paste(screen, &part, left, top);
    for (uint32_t y = 0; control[25] && y < part.height; y++)
        tl_blend(tl_image_at(screen, left, top + y), tl_image_at(&part, 0, y), part.width, false);
    size_t stored = 0;
    for (size_t i = 0; i < tl_image_area(&part); i++)
        stored += part.pixels[i].a != 0;
    tl_image_free(&part);
    tl_input_free(&file);
    return stored;
}

static void assert_plays(const tl_input *file, unsigned channels)
{
    tl_image screen;
    tl_buffer data = {0};
    const uint8_t *control = NULL;
    uint32_t frame = 0;
    uint32_t sequence = 0;
    size_t stored[FRAMES] = {0};
    must(&ctx, tl_image_new(&ctx, WIDTH, HEIGHT, &screen));
    for (const uint8_t *at = file->bytes + 8; at < file->bytes + file->size;) {
        uint32_t size = png_get_uint_32(at);
        const uint8_t *body = at + 8;
        bool is_control = !memcmp(at + 4, "fcTL", 4);
        size_t numbered = at[4] == 'f' ? 4 : 0;
        assert_int_equal(png_get_uint_32(body + size), crc32(0, at + 4, size + 4));
        if (numbered)
            assert_int_equal(png_get_uint_32(body), sequence++);
        if (!memcmp(at + 4, "acTL", 4))
            assert_memory_equal(body, "\0\0\0\6\0\0\0\0", 8);
        if (!memcmp(at + 6, "AT", 2))
            must(&ctx, tl_buffer_add(&ctx, &data, body + numbered, size - numbered));
        if (control && (is_control || !memcmp(at + 4, "IEND", 4))) {
            stored[frame] = play_frame(control, &data, channels, &screen);
            assert_int_equal(png_get_uint_16(control + 20) * 1000,
                             delays[frame] * png_get_uint_16(control + 22));
            size_t wrong = 0;
            for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
                tl_color expected = sea_pixel(frame, i % WIDTH, i / WIDTH);
                wrong += tl_pixel_get(&screen.pixels[i]) != tl_pixel_get(&expected);
            }
            assert_int_equal(wrong, 0);
            frame++;
            data.size = 0;
        }
        control = is_control ? body : control;
        at = body + size + 4;
    }
    assert_int_equal(frame, FRAMES);
    assert_int_equal(stored[1], 50 * SEA); /* though its area is the whole picture */
    tl_buffer_free(&data);
    tl_image_free(&screen);
}

static void test_an_apng_plays_back_exactly(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < FRAMES * WIDTH * UNIT; i++) {
        tl_color color = sea_pixel(i % FRAMES, i / FRAMES % WIDTH, i / FRAMES / WIDTH);
        assert_true(tl_palette_number(&sea_palette, &color, 1, NULL));
    }
    for (unsigned channels = 1; channels <= 4; channels += 3) {
        tl_input file = write_sea(channels, 1);
        tl_input again = write_sea(channels, 3);
        assert_int_equal(file.size, again.size);
        assert_memory_equal(file.bytes, again.bytes, file.size);
        assert_plays(&file, channels);
        tl_input_free(&file);
        tl_input_free(&again);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_filter_and_split_decodes_as_in_libpng),
        cmocka_unit_test(test_damage_stops_a_png_only_in_a_chunk_that_is_used),
        cmocka_unit_test(test_errors_follow_a_decoder_that_is_handed_over),
        cmocka_unit_test(test_a_palette_takes_256_colours_and_no_more),
        cmocka_unit_test(test_an_apng_plays_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

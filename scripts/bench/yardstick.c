/* What the benchmark compares the tools with, and the library's calls timed from within. */
#include "../../tests/lib/oracle.h"
#include "base/parallel.h"
#include "image/decoder.h"
#include "image/png_write.h"
#include <stdio.h>
#include <tileloom/formats.h>
#include <tileloom/live.h>
#include <tileloom/render.h>
#include <time.h>

static tl_context ctx;

static void need(bool ok)
{
    if (!ok) {
        fprintf(stderr, "%s: %s\n", ctx.error.file, ctx.error.text);
        exit(1);
    }
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static bool is_png(const char *path)
{
    return !strcmp(tl_path_extension(path), ".png");
}

/* Decodes a PNG, and passes once over the bytes of anything else. */
static double time_reading(const char *path)
{
    static tl_color row[TL_MAX_SIDE];
    double start = now();
    tl_input input;
    uint32_t width = 0;
    uint32_t height = 0;
    need(tl_input_open(&ctx, path, &input));
    tl_decoder *png = is_png(path) ? tl_decoder_open(&ctx, &input, &width, &height) : NULL;
    for (uint32_t y = 0; y < height; y++)
        need(png && tl_decoder_row(png, row));
    if (!png)
        tl_crc32(input.bytes, input.size);
    tl_decoder_close(png);
    tl_input_free(&input);
    return now() - start;
}

/* Writes a file again, compressing a PNG from finished pixels. */
static double time_writing(const char *path, tl_deflate_level level)
{
    tl_input input;
    tl_image image = {0};
    need(tl_input_open(&ctx, path, &input) &&
         (!is_png(path) || tl_picture_decode(&ctx, &input, &image)));
    unsigned channels = image.pixels && input.bytes[25] == 2 ? 3 : 4;
    uint8_t *packed = tl_alloc(&ctx, tl_image_area(&image), channels);
    need(packed);
    if (image.pixels)
        tl_pack_pixels(packed, image.pixels, tl_image_area(&image), channels);
    tl_canvas canvas = {
        packed, (size_t)image.width * channels, channels, {0, 0, image.width, image.height}};
    double start = now();
    tl_output *out = tl_output_open(&ctx, path);
    need(out);
    if (!image.pixels)
        tl_put(out, input.bytes, input.size);
    need(tl_output_close(out, !image.pixels || tl_png_write_canvas(&ctx, &canvas, level, out)));
    double seconds = now() - start;
    free(packed);
    tl_image_free(&image);
    tl_input_free(&input);
    return seconds;
}

static void floor_of(char **args)
{
    double seconds = 0;
    for (; *args && strncmp(*args, "--", 2) != 0; args++)
        seconds += time_reading(*args);
    tl_deflate_level level = TL_DEFLATE_FAST;
    if (*args && strcmp(*args, "--fast") != 0)
        level = strcmp(*args, "--small") ? TL_DEFLATE_PORTABLE : TL_DEFLATE_SMALL;
    for (args += *args != NULL; *args; args++)
        seconds += time_writing(*args, level);
    printf("%f\n", seconds);
}

/* A sorted list for each cell, kept in memory and neither shared nor written. */
static void plain_cache(const tl_map *map, const tl_tileset *tileset)
{
    tl_autotile_rules rules = tl_autotile_rules_of(tileset);
    tl_stack *stacks = tl_alloc(&ctx, (size_t)map->width * map->height, sizeof *stacks);
    need(stacks);
    size_t overlays = 0;
    for (int y = 0; y < (int)map->height; y++) {
        for (int x = 0; x < (int)map->width; x++) {
            tl_stack *stack = &stacks[(size_t)y * map->width + (size_t)x];
            *stack =
                oracle_stack(&rules, map->layers[0].cells, (int)map->width, (int)map->height, x, y);
            overlays += stack->count;
        }
    }
    printf("%zu\n", overlays);
    free(stacks);
}

/* Gives random cells the ground of others, and their own again. This is processor time, so that a
 * busy machine does not count. */
static void time_edits(const char *name, tl_map *map, tl_tileset *tileset,
                       const tl_tile_rules *rules)
{
    enum { TRIES = 20000 };
    tl_live *live = tl_live_open(&ctx, map, tileset, rules);
    need(live);
    unsigned edits = 0;
    const clock_t start = clock();
    for (uint32_t i = 0; i < 4 * TRIES; i += 4) {
        const tl_rect cell = {tl_mix32(i) % map->width, tl_mix32(i + 1) % map->height, 1, 1};
        const tl_content other =
            tl_map_get(map, 0, tl_mix32(i + 2) % map->width, tl_mix32(i + 3) % map->height);
        const tl_content own = tl_map_get(map, 0, cell.x, cell.y);
        if (other.code == own.code)
            continue;
        edits += 2;
        need(tl_map_set(&ctx, map, 0, cell.x, cell.y, other) &&
             tl_live_update(&ctx, live, cell, NULL) &&
             tl_map_set(&ctx, map, 0, cell.x, cell.y, own) &&
             tl_live_update(&ctx, live, cell, NULL));
    }
    printf("  %-32s %10.4f ms\n", name, (double)(clock() - start) * 1000 / CLOCKS_PER_SEC / edits);
    tl_live_free(live);
}

static void time_calls(const char *path, tl_map *map, tl_tileset *tileset)
{
    enum { TIMES = 5 };
    static const char *const names[] = {"tl_map_load", "tl_cache_build",
                                        "tl_render_image, 25x19 cells"};
    for (size_t call = 0; call < TL_COUNT(names); call++) {
        double start = now();
        for (uint32_t i = 0; i < TIMES; i++) {
            tl_image image = {0};
            tl_render_options view = {.region = {map->width / 2, map->height / 2, 25, 19}};
            if (call == 0)
                tl_map_free(tl_map_load(&ctx, path, NULL));
            else if (call == 1)
                tl_cache_free(tl_cache_build(&ctx, map, tileset));
            else
                tl_render_image(&ctx, map, tileset, &view, &image);
            tl_image_free(&image);
        }
        need(!ctx.error.status);
        printf("  %-32s %10.4f ms\n", names[call], (now() - start) * 1000 / TIMES);
    }
    time_edits("tl_live_update", map, tileset, NULL);
    tl_tile_rules *rules = tl_tile_rules_load(&ctx, tileset->ini_path, tileset);
    need(rules);
    if (tl_tile_rules_count(rules))
        time_edits("tl_live_update, with rules", map, tileset, rules);
    tl_tile_rules_free(rules);
}

int main(int argc, char **argv)
{
    if (argc > 2 && !strcmp(argv[1], "floor")) {
        floor_of(argv + 2);
        return 0;
    }
    if (argc != 4) {
        fputs("yardstick floor INPUT... --fast|--portable|--small OUTPUT...\n"
              "yardstick plain-cache|calls MAP TILESET\n",
              stderr);
        return 2;
    }
    tl_map *map = tl_map_load(&ctx, argv[2], NULL);
    tl_tileset *tileset = map ? tl_tileset_load(&ctx, argv[3], NULL) : NULL;
    need(tileset);
    if (strcmp(argv[1], "calls") != 0)
        plain_cache(map, tileset);
    else
        time_calls(argv[2], map, tileset);
    tl_tileset_free(tileset);
    tl_map_free(map);
    return 0;
}

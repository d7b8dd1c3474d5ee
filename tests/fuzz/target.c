/* Feeds bytes to the parser that $FUZZ_TARGET names: a map or picture format, "tlc", "ini",
 * "rules" for a rule map of Tiled's, or "pack" for a map that is packed.
 * Whatever a parser accepts must be usable, and whatever it refuses must come with a message. */
#include "target.h"
#include "image/decoder.h"
#include <stdio.h>
#include <tileloom/tileloom.h>
#include <unistd.h>

/* Compressed and infinite maps may rightly be far larger than their files. */
enum { MOST_BYTES = 1 << 22 };

static void require(bool ok, const tl_context *ctx, const char *what)
{
    if (ok)
        return;
    fprintf(stderr, "%s (%s)\n", what, ctx->error.text);
    abort();
}

static void require_message(const tl_context *ctx)
{
    require(ctx->error.status != TL_OK && ctx->error.text[0], ctx, "refused without a message");
}

static bool is_modest(void *user, size_t bytes)
{
    (void)user;
    return bytes <= MOST_BYTES;
}

static tl_output *write_map(tl_context *ctx, const tl_map *map, const char *format)
{
    tl_output *out = tl_output_memory(ctx);
    tl_write_options options = {.format = format, .lossy = true};
    require(out, ctx, "out of memory");
    if (tl_map_write(ctx, map, &options, out))
        return out;
    require(strstr(ctx->error.text, "is nested more"), ctx, "cannot write what was read");
    tl_output_close(out, false);
    return NULL;
}

/* What we write must read back, and give the same bytes when written again. The first writing may
 * respell paths. */
static void check_round_trip(const tl_map *map, const char *format)
{
    tl_context ctx = {.jobs = 1};
    enum { WRITINGS = 3 };
    tl_output *out[WRITINGS] = {write_map(&ctx, map, format)};
    size_t sizes[2] = {0};
    for (size_t i = 0; out[i] && i < 2; i++) {
        const uint8_t *bytes = tl_output_bytes(out[i], &sizes[0]);
        tl_map *copy = tl_map_parse(&ctx, "copy", bytes, sizes[0], &(tl_read_options){format});
        require(copy, &ctx, "cannot read what was written");
        out[i + 1] = write_map(&ctx, copy, format);
        require(out[i + 1], &ctx, "cannot write what was read back");
        tl_map_free(copy);
    }
    const uint8_t *again = out[0] ? tl_output_bytes(out[2], &sizes[1]) : NULL;
    require(!again || (sizes[0] == sizes[1] &&
                       !memcmp(tl_output_bytes(out[1], &sizes[0]), again, sizes[1])),
            &ctx, "a round trip differs");
    for (size_t i = 0; out[0] && i < WRITINGS; i++)
        tl_output_close(out[i], false);
}

/* `path` is tried as settings and as a baseline. */
static void fuzz_validator(tl_context *ctx, const tl_map *map, const char *path)
{
    tl_validator *validator = tl_validator_new(ctx, false);
    if (!validator || (map && !tl_validate_map(validator, map, NULL, NULL)) ||
        (path &&
         !(tl_validator_configure(validator, path) && tl_validator_baseline(validator, path))))
        require_message(ctx);
    tl_validator_free(validator);
}

/* Whatever was read may be refused further on, but only with a message. */
static void use_map(tl_context *ctx, const tl_map *map)
{
    tl_output *out = tl_output_memory(ctx);
    if (!out)
        return;
    tl_map_describe(map, NULL, map->width % 2, out);
    tl_render_options options = {.region = {0, 0, 1, 1}, .show = TL_SHOW_OBJECTS, .tolerant = true};
    if (map->own_art && !map->part_count && map->tile_width <= 64 && map->tile_height <= 64 &&
        !tl_render_png(ctx, map, NULL, &options, out))
        require_message(ctx);
    tl_output_close(out, false);
}

/* `path` is NULL for the map's own. */
static void run_rules(tl_context *ctx, const char *path, tl_map *map)
{
    tl_automapper *automapper = tl_automapper_new(ctx, &(tl_automap_options){path});
    if (!automapper || !tl_automap(ctx, automapper, map))
        require_message(ctx);
    tl_automapper_free(automapper);
}

static void fuzz_map(tl_context *ctx, const char *format, const uint8_t *data, size_t size)
{
    tl_read_options options = {format, size % 4, size % 3 == 0, .worlds = true};
    tl_map *map = tl_map_parse(ctx, "input", data, size, &options);
    if (!map) {
        require_message(ctx);
        return;
    }
    if ((size_t)map->width * map->height < 10000) {
        use_map(ctx, map);
        fuzz_validator(ctx, map, NULL);
        for (const char *const *to = (const char *const[]){"tlm", "json", "lyphia", NULL};
             *to && !map->part_count; to++)
            check_round_trip(map, *to);
        if (!strcmp(format, "ldtk"))
            run_rules(ctx, NULL, map);
    }
    tl_map_free(map);
}

static void fuzz_cache(tl_context *ctx, const uint8_t *data, size_t size)
{
    tl_cache *cache = tl_cache_parse(ctx, "input", data, size);
    if (!cache) {
        require_message(ctx);
        return;
    }
    tl_output *out = tl_output_memory(ctx);
    if (out) {
        (void)tl_cache_write_json(ctx, cache, out);
        tl_output_close(out, false);
    }
    tl_cache_free(cache);
}

static bool go_on(void *user, const tl_message *problem)
{
    (void)user;
    return problem->status != TL_NO_MEMORY;
}

/* For the readers that take paths. */
static void save_input(tl_context *ctx, const char *extension, const uint8_t *data, size_t size,
                       char path[32])
{
    snprintf(path, 32, "input-%ld.%s", (long)getpid(), extension);
    FILE *file = fopen(path, "wb");
    require(file && fwrite(data, 1, size, file) == size && !fclose(file), ctx, "cannot write here");
}

/* They run on the map that fuzz.mk has put here. */
static void fuzz_rules(tl_context *ctx, const uint8_t *data, size_t size)
{
    char path[32];
    save_input(ctx, "tmx", data, size, path);
    tl_map *map = tl_map_load(ctx, "0-rules.tmx", NULL);
    require(map, ctx, "there is no map to run rules on");
    run_rules(ctx, path, map);
    tl_map_free(map);
    remove(path);
}

/* The corpus names the picture t.png. */
static void fuzz_pack(tl_context *ctx, const uint8_t *data, size_t size)
{
    static const char *const formats[] = {"tmj", "tmx", "lua", "tlm", "godot"};
    tl_color pixels[16 * 16];
    for (uint32_t i = 0; i < TL_COUNT(pixels); i++)
        tl_pixel_set(&pixels[i], i % 3 ? tl_mix32(i) | 0xFF000000 : 0);
    char path[32];
    save_input(ctx, "tmx", data, size, path);
    require(tl_is_file("t.png") || tl_image_save(ctx, &(tl_image){16, 16, pixels}, "t.png"), ctx,
            "cannot write here");
    const tl_pack_options options = {(const char *[]){path},
                                     1,
                                     "packed",
                                     formats[size % 5],
                                     .max_size = size % 7 ? 0 : 24,
                                     .extrude = size % 2,
                                     .flatten = size % 3,
                                     .keep_ids = size % 11 == 0};
    tl_output *group = tl_output_group(ctx); /* so that nothing is left behind */
    if (!group || !tl_pack(ctx, &options, NULL))
        require_message(ctx);
    if (group)
        tl_output_close(group, false);
    remove(path);
}

/* Going on past missing pictures lets rules name the tiles. */
static void fuzz_ini(tl_context *ctx, const uint8_t *data, size_t size)
{
    char path[32];
    save_input(ctx, "ini", data, size, path);
    tl_tileset *tileset = tl_tileset_load(ctx, path, &(tl_problem_sink){go_on, NULL});
    tl_paint_rules *rules = tl_paint_rules_load(ctx, path, tileset);
    if (!tileset || !rules)
        require_message(ctx);
    tl_color pixels[] = {{0x33, 0x66, 0xCC, 255}, {0x11, 0x66, 0x11, 255}, {110, 0, 0, 255}, {0}};
    tl_map *map = rules ? tl_paint_image(ctx, "painting", &(tl_image){2, 2, pixels}, rules,
                                         &(tl_paint_options){0})
                        : NULL;
    tl_tile_rules *neighbours = tl_tile_rules_load(ctx, path, tileset);
    if (!neighbours || (map && !tl_tile_rules_run(ctx, neighbours, NULL, map)))
        require_message(ctx);
    tl_tile_rules_free(neighbours);
    tl_map_free(map);
    tl_paint_rules_free(rules);
    tl_tileset_free(tileset);
    fuzz_validator(ctx, NULL, path);
    remove(path);
}

static void fuzz_picture(tl_context *ctx, const uint8_t *data, size_t size)
{
    tl_input input;
    tl_pool pool = {0};
    tl_frames frames;
    tl_image image = {0};
    uint32_t width = 0;
    uint32_t height = 0;
    if (tl_input_copy(ctx, "input", data, size, &input) &&
        tl_picture_size(ctx, &input, &width, &height) &&
        tl_picture_frames(ctx, &pool, &input, &frames) &&
        tl_picture_decode_frame(ctx, &input, size % frames.count, &image))
        require(image.width == width && image.height == height, ctx, "the sizes differ");
    else
        require_message(ctx);
    tl_image_free(&image);
    tl_pool_free(&pool);
    tl_input_free(&input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tl_context ctx = {.jobs = 1, .may_allocate = is_modest};
    const char *target = getenv("FUZZ_TARGET");
    require(target, &ctx, "FUZZ_TARGET is not set");
    if (!strcmp(target, "ini") || !strcmp(target, "rules") || !strcmp(target, "pack")) {
        (*target == 'i' ? fuzz_ini : *target == 'r' ? fuzz_rules : fuzz_pack)(&ctx, data, size);
        return 0;
    }
    bool is_cache = !strcmp(target, "tlc");
    bool is_png = !strcmp(target, "png");
    uint8_t *sealed = is_cache || !strcmp(target, "tlm") ? reseal(data, size)
                      : is_png                           ? reseal_png(data, size)
                                                         : NULL;
    const uint8_t *const forms[] = {data, sealed};
    for (size_t i = 0; i < 1 + (sealed != NULL); i++) {
        if (is_cache)
            fuzz_cache(&ctx, forms[i], size);
        else if (is_png || !strcmp(target, "jpeg") || !strcmp(target, "aseprite"))
            fuzz_picture(&ctx, forms[i], size);
        else
            fuzz_map(&ctx, target, forms[i], size);
    }
    free(sealed);
    return 0;
}

/* What the library's tests share. */
#include "support.h"
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

void fail_with(const tl_context *ctx, const char *file, int line)
{
    print_error("%s: %s\n", ctx->error.file, ctx->error.text);
    _fail(file, line);
    abort();
}

uint32_t draw(uint32_t *seed, uint32_t limit)
{
    return tl_mix32(*seed += 0x9E3779B9U) % limit;
}

static char scratch[4096];

int enter_scratch(void **state)
{
    (void)state;
    const char *temporary = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/tileloom-XXXXXX", temporary ? temporary : "/tmp");
    return !mkdtemp(scratch) || chdir(scratch);
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *where)
{
    (void)info;
    (void)type;
    (void)where;
    return remove(path);
}

int leave_scratch(void **state)
{
    (void)state;
    return chdir("/") || nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void write_text(const char *path, const char *text)
{
    tl_context ctx = {0};
    tl_output *out = tl_output_open(&ctx, path);
    must(&ctx, out);
    tl_puts(out, text);
    must(&ctx, tl_output_close(out, true));
}

void write_noise(const char *path, uint32_t width, uint32_t height, uint32_t *seed, bool opaque)
{
    tl_context ctx = {0};
    tl_image image;
    must(&ctx, tl_image_new(&ctx, width, height, &image));
    for (size_t i = 0; i < (size_t)width * height; i++) {
        const uint8_t alphas[] = {255, 0, draw(seed, 256), draw(seed, 256)};
        image.pixels[i] = (tl_color){draw(seed, 256), draw(seed, 256), draw(seed, 256),
                                     alphas[opaque ? 0 : draw(seed, 4)]};
    }
    must(&ctx, tl_image_save(&ctx, &image, path));
    tl_image_free(&image);
}

tl_tileset *random_tileset(tl_context *ctx, uint32_t width, uint32_t height, uint32_t seed,
                           bool opaque)
{
    static const char *const grounds[] = {"a.png", "b.png", "c.png", "d.png", "b2.png"};
    for (size_t i = 0; i < TL_COUNT(grounds); i++)
        write_noise(grounds[i], width, height, &seed, opaque);
    write_noise("thing.png", width, height, &seed, false);
    write_noise("masks.png", (seed % 2 ? 16 : 12) * width, height, &seed, false);
    write_text("tileset.ini",
               "[TileMap]\nMasks = masks.png\nSeed = 5\n"
               "[Tile a]\nCode = 1\nImage = a.png\nHeight = 0\n"
               "[Tile b]\nCode = 2\nImage = b.png\nHeight = 7\nVariant = b2.png 40%\n"
               "[Tile c]\nCode = 3\nImage = c.png\nHeight = 3\n"
               "[Tile d]\nCode = 4\nImage = d.png\nHeight = 3\n"
               "[Tile thing]\nLayer = 2\nCode = 1\nImage = thing.png\n");
    tl_tileset *tileset = tl_tileset_load(ctx, "tileset.ini", NULL);
    must(ctx, tileset && tl_tileset_decode(ctx, tileset, NULL));
    return tileset;
}

tl_map *random_map(tl_context *ctx, uint32_t width, uint32_t height, uint32_t seed, bool holes)
{
    tl_map *map = tl_map_new(ctx, "random", width, height, 2);
    must(ctx, map);
    uint8_t *ground = map->layers[0].cells;
    for (size_t i = 0; i < (size_t)width * height; i++) {
        ground[i] = i && draw(&seed, 2) ? ground[i - 1] : !holes + draw(&seed, 4 + holes);
        map->layers[1].cells[i] = !draw(&seed, 6);
    }
    return map;
}

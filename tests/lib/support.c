/* What the library's tests share. */
#include "support.h"
#include <errno.h>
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

static char scratch[TL_LONGEST_PATH];

int enter_scratch(void **state)
{
    (void)state;
    const char *temporary = getenv("TMPDIR");
    int failure = EEXIST;
    for (unsigned attempt = 0; failure == EEXIST; attempt++) {
        snprintf(scratch, sizeof scratch, "%s/tileloom-%lu-%u", temporary ? temporary : "/tmp",
                 tl_sys_process_id(), attempt);
        failure = tl_sys_make_folder(scratch);
    }
    return failure || chdir(scratch);
}

static bool remove_entry(void *folder, const char *name)
{
    char path[TL_LONGEST_PATH];
    if (!strcmp(name, ".") || !strcmp(name, ".."))
        return true;
    snprintf(path, sizeof path, "%s/%s", (const char *)folder, name);
    return tl_sys_own_entry(path).kind == TL_FOLDER_ENTRY
               ? !tl_sys_list(path, remove_entry, path) && !tl_sys_remove_folder(path)
               : !tl_sys_remove(path);
}

int leave_scratch(void **state)
{
    (void)state;
    return chdir("/") || tl_sys_list(scratch, remove_entry, scratch) ||
           tl_sys_remove_folder(scratch);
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

/* Starting a project from a few textures. */
#include "image/decoder.h"
#include "project/palette.h"
#include <math.h>

enum { LONGEST_MAP_SIDE = 128, FIRST_WIDTH = 48, FIRST_HEIGHT = 32 };

typedef struct {
    const char *name, *path;
    tl_color color;
} terrain;

typedef struct {
    tl_context *ctx;
    const tl_project_options *options;
    tl_pool pool;
    const char *ini, *makefile, *painting_path;
    uint32_t tile_width, tile_height;
    terrain terrains[TL_CODES];
    tl_image painting;
    tl_palette palette;
} project;

/* A name that rules can use as it is: no number, no separator, and not taken. */
static const char *choose_name(project *p, const char *path, size_t index)
{
    char *name = tl_path_stem(p->ctx, &p->pool, path);
    if (!name)
        return NULL;
    tl_make_printable(name);
    for (char *at = name; *at; at++)
        if (strchr(" +,;%\"'[]=#?", *at))
            *at = '_';
    int64_t number = 0;
    bool usable = *name && !tl_parse_int(name, INT64_MIN, INT64_MAX, &number);
    for (size_t i = 0; i < index; i++)
        usable &= !tl_same_word(p->terrains[i].name, name);
    return usable ? name : tl_pool_printf(p->ctx, &p->pool, "tile%zu.%s", index + 1, name);
}

/* How the project's files refer to one of the user's. */
static const char *mention(project *p, const char *path)
{
    const char *relative = tl_path_from(p->ctx, &p->pool, p->ini, path);
    char *plain = relative ? tl_pool_copy(p->ctx, &p->pool, relative) : NULL;
    if (!plain)
        return NULL;
    tl_make_printable(plain);
    if (!strcmp(plain, relative) && !strchr(plain, '\\') &&
        !(strchr(plain, '"') && strchr(plain, '\'')))
        return relative;
    tl_set_error(p->ctx, TL_INVALID, tl_in(path),
                 "a tileset cannot name this file; rename it without backslashes, control "
                 "characters or mixed quotes");
    return NULL;
}

static bool read_texture(project *p, size_t index)
{
    const char *path = p->options->textures[index];
    terrain *t = &p->terrains[index];
    tl_image image;
    if (!tl_image_load(p->ctx, path, &image))
        return false;
    uint32_t width = image.width;
    uint32_t height = image.height;
    t->color = tl_mean_color(image.pixels, tl_image_area(&image));
    tl_image_free(&image);
    if (width > TL_MAX_TILE_SIDE || height > TL_MAX_TILE_SIDE)
        return tl_fail(p->ctx, tl_in(path),
                       "%ux%u is past the limit of %d for a tile; if this is the painting, put "
                       "--painting before it",
                       width, height, TL_MAX_TILE_SIDE);
    if (index && (width != p->tile_width || height != p->tile_height))
        return tl_fail(p->ctx, tl_in(path),
                       "this is %ux%u, but %s is %ux%u; give all textures one size, and put "
                       "--painting before a painting",
                       width, height, p->options->textures[0], p->tile_width, p->tile_height);
    p->tile_width = width;
    p->tile_height = height;
    return (t->name = choose_name(p, path, index)) && (t->path = mention(p, path));
}

static bool read_painting(project *p)
{
    return tl_image_load(p->ctx, p->options->painting, &p->painting) &&
           tl_find_palette(p->ctx, &p->painting, &p->palette) &&
           (p->palette.count ||
            tl_fail(p->ctx, tl_in(p->options->painting),
                    "the painting is wholly transparent; paint something on it"));
}

/* An island that rises through the terrains, in their own colours. */
static bool draw_first_painting(project *p)
{
    size_t count = p->options->texture_count;
    tl_color *colors = p->palette.colors;
    p->palette.main_count = p->palette.count = count;
    for (size_t i = 0; i < count; i++) {
        tl_color *own = &p->terrains[i].color;
        for (size_t other = 0; other < i;) { /* textures of one colour still need one each */
            bool taken = !tl_color_distance(*own, colors[other]);
            own->b = (uint8_t)(own->b + taken);
            other = taken ? 0 : other + 1;
        }
        colors[i] = *own;
        p->palette.stands_for[i] = (uint8_t)i;
    }
    if (!tl_image_new(p->ctx, FIRST_WIDTH, FIRST_HEIGHT, &p->painting))
        return false;
    for (uint32_t y = 0; y < FIRST_HEIGHT; y++) {
        for (uint32_t x = 0; x < FIRST_WIDTH; x++) {
            double across = 2.0 * x / FIRST_WIDTH - 1;
            double down = 2.0 * y / FIRST_HEIGHT - 1;
            double rise = 1.02 - hypot(across, down) + 0.09 * sin(7 * across + 1) * cos(5 * down);
            *tl_image_at(&p->painting, x, y) =
                colors[(size_t)(fmin(fmax(rise, 0), 0.999) * (double)count)];
        }
    }
    return true;
}

static const terrain *nearest_terrain(const project *p, tl_color c)
{
    const terrain *nearest = p->terrains;
    int least = INT32_MAX;
    for (const terrain *t = p->terrains; t < p->terrains + p->options->texture_count; t++) {
        int r = c.r - t->color.r;
        int g = c.g - t->color.g;
        int b = c.b - t->color.b;
        if (r * r + g * g + b * b < least) {
            least = r * r + g * g + b * b;
            nearest = t;
        }
    }
    return nearest;
}

static void put_tileset(const project *p, tl_output *out)
{
    tl_printf(out,
              "; What each terrain looks like, and which colour paints it. See: man 5 "
              "tileloom-tileset\n\n"
              "[TileMap]\nTileWidth = %u\nTileHeight = %u\n"
              "; The shape of the edges: round, square, rough, dither, or a folder from tl-mask.\n"
              "Masks = rough\n\n"
              "; A terrain reaches into its lower neighbours. A tile may also have lines such as\n"
              ";   Walk = none\n;   Variant = tuft.png 10%%\n;   Masks = round\n",
              p->tile_width, p->tile_height);
    for (size_t i = 0; i < p->options->texture_count; i++) {
        const char *path = p->terrains[i].path;
        const char *quote = strchr(path, '"') ? "'" : strpbrk(path, " ;'") ? "\"" : "";
        tl_printf(out, "\n[Tile %s]\nCode = %zu\nImage = %s%s%s\nHeight = %zu\n",
                  p->terrains[i].name, i + 1, quote, path, quote, 10 * (i + 1));
    }
    tl_puts(out, "\n; The painting's main colours, each with the texture that is nearest to it.\n"
                 "[AutoTerrain]\n");
    const tl_palette *palette = &p->palette;
    for (size_t i = 0; i < palette->count; i++) {
        tl_color c = palette->colors[i];
        if (i == palette->main_count)
            tl_puts(out,
                    "; Colours of soft edges, which would otherwise pass for a third terrain.\n");
        tl_printf(out, "RGB %02x%02x%02x = %s\n", c.r, c.g, c.b,
                  nearest_terrain(p, palette->colors[palette->stands_for[i]])->name);
    }
    tl_puts(out,
            "; Any other colour counts as the nearest of these. Lower this to be told of strays.\n"
            "Tolerance = 255\n");
}

static void put_makefile(const project *p, const char *painting, tl_output *out)
{
    uint32_t step = tl_ceil_div(TL_MAX(p->painting.width, p->painting.height), LONGEST_MAP_SIDE);
    tl_printf(out,
              "# make         turn the painting into a map, a cache, atlases and a preview\n"
              "# make check   look for mistakes\n\n"
              "# The map's size in cells. The painting is %ux%u pixels.\nSIZE = %ux%u\n\n"
              ".PHONY: all check clean\n\n"
              "all: build/map.tlm build/map.tlc build/atlases/tileset.json build/preview.png\n\n"
              "# Each tool lists the files that it read in a .d file, which is included below.\n"
              "build/map.tlm: Makefile\n\ttl-terrain '%s",
              p->painting.width, p->painting.height, tl_ceil_div(p->painting.width, step),
              tl_ceil_div(p->painting.height, step), *painting == '-' ? "./" : "");
    for (; *painting; painting++) {
        if (*painting == '\'' || *painting == '$')
            tl_puts(out, *painting == '$' ? "$$" : "'\\''");
        else
            tl_put(out, painting, 1);
    }
    tl_puts(
        out,
        "' --size $(SIZE) -o $@ --depfile $@.d\n\n"
        "build/map.tlc: build/map.tlm\n\ttl-cache build/map.tlm -o $@ --depfile $@.d\n\n"
        "build/atlases/tileset.json: tileset.ini\n"
        "\ttl-bake -t tileset.ini -o build/atlases --depfile build/atlases.d\n\n"
        "build/preview.png: build/map.tlm\n\ttl-render build/map.tlm -o $@ --depfile $@.d\n\n"
        "check: all\n\ttl-validate build/map.tlm --cache build/map.tlc --atlases build/atlases\n\n"
        "clean:\n\trm -rf build/map.* build/preview.* build/atlases build/atlases.d\n\n"
        "-include $(wildcard build/*.d)\n");
}

static bool vacant(project *p, const char *name, const char **path)
{
    *path = tl_path_join(p->ctx, &p->pool, p->options->folder, name);
    return *path && (!tl_path_exists(*path) ||
                     tl_fail_as(p->ctx, TL_CANNOT_WRITE, tl_in(*path),
                                "this exists already, and nothing was written; move it away, or "
                                "choose another folder with -o"));
}

static bool start(project *p)
{
    const tl_project_options *options = p->options;
    p->painting_path = options->painting;
    if (!vacant(p, "tileset.ini", &p->ini) || !vacant(p, "Makefile", &p->makefile) ||
        (!options->painting && !vacant(p, "painting.png", &p->painting_path)))
        return false;
    for (size_t i = 0; i < options->texture_count; i++)
        if (!read_texture(p, i))
            return false;
    const char *painting = mention(p, p->painting_path);
    if (!painting || !(options->painting ? read_painting(p) : draw_first_painting(p)))
        return false;
    tl_output *ini = tl_output_open(p->ctx, p->ini);
    tl_output *makefile = ini ? tl_output_open(p->ctx, p->makefile) : NULL;
    if (makefile) {
        put_tileset(p, ini);
        put_makefile(p, painting, makefile);
    }
    bool ok =
        makefile && (options->painting || tl_image_save(p->ctx, &p->painting, p->painting_path));
    ok = ini && tl_output_close(ini, ok);
    return makefile && tl_output_close(makefile, ok);
}

bool tl_project_start(tl_context *ctx, const tl_project_options *options)
{
    if (!options->texture_count || options->texture_count >= TL_CODES)
        return tl_bad_call(ctx,
                           "name from 1 to 255 textures, the lowest terrain first; see --help");
    for (size_t i = 0; i <= options->texture_count; i++) {
        const char *path = i ? options->textures[i - 1] : options->painting;
        if (path && tl_is_stdio(path))
            return tl_bad_call(ctx, "a project refers to its pictures by name; give files, not -");
    }
    project p = {.ctx = ctx, .options = options};
    bool ok = start(&p);
    tl_image_free(&p.painting);
    tl_pool_free(&p.pool);
    return ok;
}

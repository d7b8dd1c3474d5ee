/* Starting a project from a few textures. */
#include "base/path.h"
#include "image/png_read.h"
#include "terrain/rules.h"
#include <math.h>

enum { MOST_COLORS = 32, LONGEST_MAP_SIDE = 128, FIRST_WIDTH = 48, FIRST_HEIGHT = 32 };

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
    tl_color colors[TL_CODES];
    size_t color_count;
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

/* True if `c` lies close to the line from `a` to `b`, as a soft brush's edge between them does. */
static bool is_blend(tl_color c, tl_color a, tl_color b)
{
    int along = (c.r - a.r) * (b.r - a.r) + (c.g - a.g) * (b.g - a.g) + (c.b - a.b) * (b.b - a.b);
    int length = (b.r - a.r) * (b.r - a.r) + (b.g - a.g) * (b.g - a.g) + (b.b - a.b) * (b.b - a.b);
    if (along <= 0 || along >= length)
        return false;
    tl_color nearest = {(uint8_t)(a.r + (b.r - a.r) * along / length),
                        (uint8_t)(a.g + (b.g - a.g) * along / length),
                        (uint8_t)(a.b + (b.b - a.b) * along / length), 255};
    return tl_color_distance(c, nearest) <= 10;
}

static bool is_main_color(const project *p, tl_color_count candidate, uint32_t blend_below)
{
    for (size_t i = 0; i < p->color_count; i++) {
        if (tl_color_distance(candidate.color, p->colors[i]) <= 24)
            return false;
        for (size_t j = 0; j < i && candidate.count < blend_below; j++)
            if (is_blend(candidate.color, p->colors[i], p->colors[j]))
                return false;
    }
    return candidate.color.a;
}

static bool find_main_colors(project *p)
{
    size_t count = 0;
    tl_color_count *counts = tl_count_colors(p->ctx, &p->painting, &count);
    if (!counts)
        return false;
    /* With few colours the brush was hard, and every one was meant. */
    bool hard = count <= MOST_COLORS;
    for (size_t i = 0; i < count && p->color_count < MOST_COLORS; i++)
        if (hard ? counts[i].color.a
                 : (counts[i].count >= counts[0].count / 500 || !p->color_count) &&
                       is_main_color(p, counts[i], counts[0].count / 20))
            p->colors[p->color_count++] = counts[i].color;
    free(counts);
    return p->color_count || tl_fail(p->ctx, tl_in(p->options->painting),
                                     "the painting is wholly transparent; paint something on it");
}

/* An island that rises through the terrains, in their own colours. */
static bool draw_first_painting(project *p)
{
    size_t count = p->options->texture_count;
    for (; p->color_count < count; p->color_count++) {
        tl_color *color = &p->terrains[p->color_count].color;
        for (size_t i = 0; i < p->color_count; i++) {
            if (!tl_color_distance(*color, p->colors[i])) {
                color->b++;
                i = SIZE_MAX; /* and compare with all again */
            }
        }
        p->colors[p->color_count] = *color;
    }
    if (!tl_image_new(p->ctx, FIRST_WIDTH, FIRST_HEIGHT, &p->painting))
        return false;
    for (uint32_t y = 0; y < FIRST_HEIGHT; y++) {
        for (uint32_t x = 0; x < FIRST_WIDTH; x++) {
            double across = 2.0 * x / FIRST_WIDTH - 1;
            double down = 2.0 * y / FIRST_HEIGHT - 1;
            double rise = 1.02 - hypot(across, down) + 0.09 * sin(7 * across + 1) * cos(5 * down);
            *tl_image_at(&p->painting, x, y) =
                p->colors[(size_t)(fmin(fmax(rise, 0), 0.999) * (double)count)];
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
    for (const tl_color *c = p->colors; c < p->colors + p->color_count; c++)
        tl_printf(out, "RGB %02x%02x%02x = %s\n", c->r, c->g, c->b, nearest_terrain(p, *c)->name);
    tl_puts(
        out,
        "; Any other colour, such as the edge of a soft brush, counts as the nearest of these.\n"
        "; Lower this to be told of stray colours instead.\nTolerance = 255\n");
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
    if (!painting || !(options->painting ? tl_image_load(p->ctx, options->painting, &p->painting) &&
                                               find_main_colors(p)
                                         : draw_first_painting(p)))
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

/* Writing a new project's files. */
#include "base/text.h"
#include "image/pixels.h"
#include "project/terrains.h"

enum { LONGEST_MAP_SIDE = 128, MOST_TERRAINS = 255 };

typedef struct {
    tl_context *ctx;
    const tl_project_options *options;
    tl_pool pool;
    const char *makefile, *script, *painting_path, *ground_path;
    uint32_t tile_width, tile_height;
    tl_terrains list;
    tl_image painting;
    tl_painting_colors palette;
} project;

static bool choose_terrains(project *p)
{
    const tl_project_options *options = p->options;
    const tl_survey *sheets = options->sheets;
    if (!sheets)
        return tl_terrains_of_textures(&p->list, options->textures, options->texture_count,
                                       &p->tile_width, &p->tile_height);
    p->tile_width = sheets->sheets->grid.tile_width;
    p->tile_height = sheets->sheets->grid.tile_height;
    tl_place place = tl_in(sheets->count == 1 ? sheets->sheets->path : NULL);
    if (!sheets->blocks.size)
        return tl_fail(p->ctx, place, TL_NO_BLOCKS);
    return tl_terrains_of_blocks(&p->list, true) &&
           (p->list.count <= MOST_TERRAINS ||
            tl_fail(p->ctx, place,
                    "%zu terrains are past the limit of %d for a first project; give fewer sheets, "
                    "and add the rest from tl_survey_sheets",
                    p->list.count, MOST_TERRAINS));
}

static bool read_painting(project *p)
{
    return tl_image_load(p->ctx, p->options->painting, &p->painting) &&
           tl_find_palette(p->ctx, &p->painting, &p->palette) &&
           (p->palette.count ||
            tl_fail(p->ctx, tl_in(p->options->painting),
                    "the painting is wholly transparent; paint something on it"));
}

static const tl_terrain *nearest_terrain(const project *p, tl_color c)
{
    const tl_terrain *nearest = p->list.terrains;
    int least = INT32_MAX;
    for (const tl_terrain *t = p->list.terrains; t < p->list.terrains + p->list.count; t++) {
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

static void put_rules(const project *p, tl_output *out)
{
    tl_puts(out, "\n; The painting's main colours, each with the tile that is nearest to it.\n"
                 "[AutoTerrain]\n");
    const tl_painting_colors *palette = &p->palette;
    const tl_terrain *backdrop = tl_backdrop_terrain(&p->list, NULL);
    for (size_t i = 0; i < palette->count; i++) {
        tl_color c = palette->colors[i];
        const tl_terrain *t = nearest_terrain(p, palette->colors[palette->stands_for[i]]);
        if (i == palette->main_count)
            tl_puts(out,
                    "; Colours of soft edges, which would otherwise pass for a third terrain.\n");
        tl_printf(out, "RGB %02x%02x%02x = ", c.r, c.g, c.b);
        if (t->above)
            tl_printf(out, "%s + ", backdrop ? backdrop->name : "0");
        tl_printf(out, "%s\n", t->name);
    }
    tl_puts(out,
            "; Any other colour counts as the nearest of these. Lower this to be told of strays.\n"
            "Tolerance = 255\n");
}

static bool put_tileset(const project *p, tl_output *out)
{
    tl_printf(out,
              "; What each terrain looks like, and which colour paints it. See: man 5 "
              "tileloom-tileset\n\n"
              "[TileMap]\nTileWidth = %u\nTileHeight = %u\n"
              "; The shape of %s: round, square, rough, dither, or a folder from tl-mask.\n"
              "Masks = rough\n\n"
              "; A terrain reaches into its lower neighbours. A tile may also have lines such as\n"
              ";   Walk = none\n;   Variant = tuft.png 10%%\n;   Masks = round\n",
              p->tile_width, p->tile_height,
              p->list.sheets ? "edges that no block draws" : "the edges");
    if (!tl_terrains_write(&p->list, out))
        return false;
    put_rules(p, out);
    return true;
}

static uint32_t cell_side(const project *p)
{
    return tl_ceil_div(TL_MAX(p->painting.width, p->painting.height), LONGEST_MAP_SIDE);
}

static void put_makefile(const project *p, const char *painting, tl_output *out)
{
    tl_printf(out,
              "# make         turn the painting into a map, a cache, atlases and a preview\n"
              "# make check   look for mistakes\n\n"
              "# How many pixels of the painting make a cell, each way.\nCELL = %u\n\n"
              ".PHONY: all check clean\n\n"
              "all: build/map.tlm build/map.tlc build/atlases/tileset.json build/preview.png\n\n"
              "# Each tool lists the files that it read in a .d file, which is included below.\n"
              "build/map.tlm: Makefile\n\ttl-terrain '%s",
              cell_side(p), *painting == '-' ? "./" : "");
    for (; *painting; painting++) {
        if (*painting == '\'' || *painting == '$')
            tl_puts(out, *painting == '$' ? "$$" : "'\\''");
        else
            tl_put(out, painting, 1);
    }
    tl_puts(
        out,
        "' --cell $(CELL) -o $@ --depfile $@.d\n\n"
        "build/map.tlc: build/map.tlm\n\ttl-cache build/map.tlm -o $@ --depfile $@.d\n\n"
        "build/atlases/tileset.json: tileset.ini\n"
        "\ttl-bake -t tileset.ini -o build/atlases --depfile build/atlases.d\n\n"
        "build/preview.png: build/map.tlm\n\ttl-render build/map.tlm -o $@ --depfile $@.d\n\n"
        "check: all\n\ttl-validate build/map.tlm --cache build/map.tlc --atlases build/atlases\n\n"
        "clean:\n\trm -rf build/map.* build/preview.* build/atlases build/atlases.d\n\n"
        "-include $(wildcard build/*.d)\n");
}

/* Any character that cmd.exe might obey, or read in another code page, goes by its number, which
 * the tools for Windows understand. */
static void put_script_path(const char *path, tl_output *out)
{
    tl_puts(out, *path == '-' ? "./" : "");
    for (const char *end = path + strlen(path); path < end;) {
        const uint32_t c = tl_next_character(&path, end);
        if (c < ' ' || c > '~' || strchr("\"%!^&|<>", (int)c))
            tl_printf(out, "<U+%04X>", c);
        else
            tl_put(out, path - 1, 1);
    }
}

/* Every project has one, for those of its makers who use Windows. */
static void put_script(const project *p, const char *painting, tl_output *out)
{
    tl_printf(out,
              "@echo off\r\n"
              "rem For Windows. Double-click this file, or type:\r\n"
              "rem   build         turn the painting into a map, a cache, atlases and a preview\r\n"
              "rem   build check   and look for mistakes\r\n"
              "setlocal\r\n\r\n"
              "rem How many pixels of the painting make a cell, each way.\r\n"
              "set CELL=%u\r\n\r\n"
              "pushd \"%%~dp0\"\r\n"
              "tl-terrain \"",
              cell_side(p));
    put_script_path(painting, out);
    tl_puts(out, "\" --cell %CELL% -o build/map.tlm\r\n"
                 "if errorlevel 9009 echo Add the bin folder of Tileloom to your PATH.\r\n"
                 "if %errorlevel%==0 tl-cache build/map.tlm -o build/map.tlc\r\n"
                 "if %errorlevel%==0 tl-bake -t tileset.ini -o build/atlases\r\n"
                 "if %errorlevel%==0 tl-render build/map.tlm -o build/preview.png\r\n"
                 "if %errorlevel%==0 if \"%~1\"==\"check\" tl-validate build/map.tlm "
                 "--cache build/map.tlc --atlases build/atlases\r\n"
                 "set STATUS=%errorlevel%\r\n"
                 "popd\r\n\r\n"
                 "rem After a double click, the window would close on the message.\r\n"
                 "if not %STATUS%==0 if \"%~1\"==\"\" pause\r\n"
                 "exit /b %STATUS%\r\n");
}

static bool vacant(project *p, const char *name, const char **path)
{
    *path = tl_path_join(p->ctx, &p->pool, p->options->folder, name);
    return *path && (!tl_path_exists(*path) ||
                     tl_fail_as(p->ctx, TL_CANNOT_WRITE, tl_in(*path),
                                "this exists already, and nothing was written; move it away, or "
                                "choose another folder with tl_project_options.folder"));
}

static bool write_gitignore(project *p)
{
    const char *path = tl_path_join(p->ctx, &p->pool, p->options->folder, ".gitignore");
    if (!path || tl_path_exists(path))
        return path;
    tl_output *out = tl_output_open(p->ctx, path);
    if (out)
        tl_puts(out, "/build/\n");
    return out && tl_output_close(out, true);
}

static bool write_made_ground(project *p)
{
    const tl_terrain *ground = p->list.made_ground;
    TL_OWNED(tl_image) image = {0};
    if (!ground)
        return true;
    if (!tl_image_new(p->ctx, p->tile_width, p->tile_height, &image))
        return false;
    for (size_t i = 0; i < tl_image_area(&image); i++)
        image.pixels[i] = ground->color;
    return tl_image_save(p->ctx, &image, p->ground_path);
}

static bool write_files(project *p, const char *painting)
{
    tl_output *out = tl_output_open(p->ctx, p->list.ini);
    if (!out || !tl_output_close(out, put_tileset(p, out)) ||
        !(out = tl_output_open(p->ctx, p->makefile)))
        return false;
    put_makefile(p, painting, out);
    if (!tl_output_close(out, true) || !(out = tl_output_open(p->ctx, p->script)))
        return false;
    put_script(p, painting, out);
    return tl_output_close(out, true) && write_gitignore(p) && write_made_ground(p) &&
           (p->options->painting || tl_image_save(p->ctx, &p->painting, p->painting_path));
}

static bool start(project *p)
{
    const tl_project_options *options = p->options;
    p->painting_path = options->painting;
    if (!vacant(p, "tileset.ini", &p->list.ini) || !vacant(p, "Makefile", &p->makefile) ||
        !vacant(p, "build.cmd", &p->script) ||
        (!options->painting && !vacant(p, "painting.png", &p->painting_path)) ||
        !choose_terrains(p) ||
        (p->list.made_ground && !vacant(p, p->list.made_ground->image, &p->ground_path)))
        return false;
    const char *painting = tl_mention(&p->list, p->painting_path);
    if (!painting ||
        !(options->painting ? read_painting(p)
                            : tl_draw_first_painting(&p->list, &p->palette, &p->painting)))
        return false;
    tl_output *group = tl_output_group(p->ctx);
    return group && tl_output_close(group, write_files(p, painting));
}

bool tl_project_start(tl_context *ctx, const tl_project_options *options)
{
    if (!options->texture_count == !options->sheets || options->texture_count > MOST_TERRAINS)
        return tl_bad_call(ctx, "name from 1 to 255 textures, the lowest terrain first, or else "
                                "sheets with tl_project_options.sheets");
    for (size_t i = 0; i <= options->texture_count; i++) {
        const char *path = i ? options->textures[i - 1] : options->painting;
        if (path && tl_is_stdio(path))
            return tl_bad_call(ctx, "a project refers to its pictures by name; give files, not -");
    }
    project p = {.ctx = ctx, .options = options};
    p.list = (tl_terrains){ctx, &p.pool, .sheets = options->sheets};
    bool ok = start(&p);
    tl_image_free(&p.painting);
    tl_pool_free(&p.pool);
    return ok;
}

/* tl-render: maps as pictures, pages and pyramids. */
#include "cli.h"
#include <tileloom/batch.h>
#include <tileloom/font.h>

enum { USUAL_FONT_SIZE = 14 };

static const cli_option options[] = {
    {"output", 'o', "PATH", "a PNG, or a zoomable page if it ends in .html"},
    {"out-dir", 0, "DIR", "write a PNG there for each map, or LDtk level"},
    {"cache", 0, "FILE", "first check that this cache belongs to the map"},
    {"region", 0, "X,Y,W,H", "only these cells"},
    {"scale", 0, "F", "shrink or enlarge, such as 0.25 or 3"},
    {"fit", 0, "WxH", "scale to the largest picture that fits"},
    {"layers", 0, "LIST", "only these layers, such as 1,3-4"},
    {"show-layer", 0, "NAME", "only the layers and groups of this name; may be repeated"},
    {"hide-layer", 0, "NAME", "leave out layers and groups of this name; may be repeated"},
    {"ignore-visibility", 0, NULL, "draw the layers that the map hides, too"},
    {"time", 0, "MS", "draw this moment of the animations"},
    {"animate", 0, NULL, "write a looping APNG"},
    {"duration", 0, "MS", "cut that loop to this length"},
    {"no-transitions", 0, NULL, "draw plain tiles"},
    {"background", 0, "COLOR", "under transparent pixels, as RRGGBB[AA]"},
    {"show", 0, "LIST", "any of grid,codes,collision,heights,objects,labels"},
    {"font", 0, "FILE", "the labels' font (default: the system's)"},
    {"font-size", 0, "PX", "the labels' size (default: 14)"},
    {"label-colors", 0, "TOP[,BOTTOM]", "the labels' colour or gradient"},
    {"compress", 0, "fast|small", "what matters more (default: fast)"},
    {"findings", 0, "FILE.json", "list tl-validate's findings on the page"},
    {"tiles", 0, "DIR", "write a z/x/y pyramid there"},
    {"tile-size", 0, "N", "the side of the pyramid's tiles (default: 256)"},
    {"shard", 0, "I/N", "write only part I of N of the pyramid"},
    {0}};

static bool bad_value(cli *tool, const char *name, const char *remedy)
{
    return tl_bad_call(tool->ctx, "--%s cannot be \"%s\"; %s", name, cli_text(tool, name), remedy);
}

static bool read_geometry(cli *tool, tl_render_options *render)
{
    const char *region = cli_text(tool, "region");
    if (region && (!tl_scan_rect(&region, &render->region) || *region))
        return bad_value(tool, "region", "give X,Y,W,H in cells, such as 10,20,25,19");
    const char *scale = cli_text(tool, "scale");
    char *end = NULL;
    if (scale)
        render->scale = strtod(scale, &end);
    if (scale && (*end || !(render->scale > 0)))
        return bad_value(tool, "scale", "give a number above 0, such as 0.25 or 3");
    if (render->scale > TL_MAX_SIDE)
        return bad_value(tool, "scale", "keep it within the limit of 65536");
    return cli_size(tool, "fit", INT32_MAX, &render->fit_width, &render->fit_height);
}

static bool add_layers(cli *tool, const char *item, tl_render_options *render)
{
    int64_t first = 0;
    bool ok = tl_scan_int(&item, 1, TL_MAX_MAP_LAYERS, &first);
    int64_t last = first;
    if (!ok ||
        (*item && (*item != '-' || !tl_parse_int(item + 1, first, TL_MAX_MAP_LAYERS, &last))))
        return bad_value(tool, "layers", "give layers from 1, such as 1,3-4");
    if (!render->only_layers)
        render->only_layers =
            tl_pool_alloc(tool->ctx, &tool->pool, TL_MAX_MAP_LAYERS, sizeof(bool));
    for (; render->only_layers && first <= last; first++)
        ((bool *)render->only_layers)[first - 1] = true;
    return render->only_layers != NULL;
}

static bool add_overlay(cli *tool, const char *item, tl_render_options *render)
{
    int found = tl_find_word(item, tl_show_names());
    if (found < 0)
        return tl_bad_call(tool->ctx, "--show cannot show \"%s\"; %s", item,
                           tl_suggest(item, tl_show_names()).text);
    render->show |= 1U << found;
    return true;
}

static bool read_lists(cli *tool, tl_render_options *render)
{
    const char *name = NULL;
    const char *value = NULL;

    for (size_t position = 0; cli_next_option(tool, &position, &name, &value);) {
        bool layers = !strcmp(name, "layers");
        if (!layers && strcmp(name, "show") != 0)
            continue;
        char *list = tl_pool_copy(tool->ctx, &tool->pool, value);
        if (!list)
            return false;
        for (const char *item; (item = tl_next_item(&list, ","));)
            if (!(layers ? add_layers : add_overlay)(tool, item, render))
                return false;
    }
    return true;
}

/* All the values of an option, NULL-ended; or NULL if it was not given. */
static bool read_names(cli *tool, const char *option, const char *const **names)
{
    const char *name = NULL;
    const char *value = NULL;
    size_t count = 0;
    for (size_t position = 0; cli_next_option(tool, &position, &name, &value);)
        count += !strcmp(name, option);
    const char **next =
        count ? tl_pool_alloc(tool->ctx, &tool->pool, count + 1, sizeof *next) : NULL;
    *names = next;
    for (size_t position = 0; next && cli_next_option(tool, &position, &name, &value);)
        if (!strcmp(name, option))
            *next++ = value;
    return next || !count;
}

static bool read_colors(cli *tool, tl_render_options *render)
{
    const char *background = cli_text(tool, "background");
    if (background && !tl_color_parse(background, &render->background))
        return bad_value(tool, "background", "give RRGGBB or RRGGBBAA, such as 203040");
    if (!cli_text(tool, "label-colors"))
        return true;
    char *bottom = tl_pool_copy(tool->ctx, &tool->pool, cli_text(tool, "label-colors"));
    const char *top = tl_next_item(&bottom, ",");
    return top &&
           ((tl_color_parse(top, &render->label_colors[0]) &&
             tl_color_parse(bottom ? tl_trim(bottom) : top, &render->label_colors[1])) ||
            bad_value(tool, "label-colors", "give one or two colours, such as ffffff,ffb000"));
}

static bool read_times(cli *tool, tl_render_options *render)
{
    int64_t time = 0;
    int64_t duration = 0;
    bool ok = cli_int(tool, "time", 0, UINT32_MAX, &time) &&
              cli_int(tool, "duration", 1, TL_MAX_LOOP_MILLISECONDS, &duration) &&
              cli_requires(tool, "duration", "animate") &&
              cli_excludes(tool, "animate", "tiles", NULL);
    render->time = (uint64_t)time;
    render->duration = (uint32_t)duration;
    render->animate = cli_text(tool, "animate");
    return ok;
}

static bool read_pyramid(cli *tool, tl_pyramid_options *pyramid)
{
    int64_t size = 0;
    int64_t shard = 0;
    int64_t shards = 0;
    const char *text = cli_text(tool, "shard");
    if (text && (!tl_scan_int(&text, 1, INT32_MAX, &shard) || *text != '/' ||
                 !tl_parse_int(text + 1, shard, INT32_MAX, &shards)))
        return bad_value(tool, "shard", "give I/N with I from 1 to N, such as 2/4");
    if (!cli_int(tool, "tile-size", 16, 4096, &size))
        return false;
    *pyramid = (tl_pyramid_options){cli_text(tool, "tiles"), (uint32_t)size, (uint32_t)shard,
                                    (uint32_t)shards};
    return cli_requires(tool, "shard", "tiles") && cli_requires(tool, "tile-size", "tiles") &&
           cli_excludes(tool, "tiles", "output", "scale", "fit", NULL);
}

static bool wants_page(const cli *tool)
{
    const char *output = cli_text(tool, "output");
    const char *extension = output ? tl_path_extension(output) : "";
    return tl_same_word(extension, ".html") || tl_same_word(extension, ".htm");
}

/* Any other name is taken, since Makefiles write to ones such as $@.tmp. */
static bool check_extension(cli *tool)
{
    static const char *const misleading[] = {".jpg", ".jpeg", ".gif", ".bmp",  ".webp", ".svg",
                                             ".tlm", ".tlc",  ".tmx", ".tmj",  ".json", ".csv",
                                             ".map", ".txt",  ".ini", ".ldtk", NULL};
    const char *output = cli_text(tool, "output");
    return !output || tl_find_word(tl_path_extension(output), misleading) < 0 ||
           bad_value(tool, "output", "name a .png picture or an .html page");
}

static bool read_options(cli *tool, tl_render_options *render, tl_pyramid_options *pyramid)
{
    static const char *const compressions[] = {"fast", "small", NULL};
    int small = 0;
    int64_t font_size = USUAL_FONT_SIZE;
    if (!check_extension(tool) || !read_geometry(tool, render) || !read_lists(tool, render) ||
        !read_colors(tool, render) || !read_times(tool, render) || !read_pyramid(tool, pyramid) ||
        !read_names(tool, "show-layer", &render->show_layers) ||
        !read_names(tool, "hide-layer", &render->hide_layers) ||
        !cli_excludes(tool, "out-dir", "output", "tiles", "cache", "findings", NULL) ||
        !cli_excludes(tool, "scale", "fit", NULL) ||
        !cli_choice(tool, "compress", compressions, &small) ||
        !cli_int(tool, "font-size", 4, 256, &font_size))
        return false;
    if (cli_text(tool, "findings") && !wants_page(tool))
        return tl_bad_call(tool->ctx, "--findings are listed on a page; give -o FILE.html");
    if (tool->operand_count > 1 && !cli_text(tool, "out-dir"))
        return tl_bad_call(
            tool->ctx, "there are %zu maps; name one, or give --out-dir DIR for a picture of each",
            tool->operand_count);
    render->small = small;
    render->tolerant = cli_text(tool, "lossy");
    render->ignore_visibility = cli_text(tool, "ignore-visibility");
    render->keep_art = !cli_text(tool, "tileset");
    render->no_transitions = cli_text(tool, "no-transitions");
    return !(render->show & TL_SHOW_LABELS) ||
           (render->font = tl_font_open(tool->ctx, cli_text(tool, "font"), (uint32_t)font_size));
}

static bool draw(cli *tool, const tl_map *map, tl_tileset *tileset, const tl_render_options *render,
                 const tl_pyramid_options *pyramid)
{
    tl_context *ctx = tool->ctx;
    if (render->only_layers && !map->part_count &&
        !memchr(render->only_layers, true, map->layer_count))
        return tl_bad_call(ctx, "%s has only %u layer%s; choose --layers among them", map->source,
                           map->layer_count, TL_PLURAL(map->layer_count));
    if (pyramid->folder)
        return tl_render_pyramid(ctx, map, tileset, render, pyramid) &&
               cli_write_depfile(tool, pyramid->folder);
    tl_output *out = cli_open_output(tool, true);
    return out &&
           cli_close_output(tool, out,
                            wants_page(tool) ? tl_render_page(ctx, map, tileset, render,
                                                              cli_text(tool, "findings"), out)
                                             : tl_render_png(ctx, map, tileset, render, out));
}

static bool draw_each(cli *tool, const tl_render_options *render, tl_read_options reading)
{
    tl_batch batch = {.reading = reading};
    return cli_batch(tool, &batch) && tl_render_batch(tool->ctx, &batch, render) &&
           cli_write_depfile(tool, batch.folder);
}

static bool draw_one(cli *tool, tl_render_options *render, const tl_pyramid_options *pyramid,
                     tl_read_options reading)
{
    const char *cache_path = cli_text(tool, "cache");
    tl_map *map = cli_load_map(tool, &reading);
    tl_tileset *tileset = NULL;
    tl_cache *cache = NULL;
    bool ok = map && cli_load_art_of(tool, map, &tileset) &&
              (!cache_path ||
               (render->cache = cache = tl_cache_load(tool->ctx, cache_path, reading.rows))) &&
              draw(tool, map, tileset, render, pyramid);
    tl_cache_free(cache);
    tl_tileset_free(tileset);
    tl_map_free(map);
    return ok;
}

static bool run(cli *tool)
{
    tl_render_options render = {0};
    tl_pyramid_options pyramid = {0};
    if (!read_options(tool, &render, &pyramid))
        return false;
    bool page = wants_page(tool);
    tl_read_options reading = {
        .rows = render.region.width && !page ? &render.region : NULL,
        .skip_objects =
            !page && !(render.show & (TL_SHOW_OBJECTS | TL_SHOW_LABELS | TL_SHOW_COLLISION)),
        .worlds = true,
        .drawn_unless_tileset = !cli_text(tool, "tileset")};
    bool ok = cli_text(tool, "out-dir") ? draw_each(tool, &render, reading)
                                        : draw_one(tool, &render, &pyramid, reading);
    tl_font_close(render.font);
    return ok;
}

int main(int argc, char **argv)
{
    static const cli_option *const tables[] = {cli_tileset_options, options, cli_transition_options,
                                               cli_read_options, NULL};
    static const cli_tool tool = {
        .name = "tl-render",
        .summary = "draw a map as a picture, a zoomable page or a pyramid of tiles",
        .usage = "[MAP] [-t TILESET] [OPTION]... [-o PICTURE.png | -o PAGE.html | --tiles DIR]\n"
                 "MAP... [-t TILESET] [OPTION]... --out-dir DIR",
        .examples = "tl-render island.tlm -o island.png\n"
                    "tl-render island.tlm --region 10,10,25,19 --scale 2 --show grid -o view.png\n"
                    "tl-terrain painting.png | tl-render --fit 800x600 > overview.png\n"
                    "tl-render island.tlm -o island.html\n"
                    "tl-render maps/*.tmx --hide-layer Collision --out-dir previews",
        .options = tables,
        .most_operands = SIZE_MAX,
        .run = run};
    return cli_main(&tool, argc, argv);
}

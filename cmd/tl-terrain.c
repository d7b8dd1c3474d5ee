/* tl-terrain: a painted picture becomes a map. */
#include "cli.h"
#include <tileloom/terrain.h>

static const cli_option options[] = {
    {"rules", 'r', "FILE", "the INI file with [AutoTerrain] (default: the tileset's)"},
    {"cell", 0, "N", "take N by N pixels for a cell (default: 1)"},
    {"fill", 0, "CODE", "the ground under transparent pixels, by code or name"},
    {"onto", 0, "FILE", "paint on this map, and keep the rest of it"},
    {"tint", 0, "FILE.png", "tint each cell with this picture's mean colour there"},
    {"bare", 0, NULL, "only paint, and run no [Rule] sections"},
    {"colors", 0, NULL, "only list the painting's colours, with counts"},
    {"show-unmatched", 0, "FILE.png", "mark the pixels that match no rule"},
    {0}};

static bool list_colors(cli *tool, const char *path)
{
    tl_image painting;
    size_t count = 0;
    tl_color_count *colors = tl_image_load(tool->ctx, path, &painting)
                                 ? tl_count_colors(tool->ctx, &painting, &count)
                                 : NULL;
    tl_output *out = colors ? cli_open_output(tool, false) : NULL;
    for (const tl_color_count *c = colors; out && c < colors + count; c++) {
        if (c->color.a)
            tl_printf(out, "RGB %02x%02x%02x ", c->color.r, c->color.g, c->color.b);
        else
            tl_puts(out, "transparent");
        tl_printf(out, " %10u pixel%s, first at %u,%u\n", c->count, TL_PLURAL(c->count), c->x,
                  c->y);
    }
    free(colors);
    tl_image_free(&painting);
    return out && cli_close_output(tool, out, true);
}

/* The marks are saved first, because they are wanted most when painting fails. */
static tl_map *mark_and_paint(cli *tool, const char *path, const tl_paint_rules *rules,
                              const tl_paint_options *painting)
{
    const char *marks_path = cli_text(tool, "show-unmatched");
    tl_context *ctx = tool->ctx;
    tl_image image = {0};
    tl_image marked = {0};
    tl_map *map = NULL;
    if (tl_image_load(ctx, path, &image) && tl_paint_mark_unmatched(ctx, &image, rules, &marked) &&
        cli_fit_for_binary(tool, marks_path) && tl_image_save(ctx, &marked, marks_path))
        map = tl_paint_image(ctx, tl_input_name(path), &image, rules, painting);
    tl_image_free(&marked);
    tl_image_free(&image);
    return map;
}

static bool run_rules_in(cli *tool, const char *path, const tl_tileset *tileset, tl_map *map)
{
    tl_tile_rules *rules = tl_tile_rules_load(tool->ctx, path, tileset);
    bool ok = rules && tl_tile_rules_run(tool->ctx, rules, NULL, map);
    tl_tile_rules_free(rules);
    return ok;
}

/* The tileset's rules, and then those beside the colours. A tileset that was merely found has no
 * say in a map with art of its own. */
static bool run_rules(cli *tool, const tl_tileset *tileset, tl_map *map)
{
    const char *named = cli_text(tool, "rules");
    const char *own = tileset && !(named && map->own_art && !cli_text(tool, "tileset"))
                          ? tileset->ini_path
                          : NULL;
    if (cli_text(tool, "bare"))
        return true;
    if (named && own && tl_same_file(named, own))
        named = NULL;
    return (!own || !tl_is_file(own) || run_rules_in(tool, own, tileset, map)) &&
           (!named || !tl_is_file(named) || run_rules_in(tool, named, tileset, map));
}

static bool paint(cli *tool, const char *path, tl_tileset *tileset, const tl_paint_rules *rules)
{
    const char *fill = cli_text(tool, "fill");
    const char *onto = cli_text(tool, "onto");
    tl_read_options reading = {0};
    int64_t cell = 0;
    if (!cli_map_options(tool, &reading) || !cli_int(tool, "cell", 1, TL_MAX_SIDE, &cell) ||
        !cli_excludes(tool, "cell", "size", NULL))
        return false;
    tl_paint_options painting = {reading.width, reading.height, .cell = (uint32_t)cell,
                                 .tint = cli_text(tool, "tint")};
    if ((fill && !cli_ground_code(tool, tileset, fill, &painting.fill)) ||
        (onto && !(painting.onto = tl_map_load(tool->ctx, onto, &reading))))
        return false;
    tl_map *map = cli_text(tool, "show-unmatched") ? mark_and_paint(tool, path, rules, &painting)
                                                   : tl_paint(tool->ctx, path, rules, &painting);
    bool ok = map && run_rules(tool, tileset, map) && cli_save_map(tool, map, tileset, onto);
    tl_map_free(onto ? painting.onto : map);
    return ok;
}

static bool run(cli *tool)
{
    const char *path = cli_input(tool, 0);
    const char *rules_path = cli_text(tool, "rules");
    if (!path || cli_text(tool, "colors"))
        return path && list_colors(tool, path);
    /* The tileset is the one that every other tool will find for the map. */
    const char *map = cli_text(tool, cli_text(tool, "onto") ? "onto" : "output");
    tl_art_source source;
    tl_tileset *tileset = NULL;
    if (!tl_find_tileset(tool->ctx, map, cli_text(tool, "tileset"), &source) ||
        ((!rules_path || source.origin) && !(tileset = cli_load_art(tool, &source, NULL))))
        return false;
    tl_paint_rules *rules =
        tl_paint_rules_load(tool->ctx, rules_path ? rules_path : tileset->ini_path, tileset);
    bool ok = rules && paint(tool, path, tileset, rules);
    tl_paint_rules_free(rules);
    tl_tileset_free(tileset);
    return ok;
}

int main(int argc, char **argv)
{
    static const cli_option *const tables[] = {cli_output_options, cli_tileset_options, options,
                                               cli_read_options,   cli_write_options,   NULL};
    static const cli_tool tool = {
        .name = "tl-terrain",
        .summary = "turn a painted picture into a map",
        .usage = "[PAINTING.png] [-r RULES.ini] [-t TILESET] [--cell N] [OPTION]... [-o MAP]\n"
                 "--colors [PAINTING.png]",
        .examples = "tl-terrain painting.png -o island.tlm\n"
                    "tl-terrain painting.png --cell 2 --fill water | tl-render > small.png\n"
                    "tl-terrain --colors painting.png",
        .options = tables,
        .most_operands = 1,
        .run = run};
    return cli_main(&tool, argc, argv);
}

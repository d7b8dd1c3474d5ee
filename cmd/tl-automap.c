/* tl-automap: runs a game's own rules over its maps. */
#include "cli.h"
#include <tileloom/automap.h>

static const cli_option options[] = {
    {"rules", 'r', "FILE", "a rules.txt, a rule map or an INI file (default: the map's own)"},
    {"seed", 0, "N", "roll the rules' chances with this"},
    {"grid", 0, "FILE", "first take this map's codes, and its size, for one layer"},
    {"layer", 0, "NAME", "that layer (default: the first)"},
    {"out-dir", 0, "DIR", "write each map there, under its own name"},
    {"in-place", 0, NULL, "write each map over itself"},
    {"check", 0, NULL, "write nothing, and fail for maps that the rules would change"},
    {"to", 0, "tlm|json|csv|tmx|tmj|godot|ldtk",
     "the output's format (default: by extension; tlm for a pipe)"},
    {"encoding", 0, "csv|base64|zlib", "how Tiled's layers are stored"},
    {0}};

typedef struct {
    cli *tool;
    tl_automapper *automapper;
    tl_read_options reading;
    tl_map *grid;
    const char *layer;
} job;

/* An LDtk project is taken whole, unless it goes to a format that holds one map. */
static bool takes_project(const cli *tool, const char *path)
{
    const char *to = cli_text(tool, "to");
    const char *output = cli_text(tool, "output");
    return !cli_text(tool, "rules") &&
           (to ? tl_same_word(to, "ldtk")
               : tl_same_word(tl_path_extension(output                    ? output
                                                : cli_text(tool, "check") ? path
                                                                          : ""),
                              ".ldtk"));
}

static tl_map *load_and_run(const job *j, const char *path)
{
    tl_context *ctx = j->tool->ctx;
    tl_read_options reading = j->reading;
    reading.worlds = takes_project(j->tool, path);
    tl_map *map = j->grid ? tl_map_load_with_grid(ctx, path, &reading, j->layer, j->grid)
                          : tl_map_load(ctx, path, &reading);
    if (map && tl_automap(ctx, j->automapper, map))
        return map;
    tl_map_free(map);
    return NULL;
}

static bool check(const job *j, const char *path)
{
    tl_context *ctx = j->tool->ctx;
    tl_map *ruled = load_and_run(j, path);
    tl_map *map = !ruled || tl_automap_can_check_alone(j->automapper, ruled)
                      ? ruled
                      : tl_map_load(ctx, path, &j->reading);
    if (map && !tl_automap_check(ctx, map, ruled))
        cli_input_failed(j->tool, &ctx->error);
    tl_map_free(ruled == map ? NULL : ruled);
    tl_map_free(map);
    return map != NULL;
}

static bool convert(const job *j, const char *path)
{
    tl_map *map = load_and_run(j, path);
    bool ok = map && cli_save_map(j->tool, map, NULL, path);
    tl_map_free(map);
    return ok;
}

static bool run_each(const job *j)
{
    cli *tool = j->tool;
    const char *const *paths = (const char *const *)tool->operands;
    const char *top = cli_text(tool, "out-dir");
    const char *depfile = cli_text(tool, "depfile");
    const char **folders =
        top ? tl_folders_below(tool->ctx, &tool->pool, top, paths, tool->operand_count) : NULL;
    bool ok = (!top || folders) && cli_override(tool, "depfile", NULL);
    for (size_t i = 0; ok && i < tool->operand_count; i++) {
        const char *output =
            folders ? tl_path_join(tool->ctx, &tool->pool, folders[i], tl_path_name(paths[i]))
                    : paths[i];
        if (tl_is_stdio(paths[i]))
            return tl_bad_call(tool->ctx,
                               "a pipe can only be written with -o; name the maps' files");
        ok = cli_text(tool, "check")
                 ? check(j, paths[i])
                 : output && cli_override(tool, "output", output) && convert(j, paths[i]);
    }
    return ok && cli_override(tool, "depfile", depfile) && cli_write_depfile(tool, top);
}

static bool check_call(cli *tool, bool each)
{
    if (!cli_excludes(tool, "check", "output", "out-dir", "in-place", "to", "encoding", "grid",
                      NULL) ||
        !cli_excludes(tool, "in-place", "output", "out-dir", "to", NULL) ||
        !cli_excludes(tool, "out-dir", "output", "to", NULL) ||
        !cli_requires(tool, "layer", "grid"))
        return false;
    if (each && !tool->operand_count)
        return tl_bad_call(tool->ctx, "no map is named; name one or more");
    return each || tool->operand_count < 2 ||
           tl_bad_call(tool->ctx,
                       "there are %zu maps; name one, or give --out-dir DIR, --in-place or --check",
                       tool->operand_count);
}

/* A pipe has .tlm, as it has between all tools. */
static tl_map *load_grid(cli *tool, const char *path, const char *map)
{
    if (!tl_is_stdio(path) || !tl_is_stdio(map))
        return tl_map_load(tool->ctx, path, NULL);
    (void)tl_bad_call(tool->ctx,
                      "the map and the grid cannot both come from the pipe; name a file for one");
    return NULL;
}

static bool run(cli *tool)
{
    const bool each =
        cli_text(tool, "check") || cli_text(tool, "in-place") || cli_text(tool, "out-dir");
    const char *grid = cli_text(tool, "grid");
    const char *rules = cli_text(tool, "rules");
    job j = {tool, .layer = cli_text(tool, "layer")};
    int64_t seed = 0;
    const char *path = check_call(tool, each) ? cli_input(tool, 0) : NULL;
    if (!path || !cli_map_options(tool, &j.reading) ||
        !cli_int(tool, "seed", 0, UINT32_MAX, &seed) || !cli_override(tool, "layer", NULL) ||
        (grid && !(j.grid = load_grid(tool, grid, path))))
        return false;
    /* Only a tileset's rules know an export by its codes. */
    j.reading.as_drawn = rules && !tl_same_word(tl_path_extension(rules), ".ini");
    j.reading.drawn_unless_tileset = !rules && !cli_text(tool, "tileset");
    tool->rewriting = cli_text(tool, "in-place") ? &j.reading : NULL;
    j.automapper =
        tl_automapper_new(tool->ctx, &(tl_automap_options){rules, cli_text(tool, "tileset"),
                                                           cli_text(tool, "seed"), (uint32_t)seed});
    bool ok = j.automapper && (each ? run_each(&j) : convert(&j, path));
    tl_automapper_free(j.automapper);
    tl_map_free(j.grid);
    tool->rewriting = NULL;
    return ok;
}

int main(int argc, char **argv)
{
    static const cli_option *const tables[] = {cli_output_options, options, cli_tileset_options,
                                               cli_read_options, NULL};
    static const cli_tool tool = {
        .name = "tl-automap",
        .summary = "run Tiled's, LDtk's or a tileset's rules over maps",
        .usage = "[MAP] [--rules FILE] [--grid MAP [--layer NAME]] [OPTION]... [-o OUT]\n"
                 "MAP... [--rules FILE] [OPTION]... --out-dir DIR | --in-place | --check",
        .examples = "tl-automap maps/*.tmx --in-place\n"
                    "tl-automap game.ldtk --level Cave --grid cave.csv -o cave.tmx\n"
                    "tl-automap maps/*.tmx --check",
        .options = tables,
        .most_operands = SIZE_MAX,
        .run = run};
    return cli_main(&tool, argc, argv);
}

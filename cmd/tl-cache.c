#include "cli.h"

static const cli_option options[] = {
    {"format", 0, "tlc|json", "the cache's format (default: tlc, or json for a .json output)"},
    {0}};

static bool save(cli *tool, const tl_cache *cache, bool json)
{
    tl_output *out = cli_open_output(tool, !json);
    if (!out)
        return false;
    (json ? tl_cache_write_json : tl_cache_write)(cache, out);
    return cli_close_output(tool, out, true);
}

static bool run(cli *tool)
{
    static const char *const formats[] = {"tlc", "json", NULL};
    const char *output = cli_text(tool, "output");
    int json = output && tl_same_word(tl_path_extension(output), ".json");
    tl_read_options reading = {.skip_objects = true};
    if (!cli_choice(tool, "format", formats, &json))
        return false;
    tl_map *map = cli_load_map(tool, &reading);
    tl_tileset *tileset = map ? cli_load_tileset(tool, map, NULL) : NULL;
    tl_cache *cache = tileset ? tl_cache_build(tool->ctx, map, tileset) : NULL;
    bool ok = cache && save(tool, cache, json);
    tl_cache_free(cache);
    tl_tileset_free(tileset);
    tl_map_free(map);
    return ok;
}

int main(int argc, char **argv)
{
    static const cli_option *const tables[] = {cli_output_options,     cli_tileset_options, options,
                                               cli_transition_options, cli_read_options,    NULL};
    static const cli_tool tool = {.name = "tl-cache",
                                  .summary = "precompute the transitions of every cell of a map",
                                  .usage = "[MAP] [-t TILESET] [OPTION]... [-o CACHE.tlc]",
                                  .examples = "tl-cache island.tlm -o island.tlc\n"
                                              "tl-cache island.tlm --format json > stacks.json",
                                  .options = tables,
                                  .most_operands = 1,
                                  .run = run};
    return cli_main(&tool, argc, argv);
}

/* tl-cache: what a game needs to draw a map without any rules of its own. */
#include "cli.h"

static const cli_option options[] = {
    {"format", 0, "tlc|json|tlc2|json2",
     "the cache's format; a 2 changes nothing (default: tlc; json for .json)"},
    {0}};

static bool save(cli *tool, const tl_cache *cache, bool json)
{
    tl_output *out = cli_open_output(tool, !json);
    if (!out)
        return false;
    if (!json)
        tl_cache_write(cache, out);
    return cli_close_output(tool, out, !json || tl_cache_write_json(tool->ctx, cache, out));
}

static bool run(cli *tool)
{
    static const char *const formats[] = {"tlc", "json", "tlc2", "json2", NULL};
    const char *output = cli_text(tool, "output");
    int format = output && tl_same_word(tl_path_extension(output), ".json");
    tl_read_options reading = {.skip_objects = true,
                               .drawn_unless_tileset = !cli_text(tool, "tileset")};
    if (!cli_choice(tool, "format", formats, &format))
        return false;
    tl_map *map = cli_load_map(tool, &reading);
    tl_cache_options how = {reading.lossy, tl_is_stdio(output) ? NULL : output};
    tl_tileset *tileset = NULL;
    tl_cache *cache = NULL;
    bool ok = map && cli_load_art_of(tool, map, &tileset) &&
              (cache = tl_cache_make(tool->ctx, map, tileset, &how)) &&
              save(tool, cache, format % 2);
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
                                  .summary = "precompute what is drawn on every cell of a map",
                                  .usage = "[MAP] [-t TILESET] [OPTION]... [-o CACHE.tlc]",
                                  .examples = "tl-cache island.tlm -o island.tlc\n"
                                              "tl-cache level.tmx --format json > looks.json",
                                  .options = tables,
                                  .most_operands = 1,
                                  .run = run};
    return cli_main(&tool, argc, argv);
}

/* tl-convert: a map in one format to another, with hand edits laid over it; or its summary. */
#include "cli.h"

static const cli_option own_options[] = {
    {"overlay", 0, "FILE", "lay these hand edits over the map; may be repeated"},
    {"edit-file", 0, NULL, "write empty hand edits for Tiled, with the map as a locked backdrop"},
    {"embed-tilesets", 0, NULL,
     "put a Tiled map's external tilesets into it, and suit TMJ to Phaser"},
    {"whole-tiles", 0, NULL, "with that, do not cut up tiles that overhang their cell"},
    {"out-dir", 0, "DIR", "convert each map into that folder, in the format of --to"},
    {"info", 0, NULL, "print the size, layers, tile counts and objects instead of converting"},
    {"format", 0, "text|json", "the form of --info (default: text)"},
    {0}};

static bool overlay_edits(cli *tool, tl_map *map, tl_read_options options)
{
    options.format = NULL; /* --from is about MAP */
    options.edits = true;
    options.drawn_unless_tileset = options.worlds = false;
    options.width = map->width;
    options.height = map->height;
    const char *name;
    const char *path;
    for (size_t position = 0; cli_next_option(tool, &position, &name, &path);) {
        if (strcmp(name, "overlay") != 0)
            continue;
        tl_map *edits = tl_map_load(tool->ctx, path, &options);
        bool ok = edits && tl_map_overlay(tool->ctx, map, edits);
        tl_map_free(edits);
        if (!ok)
            return false;
    }
    return true;
}

static bool describe(cli *tool, const tl_map *map, bool json)
{
    /* Only an explicit -t, so that the summary is the same from every folder. */
    tl_tileset *tileset = NULL;
    if (cli_text(tool, "tileset") && !(tileset = cli_load_tileset(tool, NULL)))
        return false;
    tl_output *out = cli_open_output(tool, false);
    bool ok = out && (tl_map_describe(map, tileset, json, out) || tl_no_memory(tool->ctx));
    tl_tileset_free(tileset);
    return out && cli_close_output(tool, out, ok);
}

static bool check_call(cli *tool, tl_format_info *format)
{
    if (tool->operand_count > 1 && !cli_text(tool, "out-dir"))
        return tl_bad_call(tool->ctx,
                           "there are %zu maps; name one, or give --out-dir DIR and --to FORMAT",
                           tool->operand_count);
    return cli_requires(tool, "format", "info") &&
           cli_requires(tool, "whole-tiles", "embed-tilesets") &&
           cli_requires(tool, "out-dir", "to") &&
           cli_excludes(tool, "out-dir", "output", "overlay", "edit-file", NULL) &&
           cli_excludes(tool, "info", "to", "layer", "flatten", "use-tileset", "encoding",
                        "edit-file", "embed-tilesets", NULL) &&
           (cli_text(tool, "info") || tl_format_for_writing(tool->ctx, cli_text(tool, "to"),
                                                            cli_text(tool, "output"), format));
}

/* Without a tileset to export it anew, an export goes to another editor's format as it is. */
static bool carries_export(const cli *tool, const char *format)
{
    static const char *const editors[] = {"tmx", "tmj", "lua", "godot", NULL};
    static const char *const changes[] = {"overlay", "edit-file", "flatten", "use-tileset",
                                          "transitions"};
    bool carried = format && tl_find_word(format, editors) >= 0 && !cli_text(tool, "tileset");
    for (size_t i = 0; i < TL_COUNT(changes); i++)
        carried &= !cli_text(tool, changes[i]);
    return carried;
}

static bool convert_each(cli *tool, const char *format)
{
    tl_batch batch = {.reading.drawn_unless_tileset = carries_export(tool, format)};
    tl_write_options options;
    tool->map_format = format;
    return cli_batch(tool, &batch) && cli_writing_options(tool, &options) &&
           tl_convert_batch(tool->ctx, &batch, &options) && cli_write_depfile(tool, batch.folder);
}

static bool run(cli *tool)
{
    static const char *const forms[] = {"text", "json", NULL};
    int form = 0;
    tl_format_info format = {0};
    if (!check_call(tool, &format) || !cli_choice(tool, "format", forms, &form))
        return false;
    if (cli_text(tool, "out-dir"))
        return convert_each(tool, format.name);
    const bool whole = cli_text(tool, "info") || (format.name && !strcmp(format.name, "ldtk"));
    tl_read_options options = {.worlds = whole && !cli_text(tool, "overlay"),
                               .drawn_unless_tileset = carries_export(tool, format.name)};
    tl_map *map = cli_load_map(tool, &options);
    bool ok = map && overlay_edits(tool, map, options) &&
              (cli_text(tool, "info") ? describe(tool, map, form)
                                      : cli_save_map(tool, map, NULL, cli_input(tool, 0)));
    tl_map_free(map);
    return ok;
}

int main(int argc, char **argv)
{
    static const cli_option *const options[] = {cli_output_options,
                                                cli_read_options,
                                                cli_write_options,
                                                own_options,
                                                cli_tileset_options,
                                                cli_transition_options,
                                                NULL};
    static const cli_tool tool = {
        .name = "tl-convert",
        .summary = "Converts a map between formats, lays hand edits over it, or describes it.\n"
                   "Formats: tlm, json, csv, tiled-csv, raw, c, lyphia, text, tmx, tmj, world,\n"
                   "ldtk, lua, godot.",
        .usage = "[MAP] [--overlay EDITS]... [-o OUT] [options]\n"
                 "MAP... --out-dir DIR --to FORMAT [options]\n"
                 "[MAP] --edit-file -o EDITS.tmx [options]\n"
                 "[MAP] --info [--format text|json]",
        .examples = "tl-convert island.tlm -t tileset.ini -o island.tmx\n"
                    "tl-convert island.tlm --to csv --layer 2\n"
                    "tl-convert island.tlm --edit-file -o edits.tmx\n"
                    "tl-convert island.tlm --overlay edits.tmx -o final.tlm\n"
                    "tl-convert world.ldtk --level Cave --info",
        .options = options,
        .most_operands = SIZE_MAX,
        .run = run};
    return cli_main(&tool, argc, argv);
}

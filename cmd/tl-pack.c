/* tl-pack: a game's maps as it ships them, with atlases that hold only what they use. */
#include "cli.h"
#include <tileloom/pack.h>

static const cli_option own_options[] = {
    {"out-dir", 0, "DIR", "write the maps, their atlases and remap.json there"},
    {"to", 0, "tmj|tmx|lua|godot|tlm", "their format (default: a Tiled map's own, else tmj)"},
    {"per-map", 0, NULL, "give each map atlases of its own"},
    {"max-size", 0, "N", "an atlas's longest side in pixels (default: 4096)"},
    {"extrude", 0, "N", "repeat each tile's border by so many pixels (default: 1)"},
    {"keep", 0, "SELECTOR", "add tiles that the game places itself; may be repeated"},
    {"keep-ids", 0, NULL, "only extrude: every tile keeps its number"},
    {"flatten", 0, NULL, "merge neighbouring layers, and drop covered tiles"},
    {"whole-tiles", 0, NULL, "in TMJ, do not cut up tiles that overhang their cell"},
    {0}};

static bool list_kept(cli *tool, tl_pack_options *options)
{
    const char **keep = tl_pool_alloc(tool->ctx, &tool->pool, tool->given.size, sizeof *keep);
    const char *name;
    const char *value;
    for (size_t position = 0; keep && cli_next_option(tool, &position, &name, &value);)
        if (!strcmp(name, "keep"))
            keep[options->keep_count++] = value;
    options->keep = keep;
    return keep != NULL;
}

static void print_total(tl_picture_total total)
{
    cli_say("%zu picture%s, %.2f Mpx, %.0f kB", total.pictures, TL_PLURAL(total.pictures),
            (double)total.pixels / 1e6, (double)total.bytes / 1e3);
}

static void print_summary(const tl_pack_summary *summary)
{
    cli_say("%zu map%s: ", summary->maps, TL_PLURAL(summary->maps));
    print_total(summary->after);
    if (summary->before.pictures) {
        cli_say(" instead of ");
        print_total(summary->before);
    }
    cli_say("\n");
}

static bool run(cli *tool)
{
    int64_t max_size = TL_USUAL_ATLAS_SIDE;
    int64_t extrude = 1;
    tl_pack_options options = {(const char *const *)tool->operands,
                               tool->operand_count,
                               cli_text(tool, "out-dir"),
                               cli_text(tool, "to"),
                               .tileset = cli_text(tool, "tileset"),
                               .per_map = cli_text(tool, "per-map"),
                               .flatten = cli_text(tool, "flatten"),
                               .whole_tiles = cli_text(tool, "whole-tiles"),
                               .keep_ids = cli_text(tool, "keep-ids")};
    if (!cli_int(tool, "max-size", 1, TL_MAX_ATLAS_SIDE, &max_size) ||
        !cli_int(tool, "extrude", 0, TL_MAX_EXTRUDE, &extrude) ||
        !cli_map_options(tool, &options.reading) || !list_kept(tool, &options))
        return false;
    options.max_size = (uint32_t)max_size;
    options.extrude = (uint32_t)extrude;
    tool->map_format = "tmj"; /* the only one that is ever written as JSON */
    tl_pack_summary summary;
    const bool told = !tool->quiet && tl_sys_is_terminal(TL_STDERR);
    const char *target = NULL;
    if (!tl_pack(tool->ctx, &options, told ? &summary : NULL) ||
        !(target = tl_path_join(tool->ctx, &tool->pool, options.folder, "remap.json")) ||
        !cli_write_depfile(tool, target))
        return false;
    if (told)
        print_summary(&summary);
    return true;
}

int main(int argc, char **argv)
{
    static const cli_option *const options[] = {own_options, cli_tileset_options, cli_read_options,
                                                NULL};
    static const cli_tool tool = {
        .name = "tl-pack",
        .summary = "turn a game's maps into what it ships, with atlases of only the tiles in use",
        .usage = "MAP... --out-dir DIR [--to FORMAT] [OPTION]...\n"
                 "MAP|TILESET... --keep-ids --out-dir DIR [OPTION]...",
        .examples = "tl-pack maps/*.tmx --out-dir release\n"
                    "tl-pack game.ldtk --to lua --out-dir release\n"
                    "tl-pack maps/*.tmx --keep 'property placeable' --to tmj --out-dir web\n"
                    "tl-pack tiles.tsx --keep-ids --out-dir release",
        .options = options,
        .most_operands = SIZE_MAX,
        .run = run};
    return cli_main(&tool, argc, argv);
}

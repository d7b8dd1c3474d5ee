/* tl-init: starts a project, or reports the autotile blocks in sheets. */
#include "cli.h"
#include <tileloom/project.h>

static const cli_option options[] = {
    {"painting", 0, "FILE.png", "your sketch of the map (default: draw a first one)"},
    {"output", 'o', "DIR", "the project's folder (default: this one)"},
    {"sheet", 0, NULL, "the pictures are sheets: start from their autotile blocks"},
    {"scan", 0, NULL, "only print a [Tile] section for each block in the sheets"},
    {"tile-size", 0, "N", "the sheets' tiles in pixels; or WxH"},
    {"margin", 0, "PX", "before a sheet's first tile (default: 0)"},
    {"spacing", 0, "PX", "between a sheet's tiles (default: 0)"},
    {"guide", 0, "FILE.png", "draw the sheets with coordinates and their blocks"},
    {0}};

static bool start_project(cli *tool, const tl_survey *sheets)
{
    const char *folder = cli_text(tool, "output");
    tl_project_options project = {(const char *const *)tool->operands,
                                  sheets ? 0 : tool->operand_count, cli_text(tool, "painting"),
                                  folder ? folder : "", sheets};
    const char *target = tl_path_join(tool->ctx, &tool->pool, project.folder, "tileset.ini");
    return target && tl_project_start(tool->ctx, &project) && cli_write_depfile(tool, target);
}

static bool print_blocks(cli *tool, const tl_survey *sheets)
{
    tl_output *out = cli_open_output(tool, false);
    return out && cli_close_output(tool, out, tl_survey_write(tool->ctx, sheets, out));
}

static bool save_guide(cli *tool, const tl_survey *sheets)
{
    const char *path = cli_text(tool, "guide");
    tl_image guide = {0};
    if (path && tl_is_stdio(path))
        return tl_bad_call(tool->ctx, "--guide cannot go to standard output; give it a file");
    bool ok = !path || (tl_survey_guide(tool->ctx, sheets, &guide) &&
                        tl_image_save(tool->ctx, &guide, path));
    tl_image_free(&guide);
    return ok;
}

static tl_survey *scan_sheets(cli *tool, const char *mode)
{
    tl_sheet_options scan = {(const char *const *)tool->operands, tool->operand_count};
    int64_t margin = 0;
    int64_t spacing = 0;
    if (!cli_excludes(tool, "scan", "sheet", "painting", "output", NULL) ||
        !cli_requires(tool, mode, "tile-size") ||
        !cli_size(tool, "tile-size", TL_MAX_TILE_SIDE, &scan.tile_width, &scan.tile_height) ||
        !cli_int(tool, "margin", 0, TL_MAX_TILE_SIDE, &margin) ||
        !cli_int(tool, "spacing", 0, TL_MAX_TILE_SIDE, &spacing))
        return NULL;
    scan.margin = (uint32_t)margin;
    scan.spacing = (uint32_t)spacing;
    return tl_survey_sheets(tool->ctx, &scan);
}

static bool run(cli *tool)
{
    static const char *const for_sheets[] = {"tile-size", "margin", "spacing", "guide"};
    bool only_scan = cli_text(tool, "scan");
    if (!only_scan && !cli_text(tool, "sheet")) {
        for (size_t i = 0; i < TL_COUNT(for_sheets); i++)
            if (cli_text(tool, for_sheets[i]))
                return tl_bad_call(tool->ctx, "--%s is for sheets; add --scan or --sheet",
                                   for_sheets[i]);
        return start_project(tool, NULL);
    }
    tl_survey *sheets = scan_sheets(tool, only_scan ? "scan" : "sheet");
    bool ok = sheets && save_guide(tool, sheets) &&
              (only_scan ? print_blocks(tool, sheets) : start_project(tool, sheets));
    tl_survey_free(sheets);
    return ok;
}

int main(int argc, char **argv)
{
    static const cli_option *const tables[] = {options, NULL};
    static const cli_tool tool = {
        .name = "tl-init",
        .summary = "start a project from textures, or from the autotile blocks in sheets",
        .usage = "LOWEST.png ... HIGHEST.png [--painting FILE.png] [-o DIR]\n"
                 "--sheet SHEET.png... --tile-size N [--painting FILE.png] [-o DIR]\n"
                 "--scan SHEET.png... --tile-size N [--guide FILE.png]",
        .examples = "tl-init water.png sand.png grass.png --painting map.png && make\n"
                    "tl-init --sheet Water.png Floor.png --tile-size 16 -o village\n"
                    "tl-init --scan terrain.png --tile-size 32 --guide guide.png",
        .options = tables,
        .most_operands = SIZE_MAX,
        .run = run};
    return cli_main(&tool, argc, argv);
}

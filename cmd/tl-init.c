#include "cli.h"
#include <tileloom/terrain.h>

static const cli_option options[] = {
    {"painting", 0, "FILE.png", "your sketch of the map (default: draw a first one)"},
    {"output", 'o', "DIR", "the project's folder (default: this one)"},
    {0}};

static bool run(cli *tool)
{
    const char *folder = cli_text(tool, "output");
    tl_project_options project = {(const char *const *)tool->operands, tool->operand_count,
                                  cli_text(tool, "painting"), folder ? folder : ""};
    const char *target = tl_path_join(tool->ctx, &tool->pool, project.folder, "tileset.ini");
    return target && tl_project_start(tool->ctx, &project) && cli_write_depfile(tool, target);
}

int main(int argc, char **argv)
{
    static const cli_option *const tables[] = {options, NULL};
    static const cli_tool tool = {
        .name = "tl-init",
        .summary = "start a project: a tileset.ini and a Makefile for your textures",
        .usage = "LOWEST.png ... HIGHEST.png [--painting FILE.png] [-o DIR]",
        .examples = "tl-init water.png sand.png grass.png --painting map.png && make",
        .options = tables,
        .most_operands = SIZE_MAX,
        .run = run};
    return cli_main(&tool, argc, argv);
}

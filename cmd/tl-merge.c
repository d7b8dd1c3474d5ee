/* tl-merge: the changes that two sides have made to a map or a painting, in one. */
#include "cli.h"
#include <tileloom/diff.h>
#include <tileloom/guard.h>

static const cli_option own_options[] = {
    {"name", 0, "PATH", "what the files really are: gives their format and folder"},
    {"from", 0, "tlm|json|csv|raw|lyphia|text|tmx|tmj|ldtk",
     "their format (default: by extension)"},
    {"size", 0, "WxH", "the map's size in cells, for raw"},
    {0}};

enum { OURS = 1, VERSIONS = 3 };

static bool conflicted;

static bool run(cli *tool)
{
    const char *output = cli_text(tool, "output");
    tl_read_options reading = {.name = cli_text(tool, "name")};
    tl_merge_options options = {.conflict = cli_input_failed, .user = tool};
    if (tool->operand_count != VERSIONS || !output)
        return tl_bad_call(tool->ctx,
                           "something is missing; give BASE OURS THEIRS -o OUT, or see --help");
    for (size_t i = 0; i < VERSIONS; i++)
        if (tl_is_stdio(tool->operands[i]))
            return tl_bad_call(tool->ctx, "standard input cannot be merged; name three files");
    if (!cli_map_options(tool, &reading) ||
        (tl_same_file(output, tool->operands[OURS]) && !tl_guard_release(tool->ctx, output)))
        return false;
    tl_output *out = cli_open_output(tool, true);
    bool ok = out && cli_close_output(tool, out,
                                      tl_merge_paths(tool->ctx, (const char *const *)tool->operands,
                                                     &reading, &options, out));
    conflicted = options.conflicts > 0;
    if (ok && conflicted)
        cli_say("tl-merge: ours stays at each conflict, and all else is merged; settle them in the "
                "editor, and delete any mark of the kind \"conflict\"\n");
    tool->status = 0;
    return ok;
}

int main(int argc, char **argv)
{
    static const cli_option output_options[] = {{"output", 'o', "PATH", "the result; may be OURS"},
                                                {0}};
    static const cli_option *const options[] = {output_options, own_options, NULL};
    static const cli_tool tool = {
        .name = "tl-merge",
        .summary = "Merges the changes that two sides have made to a map or a PNG painting.\n"
                   "Exits with 0 if the merge is clean, 1 on a conflict, and 2 on trouble.",
        .usage = "BASE OURS THEIRS -o OUT [options]",
        .examples = "tl-merge base.tmx ours.tmx theirs.tmx -o merged.tmx\n"
                    "git config merge.tileloom.driver 'tl-merge %O %A %B -o %A --name %P'",
        .options = options,
        .most_operands = VERSIONS,
        .run = run,
        .renewed_operand = OURS + 1};
    return cli_main(&tool, argc, argv) ? 2 : conflicted;
}

/* tl-diff: what has changed between two maps, paintings or folders. */
#include "cli.h"
#include <tileloom/diff.h>

static const cli_option own_options[] = {
    {"format", 0, "text|json|markdown", "the form of the report (default: text)"},
    {"picture", 0, "FILE", "also draw the changes, before and after, as a PNG"},
    {"page", 0, "FILE", "also write a zoomable page with a switch between the two"},
    {"name", 0, "PATH", "what both files really are: gives their format and folder"},
    {"tileset", 't', "PATH", "for both sides (default: the tileset.ini nearest to each map)"},
    {"old-tileset", 0, "PATH", "another one for OLD"},
    {0}};

/* git calls with PATH OLD HASH MODE NEW HASH MODE, and for a renamed file NEW-PATH and
 * perhaps a text. */
enum { GIT_OLD = 1, GIT_NEW = 4, GIT_MODE = 2, GIT_OPERANDS = 7, GIT_RENAME_OPERANDS = 9 };

static bool differ;

static bool find_sources(cli *tool, tl_diff_source sources[2])
{
    size_t count = tool->operand_count;
    bool git = count >= GIT_OPERANDS;
    if (count != 2 && !git)
        return tl_bad_call(
            tool->ctx, "there are %zu files or folders; name OLD and NEW, or see --help", count);
    for (size_t side = 0; side < 2; side++) {
        const char *path = tool->operands[!git ? side : side ? GIT_NEW : GIT_OLD];
        sources[side] = (tl_diff_source){
            strcmp(path, "/dev/null") ? path : NULL,
            git ? tool->operands[side && count > GIT_OPERANDS ? GIT_OPERANDS : 0]
                : cli_text(tool, "name"),
            cli_text(tool, !side && cli_text(tool, "old-tileset") ? "old-tileset" : "tileset")};
    }
    return true;
}

static bool draw(cli *tool, const tl_diff *diff, const char *option,
                 bool (*write)(tl_context *, const tl_diff *, tl_output *))
{
    const char *path = cli_text(tool, option);
    if (!path || tl_diff_is_empty(diff))
        return true;
    if (tl_is_stdio(path) && tl_is_stdio(cli_text(tool, "output")))
        return tl_bad_call(tool->ctx, "the report goes to standard output; give --%s or -o a file",
                           option);
    tl_output *out = cli_fit_for_binary(tool, path) ? tl_output_open(tool->ctx, path) : NULL;
    return out && tl_output_close(out, write(tool->ctx, diff, out));
}

/* git stops at any status but 0, and so would not show the files after one that cannot be read. */
static bool excuse(cli *tool)
{
    const tl_message error = tool->ctx->error;
    if (tool->operand_count < GIT_OPERANDS || error.status == TL_NO_MEMORY ||
        error.status == TL_INTERRUPTED)
        return false;
    tool->ctx->error.status = TL_OK;
    tl_warn(tool->ctx, tl_at(error.file, error.line), "%s", error.text);
    return true;
}

/* What git leaves to its driver to say. */
static void put_heading(const cli *tool, bool compared, tl_output *out)
{
    const char *const *given = (const char *const *)tool->operands;
    const char *name = given[tool->operand_count > GIT_OPERANDS ? GIT_OPERANDS : 0];
    const char *modes[] = {given[GIT_OLD + GIT_MODE], given[GIT_NEW + GIT_MODE]};
    bool copied = tool->operand_count == GIT_RENAME_OPERANDS &&
                  strstr(given[GIT_OPERANDS + 1], "\ncopy from ");
    if (strcmp(name, *given) != 0)
        tl_printf(out, "%s: %s from %s\n", name, copied ? "copied" : "renamed", *given);
    if (strcmp(modes[0], modes[1]) != 0 && *modes[0] != '.' && *modes[1] != '.')
        tl_printf(out, "%s: mode %s -> %s\n", name, modes[0], modes[1]);
    if (!compared)
        tl_printf(out, "%s: a version cannot be read; see git diff --no-ext-diff\n", name);
}

static bool run(cli *tool)
{
    static const char *const formats[] = {"text", "json", "markdown", NULL};
    int format = 0;
    tl_diff_source sources[2];
    tl_read_options options = {0};
    if (tool->operand_count == 1 && getenv("GIT_DIFF_PATH_COUNTER")) {
        tl_warn(tool->ctx, tl_in(tool->operands[0]),
                "this file is not merged yet; compare it with HEAD");
        return true;
    }
    if (!cli_choice(tool, "format", formats, &format) || !cli_map_options(tool, &options) ||
        !find_sources(tool, sources))
        return false;
    tl_diff *diff = tl_diff_new(tool->ctx);
    bool compared = diff && tl_diff_paths(tool->ctx, diff, sources[0], sources[1], &options);
    bool ok = (compared || (diff && excuse(tool))) &&
              draw(tool, diff, "picture", tl_diff_picture) &&
              draw(tool, diff, "page", tl_diff_page);
    tl_output *out = ok ? cli_open_output(tool, false) : NULL;
    if (out) {
        if (tool->operand_count >= GIT_OPERANDS && format == TL_DIFF_TEXT)
            put_heading(tool, compared, out);
        if (compared)
            tl_diff_write(diff, (tl_diff_format)format, out);
        differ =
            !tl_diff_is_empty(diff) && tool->operand_count == 2; /* git stops at any status but 0 */
    }
    tl_diff_free(diff);
    return out && cli_close_output(tool, out, true);
}

int main(int argc, char **argv)
{
    static const cli_option *const options[] = {cli_output_options, own_options, cli_read_options,
                                                NULL};
    static const cli_tool tool = {
        .name = "tl-diff",
        .summary = "Compares two maps of any formats, two paintings or two folders, by meaning.\n"
                   "Exits with 0 if they are equal, 1 if they differ, and 2 on trouble.",
        .usage = "OLD NEW [--format text|json|markdown] [--picture FILE.png] [--page FILE.html] "
                 "[options]",
        .examples = "tl-diff before.tmx after.tmx\n"
                    "tl-diff island.tlm final.tlm --picture changes.png\n"
                    "tl-diff release/maps maps --format markdown -o summary.md\n"
                    "git config diff.tileloom.command 'tl-diff --'",
        .options = options,
        .most_operands = GIT_RENAME_OPERANDS,
        .run = run};
    return cli_main(&tool, argc, argv) ? 2 : differ;
}

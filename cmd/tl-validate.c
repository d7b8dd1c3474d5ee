/* tl-validate: whether a game's art is sound and its maps are playable. */
#include "cli.h"
#include <tileloom/validate.h>

static const cli_option options[] = {
    {"baseline", 0, "FILE", "leave out the findings of this earlier JSON report"},
    {"no-map", 0, NULL, "check only the tileset"},
    {"cache", 0, "FILE", "check that this cache belongs to the map"},
    {"atlases", 0, "DIR", "check the baked files in this folder"},
    {"format", 0, "text|json|github|sarif|junit", "the form of the report (default: text)"},
    {"picture", 0, "FILE", "write a PNG of the map with the findings marked"},
    {"error", 0, "RULES", "make these rules errors"},
    {"warn", 0, "RULES", "make these rules warnings"},
    {"ignore", 0, "RULES", "turn these rules off"},
    {"strict", 0, NULL, "let warnings fail too"},
    {"forbid", 0, "TILE,TILE", "keep these two tiles apart"},
    {"waive", 0, "WAIVER", "'RULE [X,Y,W,H] [in MAP]' or 'RULE object NAME'"},
    {"list-rules", 0, NULL, "list the rules with their default severities"},
    {0},
};

typedef struct {
    cli *tool;
    tl_validator *validator;
    tl_read_options reading;
} job;

static bool set_severities(job *j, const char *list, tl_severity severity)
{
    char *rest = tl_pool_copy(j->tool->ctx, &j->tool->pool, list);
    bool ok = rest;
    for (const char *rule; ok && (rule = tl_next_item(&rest, ","));)
        ok = tl_validator_set_severity(j->validator, rule, severity);
    return ok;
}

static bool apply_settings(job *j)
{
    static const char *const severities[] = {"ignore", "warn", "error", NULL};
    const char *name = NULL;
    const char *value = NULL;
    bool ok = true;
    for (size_t at = 0; ok && cli_next_option(j->tool, &at, &name, &value);) {
        int severity = tl_find_word(name, severities);
        if (severity >= 0)
            ok = set_severities(j, value, (tl_severity)severity);
        else if (!strcmp(name, "forbid"))
            ok = tl_validator_forbid(j->validator, value);
        else if (!strcmp(name, "waive"))
            ok = tl_validator_waive(j->validator, value);
    }
    const char *baseline = cli_text(j->tool, "baseline");
    tl_context *ctx = j->tool->ctx;
    return ok && (!baseline || tl_validator_baseline(j->validator, baseline)) &&
           (tl_path_exists(ctx->config) ? tl_validator_configure(j->validator, ctx->config)
                                        : !ctx->absent || ctx->absent(ctx->user, ctx->config));
}

/* A terminal and /dev/null bring no map, nor does a closed input. */
static bool map_is_piped(void)
{
    tl_entry_kind kind = tl_sys_entry(NULL).kind;
    return kind && kind != TL_DEVICE_ENTRY;
}

static tl_map *load_map(tl_context *ctx, void *user, const char *path, tl_shelf *shelf)
{
    tl_read_options reading = ((const job *)user)->reading;
    reading.skip_broken_project = reading.skip_broken_parts = true;
    reading.shelf = shelf;
    reading.level = NULL; /* the other levels are needed for their links */
    reading.worlds = true;
    return tl_map_load(ctx, path, &reading);
}

static tl_map *load_tolerantly(tl_context *ctx, void *user, const char *path, tl_shelf *shelf)
{
    job tolerant = *(const job *)user;
    tolerant.reading.tolerant = true;
    return load_map(ctx, &tolerant, path, shelf);
}

static bool check_all(job *j)
{
    static const char *const standard_input[] = {"-"};
    cli *tool = j->tool;
    int rule = -1;
    if (!cli_choice(tool, "transitions", tl_transition_names(), &rule))
        return false;
    if (cli_text(tool, "no-map") && tool->operand_count)
        return tl_bad_call(tool->ctx,
                           "--no-map checks only the tileset; leave it out, or the maps");
    const bool piped = !tool->operand_count && !cli_text(tool, "no-map") && map_is_piped();
    const tl_transitions transitions = rule > 0 ? TL_CLOCKWISE : TL_MERGED;
    j->reading.drawn_unless_tileset = !cli_text(tool, "tileset");
    const tl_game_files files = {piped ? standard_input : (const char *const *)tool->operands,
                                 tool->operand_count + piped,
                                 load_map,
                                 j,
                                 j->reading.level,
                                 cli_text(tool, "tileset"),
                                 cli_text(tool, "tileset"),
                                 rule < 0 ? NULL : &transitions,
                                 cli_text(tool, "atlases"),
                                 cli_text(tool, "cache"),
                                 cli_text(tool, "picture"),
                                 load_tolerantly};
    return tl_validate_files(j->validator, &files);
}

/* To standard error: the findings if asked for, and on a terminal what was checked. */
static bool print_text(const job *j, bool findings)
{
    tl_output *text = tl_output_memory(j->tool->ctx);
    if (!text)
        return false;
    bool ok = !findings || tl_validator_report(j->validator, TL_REPORT_TEXT, text);
    if (tl_sys_is_terminal(TL_STDERR) && !cli_text(j->tool, "quiet"))
        tl_validator_summary(j->validator, text);
    size_t size = 0;
    const uint8_t *bytes = tl_output_bytes(text, &size);
    if (bytes)
        cli_say_bytes(bytes, size);
    return tl_output_close(text, ok);
}

static bool report(const job *j, tl_report_format format)
{
    cli *tool = j->tool;
    const char *path = cli_text(tool, "output");
    const bool passed = tl_validator_passed(j->validator);
    const bool worth_saying = !passed || !cli_text(tool, "quiet");
    tool->status = !passed;
    if (format == TL_REPORT_TEXT && !path)
        return cli_write_depfile(tool, NULL) && print_text(j, worth_saying);
    tl_output *out = cli_open_output(tool, false);
    /* When the report goes to a file, the log should still say what was found. */
    return out && cli_close_output(tool, out, tl_validator_report(j->validator, format, out)) &&
           print_text(j, worth_saying && !tl_is_stdio(path));
}

static bool run(cli *tool)
{
    int format = TL_REPORT_TEXT;
    job j = {.tool = tool};
    if (!cli_choice(tool, "format", tl_report_format_names(), &format) ||
        !cli_map_options(tool, &j.reading))
        return false;
    if (cli_text(tool, "list-rules")) {
        tl_output *out = cli_open_output(tool, false);
        if (out)
            tl_rules_describe(format == TL_REPORT_JSON, out);
        return out && cli_close_output(tool, out, true);
    }
    if (cli_text(tool, "picture") && tl_is_stdio(cli_text(tool, "picture")))
        return tl_bad_call(tool->ctx, "--picture cannot go to standard output; name a file");
    j.validator = tl_validator_new(tool->ctx, cli_text(tool, "strict"));
    bool ok =
        j.validator && apply_settings(&j) && check_all(&j) && report(&j, (tl_report_format)format);
    tl_validator_free(j.validator);
    return ok;
}

int main(int argc, char **argv)
{
    static const cli_option *const tables[] = {cli_tileset_options,    options,
                                               cli_transition_options, cli_read_options,
                                               cli_output_options,     NULL};
    static const cli_tool tool = {
        .name = "tl-validate",
        .summary = "check that a game's art is sound and its maps are playable",
        .usage = "[MAP...] [-t TILESET] [OPTION...]\n--list-rules",
        .examples = "tl-validate maps/*.tlm -t tileset.ini --strict\n"
                    "tl-validate island.tlm --cache island.tlc --picture findings.png\n"
                    "tl-validate island.tlm --forbid snow,water --format github\n"
                    "tl-validate maps/*.tmx --baseline known.json\n"
                    "tl-terrain painting.png | tl-validate",
        .options = tables,
        .most_operands = SIZE_MAX,
        .run = run};
    return cli_main(&tool, argc, argv);
}

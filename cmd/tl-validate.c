#include "cli.h"
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <tileloom/validate.h>
#include <unistd.h>

static const cli_option options[] = {
    {"cache", 0, "FILE", "check that this cache belongs to the map"},
    {"atlases", 0, "DIR", "check the baked files in this folder"},
    {"format", 0, "text|json|github|sarif|junit", "the form of the report (default: text)"},
    {"picture", 0, "FILE", "write a PNG of the map with the findings marked"},
    {"error", 0, "RULES", "make these rules errors"},
    {"warn", 0, "RULES", "make these rules warnings"},
    {"ignore", 0, "RULES", "turn these rules off"},
    {"strict", 0, NULL, "let warnings fail too"},
    {"forbid", 0, "TILE,TILE", "keep these two tiles apart"},
    {"waive", 0, "WAIVER", "'RULE X,Y,W,H [in MAP]' or 'RULE object NAME'"},
    {"list-rules", 0, NULL, "list the rules with their default severities"},
    {0},
};

typedef struct {
    cli *tool;
    tl_validator *validator;
    tl_read_options reading;
    tl_tileset *shared; /* for the maps that carry no pictures; NULL if it is unreadable */
    bool shared_tried, all_read;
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
    return ok;
}

/* A CI runner may leave a pipe open that nobody writes to, so the wait has to end. */
static bool map_is_piped(tl_context *ctx)
{
    enum { PATIENCE_SECONDS = 3 };
    struct stat info;
    if (fstat(STDIN_FILENO, &info))
        return false;
    if (S_ISREG(info.st_mode))
        return info.st_size > lseek(STDIN_FILENO, 0, SEEK_CUR);
    if (!S_ISFIFO(info.st_mode) && !S_ISSOCK(info.st_mode))
        return false;
    if (!poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, PATIENCE_SECONDS * 1000))
        tl_warn(ctx, tl_in(NULL),
                "nothing came on standard input in %d seconds, so only the tileset is checked; "
                "give - to wait for a map, or < /dev/null not to wait",
                PATIENCE_SECONDS);
    int waiting = 0;
    return !ioctl(STDIN_FILENO, FIONREAD, &waiting) && waiting > 0;
}

/* Leaves `*tileset` NULL if it is unreadable, which is a finding. */
static bool check_tileset(job *j, const tl_map *map, tl_tileset **tileset)
{
    tl_problem_sink sink = tl_validator_sink(j->validator);
    *tileset = cli_load_tileset(j->tool, map, &sink);
    return *tileset ? tl_validate_tileset(j->validator, *tileset, cli_text(j->tool, "atlases"))
                    : tl_validator_take_error(j->validator);
}

static bool check_shared_tileset(job *j)
{
    bool tried = j->shared_tried;
    j->shared_tried = true;
    return tried || check_tileset(j, NULL, &j->shared);
}

static bool check_against(job *j, const tl_map *map, tl_tileset *tileset)
{
    tl_validate_options extras = {.cache = cli_text(j->tool, "cache")};
    const char *picture = cli_text(j->tool, "picture");
    if (!picture || !tileset)
        return tl_validate_map(j->validator, map, tileset, &extras);
    extras.picture = tl_output_open(j->tool->ctx, picture);
    return extras.picture &&
           tl_output_close(extras.picture, tl_validate_map(j->validator, map, tileset, &extras));
}

static bool check_map(job *j, const char *path)
{
    tl_map *map = tl_map_load(j->tool->ctx, path, &j->reading);
    if (!map) {
        j->all_read = false;
        return tl_validator_take_error(j->validator) &&
               (!cli_has_tileset(j->tool, NULL) || check_shared_tileset(j));
    }
    tl_tileset *own = NULL;
    bool ok = map->picture_count && !cli_text(j->tool, "tileset")
                  ? check_tileset(j, map, &own) && check_against(j, map, own)
                  : check_shared_tileset(j) && check_against(j, map, j->shared);
    tl_tileset_free(own);
    tl_map_free(map);
    return ok;
}

static bool check_all(job *j)
{
    cli *tool = j->tool;
    bool needs_one_map = cli_text(tool, "cache") || cli_text(tool, "picture");
    bool piped = !tool->operand_count && map_is_piped(tool->ctx);
    if (needs_one_map && tool->operand_count + piped != 1)
        return tl_bad_call(tool->ctx, "--cache and --picture are about one map; name just one");
    bool ok = true;
    if (!tool->operand_count)
        ok = piped ? check_map(j, "-") : check_shared_tileset(j);
    for (size_t i = 0; ok && i < tool->operand_count; i++)
        ok = check_map(j, tool->operands[i]);
    return ok && (!j->shared || !j->all_read || tl_validate_usage(j->validator, j->shared));
}

static bool print_findings(const job *j)
{
    tl_output *text = tl_output_memory(j->tool->ctx);
    if (!text)
        return false;
    bool ok = tl_validator_report(j->validator, TL_REPORT_TEXT, text);
    size_t size = 0;
    const uint8_t *bytes = tl_output_bytes(text, &size);
    if (bytes)
        fwrite(bytes, 1, size, stderr);
    return tl_output_close(text, ok);
}

static bool report(const job *j, tl_report_format format)
{
    cli *tool = j->tool;
    const char *path = cli_text(tool, "output");
    bool passed = tl_validator_passed(j->validator);
    tool->status = !passed;
    if (format == TL_REPORT_TEXT && !path)
        return cli_write_depfile(tool, NULL) &&
               ((passed && cli_text(tool, "quiet")) || print_findings(j));
    tl_output *out = cli_open_output(tool, false);
    /* When the report goes to a file, the log should still say why the run fails. */
    return out && cli_close_output(tool, out, tl_validator_report(j->validator, format, out)) &&
           (passed || tl_is_stdio(path) || print_findings(j));
}

static bool run(cli *tool)
{
    int format = TL_REPORT_TEXT;
    job j = {.tool = tool, .all_read = true};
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
    tl_tileset_free(j.shared);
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
        .summary = "check that a tileset is sound and its maps are playable",
        .usage = "[MAP...] [-t TILESET] [OPTION...]\n--list-rules",
        .examples = "tl-validate maps/*.tlm -t tileset.ini --strict\n"
                    "tl-validate island.tlm --cache island.tlc --picture findings.png\n"
                    "tl-validate island.tlm --forbid snow,water --format github\n"
                    "tl-terrain painting.png | tl-validate -",
        .options = tables,
        .most_operands = SIZE_MAX,
        .run = run};
    return cli_main(&tool, argc, argv);
}

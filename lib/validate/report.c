/* Findings as text, JSON, GitHub annotations, SARIF and JUnit XML. */
#include "base/intern.h"
#include "base/json_write.h"
#include "validate/validator.h"

typedef struct {
    const tl_validator *validator;
    const tl_finding *findings;
    size_t count;
    tl_output *out;
} report;

const char *const *tl_report_format_names(void)
{
    static const char *const names[] = {"text", "json", "github", "sarif", "junit", NULL};
    return names;
}

static void write_text(const report *r, const tl_finding *finding)
{
    /* A line that starts with "::" is a command to GitHub's runner. */
    const char *colons = strstr(finding->file, "::");
    bool guard = (colons && !tl_path_is_absolute(finding->file)) || !strcmp(finding->file, ":");
    tl_printf(r->out, "%s%s", guard ? "./" : "", finding->file);
    if (finding->line)
        tl_printf(r->out, ":%u", finding->line);
    tl_printf(r->out, ": %s: %s [%s]\n", tl_severity_name(finding->severity), finding->message,
              finding->rule->id);
}

static void put_finding(tl_json_out *list, const tl_finding *finding)
{
    TL_JSON_OBJECT(object, list, NULL, TL_IN_LINE);
    TL_JSON_PUT_NAMED(&object, {"rule", .text = finding->rule->id},
                      {"severity", .text = tl_severity_name(finding->severity)},
                      {"file", .text = finding->file});
    if (*finding->level)
        tl_json_put_text(&object, "level", finding->level);
    if (finding->line)
        tl_json_put_int(&object, "line", finding->line);
    TL_JSON_PUT_NAMED(&object, {"message", .text = finding->message},
                      {"count", (int64_t)finding->count});
    TL_JSON_LIST(cells, &object, "cells", TL_IN_LINE);
    for (size_t i = 0; i < finding->cell_count; i++) {
        const tl_cell *cell = &finding->cells[i];
        TL_JSON_OBJECT(place, &cells, NULL, TL_IN_LINE);
        TL_JSON_PUT_NAMED(&place, {"layer", cell->layer}, {"x", cell->x}, {"y", cell->y});
        if (cell->id)
            tl_json_put_int(&place, "id", cell->id);
    }
}

static void write_json(const report *r)
{
    TL_JSON_FILE(root, r->out, TL_IN_LINE);
    TL_JSON_LIST(list, &root, "findings", TL_ON_LINES);
    for (size_t i = 0; i < r->count; i++)
        put_finding(&list, &r->findings[i]);
}

static void put_percent_encoded(tl_output *out, const char *text, const char *special,
                                bool beyond_ascii)
{
    for (; *text; text++) {
        if (strchr(special, *text) || (beyond_ascii && (uint8_t)*text >= 0x80))
            tl_printf(out, "%%%02X", (uint8_t)*text);
        else
            tl_put(out, text, 1);
    }
}

/* GitHub's log shows only the message, so that names the place again. */
static void write_github(const report *r, const tl_finding *finding)
{
    tl_printf(r->out, "::%s file=", tl_severity_name(finding->severity));
    put_percent_encoded(r->out, finding->file, "%:,", false);
    if (finding->line)
        tl_printf(r->out, ",line=%u", finding->line);
    tl_printf(r->out, ",title=%s::", finding->rule->id);
    put_percent_encoded(r->out, finding->file, "%", false);
    if (finding->line)
        tl_printf(r->out, ":%u", finding->line);
    tl_puts(r->out, ": ");
    put_percent_encoded(r->out, finding->message, "%", false);
    tl_puts(r->out, "\n");
}

/* An object of one member. */
static void put_wrapped(tl_json_out *in, const char *key, const char *inner, const char *text)
{
    TL_JSON_OBJECT(object, in, key, TL_IN_LINE);
    tl_json_put_text(&object, inner, text);
}

/* In SARIF's plain text, brackets make links and braces placeholders. */
static void put_sarif_text(tl_json_out *in, const char *key, const char *text)
{
    char escaped[2 * sizeof(((tl_message *)NULL)->text)];
    char *end = escaped;
    for (; *text; text++) {
        if (strchr("[]\\", *text))
            *end++ = '\\';
        else if (strchr("{}", *text))
            *end++ = *text;
        *end++ = *text;
    }
    *end = '\0';
    put_wrapped(in, key, "text", escaped);
}

static const char *sarif_level(tl_severity severity)
{
    return severity == TL_IGNORED ? "none" : tl_severity_name(severity);
}

static void put_sarif_tool(tl_json_out *run)
{
    TL_JSON_OBJECT(tool, run, "tool", TL_IN_LINE);
    TL_JSON_OBJECT(driver, &tool, "driver", TL_IN_LINE);
    TL_JSON_PUT_NAMED(&driver, {"name", .text = "tl-validate"}, {"version", .text = TL_VERSION});
    TL_JSON_LIST(list, &driver, "rules", TL_ON_LINES);
    for (const tl_rule *rule = tl_rules(); rule->id; rule++) {
        TL_JSON_OBJECT(object, &list, NULL, TL_IN_LINE);
        tl_json_put_text(&object, "id", rule->id);
        put_wrapped(&object, "shortDescription", "text", rule->summary);
        put_wrapped(&object, "fullDescription", "text", tl_phrase("%s.", rule->summary).text);
        put_wrapped(&object, "help", "text", tl_phrase("To fix it, %s.", rule->remedy).text);
        put_wrapped(&object, "defaultConfiguration", "level", sarif_level(rule->severity));
    }
}

static void put_sarif_result(tl_json_out *results, const tl_finding *finding)
{
    TL_JSON_OBJECT(result, results, NULL, TL_IN_LINE);
    TL_JSON_PUT_NAMED(&result, {"ruleId", .text = finding->rule->id},
                      {"level", .text = sarif_level(finding->severity)});
    put_sarif_text(&result, "message", finding->message);
    TL_JSON_LIST(locations, &result, "locations", TL_IN_LINE);
    TL_JSON_OBJECT(location, &locations, NULL, TL_IN_LINE);
    TL_JSON_OBJECT(physical, &location, "physicalLocation", TL_IN_LINE);
    tl_json_out artifact = tl_json_open_object(&physical, "artifactLocation", TL_IN_LINE);
    tl_output *out = tl_json_member(&artifact, "uri");
    tl_puts(out, "\"");
    put_percent_encoded(out, finding->file, " !\"#$%&'()*+,:;<=>?@[\\]^`{|}", true);
    tl_puts(out, "\"");
    tl_json_close(&artifact);
    TL_JSON_OBJECT(region, &physical, "region", TL_IN_LINE);
    tl_json_put_int(&region, "startLine", TL_MAX(finding->line, 1));
}

static void write_sarif(const report *r)
{
    TL_JSON_FILE(root, r->out, TL_IN_LINE);
    TL_JSON_PUT_NAMED(&root, {"$schema", .text = "https://json.schemastore.org/sarif-2.1.0.json"},
                      {"version", .text = "2.1.0"});
    TL_JSON_LIST(runs, &root, "runs", TL_IN_LINE);
    TL_JSON_OBJECT(run, &runs, NULL, TL_ON_LINES);
    put_sarif_tool(&run);
    TL_JSON_LIST(results, &run, "results", TL_ON_LINES);
    for (size_t i = 0; i < r->count; i++)
        put_sarif_result(&results, &r->findings[i]);
}

static void start_test_case(tl_output *out, const char *file, const char *name)
{
    tl_puts(out, "    <testcase classname=\"");
    tl_put_xml_text(out, file);
    tl_puts(out, "\" file=\"");
    tl_put_xml_text(out, file);
    tl_printf(out, "\" name=\"%s", name);
}

/* GitLab drops a test case whose class and name it has seen, so repeats get a number. Of
 * one that passes it shows only the name, so a warning's text is there too. */
static bool write_test_case(const report *r, size_t index, tl_intern *names)
{
    tl_output *out = r->out;
    const tl_finding *finding = &r->findings[index];
    uint64_t key =
        tl_hash(finding->file, strlen(finding->file), (uint64_t)(finding->rule - tl_rules()) << 56);
    uint32_t known = names->count;
    uint32_t number = 0;
    if (!tl_intern_add(r->validator->ctx, names, &key, &number))
        return false;
    start_test_case(out, finding->file, finding->rule->id);
    if (number < known)
        tl_printf(out, " (finding %zu)", index + 1);
    bool fails = tl_finding_fails(r->validator, finding);
    if (fails)
        tl_printf(out, "\"><failure type=\"%s\" message=\"", tl_severity_name(finding->severity));
    else
        tl_puts(out, ": warning: ");
    tl_put_xml_text(out, finding->message);
    tl_puts(out, fails ? "\">" : "\"><system-out>warning: ");
    if (finding->line)
        tl_printf(out, "line %u: ", finding->line);
    tl_put_xml_text(out, finding->message);
    tl_printf(out, "</%s></testcase>\n", fails ? "failure" : "system-out");
    return true;
}

static bool write_junit(const report *r)
{
    const char *const *passed = r->validator->passed.data;
    size_t passed_count = r->validator->passed.size / sizeof *passed;
    size_t failures = 0;
    for (size_t i = 0; i < r->count; i++)
        failures += tl_finding_fails(r->validator, &r->findings[i]);
    tl_printf(r->out,
              "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite "
              "name=\"tl-validate\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"0\" "
              "time=\"0\">\n",
              r->count + passed_count, failures);
    for (size_t i = 0; i < passed_count; i++) {
        start_test_case(r->out, passed[i], "all rules");
        tl_puts(r->out, "\"/>\n");
    }
    TL_OWNED(tl_intern) names = {.key_size = sizeof(uint64_t)};
    bool ok = true;
    for (size_t i = 0; ok && i < r->count; i++)
        ok = write_test_case(r, i, &names);
    tl_puts(r->out, "  </testsuite>\n</testsuites>\n");
    return ok;
}

/* Code hosts know a file only by its path from the top of the repository. */
static bool root_paths(report *r, tl_pool *pool)
{
    tl_context *ctx = r->validator->ctx;
    const tl_finding *given = r->findings;
    tl_finding *rooted = TL_POOL_DUP(ctx, pool, given, r->count);
    for (size_t i = 0; rooted && i < r->count; i++) {
        rooted[i].file = i && !strcmp(given[i].file, given[i - 1].file)
                             ? rooted[i - 1].file
                             : tl_path_in_repository(ctx, pool, given[i].file);
        if (!rooted[i].file)
            return false;
    }
    return (r->findings = rooted) != NULL;
}

bool tl_validator_report(const tl_validator *validator, tl_report_format format, tl_output *out)
{
    report r = {.validator = validator, .out = out};
    r.findings = tl_validator_findings(validator, &r.count);
    TL_OWNED(tl_pool) pool = {0};
    if ((format == TL_REPORT_GITHUB || format == TL_REPORT_SARIF) && !root_paths(&r, &pool))
        return false;
    switch (format) {
    case TL_REPORT_JSON:
        write_json(&r);
        return true;
    case TL_REPORT_SARIF:
        write_sarif(&r);
        return true;
    case TL_REPORT_JUNIT:
        return write_junit(&r);
    default:
        for (size_t i = 0; i < r.count; i++)
            (format == TL_REPORT_GITHUB ? write_github : write_text)(&r, &r.findings[i]);
        return true;
    }
}

void tl_validator_summary(const tl_validator *validator, tl_output *out)
{
    const tl_totals *t = &validator->totals;
    if (!t->maps) {
        tl_puts(out, "checked no map\n");
        return;
    }
    tl_printf(out, "checked %zu map%s, %zu start%s and %zu link%s; solid: ", t->maps,
              TL_PLURAL(t->maps), t->starts, TL_PLURAL(t->starts), t->links, TL_PLURAL(t->links));
    tl_printf(out, "%s%s%s", t->walk ? "the tileset's Walk" : "", t->walk && t->blocked ? ", " : "",
              t->blocked                  ? "blocked cells"
              : t->walk || t->solids.size ? ""
                                          : "nothing");
    for (size_t i = 0; i < TL_ITEMS(t->solids, tl_selector); i++) {
        const tl_selector *rule = &TL_ITEM(t->solids, tl_selector, i);
        tl_hint name = tl_phrase("%s%s", *rule->name ? " " : "", rule->name);
        tl_make_printable(name.text);
        tl_printf(out, "%s%s%s", i || t->walk || t->blocked ? ", " : "",
                  tl_selector_words[rule->sort], name.text);
    }
    if (t->known)
        tl_printf(out, "; %zu known from the baseline", t->known);
    tl_puts(out, "\n");
}

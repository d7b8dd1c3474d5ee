/* Findings as text, JSON, GitHub annotations, SARIF and JUnit XML. */
#include "base/escape.h"
#include "base/intern.h"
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
    bool guard = (colons && *finding->file != '/') || !strcmp(finding->file, ":");
    tl_printf(r->out, "%s%s", guard ? "./" : "", finding->file);
    if (finding->line)
        tl_printf(r->out, ":%u", finding->line);
    tl_printf(r->out, ": %s: %s [%s]\n", tl_severity_name(finding->severity), finding->message,
              finding->rule->id);
}

static void write_json(const report *r, const tl_finding *finding)
{
    tl_output *out = r->out;
    tl_printf(out, "%s\n  {\"rule\": \"%s\", \"severity\": \"%s\", \"file\": ",
              finding == r->findings ? "" : ",", finding->rule->id,
              tl_severity_name(finding->severity));
    tl_put_json_text(out, finding->file);
    if (*finding->level) {
        tl_puts(out, ", \"level\": ");
        tl_put_json_text(out, finding->level);
    }
    if (finding->line)
        tl_printf(out, ", \"line\": %u", finding->line);
    tl_puts(out, ", \"message\": ");
    tl_put_json_text(out, finding->message);
    tl_printf(out, ", \"count\": %zu, \"cells\": [", finding->count);
    for (size_t i = 0; i < finding->cell_count; i++) {
        const tl_cell *cell = &finding->cells[i];
        tl_printf(out, "%s{\"layer\": %u, \"x\": %d, \"y\": %d", i ? ", " : "", cell->layer,
                  cell->x, cell->y);
        if (cell->id)
            tl_printf(out, ", \"id\": %u", cell->id);
        tl_puts(out, "}");
    }
    tl_puts(out, "]}");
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

/* In SARIF's plain text, brackets make links and braces placeholders. */
static void put_sarif_text(tl_output *out, const char *text)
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
    tl_put_json_text(out, escaped);
}

static const char *sarif_level(tl_severity severity)
{
    return severity == TL_IGNORED ? "none" : tl_severity_name(severity);
}

static void start_sarif(tl_output *out)
{
    tl_puts(out, "{\"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\", "
                 "\"version\": \"2.1.0\", \"runs\": [{\n\"tool\": {\"driver\": {\"name\": "
                 "\"tl-validate\", \"version\": \"" TL_VERSION "\", \"rules\": [");
    for (const tl_rule *rule = tl_rules(); rule->id; rule++)
        tl_printf(out,
                  "%s\n  {\"id\": \"%s\", \"shortDescription\": {\"text\": \"%s\"}, "
                  "\"fullDescription\": {\"text\": \"%s.\"}, \"help\": {\"text\": \"To fix it, "
                  "%s.\"}, \"defaultConfiguration\": {\"level\": \"%s\"}}",
                  rule == tl_rules() ? "" : ",", rule->id, rule->summary, rule->summary,
                  rule->remedy, sarif_level(rule->severity));
    tl_puts(out, "\n]}},\n\"results\": [");
}

static void write_sarif(const report *r, const tl_finding *finding)
{
    tl_printf(r->out, "%s\n  {\"ruleId\": \"%s\", \"level\": \"%s\", \"message\": {\"text\": ",
              finding == r->findings ? "" : ",", finding->rule->id, sarif_level(finding->severity));
    put_sarif_text(r->out, finding->message);
    tl_puts(r->out,
            "}, \"locations\": [{\"physicalLocation\": {\"artifactLocation\": {\"uri\": \"");
    put_percent_encoded(r->out, finding->file, " !\"#$%&'()*+,:;<=>?@[\\]^`{|}", true);
    tl_printf(r->out, "\"}, \"region\": {\"startLine\": %u}}}]}", TL_MAX(finding->line, 1));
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
    tl_intern names = {.key_size = sizeof(uint64_t)};
    bool ok = true;
    for (size_t i = 0; ok && i < r->count; i++)
        ok = write_test_case(r, i, &names);
    tl_intern_free(&names);
    tl_puts(r->out, "  </testsuite>\n</testsuites>\n");
    return ok;
}

static void write_each(const report *r, void (*write)(const report *r, const tl_finding *finding))
{
    for (size_t i = 0; i < r->count; i++)
        write(r, &r->findings[i]);
}

bool tl_validator_report(const tl_validator *validator, tl_report_format format, tl_output *out)
{
    report r = {.validator = validator, .out = out};
    r.findings = tl_validator_findings(validator, &r.count);
    switch (format) {
    case TL_REPORT_JSON:
        tl_puts(out, "{\"findings\": [");
        write_each(&r, write_json);
        tl_puts(out, r.count ? "\n]}\n" : "]}\n");
        return true;
    case TL_REPORT_SARIF:
        start_sarif(out);
        write_each(&r, write_sarif);
        tl_puts(out, r.count ? "\n]}]}\n" : "]}]}\n");
        return true;
    case TL_REPORT_JUNIT:
        return write_junit(&r);
    default:
        write_each(&r, format == TL_REPORT_GITHUB ? write_github : write_text);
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
    for (size_t i = 0; i < TL_ITEMS(t->solids, tl_solid_rule); i++) {
        const tl_solid_rule *rule = &TL_ITEM(t->solids, tl_solid_rule, i);
        tl_hint name = tl_phrase("%s%s", *rule->name ? " " : "", rule->name);
        tl_make_printable(name.text);
        tl_printf(out, "%s%s%s", i || t->walk || t->blocked ? ", " : "",
                  tl_solid_source_names[rule->source], name.text);
    }
    if (t->known)
        tl_printf(out, "; %zu known from the baseline", t->known);
    tl_puts(out, "\n");
}

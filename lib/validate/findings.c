/* The validator itself: where findings are gathered. */
#include "validate/validator.h"
#include <stdio.h>

tl_validator tl_validator_for_map(tl_context *ctx, tl_validator *root, tl_settings *settings)
{
    return (tl_validator){ctx,
                          root,
                          settings,
                          .used.key_size = 2 * sizeof(uint32_t),
                          .once.key_size = 2 * sizeof(uint64_t),
                          .lock = TL_FREE_LOCK};
}

tl_validator *tl_validator_new(tl_context *ctx, bool strict)
{
    tl_validator *validator = tl_alloc(ctx, 1, sizeof *validator + sizeof(tl_settings));
    if (!validator)
        return NULL;
    *validator = tl_validator_for_map(ctx, validator, (tl_settings *)(validator + 1));
    validator->strict = strict;
    for (unsigned rule = 0; rule < TL_RULES; rule++)
        validator->settings->severities[rule] = tl_rules()[rule].severity;
    return validator;
}

void tl_validator_clear(tl_validator *validator)
{
    TL_FREE_BUFFERS(&validator->findings, &validator->totals.solids, &validator->passed,
                    &validator->baseline);
    tl_forget_art_usage(validator);
    tl_intern_free(&validator->used);
    tl_intern_free(&validator->once);
    tl_pool_free(&validator->pool);
}

void tl_validator_free(tl_validator *validator)
{
    if (!validator)
        return;
    tl_buffer_free(&validator->settings->forbidden);
    tl_validator_clear(validator);
    free(validator);
}

tl_hint tl_tile_phrase(const tl_tile *tile)
{
    int64_t number = 0;
    if (*tile->name && !tl_parse_int(tile->name, 0, INT32_MAX, &number))
        return tl_phrase("%.80s", tile->name);
    if (tile->layer)
        return tl_phrase("tile %u of layer %u", tile->first_code, tile->layer + 1U);
    return tl_phrase("tile %u", tile->code);
}

/* CI runners obey "##[" and "##vso[" anywhere in a line of their log. */
const char *tl_report_text(tl_context *ctx, tl_pool *pool, const char *text)
{
    char *copy = tl_pool_copy(ctx, pool, text);
    if (!copy)
        return NULL;
    tl_make_printable(copy);
    for (char *at = copy; (at = strstr(at, "##")); at++)
        if (at[2] == '[' || tl_after(at + 2, "vso["))
            at[1] = '?';
    return copy;
}

static bool keep_finding(tl_validator *validator, tl_finding finding)
{
    tl_context *ctx = validator->ctx;
    return (finding.cells =
                TL_POOL_DUP(ctx, &validator->pool, finding.cells, finding.cell_count)) &&
           (finding.file = tl_report_text(ctx, &validator->pool, finding.file)) &&
           (finding.level = tl_report_text(ctx, &validator->pool, finding.level)) &&
           (finding.message = tl_report_text(ctx, &validator->pool, finding.message)) &&
           tl_buffer_add(ctx, &validator->findings, &finding, sizeof finding);
}

bool tl_store_finding(tl_validator *validator, tl_rule_id rule, tl_finding finding)
{
    if (!tl_rule_on(validator, rule))
        return true;
    if (!finding.cell_count &&
        tl_known_message(tl_find_known(validator, rule, finding.file, finding.level),
                         finding.message)) {
        validator->totals.known++;
        return true;
    }
    finding.rule = &tl_rules()[rule];
    finding.severity = validator->settings->severities[rule];
    if (*finding.level)
        finding.message = tl_pool_printf(validator->ctx, &validator->pool, "level %s: %s",
                                         finding.level, finding.message);
    return finding.message && keep_finding(validator, finding);
}

bool tl_store_message(tl_validator *validator, tl_rule_id rule, const tl_message *message)
{
    const char *file = tl_report_path(validator->ctx, &validator->pool, message->file);
    if (!file)
        return false;
    /* All the tiles that are cut from one sheet share its fault. */
    size_t count = 0;
    const tl_finding *findings = tl_validator_findings(validator, &count);
    while (count-- && !strcmp(findings[count].file, file))
        if (findings[count].line == message->line &&
            !strcmp(findings[count].message, message->text))
            return true;
    return tl_store_finding(
        validator, rule, (tl_finding){.file = file, message->text, message->line, 1, .level = ""});
}

bool tl_add_finding(tl_validator *validator, tl_rule_id rule, tl_place place, const char *format,
                    ...)
{
    tl_message message;
    va_list args;
    va_start(args, format);
    tl_format_message(validator->ctx, &message, TL_INVALID, place, format, args);
    va_end(args);
    size_t used = strlen(message.text);
    snprintf(message.text + used, sizeof message.text - used, "; %s", tl_rules()[rule].remedy);
    return tl_store_message(validator, rule, &message);
}

/* TL_RULES if the input is not to blame. */
static tl_rule_id rule_of(const tl_message *problem)
{
    switch (problem->status) {
    case TL_MISSING_FILE:
        return TL_RULE_MISSING_FILE;
    case TL_WRONG_SIZE:
        return TL_RULE_WRONG_SIZE;
    case TL_DUPLICATE_CODE:
        return TL_RULE_DUPLICATE_CODE;
    case TL_INVALID:
    case TL_LOSSY:
        return TL_RULE_UNREADABLE;
    default:
        return TL_RULES;
    }
}

static bool take_problem(void *user, const tl_message *problem)
{
    return rule_of(problem) != TL_RULES && tl_store_message(user, rule_of(problem), problem);
}

bool tl_store_obstacle(tl_validator *validator, tl_rule_id rule, const tl_message *message)
{
    const size_t known = validator->totals.known;
    if (!tl_store_message(validator, rule, message))
        return false;
    if (tl_rule_on(validator, rule) && validator->totals.known == known)
        return true;
    tl_message unchecked = *message;
    snprintf(unchecked.text, sizeof unchecked.text,
             "checks are left out until this is mended: %.400s", message->text);
    return tl_store_message(validator, TL_RULE_UNCHECKED, &unchecked);
}

bool tl_take_obstacle(tl_validator *validator)
{
    tl_message *error = &validator->ctx->error;
    if (rule_of(error) == TL_RULES || !tl_store_obstacle(validator, rule_of(error), error))
        return false;
    error->status = TL_OK;
    return true;
}

bool tl_has_found(const tl_validator *validator, tl_rule_id rule)
{
    for (size_t i = 0; i < TL_ITEMS(validator->findings, tl_finding); i++)
        if (TL_ITEM(validator->findings, tl_finding, i).rule == &tl_rules()[rule])
            return true;
    return false;
}

tl_problem_sink tl_validator_sink(tl_validator *validator)
{
    return (tl_problem_sink){take_problem, validator};
}

bool tl_validator_take_error(tl_validator *validator)
{
    if (!take_problem(validator, &validator->ctx->error))
        return false;
    validator->ctx->error.status = TL_OK;
    return true;
}

const tl_finding *tl_validator_findings(const tl_validator *validator, size_t *count)
{
    *count = TL_ITEMS(validator->findings, tl_finding);
    return validator->findings.data;
}

void tl_regrade_findings(tl_validator *validator)
{
    tl_finding *findings = validator->findings.data;
    size_t kept = 0;
    for (size_t i = 0; i < validator->findings.size / sizeof *findings; i++) {
        findings[i].severity = validator->settings->severities[findings[i].rule - tl_rules()];
        if (findings[i].severity != TL_IGNORED)
            findings[kept++] = findings[i];
    }
    validator->findings.size = kept * sizeof *findings;
}

bool tl_note_checked(tl_validator *validator, const char *file, size_t size_before)
{
    if (validator->findings.size != size_before)
        return true;
    const char *name = tl_report_path(validator->ctx, &validator->pool, file);
    return name && tl_buffer_add(validator->ctx, &validator->passed, &name, sizeof name);
}

/* Many maps may share a faulty tileset. */
static bool merge_finding(tl_validator *root, const tl_finding *finding)
{
    const uint32_t known = root->once.count;
    uint32_t number = known;
    uint64_t print[2];
    tl_fingerprint((const uint8_t *)finding->message, strlen(finding->message), print);
    print[0] ^= tl_hash(finding->file, strlen(finding->file), finding->line);
    return (finding->cell_count || tl_intern_add(root->ctx, &root->once, print, &number)) &&
           (number < known || keep_finding(root, *finding));
}

static bool merge_totals(tl_validator *root, const tl_totals *own)
{
    tl_totals *all = &root->totals;
    all->maps += own->maps;
    all->starts += own->starts;
    all->links += own->links;
    all->known += own->known;
    all->walk |= own->walk;
    all->blocked |= own->blocked;
    for (size_t i = 0; i < TL_ITEMS(own->solids, tl_selector); i++) {
        const tl_selector *rule = &TL_ITEM(own->solids, tl_selector, i);
        bool listed = false;
        for (size_t k = 0; k < TL_ITEMS(all->solids, tl_selector); k++)
            listed |= !strcmp(TL_ITEM(all->solids, tl_selector, k).name, rule->name) &&
                      TL_ITEM(all->solids, tl_selector, k).sort == rule->sort;
        tl_selector copy = *rule; /* a tileset's settings go with the run */
        if (!listed && !((copy.name = tl_pool_copy(root->ctx, &root->pool, rule->name)) &&
                         tl_buffer_add(root->ctx, &all->solids, &copy, sizeof copy)))
            return false;
    }
    return true;
}

bool tl_validator_merge(tl_validator *root, const tl_validator *own, const char *file,
                        const char *level)
{
    size_t count = 0;
    const tl_finding *findings = tl_validator_findings(own, &count);
    bool ok = merge_totals(root, &own->totals);
    for (const tl_rule *rule = tl_rules(); rule->id; rule++)
        for (size_t i = 0; ok && i < count; i++)
            ok = findings[i].rule != rule || merge_finding(root, &findings[i]);
    if (!ok || count)
        return ok;
    const char *name =
        tl_pool_printf(root->ctx, &root->pool, "%s%s%s", file, *level ? "#" : "", level);
    return name && tl_buffer_add(root->ctx, &root->passed, &name, sizeof name);
}

bool tl_validator_merge_usage(tl_validator *all, const tl_validator *own)
{
    bool ok = true;
    all->map_seen |= own->map_seen;
    for (uint32_t i = 0, number = 0; ok && i < own->used.count; i++)
        ok = tl_intern_add(all->ctx, &all->used, tl_intern_key(&own->used, i), &number);
    return ok;
}

bool tl_validator_take_findings(tl_validator *root, tl_validator *own)
{
    bool ok = true;
    for (size_t i = 0; ok && i < TL_ITEMS(own->findings, tl_finding); i++)
        ok = keep_finding(root, TL_ITEM(own->findings, tl_finding, i));
    for (size_t i = 0; ok && i < TL_ITEMS(own->passed, char *); i++)
        ok = tl_note_checked(root, TL_ITEM(own->passed, char *, i), root->findings.size);
    root->totals.known += own->totals.known;
    own->findings.size = own->passed.size = own->totals.known = 0;
    return ok;
}

bool tl_finding_fails(const tl_validator *validator, const tl_finding *finding)
{
    return validator->strict || finding->severity == TL_ERROR;
}

bool tl_validator_passed(const tl_validator *validator)
{
    size_t count = 0;
    const tl_finding *findings = tl_validator_findings(validator, &count);
    for (size_t i = 0; i < count; i++)
        if (tl_finding_fails(validator, &findings[i]))
            return false;
    return true;
}

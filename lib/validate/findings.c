/* The validator itself: where findings are gathered. */
#include "validate/validator.h"
#include <stdio.h>

tl_validator *tl_validator_new(tl_context *ctx, bool strict)
{
    tl_validator *validator = tl_alloc(ctx, 1, sizeof *validator);
    if (!validator)
        return NULL;
    validator->ctx = ctx;
    validator->strict = strict;
    for (unsigned rule = 0; rule < TL_RULES; rule++)
        validator->severities[rule] = tl_rules()[rule].severity;
    return validator;
}

void tl_validator_free(tl_validator *validator)
{
    if (!validator)
        return;
    tl_buffer_free(&validator->forbidden);
    tl_buffer_free(&validator->findings);
    tl_buffer_free(&validator->passed);
    tl_pool_free(&validator->pool);
    free(validator);
}

tl_hint tl_phrase(const char *format, ...)
{
    tl_hint phrase = {0};
    va_list args;
    va_start(args, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, args);
    va_end(args);
    return phrase;
}

tl_hint tl_tile_phrase(const tl_tile *tile)
{
    int64_t number = 0;
    if (*tile->name && !tl_parse_int(tile->name, 0, TL_CODES, &number))
        return tl_phrase("%.80s", tile->name);
    if (tile->layer)
        return tl_phrase("tile %u of layer %u", tile->first_code, tile->layer + 1U);
    return tl_phrase("tile %u", tile->code);
}

/* CI runners obey "##[" and "##vso[" anywhere in a line of their log. */
static const char *keep_text(tl_validator *validator, const char *text)
{
    char *copy = tl_pool_copy(validator->ctx, &validator->pool, text);
    if (!copy)
        return NULL;
    tl_make_printable(copy);
    for (char *at = copy; (at = strstr(at, "##")); at++)
        if (at[2] == '[' || tl_after(at + 2, "vso["))
            at[1] = '?';
    return copy;
}

bool tl_store_finding(tl_validator *validator, tl_rule_id rule, const tl_message *message,
                      size_t count, const tl_cell *cells, size_t cell_count)
{
    if (!tl_rule_on(validator, rule))
        return true;
    const char *file = keep_text(validator, message->file);
    const char *text = file ? keep_text(validator, message->text) : NULL;
    tl_cell *copy =
        text ? tl_pool_alloc(validator->ctx, &validator->pool, cell_count, sizeof *copy) : NULL;
    if (!copy)
        return false;
    if (cell_count)
        memcpy(copy, cells, cell_count * sizeof *copy);
    tl_finding finding = {.rule = &tl_rules()[rule],
                          .severity = validator->severities[rule],
                          .file = file,
                          .message = text,
                          .line = message->line,
                          .count = count,
                          .cells = copy,
                          .cell_count = cell_count};
    return tl_buffer_add(validator->ctx, &validator->findings, &finding, sizeof finding);
}

bool tl_add_finding(tl_validator *validator, tl_rule_id rule, tl_place place, const char *format,
                    ...)
{
    tl_message message;
    va_list args;
    va_start(args, format);
    tl_format_message(&message, TL_INVALID, place, format, args);
    va_end(args);
    size_t used = strlen(message.text);
    snprintf(message.text + used, sizeof message.text - used, "; %s", tl_rules()[rule].remedy);
    return tl_store_finding(validator, rule, &message, 1, NULL, 0);
}

/* All the tiles that are cut from one sheet share its fault. */
static bool already_found(const tl_validator *validator, const tl_message *problem)
{
    size_t count = 0;
    const tl_finding *findings = tl_validator_findings(validator, &count);
    while (count-- && !strcmp(findings[count].file, problem->file))
        if (findings[count].line == problem->line &&
            !strcmp(findings[count].message, problem->text))
            return true;
    return false;
}

static bool take_problem(void *user, const tl_message *problem)
{
    if (already_found(user, problem))
        return true;
    switch (problem->status) {
    case TL_MISSING_FILE:
        return tl_store_finding(user, TL_RULE_MISSING_FILE, problem, 1, NULL, 0);
    case TL_WRONG_SIZE:
        return tl_store_finding(user, TL_RULE_WRONG_SIZE, problem, 1, NULL, 0);
    case TL_DUPLICATE_CODE:
        return tl_store_finding(user, TL_RULE_DUPLICATE_CODE, problem, 1, NULL, 0);
    case TL_INVALID:
    case TL_LOSSY:
        return tl_store_finding(user, TL_RULE_UNREADABLE, problem, 1, NULL, 0);
    default:
        return false;
    }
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
        findings[i].severity = validator->severities[findings[i].rule - tl_rules()];
        if (findings[i].severity != TL_IGNORED)
            findings[kept++] = findings[i];
    }
    validator->findings.size = kept * sizeof *findings;
}

bool tl_note_checked(tl_validator *validator, const char *file, size_t size_before)
{
    if (validator->findings.size != size_before)
        return true;
    const char *name = keep_text(validator, file);
    return name && tl_buffer_add(validator->ctx, &validator->passed, &name, sizeof name);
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

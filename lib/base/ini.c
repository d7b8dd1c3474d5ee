#include "base/ini.h"
#include "base/input.h"

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    tl_place place;
    tl_ini_section **next_section;
    tl_ini_entry **next_entry; /* NULL before the first section */
} parser;

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

char *tl_ini_unquote(char *text)
{
    size_t length = strlen(text);
    if (length < 2 || !is_quote(text[0]) || strchr(text + 1, text[0]) != text + length - 1)
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

static void cut_comment(char *line)
{
    for (char *at = line + 1; *at; at++) {
        bool after_blank = at[-1] == ' ' || at[-1] == '\t';
        char *closing =
            is_quote(*at) && (after_blank || at[-1] == '=') ? strchr(at + 1, *at) : NULL;
        if (closing) {
            at = closing;
        } else if (*at == ';' && (after_blank || (*line == '[' && at[-1] == ']'))) {
            *at = '\0';
            return;
        }
    }
}

/* Text pasted from a web page or a word processor brings no-break spaces with it. */
static void plain_spaces(char *line)
{
    for (const char *from = line; (*line = *from++); line++) {
        if (*line == '\xC2' && *from == '\xA0') {
            *line = ' ';
            from++;
        }
    }
}

static bool parse_section(parser *p, char *line)
{
    size_t length = strlen(line);
    if (line[length - 1] != ']')
        return tl_fail(p->ctx, p->place, "this section's name is not closed; end the line with ]");
    line[length - 1] = '\0';
    char *rest = tl_trim(line + 1);
    tl_ini_section *section = tl_pool_alloc(p->ctx, p->pool, 1, sizeof *section);
    if (!section)
        return false;
    section->kind = tl_next_item(&rest, " \t");
    section->label = rest ? tl_ini_unquote(tl_trim(rest)) : "";
    section->place = p->place;
    *p->next_section = section;
    p->next_section = &section->next;
    p->next_entry = &section->entries;
    return true;
}

static bool parse_entry(parser *p, char *line)
{
    if (!strchr(line, '=') || *line == '=')
        return tl_fail(p->ctx, p->place,
                       "cannot read \"%.60s\"; write Key = value, or start a comment with ;", line);
    if (!p->next_entry)
        return tl_fail(p->ctx, p->place,
                       "\"%.60s\" is in no section; put a [Section] line above it", line);
    tl_ini_entry *entry = tl_pool_alloc(p->ctx, p->pool, 1, sizeof *entry);
    if (!entry)
        return false;
    entry->key = tl_next_item(&line, "=");
    entry->raw = tl_trim(line);
    entry->place = p->place;
    char *value = tl_pool_copy(p->ctx, p->pool, entry->raw);
    if (!value)
        return false;
    entry->value = tl_ini_unquote(value);
    *p->next_entry = entry;
    p->next_entry = &entry->next;
    return true;
}

static bool parse_lines(parser *p, tl_lines *lines)
{
    while (tl_next_line(lines)) {
        p->place.line = lines->number;
        char *line =
            tl_pool_text(p->ctx, p->pool, lines->start, (size_t)(lines->stop - lines->start));
        if (!line)
            return false;
        plain_spaces(line);
        line = tl_trim(line);
        if (!*line || *line == ';' || *line == '#')
            continue;
        cut_comment(line);
        line = tl_trim(line);
        if (!(*line == '[' ? parse_section(p, line) : parse_entry(p, line)))
            return false;
    }
    return true;
}

bool tl_ini_read(tl_context *ctx, tl_pool *pool, const char *path, tl_ini_section **sections)
{
    *sections = NULL;
    const char *name = tl_pool_copy(ctx, pool, tl_input_name(path));
    tl_input input;
    if (!name || !tl_input_open(ctx, path, &input))
        return false;
    parser p = {ctx, pool, tl_in(name), sections, NULL};
    tl_lines lines;
    bool ok = tl_input_text(ctx, &input, &lines) && parse_lines(&p, &lines);
    tl_input_close(&input);
    return ok;
}

int tl_ini_kind(tl_context *ctx, const tl_ini_section *section, const char *const *kinds)
{
    int kind = tl_find_word(section->kind, kinds);
    if (kind < 0)
        tl_warn(ctx, section->place, "unknown section [%s] is ignored; %s", section->kind,
                tl_suggest(section->kind, kinds).text);
    return kind;
}

bool tl_ini_collect(tl_context *ctx, const tl_ini_section *section, const char *const *keys,
                    const char *repeatable, const tl_ini_entry **found)
{
    for (const tl_ini_entry *entry = section->entries; entry; entry = entry->next) {
        int key = tl_find_word(entry->key, keys);
        if (key < 0)
            tl_warn(ctx, entry->place, "unknown key %s is ignored; %s", entry->key,
                    tl_suggest(entry->key, keys).text);
        else if (!found[key])
            found[key] = entry;
        else if (strcmp(found[key]->value, entry->value) != 0 &&
                 !(repeatable && tl_same_word(repeatable, entry->key)))
            return tl_fail(ctx, entry->place, "%s is \"%s\" here but \"%s\" on line %u; keep one",
                           keys[key], entry->value, found[key]->value, found[key]->place.line);
    }
    return true;
}

bool tl_ini_int(tl_context *ctx, const tl_ini_entry *entry, int32_t least, int32_t most,
                int32_t *value)
{
    int64_t number = 0;
    if (!entry)
        return true;
    if (!tl_parse_int(entry->value, least, most, &number))
        return tl_fail(ctx, entry->place, "%s is \"%s\"; give a whole number from %d to %d%s",
                       entry->key, entry->value, least, most,
                       strchr(entry->value, '#') ? ", and start a comment after it with ;" : "");
    *value = (int32_t)number;
    return true;
}

bool tl_ini_choice(tl_context *ctx, const tl_ini_entry *entry, const char *const *words, int *value)
{
    if (!entry)
        return true;
    int found = tl_find_word(entry->value, words);
    if (found < 0)
        return tl_fail(ctx, entry->place, "%s cannot be \"%s\"; %s", entry->key, entry->value,
                       tl_suggest(entry->value, words).text);
    *value = found;
    return true;
}

bool tl_ini_bool(tl_context *ctx, const tl_ini_entry *entry, bool *value)
{
    static const char *const words[] = {"no", "yes", "0", "1", "false", "true", "off", "on", NULL};
    int found = *value;
    if (!tl_ini_choice(ctx, entry, words, &found))
        return false;
    *value = found % 2;
    return true;
}

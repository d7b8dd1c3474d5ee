/* Parsing INI files, and reading their values. */
#include "base/ini.h"
#include "base/input.h"
#include <stdio.h>
#include <strings.h>

enum { MOST_NAMED = 256 };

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

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* Colours and names hold # too, so within a value it must stand alone to start a comment. */
static void cut_comment(char *line)
{
    const char *equals = *line == '[' ? NULL : strchr(line, '=');
    const char *value = equals ? equals + 1 + strspn(equals + 1, " \t") : NULL;
    char last = *line; /* that is no blank */
    for (char *at = line + 1; *at; at++) {
        bool after_blank = is_blank(at[-1]);
        bool after_section = *line == '[' && last == ']';
        bool lone_hash = *at == '#' && value && at > value && after_blank &&
                         (!at[1] || at[1] == '#' || is_blank(at[1]));
        char *closing =
            is_quote(*at) && (after_blank || at[-1] == '=') ? strchr(at + 1, *at) : NULL;
        if (closing) {
            at = closing;
        } else if (lone_hash || (*at == ';' && after_blank) ||
                   (after_section && strchr(";#", *at))) {
            *at = '\0';
            return;
        }
        if (!is_blank(*at))
            last = *at;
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
    char *label = tl_pool_copy(p->ctx, p->pool, entry->key + strcspn(entry->key, " \t"));
    if (!value || !label)
        return false;
    entry->value = tl_ini_unquote(value);
    entry->label = tl_ini_unquote(tl_trim(label));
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
    TL_OWNED(tl_input) input = {0};
    if (!name || !tl_input_open(ctx, path, &input))
        return false;
    parser p = {ctx, pool, tl_in(name), sections, NULL};
    tl_lines lines;
    return tl_input_text(ctx, &input, &lines) && parse_lines(&p, &lines);
}

/* Walkable is far from Walk in edits, but near in meaning. */
static tl_hint suggest(const char *word, const char *const *list)
{
    tl_hint hint = tl_suggest(word, list);
    for (; !hint.near && *list; list++) {
        size_t shared = TL_MIN(strlen(word), strcspn(*list, " "));
        if (shared >= 4 && !strncasecmp(word, *list, shared)) {
            snprintf(hint.text, sizeof hint.text, "did you mean %s?", *list);
            hint.near = true;
        }
    }
    return hint;
}

int tl_ini_kind(tl_context *ctx, const tl_ini_section *section, const char *const *kinds)
{
    int kind = tl_find_word(section->kind, kinds);
    if (kind < 0) {
        tl_set_error(ctx, TL_INVALID, section->place, "unknown section [%s]; %s", section->kind,
                     suggest(section->kind, kinds).text);
        tl_add_detail(ctx, "  To have it ignored, put ; before each of its lines.");
    }
    return kind;
}

bool tl_ini_unknown_key(tl_context *ctx, const tl_ini_entry *entry, const char *const *keys,
                        const char *otherwise)
{
    tl_hint hint = suggest(entry->key, keys);
    tl_set_error(ctx, TL_INVALID, entry->place, "unknown key %s; %s", entry->key,
                 hint.near || !otherwise ? hint.text : otherwise);
    if (tl_find_word(TL_INI_PROPERTY, keys) >= 0 && !tl_same_word(entry->key, "Property"))
        tl_add_detail(ctx, "  If it is your own data, write: Property %.60s = %.60s", entry->key,
                      entry->raw);
    else
        tl_add_detail(ctx, "  To have it ignored, put ; before it.");
    return false;
}

static bool has_key(const tl_ini_entry *entry, const char *key)
{
    const char *blank = strchr(key, ' ');
    if (!blank)
        return tl_same_word(entry->key, key);
    size_t length = (size_t)(blank - key);
    return !strncasecmp(entry->key, key, length) && is_blank(entry->key[length]) && *entry->label;
}

const tl_ini_entry *tl_ini_next(const tl_ini_entry *entry, const char *key)
{
    do
        entry = entry->next;
    while (entry && !has_key(entry, key));
    return entry;
}

static bool check_same(tl_context *ctx, const tl_ini_entry *earlier, const tl_ini_entry *entry)
{
    return !strcmp(earlier->value, entry->value) ||
           tl_fail(ctx, entry->place, "%s is \"%s\" here but \"%s\" on line %u; keep one",
                   entry->key, entry->value, earlier->value, earlier->place.line);
}

static bool check_named(tl_context *ctx, const tl_ini_entry *earlier, const tl_ini_entry *entry,
                        const char *key)
{
    for (unsigned count = 1; earlier && earlier != entry; earlier = tl_ini_next(earlier, key)) {
        if (++count > MOST_NAMED)
            return tl_fail(ctx, entry->place, "a section has at most %d lines of %s; drop this one",
                           MOST_NAMED, key);
        if (!strcmp(earlier->label, entry->label) && !check_same(ctx, earlier, entry))
            return false;
    }
    return true;
}

bool tl_ini_collect(tl_context *ctx, const tl_ini_section *section, const char *const *keys,
                    const char *repeatable, const tl_ini_entry **found)
{
    bool ok = true;
    for (const tl_ini_entry *entry = section->entries; entry; entry = entry->next) {
        size_t key = 0;
        while (keys[key] && !has_key(entry, keys[key]))
            key++;
        if (!keys[key])
            ok = ok && tl_ini_unknown_key(ctx, entry, keys, NULL);
        else if (!found[key])
            found[key] = entry;
        else if (strchr(keys[key], ' '))
            ok = ok && check_named(ctx, found[key], entry, keys[key]);
        else if (!repeatable || !strstr(repeatable, keys[key]))
            ok = ok && check_same(ctx, found[key], entry);
    }
    return ok;
}

bool tl_ini_wide_int(tl_context *ctx, const tl_ini_entry *entry, int64_t least, int64_t most,
                     int64_t *value)
{
    if (!entry)
        return true;
    const char *rest = entry->value;
    int64_t number = 0;
    if (!tl_scan_int(&rest, least, most, &number) || (*rest && *rest != '#'))
        return tl_fail(ctx, entry->place, "%s is \"%s\"; give a whole number from %lld to %lld",
                       entry->key, entry->value, (long long)least, (long long)most);
    *value = number;
    return true;
}

bool tl_ini_int(tl_context *ctx, const tl_ini_entry *entry, int32_t least, int32_t most,
                int32_t *value)
{
    int64_t number = *value;
    bool ok = tl_ini_wide_int(ctx, entry, least, most, &number);
    *value = (int32_t)number;
    return ok;
}

bool tl_ini_choice(tl_context *ctx, const tl_ini_entry *entry, const char *const *words, int *value)
{
    if (!entry)
        return true;
    int found = tl_find_word(entry->value, words);
    if (found < 0)
        return tl_fail(ctx, entry->place, "%s cannot be \"%s\"; %s", entry->key, entry->value,
                       strchr(entry->value, '#') ? "put blanks around the # of a comment"
                                                 : tl_suggest(entry->value, words).text);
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

char *tl_ini_next_name(char **list)
{
    char *item = *list;
    char *at = item;
    for (; at && *at && *at != ','; at++)
        if (*at == '"' && strchr(at + 1, '"'))
            at = strchr(at + 1, '"');
    *list = at && *at && at[1] ? at + 1 : NULL;
    if (at)
        *at = '\0';
    return item ? tl_trim(item) : NULL;
}

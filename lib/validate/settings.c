/* Severities, forbidden pairs and waivers, from the caller and from [Validate]. */
#include "base/ini.h"
#include "validate/validator.h"

/* What is wrong in the caller's own settings is a wrong call, not a wrong input. */
static bool blame_caller(tl_context *ctx)
{
    if (ctx->error.status == TL_INVALID)
        ctx->error.status = TL_BAD_CALL;
    return false;
}

bool tl_validator_set_severity(tl_validator *validator, const char *rule, tl_severity severity)
{
    tl_rule_id id = TL_RULES;
    if (!tl_find_rule(validator->ctx, tl_in(NULL), rule, &id))
        return blame_caller(validator->ctx);
    validator->severities[id] = severity;
    validator->set_by_caller[id] = true;
    return true;
}

static bool add_forbidden(tl_validator *validator, tl_place place, const char *text)
{
    tl_context *ctx = validator->ctx;
    char *rest = tl_pool_copy(ctx, &validator->pool, text);
    if (!rest)
        return false;
    char *first = tl_next_item(&rest, ",");
    char *second = tl_next_item(&rest, ",");
    if (!*first || !second || !*second || rest)
        return tl_fail(ctx, place, "cannot forbid \"%.80s\"; name two tiles, as in lava, water",
                       text);
    tl_forbidden pair = {{tl_ini_unquote(first), tl_ini_unquote(second)}, place};
    return tl_buffer_add(ctx, &validator->forbidden, &pair, sizeof pair);
}

bool tl_validator_forbid(tl_validator *validator, const char *pair)
{
    return add_forbidden(validator, tl_in(NULL), pair) || blame_caller(validator->ctx);
}

/* The text after a word and the blanks that follow it; NULL if it starts otherwise. */
static char *after_word(char *text, const char *word)
{
    const char *rest = tl_after(text, word);
    return rest && (*rest == ' ' || *rest == '\t') ? tl_trim(text + strlen(word)) : NULL;
}

/* Reads "object NAME" or a rectangle, and gives what follows; NULL if it is neither. */
static char *parse_waived(char *text, tl_waiver *waiver)
{
    char *name = after_word(text, "object");
    if (!name) {
        const char *rest = text;
        return tl_scan_rect(&rest, &waiver->rect) ? text + (rest - text) : NULL;
    }
    char *closing = *name == '"' || *name == '\'' ? strchr(name + 1, *name) : NULL;
    waiver->object = closing ? name + 1 : name;
    if (!closing)
        return name + strlen(name);
    *closing = '\0';
    return tl_trim(closing + 1);
}

static bool add_waiver(tl_validator *validator, tl_place place, const char *text)
{
    tl_context *ctx = validator->ctx;
    tl_waiver *waiver = tl_pool_alloc(ctx, &validator->pool, 1, sizeof *waiver);
    char *rest = waiver ? tl_pool_copy(ctx, &validator->pool, text) : NULL;
    if (!rest)
        return false;
    rest = tl_trim(rest);
    if (!tl_find_rule(ctx, place, tl_next_item(&rest, " \t"), &waiver->rule))
        return false;
    rest = rest ? parse_waived(tl_trim(rest), waiver) : NULL;
    char *map = rest ? after_word(rest, "in") : NULL;
    if (!rest || (*rest && !map))
        return tl_fail(ctx, place,
                       "cannot read the waiver \"%.80s\"; write RULE X,Y,W,H [in MAP] or "
                       "RULE object NAME",
                       text);
    if (map) {
        map = tl_ini_unquote(map);
        bool bare = !strpbrk(map, "/\\");
        waiver->map = bare ? map : tl_path_beside(ctx, &validator->pool, place.file, map);
        if (!waiver->map)
            return false;
    }
    waiver->next = validator->waivers;
    validator->waivers = waiver;
    return true;
}

bool tl_validator_waive(tl_validator *validator, const char *waiver)
{
    return add_waiver(validator, tl_in(NULL), waiver) || blame_caller(validator->ctx);
}

static bool read_severity(tl_validator *validator, const tl_ini_entry *entry, tl_rule_id rule,
                          const tl_ini_entry **earlier)
{
    static const char *const words[] = {"ignore", "warn", "error", "off", "warning", NULL};
    int word = 0;
    if (*earlier && !tl_same_word((*earlier)->value, entry->value))
        return tl_fail(validator->ctx, entry->place,
                       "%s is \"%s\" here but \"%s\" on line %u; keep one", entry->key,
                       entry->value, (*earlier)->value, (*earlier)->place.line);
    if (!tl_ini_choice(validator->ctx, entry, words, &word))
        return false;
    *earlier = entry;
    if (!validator->set_by_caller[rule])
        validator->severities[rule] = (tl_severity)(word % 3);
    return true;
}

static bool read_entry(tl_validator *validator, const tl_ini_entry *entry,
                       const tl_ini_entry *earlier[TL_RULES])
{
    const char *keys[2 + TL_RULES + 1] = {"Forbid", "Waive"};
    tl_list_rule_ids(keys + 2);
    int key = tl_find_word(entry->key, keys);
    if (key == 0)
        return add_forbidden(validator, entry->place, entry->value);
    if (key == 1)
        return add_waiver(validator, entry->place, entry->value);
    if (key > 1)
        return read_severity(validator, entry, (tl_rule_id)(key - 2), &earlier[key - 2]);
    return tl_ini_unknown_key(validator->ctx, entry, keys,
                              "use Forbid, Waive or a rule of --list-rules");
}

static bool read_sections(tl_validator *validator, const char *path)
{
    tl_ini_section *sections = NULL;
    if (!tl_ini_read(validator->ctx, &validator->pool, path, &sections))
        return tl_validator_take_error(validator);
    const tl_ini_entry *earlier[TL_RULES] = {0};
    for (const tl_ini_section *section = sections; section; section = section->next) {
        if (tl_find_word(section->kind, tl_tileset_section_kinds()) != TL_SECTION_VALIDATE)
            continue;
        for (const tl_ini_entry *entry = section->entries; entry; entry = entry->next)
            if (!read_entry(validator, entry, earlier) && !tl_validator_take_error(validator))
                return false;
    }
    return true;
}

const tl_tile *tl_forbidden_tile(const tl_tileset *tileset, const char *name)
{
    int64_t code = 0;
    return tl_parse_int(name, 0, TL_CODES - 1, &code) ? tileset->tiles[0][code]
                                                      : tl_tileset_find(tileset, name);
}

static bool check_names(tl_validator *validator, const tl_tileset *tileset,
                        const tl_forbidden *pair)
{
    for (unsigned i = 0; i < 2; i++)
        if (!tl_forbidden_tile(tileset, pair->names[i]))
            return tl_fail_as(validator->ctx, pair->place.file ? TL_INVALID : TL_BAD_CALL,
                              pair->place,
                              "cannot forbid \"%.80s\", which is no tile of %s; give a tile's name "
                              "or a ground code",
                              pair->names[i], tileset->path);
    return true;
}

bool tl_read_settings(tl_validator *validator, const tl_tileset *tileset)
{
    if (tileset->ini_path && !read_sections(validator, tileset->ini_path))
        return false;
    const tl_forbidden *pairs = validator->forbidden.data;
    for (size_t i = 0; i < validator->forbidden.size / sizeof *pairs; i++) {
        bool of_another_tileset = pairs[i].place.file && !tileset->ini_path;
        if (!of_another_tileset && !check_names(validator, tileset, &pairs[i]) &&
            !tl_validator_take_error(validator))
            return false;
    }
    tl_regrade_findings(validator);
    return true;
}

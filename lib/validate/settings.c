/* Settings, from the caller and from the sections [Validate] and [Object]. */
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
    validator->settings->severities[id] = severity;
    validator->settings->authors[id] = TL_BY_CALLER;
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
    tl_forbidden pair = {{tl_ini_unquote(first), tl_ini_unquote(second)},
                         place,
                         tl_pool_alloc(ctx, &validator->pool, 1, sizeof *pair.known)};
    return pair.known && tl_buffer_add(ctx, &validator->settings->forbidden, &pair, sizeof pair);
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

/* Reads "object NAME", a rectangle, or nothing before "in", and gives what follows; or NULL. */
static char *parse_waived(char *text, tl_waiver *waiver)
{
    waiver->whole = after_word(text, "in");
    if (waiver->whole)
        return text;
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
        return tl_fail(
            ctx, place,
            "cannot read the waiver \"%.80s\"; write RULE X,Y,W,H [in MAP], RULE in MAP or "
            "RULE object NAME",
            text);
    if (map) {
        map = tl_ini_unquote(map);
        bool bare = !strpbrk(map, "/\\");
        waiver->map = bare ? map : tl_path_beside(ctx, &validator->pool, place.file, map);
        if (!waiver->map)
            return false;
    }
    waiver->next = validator->settings->waivers;
    validator->settings->waivers = waiver;
    return true;
}

bool tl_validator_waive(tl_validator *validator, const char *waiver)
{
    return add_waiver(validator, tl_in(NULL), waiver) || blame_caller(validator->ctx);
}

static bool has_room(tl_validator *validator, const tl_ini_entry *entry, size_t count)
{
    return count < TL_MAX_SETTINGS ||
           tl_fail(validator->ctx, entry->place, "%s has more than the limit of %d; leave some out",
                   entry->key, TL_MAX_SETTINGS);
}

static bool add_name(tl_validator *validator, const tl_ini_entry *entry, const char **list,
                     char *item)
{
    size_t count = 0;
    while (list[count])
        count++;
    if (!*item)
        return tl_fail(validator->ctx, entry->place,
                       "%s has an empty name; give names with commas between them", entry->key);
    if (!has_room(validator, entry, count))
        return false;
    list[count] = tl_ini_unquote(item);
    return list != validator->settings->starts ||
           tl_add_mention(validator, (tl_mention){TL_START_KIND, list[count], entry->place});
}

static bool add_link(tl_validator *validator, const tl_ini_entry *entry, char *rest)
{
    tl_settings *settings = validator->settings;
    tl_link_rule link = {tl_ini_unquote(tl_next_item(&rest, ":"))};
    bool sound = *link.kind && rest;
    for (char *item;
         sound && link.count < TL_COUNT(link.properties) && (item = tl_ini_next_name(&rest));)
        sound = *(link.properties[link.count++] = tl_ini_unquote(item));
    if (!sound || rest)
        return tl_fail(validator->ctx, entry->place,
                       "cannot read Link = %.80s; write KIND: MAP, X, Y or KIND: MAP, OBJECT or "
                       "KIND: MAP, with the names of properties",
                       entry->raw);
    if (!has_room(validator, entry, settings->link_count))
        return false;
    settings->links[settings->link_count++] = link;
    return tl_add_mention(validator, (tl_mention){TL_LINK_KIND, link.kind, entry->place});
}

static bool add_solids(tl_validator *validator, const tl_ini_entry *entry)
{
    tl_solid_rules *rules = &validator->settings->solids;
    size_t i = rules->count;
    bool ok = tl_add_solid_rules(validator->ctx, &validator->pool, entry, rules);
    for (; ok && i < rules->count; i++)
        ok = tl_add_mention(validator, (tl_mention){TL_SOLID_NAME, rules->items[i].name,
                                                    entry->place, rules->items[i].sort});
    return ok;
}

typedef struct {
    tl_validator *validator;
    tl_author author;
    const tl_ini_entry *severities[TL_RULES]; /* so far */
} reading;

static bool read_severity(reading *r, const tl_ini_entry *entry, tl_rule_id rule)
{
    static const char *const words[] = {"ignore", "warn", "error", "off", "warning", NULL};
    tl_settings *settings = r->validator->settings;
    const tl_ini_entry *earlier = r->severities[rule];
    int word = 0;
    if (earlier && !tl_same_word(earlier->value, entry->value))
        return tl_fail(r->validator->ctx, entry->place,
                       "%s is \"%s\" here but \"%s\" on line %u; keep one", entry->key,
                       entry->value, earlier->value, earlier->place.line);
    if (!tl_ini_choice(r->validator->ctx, entry, words, &word))
        return false;
    r->severities[rule] = entry;
    if (settings->authors[rule] <= r->author) {
        settings->severities[rule] = (tl_severity)(word % 3);
        settings->authors[rule] = r->author;
    }
    return true;
}

static bool read_entry(reading *r, const tl_ini_entry *entry)
{
    enum { FORBID, WAIVE, LINK, SOLID, START, LAYERS, RULE };
    const char *keys[RULE + TL_RULES + 1] = {"Forbid", "Waive", "Link", "Solid", "Start", "Layers"};
    tl_validator *validator = r->validator;
    tl_list_rule_ids(keys + RULE);
    int key = tl_find_word(entry->key, keys);
    if (key < 0)
        return tl_ini_unknown_key(validator->ctx, entry, keys,
                                  "use Solid, Start, Link, Layers, Forbid, Waive or a rule of "
                                  "tl_rules_describe");
    if (key >= RULE)
        return read_severity(r, entry, (tl_rule_id)(key - RULE));
    if (key <= WAIVE)
        return (key == FORBID ? add_forbidden : add_waiver)(validator, entry->place, entry->value);
    if (key == SOLID)
        return add_solids(validator, entry);
    char *rest = tl_pool_copy(validator->ctx, &validator->pool, entry->value);
    if (!rest || key == LINK)
        return rest && add_link(validator, entry, rest);
    const char **list = key == START ? validator->settings->starts : validator->settings->layers;
    for (char *item; (item = tl_ini_next_name(&rest));)
        if (!add_name(validator, entry, list, item))
            return false;
    return true;
}

/* If the name of a required property is mistyped, its lack is found. */
static bool add_demand(tl_validator *validator, tl_schema *schema, const tl_ini_entry *entry)
{
    if (!tl_schema_add(validator->ctx, &validator->pool, schema, entry))
        return false;
    const tl_demand *demand = &schema->demands[schema->count - 1];
    return demand->required ||
           tl_add_mention(validator, (tl_mention){TL_PROPERTY_NAME, demand->name, entry->place,
                                                  .schema = schema});
}

static bool read_section(reading *r, const tl_ini_section *section)
{
    tl_validator *validator = r->validator;
    tl_context *ctx = validator->ctx;
    if (r->author == TL_BY_TILESET && tl_find_word(section->kind, tl_config_sections) < 0)
        return true;
    if (tl_same_word(section->kind, "Godot")) /* the writer of scenes judges it */
        return true;
    int kind = tl_ini_kind(ctx, section, tl_config_sections);
    tl_schema *schema =
        kind == 1 ? tl_schema_start(ctx, &validator->pool, section, &validator->settings->schemas)
                  : NULL;
    if (kind && !schema)
        return tl_take_obstacle(validator);
    if (schema &&
        !tl_add_mention(validator, (tl_mention){TL_SECTION_KIND, schema->name, section->place}))
        return false;
    for (const tl_ini_entry *entry = section->entries; entry; entry = entry->next)
        if (!(schema ? add_demand(validator, schema, entry) : read_entry(r, entry)) &&
            !tl_take_obstacle(validator))
            return false;
    return true;
}

static bool read_sections(tl_validator *validator, const char *path, tl_author author)
{
    reading r = {validator, author};
    tl_ini_section *sections = NULL;
    if (!tl_ini_read(validator->ctx, &validator->pool, path, &sections))
        return tl_take_obstacle(validator);
    for (const tl_ini_section *section = sections; section; section = section->next)
        if (!read_section(&r, section))
            return false;
    return true;
}

bool tl_validator_configure(tl_validator *validator, const char *path)
{
    return read_sections(validator, path, TL_BY_CONFIG);
}

const tl_tile *tl_forbidden_tile(const tl_tileset *tileset, const char *name)
{
    int64_t code = 0;
    return tl_parse_int(name, 0, TL_MAX_CODE, &code) ? tl_tileset_tile(tileset, 0, (uint32_t)code)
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
    if (tileset->ini_path && !read_sections(validator, tileset->ini_path, TL_BY_TILESET))
        return false;
    const tl_forbidden *pairs = validator->settings->forbidden.data;
    for (size_t i = 0; i < TL_ITEMS(validator->settings->forbidden, tl_forbidden); i++) {
        *pairs[i].known = true;
        bool of_another_tileset = pairs[i].place.file && !tileset->ini_path;
        if (!of_another_tileset && !check_names(validator, tileset, &pairs[i]) &&
            !tl_take_obstacle(validator))
            return false;
    }
    tl_regrade_findings(validator);
    return true;
}

bool tl_check_forbidden_known(tl_validator *validator)
{
    const tl_forbidden *pair = validator->settings->forbidden.data;
    for (size_t left = TL_ITEMS(validator->settings->forbidden, tl_forbidden); left--; pair++)
        if (!*pair->known &&
            !tl_fail_as(validator->ctx, pair->place.file ? TL_INVALID : TL_BAD_CALL, pair->place,
                        "cannot forbid %.80s, %.80s, for no map's art has both; give tiles' "
                        "classes, LDtk's values or ground codes",
                        pair->names[0], pair->names[1]) &&
            !tl_take_obstacle(validator))
            return false;
    return true;
}

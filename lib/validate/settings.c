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

/* A selector that begins with its sort. Anything else is a plain name, and gives one without any.
 */
static bool find_selector(tl_validator *validator, const char *text, tl_selector *selector)
{
    char *copy = tl_pool_copy(validator->ctx, &validator->pool, text);
    if (copy && (!tl_scan_selector(copy, selector) || selector->name <= copy + 1))
        *selector = (tl_selector){0};
    return copy != NULL;
}

static bool mention_selector(tl_validator *validator, tl_place place, const char *setting,
                             tl_selector s)
{
    return tl_add_mention(validator, (tl_mention){TL_PICKED_NAME, s.name, place, s.sort, setting});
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
    tl_forbidden pair = {.place = place};
    if (!find_selector(validator, first, &pair.selectors[0]) ||
        !find_selector(validator, second, &pair.selectors[1]))
        return false;
    pair.names[0] = tl_ini_unquote(first);
    pair.names[1] = tl_ini_unquote(second);
    pair.known = tl_pool_alloc(ctx, &validator->pool, 1, sizeof *pair.known);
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

/* A name runs to the end, unless it is in quotes. Gives what follows it. */
static char *cut_name(char *text, const char **name)
{
    char *closing = *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;
    *name = closing ? text + 1 : text;
    if (!closing)
        return text + strlen(text);
    *closing = '\0';
    return tl_trim(closing + 1);
}

/* Reads "object NAME", a selector, a rectangle, or nothing before "in", and gives what follows; or
 * NULL. */
static char *parse_waived(char *text, tl_waiver *waiver, tl_selector *selector)
{
    waiver->whole = after_word(text, "in");
    if (waiver->whole)
        return text;
    char *name = after_word(text, "object");
    if (name)
        return cut_name(name, &waiver->object);
    for (selector->sort = 0; selector->sort < TL_SELECT_SHAPES; selector->sort++) {
        if (!(name = after_word(text, tl_selector_words[selector->sort])))
            continue;
        char *rest = cut_name(name, &selector->name);
        char *in = selector->name == name ? strstr(name, " in ") : NULL;
        if (in)
            *in++ = '\0';
        return in ? in : rest;
    }
    const char *rest = text;
    return tl_scan_rect(&rest, &waiver->rect) ? text + (rest - text) : NULL;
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
    tl_selector selector = {0};
    rest = rest ? parse_waived(tl_trim(rest), waiver, &selector) : NULL;
    char *map = rest ? after_word(rest, "in") : NULL;
    if (!rest || (*rest && !map))
        return tl_fail(
            ctx, place,
            "cannot read the waiver \"%.80s\"; write RULE X,Y,W,H [in MAP], RULE in MAP, "
            "RULE object NAME or RULE SELECTOR [in MAP]",
            text);
    tl_selectors *waived = &validator->settings->picked[TL_FOR_WAIVE];
    if (selector.name && !tl_add_selector(ctx, place, "Waive", waived, selector))
        return false;
    waiver->picks = selector.name ? (tl_picks)1 << (waived->count - 1) : 0;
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

static bool refuse_empty(tl_validator *validator, const tl_ini_entry *entry)
{
    return tl_fail(validator->ctx, entry->place,
                   "%s has an empty name; give names with commas between them", entry->key);
}

static bool add_layer(tl_validator *validator, const tl_ini_entry *entry, char *item)
{
    const char **list = validator->settings->layers;
    size_t count = 0;
    while (list[count])
        count++;
    if (count == TL_MAX_SETTINGS)
        return tl_fail(validator->ctx, entry->place,
                       "%s has more than the limit of %d; leave some out", entry->key,
                       TL_MAX_SETTINGS);
    list[count] = tl_ini_unquote(item);
    return true;
}

/* For Start and Link, any text may be a kind as it stands: "Player Start", and "tile marker" too.
 */
static bool add_kind_or_selector(tl_validator *validator, const tl_ini_entry *entry, char *item,
                                 tl_purpose purpose)
{
    tl_context *ctx = validator->ctx;
    tl_selectors *list = &validator->settings->picked[purpose];
    tl_selector selector;
    if (!find_selector(validator, item, &selector))
        return false;
    const tl_selector kind = {TL_SELECT_KIND, tl_ini_unquote(item)};
    const tl_selector meant = selector.name ? selector : kind;
    return tl_add_selector(ctx, entry->place, entry->key, list, kind) &&
           (!selector.name || tl_add_selector(ctx, entry->place, entry->key, list, selector)) &&
           tl_add_mention(validator,
                          (tl_mention){purpose == TL_FOR_START ? TL_START_KIND : TL_LINK_KIND,
                                       meant.name, entry->place, meant.sort});
}

static bool add_picked(tl_validator *validator, const tl_ini_entry *entry, char *item,
                       tl_purpose purpose)
{
    tl_context *ctx = validator->ctx;
    tl_selector selector;
    if (purpose == TL_FOR_START)
        return add_kind_or_selector(validator, entry, item, purpose);
    return tl_parse_selector(ctx, &validator->pool, entry->place, item, &selector) &&
           tl_add_selector(ctx, entry->place, entry->key, &validator->settings->picked[purpose],
                           selector) &&
           mention_selector(validator, entry->place, entry->key, selector);
}

/* The colon after a Link's selector. "tile doors:12" has one of its own. */
static char *find_colon(char *text)
{
    char *colon = strchr(text, ':');
    const bool own = colon && tl_after(text, "tile ") && strspn(colon + 1, "0123456789*");
    return own && strchr(colon + 1, ':') ? strchr(colon + 1, ':') : colon;
}

static bool add_link(tl_validator *validator, const tl_ini_entry *entry, char *text)
{
    tl_settings *settings = validator->settings;
    tl_link_rule link = {0};
    char *rest = find_colon(text);
    if (rest)
        *rest++ = '\0';
    text = tl_trim(text);
    bool sound = *text && rest;
    for (char *item;
         sound && link.count < TL_COUNT(link.properties) && (item = tl_ini_next_name(&rest));)
        sound = *(link.properties[link.count++] = tl_ini_unquote(item));
    link.pixels = rest && tl_same_word(tl_trim(rest), "pixels");
    if (link.count == 2 && tl_same_word(link.properties[1], "pixels"))
        link = (tl_link_rule){{link.properties[0]}, 1, true};
    if (!sound || (rest && !link.pixels))
        return tl_fail(validator->ctx, entry->place,
                       "cannot read Link = %.80s; write KIND: MAP, X, Y[, pixels] or "
                       "KIND: MAP, OBJECT or KIND: MAP, with the names of properties",
                       entry->raw);
    const size_t first = settings->picked[TL_FOR_LINK].count;
    if (!add_kind_or_selector(validator, entry, text, TL_FOR_LINK)) {
        settings->picked[TL_FOR_LINK].count = first;
        return false;
    }
    link.mention = settings->mentions;
    for (size_t i = first; i < settings->picked[TL_FOR_LINK].count; i++)
        settings->links[i] = link;
    return true;
}

static bool add_solids(tl_validator *validator, const tl_ini_entry *entry)
{
    tl_solid_rules *rules = &validator->settings->solids;
    size_t i = rules->count;
    bool ok = tl_add_solid_rules(validator->ctx, &validator->pool, entry, rules);
    for (; ok && i < rules->count; i++)
        ok = mention_selector(validator, entry->place, entry->key, rules->items[i]);
    return ok;
}

static bool read_map_name(tl_validator *validator, const tl_ini_entry *entry, char *text, bool wins)
{
    tl_selector selector;
    if (!tl_scan_selector(text, &selector) || selector.sort != TL_SELECT_PROPERTY)
        return tl_fail(validator->ctx, entry->place,
                       "cannot read MapName = %.80s; write property NAME", entry->raw);
    if (wins)
        validator->settings->map_name = selector.name;
    return !wins ||
           tl_add_mention(validator, (tl_mention){TL_MAP_NAME, selector.name, entry->place});
}

static bool read_steps(tl_validator *validator, const tl_ini_entry *entry, bool wins)
{
    static const char *const counts[] = {"4", "8", NULL};
    int eight = 0;
    if (!tl_ini_choice(validator->ctx, entry, counts, &eight))
        return false;
    if (wins)
        validator->settings->diagonal = eight;
    return true;
}

/* Takes a word off the start of a text, if it is there. */
static bool take_word(const char **text, const char *word)
{
    *text += strspn(*text, " \t");
    const size_t length = strcspn(*text, " \t");
    const bool found = length == strlen(word) && !strncasecmp(*text, word, length);
    *text += found ? length : 0;
    return found;
}

static bool read_jump(tl_validator *validator, const tl_ini_entry *entry, bool wins)
{
    enum { LARGEST = 1000 };
    tl_settings *settings = validator->settings;
    const char *rest = entry->value;
    int64_t height = 0;
    int64_t gap = 0;
    const bool sound =
        tl_scan_int(&rest, 0, LARGEST, &height) && tl_scan_int(&rest, 0, LARGEST, &gap);
    bool walls = take_word(&rest, "walls");
    const bool hatches = take_word(&rest, "hatches");
    walls = walls || take_word(&rest, "walls");
    if (!sound || *rest)
        return tl_fail(
            validator->ctx, entry->place,
            "cannot read Jump = %.80s; give the highest ledge and the widest gap in whole "
            "cells, up to %d, as in 3 4, and then walls or hatches if the game has them",
            entry->raw, LARGEST);
    if (wins) {
        settings->jumps = true;
        settings->wall_jumps = walls;
        settings->hatches = hatches;
        settings->jump_height = (int32_t)height;
        settings->jump_gap = (int32_t)gap;
    }
    return true;
}

/* The keys before these are the purposes. Those from MAP_NAME on have one value. */
enum { SOLID = TL_PURPOSES, FORBID, LAYERS, MAP_NAME, STEPS, JUMP, RULE };

typedef struct {
    tl_validator *validator;
    tl_author author;
    const tl_ini_entry *earlier[RULE + TL_RULES]; /* for each key */
} reading;

static bool read_severity(reading *r, const tl_ini_entry *entry, tl_rule_id rule)
{
    static const char *const words[] = {"ignore", "warn", "error", "off", "warning", NULL};
    tl_settings *settings = r->validator->settings;
    int word = 0;
    if (!tl_ini_choice(r->validator->ctx, entry, words, &word))
        return false;
    if (settings->authors[rule] <= r->author) {
        settings->severities[rule] = (tl_severity)(word % 3);
        settings->authors[rule] = r->author;
    }
    return true;
}

static bool read_single(reading *r, const tl_ini_entry *entry, int key, char *text)
{
    tl_validator *validator = r->validator;
    const tl_ini_entry *earlier = r->earlier[key];
    if (earlier && !tl_same_word(earlier->value, entry->value))
        return tl_fail(validator->ctx, entry->place,
                       "%s is \"%s\" here but \"%s\" on line %u; keep one", entry->key,
                       entry->value, earlier->value, earlier->place.line);
    const unsigned bit = key < RULE ? 1U << key : 0;
    const bool wins = r->author == TL_BY_CONFIG || !(validator->settings->configured & bit);
    validator->settings->configured |= r->author == TL_BY_CONFIG ? bit : 0;
    const bool ok = key >= RULE    ? read_severity(r, entry, (tl_rule_id)(key - RULE))
                    : key == JUMP  ? read_jump(validator, entry, wins)
                    : key == STEPS ? read_steps(validator, entry, wins)
                                   : read_map_name(validator, entry, text, wins);
    r->earlier[key] = ok ? entry : earlier;
    return ok;
}

static bool read_entry(reading *r, const tl_ini_entry *entry)
{
    const char *keys[RULE + TL_RULES + 1] = {"Start",    "Item",   "Open",    "Climb", "Lift",
                                             "Platform", "Deadly", "Link",    "Waive", "Solid",
                                             "Forbid",   "Layers", "MapName", "Steps", "Jump"};
    tl_validator *validator = r->validator;
    tl_list_rule_ids(keys + RULE);
    int key = tl_find_word(entry->key, keys);
    if (key < 0)
        return tl_ini_unknown_key(
            validator->ctx, entry, keys,
            "use Solid, Start, Item, Link, MapName, Open, Steps, Jump, Climb, "
            "Lift, Platform, Deadly, Layers, Forbid, Waive or a rule of tl_rules_describe");
    if (key == FORBID || key == TL_FOR_WAIVE)
        return (key == FORBID ? add_forbidden : add_waiver)(validator, entry->place, entry->value);
    if (key == SOLID)
        return add_solids(validator, entry);
    char *rest = tl_pool_copy(validator->ctx, &validator->pool, entry->value);
    if (!rest || key == TL_FOR_LINK)
        return rest && add_link(validator, entry, rest);
    if (key >= MAP_NAME)
        return read_single(r, entry, key, rest);
    for (char *item; (item = tl_ini_next_name(&rest));)
        if (!(!*item          ? refuse_empty(validator, entry)
              : key == LAYERS ? add_layer(validator, entry, item)
                              : add_picked(validator, entry, item, (tl_purpose)key)))
            return false;
    return (key != TL_FOR_CLIMB && key != TL_FOR_PLATFORM) ||
           tl_add_mention(validator, (tl_mention){TL_NEEDS_JUMP, keys[key], entry->place});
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

/* A tileset does not tell which layers its maps have. */
static bool may_pick(const tl_tileset *tileset, tl_selector selector)
{
    return selector.name && (selector.sort == TL_SELECT_LAYER ||
                             tl_selector_is_known(selector, &(tl_map){0}, tileset));
}

static bool check_names(tl_validator *validator, const tl_tileset *tileset,
                        const tl_forbidden *pair)
{
    for (unsigned i = 0; i < 2; i++)
        if (!tl_forbidden_tile(tileset, pair->names[i]) && !may_pick(tileset, pair->selectors[i]))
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

/* Reading [AutoTerrain] sections. */
#include "terrain/rules.h"
#include "base/ini.h"

typedef struct {
    tl_context *ctx;
    tl_paint_rules *rules;
    const tl_tileset *tileset;
    unsigned layer;
    const tl_ini_entry *tolerances[TL_MAX_LAYERS];
} reader;

/* One tile in a rule's value. */
typedef struct {
    unsigned layer;
    tl_choice choice;
    int share; /* -1 for the rest */
} term;

static bool resolve(const reader *r, const tl_ini_entry *entry, char *text, term *t)
{
    int64_t code = 0;
    t->layer = r->layer;
    if (tl_parse_int(text, INT32_MIN, INT32_MAX, &code)) {
        t->choice = (tl_choice){.code = (uint8_t)code};
        return (code >= 0 && code < TL_CODES) ||
               tl_fail(r->ctx, entry->place, "there is no code %s; give one from 0 to 255", text);
    }
    const char *name = tl_ini_unquote(text);
    if (!*name)
        return tl_fail(r->ctx, entry->place, "a tile is missing here; give a code or a name");
    if (!r->tileset)
        return tl_fail(r->ctx, entry->place,
                       "\"%s\" is not a code; give a number, or a tileset with -t", name);
    const tl_tile *tile = tl_tileset_find(r->tileset, name);
    if (!tile) {
        const char *names[TL_CODES + 1] = {0};
        for (size_t i = 0, count = 0; i < (size_t)TL_MAX_LAYERS * TL_CODES && count < TL_CODES;
             i++) {
            const tl_tile *known = r->tileset->tiles[i / TL_CODES][i % TL_CODES];
            if (known && known->code == known->first_code)
                names[count++] = known->name;
        }
        return tl_fail(r->ctx, entry->place, "%s has no tile named \"%s\"; %s", r->tileset->path,
                       name,
                       strchr(name, '#') ? "start a comment after a value with ;"
                                         : tl_suggest(name, names).text);
    }
    t->layer = tile->layer;
    t->choice = (tl_choice){tile->code, 0, (uint8_t)(tile->columns - 1), (uint8_t)(tile->rows - 1)};
    return !r->layer || t->layer == r->layer ||
           tl_fail(r->ctx, entry->place,
                   "%s is on layer %u, but these rules are for layer %u; move the rule", name,
                   t->layer + 1, r->layer + 1);
}

/* Shares take the rolls in the order written, and a tile without one takes what they leave. */
static bool make_outcome(const reader *r, const tl_ini_entry *entry, const term *terms,
                         size_t count, unsigned layer, uint32_t *number)
{
    tl_outcome outcome = {0};
    const term *rest = NULL;
    int bound = 0;
    for (const term *t = terms; t < terms + count; t++) {
        if (t->layer != layer)
            continue;
        if (t->share < 0 && rest)
            return tl_fail(r->ctx, entry->place,
                           "two tiles of layer %u would fill the same cell; give one a share, "
                           "such as 30%%",
                           layer + 1);
        if (t->share < 0) {
            rest = t;
            continue;
        }
        if ((bound += t->share) > 100)
            return tl_fail(r->ctx, entry->place,
                           "the shares of layer %u add up to %d%%; keep them within 100", layer + 1,
                           bound);
        outcome.choices[outcome.count] = t->choice;
        outcome.choices[outcome.count++].bound = (uint8_t)bound;
    }
    if (rest) {
        outcome.choices[outcome.count] = rest->choice;
        outcome.choices[outcome.count++].bound = 100;
    }
    outcome.vote = rest ? rest->choice.code : outcome.choices[0].code;
    if (outcome.count)
        r->rules->layer_count = TL_MAX(r->rules->layer_count, layer + 1);
    return tl_intern_add(r->ctx, &r->rules->outcomes, &outcome, number);
}

/* Like tl_next_item, but a separator within quotes is part of a name. */
static char *next_term(char **list, char separator)
{
    char *item = *list;
    if (!item)
        return NULL;
    char *end = item + strspn(item, " \t");
    char *closing = *end == '"' || *end == '\'' ? strchr(end + 1, *end) : NULL;
    end = strchr(closing ? closing : end, separator);
    *list = end ? end + 1 : NULL;
    if (end)
        *end = '\0';
    return tl_trim(item);
}

/* Quotes around a whole value may belong to one name, or only wrap the value. */
static char *copy_value(const reader *r, const tl_ini_entry *entry)
{
    bool one_name = r->tileset && tl_tileset_find(r->tileset, entry->value);
    return tl_pool_copy(r->ctx, &r->rules->pool, one_name ? entry->raw : entry->value);
}

static bool read_value(const reader *r, const tl_ini_entry *entry, tl_rule *rule)
{
    term terms[TL_MAX_CHOICES];
    size_t count = 0;
    char *list = copy_value(r, entry);
    if (!list)
        return false;
    for (char *text; (text = next_term(&list, '+')); count++) {
        if (count == TL_MAX_CHOICES)
            return tl_fail(r->ctx, entry->place, "this rule has too many tiles; keep to %d",
                           TL_MAX_CHOICES);
        terms[count].share = tl_cut_percent(text);
        if (terms[count].share < -1)
            return tl_fail(r->ctx, entry->place,
                           "cannot read the share; write a whole one up to 100, as in tree 30%%");
        if (!resolve(r, entry, text, &terms[count]))
            return false;
    }
    for (unsigned layer = 0; layer < TL_MAX_LAYERS; layer++)
        if (!make_outcome(r, entry, terms, count, layer, &rule->outcomes[layer]))
            return false;
    return true;
}

static bool read_key(const reader *r, const tl_ini_entry *entry, tl_rule *rule)
{
    const char *color = tl_after(entry->key, "RGB");
    if (color) {
        rule->whole = true;
        return (tl_color_parse(color + strspn(color, " \t"), &rule->color) &&
                rule->color.a == 255) ||
               tl_fail(r->ctx, entry->place, "cannot read the colour in \"%s\"; write RGB 3366cc",
                       entry->key);
    }
    const char *range = entry->key + 1;
    int64_t low = 0;
    bool ok = tl_scan_int(&range, 0, 255, &low);
    int64_t high = low;
    if (!ok || (*range && (*range != '-' || !tl_parse_int(range + 1, low, 255, &high))))
        return tl_fail(r->ctx, entry->place,
                       "cannot read \"%s\"; write a red from 0 to 255, as R100 or R100-130",
                       entry->key);
    rule->low = (uint8_t)low;
    rule->high = (uint8_t)high;
    return true;
}

/* Two rules compete if some pixel would have no reason to prefer either. */
static bool compete(const tl_rule *a, const tl_rule *b)
{
    if (a->whole || b->whole)
        return a->whole && b->whole && !tl_color_distance(a->color, b->color);
    return a->high - a->low == b->high - b->low && a->low <= b->high && b->low <= a->high;
}

static bool read_rule(const reader *r, const tl_ini_entry *entry)
{
    tl_buffer *list = &r->rules->sections[r->layer].rules;
    tl_rule rule = {.key = entry->key, .value = entry->raw, .line = entry->place.line};
    if (!read_key(r, entry, &rule) || !read_value(r, entry, &rule))
        return false;
    if (list->size == TL_MAX_RULES * sizeof rule)
        return tl_fail(r->ctx, entry->place,
                       "a layer has more than %d rules; use ranges or Tolerance", TL_MAX_RULES);
    for (size_t i = 0; i < list->size / sizeof rule; i++) {
        const tl_rule *other = (const tl_rule *)list->data + i;
        if (compete(other, &rule) &&
            memcmp(other->outcomes, rule.outcomes, sizeof rule.outcomes) != 0)
            return tl_fail(r->ctx, entry->place,
                           "%s = %s on line %u disagrees with %s = %s on line %u; keep one",
                           rule.key, rule.value, rule.line, other->key, other->value, other->line);
    }
    return tl_buffer_add(r->ctx, list, &rule, sizeof rule);
}

static bool read_priority(const reader *r, const tl_ini_entry *entry)
{
    uint16_t *priority = r->rules->sections[r->layer].priority;
    uint16_t rank = UINT16_MAX;
    for (unsigned code = 0; code < TL_CODES; code++)
        rank = priority[code] && priority[code] <= rank ? (uint16_t)(priority[code] - 1) : rank;
    char *list = copy_value(r, entry);
    if (!list)
        return false;
    for (char *text; (text = next_term(&list, ','));) {
        term t;
        if (!resolve(r, entry, text, &t))
            return false;
        uint16_t *own = &r->rules->sections[t.layer].priority[t.choice.code];
        *own = *own ? *own : rank--;
    }
    return true;
}

static bool read_entry(reader *r, const tl_ini_entry *entry)
{
    static const char *const keys[] = {"Tolerance", "Priority", NULL};
    const char *red = tl_after(entry->key, "R");
    tl_color color;
    if (tl_same_word(entry->key, "Priority"))
        return read_priority(r, entry);
    if (tl_after(entry->key, "RGB") || (red && strspn(red, " \t0123456789")))
        return read_rule(r, entry);
    if (tl_color_parse(entry->key, &color))
        return tl_fail(r->ctx, entry->place,
                       "a whole colour needs RGB before it; write RGB %02x%02x%02x", color.r,
                       color.g, color.b);
    if (!tl_same_word(entry->key, "Tolerance"))
        return tl_ini_unknown_key(r->ctx, entry, keys,
                                  "write a rule as R100 = 1 or RGB 3366cc = 1");
    const tl_ini_entry *earlier = r->tolerances[r->layer];
    r->tolerances[r->layer] = entry;
    if (earlier && strcmp(earlier->value, entry->value) != 0)
        return tl_fail(r->ctx, entry->place, "Tolerance is %s here but %s on line %u; keep one",
                       entry->value, earlier->value, earlier->place.line);
    return tl_ini_int(r->ctx, entry, 0, 255, &r->rules->sections[r->layer].tolerance);
}

static bool read_sections(reader *r, const tl_ini_section *section)
{
    for (; section; section = section->next) {
        int kind = tl_ini_kind(r->ctx, section, tl_tileset_section_kinds());
        if (kind < 0)
            return false;
        if (kind != TL_SECTION_AUTOTERRAIN)
            continue;
        int64_t layer = 1;
        if (*section->label && !tl_parse_int(section->label, 1, TL_MAX_LAYERS, &layer))
            return tl_fail(r->ctx, section->place, "\"%s\" is not a layer; give one from 1 to %d",
                           section->label, TL_MAX_LAYERS);
        r->layer = (unsigned)layer - 1;
        for (const tl_ini_entry *entry = section->entries; entry; entry = entry->next)
            if (!read_entry(r, entry))
                return false;
    }
    return r->rules->layer_count ||
           tl_fail(r->ctx, tl_in(r->rules->path),
                   "there are no rules; add an [AutoTerrain] section with lines such as "
                   "RGB 3366cc = water (a line that starts with # is a comment)");
}

tl_paint_rules *tl_paint_rules_load(tl_context *ctx, const char *path, const tl_tileset *tileset)
{
    tl_paint_rules *rules = tl_alloc(ctx, 1, sizeof *rules);
    if (!rules)
        return NULL;
    rules->outcomes.key_size = sizeof(tl_outcome);
    rules->seed = tileset ? tileset->seed : 0;
    rules->path = tl_pool_copy(ctx, &rules->pool, tl_input_name(path));
    reader r = {.ctx = ctx, .rules = rules, .tileset = tileset};
    tl_ini_section *sections = NULL;
    uint32_t keep = 0;
    if (rules->path && tl_intern_add(ctx, &rules->outcomes, &(tl_outcome){0}, &keep) &&
        tl_ini_read(ctx, &rules->pool, path, &sections) && read_sections(&r, sections))
        return rules;
    tl_paint_rules_free(rules);
    return NULL;
}

void tl_paint_rules_free(tl_paint_rules *rules)
{
    if (!rules)
        return;
    for (unsigned layer = 0; layer < TL_MAX_LAYERS; layer++)
        tl_buffer_free(&rules->sections[layer].rules);
    tl_intern_free(&rules->outcomes);
    tl_pool_free(&rules->pool);
    free(rules);
}

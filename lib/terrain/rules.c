/* Reading [AutoTerrain] sections. */
#include "terrain/rules.h"
#include <stdio.h>

enum { MOST_PRIORITIES = 8192, MOST_NAMES_COMPARED = 2048 };

typedef struct {
    tl_context *ctx;
    tl_paint_rules *rules;
    const tl_tileset *tileset;
    unsigned layer;
    const tl_ini_entry *tolerances[TL_MAX_LAYERS];
    uint16_t priority_count;
    tl_intern keys;      /* the section and the colour of each rule for a whole colour */
    tl_buffer key_rules; /* for each, the index of its first rule */
} reader;

/* One tile in a rule's value. */
typedef struct {
    unsigned layer;
    tl_choice choice;
    int share; /* -1 for the rest */
} term;

static bool refuse_name(const reader *r, const tl_ini_entry *entry, const char *name)
{
    const char *names[MOST_NAMES_COMPARED + 1] = {0};
    size_t count = 0;
    for (unsigned layer = 0; layer < r->tileset->layer_count; layer++) {
        for (uint32_t code = 0; code < r->tileset->code_counts[layer]; code++) {
            const tl_tile *known = tl_tileset_tile(r->tileset, layer, code);
            if (known && known->code == known->first_code && count < MOST_NAMES_COMPARED)
                names[count++] = known->name;
        }
    }
    return tl_fail(r->ctx, entry->place, "%s has no tile named \"%s\"; %s", r->tileset->path, name,
                   strchr(name, '#')   ? "start a comment after a value with ;"
                   : strchr(name, '@') ? "put + before an object"
                                       : tl_suggest(name, names).text);
}

static bool resolve(const reader *r, const tl_ini_entry *entry, char *text, term *t)
{
    int64_t code = 0;
    t->layer = r->layer;
    if (tl_parse_int(text, INT32_MIN, INT32_MAX, &code)) {
        t->choice = (tl_choice){(uint16_t)code, 0, 1, 1};
        return (code >= 0 && code <= TL_MAX_CODE) ||
               tl_fail(r->ctx, entry->place, "there is no code %s; give one from 0 to %d", text,
                       TL_MAX_CODE);
    }
    const char *name = tl_ini_unquote(text);
    if (!*name)
        return tl_fail(r->ctx, entry->place, "a tile is missing here; give a code or a name");
    if (!r->tileset)
        return tl_fail(r->ctx, entry->place,
                       "\"%s\" is not a code; give a number, or a tileset with tl_find_art.named",
                       name);
    const tl_tile *tile = tl_tileset_find(r->tileset, name);
    if (!tile)
        return refuse_name(r, entry, name);
    t->layer = tile->layer;
    t->choice = (tl_choice){tile->code, 0, tile->columns, tile->rows};
    return !r->layer || t->layer == r->layer ||
           tl_fail(r->ctx, entry->place,
                   "%s is on layer %u, but these rules are for layer %u; move the rule", name,
                   t->layer + 1, r->layer + 1);
}

static bool note_large(const reader *r, const term *t)
{
    bool **flags = &r->rules->sections[t->layer].in_large_picture;
    size_t cells = (size_t)t->choice.columns * t->choice.rows;
    if (cells == 1)
        return true;
    if (!*flags && !(*flags = tl_pool_alloc(r->ctx, &r->rules->pool, TL_MAX_CODE + 1, 1)))
        return false;
    memset(*flags + t->choice.code, true, cells);
    r->rules->most_rows = TL_MAX(r->rules->most_rows, t->choice.rows);
    return true;
}

/* Shares take the rolls in the order written, and a tile without one takes what they leave. */
static bool make_outcome(const reader *r, const tl_ini_entry *entry, const term *terms,
                         size_t count, unsigned layer, uint32_t *numbers)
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
        outcome.choices[outcome.count++].bound = (uint16_t)bound;
    }
    if (rest) {
        outcome.choices[outcome.count] = rest->choice;
        outcome.choices[outcome.count++].bound = 100;
    }
    if (!outcome.count)
        return true;
    outcome.vote = rest ? rest->choice.code : outcome.choices[0].code;
    if (layer && outcome.choices[0].bound < 100 &&
        tl_outcome_of(r->rules, numbers[0])->choices[0].bound < 100)
        outcome.ground = numbers[0];
    r->rules->layer_count = TL_MAX(r->rules->layer_count, layer + 1);
    return tl_intern_add(r->ctx, &r->rules->outcomes, &outcome, &numbers[layer]);
}

char *tl_next_term(char **list, char separator)
{
    char *item = *list;
    if (!item)
        return NULL;
    char *end = item + strspn(item, " \t");
    const bool object = *end == '@';
    if (object) {
        end += strcspn(end, " \t+");
        end += strspn(end, " \t");
    }
    /* A quote may open a name, or the value of an object's property. */
    for (const char *name = end; *end && *end != separator; end++) {
        const bool opens = strchr("\"'", *end) && (end == name || (object && end[-1] == '='));
        char *closing = opens ? strchr(end + 1, *end) : NULL;
        end = closing ? closing : end;
    }
    *list = *end ? end + 1 : NULL;
    *end = '\0';
    return tl_trim(item);
}

/* Quotes around a whole value may belong to one name, or only wrap the value. */
static char *copy_value(const reader *r, const tl_ini_entry *entry)
{
    bool one_name = r->tileset && tl_tileset_find(r->tileset, entry->value);
    return tl_pool_copy(r->ctx, &r->rules->pool, one_name ? entry->raw : entry->value);
}

/* A tile's own name may start with @ too. */
static bool is_object(const reader *r, const char *text)
{
    char name[256];
    if (*text != '@')
        return false;
    snprintf(name, sizeof name, "%s", text);
    (void)tl_cut_percent(name);
    return !r->tileset || !tl_tileset_find(r->tileset, name);
}

static bool read_value(const reader *r, const tl_ini_entry *entry, tl_paint_rule *rule)
{
    term terms[TL_MAX_CHOICES];
    tl_object_list objects = {0};
    size_t count = 0;
    unsigned layers = 0;
    char *list = copy_value(r, entry);
    if (!list)
        return false;
    for (char *text; (text = tl_next_term(&list, '+'));) {
        if (count + objects.count == TL_MAX_CHOICES)
            return tl_fail(r->ctx, entry->place,
                           "this rule has too many tiles and objects; keep to %d", TL_MAX_CHOICES);
        if (is_object(r, text)) {
            r->rules->layer_count = TL_MAX(r->rules->layer_count, r->layer + 1);
            if (!tl_read_rule_object(r->ctx, r->rules, entry->place, text + 1, &objects))
                return false;
            continue;
        }
        term *t = &terms[count++];
        if ((t->share = tl_cut_percent(text)) < -1)
            return tl_fail(r->ctx, entry->place,
                           "cannot read the share; write a whole one up to 100, as in tree 30%%");
        if (!resolve(r, entry, text, t) || !note_large(r, t))
            return false;
        layers = TL_MAX(layers, t->layer + 1);
    }
    for (unsigned layer = 0; layer < layers; layer++)
        if (!make_outcome(r, entry, terms, count, layer, rule->outcomes))
            return false;
    return tl_intern_add(r->ctx, &r->rules->object_lists, &objects, &rule->objects);
}

bool tl_read_right_side(tl_context *ctx, tl_paint_rules *rules, const tl_tileset *tileset,
                        const tl_ini_entry *entry, tl_paint_rule *rule)
{
    return read_value(&(reader){ctx, rules, tileset}, entry, rule);
}

bool tl_read_tile_name(tl_context *ctx, const tl_tileset *tileset, const tl_ini_entry *entry,
                       char *text, unsigned *layer, tl_choice *tile)
{
    term t = {0};
    bool ok = resolve(&(reader){ctx, .tileset = tileset}, entry, text, &t);
    *layer = t.layer;
    *tile = t.choice;
    return ok;
}

static bool read_key(const reader *r, const tl_ini_entry *entry, tl_paint_rule *rule)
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

static bool agree(const reader *r, const tl_ini_entry *entry, const tl_paint_rule *rule,
                  const tl_paint_rule *other)
{
    return (other->objects == rule->objects &&
            !memcmp(other->outcomes, rule->outcomes, sizeof rule->outcomes)) ||
           tl_fail(r->ctx, entry->place,
                   "%s = %s on line %u disagrees with %s = %s on line %u; keep one", rule->key,
                   rule->value, rule->line, other->key, other->value, other->line);
}

/* Two rules must agree if some pixel would have no reason to prefer either. */
static bool check_rivals(reader *r, const tl_ini_entry *entry, const tl_paint_rule *rule)
{
    const tl_buffer *list = &r->rules->sections[r->layer].rules;
    const tl_paint_rule *rules = list->data;
    uint32_t count = (uint32_t)TL_ITEMS(*list, tl_paint_rule);
    if (rule->whole) {
        uint32_t key[] = {r->layer, tl_pixel_get(&rule->color)};
        uint32_t number = 0;
        if (!tl_intern_add(r->ctx, &r->keys, key, &number))
            return false;
        return number < TL_ITEMS(r->key_rules, uint32_t)
                   ? agree(r, entry, rule, &rules[TL_ITEM(r->key_rules, uint32_t, number)])
                   : tl_buffer_add(r->ctx, &r->key_rules, &count, sizeof count);
    }
    for (uint32_t i = 0; i < count; i++)
        if (!rules[i].whole && rules[i].high - rules[i].low == rule->high - rule->low &&
            rules[i].low <= rule->high && rule->low <= rules[i].high &&
            !agree(r, entry, rule, &rules[i]))
            return false;
    return true;
}

static bool read_rule(reader *r, const tl_ini_entry *entry)
{
    tl_buffer *list = &r->rules->sections[r->layer].rules;
    tl_paint_rule rule = {.key = entry->key, .value = entry->raw, .line = entry->place.line};
    if (!read_key(r, entry, &rule) || !read_value(r, entry, &rule))
        return false;
    if (list->size == TL_MAX_RULES * sizeof rule)
        return tl_fail(r->ctx, entry->place,
                       "a layer has more than %d rules; use ranges or Tolerance", TL_MAX_RULES);
    return check_rivals(r, entry, &rule) && tl_buffer_add(r->ctx, list, &rule, sizeof rule);
}

static bool read_priority(reader *r, const tl_ini_entry *entry)
{
    char *list = copy_value(r, entry);
    if (!list)
        return false;
    for (char *text; (text = tl_next_term(&list, ','));) {
        term t;
        if (!resolve(r, entry, text, &t))
            return false;
        uint16_t **ranks = &r->rules->sections[t.layer].priority;
        if (!*ranks &&
            !(*ranks = tl_pool_alloc(r->ctx, &r->rules->pool, TL_MAX_CODE + 1, sizeof **ranks)))
            return false;
        if ((*ranks)[t.choice.code])
            continue;
        if (r->priority_count == MOST_PRIORITIES)
            return tl_fail(r->ctx, entry->place,
                           "more than %d tiles have Priority; list only those that are painted "
                           "thinly",
                           MOST_PRIORITIES);
        (*ranks)[t.choice.code] = (uint16_t)(MOST_PRIORITIES - r->priority_count++);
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
        if (kind == TL_SECTION_RULE && !tl_is_file(r->rules->path)) /* it is read again for them */
            return tl_fail(r->ctx, section->place,
                           "a [Rule] cannot come from a pipe; save the rules in a file");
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

tl_paint_rules *tl_paint_rules_new(tl_context *ctx, const char *path, const tl_tileset *tileset)
{
    tl_paint_rules *rules = tl_alloc(ctx, 1, sizeof *rules);
    if (!rules)
        return NULL;
    rules->outcomes.key_size = sizeof(tl_outcome);
    rules->object_lists.key_size = sizeof(tl_object_list);
    rules->label_prints.key_size = 4 * sizeof(uint64_t);
    rules->detail_prints.key_size = 2 * sizeof(uint64_t);
    rules->seed = tileset ? tileset->seed : 0;
    rules->path = tl_pool_copy(ctx, &rules->pool, tl_input_name(path));
    uint32_t keep = 0;
    if (rules->path && tl_intern_add(ctx, &rules->outcomes, &(tl_outcome){0}, &keep) &&
        tl_intern_add(ctx, &rules->object_lists, &(tl_object_list){0}, &keep))
        return rules;
    tl_paint_rules_free(rules);
    return NULL;
}

tl_paint_rules *tl_paint_rules_load(tl_context *ctx, const char *path, const tl_tileset *tileset)
{
    tl_paint_rules *rules = tl_paint_rules_new(ctx, path, tileset);
    reader r = {.ctx = ctx, .rules = rules, .tileset = tileset};
    r.keys.key_size = 2 * sizeof(uint32_t);
    tl_ini_section *sections = NULL;
    bool ok =
        rules && tl_ini_read(ctx, &rules->pool, path, &sections) && read_sections(&r, sections);
    tl_intern_free(&r.keys);
    tl_buffer_free(&r.key_rules);
    if (ok)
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
    tl_intern_free(&rules->object_lists);
    tl_intern_free(&rules->label_prints);
    tl_intern_free(&rules->detail_prints);
    TL_FREE_BUFFERS(&rules->labels, &rules->details);
    tl_pool_free(&rules->pool);
    free(rules);
}

/* Reading [Rule] sections. */
#include "rules/own.h"

enum { MOST_RULES = 1024, MOST_TESTS = 16, MOST_NAMES = 256, MOST_STEPS = 16, MOST_REPEATS = 256 };

typedef struct {
    tl_context *ctx;
    tl_tile_rules *rules;
    const tl_ini_entry *entry; /* the If, or the Put */
} reader;

static bool read_steps(const char *word, tl_box *cells)
{
    int x = 0;
    int y = 0;
    for (const char *letter = word; *letter; letter++) {
        x += !!strchr("Ee", *letter) - !!strchr("Ww", *letter);
        y += !!strchr("Ss", *letter) - !!strchr("Nn", *letter);
    }
    *cells = (tl_box){x, y, x + 1, y + 1};
    /* Steps that undo each other are surely no place, but a name such as "news". */
    return *word && (size_t)abs(x) + (size_t)abs(y) == strlen(word);
}

/* Takes the place off the start of `*text`. */
static bool read_place(const reader *r, char **text, tl_own_test *test)
{
    const char *word = tl_next_item(text, " \t");
    int64_t reach = 0;
    test->sides = tl_same_word(word, "side");
    test->around = test->sides || tl_same_word(word, "near");
    if (tl_same_word(word, "within")) {
        *text = *text ? tl_trim(*text) : NULL;
        if (!*text || !tl_parse_int(tl_next_item(text, " \t"), 1, MOST_STEPS, &reach))
            return tl_fail(r->ctx, r->entry->place,
                           "within needs a distance from 1 to %d; write within 3 water",
                           MOST_STEPS);
    }
    reach += test->around;
    test->cells = (tl_box){-reach, -reach, reach + 1, reach + 1};
    if (reach || tl_same_word(word, "here"))
        return true;
    if (!read_steps(word, &test->cells))
        return tl_fail(r->ctx, r->entry->place,
                       "\"%s\" is not a place; start each condition with here, side, near, "
                       "within 3, or steps such as N or SSE, as in N not water",
                       word);
    return TL_MAX(llabs(test->cells.left), llabs(test->cells.top)) <= MOST_STEPS ||
           tl_fail(r->ctx, r->entry->place,
                   "%s is too far away; keep within the limit of %d steps each way", word,
                   MOST_STEPS);
}

/* 0 is an empty cell. */
static bool check_code(const reader *r, unsigned layer, uint32_t code)
{
    const tl_tileset *tileset = r->rules->tileset;
    return !tileset || !code || tl_tileset_tile(tileset, layer, code) ||
           tl_fail(r->ctx, r->entry->place,
                   "%s has no tile with the code %u on layer %u; add one, or give the tile's name, "
                   "which may be of any layer",
                   tileset->path, code, layer + 1);
}

static bool read_tiles(const reader *r, char *text, tl_own_test *test)
{
    tl_paint_rules *puts = r->rules->puts;
    tl_code_span tiles[MOST_NAMES];
    for (char *name; (name = tl_next_term(&text, '|'));) {
        unsigned layer = 0;
        tl_choice tile;
        if (test->tile_count == MOST_NAMES)
            return tl_fail(r->ctx, r->entry->place,
                           "a condition has more than the limit of %d tiles; split the rule",
                           MOST_NAMES);
        if (!tl_read_tile_name(r->ctx, r->rules->tileset, r->entry, name, &layer, &tile) ||
            !check_code(r, layer, tile.code))
            return false;
        tiles[test->tile_count++] =
            (tl_code_span){layer, tile.code, tile.code + (uint32_t)tile.columns * tile.rows};
    }
    test->tiles = TL_POOL_DUP(r->ctx, &puts->pool, tiles, test->tile_count);
    return test->tiles != NULL;
}

static bool read_test(const reader *r, char *text, tl_own_test *test)
{
    if (!read_place(r, &text, test))
        return false;
    if (!text)
        return tl_fail(r->ctx, r->entry->place,
                       "a condition has a place and no tile; write it as N water, or N not water");
    text = tl_trim(text);
    const char *rest = tl_after(text, "not");
    test->negated = rest && strspn(rest, " \t");
    return read_tiles(r, test->negated ? text + strlen("not") : text, test);
}

static bool read_tests(const reader *r, tl_own_rule *rule)
{
    tl_pool *pool = &r->rules->puts->pool;
    tl_own_test tests[MOST_TESTS] = {0};
    char *list = tl_pool_copy(r->ctx, pool, r->entry->value);
    if (!list)
        return false;
    for (char *text; (text = tl_ini_next_name(&list));) {
        if (rule->test_count == MOST_TESTS)
            return tl_fail(r->ctx, r->entry->place,
                           "this rule has more than the limit of %d conditions; join some with |",
                           MOST_TESTS);
        if (!read_test(r, text, &tests[rule->test_count++]))
            return false;
    }
    rule->tests = TL_POOL_DUP(r->ctx, pool, tests, rule->test_count);
    return rule->tests != NULL;
}

static bool read_put(const reader *r, tl_own_rule *rule)
{
    if (!tl_read_right_side(r->ctx, r->rules->puts, r->rules->tileset, r->entry, &rule->put))
        return false;
    const tl_outcome *ground = tl_outcome_of(r->rules->puts, rule->put.outcomes[0]);
    for (const tl_choice *c = ground->choices; c < ground->choices + ground->count; c++)
        if (!check_code(r, 0, c->code))
            return false;
    return true;
}

/* A rule rolls by its name, so that adding another reshuffles nothing. Namesakes still differ. */
static uint32_t salt_for(const tl_tile_rules *rules, const char *name)
{
    uint32_t salt = 0;
    for (; *name; name++)
        salt = tl_mix32(salt + (uint8_t)*name);
    for (size_t i = 0; i < TL_ITEMS(rules->rules, tl_own_rule); i++)
        salt += TL_ITEM(rules->rules, tl_own_rule, i).salt == salt;
    return salt;
}

static bool read_rule(tl_context *ctx, tl_tile_rules *rules, const tl_ini_section *section)
{
    enum { IF, PUT, REPEAT, KEYS };
    static const char *const keys[] = {"If", "Put", "Repeat", NULL};
    const tl_ini_entry *found[KEYS] = {0};
    tl_own_rule rule = {section->place, .repeat = 1, .salt = salt_for(rules, section->label)};
    if (!tl_ini_collect(ctx, section, keys, NULL, found))
        return false;
    if (!found[IF] || !found[PUT])
        return tl_fail(ctx, section->place, "this rule has no %s; add a line such as %s",
                       keys[found[IF] ? PUT : IF],
                       found[IF] ? "Put = tuft 30%" : "If = S dirt, here not dirt");
    if (TL_ITEMS(rules->rules, tl_own_rule) == MOST_RULES)
        return tl_fail(ctx, section->place,
                       "there are more than the limit of %d rules; join some with |", MOST_RULES);
    return read_tests(&(reader){ctx, rules, found[IF]}, &rule) &&
           read_put(&(reader){ctx, rules, found[PUT]}, &rule) &&
           tl_ini_int(ctx, found[REPEAT], 1, MOST_REPEATS, &rule.repeat) &&
           tl_buffer_add(ctx, &rules->rules, &rule, sizeof rule);
}

tl_tile_rules *tl_tile_rules_load(tl_context *ctx, const char *path, const tl_tileset *tileset)
{
    tl_tile_rules *rules = tl_alloc(ctx, 1, sizeof *rules);
    if (!rules)
        return NULL;
    tl_ini_section *section = NULL;
    rules->tileset = tileset;
    bool ok = (rules->puts = tl_paint_rules_new(ctx, path, tileset)) &&
              tl_ini_read(ctx, &rules->puts->pool, path, &section);
    for (; ok && section; section = section->next) {
        int kind = tl_ini_kind(ctx, section, tl_tileset_section_kinds());
        ok = kind == TL_SECTION_RULE ? read_rule(ctx, rules, section) : kind >= 0;
    }
    if (ok)
        return rules;
    tl_tile_rules_free(rules);
    return NULL;
}

size_t tl_tile_rules_count(const tl_tile_rules *rules)
{
    return TL_ITEMS(rules->rules, tl_own_rule);
}

void tl_tile_rules_free(tl_tile_rules *rules)
{
    if (!rules)
        return;
    tl_paint_rules_free(rules->puts);
    tl_buffer_free(&rules->rules);
    free(rules);
}

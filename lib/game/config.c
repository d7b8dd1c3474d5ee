/* Reading the lines Solid. */
#include "game/config.h"

const char *const tl_config_sections[] = {"Validate", "Object", "Godot", NULL};

bool tl_add_solid_rules(tl_context *ctx, tl_pool *pool, const tl_ini_entry *entry,
                        tl_solid_rules *rules)
{
    char *rest = tl_pool_copy(ctx, pool, entry->value);
    if (!rest)
        return false;
    for (char *item; (item = tl_ini_next_name(&rest));) {
        tl_selector rule = {TL_SELECT_SHAPES, ""};
        if (!tl_same_word(item, tl_selector_words[rule.sort]) && !tl_scan_selector(item, &rule))
            return tl_fail(ctx, entry->place,
                           "cannot read Solid = %.80s; write layer, kind, name, property, value or "
                           "tile and then a name, or shapes, with a comma before the next",
                           entry->raw);
        if (!tl_add_selector(ctx, entry->place, entry->key, rules, rule))
            return false;
    }
    return true;
}

const tl_solid_rules *tl_solid_rules_or_usual(const tl_solid_rules *given)
{
    static const tl_solid_rules usual = {{{TL_SELECT_LAYER, "collision*"},
                                          {TL_SELECT_KIND, "collision*"},
                                          {TL_SELECT_PROPERTY, "collides"},
                                          {TL_SELECT_PROPERTY, "solid"},
                                          {TL_SELECT_SHAPES, ""}},
                                         5};
    return given->count ? given : &usual;
}

/* The other keys are the validator's to judge. But one that was meant to be Solid, like a mistyped
 * section, would leave the walls at their default without a word. */
static bool read_file(tl_context *ctx, tl_pool *pool, const char *path, bool is_config,
                      tl_solid_rules *rules)
{
    static const char *const solid[] = {"Solid", NULL};
    tl_ini_section *section = NULL;
    bool ok = tl_ini_read(ctx, pool, path, &section);
    for (; ok && section; section = section->next) {
        ok = !is_config || tl_ini_kind(ctx, section, tl_config_sections) >= 0;
        if (!tl_same_word(section->kind, *tl_config_sections))
            continue;
        for (const tl_ini_entry *entry = section->entries; ok && entry; entry = entry->next)
            ok = tl_same_word(entry->key, *solid)
                     ? tl_add_solid_rules(ctx, pool, entry, rules)
                     : tl_same_word(entry->key, "Forbid") || !tl_suggest(entry->key, solid).near ||
                           tl_ini_unknown_key(ctx, entry, solid, NULL);
    }
    return ok;
}

const tl_solid_rules *tl_read_solid_rules(tl_context *ctx, tl_pool *pool, const char *tileset_ini)
{
    const char *config = tl_root_context(ctx)->config;
    tl_solid_rules *rules = tl_pool_alloc(ctx, pool, 1, sizeof *rules);
    bool ok = rules &&
              (!config || (tl_path_exists(config) ? read_file(ctx, pool, config, true, rules)
                                                  : tl_depend_on_absence(ctx, config))) &&
              (!tileset_ini || !tl_is_file(tileset_ini) ||
               read_file(ctx, pool, tileset_ini, false, rules));
    return ok ? tl_solid_rules_or_usual(rules) : NULL;
}

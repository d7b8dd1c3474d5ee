/* Reading the lines Solid. */
#include "game/config.h"

const char *const tl_solid_source_names[] = {"layer", "property", "kind", "value", "shapes", NULL};
const char *const tl_config_sections[] = {"Validate", "Object", "Godot", NULL};

bool tl_add_solid_rules(tl_context *ctx, tl_pool *pool, const tl_ini_entry *entry,
                        tl_solid_rules *rules)
{
    char *rest = tl_pool_copy(ctx, pool, entry->value);
    if (!rest)
        return false;
    for (char *item; (item = tl_ini_next_name(&rest));) {
        int source = tl_find_word(tl_next_item(&item, " \t"), tl_solid_source_names);
        const char *name = item ? tl_ini_unquote(tl_trim(item)) : "";
        if (source < 0 || !*name != (source == TL_SOLID_SHAPES))
            return tl_fail(ctx, entry->place,
                           "cannot read Solid = %.80s; write layer NAME, property NAME, kind NAME, "
                           "value NAME or shapes, with a comma before the next",
                           entry->raw);
        if (rules->count == TL_MAX_SOLID_RULES)
            return tl_fail(ctx, entry->place, "%s has more than the limit of %d; leave some out",
                           entry->key, TL_MAX_SOLID_RULES);
        rules->items[rules->count++] = (tl_solid_rule){(tl_solid_source)source, name};
    }
    return true;
}

const tl_solid_rules *tl_solid_rules_or_usual(const tl_solid_rules *given)
{
    static const tl_solid_rules usual = {{{TL_SOLID_LAYER, "collision*"},
                                          {TL_SOLID_KIND, "collision*"},
                                          {TL_SOLID_PROPERTY, "collides"},
                                          {TL_SOLID_PROPERTY, "solid"},
                                          {TL_SOLID_SHAPES, ""}},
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

const tl_solid_rules *tl_read_solid_rules(tl_context *ctx, tl_pool *pool, const tl_tileset *tileset)
{
    const char *config = tl_root_context(ctx)->config;
    tl_solid_rules *rules = tl_pool_alloc(ctx, pool, 1, sizeof *rules);
    bool ok = rules &&
              (!config || (tl_path_exists(config) ? read_file(ctx, pool, config, true, rules)
                                                  : tl_depend_on_absence(ctx, config))) &&
              (!tileset || !tileset->ini_path || !tl_is_file(tileset->ini_path) ||
               read_file(ctx, pool, tileset->ini_path, false, rules));
    return ok ? tl_solid_rules_or_usual(rules) : NULL;
}

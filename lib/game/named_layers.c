/* Which layers a game's settings speak of. */
#include "game/named_layers.h"
#include "base/ini.h"

static bool add_entry(tl_context *ctx, tl_pool *pool, const tl_ini_entry *entry,
                      tl_selectors *layers)
{
    char *rest = tl_pool_copy(ctx, pool, entry->raw);
    if (!rest)
        return false;
    for (char *item; (item = tl_ini_next_name(&rest));) {
        const bool listed = tl_same_word(entry->key, "Layers");
        tl_selector selector = {TL_SELECT_LAYER, listed ? tl_ini_unquote(item) : item};
        if ((listed || tl_scan_selector(item, &selector)) && selector.sort == TL_SELECT_LAYER &&
            !tl_add_selector(ctx, entry->place, "the list of layers", layers, selector))
            return false;
    }
    return true;
}

bool tl_read_named_layers(tl_context *ctx, tl_pool *pool, tl_selectors *layers)
{
    const char *config = tl_root_context(ctx)->config;
    tl_ini_section *section = NULL;
    bool ok = !config || !tl_path_exists(config) || tl_ini_read(ctx, pool, config, &section);
    for (; ok && section; section = section->next)
        for (const tl_ini_entry *entry = section->entries; ok && entry; entry = entry->next)
            ok = add_entry(ctx, pool, entry, layers);
    return ok;
}

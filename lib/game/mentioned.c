/* The selectors in a game's settings. */
#include "game/mentioned.h"
#include "base/ini.h"

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    tl_selector_sort sort;
    tl_selectors *list;
} reader;

/* A Link has its selector before a colon, and a Waive between its rule and its map. */
static char *selectors_in(const char *key, char *text)
{
    char *end = tl_same_word(key, "Link")    ? strrchr(text, ':')
                : tl_same_word(key, "Waive") ? strstr(text, " in ")
                                             : NULL;
    if (end)
        *end = '\0';
    return tl_same_word(key, "Waive") ? text + strcspn(text, " \t") : text;
}

static bool add_entry(const reader *r, const tl_ini_entry *entry)
{
    char *rest = tl_pool_copy(r->ctx, r->pool, entry->raw);
    if (!rest)
        return false;
    rest = selectors_in(entry->key, rest);
    for (char *item; (item = tl_ini_next_name(&rest));) {
        const bool listed = tl_same_word(entry->key, "Layers");
        tl_selector selector = {TL_SELECT_LAYER, listed ? tl_ini_unquote(item) : item};
        if ((listed || tl_scan_selector(item, &selector)) && selector.sort == r->sort &&
            !tl_add_selector(r->ctx, entry->place, "the list of selectors of one sort", r->list,
                             selector))
            return false;
    }
    return true;
}

static bool read_file(const reader *r, const char *path)
{
    tl_ini_section *section = NULL;
    bool ok = !path || !tl_is_file(path) || tl_ini_read(r->ctx, r->pool, path, &section);
    for (; ok && section; section = section->next)
        for (const tl_ini_entry *entry = section->entries; ok && entry; entry = entry->next)
            ok = !tl_same_word(section->kind, "Validate") || add_entry(r, entry);
    return ok;
}

bool tl_read_mentioned(tl_context *ctx, tl_pool *pool, const tl_tileset *tileset,
                       tl_selector_sort sort, tl_selectors *list)
{
    const reader r = {ctx, pool, sort, list};
    return read_file(&r, tl_root_context(ctx)->config) &&
           (!tileset || read_file(&r, tileset->ini_path));
}

/* Settings may pick a tile by its number, its IntGrid or its name in a tileset, and packing takes
 * all of those away. So such a tile gets a property that lists the selectors, and they go on
 * picking it: in a Godot scene's walls, and when the release is checked. */
#include "game/config.h"
#include "game/mentioned.h"
#include "pack/packing.h"

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    const tl_packed *m;
    tl_selectors lists[2];
} marker;

/* Sets `*text` to the selectors that pick the tile, and would not by its class. */
static bool list_pickers(const marker *k, const tl_art *art, const tl_art_tile *tile,
                         const char **text)
{
    *text = "";
    for (const tl_selectors *list = k->lists; list < k->lists + TL_COUNT(k->lists); list++) {
        tl_picks picks = tl_pack_pick(list, k->m, art, tile->id) &
                         ~tl_select_named(list, list->items->sort, tile->kind);
        for (const tl_selector *s = list->items; *text && picks; s++, picks >>= 1)
            if (picks & 1)
                *text = tl_pool_printf(k->ctx, k->pool, "%s%s%s %s", *text,
                                       **text ? TL_BETWEEN_PICKERS : "", tl_selector_words[s->sort],
                                       s->name);
    }
    return *text != NULL;
}

static int compare_entries(const void *a, const void *b)
{
    return TL_ORDER(((const tl_art_tile *)a)->id, ((const tl_art_tile *)b)->id);
}

static bool mark_art(const marker *k, const tl_intern *used, uint32_t number, tl_art *art)
{
    TL_OWNED(tl_buffer) entries = {0};
    bool any = false;
    if (!tl_buffer_add(k->ctx, &entries, art->tiles, art->tile_entry_count * sizeof *art->tiles))
        return false;
    for (uint32_t i = 0; i < used->count; i++) {
        const tl_tile_ref *ref = tl_intern_key(used, i);
        const tl_art_tile *old = ref->art == number ? tl_art_find(art, ref->id) : NULL;
        tl_art_tile tile = old ? *old : (tl_art_tile){ref->id, "", .picture.path = ""};
        tl_property mark = {TL_PICKED_BY, TL_TEXT, ""};
        if (ref->art == number && !list_pickers(k, art, &tile, &mark.text))
            return false;
        if (!*mark.text)
            continue;
        tl_properties marked = {&mark, 1};
        if (!tl_join_properties(k->ctx, k->pool, &marked, tile.properties) ||
            !(marked.items = TL_POOL_DUP(k->ctx, k->pool, marked.items, marked.count)))
            return false;
        tile.properties = marked;
        if (old)
            TL_ITEM(entries, tl_art_tile, old - art->tiles) = tile;
        else if (!tl_buffer_add(k->ctx, &entries, &tile, sizeof tile))
            return false;
        any = true;
    }
    if (!any)
        return true;
    art->tile_entry_count = TL_ITEMS(entries, tl_art_tile);
    qsort(entries.data, art->tile_entry_count, sizeof *art->tiles, compare_entries);
    return (art->tiles = tl_pool_keep(k->ctx, k->pool, &entries)) != NULL;
}

/* The layer of an LDtk level whose stacked tiles have become the one called "NAME 2", say. */
static const tl_stratum *stacked_from(const tl_map *source, const char *name)
{
    const tl_stratum *found = NULL;
    for (const tl_stratum *s = source->strata; s < source->strata + source->stratum_count; s++) {
        const char *rest = tl_after(name, s->name);
        if (rest && !*rest)
            return NULL;
        if (rest && s->stamp_count && *rest == ' ' && !rest[1 + strspn(rest + 1, "0123456789")])
            found = s;
    }
    return found;
}

/* Such a layer counts as its source does, except that an IntGrid's tiles are only its picture. */
static bool mark_layers(const marker *k)
{
    tl_map *map = k->m->draft.map;
    if (!tl_traits_of(k->m->source).level)
        return true;
    const tl_solid_rules *solid = tl_read_solid_rules(k->ctx, k->pool, NULL);
    tl_selectors named = {0};
    if (!solid || !tl_read_mentioned(k->ctx, k->pool, NULL, TL_SELECT_LAYER, &named))
        return false;
    for (tl_stratum *s = map->strata; s < map->strata + map->stratum_count; s++) {
        const tl_stratum *from = stacked_from(k->m->source, s->name);
        const char *name = !from ? s->name : from->kind == TL_STAMP_LAYER ? from->name : "";
        if (tl_select_named(solid, TL_SELECT_LAYER, name) ==
                tl_select_named(solid, TL_SELECT_LAYER, s->name) &&
            tl_select_named(&named, TL_SELECT_LAYER, name) ==
                tl_select_named(&named, TL_SELECT_LAYER, s->name))
            continue;
        const tl_property *mark =
            TL_POOL_DUP(k->ctx, k->pool, (&(tl_property){TL_PICKED_AS, TL_TEXT, name}), 1);
        if (!mark || !tl_join_properties(k->ctx, k->pool, &s->properties, (tl_properties){mark, 1}))
            return false;
    }
    return true;
}

bool tl_pack_mark_picked(tl_context *ctx, tl_packed *m)
{
    tl_map *map = m->draft.map;
    marker k = {ctx, &m->writing.pool, m};
    if (!mark_layers(&k) ||
        !tl_read_mentioned(ctx, k.pool, m->options.tileset, TL_SELECT_TILE, &k.lists[0]) ||
        !tl_read_mentioned(ctx, k.pool, m->options.tileset, TL_SELECT_VALUE, &k.lists[1]))
        return false;
    if (!k.lists[0].count && !k.lists[1].count)
        return true;
    static const tl_property renumbered = {TL_RENUMBERED, TL_BOOLEAN, NULL, 1};
    TL_OWNED(tl_buffer) tiles = {0};
    TL_OWNED(tl_intern) used = {.key_size = sizeof(tl_tile_ref)};
    bool ok = tl_list_used_tiles(ctx, map, &tiles);
    for (uint32_t i = 0, number = 0; ok && i < TL_ITEMS(tiles, tl_tile_ref); i++)
        ok = tl_intern_add(ctx, &used, &TL_ITEM(tiles, tl_tile_ref, i), &number);
    for (uint32_t i = 0; ok && i < map->art_count; i++)
        ok = mark_art(&k, &used, i + 1, &map->arts[i]);
    return ok && (!k.lists[1].count || tl_join_properties(ctx, k.pool, &map->properties,
                                                          (tl_properties){&renumbered, 1}));
}

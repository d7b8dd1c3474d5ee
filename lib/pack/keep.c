/* The tiles that a game places itself. */
#include "export/steps.h"
#include "pack/packing.h"

bool tl_pack_read_keep(tl_packing *p)
{
    bool ok = true;
    for (size_t i = 0; ok && i < p->options->keep_count; i++) {
        tl_selector selector;
        ok = tl_parse_selector(p->ctx, &p->pool, tl_in(NULL), p->options->keep[i], &selector) &&
             tl_add_selector(p->ctx, tl_in(NULL), "tl_pack_options.keep", &p->keep, selector);
    }
    if (!ok && p->ctx->error.status == TL_INVALID)
        p->ctx->error.status = TL_BAD_CALL;
    return ok;
}

/* Every id that an art may have is below this. The stated count serves if the sheet is missing. */
static bool count_ids(tl_context *ctx, const tl_map *map, const tl_art *art, uint64_t *count)
{
    tl_art_picture sheet;
    tl_rect rect;
    *count = art->tile_count;
    if (tl_art_locate(ctx, map->store->shelf, art, 0, &sheet, &rect))
        *count = tl_tiles_along(sheet.width, art->tile_width, art) *
                 tl_tiles_along(sheet.height, art->tile_height, art);
    else if (ctx->error.status == TL_NO_MEMORY)
        return false;
    ctx->error.status = TL_OK;
    return true;
}

tl_picks tl_pack_pick(const tl_selectors *list, const tl_packed *m, const tl_art *art, uint32_t id)
{
    uint32_t layer = 0;
    uint32_t code = 0;
    const bool coded = m->options.tileset && tl_is_exported_art(art) &&
                       tl_exported_meaning(art, id, &layer, &code);
    if (!coded && !tl_traits_of(m->source).level &&
        !tl_property_find(m->source->properties, TL_RENUMBERED)) {
        const tl_art_tile *tile = tl_art_find(art, id);
        if (!tile || !tl_property_index(tl_property_find(tile->properties, "code"), &code))
            code = id + 1;
    }
    return tl_select_art_tile(list, art, id) |
           (coded || code ? tl_select_code(list, coded ? m->options.tileset : NULL, layer, code)
                          : 0);
}

bool tl_pack_list_kept(tl_context *ctx, const tl_packing *p, tl_packed *m)
{
    const tl_map *map = m->draft.map;
    for (uint32_t number = 1; p->keep.count && number <= map->art_count; number++) {
        const tl_art *art = &map->arts[number - 1];
        uint64_t count = art->tile_entry_count;
        if (*art->sheet.path && !count_ids(ctx, map, art, &count))
            return false;
        for (uint32_t i = 0; i < count; i++) {
            const tl_tile_ref tile = {number, *art->sheet.path ? i : art->tiles[i].id};
            const tl_picks picks = tl_pack_pick(&p->keep, m, art, tile.id);
            m->picked |= picks;
            if (picks && !tl_buffer_add(ctx, &m->used, &tile, sizeof tile))
                return false;
        }
    }
    return true;
}

bool tl_pack_check_keep(const tl_packing *p)
{
    for (size_t i = 0; i < p->keep.count; i++) {
        const tl_selector selector = p->keep.items[i];
        bool known = false;
        for (const tl_packed *m = p->files; !known && m < p->files + p->map_count; m++)
            known = m->picked >> i & 1 ||
                    ((selector.sort == TL_SELECT_LAYER || p->options->keep_ids) &&
                     tl_selector_is_known(selector, m->source, m->options.tileset));
        if (!known)
            return tl_fail(p->ctx, tl_in(NULL),
                           "tl_pack_options.keep \"%s\" picks no %s of these maps; correct it",
                           p->options->keep[i],
                           selector.sort == TL_SELECT_LAYER ? "layer" : "tile in the tilesets");
    }
    return true;
}

/* Rearranging a baked sheet, so that every id of an edit file keeps its meaning. */
#include "export/steps.h"

static bool stands_for(tl_slot slot, uint32_t layer, uint32_t code)
{
    return tl_is_whole_slot(slot) && slot.tile->layer == layer && slot.tile->code == code;
}

/* A tile's frames lie in their order, so those before an id tell which one it showed. */
static uint32_t earlier_frames(const tl_art *old, uint32_t id, uint32_t layer, uint32_t code)
{
    uint32_t count = 0;
    for (const tl_art_tile *entry = old->tiles; entry->id < id; entry++) {
        uint32_t other[2] = {0};
        count += tl_exported_meaning(old, entry->id, &other[0], &other[1]) && other[0] == layer &&
                 other[1] == code;
    }
    return count;
}

/* A picture for an old id: one that has lost its place, or the one it had, or a stand-in. */
static bool find_slot(const tl_export *e, tl_buffer *homeless, const tl_art *old, uint32_t id,
                      tl_slot *slot)
{
    uint32_t layer = 0;
    uint32_t code = 0;
    (void)tl_exported_meaning(old, id, &layer, &code);
    for (size_t i = 0; i < TL_ITEMS(*homeless, tl_slot); i++) {
        if (stands_for(TL_ITEM(*homeless, tl_slot, i), layer, code)) {
            *slot = TL_ITEM(*homeless, tl_slot, i);
            TL_ITEM(*homeless, tl_slot, i).tile = NULL;
            return true;
        }
    }
    *slot = (tl_slot){tl_tileset_tile(e->tileset, layer, code),
                      TL_PLAIN_FRAME + earlier_frames(old, id, layer, code)};
    slot->frame = tl_is_whole_slot(*slot) ? slot->frame : TL_PLAIN_FRAME;
    if (slot->tile && tl_tile_has_picture(slot->tile))
        return true;
    tl_tile *gone = tl_pool_alloc(e->ctx, &e->writing->pool, 1, sizeof *gone);
    if (gone)
        *gone = (tl_tile){"missing",
                          .layer = (uint8_t)layer,
                          .code = (uint16_t)code,
                          .columns = 1,
                          .rows = 1,
                          .first_code = (uint16_t)code,
                          .moment_count = 1,
                          .first_frame = TL_PLAIN_FRAME,
                          .frame_count = 1};
    return (slot->tile = gone) != NULL;
}

/* True if the old art gives this id a meaning that the slot does not have. */
static bool clashes(const tl_art *old, uint32_t id, tl_slot slot)
{
    uint32_t layer = 0;
    uint32_t code = 0;
    return tl_exported_meaning(old, id, &layer, &code) && layer < TL_MAX_LAYERS &&
           code <= TL_MAX_CODE && !stands_for(slot, layer, code);
}

static bool arrange(const tl_export *e, const tl_art *old, tl_buffer *slots, bool *moved)
{
    TL_OWNED(tl_buffer) homeless = {0};
    uint32_t count = (uint32_t)TL_ITEMS(*slots, tl_slot);
    bool ok = true;
    for (uint32_t id = 0; ok && id < count; id++) {
        tl_slot slot = TL_ITEM(*slots, tl_slot, id);
        if (clashes(old, id, slot)) {
            *moved = true;
            ok = tl_buffer_add(e->ctx, &homeless, &slot, sizeof slot);
        }
    }
    for (uint32_t id = 0; ok && id < count; id++)
        if (clashes(old, id, TL_ITEM(*slots, tl_slot, id)))
            ok = find_slot(e, &homeless, old, id, &TL_ITEM(*slots, tl_slot, id));
    /* Those left over take the blanks after the last tile, and then new places. */
    while (slots->size && !TL_ITEM(*slots, tl_slot, TL_ITEMS(*slots, tl_slot) - 1).tile &&
           TL_ITEMS(*slots, tl_slot) > TL_CODES)
        slots->size -= sizeof(tl_slot);
    for (size_t i = 0; ok && i < TL_ITEMS(homeless, tl_slot); i++)
        if (tl_is_whole_slot(TL_ITEM(homeless, tl_slot, i)))
            ok = tl_buffer_add(e->ctx, slots, &TL_ITEM(homeless, tl_slot, i), sizeof(tl_slot));
    return ok;
}

bool tl_export_rearrange(tl_export *e, tl_export_sheet *sheet, const tl_art *old)
{
    enum { MOST_IDS = 1 << 20 };
    tl_pool *pool = &e->writing->pool;
    if (old->tile_count > MOST_IDS)
        return tl_fail(e->ctx, tl_at(e->map->source, old->line),
                       "\"%s\" has more than the limit of %d tiles; restore the file", old->name,
                       MOST_IDS);
    TL_OWNED(tl_buffer) slots = {0};
    sheet->rearranged = old->tile_count > sheet->used;
    bool ok = (!sheet->used ||
               tl_buffer_add(e->ctx, &slots, sheet->grid.slots, sheet->used * sizeof(tl_slot))) &&
              tl_buffer_pad(e->ctx, &slots, old->tile_count * sizeof(tl_slot)) &&
              arrange(e, old, &slots, &sheet->rearranged);
    if (ok && sheet->rearranged) {
        const char *folder = tl_side_file(e->writing, ".tiles");
        sheet->used = TL_MAX((uint32_t)TL_ITEMS(slots, tl_slot), old->tile_count);
        tl_export_size_sheet(e, sheet);
        sheet->used = sheet->grid.columns * sheet->grid.rows;
        ok = folder &&
             (sheet->path = tl_pool_printf(e->ctx, pool, "%s/" TL_REARRANGED_PREFIX "%s", folder,
                                           sheet->grid.file)) &&
             (sheet->grid.slots = tl_pool_alloc(e->ctx, pool, sheet->used, sizeof(tl_slot)));
        if (ok)
            memcpy(sheet->grid.slots, slots.data, slots.size);
    }
    return ok;
}

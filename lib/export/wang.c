/* A Wang set for each Autotile, by which editors go on painting with it. */
#include "tiled/wang.h"
#include "export/steps.h"

enum { OWN_COLOR = 1, ALL_JOINED = 255 };

static const char *name_set(const tl_export *e, const tl_tile *tile, const tl_autotile *block)
{
    const char *name = tile->name;
    for (size_t i = 0; name && i < block->against_count; i++)
        name = tl_pool_printf(e->ctx, &e->writing->pool, "%s%s%s", name, i ? ", " : " against ",
                              block->against[i]->name);
    return name;
}

/* Its pictures count as the fill, so that painting joins the cells that show them. */
static void put_tiles(tl_wang_writer *w, const tl_export_sheet *sheet, const tl_tile *tile,
                      const tl_autotile *block)
{
    for (uint32_t id = 0; id < sheet->used; id++) {
        tl_slot slot = sheet->grid.slots[id];
        if (slot.tile != tile || !tl_is_whole_slot(slot))
            continue;
        tl_frame_info frame = tl_describe_frame(tile, slot.frame);
        bool fill = frame.role == TL_PICTURE && tile->edges->kind != TL_BY_SIDES;
        if (fill || frame.autotile == block)
            tl_wang_put_tile(w, id, fill ? ALL_JOINED : frame.shaped.shape, OWN_COLOR, 0);
    }
}

bool tl_export_wang_sets(const tl_export *e, const tl_export_sheet *sheet, tl_properties *extras)
{
    tl_wang_writer w;
    if (!tl_wang_start(e->ctx, &w))
        return false;
    const char *name = "";
    for (uint32_t id = 0; id < sheet->used; id++) {
        const tl_tile *tile = sheet->grid.slots[id].tile;
        for (size_t i = 0; name && tile && tile->edges && i < tile->edges->count; i++) {
            const tl_autotile *block = &tile->edges->blocks[i];
            if (sheet->grid.slots[id].frame != block->first_frame ||
                !(name = name_set(e, tile, block)))
                continue;
            tl_wang_open(&w, name, tile->edges->kind, tile->name, NULL);
            put_tiles(&w, sheet, tile, block);
            tl_wang_close(&w);
        }
    }
    return tl_wang_finish(e->ctx, &e->writing->pool, &w, extras) && name;
}

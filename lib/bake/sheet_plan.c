/* Deciding where each picture goes. */
#include "bake/sheets.h"
#include <stdio.h>

enum { IDS_PER_UPPER_LAYER = TL_CODES * (1 + TL_MAX_VARIANTS) };

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    tl_sheets *sheets;
    tl_buffer slots; /* of the sheet that is being filled */
} planner;

static const tl_tile *pictured_tile(const planner *p, unsigned layer, unsigned code)
{
    const tl_tile *tile = p->sheets->tileset->tiles[layer][code];
    return tile && tile->pictures[0].path ? tile : NULL;
}

static uint32_t slot_count(const planner *p)
{
    return (uint32_t)(TL_ITEMS(p->slots, tl_slot));
}

static bool add_slot(planner *p, const tl_tile *tile, unsigned frame)
{
    return tl_buffer_add(p->ctx, &p->slots, &(tl_slot){tile, (uint8_t)frame}, sizeof(tl_slot));
}

static void mark_first(planner *p, const tl_tile *tile)
{
    p->sheets->first[tile->layer][tile->code] =
        (tl_spot){(uint16_t)p->sheets->count, slot_count(p)};
}

static bool close_sheet(planner *p, uint32_t columns, uint32_t first_id, const char *name_format,
                        unsigned number)
{
    const tl_tileset *tileset = p->sheets->tileset;
    uint32_t border = 2 * p->sheets->options.extrude;
    if (!p->slots.size)
        return true;
    tl_sheet *sheet = &p->sheets->sheets[p->sheets->count++];
    snprintf(sheet->file, sizeof sheet->file, name_format, number);
    sheet->columns = columns;
    sheet->rows = tl_ceil_div(slot_count(p), columns);
    sheet->width = columns * (tileset->tile_width + border);
    sheet->height = sheet->rows * (tileset->tile_height + border);
    sheet->first_id = first_id;
    sheet->slots = tl_pool_alloc(p->ctx, p->pool, (size_t)columns * sheet->rows, sizeof(tl_slot));
    if (sheet->slots)
        memcpy(sheet->slots, p->slots.data, p->slots.size);
    p->slots.size = 0;
    return sheet->slots != NULL;
}

unsigned tl_atlas_frame_count(const tl_tileset *tileset, const tl_tile *tile, tl_layout layout)
{
    if (layout != TL_STRIP)
        return TL_ATLAS_FRAMES;
    if (tile->atlas.path)
        return tile->atlas.image.width / tileset->tile_width;
    return !tile->masks || tile->masks->diagonals ? TL_MASKS : TL_NED;
}

static bool plan_ground(planner *p, const tl_tile *tile)
{
    const tl_bake_options *options = &p->sheets->options;
    if (!tile || (options->layout == TL_STRIP && !tile->code)) /* code 0 is never an overlay */
        return true;
    unsigned frames = tl_atlas_frame_count(p->sheets->tileset, tile, options->layout);
    mark_first(p, tile);
    for (unsigned frame = 0; frame < frames; frame++)
        if (!add_slot(p, tile, frame))
            return false;
    return options->pack || close_sheet(p, TL_MIN(frames, TL_ATLAS_COLUMNS),
                                        1U + tile->code * TL_ATLAS_FRAMES, "%u.png", tile->code);
}

/* Unless packed, a tile's slot is its code, and variants follow all 256 codes. */
static bool plan_upper(planner *p, unsigned layer)
{
    bool pack = p->sheets->options.pack;
    for (unsigned variants = 0; variants < 2; variants++) {
        for (unsigned code = 1; code < TL_CODES; code++) {
            const tl_tile *tile = pictured_tile(p, layer, code);
            if (!tile || (variants && !tile->variant_count))
                continue;
            while (!pack && slot_count(p) < (variants ? TL_CODES : code))
                if (!add_slot(p, NULL, 0))
                    return false;
            if (variants)
                p->sheets->first_variant[layer][code] = slot_count(p);
            else
                mark_first(p, tile);
            for (unsigned v = variants; v <= variants * tile->variant_count; v++)
                if (!add_slot(p, tile, TL_PLAIN_FRAME + v))
                    return false;
        }
    }
    uint32_t first_id = 1 + TL_CODES * TL_ATLAS_FRAMES + (layer - 1) * IDS_PER_UPPER_LAYER;
    return pack || close_sheet(p, TL_ATLAS_COLUMNS, first_id, "layer-%u.png", layer + 1);
}

static bool plan(planner *p)
{
    for (unsigned code = 0; code < TL_CODES; code++)
        if (!plan_ground(p, pictured_tile(p, 0, code)))
            return false;
    for (unsigned layer = 1; layer < p->sheets->tileset->layer_count; layer++)
        if (!plan_upper(p, layer))
            return false;
    uint32_t columns = TL_ATLAS_COLUMNS;
    while (columns * columns < slot_count(p))
        columns += TL_ATLAS_COLUMNS;
    return close_sheet(p, columns, 1, "tileset.png", 0);
}

tl_sheets *tl_sheets_plan(tl_context *ctx, tl_pool *pool, const tl_tileset *tileset,
                          const tl_bake_options *options)
{
    planner p = {ctx, pool, tl_pool_alloc(ctx, pool, 1, sizeof(tl_sheets))};
    if (!p.sheets)
        return NULL;
    p.sheets->tileset = tileset;
    p.sheets->options = *options;
    p.sheets->sheets = tl_pool_alloc(ctx, pool, TL_CODES + TL_MAX_LAYERS, sizeof(tl_sheet));
    bool ok = p.sheets->sheets && plan(&p);
    tl_buffer_free(&p.slots);
    return ok ? p.sheets : NULL;
}

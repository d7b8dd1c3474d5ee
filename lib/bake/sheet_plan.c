/* Deciding where each picture goes. */
#include "bake/sheets.h"
#include <stdio.h>

enum { IDS_PER_UPPER_LAYER = TL_CODES * (1 + TL_MAX_VARIANTS), MOST_TALLNESS = 16 };

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    tl_sheets *sheets;
    tl_buffer slots; /* of the sheet that is being filled */
    uint32_t next_id;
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

static bool add_slots(planner *p, const tl_tile *tile, uint32_t first, uint32_t end)
{
    for (uint32_t frame = first; frame < end; frame++)
        if (!tl_buffer_add(p->ctx, &p->slots, &(tl_slot){tile, frame}, sizeof(tl_slot)))
            return false;
    return true;
}

static bool add_frames(planner *p, const tl_tile *tile, uint32_t end)
{
    p->sheets->spots[tile->layer][tile->code] =
        (tl_tile_spots){(uint32_t)p->sheets->count, slot_count(p), slot_count(p) + 1};
    return add_slots(p, tile, tile->first_frame, end);
}

/* Leaves places blank, up to `slot`, unless all is packed. */
static bool skip_to(planner *p, uint32_t slot)
{
    return p->sheets->options.pack || tl_buffer_pad(p->ctx, &p->slots, slot * sizeof(tl_slot));
}

/* The least multiple of the usual width with which a sheet is at most `tallness` times as high. */
static uint32_t columns_for(const planner *p, uint32_t tallness)
{
    uint64_t columns = TL_ATLAS_COLUMNS;
    while (columns * columns * tallness < slot_count(p))
        columns += TL_ATLAS_COLUMNS;
    return (uint32_t)columns;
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
    sheet->first_id = TL_MAX(first_id, p->next_id);
    p->next_id = sheet->first_id + columns * sheet->rows;
    sheet->slots = tl_pool_alloc(p->ctx, p->pool, (size_t)columns * sheet->rows, sizeof(tl_slot));
    if (sheet->slots)
        memcpy(sheet->slots, p->slots.data, p->slots.size);
    p->slots.size = 0;
    return sheet->slots != NULL;
}

unsigned tl_atlas_frame_count(const tl_tileset *tileset, const tl_tile *tile, tl_layout layout)
{
    if (layout != TL_STRIP)
        return TL_MAX(TL_ATLAS_FRAMES, tl_frames_end(tile));
    if (tile->atlas.path)
        return tile->atlas.image.width / tileset->tile_width;
    return !tile->masks || tile->masks->diagonals ? TL_MASKS : TL_NED;
}

static bool plan_terrain(planner *p, const tl_tile *tile)
{
    const tl_bake_options *options = &p->sheets->options;
    if (!tile || tile->hard_edges ||
        (options->layout == TL_STRIP && !tile->code)) /* code 0 is never an overlay */
        return true;
    unsigned frames = tl_atlas_frame_count(p->sheets->tileset, tile, options->layout);
    uint32_t first_id = tile->code < TL_CODES ? 1U + tile->code * TL_ATLAS_FRAMES : 1;
    return add_frames(p, tile, frames) &&
           (options->pack || close_sheet(p, TL_MIN(frames, columns_for(p, MOST_TALLNESS)), first_id,
                                         "%u.png", tile->code));
}

/* True for a still tile of one-byte code that has only its picture and variants. */
static bool is_simple(const tl_tile *tile)
{
    return tile->code < TL_CODES && tl_frames_end(tile) == TL_PLAIN_FRAME + 1 + tile->variant_count;
}

/* Unless packed, a simple tile's slot is its code. Variants and other tiles follow all 256 codes.
 */
static bool plan_layer(planner *p, unsigned layer)
{
    bool any_simple = false;
    for (unsigned code = 0; code < TL_CODES; code++) {
        const tl_tile *tile = pictured_tile(p, layer, code);
        if (!tile || !tile->first_frame || !is_simple(tile))
            continue;
        any_simple = true;
        if (!skip_to(p, code) || !add_frames(p, tile, TL_PLAIN_FRAME + 1))
            return false;
    }
    for (uint32_t code = 0; code < p->sheets->tileset->code_counts[layer]; code++) {
        const tl_tile *tile = pictured_tile(p, layer, code);
        if (!tile || !tile->first_frame || (is_simple(tile) && !tile->variant_count))
            continue;
        if (any_simple && !skip_to(p, TL_CODES))
            return false;
        p->sheets->spots[layer][code].others = slot_count(p);
        if (!(is_simple(tile) ? add_slots(p, tile, TL_PLAIN_FRAME + 1, tl_frames_end(tile))
                              : add_frames(p, tile, tl_frames_end(tile))))
            return false;
    }
    uint32_t first_id =
        layer ? 1 + TL_CODES * TL_ATLAS_FRAMES + (layer - 1) * IDS_PER_UPPER_LAYER : 1;
    return p->sheets->options.pack ||
           close_sheet(p, columns_for(p, MOST_TALLNESS), first_id, "layer-%u.png", layer + 1);
}

static bool plan(planner *p)
{
    const tl_tileset *tileset = p->sheets->tileset;
    for (unsigned layer = 0; layer < tileset->layer_count; layer++) {
        uint32_t count = tileset->code_counts[layer];
        if (!(p->sheets->spots[layer] =
                  tl_pool_alloc(p->ctx, p->pool, count, sizeof(tl_tile_spots))))
            return false;
        for (uint32_t code = 0; !layer && code < count; code++)
            if (!plan_terrain(p, pictured_tile(p, 0, code)))
                return false;
        if (!plan_layer(p, layer))
            return false;
    }
    return close_sheet(p, columns_for(p, 1), 1, "tileset.png", 0);
}

tl_sheets *tl_sheets_plan(tl_context *ctx, tl_pool *pool, const tl_tileset *tileset,
                          const tl_bake_options *options)
{
    planner p = {ctx, pool, tl_pool_alloc(ctx, pool, 1, sizeof(tl_sheets))};
    if (!p.sheets)
        return NULL;
    p.sheets->tileset = tileset;
    p.sheets->options = *options;
    p.sheets->sheets =
        tl_pool_alloc(ctx, pool, tileset->code_counts[0] + TL_MAX_LAYERS, sizeof(tl_sheet));
    bool ok = p.sheets->sheets && plan(&p);
    tl_buffer_free(&p.slots);
    return ok ? p.sheets : NULL;
}

const char *const *tl_layout_names(void)
{
    static const char *const names[] = {"sheet", "strip", "blob47", "corner16", NULL};
    return names;
}

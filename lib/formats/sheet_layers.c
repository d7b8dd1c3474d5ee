#include "formats/sheet_layers.h"
#include "autotile/stack.h"
#include "base/path.h"

enum { LARGEST_TEXTURE = 16384 };

static const char finished_file[] = "flat.png";

typedef struct {
    uint32_t stack;
    uint16_t code, variant;
} finished_cell;

static tl_spot spot_of(const tl_sheet_layers *plan, const tl_tile *tile, unsigned frame)
{
    return tile && tile->pictures->path ? tl_sheets_find(plan->baked, tile, frame)
                                        : (tl_spot){TL_NO_SHEET};
}

static void transition_row(const tl_sheet_layers *plan, unsigned depth, uint32_t y, tl_spot *spots)
{
    const tl_tlc *view = tl_cache_view(plan->cache);
    tl_tile *const *ground = plan->baked->tileset->tiles[0];
    for (uint32_t x = 0; x < view->width; x++) {
        tl_overlay overlay = plan->stacks[tl_tlc_index(view, x, y)].overlays[depth];
        spots[x] = spot_of(plan, overlay.terrain ? ground[overlay.terrain] : NULL, overlay.frame);
    }
}

bool tl_sheet_layers_row(tl_sheet_layers *plan, tl_shown_layer shown, uint32_t y, tl_spot *spots)
{
    if (shown.transition) {
        transition_row(plan, shown.transition - 1, y, spots);
        return true;
    }
    const tl_tileset *tileset = plan->baked->tileset;
    const tl_tlc *view = tl_cache_view(plan->cache);
    const uint8_t *codes = tl_map_row(plan->writing->map, shown.layer, y);
    bool flat = !shown.layer && plan->writing->options->flatten;
    for (uint32_t x = 0; x < view->width; x++) {
        const tl_tile *tile = tileset->tiles[shown.layer][codes[x]];
        unsigned variant = tile && tile->variant_count ? tl_tile_variant(tileset, tile, x, y) : 0;
        spots[x] = spot_of(plan, tile, TL_PLAIN_FRAME + variant);
        finished_cell cell = {flat ? tl_tlc_index(view, x, y) : 0, codes[x], (uint16_t)variant};
        if (!flat || !plan->stacks[cell.stack].count)
            continue;
        spots[x].sheet = (uint16_t)plan->baked->count;
        if (!tl_intern_add(plan->writing->ctx, &plan->finished, &cell, &spots[x].slot))
            return false;
    }
    return true;
}

static bool plan_layers(tl_sheet_layers *plan)
{
    tl_writing *writing = plan->writing;
    const tl_tlc *view = tl_cache_view(plan->cache);
    plan->stacks = tl_pool_alloc(writing->ctx, &writing->pool, view->stack_count, sizeof(tl_stack));
    if (!plan->stacks)
        return false;
    unsigned deepest = 0;
    for (uint32_t i = 0; i < view->stack_count; i++) {
        plan->stacks[i] = tl_cached_stack(view, i);
        deepest = TL_MAX(deepest, plan->stacks[i].count);
    }
    for (unsigned depth = 0; depth <= (writing->options->flatten ? 0 : deepest); depth++)
        plan->layers[plan->layer_count++] = (tl_shown_layer){0, depth};
    for (unsigned layer = 1; layer < writing->map->layer_count; layer++)
        plan->layers[plan->layer_count++] = (tl_shown_layer){layer, 0};
    return true;
}

/* Numbers the finished cells by going over the ground once, and adds their sheet. */
static bool plan_finished_cells(tl_sheet_layers *plan)
{
    tl_writing *writing = plan->writing;
    const tl_tileset *tileset = plan->baked->tileset;
    uint32_t across = tileset->tile_width + 2 * plan->baked->options.extrude;
    uint32_t down = tileset->tile_height + 2 * plan->baked->options.extrude;
    uint32_t most_columns = LARGEST_TEXTURE / across;
    uint32_t most_rows = LARGEST_TEXTURE / down;
    tl_spot *row = tl_pool_alloc(writing->ctx, &writing->pool, writing->map->width, sizeof *row);
    for (uint32_t y = 0; y < writing->map->height; y++) {
        if (!row || !tl_sheet_layers_row(plan, plan->layers[0], y, row))
            return false;
        if (plan->finished.count > most_columns * most_rows)
            return tl_fail(writing->ctx, tl_in(writing->map->source),
                           "the distinct finished cells do not fit a texture of %d pixels a side; "
                           "leave out --flatten",
                           LARGEST_TEXTURE);
    }
    uint32_t count = plan->finished.count;
    if (!count)
        return true;
    uint32_t columns = tl_ceil_div(count, most_rows);
    while (columns * columns < count && columns < most_columns)
        columns++;
    uint32_t rows = tl_ceil_div(count, columns);
    tl_sheet *sheet = &plan->sheets[plan->sheet_count++];
    *sheet = (tl_sheet){"", columns, rows, columns * across, rows * down};
    memcpy(sheet->file, finished_file, sizeof finished_file);
    sheet->slots = tl_pool_alloc(writing->ctx, &writing->pool, columns * rows, sizeof(tl_slot));
    for (uint32_t i = 0; sheet->slots && i < count; i++) {
        const finished_cell *cell = tl_intern_key(&plan->finished, i);
        sheet->slots[i] = (tl_slot){tileset->tiles[0][cell->code], TL_PLAIN_FRAME};
    }
    return sheet->slots != NULL;
}

static bool save_finished_cells(const tl_sheet_layers *plan, const char *path)
{
    tl_context *ctx = plan->writing->ctx;
    tl_tileset *tileset = plan->writing->options->tileset;
    const tl_sheet *sheet = &plan->sheets[plan->baked->count];
    tl_image cell = {0};
    tl_image spare = {0};
    tl_image image = {0};
    bool ok = tl_tileset_spare(ctx, tileset, path) && tl_tileset_decode(ctx, tileset, NULL) &&
              tl_image_new(ctx, tileset->tile_width, tileset->tile_height, &cell) &&
              tl_image_new(ctx, cell.width, cell.height, &spare) &&
              tl_image_new(ctx, sheet->width, sheet->height, &image);
    for (uint32_t i = 0; ok && i < plan->finished.count; i++) {
        const finished_cell *key = tl_intern_key(&plan->finished, i);
        tl_draw_ground(tileset, (uint8_t)key->code, key->variant, &plan->stacks[key->stack],
                       cell.pixels, spare.pixels);
        tl_place_tile(&image, sheet->columns, i, &cell, plan->baked->options.extrude);
    }
    ok = ok && tl_image_save(ctx, &image, path);
    tl_image_free(&cell);
    tl_image_free(&spare);
    tl_image_free(&image);
    return ok;
}

static bool save_sheets(tl_sheet_layers *plan)
{
    tl_writing *writing = plan->writing;
    tl_context *ctx = writing->ctx;
    const char *shared = writing->options->use_tileset;
    const char *own = shared;
    if ((!shared || plan->finished.count) && !(own = tl_picture_folder(writing)))
        return false;
    if (!shared && !tl_sheets_save(ctx, writing->options->tileset, plan->baked, own))
        return false;
    for (size_t i = 0; i < plan->sheet_count; i++) {
        bool baked = i < plan->baked->count;
        const char *path =
            tl_path_join(ctx, &writing->pool, baked && shared ? shared : own, plan->sheets[i].file);
        if (!path || (!baked && !save_finished_cells(plan, path)))
            return false;
        plan->paths[i] = tl_path_from(ctx, &writing->pool, tl_output_path(writing->out), path);
        if (!plan->paths[i])
            return false;
    }
    return true;
}

bool tl_sheet_layers_make(tl_writing *writing, tl_sheet_layers *plan)
{
    tl_context *ctx = writing->ctx;
    const tl_map *map = writing->map;
    const tl_tileset *tileset = writing->options->tileset;
    const char *shared = writing->options->use_tileset;
    *plan = (tl_sheet_layers){.writing = writing, .finished = {.key_size = sizeof(finished_cell)}};
    tl_code_set codes = {0};
    for (unsigned layer = 1; layer < map->layer_count; layer++)
        if (!tl_tileset_check_codes(ctx, tileset, map, layer, tl_map_bounds(map), &codes))
            return false;
    plan->baked = shared ? tl_sheets_of_folder(ctx, &writing->pool, tileset, shared)
                         : tl_sheets_plan(ctx, &writing->pool, tileset, &(tl_bake_options){0});
    if (!plan->baked)
        return false;
    if (plan->baked->options.layout != TL_SHEET)
        return tl_fail(ctx, tl_in(shared), "strips lack the plain tiles; bake with --layout sheet");
    size_t count = plan->sheet_count = plan->baked->count;
    if (!(plan->cache = tl_cache_build(ctx, map, tileset)) ||
        !(plan->sheets = tl_pool_alloc(ctx, &writing->pool, count + 1, sizeof *plan->sheets)) ||
        !(plan->paths = tl_pool_alloc(ctx, &writing->pool, count + 1, sizeof *plan->paths)))
        return false;
    memcpy(plan->sheets, plan->baked->sheets, count * sizeof *plan->sheets);
    return plan_layers(plan) && (!writing->options->flatten || plan_finished_cells(plan)) &&
           save_sheets(plan);
}

void tl_sheet_layers_free(tl_sheet_layers *plan)
{
    tl_cache_free(plan->cache);
    tl_intern_free(&plan->finished);
}

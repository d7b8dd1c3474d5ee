/* Planning, drawing and saving the pictures of an export. */
#include "export/steps.h"
#include "map/shelf_pixels.h"

/* The first ids of the export's own sheets are round numbers after those of the baked ones, so
 * that they stay put when a tile is added. */
enum { IDS_BETWEEN_SHEETS = 1000, LEAST_OWN_ID = 99 * IDS_BETWEEN_SHEETS + 1 };

static bool is_ground_sheet(const tl_sheet *grid)
{
    for (uint32_t i = 0; i < grid->columns * grid->rows; i++)
        if (grid->slots[i].tile && grid->slots[i].tile->layer)
            return false;
    return true;
}

bool tl_export_plan_sheets(tl_export *e)
{
    tl_writing *w = e->writing;
    const char *given = w->options->use_tileset;
    /* Unsaved, the baked sheets are shared by all maps of the tileset. */
    const char *folder = given ? given
                         : w->unsaved && e->tileset->ini_path
                             ? tl_pool_printf(e->ctx, &w->pool, "%s#", e->tileset->path)
                             : tl_side_file(w, ".tiles");
    if (!folder)
        return false;
    e->baked = given ? tl_sheets_of_folder(e->ctx, &w->pool, e->tileset, folder)
                     : tl_sheets_plan(e->ctx, &w->pool, e->tileset, &(tl_bake_options){0});
    if (!e->baked)
        return false;
    if (e->baked->options.layout != TL_SHEET)
        return tl_fail(
            e->ctx, tl_in(folder),
            "strips hold no plain tiles; bake this folder again without tl_bake_options.layout");
    size_t most = e->baked->count + e->source->art_count + 2;
    if (!(e->sheets = tl_pool_alloc(e->ctx, &w->pool, most, sizeof *e->sheets)) ||
        !(e->baked_arts = tl_pool_alloc(e->ctx, &w->pool, e->baked->count, sizeof(uint32_t))))
        return false;
    for (size_t i = 0; i < e->baked->count; i++) {
        const tl_sheet *grid = &e->baked->sheets[i];
        if (w->options->flatten && is_ground_sheet(grid))
            continue;
        const char *path = tl_path_join(e->ctx, &w->pool, folder, grid->file);
        if (!path)
            return false;
        e->sheets[e->sheet_count++] = (tl_export_sheet){
            TL_BAKED_SHEET, *grid, grid->columns * grid->rows, e->baked->options.extrude, path};
        e->baked_arts[i] = e->sheet_count;
    }
    return true;
}

void tl_export_size_sheet(const tl_export *e, tl_export_sheet *sheet)
{
    tl_sheet *grid = &sheet->grid;
    grid->rows = tl_ceil_div(sheet->used, grid->columns);
    grid->width = grid->columns * (e->tileset->tile_width + 2 * sheet->extrude);
    grid->height = grid->rows * (e->tileset->tile_height + 2 * sheet->extrude);
}

static bool plan_own_sheet(tl_export *e, tl_export_sheet_kind kind, uint32_t used,
                           const char *suffix)
{
    uint32_t first_id = LEAST_OWN_ID + (kind == TL_COMPOSED_SHEET) * IDS_BETWEEN_SHEETS;
    for (const tl_export_sheet *other = e->sheets; other < e->sheets + e->sheet_count; other++)
        while (first_id < other->grid.first_id + other->grid.columns * other->grid.rows)
            first_id += IDS_BETWEEN_SHEETS;
    tl_export_sheet *sheet = &e->sheets[e->sheet_count++];
    *sheet = (tl_export_sheet){kind,
                               {.columns = 2, .first_id = first_id},
                               used,
                               e->baked->options.extrude,
                               tl_side_file(e->writing, suffix)};
    while (sheet->grid.columns * sheet->grid.columns < used)
        sheet->grid.columns++;
    tl_export_size_sheet(e, sheet);
    return sheet->path != NULL;
}

bool tl_export_plan_marks(tl_export *e)
{
    e->marks_art = e->sheet_count + 1;
    return plan_own_sheet(e, TL_MARKS_SHEET, TL_MARKS, "-marks.png");
}

bool tl_export_plan_composed(tl_export *e)
{
    return !e->composed.size ||
           plan_own_sheet(e, TL_COMPOSED_SHEET, (uint32_t)TL_ITEMS(e->composed, tl_composed),
                          e->writing->options->flatten ? "-ground.png" : "-cells.png");
}

static void draw_chequers(const tl_image *to, tl_color dark, tl_color light)
{
    for (uint32_t y = 0; y < to->height; y++)
        for (uint32_t x = 0; x < to->width; x++)
            *tl_image_at(to, x, y) = (x * 4 / to->width + y * 4 / to->height) % 2 ? light : dark;
}

void tl_export_draw(const tl_export *e, tl_tile_ref tile, const tl_image *to)
{
    static const tl_color marks[TL_MARKS][2] = {
        [TL_BLOCKED_MARK] = {{224, 0, 0, 128}, {224, 0, 0, 128}},
        [TL_ERASER_MARK] = {{255, 0, 255, 208}, {255, 255, 255, 208}}};
    const tl_export_sheet *sheet = &e->sheets[tile.art - 1];
    size_t bytes = tl_image_area(to) * sizeof(tl_color);
    if (sheet->kind == TL_MARKS_SHEET)
        draw_chequers(to, marks[tile.id][0], marks[tile.id][1]);
    else if (sheet->kind == TL_COMPOSED_SHEET)
        memcpy(to->pixels, (const uint8_t *)e->composed_pixels.data + tile.id * bytes, bytes);
    else if (!sheet->grid.slots[tile.id].tile)
        memset(to->pixels, 0, bytes);
    else if (!sheet->grid.slots[tile.id].tile->pictures) /* gone from the tileset */
        draw_chequers(to, (tl_color){255, 0, 255, 255}, (tl_color){0, 0, 0, 255});
    else
        tl_draw_frame(e->tileset, sheet->grid.slots[tile.id].tile, sheet->grid.slots[tile.id].frame,
                      to->pixels);
}

static bool save_own_sheet(tl_export *e, uint32_t art)
{
    const tl_export_sheet *sheet = &e->sheets[art - 1];
    tl_image tile;
    TL_OWNED(tl_image) image = {0};
    bool ok = tl_tileset_spare(e->ctx, e->tileset, sheet->path) &&
              (!sheet->rearranged || tl_tileset_decode(e->ctx, e->tileset, NULL)) &&
              tl_pool_image(e->ctx, &e->writing->pool, e->tileset->tile_width,
                            e->tileset->tile_height, &tile) &&
              tl_image_new(e->ctx, sheet->grid.width, sheet->grid.height, &image);
    for (uint32_t slot = 0; ok && slot < sheet->used; slot++) {
        tl_export_draw(e, (tl_tile_ref){art, slot}, &tile);
        tl_place_tile(&image, sheet->grid.columns, slot, &tile, sheet->extrude);
    }
    return ok && tl_save_side_picture(e->writing, sheet->path, &image);
}

static bool shelve_sheets(tl_export *e)
{
    bool ok = tl_tileset_decode(e->ctx, e->tileset, NULL);
    for (uint32_t i = 0; ok && i < e->sheet_count; i++) {
        const tl_image *made = NULL;
        ok = !e->sheets[i].path ||
             (tl_shelf_made_picture(e->ctx, e->writing->unsaved, e->sheets[i].path, &made) &&
              (made || save_own_sheet(e, i + 1)));
    }
    return ok;
}

bool tl_export_save_sheets(tl_export *e)
{
    tl_writing *w = e->writing;
    if (w->unsaved)
        return shelve_sheets(e);
    tl_sheets baked = *e->baked;
    baked.count = 0;
    if (!(baked.sheets = tl_pool_alloc(e->ctx, &w->pool, e->sheet_count, sizeof(tl_sheet))))
        return false;
    for (uint32_t i = 0; i < e->sheet_count; i++) {
        const tl_export_sheet *sheet = &e->sheets[i];
        if (sheet->path && sheet->kind == TL_BAKED_SHEET && !sheet->rearranged)
            baked.sheets[baked.count++] = sheet->grid;
        else if (sheet->path && !save_own_sheet(e, i + 1))
            return false;
    }
    if (w->options->use_tileset)
        return true;
    const char *folder = tl_side_file(w, ".tiles");
    return folder && tl_sheets_save(e->ctx, e->tileset, &baked, folder);
}

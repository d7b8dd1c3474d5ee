#include "formats/export.h"
#include "autotile/stack.h"

/* Above all that baked sheets can have. */
enum { FIRST_MARK_ID = 99001, FIRST_FLAT_ID = 100001 };

/* All that decides a finished ground cell. */
typedef struct {
    uint32_t stack;
    uint16_t code, variant;
} ground_look;

const char *tl_export_path(tl_writing *writing, const char *suffix)
{
    const char *path = tl_output_path(writing->out);
    if (path && !tl_after(path, "/dev/std") && !tl_after(path, "/dev/fd/") &&
        strcmp(path, "/dev/null") != 0)
        return tl_pool_printf(writing->ctx, &writing->pool, "%.*s%s",
                              (int)(tl_path_extension(path) - path), path, suffix);
    (void)tl_bad_call(writing->ctx, "pictures cannot be saved beside a pipe; give -o FILE%s",
                      writing->options->use_tileset ? "" : ", or --use-tileset DIR");
    return NULL;
}

static bool add_sheet(tl_export *e, tl_export_sheet sheet)
{
    tl_writing *w = e->writing;
    sheet.path = tl_path_from(w->ctx, &w->pool, tl_output_path(w->out), sheet.path);
    e->sheets[e->sheet_count++] = sheet;
    return sheet.path != NULL;
}

static bool add_baked_sheets(tl_export *e)
{
    tl_writing *w = e->writing;
    const tl_write_options *options = w->options;
    const char *folder = options->use_tileset ? options->use_tileset : tl_export_path(w, ".tiles");
    if (!folder)
        return false;
    e->baked = options->use_tileset
                   ? tl_sheets_of_folder(w->ctx, &w->pool, options->tileset, folder)
                   : tl_sheets_plan(w->ctx, &w->pool, options->tileset, &(tl_bake_options){0});
    if (!e->baked)
        return false;
    if (e->baked->options.layout != TL_SHEET)
        return tl_fail(w->ctx, tl_in(folder),
                       "strips hold no plain tiles; bake this folder again without --layout");
    tl_sheets needed = *e->baked;
    while (options->flatten && !needed.options.pack && needed.count &&
           needed.sheets->first_id <= TL_CODES * TL_ATLAS_FRAMES) {
        needed.sheets++; /* the ground's, which the flat sheet replaces */
        needed.count--;
    }
    if (!(e->sheets = tl_pool_alloc(w->ctx, &w->pool, needed.count + 2, sizeof *e->sheets)))
        return false;
    for (size_t i = 0; i < needed.count; i++) {
        const tl_sheet *grid = &needed.sheets[i];
        const char *path = tl_path_join(w->ctx, &w->pool, folder, grid->file);
        if (!path ||
            !add_sheet(e, (tl_export_sheet){TL_BAKED_SHEET, *grid, grid->columns * grid->rows,
                                            needed.options.extrude, path}))
            return false;
    }
    return options->use_tileset || tl_sheets_save(w->ctx, options->tileset, &needed, folder);
}

/* Adds a sheet of this map's own, whose slots `draw` fills one by one. */
static bool add_own_sheet(tl_export *e, tl_export_sheet sheet, const char *suffix,
                          void (*draw)(const tl_export *, const void *, uint32_t, tl_slot *,
                                       const tl_image *),
                          const void *user)
{
    tl_writing *w = e->writing;
    const tl_tileset *tileset = w->options->tileset;
    tl_sheet *grid = &sheet.grid;
    for (grid->columns = 2; grid->columns * grid->columns < sheet.used;)
        grid->columns++;
    grid->rows = tl_ceil_div(sheet.used, grid->columns);
    sheet.extrude = e->baked->options.extrude;
    grid->width = grid->columns * (tileset->tile_width + 2 * sheet.extrude);
    grid->height = grid->rows * (tileset->tile_height + 2 * sheet.extrude);
    if (grid->width > TL_MAX_SIDE / 2 || grid->height > TL_MAX_SIDE / 2)
        return tl_fail(w->ctx, tl_in(w->map->source),
                       "%u different ground cells do not fit one picture; leave out --flatten",
                       sheet.used);
    tl_image cell;
    tl_image image = {0};
    bool ok =
        (sheet.path = tl_export_path(w, suffix)) && tl_tileset_spare(w->ctx, tileset, sheet.path) &&
        (grid->slots = tl_pool_alloc(w->ctx, &w->pool, (size_t)grid->columns * grid->rows,
                                     sizeof(tl_slot))) &&
        tl_pool_image(w->ctx, &w->pool, tileset->tile_width, 2 * tileset->tile_height, &cell) &&
        tl_image_new(w->ctx, grid->width, grid->height, &image);
    cell.height = tileset->tile_height; /* the lower half is scratch */
    for (uint32_t slot = 0; ok && slot < sheet.used; slot++) {
        draw(e, user, slot, &grid->slots[slot], &cell);
        tl_place_tile(&image, grid->columns, slot, &cell, sheet.extrude);
    }
    ok = ok && tl_image_save(w->ctx, &image, sheet.path) && add_sheet(e, sheet);
    tl_image_free(&image);
    return ok;
}

static void draw_mark(const tl_export *e, const void *user, uint32_t mark, tl_slot *slot,
                      const tl_image *cell)
{
    (void)e, (void)user, (void)slot;
    for (uint32_t y = 0; y < cell->height; y++)
        for (uint32_t x = 0; x < cell->width; x++) {
            bool light = (x * 4 / cell->width + y * 4 / cell->height) % 2;
            tl_color eraser = light ? (tl_color){255, 255, 255, 208} : (tl_color){255, 0, 255, 208};
            *tl_image_at(cell, x, y) = mark == TL_ERASER_MARK ? eraser : (tl_color){224, 0, 0, 128};
        }
}

static void draw_flat(const tl_export *e, const void *looks, uint32_t number, tl_slot *slot,
                      const tl_image *cell)
{
    const tl_tileset *tileset = e->writing->options->tileset;
    const ground_look *look = tl_intern_key(looks, number);
    *slot = (tl_slot){tileset->tiles[0][look->code], TL_PLAIN_FRAME};
    tl_draw_ground(tileset, (uint8_t)look->code, look->variant, &e->stacks[look->stack],
                   cell->pixels, cell->pixels + tl_image_area(cell));
}

static bool number_looks(tl_export *e, tl_intern *looks)
{
    const tl_map *map = e->writing->map;
    const tl_tileset *tileset = e->writing->options->tileset;
    const tl_tlc *view = tl_cache_view(e->cache);
    uint32_t *id = e->flat_ids;
    for (uint32_t y = 0; y < map->height; y++)
        for (uint32_t x = 0; x < map->width; x++, id++) {
            ground_look look = {tl_tlc_index(view, x, y), tl_map_row(map, 0, y)[x]};
            const tl_tile *tile = tileset->tiles[0][look.code];
            if (!tile && !e->stacks[look.stack].count)
                continue;
            if (tile && tile->variant_count)
                look.variant = (uint16_t)tl_tile_variant(tileset, tile, x, y);
            if (!tl_intern_add(e->writing->ctx, looks, &look, id))
                return false;
            *id += FIRST_FLAT_ID;
        }
    return true;
}

static bool flatten(tl_export *e)
{
    tl_writing *w = e->writing;
    tl_intern looks = {.key_size = sizeof(ground_look)};
    bool ok = (e->flat_ids = tl_alloc(w->ctx, tl_map_area(w->map), sizeof *e->flat_ids)) &&
              tl_tileset_decode(w->ctx, w->options->tileset, NULL) && number_looks(e, &looks);
    tl_export_sheet sheet = {TL_FLAT_SHEET, {.first_id = FIRST_FLAT_ID}, looks.count};
    ok = ok && (!looks.count || add_own_sheet(e, sheet, "-ground.png", draw_flat, &looks));
    tl_intern_free(&looks);
    return ok;
}

/* Gives the height of the tallest stack in `*depth`. */
static bool find_stacks(tl_export *e, unsigned *depth)
{
    tl_writing *w = e->writing;
    tl_code_set codes = {0};
    for (unsigned layer = 1; layer < w->map->layer_count; layer++)
        if (!tl_tileset_check_codes(w->ctx, w->options->tileset, w->map, layer,
                                    tl_map_bounds(w->map), &codes))
            return false;
    if (!(e->cache = tl_cache_build(w->ctx, w->map, w->options->tileset)))
        return false;
    const tl_tlc *view = tl_cache_view(e->cache);
    if (!(e->stacks = tl_pool_alloc(w->ctx, &w->pool, view->stack_count, sizeof *e->stacks)))
        return false;
    for (uint32_t i = 0; i < view->stack_count; i++) {
        e->stacks[i] = tl_cached_stack(view, i);
        *depth = TL_MAX(*depth, e->stacks[i].count);
    }
    return true;
}

static bool add_layer(tl_export *e, tl_export_role role, unsigned index)
{
    tl_writing *w = e->writing;
    bool transition = role == TL_TRANSITION_LAYER;
    const char *name = !transition && index < w->map->layer_count ? w->map->layers[index].name : "";
    if (role == TL_BLOCKED_LAYER)
        name = "Blocked";
    else if (!*name)
        name = tl_pool_printf(w->ctx, &w->pool, "%s %u", transition ? "Transitions" : "Layer",
                              index + 1);
    e->layers[e->layer_count++] = (tl_export_layer){role, index, name};
    return name != NULL;
}

static uint32_t frame_id(const tl_export *e, const tl_tile *tile, unsigned frame)
{
    tl_spot spot = tl_sheets_find(e->baked, tile, frame);
    return e->baked->sheets[spot.sheet].first_id + spot.slot;
}

static bool plan(tl_export *e)
{
    tl_writing *w = e->writing;
    const tl_write_options *options = w->options;
    const tl_map *map = w->map;
    unsigned depth = 0;
    if (options->edit_file && options->flatten)
        return tl_bad_call(w->ctx, "an edit file has no ground to flatten; leave out --flatten");
    if (!(e->row = tl_pool_alloc(w->ctx, &w->pool, map->width, sizeof *e->row)) ||
        (!options->edit_file && !find_stacks(e, &depth)) || !add_baked_sheets(e))
        return false;
    for (unsigned layer = 0; layer < options->tileset->layer_count; layer++)
        for (unsigned code = layer > 0; code < TL_CODES; code++) {
            const tl_tile *tile = options->tileset->tiles[layer][code];
            if (tile && tile->pictures[0].path)
                e->plain_ids[layer][code] = frame_id(e, tile, TL_PLAIN_FRAME);
        }
    bool ok = add_layer(e, TL_GROUND_LAYER, 0);
    for (unsigned i = 0; ok && !options->flatten && i < depth; i++)
        ok = add_layer(e, TL_TRANSITION_LAYER, i);
    unsigned least = options->edit_file ? options->tileset->layer_count : 0;
    for (unsigned i = 1; ok && i < TL_MAX(map->layer_count, least); i++)
        ok = add_layer(e, TL_UPPER_LAYER, i);
    tl_export_sheet marks = {TL_MARKS_SHEET, {.first_id = FIRST_MARK_ID}, TL_MARKS};
    if (options->edit_file || tl_map_count_blocked(map))
        ok = ok && add_layer(e, TL_BLOCKED_LAYER, 0) &&
             add_own_sheet(e, marks, "-marks.png", draw_mark, NULL);
    return ok && (!options->flatten || flatten(e));
}

tl_export *tl_export_start(tl_writing *writing)
{
    tl_export *export = tl_alloc(writing->ctx, 1, sizeof *export);
    if (!export)
        return NULL;
    export->writing = writing;
    if (plan(export))
        return export;
    tl_export_free(export);
    return NULL;
}

void tl_export_free(tl_export *export)
{
    if (!export)
        return;
    tl_cache_free(export->cache);
    free(export->flat_ids);
    free(export);
}

static void tile_row(tl_export *e, unsigned layer, uint32_t y)
{
    const tl_map *map = e->writing->map;
    const tl_tileset *tileset = e->writing->options->tileset;
    const uint8_t *codes = tl_map_row(map, layer, y);
    for (uint32_t x = 0, width = map->width; x < width; x++) {
        const tl_tile *tile = tileset->tiles[layer][codes[x]];
        e->row[x] = e->plain_ids[layer][codes[x]];
        if (e->row[x] && tile->variant_count)
            e->row[x] = frame_id(e, tile, TL_PLAIN_FRAME + tl_tile_variant(tileset, tile, x, y));
    }
}

static void transition_row(tl_export *e, unsigned depth, uint32_t y)
{
    const tl_tlc view = *tl_cache_view(e->cache);
    for (uint32_t x = 0; x < view.width; x++) {
        const tl_stack *stack = &e->stacks[tl_tlc_index(&view, x, y)];
        tl_overlay overlay = stack->overlays[depth];
        e->row[x] = depth < stack->count
                        ? e->plain_ids[0][overlay.terrain] - TL_PLAIN_FRAME + overlay.frame
                        : 0;
    }
}

const uint32_t *tl_export_row(tl_export *export, const tl_export_layer *layer, uint32_t y)
{
    const tl_map *map = export->writing->map;
    size_t start = (size_t)y * map->width;
    if (export->writing->options->edit_file)
        return export->row; /* never written, so empty */
    if (layer->role == TL_GROUND_LAYER && export->flat_ids)
        return export->flat_ids + start;
    if (layer->role == TL_TRANSITION_LAYER)
        transition_row(export, layer->index, y);
    else if (layer->role != TL_BLOCKED_LAYER)
        tile_row(export, layer->index, y);
    else
        for (uint32_t x = 0; x < map->width; x++)
            export->row[x] = map->blocked[start + x] ? FIRST_MARK_ID + TL_BLOCKED_MARK : 0;
    return export->row;
}

tl_spot tl_export_spot(const tl_export *export, uint32_t id)
{
    size_t low = 0;
    for (size_t high = export->sheet_count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(export->sheets[middle].grid.first_id <= id ? &low : &high) = middle;
    }
    return (tl_spot){(uint16_t)low, id - export->sheets[low].grid.first_id};
}

bool tl_export_is_tile(const tl_export_sheet *sheet, uint32_t slot)
{
    tl_slot shown = sheet->grid.slots[slot];
    if (sheet->source != TL_BAKED_SHEET)
        return sheet->source == TL_FLAT_SHEET && slot < sheet->used;
    return shown.tile && shown.frame >= TL_PLAIN_FRAME &&
           shown.frame <= TL_PLAIN_FRAME + shown.tile->variant_count;
}

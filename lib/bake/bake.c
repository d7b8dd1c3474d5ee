/* Drawing and saving atlases. */
#include "bake/sheets.h"
#include "base/json.h"
#include "base/parallel.h"

/* A filter mixes in the colour of transparent pixels, so black ones borrow from a visible one. */
static tl_color without_black_fringe(const tl_image *tile, uint32_t x, uint32_t y)
{
    tl_color own = *tl_image_at(tile, x, y);
    if (tl_pixel_get(&own))
        return own;
    for (uint32_t i = 0; i < 9; i++) {
        uint32_t near_x = x + i % 3 - 1;
        uint32_t near_y = y + i / 3 - 1;
        if (near_x < tile->width && near_y < tile->height &&
            tl_image_at(tile, near_x, near_y)->a > own.a)
            own = *tl_image_at(tile, near_x, near_y);
    }
    own.a = 0;
    return own;
}

void tl_place_tile(const tl_image *grid, uint32_t columns, uint32_t slot, const tl_image *tile,
                   uint32_t extrude)
{
    uint32_t width = tile->width + 2 * extrude;
    uint32_t height = tile->height + 2 * extrude;
    uint32_t left = slot % columns * width;
    uint32_t top = slot / columns * height;
    if (!extrude) {
        tl_image_paste(grid, tile, left, top);
        return;
    }
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++)
            *tl_image_at(grid, left + x, top + y) =
                without_black_fringe(tile, TL_MIN(x - TL_MIN(x, extrude), tile->width - 1),
                                     TL_MIN(y - TL_MIN(y, extrude), tile->height - 1));
}

static void keep_hidden_colors(const tl_tileset *tileset, tl_slot slot, tl_color *frame)
{
    const tl_color *source = tl_frame_pixels(tileset, slot.tile, slot.frame);
    for (size_t i = 0; source && i < tl_tile_area(tileset); i++)
        if (!frame[i].a)
            frame[i] = (tl_color){source[i].r, source[i].g, source[i].b, 0};
}

static bool draw_slots(tl_context *ctx, const tl_tileset *tileset, const tl_sheet *sheet,
                       uint32_t extrude, tl_image *image)
{
    TL_OWNED(tl_image) frame = {0};
    *image = (tl_image){0};
    if (!tl_image_new(ctx, tileset->tile_width, tileset->tile_height, &frame))
        return false;
    bool ok = tl_image_new(ctx, sheet->columns * (frame.width + 2 * extrude),
                           sheet->rows * (frame.height + 2 * extrude), image);
    for (uint32_t i = 0; ok && i < sheet->columns * sheet->rows; i++) {
        if (!sheet->slots[i].tile)
            continue;
        tl_draw_frame(tileset, sheet->slots[i].tile, sheet->slots[i].frame, frame.pixels);
        if (extrude)
            keep_hidden_colors(tileset, sheet->slots[i], frame.pixels);
        tl_place_tile(image, sheet->columns, i, &frame, extrude);
    }
    return ok;
}

bool tl_sheet_draw(tl_context *ctx, const tl_sheets *sheets, const tl_sheet *sheet, tl_image *image)
{
    return draw_slots(ctx, sheets->tileset, sheet, sheets->options.extrude, image);
}

const tl_tile *tl_need_ground_tile(tl_context *ctx, tl_tileset *tileset, uint32_t code)
{
    const tl_tile *tile = tl_tileset_tile(tileset, 0, code);
    bool ok = tile ? tl_tileset_decode_tiles(ctx, tileset, &tile, 1)
                   : tl_bad_call(ctx, "%s has no ground tile with code %u; choose one that it has",
                                 tileset->path, code);
    return ok ? tile : NULL;
}

static bool check_options(tl_context *ctx, const tl_bake_options *options)
{
    if (options->layout != TL_SHEET && options->layout != TL_STRIP)
        return tl_bad_call(ctx,
                           "blob47 and corner16 are brushes; name two terrains with tl_bake_brush");
    return options->extrude <= TL_MAX_EXTRUDE ||
           tl_bad_call(ctx, "extrude by at most %d pixels", TL_MAX_EXTRUDE);
}

bool tl_bake_atlas(tl_context *ctx, tl_tileset *tileset, uint32_t code,
                   const tl_bake_options *options, tl_image *atlas)
{
    *atlas = (tl_image){0};
    const tl_tile *tile =
        check_options(ctx, options) ? tl_need_ground_tile(ctx, tileset, code) : NULL;
    if (!tile)
        return false;
    unsigned frames = tl_atlas_frame_count(tileset, tile, options->layout);
    tl_sheet sheet = {.columns = TL_MIN(frames, TL_ATLAS_COLUMNS),
                      .rows = tl_ceil_div(frames, TL_ATLAS_COLUMNS)};
    sheet.slots = tl_alloc(ctx, (size_t)sheet.columns * sheet.rows, sizeof(tl_slot));
    for (unsigned frame = 0; sheet.slots && frame < frames; frame++)
        sheet.slots[frame] = (tl_slot){tile, frame};
    bool ok = sheet.slots && draw_slots(ctx, tileset, &sheet, options->extrude, atlas);
    free(sheet.slots);
    return ok;
}

typedef struct {
    const tl_sheets *sheets;
    const char **paths;
} saving;

static bool save_sheet(tl_context *ctx, void *user, TL_UNUSED unsigned worker, size_t number)
{
    const saving *s = user;
    TL_OWNED(tl_image) image = {0};
    return tl_sheet_draw(ctx, s->sheets, &s->sheets->sheets[number], &image) &&
           tl_image_save(ctx, &image, s->paths[number]);
}

bool tl_sheets_save(tl_context *ctx, tl_tileset *tileset, const tl_sheets *sheets,
                    const char *folder)
{
    TL_OWNED(tl_pool) pool = {0};
    saving s = {sheets, tl_pool_alloc(ctx, &pool, sheets->count, sizeof *s.paths)};
    bool ok = s.paths != NULL;
    for (size_t i = 0; ok && i < sheets->count; i++)
        ok = (s.paths[i] = tl_path_join(ctx, &pool, folder, sheets->sheets[i].file)) &&
             tl_tileset_spare(ctx, tileset, s.paths[i]);
    ok = ok && tl_tileset_decode(ctx, tileset, NULL);
    if (ok && sheets->count == 1) /* alone, it may use all the threads itself */
        ok = save_sheet(ctx, &s, 0, 0);
    else if (ok)
        ok = tl_run_tasks(
            ctx, &(tl_tasks){sheets->count, tl_worker_count(ctx, sheets->count), &s, save_sheet});
    return ok;
}

static bool save_index(tl_context *ctx, const tl_sheets *sheets, const char *path)
{
    tl_output *out = tl_output_open(ctx, path);
    if (out)
        tl_sheets_describe(sheets, out);
    return out && tl_output_close(out, true);
}

static bool is_planned(const tl_sheets *sheets, const char *name)
{
    for (size_t i = 0; i < sheets->count; i++)
        if (tl_same_word(sheets->sheets[i].file, name))
            return true;
    return false;
}

/* Goes through the tree of the old tileset.json, which names each atlas under "image". */
static bool remove_unplanned(tl_context *ctx, tl_pool *pool, const tl_sheets *sheets,
                             const char *index, const cJSON *node)
{
    const char *name = tl_json_text(node, "image", "");
    if (*name && !strpbrk(name, "/\\") && !is_planned(sheets, name)) {
        const char *path = tl_path_beside(ctx, pool, index, name);
        if (!path || (!tl_tileset_reads(sheets->tileset, path) && !tl_output_remove(ctx, path)))
            return false;
    }
    for (const cJSON *item = node->child; item; item = item->next)
        if (item->child && !(item->string && !strcmp(item->string, "properties")) &&
            !remove_unplanned(ctx, pool, sheets, index, item))
            return false;
    return true;
}

/* The result does not depend on the old file, so it is read past the caller's hooks. */
static bool remove_old_atlases(tl_context *ctx, tl_pool *pool, const tl_sheets *sheets,
                               const char *index)
{
    tl_context unwatched = {0};
    TL_OWNED(tl_input) input = {0};
    TL_OWNED(tl_json) old = {0};
    return !tl_is_file(index) || !tl_input_open(&unwatched, index, &input) ||
           !tl_json_parse(&unwatched, &input, NULL, &old) || !tl_json_get(old.root, "layers") ||
           !tl_json_get(old.root, "margin") || remove_unplanned(ctx, pool, sheets, index, old.root);
}

bool tl_bake_tileset(tl_context *ctx, tl_tileset *tileset, const tl_bake_options *options,
                     const char *folder)
{
    if (options->layout == TL_STRIP && !tl_tileset_is_plain(tileset))
        return tl_fail(ctx, tl_in(tileset->path),
                       "strips hold only masks, and this tileset has autotiles, animation, a Base, "
                       "hard edges or codes past 255; bake it with tl_bake_options.layout sheet");
    TL_OWNED(tl_pool) pool = {0};
    const tl_sheets *sheets =
        check_options(ctx, options) ? tl_sheets_plan(ctx, &pool, tileset, options) : NULL;
    const char *path = sheets ? tl_path_join(ctx, &pool, folder, "tileset.json") : NULL;
    tl_output *group = path ? tl_output_group(ctx) : NULL;
    return group && tl_output_close(group, tl_sheets_save(ctx, tileset, sheets, folder) &&
                                               remove_old_atlases(ctx, &pool, sheets, path) &&
                                               save_index(ctx, sheets, path));
}

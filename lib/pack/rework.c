/* Writing one map through a draft. Its tilesets and gids stay, as far as they can. */
#include "pack/rework.h"
#include "image/decoder.h"
#include "map/shelf_pixels.h"
#include "pack/draft.h"

/* Phaser knows no colour key, and expects the margin on both sides. */
static bool trips_phaser(tl_context *ctx, const tl_map *map, const tl_art *art, bool *trips)
{
    tl_art_picture sheet = art->sheet;
    *trips = tl_is_file(sheet.path) && tl_has_picture_name(sheet.path);
    if (*trips &&
        !tl_shelf_picture_size(ctx, map->store->shelf, sheet.path, &sheet.width, &sheet.height))
        return tl_blame(ctx, tl_at(*art->path ? art->path : map->source, art->line));
    const uint64_t count = tl_tiles_along(sheet.width, art->tile_width, art) *
                           tl_tiles_along(sheet.height, art->tile_height, art);
    *trips = *trips && count &&
             (sheet.key.a ||
              count != tl_tiles_along(sheet.width - art->margin, art->tile_width, art) *
                           tl_tiles_along(sheet.height - art->margin, art->tile_height, art));
    return true;
}

static bool flag_used_arts(tl_context *ctx, const tl_map *map, tl_buffer *flags)
{
    TL_OWNED(tl_buffer) tiles = {0};
    if (!tl_buffer_pad(ctx, flags, map->art_count + 1) || !tl_list_used_tiles(ctx, map, &tiles))
        return false;
    for (size_t i = 0; i < TL_ITEMS(tiles, tl_tile_ref); i++)
        TL_ITEM(*flags, bool, TL_ITEM(tiles, tl_tile_ref, i).art) = true;
    return true;
}

/* An art that was cut up altogether is left out, as is an empty one, at which Phaser throws. The
 * writer does that for an unused art without a gid. */
static bool suit_phaser(tl_draft *d)
{
    tl_context *ctx = d->writing->ctx;
    TL_OWNED(tl_buffer) before = {0};
    TL_OWNED(tl_buffer) after = {0};
    const size_t count = d->map->art_count;
    bool ok = flag_used_arts(ctx, d->map, &before) &&
              (d->writing->options->whole_tiles || tl_draft_slice(d)) &&
              flag_used_arts(ctx, d->map, &after);
    for (size_t i = 0; ok && i < count; i++) {
        tl_art *art = &d->map->arts[i];
        bool trips = false;
        if (!TL_ITEM(after, bool, i + 1) &&
            (TL_ITEM(before, bool, i + 1) || !(*art->sheet.path || art->tile_entry_count)))
            *art = (tl_art){art->name, "", .sheet.path = ""};
        else
            ok = trips_phaser(ctx, d->map, art, &trips) &&
                 (!trips || tl_draft_resheet(d, i, 0, TL_MAX_SIDE));
    }
    return ok && tl_draft_clear_keys(d, true);
}

static bool save_if_made(tl_writing *w, tl_intern *saved, const char *path)
{
    const tl_image *image = NULL;
    const uint32_t known = saved->count;
    uint32_t number = 0;
    if (!*path)
        return true;
    if (!tl_shelf_made_picture(w->ctx, w->unsaved, path, &image) ||
        (image && !tl_intern_add(w->ctx, saved, &image, &number)))
        return false;
    return saved->count == known || tl_image_save(w->ctx, image, path);
}

static bool save_made_pictures(tl_writing *w, const tl_map *map)
{
    TL_OWNED(tl_intern) saved = {.key_size = sizeof(tl_image *)};
    bool ok = true;
    for (const tl_art *art = map->arts; ok && art < map->arts + map->art_count; art++) {
        ok = save_if_made(w, &saved, art->sheet.path);
        for (size_t i = 0; ok && !*art->sheet.path && i < art->tile_entry_count; i++)
            ok = save_if_made(w, &saved, art->tiles[i].picture.path);
    }
    for (size_t i = 0; ok && i < map->stratum_count; i++)
        ok = save_if_made(w, &saved, map->strata[i].picture.path);
    return ok;
}

bool tl_write_reworked(tl_writing *writing, bool (*write)(tl_writing *writing))
{
    const tl_write_options *options = writing->options;
    const bool for_phaser = options->embed_tilesets && !strcmp(options->format, "tmj");
    if (!(options->flatten || for_phaser) || options->edit_file || tl_needs_export(writing))
        return write(writing);
    const tl_map *source = writing->map;
    const bool exported = tl_has_mark(source->properties, TL_MARKED_MAP);
    if (exported && !options->flatten) /* it suits Phaser as it is, and stays one */
        return write(writing);
    /* Not the map's own shelf, on which the made pictures would outlast this call. */
    tl_shelf *shelf = writing->unsaved = tl_shelf_new(writing->ctx);
    tl_draft draft = {0};
    bool ok = shelf && tl_draft_start(&draft, writing) &&
              (!options->flatten || tl_draft_flatten(&draft, NULL)) &&
              (!for_phaser || suit_phaser(&draft)) && save_made_pictures(writing, draft.map);
    writing->original = writing->map = draft.map;
    writing->unsaved = NULL;
    ok = ok && write(writing);
    writing->original = writing->map = source;
    tl_draft_free(&draft);
    tl_shelf_free(shelf);
    return ok;
}

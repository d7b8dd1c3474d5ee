/* Drawing a picture anew, with everything in it under its old number. */
#include "bake/sheets.h"
#include "map/shelf_pixels.h"
#include "pack/draft.h"

/* Its own number of columns if that fits, or else the most that do and leave no row short, since
 * further tiles would take gids. 0 if there is none. */
static uint32_t choose_columns(const tl_art *art, uint32_t extrude, uint32_t max_size)
{
    const uint32_t most = max_size / (art->tile_width + 2 * extrude);
    const uint32_t rows = max_size / (art->tile_height + 2 * extrude);
    if (art->columns <= most && art->tile_count / art->columns <= rows)
        return art->columns;
    for (uint32_t columns = most; columns && art->tile_count <= (uint64_t)columns * rows; columns--)
        if (art->tile_count % columns == 0)
            return columns;
    return 0;
}

static bool draw_sheet(tl_draft *d, uint32_t number, const tl_art *art)
{
    tl_context *ctx = d->writing->ctx;
    TL_OWNED(tl_image) sheet = {0};
    TL_OWNED(tl_image) tile = {0};
    bool ok = tl_image_new(ctx, art->sheet.width, art->sheet.height, &sheet) &&
              tl_image_new(ctx, art->tile_width, art->tile_height, &tile);
    for (tl_tile_ref ref = {number}; ok && ref.id < art->tile_count; ref.id++) {
        tl_tile_source source;
        memset(tile.pixels, 0, tl_image_area(&tile) * sizeof(tl_color));
        ok = tl_find_tile_source(ctx, d->map, ref, &source) &&
             tl_draw_tile_source(ctx, d->map, ref, &source, tile.pixels);
        tl_place_tile(&sheet, art->columns, ref.id, &tile, art->margin);
    }
    return ok && tl_save_side_picture(d->writing, art->sheet.path, &sheet);
}

/* While there is no output, the path tells how the picture was cut, so that maps share it. */
static const char *path_for(tl_draft *d, const tl_art *old, size_t number)
{
    tl_writing *w = d->writing;
    const char *stem = tl_path_stem(w->ctx, &w->pool, old->sheet.path);
    if (!stem || w->out)
        return stem ? tl_draft_picture_path(d, stem, number) : NULL;
    return tl_pool_printf(w->ctx, &w->pool, "%s#%ux%u+%u+%u-%x/%s.png", old->sheet.path,
                          old->tile_width, old->tile_height, old->margin, old->spacing,
                          tl_pixel_get(&old->sheet.key), stem);
}

bool tl_draft_resheet(tl_draft *d, size_t index, uint32_t extrude, uint32_t max_size)
{
    tl_context *ctx = d->writing->ctx;
    const tl_art *old = &d->map->arts[index];
    const tl_tile_ref first = {(uint32_t)index + 1};
    tl_tile_source source;
    if (!tl_find_tile_source(ctx, d->map, first, &source))
        return false;
    tl_art art = *old;
    art.columns = (uint32_t)tl_tiles_along(source.picture.width, art.tile_width, old);
    art.tile_count =
        art.columns * (uint32_t)tl_tiles_along(source.picture.height, art.tile_height, old);
    if (!(art.columns = choose_columns(&art, extrude, max_size)))
        return tl_fail(ctx, tl_at(*old->path ? old->path : d->map->source, old->line),
                       "the %u tiles of \"%s\" do not fit a picture of %ux%u; raise "
                       "tl_pack_options.max_size, or split the tileset",
                       art.tile_count, art.name, max_size, max_size);
    art.margin = extrude;
    art.spacing = 2 * extrude;
    art.path = "";
    art.sheet =
        (tl_art_picture){path_for(d, old, first.art), art.columns * (art.tile_width + art.spacing),
                         art.tile_count / art.columns * (art.tile_height + art.spacing)};
    const tl_image *made = NULL;
    if (!art.sheet.path ||
        !tl_shelf_made_picture(ctx, d->writing->unsaved, art.sheet.path, &made) ||
        (!made && !draw_sheet(d, first.art, &art)))
        return false;
    d->map->arts[index] = art;
    return true;
}

static bool clear_key(tl_draft *d, tl_art_picture *picture, tl_place place, size_t *number)
{
    tl_writing *w = d->writing;
    if (!picture->key.a || !*picture->path)
        return true;
    TL_OWNED(tl_image) image = {0};
    if (!tl_image_load(w->ctx, picture->path, &image))
        return tl_blame(w->ctx, place);
    tl_image_clear_key(&image, picture->key);
    const char *stem = tl_path_stem(w->ctx, &w->pool, picture->path);
    *picture = (tl_art_picture){stem ? tl_draft_picture_path(d, stem, ++*number) : NULL,
                                image.width, image.height};
    return tl_save_side_picture(w, picture->path, &image);
}

bool tl_draft_clear_keys(tl_draft *d, bool collections)
{
    tl_map *map = d->map;
    size_t number = map->art_count; /* those up to here are the sheets' */
    bool ok = true;
    for (tl_stratum *s = map->strata; ok && s < map->strata + map->stratum_count; s++)
        ok = clear_key(d, &s->picture, tl_at(map->source, s->line), &number);
    for (tl_art *art = map->arts; ok && collections && art < map->arts + map->art_count; art++) {
        if (*art->sheet.path)
            continue;
        tl_art_tile *tiles =
            TL_POOL_DUP(d->writing->ctx, &d->writing->pool, art->tiles, art->tile_entry_count);
        art->tiles = tiles;
        ok = tiles != NULL;
        for (size_t i = 0; ok && i < art->tile_entry_count; i++)
            ok = clear_key(d, &tiles[i].picture, tl_in(map->source), &number);
    }
    return ok;
}

/* Laying tiles out. An atlas is a plain grid of tiles of one size, since that is all that every
 * loader reads. */
#include "pack/atlases.h"
#include "bake/sheets.h"
#include "base/parallel.h"
#include "map/shelf.h"

/* Under this atlas, `places` has the atlas in which a tile is to be looked for. */
enum { HOME = UINT32_MAX };

static tl_atlas *atlas_at(const tl_atlases *a, uint32_t number)
{
    return &TL_ITEM(a->all, tl_atlas, number);
}

static const tl_style *style_at(const tl_stock *stock, uint32_t number)
{
    return &TL_ITEM(stock->styles, tl_style, number);
}

static bool look_up(const tl_atlases *a, uint32_t atlas, uint32_t tile, uint32_t *id)
{
    uint32_t number = 0;
    const bool found = tl_intern_find(
        &a->places, (uint32_t[]){atlas, tl_stock_tile_at(a->stock, tile)->same}, &number);
    *id = found ? TL_ITEM(a->ids, uint32_t, number) : 0;
    return found;
}

uint32_t tl_atlas_id_in(const tl_atlases *atlases, uint32_t atlas, uint32_t tile)
{
    uint32_t id = 0;
    (void)look_up(atlases, atlas, tile, &id);
    return id;
}

tl_atlas_place tl_atlas_place_of(const tl_atlases *atlases, uint32_t tile)
{
    const uint32_t home = tl_atlas_id_in(atlases, HOME, tile);
    return (tl_atlas_place){home, tl_atlas_id_in(atlases, home, tile)};
}

static bool enter(tl_context *ctx, tl_atlases *a, uint32_t atlas, uint32_t tile, uint32_t id)
{
    uint32_t number = 0;
    if (!tl_intern_add(ctx, &a->places, (uint32_t[]){atlas, tile}, &number) ||
        !tl_buffer_pad(ctx, &a->ids, (number + 1) * sizeof id))
        return false;
    TL_ITEM(a->ids, uint32_t, number) = id;
    return true;
}

static bool is_at_home(const tl_atlases *a, uint32_t tile)
{
    uint32_t home = 0;
    return look_up(a, HOME, tile, &home) &&
           atlas_at(a, home)->style == tl_stock_tile_at(a->stock, tile)->style;
}

/* Lists a tile and its frames, and theirs, as far as the atlas lacks them. */
static bool list_missing(tl_context *ctx, const tl_atlases *a, uint32_t atlas, uint32_t tile,
                         tl_intern *missing)
{
    uint32_t number = 0;
    tl_intern_clear(missing);
    bool ok = tl_intern_add(ctx, missing, &tile, &number);
    for (uint32_t i = 0; ok && i < missing->count; i++) {
        const tl_stock_tile *own =
            tl_stock_tile_at(a->stock, *(const uint32_t *)tl_intern_key(missing, i));
        for (size_t k = 0; ok && k < own->entry.frame_count; k++)
            ok = look_up(a, atlas, own->frames[k], &number) ||
                 tl_intern_add(ctx, missing, &tl_stock_tile_at(a->stock, own->frames[k])->same,
                               &number);
    }
    return ok;
}

static uint32_t most_along(const tl_packing *p, uint32_t tile)
{
    return p->options->max_size / (tile + 2 * p->options->extrude);
}

/* Puts a tile into the last atlas, or into a new one, with all its frames. */
static bool place(tl_packing *p, tl_atlases *a, uint32_t tile, tl_intern *missing)
{
    const uint32_t number = tl_stock_tile_at(a->stock, tile)->style;
    const tl_style *style = style_at(a->stock, number);
    const size_t room = style->loose ? SIZE_MAX
                                     : (size_t)most_along(p, style->art.tile_width) *
                                           most_along(p, style->art.tile_height);
    uint32_t last = (uint32_t)TL_ITEMS(a->all, tl_atlas) - 1;
    const bool open = a->all.size && atlas_at(a, last)->style == number;
    if (open && !list_missing(p->ctx, a, last, tile, missing))
        return false;
    if ((!open || TL_ITEMS(atlas_at(a, last)->tiles, uint32_t) + missing->count > room) &&
        (!tl_buffer_add(p->ctx, &a->all, &(tl_atlas){number, style->art}, sizeof(tl_atlas)) ||
         !list_missing(p->ctx, a, ++last, tile, missing)))
        return false;
    const tl_cutout *cutout = tl_cutout_of(a->stock, tile);
    if (missing->count > room)
        return tl_fail_as(p->ctx, TL_WRONG_SIZE, tl_in(cutout->map->source),
                          "tile %u of \"%s\" and its frames are %u tiles, which must share an "
                          "atlas, but only %zu fit one; raise tl_pack_options.max_size",
                          cutout->tile.id, tl_map_art(cutout->map, cutout->tile)->name,
                          missing->count, room);
    tl_buffer *tiles = &atlas_at(a, last)->tiles;
    for (uint32_t i = 0; i < missing->count; i++) {
        const uint32_t next = *(const uint32_t *)tl_intern_key(missing, i);
        if (!enter(p->ctx, a, last, next, (uint32_t)TL_ITEMS(*tiles, uint32_t)) ||
            !tl_buffer_add(p->ctx, tiles, &next, sizeof next) ||
            (!is_at_home(a, next) && !enter(p->ctx, a, HOME, next, last)))
            return false;
    }
    return true;
}

/* The fewest cells, but a shape far from square must save a twentieth. Of equals, the narrowest,
 * in which deflate sees most rows at once. */
static uint32_t choose_columns(const tl_packing *p, const tl_art *art, uint32_t count)
{
    const uint32_t least = tl_ceil_div(count, most_along(p, art->tile_height));
    const uint32_t most = TL_MIN(most_along(p, art->tile_width), count);
    uint32_t best = least;
    uint64_t best_cost = UINT64_MAX;
    for (uint32_t columns = least; columns <= most; columns++) {
        const uint64_t rows = tl_ceil_div(count, columns);
        const uint64_t width = (uint64_t)columns * art->tile_width;
        const uint64_t height = rows * art->tile_height;
        const bool slender = TL_MAX(width, height) > 4 * TL_MIN(width, height);
        const uint64_t cost = columns * rows * (slender ? 21 : 20);
        if (cost < best_cost) {
            best = columns;
            best_cost = cost;
        }
    }
    return best;
}

static bool name_loose_tiles(tl_packing *p, const tl_stock *stock, const char *stem,
                             tl_atlas *atlas)
{
    tl_art *art = &atlas->art;
    bool ok = (atlas->paths =
                   tl_pool_alloc(p->ctx, &p->pool, art->tile_count, sizeof *atlas->paths)) != NULL;
    for (uint32_t i = 0; ok && i < art->tile_count; i++) {
        const tl_rect rect = tl_cutout_of(stock, TL_ITEM(atlas->tiles, uint32_t, i))->source.rect;
        const char *name = NULL;
        art->tile_width = TL_MAX(art->tile_width, rect.width);
        art->tile_height = TL_MAX(art->tile_height, rect.height);
        ok = tl_pack_claim_picture(p, TL_ATLAS_FOLDER, stem, ".png", &name, &atlas->paths[i]) &&
             tl_shelf_put_size(p->ctx, p->shelf, atlas->paths[i], rect.width, rect.height);
        art->name = i ? art->name : name;
    }
    return ok;
}

/* Its tileset is named as its file, so that no two of a game share a name. */
static bool settle(tl_packing *p, const tl_stock *stock, const char *owner, tl_atlas *atlas)
{
    tl_art *art = &atlas->art;
    const bool loose = style_at(stock, atlas->style)->loose;
    const char *stem = loose ? tl_pool_printf(p->ctx, &p->pool, "%sframe", owner)
                             : tl_pool_printf(p->ctx, &p->pool, "%s%ux%u", owner, art->tile_width,
                                              art->tile_height);
    art->tile_count = (uint32_t)TL_ITEMS(atlas->tiles, uint32_t);
    if (!stem ||
        !(loose ? name_loose_tiles(p, stock, stem, atlas)
                : tl_pack_claim_picture(p, TL_ATLAS_FOLDER, stem, ".png", &art->name,
                                        &art->sheet.path)) ||
        !(art->name = tl_path_stem(p->ctx, &p->pool, art->name)))
        return false;
    if (loose)
        return true;
    art->columns = choose_columns(p, art, art->tile_count);
    const uint32_t rows = tl_ceil_div(art->tile_count, art->columns);
    art->tile_count = art->columns * rows;
    art->margin = p->options->extrude;
    art->spacing = 2 * art->margin;
    art->sheet.width = art->columns * (art->tile_width + art->spacing);
    art->sheet.height = rows * (art->tile_height + art->spacing);
    return tl_shelf_put_size(p->ctx, p->shelf, art->sheet.path, art->sheet.width,
                             art->sheet.height);
}

typedef struct {
    uint32_t style, picture, y, x, tile;
} ranked_tile;

/* Neighbours in a sheet stay neighbours, which compresses best. */
static int compare_ranks(const void *first, const void *second)
{
    const ranked_tile *a = first;
    const ranked_tile *b = second;
    const int within =
        TL_ORDER_THEN(a->y, b->y, TL_ORDER_THEN(a->x, b->x, TL_ORDER(a->tile, b->tile)));
    return TL_ORDER_THEN(a->style, b->style, TL_ORDER_THEN(a->picture, b->picture, within));
}

static bool rank_tiles(tl_context *ctx, tl_atlases *a, tl_packed *maps, size_t count,
                       tl_buffer *ranked)
{
    TL_OWNED(tl_intern) seen = {.key_size = sizeof(uint32_t)};
    for (tl_packed *m = maps; m < maps + count; m++) {
        m->atlases = a;
        for (size_t i = 0; i < m->placed; i++) {
            const uint32_t tile = tl_stock_tile_at(a->stock, m->stocked[i])->same;
            const tl_cutout *c = tl_cutout_of(a->stock, tile);
            const ranked_tile rank = {tl_stock_tile_at(a->stock, tile)->style, c->picture,
                                      c->source.rect.y, c->source.rect.x, tile};
            uint32_t number = 0;
            if (!tl_intern_add(ctx, &seen, &tile, &number) ||
                (number == TL_ITEMS(*ranked, ranked_tile) &&
                 !tl_buffer_add(ctx, ranked, &rank, sizeof rank)))
                return false;
        }
    }
    if (ranked->size)
        qsort(ranked->data, seen.count, sizeof(ranked_tile), compare_ranks);
    return true;
}

bool tl_lay_out_atlases(tl_packing *p, tl_atlases *atlases, tl_packed *maps, size_t count)
{
    TL_OWNED(tl_buffer) ranked = {0};
    TL_OWNED(tl_intern) missing = {.key_size = sizeof(uint32_t)};
    const char *owner =
        !p->options->per_map
            ? ""
            : tl_pool_printf(p->ctx, &p->pool, "%.*s-",
                             (int)(tl_path_extension(maps->name) - maps->name), maps->name);
    atlases->places.key_size = 2 * sizeof(uint32_t);
    bool ok = owner && rank_tiles(p->ctx, atlases, maps, count, &ranked);
    for (size_t i = 0; ok && i < TL_ITEMS(ranked, ranked_tile); i++) {
        const uint32_t tile = TL_ITEM(ranked, ranked_tile, i).tile;
        ok = is_at_home(atlases, tile) || place(p, atlases, tile, &missing);
    }
    for (uint32_t i = 0; ok && i < TL_ITEMS(atlases->all, tl_atlas); i++)
        ok = settle(p, atlases->stock, owner, atlas_at(atlases, i));
    return ok;
}

void tl_atlases_free(tl_atlases *atlases)
{
    for (uint32_t i = 0; i < TL_ITEMS(atlases->all, tl_atlas); i++)
        tl_buffer_free(&atlas_at(atlases, i)->tiles);
    TL_FREE_BUFFERS(&atlases->all, &atlases->ids);
    tl_intern_free(&atlases->places);
}

typedef struct {
    const tl_stock *stock;
    const tl_atlas *atlas;
    tl_image image;
} drawing;

static tl_image tile_of(const drawing *d, size_t id)
{
    const tl_cutout *cutout = tl_cutout_of(d->stock, TL_ITEM(d->atlas->tiles, uint32_t, id));
    return (tl_image){cutout->source.rect.width, cutout->source.rect.height, cutout->pixels};
}

static bool draw_row(TL_UNUSED tl_context *ctx, void *user, TL_UNUSED unsigned worker, size_t row)
{
    const drawing *d = user;
    const tl_art *art = &d->atlas->art;
    for (size_t id = row * art->columns;
         id < TL_MIN((row + 1) * art->columns, TL_ITEMS(d->atlas->tiles, uint32_t)); id++) {
        const tl_image tile = tile_of(d, id);
        tl_place_tile(&d->image, art->columns, (uint32_t)id, &tile, art->margin);
    }
    return true;
}

bool tl_save_atlas(tl_context *ctx, tl_packing *p, const tl_stock *stock, const tl_atlas *atlas)
{
    const tl_art *art = &atlas->art;
    drawing d = {stock, atlas};
    bool ok = true;
    for (size_t id = 0; ok && atlas->paths && id < art->tile_count; id++) {
        const tl_image tile = tile_of(&d, id);
        ok = tl_pack_save_picture(ctx, p, &tile, atlas->paths[id]);
    }
    if (atlas->paths)
        return ok;
    const size_t rows = art->tile_count / art->columns;
    ok = tl_image_new(ctx, art->sheet.width, art->sheet.height, &d.image) &&
         tl_run_tasks(ctx, &(tl_tasks){rows, tl_worker_count(ctx, rows), &d, draw_row}) &&
         tl_pack_save_picture(ctx, p, &d.image, art->sheet.path);
    tl_image_free(&d.image);
    return ok;
}

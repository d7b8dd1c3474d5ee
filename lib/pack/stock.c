/* Gathering the tiles in use, cutting them out, and finding those that are equal. */
#include "pack/stock.h"
#include "base/parallel.h"
#include "map/digest.h"
#include "map/shelf_pixels.h"
#include "tiled/syntax/schema.h"

/* Maps that share a tileset's file share its art, which is then studied once. */
typedef struct {
    tl_art art; /* as a style has it */
    uint64_t print[2];
    bool uneven; /* it has an animation whose frames differ in size */
} known_art;

typedef struct {
    tl_packing *p;
    tl_context *ctx;
    tl_stock *stock;
    tl_intern art_keys, tile_keys, style_keys, cutout_keys, picture_keys;
    tl_buffer arts, scratch;
    uint32_t *first_cutouts, *next_cutouts; /* lists by picture, of numbers from 1 */
} stocker;

static bool find_uneven(stocker *s, const tl_map *map, uint32_t number, bool *uneven)
{
    const tl_art *art = &map->arts[number - 1];
    for (size_t i = 0; !*art->sheet.path && i < art->tile_entry_count; i++) {
        const tl_art_tile *tile = &art->tiles[i];
        tl_tile_source own;
        tl_tile_source frame;
        for (size_t k = 0; k < tile->frame_count; k++) {
            if (tl_find_tile_source(s->ctx, map, (tl_tile_ref){number, tile->id}, &own) &&
                tl_find_tile_source(s->ctx, map, (tl_tile_ref){number, tile->frames[k].id}, &frame))
                *uneven |=
                    own.rect.width != frame.rect.width || own.rect.height != frame.rect.height;
            else if (s->ctx->error.status == TL_NO_MEMORY)
                return false;
            s->ctx->error.status = TL_OK; /* it is met again if the tile is in use */
        }
    }
    return true;
}

bool tl_drop_art_settings(tl_context *ctx, tl_pool *pool, tl_art *art)
{
    /* The grid counts only if it is isometric, for the tiles' shapes. */
    const char *grid =
        tl_property_text(tl_members(tl_property_find(art->extras, "grid")), "orientation");
    const char *const keys[] = {"version",
                                "tiledversion",
                                "editorsettings",
                                "transformations",
                                "backgroundcolor",
                                "wangsets",
                                "terrains",
                                TL_TILE_ORDER,
                                strcmp(grid, "isometric") ? "grid" : NULL,
                                NULL};
    return tl_drop_properties(ctx, pool, &art->extras, keys);
}

static bool know_art(stocker *s, const tl_map *map, uint32_t art, uint32_t *number)
{
    const tl_art *own = &map->arts[art - 1];
    const void *key[] = {own->name, own->tiles, own->sheet.path};
    if (!tl_intern_add(s->ctx, &s->art_keys, key, number))
        return false;
    if (*number < TL_ITEMS(s->arts, known_art))
        return true;
    known_art known = {{"", "", .sheet.path = "", .offset_x = own->offset_x,
                        .offset_y = own->offset_y, .alignment = own->alignment,
                        .render_size = own->render_size, .fill_mode = own->fill_mode,
                        .properties = own->properties, .extras = own->extras}};
    return tl_drop_art_settings(s->ctx, &s->stock->pool, &known.art) &&
           tl_digest_record(s->ctx, &s->scratch, &tl_art_record, &known.art, known.print) &&
           find_uneven(s, map, art, &known.uneven) &&
           tl_buffer_add(s->ctx, &s->arts, &known, sizeof known);
}

static bool find_style(stocker *s, const known_art *art, tl_rect rect, tl_stock_tile *tile)
{
    const bool loose = art->uneven && tile->entry.frame_count;
    tl_style style = {art->art, loose};
    style.art.tile_width = loose ? 0 : rect.width;
    style.art.tile_height = loose ? 0 : rect.height;
    const uint64_t key[] = {art->print[0], art->print[1], style.art.tile_width,
                            style.art.tile_height};
    return tl_intern_add(s->ctx, &s->style_keys, key, &tile->style) &&
           (tile->style < TL_ITEMS(s->stock->styles, tl_style) ||
            tl_buffer_add(s->ctx, &s->stock->styles, &style, sizeof style));
}

static bool find_cutout(stocker *s, tl_cutout cutout, uint32_t *number)
{
    const tl_art_picture *picture = &cutout.source.picture;
    const tl_rect r = cutout.source.rect;
    uint64_t print[2];
    tl_fingerprint((const uint8_t *)picture->path, strlen(picture->path), print);
    return tl_intern_add(s->ctx, &s->picture_keys, print, &cutout.picture) &&
           tl_intern_add(s->ctx, &s->cutout_keys,
                         (uint32_t[]){cutout.picture, r.x, r.y, r.width, r.height,
                                      tl_pixel_get(&picture->key)},
                         number) &&
           (*number < TL_ITEMS(s->stock->cutouts, tl_cutout) ||
            tl_buffer_add(s->ctx, &s->stock->cutouts, &cutout, sizeof cutout));
}

static bool check_size(const stocker *s, const tl_cutout *c)
{
    const tl_pack_options *options = s->p->options;
    const tl_art *art = tl_map_art(c->map, c->tile);
    const uint32_t most = options->max_size;
    const uint32_t needed =
        TL_MAX(c->source.rect.width, c->source.rect.height) + 2 * options->extrude;
    return needed <= most ||
           tl_fail_as(s->ctx, TL_WRONG_SIZE,
                      tl_at(*art->path ? art->path : c->map->source, art->line),
                      "tile %u of \"%s\" is %ux%u, and does not fit an atlas of %ux%u%s; raise "
                      "tl_pack_options.max_size to %u, or make the tile smaller",
                      c->tile.id, art->name, c->source.rect.width, c->source.rect.height, most,
                      most, options->extrude ? " with its border" : "", needed);
}

static bool stock_tile(stocker *s, const tl_map *map, tl_tile_ref ref, uint32_t *number)
{
    static const char *const for_painting[] = {"probability", "terrain", NULL};
    uint32_t art = 0;
    if (!know_art(s, map, ref.art, &art) ||
        !tl_intern_add(s->ctx, &s->tile_keys, (uint32_t[]){art, ref.id}, number))
        return false;
    if (*number < TL_ITEMS(s->stock->tiles, tl_stock_tile))
        return true;
    const tl_art_tile *entry = tl_art_find(tl_map_art(map, ref), ref.id);
    tl_stock_tile tile = {.entry = entry ? *entry : (tl_art_tile){.kind = ""}};
    tile.entry.picture = (tl_art_picture){""};
    tile.entry.crop = (tl_rect){0};
    tl_cutout cutout = {.map = map, .tile = ref};
    return tl_find_tile_source(s->ctx, map, ref, &cutout.source) && check_size(s, &cutout) &&
           find_cutout(s, cutout, &tile.cutout) &&
           find_style(s, &TL_ITEM(s->arts, known_art, art), cutout.source.rect, &tile) &&
           tl_drop_properties(s->ctx, &s->stock->pool, &tile.entry.extras, for_painting) &&
           tl_buffer_add(s->ctx, &s->stock->tiles, &tile, sizeof tile);
}

/* Makes m->used a set, and adds the frames to it. */
static bool complete_used(stocker *s, tl_packed *m, tl_intern *set)
{
    uint32_t number = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < TL_ITEMS(m->used, tl_tile_ref); i++)
        ok = tl_intern_add(s->ctx, set, &TL_ITEM(m->used, tl_tile_ref, i), &number);
    m->placed = set->count;
    for (uint32_t i = 0; ok && i < set->count; i++) {
        const tl_tile_ref ref = *(const tl_tile_ref *)tl_intern_key(set, i);
        const tl_art_tile *entry = tl_art_find(tl_map_art(m->draft.map, ref), ref.id);
        for (size_t k = 0; ok && entry && k < entry->frame_count; k++)
            ok = tl_intern_add(s->ctx, set, &(tl_tile_ref){ref.art, entry->frames[k].id}, &number);
    }
    m->used.size = 0;
    return ok && (!set->count || tl_buffer_add(s->ctx, &m->used, set->keys.data, set->keys.size));
}

static bool stock_map(stocker *s, tl_packed *m)
{
    TL_OWNED(tl_intern) set = {.key_size = sizeof(tl_tile_ref)};
    bool ok = complete_used(s, m, &set) &&
              (m->stocked = tl_pool_alloc(s->ctx, &s->stock->pool, set.count, sizeof *m->stocked));
    const tl_tile_ref *used = m->used.data;
    for (uint32_t i = 0; ok && i < set.count; i++)
        ok = stock_tile(s, m->draft.map, used[i], &m->stocked[i]);
    for (uint32_t i = 0; ok && i < set.count; i++) {
        tl_stock_tile *tile = &TL_ITEM(s->stock->tiles, tl_stock_tile, m->stocked[i]);
        if (tile->frames || !tile->entry.frame_count)
            continue;
        ok = (tile->frames = tl_pool_alloc(s->ctx, &s->stock->pool, tile->entry.frame_count,
                                           sizeof *tile->frames)) != NULL;
        for (uint32_t k = 0, frame = 0; ok && k < tile->entry.frame_count; k++)
            if (tl_intern_find(&set, &(tl_tile_ref){used[i].art, tile->entry.frames[k].id}, &frame))
                tile->frames[k] = m->stocked[frame];
    }
    return ok;
}

static size_t area_of(const tl_cutout *cutout)
{
    return (size_t)cutout->source.rect.width * cutout->source.rect.height;
}

static bool cut_picture(tl_context *ctx, void *user, TL_UNUSED unsigned worker, size_t picture)
{
    const stocker *s = user;
    tl_cutout *cutouts = s->stock->cutouts.data;
    size_t area = 0;
    for (uint32_t i = s->first_cutouts[picture]; i; i = s->next_cutouts[i - 1])
        area += area_of(&cutouts[i - 1]);
    tl_color *to = TL_ITEM(s->stock->pixels, tl_color *, picture) = tl_alloc(ctx, area, sizeof *to);
    for (uint32_t i = s->first_cutouts[picture]; to && i; i = s->next_cutouts[i - 1]) {
        tl_cutout *c = &cutouts[i - 1];
        if (!tl_draw_tile_source(ctx, c->map, c->tile, &c->source, c->pixels = to))
            return false;
        tl_fingerprint((const uint8_t *)to, area_of(c) * sizeof *to, c->print);
        to += area_of(c);
    }
    return to && tl_shelf_spare(ctx, s->p->shelf,
                                cutouts[s->first_cutouts[picture] - 1].source.picture.path);
}

static bool cut_out(stocker *s)
{
    const size_t pictures = s->picture_keys.count;
    const uint32_t count = s->cutout_keys.count;
    if (!(s->first_cutouts = tl_pool_alloc(s->ctx, &s->stock->pool, pictures, sizeof(uint32_t))) ||
        !(s->next_cutouts = tl_pool_alloc(s->ctx, &s->stock->pool, count, sizeof(uint32_t))) ||
        !tl_buffer_pad(s->ctx, &s->stock->pixels, pictures * sizeof(tl_color *)))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *first = &s->first_cutouts[TL_ITEM(s->stock->cutouts, tl_cutout, i).picture];
        s->next_cutouts[i] = *first;
        *first = i + 1;
    }
    return tl_run_tasks(s->ctx,
                        &(tl_tasks){pictures, tl_worker_count(s->ctx, pictures), s, cut_picture});
}

/* Tiles are first told apart without their animations. Those of one sort are then equal if their
 * frames are of the same sorts, and as long. */
static bool find_equals(stocker *s)
{
    tl_stock *stock = s->stock;
    const size_t count = TL_ITEMS(stock->tiles, tl_stock_tile);
    TL_OWNED(tl_intern) sorts = {.key_size = 6 * sizeof(uint64_t)};
    TL_OWNED(tl_intern) wholes = {.key_size = 2 * sizeof(uint64_t)};
    TL_FREED uint32_t *sort_of = tl_alloc(s->ctx, 2 * count + 1, sizeof *sort_of);
    bool ok = sort_of != NULL;
    for (uint32_t i = 0; ok && i < count; i++) {
        const tl_cutout *cutout = tl_cutout_of(stock, i);
        tl_art_tile still = tl_stock_tile_at(stock, i)->entry;
        uint64_t key[6] = {cutout->print[0], cutout->print[1], cutout->source.rect.width,
                           tl_stock_tile_at(stock, i)->style};
        still.frame_count = 0;
        ok = tl_digest_record(s->ctx, &s->scratch, &tl_art_tile_record, &still, key + 4) &&
             tl_intern_add(s->ctx, &sorts, key, &sort_of[i]);
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        tl_stock_tile *tile = &TL_ITEM(stock->tiles, tl_stock_tile, i);
        uint32_t *firsts = sort_of + count;
        const uint32_t known = wholes.count;
        uint64_t print[2];
        uint32_t number = 0;
        s->scratch.size = 0;
        ok = tl_buffer_add(s->ctx, &s->scratch, &sort_of[i], sizeof *sort_of);
        for (size_t k = 0; ok && k < tile->entry.frame_count; k++)
            ok = tl_buffer_add(
                s->ctx, &s->scratch,
                (uint32_t[]){sort_of[tile->frames[k]], tile->entry.frames[k].milliseconds},
                2 * sizeof(uint32_t));
        tl_fingerprint(s->scratch.data, s->scratch.size, print);
        ok = ok && tl_intern_add(s->ctx, &wholes, print, &number);
        tile->same = firsts[number] = number < known ? firsts[number] : i;
    }
    return ok;
}

bool tl_stock_up(tl_packing *p, tl_stock *stock)
{
    stocker s = {p,
                 p->ctx,
                 stock,
                 {3 * sizeof(void *)},
                 {2 * sizeof(uint32_t)},
                 {4 * sizeof(uint64_t)},
                 {6 * sizeof(uint32_t)},
                 {2 * sizeof(uint64_t)}};
    bool ok = true;
    for (size_t i = 0; ok && i < p->map_count; i++)
        ok = stock_map(&s, &p->files[i]);
    ok = ok && cut_out(&s) && find_equals(&s);
    tl_intern *sets[] = {&s.art_keys,    &s.tile_keys,    &s.style_keys,
                         &s.cutout_keys, &s.picture_keys, NULL};
    for (tl_intern **set = sets; *set; set++)
        tl_intern_free(*set);
    TL_FREE_BUFFERS(&s.arts, &s.scratch);
    return ok;
}

void tl_stock_free(tl_stock *stock)
{
    for (size_t i = 0; i < TL_ITEMS(stock->pixels, tl_color *); i++)
        free(TL_ITEM(stock->pixels, tl_color *, i));
    TL_FREE_BUFFERS(&stock->styles, &stock->cutouts, &stock->tiles, &stock->pixels);
    tl_pool_free(&stock->pool);
}

/* Making a cache: the looks of a scene, with just the sprites that they use. */
#include "cache/cache.h"

enum { MAX_PIECES = 1 << 27 };

static bool add32(const tl_storer *s, tl_buffer *buffer, size_t value)
{
    uint8_t *at = tl_buffer_grow(s->ctx, buffer, 4);
    if (at)
        tl_store32(at, (uint32_t)value);
    return at != NULL;
}

/* Numbers a sprite, and after it the rest of its animation. */
static bool number_ring(tl_storer *s, uint32_t sprite)
{
    for (; sprite && !s->sprite_numbers[sprite]; sprite = tl_scene_sprite(s->scene, sprite)->next) {
        if (!tl_buffer_add(s->ctx, &s->order, &sprite, sizeof sprite))
            return false;
        s->sprite_numbers[sprite] = (uint32_t)TL_ITEMS(s->order, uint32_t);
    }
    return true;
}

static bool lose_warped(tl_storer *s, const tl_recipe *recipe, uint32_t column, uint32_t row)
{
    static const char what[] = "is stretched or turned, which a cache cannot hold";
    const tl_scene *scene = s->scene;
    tl_place place = tl_in(scene->parts->map->source);
    const char *name = recipe->tile ? recipe->tile->name
                       : recipe->picture
                           ? TL_ITEM(scene->pictures, tl_scene_picture, recipe->picture - 1).path
                           : "colour";
    uint32_t x = column * scene->block_width;
    uint32_t y = row * scene->block_height;
    if (!s->options->lossy)
        return tl_fail_as(
            s->ctx, TL_LOSSY, place,
            "near the pixel %u,%u, a tile of %s %s; give tl_cache_options.lossy to leave it out", x,
            y, name, what);
    if (!s->warned)
        tl_warn(s->ctx, place, "near the pixel %u,%u, a tile of %s %s", x, y, name, what);
    return s->warned = true;
}

/* A game cuts first and flips then, so the file has the corner within the unflipped sprite. */
static bool add_piece(tl_storer *s, const tl_piece *piece, bool over)
{
    const tl_sprite *sprite = tl_scene_sprite(s->scene, piece->sprite);
    uint32_t flips = sprite->recipe.flips;
    uint32_t from[] = {
        flips & TL_FLIP_X ? sprite->width - piece->from_x - piece->width : piece->from_x,
        flips & TL_FLIP_Y ? sprite->height - piece->from_y - piece->height : piece->from_y};
    bool swapped = flips & TL_SWAP_XY;
    if (!sprite->recipe.tile && !sprite->recipe.picture)
        from[0] = from[1] = 0;
    return number_ring(s, piece->sprite) &&
           add32(s, &s->pieces, (s->sprite_numbers[piece->sprite] - 1) | (uint32_t)over << 31) &&
           add32(s, &s->pieces, from[swapped] | from[!swapped] << 16) &&
           add32(s, &s->pieces, piece->x | (uint32_t)piece->y << 16) &&
           add32(s, &s->pieces, piece->width | (uint32_t)piece->height << 16);
}

/* What lies on overhang is over the player too, so that the order of drawing stays. For the same
 * reason, what lies under a flat tile is not. */
static bool add_look(tl_storer *s, uint32_t look, uint32_t column, uint32_t row)
{
    size_t count = 0;
    bool over = false;
    const tl_piece *pieces = tl_look_pieces(s->ctx, &s->looks, look, &count);
    if (s->pieces.size / TL_TLC_PIECE_BYTES + count > MAX_PIECES)
        return tl_fail(s->ctx, tl_in(s->scene->parts->map->source),
                       "the looks have more than the limit of %d pieces; split the map",
                       MAX_PIECES);
    size_t flat_end = pieces ? count : 0;
    while (flat_end && !tl_is_flat(tl_scene_sprite(s->scene, pieces[flat_end - 1].sprite)))
        flat_end--;
    for (size_t i = 0; pieces && i < count; i++) {
        const tl_sprite *sprite = tl_scene_sprite(s->scene, pieces[i].sprite);
        over |= sprite->overhang && i >= flat_end;
        if (!(sprite->recipe.warp.width != 0 ? lose_warped(s, &sprite->recipe, column, row)
                                             : add_piece(s, &pieces[i], over)))
            return false;
    }
    return pieces && add32(s, &s->starts, s->pieces.size / TL_TLC_PIECE_BYTES);
}

bool tl_store_look(tl_storer *s, uint32_t look, uint32_t column, uint32_t row, uint32_t *number)
{
    if (look >= TL_ITEMS(s->look_numbers, uint32_t) &&
        !tl_buffer_pad(s->ctx, &s->look_numbers, s->looks.looks.count * sizeof look))
        return false;
    uint32_t *known = &TL_ITEM(s->look_numbers, uint32_t, look);
    if (look && !*known) {
        if (!add_look(s, look, column, row))
            return false;
        *known = (uint32_t)(s->starts.size / 4 - 2);
    }
    *number = *known;
    return true;
}

static bool scan_looks(tl_context *ctx, const void *user, uint32_t y, uint32_t end, tl_band *band)
{
    return tl_scan_looks(ctx, ((const tl_storer *)user)->scene, y, end, band);
}

static bool number_look(tl_context *ctx, void *user, const void *key, const uint32_t *earlier,
                        uint32_t *number)
{
    tl_look look = *(const tl_look *)key;
    look.under = look.piece.sprite ? earlier[look.under] : 0;
    return tl_intern_add(ctx, &((tl_storer *)user)->looks.looks, &look, number);
}

/* The file has only the looks that some block ends up with, in the order of those blocks. */
static bool number_runs(tl_storer *s, uint32_t y, const tl_buffer *runs, const uint32_t *looks)
{
    const uint32_t width = s->draft.width;
    if (!tl_buffer_pad(s->ctx, &s->look_numbers, s->looks.looks.count * sizeof *looks))
        return false;
    const uint32_t *numbers = s->look_numbers.data;
    tl_band_run *run = runs->data;
    for (uint32_t at = 0, left = (uint32_t)TL_ITEMS(*runs, tl_band_run); left; left--, run++) {
        const uint32_t look = looks[run->number];
        run->number = numbers[look];
        if (look && !run->number &&
            !tl_store_look(s, look, at % width, y + at / width, &run->number))
            return false;
        at += run->length;
    }
    return true;
}

static bool take_band(tl_context *ctx, void *user, uint32_t y, tl_buffer *runs,
                      const uint32_t *looks)
{
    tl_storer *s = user;
    tl_context *own = s->ctx;
    s->ctx = ctx;
    bool ok =
        number_runs(s, y, runs, looks) &&
        tl_buffer_add(ctx, &s->draft.bands, &(tl_drafted_band){y, *runs}, sizeof(tl_drafted_band));
    s->ctx = own;
    if (ok)
        *runs = (tl_buffer){0};
    return ok;
}

static bool add_path(tl_storer *s, uint32_t picture)
{
    if (!picture || s->path_offsets[picture])
        return true;
    const char *path =
        tl_path_from(s->ctx, &s->pool, s->options->path,
                     TL_ITEM(s->scene->pictures, tl_scene_picture, picture - 1).path);
    s->path_offsets[picture] = (uint32_t)s->paths.size;
    return path && tl_buffer_add(s->ctx, &s->paths, path, strlen(path) + 1);
}

static uint32_t as_rgba(tl_color c)
{
    return (uint32_t)c.r << 24 | (uint32_t)c.g << 16 | (uint32_t)c.b << 8 | c.a;
}

static bool add_sprite(tl_storer *s, uint32_t number, tl_buffer *to)
{
    const tl_sprite *sprite = tl_scene_sprite(s->scene, number);
    const tl_recipe *r = &sprite->recipe;
    if (!add_path(s, r->picture))
        return false;
    const uint32_t words[TL_TLC_SPRITE_BYTES / 4] = {
        r->tile ? r->tile->layer + 1U : 0,
        r->tile ? r->tile->code : 0,
        r->frame,
        s->path_offsets[r->picture],
        r->source.x,
        r->source.y,
        r->flips,
        as_rgba(r->key),
        as_rgba(r->tint),
        s->sprite_numbers[sprite->next ? sprite->next : number] - 1,
        sprite->milliseconds};
    bool ok = true;
    for (size_t i = 0; ok && i < TL_COUNT(words); i++)
        ok = add32(s, to, words[i]);
    return ok;
}

static bool add_sprites(tl_storer *s, tl_buffer *to)
{
    bool ok = true;
    for (size_t i = 0; ok && i < TL_ITEMS(s->order, uint32_t); i++)
        ok = add_sprite(s, TL_ITEM(s->order, uint32_t, i), to);
    return ok;
}

bool tl_store_every_sprite(tl_storer *s, tl_buffer *to)
{
    bool ok = true;
    for (uint32_t i = 1; ok && i < TL_ITEMS(s->scene->sprites, tl_sprite); i++)
        ok = number_ring(s, i);
    return ok && add_sprites(s, to);
}

static bool add_table(tl_storer *s, tl_cache_draft *draft)
{
    const tl_scene *scene = s->scene;
    tl_buffer sizes = {0};
    tl_buffer sprites = {0};
    bool ok = add32(s, &sizes, scene->block_width) && add32(s, &sizes, scene->block_height) &&
              add32(s, &sizes, scene->width) && add32(s, &sizes, scene->height) &&
              add_sprites(s, &sprites);
    const tl_buffer parts[] = {sizes, s->starts, s->pieces, sprites, s->paths};
    const tl_tileset *ruling =
        tl_draws_own_art(s->map, scene->tileset, false) ? NULL : scene->tileset;
    uint8_t *header = draft->file.data;
    header[17] = ruling ? (uint8_t)ruling->transitions : 0;
    header[18] = ruling && ruling->diagonals;
    tl_store32(header + 20, (uint32_t)(s->starts.size / 4 - 1));
    tl_store64(header + 24, tl_map_ground_hash(s->map));
    tl_store32(header + 32, (uint32_t)TL_ITEMS(s->order, uint32_t));
    tl_store32(header + 36, (uint32_t)s->paths.size);
    tl_store32(header + 40, (uint32_t)(s->pieces.size / TL_TLC_PIECE_BYTES));
    ok = ok && tl_draft_seal(s->ctx, draft, parts, TL_COUNT(parts));
    TL_FREE_BUFFERS(&sizes, &sprites);
    return ok;
}

bool tl_storer_start(tl_storer *s)
{
    const tl_scene *scene = s->scene;
    return (s->sprite_numbers = tl_pool_alloc(s->ctx, &s->pool, TL_ITEMS(scene->sprites, tl_sprite),
                                              sizeof(uint32_t))) &&
           (s->path_offsets =
                tl_pool_alloc(s->ctx, &s->pool, TL_ITEMS(scene->pictures, tl_scene_picture) + 1,
                              sizeof(uint32_t))) &&
           tl_buffer_pad(s->ctx, &s->starts, 8) && tl_buffer_pad(s->ctx, &s->paths, 1);
}

void tl_storer_free(tl_storer *s)
{
    TL_FREE_BUFFERS(&s->look_numbers, &s->order, &s->starts, &s->pieces, &s->paths);
    tl_looks_free(&s->looks);
    tl_pool_free(&s->pool);
}

static bool store_scene(tl_storer *s)
{
    const tl_scene *scene = s->scene;
    const tl_banded_grid grid = {scene->columns, scene->rows, s, scan_looks, number_look};
    tl_cache_draft *draft = &s->draft;
    *draft = (tl_cache_draft){scene->columns, scene->rows};
    return tl_map_check_size(s->ctx, tl_in(scene->parts->map->source), scene->columns, scene->rows,
                             1) &&
           tl_storer_start(s) && tl_scan_bands(s->ctx, &grid, take_band, s) &&
           tl_draft_indices(s->ctx, draft, s->starts.size / 4 - 1) && add_table(s, draft);
}

tl_cache *tl_cache_make_with(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                             const tl_cache_options *options, unsigned scene_flags)
{
    if (map->store->partial) {
        (void)tl_bad_call(ctx, "a cache needs the whole map, not some of its rows");
        return NULL;
    }
    tl_scene scene;
    tl_map untinted = *map; /* a game has the tint from the map */
    untinted.tint = NULL;
    tl_storer s = {ctx, &scene, options, map, {&scene, {.key_size = sizeof(tl_look)}}};
    bool ok = tl_scene_build(ctx, &scene, &untinted, tileset, &(tl_render_options){0},
                             TL_SCENE_MOVING | scene_flags) &&
              store_scene(&s);
    tl_buffer file = s.draft.file;
    tl_draft_free_bands(&s.draft);
    tl_storer_free(&s);
    tl_scene_free(&scene);
    if (!ok)
        tl_buffer_free(&file);
    tl_input input = {map->source, options->path, file.data, file.size};
    return ok ? tl_cache_adopt(ctx, &input, &(tl_rect){0}) : NULL;
}

tl_cache *tl_cache_make(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                        const tl_cache_options *options)
{
    return tl_cache_make_with(ctx, map, tileset, options, 0);
}

tl_cache *tl_cache_build(tl_context *ctx, const tl_map *map, const tl_tileset *tileset)
{
    return tl_cache_make(ctx, map, (tl_tileset *)tileset, &(tl_cache_options){0});
}

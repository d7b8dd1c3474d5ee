/* Finding the tiles that the later map uses, and that the earlier side draws differently. */
#include "diff/changes.h"
#include "image/pixels.h"

typedef struct {
    tl_comparer *c;
    tl_intern seen;    /* of contents, with a layer in place of their flips */
    tl_buffer changes; /* for each, the index of its change or TL_ABSENT */
} survey;

/* A picture that cannot be read is the validator's concern. */
static bool forgive(tl_context *ctx)
{
    if (ctx->error.status == TL_NO_MEMORY || ctx->error.status == TL_INTERRUPTED)
        return false;
    ctx->error.status = TL_OK;
    return true;
}

static bool same_bytes(tl_context *ctx, const char *const paths[2], bool *same)
{
    tl_input files[2] = {0};
    bool ok = (*same = tl_same_file(paths[0], paths[1])) ||
              (tl_input_open(ctx, paths[0], &files[0]) && tl_input_open(ctx, paths[1], &files[1]));
    *same |= ok && files[0].size == files[1].size &&
             (!files->size || !memcmp(files[0].bytes, files[1].bytes, files->size));
    tl_input_free(&files[0]);
    tl_input_free(&files[1]);
    return ok;
}

/* Decodes two files once, unless their bytes are equal and `moved` is false. */
static const tl_image *decode_pair(tl_comparer *c, const char *const paths[2], bool moved)
{
    tl_context *ctx = c->match.ctx;
    tl_diff *diff = c->diff;
    uint64_t key = tl_hash_text(paths[0], tl_hash_text(paths[1], moved));
    uint32_t known = diff->file_pairs.count;
    uint32_t number = 0;
    if (!tl_buffer_pad(ctx, &diff->pictures, (known + (size_t)1) * 2 * sizeof(tl_image)) ||
        !tl_intern_add(ctx, &diff->file_pairs, &key, &number))
        return NULL;
    tl_image *images = &TL_ITEM(diff->pictures, tl_image, 2 * (size_t)number);
    bool same = false;
    bool ok = number < known || !tl_is_file(paths[0]) || !tl_is_file(paths[1]) ||
              ((moved || same_bytes(ctx, paths, &same)) &&
               (same || (tl_image_load(ctx, paths[0], &images[0]) &&
                         tl_image_load(ctx, paths[1], &images[1]))));
    return ok || forgive(ctx) ? images : NULL;
}

static uint32_t pixel_of(const tl_image *image, tl_rect rect, uint32_t x, uint32_t y)
{
    bool inside = (uint64_t)rect.x + x < image->width && (uint64_t)rect.y + y < image->height;
    uint32_t pixel = inside ? tl_pixel_get(tl_image_at(image, rect.x + x, rect.y + y)) : 0;
    return pixel >> 24 ? pixel : 0;
}

/* A rectangle without a width is all of its picture. */
static bool compare_pixels(tl_comparer *c, const char *const paths[2], tl_rect rects[2],
                           bool *differ)
{
    const tl_image *images =
        decode_pair(c, paths, memcmp(&rects[0], &rects[1], sizeof *rects) != 0);
    if (!images || !images[1].pixels)
        return images != NULL;
    for (unsigned side = 0; side < 2; side++)
        if (!rects[side].width)
            rects[side] = (tl_rect){0, 0, images[side].width, images[side].height};
    *differ = rects[0].width != rects[1].width || rects[0].height != rects[1].height;
    for (uint32_t y = 0;
         !*differ && y < TL_MIN(rects->height, TL_MAX(images[0].height, images[1].height)); y++)
        for (uint32_t x = 0; x < TL_MIN(rects->width, TL_MAX(images[0].width, images[1].width));
             x++)
            *differ |= pixel_of(&images[0], rects[0], x, y) != pixel_of(&images[1], rects[1], x, y);
    return true;
}

static bool compare_own_tile(tl_comparer *c, tl_tile_ref tile, bool *differ)
{
    const tl_match *m = &c->match;
    tl_roster_row row = m->arts.rows[m->arts.row_of[TL_NEW][tile.art - 1]];
    const char *paths[2];
    tl_rect rects[2];
    for (unsigned side = 0; side < 2; side++) {
        const tl_map *map = m->sides[side].map;
        tl_art_picture picture;
        if (row.at[side] == TL_ABSENT)
            return true;
        if (!tl_art_locate(m->ctx, map->store->shelf, &map->arts[row.at[side]], tile.id, &picture,
                           &rects[side]))
            return forgive(m->ctx);
        if (!*picture.path || !rects[side].width)
            return true;
        paths[side] = picture.path;
    }
    return compare_pixels(c, paths, rects, differ);
}

/* Only the scene knows all that makes a tile's look, so each tileset draws a sample of it: half of
 * that is solid, and the rest scattered. */
static bool compare_samples(tl_comparer *c, unsigned layer, uint32_t code, bool *differ)
{
    enum { SIDE = 12 };
    tl_context *ctx = c->match.ctx;
    const tl_page_side *sides = c->found.sides;
    if (!tl_tileset_tile(sides[0].tileset, layer, code) ||
        !tl_tileset_tile(sides[1].tileset, layer, code))
        return true;
    tl_map *sample = tl_map_new(ctx, NULL, SIDE, SIDE, layer + 1);
    tl_image images[2] = {0};
    bool ok = sample != NULL;
    for (uint32_t i = 0; ok && i < SIDE * SIDE; i++)
        ok = (i >= SIDE * SIDE / 2 && tl_mix32(i) & 1) ||
             tl_map_set(ctx, sample, layer, i % SIDE, i / SIDE, (tl_content){code});
    for (unsigned side = 0; ok && side < 2; side++)
        ok = tl_render_image(ctx, sample, sides[side].tileset,
                             &(tl_render_options){.tolerant = true}, &images[side]);
    *differ = ok && (images[0].width != images[1].width || images[0].height != images[1].height ||
                     memcmp(images[0].pixels, images[1].pixels,
                            tl_image_area(images) * sizeof(tl_color)) != 0);
    tl_image_free(&images[0]);
    tl_image_free(&images[1]);
    tl_map_free(sample);
    return ok || forgive(ctx);
}

/* The picture that a map carries for a code, or that of its own tile with that code; or none. */
static bool locate_code(tl_context *ctx, const tl_map *map, unsigned layer, uint32_t code,
                        tl_art_tile *found)
{
    const tl_art *art = tl_art_of_codes(map, layer);
    const tl_art_tile *carried = art ? tl_art_find(art, code) : NULL;
    *found = carried ? *carried : (tl_art_tile){.picture.path = ""};
    const tl_layer *own = map->own_art && layer < map->layer_count ? &map->layers[layer] : NULL;
    for (uint32_t value = 1; own && own->palette && value < own->palette_size; value++)
        if (own->palette[value].code == code && own->palette[value].tile.art)
            return tl_locate_cell_picture(ctx, map, own->palette[value].tile, &found->picture,
                                          &found->crop);
    return true;
}

static bool compare_code(tl_comparer *c, unsigned layer, uint32_t code, bool *differ)
{
    if (c->tilesets[0] != c->tilesets[1])
        return compare_samples(c, layer, code, differ);
    const char *paths[2];
    tl_rect rects[2];
    for (unsigned side = 0; side < 2; side++) {
        tl_art_tile tile;
        if (!locate_code(c->match.ctx, c->match.sides[side].map, layer, code, &tile))
            return false;
        if (!*tile.picture.path)
            return true;
        paths[side] = tile.picture.path;
        rects[side] = tile.crop;
    }
    *differ = !tl_is_file(paths[0]) && (memcmp(&rects[0], &rects[1], sizeof *rects) != 0 ||
                                        !tl_same_path(&c->match, 0, paths[0], 1, paths[1]));
    return *differ || compare_pixels(c, paths, rects, differ);
}

/* Gives the change of a tile, made at its first use; or NULL if it looks the same. `row` is that of
 * its tile layer, and matters only for a code. */
static bool find_change(survey *s, uint32_t row, tl_content content, tl_change **change)
{
    tl_comparer *c = s->c;
    tl_match *m = &c->match;
    bool own = m->by_tile && content.tile.art;
    unsigned layer = own ? 0 : m->sides[TL_NEW].map->strata[m->strata.rows[row].at[TL_NEW]].layer;
    content = own ? (tl_content){0, {content.tile.art, content.tile.id}}
                  : (tl_content){content.code, {.flips = layer}};
    uint32_t number = 0;
    if (!tl_intern_add(m->ctx, &s->seen, &content, &number))
        return false;
    if (number == TL_ITEMS(s->changes, uint32_t)) {
        bool differ = false;
        if (!(own ? compare_own_tile(c, content.tile, &differ)
                  : compare_code(c, layer, content.code, &differ)))
            return false;
        uint32_t index = differ ? (uint32_t)TL_ITEMS(c->found.changes, tl_change) : TL_ABSENT;
        const char *name = !differ ? ""
                           : own   ? tl_tile_name(m, m->arts.row_of[TL_NEW][content.tile.art - 1],
                                                  content.tile.id, 0)
                                   : tl_key_name(m, TL_NEW, row, c->tilesets[TL_NEW], content.code);
        if (!name || !tl_buffer_add(m->ctx, &s->changes, &index, sizeof index) ||
            (differ && !tl_add_change(c, (tl_change){TL_ABOUT_ART, TL_CHANGED, "tile", name})))
            return false;
    }
    number = TL_ITEM(s->changes, uint32_t, number);
    *change = number == TL_ABSENT ? NULL : &TL_ITEM(c->found.changes, tl_change, number);
    return true;
}

/* Counts `cells` uses of a tile from the later map's x,y. */
static bool use(survey *s, uint32_t row, tl_content content, int64_t x, int64_t y, size_t cells)
{
    tl_box box = s->c->match.sides[TL_NEW].box;
    tl_change *change = NULL;
    if (!find_change(s, row, content, &change))
        return false;
    if (change && !change->cells)
        change->places[0] = change->places[1] =
            tl_box_moved((tl_box){x, y, x + 1, y + 1}, box.left, box.top);
    if (change)
        change->cells += cells;
    return true;
}

static bool survey_cells(survey *s, uint32_t row, unsigned number)
{
    const tl_match *m = &s->c->match;
    const tl_map *map = m->sides[TL_NEW].map;
    const tl_layer *layer = &map->layers[number];
    TL_OWNED(tl_buffer) used = {0};
    bool any = false;
    /* A palette, or a map's pictures, list little that is not in use, and spare a pass. */
    bool listed =
        s->c->tilesets[0] == s->c->tilesets[1] && (layer->palette || layer->cell_bytes == 1);
    bool ok = listed ? tl_buffer_pad(m->ctx, &used, TL_MAX(layer->palette_size, TL_CODES))
                     : tl_map_find_values(m->ctx, map, number, tl_map_bounds(map), &used);
    bool *redrawn = used.data;
    for (uint32_t value = 0; ok && value < used.size; value++) {
        tl_content content = tl_layer_content(layer, value);
        tl_change *change = NULL;
        ok = !(listed || redrawn[value]) || !value || (content.code > TL_MAX_CODE && !m->by_tile) ||
             find_change(s, row, content, &change);
        any |= redrawn[value] = change != NULL;
    }
    for (size_t cell = 0, end = 0; ok && any && cell < tl_map_area(map); cell = end) {
        uint32_t value = tl_layer_value(layer, cell);
        while (end < tl_map_area(map) && tl_layer_value(layer, end) == value)
            end++;
        ok = !redrawn[value] ||
             use(s, row, tl_layer_content(layer, value), (int64_t)(cell % map->width),
                 (int64_t)(cell / map->width), end - cell);
    }
    return ok;
}

static bool survey_stratum(survey *s, uint32_t row)
{
    tl_comparer *c = s->c;
    const tl_match *m = &c->match;
    const uint32_t *at = m->strata.rows[row].at;
    const tl_map *map = m->sides[TL_NEW].map;
    const tl_stratum *own = &m->sides[TL_NEW].map->strata[at[TL_NEW]];
    bool ok = own->kind != TL_TILE_LAYER || survey_cells(s, row, own->layer);
    for (size_t i = 0; ok && m->by_tile && i < own->stamp_count; i++) {
        const tl_stamp *stamp = &own->stamps[i];
        ok = !stamp->tile.art || use(s, row, (tl_content){0, stamp->tile},
                                     tl_cell_of(stamp->x, map->tile_width, map->width),
                                     tl_cell_of(stamp->y, map->tile_height, map->height), 1);
    }
    if (!ok || own->kind != TL_IMAGE_LAYER || at[TL_OLD] == TL_ABSENT)
        return ok;
    const char *paths[] = {m->sides[TL_OLD].map->strata[at[TL_OLD]].picture.path,
                           own->picture.path};
    bool differ = false;
    return compare_pixels(c, paths, (tl_rect[2]){0}, &differ) &&
           (!differ || tl_add_change(c, tl_change_of_plane(c, TL_ABOUT_ART, row)));
}

bool tl_compare_art(tl_comparer *c)
{
    const tl_match *m = &c->match;
    const tl_map *map = m->sides[TL_NEW].map;
    if (!m->by_tile && c->tilesets[0] == c->tilesets[1] &&
        !m->sides[TL_OLD].traits.carries_pictures && !m->sides[TL_NEW].traits.carries_pictures)
        return true;
    survey s = {c, {.key_size = sizeof(tl_content)}};
    bool ok = true;
    for (uint32_t i = 0; ok && i < m->strata.counts[TL_NEW]; i++)
        ok = survey_stratum(&s, m->strata.row_of[TL_NEW][i]);
    for (size_t i = 0; ok && m->by_tile && i < map->object_count; i++) {
        const tl_object *object = &map->objects[i];
        ok = !object->shape || !object->shape->tile.art ||
             use(&s, 0, (tl_content){0, object->shape->tile}, object->x, object->y, 1);
    }
    tl_intern_free(&s.seen);
    tl_buffer_free(&s.changes);
    return ok;
}

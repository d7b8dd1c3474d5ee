/* Phaser draws a tile from the top left of its cell, and takes a tileset's offset the wrong way
 * round. So a tile that does not just fill its cell is cut along the grid. The piece in its own
 * cell stays on its layer, with all that the tile means; the others go on layers below and above,
 * in the order in which their tiles were drawn. */
#include "image/cut.h"
#include "map/projection.h"
#include "pack/draft.h"

#include <math.h>

enum { UNDER, OVER, SIDES };

typedef struct {
    int64_t x, y; /* cells from the tile's own */
    tl_tile_ref tile;
} piece;

/* What a value of the layer in hand is cut into. */
typedef struct {
    uint32_t first, end; /* among the pieces; the first is that of its own cell */
    bool stubborn;       /* it has none, although it does not just fill its cell */
} cutting;

typedef struct {
    uint32_t level, x, y;
    tl_tile_ref tile;
} placed_piece;

typedef struct {
    tl_draft *d;
    tl_context *ctx;
    const tl_map *old;
    tl_box seen;        /* what a picture of the map shows */
    tl_new_art *arts;   /* for each of the old ones */
    tl_intern known;    /* tiles with their flips */
    tl_buffer cuttings; /* by those */
    tl_buffer pieces, frames /* the pixels of the tile in hand, and then of its frames */;
    tl_buffer placed[SIDES];
} slicer;

/* The tile in hand. */
typedef struct {
    tl_tile_ref ref;
    const tl_art_tile *entry;
    uint32_t width, height;
    tl_box box; /* where it is drawn, from the top left of its cell */
    bool unfit; /* it may leave its cell */
} subject;

static size_t frame_count(const subject *t)
{
    return t->entry ? t->entry->frame_count : 0;
}

/* Sets `*cut` unless it fits, or is scaled or turned so that only a drawing could follow. */
static bool study(slicer *s, subject *t, bool *cut)
{
    const tl_map *map = s->old;
    const tl_art *art = tl_map_art(map, t->ref);
    const bool swapped = t->ref.flips & TL_SWAP_XY;
    const bool oblong = swapped && map->tile_width != map->tile_height;
    const bool other_size = !*art->sheet.path || art->tile_width != map->tile_width ||
                            art->tile_height != map->tile_height;
    t->unfit = art->offset_x || art->offset_y || (other_size && art->render_size == TL_OWN_SIZE);
    *cut = t->unfit && art->render_size == TL_OWN_SIZE && !oblong;
    t->entry = tl_art_find(art, t->ref.id);
    s->frames.size = 0;
    for (size_t i = 0; *cut && i <= frame_count(t); i++) {
        const tl_tile_ref frame = {t->ref.art, i ? t->entry->frames[i - 1].id : t->ref.id};
        tl_tile_source source;
        if (!tl_find_tile_source(s->ctx, map, frame, &source))
            return false;
        t->width = i ? t->width : source.rect.width;
        t->height = i ? t->height : source.rect.height;
        *cut = t->width == source.rect.width && t->height == source.rect.height;
        const size_t area = (size_t)t->width * t->height;
        if (*cut && (!tl_buffer_pad(s->ctx, &s->frames, (i + 1) * area * sizeof(tl_color)) ||
                     !tl_draw_tile_source(s->ctx, map, frame, &source,
                                          (tl_color *)s->frames.data + i * area)))
            return false;
    }
    const int64_t bottom = (int64_t)map->tile_height + art->offset_y;
    t->box = (tl_box){art->offset_x, bottom - (swapped ? t->width : t->height),
                      (int64_t)art->offset_x + (swapped ? t->height : t->width), bottom};
    return true;
}

/* The part of the unflipped tile that shows in a cell. A piece keeps its tile's flips, so that the
 * tile's shapes need only be moved. */
static tl_box window_of(const slicer *s, const subject *t, int64_t x, int64_t y)
{
    const int64_t width = s->old->tile_width;
    const int64_t height = s->old->tile_height;
    const int64_t left =
        t->ref.flips & TL_FLIP_X ? t->box.right - (x + 1) * width : x * width - t->box.left;
    const int64_t top =
        t->ref.flips & TL_FLIP_Y ? t->box.bottom - (y + 1) * height : y * height - t->box.top;
    const bool swapped = t->ref.flips & TL_SWAP_XY;
    return tl_box_moved((tl_box){0, 0, width, height}, swapped ? top : left, swapped ? left : top);
}

static tl_image frame_of(const slicer *s, const subject *t, size_t number)
{
    return (tl_image){t->width, t->height,
                      (tl_color *)s->frames.data + number * t->width * t->height};
}

static bool shows_anything(const slicer *s, const subject *t, tl_box window)
{
    const tl_box part = tl_box_shared(window, (tl_box){0, 0, t->width, t->height});
    for (size_t i = 0; !tl_box_empty(part) && i <= frame_count(t); i++) {
        const tl_image frame = frame_of(s, t, i);
        for (int64_t y = part.top; y < part.bottom; y++)
            if (!tl_all_transparent(tl_image_at(&frame, (uint32_t)part.left, (uint32_t)y),
                                    (size_t)(part.right - part.left)))
                return true;
    }
    return false;
}

static bool move_shapes(const slicer *s, tl_art_tile *entry, tl_box window)
{
    tl_pool *pool = &s->d->writing->pool;
    tl_object *objects = TL_POOL_DUP(s->ctx, pool, entry->shapes, entry->shape_count);
    entry->shapes = objects;
    for (size_t i = 0; objects && i < entry->shape_count; i++) {
        tl_shape *shape = TL_POOL_DUP(s->ctx, pool, objects[i].shape, 1);
        if (!(objects[i].shape = shape))
            return false;
        shape->x -= (double)window.left;
        shape->y -= (double)window.top;
    }
    return objects != NULL;
}

/* Its frames are the tiles that follow it. */
static bool describe_piece(slicer *s, const subject *t, bool own, tl_box window, tl_tile_ref tile)
{
    tl_pool *pool = &s->d->writing->pool;
    if (!t->entry)
        return true;
    tl_art_tile entry = own ? *t->entry
                            : (tl_art_tile){.kind = "",
                                            .frames = t->entry->frames,
                                            .frame_count = t->entry->frame_count};
    entry.id = tile.id;
    entry.picture = (tl_art_picture){""};
    entry.crop = (tl_rect){0};
    tl_frame *frames = TL_POOL_DUP(s->ctx, pool, entry.frames, entry.frame_count);
    for (uint32_t i = 0; frames && i < entry.frame_count; i++)
        frames[i].id = tile.id + 1 + i;
    return frames && tl_renumber_frames(s->ctx, pool, &entry, frames) &&
           move_shapes(s, &entry, window) &&
           (!(own || entry.frame_count) ||
            tl_buffer_add(s->ctx, &s->arts[t->ref.art - 1].entries, &entry, sizeof entry));
}

static bool add_piece(slicer *s, const subject *t, int64_t x, int64_t y)
{
    const tl_box window = window_of(s, t, x, y);
    const bool own = !x && !y;
    if (!own && !shows_anything(s, t, window))
        return true;
    piece made = {x, y};
    for (size_t i = 0; i <= frame_count(t); i++) {
        tl_tile_ref tile;
        const tl_image to = {s->old->tile_width, s->old->tile_height,
                             tl_new_tile(s->d, &s->arts[t->ref.art - 1], &tile)};
        const tl_image frame = frame_of(s, t, i);
        if (!to.pixels)
            return false;
        tl_image_paste(&to, &frame, -window.left, -window.top);
        made.tile = i ? made.tile : tile;
    }
    const tl_descent descent = {made.tile, {t->ref.art, t->ref.id}};
    made.tile.flips = t->ref.flips;
    return describe_piece(s, t, own, window, made.tile) &&
           (!own || t->ref.flips ||
            tl_buffer_add(s->ctx, &s->d->descents, &descent, sizeof descent)) &&
           tl_buffer_add(s->ctx, &s->pieces, &made, sizeof made);
}

/* Gives no pieces for a tile that stays whole. */
static bool find_cutting(slicer *s, tl_tile_ref ref, cutting *found)
{
    uint32_t number = 0;
    if (!tl_intern_add(s->ctx, &s->known, &ref, &number))
        return false;
    if (number < TL_ITEMS(s->cuttings, cutting)) {
        *found = TL_ITEM(s->cuttings, cutting, number);
        return true;
    }
    subject t = {ref};
    bool cut = false;
    found->first = (uint32_t)TL_ITEMS(s->pieces, piece);
    bool ok = study(s, &t, &cut) && (!cut || add_piece(s, &t, 0, 0));
    const int64_t width = s->old->tile_width;
    const int64_t height = s->old->tile_height;
    for (int64_t y = tl_floor_div(t.box.top, height); ok && cut && y * height < t.box.bottom; y++)
        for (int64_t x = tl_floor_div(t.box.left, width); ok && x * width < t.box.right; x++)
            ok = !(x || y) || add_piece(s, &t, x, y);
    found->end = (uint32_t)TL_ITEMS(s->pieces, piece);
    found->stubborn = t.unfit && !cut;
    return ok && tl_buffer_add(s->ctx, &s->cuttings, found, sizeof *found);
}

/* No layer has a cell for a piece beyond the map's edge. Mostly nobody sees it there either. */
static bool drop_piece(const slicer *s, const tl_stratum *shown, int64_t x, int64_t y, piece p)
{
    const tl_map *map = s->old;
    const tl_box cell = tl_box_moved((tl_box){0, 0, map->tile_width, map->tile_height},
                                     (x + p.x) * map->tile_width + llround(shown->offset_x),
                                     (y + p.y) * map->tile_height + llround(shown->offset_y));
    return !shown->visible || tl_box_empty(tl_box_shared(cell, s->seen)) ||
           tl_write_loss(s->d->writing,
                         "the tile at %lld,%lld of layer \"%s\" is seen beyond the map's edge, "
                         "where it is lost unless tiles stay whole (tl_write_options.whole_tiles)",
                         (long long)x + map->grid.origin_x, (long long)y + map->grid.origin_y,
                         shown->name);
}

/* Goes through the cells in the order of drawing. A piece lies under the tile of the cell that it
 * lands in if that is drawn later. Sets how many layers each side needs. */
static bool place_pieces(slicer *s, size_t index, const cutting *cuttings, uint32_t levels[SIDES])
{
    const tl_map *map = s->old;
    const tl_stratum shown = tl_stratum_as_shown(map, index);
    const tl_layer *layer = &map->layers[shown.layer];
    const bool leftward = map->grid.order == TL_LEFT_DOWN || map->grid.order == TL_LEFT_UP;
    const bool upward = map->grid.order == TL_RIGHT_UP || map->grid.order == TL_LEFT_UP;
    TL_FREED uint32_t *heights = tl_alloc(s->ctx, tl_map_area(map), SIDES * sizeof *heights);
    for (size_t i = 0; heights && i < tl_map_area(map); i++) {
        const int64_t x = (int64_t)(leftward ? map->width - 1 - i % map->width : i % map->width);
        const int64_t y = (int64_t)(upward ? map->height - 1 - i / map->width : i / map->width);
        const cutting c = cuttings[tl_layer_value(layer, (size_t)(y * map->width + x))];
        for (uint32_t k = c.first + 1; k < c.end; k++) {
            const piece p = TL_ITEM(s->pieces, piece, k);
            if (x + p.x < 0 || x + p.x >= map->width || y + p.y < 0 || y + p.y >= map->height) {
                if (!drop_piece(s, &shown, x, y, p))
                    return false;
                continue;
            }
            const unsigned side =
                (p.y ? (p.y > 0) != upward : (p.x > 0) != leftward) ? UNDER : OVER;
            placed_piece placed = {0, (uint32_t)(x + p.x), (uint32_t)(y + p.y), p.tile};
            placed.level = heights[((size_t)placed.y * map->width + placed.x) * SIDES + side]++;
            levels[side] = TL_MAX(levels[side], placed.level + 1);
            if (!tl_buffer_add(s->ctx, &s->placed[side], &placed, sizeof placed))
                return false;
        }
    }
    return heights != NULL;
}

static bool add_side(slicer *s, tl_stratum stratum, unsigned side, uint32_t levels)
{
    static const tl_property marks[] = {{"overhang", TL_BOOLEAN, NULL, 1},
                                        {TL_MARK, TL_TEXT, TL_MARKED_TRANSITIONS}};
    const char *name = stratum.name;
    const unsigned first = s->d->map->layer_count;
    stratum.id = stratum.line = 0;
    stratum.properties = side == OVER ? (tl_properties){marks, 2} : (tl_properties){marks + 1, 1};
    bool ok = true;
    for (unsigned i = 1, layer = 0; ok && i <= levels; i++) {
        stratum.name = tl_pool_printf(s->ctx, &s->d->writing->pool,
                                      side == OVER ? "%s overhang %u" : "Under %s %u", name, i);
        ok = tl_draft_add_layer(s->d, stratum, &layer);
    }
    for (size_t i = 0; ok && i < TL_ITEMS(s->placed[side], placed_piece); i++) {
        const placed_piece p = TL_ITEM(s->placed[side], placed_piece, i);
        ok = tl_map_set(s->ctx, s->d->map, first + p.level, p.x, p.y,
                        (tl_content){p.tile.id + 1, p.tile});
    }
    s->placed[side].size = 0;
    return ok;
}

/* The layer keeps its cells, and gets a palette with the pieces. */
static bool slice_layer(slicer *s, size_t index)
{
    const tl_stratum *stratum = &s->old->strata[index];
    const tl_layer *layer = &s->old->layers[stratum->layer];
    TL_OWNED(tl_buffer) used = {0};
    TL_FREED cutting *cuttings = tl_alloc(s->ctx, layer->palette_size, sizeof *cuttings);
    tl_content *palette =
        cuttings ? TL_POOL_DUP(s->ctx, &s->d->writing->pool, layer->palette, layer->palette_size)
                 : NULL;
    bool ok =
        palette && tl_map_find_values(s->ctx, s->old, stratum->layer, tl_map_bounds(s->old), &used);
    bool any = false;
    bool stubborn = false;
    for (uint32_t value = 0; ok && value < layer->palette_size; value++) {
        if (!TL_ITEM(used, bool, value))
            palette[value] = (tl_content){0};
        ok = !palette[value].tile.art || find_cutting(s, palette[value].tile, &cuttings[value]);
        if (ok && s->pieces.data && cuttings[value].first < cuttings[value].end) {
            palette[value].tile = TL_ITEM(s->pieces, piece, cuttings[value].first).tile;
            any = true;
        }
        stubborn |= cuttings[value].stubborn;
    }
    /* Among pieces, a whole tile would be drawn out of turn. */
    if (ok && stubborn) {
        tl_warn(s->ctx, tl_at(s->old->source, stratum->line),
                "layer \"%s\" has a tile that is stretched, is turned in an oblong cell, or has "
                "frames of different sizes, so its tiles stay whole, and Phaser may misplace them",
                stratum->name);
        return tl_draft_keep_layer(s->d, s->old, index);
    }
    uint32_t levels[SIDES] = {0};
    if (!ok || (any && !place_pieces(s, index, cuttings, levels)) ||
        !add_side(s, *stratum, UNDER, levels[UNDER]) || !tl_draft_keep_layer(s->d, s->old, index))
        return false;
    s->d->map->layers[s->d->map->layer_count - 1].palette = palette;
    return add_side(s, *stratum, OVER, levels[OVER]);
}

/* A picture grows by the offsets of the layers. */
static tl_box find_seen(const tl_draft *d)
{
    const tl_map *map = d->map;
    const tl_box own = {0, 0, (int64_t)map->width * map->tile_width,
                        (int64_t)map->height * map->tile_height};
    tl_box seen = tl_box_around(own, d->world);
    for (size_t i = 0; i < map->stratum_count; i++) {
        const tl_stratum shown = tl_stratum_as_shown(map, i);
        if (shown.kind == TL_TILE_LAYER)
            seen = tl_box_around(
                seen, tl_box_moved(own, llround(shown.offset_x), llround(shown.offset_y)));
    }
    return seen;
}

bool tl_draft_slice(tl_draft *d)
{
    if (d->map->grid.orientation != TL_ORTHOGONAL)
        return true;
    tl_writing *w = d->writing;
    const tl_box seen = find_seen(d);
    slicer s = {d, w->ctx, tl_draft_unlist(d), seen, .known.key_size = sizeof(tl_tile_ref)};
    if (!s.old || !(s.arts = tl_pool_alloc(s.ctx, &w->pool, s.old->art_count, sizeof *s.arts)))
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i < s.old->art_count; i++) {
        s.arts[i].art.properties = s.old->arts[i].properties;
        ok = (s.arts[i].art.name =
                  tl_pool_printf(s.ctx, &w->pool, "%s pieces", s.old->arts[i].name)) != NULL;
    }
    for (size_t i = 0; ok && i < s.old->stratum_count; i++) {
        const tl_stratum *stratum = &s.old->strata[i];
        ok = stratum->kind == TL_TILE_LAYER && s.old->layers[stratum->layer].palette
                 ? slice_layer(&s, i)
                 : tl_draft_keep_layer(d, s.old, i);
    }
    for (size_t i = 0; i < s.old->art_count; i++)
        ok = tl_finish_art(d, &s.arts[i], ok);
    tl_intern_free(&s.known);
    TL_FREE_BUFFERS(&s.cuttings, &s.pieces, &s.frames, &s.placed[UNDER], &s.placed[OVER]);
    return ok && tl_draft_relist(d, s.old);
}

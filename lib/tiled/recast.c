/* An LDtk level in Tiled's terms. Stamps become stacked tile layers where they lie on the grid and
 * tile objects elsewhere; colours, and pictures that Tiled would cut otherwise, become PNG files.
 * An offset goes into the tiles, since that of a layer would enlarge Tiled's picture. */
#include "image/decoder.h"
#include "image/pixels.h"
#include "map/copy.h"
#include "map/shelf_pixels.h"
#include "tiled/emit_parts.h"
#include <math.h>

enum { COLOR_COLUMNS = 16, MOST_STACKED = 32, MOST_SPLIT = 4 };

/* One of the layers that the stamps of a stratum go to. */
typedef struct {
    bool objects;
    double opacity;
} plane;

/* What the level's edge leaves of a tile. */
typedef struct {
    tl_tile_ref tile;
    tl_rect part;
} remnant;

typedef struct {
    tl_writing *writing;
    tl_context *ctx;
    tl_pool *pool;
    const tl_map *from;
    tl_map *map;
    uint32_t split;   /* new cells along each old one */
    unsigned layers;  /* of the map's that are in use */
    uint32_t *tops;   /* for each cell, one more than the highest plane that covers it */
    tl_buffer planes; /* of the stratum in hand */
    tl_buffer moved;  /* for each art after the level's own, which of those it is a copy of, or 0 */
    tl_intern remnants;     /* of tiles at the level's edge */
    tl_buffer remnant_arts; /* by those */
} recaster;

bool tl_tiled_needs_recasting(const tl_map *map)
{
    bool needs = map->grid.cropped || map->background.a;
    for (size_t i = 0; i < map->stratum_count; i++)
        needs |= map->strata[i].kind == TL_STAMP_LAYER || map->strata[i].stamp_count;
    for (size_t i = 0; i < map->art_count; i++)
        needs |= map->arts[i].colors || map->arts[i].columns_fixed;
    return needs;
}

/* Frees the image. The number makes the name unique, whatever is left of the user's. */
static bool save(recaster *r, tl_image *image, const char *name, size_t number,
                 tl_art_picture *picture)
{
    const char *folder = tl_side_file(r->writing, ".tiles");
    const char *path = folder
                           ? tl_pool_printf(r->ctx, r->pool, "%s/%zu-%.*s.png", folder, number,
                                            (int)TL_MIN(strspn(name, TL_WORD_CHARACTERS), 64), name)
                           : NULL;
    *picture = (tl_art_picture){path, image->width, image->height, picture->key};
    return tl_save_side_picture(r->writing, path, image);
}

/* Makes a file of that part of a picture, unless it is all of one that Tiled reads. */
static bool cut(recaster *r, tl_art_picture *picture, tl_rect part, const char *name, size_t number)
{
    static const char *const aseprite[] = {".ase", ".aseprite", NULL};
    if (!part.x && !part.y && part.width == picture->width && part.height == picture->height &&
        tl_find_word(tl_path_extension(picture->path), aseprite) < 0)
        return true;
    TL_OWNED(tl_image) whole = {0};
    tl_image image = {0};
    bool ok = tl_image_load(r->ctx, picture->path, &whole) &&
              tl_image_new(r->ctx, part.width, part.height, &image);
    if (ok)
        tl_image_paste(&image, &whole, -(int64_t)part.x, -(int64_t)part.y);
    return ok && save(r, &image, name, number, picture);
}

static bool measure(recaster *r, tl_art_picture *picture)
{
    return (picture->width && !tl_is_file(picture->path)) ||
           tl_picture_file_size(r->ctx, picture->path, &picture->width, &picture->height) ||
           tl_blame(r->ctx, tl_in(r->from->source));
}

static void fill(const tl_image *image, tl_rect rect, tl_color color)
{
    for (uint32_t y = rect.y; y < rect.y + rect.height; y++)
        for (uint32_t x = rect.x; x < rect.x + rect.width; x++)
            *tl_image_at(image, x, y) = color;
}

/* The colours of an IntGrid that has tiles are clear. Its layer is hidden instead. */
static bool all_clear(const tl_art *art)
{
    for (size_t i = 0; i < art->tile_entry_count; i++)
        if (art->tiles[i].color.a)
            return false;
    return art->colors;
}

/* A tile for each entry, in their order. */
static bool recast_colors(recaster *r, tl_art *art, size_t number)
{
    size_t count = art->tile_entry_count;
    tl_art_tile *tiles = tl_pool_alloc(r->ctx, r->pool, count, sizeof *tiles);
    tl_property *codes = tl_pool_alloc(r->ctx, r->pool, count, sizeof *codes);
    uint32_t width = art->tile_width = r->map->tile_width;
    uint32_t height = art->tile_height = r->map->tile_height;
    uint32_t columns = art->columns = (uint32_t)TL_MIN(TL_MAX(count, 1), COLOR_COLUMNS);
    uint32_t rows = tl_ceil_div(TL_MAX(count, 1), columns);
    tl_image image;
    if (!tiles || !codes || !tl_image_new(r->ctx, columns * width, rows * height, &image))
        return false;
    bool hidden = all_clear(art);
    for (uint32_t i = 0; i < count; i++) {
        tl_color color = art->tiles[i].color;
        color.a = hidden ? 255 : color.a;
        fill(&image, (tl_rect){i % columns * width, i / columns * height, width, height}, color);
        codes[i] = (tl_property){"code", TL_NUMBER, NULL, art->tiles[i].id};
        tiles[i] = (tl_art_tile){i, art->tiles[i].kind, .properties = {&codes[i], 1}};
    }
    art->tiles = tiles;
    art->tile_count = columns * rows;
    return save(r, &image, art->name, number, &art->sheet);
}

/* Widens `part` to hold a tile. False if that lies beyond its sheet. */
static bool take_in(const recaster *r, const tl_art *art, uint32_t id, tl_rect *part)
{
    tl_art_picture picture;
    tl_rect rect = {0};
    (void)tl_art_locate(r->ctx, NULL, art, id, &picture, &rect);
    part->width = TL_MAX(part->width, rect.x + rect.width);
    part->height = TL_MAX(part->height, rect.y + rect.height);
    return rect.width > 0;
}

static uint32_t renumbered(uint32_t id, uint32_t old_columns, uint32_t columns)
{
    return id / old_columns * columns + id % old_columns;
}

/* LDtk has tiles that end beyond their sheet, which Tiled would not count. It also remembers the
 * tags of tiles that a smaller picture no longer has. */
static bool recast_sheet(recaster *r, tl_art *art, size_t number)
{
    if (!measure(r, &art->sheet))
        return false;
    tl_rect part = {0, 0, art->sheet.width, art->sheet.height};
    for (const tl_stratum *s = r->from->strata; s < r->from->strata + r->from->stratum_count; s++)
        for (size_t i = 0; i < s->stamp_count; i++)
            if (s->stamps[i].tile.art == number && !take_in(r, art, s->stamps[i].tile.id, &part))
                return tl_fail(r->ctx, tl_at(r->from->source, s->line),
                               "layer \"%s\" has a tile that lies beyond %s; restore the picture",
                               s->name, art->sheet.path);
    tl_art_tile *tiles = tl_pool_alloc(r->ctx, r->pool, art->tile_entry_count, sizeof *tiles);
    size_t count = 0;
    if (!tiles)
        return false;
    for (size_t i = 0; i < art->tile_entry_count; i++)
        if (take_in(r, art, art->tiles[i].id, &part))
            tiles[count++] = art->tiles[i];
    uint32_t columns = (uint32_t)tl_tiles_along(part.width, art->tile_width, art);
    for (size_t i = 0; i < count; i++)
        tiles[i].id = renumbered(tiles[i].id, art->columns, columns);
    art->tiles = tiles;
    art->tile_entry_count = count;
    art->columns = columns;
    art->tile_count = art->columns * (uint32_t)tl_tiles_along(part.height, art->tile_height, art);
    return cut(r, &art->sheet, part, art->name, number);
}

/* Tiled before 1.9 does not crop the tiles of a collection. */
static bool recast_collection(recaster *r, tl_art *art, size_t number)
{
    tl_art_tile *tile = TL_POOL_DUP(r->ctx, r->pool, art->tiles, 1);
    if (!tile)
        return false;
    tile->crop = (tl_rect){0};
    tl_rect crop = art->tiles->crop;
    art->tiles = tile;
    art->tile_count = 1;
    return measure(r, &tile->picture) && cut(r, &tile->picture, crop, art->name, number);
}

static bool add_art(recaster *r, size_t number)
{
    tl_art art = r->from->arts[number - 1];
    bool ok = true;
    if (art.colors)
        ok = recast_colors(r, &art, number);
    else if (art.columns_fixed && *art.sheet.path)
        ok = recast_sheet(r, &art, number);
    else if (art.columns_fixed)
        ok = tl_write_loss(r->writing, "the tileset \"%s\" has no picture file", art.name);
    else if (art.tile_entry_count == 1 && art.tiles->crop.width)
        ok = recast_collection(r, &art, number);
    art.colors = art.columns_fixed = false;
    return ok && tl_map_add_art(r->ctx, r->map, &art);
}

/* A value that has no colour of its own gives no tile. */
static tl_tile_ref recast_tile(const recaster *r, tl_tile_ref tile)
{
    const tl_art *old = tl_map_art(r->from, tile);
    const tl_art_tile *entry = old && old->colors ? tl_art_find(old, tile.id) : NULL;
    if (!old || (old->colors && !entry))
        return (tl_tile_ref){0};
    if (entry)
        tile.id = (uint32_t)(entry - old->tiles);
    else if (old->columns_fixed && old->columns)
        tile.id = renumbered(tile.id, old->columns, tl_map_art(r->map, tile)->columns);
    return tile;
}

/* Puts a tile in a cell, from a copy of its art if the stratum has an offset. */
static bool set_cell(recaster *r, const tl_stratum *s, uint32_t x, uint32_t y, tl_content content)
{
    tl_map *map = r->map;
    const tl_art *own = tl_map_art(map, content.tile);
    if (own && (s->offset_x != 0 || s->offset_y != 0)) {
        tl_art art = *own;
        art.offset_x = (int32_t)fmin(fmax(art.offset_x + s->offset_x, INT32_MIN), INT32_MAX);
        art.offset_y = (int32_t)fmin(fmax(art.offset_y + s->offset_y, INT32_MIN), INT32_MAX);
        size_t i = r->from->art_count;
        while (r->moved.data && i < map->art_count &&
               (TL_ITEM(r->moved, uint32_t, i - r->from->art_count) != content.tile.art ||
                map->arts[i].offset_x != art.offset_x || map->arts[i].offset_y != art.offset_y))
            i++;
        if (i == map->art_count &&
            (!(art.name = tl_pool_printf(r->ctx, r->pool, "%s %+d%+d", art.name, art.offset_x,
                                         art.offset_y)) ||
             !tl_buffer_add(r->ctx, &r->moved, &content.tile.art, sizeof(uint32_t)) ||
             !tl_map_add_art(r->ctx, map, &art)))
            return false;
        content.tile.art = (uint32_t)i + 1;
    }
    return tl_map_set(r->ctx, map, map->strata[map->stratum_count - 1].layer, x, y, content);
}

static bool add_stratum(recaster *r, tl_stratum stratum)
{
    if (stratum.kind == TL_TILE_LAYER) {
        stratum.layer = r->layers++;
        if (stratum.layer && !tl_map_push_layer(r->ctx, r->map, NULL))
            return false;
    }
    if (stratum.kind != TL_IMAGE_LAYER)
        stratum.offset_x = stratum.offset_y = 0;
    stratum.id = 0;
    stratum.stamp_count = 0;
    return tl_map_add_stratum(r->ctx, r->map, &stratum);
}

static bool add_cells(recaster *r, const tl_stratum *s)
{
    const tl_layer *layer = &r->from->layers[s->layer];
    tl_stratum stratum = *s;
    for (uint32_t value = 0; layer->palette && value < layer->palette_size; value++)
        if (tl_map_art(r->from, layer->palette[value].tile))
            stratum.visible &= !all_clear(tl_map_art(r->from, layer->palette[value].tile));
    bool ok = add_stratum(r, stratum);
    for (uint32_t y = 0; ok && y < r->map->height; y++) {
        for (uint32_t x = 0; ok && x < r->map->width; x++) {
            tl_content content = tl_map_get(r->from, s->layer, x / r->split, y / r->split);
            content.tile = recast_tile(r, content.tile);
            ok = !content.code || set_cell(r, s, x, y, content);
        }
    }
    return ok;
}

/* Tiled holds a tile by the bottom left of its cell. False if the stamp has no such cell. */
static bool find_cell(const recaster *r, const tl_stamp *stamp, uint32_t *x, uint32_t *y)
{
    const tl_art *art = tl_map_art(r->map, stamp->tile);
    double column = stamp->x / r->map->tile_width;
    double row = (stamp->y + stamp->height) / r->map->tile_height - 1;
    if (!*art->sheet.path || stamp->width != art->tile_width || stamp->height != art->tile_height ||
        !(column >= 0 && column < r->map->width && row >= 0 && row < r->map->height))
        return false;
    *x = (uint32_t)column;
    *y = (uint32_t)row;
    return *x == column && *y == row;
}

static tl_box covered(const tl_map *map, const tl_stamp *s)
{
    return (tl_box){
        (int64_t)fmin(fmax(floor(s->x / map->tile_width), 0), map->width - 1),
        (int64_t)fmin(fmax(floor(s->y / map->tile_height), 0), map->height - 1),
        (int64_t)fmin(fmax(ceil((s->x + s->width) / map->tile_width), 1), map->width),
        (int64_t)fmin(fmax(ceil((s->y + s->height) / map->tile_height), 1), map->height)};
}

/* The lowest plane of its kind that is over all earlier stamps that it meets; from 1. Each opacity
 * has its own, since a tile has none. */
static bool choose_plane(recaster *r, const tl_stamp *stamp, uint32_t *chosen)
{
    tl_box box = covered(r->map, stamp);
    uint32_t count = (uint32_t)TL_ITEMS(r->planes, plane);
    uint32_t top = 0;
    uint32_t cell[2];
    for (int64_t y = box.top; y < box.bottom; y++)
        for (int64_t x = box.left; x < box.right; x++)
            top = TL_MAX(top, r->tops[y * r->map->width + x]);
    plane wanted = {top >= MOST_STACKED || !find_cell(r, stamp, cell, cell + 1), stamp->opacity};
    const plane *planes = r->planes.data;
    uint32_t i = top - (top && wanted.objects);
    while (i < count &&
           (planes[i].objects != wanted.objects || planes[i].opacity != wanted.opacity))
        i++;
    *chosen = i + 1;
    for (int64_t y = box.top; y < box.bottom; y++)
        for (int64_t x = box.left; x < box.right; x++)
            r->tops[y * r->map->width + x] = *chosen;
    if (i == TL_MAX_MAP_LAYERS)
        return tl_fail(r->ctx, tl_in(r->from->source),
                       "the tiles of one layer need more than %d of Tiled's; give fewer of them an "
                       "opacity of their own",
                       TL_MAX_MAP_LAYERS);
    return i < count || tl_buffer_add(r->ctx, &r->planes, &wanted, sizeof wanted);
}

static bool add_stamp(recaster *r, const tl_stratum *s, const tl_stamp *stamp, bool as_object)
{
    const tl_tile_ref tile = stamp->tile;
    uint32_t x = 0;
    uint32_t y = 0;
    if (!as_object && find_cell(r, stamp, &x, &y))
        return set_cell(r, s, x, y, (tl_content){tile.id + 1, tile});
    tl_shape shape = {.stratum = (uint32_t)r->map->stratum_count - 1,
                      .x = s->offset_x + stamp->x,
                      .y = s->offset_y + stamp->y + stamp->height,
                      .width = stamp->width,
                      .height = stamp->height,
                      .opacity = 1,
                      .visible = true,
                      .tile = tile,
                      .inherits = TL_INHERITS_KIND};
    return tl_map_add_object(r->ctx, r->map, &(tl_object){TL_USUAL_KIND, .shape = &shape});
}

/* False for a tile without a picture, which add_art has reported as a loss. */
static bool is_kept(const recaster *r, tl_tile_ref tile)
{
    const tl_art *art = tl_map_art(r->from, tile);
    return art && (!art->columns_fixed || *art->sheet.path);
}

static bool add_remnant(recaster *r, const remnant *left)
{
    const tl_art *own = tl_map_art(r->map, left->tile);
    const tl_art_tile *entry = tl_art_find(own, left->tile.id);
    tl_art_tile only = entry ? *entry : (tl_art_tile){0};
    tl_art art = {own->name,
                  .tile_width = left->part.width,
                  .tile_height = left->part.height,
                  .columns = 1,
                  .tile_count = 1,
                  .properties = own->properties,
                  .tiles = &only,
                  .tile_entry_count = entry != NULL};
    const uint32_t number = (uint32_t)r->map->art_count + 1;
    const uint32_t no_copy = 0;
    TL_OWNED(tl_image) whole = {0};
    tl_art_picture sheet;
    tl_rect rect;
    tl_image image;
    only.id = 0;
    if (!tl_art_locate(r->ctx, r->writing->unsaved, own, left->tile.id, &sheet, &rect) ||
        !tl_image_new(r->ctx, rect.width, rect.height, &whole) ||
        !tl_shelf_cut(r->ctx, r->writing->unsaved, &sheet, rect, left->tile.flips, whole.pixels) ||
        !tl_image_new(r->ctx, left->part.width, left->part.height, &image))
        return false;
    tl_image_paste(&image, &whole, -(int64_t)left->part.x, -(int64_t)left->part.y);
    return save(r, &image, "edge", r->from->stratum_count + number, &art.sheet) &&
           tl_buffer_add(r->ctx, &r->moved, &no_copy, sizeof no_copy) &&
           tl_buffer_add(r->ctx, &r->remnant_arts, &number, sizeof number) &&
           tl_map_add_art(r->ctx, r->map, &art);
}

/* LDtk shows nothing beyond a level's edge, but an engine would draw that over the next level. */
static bool cut_at_edge(recaster *r, const tl_stratum *s, tl_stamp *stamp)
{
    const tl_art *art = tl_map_art(r->map, stamp->tile);
    const tl_box level = {0, 0, r->from->grid.pixel_width, r->from->grid.pixel_height};
    const tl_point at = {stamp->x + s->offset_x, stamp->y + s->offset_y};
    if (tl_box_empty(level) || !*art->sheet.path || stamp->width != art->tile_width ||
        stamp->height != art->tile_height || !tl_is_whole(at.x) || !tl_is_whole(at.y))
        return true;
    const tl_box part = tl_box_shared((tl_box){0, 0, art->tile_width, art->tile_height},
                                      tl_box_moved(level, -(int64_t)at.x, -(int64_t)at.y));
    if (tl_box_empty(part)) {
        stamp->tile.art = 0;
        return true;
    }
    const remnant left = {stamp->tile,
                          {(uint32_t)part.left, (uint32_t)part.top,
                           (uint32_t)(part.right - part.left), (uint32_t)(part.bottom - part.top)}};
    uint32_t number = 0;
    if (left.part.width == art->tile_width && left.part.height == art->tile_height)
        return true;
    if (!tl_intern_add(r->ctx, &r->remnants, &left, &number) ||
        (number == TL_ITEMS(r->remnant_arts, uint32_t) && !add_remnant(r, &left)))
        return false;
    stamp->x += left.part.x;
    stamp->y += left.part.y;
    stamp->width = left.part.width;
    stamp->height = left.part.height;
    stamp->tile = (tl_tile_ref){TL_ITEM(r->remnant_arts, uint32_t, number)};
    return true;
}

/* Copies with the tiles of the new map. Those that are left out have none. */
static const tl_stamp *recast_stamps(recaster *r, const tl_stratum *s)
{
    tl_stamp *stamps = TL_POOL_DUP(r->ctx, r->pool, s->stamps, s->stamp_count);
    for (tl_stamp *stamp = stamps; stamps && stamp < stamps + s->stamp_count; stamp++) {
        stamp->tile = is_kept(r, stamp->tile) ? recast_tile(r, stamp->tile) : (tl_tile_ref){0};
        if (stamp->tile.art && r->writing->unsaved && !cut_at_edge(r, s, stamp))
            return NULL;
    }
    return stamps;
}

static bool add_stamps(recaster *r, const tl_stratum *s)
{
    uint32_t *chosen = tl_pool_alloc(r->ctx, r->pool, s->stamp_count, sizeof *chosen);
    const tl_stamp *stamps = chosen ? recast_stamps(r, s) : NULL;
    bool ok = stamps != NULL;
    r->planes.size = 0;
    memset(r->tops, 0, tl_map_area(r->map) * sizeof *r->tops);
    for (size_t i = 0; ok && i < s->stamp_count; i++)
        ok = !stamps[i].tile.art || choose_plane(r, &stamps[i], &chosen[i]);
    for (uint32_t number = 1; ok && number <= TL_ITEMS(r->planes, plane); number++) {
        plane p = TL_ITEM(r->planes, plane, number - 1);
        tl_stratum stratum = *s;
        stratum.kind = p.objects ? TL_OBJECT_LAYER : TL_TILE_LAYER;
        stratum.order = TL_BY_INDEX;
        stratum.opacity *= p.opacity;
        uint32_t suffix = number + (s->kind != TL_STAMP_LAYER);
        if (suffix > 1)
            stratum.name = tl_pool_printf(r->ctx, r->pool, "%s %u", s->name, suffix);
        ok = stratum.name && add_stratum(r, stratum);
        for (size_t i = 0; ok && i < s->stamp_count; i++)
            ok = chosen[i] != number || add_stamp(r, s, &stamps[i], p.objects);
    }
    return ok;
}

/* Tiled has no other place for LDtk's identifier, by which references find their target. */
static bool add_uid(recaster *r, const char *uid, tl_properties *properties)
{
    return !*uid || tl_join_properties(r->ctx, r->pool, properties,
                                       (tl_properties){&(tl_property){"iid", TL_TEXT, uid}, 1});
}

/* Adds the objects of a stratum, or for NULL those that have none. */
static bool add_objects(recaster *r, const tl_stratum *s)
{
    for (size_t i = 0; i < r->from->object_count; i++) {
        tl_object object = r->from->objects[i];
        tl_properties properties = {object.properties, object.property_count};
        if (object.shape ? !s || s != &r->from->strata[object.shape->stratum] : s != NULL)
            continue;
        tl_shape shape = {.uid = ""};
        if (s && object.shape) {
            shape = *object.shape;
            shape.stratum = (uint32_t)r->map->stratum_count - 1;
            shape.x += s->offset_x;
            shape.y += s->offset_y;
            shape.tile = recast_tile(r, shape.tile);
            object.shape = &shape;
        }
        if (!add_uid(r, shape.uid, &properties))
            return false;
        object.x = (int32_t)((uint32_t)object.x * r->split);
        object.y = (int32_t)((uint32_t)object.y * r->split);
        object.properties = properties.items;
        object.property_count = properties.count;
        if (!tl_map_add_object(r->ctx, r->map, &object))
            return false;
    }
    return true;
}

static bool recast_stratum(recaster *r, const tl_stratum *s)
{
    tl_stratum stratum = *s;
    tl_art_picture *picture = &stratum.picture;
    if (s->kind == TL_STAMP_LAYER && s->stamp_count)
        return add_stamps(r, s);
    stratum.kind = s->kind == TL_STAMP_LAYER ? TL_TILE_LAYER : s->kind;
    /* Whatever draws the map would draw the entities' outlines too. */
    stratum.visible &= s->kind != TL_OBJECT_LAYER || !r->from->grid.cropped;
    if (*picture->path && (!measure(r, picture) ||
                           !cut(r, picture, (tl_rect){0, 0, picture->width, picture->height},
                                s->name, r->from->art_count + 1 + (size_t)(s - r->from->strata))))
        return false;
    return (s->kind == TL_TILE_LAYER ? add_cells(r, s)
                                     : add_stratum(r, stratum) && add_objects(r, s)) &&
           (!s->stamp_count || add_stamps(r, s));
}

/* Engines draw no repeated picture by themselves, and in a world it would cover the other maps. */
static bool tile_background(recaster *r, tl_stratum stratum)
{
    tl_map *map = r->map;
    const tl_art art = {stratum.name,
                        .sheet = stratum.picture,
                        .tile_width = map->tile_width,
                        .tile_height = map->tile_height,
                        .columns = 1,
                        .tile_count = 1};
    tl_stratum tiles = tl_usual_stratum(TL_TILE_LAYER);
    tiles.name = stratum.name;
    uint32_t value = 0;
    if (!tl_map_add_art(r->ctx, map, &art) ||
        !tl_buffer_add(r->ctx, &r->moved, &value, sizeof value) || !add_stratum(r, tiles) ||
        !tl_map_value_for(r->ctx, map, 0, (tl_content){1, {(uint32_t)map->art_count}}, &value))
        return false;
    memset(map->layers->cells, (int)value, tl_map_area(map));
    return true;
}

/* Tiled's own background colour shows only in the editor. */
static bool add_background(recaster *r)
{
    tl_stratum stratum = tl_usual_stratum(TL_IMAGE_LAYER);
    tl_node_builder b = {r->ctx, r->pool};
    tl_image image;
    stratum.name = "Background colour";
    stratum.repeat_x = stratum.repeat_y = true;
    const bool for_engine = r->writing->unsaved || !strcmp(r->writing->options->format, "lua");
    const tl_property color = {"backgroundcolor", TL_TEXT, tl_build_color(&b, r->from->background)};
    if (b.failed ||
        !tl_join_properties(r->ctx, r->pool, &r->map->extras, (tl_properties){&color, 1}) ||
        !tl_image_new(r->ctx, r->map->tile_width, r->map->tile_height, &image))
        return false;
    fill(&image, (tl_rect){0, 0, image.width, image.height}, r->from->background);
    return save(r, &image, "colour", 0, &stratum.picture) &&
           (for_engine ? tile_background : add_stratum)(r, stratum);
}

/* Widens a size in pixels to the values that an offset moves into the level from beyond it. */
static void reach_last_cells(const tl_map *map, uint32_t *across, uint32_t *down)
{
    for (const tl_stratum *s = map->strata; s < map->strata + map->stratum_count; s++) {
        if (s->kind != TL_TILE_LAYER || (s->offset_x >= 0 && s->offset_y >= 0))
            continue;
        for (uint32_t y = 0; y < map->height; y++) {
            for (uint32_t x = 0; x < map->width; x++) {
                if (!tl_map_get(map, s->layer, x, y).code)
                    continue;
                *across = (uint32_t)fmax(*across, fmin((x + 1.0) * map->tile_width,
                                                       map->grid.pixel_width - s->offset_x));
                *down = (uint32_t)fmax(*down, fmin((y + 1.0) * map->tile_height,
                                                   map->grid.pixel_height - s->offset_y));
            }
        }
    }
}

/* A level that ends within its last cells gets smaller ones. */
static bool start_map(recaster *r)
{
    const tl_map *from = r->from;
    uint32_t across = from->grid.pixel_width;
    uint32_t down = from->grid.pixel_height;
    for (r->split = 1; r->split <= MOST_SPLIT; r->split++)
        if (!(from->tile_width % r->split) && !(across % (from->tile_width / r->split)) &&
            !(from->tile_height % r->split) && !(down % (from->tile_height / r->split)))
            break;
    bool whole = r->split <= MOST_SPLIT;
    if (!whole &&
        !tl_write_loss(r->writing, "the level is %ux%u pixels, but Tiled's maps are whole cells",
                       across, down))
        return false;
    r->split = whole ? r->split : 1;
    if (across && down)
        reach_last_cells(from, &across, &down);
    uint32_t width = from->tile_width / r->split;
    uint32_t height = from->tile_height / r->split;
    tl_map *map = r->map = tl_map_without_strata(
        r->ctx, from->source, across ? tl_ceil_div(across, width) : from->width,
        down ? tl_ceil_div(down, height) : from->height, 1);
    if (!map)
        return false;
    map->tile_width = width;
    map->tile_height = height;
    map->grid = from->grid;
    map->extras = from->extras;
    map->properties = from->properties;
    return add_uid(r, from->uid, &map->properties) &&
           tl_keep_properties(&(tl_keeper){r->ctx, r->pool}, &map->properties) &&
           (r->tops = tl_pool_alloc(r->ctx, r->pool, tl_map_area(map), sizeof *r->tops));
}

tl_map *tl_tiled_recast(tl_writing *writing, const tl_map *map)
{
    recaster r = {writing, writing->ctx, &writing->pool, map, .remnants.key_size = sizeof(remnant)};
    bool ok = start_map(&r);
    for (size_t i = 0; ok && i < map->art_count; i++)
        ok = add_art(&r, i + 1);
    ok = ok && (!map->background.a || add_background(&r));
    for (size_t i = 0; ok && i < map->stratum_count; i++)
        ok = recast_stratum(&r, &map->strata[i]);
    ok = ok && add_objects(&r, NULL);
    TL_FREE_BUFFERS(&r.planes, &r.moved, &r.remnant_arts);
    tl_intern_free(&r.remnants);
    if (!ok)
        tl_map_free(r.map);
    return ok ? r.map : NULL;
}

/* Finding bridges, and the sides that tiles bar. */
#include "game/footing.h"
#include "game/tile_shapes.h"
#include <math.h>

/* What the cells with one value bring along. */
typedef struct {
    const tl_tile *tile;      /* or NULL */
    const tl_art_tile *entry; /* instead, of an export; or NULL */
    uint32_t flips;
    bool bridge;
} footing;

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    tl_collision *solid;
    /* Of the layer in hand. */
    unsigned layer;
    tl_buffer footings; /* by value */
    bool bridges, rims, shapes;
} finder;

static footing footing_of(const finder *f, tl_content content)
{
    const tl_tileset *tileset = f->solid->tileset;
    const tl_art *art = tl_map_art(f->solid->map, content.tile);
    footing found = {.flips = content.tile.flips};
    if (art && tl_has_mark(art->properties, NULL))
        found.entry = tl_art_find(art, content.tile.id);
    else if (tileset)
        found.tile = tl_tileset_tile(tileset, f->layer, content.code);
    found.bridge = found.entry ? tl_has_mark(found.entry->properties, TL_MARKED_BRIDGE)
                               : found.tile && found.tile->bridge;
    return found;
}

static bool take_layer(finder *f, unsigned index)
{
    const tl_layer *layer = &f->solid->map->layers[index];
    const uint32_t count = layer->palette          ? layer->palette_size
                           : layer->cell_bytes > 1 ? UINT16_MAX + 1
                                                   : TL_CODES;
    f->layer = index;
    f->footings.size = 0;
    f->bridges = f->rims = f->shapes = false;
    footing *all = tl_buffer_grow(f->ctx, &f->footings, count * sizeof *all);
    for (uint32_t value = 0; all && value < count; value++) {
        const footing own = all[value] = footing_of(f, tl_layer_content(layer, value));
        f->bridges |= own.bridge;
        f->rims |= own.tile && own.tile->closed_edges;
        f->shapes |= own.entry ? own.entry->shape_count : own.tile && own.tile->shape_count;
    }
    return all != NULL;
}

static const footing *footing_at(const finder *f, size_t cell)
{
    static const footing none;
    const uint32_t value = tl_layer_value(&f->solid->map->layers[f->layer], cell);
    return value < TL_ITEMS(f->footings, footing) ? &TL_ITEM(f->footings, footing, value) : &none;
}

static bool is_bridged(const tl_collision *solid, unsigned layer, size_t cell)
{
    return solid->floors && solid->floors[cell] > layer;
}

static bool add_bridges(const finder *f)
{
    tl_collision *solid = f->solid;
    const size_t area = tl_map_area(solid->map);
    for (size_t i = 0; i < area; i++) {
        if (!footing_at(f, i)->bridge)
            continue;
        if (!solid->floors &&
            !(solid->floors = tl_pool_alloc(f->ctx, f->pool, area, sizeof *solid->floors)))
            return false;
        solid->floors[i] = TL_MAX(solid->floors[i], (uint16_t)f->layer);
    }
    return true;
}

/* True if a tile closes its border with another of its layer. Either may be NULL. */
static bool closes(const tl_tile *tile, const tl_tile *other)
{
    if (!tile || !tile->closed_edges)
        return false;
    if (!other)
        return true;
    const tl_tile *first = tile - (tile->code - tile->first_code);
    bool joins = other->bridge || other->first_code == tile->first_code;
    for (size_t i = 0; i < first->join_count; i++)
        joins |= first->joins[i]->code == other->first_code;
    return !joins;
}

/* Bars the step between a cell and the one before it in its row, or in its column. */
static void bar_step(const tl_collision *solid, size_t cell, bool in_column)
{
    solid->barred[cell] |= in_column ? TL_TOP : TL_LEFT;
    solid->barred[cell - (in_column ? solid->map->width : 1)] |= in_column ? TL_BOTTOM : TL_RIGHT;
}

static void add_rims(const finder *f, bool in_column)
{
    const tl_map *map = f->solid->map;
    const size_t step = in_column ? map->width : 1;
    for (size_t y = in_column; y < map->height; y++) {
        for (size_t i = y * map->width + !in_column; i < (y + 1) * map->width; i++) {
            const tl_tile *a = footing_at(f, i)->tile;
            const tl_tile *b = footing_at(f, i - step)->tile;
            if (a != b && (closes(a, b) || closes(b, a)) && !is_bridged(f->solid, f->layer, i) &&
                !is_bridged(f->solid, f->layer, i - step))
                bar_step(f->solid, i, in_column);
        }
    }
}

/* The first cell whose middle is at or past a place, which counts in cells; at most `count`. */
static int64_t cell_from(double place, uint32_t count)
{
    return (int64_t)fmin(fmax(ceil(place - 0.5), 0), count);
}

/* Like an object, a shape closes the cells whose middle it covers, or else bars the steps between
 * the middles that it parts. Its corners are in cells, from the middle of its own. */
static void add_shape(const finder *f, size_t cell, uint32_t flips, tl_point a, tl_point b)
{
    const tl_map *map = f->solid->map;
    const size_t row = cell / map->width;
    const tl_point middle = {(double)(cell % map->width) + 0.5, (double)row + 0.5};
    a = tl_flipped(a, flips);
    b = tl_flipped(b, flips);
    const tl_box c = {cell_from(middle.x + fmin(a.x, b.x), map->width),
                      cell_from(middle.y + fmin(a.y, b.y), map->height),
                      cell_from(middle.x + fmax(a.x, b.x), map->width),
                      cell_from(middle.y + fmax(a.y, b.y), map->height)};
    const bool parts_columns = c.left == c.right && c.left && c.left < map->width;
    const bool parts_rows = c.top == c.bottom && c.top && c.top < map->height;
    for (int64_t x = c.left; parts_rows && x < c.right; x++)
        bar_step(f->solid, (size_t)(c.top * map->width + x), true);
    for (int64_t y = c.top; y < c.bottom; y++) {
        const size_t first = (size_t)(y * map->width + c.left);
        memset(f->solid->barred + first, TL_ALL_SIDES, (size_t)(c.right - c.left));
        if (parts_columns)
            bar_step(f->solid, first, false);
    }
}

static tl_point from_middle(const finder *f, const footing *own, double x, double y)
{
    const tl_map *map = f->solid->map;
    const double width = own->tile ? f->solid->tileset->tile_width : TL_MAX(map->tile_width, 1);
    const double height = own->tile ? f->solid->tileset->tile_height : TL_MAX(map->tile_height, 1);
    return (tl_point){x / width - 0.5, y / height - 0.5};
}

static void add_shapes(const finder *f)
{
    for (size_t cell = 0, area = tl_map_area(f->solid->map); cell < area; cell++) {
        const footing *own = footing_at(f, cell);
        if (is_bridged(f->solid, f->layer, cell))
            continue;
        for (size_t i = 0; own->tile && i < own->tile->shape_count; i++) {
            const tl_tile_shape *s = &own->tile->shapes[i];
            add_shape(f, cell, own->flips, from_middle(f, own, s->x, s->y),
                      from_middle(f, own, s->x + s->width, s->y + s->height));
        }
        for (size_t i = 0; own->entry && i < own->entry->shape_count; i++) {
            const tl_shape *s = own->entry->shapes[i].shape;
            if (tl_is_exported_shape(&own->entry->shapes[i]))
                add_shape(f, cell, own->flips, from_middle(f, own, s->x, s->y),
                          from_middle(f, own, s->x + s->width, s->y + s->height));
        }
    }
}

static bool has_exported_art(const tl_map *map)
{
    for (size_t i = 0; i < map->art_count; i++)
        if (tl_has_mark(map->arts[i].properties, NULL))
            return true;
    return false;
}

/* From the top down, so that the bridges over a layer are known. */
static bool find_footing(tl_context *ctx, tl_pool *pool, tl_collision *solid, bool with_shapes)
{
    const tl_map *map = solid->map;
    finder f = {ctx, pool, solid};
    bool ok = true;
    if (!solid->tileset && !has_exported_art(map))
        return true;
    for (unsigned layer = map->layer_count; ok && layer--;) {
        ok = take_layer(&f, layer) && (!f.bridges || add_bridges(&f));
        f.shapes &= with_shapes;
        if (!ok || !(f.rims || f.shapes))
            continue;
        ok = solid->barred || (solid->barred = tl_pool_alloc(ctx, pool, map->height, map->width));
        if (ok && f.rims) {
            add_rims(&f, false);
            add_rims(&f, true);
        }
        if (ok && f.shapes)
            add_shapes(&f);
    }
    tl_buffer_free(&f.footings);
    return ok;
}

bool tl_find_footing(tl_context *ctx, tl_pool *pool, tl_collision *collision)
{
    return find_footing(ctx, pool, collision, !collision->take);
}

bool tl_find_rims(tl_context *ctx, tl_pool *pool, tl_collision *collision)
{
    return find_footing(ctx, pool, collision, false);
}

void tl_open_bridges(tl_collision *collision, unsigned layer)
{
    if (!layer || !collision->floors || !collision->closed)
        return;
    for (size_t i = 0, area = tl_map_area(collision->map); i < area; i++)
        collision->closed[i] = collision->floors[i] == layer ? 0 : collision->closed[i];
}

void tl_collision_row(const tl_collision *collision, uint32_t x, uint32_t y, uint32_t count,
                      uint8_t *sides)
{
    const tl_map *map = collision->map;
    const tl_tileset *tileset = collision->tileset;
    const uint16_t *floors = collision->floors;
    const size_t first = (size_t)y * map->width + x;
    memset(sides, TL_ALL_SIDES, count);
    for (unsigned layer = 0; tileset && layer < TL_MIN(map->layer_count, tileset->layer_count);
         layer++) {
        const tl_layer *l = &map->layers[layer];
        for (size_t i = 0; layer && floors && i < count; i++)
            sides[i] = floors[first + i] == layer ? TL_ALL_SIDES : sides[i];
        for (size_t i = 0; i < count;) {
            size_t end =
                i + (l->cell_bytes > 1 ? 1 : tl_run_length(l->cells + first + i, count - i));
            uint32_t code = tl_layer_content(l, tl_layer_value(l, first + i)).code;
            uint8_t walk = tl_tileset_walk(tileset, layer, code);
            for (; walk != TL_ALL_SIDES && i < end; i++)
                sides[i] &= walk;
            i = end;
        }
    }
    const uint8_t *blocked = map->blocked;
    const uint8_t *closed = collision->closed;
    const uint8_t *barred = collision->barred;
    for (size_t i = 0; blocked && i < count; i++)
        sides[i] = blocked[first + i] ? 0 : sides[i];
    for (size_t i = 0; closed && i < count; i++)
        sides[i] &= (uint8_t)~closed[first + i];
    for (size_t i = 0; barred && i < count; i++)
        sides[i] &= (uint8_t)~barred[first + i];
}

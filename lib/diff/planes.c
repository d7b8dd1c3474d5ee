/* Making planes, and reading their keys. */
#include "diff/planes.h"
#include "diff/facts.h"
#include <math.h>

static bool key_of(tl_match *m, unsigned side, tl_content content, uint32_t *key)
{
    tl_tile_ref tile = content.tile;
    if (m->by_tile && tile.art)
        content = (tl_content){0, {m->arts.row_of[side][tile.art - 1] + 1, tile.id, tile.flips}};
    else
        content.tile = (tl_tile_ref){.flips = tile.flips};
    *key = content.code;
    if (!content.tile.art && !content.tile.flips && content.code < TL_ERASED_KEY)
        return true;
    bool ok = tl_intern_add(m->ctx, &m->contents, &content, key);
    *key += TL_FIRST_CONTENT_KEY;
    return ok;
}

static const tl_stratum *stratum_at(const tl_match *m, unsigned side, uint32_t row)
{
    uint32_t index = row < m->strata.count ? m->strata.rows[row].at[side] : TL_ABSENT;
    return index == TL_ABSENT ? NULL : &m->sides[side].map->strata[index];
}

bool tl_plane_of(tl_match *m, unsigned side, uint32_t row, tl_plane *plane)
{
    const tl_map *map = m->sides[side].map;
    const tl_stratum *stratum = stratum_at(m, side, row);
    *plane =
        (tl_plane){row == TL_BLOCKED_PLANE ? map->blocked : NULL, 1, .box = m->sides[side].box};
    if (row == TL_TINT_PLANE)
        *plane = (tl_plane){(const uint8_t *)map->tint, sizeof(tl_color),
                            .usual = m->paintings ? 0 : UINT32_MAX, plane->box};
    if (!stratum || stratum->kind != TL_TILE_LAYER)
        return true;
    const tl_layer *layer = &map->layers[stratum->layer];
    *plane =
        (tl_plane){layer->cells, layer->cell_bytes, .erased = layer->erased, .box = plane->box};
    if (!layer->palette)
        return true;
    uint32_t *keys = tl_pool_alloc(m->ctx, m->pool, layer->palette_size, sizeof *keys);
    plane->key_count = layer->palette_size;
    for (uint32_t value = 0; keys && value < layer->palette_size; value++) {
        if (!key_of(m, side, layer->palette[value], &keys[value]))
            return false;
        plane->keys = keys[value] == value ? plane->keys : keys;
    }
    return keys != NULL;
}

uint32_t tl_cell_of(double pixel, uint32_t tile, uint32_t cells)
{
    return (uint32_t)fmin(fmax(floor(pixel / TL_MAX(tile, 1)), 0), cells - 1);
}

/* A key has the topmost tile, and as its code a hash of all that lies there. */
bool tl_plane_of_stamps(tl_match *m, unsigned side, uint32_t row, tl_plane *plane)
{
    const tl_side *own = &m->sides[side];
    const tl_map *map = own->map;
    const tl_stratum *s = stratum_at(m, side, row);
    *plane = (tl_plane){NULL, sizeof(uint32_t), .box = own->box};
    if (!s || !s->stamp_count)
        return true;
    uint32_t *keys = tl_pool_alloc(m->ctx, m->pool, tl_map_area(map), sizeof *keys);
    for (const tl_stamp *at = s->stamps; keys && at < s->stamps + s->stamp_count; at++) {
        size_t x = tl_cell_of(at->x + at->width / 2, map->tile_width, map->width);
        size_t y = tl_cell_of(at->y + at->height / 2, map->tile_height, map->height);
        uint32_t *key = &keys[y * map->width + x];
        double place[] = {at->x - (double)x * map->tile_width, at->y - (double)y * map->tile_height,
                          at->width, at->height, at->opacity};
        tl_content top = {(uint32_t)tl_hash_on(place, sizeof place, *key), at->tile};
        top.tile.art = top.tile.art ? m->arts.row_of[side][top.tile.art - 1] + 1 : 0;
        if (!tl_intern_add(m->ctx, &m->contents, &top, key))
            return false;
        *key += TL_FIRST_CONTENT_KEY;
    }
    return (plane->cells = (const uint8_t *)keys) != NULL;
}

static size_t width_of(const tl_plane *plane)
{
    return (size_t)(plane->box.right - plane->box.left);
}

static bool has_row(const tl_plane *plane, int64_t y)
{
    return plane->cells && y >= plane->box.top && y < plane->box.bottom;
}

uint32_t tl_plane_key(const tl_plane *plane, int64_t x, int64_t y)
{
    if (!has_row(plane, y) || x < plane->box.left || x >= plane->box.right)
        return plane->usual;
    size_t cell = (size_t)(y - plane->box.top) * width_of(plane) + (size_t)(x - plane->box.left);
    uint32_t value = tl_layer_value(
        &(tl_layer){.cells = (uint8_t *)plane->cells, .cell_bytes = plane->bytes}, cell);
    return plane->keys ? plane->keys[value] : value;
}

TL_VECTORIZED static void fill(uint32_t *keys, size_t count, uint32_t key)
{
    for (size_t i = 0; i < count; i++)
        keys[i] = key;
}

void tl_plane_row(const tl_plane *plane, tl_box frame, int64_t y, uint32_t *keys)
{
    size_t width = width_of(plane);
    size_t span = (size_t)(frame.right - frame.left);
    if (!has_row(plane, y) || span > width)
        fill(keys, span, plane->usual);
    if (!has_row(plane, y))
        return;
    keys += plane->box.left - frame.left;
    uint32_t row = (uint32_t)(y - plane->box.top);
    tl_layer layer = {.cells = (uint8_t *)plane->cells, .cell_bytes = plane->bytes};
    tl_map_values(&(tl_map){.width = (uint32_t)width, .layers = &layer}, 0, 0, row, width, keys);
    const uint32_t *table = plane->keys;
    for (size_t i = 0; table && i < width; i++)
        keys[i] = table[keys[i]];
    for (size_t i = 0; plane->erased && i < width; i++)
        keys[i] = plane->erased[row * width + i] ? TL_ERASED_KEY : keys[i];
}

tl_plane_pair tl_pair_planes(const tl_plane *a, const tl_plane *b)
{
    tl_plane_pair pair = {a, b,
                          a->cells && b->cells && a->bytes == b->bytes && !a->erased &&
                              !b->erased && !memcmp(&a->box, &b->box, sizeof a->box)};
    uint32_t count =
        TL_MIN(a->keys ? a->key_count : UINT32_MAX, b->keys ? b->key_count : UINT32_MAX);
    for (uint32_t value = 0; pair.comparable && (a->keys || b->keys) && value < count; value++) {
        if ((a->keys ? a->keys[value] : value) == (b->keys ? b->keys[value] : value))
            continue;
        pair.comparable = a->bytes == 1 && pair.clash_count < TL_COUNT(pair.clashes);
        if (pair.comparable)
            pair.clashes[pair.clash_count++] = (uint8_t)value;
    }
    return pair;
}

bool tl_surely_same_row(const tl_plane_pair *pair, int64_t y)
{
    const tl_plane *a = pair->a;
    if (!has_row(a, y) && !has_row(pair->b, y))
        return true;
    if (!pair->comparable)
        return false;
    size_t size = width_of(a) * a->bytes;
    size_t start = (size_t)(y - a->box.top) * size;
    bool same = !memcmp(a->cells + start, pair->b->cells + start, size);
    for (unsigned i = 0; same && i < pair->clash_count; i++)
        same = !memchr(a->cells + start, pair->clashes[i], size);
    return same;
}

static const char *collision_name(const tl_match *m, uint32_t closed)
{
    if (!closed || closed == TL_ALL_SIDES)
        return closed ? "solid" : "open";
    return tl_pool_printf(m->ctx, m->pool, "closed at%s%s%s%s", closed & TL_TOP ? " top" : "",
                          closed & TL_BOTTOM ? " bottom" : "", closed & TL_LEFT ? " left" : "",
                          closed & TL_RIGHT ? " right" : "");
}

const char *tl_key_name(const tl_match *m, unsigned side, uint32_t row, const tl_tileset *tileset,
                        uint32_t key)
{
    if (row == TL_COLLISION_PLANE)
        return collision_name(m, key);
    if (row == TL_BLOCKED_PLANE)
        return key ? "blocked" : "";
    if (row == TL_TINT_PLANE) {
        tl_color c;
        memcpy(&c, &key, sizeof c);
        return !c.a ? ""
                    : tl_pool_printf(m->ctx, m->pool,
                                     c.a == 255 ? "#%02x%02x%02x" : "#%02x%02x%02x%02x", c.r, c.g,
                                     c.b, c.a);
    }
    if (!key || key == TL_ERASED_KEY)
        return key ? "eraser" : "";
    tl_content content = {key};
    if (key >= TL_FIRST_CONTENT_KEY)
        memcpy(&content, tl_intern_key(&m->contents, key - TL_FIRST_CONTENT_KEY), sizeof content);
    if (content.tile.art)
        return tl_tile_name(m, content.tile.art - 1, content.tile.id, content.tile.flips);
    const tl_stratum *stratum = stratum_at(m, side, row);
    const tl_tile *tile = tileset && tileset->ini_path && stratum
                              ? tl_tileset_tile(tileset, stratum->layer, content.code)
                              : NULL;
    const char *flips = tl_flips_name(content.tile.flips);
    if (!tile)
        return tl_pool_printf(m->ctx, m->pool, "code %u%s", content.code, flips);
    if (tile->columns * tile->rows > 1)
        return tl_pool_printf(m->ctx, m->pool, "%s part %u%s", tile->name,
                              content.code - tile->first_code + 1, flips);
    return tl_pool_printf(m->ctx, m->pool, "%s%s", tile->name, flips);
}

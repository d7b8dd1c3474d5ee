/* What readers, writers and checks need of a map beyond its public interface. */
#pragma once
#include "base/intern.h"
#include "map/traits.h"
#include <tileloom/map.h>
#include <tileloom/output.h>
#include <tileloom/reader.h>

struct tl_map_store {
    tl_pool pool;
    tl_buffer layers, objects, strata, arts, parts;
    tl_buffer palettes;       /* for each layer, NULL or its struct tl_palette_index */
    tl_input file;            /* the native one into which cells point */
    tl_shelf *shelf;          /* that it was read with; or NULL */
    struct tl_origin *origin; /* see origin.h; or NULL */
    const char *stale_art;    /* a tileset's file whose picture was found elsewhere; or NULL */
    const char
        *tileset_ini; /* of a draft: that of its source, whose settings still hold; or NULL */
    bool owns_shelf;
    bool partial; /* only some rows were read */
    uint64_t stored_ground_hash;
    const tl_message *fault; /* of the part of a world that this map stands in for; or NULL */
};

static inline size_t tl_map_area(const tl_map *map)
{
    return (size_t)map->width * map->height;
}

/* The stored bytes of a row, which are its codes if tl_layer_is_bytes. */
static inline uint8_t *tl_map_row(const tl_map *map, unsigned layer, uint32_t y)
{
    return map->layers[layer].cells + (size_t)y * map->width * map->layers[layer].cell_bytes;
}

static inline tl_rect tl_map_bounds(const tl_map *map)
{
    return (tl_rect){0, 0, map->width, map->height};
}

static inline uint32_t tl_layer_value(const tl_layer *layer, size_t cell)
{
    if (layer->cell_bytes == 1)
        return layer->cells[cell];
    return layer->cell_bytes == 2 ? ((const uint16_t *)layer->cells)[cell]
                                  : ((const uint32_t *)layer->cells)[cell];
}

static inline tl_content tl_layer_content(const tl_layer *layer, uint32_t value)
{
    return layer->palette ? layer->palette[value] : (tl_content){value};
}

/* True if each cell is one byte that is its code, and none is flipped. */
bool tl_layer_is_bytes(const tl_layer *layer);

/* True if all layers are so, and no more than a tileset can have. */
bool tl_has_byte_layers(const tl_map *map);
/* Makes a view of a layer that is so, in which a code past 255 is 0. It may borrow the cells. */
bool tl_layer_as_bytes(tl_context *ctx, tl_pool *pool, const tl_map *map, unsigned layer,
                       tl_layer *bytes);
/* The values, or the codes, of `count` cells from x,y, which may go on into further rows. */
void tl_map_values(const tl_map *map, unsigned layer, uint32_t x, uint32_t y, size_t count,
                   uint32_t *values);
void tl_map_codes(const tl_map *map, unsigned layer, uint32_t x, uint32_t y, size_t count,
                  uint32_t *codes);

/* The two halves of tl_map_set, for many cells. A value stays good while it is in some cell, or
 * the layer has a palette; so store a bare code before asking for anything else. */
bool tl_map_value_for(tl_context *ctx, tl_map *map, unsigned layer, tl_content content,
                      uint32_t *value);
void tl_map_store_values(tl_map *map, unsigned layer, uint32_t x, uint32_t y, size_t count,
                         const uint32_t *values);
struct tl_palette_index;
void tl_palette_index_free(struct tl_palette_index *index);

/* Gives a layer a palette now, so that every value from tl_map_value_for stays good. */
bool tl_map_need_palette(tl_context *ctx, tl_map *map, unsigned layer);

/* Removes a palette that says no more than that each value is its code. */
void tl_map_drop_idle_palette(tl_map *map, unsigned number);

/* Makes `used` a bool for each value that the layer can hold: whether `rect` has it. */
bool tl_map_find_values(tl_context *ctx, const tl_map *map, unsigned layer, tl_rect rect,
                        tl_buffer *used);

/* `rect` with a border of `cells`, as far as the map goes. */
tl_rect tl_map_around(const tl_map *map, tl_rect rect, uint32_t cells);

/* Refuses a size past the limits, before anything is allocated for it. */
bool tl_map_check_size(tl_context *ctx, tl_place place, int64_t width, int64_t height,
                       int64_t layers);

/* The maps of a world, among which a lone map counts as the only one. */
static inline size_t tl_part_count(const tl_map *map)
{
    return map ? TL_MAX(map->part_count, 1) : 0;
}

static inline tl_world_part tl_part_of(const tl_map *map, size_t index)
{
    return map->part_count ? map->parts[index] : (tl_world_part){(tl_map *)map};
}

/* A map without any layers yet. */
tl_map *tl_map_frame(tl_context *ctx, const char *source, uint32_t width, uint32_t height);

/* Adds the usual stratum for a layer. */
bool tl_map_list_layer(tl_context *ctx, tl_map *map, unsigned layer);
/* Adds the art that gives the codes of a layer their pictures, unless there are no `tiles`. */
bool tl_map_carry_pictures(tl_context *ctx, tl_map *map, unsigned layer, const tl_buffer *tiles);

/* Records which line of a text file holds a row, and gives it back with the file's name. */
bool tl_map_note_line(tl_context *ctx, tl_map *map, unsigned layer, uint32_t y, unsigned line);
tl_place tl_map_place(const tl_map *map, unsigned layer, uint32_t y);

/* Marks a cell of hand edits as erased. */
bool tl_map_erase(tl_context *ctx, tl_map *map, unsigned layer, uint32_t x, uint32_t y);

/* Adds a layer over these cells, or over empty ones for NULL, and no stratum. */
bool tl_map_push_layer(tl_context *ctx, tl_map *map, uint8_t *cells);

/* Has the map use this shelf, or for NULL one of its own. */
bool tl_map_use_shelf(tl_context *ctx, tl_map *map, tl_shelf *shelf);

/* Adds art whose text and arrays outlive the map. */
bool tl_map_share_art(tl_context *ctx, tl_map *map, const tl_art *art);

/* Hands `part` over to a world, also on failure. */
bool tl_map_add_part(tl_context *ctx, tl_map *world, tl_world_part part);

/* How many whole tiles lie along a side of an art's sheet. */
uint64_t tl_tiles_along(uint32_t pixels, uint32_t tile, const tl_art *art);

/* The art of a tile, or NULL. */
static inline const tl_art *tl_map_art(const tl_map *map, tl_tile_ref tile)
{
    return tile.art && tile.art <= map->art_count ? &map->arts[tile.art - 1] : NULL;
}

/* A stratum with what its groups add to its appearance. */
tl_stratum tl_stratum_as_shown(const tl_map *map, size_t index);

/* Where a tile is: its picture, with the true size, and its rectangle in that. The path is empty
 * if it has no picture; the rectangle is empty if it lies beyond its sheet. Without a shelf,
 * no file is read, and the stated sizes count. */
bool tl_art_locate(tl_context *ctx, tl_shelf *shelf, const tl_art *art, uint32_t id,
                   tl_art_picture *picture, tl_rect *rect);

/* The same for a tile that fills one cell as it is; the path is empty for any other. The picture
 * need not be there, if its size is stated. */
bool tl_locate_cell_picture(tl_context *ctx, const tl_map *map, tl_tile_ref tile,
                            tl_art_picture *picture, tl_rect *rect);
/* Adds each tile on a layer or an object, without flips, and perhaps more than once. */
bool tl_list_used_tiles(tl_context *ctx, const tl_map *map, tl_buffer *tiles);
/* Adds pointers to the objects of a stratum that show a tile, in the order of drawing. */
bool tl_list_tile_objects(tl_context *ctx, const tl_map *map, size_t stratum, tl_buffer *list);

/* The kind of an object that was given none. */
#define TL_USUAL_KIND "object"

/* "orthogonal" and so on, and "a polygon" and so on. */
const char *tl_orientation_name(tl_orientation orientation);
const char *tl_form_name(tl_form form);

/* How many of the bytes are not 0. */
size_t tl_count_set(const uint8_t *bytes, size_t count);

size_t tl_map_count_blocked(const tl_map *map);

/* How many items of `size` bytes from the first equal it: at least 1. They are compared with
 * themselves one item on, many bytes at a time. */
static inline size_t tl_equal_items(const void *items, size_t size, size_t count)
{
    const uint8_t *a = items;
    const uint8_t *b = a + size;
    const size_t bytes = (count - 1) * size;
    size_t same = 0;
    for (; same + 16 <= bytes; same += 16) {
        const uint64_t low = tl_load64(a + same) ^ tl_load64(b + same);
        const uint64_t high = tl_load64(a + same + 8) ^ tl_load64(b + same + 8);
        if (low | high)
            return 1 +
                   (same + (low ? 0 : 8) + (size_t)__builtin_ctzll(low ? low : high) / 8) / size;
    }
    while (same < bytes && a[same] == b[same])
        same++;
    return 1 + same / size;
}

static inline size_t tl_run_length(const uint8_t *bytes, size_t count)
{
    return tl_equal_items(bytes, 1, count);
}

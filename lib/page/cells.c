/* What the cells are, apart from what is drawn. A cell's "sort" is its open sides and then its
 * value in each layer; the page holds each sort once, and a sort's number for each cell. */
#include "page/page.h"

enum { SPAN = 512 };

typedef struct {
    const tl_scene_part *part;
    tl_intern sorts;
} sorting;

/* Sets `changes` for each of `count` cells that differs from the one before. */
TL_VECTORIZED static void find_changes(const uint8_t *cells, size_t cell_bytes, size_t count,
                                       uint8_t *restrict changes)
{
    for (size_t i = 1; cell_bytes == 1 && i < count; i++)
        changes[i] |= cells[i] != cells[i - 1];
    for (size_t i = 1; cell_bytes > 1 && i < count; i++)
        changes[i] |= memcmp(cells + i * cell_bytes, cells + (i - 1) * cell_bytes, cell_bytes) != 0;
}

static bool scan_span(tl_context *ctx, const tl_scene_part *part, uint32_t x, uint32_t y,
                      uint32_t *sort, tl_band *band)
{
    const tl_map *map = part->map;
    uint32_t count = TL_MIN(map->width - x, SPAN);
    uint8_t sides[SPAN];
    uint8_t changes[SPAN + 1] = {0};
    tl_collision_row(&part->collision, x, y, count, sides);
    find_changes(sides, 1, count, changes);
    for (unsigned layer = 0; layer < map->layer_count; layer++) {
        size_t bytes = map->layers[layer].cell_bytes;
        find_changes(tl_map_row(map, layer, y) + x * bytes, bytes, count, changes);
    }
    changes[count] = 1;
    for (uint32_t i = 0; i < count;) {
        const uint8_t *end = memchr(changes + i + 1, 1, count - i);
        tl_band_run run = {0, (uint32_t)(end - changes) - i};
        sort[0] = sides[i];
        for (unsigned layer = 0; layer < map->layer_count; layer++)
            sort[1 + layer] = tl_layer_value(&map->layers[layer], (size_t)y * map->width + x + i);
        if (!tl_intern_add(ctx, &band->keys, sort, &run.number) ||
            !tl_buffer_add(ctx, &band->runs, &run, sizeof run))
            return false;
        i += run.length;
    }
    return true;
}

static bool scan_sorts(tl_context *ctx, const void *user, uint32_t y, uint32_t end, tl_band *band)
{
    const sorting *s = user;
    uint32_t sort[1 + TL_MAX_MAP_LAYERS];
    band->keys.key_size = s->sorts.key_size;
    for (; y < end; y++)
        for (uint32_t x = 0; x < s->part->map->width; x += SPAN)
            if (!scan_span(ctx, s->part, x, y, sort, band))
                return false;
    return true;
}

static bool number_sort(tl_context *ctx, void *user, const void *key,
                        TL_UNUSED const uint32_t *earlier, uint32_t *number)
{
    return tl_intern_add(ctx, &((sorting *)user)->sorts, key, number);
}

/* The grid, the count of sorts, and the sorts. */
static bool put_cells(tl_parcel_writer *w, const tl_scene_part *part)
{
    const tl_map *map = part->map;
    sorting s = {part, {.key_size = (1 + map->layer_count) * sizeof(uint32_t)}};
    bool ok =
        tl_parcel_grid(w, &(tl_banded_grid){map->width, map->height, &s, scan_sorts, number_sort});
    if (ok) {
        tl_parcel_numbers(w, &s.sorts.count, 1);
        tl_parcel_numbers(w, s.sorts.keys.data, TL_ITEMS(s.sorts.keys, uint32_t));
    }
    tl_intern_free(&s.sorts);
    return ok;
}

/* RGBA, less that of the cell before: light changes slowly, and this packs well. */
static void put_tint(tl_parcel_writer *w, const tl_map *map)
{
    const uint8_t *bytes = (const uint8_t *)map->tint;
    size_t size = tl_map_area(map) * sizeof(tl_color);
    uint8_t steps[SPAN * sizeof(tl_color)];
    tl_parcel_bytes(w, bytes, sizeof(tl_color));
    for (size_t at = sizeof(tl_color); at < size; at += sizeof steps) {
        size_t count = TL_MIN(size - at, sizeof steps);
        for (size_t i = 0; i < count; i++)
            steps[i] = (uint8_t)(bytes[at + i] - bytes[at + i - sizeof(tl_color)]);
        tl_parcel_bytes(w, steps, count);
    }
}

bool tl_page_cells(tl_parcel_writer *w, const tl_scene *scene)
{
    tl_parcel_begin(w, "cells");
    for (size_t i = 0; i < scene->part_count; i++)
        if (!put_cells(w, &scene->parts[i]))
            return false;
    if (!tl_parcel_end(w))
        return false;
    tl_parcel_begin(w, "tints");
    for (size_t i = 0; i < scene->part_count; i++)
        if (scene->parts[i].map->tint)
            put_tint(w, scene->parts[i].map);
    return tl_parcel_end(w);
}

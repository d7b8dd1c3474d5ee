/* What readers, writers and checks need of a map beyond its public interface. */
#ifndef TL_MAP_INTERNAL_H
#define TL_MAP_INTERNAL_H

#include "base/input.h"
#include <tileloom/map.h>
#include <tileloom/output.h>

/* The native file into which a map's cells point. */
struct tl_map_file {
    tl_input input;
};

static inline size_t tl_map_area(const tl_map *map)
{
    return (size_t)map->width * map->height;
}

static inline uint8_t *tl_map_row(const tl_map *map, unsigned layer, uint32_t y)
{
    return map->layers[layer].cells + (size_t)y * map->width;
}

static inline tl_rect tl_map_bounds(const tl_map *map)
{
    return (tl_rect){0, 0, map->width, map->height};
}

/* `rect` with a border of `cells`, as far as the map goes. */
tl_rect tl_map_around(const tl_map *map, tl_rect rect, uint32_t cells);

/* Refuses a size past the limits, before anything is allocated for it. */
bool tl_map_check_size(tl_context *ctx, tl_place place, int64_t width, int64_t height,
                       int64_t layers);

/* A map without any layers yet. */
tl_map *tl_map_frame(tl_context *ctx, const char *source, uint32_t width, uint32_t height);

/* Records which line of a text file holds a row, and gives it back with the file's name. */
bool tl_map_note_line(tl_context *ctx, tl_map *map, unsigned layer, uint32_t y, unsigned line);
tl_place tl_map_place(const tl_map *map, unsigned layer, uint32_t y);

/* Marks a cell of hand edits as erased. */
bool tl_map_erase(tl_context *ctx, tl_map *map, unsigned layer, uint32_t x, uint32_t y);

void tl_put_json_value(tl_output *out, const tl_property *property);

/* Which codes occur in each layer. */
typedef struct {
    bool used[TL_MAX_LAYERS][TL_CODES];
} tl_code_set;
/* Adds the codes that one layer has within `rect`. */
void tl_map_find_codes(const tl_map *map, unsigned layer, tl_rect rect, tl_code_set *codes);

/* How many of the bytes are not 0. */
size_t tl_count_set(const uint8_t *bytes, size_t count);

size_t tl_map_count_blocked(const tl_map *map);

/* How many bytes from the first equal it: at least 1. */
static inline size_t tl_run_length(const uint8_t *bytes, size_t count)
{
    const uint64_t repeated = bytes[0] * 0x0101010101010101U;
    size_t length = 0;
    for (uint64_t word; length + 8 <= count; length += 8) {
        memcpy(&word, bytes + length, 8);
        if (word != repeated)
            break;
    }
    while (length < count && bytes[length] == bytes[0])
        length++;
    return length;
}

#endif

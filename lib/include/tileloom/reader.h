/* Reads .tlm maps and .tlc caches from memory. This header stands alone: copy it into a game. It
 * allocates nothing, checks every bound, and compiles as C99 or C++. See tileloom-reader(3). */
#ifndef TILELOOM_READER_H
#define TILELOOM_READER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { TL_FILE_VERSION = 1, TL_HEADER_BYTES = 48, TL_BAND_ROWS = 16 };

typedef enum {
    TL_READ_OK,
    TL_READ_FOREIGN, /* another kind of file */
    TL_READ_NEWER,   /* a version after TL_FILE_VERSION */
    TL_READ_SHORT,
    TL_READ_DAMAGED
} tl_read_result;

static inline uint32_t tl_load32(const uint8_t *at)
{
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t tl_load64(const uint8_t *at)
{
    return tl_load32(at) | (uint64_t)tl_load32(at + 4) << 32;
}

/* Define TL_READER_CRC32(bytes, size) first to use a faster CRC-32, such as zlib's. */
#ifndef TL_READER_CRC32
#define TL_READER_CRC32 tl_plain_crc32
static inline uint32_t tl_plain_crc32(const uint8_t *bytes, size_t size)
{
    uint32_t table[256];
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xEDB88320U : 0);
    }
    uint32_t crc = 0xFFFFFFFFU;
    while (size--)
        crc = crc >> 8 ^ table[(crc ^ *bytes++) & 255];
    return ~crc;
}
#endif

/* True if the four bytes after a section are its checksum. */
static inline bool tl_section_sound(const uint8_t *bytes, size_t size)
{
    return TL_READER_CRC32(bytes, size) == tl_load32(bytes + size);
}

static inline uint32_t tl_band_count(uint32_t height)
{
    return (height + TL_BAND_ROWS - 1) / TL_BAND_ROWS;
}

/* True if the bands that hold `count` rows from `first` match their checksums. */
static inline bool tl_bands_sound(const uint8_t *rows, size_t row_bytes, uint32_t height,
                                  const uint8_t *checksums, uint32_t first, uint32_t count)
{
    if (first > height || count > height - first)
        return false;
    for (size_t band = first / TL_BAND_ROWS; band * TL_BAND_ROWS < first + count; band++) {
        size_t top = band * TL_BAND_ROWS;
        size_t size = (height - top < TL_BAND_ROWS ? height - top : TL_BAND_ROWS + 0U) * row_bytes;
        if (TL_READER_CRC32(rows + top * row_bytes, size) != tl_load32(checksums + 4 * band))
            return false;
    }
    return true;
}

/* Checks the parts of the header that maps and caches share. */
static inline tl_read_result tl_header_check(const uint8_t *bytes, size_t size, const char *magic)
{
    if (size && memcmp(bytes, magic, size < 4 ? size : 4) != 0)
        return TL_READ_FOREIGN;
    if (size >= 8 && tl_load32(bytes + 4) > TL_FILE_VERSION)
        return TL_READ_NEWER;
    if (size < TL_HEADER_BYTES)
        return TL_READ_SHORT;
    uint64_t width = tl_load32(bytes + 8);
    uint64_t height = tl_load32(bytes + 12);
    bool sound = tl_section_sound(bytes, TL_HEADER_BYTES - 4) && tl_load32(bytes + 4) && width &&
                 height && width <= 65536 && height <= 65536 && width * height <= 1U << 30;
    return sound ? TL_READ_OK : TL_READ_DAMAGED;
}

/* Steps through a section. Reading past its end gives zeros and empty text, and sets `failed`. */
typedef struct {
    const uint8_t *at;
    size_t left;
    bool failed;
} tl_cursor;

/* The next `size` bytes, or NULL. */
static inline const uint8_t *tl_take(tl_cursor *cursor, size_t size)
{
    if (cursor->failed || size > cursor->left) {
        cursor->failed = true;
        return NULL;
    }
    cursor->at += size;
    cursor->left -= size;
    return cursor->at - size;
}

static inline uint8_t tl_take8(tl_cursor *cursor)
{
    const uint8_t *at = tl_take(cursor, 1);
    return at ? *at : 0;
}

static inline uint32_t tl_take32(tl_cursor *cursor)
{
    const uint8_t *at = tl_take(cursor, 4);
    return at ? tl_load32(at) : 0;
}

/* Text ends in NUL, so it is used where it lies. */
static inline const char *tl_take_text(tl_cursor *cursor)
{
    const uint8_t *end = (const uint8_t *)memchr(cursor->at, 0, cursor->left);
    const uint8_t *at = tl_take(cursor, end ? (size_t)(end - cursor->at) + 1 : SIZE_MAX);
    return at ? (const char *)at : "";
}

/* An open map. It points into the bytes that it was opened from. */
typedef struct {
    uint32_t width, height, layer_count, object_count;
    bool has_blocked;
    uint64_t ground_hash;
    const uint8_t *planes; /* the layers, then the blocked cells */
    const uint8_t *checksums;
    tl_cursor objects, notes;
} tl_tlm;

/* Checks the header and the file's size, so that no function below can leave the bytes. To notice
 * damage as well, call tl_tlm_rows_sound and tl_tlm_objects_sound for what you use. */
static inline tl_read_result tl_tlm_open(tl_tlm *map, const void *data, size_t size)
{
    const uint8_t *bytes = (const uint8_t *)data;
    memset(map, 0, sizeof *map);
    tl_read_result result = tl_header_check(bytes, size, "TLM\x1A");
    if (result != TL_READ_OK)
        return result;
    uint32_t layers = tl_load32(bytes + 16);
    uint32_t blocked = tl_load32(bytes + 20);
    uint64_t planes = (uint64_t)layers + blocked;
    if (!layers || layers > 32 || blocked > 1)
        return TL_READ_DAMAGED;
    uint64_t checksums = TL_HEADER_BYTES + planes * tl_load32(bytes + 8) * tl_load32(bytes + 12);
    uint64_t objects = checksums + 4 * planes * tl_band_count(tl_load32(bytes + 12));
    uint64_t notes = objects + tl_load32(bytes + 36) + 4;
    uint64_t end = notes + tl_load32(bytes + 40) + 4;
    if (end != size)
        return end > size ? TL_READ_SHORT : TL_READ_DAMAGED;
    map->width = tl_load32(bytes + 8);
    map->height = tl_load32(bytes + 12);
    map->layer_count = layers;
    map->has_blocked = blocked != 0;
    map->ground_hash = tl_load64(bytes + 24);
    map->object_count = tl_load32(bytes + 32);
    map->planes = bytes + TL_HEADER_BYTES;
    map->checksums = bytes + checksums;
    map->objects.at = bytes + objects;
    map->objects.left = tl_load32(bytes + 36);
    map->notes.at = bytes + notes;
    map->notes.left = tl_load32(bytes + 40);
    return TL_READ_OK;
}

/* Checks `count` rows from `first`, in every layer and in the blocked cells. */
static inline bool tl_tlm_rows_sound(const tl_tlm *map, uint32_t first, uint32_t count)
{
    for (size_t plane = 0; plane < map->layer_count + map->has_blocked; plane++)
        if (!tl_bands_sound(map->planes + plane * map->width * map->height, map->width, map->height,
                            map->checksums + 4 * plane * tl_band_count(map->height), first, count))
            return false;
    return true;
}

static inline bool tl_tlm_objects_sound(const tl_tlm *map)
{
    return tl_section_sound(map->objects.at, map->objects.left);
}

/* The code at x,y of a layer, counted from 1. It is 0 off the map. */
static inline uint8_t tl_tlm_code(const tl_tlm *map, uint32_t layer, uint32_t x, uint32_t y)
{
    if (!layer || layer > map->layer_count || x >= map->width || y >= map->height)
        return 0;
    return map->planes[((size_t)(layer - 1) * map->height + y) * map->width + x];
}

/* True if the map itself blocks the cell, and off the map. Tiles may block more. */
static inline bool tl_tlm_blocked(const tl_tlm *map, uint32_t x, uint32_t y)
{
    if (x >= map->width || y >= map->height)
        return true;
    return map->has_blocked &&
           map->planes[((size_t)map->layer_count * map->height + y) * map->width + x];
}

typedef struct {
    int32_t x, y;
    const char *kind, *name;
    tl_cursor properties; /* for tl_tlm_next_property */
} tl_tlm_object;

/* Reads the next object from a copy of tl_tlm.objects. False after the last, or on failure. */
static inline bool tl_tlm_next_object(tl_cursor *objects, tl_tlm_object *object)
{
    if (!objects->left)
        return false;
    object->x = (int32_t)tl_take32(objects);
    object->y = (int32_t)tl_take32(objects);
    object->kind = tl_take_text(objects);
    object->name = tl_take_text(objects);
    object->properties.left = tl_take32(objects);
    object->properties.at = tl_take(objects, object->properties.left);
    object->properties.failed = objects->failed;
    return !objects->failed;
}

typedef struct {
    const char *name;
    uint8_t type;     /* 0 text, 1 number, 2 boolean */
    const char *text; /* empty unless it is text */
    double number;    /* 0 or 1 for a boolean */
} tl_tlm_property;

/* Reads an object's next property. False after the last, or on failure. */
static inline bool tl_tlm_next_property(tl_cursor *properties, tl_tlm_property *property)
{
    if (!properties->left || properties->failed)
        return false;
    property->name = tl_take_text(properties);
    property->type = tl_take8(properties);
    property->text = property->type == 0 ? tl_take_text(properties) : "";
    property->number = property->type == 2 && tl_take8(properties);
    if (property->type == 1) {
        const uint8_t *at = tl_take(properties, 8);
        uint64_t bits = at ? tl_load64(at) : 0;
        memcpy(&property->number, &bits, sizeof bits);
    }
    properties->failed |= property->type > 2;
    return !properties->failed;
}

/* An open cache. It belongs to a map with the same size and ground_hash. */
typedef struct {
    uint32_t width, height, stack_count, overlay_count;
    uint8_t index_bytes, transitions, diagonals;
    uint64_t ground_hash, heights_hash;
    const uint8_t *indices, *checksums, *starts, *overlays;
} tl_tlc;

/* Checks the header, the file's size and the table of stacks. To notice damaged indices as well,
 * call tl_tlc_rows_sound. */
static inline tl_read_result tl_tlc_open(tl_tlc *cache, const void *data, size_t size)
{
    const uint8_t *bytes = (const uint8_t *)data;
    memset(cache, 0, sizeof *cache);
    tl_read_result result = tl_header_check(bytes, size, "TLC\x1A");
    if (result != TL_READ_OK)
        return result;
    uint64_t each = bytes[16];
    uint64_t checksums = TL_HEADER_BYTES + each * tl_load32(bytes + 8) * tl_load32(bytes + 12);
    uint64_t starts = checksums + 4 * (uint64_t)tl_band_count(tl_load32(bytes + 12));
    uint64_t overlays = starts + 4 * ((uint64_t)tl_load32(bytes + 20) + 1);
    uint64_t end = overlays + 2 * (uint64_t)tl_load32(bytes + 40) + 4;
    if (end > size)
        return TL_READ_SHORT;
    if (end < size || (each != 1 && each != 2 && each != 4) ||
        !tl_section_sound(bytes + starts, (size_t)(end - 4 - starts)))
        return TL_READ_DAMAGED;
    cache->width = tl_load32(bytes + 8);
    cache->height = tl_load32(bytes + 12);
    cache->index_bytes = bytes[16];
    cache->transitions = bytes[17];
    cache->diagonals = bytes[18];
    cache->stack_count = tl_load32(bytes + 20);
    cache->ground_hash = tl_load64(bytes + 24);
    cache->heights_hash = tl_load64(bytes + 32);
    cache->overlay_count = tl_load32(bytes + 40);
    cache->indices = bytes + TL_HEADER_BYTES;
    cache->checksums = bytes + checksums;
    cache->starts = bytes + starts;
    cache->overlays = bytes + overlays;
    return TL_READ_OK;
}

/* Checks the indices of `count` rows from `first`. */
static inline bool tl_tlc_rows_sound(const tl_tlc *cache, uint32_t first, uint32_t count)
{
    return tl_bands_sound(cache->indices, (size_t)cache->width * cache->index_bytes, cache->height,
                          cache->checksums, first, count);
}

/* The number of the stack at x,y. Stack 0 is empty, and is also given off the map. */
static inline uint32_t tl_tlc_index(const tl_tlc *cache, uint32_t x, uint32_t y)
{
    if (x >= cache->width || y >= cache->height)
        return 0;
    const uint8_t *at = cache->indices + ((size_t)y * cache->width + x) * cache->index_bytes;
    if (cache->index_bytes == 4)
        return tl_load32(at);
    return cache->index_bytes == 2 ? (uint32_t)(at[0] | at[1] << 8) : at[0];
}

/* Points `*overlays` at a stack's pairs of terrain code and frame, in drawing order, and returns
 * how many pairs there are: at most 8, and 0 for a number that the cache does not have. */
static inline uint32_t tl_tlc_stack(const tl_tlc *cache, uint32_t index, const uint8_t **overlays)
{
    *overlays = cache->overlays;
    if (index >= cache->stack_count)
        return 0;
    uint32_t start = tl_load32(cache->starts + 4 * (size_t)index);
    uint32_t end = tl_load32(cache->starts + 4 * (size_t)index + 4);
    if (start > end || end > cache->overlay_count || end - start > 8)
        return 0;
    *overlays += 2 * (size_t)start;
    return end - start;
}

/* A cell's roll, from 0 to 99. Layers count from 1; salt is 0 for scattering, 1 for variants. */
static inline uint32_t tl_roll(uint32_t x, uint32_t y, uint32_t seed, uint32_t layer, uint32_t salt)
{
    uint32_t h = x * 0x9E3779B1U ^ y * 0x85EBCA77U ^ (seed * 1024 + layer * 2 + salt) * 0xC2B2AE3DU;
    h = (h ^ h >> 16) * 0x85EBCA6BU;
    h = (h ^ h >> 13) * 0xC2B2AE35U;
    return (h ^ h >> 16) % 100;
}

#endif

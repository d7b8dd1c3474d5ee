/* Reads .tlm maps and .tlc caches from memory. This header stands alone: copy it into a game. It
 * allocates nothing, checks every bound, and compiles as C99 or C++. See tileloom-reader(3). */
#ifndef TILELOOM_READER_H
#define TILELOOM_READER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { TL_FILE_VERSION = 2, TL_HEADER_BYTES = 48, TL_BAND_ROWS = 16 };

typedef enum {
    TL_READ_OK,
    TL_READ_FOREIGN, /* another kind of file */
    TL_READ_NEWER,   /* a later version than this header knows */
    TL_READ_SHORT,
    TL_READ_DAMAGED
} tl_read_result;

static inline uint32_t tl_load16(const uint8_t *at)
{
    return (uint32_t)at[0] | (uint32_t)at[1] << 8;
}

static inline uint32_t tl_load32(const uint8_t *at)
{
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t tl_load64(const uint8_t *at)
{
    return tl_load32(at) | (uint64_t)tl_load32(at + 4) << 32;
}

/* Number `index` of an array whose items have 1, 2 or 4 bytes. */
static inline uint32_t tl_load_item(const uint8_t *items, size_t index, uint32_t bytes)
{
    const uint8_t *at = items + index * bytes;
    return bytes == 1 ? *at : bytes == 2 ? tl_load16(at) : tl_load32(at);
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
    bool keyed; /* it is over records of version 2 */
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

/* The next `size` bytes, to step through. */
static inline tl_cursor tl_take_part(tl_cursor *cursor, size_t size)
{
    static const uint8_t nothing[1] = {0};
    const uint8_t *at = tl_take(cursor, size);
    tl_cursor part = {at ? at : nothing, at ? size : 0, !at, false};
    return part;
}

/* An open map. It points into the bytes that it was opened from. */
typedef struct {
    uint32_t width, height, layer_count, object_count;
    bool has_blocked;
    uint64_t ground_hash;
    const uint8_t *planes; /* the layers, then the blocked cells, then the tint */
    const uint8_t *checksums;
    tl_cursor objects, notes;
    uint32_t version;
    bool has_tint;
    const uint8_t *table, *palettes; /* of version 2 */
} tl_tlm;

typedef struct {
    const uint8_t *cells, *palette;
    uint32_t cell_bytes, palette_size;
} tl_tlm_plane;

static inline uint32_t tl_tlm_plane_count(const tl_tlm *map)
{
    return map->layer_count + map->has_blocked + map->has_tint;
}

/* `index` counts from 0, and must be below tl_tlm_plane_count. */
static inline tl_tlm_plane tl_tlm_plane_at(const tl_tlm *map, uint32_t index)
{
    size_t area = (size_t)map->width * map->height;
    tl_tlm_plane plane = {map->planes + index * area, NULL, 1, 0};
    if (map->version == 1)
        return plane;
    const uint8_t *sums = map->table + 8 * (size_t)index;
    uint32_t bytes = index ? tl_load32(sums - 8) : 0;
    uint32_t entries = index ? tl_load32(sums - 4) : 0;
    plane.cells = map->planes + bytes * ((area + 3) / 4 * 4);
    plane.palette = map->palettes + 16 * (size_t)entries;
    plane.cell_bytes = tl_load32(sums) - bytes;
    plane.palette_size = tl_load32(sums + 4) - entries;
    return plane;
}

/* Checks the table of planes that follows the header of version 2. Gives its end, and how many
 * bytes a cell takes in all the planes. */
static inline tl_read_result tl_tlm_open_table(tl_tlm *map, const uint8_t *bytes, size_t size,
                                               uint64_t *end, uint32_t *cell_bytes)
{
    uint32_t count = tl_tlm_plane_count(map);
    uint32_t entries = 0;
    if (size < TL_HEADER_BYTES + 8 * (size_t)count)
        return TL_READ_SHORT;
    map->table = bytes + TL_HEADER_BYTES;
    map->palettes = map->table + 8 * (size_t)count;
    *cell_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t each = tl_load32(map->table + 8 * i) - *cell_bytes;
        uint32_t fixed = map->has_tint && i + 1 == count ? 4 : 1;
        if (tl_load32(map->table + 8 * i + 4) < entries ||
            (i < map->layer_count ? each != 1 && each != 2 && each != 4 : each != fixed))
            return TL_READ_DAMAGED;
        *cell_bytes += each;
        entries = tl_load32(map->table + 8 * i + 4);
    }
    *end = TL_HEADER_BYTES + 8 * (uint64_t)count + 16 * (uint64_t)entries + 4;
    if (*end > size)
        return TL_READ_SHORT;
    return tl_section_sound(map->table, (size_t)*end - TL_HEADER_BYTES - 4) ? TL_READ_OK
                                                                            : TL_READ_DAMAGED;
}

/* Opens a map of any version. Checks the header and the file's size, so that no function below can
 * leave the bytes. To notice damage as well, call tl_tlm_rows_sound, tl_tlm_objects_sound and
 * tl_tlm_notes_sound for what you use. */
static inline tl_read_result tl_tlm_open_any(tl_tlm *map, const void *data, size_t size)
{
    const uint8_t *bytes = (const uint8_t *)data;
    memset(map, 0, sizeof *map);
    tl_tlm found = *map;
    tl_read_result result = tl_header_check(bytes, size, "TLM\x1A");
    if (result != TL_READ_OK)
        return result;
    found.version = tl_load32(bytes + 4);
    found.width = tl_load32(bytes + 8);
    found.height = tl_load32(bytes + 12);
    found.layer_count = tl_load32(bytes + 16);
    found.has_blocked = (bytes[20] & 1) != 0;
    found.has_tint = (bytes[20] & 2) != 0;
    bool first = found.version == 1;
    if (!found.layer_count || found.layer_count > (first ? 32U : 1024U) ||
        tl_load32(bytes + 20) > (first ? 1U : 3U))
        return TL_READ_DAMAGED;
    uint64_t count = tl_tlm_plane_count(&found);
    uint64_t area = (uint64_t)found.width * found.height;
    uint64_t planes = TL_HEADER_BYTES;
    uint32_t cell_bytes = (uint32_t)count;
    if (!first && (result = tl_tlm_open_table(&found, bytes, size, &planes, &cell_bytes)))
        return result;
    uint64_t checksums = planes + cell_bytes * (first ? area : (area + 3) / 4 * 4);
    uint64_t objects = checksums + 4 * count * tl_band_count(found.height);
    uint64_t notes = objects + tl_load32(bytes + 36) + 4;
    uint64_t end = notes + tl_load32(bytes + 40) + 4;
    if (end != size)
        return end > size ? TL_READ_SHORT : TL_READ_DAMAGED;
    found.ground_hash = tl_load64(bytes + 24);
    found.object_count = tl_load32(bytes + 32);
    found.planes = bytes + planes;
    found.checksums = bytes + checksums;
    found.objects.at = bytes + objects;
    found.objects.left = tl_load32(bytes + 36);
    found.objects.keyed = found.notes.keyed = !first;
    found.notes.at = bytes + notes;
    found.notes.left = tl_load32(bytes + 40);
    for (uint32_t i = 0; !first && i < count; i++) {
        tl_tlm_plane plane = tl_tlm_plane_at(&found, i);
        for (uint64_t padding = area; padding % 4; padding++)
            if (tl_load_item(plane.cells, (size_t)padding, plane.cell_bytes))
                return TL_READ_DAMAGED;
    }
    *map = found;
    return TL_READ_OK;
}

/* Checks `count` rows from `first`, in every layer, the blocked cells and the tint. */
static inline bool tl_tlm_rows_sound(const tl_tlm *map, uint32_t first, uint32_t count)
{
    for (uint32_t i = 0; i < tl_tlm_plane_count(map); i++) {
        tl_tlm_plane plane = tl_tlm_plane_at(map, i);
        if (!tl_bands_sound(plane.cells, (size_t)map->width * plane.cell_bytes, map->height,
                            map->checksums + 4 * (size_t)i * tl_band_count(map->height), first,
                            count))
            return false;
    }
    return true;
}

static inline bool tl_tlm_objects_sound(const tl_tlm *map)
{
    return tl_section_sound(map->objects.at, map->objects.left);
}

static inline bool tl_tlm_notes_sound(const tl_tlm *map)
{
    return tl_section_sound(map->notes.at, map->notes.left);
}

/* x and y are swapped first. */
enum { TL_READ_SWAP_XY = 2, TL_READ_FLIP_Y = 4, TL_READ_FLIP_X = 8 };

typedef struct {
    uint32_t code; /* 0 if the cell is empty */
    uint32_t art;  /* the map's own, counted from 1; or 0 */
    uint32_t tile; /* of that art */
    uint32_t flips;
} tl_tlm_content;

static inline tl_tlm_content tl_tlm_look_up(const tl_tlm_plane *plane, uint32_t value)
{
    tl_tlm_content content = {value, 0, 0, 0};
    if (value < plane->palette_size) {
        const uint8_t *at = plane->palette + 16 * (size_t)value;
        content.code = tl_load32(at);
        content.art = tl_load32(at + 4);
        content.tile = tl_load32(at + 8);
        content.flips = tl_load32(at + 12);
    }
    return content;
}

/* What the cell x,y of a layer, counted from 1, holds. It is empty off the map. */
static inline tl_tlm_content tl_tlm_cell(const tl_tlm *map, uint32_t layer, uint32_t x, uint32_t y)
{
    tl_tlm_content empty = {0, 0, 0, 0};
    if (!layer || layer > map->layer_count || x >= map->width || y >= map->height)
        return empty;
    tl_tlm_plane plane = tl_tlm_plane_at(map, layer - 1);
    return tl_tlm_look_up(&plane,
                          tl_load_item(plane.cells, (size_t)y * map->width + x, plane.cell_bytes));
}

/* Its code, if that fits a byte, as all of version 1 do; else 0. */
static inline uint8_t tl_tlm_code(const tl_tlm *map, uint32_t layer, uint32_t x, uint32_t y)
{
    uint32_t code = tl_tlm_cell(map, layer, x, y).code;
    return (uint8_t)(code < 256 ? code : 0);
}

/* True if the map itself blocks the cell, and off the map. Tiles may block more. */
static inline bool tl_tlm_blocked(const tl_tlm *map, uint32_t x, uint32_t y)
{
    if (x >= map->width || y >= map->height)
        return true;
    return map->has_blocked &&
           tl_tlm_plane_at(map, map->layer_count).cells[(size_t)y * map->width + x];
}

/* 0xRRGGBB, which multiplies all that is drawn on the cell. White if there is none. */
static inline uint32_t tl_tlm_tint(const tl_tlm *map, uint32_t x, uint32_t y)
{
    if (!map->has_tint || x >= map->width || y >= map->height)
        return 0xFFFFFF;
    const uint8_t *at =
        tl_tlm_plane_at(map, tl_tlm_plane_count(map) - 1).cells + 4 * ((size_t)y * map->width + x);
    return (uint32_t)at[0] << 16 | (uint32_t)at[1] << 8 | at[2];
}

typedef struct {
    const char *name;  /* empty in a list */
    uint8_t type;      /* 0 text, 1 number, 2 boolean; in version 2 also 3 record, 4 list */
    const char *text;  /* empty unless it is text */
    double number;     /* 0 or 1 for a boolean */
    tl_cursor members; /* of a record or a list; else none */
} tl_tlm_property;

/* Reads the next of some properties or members. False after the last, or on failure. */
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
    property->members = tl_take_part(properties, property->type > 2 ? tl_take32(properties) : 0);
    properties->failed |= property->type > (properties->keyed ? 4 : 2);
    property->members.keyed = true;
    return !properties->failed;
}

/* Finds a property or a member by its name. */
static inline bool tl_tlm_find(tl_cursor record, const char *name, tl_tlm_property *found)
{
    while (tl_tlm_next_property(&record, found))
        if (!strcmp(found->name, name))
            return true;
    return false;
}

/* These give its number or boolean, its text, and its members; or else `usual`, "" and none. */
static inline double tl_tlm_number(tl_cursor record, const char *name, double usual)
{
    tl_tlm_property found;
    return tl_tlm_find(record, name, &found) && (found.type == 1 || found.type == 2) ? found.number
                                                                                     : usual;
}

static inline const char *tl_tlm_text(tl_cursor record, const char *name)
{
    tl_tlm_property found;
    return tl_tlm_find(record, name, &found) ? found.text : "";
}

static inline tl_cursor tl_tlm_members(tl_cursor record, const char *name)
{
    tl_tlm_property found;
    return tl_tlm_find(record, name, &found) ? found.members : tl_take_part(&record, 0);
}

/* The members of a list's item, counted from 0; or none. */
static inline tl_cursor tl_tlm_item(tl_cursor list, uint32_t index)
{
    tl_tlm_property item;
    while (tl_tlm_next_property(&list, &item))
        if (!index--)
            return item.members;
    return tl_take_part(&list, 0);
}

/* Likewise a whole number, if it is one that 32 signed bits hold; else 0. */
static inline int32_t tl_tlm_whole(tl_cursor record, const char *name)
{
    double number = tl_tlm_number(record, name, 0);
    return number >= INT32_MIN && number <= INT32_MAX ? (int32_t)number : 0;
}

/* The map's own record, with the keys of tileloom-json(5). Version 1 has none. */
static inline tl_cursor tl_tlm_record(const tl_tlm *map)
{
    tl_cursor notes = map->notes;
    tl_cursor record = tl_take_part(&notes, map->version > 1 ? notes.left : 0);
    record.keyed = true;
    return record;
}

/* The name of a layer, counted from 1; it may be empty. */
static inline const char *tl_tlm_layer_name(const tl_tlm *map, uint32_t layer)
{
    tl_cursor notes = map->notes;
    const char *name = "";
    if (map->version != 1)
        return tl_tlm_text(tl_tlm_item(tl_tlm_members(tl_tlm_record(map), "layers"), layer - 1),
                           "name");
    tl_take(&notes, 9);
    for (uint32_t i = 0; layer <= map->layer_count && i < layer; i++)
        name = tl_take_text(&notes);
    return name;
}

/* The record with a layer's appearance and properties; or none, and then it has the usual. */
static inline tl_cursor tl_tlm_layer_stratum(const tl_tlm *map, uint32_t layer)
{
    tl_cursor strata = tl_tlm_members(tl_tlm_record(map), "strata");
    tl_tlm_property stratum;
    while (tl_tlm_next_property(&strata, &stratum))
        if (!strcmp(tl_tlm_text(stratum.members, "type"), "tilelayer") &&
            (uint32_t)tl_tlm_whole(stratum.members, "layer") + 1 == layer)
            return stratum.members;
    return tl_take_part(&strata, 0);
}

typedef struct {
    int32_t x, y;
    const char *kind, *name;
    tl_cursor properties; /* for tl_tlm_next_property and tl_tlm_find */
    tl_cursor shape;      /* a record: its form and geometry in pixels; or none */
} tl_tlm_object;

/* Reads the next object from a copy of tl_tlm.objects. False after the last, or on failure. */
static inline bool tl_tlm_next_object(tl_cursor *objects, tl_tlm_object *object)
{
    tl_tlm_property record;
    if (!objects->left || (objects->keyed && !tl_tlm_next_property(objects, &record)))
        return false;
    if (objects->keyed) {
        object->x = tl_tlm_whole(record.members, "x");
        object->y = tl_tlm_whole(record.members, "y");
        object->kind = tl_tlm_text(record.members, "kind");
        object->name = tl_tlm_text(record.members, "name");
        object->properties = tl_tlm_members(record.members, "properties");
        object->shape = tl_tlm_members(record.members, "shape");
        return true;
    }
    object->x = (int32_t)tl_take32(objects);
    object->y = (int32_t)tl_take32(objects);
    object->kind = tl_take_text(objects);
    object->name = tl_take_text(objects);
    object->properties = tl_take_part(objects, tl_take32(objects));
    object->shape = tl_take_part(objects, 0);
    return !objects->failed;
}

enum { TL_TLC_PIECE_BYTES = 16, TL_TLC_SPRITE_BYTES = 44 };

/* An open cache. It belongs to a map with the same ground_hash. Version 1 has stacks of overlays
 * for the map's cells. Version 2 has, in their place, looks of pieces for the blocks of its
 * picture, which for a map that is drawn from a tileset are its cells. */
typedef struct {
    uint32_t width, height, stack_count, overlay_count;
    uint8_t index_bytes, transitions, diagonals;
    uint64_t ground_hash, heights_hash;
    const uint8_t *indices, *checksums, *starts, *overlays;
    uint32_t version;
    uint32_t block_width, block_height, pixel_width, pixel_height, sprite_count, path_bytes;
    const uint8_t *sprites, *paths;
} tl_tlc;

/* Opens a cache of any version. Checks the header, the file's size and the table. To notice damaged
 * indices as well, call tl_tlc_rows_sound. */
static inline tl_read_result tl_tlc_open_any(tl_tlc *cache, const void *data, size_t size)
{
    const uint8_t *bytes = (const uint8_t *)data;
    memset(cache, 0, sizeof *cache);
    tl_read_result result = tl_header_check(bytes, size, "TLC\x1A");
    if (result != TL_READ_OK)
        return result;
    bool looks = tl_load32(bytes + 4) > 1;
    uint64_t each = bytes[16];
    uint64_t checksums = TL_HEADER_BYTES + each * tl_load32(bytes + 8) * tl_load32(bytes + 12);
    uint64_t table = checksums + 4 * (uint64_t)tl_band_count(tl_load32(bytes + 12));
    uint64_t starts = table + (looks ? 16 : 0);
    uint64_t overlays = starts + 4 * ((uint64_t)tl_load32(bytes + 20) + 1);
    uint64_t sprites =
        overlays + tl_load32(bytes + 40) * (uint64_t)(looks ? TL_TLC_PIECE_BYTES : 2);
    uint64_t paths = sprites + (looks ? TL_TLC_SPRITE_BYTES * (uint64_t)tl_load32(bytes + 32) : 0);
    uint64_t end = paths + (looks ? tl_load32(bytes + 36) : 0) + 4;
    if (end > size)
        return TL_READ_SHORT;
    if (end < size || (each != 1 && each != 2 && each != 4) ||
        !tl_section_sound(bytes + table, (size_t)(end - 4 - table)) ||
        (looks && (bytes[end - 5] || !tl_load32(bytes + table) || !tl_load32(bytes + table + 4))))
        return TL_READ_DAMAGED;
    cache->version = tl_load32(bytes + 4);
    cache->width = tl_load32(bytes + 8);
    cache->height = tl_load32(bytes + 12);
    cache->index_bytes = bytes[16];
    cache->transitions = bytes[17];
    cache->diagonals = bytes[18];
    cache->stack_count = tl_load32(bytes + 20);
    cache->ground_hash = tl_load64(bytes + 24);
    cache->heights_hash = looks ? 0 : tl_load64(bytes + 32);
    cache->overlay_count = tl_load32(bytes + 40);
    cache->indices = bytes + TL_HEADER_BYTES;
    cache->checksums = bytes + checksums;
    cache->starts = bytes + starts;
    cache->overlays = bytes + overlays;
    if (looks) {
        cache->block_width = tl_load32(bytes + table);
        cache->block_height = tl_load32(bytes + table + 4);
        cache->pixel_width = tl_load32(bytes + table + 8);
        cache->pixel_height = tl_load32(bytes + table + 12);
        cache->sprite_count = tl_load32(bytes + 32);
        cache->path_bytes = tl_load32(bytes + 36);
        cache->sprites = bytes + sprites;
        cache->paths = bytes + paths;
    }
    return TL_READ_OK;
}

/* Checks the indices of `count` rows from `first`. */
static inline bool tl_tlc_rows_sound(const tl_tlc *cache, uint32_t first, uint32_t count)
{
    return tl_bands_sound(cache->indices, (size_t)cache->width * cache->index_bytes, cache->height,
                          cache->checksums, first, count);
}

/* The number of the stack or look at x,y. Number 0 is empty, and is also given off the map. */
static inline uint32_t tl_tlc_index(const tl_tlc *cache, uint32_t x, uint32_t y)
{
    if (x >= cache->width || y >= cache->height)
        return 0;
    return tl_load_item(cache->indices, (size_t)y * cache->width + x, cache->index_bytes);
}

/* Points `*overlays` at a stack's pairs of terrain code and frame, in drawing order, and returns
 * how many pairs there are: at most 8, and 0 for a number that the cache does not have. */
static inline uint32_t tl_tlc_stack(const tl_tlc *cache, uint32_t index, const uint8_t **overlays)
{
    *overlays = cache->overlays;
    if (cache->version > 1 || index >= cache->stack_count)
        return 0;
    uint32_t start = tl_load32(cache->starts + 4 * (size_t)index);
    uint32_t end = tl_load32(cache->starts + 4 * (size_t)index + 4);
    if (start > end || end > cache->overlay_count || end - start > 8)
        return 0;
    *overlays += 2 * (size_t)start;
    return end - start;
}

/* A look's pieces, for tl_tlc_next_piece; none for a number that the cache does not have. */
static inline tl_cursor tl_tlc_look(const tl_tlc *cache, uint32_t index)
{
    tl_cursor look = {cache->overlays, 0, false, false};
    if (cache->version < 2 || index >= cache->stack_count)
        return look;
    uint32_t start = tl_load32(cache->starts + 4 * (size_t)index);
    uint32_t end = tl_load32(cache->starts + 4 * (size_t)index + 4);
    if (start <= end && end <= cache->overlay_count) {
        look.at += TL_TLC_PIECE_BYTES * (size_t)start;
        look.left = TL_TLC_PIECE_BYTES * (size_t)(end - start);
    }
    return look;
}

/* Cut the rectangle at from_x,from_y out of the sprite, flip it as the sprite says, and draw it at
 * x,y of the block. Its size is the one after flipping. */
typedef struct {
    uint32_t sprite;
    uint32_t from_x, from_y, x, y, width, height;
    bool over; /* it lies over the player; so do the pieces after it */
} tl_tlc_piece;

/* Reads the next piece, in drawing order. False after the last. */
static inline bool tl_tlc_next_piece(tl_cursor *look, tl_tlc_piece *piece)
{
    const uint8_t *at = look->left ? tl_take(look, TL_TLC_PIECE_BYTES) : NULL;
    if (!at)
        return false;
    piece->sprite = tl_load32(at) & 0x7FFFFFFF;
    piece->over = at[3] >= 128;
    piece->from_x = tl_load16(at + 4);
    piece->from_y = tl_load16(at + 6);
    piece->x = tl_load16(at + 8);
    piece->y = tl_load16(at + 10);
    piece->width = tl_load16(at + 12);
    piece->height = tl_load16(at + 14);
    return true;
}

/* A frame of a tile, if `layer` is not 0; else what lies at x,y of a picture, if one is named; else
 * a plain colour. Colours are 0xRRGGBBAA. */
typedef struct {
    uint32_t layer, code, frame; /* as in tileset.json; layers count from 1 */
    const char *picture;         /* relative to the cache; or empty */
    uint32_t x, y;
    uint32_t flips;
    uint32_t color;              /* of a picture: the one that is transparent, unless 0 */
    uint32_t tint;               /* multiplies it */
    uint32_t next, milliseconds; /* of an animation, which is a ring. A still one is its own next */
} tl_tlc_sprite;

/* One that the cache does not have is clear. */
static inline tl_tlc_sprite tl_tlc_sprite_at(const tl_tlc *cache, uint32_t number)
{
    tl_tlc_sprite sprite = {0, 0, 0, "", 0, 0, 0, 0, 0, number, 0};
    if (number >= cache->sprite_count)
        return sprite;
    const uint8_t *at = cache->sprites + TL_TLC_SPRITE_BYTES * (size_t)number;
    sprite.layer = tl_load32(at);
    sprite.code = tl_load32(at + 4);
    sprite.frame = tl_load32(at + 8);
    if (tl_load32(at + 12) < cache->path_bytes)
        sprite.picture = (const char *)cache->paths + tl_load32(at + 12);
    sprite.x = tl_load32(at + 16);
    sprite.y = tl_load32(at + 20);
    sprite.flips = tl_load32(at + 24);
    sprite.color = tl_load32(at + 28);
    sprite.tint = tl_load32(at + 32);
    sprite.next = tl_load32(at + 36) < cache->sprite_count ? tl_load32(at + 36) : number;
    sprite.milliseconds = tl_load32(at + 40);
    return sprite;
}

/* The sprite that shows in place of `number` after so many milliseconds. One of no time stays for
 * ever. */
static inline uint32_t tl_tlc_moment(const tl_tlc *cache, uint32_t number, uint64_t time)
{
    uint32_t shown = number;
    uint64_t passed = 0;
    for (uint64_t steps = 2 * (uint64_t)cache->sprite_count; steps--;) {
        tl_tlc_sprite sprite = tl_tlc_sprite_at(cache, shown);
        passed += sprite.milliseconds;
        if (!sprite.milliseconds || time < passed)
            break;
        shown = sprite.next;
        if (shown == number) {
            time %= passed;
            passed = 0;
        }
    }
    return shown;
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

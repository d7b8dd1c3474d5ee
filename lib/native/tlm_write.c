/* Writing a .tlm file. */
#include "base/escape.h"
#include "native/checked_reader.h"
#include "native/tlm.h"
#include "native/tree.h"
#include <zlib.h>

enum { MAX_CHECKSUM_BYTES = 4 * TL_MAX_SIDE / TL_BAND_ROWS, PIECE = 1024 };

/* The checksum of `count` codes from the row y on: a byte for each, or four if it needs more. */
static uint32_t codes_checksum(const tl_map *map, uint32_t y, size_t count)
{
    unsigned long sum = 0;
    for (size_t done = 0; done < count; done += PIECE) {
        uint32_t codes[PIECE];
        uint8_t bytes[4 * PIECE];
        size_t size = 0;
        tl_map_codes(map, 0, (uint32_t)done, y, TL_MIN(count - done, PIECE), codes);
        for (size_t i = 0; i < TL_MIN(count - done, PIECE); i++) {
            tl_store32(bytes + size, codes[i]);
            size += codes[i] < TL_CODES ? 1 : 4;
        }
        sum = crc32_z(sum, bytes, size);
    }
    return (uint32_t)sum;
}

uint64_t tl_map_ground_hash(const tl_map *map)
{
    uint8_t checksums[MAX_CHECKSUM_BYTES];
    if (map->store->partial)
        return map->store->stored_ground_hash;
    if (tl_layer_is_bytes(map->layers))
        tl_band_checksums(map->layers[0].cells, map->width, map->height, checksums);
    else
        for (uint32_t y = 0; y < map->height; y += TL_BAND_ROWS)
            tl_store32(
                checksums + 4 * (size_t)(y / TL_BAND_ROWS),
                codes_checksum(map, y, (size_t)TL_MIN(map->height - y, TL_BAND_ROWS) * map->width));
    return tl_fnv(TL_FNV_START, checksums, 4 * (size_t)tl_band_count(map->height));
}

static void put_text(tl_output *out, const char *text)
{
    tl_put(out, text, strlen(text) + 1);
}

static void put_byte(tl_output *out, unsigned value)
{
    tl_put(out, &(uint8_t){(uint8_t)value}, 1);
}

static size_t members_size(const tl_property *p, size_t count)
{
    size_t size = 0;
    for (; count--; p++) {
        size += strlen(p->name) + 2;
        size += p->type == TL_TEXT      ? strlen(p->text) + 1
                : p->type == TL_NUMBER  ? 8
                : p->type == TL_BOOLEAN ? 1
                                        : 4 + members_size(p->members, p->member_count);
    }
    return size;
}

static void put_members(tl_output *out, const tl_property *p, size_t count)
{
    for (; count--; p++) {
        uint64_t bits;
        memcpy(&bits, &p->number, sizeof bits);
        put_text(out, p->name);
        put_byte(out, p->type);
        if (p->type == TL_TEXT) {
            put_text(out, p->text);
        } else if (p->type == TL_BOOLEAN) {
            put_byte(out, p->number != 0);
        } else if (p->type == TL_NUMBER) {
            tl_put32(out, (uint32_t)bits);
            tl_put32(out, (uint32_t)(bits >> 32));
        } else {
            tl_put32(out, (uint32_t)members_size(p->members, p->member_count));
            put_members(out, p->members, p->member_count);
        }
    }
}

static bool put_objects(const tl_tree_writer *w, const tl_map *map, tl_output *out)
{
    TL_OWNED(tl_pool) scratch = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < map->object_count; i++) {
        tl_property tree;
        ok = tl_tree_of_object(w, &scratch, map, i, &tree);
        put_members(out, &tree, ok);
    }
    return ok;
}

/* The layers, the blocked cells and the tint, as they are stored. */
typedef struct {
    tl_layer *of;
    unsigned count;
    bool blocked;
} plane_list;

static bool list_planes(const tl_tree_writer *w, const tl_map *map, plane_list *planes)
{
    if (!(planes->of = tl_pool_alloc(w->ctx, w->pool, map->layer_count + 2, sizeof(tl_layer))))
        return false;
    for (; planes->count < map->layer_count; planes->count++) {
        tl_layer *plane = &planes->of[planes->count];
        *plane = map->layers[planes->count];
        plane->palette_size = tl_stored_palette_size(plane);
        if (plane->cell_bytes == 1 || __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
            continue;
        size_t size = tl_map_area(map) * plane->cell_bytes;
        if (!(plane->cells = (uint8_t *)tl_pool_text(w->ctx, w->pool, (char *)plane->cells, size)))
            return false;
        for (size_t i = 0; i < size; i += plane->cell_bytes)
            tl_reverse_bytes(plane->cells + i, plane->cell_bytes);
    }
    if ((planes->blocked = tl_map_count_blocked(map) > 0))
        planes->of[planes->count++] = (tl_layer){.cells = map->blocked, .cell_bytes = 1};
    if (map->tint)
        planes->of[planes->count++] = (tl_layer){.cells = (uint8_t *)map->tint, .cell_bytes = 4};
    return true;
}

static void put_plane_table(tl_output *out, const plane_list *planes)
{
    uint32_t bytes = 0;
    uint32_t entries = 0;
    for (const tl_layer *plane = planes->of; plane < planes->of + planes->count; plane++) {
        tl_put32(out, bytes += plane->cell_bytes);
        tl_put32(out, entries += plane->palette_size);
    }
    for (const tl_layer *plane = planes->of; plane < planes->of + planes->count; plane++) {
        for (uint32_t value = 0; value < plane->palette_size; value++) {
            tl_put32(out, plane->palette[value].code);
            tl_put32(out, plane->palette[value].tile.art);
            tl_put32(out, plane->palette[value].tile.id);
            tl_put32(out, plane->palette[value].tile.flips);
        }
    }
}

static void put_planes(tl_output *out, const tl_map *map, const plane_list *planes)
{
    static const uint8_t padding[12];
    size_t area = tl_map_area(map);
    for (const tl_layer *plane = planes->of; plane < planes->of + planes->count; plane++) {
        tl_put(out, plane->cells, area * plane->cell_bytes);
        tl_put(out, padding, (-area & 3) * plane->cell_bytes);
    }
    for (const tl_layer *plane = planes->of; plane < planes->of + planes->count; plane++) {
        uint8_t checksums[MAX_CHECKSUM_BYTES];
        tl_band_checksums(plane->cells, (size_t)map->width * plane->cell_bytes, map->height,
                          checksums);
        tl_put(out, checksums, 4 * (size_t)tl_band_count(map->height));
    }
}

static void put_section(tl_output *out, const uint8_t *bytes, size_t size)
{
    tl_put(out, bytes, size);
    tl_put32(out, tl_crc32(bytes, size));
}

bool tl_tlm_write(tl_context *ctx, const tl_map *map, tl_output *out)
{
    tl_output *sections = tl_output_memory(ctx);
    TL_OWNED(tl_pool) pool = {0};
    tl_tree_writer writer = {ctx, &pool, tl_output_path(out)};
    tl_property tree = {0};
    plane_list planes = {0};
    size_t objects = 0; /* where each starts */
    size_t notes = 0;
    size_t end = 0;
    if (!sections)
        return false;
    bool ok = list_planes(&writer, map, &planes);
    if (ok)
        put_plane_table(sections, &planes);
    tl_output_bytes(sections, &objects);
    ok = ok && put_objects(&writer, map, sections);
    tl_output_bytes(sections, &notes);
    if ((ok = ok && tl_tree_of_notes(&writer, map, &tree)))
        put_members(sections, tree.members, tree.member_count);
    const uint8_t *bytes = tl_output_bytes(sections, &end);
    if (ok && end > UINT32_MAX)
        ok = tl_fail(ctx, tl_in(map->source), "the objects take over 4 GB; split the map");
    if (ok && bytes) {
        uint8_t header[TL_HEADER_BYTES] = {0};
        tl_store32(header + 16, map->layer_count);
        tl_store32(header + 20, planes.blocked + (map->tint ? 2U : 0));
        tl_store64(header + 24, tl_map_ground_hash(map));
        tl_store32(header + 32, (uint32_t)map->object_count);
        tl_store32(header + 36, (uint32_t)(notes - objects));
        tl_store32(header + 40, (uint32_t)(end - notes));
        tl_seal_header(header, "TLM\x1A", map->width, map->height);
        tl_put(out, header, sizeof header);
        put_section(out, bytes, objects);
        put_planes(out, map, &planes);
        put_section(out, bytes + objects, notes - objects);
        put_section(out, bytes + notes, end - notes);
    }
    return tl_output_close(sections, ok);
}

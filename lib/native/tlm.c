#include "native/checked_reader.h"

#include "base/escape.h"
#include "native/tlm.h"

enum { MAX_CHECKSUM_BYTES = 4 * TL_MAX_SIDE / TL_BAND_ROWS };

uint64_t tl_map_ground_hash(const tl_map *map)
{
    uint8_t checksums[MAX_CHECKSUM_BYTES];
    if (map->store->partial)
        return map->store->stored_ground_hash;
    tl_band_checksums(map->layers[0].cells, map->width, map->height, checksums);
    return tl_fnv(TL_FNV_START, checksums, 4 * (size_t)tl_band_count(map->height));
}

static bool sound(tl_context *ctx, const tl_map *map, bool condition)
{
    if (!condition)
        tl_explain_read(ctx, TL_READ_DAMAGED, map->source, "map", NULL);
    return condition;
}

static bool read_objects(tl_context *ctx, tl_map *map, const tl_tlm *file, tl_buffer *properties)
{
    tl_cursor objects = file->objects;
    if (!sound(ctx, map, tl_tlm_objects_sound(file)))
        return false;
    for (tl_tlm_object stored; tl_tlm_next_object(&objects, &stored);) {
        properties->size = 0;
        for (tl_tlm_property p; tl_tlm_next_property(&stored.properties, &p);) {
            tl_property property = {p.name, (tl_property_type)p.type, p.text, p.number};
            if (!tl_buffer_add(ctx, properties, &property, sizeof property))
                return false;
        }
        tl_object object = {stored.kind, stored.name,      stored.x,
                            stored.y,    properties->data, properties->size / sizeof(tl_property)};
        if (!sound(ctx, map, !stored.properties.failed) || !tl_map_add_object(ctx, map, &object))
            return false;
    }
    return sound(ctx, map, !objects.failed && map->object_count == file->object_count);
}

static bool read_notes(tl_context *ctx, tl_map *map, tl_cursor notes, const char *path)
{
    if (!sound(ctx, map, tl_section_sound(notes.at, notes.left)))
        return false;
    map->tile_width = tl_take32(&notes);
    map->tile_height = tl_take32(&notes);
    map->start_slots = tl_take8(&notes);
    for (unsigned layer = 0; layer < map->layer_count; layer++)
        if (!tl_map_name_layer(ctx, map, layer, tl_take_text(&notes)))
            return false;
    while (notes.left && !notes.failed) {
        tl_map_picture picture = {0};
        picture.layer = (uint8_t)(tl_take8(&notes) - 1);
        picture.code = tl_take8(&notes);
        picture.cut = tl_take8(&notes);
        picture.x = tl_take32(&notes);
        picture.y = tl_take32(&notes);
        picture.path = tl_path_beside(ctx, &map->store->pool, path, tl_take_text(&notes));
        if (!picture.path || !sound(ctx, map, picture.layer < TL_MAX_LAYERS) ||
            !tl_map_add_picture(ctx, map, &picture))
            return false;
    }
    return sound(ctx, map,
                 !notes.failed && map->tile_width <= TL_MAX_TILE_SIDE &&
                     map->tile_height <= TL_MAX_TILE_SIDE);
}

static bool take_cells(tl_context *ctx, tl_map *map, const tl_tlm *file, const tl_rect *rows)
{
    uint8_t *planes = map->store->file.bytes + TL_HEADER_BYTES;
    for (; map->layer_count < file->layer_count; planes += tl_map_area(map))
        if (!tl_map_push_layer(ctx, map, planes))
            return false;
    map->blocked = file->has_blocked ? planes : NULL;
    tl_rect wanted = rows ? tl_map_around(map, *rows, 1) : tl_map_bounds(map);
    map->store->partial = wanted.height < map->height;
    map->store->stored_ground_hash = file->ground_hash;
    size_t ground_checksums = 4 * (size_t)tl_band_count(map->height);
    uint8_t flags = 0;
    for (size_t i = 0; map->blocked && i < (size_t)wanted.height * map->width; i++)
        flags |= planes[(size_t)wanted.y * map->width + i];
    return sound(ctx, map,
                 flags <= 1 && tl_tlm_rows_sound(file, wanted.y, wanted.height) &&
                     tl_fnv(TL_FNV_START, file->checksums, ground_checksums) == file->ground_hash);
}

tl_map *tl_tlm_read(tl_context *ctx, tl_input *input, const tl_rect *rows, bool skip_objects)
{
    tl_tlm file;
    tl_read_result result = tl_tlm_open(&file, input->bytes, input->size);
    tl_explain_read(ctx, result, input->name, "map", input->bytes);
    if (result != TL_READ_OK)
        return NULL;
    tl_map *map = tl_map_frame(ctx, input->name, file.width, file.height);
    if (!map)
        return NULL;
    map->store->file = *input;
    input->bytes = NULL;
    input->mapped = false;
    tl_buffer properties = {0};
    bool ok = take_cells(ctx, map, &file, rows) && read_notes(ctx, map, file.notes, input->path) &&
              (skip_objects ? rows || sound(ctx, map, tl_tlm_objects_sound(&file))
                            : read_objects(ctx, map, &file, &properties));
    tl_buffer_free(&properties);
    if (ok)
        return map;
    tl_map_free(map);
    return NULL;
}

static void put_text(tl_output *out, const char *text)
{
    tl_put(out, text, strlen(text) + 1);
}

static void put_byte(tl_output *out, unsigned value)
{
    tl_put(out, &(uint8_t){(uint8_t)value}, 1);
}

static void put_object(tl_output *out, const tl_object *object)
{
    tl_put32(out, (uint32_t)object->x);
    tl_put32(out, (uint32_t)object->y);
    put_text(out, object->kind);
    put_text(out, object->name);
    size_t size = 0;
    for (size_t i = 0; i < object->property_count; i++) {
        const tl_property *p = &object->properties[i];
        size += strlen(p->name) + 2;
        size += p->type == TL_TEXT ? strlen(p->text) + 1 : p->type == TL_NUMBER ? 8 : 1;
    }
    tl_put32(out, (uint32_t)size);
    for (size_t i = 0; i < object->property_count; i++) {
        const tl_property *p = &object->properties[i];
        put_text(out, p->name);
        put_byte(out, p->type);
        if (p->type == TL_TEXT) {
            put_text(out, p->text);
        } else if (p->type == TL_BOOLEAN) {
            put_byte(out, p->number != 0);
        } else {
            uint64_t bits;
            memcpy(&bits, &p->number, sizeof bits);
            tl_put32(out, (uint32_t)bits);
            tl_put32(out, (uint32_t)(bits >> 32));
        }
    }
}

static bool put_notes(tl_context *ctx, tl_output *out, const tl_map *map, const char *path)
{
    tl_put32(out, map->tile_width);
    tl_put32(out, map->tile_height);
    put_byte(out, map->start_slots);
    for (unsigned layer = 0; layer < map->layer_count; layer++)
        put_text(out, map->layers[layer].name);
    tl_pool pool = {0};
    const char *relative = "";
    for (size_t i = 0; relative && i < map->picture_count; i++) {
        const tl_map_picture *picture = &map->pictures[i];
        put_byte(out, picture->layer + 1U);
        put_byte(out, picture->code);
        put_byte(out, picture->cut);
        tl_put32(out, picture->x);
        tl_put32(out, picture->y);
        if ((relative = tl_path_from(ctx, &pool, path, picture->path)))
            put_text(out, relative);
    }
    tl_pool_free(&pool);
    return relative != NULL;
}

static void put_section(tl_output *out, const uint8_t *bytes, size_t size)
{
    tl_put(out, bytes, size);
    tl_put32(out, tl_crc32(bytes, size));
}

static void put_file(tl_output *out, const tl_map *map, const uint8_t *sections,
                     size_t objects_size, size_t size)
{
    bool blocked = tl_map_count_blocked(map) > 0;
    uint8_t header[TL_HEADER_BYTES] = {0};
    tl_store32(header + 16, map->layer_count);
    tl_store32(header + 20, blocked);
    tl_store64(header + 24, tl_map_ground_hash(map));
    tl_store32(header + 32, (uint32_t)map->object_count);
    tl_store32(header + 36, (uint32_t)objects_size);
    tl_store32(header + 40, (uint32_t)(size - objects_size));
    tl_seal_header(header, "TLM\x1A", map->width, map->height);
    tl_put(out, header, sizeof header);
    const uint8_t *planes[TL_MAX_LAYERS + 1];
    for (unsigned i = 0; i < map->layer_count + blocked; i++) {
        planes[i] = i < map->layer_count ? map->layers[i].cells : map->blocked;
        tl_put(out, planes[i], tl_map_area(map));
    }
    for (unsigned i = 0; i < map->layer_count + blocked; i++) {
        uint8_t checksums[MAX_CHECKSUM_BYTES];
        tl_band_checksums(planes[i], map->width, map->height, checksums);
        tl_put(out, checksums, 4 * (size_t)tl_band_count(map->height));
    }
    put_section(out, sections, objects_size);
    put_section(out, sections + objects_size, size - objects_size);
}

bool tl_tlm_write(tl_context *ctx, const tl_map *map, tl_output *out)
{
    tl_output *sections = tl_output_memory(ctx);
    if (!sections)
        return false;
    size_t objects_size = 0;
    size_t size = 0;
    for (size_t i = 0; i < map->object_count; i++)
        put_object(sections, &map->objects[i]);
    tl_output_bytes(sections, &objects_size);
    bool ok = put_notes(ctx, sections, map, tl_output_path(out));
    const uint8_t *bytes = tl_output_bytes(sections, &size);
    if (ok && size > UINT32_MAX)
        ok = tl_fail(ctx, tl_in(map->source), "the objects take over 4 GB; split the map");
    if (ok && bytes)
        put_file(out, map, bytes, objects_size, size);
    return tl_output_close(sections, ok);
}

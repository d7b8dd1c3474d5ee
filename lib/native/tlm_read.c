/* Reading a .tlm file of either version, whose bytes become the map's cells. */
#include "map/values.h"
#include "native/checked_reader.h"
#include "native/tlm.h"
#include "native/tree.h"

static bool sound(tl_context *ctx, const tl_map *map, bool condition)
{
    if (!condition)
        tl_explain_read(ctx, TL_READ_DAMAGED, map->source, "map", NULL);
    return condition;
}

static bool read_picture(tl_tree_reader *r, const tl_map *map, tl_cursor *notes,
                         tl_buffer *pictures)
{
    tl_context *ctx = r->json->ctx;
    uint8_t layer = (uint8_t)(tl_take8(notes) - 1);
    uint8_t code = tl_take8(notes);
    bool cut = tl_take8(notes);
    uint32_t x = tl_take32(notes);
    uint32_t y = tl_take32(notes);
    const char *path = tl_take_text(notes);
    if (!*path) /* names no picture */
        return true;
    tl_art_tile tile =
        tl_listed_picture(map, code, tl_path_beside(ctx, r->pool, r->path, path), cut, x, y);
    return tile.picture.path && sound(ctx, map, layer < TL_MAX_LAYERS) &&
           tl_buffer_add(ctx, &pictures[layer], &tile, sizeof tile);
}

static bool read_first_notes(tl_tree_reader *r, tl_map *map, tl_cursor notes)
{
    tl_context *ctx = r->json->ctx;
    tl_buffer pictures[TL_MAX_LAYERS] = {0};
    bool ok = sound(ctx, map, tl_section_sound(notes.at, notes.left));
    map->tile_width = tl_take32(&notes);
    map->tile_height = tl_take32(&notes);
    map->start_slots = tl_take8(&notes);
    for (unsigned layer = 0; ok && layer < map->layer_count; layer++)
        ok = tl_map_name_layer(ctx, map, layer, tl_take_text(&notes)) &&
             tl_map_list_layer(ctx, map, layer);
    while (ok && notes.left && !notes.failed)
        ok = read_picture(r, map, &notes, pictures);
    return tl_adopt_pictures(ctx, map, pictures, ok) &&
           sound(ctx, map,
                 !notes.failed && TL_MAX(map->tile_width, map->tile_height) <= TL_MAX_TILE_SIDE);
}

/* False if they are damaged, or nested too deeply. */
static bool count_members(tl_cursor members, unsigned depth, size_t *count)
{
    for (tl_tlm_property p; tl_tlm_next_property(&members, &p); ++*count)
        if (p.type >= TL_RECORD &&
            (depth == TL_MAX_NESTING || !count_members(p.members, depth + 1, count)))
            return false;
    return !members.failed;
}

/* Makes the tree that a JSON parser would, and gives the first node that is still free. */
static cJSON *parse_members(tl_cursor members, cJSON *parent, cJSON *free_nodes)
{
    static const int types[] = {cJSON_String, cJSON_Number, cJSON_False, cJSON_Object, cJSON_Array};
    cJSON **link = &parent->child;
    for (tl_tlm_property p; tl_tlm_next_property(&members, &p);) {
        cJSON *node = *link = free_nodes++;
        *node = (cJSON){.type = p.type == TL_BOOLEAN && p.number != 0 ? cJSON_True : types[p.type],
                        .valuestring = (char *)p.text,
                        .valuedouble = p.number,
                        .string = parent->type == cJSON_Object ? (char *)p.name : NULL};
        link = &node->next;
        if (p.type >= TL_RECORD)
            free_nodes = parse_members(p.members, node, free_nodes);
    }
    return free_nodes;
}

static bool parse_record(tl_tree_reader *r, const tl_map *map, tl_cursor members, cJSON *root)
{
    tl_context *ctx = r->json->ctx;
    size_t count = 0;
    if (!sound(ctx, map, count_members(members, 1, &count)))
        return false;
    cJSON *nodes = tl_pool_alloc(ctx, r->pool, count, sizeof *nodes);
    return nodes && parse_members(members, root, nodes);
}

static bool read_note_tree(tl_tree_reader *r, tl_map *map, const tl_tlm *file)
{
    static const char *const others[] = {"layers", "start_slots", "pictures", NULL};
    tl_context *ctx = r->json->ctx;
    cJSON root = {.type = cJSON_Object};
    const cJSON *layers = NULL;
    if (!sound(ctx, map, tl_tlm_notes_sound(file)) || !parse_record(r, map, file->notes, &root) ||
        !tl_tree_member(r, &root, "layers", cJSON_Array, &layers) ||
        !sound(ctx, map, cJSON_GetArraySize(layers) == (int)map->layer_count))
        return false;
    unsigned number = 0;
    for (const cJSON *node = layers->child; node; node = node->next) {
        tl_layer layer = {0};
        if (!tl_tree_read(r, node, &tl_layer_record, NULL, &layer) ||
            !tl_map_name_layer(ctx, map, number++, layer.name))
            return false;
    }
    return tl_tree_read_notes(r, &root, others, map);
}

/* Most objects have no shape and only flat properties, and these need no tree. In version 2 they
 * have just the first members of their record, in its order. */
static bool is_flat(tl_cursor members, tl_tlm_object *object)
{
    static const uint8_t types[] = {TL_TEXT, TL_NUMBER, TL_NUMBER, TL_TEXT, TL_RECORD};
    tl_tlm_property p[TL_COUNT(types)];
    for (size_t i = 0; i < TL_COUNT(types); i++)
        if (!tl_tlm_next_property(&members, &p[i]) || p[i].type != types[i] ||
            strcmp(p[i].name, tl_object_record.fields[i].key) != 0 || !tl_is_whole(p[i].number))
            return false;
    *object = (tl_tlm_object){(int32_t)p[1].number, (int32_t)p[2].number, p[0].text, p[3].text,
                              p[4].members};
    while (tl_tlm_next_property(&p[4].members, p))
        if (p->type >= TL_RECORD)
            return false;
    return !members.left;
}

static bool add_flat_object(tl_context *ctx, tl_map *map, tl_tlm_object stored,
                            tl_buffer *properties)
{
    properties->size = 0;
    for (tl_tlm_property p; tl_tlm_next_property(&stored.properties, &p);) {
        tl_property property = {p.name, (tl_property_type)p.type, p.text, p.number};
        if (!tl_buffer_add(ctx, properties, &property, sizeof property))
            return false;
    }
    tl_object object = {stored.kind, stored.name,      stored.x,
                        stored.y,    properties->data, properties->size / sizeof(tl_property)};
    return sound(ctx, map, !stored.properties.failed) && tl_map_add_object(ctx, map, &object);
}

static bool read_object(tl_tree_reader *r, tl_map *map, tl_cursor *objects, tl_buffer *properties)
{
    tl_context *ctx = r->json->ctx;
    tl_tlm_object flat = {0};
    tl_tlm_property record = {0};
    if (!sound(ctx, map,
               objects->keyed ? tl_tlm_next_property(objects, &record) && record.type == TL_RECORD
                              : tl_tlm_next_object(objects, &flat)))
        return false;
    if (!objects->keyed || is_flat(record.members, &flat))
        return add_flat_object(ctx, map, flat, properties);
    cJSON node = {.type = cJSON_Object};
    tl_object object = {0};
    return parse_record(r, map, record.members, &node) &&
           tl_tree_read(r, &node, &tl_object_record, NULL, &object) &&
           tl_map_add_object(ctx, map, &object);
}

static bool read_objects(tl_tree_reader *r, tl_map *map, const tl_tlm *file)
{
    TL_OWNED(tl_buffer) properties = {0};
    bool ok = sound(r->json->ctx, map, tl_tlm_objects_sound(file));
    for (tl_cursor objects = file->objects; ok && objects.left;)
        ok = read_object(r, map, &objects, &properties);
    return ok && sound(r->json->ctx, map, map->object_count == file->object_count);
}

static bool take_layer(tl_context *ctx, tl_map *map, const tl_tlm *file)
{
    tl_tlm_plane plane = tl_tlm_plane_at(file, map->layer_count);
    if (!sound(ctx, map,
               plane.cell_bytes == 4 ? plane.palette_size > 0
                                     : plane.palette_size <= 1U << 8 * plane.cell_bytes) ||
        !tl_map_push_layer(ctx, map, (uint8_t *)plane.cells))
        return false;
    tl_layer *layer = &map->layers[map->layer_count - 1];
    layer->cell_bytes = plane.cell_bytes;
    tl_content *palette =
        plane.palette_size ? tl_stored_palette(ctx, map, layer, plane.palette_size) : NULL;
    for (uint32_t value = 0; palette && value < plane.palette_size; value++) {
        tl_tlm_content c = tl_tlm_look_up(&plane, value);
        palette[value] = (tl_content){c.code, {c.art, c.tile, c.flips}};
    }
    return palette || !plane.palette_size;
}

/* Puts wide cells into the machine's order. True if the palette has all their values. */
static bool settle_cells(const tl_map *map, const tl_layer *layer)
{
    bool reversed = __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__;
    uint32_t most = 0;
    for (size_t i = 0; layer->cell_bytes > 1 && reversed && i < tl_map_area(map); i++)
        tl_reverse_bytes(layer->cells + i * layer->cell_bytes, layer->cell_bytes);
    for (size_t i = 0; layer->cell_bytes > 1 && layer->palette && i < tl_map_area(map); i++)
        most = TL_MAX(most, tl_layer_value(layer, i));
    return !most || most < layer->palette_size;
}

/* Only where each cell is drawn within its own place do some rows suffice. */
static bool check_cells(tl_context *ctx, tl_map *map, const tl_tlm *file, const tl_rect *rows)
{
    bool local = !tl_traits_of(map).arranged && !map->exported && !map->grid.orientation;
    tl_rect wanted = rows && local ? tl_map_around(map, *rows, 1) : tl_map_bounds(map);
    map->store->partial = wanted.height < map->height;
    map->store->stored_ground_hash = file->ground_hash;
    size_t first = (size_t)wanted.y * map->width;
    size_t end = first + (size_t)wanted.height * map->width;
    const uint8_t *blocked = map->blocked;
    const tl_color *tint = map->tint;
    uint8_t flags = 0;
    uint8_t alpha = 255;
    for (size_t i = first; blocked && i < end; i++)
        flags |= blocked[i];
    for (size_t i = first; tint && i < end; i++)
        alpha &= tint[i].a;
    size_t ground_checksums = 4 * (size_t)tl_band_count(map->height);
    bool ok = flags <= 1 && alpha == 255 && tl_tlm_rows_sound(file, wanted.y, wanted.height) &&
              (!tl_layer_is_bytes(map->layers) ||
               tl_fnv(TL_FNV_START, file->checksums, ground_checksums) == file->ground_hash);
    for (unsigned layer = 0; ok && layer < map->layer_count; layer++)
        ok = settle_cells(map, &map->layers[layer]);
    return sound(ctx, map, ok);
}

bool tl_tlm_check_rows(tl_context *ctx, const tl_map *map, tl_rect rows)
{
    const tl_input *input = &map->store->file;
    tl_tlm file;
    if (!map->store->partial)
        return true;
    return sound(ctx, map,
                 tl_tlm_open_any(&file, input->bytes, input->size) == TL_READ_OK &&
                     tl_tlm_rows_sound(&file, rows.y, rows.height));
}

static bool read_parts(tl_tree_reader *r, tl_map *map, const tl_tlm *file,
                       const tl_tlm_options *options)
{
    tl_context *ctx = r->json->ctx;
    while (map->layer_count < file->layer_count)
        if (!take_layer(ctx, map, file))
            return false;
    if (file->has_blocked)
        map->blocked = (uint8_t *)tl_tlm_plane_at(file, file->layer_count).cells;
    if (file->has_tint)
        map->tint = (tl_color *)tl_tlm_plane_at(file, file->layer_count + file->has_blocked).cells;
    bool first = file->version == 1;
    if (!(first ? read_first_notes(r, map, file->notes) : read_note_tree(r, map, file)) ||
        !check_cells(ctx, map, file, options->rows))
        return false;
    bool ok = options->skip_objects && !tl_has_named_tiles(map)
                  ? options->rows || sound(ctx, map, tl_tlm_objects_sound(file))
                  : read_objects(r, map, file);
    return ok && (first || tl_map_check_records(ctx, map));
}

tl_map *tl_tlm_read(tl_context *ctx, tl_input *input, const tl_tlm_options *options)
{
    tl_tlm file;
    tl_read_result result = tl_tlm_open_any(&file, input->bytes, input->size);
    tl_explain_read(ctx, result, input->name, "map", input->bytes);
    tl_map *map =
        result == TL_READ_OK ? tl_map_frame(ctx, input->name, file.width, file.height) : NULL;
    if (!map)
        return NULL;
    map->store->file = *input;
    input->bytes = NULL;
    input->mapped = false;
    TL_OWNED(tl_pool) pool = {0};
    tl_tree_reader reader = {&(tl_json){ctx, map->source}, &pool, input->path};
    bool ok = read_parts(&reader, map, &file, options);
    if (ok)
        return map;
    tl_map_free(map);
    return NULL;
}

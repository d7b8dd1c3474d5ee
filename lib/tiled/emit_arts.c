/* A map's arts as Tiled's tilesets, and the gids that they start at. */
#include "tiled/emit_parts.h"
#include "tiled/read.h"

static void add_tile(tl_emitter *w, cJSON *list, const tl_art_tile *tile)
{
    tl_node_builder *b = &w->b;
    cJSON *node = tl_emit_record(w, list, tl_tile_keys, &tl_art_tile_record, tile, tile->extras);
    if (tl_node_take(node, "type"))
        tl_node_text(b, node, w->kind_key, tile->kind);
    if (tile->crop.width)
        tl_emit_pair(w, node, "x", "y", true);
    tl_build_properties(b, node, tile->properties);
    tl_build_usual(b, node, tl_tile_keys);
    cJSON *frames = tile->frame_count ? tl_node_add(b, node, "animation", cJSON_Array) : NULL;
    for (size_t i = 0; i < tile->frame_count; i++) {
        cJSON *frame = tl_node_append(b, frames, NULL, cJSON_Object);
        for (const tl_field *field = tl_frame_record.fields; field->key; field++)
            tl_emit_field(w, frame, field, &tile->frames[i], true);
    }
    if (!tile->shape_count)
        return;
    cJSON *group = tl_json_get(node, "objectgroup");
    if (!cJSON_IsObject(group)) {
        group = tl_node_add(b, node, "objectgroup", cJSON_Object);
        tl_node_text(b, group, "draworder", "index");
        tl_build_usual(b, group, tl_collision_keys);
    }
    cJSON *shapes = tl_node_add(b, group, "objects", cJSON_Array);
    for (size_t i = 0; i < tile->shape_count; i++)
        if (tile->shapes[i].shape)
            tl_emit_object(w, shapes, &tile->shapes[i]);
}

static void add_tiles(tl_emitter *w, cJSON *node, const tl_art *art)
{
    const cJSON *order = tl_node_take(node, TL_TILE_ORDER);
    bool *done =
        art->tile_entry_count ? tl_emit_alloc(w, art->tile_entry_count, sizeof *done) : NULL;
    cJSON *list = done ? tl_node_add(&w->b, node, "tiles", cJSON_Array) : NULL;
    for (const cJSON *id = order && done ? order->child : NULL; id; id = id->next) {
        const tl_art_tile *tile = tl_art_find(art, (uint32_t)id->valueint);
        if (tile && !done[tile - art->tiles]) {
            done[tile - art->tiles] = true;
            add_tile(w, list, tile);
        }
    }
    for (size_t i = 0; done && i < art->tile_entry_count; i++)
        if (!done[i])
            add_tile(w, list, &art->tiles[i]);
}

cJSON *tl_emit_art(tl_emitter *w, cJSON *list, const tl_art *art)
{
    tl_node_builder *b = &w->b;
    cJSON *node = tl_emit_record(w, list, tl_tileset_keys, &tl_art_record, art, art->extras);
    if (art->tile_count && !art->columns && !(art->sheet.path && *art->sheet.path))
        tl_node_number(b, node, "columns", 0);
    if (art->offset_x || art->offset_y) {
        cJSON *offset = tl_node_add(b, node, "tileoffset", cJSON_Object);
        tl_node_number(b, offset, "x", art->offset_x);
        tl_node_number(b, offset, "y", art->offset_y);
    }
    tl_build_properties(b, node, art->properties);
    tl_build_usual(b, node, tl_tileset_keys);
    add_tiles(w, node, art);
    return node;
}

static void note_tile(const tl_map *map, uint64_t *spans, tl_tile_ref tile)
{
    if (tl_map_art(map, tile))
        spans[tile.art - 1] = TL_MAX(spans[tile.art - 1], (uint64_t)tile.id + 1);
}

/* For each art, one more than the highest id that the map itself names. */
static uint64_t *find_spans(tl_emitter *w)
{
    const tl_map *map = w->map;
    uint64_t *spans = tl_emit_alloc(w, map->art_count, sizeof *spans);
    for (const tl_layer *l = map->layers; spans && l < map->layers + map->layer_count; l++)
        for (uint32_t value = 0; l->palette && value < l->palette_size; value++)
            note_tile(map, spans, l->palette[value].tile);
    for (size_t i = 0; spans && i < map->object_count; i++) {
        const tl_shape *shape = map->objects[i].shape;
        if (shape && !(shape->inherits & TL_INHERITS_TILE && *shape->template_path))
            note_tile(map, spans, shape->tile);
    }
    return spans;
}

static void add_tileset(tl_emitter *w, cJSON *list, const tl_art *art, uint32_t first_gid)
{
    tl_node_builder *b = &w->b;
    bool external = art->path && *art->path;
    cJSON *node =
        external ? tl_node_append(b, list, NULL, cJSON_Object) : tl_emit_art(w, list, art);
    if (external)
        tl_node_text(b, node, "source", tl_build_path(b, art->path));
    tl_node_number(b, node, "firstgid", first_gid);
}

void tl_emit_tilesets(tl_emitter *w)
{
    const tl_map *map = w->map;
    uint64_t *spans = find_spans(w);
    uint32_t *first_gids = tl_emit_alloc(w, map->art_count, sizeof *first_gids);
    cJSON *list = tl_node_add(&w->b, w->root, "tilesets", cJSON_Array);
    uint64_t next = 1;
    uint64_t unused = 1; /* a sheet that has grown moves no other until its new tiles are used */
    for (size_t i = 0; first_gids && i < map->art_count && !w->b.failed; i++) {
        const tl_art *art = &map->arts[i];
        if (!art->first_gid && !spans[i] && map == w->writing->map)
            continue; /* only a template has it */
        uint64_t last = art->tile_entry_count ? art->tiles[art->tile_entry_count - 1].id + 1ULL : 0;
        uint64_t first = art->first_gid >= unused ? art->first_gid : next;
        next = first + TL_MAX(TL_MAX(spans[i], last), art->tile_count);
        unused = art->path && *art->path ? first + TL_MAX(spans[i], next > first) : next;
        if (first + spans[i] > TL_GID_MASK + 1ULL)
            w->b.failed = !tl_fail(w->b.ctx, tl_in(map->source),
                                   "the tiles of \"%s\" lie past Tiled's limit of %d; use fewer",
                                   art->name, TL_GID_MASK);
        add_tileset(w, list, art, first_gids[i] = (uint32_t)first);
    }
    w->first_gids = first_gids;
}

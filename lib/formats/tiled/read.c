/* Reading a Tiled map: finding its layers and its size. */
#include "formats/tiled/read.h"

/* Cells that no data stands for, as between chunks, are allowed only in proportion. */
enum { FREE_CELLS = 1 << 26, CELLS_PER_STORED_CELL = 64 };

typedef struct {
    const cJSON *node;
    unsigned index; /* or TL_TILED_BLOCKED_INDEX */
    size_t first_chunk, chunk_count;
} tile_layer;

typedef struct {
    tl_tiled_reader *r;
    int64_t width, height;
    unsigned layer_count;
    tl_buffer tile_layers, object_layers, chunks;
    uint64_t stored_cells;
} survey;

static bool add_chunk(survey *s, const cJSON *layer, const cJSON *node)
{
    const tl_tiled_reader *r = s->r;
    tl_tiled_chunk chunk = {.width = s->width, .height = s->height};
    if (!tl_json_int(r->json, node, "width", 1, TL_MAX_SIDE, &chunk.width) ||
        !tl_json_int(r->json, node, "height", 1, TL_MAX_SIDE, &chunk.height) ||
        !tl_json_int(r->json, node, "x", INT32_MIN, INT32_MAX, &chunk.x) ||
        !tl_json_int(r->json, node, "y", INT32_MIN, INT32_MAX, &chunk.y))
        return false;
    if (!tl_map_check_size(r->ctx, tl_json_place(r->json, node), chunk.width, chunk.height, 1))
        return false;
    if (!r->infinite && (chunk.x < 0 || chunk.y < 0 || chunk.x + chunk.width > s->width ||
                         chunk.y + chunk.height > s->height))
        return tl_fail(r->ctx, tl_json_place(r->json, node),
                       "layer \"%s\" reaches beyond the map's %lldx%lld cells; correct its size",
                       tl_json_text(layer, "name", ""), (long long)s->width, (long long)s->height);
    uint64_t cells = (uint64_t)(chunk.width * chunk.height);
    s->stored_cells += cells;
    return tl_gids_open(&r->map_file.tree, layer, node, cells, &chunk.gids) &&
           tl_buffer_add(r->ctx, &s->chunks, &chunk, sizeof chunk);
}

static bool has_cells(const tl_tiled_tree *tree, const cJSON *layer)
{
    size_t size = 0;
    unsigned line = 0;
    const char *text = tl_tiled_cell_text(tree, layer, &size, &line);
    return text ? strspn(text, " \t\r\n") < size : tl_json_get(layer, "data") != NULL;
}

static bool add_tile_layer(survey *s, const tl_tiled_layer *found)
{
    tl_tiled_reader *r = s->r;
    const cJSON *node = found->node;
    tl_place place = tl_json_place(r->json, node);
    const char *name = tl_json_text(node, "name", "");
    bool blocked = tl_tiled_marked(node, TL_TILED_BLOCKED);
    if (!blocked && s->layer_count == TL_MAX_LAYERS)
        return tl_read_loss(r->reading, place, "layer \"%s\" is beyond the %d that a map can have",
                            name, TL_MAX_LAYERS);
    if ((found->offset_x != 0 || found->offset_y != 0) &&
        !tl_read_loss(r->reading, place, "layer \"%s\" cannot keep its offset of %g,%g pixels",
                      name, found->offset_x, found->offset_y))
        return false;
    tile_layer layer = {node, blocked ? TL_TILED_BLOCKED_INDEX : s->layer_count++,
                        TL_ITEMS(s->chunks, tl_tiled_chunk)};
    const cJSON *chunk = tl_tiled_first(node, "chunks");
    bool whole = !r->infinite || (!chunk && has_cells(&r->map_file.tree, node));
    if (whole && !add_chunk(s, node, node))
        return false;
    for (; !whole && chunk; chunk = chunk->next)
        if (!add_chunk(s, node, chunk))
            return false;
    layer.chunk_count = TL_ITEMS(s->chunks, tl_tiled_chunk) - layer.first_chunk;
    return tl_buffer_add(r->ctx, &s->tile_layers, &layer, sizeof layer);
}

static bool find_layers(survey *s, const tl_tiled_layer *group)
{
    tl_tiled_reader *r = s->r;
    for (const cJSON *node = tl_tiled_first(group->node, "layers"); node; node = node->next) {
        if (tl_tiled_marked(node, TL_TILED_TRANSITIONS) || tl_tiled_marked(node, TL_TILED_BACKDROP))
            continue;
        tl_tiled_layer layer = {node};
        if (!tl_json_number(r->json, node, "offsetx", &layer.offset_x) ||
            !tl_json_number(r->json, node, "offsety", &layer.offset_y))
            return false;
        layer.offset_x += group->offset_x;
        layer.offset_y += group->offset_y;
        const char *type = tl_json_text(node, "type", "layer without a type");
        bool ok = false;
        if (!strcmp(type, "group"))
            ok = find_layers(s, &layer);
        else if (!strcmp(type, "tilelayer"))
            ok = add_tile_layer(s, &layer);
        else if (!strcmp(type, "objectgroup"))
            ok = tl_buffer_add(r->ctx, &s->object_layers, &layer, sizeof layer);
        else
            ok = tl_read_loss(r->reading, tl_json_place(r->json, node),
                              "the %s \"%s\" cannot be kept", type, tl_json_text(node, "name", ""));
        if (!ok)
            return false;
    }
    return true;
}

static void take_bounds_from_chunks(survey *s)
{
    tl_tiled_reader *r = s->r;
    const tl_tiled_chunk *chunks = s->chunks.data;
    int64_t right = INT64_MIN;
    int64_t bottom = INT64_MIN;
    r->left = r->top = INT64_MAX;
    for (size_t i = 0; i < s->chunks.size / sizeof *chunks; i++) {
        r->left = TL_MIN(r->left, chunks[i].x);
        r->top = TL_MIN(r->top, chunks[i].y);
        right = TL_MAX(right, chunks[i].x + chunks[i].width);
        bottom = TL_MAX(bottom, chunks[i].y + chunks[i].height);
    }
    s->width = right - r->left;
    s->height = bottom - r->top;
}

static bool start_map(survey *s)
{
    tl_tiled_reader *r = s->r;
    tl_place place = tl_json_place(r->json, r->json->root);
    int64_t layers = TL_MAX(s->layer_count, 1);
    if (r->infinite && s->chunks.size >= sizeof(tl_tiled_chunk))
        take_bounds_from_chunks(s);
    if (!tl_map_check_size(r->ctx, place, s->width, s->height, layers))
        return false;
    if ((uint64_t)(s->width * s->height * layers) >
        FREE_CELLS + s->stored_cells * CELLS_PER_STORED_CELL)
        return tl_fail(r->ctx, place,
                       "the map spans %lldx%lld cells but holds hardly any; remove stray tiles, "
                       "or correct its size",
                       (long long)s->width, (long long)s->height);
    tl_map *map = r->reading->map = tl_map_new(r->ctx, r->json->name, s->width, s->height, layers);
    if (map && !r->ours && TL_MAX(r->tile_width, r->tile_height) <= TL_MAX_TILE_SIDE) {
        map->tile_width = (uint32_t)r->tile_width;
        map->tile_height = (uint32_t)r->tile_height;
    }
    return map != NULL;
}

static bool read_layers(survey *s)
{
    tl_tiled_reader *r = s->r;
    const tile_layer *layers = s->tile_layers.data;
    for (size_t i = 0; i < s->tile_layers.size / sizeof *layers; i++) {
        const tile_layer *layer = &layers[i];
        const char *name = tl_json_text(layer->node, "name", "");
        bool unnamed = layer->index == TL_TILED_BLOCKED_INDEX ||
                       (tl_tiled_stand_in_name(name, layer->index) &&
                        !tl_tiled_marked(layer->node, TL_TILED_NAMED));
        if ((!unnamed && !tl_map_name_layer(r->ctx, r->reading->map, layer->index, name)) ||
            (layer->chunk_count &&
             !tl_tiled_read_cells(r, (tl_tiled_chunk *)s->chunks.data + layer->first_chunk,
                                  layer->chunk_count, layer->index)))
            return false;
    }
    const tl_tiled_layer *groups = s->object_layers.data;
    for (size_t i = 0; i < s->object_layers.size / sizeof *groups; i++)
        if (!tl_tiled_read_objects(r, &groups[i]))
            return false;
    return true;
}

static bool read_header(survey *s)
{
    tl_tiled_reader *r = s->r;
    const cJSON *root = r->json->root;
    tl_place place = tl_json_place(r->json, root);
    const char *orientation = tl_json_text(root, "orientation", "orthogonal");
    r->ours = tl_tiled_marked(root, NULL);
    r->infinite = tl_json_flag(root, "infinite");
    return tl_json_need_int(r->json, root, "width", 0, INT32_MAX, &s->width) &&
           tl_json_need_int(r->json, root, "height", 0, INT32_MAX, &s->height) &&
           (r->infinite || tl_map_check_size(r->ctx, place, s->width, s->height, 1)) &&
           tl_json_need_int(r->json, root, "tilewidth", 1, TL_MAX_SIDE, &r->tile_width) &&
           tl_json_need_int(r->json, root, "tileheight", 1, TL_MAX_SIDE, &r->tile_height) &&
           (!strcmp(orientation, "orthogonal") ||
            tl_read_loss(r->reading, place, "the map is %s, and can only be read as orthogonal",
                         orientation));
}

bool tl_tiled_read(tl_reading *reading)
{
    tl_tiled_reader r = {reading->ctx, reading, {.path = reading->input->path}};
    r.json = &r.map_file.tree.json;
    survey s = {&r};
    bool ok = tl_tiled_parse(r.ctx, reading->input, "map", &r.map_file.tree) && read_header(&s) &&
              tl_tiled_read_tilesets(&r) && find_layers(&s, &(tl_tiled_layer){r.json->root}) &&
              start_map(&s) && read_layers(&s);
    tl_buffer_free(&s.tile_layers);
    tl_buffer_free(&s.object_layers);
    tl_buffer_free(&s.chunks);
    tl_tiled_close_files(&r);
    return ok;
}

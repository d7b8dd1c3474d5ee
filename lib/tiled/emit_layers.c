/* A map's strata as Tiled's layers. */
#include "tiled/emit_parts.h"

enum { USUAL_CHUNK = 16, LARGEST_CHUNK = 1024, DEEPEST_GROUP = 40 };

const char *const tl_cell_encodings[] = {"csv", "xml", "base64", "zlib", "gzip", "zstd", NULL};

static bool lacks_tile(const tl_map *map, const tl_layer *layer, uint32_t value)
{
    tl_content content = tl_layer_content(layer, value);
    return content.code && !tl_map_art(map, content.tile);
}

/* A palette may have such codes without using them. */
static void check_codes(tl_emitter *w, const tl_stratum *stratum)
{
    const tl_map *map = w->map;
    const tl_layer *layer = &map->layers[stratum->layer];
    TL_OWNED(tl_buffer) used = {0};
    bool found =
        !layer->palette && tl_count_set(layer->cells, tl_map_area(map) * layer->cell_bytes);
    for (uint32_t value = 0; layer->palette && value < layer->palette_size && !found; value++) {
        if (w->b.failed || !lacks_tile(map, layer, value))
            continue;
        w->b.failed = !used.size &&
                      !tl_map_find_values(w->b.ctx, map, stratum->layer, tl_map_bounds(map), &used);
        found = !w->b.failed && TL_ITEM(used, bool, value);
    }
    size_t cell = 0;
    while (found && !lacks_tile(map, layer, tl_layer_value(layer, cell)))
        cell++;
    if (found)
        TL_EMIT_LOSS(w, "layer \"%s\", cell %zu,%zu: code %u is no tile of the map's own art",
                     stratum->name, cell % map->width, cell / map->width,
                     tl_layer_content(layer, tl_layer_value(layer, cell)).code);
}

static const uint32_t *find_gids(tl_emitter *w, const tl_layer *layer)
{
    uint32_t *gids = layer->palette ? tl_emit_alloc(w, layer->palette_size, sizeof *gids) : NULL;
    for (uint32_t value = 0; gids && value < layer->palette_size; value++)
        gids[value] = tl_emit_gid(w, layer->palette[value].tile);
    return gids;
}

/* Tiled takes 0 for 1. Where there is no text of Tiled's to keep, speed counts. */
static int choose_level(const tl_emitter *w)
{
    const cJSON *level = tl_json_get(w->root, "compressionlevel");
    if (cJSON_IsNumber(level) && level->valueint >= 0)
        return TL_MAX(level->valueint, 1);
    return w->map == w->writing->map ? -1 : 1;
}

static tl_cell_encoding choose_encoding(const tl_emitter *w, const tl_stratum *stratum)
{
    const tl_write_options *options = w->writing->options;
    const char *own =
        stratum->compression && *stratum->compression ? stratum->compression : stratum->encoding;
    int found = tl_find_word(options->encoding ? options->encoding
                             : own             ? own
                                               : "",
                             tl_cell_encodings);
    bool unfit = w->b.form == TL_IN_JSON && found == TL_AS_ELEMENTS;
    return found < 0 || unfit ? TL_AS_CSV : (tl_cell_encoding)found;
}

static void add_cells(tl_emitter *w, cJSON *node, const tl_tiled_cells *cells)
{
    tl_tiled_cells *copy = tl_emit_alloc(w, 1, sizeof *copy);
    cJSON *data = copy ? tl_node_add(&w->b, node, "data", cJSON_Raw) : NULL;
    if (data)
        data->valuestring = memcpy(copy, cells, sizeof *copy);
    const tl_box box = cells->box;
    if (data && cells->encoding >= TL_AS_ZLIB &&
        (box.right - box.left) * (box.bottom - box.top) >= 1 << 14)
        w->b.failed |= !tl_buffer_add(w->b.ctx, &w->large_cells, &copy, sizeof(tl_tiled_cells *));
}

static void add_box(tl_emitter *w, cJSON *node, const char *x, const char *y, tl_box box)
{
    tl_node_number(&w->b, node, x, (double)box.left);
    tl_node_number(&w->b, node, y, (double)box.top);
    tl_node_number(&w->b, node, "width", (double)(box.right - box.left));
    tl_node_number(&w->b, node, "height", (double)(box.bottom - box.top));
}

static int64_t chunk_side(const tl_emitter *w, const char *key)
{
    const cJSON *size = tl_json_get(tl_json_get(w->root, "editorsettings"), "chunksize");
    double side = cJSON_GetNumberValue(tl_json_get(size, key));
    return side >= 1 && side <= LARGEST_CHUNK ? (int64_t)side : USUAL_CHUNK;
}

static bool has_tiles(const tl_tiled_cells *cells)
{
    uint32_t row[LARGEST_CHUNK];
    size_t size = (size_t)(cells->box.right - cells->box.left) * sizeof *row;
    bool any = false;
    for (int64_t y = cells->box.top; !any && y < cells->box.bottom; y++) {
        tl_tiled_row(cells, y, row);
        any = tl_count_set((const uint8_t *)row, size) > 0;
    }
    return any;
}

/* Like Tiled, writes those that have a tile. */
static void add_chunks(tl_emitter *w, cJSON *node, tl_tiled_cells cells)
{
    const tl_grid *grid = &w->map->grid;
    tl_box all = tl_box_moved(cells.box, grid->origin_x, grid->origin_y);
    tl_box used = {0};
    int64_t width = chunk_side(w, "width");
    int64_t height = chunk_side(w, "height");
    cJSON *list = tl_node_add(&w->b, node, "chunks", cJSON_Array);
    for (int64_t y = tl_floor_div(all.top, height) * height; y < all.bottom; y += height) {
        for (int64_t x = tl_floor_div(all.left, width) * width; x < all.right; x += width) {
            tl_box box = {x, y, x + width, y + height};
            cells.box = tl_box_moved(box, -all.left, -all.top);
            if (!has_tiles(&cells))
                continue;
            cJSON *chunk = tl_node_append(&w->b, list, NULL, cJSON_Object);
            add_box(w, chunk, "x", "y", box);
            add_cells(w, chunk, &cells);
            used = tl_box_around(used, box);
        }
    }
    if (w->form == TL_AS_TMJ)
        add_box(w, node, "startx", "starty", used);
}

void tl_emit_size(tl_emitter *w, cJSON *node)
{
    const tl_map *map = w->map;
    bool stated = map->grid.infinite && map->grid.stated_width;
    tl_node_number(&w->b, node, "width", stated ? map->grid.stated_width : map->width);
    tl_node_number(&w->b, node, "height", stated ? map->grid.stated_height : map->height);
}

static void add_tile_layer(tl_emitter *w, cJSON *node, const tl_stratum *stratum)
{
    tl_node_builder *b = &w->b;
    const tl_map *map = w->map;
    tl_tiled_cells cells = {map,
                            stratum->layer,
                            find_gids(w, &map->layers[stratum->layer]),
                            {0, 0, map->width, map->height},
                            choose_encoding(w, stratum),
                            choose_level(w),
                            w->form,
                            TL_ROWS_ON_LINES};
    if (w->form != TL_AS_TMX && w->writing->options->compact)
        cells.layout = TL_ROWS_TIGHT;
    else if (w->form == TL_AS_TMJ && map == w->writing->map)
        cells.layout = TL_ROWS_SPACED;
    check_codes(w, stratum);
    tl_node_take(node, "encoding");
    tl_node_take(node, "compression");
    if (cells.encoding >= TL_AS_BASE64 || (cells.encoding == TL_AS_CSV && b->form == TL_IN_XML))
        tl_node_text(b, node, "encoding", tl_cell_encodings[TL_MIN(cells.encoding, TL_AS_BASE64)]);
    if (cells.encoding >= (b->form == TL_IN_XML ? TL_AS_ZLIB : TL_AS_BASE64))
        tl_node_text(b, node, "compression",
                     cells.encoding == TL_AS_BASE64 ? "" : tl_cell_encodings[cells.encoding]);
    tl_emit_size(w, node);
    if (map->grid.infinite)
        add_chunks(w, node, cells);
    else
        add_cells(w, node, &cells);
}

static cJSON *add_layer(tl_emitter *w, cJSON *list, const tl_stratum *stratum)
{
    const tl_key *keys = tl_layer_keys[stratum->kind];
    cJSON *node = tl_emit_record(w, list, keys, &tl_stratum_record, stratum, stratum->extras);
    tl_node_text(&w->b, node, "type", tl_stratum_kind_names[stratum->kind]);
    tl_emit_id(w, node, stratum->id, stratum->line, &w->next_layer);
    tl_emit_pair(w, node, "offsetx", "offsety", false);
    if (stratum->kind == TL_TILE_LAYER)
        add_tile_layer(w, node, stratum);
    else if (stratum->kind != TL_IMAGE_LAYER)
        tl_node_add(&w->b, node, stratum->kind == TL_GROUP ? "layers" : "objects", cJSON_Array);
    else if (w->b.form == TL_IN_JSON && !tl_json_get(node, "image"))
        tl_node_text(&w->b, node, "image", "");
    tl_build_properties(&w->b, node, stratum->properties);
    tl_build_usual(&w->b, node, keys);
    return node;
}

static void add_objects(tl_emitter *w, cJSON *const *layers, cJSON *top)
{
    const tl_map *map = w->map;
    cJSON *spare = NULL;
    for (const cJSON *layer = top->child; layer; layer = layer->next)
        if (!strcmp(tl_json_text(layer, "name", ""), "objects"))
            spare = tl_json_get(layer, "objects");
    for (const tl_object *o = map->objects; o && o < map->objects + map->object_count; o++) {
        const tl_shape *shape = o->shape;
        cJSON *list = shape && shape->stratum < map->stratum_count
                          ? tl_json_get(layers[shape->stratum], "objects")
                          : NULL;
        if (!cJSON_IsArray(list) && !cJSON_IsArray(spare)) {
            tl_stratum stratum = tl_usual_stratum(TL_OBJECT_LAYER);
            stratum.name = "objects";
            spare = tl_json_get(add_layer(w, top, &stratum), "objects");
        }
        if (shape)
            tl_emit_id(w, tl_emit_object(w, cJSON_IsArray(list) ? list : spare, o), shape->id,
                       o->line, &w->next_object);
        else
            tl_emit_bare_object(w, spare, o);
    }
}

void tl_emit_layers(tl_emitter *w)
{
    const tl_map *map = w->map;
    cJSON **nodes = tl_emit_alloc(w, map->stratum_count, sizeof(void *));
    cJSON *lists[DEEPEST_GROUP + 2] = {tl_node_add(&w->b, w->root, "layers", cJSON_Array)};
    bool listed[TL_MAX_MAP_LAYERS] = {0};
    uint32_t depth = 0;
    for (size_t i = 0; nodes && i < map->stratum_count && !w->b.failed; i++) {
        const tl_stratum *stratum = &map->strata[i];
        if ((depth = TL_MIN(depth, stratum->depth)) > DEEPEST_GROUP)
            w->b.failed =
                !tl_fail(w->b.ctx, tl_at(map->source, stratum->line),
                         "groups are nested more than %d deep; ungroup some", DEEPEST_GROUP);
        nodes[i] = add_layer(w, lists[depth], stratum);
        if (stratum->kind == TL_TILE_LAYER)
            listed[stratum->layer] = true;
        if (stratum->kind == TL_GROUP && !w->b.failed)
            lists[++depth] = tl_json_get(nodes[i], "layers");
    }
    /* A map without tile layers still has a ground, which is empty unless it was edited. */
    for (unsigned i = 0; i < map->layer_count; i++) {
        const tl_layer *layer = &map->layers[i];
        tl_stratum stratum = tl_usual_stratum(TL_TILE_LAYER);
        stratum.layer = i;
        stratum.name = layer->name;
        if (!listed[i] && tl_count_set(layer->cells, tl_map_area(map) * layer->cell_bytes))
            add_layer(w, lists[0], &stratum);
    }
    if (nodes && !w->b.failed)
        add_objects(w, nodes, lists[0]);
}

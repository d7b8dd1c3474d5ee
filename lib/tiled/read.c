/* Reading a Tiled map: its size first, from the layers' data, and then the layers. */
#include "tiled/read.h"
#include "base/guard.h"
#include "map/copy.h"
#include <tileloom/search.h>

/* Cells that no data stands for, as between chunks, are allowed only in proportion. */
enum { FREE_CELLS = 1 << 26, CELLS_PER_STORED_CELL = 64 };

typedef struct {
    const cJSON *node;
    tl_stratum_kind kind;
    uint32_t depth;
    unsigned index; /* of a tile layer; or TL_TILED_BLOCKED_INDEX */
    size_t first_chunk, chunk_count;
} found_layer;

typedef struct {
    tl_tiled_reader *r;
    const tl_json *json;
    int64_t width, height, tile_width, tile_height;
    tl_grid grid;
    tl_properties extras;
    bool exported; /* by us, and to be read as the map that it was made from */
    unsigned layer_count;
    tl_buffer layers, chunks;
    uint64_t stored_cells;
} survey;

/* True if the node has our mark: with this value, or with any for NULL. */
static bool is_marked(const cJSON *node, const char *mark)
{
    const cJSON *list = tl_json_get(node, "properties");
    const char *value = tl_json_text(list, TL_MARK, NULL); /* before Tiled 1.2 */
    for (const cJSON *item = list ? list->child : NULL; item && !value; item = item->next)
        if (!strcmp(tl_json_text(item, "name", ""), TL_MARK))
            value = tl_json_text(item, "value", NULL);
    return value && (!mark || !strcmp(value, mark));
}

static bool add_chunk(survey *s, const cJSON *layer, const cJSON *node)
{
    tl_context *ctx = s->r->ctx;
    tl_tiled_chunk chunk = {.width = s->width, .height = s->height};
    if (!tl_json_int(s->json, node, "width", 1, TL_MAX_SIDE, &chunk.width) ||
        !tl_json_int(s->json, node, "height", 1, TL_MAX_SIDE, &chunk.height) ||
        !tl_json_int(s->json, node, "x", INT32_MIN, INT32_MAX, &chunk.x) ||
        !tl_json_int(s->json, node, "y", INT32_MIN, INT32_MAX, &chunk.y))
        return false;
    if (!tl_map_check_size(ctx, tl_json_place(s->json, node), chunk.width, chunk.height, 1))
        return false;
    if (!s->grid.infinite && (chunk.x < 0 || chunk.y < 0 || chunk.x + chunk.width > s->width ||
                              chunk.y + chunk.height > s->height))
        return tl_fail(ctx, tl_json_place(s->json, node),
                       "layer \"%s\" reaches beyond the map's %lldx%lld cells; correct its size",
                       tl_json_text(layer, "name", ""), (long long)s->width, (long long)s->height);
    uint64_t cells = (uint64_t)(chunk.width * chunk.height);
    s->stored_cells += cells;
    return tl_gids_open(&s->r->file.tree, layer, node, cells, &chunk.gids) &&
           tl_buffer_add(ctx, &s->chunks, &chunk, sizeof chunk);
}

static bool has_cells(const tl_tiled_tree *tree, const cJSON *layer)
{
    size_t size = 0;
    unsigned line = 0;
    const char *text = tl_tiled_cell_text(tree, layer, &size, &line);
    return text ? strspn(text, " \t\r\n") < size : tl_json_get(layer, "data") != NULL;
}

static bool find_chunks(survey *s, found_layer *layer)
{
    const cJSON *node = layer->node;
    bool blocked = s->exported && is_marked(node, TL_MARKED_BLOCKED);
    layer->index = blocked ? TL_TILED_BLOCKED_INDEX : s->layer_count++;
    layer->first_chunk = TL_ITEMS(s->chunks, tl_tiled_chunk);
    const cJSON *chunk = tl_tiled_first(node, "chunks");
    bool whole = !s->grid.infinite || (!chunk && has_cells(&s->r->file.tree, node));
    if (whole && !add_chunk(s, node, node))
        return false;
    for (; !whole && chunk; chunk = chunk->next)
        if (!add_chunk(s, node, chunk))
            return false;
    layer->chunk_count = TL_ITEMS(s->chunks, tl_tiled_chunk) - layer->first_chunk;
    return true;
}

/* It is left out of the map, but the file still names it. */
static bool guard_backdrop(const tl_tiled_file *file, const cJSON *layer)
{
    const char *path =
        tl_path_beside(file->ctx, file->pool, file->path, tl_json_text(layer, "image", ""));
    return path && tl_guard_name(file->ctx, path, true);
}

static bool find_layers(survey *s, const cJSON *group, uint32_t depth)
{
    for (const cJSON *node = tl_tiled_first(group, "layers"); node; node = node->next) {
        const bool backdrop = s->exported && is_marked(node, TL_MARKED_BACKDROP);
        if (backdrop && !guard_backdrop(&s->r->file, node))
            return false;
        if (backdrop || (s->exported && (is_marked(node, TL_MARKED_TRANSITIONS) ||
                                         is_marked(node, TL_MARKED_RIMS))))
            continue;
        const char *type = tl_json_text(node, "type", "");
        int kind = tl_find_word(type, tl_stratum_kind_names);
        if (kind < 0 || kind == TL_STAMP_LAYER)
            return tl_fail(s->r->ctx, tl_json_place(s->json, node),
                           "layer \"%s\" has the type \"%s\", which is not Tiled's; give "
                           "tilelayer, objectgroup, imagelayer or group",
                           tl_json_text(node, "name", ""), type);
        found_layer layer = {node, (tl_stratum_kind)kind, depth};
        if ((kind == TL_TILE_LAYER && !find_chunks(s, &layer)) ||
            !tl_buffer_add(s->r->ctx, &s->layers, &layer, sizeof layer) ||
            (kind == TL_GROUP && !find_layers(s, node, depth + 1)))
            return false;
    }
    return true;
}

static void take_bounds_from_chunks(survey *s)
{
    const tl_tiled_chunk *chunks = s->chunks.data;
    tl_box all = {0};
    for (size_t i = 0; i < TL_ITEMS(s->chunks, tl_tiled_chunk); i++)
        all = tl_box_around(all, (tl_box){chunks[i].x, chunks[i].y, chunks[i].x + chunks[i].width,
                                          chunks[i].y + chunks[i].height});
    s->grid.stated_width = (uint32_t)s->width;
    s->grid.stated_height = (uint32_t)s->height;
    s->grid.origin_x = (int32_t)all.left;
    s->grid.origin_y = (int32_t)all.top;
    s->width = s->chunks.size ? all.right - all.left : TL_MAX(s->width, 1);
    s->height = s->chunks.size ? all.bottom - all.top : TL_MAX(s->height, 1);
}

static bool start_map(survey *s)
{
    tl_tiled_reader *r = s->r;
    tl_place place = tl_json_place(s->json, s->json->root);
    int64_t layers = TL_MAX(s->layer_count, 1);
    if (s->grid.infinite)
        take_bounds_from_chunks(s);
    if (!tl_map_check_size(r->ctx, place, s->width, s->height, layers))
        return false;
    if ((uint64_t)(s->width * s->height * layers) >
        FREE_CELLS + s->stored_cells * CELLS_PER_STORED_CELL)
        return tl_fail(r->ctx, place,
                       "the map spans %lldx%lld cells but holds hardly any; remove stray tiles, "
                       "or correct its size",
                       (long long)s->width, (long long)s->height);
    tl_map *map = tl_map_without_strata(r->ctx, s->json->name, s->width, s->height, layers);
    if (!(r->map = r->reading->map = map))
        return false;
    map->grid = s->grid;
    map->extras = s->extras;
    map->tile_width = (uint32_t)s->tile_width;
    map->tile_height = (uint32_t)s->tile_height;
    map->exported = s->exported;
    map->own_art = !s->exported;
    tl_keeper keeper = {r->ctx, &map->store->pool, place};
    return tl_map_use_shelf(r->ctx, map, r->reading->options->shelf) &&
           tl_tiled_find_project(r->ctx, map->store->shelf, r->file.path, r->reading->options,
                                 &r->file.project) &&
           tl_tiled_read_classed(&r->file, s->json->root, TL_CLASS_OF_MAP, &map->properties) &&
           tl_keep_record(&keeper, &tl_map_record, map);
}

static bool read_arts(tl_tiled_reader *r)
{
    uint32_t art = 0;
    for (const cJSON *node = tl_tiled_first(r->file.tree.json.root, "tilesets"); node;
         node = node->next)
        if (!tl_tiled_read_art(r, &r->file, node, &art))
            return false;
    r->listed_arts = art;
    return true;
}

static bool read_layer(survey *s, const found_layer *layer)
{
    tl_tiled_reader *r = s->r;
    tl_tiled_chunk *chunks =
        layer->chunk_count ? &TL_ITEM(s->chunks, tl_tiled_chunk, layer->first_chunk) : NULL;
    if (layer->index == TL_TILED_BLOCKED_INDEX)
        return tl_tiled_read_cells(r, chunks, layer->chunk_count, layer->index);
    tl_stratum stratum = tl_usual_stratum(layer->kind);
    stratum.depth = layer->depth;
    stratum.layer = layer->index;
    stratum.line = tl_json_place(s->json, layer->node).line;
    /* Before there were offsets, an image layer had its place in x and y. */
    if (layer->kind == TL_IMAGE_LAYER && !tl_json_get(layer->node, "offsetx") &&
        (!tl_json_number(s->json, layer->node, "x", &stratum.offset_x) ||
         !tl_json_number(s->json, layer->node, "y", &stratum.offset_y)))
        return false;
    if (!tl_tiled_read_record(&r->file, layer->node, &tl_stratum_record, &stratum,
                              tl_layer_keys[layer->kind], &stratum.extras) ||
        !tl_tiled_read_classed(&r->file, layer->node, TL_CLASS_OF_LAYER, &stratum.properties))
        return false;
    if (strchr("0123456789abcdefABCDEF", *tl_json_text(layer->node, "tintcolor", "")))
        stratum.tint = tl_usual_stratum(layer->kind).tint; /* Tiled takes none without a '#' */
    if (!strcmp(stratum.blend, "normal"))
        stratum.blend = "";
    if (layer->kind == TL_TILE_LAYER && !*stratum.encoding)
        stratum.encoding = r->file.tree.xml ? "xml" : "csv";
    if (!tl_map_add_stratum(r->ctx, r->map, &stratum))
        return false;
    if (layer->kind != TL_TILE_LAYER)
        return layer->kind != TL_OBJECT_LAYER || tl_tiled_read_objects(r, layer->node);
    if (!tl_is_stand_in_name(stratum.name, layer->index) ||
        tl_has_mark(stratum.properties, TL_MARKED_NAMED))
        r->map->layers[layer->index].name = r->map->strata[r->map->stratum_count - 1].name;
    return tl_tiled_read_cells(r, chunks, layer->chunk_count, layer->index);
}

static bool read_header(survey *s)
{
    tl_tiled_reader *r = s->r;
    const cJSON *root = s->json->root;
    const tl_read_options *options = r->reading->options;
    tl_art_source found = {TL_TILESET_FILE};
    s->exported = is_marked(root, NULL) && !options->as_drawn;
    if (s->exported && options->drawn_unless_tileset &&
        !tl_find_tileset(r->ctx, r->file.path, NULL, &found))
        return false;
    s->exported &= found.origin != TL_NO_ART;
    return tl_tiled_read_record(&r->file, root, &tl_grid_record, &s->grid, tl_map_keys,
                                &s->extras) &&
           tl_json_need_int(s->json, root, "width", 0, INT32_MAX, &s->width) &&
           tl_json_need_int(s->json, root, "height", 0, INT32_MAX, &s->height) &&
           (s->grid.infinite ||
            tl_map_check_size(r->ctx, tl_json_place(s->json, root), s->width, s->height, 1)) &&
           tl_json_need_int(s->json, root, "tilewidth", 1, TL_MAX_SIDE, &s->tile_width) &&
           tl_json_need_int(s->json, root, "tileheight", 1, TL_MAX_SIDE, &s->tile_height) &&
           (s->grid.hex_side <= TL_MAX_SIDE ||
            tl_fail(r->ctx, tl_json_place(s->json, root),
                    "\"hexsidelength\" is past the limit of %d; shorten it", TL_MAX_SIDE));
}

/* A map whose tilesets name no picture at all is only its codes, and needs a tileset of ours. */
static bool only_codes(const tl_map *map)
{
    for (size_t i = 0; i < map->art_count; i++) {
        const tl_art *art = &map->arts[i];
        bool pictured = *art->sheet.path;
        for (size_t k = 0; k < art->tile_entry_count; k++)
            pictured |= *art->tiles[k].picture.path != '\0';
        if (pictured)
            return false;
    }
    bool any = false;
    for (unsigned layer = 0; layer < map->layer_count; layer++)
        any |= map->layers[layer].palette != NULL;
    return any;
}

bool tl_tiled_read(tl_reading *reading)
{
    tl_tiled_reader r = {reading->ctx,
                         reading,
                         {reading->ctx, &reading->pool, reading->input->path},
                         .template_paths.key_size = 2 * sizeof(uint64_t)};
    survey s = {&r, &r.file.tree.json};
    bool ok = tl_tiled_parse(r.ctx, reading->input, "map", &r.file.tree) && read_header(&s) &&
              find_layers(&s, s.json->root, 0) && start_map(&s) && read_arts(&r);
    for (size_t i = 0; ok && i < TL_ITEMS(s.layers, found_layer); i++)
        ok = read_layer(&s, &TL_ITEM(s.layers, found_layer, i));
    if (ok)
        r.map->own_art &= reading->options->as_drawn || !only_codes(r.map);
    TL_FREE_BUFFERS(&s.layers, &s.chunks, &r.templates);
    tl_intern_free(&r.template_paths);
    tl_tiled_close(&r.file);
    return ok;
}

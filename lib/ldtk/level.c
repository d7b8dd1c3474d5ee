/* One LDtk level: its size, and its layers. IntGrids become the map's layers, on the largest grid
 * that divides all of theirs. */
#include "ldtk/level.h"
#include "map/copy.h"

enum { USUAL_CELL = 16, FREE_CELLS = 1 << 24, CELLS_PER_FILE_BYTE = 64 };

const cJSON *tl_ldtk_definition(const tl_ldtk_level *level, const char *list, const cJSON *node,
                                const char *key)
{
    double uid = cJSON_GetNumberValue(tl_json_get(node, key));
    const cJSON *found = tl_ldtk_first(level->defs, list);
    while (found && cJSON_GetNumberValue(tl_json_get(found, "uid")) != uid)
        found = found->next;
    return found;
}

bool tl_ldtk_too_old(const tl_json *json, const cJSON *node)
{
    return tl_fail(json->ctx, tl_json_place(json, node),
                   "this was saved by an LDtk before 0.8, and is too old to read; open the project "
                   "in a current LDtk, and save it");
}

bool tl_ldtk_read_grid(const tl_ldtk_level *level, const cJSON *layer, tl_ldtk_grid *grid)
{
    const tl_json *json = &level->json;
    *grid = (tl_ldtk_grid){0};
    return tl_json_need_int(json, layer, "__cWid", 1, TL_MAX_SIDE, &grid->width) &&
           tl_json_need_int(json, layer, "__cHei", 1, TL_MAX_SIDE, &grid->height) &&
           tl_json_need_int(json, layer, "__gridSize", 1, TL_MAX_SIDE, &grid->cell) &&
           tl_json_int(json, layer, "__pxTotalOffsetX", INT32_MIN, INT32_MAX, &grid->left) &&
           tl_json_int(json, layer, "__pxTotalOffsetY", INT32_MIN, INT32_MAX, &grid->top);
}

static bool is_int_grid(const cJSON *layer)
{
    return tl_ldtk_is(layer, "IntGrid");
}

/* LDtk lists the topmost layer first. */
static const cJSON *next_up(const cJSON *level, const cJSON *layer)
{
    const cJSON *top = tl_ldtk_first(level, "layerInstances");
    return !top || layer == top ? NULL : layer ? layer->prev : top->prev;
}

/* Sets the ground's grid, and counts the IntGrids. */
static bool find_ground(tl_ldtk_level *level, const cJSON *node, int64_t *count)
{
    tl_ldtk_grid *ground = &level->ground;
    *ground = (tl_ldtk_grid){.cell = USUAL_CELL};
    for (const cJSON *layer = NULL; (layer = next_up(node, layer));) {
        tl_ldtk_grid g;
        if (!is_int_grid(layer) && (*count || ground->width))
            continue;
        if (!tl_ldtk_read_grid(level, layer, &g))
            return false;
        if (!*count)
            *ground = g;
        int64_t cell = (int64_t)tl_common_divisor((uint64_t)ground->cell, (uint64_t)g.cell);
        int64_t finer = ground->cell / cell;
        *ground = (tl_ldtk_grid){ground->width * finer, ground->height * finer, cell, ground->left,
                                 ground->top};
        *count += is_int_grid(layer);
    }
    return true;
}

/* An IntGrid that starts before the level, as after a resize, has more cells than fit into it. */
static bool count_cells(const tl_ldtk_level *level, const cJSON *node, int64_t *width,
                        int64_t *height)
{
    int64_t cell = level->ground.cell;
    int64_t across = level->width;
    int64_t down = level->height;
    for (const cJSON *layer = NULL; (layer = next_up(node, layer));) {
        tl_ldtk_grid g;
        if (!is_int_grid(layer))
            continue;
        if (!tl_ldtk_read_grid(level, layer, &g))
            return false;
        across = TL_MAX(across, TL_MIN(g.width * g.cell, level->width - g.left));
        down = TL_MAX(down, TL_MIN(g.height * g.cell, level->height - g.top));
    }
    *width = (across + cell - 1) / cell;
    *height = (down + cell - 1) / cell;
    return true;
}

static bool start_map(tl_ldtk_level *level, const char *source, const cJSON *node)
{
    tl_place place = tl_json_place(&level->json, node);
    const tl_ldtk_grid *ground = &level->ground;
    int64_t count = 0;
    if (!find_ground(level, node, &count))
        return false;
    int64_t width = 0;
    int64_t height = 0;
    level->width = ground->width * ground->cell;
    level->height = ground->height * ground->cell;
    if (!tl_json_int(&level->json, node, "pxWid", 1, INT32_MAX, &level->width) ||
        !tl_json_int(&level->json, node, "pxHei", 1, INT32_MAX, &level->height) ||
        !count_cells(level, node, &width, &height))
        return false;
    count = TL_MAX(count, 1);
    if (!tl_map_check_size(level->ctx, place, width, height, count))
        return false;
    if (width * height * count >
        FREE_CELLS + (level->json.end - level->json.text) * CELLS_PER_FILE_BYTE)
        return tl_fail(level->ctx, place,
                       "the file is too short for %lldx%lld cells; correct the size, or restore "
                       "the file",
                       (long long)width, (long long)height);
    tl_map *map = level->map = tl_map_without_strata(level->ctx, source, width, height, count);
    if (!map)
        return false;
    map->tile_width = map->tile_height = (uint32_t)ground->cell;
    if (level->width != width * ground->cell || level->height != height * ground->cell) {
        map->grid.pixel_width = (uint32_t)level->width;
        map->grid.pixel_height = (uint32_t)level->height;
    }
    map->own_art = map->grid.cropped = true;
    (void)tl_color_parse(tl_json_text(node, "__bgColor", ""), &map->background);
    return true;
}

/* Stores one row of an IntGrid, each of whose cells covers `factor` of the map's each way. */
static bool store_row(tl_ldtk_level *level, unsigned layer, const tl_ldtk_grid *g, int64_t y,
                      const uint32_t *codes, uint32_t *values)
{
    tl_map *map = level->map;
    int64_t factor = g->cell / level->ground.cell;
    uint32_t count = (uint32_t)TL_MIN(g->width * factor, map->width);
    uint32_t code = 0;
    uint32_t value = 0;
    for (uint32_t x = 0; x < count; values[x++] = value) {
        if (codes[x / factor] == code)
            continue;
        code = codes[x / factor];
        tl_content content = {code, {code ? (uint32_t)map->art_count : 0, code}};
        if (!tl_map_value_for(level->ctx, map, layer, content, &value))
            return false;
    }
    for (int64_t row = y * factor; row < TL_MIN((y + 1) * factor, map->height); row++)
        tl_map_store_values(map, layer, 0, (uint32_t)row, count, values);
    return true;
}

static bool read_cells(tl_ldtk_level *level, const cJSON *node, const tl_ldtk_grid *g,
                       unsigned layer)
{
    if (tl_json_get(node, "intGrid") && !tl_json_get(node, "intGridCsv"))
        return tl_ldtk_too_old(&level->json, node);
    size_t width = (size_t)g->width;
    uint32_t *codes =
        tl_pool_alloc(level->ctx, &level->pool, width + level->map->width, sizeof *codes);
    tl_scanner s;
    if (!codes || !tl_json_scan(&level->json, node, "intGridCsv", &s) ||
        !tl_map_need_palette(level->ctx, level->map, layer))
        return false;
    tl_scan_char(&s, '[');
    size_t found = width;
    for (int64_t y = 0; y < g->height && found == width; y++)
        if (!tl_scan_numbers(&s, codes, width, &found) ||
            !store_row(level, layer, g, y, codes, codes + width))
            return false;
    return (found == width && tl_scan_char(&s, ']')) || tl_ldtk_wrong_count(&s, node, g);
}

static bool read_layer(tl_ldtk_level *level, const cJSON *node, tl_buffer *tiles, unsigned *layer)
{
    tl_ldtk_layer *own = &level->layers[level->layer_count++];
    bool entities = tl_ldtk_is(node, "Entities");
    tl_stratum stratum = tl_usual_stratum(is_int_grid(node) ? TL_TILE_LAYER
                                          : entities        ? TL_OBJECT_LAYER
                                                            : TL_STAMP_LAYER);
    tl_ldtk_grid g;
    if (!tl_ldtk_read_grid(level, node, &g) ||
        !tl_json_number(&level->json, node, "__opacity", &stratum.opacity))
        return false;
    stratum.name = tl_ldtk_name(node);
    stratum.id = (uint32_t)level->map->stratum_count + 1;
    stratum.line = level->lines ? tl_json_place(&level->json, node).line : 0;
    stratum.visible = !cJSON_IsFalse(tl_json_get(node, "visible"));
    stratum.offset_x = (double)g.left;
    stratum.offset_y = (double)g.top;
    stratum.layer = is_int_grid(node) ? (*layer)++ : 0;
    *own = (tl_ldtk_layer){node, tl_ldtk_definition(level, "layers", node, "layerDefUid"), g,
                           stratum.id, stratum.layer};
    if (!tl_map_add_stratum(level->ctx, level->map, &stratum) ||
        !tl_ldtk_read_tiles(level, own, tiles))
        return false;
    if (!is_int_grid(node))
        return !entities || tl_ldtk_read_entities(level, node, &g);
    own->values_art = (uint32_t)level->map->art_count + 1;
    return tl_map_name_layer(level->ctx, level->map, stratum.layer, stratum.name) &&
           tl_ldtk_read_values(level, node, tiles->size > 0) &&
           read_cells(level, node, &g, stratum.layer);
}

/* The levels beside it, and its depth, are properties too, but not the user's. */
static bool read_own_fields(tl_ldtk_level *level, const cJSON *node)
{
    tl_map *map = level->map;
    tl_keeper keeper = {level->ctx, &map->store->pool, tl_json_place(&level->json, node)};
    tl_property *fields = NULL;
    size_t count = 0;
    if (!tl_ldtk_read_fields(level, node, &fields, &count))
        return false;
    if (tl_ldtk_first(node, "__neighbours")) {
        if (!tl_json_property(level->ctx, &level->pool, "__neighbours",
                              tl_json_get(node, "__neighbours"), &fields[count]))
            return false;
        fields[count++].inherited = true;
    }
    const cJSON *depth = tl_json_get(node, "worldDepth");
    if (cJSON_IsNumber(depth) && depth->valuedouble != 0) {
        fields[count] = (tl_property){"__worldDepth", TL_NUMBER, NULL, depth->valuedouble};
        fields[count++].inherited = true;
    }
    map->properties = (tl_properties){fields, count};
    /* Before LDtk 1.0, a level has only a number. */
    const tl_hint number = tl_phrase("%.0f", cJSON_GetNumberValue(tl_json_get(node, "uid")));
    map->uid =
        tl_json_text(node, "iid", cJSON_IsNumber(tl_json_get(node, "uid")) ? number.text : "");
    return tl_keep_properties(&keeper, &map->properties) && tl_keep_text(&keeper, &map->uid);
}

bool tl_ldtk_read_level(tl_ldtk_level *level, const char *source, tl_shelf *shelf)
{
    const cJSON *node = level->node;
    TL_OWNED(tl_buffer) tiles = {0};
    unsigned count = 0;
    if (!start_map(level, source, node) || !tl_map_use_shelf(level->ctx, level->map, shelf) ||
        !read_own_fields(level, node) || !tl_ldtk_read_background(level, node) ||
        !(level->layers =
              tl_pool_alloc(level->ctx, &level->map->store->pool,
                            (size_t)cJSON_GetArraySize(tl_json_get(node, "layerInstances")),
                            sizeof *level->layers)))
        return false;
    for (const cJSON *layer = NULL; (layer = next_up(node, layer));)
        if (!read_layer(level, layer, &tiles, &count))
            return false;
    level->columns = level->map->width;
    level->rows = level->map->height;
    level->rest = tl_ldtk_rest_print(level->map);
    return true;
}

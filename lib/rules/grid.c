/* Giving a map a layer of bare codes. */
#include "map/map.h"
#include "map/resize.h"
#include <tileloom/automap.h>

static bool find_layer(tl_context *ctx, const tl_map *map, const char *name, unsigned *layer)
{
    for (const tl_stratum *s = map->strata; s < map->strata + map->stratum_count; s++) {
        *layer = s->layer;
        if (s->kind == TL_TILE_LAYER && (!name || !strcmp(s->name, name)))
            return true;
    }
    tl_set_error(ctx, TL_INVALID, tl_in(map->source), "there is no layer of cells%s%s%s; %s",
                 name ? " called \"" : "", name ? name : "", name ? "\"" : "",
                 name ? "choose one of these" : "add one");
    for (size_t i = 0; i < map->stratum_count; i++)
        if (map->strata[i].kind == TL_TILE_LAYER)
            tl_add_detail(ctx, "  %s", map->strata[i].name);
    return false;
}

/* Gives each value that the grid uses the layer's value for its code. */
static bool find_values(tl_context *ctx, tl_map *map, unsigned layer, const tl_map *grid,
                        const tl_buffer *used, uint32_t *values)
{
    for (uint32_t value = 0; value < used->size; value++) {
        tl_content content = {tl_layer_content(grid->layers, value).code};
        if (!TL_ITEM(*used, bool, value) || !content.code)
            continue;
        if (tl_traits_of(map).by_tile && !tl_find_own_tile(map, layer, &content))
            return tl_fail(ctx, tl_in(grid->source),
                           "layer \"%s\" of %s has no tile for the code %u; change the grid",
                           map->layers[layer].name, map->source, content.code);
        if (!tl_map_value_for(ctx, map, layer, content, &values[value]))
            return false;
    }
    return true;
}

bool tl_map_take_grid(tl_context *ctx, tl_map *map, const char *layer, const tl_map *grid)
{
    if (map->part_count || grid->part_count)
        return tl_bad_call(ctx, "%s is a world; choose one map with tl_read_options.level",
                           (map->part_count ? map : grid)->source);
    unsigned number = 0;
    TL_OWNED(tl_buffer) used = {0};
    if (!find_layer(ctx, map, layer, &number) ||
        !tl_map_find_values(ctx, grid, 0, tl_map_bounds(grid), &used))
        return false;
    TL_FREED uint32_t *values = tl_alloc(ctx, used.size + grid->width, sizeof *values);
    if (!values || !tl_map_need_palette(ctx, map, number) ||
        !find_values(ctx, map, number, grid, &used, values) ||
        !tl_map_reframe(ctx, map, (tl_box){0, 0, grid->width, grid->height}))
        return false;
    uint32_t *row = values + used.size;
    for (uint32_t y = 0; y < grid->height; y++) {
        tl_map_values(grid, 0, 0, y, grid->width, row);
        for (uint32_t x = 0; x < grid->width; x++)
            row[x] = values[row[x]];
        tl_map_store_values(map, number, 0, y, grid->width, row);
    }
    tl_map_drop_idle_palette(map, number);
    return true;
}

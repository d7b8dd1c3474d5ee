/* Digging: change the map, and tell the library where. */
#include "world.h"
#include <tileloom/formats.h>
#include <tileloom/live.h>

struct diggings {
    tl_context ctx;
    tl_map *map; /* before the rules */
    tl_tileset *tileset;
    tl_tile_rules *rules;
    tl_live *live;
};

static void need(const diggings *d, bool ok)
{
    if (!ok)
        die(*d->ctx.error.file ? d->ctx.error.file : "game", d->ctx.error.text);
}

diggings *diggings_open(const char *map, const char *tileset, tl_tlc *looks)
{
    diggings *d = calloc(1, sizeof *d);
    if (!d)
        die("game", "out of memory");
    need(d, (d->map = tl_map_load(&d->ctx, map, NULL)));
    need(d, (d->tileset = tl_tileset_load(&d->ctx, tileset, NULL)));
    need(d, (d->rules = tl_tile_rules_load(&d->ctx, tileset, d->tileset)));
    need(d, (d->live = tl_live_open(&d->ctx, d->map, d->tileset, d->rules)));
    *looks = *tl_live_view(d->live);
    return d;
}

void diggings_free(diggings *d)
{
    if (!d)
        return;
    tl_live_free(d->live);
    tl_tile_rules_free(d->rules);
    tl_tileset_free(d->tileset);
    tl_map_free(d->map);
    free(d);
}

static const tl_tile *tile_at(const diggings *d, unsigned layer, uint32_t x, uint32_t y)
{
    return tl_tileset_tile(d->tileset, layer, tl_map_get(d->map, layer, x, y).code);
}

/* NULL if the cell is too hard, or part of a large picture stands on it. */
static const tl_tile *ground_below(const diggings *d, uint32_t x, uint32_t y)
{
    for (unsigned layer = 1; layer < d->map->layer_count; layer++) {
        const tl_tile *above = tile_at(d, layer, x, y);
        if (above && above->columns * above->rows > 1)
            return NULL;
    }
    const tl_tile *ground = tile_at(d, 0, x, y);
    for (size_t i = 0; ground && i < ground->properties.count; i++)
        if (!strcmp(ground->properties.items[i].name, "dug"))
            return tl_tileset_find(d->tileset, ground->properties.items[i].text);
    return NULL;
}

void diggings_dig(diggings *d, uint32_t x, uint32_t y, tl_tlc *looks)
{
    const tl_tile *below = x < d->map->width && y < d->map->height ? ground_below(d, x, y) : NULL;
    if (!below)
        return;
    for (unsigned layer = 0; layer < d->map->layer_count; layer++) {
        const tl_content content = {.code = layer == below->layer ? below->code : 0};
        need(d, tl_map_set(&d->ctx, d->map, layer, x, y, content));
    }
    need(d, tl_live_update(&d->ctx, d->live, (tl_rect){x, y, 1, 1}, NULL));
    *looks = *tl_live_view(d->live);
}

uint32_t diggings_code(const diggings *d, uint32_t layer, uint32_t x, uint32_t y)
{
    const tl_map *cells = tl_live_cells(d->live);
    const bool inside = layer < cells->layer_count && x < cells->width && y < cells->height;
    return inside ? tl_map_get(cells, layer, x, y).code : 0;
}

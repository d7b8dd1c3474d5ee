/* A terrain set changes one layer alone. Erasing with it empties a cell, and the edges that it
 * paints may be partly clear. So a layer under the ground holds what should then be seen: under a
 * tile with an Autotile, what that lies against; and under any other, the same tile. */
#include "godot/scene.h"
#include "tileset/frames.h"

typedef struct {
    bool opaque;
    uint32_t below; /* a code */
    uint64_t lead;  /* of that code, in the vote among its neighbours */
} ground_tile;

static bool is_opaque(const tl_tileset *tileset, const tl_tile *tile)
{
    for (unsigned moment = 0; moment < tile->moment_count; moment++) {
        for (unsigned v = 0; v <= tile->variant_count; v++) {
            const tl_color *pixels = tl_frame_pixels(
                tileset, tile, tl_frame_at_moment(tile, TL_PLAIN_FRAME + v, moment));
            for (size_t i = 0; i < tl_tile_area(tileset); i++)
                if (!pixels || pixels[i].a != 255)
                    return false;
        }
    }
    return true;
}

/* Boyer and Moore's vote, which the majority wins if there is one. */
static void vote(ground_tile *tile, uint32_t neighbour)
{
    tile->below = tile->lead ? tile->below : neighbour;
    tile->lead = tile->below == neighbour ? tile->lead + 1 : tile->lead - 1;
}

static uint32_t code_at(const tl_export *e, size_t cell)
{
    const tl_layer *ground = e->source->layers;
    const tl_content content = tl_layer_content(ground, tl_layer_value(ground, cell));
    return content.tile.art || content.code >= e->tileset->code_counts[0] ? 0 : content.code;
}

static void survey(const tl_export *e, ground_tile *tiles, tl_content *palette)
{
    const size_t width = e->source->width;
    for (size_t i = 0, area = tl_map_area(e->source); i < area; i++) {
        const uint32_t own = code_at(e, i);
        const uint32_t before[] = {i % width ? code_at(e, i - 1) : own,
                                   i >= width ? code_at(e, i - width) : own};
        for (size_t k = 0; k < TL_COUNT(before); k++) {
            if (before[k] != own) {
                vote(&tiles[own], before[k]);
                vote(&tiles[before[k]], own);
            }
        }
    }
    for (const tl_tile *tile = NULL; (tile = tl_next_tile(e->tileset, tile)) && !tile->layer;) {
        ground_tile *t = &tiles[tile->code];
        if (!tile->code || !tl_tile_has_picture(tile))
            continue;
        const tl_slot_place spot = tl_sheets_find(e->baked, tile, TL_PLAIN_FRAME);
        palette[tile->code].tile = (tl_tile_ref){e->baked_arts[spot.sheet], spot.slot};
        t->opaque = is_opaque(e->tileset, tile);
        if (!tile->edges)
            t->below = tile->code;
        else if (tile->edges->blocks->against_count)
            t->below = tile->edges->blocks->against[0]->code;
    }
}

/* The picture must not change. A drawn edge shows the neighbour, so that has to be opaque too. */
static bool is_covered(const tl_export *e, const ground_tile *tiles, uint32_t x, uint32_t y)
{
    const size_t width = e->source->width;
    const uint32_t own = code_at(e, y * width + x);
    const bool edged = tiles[own].opaque && e->tileset->tiles[0][own]->edges;
    const tl_rect near = tl_map_around(e->source, (tl_rect){x, y, 1, 1}, edged);
    for (size_t row = near.y; row < near.y + near.height; row++)
        for (size_t column = near.x; column < near.x + near.width; column++)
            if (!tiles[code_at(e, row * width + column)].opaque)
                return false;
    return true;
}

bool tl_godot_find_subsoil(const tl_godot_scene *g, tl_layer *subsoil)
{
    const tl_export *e = g->export;
    tl_pool *pool = &g->writing->pool;
    bool drawn = false;
    *subsoil = (tl_layer){0};
    for (const tl_tile *tile = NULL; e && (tile = tl_next_tile(e->tileset, tile)) && !tile->layer;)
        drawn |= tile->edges != NULL;
    if (!drawn || g->writing->options->flatten) /* then the ground has no terrain set */
        return true;
    const uint32_t count = e->tileset->code_counts[0];
    ground_tile *tiles = tl_pool_alloc(g->ctx, pool, count, sizeof *tiles);
    tl_content *palette = tl_pool_alloc(g->ctx, pool, count, sizeof *palette);
    uint16_t *cells = tl_pool_alloc(g->ctx, pool, tl_map_area(g->map), sizeof *cells);
    if (!tiles || !palette || !cells || !tl_tileset_decode(g->ctx, e->tileset, NULL))
        return false;
    survey(e, tiles, palette);
    size_t i = 0;
    for (uint32_t y = 0; y < g->map->height; y++)
        for (uint32_t x = 0; x < g->map->width; x++, i++)
            cells[i] = is_covered(e, tiles, x, y) ? (uint16_t)tiles[code_at(e, i)].below : 0;
    *subsoil = (tl_layer){"", (uint8_t *)cells, .cell_bytes = sizeof *cells, palette, count};
    return true;
}

/* What all the code that takes a map relies on, and that a file need not keep to. */
#include "native/tree.h"

enum { ALL_FLIPS = 2 * TL_FLIP_X - 1, MAX_TILE_ID = (1 << 28) - 1 };

typedef struct {
    tl_context *ctx;
    const tl_map *map;
    const char *what; /* the record in hand, with its number from 1 */
    size_t number;
    unsigned line;
} checker;

static bool need(const checker *c, bool condition, const char *fault)
{
    tl_place place = tl_at(c->map->source, c->line);
    if (condition)
        return true;
    if (!c->number)
        return tl_fail(c->ctx, place, "the map %s; correct it, or make the map again", fault);
    return tl_fail(c->ctx, place, "%s %zu %s; correct it, or make the map again", c->what,
                   c->number, fault);
}

static bool check_tile(const checker *c, tl_tile_ref tile)
{
    return need(c, tile.art <= c->map->art_count, "has an \"art\" that the map lacks") &&
           need(c, !tile.art || !c->map->arts[tile.art - 1].layer,
                "has an \"art\" that is for the codes of a layer") &&
           need(c, tile.id <= MAX_TILE_ID || (tile.art && c->map->arts[tile.art - 1].colors),
                "has a \"tile\" past 2^28") &&
           need(c, tile.flips <= ALL_FLIPS, "has \"flips\" past 15");
}

static bool check_grid(const checker *c)
{
    const tl_map *map = c->map;
    const tl_grid *grid = &map->grid;
    bool sized = map->own_art || map->exported || tl_has_named_tiles(map) || grid->orientation;
    for (size_t i = 0; i < map->object_count; i++)
        sized |= map->objects[i].shape != NULL;
    return need(c, TL_MAX(map->tile_width, map->tile_height) <= TL_MAX_SIDE,
                "has a tile size past 65536") &&
           need(c, !sized || (map->tile_width && map->tile_height),
                "lacks \"tile_width\" or \"tile_height\"") &&
           need(c, grid->hex_side <= TL_MAX_SIDE, "has a \"hexsidelength\" past 65536") &&
           need(c, !grid->pixel_width == !grid->pixel_height,
                "has only one of \"pixel_width\" and \"pixel_height\"");
}

static bool check_palette(const checker *c, const tl_layer *layer)
{
    for (uint32_t value = 0; layer->palette && value < layer->palette_size; value++)
        if (!check_tile(c, layer->palette[value].tile))
            return false;
    return need(c, !layer->palette || !memcmp(layer->palette, &(tl_content){0}, sizeof(tl_content)),
                "has a palette whose value 0 is not empty");
}

/* `shown` has the layers of the strata before this one. */
static bool check_stratum(const checker *c, const tl_stratum *s, bool *shown)
{
    bool tiles = s->kind == TL_TILE_LAYER;
    uint32_t deepest = s == c->map->strata ? 0 : s[-1].depth + (s[-1].kind == TL_GROUP);
    if (!need(c, s->depth <= TL_MIN(deepest, TL_MAX_NESTING),
              "has a \"depth\" that no group gives") ||
        !need(c, !tiles || (s->layer < c->map->layer_count && !shown[s->layer]),
              "has a \"layer\" that the map lacks, or that another has"))
        return false;
    if (tiles)
        shown[s->layer] = true;
    for (size_t i = 0; i < s->stamp_count; i++)
        if (!check_tile(c, s->stamps[i].tile))
            return false;
    return true;
}

static bool check_art(const checker *c, const tl_art *art)
{
    bool ok = need(c, art->first_gid <= MAX_TILE_ID, "has a \"firstgid\" past 2^28") &&
              need(c, art->layer <= TL_MAX_LAYERS, "has a \"layer\" past 32");
    for (size_t t = 0; ok && t < art->tile_entry_count; t++) {
        const tl_art_tile *tile = &art->tiles[t];
        ok = need(c, !art->layer || (tile->id < TL_CODES && *tile->picture.path),
                  "has a \"layer\", and a tile without an \"image\" or with an \"id\" past 255");
        for (size_t i = 0; ok && i < tile->shape_count; i++)
            ok = need(c, tile->shapes[i].shape, "has a collision object without a \"shape\"") &&
                 check_tile(c, tile->shapes[i].shape->tile);
    }
    return ok;
}

static bool check_object(const checker *c, const tl_shape *shape)
{
    return need(c,
                shape->stratum < c->map->stratum_count &&
                    c->map->strata[shape->stratum].kind == TL_OBJECT_LAYER,
                "has a \"stratum\" that is no object layer") &&
           check_tile(c, shape->tile);
}

bool tl_map_check_records(tl_context *ctx, const tl_map *map)
{
    bool shown[TL_MAX_MAP_LAYERS] = {0};
    bool ok = check_grid(&(checker){ctx, map});
    for (size_t i = 0; ok && i < map->layer_count; i++)
        ok = check_palette(&(checker){ctx, map, "layer", i + 1}, &map->layers[i]);
    for (size_t i = 0; ok && i < map->stratum_count; i++)
        ok = check_stratum(&(checker){ctx, map, "stratum", i + 1, map->strata[i].line},
                           &map->strata[i], shown);
    for (size_t i = 0; ok && i < map->art_count; i++)
        ok = check_art(&(checker){ctx, map, "art", i + 1}, &map->arts[i]);
    for (size_t i = 0; ok && i < map->object_count; i++)
        ok = !map->objects[i].shape ||
             check_object(&(checker){ctx, map, "object", i + 1, map->objects[i].line},
                          map->objects[i].shape);
    return ok;
}

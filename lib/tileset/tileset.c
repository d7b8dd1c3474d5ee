/* Questions about a loaded tileset. */
#include "tileset/tileset.h"
#include "tileset/source.h"
#include <stdio.h>
#include <tileloom/reader.h>

const char *const *tl_transition_names(void)
{
    static const char *const names[] = {"merged", "clockwise", NULL};
    return names;
}

const char *const *tl_tileset_section_kinds(void)
{
    static const char *const kinds[] = {"TileMap", "Tile",   "AutoTerrain", "Validate", "Mask",
                                        "Sheet",   "Layout", "Object",      "Rule",     NULL};
    return kinds;
}

void tl_tileset_free(tl_tileset *tileset)
{
    if (!tileset)
        return;
    for (unsigned layer = 0; layer < tileset->layer_count; layer++) {
        for (unsigned code = 0; code < tileset->code_counts[layer]; code++) {
            tl_tile *tile = tileset->tiles[layer][code];
            for (unsigned v = 0; tile && v <= tile->variant_count; v++)
                tl_image_free(&tile->pictures[v].image);
            if (tile)
                tl_image_free(&tile->atlas.image);
        }
    }
    for (size_t i = 0; i < tileset->mask_set_count; i++)
        tl_masks_free(tileset->mask_sets[i]);
    tl_buffer_free(&tileset->store->mask_sets);
    for (size_t i = 0; i < TL_ITEMS(tileset->store->sources, tl_source *); i++)
        tl_image_free(&TL_ITEM(tileset->store->sources, tl_source *, i)->image);
    TL_FREE_BUFFERS(&tileset->store->sources, &tileset->store->files);
    for (unsigned layer = 0; layer < TL_MAX_LAYERS; layer++)
        tl_buffer_free(&tileset->store->tiles[layer]);
    tl_pool_free(&tileset->store->pool);
    free(tileset->store);
    free(tileset);
}

const tl_tile *tl_next_tile(const tl_tileset *tileset, const tl_tile *tile)
{
    uint32_t code = tile ? tile->code + 1U : 0;
    for (unsigned layer = tile ? tile->layer : 0; layer < tileset->layer_count; layer++, code = 0)
        for (; code < tileset->code_counts[layer]; code++)
            if (tileset->tiles[layer][code])
                return tileset->tiles[layer][code];
    return NULL;
}

const tl_tile *tl_tileset_find(const tl_tileset *tileset, const char *name)
{
    const tl_tile *tile = NULL;
    while ((tile = tl_next_tile(tileset, tile)) && !tl_same_word(tile->name, name)) {
    }
    return tile;
}

bool tl_tileset_is_plain(const tl_tileset *tileset)
{
    for (const tl_tile *tile = NULL; (tile = tl_next_tile(tileset, tile));)
        if (tile->code >= TL_CODES || tile->edges || tile->overhang || tile->milliseconds ||
            tile->hard_edges || tile->spill_x || tile->spill_y)
            return false;
    return true;
}

uint32_t tl_tileset_reach(const tl_tileset *tileset, unsigned layer)
{
    uint32_t reach = 0;
    for (uint32_t code = 0; layer < tileset->layer_count && code < tileset->code_counts[layer];
         code++) {
        const tl_tile *tile = tileset->tiles[layer][code];
        if (tile && (tile->edges || (!layer && (tile->hard_edges || code >= TL_CODES))))
            reach = TL_MAX(reach, 1);
        if (tile)
            reach = TL_MAX(reach, TL_MAX(tile->overhang, TL_MAX(tile->spill_x, tile->spill_y)));
    }
    return reach;
}

uint8_t tl_tileset_walk(const tl_tileset *tileset, unsigned layer, uint32_t code)
{
    const tl_tile *tile = tl_tileset_tile(tileset, layer, code);
    return tile ? tile->walk : TL_ALL_SIDES;
}

unsigned tl_tile_variant(const tl_tileset *tileset, const tl_tile *tile, uint32_t x, uint32_t y)
{
    if (!tile->variant_count)
        return 0;
    /* All cells of one picture roll at its bottom left, so that they agree. */
    unsigned part = (unsigned)tile->code - tile->first_code;
    if (tile->columns > 1 || tile->rows > 1) {
        x -= part % tile->columns;
        y += tile->rows - 1U - part / tile->columns;
    }
    uint32_t roll = tl_roll(x, y, tileset->seed, tile->layer + 1U, 1);
    uint32_t bound = 0;
    unsigned passed = 0;
    for (unsigned v = 1; v <= tile->variant_count; v++) {
        bound += tile->shares[v];
        passed += roll >= bound;
    }
    return passed == tile->variant_count ? 0 : passed + 1;
}

bool tl_fail_no_tile(tl_context *ctx, const tl_tileset *tileset, const tl_map *map, unsigned layer,
                     tl_rect rect, uint32_t value)
{
    const tl_layer *l = &map->layers[layer];
    size_t i = 0;
    while (tl_layer_value(l, (rect.y + i / rect.width) * map->width + rect.x + i % rect.width) !=
           value)
        i++;
    uint32_t y = (uint32_t)(rect.y + i / rect.width);
    return tl_fail(ctx, tl_map_place(map, layer, y),
                   "layer %u has code %u, first at %zu,%u, which has no tile%s%s; %s", layer + 1,
                   tl_layer_content(l, value).code, rect.x + i % rect.width, y,
                   tileset ? " in " : "", tileset ? tileset->path : "",
                   tileset ? "add the tile, or change the cell"
                           : "name a tileset with tl_find_art.named");
}

bool tl_tileset_check_codes(tl_context *ctx, const tl_tileset *tileset, const tl_map *map,
                            unsigned layer, tl_rect rect)
{
    TL_OWNED(tl_buffer) used = {0};
    bool ok = tl_map_find_values(ctx, map, layer, rect, &used);
    for (uint32_t value = 0; ok && value < used.size; value++) {
        if (!TL_ITEM(used, bool, value))
            continue;
        uint32_t code = tl_layer_content(&map->layers[layer], value).code;
        if (code && !tl_tileset_tile(tileset, layer, code))
            ok = tl_fail_no_tile(ctx, tileset, map, layer, rect, value);
    }
    return ok;
}

static bool masks_read(const tl_masks *masks, const char *path)
{
    for (unsigned i = 0; !masks->built_in && i < TL_MASKS; i++) {
        char file[4096];
        snprintf(file, sizeof file, "%s/%s.png", masks->source, tl_mask_names()[i]);
        if (tl_same_file(masks->source, path) || tl_same_file(file, path))
            return true;
    }
    return false;
}

bool tl_tileset_reads(const tl_tileset *tileset, const char *path)
{
    if (!tl_path_exists(path))
        return false;
    bool reads = tileset->ini_path && tl_same_file(tileset->ini_path, path);
    for (size_t i = 0; i < tileset->mask_set_count; i++)
        reads |= masks_read(tileset->mask_sets[i], path);
    const struct tl_tileset_store *store = tileset->store;
    for (size_t i = 0; i < TL_ITEMS(store->sources, tl_source *); i++)
        reads |= tl_same_file(TL_ITEM(store->sources, tl_source *, i)->path, path);
    for (size_t i = 0; i < TL_ITEMS(store->files, const char *); i++)
        reads |= tl_same_file(TL_ITEM(store->files, const char *, i), path);
    return reads;
}

bool tl_tileset_spare(tl_context *ctx, const tl_tileset *tileset, const char *path)
{
    return !path || !tl_tileset_reads(tileset, path) ||
           tl_fail_as(
               ctx, TL_CANNOT_WRITE, tl_in(path),
               "the tileset reads this file, so it is not overwritten; write somewhere else");
}

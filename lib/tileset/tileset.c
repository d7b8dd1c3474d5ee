/* Questions about a loaded tileset. */
#include "tileset/tileset.h"
#include <stdio.h>
#include <tileloom/reader.h>

const char *const *tl_transition_names(void)
{
    static const char *const names[] = {"merged", "clockwise", NULL};
    return names;
}

const char *const *tl_tileset_section_kinds(void)
{
    static const char *const kinds[] = {"TileMap", "Tile", "AutoTerrain", "Validate", "Mask", NULL};
    return kinds;
}

void tl_tileset_free(tl_tileset *tileset)
{
    if (!tileset)
        return;
    for (unsigned layer = 0; layer < tileset->layer_count; layer++) {
        for (unsigned code = 0; code < TL_CODES; code++) {
            tl_tile *tile = tileset->tiles[layer][code];
            for (unsigned v = 0; tile && v <= tile->variant_count; v++)
                tl_image_free(&tile->pictures[v].image);
            if (tile)
                tl_image_free(&tile->atlas.image);
        }
    }
    for (size_t i = 0; i < tileset->mask_set_count; i++)
        tl_masks_free(tileset->mask_sets[i]);
    tl_buffer_free(&tileset->mask_store);
    tl_pool_free(&tileset->pool);
    free(tileset);
}

const tl_tile *tl_tileset_find(const tl_tileset *tileset, const char *name)
{
    for (unsigned layer = 0; layer < tileset->layer_count; layer++)
        for (unsigned code = 0; code < TL_CODES; code++)
            if (tileset->tiles[layer][code] &&
                tl_same_word(tileset->tiles[layer][code]->name, name))
                return tileset->tiles[layer][code];
    return NULL;
}

uint8_t tl_tileset_walk(const tl_tileset *tileset, unsigned layer, uint8_t code)
{
    const tl_tile *tile = tileset->tiles[layer][code];
    return tile ? tile->walk : TL_ALL_SIDES;
}

void tl_walk_row(const tl_tileset *tileset, const tl_map *map, uint32_t x, uint32_t y,
                 uint32_t count, uint8_t *sides)
{
    memset(sides, TL_ALL_SIDES, count);
    for (unsigned layer = 0; layer < map->layer_count; layer++) {
        const uint8_t *codes = tl_map_row(map, layer, y) + x;
        for (size_t i = 0; i < count;) {
            size_t end = i + tl_run_length(codes + i, count - i);
            uint8_t walk = tl_tileset_walk(tileset, layer, codes[i]);
            for (; walk != TL_ALL_SIDES && i < end; i++)
                sides[i] &= walk;
            i = end;
        }
    }
    const uint8_t *blocked = map->blocked ? map->blocked + (size_t)y * map->width + x : NULL;
    for (size_t i = 0; blocked && i < count; i++)
        sides[i] = blocked[i] ? 0 : sides[i];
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

const tl_color *tl_tile_pixels(const tl_tileset *tileset, const tl_tile *tile, unsigned variant)
{
    const tl_color *pixels = tile->pictures[variant].image.pixels;
    return pixels ? pixels + (size_t)(tile->code - tile->first_code) * tl_tile_area(tileset) : NULL;
}

bool tl_tileset_check_codes(tl_context *ctx, const tl_tileset *tileset, const tl_map *map,
                            unsigned layer, tl_rect rect, tl_code_set *codes)
{
    tl_tile *const *tiles = tileset->tiles[layer];
    bool known = true;
    tl_map_find_codes(map, layer, rect, codes);
    for (unsigned code = 1; code < TL_CODES; code++)
        known &= tiles[code] || !codes->used[layer][code];
    for (uint32_t y = rect.y; !known && y < rect.y + rect.height; y++) {
        const uint8_t *row = tl_map_row(map, layer, y);
        for (uint32_t x = rect.x; x < rect.x + rect.width; x++)
            if (row[x] && !tiles[row[x]])
                return tl_fail(ctx, tl_map_place(map, layer, y),
                               "layer %u has code %u, first at %u,%u, which has no tile in %s; add "
                               "the tile, or change the cell",
                               layer + 1, row[x], x, y, tileset->path);
    }
    return true;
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

static bool picture_is(const tl_picture *picture, const char *path)
{
    return picture->path && tl_same_file(picture->path, path);
}

bool tl_tileset_reads(const tl_tileset *tileset, const char *path)
{
    if (!tl_path_exists(path))
        return false;
    bool reads = tileset->ini_path && tl_same_file(tileset->ini_path, path);
    for (size_t i = 0; i < tileset->mask_set_count; i++)
        reads |= masks_read(tileset->mask_sets[i], path);
    for (unsigned layer = 0; layer < tileset->layer_count; layer++) {
        for (unsigned code = 0; code < TL_CODES; code++) {
            const tl_tile *tile = tileset->tiles[layer][code];
            if (!tile || tile->code != tile->first_code)
                continue;
            reads |= picture_is(&tile->atlas, path);
            for (unsigned v = 0; v <= tile->variant_count; v++)
                reads |= picture_is(&tile->pictures[v], path);
        }
    }
    return reads;
}

bool tl_tileset_spare(tl_context *ctx, const tl_tileset *tileset, const char *path)
{
    return !path || !tl_tileset_reads(tileset, path) ||
           tl_fail_as(
               ctx, TL_CANNOT_WRITE, tl_in(path),
               "the tileset reads this file, so it is not overwritten; write somewhere else");
}

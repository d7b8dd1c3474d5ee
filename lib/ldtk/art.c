/* What is drawn of an LDtk level: its tiles, its background, and the colours of its values. */
#include "image/pixels.h"
#include "ldtk/level.h"
#include "map/records.h"
#include <math.h>

static bool set_picture(tl_ldtk_level *level, const char *name, tl_art_picture *picture)
{
    picture->path =
        *name ? tl_path_beside(level->ctx, &level->pool, level->project->path, name) : "";
    return picture->path != NULL;
}

/* Without its definition, a tileset is taken to have the layer's grid and no gaps. */
static bool find_tileset(tl_ldtk_level *level, const cJSON *layer, const tl_ldtk_grid *grid,
                         uint32_t *number)
{
    static const tl_field fields[] = {
        {"identifier", TL_TEXT_FIELD, offsetof(tl_art, name)},
        {"tileGridSize", TL_COUNT_FIELD, offsetof(tl_art, tile_width)},
        {"padding", TL_COUNT_FIELD, offsetof(tl_art, margin)},
        {"spacing", TL_COUNT_FIELD, offsetof(tl_art, spacing)},
        {"__cWid", TL_COUNT_FIELD, offsetof(tl_art, columns)},
        {"pxWid", TL_COUNT_FIELD, offsetof(tl_art, sheet.width)},
        {"pxHei", TL_COUNT_FIELD, offsetof(tl_art, sheet.height)},
        {0}};
    tl_map *map = level->map;
    const char *name = tl_json_text(layer, "__tilesetRelPath", "");
    const cJSON *tileset = tl_ldtk_definition(level, "tilesets", layer, "__tilesetDefUid");
    tl_art art = {*name ? tl_path_name(name) : "Missing", .tile_width = (uint32_t)grid->cell,
                  .columns_fixed = true};
    if (!set_picture(level, name, &art.sheet) ||
        !tl_fields_read(&level->json, tileset, NULL, NULL, &(tl_record){.fields = fields}, &art))
        return false;
    art.tile_height = art.tile_width = TL_MAX(art.tile_width, 1);
    if (!art.columns && art.sheet.width > 2ULL * art.margin) /* as LDtk counts them */
        art.columns = (uint32_t)((art.sheet.width - 2ULL * art.margin - 1) /
                                     ((uint64_t)art.tile_width + art.spacing) +
                                 1);
    art.columns = art.columns ? art.columns : tl_ceil_div(TL_MAX_SIDE, art.tile_width);
    for (*number = 1; *number <= map->art_count; ++*number) {
        const tl_art *known = &map->arts[*number - 1];
        if (!strcmp(known->name, art.name) && !strcmp(known->sheet.path, art.sheet.path) &&
            known->tile_width == art.tile_width && known->columns_fixed)
            return true;
    }
    return tl_ldtk_describe_tiles(level, tileset, &art) &&
           tl_ldtk_read_tags(level, tileset, "tags", &art.properties) &&
           tl_map_add_art(level->ctx, map, &art);
}

/* A tile's number in its art; NAN if it has none. Once a tileset or its picture has been removed,
 * LDtk saves no place in it, only the number. */
static double find_tile(const tl_art *art, const tl_ldtk_tile *tile)
{
    if (!*art->sheet.path && tile->id != TL_LDTK_ABSENT)
        return tile->id;
    const uint64_t pitch = (uint64_t)art->tile_width + art->spacing;
    const int64_t x = (int64_t)tile->src[0] - art->margin;
    const int64_t y = (int64_t)tile->src[1] - art->margin;
    if (x < 0 || y < 0 || pitch > INT32_MAX)
        return NAN;
    const uint32_t column = (uint32_t)x / (uint32_t)pitch;
    const uint32_t row = (uint32_t)y / (uint32_t)pitch;
    return column * pitch == (uint64_t)x && row * pitch == (uint64_t)y && column < art->columns
               ? (double)row * art->columns + column
               : NAN;
}

/* Where a tile of another size than its cell starts, from the cell's start. It is held by the
 * layer's pivot. LDtk flips it about that point, and then moves it on by one cell. */
static double start_in_cell(double size, double cell, double pivot, bool flipped)
{
    double start = pivot * (cell - size);
    return flipped && size != cell ? (2 * pivot + 1) * cell - start - size : start;
}

/* False if the tile is not sound. */
static bool place_tile(const tl_art *art, const tl_ldtk_tile *tile, double cell,
                       const double pivot[2], tl_stamp *stamp)
{
    const double id = find_tile(art, tile);
    const int32_t flips = tile->flips;
    stamp->x = tile->px[0] + start_in_cell(stamp->width, cell, pivot[0], flips & 1);
    stamp->y = tile->px[1] + start_in_cell(stamp->height, cell, pivot[1], flips & 2);
    stamp->opacity = tile->alpha;
    if (!(id >= 0 && id <= INT32_MAX) || flips < 0 || flips > 3 ||
        !isfinite(stamp->x + stamp->y + stamp->opacity))
        return false;
    stamp->tile.id = (uint32_t)id;
    stamp->tile.flips = (flips & 1 ? TL_FLIP_X : 0U) | (flips & 2 ? TL_FLIP_Y : 0U);
    return true;
}

static const char *tiles_key(const tl_ldtk_layer *layer)
{
    return tl_ldtk_first(layer->node, "gridTiles") ? "gridTiles" : "autoLayerTiles";
}

static bool make_stamps(tl_ldtk_level *level, const tl_ldtk_layer *layer, const tl_buffer *tiles,
                        tl_stratum *stratum)
{
    tl_stamp usual = {0};
    if (!find_tileset(level, layer->node, &layer->grid, &usual.tile.art))
        return false;
    const tl_art *art = tl_map_art(level->map, usual.tile);
    usual.width = usual.height = art->tile_width;
    /* Rules have applied the pivot already. */
    double pivot[2] = {0};
    const cJSON *definition = tl_ldtk_first(layer->node, "gridTiles") ? layer->definition : NULL;
    const size_t count = TL_ITEMS(*tiles, tl_ldtk_tile);
    tl_stamp *stamps = tl_pool_alloc(level->ctx, &level->map->store->pool, count, sizeof *stamps);
    if (!stamps || !tl_json_number(&level->json, definition, "tilePivotX", &pivot[0]) ||
        !tl_json_number(&level->json, definition, "tilePivotY", &pivot[1]))
        return false;
    for (size_t i = 0; i < count; i++) {
        stamps[i] = usual;
        if (!place_tile(art, &TL_ITEM(*tiles, tl_ldtk_tile, i), (double)layer->grid.cell, pivot,
                        &stamps[i]))
            return tl_fail(
                level->ctx, tl_ldtk_tile_place(&level->json, layer->node, tiles_key(layer), i),
                "this tile has no sound place in \"%s\"; save the level again from LDtk, "
                "and keep it with its project",
                art->name);
    }
    stratum->stamps = stamps;
    stratum->stamp_count = count;
    return true;
}

bool tl_ldtk_show_tiles(tl_ldtk_level *level, const tl_ldtk_layer *layer, const tl_buffer *tiles)
{
    tl_map *map = level->map;
    for (tl_stratum *s = map->strata; s < map->strata + map->stratum_count; s++) {
        if (s->id != layer->stratum_id)
            continue;
        s->stamp_count = 0;
        return (!tiles->size || make_stamps(level, layer, tiles, s)) &&
               tl_ldtk_read_parallax(level, layer->node, s);
    }
    return true;
}

bool tl_ldtk_read_tiles(tl_ldtk_level *level, tl_ldtk_layer *layer, tl_buffer *tiles)
{
    if (!tl_ldtk_scan_tiles(&level->json, layer->node, tiles_key(layer), tiles))
        return false;
    layer->saved = layer->shown = tl_ldtk_print(tiles);
    return tl_ldtk_show_tiles(level, layer, tiles);
}

/* The crop may end within pixels; it is widened to whole ones, and the level's edge cuts it. */
static bool place_background(const tl_ldtk_level *level, const cJSON *node, int axis,
                             uint32_t crop[2], double place[2])
{
    double start = tl_ldtk_number(node, "cropRect", axis);
    double end = ceil(start + tl_ldtk_number(node, "cropRect", 2 + axis) - 1e-6);
    double scale = tl_ldtk_number(node, "scale", axis);
    place[0] = tl_ldtk_number(node, "topLeftPx", axis) - (start - floor(start)) * scale;
    place[1] = (end - floor(start)) * scale;
    if (!(start >= 0 && end > start && end <= TL_MAX_SIDE && isfinite(place[0] + place[1])))
        return tl_fail(level->ctx, tl_json_place(&level->json, node),
                       "the background has no sound place; save the level again from LDtk");
    crop[0] = (uint32_t)start;
    crop[1] = (uint32_t)end - crop[0];
    return true;
}

bool tl_ldtk_read_background(tl_ldtk_level *level, const cJSON *node)
{
    const cJSON *position = tl_json_get(node, "__bgPos");
    tl_stratum stratum = tl_usual_stratum(TL_STAMP_LAYER);
    tl_art_tile tile = {0};
    uint32_t crop[2][2];
    double place[2][2];
    if (!cJSON_IsObject(position) || !*tl_json_text(node, "bgRelPath", ""))
        return true;
    if (!set_picture(level, tl_json_text(node, "bgRelPath", ""), &tile.picture) ||
        !place_background(level, position, 0, crop[0], place[0]) ||
        !place_background(level, position, 1, crop[1], place[1]))
        return false;
    stratum.name = "Background";
    stratum.id = 1;
    if (!strcmp(tl_json_text(node, "bgPos", ""), "Repeat")) {
        stratum.kind = TL_IMAGE_LAYER;
        stratum.picture = tile.picture;
        stratum.repeat_x = stratum.repeat_y = true;
        stratum.offset_x = place[0][0] - crop[0][0];
        stratum.offset_y = place[1][0] - crop[1][0];
        return tl_map_add_stratum(level->ctx, level->map, &stratum);
    }
    tile.crop = (tl_rect){crop[0][0], crop[1][0], crop[0][1], crop[1][1]};
    tl_art art = {stratum.name, .tile_width = tile.crop.width, .tile_height = tile.crop.height,
                  .tiles = &tile, .tile_entry_count = 1};
    tl_stamp stamp = {place[0][0], place[1][0], place[0][1],
                      place[1][1], 1,           {(uint32_t)level->map->art_count + 1}};
    stratum.stamps = &stamp;
    stratum.stamp_count = 1;
    return tl_map_add_art(level->ctx, level->map, &art) &&
           tl_map_add_stratum(level->ctx, level->map, &stratum);
}

/* LDtk shows an IntGrid that has a tileset only by its tiles, even where the rules place none. */
static bool has_tileset(const tl_ldtk_level *level, const cJSON *layer, const cJSON *definition)
{
    const cJSON *tileset = tl_ldtk_definition(level, "tilesets", layer, "__tilesetDefUid");
    return (!definition || cJSON_IsNumber(tl_json_get(definition, "tilesetDefUid")) ||
            cJSON_IsNumber(tl_json_get(definition, "autoTilesetDefUid"))) &&
           (*tl_json_text(layer, "__tilesetRelPath", "") ||
            *tl_json_text(tileset, "embedAtlas", ""));
}

bool tl_ldtk_read_values(tl_ldtk_level *level, const cJSON *layer, bool has_tiles)
{
    const cJSON *definition = tl_ldtk_definition(level, "layers", layer, "layerDefUid");
    bool shown = !has_tiles && !has_tileset(level, layer, definition);
    const cJSON *list = tl_json_get(definition, "intGridValues");
    /* Values that nothing defines get colours that tell them apart. */
    size_t count = definition ? (size_t)cJSON_GetArraySize(list) : TL_CODES - 1;
    tl_art_tile *tiles = tl_pool_alloc(level->ctx, &level->pool, count, sizeof *tiles);
    const cJSON *node = list ? list->child : NULL;
    for (size_t i = 0; tiles && i < count; i++, node = node ? node->next : NULL) {
        int64_t value = (int64_t)i + 1;
        if (!tl_json_int(&level->json, node, "value", 0, INT32_MAX, &value))
            return false;
        tiles[i] = (tl_art_tile){(uint32_t)value, tl_json_text(node, "identifier", "")};
        tl_pixel_set(&tiles[i].color, tl_mix32(tiles[i].id) | 0xFF000000);
        (void)tl_color_parse(tl_json_text(node, "color", ""), &tiles[i].color);
        tiles[i].color.a = shown ? 255 : 0;
    }
    return tiles &&
           tl_map_add_art(level->ctx, level->map,
                          &(tl_art){tl_ldtk_name(layer), .tile_width = level->map->tile_width,
                                    .tile_height = level->map->tile_height, .colors = true,
                                    .tiles = tiles, .tile_entry_count = count});
}

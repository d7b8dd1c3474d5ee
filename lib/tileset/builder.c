#include "tileset/builder.h"
#include "image/decoder.h"
#include "tileset/masks.h"

bool tl_builder_survive(tl_builder *builder, bool ok)
{
    if (ok || !builder->problems || builder->stopped || builder->ctx->error.status >= TL_NO_MEMORY)
        return ok;
    builder->stopped = !builder->problems->report(builder->problems->user, &builder->ctx->error);
    return !builder->stopped;
}

bool tl_builder_settings(tl_builder *builder, const tl_ini_section *sections)
{
    enum { WIDTH, HEIGHT, MASKS, TRANSITIONS, DIAGONALS, SEED, LAYERS, KEYS };
    static const char *const keys[] = {"TileWidth", "TileHeight", "Masks",     "Transitions",
                                       "Diagonals", "Seed",       "MaxLayers", NULL};
    tl_context *ctx = builder->ctx;
    tl_tileset *tileset = builder->tileset;
    const tl_ini_entry *found[KEYS] = {0};
    /* Lyphia's [Mask] is accepted, and has no effect. */
    static const char *const mask_keys[] = {"R", "G", "B", NULL};
    for (const tl_ini_section *section = sections; section; section = section->next) {
        const tl_ini_entry *unused[TL_COUNT(mask_keys)] = {0};
        int kind = tl_ini_kind(ctx, section, tl_tileset_section_kinds());
        bool known = kind >= 0;
        if (kind == TL_SECTION_TILEMAP)
            known = tl_ini_collect(ctx, section, keys, NULL, found);
        else if (kind == TL_SECTION_MASK)
            known = tl_ini_collect(ctx, section, mask_keys, NULL, unused);
        if (!tl_builder_survive(builder, known))
            return false;
    }
    int32_t width = 0;
    int32_t height = 0;
    int64_t seed = 0;
    int transitions = TL_MERGED;
    bool ok =
        tl_builder_survive(builder, tl_ini_int(ctx, found[WIDTH], 1, TL_MAX_TILE_SIDE, &width)) &&
        tl_builder_survive(builder, tl_ini_int(ctx, found[HEIGHT], 1, TL_MAX_TILE_SIDE, &height)) &&
        tl_builder_survive(
            builder, tl_ini_int(ctx, found[LAYERS], 1, TL_MAX_LAYERS, &builder->max_layers)) &&
        tl_builder_survive(builder, tl_ini_bool(ctx, found[DIAGONALS], &tileset->diagonals)) &&
        tl_builder_survive(
            builder, tl_ini_choice(ctx, found[TRANSITIONS], tl_transition_names(), &transitions)) &&
        tl_builder_survive(builder, tl_ini_wide_int(ctx, found[SEED], 0, UINT32_MAX, &seed));
    tileset->tile_width = (uint32_t)width;
    tileset->tile_height = (uint32_t)height;
    tileset->transitions = (tl_transitions)transitions;
    tileset->seed = (uint32_t)seed;
    builder->masks_entry = found[MASKS];
    builder->diagonals_given = found[DIAGONALS];
    return ok;
}

bool tl_builder_picture(tl_builder *builder, tl_place place, const char *name, tl_picture *picture)
{
    if (!*name)
        return tl_fail(builder->ctx, place, "no picture is named here; give a PNG file");
    *picture = (tl_picture){.origin = place.file, .line = place.line};
    picture->path = tl_path_beside(builder->ctx, &builder->tileset->store->pool, place.file, name);
    return picture->path != NULL;
}

/* Takes over a set, which may be NULL after a failure. */
static bool keep_masks(tl_builder *builder, tl_masks *made, const tl_masks **masks)
{
    tl_tileset *tileset = builder->tileset;
    if (!made ||
        !tl_buffer_add(builder->ctx, &tileset->store->mask_sets, &made, sizeof(tl_masks *))) {
        tl_masks_free(made);
        return false;
    }
    tileset->mask_sets = tileset->store->mask_sets.data;
    tileset->mask_set_count++;
    *masks = made;
    return true;
}

static bool find_masks(const tl_tileset *tileset, const char *source, bool built_in,
                       const tl_masks **masks)
{
    for (size_t i = 0; i < tileset->mask_set_count; i++) {
        const tl_masks *set = tileset->mask_sets[i];
        if (set->built_in == built_in && !strcmp(set->source, source)) {
            *masks = set;
            return true;
        }
    }
    return false;
}

bool tl_builder_load_masks(tl_builder *builder, const char *source, const tl_masks **masks)
{
    const tl_tileset *tileset = builder->tileset;
    return find_masks(tileset, source, false, masks) ||
           keep_masks(
               builder,
               tl_masks_load(builder->ctx, source, tileset->tile_width, tileset->tile_height),
               masks);
}

static bool style_masks(tl_builder *builder, tl_mask_style style, const tl_masks **masks)
{
    const tl_tileset *tileset = builder->tileset;
    tl_mask_recipe recipe = {style, tileset->tile_width, tileset->tile_height, TL_STYLE_DEFAULT,
                             TL_STYLE_DEFAULT};
    return find_masks(tileset, tl_mask_style_names()[style], true, masks) ||
           keep_masks(builder, tl_masks_make(builder->ctx, &recipe), masks);
}

bool tl_builder_masks(tl_builder *builder, const tl_ini_entry *entry, const tl_masks **masks)
{
    if (!*entry->value)
        return tl_fail(builder->ctx, entry->place,
                       "Masks is empty; name a folder, a sheet or a style");
    const char *path = tl_path_beside(builder->ctx, &builder->tileset->store->pool,
                                      entry->place.file, entry->value);
    if (!path)
        return false;
    int style = tl_find_word(entry->value, tl_mask_style_names());
    if (style >= 0 && !tl_path_exists(path))
        return tl_note_no_masks_at(builder->ctx, path) &&
               style_masks(builder, (tl_mask_style)style, masks);
    return tl_builder_load_masks(builder, path, masks) || tl_blame(builder->ctx, entry->place);
}

static bool measure(tl_builder *builder, const tl_picture *picture, uint32_t size[2])
{
    if (picture->image.pixels) {
        size[0] = picture->image.width;
        size[1] = picture->image.height;
        return true;
    }
    return tl_picture_file_size(builder->ctx, picture->path, &size[0], &size[1]) ||
           tl_blame(builder->ctx, tl_at(picture->origin, picture->line));
}

static bool wrong_size(tl_builder *builder, const tl_picture *picture, const uint32_t size[2],
                       const char *remedy)
{
    return tl_fail_as(builder->ctx, TL_WRONG_SIZE, tl_at(picture->origin, picture->line),
                      "%s is %ux%u, and tiles are %ux%u; %s", picture->path, size[0], size[1],
                      builder->tileset->tile_width, builder->tileset->tile_height, remedy);
}

/* The first picture decides how many cells a tile has, and its variants must agree. */
static bool check_picture(tl_builder *builder, tl_tile *tile, unsigned variant)
{
    tl_tileset *tileset = builder->tileset;
    const tl_picture *picture = &tile->pictures[variant];
    uint32_t size[2];
    if (!measure(builder, picture, size))
        return false;
    if (!tile->layer && (!tileset->tile_width || !tileset->tile_height)) {
        if (size[0] > TL_MAX_TILE_SIDE || size[1] > TL_MAX_TILE_SIDE)
            return tl_fail_as(builder->ctx, TL_WRONG_SIZE, tl_in(picture->path),
                              "the tile is %ux%u; shrink it to the limit of %d a side", size[0],
                              size[1], TL_MAX_TILE_SIDE);
        tileset->tile_width = tileset->tile_width ? tileset->tile_width : size[0];
        tileset->tile_height = tileset->tile_height ? tileset->tile_height : size[1];
    }
    uint32_t width = tileset->tile_width;
    uint32_t height = tileset->tile_height;
    if (!width || !height)
        return tl_fail(builder->ctx, tl_at(tile->origin, tile->line),
                       "the tile size is not known; set TileWidth and TileHeight in [TileMap]");
    if (picture->cut)
        return ((uint64_t)picture->x + width <= size[0] &&
                (uint64_t)picture->y + height <= size[1]) ||
               wrong_size(builder, picture, size, "the map uses a tile beyond its edge");
    if (!tile->layer)
        return (size[0] == width && size[1] == height) ||
               wrong_size(builder, picture, size, "resize it, or correct the tile size");
    uint32_t columns = tl_ceil_div(size[0], width);
    uint32_t rows = tl_ceil_div(size[1], height);
    if (variant)
        return (columns == tile->columns && rows == tile->rows) ||
               wrong_size(builder, picture, size, "give a variant as many cells as its Image");
    if (tile->code + columns * rows > TL_CODES)
        return wrong_size(builder, picture, size,
                          "its cells would take codes past 255, so lower its code or shrink it");
    tile->columns = (uint16_t)columns;
    tile->rows = (uint16_t)rows;
    return true;
}

static bool check_atlas(tl_builder *builder, tl_tile *tile)
{
    const tl_tileset *tileset = builder->tileset;
    uint32_t size[2];
    if (!measure(builder, &tile->atlas, size))
        return false;
    bool strip = size[1] == tileset->tile_height;
    bool fits =
        (strip || size[1] == 4 * tileset->tile_height) &&
        (size[0] == 16 * tileset->tile_width || (strip && size[0] == 12 * tileset->tile_width));
    tile->atlas.image.width = size[0];
    return fits || wrong_size(builder, &tile->atlas, size,
                              "an atlas is a strip of 12 or 16 frames, or a sheet of 16 by 4");
}

/* A picture at fault is forgotten, so that the tile itself stays usable. */
static bool survive_picture(tl_builder *builder, tl_picture *picture, bool ok)
{
    if (!ok)
        picture->path = NULL;
    return tl_builder_survive(builder, ok);
}

static bool enter_cells(tl_builder *builder, const tl_tile *tile)
{
    tl_tileset *tileset = builder->tileset;
    unsigned count = (unsigned)tile->columns * tile->rows;
    tl_buffer *list = &tileset->store->tiles[tile->layer];
    size_t needed = TL_MAX(tile->code + count, TL_CODES) * sizeof(tl_tile *);
    if (needed > list->size && !tl_buffer_pad(builder->ctx, list, needed - list->size))
        return false;
    tileset->tiles[tile->layer] = list->data;
    tileset->code_counts[tile->layer] = (uint32_t)TL_ITEMS(*list, tl_tile *);
    tl_tile **slots = &tileset->tiles[tile->layer][tile->code];
    for (unsigned i = 0; i < count; i++)
        if (slots[i])
            return tl_fail_as(builder->ctx, TL_DUPLICATE_CODE, tl_at(tile->origin, tile->line),
                              "code %u of layer %u belongs to both %s and %s (%s:%u)%s; give one "
                              "another code",
                              tile->code + i, tile->layer + 1U, tile->name, slots[i]->name,
                              slots[i]->origin, TL_MAX(slots[i]->line, 1),
                              count > 1 || slots[i]->columns * slots[i]->rows > 1
                                  ? ", because a picture takes a code for each of its cells"
                                  : "");
    tl_tile *cells = tl_pool_alloc(builder->ctx, &tileset->store->pool, count, sizeof *cells);
    tl_picture *pictures = tl_pool_alloc(builder->ctx, &tileset->store->pool,
                                         tile->variant_count + 1, sizeof *pictures);
    if (!cells || !pictures)
        return false;
    memcpy(pictures, tile->pictures, (tile->variant_count + 1) * sizeof *pictures);
    for (unsigned i = 0; i < count; i++) {
        slots[i] = &cells[i];
        cells[i] = *tile;
        cells[i].code = (uint8_t)(tile->code + i);
        cells[i].pictures = pictures;
        cells[i].moment_count = 1;
        cells[i].first_frame = tile->layer ? TL_PLAIN_FRAME : 0;
        cells[i].frame_count = TL_PLAIN_FRAME + 1 + tile->variant_count - cells[i].first_frame;
    }
    tileset->layer_count = TL_MAX(tileset->layer_count, tile->layer + 1U);
    return true;
}

bool tl_builder_add(tl_builder *builder, tl_tile *tile)
{
    tile->first_code = tile->code;
    tile->columns = tile->rows = 1;
    for (unsigned v = 0; v <= tile->variant_count; v++)
        if (tile->pictures[v].path &&
            !survive_picture(builder, &tile->pictures[v], check_picture(builder, tile, v)))
            return false;
    if (tile->atlas.path && !survive_picture(builder, &tile->atlas, check_atlas(builder, tile)))
        return false;
    return tl_builder_survive(builder, enter_cells(builder, tile));
}

static bool default_masks(tl_builder *builder)
{
    if (builder->masks_tried)
        return true;
    builder->masks_tried = true;
    if (!builder->masks_entry)
        return style_masks(builder, TL_ROUND, &builder->masks);
    return tl_builder_survive(builder,
                              tl_builder_masks(builder, builder->masks_entry, &builder->masks));
}

static bool settle(tl_builder *builder)
{
    tl_tileset *tileset = builder->tileset;
    if (!tileset->tile_width || !tileset->tile_height || !tileset->layer_count)
        return tl_fail(builder->ctx, tl_in(tileset->path),
                       "the tileset has no usable tiles; add a [Tile NAME] section with Code and "
                       "Image, or name another tileset with -t");
    bool diagonals = true;
    for (unsigned code = 1; code < TL_CODES; code++) {
        tl_tile *tile = tileset->tiles[0][code];
        if (tile && !tile->masks && !default_masks(builder))
            return false;
        if (tile && !tile->masks)
            tile->masks = builder->masks;
        if (tile && tile->atlas.path)
            diagonals &= tile->atlas.image.width == TL_MASKS * tileset->tile_width;
        else if (tile && tile->masks)
            diagonals &= tile->masks->diagonals;
    }
    if (!builder->diagonals_given)
        tileset->diagonals = diagonals;
    return true;
}

tl_tileset *tl_tileset_build(tl_context *ctx, const char *path, const tl_problem_sink *problems,
                             bool (*fill)(tl_builder *builder, const void *source),
                             const void *source)
{
    static tl_tile *const no_tiles[TL_CODES];
    tl_tileset *tileset = tl_alloc(ctx, 1, sizeof *tileset);
    if (!tileset || !(tileset->store = tl_alloc(ctx, 1, sizeof *tileset->store))) {
        free(tileset);
        return NULL;
    }
    for (unsigned layer = 0; layer < TL_MAX_LAYERS; layer++) {
        tileset->layer_names[layer] = "";
        tileset->tiles[layer] = (tl_tile **)no_tiles;
        tileset->code_counts[layer] = TL_CODES;
    }
    tileset->path = tl_pool_copy(ctx, &tileset->store->pool, path);
    tl_builder builder = {.ctx = ctx, .tileset = tileset, .problems = problems};
    if (tileset->path && fill(&builder, source) && settle(&builder))
        return tileset;
    tl_tileset_free(tileset);
    return NULL;
}

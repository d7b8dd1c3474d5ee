/* Putting a tileset together: its settings, masks and table of tiles. */
#include "tileset/builder.h"
#include "map/art_dir.h"
#include "tileset/masks.h"

bool tl_builder_survive(tl_tileset_builder *builder, bool ok)
{
    if (ok || !builder->problems || builder->stopped || builder->ctx->error.status >= TL_NO_MEMORY)
        return ok;
    builder->stopped = !builder->problems->report(builder->problems->user, &builder->ctx->error);
    return !builder->stopped;
}

bool tl_builder_settings(tl_tileset_builder *builder, const tl_ini_section *sections)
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

const char *tl_builder_picture_path(tl_tileset_builder *builder, tl_place place, const char *name)
{
    tl_pool *pool = tl_builder_pool(builder);
    const char *path = tl_path_beside(builder->ctx, pool, place.file, name);
    return path && tl_find_moved_picture(builder->ctx, pool, NULL, place, &path) ? path : NULL;
}

bool tl_builder_picture(tl_tileset_builder *builder, tl_place place, const char *name,
                        tl_picture *picture)
{
    if (!*name)
        return tl_fail(builder->ctx, place,
                       "no picture is named here; give a PNG, JPEG or Aseprite file");
    *picture = (tl_picture){.origin = place.file, .line = place.line};
    picture->path = tl_builder_picture_path(builder, place, name);
    return picture->path != NULL;
}

/* Takes over a set, which may be NULL after a failure. */
static bool keep_masks(tl_tileset_builder *builder, tl_masks *made, const tl_masks **masks)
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

bool tl_builder_load_masks(tl_tileset_builder *builder, const char *source, const tl_masks **masks)
{
    const tl_tileset *tileset = builder->tileset;
    return find_masks(tileset, source, false, masks) ||
           keep_masks(
               builder,
               tl_masks_load(builder->ctx, source, tileset->tile_width, tileset->tile_height),
               masks);
}

static bool style_masks(tl_tileset_builder *builder, tl_mask_style style, const tl_masks **masks)
{
    const tl_tileset *tileset = builder->tileset;
    tl_mask_recipe recipe = {style, tileset->tile_width, tileset->tile_height, TL_STYLE_DEFAULT,
                             TL_STYLE_DEFAULT};
    return find_masks(tileset, tl_mask_style_names()[style], true, masks) ||
           keep_masks(builder, tl_masks_make(builder->ctx, &recipe), masks);
}

bool tl_builder_masks(tl_tileset_builder *builder, const tl_ini_entry *entry,
                      const tl_masks **masks, bool *none)
{
    if (!*entry->value)
        return tl_fail(builder->ctx, entry->place,
                       "Masks is empty; name a folder, a sheet or a style, or write none");
    const char *path =
        tl_path_beside(builder->ctx, tl_builder_pool(builder), entry->place.file, entry->value);
    if (!path)
        return false;
    *none = tl_same_word(entry->value, "none") && !tl_path_exists(path);
    if (*none)
        return tl_note_no_masks_at(builder->ctx, path);
    int style = tl_find_word(entry->value, tl_mask_style_names());
    if (style >= 0 && !tl_path_exists(path))
        return tl_note_no_masks_at(builder->ctx, path) &&
               style_masks(builder, (tl_mask_style)style, masks);
    return tl_builder_load_masks(builder, path, masks) || tl_blame(builder->ctx, entry->place);
}

/* A hash of the name in lower case, so long that no two names share it. */
static void name_key(const char *name, uint64_t key[2])
{
    key[0] = key[1] = 0;
    for (size_t left = strlen(name); left;) {
        uint8_t piece[256];
        size_t size = 2 * sizeof *key;
        memcpy(piece, key, size);
        for (; left && size < sizeof piece; left--, name++)
            piece[size++] = (uint8_t)(*name >= 'A' && *name <= 'Z' ? *name + 'a' - 'A' : *name);
        tl_fingerprint(piece, size, key);
    }
}

tl_tile *tl_builder_find(const tl_tileset_builder *builder, const char *name)
{
    uint64_t key[2];
    uint32_t number = 0;
    name_key(name, key);
    return tl_intern_find(&builder->names, key, &number)
               ? TL_ITEM(builder->named, tl_tile *, number)
               : NULL;
}

static bool note_name(tl_tileset_builder *builder, tl_tile *tile)
{
    uint64_t key[2];
    uint32_t number = 0;
    name_key(tile->name, key);
    return tl_intern_add(builder->ctx, &builder->names, key, &number) &&
           (number < TL_ITEMS(builder->named, tl_tile *) ||
            tl_buffer_add(builder->ctx, &builder->named, &tile, sizeof(tl_tile *)));
}

static bool claim_codes(tl_tileset_builder *builder, const tl_tile *tile, uint64_t count)
{
    tl_tileset *tileset = builder->tileset;
    tl_place place = tl_at(tile->origin, tile->line);
    if (tile->code + count > TL_MAX_CODE + 1)
        return tl_fail_as(builder->ctx, TL_WRONG_SIZE, place,
                          "the %ux%u cells of %s would take codes past %d; lower its code, or "
                          "shrink it",
                          tile->columns, tile->rows, tile->name, TL_MAX_CODE);
    for (uint32_t code = tile->code; code < tile->code + count; code++) {
        const tl_tile *other = tl_tileset_tile(tileset, tile->layer, code);
        if (other)
            return tl_fail_as(builder->ctx, TL_DUPLICATE_CODE, place,
                              "code %u of layer %u belongs to both %s and %s (%s:%u)%s; give one "
                              "another code",
                              code, tile->layer + 1U, tile->name, other->name, other->origin,
                              TL_MAX(other->line, 1),
                              count > 1 || other->columns * other->rows > 1
                                  ? ", because a picture takes a code for each of its cells"
                                  : "");
    }
    tl_buffer *list = &tileset->store->tiles[tile->layer];
    if (!tl_buffer_pad(builder->ctx, list,
                       TL_MAX(tile->code + count, TL_CODES) * sizeof(tl_tile *)))
        return false;
    tileset->tiles[tile->layer] = list->data;
    tileset->code_counts[tile->layer] = (uint32_t)TL_ITEMS(*list, tl_tile *);
    return true;
}

tl_tile *tl_builder_enter(tl_tileset_builder *builder, const tl_tile *tile)
{
    tl_tileset *tileset = builder->tileset;
    tl_pool *pool = tl_builder_pool(builder);
    size_t count = (size_t)tile->columns * tile->rows;
    if (!claim_codes(builder, tile, count))
        return NULL;
    tl_tile *cells = tl_pool_alloc(builder->ctx, pool, count, sizeof *cells);
    tl_picture *pictures =
        tl_pool_alloc(builder->ctx, pool, tile->variant_count + 1, sizeof *pictures);
    if (!cells || !pictures)
        return NULL;
    *cells = *tile;
    if (!note_name(builder, cells))
        return NULL;
    memcpy(pictures, tile->pictures, (tile->variant_count + 1) * sizeof *pictures);
    for (size_t i = 0; i < count; i++) {
        tileset->tiles[tile->layer][tile->code + i] = &cells[i];
        cells[i] = *tile;
        cells[i].first_code = tile->code;
        cells[i].code = (uint16_t)(tile->code + i);
        cells[i].pictures = pictures;
    }
    tileset->layer_count = TL_MAX(tileset->layer_count, tile->layer + 1U);
    return cells;
}

bool tl_builder_add(tl_tileset_builder *builder, tl_tile *tile)
{
    tile->columns = tile->rows = 1;
    tile->moment_count = 1;
    return tl_builder_measure(builder, tile, &(tl_animation){0}) &&
           tl_builder_survive(builder, tl_builder_enter(builder, tile));
}

static bool default_masks(tl_tileset_builder *builder)
{
    if (builder->masks_tried)
        return true;
    builder->masks_tried = true;
    if (!builder->masks_entry)
        return style_masks(builder, TL_ROUND, &builder->masks);
    return tl_builder_survive(builder, tl_builder_masks(builder, builder->masks_entry,
                                                        &builder->masks, &builder->hard_edges));
}

static bool number_frames(const tl_tileset_builder *builder, tl_tile *tile)
{
    uint64_t end = TL_PLAIN_FRAME +
                   (1 + tile->variant_count) * (1 + tl_rows_carried(tile) + tl_cells_spilt(tile));
    for (size_t i = 0; tile->edges && i < tile->edges->count; i++) {
        tile->edges->blocks[i].first_frame = (uint32_t)end;
        end += tile->edges->blocks[i].frame_count;
    }
    tile->first_frame = tile->layer || tile->hard_edges ? TL_PLAIN_FRAME : 0;
    tile->frame_count = (uint32_t)end - tile->first_frame;
    end = tile->first_frame + (uint64_t)tile->frame_count * tile->moment_count;
    return end <= TL_MAX_TILE_FRAMES ||
           tl_fail(builder->ctx, tl_at(tile->origin, tile->line),
                   "%s has %llu frames, over all its blocks, variants and moments; keep them "
                   "within the limit of %d",
                   tile->name, (unsigned long long)end, TL_MAX_TILE_FRAMES);
}

static bool settle_masks(tl_tileset_builder *builder, tl_tile *tile, bool *diagonals)
{
    if (!tile->masks && !tile->hard_edges) {
        if (!default_masks(builder))
            return false;
        tile->masks = builder->masks;
        tile->hard_edges = builder->hard_edges;
    }
    tile->hard_edges &= !tile->atlas.path;
    if (tile->atlas.path)
        *diagonals &= tile->atlas.image.width == TL_MASKS * builder->tileset->tile_width;
    else if (tile->masks)
        *diagonals &= tile->masks->diagonals;
    return true;
}

static bool settle(tl_tileset_builder *builder)
{
    tl_tileset *tileset = builder->tileset;
    if (!tileset->tile_width || !tileset->tile_height || !tileset->layer_count)
        return tl_fail(builder->ctx, tl_in(tileset->path),
                       "the tileset has no usable tiles; add a [Tile NAME] section with Code and "
                       "Image, or name another tileset with tl_find_art.named");
    bool diagonals = true;
    for (unsigned layer = 0; layer < tileset->layer_count; layer++) {
        for (uint32_t code = 0; code < tileset->code_counts[layer]; code++) {
            tl_tile *tile = tileset->tiles[layer][code];
            if (tile && ((!layer && code && !settle_masks(builder, tile, &diagonals)) ||
                         !number_frames(builder, tile)))
                return false;
        }
    }
    if (!builder->diagonals_given)
        tileset->diagonals = diagonals;
    return true;
}

tl_tileset *tl_tileset_build(tl_context *ctx, const char *path, const tl_problem_sink *problems,
                             bool (*fill)(tl_tileset_builder *builder, const void *source),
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
    tl_tileset_builder builder = {.ctx = ctx,
                                  .tileset = tileset,
                                  .problems = problems,
                                  .source_keys = {.key_size = sizeof(tl_source_key)},
                                  .names = {.key_size = 2 * sizeof(uint64_t)}};
    bool ok = tileset->path && fill(&builder, source) && settle(&builder);
    TL_FREE_BUFFERS(&builder.sheets, &builder.named, &builder.autotiled);
    tl_intern_free(&builder.source_keys);
    tl_intern_free(&builder.names);
    if (!ok)
        tl_tileset_free(tileset);
    return ok ? tileset : NULL;
}

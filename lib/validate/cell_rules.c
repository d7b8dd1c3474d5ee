/* The rules about cells and their neighbours. A cause is mostly a layer and a code. */
#include "autotile/drawn.h"
#include "validate/check.h"

static uint64_t cause_of(unsigned layer, uint32_t code)
{
    return (uint64_t)layer << 32 | code;
}

static const tl_tile *tile_of_cause(const tl_check *check, uint64_t cause)
{
    return tl_tileset_tile(check->tileset, (unsigned)(cause >> 32), (uint32_t)cause);
}

static inline tl_content content_at(const tl_map *map, unsigned layer, int64_t x, int64_t y)
{
    const tl_layer *l = &map->layers[layer];
    return tl_layer_content(l, tl_layer_value(l, (size_t)(y * map->width + x)));
}

static inline uint32_t code_at(const tl_map *map, unsigned layer, int64_t x, int64_t y)
{
    return content_at(map, layer, x, y).code;
}

/* Sets a flag for one content of a layer. False is a failure. */
typedef bool content_test(tl_check *check, unsigned layer, tl_content content, const void *user,
                          bool *wanted);

/* Gives a flag for each value that the layer has, or NULL if none is wanted. */
static bool choose_values(tl_check *check, unsigned layer, content_test *test, const void *user,
                          const bool **chosen)
{
    const tl_buffer *used = &check->used[layer];
    bool *wanted = tl_pool_alloc(check->validator->ctx, &check->pool, used->size, 1);
    *chosen = NULL;
    for (uint32_t value = 0; wanted && value < used->size; value++) {
        if (TL_ITEM(*used, bool, value) &&
            !test(check, layer, tl_layer_content(&check->map->layers[layer], value), user,
                  &wanted[value]))
            return false;
        *chosen = wanted[value] ? wanted : *chosen;
    }
    return wanted != NULL;
}

/* Calls `visit` for each cell of a layer whose content passes the test. */
static bool visit_cells(tl_check *check, unsigned layer, content_test *test,
                        void (*visit)(tl_check *check, unsigned layer, uint32_t x, uint32_t y))
{
    const tl_map *map = check->map;
    const tl_layer *l = &map->layers[layer];
    const bool *wanted = NULL;
    if (!choose_values(check, layer, test, NULL, &wanted))
        return false;
    for (uint32_t y = 0; wanted && y < map->height; y++) {
        const uint8_t *row = tl_map_row(map, layer, y);
        for (uint32_t x = 0; x < map->width;) {
            if (wanted[tl_layer_value(l, (size_t)y * map->width + x)])
                visit(check, layer, x++, y);
            else
                x += l->cell_bytes == 1 ? (uint32_t)tl_run_length(row + x, map->width - x) : 1;
        }
    }
    return true;
}

static void note_code(tl_check *check, unsigned layer, uint32_t x, uint32_t y)
{
    tl_note_cell(check, cause_of(layer, code_at(check->map, layer, x, y)), layer, x, y);
}

/* A picture that cannot be read is found by another rule; its stated size then has to do. */
static bool art_lacks(const tl_check *check, const tl_art *art, uint32_t id, bool *lacks)
{
    tl_context *ctx = check->validator->ctx;
    tl_art_picture picture;
    tl_rect rect;
    *lacks = false;
    if (!tl_art_locate(ctx, check->map->store->shelf, art, id, &picture, &rect)) {
        if (ctx->error.status == TL_NO_MEMORY)
            return false;
        ctx->error.status = TL_OK;
        if (!art->sheet.width || !art->sheet.height ||
            !tl_art_locate(ctx, NULL, art, id, &picture, &rect))
            return true;
    }
    *lacks = *picture.path ? !rect.width || TL_MAX(rect.width, rect.height) > TL_MAX_SIDE
                           : check->map->own_art && art->tile_entry_count && !tl_art_find(art, id);
    return true;
}

/* Finds the tile, or else the first of its frames, that its art lacks; or -1. */
static bool find_lacking(const tl_check *check, tl_tile_ref tile, int64_t *id)
{
    const tl_art *art = tl_map_art(check->map, tile);
    const tl_art_tile *entry = art ? tl_art_find(art, tile.id) : NULL;
    bool lacks = false;
    for (size_t i = 0; art && !lacks && i <= (entry ? entry->frame_count : 0); i++) {
        *id = i ? entry->frames[i - 1].id : tile.id;
        if (!art_lacks(check, art, (uint32_t)*id, &lacks))
            return false;
    }
    *id = lacks ? *id : -1;
    return true;
}

static tl_hint lacking_tile(const tl_check *check, tl_tile_ref tile)
{
    const char *art = tl_map_art(check->map, tile)->name;
    int64_t id = -1;
    return find_lacking(check, tile, &id) && id != tile.id
               ? tl_phrase("tile %u of \"%.60s\", whose frame %u is no tile of it", tile.id, art,
                           (uint32_t)id)
               : tl_phrase("tile %u of \"%.60s\", which has no such tile", tile.id, art);
}

static bool is_unknown(tl_check *check, unsigned layer, tl_content content,
                       TL_UNUSED const void *user, bool *wanted)
{
    int64_t id = -1;
    const bool ok = check->tileset || find_lacking(check, content.tile, &id);
    *wanted = check->tileset ? content.code && !tl_tileset_tile(check->tileset, layer, content.code)
                             : id >= 0;
    return ok;
}

/* The tiles that lie outside the grid: objects, and stamps. */
bool tl_check_free_tiles(tl_check *check)
{
    const tl_map *map = check->map;
    int64_t id = -1;
    for (size_t i = 0; i < map->object_count; i++) {
        const tl_tile_ref tile =
            map->objects[i].shape ? map->objects[i].shape->tile : (tl_tile_ref){0};
        if (!find_lacking(check, tile, &id))
            return false;
        if (id >= 0)
            tl_note_fault(check, &check->level->spots[i],
                          tl_phrase("object with %.200s", lacking_tile(check, tile).text));
    }
    for (const tl_stratum *s = map->strata; s != map->strata + map->stratum_count; s++) {
        size_t count = 0;
        tl_tile_ref first = {0};
        for (size_t i = 0; i < s->stamp_count; i++) {
            if (!find_lacking(check, s->stamps[i].tile, &id))
                return false;
            if (id >= 0 && !count++)
                first = s->stamps[i].tile;
        }
        if (count && !tl_report_map(check, s->line,
                                    tl_phrase("layer \"%.60s\" uses %.150s (%zu such in all)",
                                              s->name, lacking_tile(check, first).text, count)))
            return false;
    }
    return tl_report_causes(check, NULL);
}

static tl_hint unknown_code(const tl_check *check, const tl_tally *tally)
{
    const tl_cell *cell = tally->cells;
    const tl_content content = content_at(check->map, cell->layer - 1, cell->x, cell->y);
    if (check->tileset)
        return tl_phrase("code %u of layer %u has no tile", content.code, cell->layer);
    return tl_phrase("layer \"%.60s\" uses %.200s,", check->map->layers[cell->layer - 1].name,
                     lacking_tile(check, content.tile).text);
}

/* A shape that a kit lacks cannot be drawn either. */
static bool check_shapes(const tl_check *check, unsigned layer)
{
    tl_context *ctx = check->validator->ctx;
    return !check->tileset || layer >= check->tileset->layer_count ||
           tl_check_shapes(ctx, check->tileset, check->map, layer, tl_map_bounds(check->map)) ||
           (ctx->error.status == TL_INVALID &&
            tl_store_message(check->validator, TL_RULE_UNKNOWN_CODE, &ctx->error));
}

bool tl_check_unknown_codes(tl_check *check)
{
    for (unsigned layer = 0; layer < check->map->layer_count; layer++)
        if (!visit_cells(check, layer, is_unknown, note_code) || !check_shapes(check, layer))
            return false;
    return tl_report_causes(check, unknown_code);
}

static bool is_empty(tl_check *check, unsigned layer, tl_content content,
                     TL_UNUSED const void *user, bool *wanted)
{
    const tl_tile *empty = check->tileset ? tl_tileset_tile(check->tileset, layer, 0) : NULL;
    *wanted =
        !content.code && !content.tile.art && !(empty && tl_tile_pixels(check->tileset, empty, 0));
    return true;
}

static bool is_bare(const tl_check *check, int64_t x, int64_t y)
{
    bool bare = tl_on_level(check->level, x, y);
    for (unsigned layer = 0; bare && layer < check->map->layer_count; layer++)
        bare = !tl_layer_value(&check->map->layers[layer], (size_t)(y * check->map->width + x));
    return bare;
}

/* In an editor's map any layer may be the ground, and the void around a room or above a hill is
 * meant. So only a cell counts that is alone in having no tile at all. */
static void note_gap(tl_check *check, unsigned layer, uint32_t x, uint32_t y)
{
    bool alone = is_bare(check, x, y);
    for (int i = 0; alone && i < 9; i++)
        alone = i == 4 || !is_bare(check, (int64_t)x + i % 3 - 1, (int64_t)y + i / 3 - 1);
    if (alone)
        note_code(check, layer, x, y);
}

/* Not if something shows behind the tiles, or the map is scattered with them. */
static bool is_meant_full(const tl_check *check)
{
    const tl_map *map = check->map;
    bool full = !map->background.a && !map->grid.cropped && TL_ITEM(*check->used, bool, 0);
    for (size_t i = 0; i < map->stratum_count; i++)
        full &= map->strata[i].kind != TL_IMAGE_LAYER;
    size_t bare = 0;
    for (uint32_t y = 0; full && y < map->height; y++) {
        for (uint32_t x = 0; x < map->width; x++)
            bare += is_bare(check, x, y);
        full = bare <= tl_map_area(map) / 4;
    }
    return full && bare;
}

static tl_hint ground_hole(TL_UNUSED const tl_check *check, TL_UNUSED const tl_tally *tally)
{
    return tl_phrase("there is no ground");
}

bool tl_check_ground_holes(tl_check *check)
{
    const bool drawn_freely = !check->tileset || check->map->own_art;
    /* Seen from the side, an empty cell is the sky; and an editor's map does not say how it is
     * seen. */
    if (check->validator->settings->jumps ||
        (drawn_freely &&
         !(tl_rule_asked_for(check->validator, check->rule) && is_meant_full(check))))
        return true;
    return visit_cells(check, 0, is_empty, drawn_freely ? note_gap : note_code) &&
           tl_report_causes(check, ground_hole);
}

static bool has_name(tl_check *check, unsigned layer, tl_content content, const void *name,
                     bool *wanted)
{
    int64_t code = 0;
    if (check->tileset) {
        const tl_tile *named = tl_forbidden_tile(check->tileset, name);
        const tl_tile *tile = tl_tileset_tile(check->tileset, layer, content.code);
        *wanted = named && tile && named->layer == layer && named->first_code == tile->first_code;
    } else if (tl_parse_int(name, 0, INT32_MAX, &code)) {
        *wanted = !layer && content.code == code;
    } else {
        const tl_art *art = tl_map_art(check->map, content.tile);
        const tl_art_tile *tile = art ? tl_art_find(art, content.tile.id) : NULL;
        *wanted = tile && tl_same_word(tile->kind, name);
    }
    return true;
}

static bool is_picked(tl_check *check, unsigned layer, tl_content content, const void *selectors,
                      bool *wanted)
{
    const tl_map *map = check->map;
    *wanted = tl_picks_content(selectors, map, check->tileset, layer, content);
    for (const tl_stratum *s = map->strata; s < map->strata + map->stratum_count; s++)
        *wanted |= s->kind == TL_TILE_LAYER && s->layer == layer &&
                   (content.code || content.tile.art) &&
                   tl_select_layer(selectors, s, check->tileset);
    return true;
}

static bool art_has_name(const tl_map *map, const char *name)
{
    int64_t code = 0;
    bool found = tl_parse_int(name, 0, INT32_MAX, &code);
    for (const tl_art *art = map->arts; !found && art != map->arts + map->art_count; art++)
        for (size_t i = 0; i < art->tile_entry_count; i++)
            found |= tl_same_word(art->tiles[i].kind, name);
    return found;
}

/* Sets `row` to 1 for the wanted cells, and to 0 for the rest and beyond the map. */
static void fill_row(const tl_map *map, unsigned layer, const bool *wanted, uint32_t y,
                     uint8_t *restrict row)
{
    const tl_layer *l = &map->layers[layer];
    const size_t width = map->width;
    if (y >= map->height) {
        memset(row, 0, width);
    } else if (l->cell_bytes > 1) {
        for (size_t x = 0; x < width; x++)
            row[x] = wanted[tl_layer_value(l, y * width + x)];
    } else {
        const uint8_t *cells = tl_map_row(map, layer, y);
        for (size_t x = 0; x < width; x++)
            row[x] = wanted[cells[x]];
    }
}

static bool find_touching(tl_check *check, size_t pair, const unsigned layers[2],
                          const bool *wanted[2])
{
    const tl_map *map = check->map;
    const size_t width = map->width;
    const size_t stride = width + 2;
    const uint8_t may_share = layers[0] != layers[1];
    uint8_t *rows = tl_pool_alloc(check->validator->ctx, &check->pool, 3, stride);
    if (!rows)
        return false;
    fill_row(map, layers[1], wanted[1], 0, rows++ + 1);
    for (uint32_t y = 0; y < map->height; y++) {
        const uint8_t *above = rows + (y + 2) % 3 * stride;
        const uint8_t *row = rows + y % 3 * stride;
        uint8_t *below = rows + (y + 1) % 3 * stride;
        uint8_t *restrict hits = check->hits;
        fill_row(map, layers[1], wanted[1], y + 1, below);
        fill_row(map, layers[0], wanted[0], y, hits);
        for (size_t x = 0; x < width; x++)
            hits[x] &= above[x] | below[x] | (row - 1)[x] | row[x + 1] | (row[x] & may_share);
        tl_note_row(check, pair, layers[0], y);
    }
    return true;
}

static bool check_pair(tl_check *check, size_t number)
{
    const tl_forbidden *pair =
        &TL_ITEM(check->validator->settings->forbidden, tl_forbidden, number);
    const unsigned count = check->map->layer_count;
    const bool **sets =
        tl_pool_alloc(check->validator->ctx, &check->pool, 2 * (size_t)count, sizeof *sets);
    bool ok = sets != NULL;
    bool known = true;
    for (size_t i = 0; i < 2; i++) {
        const char *name = pair->names[i];
        const tl_selectors one = {{pair->selectors[i]}, 1};
        /* A tile may well be called "tile floor". */
        const bool named = check->tileset ? tl_forbidden_tile(check->tileset, name) != NULL
                                          : art_has_name(check->map, name);
        const bool picks = !named && one.items->name;
        known &= picks ? tl_selector_is_known(*one.items, check->map, check->tileset)
                       : art_has_name(check->map, name);
        for (unsigned layer = 0; ok && layer < count; layer++)
            ok = picks ? choose_values(check, layer, is_picked, &one, &sets[i * count + layer])
                       : choose_values(check, layer, has_name, name, &sets[i * count + layer]);
    }
    if (known)
        *pair->known = true;
    for (unsigned own = 0; ok && own < count; own++)
        for (unsigned other = 0; ok && sets[own] && other < count; other++)
            ok = !sets[count + other] ||
                 find_touching(check, number, (unsigned[]){own, other},
                               (const bool *[]){sets[own], sets[count + other]});
    return ok;
}

static tl_hint forbidden_pair(const tl_check *check, const tl_tally *tally)
{
    const tl_forbidden *pair =
        &TL_ITEM(check->validator->settings->forbidden, tl_forbidden, tally->cause);
    tl_hint names[2];
    for (unsigned i = 0; i < 2; i++) {
        const tl_tile *tile =
            check->tileset ? tl_forbidden_tile(check->tileset, pair->names[i]) : NULL;
        names[i] = tile ? tl_tile_phrase(tile) : tl_phrase("%.80s", pair->names[i]);
    }
    return tl_phrase("%s touches %s", names[0].text, names[1].text);
}

bool tl_check_forbidden_neighbours(tl_check *check)
{
    for (size_t i = 0; i < TL_ITEMS(check->validator->settings->forbidden, tl_forbidden); i++)
        if (!check_pair(check, i))
            return false;
    return tl_report_causes(check, forbidden_pair);
}

/* True if the tile's edge toward the other is drawn, or is meant to be hard. */
static bool settles_edge(const tl_tile *tile, const tl_tile *other)
{
    bool settled = tile->hard_edges;
    for (size_t i = 0; tile->edges && i < tile->edges->count; i++) {
        const tl_autotile *block = &tile->edges->blocks[i];
        settled |= !block->against_count;
        for (size_t k = 0; k < block->against_count; k++)
            settled |= block->against[k] == other;
    }
    for (size_t i = 0; i < tile->join_count; i++)
        settled |= tile->joins[i] == other;
    return settled;
}

static bool hard_edge(const tl_tileset *tileset, uint32_t code, uint32_t lower_code)
{
    const tl_tile *tile = tl_tileset_tile(tileset, 0, code);
    const tl_tile *other = tl_tileset_tile(tileset, 0, lower_code);
    return lower_code && lower_code < code && tile && other && tile->height == other->height &&
           !settles_edge(tile, other) && !settles_edge(other, tile);
}

static bool is_tied(tl_check *check, unsigned layer, tl_content content, TL_UNUSED const void *user,
                    bool *wanted)
{
    *wanted = check->used[layer].size > TL_CODES; /* too many to compare each with each */
    for (uint32_t value = 1; !*wanted && value < check->used[layer].size; value++)
        *wanted = TL_ITEM(check->used[layer], bool, value) &&
                  hard_edge(check->tileset, content.code,
                            tl_layer_content(&check->map->layers[layer], value).code);
    return true;
}

static void note_hard_edge(tl_check *check, unsigned layer, uint32_t x, uint32_t y)
{
    const tl_map *map = check->map;
    const uint32_t code = code_at(map, layer, x, y);
    const uint32_t beside[] = {code_at(map, layer, x, y - (y > 0)),
                               code_at(map, layer, x - (x > 0), y),
                               code_at(map, layer, x + (x + 1 < map->width), y),
                               code_at(map, layer, x, y + (y + 1 < map->height))};
    for (unsigned i = 0; i < TL_COUNT(beside); i++)
        if (beside[i] < code && hard_edge(check->tileset, code, beside[i]))
            tl_note_cell(check, cause_of(code, beside[i]), layer, x, y);
}

static tl_hint equal_height(const tl_check *check, const tl_tally *tally)
{
    const tl_tile *tile = tile_of_cause(check, tally->cause >> 32);
    return tl_phrase(
        "%s and %s both have Height %d, and meet in a hard edge", tl_tile_phrase(tile).text,
        tl_tile_phrase(tile_of_cause(check, (uint32_t)tally->cause)).text, tile->height);
}

bool tl_check_equal_heights(tl_check *check)
{
    if (!check->tileset->ini_path) /* a map's own pictures have no heights to set */
        return true;
    return visit_cells(check, 0, is_tied, note_hard_edge) && tl_report_causes(check, equal_height);
}

/* A part is not missed beyond the map's edge, nor if there is nothing to see on it. */
static bool part_missing(const tl_check *check, unsigned layer, uint32_t code, int64_t x, int64_t y)
{
    if (!tl_on_level(check->level, x, y) || code_at(check->map, layer, x, y) == code)
        return false;
    const tl_tile *tile = tl_tileset_tile(check->tileset, layer, code);
    const tl_color *pixels = tile ? tl_tile_pixels(check->tileset, tile, 0) : NULL;
    return pixels &&
           (tl_rows_carried(tile) || !tl_all_transparent(pixels, tl_tile_area(check->tileset)));
}

static void note_broken(tl_check *check, unsigned layer, uint32_t x, uint32_t y)
{
    const uint32_t code = code_at(check->map, layer, x, y);
    const tl_tile *tile = tl_tileset_tile(check->tileset, layer, code);
    const uint32_t column = (code - tile->first_code) % tile->columns;
    const uint32_t row = (code - tile->first_code) / tile->columns;
    if ((column > 0 && part_missing(check, layer, code - 1, x - 1LL, y)) ||
        (column + 1 < tile->columns && part_missing(check, layer, code + 1, x + 1, y)) ||
        (row > 0 && part_missing(check, layer, code - tile->columns, x, y - 1LL)) ||
        (row + 1 < tile->rows && part_missing(check, layer, code + tile->columns, x, y + 1)))
        tl_note_cell(check, cause_of(layer, tile->first_code), layer, x, y);
}

static tl_hint broken_object(const tl_check *check, const tl_tally *tally)
{
    const tl_tile *tile = tile_of_cause(check, tally->cause);
    return tl_phrase("%s, a picture of %ux%u cells, breaks off", tl_tile_phrase(tile).text,
                     tile->columns, tile->rows);
}

/* A picture whose middle parts are repeated is a kit for walls or roofs of any size. */
static void note_kit(tl_check *check, unsigned layer, uint32_t x, uint32_t y)
{
    const tl_map *map = check->map;
    const uint32_t code = code_at(map, layer, x, y);
    const tl_tile *tile = tl_tileset_tile(check->tileset, layer, code);
    const uint32_t column = (code - tile->first_code) % tile->columns;
    const uint32_t row = (code - tile->first_code) / tile->columns;
    if ((column && column + 1 < tile->columns && x && code_at(map, layer, x - 1, y) == code) ||
        (row && row + 1 < tile->rows && y && code_at(map, layer, x, y - 1) == code))
        check->kits[tile->first_code] = true;
}

static bool is_part(tl_check *check, unsigned layer, tl_content content, TL_UNUSED const void *user,
                    bool *wanted)
{
    const tl_tile *tile =
        content.code ? tl_tileset_tile(check->tileset, layer, content.code) : NULL;
    *wanted = tile && tile->columns * tile->rows > 1 && !check->kits[tile->first_code];
    return true;
}

static bool may_be_kit(tl_check *check, unsigned layer, tl_content content,
                       TL_UNUSED const void *user, bool *wanted)
{
    const tl_tile *tile =
        content.code ? tl_tileset_tile(check->tileset, layer, content.code) : NULL;
    *wanted = tile && TL_MAX(tile->columns, tile->rows) > 2;
    return true;
}

bool tl_check_broken_objects(tl_check *check)
{
    bool ok = true;
    for (unsigned layer = 1;
         ok && layer < TL_MIN(check->map->layer_count, check->tileset->layer_count); layer++)
        ok = (check->kits = tl_pool_alloc(check->validator->ctx, &check->pool,
                                          check->tileset->code_counts[layer], 1)) &&
             visit_cells(check, layer, may_be_kit, note_kit) &&
             visit_cells(check, layer, is_part, note_broken);
    return ok && tl_report_causes(check, broken_object);
}

static void note_speck(tl_check *check, uint32_t x, uint32_t y)
{
    const uint32_t code = code_at(check->map, 0, x, y);
    if (!code || (check->tileset && !tl_tileset_tile(check->tileset, 0, code)))
        return;
    for (int64_t near_y = y - 1LL; near_y <= y + 1; near_y++)
        for (int64_t near_x = x - 1LL; near_x <= x + 1; near_x++)
            if ((near_x != x || near_y != y) && tl_on_level(check->level, near_x, near_y) &&
                code_at(check->map, 0, near_x, near_y) == code)
                return;
    note_code(check, 0, x, y);
}

static tl_hint speck(const tl_check *check, const tl_tally *tally)
{
    const tl_hint tile = check->tileset ? tl_tile_phrase(tile_of_cause(check, tally->cause))
                                        : tl_phrase("tile %u", (uint32_t)tally->cause);
    return tl_phrase("a cell of %s stands alone", tile.text);
}

bool tl_check_specks(tl_check *check)
{
    const tl_map *map = check->map;
    for (uint32_t y = 0; y < map->height && tl_map_area(map) > 1; y++) {
        const uint8_t *row = tl_map_row(map, 0, y);
        for (uint32_t x = 0, run = 0; x < map->width; x += run) {
            run =
                map->layers->cell_bytes == 1 ? (uint32_t)tl_run_length(row + x, map->width - x) : 1;
            if (run == 1)
                note_speck(check, x, y);
        }
    }
    return tl_report_causes(check, speck);
}

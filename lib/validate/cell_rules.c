/* The rules about cells and their neighbours. */
#include "validate/check.h"

static const tl_tile *tile_of_cause(const tl_check *check, unsigned cause)
{
    return check->tileset->tiles[cause / TL_CODES][cause % TL_CODES];
}

/* Calls `visit` for each cell of a layer whose code is wanted, if the layer has any. */
static void visit_codes(tl_check *check, unsigned layer, const bool wanted[TL_CODES],
                        void (*visit)(tl_check *check, unsigned layer, uint32_t x, uint32_t y))
{
    const tl_map *map = check->map;
    bool any = false;
    for (unsigned code = 0; code < TL_CODES; code++)
        any |= wanted[code] && check->codes.used[layer][code];
    for (uint32_t y = 0; any && y < map->height; y++) {
        const uint8_t *row = tl_map_row(map, layer, y);
        for (uint32_t x = 0; x < map->width;) {
            if (wanted[row[x]])
                visit(check, layer, x++, y);
            else
                x += (uint32_t)tl_run_length(row + x, map->width - x);
        }
    }
}

static void note_code(tl_check *check, unsigned layer, uint32_t x, uint32_t y)
{
    tl_note_cell(check, layer * TL_CODES + tl_map_row(check->map, layer, y)[x], layer, x, y);
}

static tl_hint unknown_code(const tl_check *check, unsigned cause)
{
    (void)check;
    return tl_phrase("code %u of layer %u has no tile", cause % TL_CODES, cause / TL_CODES + 1);
}

bool tl_check_unknown_codes(tl_check *check)
{
    for (unsigned layer = 0; layer < check->map->layer_count; layer++) {
        bool unknown[TL_CODES] = {false};
        for (unsigned code = 1; code < TL_CODES; code++)
            unknown[code] = !check->tileset->tiles[layer][code];
        visit_codes(check, layer, unknown, note_code);
    }
    return tl_report_causes(check, unknown_code);
}

static tl_hint ground_hole(const tl_check *check, unsigned cause)
{
    (void)check;
    (void)cause;
    return tl_phrase("there is no ground");
}

bool tl_check_ground_holes(tl_check *check)
{
    const tl_tile *empty = check->tileset->tiles[0][0];
    const bool hole[TL_CODES] = {!empty || !tl_tile_pixels(check->tileset, empty, 0)};
    visit_codes(check, 0, hole, note_code);
    return tl_report_causes(check, ground_hole);
}

/* A row and those above and below it. Beyond the map's edge, the row stands in for them. */
typedef struct {
    const uint8_t *above, *row, *below;
    uint32_t last; /* column */
} rows;

static rows rows_around(const tl_map *map, unsigned layer, uint32_t y)
{
    return (rows){tl_map_row(map, layer, y - (y > 0)), tl_map_row(map, layer, y),
                  tl_map_row(map, layer, y + (y + 1 < map->height)), map->width - 1};
}

/* The codes of one picture: `first` and the `more` after it. */
typedef struct {
    uint8_t first, more;
} code_range;

static code_range codes_of(const tl_tile *tile)
{
    return (code_range){tile->first_code, (uint8_t)(tile->columns * tile->rows - 1)};
}

static inline uint8_t in_range(uint8_t code, code_range range)
{
    return (uint8_t)(code - range.first) <= range.more;
}

static bool occurs(const tl_check *check, const tl_tile *tile)
{
    return tile && memchr(&check->codes.used[tile->layer][tile->first_code], true,
                          codes_of(tile).more + 1U);
}

static void find_touching(const tl_map *map, const tl_tile *tile, const tl_tile *other, uint32_t y,
                          uint8_t *restrict hits)
{
    const uint8_t *own = tl_map_row(map, tile->layer, y);
    const rows near = rows_around(map, other->layer, y);
    const code_range own_codes = codes_of(tile);
    const code_range codes = codes_of(other);
    const uint8_t has_above = near.above != near.row;
    const uint8_t has_below = near.below != near.row;
    const uint8_t may_share = tile->layer != other->layer;
    for (size_t x = 0; x <= near.last; x++)
        hits[x] = (in_range(near.above[x], codes) & has_above) |
                  (in_range(near.below[x], codes) & has_below) |
                  (in_range(near.row[x], codes) & may_share);
    for (size_t x = 0; x < near.last; x++)
        hits[x] |= in_range(near.row[x + 1], codes);
    for (size_t x = 0; x < near.last; x++)
        hits[x + 1] |= in_range(near.row[x], codes);
    for (size_t x = 0; x <= near.last; x++)
        hits[x] &= in_range(own[x], own_codes);
}

static const tl_tile *forbidden_tile(const tl_check *check, size_t pair, unsigned which)
{
    const tl_forbidden *pairs = check->validator->forbidden.data;
    return tl_forbidden_tile(check->tileset, pairs[pair].names[which]);
}

static tl_hint forbidden_pair(const tl_check *check, unsigned cause)
{
    return tl_phrase("%s touches %s", tl_tile_phrase(forbidden_tile(check, cause, 0)).text,
                     tl_tile_phrase(forbidden_tile(check, cause, 1)).text);
}

bool tl_check_forbidden_neighbours(tl_check *check)
{
    size_t count = TL_ITEMS(check->validator->forbidden, tl_forbidden);
    for (size_t pair = 0; pair < count; pair++) {
        const tl_tile *tile = forbidden_tile(check, pair, 0);
        const tl_tile *other = forbidden_tile(check, pair, 1);
        if (!occurs(check, tile) || !occurs(check, other))
            continue;
        for (uint32_t y = 0; y < check->map->height; y++) {
            find_touching(check->map, tile, other, y, check->hits);
            tl_note_row(check, (unsigned)TL_MIN(pair, TL_CAUSES - 1), tile->layer, y);
        }
    }
    return tl_report_causes(check, forbidden_pair);
}

static bool hard_edge(const tl_tileset *tileset, unsigned code, unsigned lower_code)
{
    const tl_tile *tile = tileset->tiles[0][code];
    const tl_tile *other = tileset->tiles[0][lower_code];
    return lower_code && lower_code < code && tile && other && tile->height == other->height;
}

static void note_hard_edge(tl_check *check, unsigned layer, uint32_t x, uint32_t y)
{
    const rows near = rows_around(check->map, layer, y);
    const uint8_t code = near.row[x];
    const uint8_t beside[] = {near.above[x], near.row[x - (x > 0)], near.row[x + (x < near.last)],
                              near.below[x]};
    for (unsigned i = 0; i < TL_COUNT(beside); i++)
        if (beside[i] < code && hard_edge(check->tileset, code, beside[i]) &&
            !memchr(beside, beside[i], i))
            tl_note_cell(check, code * (unsigned)TL_CODES + beside[i], layer, x, y);
}

static tl_hint equal_height(const tl_check *check, unsigned cause)
{
    const tl_tile *tile = check->tileset->tiles[0][cause / TL_CODES];
    return tl_phrase("%s and %s both have Height %d, and meet in a hard edge",
                     tl_tile_phrase(tile).text,
                     tl_tile_phrase(check->tileset->tiles[0][cause % TL_CODES]).text, tile->height);
}

bool tl_check_equal_heights(tl_check *check)
{
    if (!check->tileset->ini_path) /* a map's own pictures have no heights to set */
        return true;
    bool tied[TL_CODES] = {false};
    for (unsigned code = 1; code < TL_CODES; code++)
        for (unsigned other = 1; check->codes.used[0][code] && other < code; other++)
            tied[code] |= check->codes.used[0][other] && hard_edge(check->tileset, code, other);
    visit_codes(check, 0, tied, note_hard_edge);
    return tl_report_causes(check, equal_height);
}

/* A part is not missed beyond the map's edge, nor if there is nothing to see on it. */
static bool part_missing(const tl_check *check, unsigned layer, int code, int64_t x, int64_t y)
{
    return tl_on_map(check->map, x, y) && tl_map_row(check->map, layer, (uint32_t)y)[x] != code &&
           check->part_shows[code];
}

static void note_broken(tl_check *check, unsigned layer, uint32_t x, uint32_t y)
{
    const int code = tl_map_row(check->map, layer, y)[x];
    const tl_tile *tile = check->tileset->tiles[layer][code];
    const int column = (code - tile->first_code) % tile->columns;
    const int row = (code - tile->first_code) / tile->columns;
    if ((column > 0 && part_missing(check, layer, code - 1, x - 1LL, y)) ||
        (column + 1 < tile->columns && part_missing(check, layer, code + 1, x + 1, y)) ||
        (row > 0 && part_missing(check, layer, code - tile->columns, x, y - 1LL)) ||
        (row + 1 < tile->rows && part_missing(check, layer, code + tile->columns, x, y + 1)))
        tl_note_cell(check, layer * TL_CODES + tile->first_code, layer, x, y);
}

static tl_hint broken_object(const tl_check *check, unsigned cause)
{
    const tl_tile *tile = tile_of_cause(check, cause);
    return tl_phrase("%s, a picture of %ux%u cells, breaks off", tl_tile_phrase(tile).text,
                     tile->columns, tile->rows);
}

/* True if the layer has `code` twice in a row, at a distance of `step` cells. */
static bool repeats(const tl_check *check, unsigned layer, unsigned code, size_t step)
{
    const uint8_t *cells = check->map->layers[layer].cells;
    const uint8_t *end = cells + tl_map_area(check->map) - step;
    for (const uint8_t *at = cells; (at = memchr(at, (int)code, (size_t)(end - at))); at++)
        if (at[step] == code && (step != 1 || (size_t)(at + 1 - cells) % check->map->width))
            return true;
    return false;
}

/* A picture whose middle parts are repeated is a kit for walls or roofs of any size. */
static bool is_kit(const tl_check *check, const tl_tile *tile)
{
    for (unsigned part = 0; part <= codes_of(tile).more; part++) {
        unsigned column = part % tile->columns;
        unsigned row = part / tile->columns;
        unsigned code = tile->first_code + part;
        if (check->codes.used[tile->layer][code] &&
            ((column && column + 1 < tile->columns && repeats(check, tile->layer, code, 1)) ||
             (row && row + 1 < tile->rows && repeats(check, tile->layer, code, check->map->width))))
            return true;
    }
    return false;
}

bool tl_check_broken_objects(tl_check *check)
{
    for (unsigned layer = 1; layer < check->map->layer_count; layer++) {
        bool is_part[TL_CODES] = {false};
        for (unsigned code = 1; code < TL_CODES; code++) {
            const tl_tile *tile = check->tileset->tiles[layer][code];
            if (tile && tile->first_code != code)
                is_part[code] = is_part[tile->first_code];
            else if (tile)
                is_part[code] = codes_of(tile).more && !is_kit(check, tile);
            const tl_color *pixels = is_part[code] ? tl_tile_pixels(check->tileset, tile, 0) : NULL;
            check->part_shows[code] =
                pixels && !tl_all_transparent(pixels, tl_tile_area(check->tileset));
        }
        visit_codes(check, layer, is_part, note_broken);
    }
    return tl_report_causes(check, broken_object);
}

static void note_speck(tl_check *check, unsigned layer, uint32_t x, uint32_t y)
{
    const uint8_t code = tl_map_row(check->map, layer, y)[x];
    for (int64_t near_y = y - 1LL; near_y <= y + 1; near_y++)
        for (int64_t near_x = x - 1LL; near_x <= x + 1; near_x++)
            if ((near_x != x || near_y != y) && tl_on_map(check->map, near_x, near_y) &&
                tl_map_row(check->map, layer, (uint32_t)near_y)[near_x] == code)
                return;
    note_code(check, layer, x, y);
}

static tl_hint speck(const tl_check *check, unsigned cause)
{
    return tl_phrase("a cell of %s stands alone", tl_tile_phrase(tile_of_cause(check, cause)).text);
}

bool tl_check_specks(tl_check *check)
{
    const tl_map *map = check->map;
    for (uint32_t y = 0; y < map->height && tl_map_area(map) > 1; y++) {
        const uint8_t *row = tl_map_row(map, 0, y);
        for (uint32_t x = 0, run = 0; x < map->width; x += run) {
            run = (uint32_t)tl_run_length(row + x, map->width - x);
            if (run == 1 && row[x] && check->tileset->tiles[0][row[x]])
                note_speck(check, 0, x, y);
        }
    }
    return tl_report_causes(check, speck);
}

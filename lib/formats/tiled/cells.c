/* From the gids of a tile layer to codes. */
#include "formats/tiled/read.h"

enum { ERASE = TL_CODES, BLOCK, MEMO_SIZE = 4096 };

typedef struct {
    tl_tiled_reader *r;
    unsigned index;
    const char *name;
    tl_place place; /* of the cell in hand, as are x and y */
    long long x, y;
    struct {
        uint32_t gid; /* the first with this code, or 0 */
        bool by_property;
    } owners[TL_CODES];
    struct {
        uint32_t gid, meaning; /* a code, ERASE or BLOCK */
    } memo[MEMO_SIZE];
    uint32_t row[];
} layer_reader;

#define CELL_LOSS(l, format, ...)                                                                 \
    tl_read_loss((l)->r->reading, (l)->place, "layer \"%s\", cell %lld,%lld: " format, (l)->name, \
                 (l)->x, (l)->y, __VA_ARGS__)

/* Leaves `*value` alone if the property is absent; false if it is no whole number. */
static bool whole_property(const cJSON *properties, const char *name, int64_t *value)
{
    const cJSON *item = tl_tiled_property(properties, name);
    if (cJSON_IsString(item))
        return tl_parse_int(item->valuestring, 0, INT32_MAX, value);
    if (cJSON_IsNumber(item) && item->valueint >= 0 && item->valuedouble == item->valueint) {
        *value = item->valueint;
        return true;
    }
    return !item;
}

static const char *set_name(const tl_tiled_tile *tile)
{
    return tl_json_text(tile->set->node, "name", "");
}

/* Sets `*code` to -1 if one of our own tiles does not belong here. */
static bool check_own_tile(layer_reader *l, const tl_tiled_tile *tile, int64_t *code)
{
    int64_t layer = 0;
    (void)whole_property(tl_json_get(tile->set->node, "properties"), "layer", &layer);
    /* Above the ground ids are codes, also for tiles that are newer than this file. */
    if (*code < 0 && layer > 1 && tile->id < TL_CODES)
        *code = tile->id;
    (void)whole_property(tile->properties, "layer", &layer);
    if (*code < 0)
        return CELL_LOSS(l, "tile %u of \"%s\" is a transition piece or a blank, not a whole tile",
                         tile->id, set_name(tile));
    if (!layer || layer == l->index + 1)
        return true;
    *code = -1;
    return CELL_LOSS(l, "tile %u of \"%s\" belongs on layer %lld and cannot be kept on layer %u",
                     tile->id, set_name(tile), (long long)layer, l->index + 1);
}

static bool claim_code(layer_reader *l, const tl_tiled_tile *tile, uint8_t code, bool by_property)
{
    uint32_t gid = tile->set->first_gid + tile->id;
    if (!l->owners[code].gid) {
        l->owners[code].gid = gid;
        l->owners[code].by_property = by_property;
        return !l->r->reading->map->tile_width || !code ||
               tl_tiled_carry_picture(l->r, tile, l->index, code);
    }
    return l->owners[code].gid == gid || (by_property && l->owners[code].by_property) ||
           CELL_LOSS(l,
                     "tile %u of \"%s\" would share code %u with another tile, unless each has a "
                     "\"code\" property",
                     tile->id, set_name(tile), code);
}

static bool find_code(layer_reader *l, const tl_tiled_tile *tile, uint32_t *meaning)
{
    int64_t code = -1;
    if (!whole_property(tile->properties, "code", &code))
        return tl_fail(l->r->ctx, tl_json_place(&tile->set->file->tree.json, tile->node),
                       "the \"code\" of tile %u of \"%s\" is no code; give a number from 0 to 255",
                       tile->id, set_name(tile));
    bool by_property = code >= 0;
    if (tl_tiled_marked(tile->set->node, NULL)) {
        by_property = true;
        if (!check_own_tile(l, tile, &code))
            return false;
    } else if (!by_property) {
        code = (int64_t)tile->id + 1;
    }
    if (code >= TL_CODES)
        return CELL_LOSS(l, "tile %u of \"%s\" would be code %lld, but codes end at 255", tile->id,
                         set_name(tile), (long long)code);
    *meaning = (uint32_t)TL_MAX(code, 0);
    return code < 0 || claim_code(l, tile, (uint8_t)code, by_property);
}

static bool find_meaning(layer_reader *l, uint32_t gid, uint32_t *meaning)
{
    tl_tiled_tile tile;
    *meaning = 0;
    if (!(gid & TL_GID_MASK))
        return true;
    if (!tl_tiled_find_tile(l->r, gid & TL_GID_MASK, &tile))
        return false;
    if (!tile.set)
        return tl_fail(l->r->ctx, l->place,
                       "layer \"%s\", cell %lld,%lld: no tileset has the tile %u; paint over it, "
                       "or restore its tileset",
                       l->name, l->x, l->y, gid & TL_GID_MASK);
    bool eraser = tl_tiled_marked(tile.node, TL_TILED_ERASER);
    if (l->index == TL_TILED_BLOCKED_INDEX) {
        *meaning = eraser ? 0 : BLOCK;
        return !eraser || CELL_LOSS(l, "%s", "the eraser cannot unblock a cell");
    }
    if (eraser && l->r->reading->options->edits) {
        *meaning = ERASE;
        return true;
    }
    if (eraser)
        return CELL_LOSS(l, "the eraser only has a meaning in a file given to %s", "--overlay");
    if (tl_tiled_marked(tile.node, TL_TILED_BLOCKED))
        return CELL_LOSS(l, "the blocked mark only has a meaning on the layer \"%s\"", "Blocked");
    if (gid > TL_GID_MASK &&
        !CELL_LOSS(l, "tile %u of \"%s\" cannot stay flipped or rotated", tile.id, set_name(&tile)))
        return false;
    return find_code(l, &tile, meaning);
}

static bool store_row(layer_reader *l, uint32_t left, uint32_t y, uint32_t width)
{
    tl_tiled_reader *r = l->r;
    tl_map *map = r->reading->map;
    uint8_t *cells = l->index < map->layer_count ? tl_map_row(map, l->index, y) + left : NULL;
    for (uint32_t i = 0; i < width; i++) {
        uint32_t gid = l->row[i];
        if (!gid)
            continue;
        size_t slot = gid % MEMO_SIZE;
        if (l->memo[slot].gid != gid) {
            l->x = r->left + left + i;
            l->y = r->top + y;
            l->memo[slot].gid = gid;
            if (!find_meaning(l, gid, &l->memo[slot].meaning))
                return false;
        }
        uint32_t meaning = l->memo[slot].meaning;
        if (meaning < TL_CODES && cells)
            cells[i] = (uint8_t)meaning;
        else if ((meaning == ERASE && !tl_map_erase(r->ctx, map, l->index, left + i, y)) ||
                 (meaning == BLOCK && !tl_map_block(r->ctx, map, left + i, y)))
            return false;
    }
    return true;
}

static bool read_chunk(layer_reader *l, tl_tiled_chunk *chunk)
{
    tl_tiled_reader *r = l->r;
    tl_gids *gids = &chunk->gids;
    bool lines = gids->form == TL_GIDS_CSV && !r->infinite && l->index != TL_TILED_BLOCKED_INDEX;
    bool ok = true;
    l->name = gids->layer_name;
    for (int64_t row = 0; ok && row < chunk->height; row++) {
        uint32_t y = (uint32_t)(chunk->y + row - r->top);
        if (gids->form == TL_GIDS_CSV)
            tl_scan_char(&gids->text, ' '); /* to the row's first number */
        l->place = gids->text.place;
        ok = tl_gids_read(gids, l->row, (size_t)chunk->width) &&
             store_row(l, (uint32_t)(chunk->x - r->left), y, (uint32_t)chunk->width) &&
             (!lines || tl_map_note_line(r->ctx, r->reading->map, l->index, y, l->place.line));
    }
    return tl_gids_close(gids, ok);
}

bool tl_tiled_read_cells(tl_tiled_reader *r, tl_tiled_chunk *chunks, size_t count, unsigned index)
{
    layer_reader *l = tl_alloc(r->ctx, 1, sizeof *l + r->reading->map->width * sizeof *l->row);
    if (!l)
        return false;
    l->r = r;
    l->index = index;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = read_chunk(l, &chunks[i]);
    free(l);
    return ok;
}

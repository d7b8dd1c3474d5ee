/* From the gids of a tile layer to what its cells hold. */
#include "tiled/read.h"

enum { MEMO_SIZE = 2048 };

typedef enum { VALUE, ERASE, BLOCK } effect;

typedef struct {
    uint32_t gid, value;
    effect effect;
} meaning;

typedef struct {
    tl_tiled_reader *r;
    unsigned index;
    const char *name;
    tl_place place; /* of the cell in hand, as are x and y */
    long long x, y;
    meaning memo[MEMO_SIZE];
    uint32_t row[];
} layer_reader;

#define CELL_LOSS(l, format, ...)                                                                 \
    tl_read_loss((l)->r->reading, (l)->place, "layer \"%s\", cell %lld,%lld: " format, (l)->name, \
                 (l)->x, (l)->y, __VA_ARGS__)

/* A tile that we exported stands for its code alone. One that does not belong here stays empty. */
static bool read_own_tile(layer_reader *l, const tl_art *art, tl_properties own, tl_tile_ref tile,
                          tl_content *content)
{
    uint32_t layer = 0;
    uint32_t code = tile.id;
    const tl_property *stated = tl_property_find(own, "code");
    if (stated && !tl_property_index(stated, &code))
        return tl_fail(l->r->ctx, tl_at(*art->path ? art->path : l->place.file, art->line),
                       "the \"code\" of tile %u of \"%s\" is no code; give a whole number", tile.id,
                       art->name);
    (void)tl_property_index(tl_property_find(art->properties, "layer"), &layer);
    /* Above the ground ids are codes, also for tiles that are newer than this file. */
    if (!stated && (layer < 2 || tile.id >= TL_CODES))
        return CELL_LOSS(l, "tile %u of \"%s\" is a transition piece or a blank, not a whole tile",
                         tile.id, art->name);
    if (l->r->reading->options->edits && tl_has_mark(l->r->map->properties, TL_MARKED_EDITS)) {
        *content = (tl_content){code, code ? tile : (tl_tile_ref){0}};
        return true; /* tl_map_overlay finds its layer */
    }
    (void)tl_property_index(tl_property_find(own, "layer"), &layer);
    if (layer && layer != l->index + 1)
        return CELL_LOSS(l, "tile %u of \"%s\" belongs on layer %u and cannot be kept on layer %u",
                         tile.id, art->name, layer, l->index + 1);
    *content = (tl_content){code, {.flips = code ? tile.flips : 0}};
    return true;
}

static bool find_meaning(layer_reader *l, meaning *found)
{
    tl_tiled_reader *r = l->r;
    if (!(found->gid & TL_GID_MASK))
        return true;
    tl_tile_ref tile = tl_tiled_find_tile(r, found->gid);
    const tl_art *art = tl_map_art(r->map, tile);
    if (!art)
        return tl_fail(r->ctx, l->place,
                       "layer \"%s\", cell %lld,%lld: no tileset has the tile %u; paint over it, "
                       "or restore its tileset",
                       l->name, l->x, l->y, found->gid & TL_GID_MASK);
    const tl_art_tile *entry = tl_art_find(art, tile.id);
    tl_properties own = entry ? entry->properties : (tl_properties){0};
    tl_content content = {tile.id + 1, tile};
    bool eraser = tl_has_mark(own, TL_MARKED_ERASER);
    if (l->index == TL_TILED_BLOCKED_INDEX) {
        found->effect = eraser ? VALUE : BLOCK;
        return !eraser || CELL_LOSS(l, "%s", "the eraser cannot unblock a cell");
    }
    if (eraser && r->reading->options->edits) {
        found->effect = ERASE;
        return true;
    }
    if (r->map->own_art || !tl_has_mark(art->properties, NULL)) {
        (void)tl_property_index(tl_property_find(own, "code"), &content.code);
        return tl_map_value_for(r->ctx, r->map, l->index, content, &found->value);
    }
    if (eraser)
        return CELL_LOSS(l, "the eraser only has a meaning in a file given to %s",
                         "tl_read_options.edits");
    if (tl_has_mark(own, TL_MARKED_BLOCKED))
        return CELL_LOSS(l, "the blocked mark only has a meaning on the layer \"%s\"", "Blocked");
    content = (tl_content){0};
    return read_own_tile(l, art, own, tile, &content) &&
           tl_map_value_for(r->ctx, r->map, l->index, content, &found->value);
}

static uint32_t slot_of(uint32_t gid)
{
    return (gid ^ gid >> 21) % MEMO_SIZE;
}

/* Turns gids into values from `i` on, until one is new or has an effect. */
static uint32_t look_up(const meaning *restrict memo, uint32_t *restrict row, uint32_t i,
                        uint32_t width)
{
    enum { STRIDE = 8 };
    while (i < width) {
        uint32_t gid = row[i];
        const meaning *known = &memo[slot_of(gid)];
        if (known->gid != gid || known->effect != VALUE)
            break;
        for (; width - i > STRIDE && !memcmp(row + i, row + i + 1, STRIDE * sizeof *row);
             i += STRIDE)
            for (size_t k = 0; k < STRIDE; k++)
                row[i + k] = known->value;
        row[i++] = known->value;
    }
    return i;
}

static bool store_row(layer_reader *l, uint32_t left, uint32_t y, uint32_t width)
{
    tl_tiled_reader *r = l->r;
    tl_map *map = r->map;
    if (!*l->row && !memcmp(l->row, l->row + 1, (width - 1) * sizeof *l->row))
        return true;
    for (uint32_t i = 0; (i = look_up(l->memo, l->row, i, width)) < width; i++) {
        meaning *known = &l->memo[slot_of(l->row[i])];
        if (known->gid != l->row[i]) {
            l->x = (long long)map->grid.origin_x + left + i;
            l->y = (long long)map->grid.origin_y + y;
            *known = (meaning){l->row[i]};
            if (!find_meaning(l, known))
                return false;
        }
        l->row[i] = known->value;
        if (known->effect != VALUE &&
            !(known->effect == ERASE ? tl_map_erase(r->ctx, map, l->index, left + i, y)
                                     : tl_map_block(r->ctx, map, left + i, y)))
            return false;
    }
    if (l->index != TL_TILED_BLOCKED_INDEX)
        tl_map_store_values(map, l->index, left, y, width, l->row);
    return true;
}

static bool read_chunk(layer_reader *l, tl_tiled_chunk *chunk)
{
    tl_tiled_reader *r = l->r;
    const tl_grid *grid = &r->map->grid;
    tl_gids *gids = &chunk->gids;
    bool lines = gids->form == TL_GIDS_CSV && !grid->infinite && l->index != TL_TILED_BLOCKED_INDEX;
    bool ok = true;
    l->name = gids->layer_name;
    for (int64_t row = 0; ok && row < chunk->height; row++) {
        uint32_t y = (uint32_t)(chunk->y + row - grid->origin_y);
        if (gids->form == TL_GIDS_CSV)
            tl_scan_char(&gids->text, ' '); /* to the row's first number */
        l->place = gids->text.place;
        ok = tl_gids_read(gids, l->row, (size_t)chunk->width) &&
             store_row(l, (uint32_t)(chunk->x - grid->origin_x), y, (uint32_t)chunk->width) &&
             (!lines || tl_map_note_line(r->ctx, r->map, l->index, y, l->place.line));
    }
    return tl_gids_close(gids, ok);
}

bool tl_tiled_read_cells(tl_tiled_reader *r, tl_tiled_chunk *chunks, size_t count, unsigned index)
{
    TL_FREED layer_reader *l = tl_alloc(r->ctx, 1, sizeof *l + r->map->width * sizeof *l->row);
    if (!l)
        return false;
    l->r = r;
    l->index = index;
    bool blocked = index == TL_TILED_BLOCKED_INDEX;
    bool ok = blocked || tl_map_need_palette(r->ctx, r->map, index);
    for (size_t i = 0; ok && i < count; i++)
        ok = read_chunk(l, &chunks[i]);
    if (ok && !blocked)
        tl_map_drop_idle_palette(r->map, index);
    return ok;
}

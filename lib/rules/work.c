/* From a map to a board, and back. */
#include "rules/work.h"
#include "map/resize.h"

enum { PIECE = 1024, CHUNK = 16 /* an infinite map grows by these, as in Tiled */ };

bool tl_work_open(tl_context *ctx, tl_work *work, tl_map *map, uint32_t margin)
{
    *work = (tl_work){map, {ctx, map->width + 2 * margin, map->height + 2 * margin}, margin};
    if (map->part_count || map->store->partial)
        return tl_bad_call(ctx, "%s is a world, or a part of a map; give one whole map",
                           map->source);
    return tl_map_check_size(ctx, tl_in(map->source), work->board.width, work->board.height, 1);
}

void tl_work_free(tl_work *work)
{
    for (uint32_t i = 0; i < TL_ITEMS(work->planes, tl_work_plane); i++)
        tl_buffer_free(&tl_work_plane_at(work, i)->contents);
    TL_FREE_BUFFERS(&work->planes, &work->arts);
    tl_board_free(&work->board);
}

static bool too_many(const tl_work *work, const char *name)
{
    return tl_fail(work->board.ctx, tl_in(work->map->source),
                   "layer \"%s\" has more than the limit of %d different tiles for rules; split it",
                   name, TL_MAX_BOARD_VALUES);
}

/* The board's cells of a row of the map. */
static uint16_t *row_of(const tl_work *work, uint32_t plane, uint32_t y)
{
    return tl_board_plane_at(&work->board, plane)->cells +
           ((size_t)y + work->margin) * work->board.width + work->margin;
}

static bool copy_layer(tl_work *work, uint32_t plane)
{
    const tl_map *map = work->map;
    tl_work_plane *own = tl_work_plane_at(work, plane);
    const tl_layer *layer = &map->layers[own->layer];
    if (layer->palette_size > TL_MAX_BOARD_VALUES)
        return too_many(work, layer->name);
    uint16_t most = 0;
    for (uint32_t y = 0; y < map->height; y++) {
        uint16_t *restrict to = row_of(work, plane, y);
        const uint8_t *restrict from = tl_map_row(map, own->layer, y);
        const size_t width = map->width;
        for (size_t x = 0; layer->cell_bytes == 1 && x < width; x++)
            to[x] = from[x];
        for (size_t x = 0; layer->cell_bytes > 1 && x < width; x++)
            to[x] = (uint16_t)tl_layer_value(layer, y * width + x);
        for (size_t x = 0; x < width; x++)
            most = TL_MAX(most, to[x]);
    }
    tl_content *contents =
        tl_buffer_grow(work->board.ctx, &own->contents, (most + 1U) * sizeof *contents);
    for (uint32_t value = 0; contents && value <= most; value++)
        contents[value] = tl_layer_content(layer, value);
    tl_board_plane_at(&work->board, plane)->value_count = most + 1U;
    return contents != NULL;
}

bool tl_work_plane_of(tl_work *work, uint32_t layer, const char *name, uint32_t *plane)
{
    tl_context *ctx = work->board.ctx;
    for (*plane = 0; *plane < TL_ITEMS(work->planes, tl_work_plane); ++*plane) {
        const tl_work_plane *known = tl_work_plane_at(work, *plane);
        if (known->layer == layer && (layer != TL_NEW_LAYER || !strcmp(known->name, name)))
            return true;
    }
    if (!tl_map_check_size(ctx, tl_in(work->map->source), work->board.width, work->board.height,
                           *plane + 1) ||
        !tl_board_add_plane(&work->board, plane) ||
        !tl_buffer_add(ctx, &work->planes, &(tl_work_plane){layer, name}, sizeof(tl_work_plane)))
        return false;
    return layer == TL_NEW_LAYER
               ? tl_buffer_pad(ctx, &tl_work_plane_at(work, *plane)->contents, sizeof(tl_content))
               : copy_layer(work, *plane);
}

static bool same_picture(const char *a, const char *b)
{
    return !strcmp(a, b) || tl_same_file(a, b);
}

/* As in Tiled, tilesets count as one if they cut the same pictures in the same way. */
static bool same_art(const tl_art *a, const tl_art *b)
{
    if (*a->path && *b->path && same_picture(a->path, b->path))
        return true;
    bool same = a->tile_width == b->tile_width && a->tile_height == b->tile_height &&
                a->margin == b->margin && a->spacing == b->spacing && a->offset_x == b->offset_x &&
                a->offset_y == b->offset_y && same_picture(a->sheet.path, b->sheet.path);
    if (!same || *a->sheet.path)
        return same;
    same = a->tile_entry_count == b->tile_entry_count &&
           (a->tile_entry_count || !strcmp(a->name, b->name));
    for (size_t i = 0; same && i < a->tile_entry_count; i++)
        same = a->tiles[i].id == b->tiles[i].id &&
               same_picture(a->tiles[i].picture.path, b->tiles[i].picture.path);
    return same;
}

bool tl_work_art_of(tl_work *work, const tl_art *art, uint32_t *number)
{
    const tl_map *map = work->map;
    /* The same file goes before a likeness, since a map may have both. */
    for (*number = 1; *art->path && *number <= map->art_count; ++*number)
        if (same_picture(art->path, map->arts[*number - 1].path))
            return true;
    for (*number = 1; *number <= map->art_count; ++*number)
        if (same_art(art, &map->arts[*number - 1]))
            return true;
    for (size_t i = 0; i < TL_ITEMS(work->arts, tl_work_art); i++, ++*number)
        if (same_art(art, TL_ITEM(work->arts, tl_work_art, i).art))
            return true;
    return tl_buffer_add(work->board.ctx, &work->arts, &(tl_work_art){art}, sizeof(tl_work_art));
}

bool tl_work_value_of(tl_work *work, uint32_t plane, tl_content content, uint16_t *value)
{
    tl_work_plane *own = tl_work_plane_at(work, plane);
    const tl_content *known = own->contents.data;
    const size_t count = TL_ITEMS(own->contents, tl_content);
    size_t i = 0;
    while (i < count && (memcmp(&known[i].tile, &content.tile, sizeof content.tile) != 0 ||
                         (!content.tile.art && known[i].code != content.code)))
        i++;
    own->written = true;
    *value = (uint16_t)i;
    if (i == TL_MAX_BOARD_VALUES)
        return too_many(work, own->name);
    tl_board_plane_at(&work->board, plane)->value_count += i == count;
    return i < count || tl_buffer_add(work->board.ctx, &own->contents, &content, sizeof content);
}

bool tl_work_adopt(tl_work *work, tl_tile_ref *tile)
{
    tl_map *map = work->map;
    size_t own = map->art_count;
    for (size_t i = 0; i < TL_ITEMS(work->arts, tl_work_art); i++)
        own -= TL_ITEM(work->arts, tl_work_art, i).number != 0;
    if (tile->art <= own)
        return true;
    tl_work_art *foreign = &TL_ITEM(work->arts, tl_work_art, tile->art - own - 1);
    tl_art art = *foreign->art;
    art.first_gid = art.line = 0;
    if (!foreign->number && !tl_map_add_art(work->board.ctx, map, &art))
        return false;
    tile->art = foreign->number = foreign->number ? foreign->number : (uint32_t)map->art_count;
    return true;
}

uint32_t tl_next_id(const tl_map *map, const char *counter, uint32_t in_use)
{
    uint32_t next = 0;
    (void)tl_property_index(tl_property_find(map->extras, counter), &next);
    return TL_MAX(next, in_use + 1);
}

bool tl_work_add_stratum(tl_work *work, tl_stratum_kind kind, const char *name)
{
    tl_context *ctx = work->board.ctx;
    tl_map *map = work->map;
    tl_stratum stratum = tl_usual_stratum(kind);
    bool has_cells = false;
    for (const tl_stratum *s = map->strata; s < map->strata + map->stratum_count; s++) {
        stratum.id = TL_MAX(stratum.id, s->id);
        has_cells |= s->kind == TL_TILE_LAYER;
        if (s->kind == TL_TILE_LAYER && kind == TL_TILE_LAYER) {
            stratum.encoding = s->encoding;
            stratum.compression = s->compression;
        }
    }
    stratum.id = stratum.id ? tl_next_id(map, "nextlayerid", stratum.id) : 0;
    stratum.name = name;
    if (kind != TL_TILE_LAYER)
        return tl_map_add_stratum(ctx, map, &stratum);
    /* A map without any tile layer still has an empty ground. */
    stratum.layer = has_cells ? map->layer_count : 0;
    return (!has_cells || tl_map_push_layer(ctx, map, NULL)) &&
           tl_map_add_stratum(ctx, map, &stratum) &&
           tl_map_name_layer(ctx, map, stratum.layer, name);
}

/* The box around the map and all that was put beside it, in the board's cells. */
static tl_box grown_box(const tl_work *work)
{
    const tl_board *board = &work->board;
    const tl_grid *grid = &work->map->grid;
    const tl_box own = tl_box_moved((tl_box){0, 0, work->map->width, work->map->height},
                                    work->margin, work->margin);
    const int64_t left = grid->origin_x - own.left; /* the editor's place of the board's corner */
    const int64_t top = grid->origin_y - own.top;
    tl_box all = own;
    for (uint32_t plane = 0; work->margin && plane < TL_ITEMS(work->planes, tl_work_plane);
         plane++) {
        const uint16_t *cells = tl_board_plane_at(board, plane)->cells;
        for (int64_t y = 0; y < board->height; y++) {
            for (int64_t x = 0; x < board->width; x++) {
                x = x == own.left && y >= own.top && y < own.bottom ? own.right : x;
                if (cells[y * board->width + x])
                    all = tl_box_around(all,
                                        tl_box_moved((tl_box){0, 0, CHUNK, CHUNK},
                                                     tl_floor_div(left + x, CHUNK) * CHUNK - left,
                                                     tl_floor_div(top + y, CHUNK) * CHUNK - top));
            }
        }
    }
    return all;
}

/* Gives each value that is in use the layer's own for it, and makes the layer if need be. */
static bool find_values(tl_work *work, uint32_t plane, uint32_t *values)
{
    tl_context *ctx = work->board.ctx;
    tl_work_plane *own = tl_work_plane_at(work, plane);
    const tl_board_plane *p = tl_board_plane_at(&work->board, plane);
    const size_t area = (size_t)work->board.width * work->board.height;
    for (size_t i = 0; !p->counts && i < area; i++)
        values[p->cells[i]] = 1;
    for (uint32_t value = 1; value < p->value_count; value++) {
        tl_content content = TL_ITEM(own->contents, tl_content, value);
        if (p->counts ? !p->counts[value] : !values[value])
            continue;
        if (own->layer == TL_NEW_LAYER) {
            if (!tl_work_add_stratum(work, TL_TILE_LAYER, own->name))
                return false;
            own->layer = work->map->strata[work->map->stratum_count - 1].layer;
        }
        /* With a palette, no value lapses while the others are asked for. */
        if (!tl_work_adopt(work, &content.tile) ||
            !tl_map_need_palette(ctx, work->map, own->layer) ||
            !tl_map_value_for(ctx, work->map, own->layer, content, &values[value]))
            return false;
    }
    values[0] = 0;
    return true;
}

/* `box` is where the map now lies on the board. */
static bool store_plane(tl_work *work, uint32_t plane, tl_box box)
{
    const tl_board *board = &work->board;
    const tl_board_plane *p = tl_board_plane_at(board, plane);
    TL_FREED uint32_t *values = tl_alloc(board->ctx, p->value_count, sizeof *values);
    if (!values || !find_values(work, plane, values))
        return false;
    const uint32_t layer = tl_work_plane_at(work, plane)->layer;
    const tl_box part = tl_box_shared(box, (tl_box){0, 0, board->width, board->height});
    for (int64_t y = part.top; layer != TL_NEW_LAYER && y < part.bottom; y++) {
        for (int64_t x = part.left; x < part.right; x += PIECE) {
            uint32_t piece[PIECE];
            const size_t count = (size_t)TL_MIN(part.right - x, PIECE);
            const uint16_t *from = p->cells + y * board->width + x;
            for (size_t i = 0; i < count; i++)
                piece[i] = values[from[i]];
            tl_map_store_values(work->map, layer, (uint32_t)(x - box.left), (uint32_t)(y - box.top),
                                count, piece);
        }
    }
    if (layer != TL_NEW_LAYER)
        tl_map_drop_idle_palette(work->map, layer);
    return true;
}

bool tl_work_commit(tl_work *work)
{
    const tl_box box = grown_box(work);
    bool ok = tl_map_reframe(work->board.ctx, work->map,
                             tl_box_moved(box, -(int64_t)work->margin, -(int64_t)work->margin));
    for (uint32_t plane = 0; ok && plane < TL_ITEMS(work->planes, tl_work_plane); plane++)
        ok = !tl_work_plane_at(work, plane)->written || store_plane(work, plane, box);
    return ok;
}

/* Looks that follow edits, in two steps that each touch only the cells nearby.
 *
 * First a window of the caller's map is cut out, and any rules run on that alone. It is so wide
 * that its middle comes out as on the whole map. All that this asks of rules is a bound on how far
 * they look, and that they roll by a cell's place on the map.
 *
 * What differs is then stored in the cells that a scene draws, and the scene lays the looks around
 * it again. It has sprites for every tile from the start.
 *
 * A map with its own art needs no window: LDtk's rules change no cells. See own_art.h. */
#include "cache/cache.h"
#include "live/own_art.h"
#include "rules/own.h"
#include <tileloom/live.h>

struct tl_live {
    const tl_map *source;
    const tl_tileset *tileset;  /* NULL for a map with its own art */
    const tl_tile_rules *rules; /* or NULL */
    tl_box reach;               /* the cells on which the rules make the cell 0,0 depend */
    uint32_t art_reach[TL_MAX_LAYERS];
    tl_live_art own;

    tl_map *shown;
    tl_scene scene;
    tl_cache_options options;
    tl_storer table;
    tl_buffer sprites;
    uint8_t *indices;
    tl_tlc view;
};

enum { INDEX_BYTES = 4 };

static tl_box on_map(const tl_live *live, tl_box box)
{
    return tl_box_shared(box, (tl_box){0, 0, live->source->width, live->source->height});
}

/* The same without any art of the map's own. */
static tl_content bare_content(const tl_map *map, unsigned layer, int64_t x, int64_t y)
{
    const tl_content content = tl_map_get(map, layer, (uint32_t)x, (uint32_t)y);
    return (tl_content){content.code, {.flips = content.tile.flips}};
}

static bool is_plain(const tl_map *map, unsigned layer)
{
    return map->layers[layer].cell_bytes == 1 && !map->layers[layer].palette;
}

static bool copy_layer(tl_context *ctx, const tl_map *from, unsigned layer, tl_map *to)
{
    const uint32_t left = (uint32_t)(to->grid.origin_x - from->grid.origin_x);
    const uint32_t top = (uint32_t)(to->grid.origin_y - from->grid.origin_y);
    const bool plain = is_plain(from, layer);
    for (uint32_t y = 0; y < to->height; y++) {
        if (plain)
            memcpy(tl_map_row(to, layer, y), tl_map_row(from, layer, top + y) + left, to->width);
        for (uint32_t x = 0; !plain && x < to->width; x++)
            if (!tl_map_set(ctx, to, layer, x, y, bare_content(from, layer, left + x, top + y)))
                return false;
    }
    return true;
}

/* A part of the source, with all the tileset's layers, after the rules. */
static tl_map *ruled_window(tl_context *ctx, const tl_live *live, tl_box box, tl_box *further)
{
    const tl_map *source = live->source;
    tl_map *window = tl_map_new(ctx, source->source, box.right - box.left, box.bottom - box.top,
                                TL_MAX(source->layer_count, live->tileset->layer_count));
    if (!window)
        return NULL;
    window->grid.origin_x = (int32_t)(source->grid.origin_x + box.left);
    window->grid.origin_y = (int32_t)(source->grid.origin_y + box.top);
    bool ok = true;
    for (unsigned layer = 0; ok && layer < source->layer_count; layer++)
        ok = copy_layer(ctx, source, layer, window);
    const tl_box whole =
        tl_box_moved((tl_box){0, 0, source->width, source->height}, -box.left, -box.top);
    if (ok && (!live->rules || tl_tile_rules_put_tiles(ctx, live->rules, window, whole, further)))
        return window;
    tl_map_free(window);
    return NULL;
}

typedef struct {
    uint32_t layer, x, y;
    tl_content content;
} change;

static bool check_change(tl_context *ctx, const tl_live *live, const change *c)
{
    if (!live->tileset)
        return tl_intern_find(&live->own.ready, &(tl_layer_tile){c->layer, c->content},
                              &(uint32_t){0}) ||
               tl_fail(
                   ctx, tl_in(live->source->source),
                   "layer \"%s\" has code %u at %u,%u, a tile for which it is not ready; change "
                   "the cell, or call tl_live_open again",
                   live->source->layers[c->layer].name, c->content.code, c->x, c->y);
    if (c->content.tile.flips)
        return tl_bad_call(ctx,
                           "layer %u has a newly flipped tile at %u,%u; call tl_live_open again",
                           c->layer + 1, c->x, c->y);
    return !c->content.code || tl_tileset_tile(live->tileset, c->layer, c->content.code) ||
           tl_fail(ctx, tl_in(live->source->source),
                   "layer %u has code %u at %u,%u, which has no tile in %s; add the tile, or "
                   "change the cell",
                   c->layer + 1, c->content.code, c->x, c->y, live->tileset->path);
}

static tl_content content_to_show(const tl_live *live, const tl_map *window, unsigned layer,
                                  int64_t x, int64_t y)
{
    return live->tileset ? bare_content(window, layer, x, y)
                         : tl_live_art_content(live->shown, layer,
                                               tl_map_get(window, layer, (uint32_t)x, (uint32_t)y));
}

/* Lists where `cells` of a window, which lies at `box`, differ from what is shown. */
static bool find_changes(tl_context *ctx, const tl_live *live, const tl_map *window, tl_box box,
                         tl_box cells, tl_buffer *changes)
{
    const tl_map *shown = live->shown;
    for (uint32_t layer = 0; layer < window->layer_count; layer++) {
        const bool plain = is_plain(window, layer) && is_plain(shown, layer);
        for (uint32_t y = (uint32_t)cells.top; y < cells.bottom; y++) {
            if (plain &&
                !memcmp(tl_map_row(window, layer, (uint32_t)(y - box.top)) + cells.left - box.left,
                        tl_map_row(shown, layer, y) + cells.left,
                        (size_t)(cells.right - cells.left)))
                continue;
            for (uint32_t x = (uint32_t)cells.left; x < cells.right; x++) {
                const change c = {layer, x, y,
                                  content_to_show(live, window, layer, x - box.left, y - box.top)};
                const tl_content old = tl_map_get(shown, layer, x, y);
                if (memcmp(&c.content, &old, sizeof old) != 0 &&
                    !(check_change(ctx, live, &c) && tl_buffer_add(ctx, changes, &c, sizeof c)))
                    return false;
            }
        }
    }
    return true;
}

/* Adds the blocks in which it may show to `stale`. With a tileset, those are the cells. */
static bool store_change(tl_context *ctx, tl_live *live, const change *c, tl_box *stale)
{
    const tl_scene *scene = &live->scene;
    if (!live->tileset) {
        const tl_box pixels = tl_live_art_spread(&live->own, scene, c->layer, c->x, c->y);
        *stale =
            tl_box_around(*stale, tl_box_in_steps(pixels, scene->block_width, scene->block_height));
        return tl_map_set(ctx, live->shown, c->layer, c->x, c->y, c->content);
    }
    const int64_t reach = live->art_reach[c->layer];
    *stale = tl_box_around(
        *stale, tl_box_moved((tl_box){-reach, -reach, reach + 1, reach + 1}, c->x, c->y));
    /* Masks are found in a copy of the ground, unless that has one byte for each code. */
    if (!c->layer)
        tl_map_row(scene->parts->ground, 0, c->y)[c->x] =
            c->content.code < TL_CODES ? (uint8_t)c->content.code : 0;
    return tl_map_set(ctx, live->shown, c->layer, c->x, c->y, c->content);
}

static bool lay_looks(tl_context *ctx, tl_live *live, tl_box cells)
{
    tl_storer *table = &live->table;
    const uint32_t left = (uint32_t)cells.left;
    const uint32_t count = (uint32_t)(cells.right - cells.left);
    const int64_t across = live->scene.block_width;
    const int64_t down = live->scene.block_height;
    bool ok = tl_narrow_free_layers(
        ctx, &live->own, &live->scene,
        (tl_box){cells.left * across, cells.top * down, cells.right * across, cells.bottom * down});
    table->ctx = ctx;
    for (uint32_t y = (uint32_t)cells.top; ok && y < cells.bottom; y++) {
        const uint32_t *looks = tl_looks_row(ctx, &table->looks, left, y, count);
        uint8_t *to = live->indices + ((size_t)y * live->view.width + left) * INDEX_BYTES;
        ok = looks != NULL;
        for (uint32_t i = 0, number = 0; ok && i < count; i++, to += INDEX_BYTES)
            if ((ok = tl_store_look(table, looks[i], left + i, y, &number)))
                tl_store32(to, number);
    }
    live->view.starts = table->starts.data;
    live->view.stack_count = (uint32_t)(table->starts.size / 4 - 1);
    live->view.overlays = table->pieces.data ? table->pieces.data : table->starts.data;
    live->view.overlay_count = (uint32_t)(table->pieces.size / TL_TLC_PIECE_BYTES);
    return ok;
}

static bool is_inside(tl_box inner, tl_box outer)
{
    const tl_box both = tl_box_around(inner, outer);
    return !memcmp(&both, &outer, sizeof outer);
}

/* Only running the rules shows how far their large pictures push each other. Until the window has
 * allowed for that, a wider one is tried. */
static bool find_ruled_changes(tl_context *ctx, const tl_live *live, tl_box edited,
                               tl_buffer *changes)
{
    for (tl_box allowed = {0, 0, 1, 1};;) {
        const tl_box reach = tl_chained_steps(live->reach, allowed);
        const tl_box cells =
            on_map(live, (tl_box){edited.left - reach.right + 1, edited.top - reach.bottom + 1,
                                  edited.right - reach.left, edited.bottom - reach.top});
        const tl_box box = on_map(live, tl_chained_steps(cells, reach));
        tl_box further = allowed;
        tl_map *window = ruled_window(ctx, live, box, &further);
        const bool settled = !window || is_inside(further, allowed);
        const bool ok =
            window && (!settled || find_changes(ctx, live, window, box, cells, changes));
        tl_map_free(window);
        if (settled)
            return ok;
        /* With room to spare, since a wider window may have longer chains. */
        allowed = tl_box_around(allowed, tl_chained_steps(further, further));
    }
}

static tl_box all_blocks(const tl_live *live)
{
    return (tl_box){0, 0, live->scene.columns, live->scene.rows};
}

static bool follow(tl_context *ctx, tl_live *live, tl_box edited, tl_box *stale)
{
    TL_OWNED(tl_buffer) changes = {0};
    bool ok = live->tileset ? find_ruled_changes(ctx, live, edited, &changes)
                            : find_changes(ctx, live, live->source, (tl_box){0}, edited, &changes);
    for (size_t i = 0; ok && i < TL_ITEMS(changes, change); i++)
        ok = store_change(ctx, live, &TL_ITEM(changes, change, i), stale);
    *stale = tl_box_shared(*stale, all_blocks(live));
    return ok && (tl_box_empty(*stale) || lay_looks(ctx, live, *stale));
}

bool tl_live_update(tl_context *ctx, tl_live *live, tl_rect changed, tl_rect *redrawn)
{
    const tl_map *source = live->source;
    const tl_box edited = on_map(
        live, tl_box_moved((tl_box){0, 0, changed.width, changed.height}, changed.x, changed.y));
    tl_box stale = {0};
    if (source->width != live->shown->width || source->height != live->shown->height ||
        source->layer_count > live->shown->layer_count)
        return tl_bad_call(ctx, "%s has another size or more layers; call tl_live_open again",
                           source->source);
    const bool ok = tl_box_empty(edited) || follow(ctx, live, edited, &stale);
    if (redrawn)
        *redrawn = tl_box_empty(stale) ? (tl_rect){0}
                                       : (tl_rect){(uint32_t)stale.left, (uint32_t)stale.top,
                                                   (uint32_t)(stale.right - stale.left),
                                                   (uint32_t)(stale.bottom - stale.top)};
    return ok;
}

/* The scene goes by the layers' values, so each tile needs its own before that is built. */
static bool show_codes(tl_context *ctx, tl_live *live)
{
    const tl_tileset *tileset = live->tileset;
    const tl_box all = {0, 0, live->source->width, live->source->height};
    uint32_t value = 0;
    if (!(live->shown = ruled_window(ctx, live, all, NULL)))
        return false;
    live->shown->grid =
        (tl_grid){.origin_x = live->source->grid.origin_x, .origin_y = live->source->grid.origin_y};
    for (const tl_tile *tile = NULL; (tile = tl_next_tile(tileset, tile));)
        if (!tl_map_value_for(ctx, live->shown, tile->layer, (tl_content){tile->code}, &value))
            return false;
    for (unsigned layer = 0; layer < tileset->layer_count; layer++)
        live->art_reach[layer] = TL_MAX(tl_tileset_reach(tileset, layer), !layer /* masks */);
    return true;
}

static bool start_table(tl_context *ctx, tl_live *live)
{
    const tl_scene *scene = &live->scene;
    tl_storer *table = &live->table;
    const tl_tileset *tileset = live->tileset;
    if (tileset &&
        (scene->block_width != tileset->tile_width || scene->block_height != tileset->tile_height))
        return tl_bad_call(ctx, "tiles of %ux%u pixels cannot follow edits; use tl_cache_make",
                           tileset->tile_width, tileset->tile_height);
    *table = (tl_storer){ctx, scene, &live->options, live->shown, {scene}};
    if (!tl_map_check_size(ctx, tl_in(live->source->source), scene->columns, scene->rows, 1) ||
        !tl_storer_start(table) || !tl_store_every_sprite(table, &live->sprites) ||
        !(live->indices = tl_alloc(ctx, (size_t)scene->columns * scene->rows, INDEX_BYTES)))
        return false;
    live->view = (tl_tlc){scene->columns,
                          scene->rows,
                          .index_bytes = INDEX_BYTES,
                          .transitions = tileset ? (uint8_t)tileset->transitions : 0,
                          .diagonals = tileset && tileset->diagonals,
                          .indices = live->indices,
                          .version = 2,
                          .block_width = scene->block_width,
                          .block_height = scene->block_height,
                          .pixel_width = scene->width,
                          .pixel_height = scene->height,
                          .sprite_count = (uint32_t)(live->sprites.size / TL_TLC_SPRITE_BYTES),
                          .path_bytes = (uint32_t)table->paths.size,
                          .sprites = live->sprites.data,
                          .paths = table->paths.data};
    return true;
}

/* Why a map cannot follow edits, and the remedy; or NULL. */
static const char *obstacle(const tl_map *map, const tl_tileset *tileset,
                            const tl_tile_rules *rules)
{
    if (map->part_count || map->store->partial)
        return "it is a world, or only some rows; give one whole map";
    if (map->grid.orientation != TL_ORTHOGONAL || map->grid.infinite)
        return "it is infinite or not orthogonal; give a map of fixed size on a plain grid";
    if (map->own_art)
        return tileset || rules ? "it has its own art; give no tileset and no rules" : NULL;
    if (!tileset)
        return "it has no art of its own; give a tileset";
    return tl_has_usual_strata(map) ? NULL : "it has an editor's layers; give only its codes";
}

tl_live *tl_live_open(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                      const tl_tile_rules *rules)
{
    const char *why = obstacle(map, tileset, rules);
    if (why) {
        (void)tl_bad_call(ctx, "%s cannot follow edits: %s", map->source, why);
        return NULL;
    }
    tl_live *live = tl_alloc(ctx, 1, sizeof *live);
    if (!live)
        return NULL;
    *live =
        (tl_live){map, tileset, rules, rules ? tl_tile_rules_reach(rules) : (tl_box){0, 0, 1, 1}};
    if ((tileset ? show_codes(ctx, live)
                 : (live->shown = tl_live_art_copy(ctx, &live->own, map)) != NULL) &&
        tl_scene_build(ctx, &live->scene, live->shown, tileset, &(tl_render_options){0},
                       TL_SCENE_MOVING | TL_SCENE_EVERY_TILE) &&
        (tileset || tl_find_free_layers(ctx, &live->own, &live->scene)) && start_table(ctx, live) &&
        lay_looks(ctx, live, all_blocks(live)))
        return live;
    tl_live_free(live);
    return NULL;
}

void tl_live_free(tl_live *live)
{
    if (!live)
        return;
    tl_storer_free(&live->table);
    tl_scene_free(&live->scene);
    tl_live_art_free(&live->own);
    tl_map_free(live->shown);
    tl_buffer_free(&live->sprites);
    free(live->indices);
    free(live);
}

const tl_tlc *tl_live_view(const tl_live *live)
{
    return &live->view;
}

const tl_map *tl_live_cells(const tl_live *live)
{
    return live->shown;
}

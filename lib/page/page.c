/* The zoomable page: viewer.html with its style, its scripts and the packed map put in.
 *
 * A "look" is all that can be seen of a cell: its stack's number (4 bytes), its open sides, and a
 * code and a variant for each layer. The page holds each distinct look once, and a look's number
 * for each cell. */
#include "page/page.h"
#include "autotile/stack.h"
#include "base/packed_text.h"
#include "scene/frames.h"

static const unsigned char markup[] = {
#include "viewer.html.inc"
    0};
static const unsigned char style[] = {
#include "viewer.css.inc"
    0};
static const unsigned char script[] = {
#include "viewer.world.js.inc"

#include "viewer.terrain.js.inc"

#include "viewer.overlay.js.inc"

#include "viewer.panel.js.inc"

#include "viewer.js.inc"
    0};

enum {
    MOST_CELLS = 1 << 28, /* browsers make no arrays of over 2 GB */
    LOOK_SIDES = 4,
    LOOK_LAYERS = 5,
    MOST_LOOK_BYTES = LOOK_LAYERS + 2 * TL_MAX_LAYERS
};

typedef struct {
    tl_context *ctx;
    const tl_map *map;
    const tl_tileset *tileset;
    const tl_tlc *cache;
    tl_output *out;
    tl_pool pool;
    tl_intern looks;
    uint64_t frames[TL_MAX_LAYERS][TL_CODES]; /* a bit for each atlas frame that is shown */
    tl_packed_text part;                      /* the one that is being written */
} page;

static void begin_part(page *p, const char *name)
{
    tl_printf(p->out, "<script type=\"application/octet-stream\" id=\"data-%s\">", name);
    tl_packed_begin(&p->part, p->out);
}

static void end_part(page *p)
{
    tl_packed_end(&p->part);
    tl_puts(p->out, "</script>\n");
}

static bool put_part(page *p, const char *name, const uint8_t *bytes, size_t size)
{
    begin_part(p, name);
    bool ok = tl_packed_put(p->ctx, &p->part, bytes, size);
    end_part(p);
    return ok;
}

/* Writes the looks of `count` cells from x,y. `sides` is room for a byte per cell. */
static void find_looks(page *p, uint32_t x, uint32_t y, uint32_t count, uint8_t *sides,
                       uint8_t *looks)
{
    const size_t size = p->looks.key_size;
    const tl_tlc cache = *p->cache;
    tl_walk_row(p->tileset, p->map, x, y, count, sides);
    for (uint32_t i = 0; i < count; i++) {
        tl_store32(looks + i * size, tl_tlc_index(&cache, x + i, y));
        looks[i * size + LOOK_SIDES] = sides[i];
    }
    for (unsigned layer = 0; layer < p->map->layer_count; layer++) {
        const uint8_t *codes = tl_map_row(p->map, layer, y) + x;
        uint8_t *to = looks + LOOK_LAYERS + 2 * layer;
        for (uint32_t i = 0; i < count; i++, to += size) {
            const tl_tile *tile = p->tileset->tiles[layer][codes[i]];
            bool varies = tile && tile->variant_count;
            to[0] = codes[i];
            to[1] = varies ? (uint8_t)tl_tile_variant(p->tileset, tile, x + i, y) : 0;
        }
    }
}

/* Numbers the looks of `count` cells from the cell `first`, in reading order. */
static bool number_cells(page *p, size_t first, size_t count, uint32_t *numbers)
{
    enum { RUN = 256 };
    uint8_t sides[RUN];
    uint8_t looks[RUN * MOST_LOOK_BYTES];
    const size_t size = p->looks.key_size;
    while (count) {
        uint32_t x = (uint32_t)(first % p->map->width);
        uint32_t run = (uint32_t)TL_MIN(TL_MIN(count, (size_t)RUN), (size_t)p->map->width - x);
        find_looks(p, x, (uint32_t)(first / p->map->width), run, sides, looks);
        for (uint32_t i = 0; i < run; i++) {
            const uint8_t *look = looks + i * size;
            if (i && !memcmp(look, look - size, size))
                numbers[i] = numbers[i - 1];
            else if (!tl_intern_add(p->ctx, &p->looks, look, &numbers[i]))
                return false;
        }
        first += run;
        numbers += run;
        count -= run;
    }
    return true;
}

/* A band is a count of planes, then the lowest byte of each cell's number, then the next. */
static bool put_cells(page *p)
{
    const size_t area = tl_map_area(p->map);
    const size_t most = TL_MIN(area, (size_t)TL_PAGE_BAND_CELLS);
    uint32_t *numbers = tl_pool_alloc(p->ctx, &p->pool, most, sizeof *numbers);
    uint8_t *band = numbers ? tl_pool_alloc(p->ctx, &p->pool, 1 + 4 * most, 1) : NULL;
    if (!band)
        return false;
    begin_part(p, "cells");
    for (size_t first = 0; first < area && tl_output_ok(p->out); first += most) {
        size_t count = TL_MIN(area - first, most);
        if (!number_cells(p, first, count, numbers))
            return false;
        unsigned planes = 0;
        for (uint32_t rest = p->looks.count - 1; rest; rest >>= 8, planes++)
            for (size_t i = 0; i < count; i++)
                band[1 + planes * count + i] = (uint8_t)(numbers[i] >> 8 * planes);
        band[0] = (uint8_t)planes;
        if (!tl_packed_put(p->ctx, &p->part, band, 1 + planes * count))
            return false;
    }
    end_part(p);
    return true;
}

static bool put_looks(page *p)
{
    for (uint32_t i = 0; i < p->looks.count; i++) {
        const uint8_t *tile = (const uint8_t *)tl_intern_key(&p->looks, i) + LOOK_LAYERS;
        for (unsigned layer = 0; layer < p->map->layer_count; layer++, tile += 2)
            p->frames[layer][tile[0]] |= UINT64_C(1) << (TL_PLAIN_FRAME + tile[1]);
    }
    return put_part(p, "looks", p->looks.keys.data, p->looks.keys.size);
}

/* Each stack is laid out like a tl_stack. */
static bool put_stacks(page *p)
{
    tl_stack *stacks = tl_pool_alloc(p->ctx, &p->pool, p->cache->stack_count, sizeof *stacks);
    if (!stacks)
        return false;
    for (uint32_t i = 0; i < p->cache->stack_count; i++) {
        stacks[i] = tl_cached_stack(p->cache, i);
        for (unsigned k = 0; k < stacks[i].count; k++) {
            tl_overlay overlay = stacks[i].overlays[k];
            p->frames[0][overlay.terrain] |= UINT64_C(1) << overlay.frame;
        }
    }
    return put_part(p, "stacks", (const uint8_t *)stacks, p->cache->stack_count * sizeof *stacks);
}

/* A picture is its layer, code, frame and a zero, then bare RGBA: a browser would round the
 * colours of a PNG's translucent pixels. */
static bool add_pictures(page *p, const tl_tile *tile, tl_color *record)
{
    const size_t area = tl_tile_area(p->tileset);
    for (unsigned frame = 0; frame < TL_ATLAS_FRAMES; frame++) {
        if (!(p->frames[tile->layer][tile->code] >> frame & 1))
            continue;
        record[0] = (tl_color){tile->layer, tile->code, (uint8_t)frame, 0};
        if (frame < TL_PLAIN_FRAME) {
            tl_draw_frame(p->tileset, tile, frame, record + 1);
        } else {
            const tl_color *pixels = tl_tile_pixels(p->tileset, tile, frame - TL_PLAIN_FRAME);
            if (!pixels)
                continue;
            memcpy(record + 1, pixels, area * sizeof *pixels);
        }
        if (!tl_packed_put(p->ctx, &p->part, (const uint8_t *)record, (1 + area) * sizeof *record))
            return false;
    }
    return true;
}

static bool put_pictures(page *p, const tl_code_set *codes)
{
    tl_color *record =
        tl_pool_alloc(p->ctx, &p->pool, 1 + tl_tile_area(p->tileset), sizeof *record);
    if (!record)
        return false;
    begin_part(p, "pictures");
    for (unsigned layer = 0; layer < p->map->layer_count; layer++) {
        for (unsigned code = 0; code < TL_CODES; code++) {
            const tl_tile *tile = p->tileset->tiles[layer][code];
            if (tile && codes->used[layer][code] && !add_pictures(p, tile, record))
                return false;
        }
    }
    end_part(p);
    return true;
}

static bool put_page(page *p, const tl_code_set *codes, tl_output *facts)
{
    size_t size;
    const uint8_t *json = tl_output_bytes(facts, &size);
    if (!json)
        return tl_no_memory(p->ctx);
    const char *start = (const char *)markup;
    const char *head_end = strstr(start, "</head>");
    const char *body_end = strstr(head_end, "</body>");
    tl_printf(p->out, "%.*s<style>\n%s</style>\n%.*s", (int)(head_end - start), start, style,
              (int)(body_end - head_end), head_end);
    if (!put_part(p, "facts", json, size) || !put_cells(p) || !put_looks(p) || !put_stacks(p) ||
        !put_pictures(p, codes))
        return false;
    tl_printf(p->out, "<script>\n%s</script>\n%s", script, body_end);
    return true;
}

static bool prepare(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                    const tl_render_options *options, tl_code_set *codes)
{
    if (!tileset || map->part_count || map->stratum_count)
        return tl_bad_call(ctx, "a page needs a map that is drawn from a tileset");
    if (map->store->partial)
        return tl_bad_call(ctx, "a page needs the whole map; load all of its rows");
    if (tl_map_area(map) > MOST_CELLS)
        return tl_fail(ctx, tl_in(map->source),
                       "%ux%u cells are more than a browser can hold, which is 16384x16384; "
                       "write a pyramid with --tiles instead",
                       map->width, map->height);
    for (unsigned layer = 0; layer < map->layer_count; layer++)
        if (!tl_tileset_check_codes(ctx, tileset, map, layer, tl_map_bounds(map), codes))
            return false;
    return (!options->cache || tl_cache_check(ctx, options->cache, map, tileset)) &&
           tl_tileset_decode_codes(ctx, tileset, codes);
}

bool tl_render_page(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                    const tl_render_options *options, const char *findings, tl_output *out)
{
    tl_code_set codes = {0};
    tl_output *facts = prepare(ctx, map, tileset, options, &codes) ? tl_output_memory(ctx) : NULL;
    if (!facts)
        return false;
    tl_cache *built = NULL;
    bool ok = tl_page_facts(ctx, map, tileset, &codes, options, findings, facts) &&
              (options->cache || (built = tl_cache_build(ctx, map, tileset)));
    if (ok) {
        page p = {ctx, map, tileset, tl_cache_view(built ? built : options->cache), out};
        p.looks.key_size = LOOK_LAYERS + 2 * map->layer_count;
        p.part.deflater.level = options->small ? TL_DEFLATE_SMALL : TL_DEFLATE_PORTABLE;
        ok = put_page(&p, &codes, facts);
        tl_packed_free(&p.part);
        tl_intern_free(&p.looks);
        tl_pool_free(&p.pool);
    }
    tl_cache_free(built);
    tl_output_close(facts, false);
    return ok;
}

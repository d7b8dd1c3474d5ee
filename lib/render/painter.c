#include "render/painter.h"
#include "scene/frames.h"

enum {
    SHARED_BUDGET = 32 << 20, /* bytes of pictures that all workers keep from row to row */
    LEAST_BUDGET = 2 << 20,
    ROW_BUDGET = 1 << 30, /* beyond this, not even one row's are kept */
    SLAB_BYTES = 128 << 10,
    MOST_LOOKS = 1 << 16,
    STACK_BYTES = 4 /* at the start of a key; a code and a variant follow for each layer */
};

tl_painter *tl_painters_new(tl_context *ctx, const tl_scene *scene, unsigned count)
{
    tl_painter *painters = tl_alloc(ctx, count, sizeof *painters);
    for (unsigned i = 0; painters && i < count; i++) {
        painters[i].scene = scene;
        painters[i].budget = TL_MAX(SHARED_BUDGET / count, LEAST_BUDGET);
    }
    return painters;
}

void tl_painters_free(tl_painter *painters, unsigned count)
{
    for (unsigned i = 0; painters && i < count; i++) {
        tl_painter *painter = &painters[i];
        tl_stacker_free(&painter->stacker);
        tl_intern_free(&painter->looks);
        tl_buffer_free(&painter->pictures);
        tl_buffer_free(&painter->slabs);
        tl_buffer_free(&painter->byte_sums);
        tl_buffer_free(&painter->columns);
        tl_buffer_free(&painter->sums);
        tl_pool_free(&painter->pool);
    }
    free(painters);
}

static bool start(tl_context *ctx, tl_painter *painter)
{
    const tl_scene *scene = painter->scene;
    const tl_tileset *tileset = scene->tileset;
    tl_area_grid grid = scene->view.cell;
    size_t fields = (size_t)grid.columns * grid.rows;
    size_t columns = scene->view.x.cells;
    tl_pool *pool = &painter->pool;
    tl_autotile_rules rules = tl_autotile_rules_of(tileset);
    painter->looks.key_size = (STACK_BYTES + 2 * (size_t)scene->layer_count + 7) / 8 * 8;
    painter->picture_bytes =
        scene->view.sampling == TL_AVERAGE ? tl_area_table_size(grid) : fields * scene->channels;
    painter->pictures_per_slab = TL_MAX(SLAB_BYTES / painter->picture_bytes, 1);
    return tl_stacker_start(ctx, &painter->stacker, &rules) &&
           tl_pool_image(ctx, pool, tileset->tile_width, tileset->tile_height, &painter->cell) &&
           (painter->spare = tl_pool_alloc(ctx, pool, tl_tile_area(tileset), sizeof(tl_color))) &&
           (painter->means = tl_pool_alloc(ctx, pool, fields, sizeof(tl_light))) &&
           (painter->overflow = tl_pool_alloc(ctx, pool, 1, painter->picture_bytes)) &&
           (painter->row_keys = tl_pool_alloc(ctx, pool, columns, painter->looks.key_size)) &&
           (painter->row_looks = tl_pool_alloc(ctx, pool, columns, sizeof(uint32_t)));
}

static bool make_room(tl_context *ctx, tl_painter *painter)
{
    if (painter->pictures_held * painter->picture_bytes <= painter->budget &&
        painter->looks.count <= MOST_LOOKS)
        return true;
    tl_intern_clear(&painter->looks);
    painter->pictures.size = painter->byte_sums.size = 0;
    painter->pictures_held = 0;
    return painter->stacker.stacks.count <= MOST_LOOKS || tl_stacker_forget(ctx, &painter->stacker);
}

static bool find_stacks(tl_context *ctx, tl_painter *painter, tl_rect row, uint32_t *numbers)
{
    const tl_scene *scene = painter->scene;
    if (!scene->transitions) {
        memset(numbers, 0, row.width * sizeof *numbers);
        return true;
    }
    if (!scene->options.cache)
        return tl_stacker_row(ctx, &painter->stacker, scene->map, row.x, row.y, row.width, numbers);
    const tl_tlc *cache = tl_cache_view(scene->options.cache);
    for (uint32_t i = 0; i < row.width; i++)
        numbers[i] = tl_tlc_index(cache, row.x + i, row.y);
    return true;
}

static void fill_keys(const tl_painter *painter, tl_rect row, const uint32_t *stacks)
{
    const tl_scene *scene = painter->scene;
    size_t size = painter->looks.key_size;
    uint8_t *keys = (uint8_t *)painter->row_keys;
    for (size_t i = 0; i < row.width; i++)
        memcpy(keys + i * size, &stacks[i], STACK_BYTES);
    for (unsigned shown = 0; shown < scene->layer_count; shown++) {
        unsigned layer = scene->layers[shown];
        const uint8_t *codes = tl_map_row(scene->map, layer, row.y) + row.x;
        uint8_t *part = keys + STACK_BYTES + 2 * shown;
        for (size_t i = 0; i < row.width; i++)
            part[i * size] = codes[i];
        for (uint32_t i = 0; scene->varied[shown] && i < row.width; i++) {
            const tl_tile *tile = scene->tileset->tiles[layer][codes[i]];
            part[i * size + 1] =
                tile ? (uint8_t)tl_tile_variant(scene->tileset, tile, row.x + i, row.y) : 0;
        }
    }
}

static bool number_keys(tl_context *ctx, tl_painter *painter, uint32_t count)
{
    size_t words = painter->looks.key_size / 8;
    uint32_t *looks = painter->row_looks;
    const uint64_t *key = painter->row_keys;
    for (uint32_t i = 0; i < count; i++, key += words) {
        uint64_t differs = !i;
        for (size_t word = 0; i && word < words; word++)
            differs |= key[word] ^ (key - words)[word];
        if (!differs)
            looks[i] = looks[i - 1];
        else if (!tl_intern_add(ctx, &painter->looks, key, &looks[i]))
            return false;
    }
    return tl_buffer_pad(ctx, &painter->pictures, painter->looks.count * sizeof(void *));
}

const uint32_t *tl_painter_row(tl_context *ctx, tl_painter *painter, uint32_t x, uint32_t y,
                               uint32_t count)
{
    tl_rect row = {x, y, count, 1};
    if (!memcmp(&row, &painter->row, sizeof row))
        return painter->row_looks;
    if ((!painter->row_looks && !start(ctx, painter)) || !make_room(ctx, painter) ||
        !find_stacks(ctx, painter, row, painter->row_looks))
        return NULL;
    fill_keys(painter, row, painter->row_looks);
    if (!number_keys(ctx, painter, count))
        return NULL;
    painter->row = row;
    return painter->row_looks;
}

static void fill(tl_color *pixels, size_t count, tl_color color)
{
    for (size_t i = 0; i < count; i++)
        pixels[i] = color;
}

static tl_stack stack_of_key(const tl_painter *painter, const uint8_t *key)
{
    const tl_scene *scene = painter->scene;
    uint32_t number = 0;
    memcpy(&number, key, STACK_BYTES);
    if (scene->transitions && scene->options.cache)
        return tl_cached_stack(tl_cache_view(scene->options.cache), number);
    return *(const tl_stack *)tl_intern_key(&painter->stacker.stacks, number);
}

static void compose(const tl_painter *painter, const uint8_t *key)
{
    const tl_scene *scene = painter->scene;
    const tl_tileset *tileset = scene->tileset;
    size_t area = tl_tile_area(tileset);
    tl_color *cell = painter->cell.pixels;
    tl_stack stack = stack_of_key(painter, key);
    bool opaque = false;
    if (!scene->layer_count || scene->layers[0])
        memset(cell, 0, area * sizeof *cell);
    for (unsigned shown = 0; shown < scene->layer_count; shown++) {
        uint8_t code = key[STACK_BYTES + 2 * shown];
        uint8_t variant = key[STACK_BYTES + 2 * shown + 1];
        const tl_tile *tile = tileset->tiles[scene->layers[shown]][code];
        const tl_color *pixels = tile ? tl_tile_pixels(tileset, tile, variant) : NULL;
        if (code && !pixels)
            fill(cell, area, (tl_color){255, 0, 255, 255});
        else if (!scene->layers[shown])
            opaque = tl_draw_ground(tileset, code, variant, &stack, cell, painter->spare);
        else if (code)
            tl_blend(cell, pixels, area, opaque);
    }
    tl_color background = scene->options.background;
    if (background.a && !opaque) {
        fill(painter->spare, area, background);
        tl_blend(painter->spare, cell, area, background.a == 255);
        memcpy(cell, painter->spare, area * sizeof *cell);
    }
}

static void *picture_space(tl_context *ctx, tl_painter *painter)
{
    size_t slab = painter->pictures_held / painter->pictures_per_slab;
    if (slab == TL_ITEMS(painter->slabs, void *)) {
        void *made =
            tl_pool_alloc(ctx, &painter->pool, painter->pictures_per_slab, painter->picture_bytes);
        if (!made || !tl_buffer_add(ctx, &painter->slabs, &made, sizeof made))
            return NULL;
    }
    size_t place = painter->pictures_held++ % painter->pictures_per_slab;
    return ((char **)painter->slabs.data)[slab] + place * painter->picture_bytes;
}

const void *tl_painter_finish(tl_context *ctx, tl_painter *painter, uint32_t look)
{
    const tl_scene *scene = painter->scene;
    tl_area_grid grid = scene->view.cell;
    size_t fields = (size_t)grid.columns * grid.rows;
    void *picture = painter->overflow;
    if (painter->pictures_held * painter->picture_bytes < ROW_BUDGET &&
        !(picture = ((void **)painter->pictures.data)[look] = picture_space(ctx, painter)))
        return NULL;
    compose(painter, tl_intern_key(&painter->looks, look));
    if (scene->view.sampling != TL_AVERAGE && fields == tl_image_area(&painter->cell)) {
        tl_pack_pixels(picture, painter->cell.pixels, fields, scene->channels);
        return picture;
    }
    tl_area_means(&painter->cell, grid, painter->means);
    if (scene->view.sampling == TL_AVERAGE)
        tl_area_table(painter->means, grid, picture);
    else
        tl_light_to_pixels(picture, painter->means, fields, 1, scene->channels);
    return picture;
}

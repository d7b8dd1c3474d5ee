/* The light of each cell, which multiplies its finished block. */
#include "render/sampling.h"

bool tl_view_find_tint(tl_context *ctx, tl_view *view)
{
    const tl_scene *scene = &view->scene;
    for (size_t i = 0; i < scene->part_count; i++) {
        const tl_scene_part *part = &scene->parts[i];
        const tl_projection *p = &part->projection;
        if (!part->map->tint)
            continue;
        if (scene->part_count > 1 || p->grid.orientation != TL_ORTHOGONAL ||
            p->cell_width != scene->block_width || p->cell_height != scene->block_height ||
            part->x % p->cell_width || part->y % p->cell_height)
            return tl_fail(ctx, tl_in(part->map->source),
                           "a tint for each cell is drawn only on a lone orthogonal map whose "
                           "offsets are whole cells; leave the tint out");
        view->tinted = true;
    }
    return true;
}

tl_color tl_view_tint(const tl_view *view, uint32_t column, uint32_t row)
{
    const tl_scene_part *part = view->scene.parts;
    const tl_map *map = part->map;
    uint64_t x = (uint64_t)(column - part->x / view->x.block - map->grid.origin_x);
    uint64_t y = (uint64_t)(row - part->y / view->y.block - map->grid.origin_y);
    return x < map->width && y < map->height ? map->tint[y * map->width + x]
                                             : (tl_color){255, 255, 255, 255};
}

TL_VECTORIZED static void multiply(uint8_t *restrict bytes, const uint8_t *restrict by,
                                   size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint16_t product = (uint16_t)(bytes[i] * by[i] + 128);
        bytes[i] = (uint8_t)((uint16_t)(product + (product >> 8)) >> 8);
    }
}

/* Spells out a row of blocks' tints for each byte of a row of the canvas. */
static bool spell_row(tl_context *ctx, tl_sampler *sampler, const tl_canvas *canvas, uint32_t row)
{
    const tl_view *view = sampler->painter.view;
    tl_rect window = canvas->window;
    size_t channels = canvas->channels;
    tl_rect wanted = {window.x, row, window.width, 1};
    if (!memcmp(&wanted, &sampler->tints_window, sizeof wanted))
        return true;
    sampler->tints.size = 0;
    uint8_t *to = tl_buffer_grow(ctx, &sampler->tints, window.width * channels + 1);
    for (uint32_t x = window.x; to && x < window.x + window.width;) {
        uint32_t column = x / view->block.columns;
        tl_color tint = tl_view_tint(view, column, row);
        tint.a = 255;
        for (uint32_t end = TL_MIN((column + 1) * view->block.columns, window.x + window.width);
             x < end; x++, to += channels)
            memcpy(to, &tint, sizeof tint);
    }
    sampler->tints_window = to ? wanted : (tl_rect){0};
    return to != NULL;
}

bool tl_sampler_tint(tl_context *ctx, tl_sampler *sampler, const tl_canvas *canvas, uint32_t y,
                     uint32_t rows)
{
    if (!spell_row(ctx, sampler, canvas, y / sampler->painter.view->block.rows))
        return false;
    for (; rows--; y++)
        multiply(tl_canvas_at(canvas, canvas->window.x, y), sampler->tints.data,
                 (size_t)canvas->window.width * canvas->channels);
    return true;
}

/* Reading and writing the cache file. */
#include "cache/tlc.h"
#include "base/escape.h"
#include <stdio.h>

tl_cache *tl_cache_adopt(tl_context *ctx, tl_input *input, const tl_rect *rows)
{
    tl_tlc view;
    tl_read_result result = tl_tlc_open_any(&view, input->bytes, input->size);
    uint32_t first = rows ? TL_MIN(rows->y, view.height) : 0;
    uint32_t count = rows ? TL_MIN(rows->height, view.height - first) : view.height;
    if (result == TL_READ_OK && !tl_tlc_rows_sound(&view, first, count))
        result = TL_READ_DAMAGED;
    tl_explain_read(ctx, result, input->name, "cache", input->bytes);
    tl_cache *cache = result == TL_READ_OK ? tl_alloc(ctx, 1, sizeof *cache) : NULL;
    if (!cache) {
        tl_input_close(input);
        return NULL;
    }
    snprintf(cache->name, sizeof cache->name, "%s", input->name);
    cache->file = *input;
    cache->view = view;
    if (!input->path || (cache->path = tl_pool_copy(ctx, &cache->pool, input->path)))
        return cache;
    tl_cache_free(cache);
    return NULL;
}

tl_cache *tl_cache_load(tl_context *ctx, const char *path, const tl_rect *rows)
{
    tl_input input;
    return tl_input_open(ctx, path, &input) ? tl_cache_adopt(ctx, &input, rows) : NULL;
}

tl_cache *tl_cache_parse(tl_context *ctx, const char *name, const void *bytes, size_t size)
{
    tl_input input;
    return tl_input_copy(ctx, name, bytes, size, &input) ? tl_cache_adopt(ctx, &input, NULL) : NULL;
}

void tl_cache_free(tl_cache *cache)
{
    if (!cache)
        return;
    tl_input_close(&cache->file);
    tl_pool_free(&cache->pool);
    free(cache);
}

const tl_tlc *tl_cache_view(const tl_cache *cache)
{
    return &cache->view;
}

void tl_cache_write(const tl_cache *cache, tl_output *out)
{
    tl_put(out, cache->file.bytes, cache->file.size);
}

static void put_json_stack(tl_output *out, const tl_tlc *view, uint32_t index)
{
    char text[16 + 10 * TL_MAX_OVERLAYS];
    const uint8_t *pair = NULL;
    uint32_t count = tl_tlc_stack(view, index, &pair);
    char *end = stpcpy(text, index ? ",\n[" : "\n[");
    for (uint32_t i = 0; i < count; i++, pair += 2) {
        end = tl_format_index(stpcpy(end, i ? ",[" : "["), pair[0]);
        end = stpcpy(tl_format_index(stpcpy(end, ","), pair[1]), "]");
    }
    *end++ = ']';
    tl_put(out, text, (size_t)(end - text));
}

static void put_json_sprite(tl_output *out, const tl_tlc *view, uint32_t number)
{
    tl_tlc_sprite s = tl_tlc_sprite_at(view, number);
    tl_puts(out, number ? ",\n{" : "\n{");
    if (s.layer) {
        tl_printf(out, "\"layer\": %u, \"code\": %u, \"frame\": %u", s.layer, s.code, s.frame);
    } else if (*s.picture) {
        tl_puts(out, "\"picture\": ");
        tl_put_json_text(out, s.picture);
        tl_printf(out, ", \"x\": %u, \"y\": %u", s.x, s.y);
    }
    if (!s.layer && (s.color || !*s.picture))
        tl_printf(out, "%s\"color\": %u", *s.picture ? ", " : "", s.color);
    if (s.flips)
        tl_printf(out, ", \"flips\": %u", s.flips);
    if (s.tint != UINT32_MAX)
        tl_printf(out, ", \"tint\": %u", s.tint);
    if (s.next != number)
        tl_printf(out, ", \"next\": %u, \"milliseconds\": %u", s.next, s.milliseconds);
    tl_puts(out, "}");
}

static void put_json_looks(tl_output *out, const tl_tlc *view)
{
    tl_printf(out,
              "\"version\": 2, \"block_width\": %u, \"block_height\": %u, \"pixel_width\": %u, "
              "\"pixel_height\": %u,\n\"sprites\": [",
              view->block_width, view->block_height, view->pixel_width, view->pixel_height);
    for (uint32_t number = 0; number < view->sprite_count; number++)
        put_json_sprite(out, view, number);
    tl_puts(out, "\n],\n\"looks\": [");
    for (uint32_t index = 0; index < view->stack_count; index++) {
        tl_cursor look = tl_tlc_look(view, index);
        const char *start = "[";
        tl_puts(out, index ? ",\n[" : "\n[");
        for (tl_tlc_piece p; tl_tlc_next_piece(&look, &p); start = ",[") {
            const uint32_t numbers[] = {p.sprite, p.from_x, p.from_y, p.x,
                                        p.y,      p.width,  p.height, p.over};
            tl_puts(out, start);
            tl_put_indices(out, numbers, TL_COUNT(numbers));
            tl_puts(out, "]");
        }
        tl_puts(out, "]");
    }
}

void tl_cache_write_json(const tl_cache *cache, tl_output *out)
{
    const tl_tlc *view = &cache->view;
    tl_printf(out, "{\"width\": %u, \"height\": %u,\n", view->width, view->height);
    if (view->version > 1)
        put_json_looks(out, view);
    else
        tl_puts(out, "\"stacks\": [");
    for (uint32_t index = 0; view->version == 1 && index < view->stack_count; index++)
        put_json_stack(out, view, index);
    tl_puts(out, "\n],\n\"cells\": [");
    uint32_t piece[1024];
    for (uint32_t y = 0; y < view->height && tl_output_ok(out); y++) {
        for (uint32_t x = 0; x < view->width; x += TL_COUNT(piece)) {
            uint32_t count = TL_MIN(view->width - x, (uint32_t)TL_COUNT(piece));
            for (uint32_t i = 0; i < count; i++)
                piece[i] = tl_tlc_index(view, x + i, y);
            tl_puts(out, x ? "," : y ? ",\n" : "\n");
            tl_put_indices(out, piece, count);
        }
    }
    tl_puts(out, "\n]}\n");
}

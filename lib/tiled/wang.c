/* Wang sets as text. */
#include "tiled/wang.h"
#include "base/escape.h"

static void put_color(tl_output *out, const char *name, const char *color)
{
    tl_puts(out, "{\"name\":");
    tl_put_json_text(out, name);
    tl_printf(out, ",\"color\":\"%s\",\"tile\":-1,\"probability\":1}", color);
}

void tl_wang_open(tl_output *out, const char *name, tl_layout_kind kind, const char *first,
                  const char *second)
{
    static const char *const types[] = {
        [TL_BY_NEIGHBOURS] = "mixed", [TL_BY_SIDES] = "edge", [TL_BY_CORNERS] = "corner"};
    tl_puts(out, "{\"name\":");
    tl_put_json_text(out, name);
    tl_printf(out, ",\"type\":\"%s\",\"tile\":-1,\"colors\":[", types[kind]);
    put_color(out, first, "#0077ff");
    if (second) {
        tl_puts(out, ",");
        put_color(out, second, "#ff7700");
    }
    tl_puts(out, "],\"wangtiles\":[");
}

void tl_wang_put_tile(tl_output *out, size_t number, uint32_t id, tl_layout_kind kind,
                      unsigned shape, uint8_t joined, uint8_t others)
{
    /* For each kind, the bit of a shape in each direction clockwise from north; 0 if it has none.
     */
    static const uint8_t bits[][8] = {[TL_BY_NEIGHBOURS] = {1, 2, 4, 8, 16, 32, 64, 128},
                                      [TL_BY_SIDES] = {1, 0, 4, 0, 16, 0, 64, 0},
                                      [TL_BY_CORNERS] = {0, 2, 0, 8, 0, 4, 0, 1}};
    uint8_t colors[8];
    for (size_t i = 0; i < sizeof colors; i++)
        colors[i] = !bits[kind][i] ? 0 : shape & bits[kind][i] ? joined : others;
    tl_printf(out, "%s{\"tileid\":%u,\"wangid\":[", number ? "," : "", id);
    tl_put_codes(out, colors, sizeof colors);
    tl_puts(out, "]}");
}

void tl_wang_close(tl_output *out)
{
    tl_puts(out, "]}");
}

const char *tl_wang_extras(tl_context *ctx, tl_pool *pool, tl_output *sets)
{
    size_t size = 0;
    const char *text = (const char *)tl_output_bytes(sets, &size);
    const char *extras =
        text && size ? tl_pool_printf(ctx, pool, "{\"wangsets\":[%.*s]}", (int)size, text) : "";
    return tl_output_close(sets, extras != NULL) ? extras : NULL;
}

/* Wang sets for the layouts of autotiles. */
#include "tiled/wang.h"
#include "map/values.h"

bool tl_wang_start(tl_context *ctx, tl_wang_writer *w)
{
    tl_output *out = tl_output_memory(ctx);
    if (out) {
        w->extras = tl_json_open_object(&(tl_json_out){out}, NULL, TL_TIGHT);
        w->sets = tl_json_open_list(&w->extras, "wangsets", TL_TIGHT);
    }
    return out != NULL;
}

static void put_color(tl_json_out *colors, const char *name, const char *color)
{
    TL_JSON_OBJECT(object, colors, NULL, TL_TIGHT);
    TL_JSON_PUT_NAMED(&object, {"name", .text = name}, {"color", .text = color},
                      {"probability", 1});
}

void tl_wang_open(tl_wang_writer *w, const char *name, tl_layout_kind kind, const char *first,
                  const char *second)
{
    static const char *const types[] = {
        [TL_BY_NEIGHBOURS] = "mixed", [TL_BY_SIDES] = "edge", [TL_BY_CORNERS] = "corner"};
    w->kind = kind;
    w->set = tl_json_open_object(&w->sets, NULL, TL_TIGHT);
    tl_json_put_text(&w->set, "name", name);
    tl_json_put_text(&w->set, "type", types[kind]);
    tl_json_out colors = tl_json_open_list(&w->set, "colors", TL_TIGHT);
    put_color(&colors, first, "#0077ff");
    if (second)
        put_color(&colors, second, "#ff7700");
    tl_json_close(&colors);
    w->tiles = tl_json_open_list(&w->set, "wangtiles", TL_TIGHT);
}

void tl_wang_put_tile(tl_wang_writer *w, uint32_t id, unsigned shape, uint8_t joined,
                      uint8_t others)
{
    /* For each kind, the bit of a shape in each direction clockwise from north, or else 0. */
    static const uint8_t bits[][8] = {[TL_BY_NEIGHBOURS] = {1, 2, 4, 8, 16, 32, 64, 128},
                                      [TL_BY_SIDES] = {1, 0, 4, 0, 16, 0, 64, 0},
                                      [TL_BY_CORNERS] = {0, 2, 0, 8, 0, 4, 0, 1}};
    int64_t colors[8];
    for (size_t i = 0; i < TL_COUNT(colors); i++)
        colors[i] = !bits[w->kind][i] ? 0 : shape & bits[w->kind][i] ? joined : others;
    TL_JSON_OBJECT(tile, &w->tiles, NULL, TL_TIGHT);
    tl_json_put_int(&tile, "tileid", id);
    tl_json_put_ints(&tile, "wangid", colors, TL_COUNT(colors));
}

void tl_wang_close(tl_wang_writer *w)
{
    tl_json_close(&w->tiles);
    tl_json_close(&w->set);
}

bool tl_wang_finish(tl_context *ctx, tl_pool *pool, tl_wang_writer *w, tl_properties *extras)
{
    tl_json_close(&w->sets);
    tl_json_close(&w->extras);
    const char *text = tl_output_text(w->extras.out, pool);
    return text &&
           tl_extras_parse(ctx, pool, tl_in(NULL), w->sets.filled ? text : "", NULL, extras);
}

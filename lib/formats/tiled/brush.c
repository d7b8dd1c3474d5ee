/* A brush's tileset for Tiled, with the Wang set that lets its terrain tools paint. */
#include "bake/brush.h"
#include "base/escape.h"
#include "formats/tiled/emit.h"
#include "formats/tiled/tiled.h"

enum { LOW = 1, HIGH = 2, DIRECTIONS = 8 };

static void emit_color(tl_emitter *e, const tl_tile *tile, const char *color)
{
    tl_emit_element(e, "wangcolor");
    tl_emit_text(e, "name", tile->name);
    tl_emit_text(e, "color", color);
    tl_emit_int(e, "tile", -1);
    tl_emit_int(e, "probability", 1);
    tl_emit_end(e);
}

static void emit_wang_tile(tl_emitter *e, bool blob, uint32_t slot, int bits)
{
    static const int corner_bits[DIRECTIONS] = {0, 2, 0, 8, 0, 4, 0, 1};
    uint8_t colors[DIRECTIONS] = {0};
    for (unsigned i = 0; i < DIRECTIONS; i++) {
        if (blob)
            colors[i] = bits != TL_BRUSH_ALL_HIGH && bits & 1 << i ? LOW : HIGH;
        else if (corner_bits[i])
            colors[i] = bits & corner_bits[i] ? HIGH : LOW;
    }
    tl_emit_element(e, "wangtile");
    tl_emit_int(e, "tileid", slot);
    tl_emit_key(e, "wangid");
    tl_puts(e->out, e->xml ? "" : "[");
    tl_put_codes(e->out, colors, DIRECTIONS);
    tl_puts(e->out, e->xml ? "" : "]");
    tl_emit_value_end(e);
    tl_emit_end(e);
}

/* A lone low cell has the high terrain all round, just as the plain high tile has. Without a
 * chance of 0, Tiled would sprinkle it over the background. */
static void emit_lone_cell(tl_emitter *e, tl_brush_order order)
{
    tl_emit_list(e, "tiles", false);
    for (uint32_t slot = 0; slot < order.columns * order.rows; slot++) {
        if (order.bits[slot])
            continue;
        tl_emit_element(e, "tile");
        tl_emit_int(e, "id", slot);
        tl_emit_int(e, "probability", 0);
        tl_emit_end(e);
    }
    tl_emit_end(e);
}

bool tl_tiled_brush_meta(tl_context *ctx, const tl_tileset *tileset, const tl_brush_meta *meta,
                         tl_output *out)
{
    const tl_tile *low = tileset->tiles[0][meta->low];
    const tl_tile *high = tileset->tiles[0][meta->high];
    tl_pool pool = {0};
    const char *name = tl_pool_printf(ctx, &pool, "%s and %s", low->name, high->name);
    if (!name)
        return false;
    bool blob = meta->options.layout == TL_BLOB47;
    tl_brush_order order = tl_brush_order_of(meta->options.layout);
    uint32_t border = 2 * meta->options.extrude;
    tl_export_sheet sheet = {.grid = {.columns = order.columns,
                                      .rows = order.rows,
                                      .width = order.columns * (tileset->tile_width + border),
                                      .height = order.rows * (tileset->tile_height + border)},
                             .extrude = meta->options.extrude,
                             .path = tl_path_name(meta->picture)};
    tl_emitter e = {out, tl_same_word(meta->format, "tsx")};
    tl_emit_element(&e, "tileset");
    tl_emit_type(&e, "tileset");
    tl_emit_text(&e, "version", "1.8");
    tl_emit_sheet(&e, name, tileset, &sheet, NULL, 0);
    if (blob)
        emit_lone_cell(&e, order);
    tl_emit_list(&e, "wangsets", true);
    tl_emit_element(&e, "wangset");
    tl_emit_text(&e, "name", name);
    tl_emit_text(&e, "type", blob ? "mixed" : "corner");
    tl_emit_int(&e, "tile", -1);
    tl_emit_list(&e, "colors", false);
    emit_color(&e, low, "#0077ff");
    emit_color(&e, high, "#ff7700");
    tl_emit_end(&e);
    tl_emit_list(&e, "wangtiles", false);
    for (uint32_t slot = 0; slot < order.columns * order.rows; slot++)
        emit_wang_tile(&e, blob, slot, order.bits[slot]);
    while (e.depth)
        tl_emit_end(&e);
    tl_pool_free(&pool);
    return true;
}

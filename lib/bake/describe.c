/* Writing tileset.json, and reading back how a folder was baked. */
#include "bake/sheets.h"
#include "base/escape.h"
#include "base/json.h"

static void put_position(tl_output *out, const tl_sheets *sheets, const tl_tile *tile,
                         unsigned frame)
{
    tl_slot_place spot = tl_sheets_find(sheets, tile, frame);
    uint32_t columns = sheets->sheets[spot.sheet].columns;
    uint32_t margin = sheets->options.extrude;
    tl_printf(out, "%u, %u",
              margin + spot.slot % columns * (sheets->tileset->tile_width + 2 * margin),
              margin + spot.slot / columns * (sheets->tileset->tile_height + 2 * margin));
}

static void put_rect(tl_output *out, const tl_sheets *sheets, const tl_tile *tile, unsigned variant)
{
    tl_puts(out, "\"rect\": [");
    put_position(out, sheets, tile, TL_PLAIN_FRAME + variant);
    tl_printf(out, ", %u, %u]", sheets->tileset->tile_width, sheets->tileset->tile_height);
}

static void put_frames(tl_output *out, const tl_sheets *sheets, const tl_tile *tile, uint32_t end)
{
    tl_puts(out, "\"frames\": [");
    for (uint32_t frame = tile->first_frame; frame < end; frame++) {
        tl_puts(out, frame > tile->first_frame ? ", [" : "[");
        put_position(out, sheets, tile, frame);
        tl_puts(out, "]");
    }
    tl_puts(out, "]");
}

static void put_codes(tl_output *out, const char *key, const tl_tile *const *tiles, size_t count)
{
    tl_printf(out, ", \"%s\": [", key);
    for (size_t i = 0; i < count; i++)
        tl_printf(out, "%s%u", i ? ", " : "", tiles[i]->code);
    tl_puts(out, "]");
}

static void put_edges(tl_output *out, const tl_drawn_edges *edges)
{
    static const char *const kinds[] = {"neighbours", "sides", "corners"};
    put_codes(out, "joins", edges->joins, edges->join_count);
    tl_puts(out, ", \"autotiles\": [");
    for (const tl_autotile *a = edges->blocks; a < edges->blocks + edges->count; a++) {
        tl_printf(out, "%s\n      {\"by\": \"%s\", \"first_frame\": %u",
                  a > edges->blocks ? "," : "", kinds[a->block.layout->kind], a->first_frame);
        put_codes(out, "against", a->against, a->against_count);
        for (unsigned weights = 0; weights < 2; weights++) {
            tl_puts(out, weights ? "], \"weights\": [" : ", \"shapes\": [");
            for (uint32_t i = 0; i < a->frame_count; i++)
                tl_printf(out, "%s%u", i ? ", " : "",
                          weights ? a->shaped[i].weight : a->shaped[i].shape);
        }
        tl_puts(out, "]}");
    }
    tl_puts(out, "]");
}

/* What version 2 adds. */
static void put_all_frames(tl_output *out, const tl_sheets *sheets, const tl_tile *tile)
{
    tl_printf(out, ",\n     \"first_frame\": %u, ", tile->first_frame);
    put_frames(out, sheets, tile, tl_frames_end(tile));
    for (unsigned i = 0; tile->milliseconds && i < tile->moment_count; i++)
        tl_printf(out, "%s%u", i ? ", " : ",\n     \"durations\": [", tile->milliseconds[i]);
    tl_puts(out, tile->milliseconds ? "]" : "");
    if (tl_rows_carried(tile))
        tl_printf(out, ", \"overhang\": %u", tile->overhang);
    if (tile->edges)
        put_edges(out, tile->edges);
}

static void put_pictures(tl_output *out, const tl_sheets *sheets, const tl_tile *tile, bool plain)
{
    bool strip = !tile->layer && sheets->options.layout == TL_STRIP;
    if (!tile->pictures[0].path || (strip && !tile->code))
        return;
    tl_printf(out, ",\n     \"image\": \"%s\"",
              sheets->sheets[sheets->spots[tile->layer][tile->code].sheet].file);
    if (!strip) {
        tl_puts(out, ", ");
        put_rect(out, sheets, tile, 0);
        tl_puts(out, ", \"variants\": [");
        for (unsigned v = 1; v <= tile->variant_count; v++) {
            tl_printf(out, "%s{\"share\": %u, ", v > 1 ? ", " : "", tile->shares[v]);
            put_rect(out, sheets, tile, v);
            tl_puts(out, "}");
        }
        tl_puts(out, "]");
    }
    if (!plain) {
        put_all_frames(out, sheets, tile);
    } else if (!tile->layer) {
        unsigned frames = tl_atlas_frame_count(sheets->tileset, tile, sheets->options.layout);
        tl_puts(out, ",\n     ");
        put_frames(out, sheets, tile, TL_MIN(frames, TL_OVERLAY_FRAMES));
    }
}

static void put_properties(tl_output *out, tl_properties properties)
{
    for (size_t i = 0; i < properties.count; i++) {
        tl_puts(out, i ? ", " : ", \"properties\": {");
        tl_put_json_text(out, properties.items[i].name);
        tl_puts(out, ": ");
        tl_put_json_value(out, &properties.items[i]);
    }
    tl_puts(out, properties.count ? "}" : "");
}

static void put_tile(tl_output *out, const tl_sheets *sheets, const tl_tile *tile, bool plain)
{
    static const char *const sides[] = {"top", "bottom", "left", "right"};
    tl_printf(out, "    {\"code\": %u, \"name\": ", tile->code);
    tl_put_json_text(out, tile->name);
    if (!tile->layer)
        tl_printf(out, ", \"height\": %d", tile->height);
    tl_puts(out, ", \"walk\": [");
    for (unsigned side = 0; side < 4; side++)
        if (tile->walk >> side & 1)
            tl_printf(out, "%s\"%s\"", tile->walk & ((1U << side) - 1) ? ", " : "", sides[side]);
    tl_puts(out, "]");
    if (tile->columns * tile->rows > 1)
        tl_printf(out, ", \"first_code\": %u, \"columns\": %u, \"rows\": %u", tile->first_code,
                  tile->columns, tile->rows);
    put_properties(out, tile->properties);
    put_pictures(out, sheets, tile, plain);
    tl_puts(out, "}");
}

void tl_sheets_describe(const tl_sheets *sheets, tl_output *out)
{
    const tl_tileset *tileset = sheets->tileset;
    const tl_bake_options *options = &sheets->options;
    bool plain = tl_tileset_is_plain(tileset);
    tl_printf(out,
              "{\"version\": %d, \"tile_width\": %u, \"tile_height\": %u,\n"
              " \"transitions\": \"%s\", \"diagonals\": %s, \"seed\": %u,\n"
              " \"layout\": \"%s\", \"packed\": %s, \"margin\": %u, \"spacing\": %u,\n"
              " \"layers\": [",
              plain ? 1 : 2, tileset->tile_width, tileset->tile_height,
              tl_transition_names()[tileset->transitions], tileset->diagonals ? "true" : "false",
              tileset->seed, tl_layout_names()[options->layout], options->pack ? "true" : "false",
              options->extrude, 2 * options->extrude);
    for (unsigned layer = 0; layer < tileset->layer_count; layer++) {
        tl_printf(out, "%s\n  {\"name\": ", layer ? "," : "");
        tl_put_json_text(out, tileset->layer_names[layer]);
        tl_puts(out, ", \"tiles\": [");
        const char *separator = "\n";
        for (unsigned code = 0; code < tileset->code_counts[layer]; code++) {
            if (!tileset->tiles[layer][code])
                continue;
            tl_puts(out, separator);
            put_tile(out, sheets, tileset->tiles[layer][code], plain);
            separator = ",\n";
        }
        tl_puts(out, "\n  ]}");
    }
    tl_puts(out, "\n]}\n");
}

static bool read_description(tl_context *ctx, const char *folder, tl_json *json,
                             tl_bake_options *options)
{
    tl_pool pool = {0};
    tl_input input = {0};
    int64_t margin = 0;
    const char *path = tl_path_join(ctx, &pool, folder, "tileset.json");
    *json = (tl_json){0};
    bool ok = path && tl_input_open(ctx, path, &input) && tl_json_parse(ctx, &input, NULL, json) &&
              tl_json_need_int(json, json->root, "margin", 0, TL_MAX_EXTRUDE, &margin);
    *options = (tl_bake_options){strcmp(tl_json_text(json->root, "layout", ""), "strip") ? TL_SHEET
                                                                                         : TL_STRIP,
                                 (uint32_t)margin, tl_json_flag(json->root, "packed")};
    tl_input_close(&input);
    tl_pool_free(&pool);
    return ok;
}

bool tl_baked_options(tl_context *ctx, const char *folder, tl_bake_options *options)
{
    tl_json json;
    bool ok = read_description(ctx, folder, &json, options);
    tl_json_free(&json);
    return ok;
}

/* Only the tiles' entries count: a map may be exported under another transition rule. */
static bool matches_description(tl_context *ctx, const tl_sheets *sheets, const tl_json *baked,
                                const char *folder)
{
    tl_output *out = tl_output_memory(ctx);
    if (!out)
        return false;
    tl_sheets_describe(sheets, out);
    tl_input text = {.name = folder};
    text.bytes = (uint8_t *)tl_output_bytes(out, &text.size);
    tl_json fresh = {0};
    bool ok = text.bytes && tl_json_parse(ctx, &text, NULL, &fresh) &&
              (cJSON_Compare(tl_json_get(fresh.root, "layers"), tl_json_get(baked->root, "layers"),
                             true) ||
               tl_fail(ctx, tl_in(folder),
                       "this folder was not baked from %s as it is now; run tl-bake on it again",
                       sheets->tileset->path));
    tl_json_free(&fresh);
    return tl_output_close(out, ok);
}

tl_sheets *tl_sheets_of_folder(tl_context *ctx, tl_pool *pool, const tl_tileset *tileset,
                               const char *folder)
{
    tl_json baked;
    tl_bake_options options;
    tl_sheets *sheets = read_description(ctx, folder, &baked, &options)
                            ? tl_sheets_plan(ctx, pool, tileset, &options)
                            : NULL;
    bool ok = sheets && matches_description(ctx, sheets, &baked, folder);
    tl_json_free(&baked);
    return ok ? sheets : NULL;
}

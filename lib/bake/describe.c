/* Writing tileset.json, and reading back how a folder was baked. */
#include "bake/sheets.h"
#include "base/json.h"
#include "map/values.h"

/* A frame's top left pixel, and with `sized` its width and height too. */
static void put_place(tl_json_out *in, const char *key, const tl_sheets *sheets,
                      const tl_tile *tile, unsigned frame, bool sized)
{
    const tl_slot_place spot = tl_sheets_find(sheets, tile, frame);
    const int64_t columns = sheets->sheets[spot.sheet].columns;
    const int64_t margin = sheets->options.extrude;
    const int64_t width = sheets->tileset->tile_width;
    const int64_t height = sheets->tileset->tile_height;
    const int64_t rect[] = {margin + spot.slot % columns * (width + 2 * margin),
                            margin + spot.slot / columns * (height + 2 * margin), width, height};
    tl_json_put_ints(in, key, rect, sized ? 4 : 2);
}

static void put_codes(tl_json_out *in, const char *key, const tl_tile *const *tiles, size_t count)
{
    TL_JSON_LIST(list, in, key, TL_IN_LINE);
    for (size_t i = 0; i < count; i++)
        tl_json_put_int(&list, NULL, tiles[i]->code);
}

static void put_edges(tl_json_out *in, const tl_drawn_edges *edges)
{
    static const char *const kinds[] = {"neighbours", "sides", "corners"};
    TL_JSON_LIST(blocks, in, "autotiles", TL_ON_LINES);
    for (const tl_autotile *a = edges->blocks; a < edges->blocks + edges->count; a++) {
        TL_JSON_OBJECT(block, &blocks, NULL, TL_IN_LINE);
        TL_JSON_PUT_NAMED(&block, {"by", .text = kinds[a->block.layout->kind]},
                          {"first_frame", a->first_frame});
        put_codes(&block, "against", a->against, a->against_count);
        for (unsigned weights = 0; weights < 2; weights++) {
            TL_JSON_LIST(list, &block, weights ? "weights" : "shapes", TL_IN_LINE);
            for (uint32_t i = 0; i < a->frame_count; i++)
                tl_json_put_int(&list, NULL, weights ? a->shaped[i].weight : a->shaped[i].shape);
        }
    }
}

static void put_variants(tl_json_out *in, const tl_sheets *sheets, const tl_tile *tile)
{
    TL_JSON_LIST(list, in, "variants", TL_IN_LINE);
    for (unsigned v = 1; v <= tile->variant_count; v++) {
        TL_JSON_OBJECT(variant, &list, NULL, TL_IN_LINE);
        tl_json_put_int(&variant, "share", tile->shares[v]);
        put_place(&variant, "rect", sheets, tile, TL_PLAIN_FRAME + v, true);
    }
}

static void put_pictures(tl_json_out *in, const tl_sheets *sheets, const tl_tile *tile)
{
    const bool strip = !tile->layer && sheets->options.layout == TL_STRIP;
    if (!tile->pictures[0].path || (strip && !tile->code))
        return;
    tl_json_put_text(in, "image",
                     sheets->sheets[sheets->spots[tile->layer][tile->code].sheet].file);
    if (!strip) {
        put_place(in, "rect", sheets, tile, TL_PLAIN_FRAME, true);
        put_variants(in, sheets, tile);
    }
    tl_json_put_int(in, "first_frame", tile->first_frame);
    const uint32_t end =
        strip ? TL_MIN(tl_atlas_frame_count(sheets->tileset, tile, TL_STRIP), TL_OVERLAY_FRAMES)
              : tl_frames_end(tile);
    tl_json_out list = tl_json_open_list(in, "frames", TL_IN_LINE);
    for (uint32_t frame = tile->first_frame; frame < end; frame++)
        put_place(&list, NULL, sheets, tile, frame, false);
    tl_json_close(&list);
    if (tile->milliseconds) {
        list = tl_json_open_list(in, "durations", TL_IN_LINE);
        for (unsigned i = 0; i < tile->moment_count; i++)
            tl_json_put_int(&list, NULL, tile->milliseconds[i]);
        tl_json_close(&list);
    }
    if (tl_rows_carried(tile))
        tl_json_put_int(in, "overhang", tile->overhang);
    if (tl_cells_spilt(tile))
        TL_JSON_PUT_NAMED(in, {"spill_x", tile->spill_x}, {"spill_y", tile->spill_y});
    if (tile->edges || tile->join_count)
        put_codes(in, "joins", tile->joins, tile->join_count);
    if (tile->edges)
        put_edges(in, tile->edges);
}

static void put_footing(tl_json_out *in, const tl_tile *tile)
{
    if (tile->closed_edges)
        tl_json_put_text(in, "edges", "closed");
    if (tile->bridge)
        tl_json_put_flag(in, "bridge", true);
    if (tile->flat)
        tl_json_put_flag(in, "flat", true);
    if (!tile->shape_count)
        return;
    TL_JSON_LIST(list, in, "shapes", TL_IN_LINE);
    for (const tl_tile_shape *s = tile->shapes; s < tile->shapes + tile->shape_count; s++)
        tl_json_put_ints(&list, NULL, (int64_t[]){s->x, s->y, s->width, s->height}, 4);
}

static void put_tile(tl_json_out *tiles, const tl_sheets *sheets, const tl_tile *tile)
{
    static const char *const sides[] = {"top", "bottom", "left", "right"};
    const tl_property properties = tl_record_value(tile->properties);
    TL_JSON_OBJECT(object, tiles, NULL, TL_IN_LINE);
    TL_JSON_PUT_NAMED(&object, {"code", tile->code}, {"name", .text = tile->name});
    if (!tile->layer)
        tl_json_put_int(&object, "height", tile->height);
    tl_json_out walk = tl_json_open_list(&object, "walk", TL_IN_LINE);
    for (unsigned side = 0; side < 4; side++)
        if (tile->walk >> side & 1)
            tl_json_put_text(&walk, NULL, sides[side]);
    tl_json_close(&walk);
    put_footing(&object, tile);
    if (tile->columns * tile->rows > 1)
        TL_JSON_PUT_NAMED(&object, {"first_code", tile->first_code}, {"columns", tile->columns},
                          {"rows", tile->rows});
    if (properties.member_count)
        tl_json_put_value(&object, "properties", &properties);
    put_pictures(&object, sheets, tile);
}

void tl_sheets_describe(const tl_sheets *sheets, tl_output *out)
{
    const tl_tileset *tileset = sheets->tileset;
    const tl_bake_options *options = &sheets->options;
    TL_JSON_FILE(root, out, TL_ON_LINES);
    TL_JSON_PUT_NAMED(&root, {"version", 2}, {"tile_width", tileset->tile_width},
                      {"tile_height", tileset->tile_height},
                      {"transitions", .text = tl_transition_names()[tileset->transitions]});
    tl_json_put_flag(&root, "diagonals", tileset->diagonals);
    TL_JSON_PUT_NAMED(&root, {"seed", tileset->seed},
                      {"layout", .text = tl_layout_names()[options->layout]});
    tl_json_put_flag(&root, "packed", options->pack);
    TL_JSON_PUT_NAMED(&root, {"margin", options->extrude},
                      {"spacing", 2 * (int64_t)options->extrude});
    TL_JSON_LIST(layers, &root, "layers", TL_ON_LINES);
    for (unsigned number = 0; number < tileset->layer_count; number++) {
        TL_JSON_OBJECT(layer, &layers, NULL, TL_IN_LINE);
        tl_json_put_text(&layer, "name", tileset->layer_names[number]);
        TL_JSON_LIST(tiles, &layer, "tiles", TL_ON_LINES);
        for (unsigned code = 0; code < tileset->code_counts[number]; code++)
            if (tileset->tiles[number][code])
                put_tile(&tiles, sheets, tileset->tiles[number][code]);
    }
}

static bool read_description(tl_context *ctx, const char *folder, tl_json *json,
                             tl_bake_options *options)
{
    TL_OWNED(tl_pool) pool = {0};
    TL_OWNED(tl_input) input = {0};
    int64_t margin = 0;
    const char *path = tl_path_join(ctx, &pool, folder, "tileset.json");
    *json = (tl_json){0};
    bool ok = path && tl_input_open(ctx, path, &input) && tl_json_parse(ctx, &input, NULL, json) &&
              tl_json_need_int(json, json->root, "margin", 0, TL_MAX_EXTRUDE, &margin);
    *options = (tl_bake_options){strcmp(tl_json_text(json->root, "layout", ""), "strip") ? TL_SHEET
                                                                                         : TL_STRIP,
                                 (uint32_t)margin, tl_json_flag(json->root, "packed")};
    return ok;
}

bool tl_baked_options(tl_context *ctx, const char *folder, tl_bake_options *options)
{
    TL_OWNED(tl_json) json = {0};
    return read_description(ctx, folder, &json, options);
}

/* Version 1 lists fewer frames, in the same places. */
static void forget_frames(const cJSON *layers)
{
    for (const cJSON *layer = layers ? layers->child : NULL; layer; layer = layer->next) {
        const cJSON *tiles = tl_json_get(layer, "tiles");
        for (cJSON *tile = tiles ? tiles->child : NULL; tile; tile = tile->next) {
            cJSON_DeleteItemFromObjectCaseSensitive(tile, "first_frame");
            cJSON_DeleteItemFromObjectCaseSensitive(tile, "frames");
        }
    }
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
    TL_OWNED(tl_json) fresh = {0};
    bool ok = text.bytes && tl_json_parse(ctx, &text, NULL, &fresh);
    const cJSON *layers[] = {tl_json_get(fresh.root, "layers"), tl_json_get(baked->root, "layers")};
    for (int i = 0; i < 2 && cJSON_GetNumberValue(tl_json_get(baked->root, "version")) == 1; i++)
        forget_frames(layers[i]);
    ok = ok && (cJSON_Compare(layers[0], layers[1], true) ||
                tl_fail(ctx, tl_in(folder),
                        "this folder was not baked from %s as it is now; run tl-bake on it again",
                        sheets->tileset->path));
    return tl_output_close(out, ok);
}

tl_sheets *tl_sheets_of_folder(tl_context *ctx, tl_pool *pool, const tl_tileset *tileset,
                               const char *folder)
{
    TL_OWNED(tl_json) baked = {0};
    tl_bake_options options;
    tl_sheets *sheets = read_description(ctx, folder, &baked, &options)
                            ? tl_sheets_plan(ctx, pool, tileset, &options)
                            : NULL;
    return sheets && matches_description(ctx, sheets, &baked, folder) ? sheets : NULL;
}

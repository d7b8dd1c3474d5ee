/* The page's JSON: sizes, names, objects, findings and the first view. */
#include "base/escape.h"
#include "base/json.h"
#include "page/page.h"

/* Starts an item of a list, of which `*count` have gone before. */
static void put_item(tl_output *out, size_t *count, const char *start)
{
    tl_puts(out, (*count)++ ? "," : "");
    tl_puts(out, start);
}

static void put_text_member(tl_output *out, const char *before, const char *text)
{
    tl_puts(out, before);
    tl_put_json_text(out, text);
}

static void put_layers(tl_output *out, const tl_map *map, const tl_tileset *tileset,
                       const tl_code_set *codes)
{
    tl_puts(out, ",\"layers\":[");
    for (unsigned layer = 0; layer < map->layer_count; layer++) {
        const char *name = map->layers[layer].name;
        if (!*name && layer < tileset->layer_count)
            name = tileset->layer_names[layer];
        put_text_member(out, layer ? ",{\"name\":" : "{\"name\":", name);
        tl_puts(out, ",\"tiles\":{");
        size_t count = 0;
        for (unsigned code = 0; code < TL_CODES; code++) {
            const tl_tile *tile = tileset->tiles[layer][code];
            if (!tile || !codes->used[layer][code])
                continue;
            put_item(out, &count, "");
            tl_printf(out, "\"%u\":{\"height\":%d,\"drawn\":%d", code, tile->height,
                      tl_tile_pixels(tileset, tile, 0) != NULL);
            put_text_member(out, ",\"name\":", tile->name);
            tl_puts(out, "}");
        }
        tl_puts(out, "}}");
    }
    tl_puts(out, "]");
}

static void put_frame_names(tl_output *out)
{
    tl_puts(out, ",\"frameNames\":[");
    for (unsigned frame = 0; frame < TL_OVERLAY_FRAMES; frame++) {
        const char *before = frame ? ",\"" : "\"";
        for (unsigned mask = 0; mask < TL_MASKS; mask++) {
            if (tl_frame_masks(frame) >> mask & 1) {
                tl_printf(out, "%s%s", before, tl_mask_names()[mask]);
                before = "+";
            }
        }
        tl_puts(out, "\"");
    }
    tl_puts(out, "]");
}

static void put_property(tl_output *out, const tl_property *property)
{
    put_text_member(out, "[", property->name);
    tl_puts(out, ",");
    tl_put_json_value(out, property);
    tl_puts(out, "]");
}

static void put_objects(tl_output *out, const tl_map *map)
{
    tl_puts(out, ",\"objects\":[");
    for (size_t i = 0; i < map->object_count; i++) {
        const tl_object *object = &map->objects[i];
        put_text_member(out, i ? ",{\"kind\":" : "{\"kind\":", object->kind);
        put_text_member(out, ",\"name\":", object->name);
        tl_printf(out, ",\"x\":%d,\"y\":%d,\"properties\":[", object->x, object->y);
        for (size_t p = 0; p < object->property_count; p++) {
            tl_puts(out, p ? "," : "");
            put_property(out, &object->properties[p]);
        }
        tl_puts(out, "]}");
    }
    tl_puts(out, "]");
}

static void put_overlay_names(tl_output *out, unsigned show, bool findings)
{
    size_t count = 0;
    tl_puts(out, "[");
    for (unsigned i = 0; tl_show_names()[i]; i++) {
        if (show >> i & 1) {
            put_item(out, &count, "");
            tl_put_json_text(out, tl_show_names()[i]);
        }
    }
    if (findings)
        put_item(out, &count, "\"findings\"");
    tl_puts(out, "]");
}

/* A zoom of 0 fits the region into the window. */
static void put_start(tl_output *out, const tl_map *map, const tl_tileset *tileset,
                      const tl_render_options *options, bool findings)
{
    tl_rect region = options->region.width ? options->region : tl_map_bounds(map);
    double zoom = options->scale;
    if (options->fit_width)
        zoom = TL_MIN(options->fit_width / ((double)region.width * tileset->tile_width),
                      options->fit_height / ((double)region.height * tileset->tile_height));
    tl_printf(out, ",\"start\":{\"region\":[%u,%u,%u,%u],\"transitions\":%d,\"zoom\":", region.x,
              region.y, region.width, region.height, !options->no_transitions);
    tl_put_number(out, zoom);
    tl_puts(out, ",\"hidden\":[");
    size_t count = 0;
    for (unsigned layer = 0; layer < map->layer_count; layer++)
        if (options->hidden_layers >> layer & 1)
            tl_printf(out, count++ ? ",%u" : "%u", layer + 1);
    tl_puts(out, "],\"shown\":");
    put_overlay_names(out, options->show, findings);
    tl_puts(out, "},\"overlays\":");
    put_overlay_names(out, ~0U, findings);
}

static void put_colors(tl_output *out, const tl_render_options *options)
{
    tl_printf(out, ",\"background\":%u,\"labelColors\":[", tl_pixel_get(&options->background));
    for (unsigned end = 0; end < 2; end++) {
        tl_color color = options->label_colors[end];
        if (!color.a)
            color = (tl_color){255, 255, 255, 255};
        tl_printf(out, "\"#%02x%02x%02x\"%c", color.r, color.g, color.b, end ? ']' : ',');
    }
}

static bool not_a_report(const tl_json *json, const cJSON *object, const char *lack)
{
    return tl_fail(json->ctx, tl_json_place(json, object),
                   "%s; give the report of tl-validate --format json", lack);
}

static bool put_finding(tl_output *out, const tl_json *json, const cJSON *finding)
{
    static const char *const texts[] = {"rule", "severity", "file", "message"};
    const cJSON *cells = tl_json_get(finding, "cells");
    if (!tl_json_text(finding, "rule", NULL) || (cells && !cJSON_IsArray(cells)))
        return not_a_report(json, json->root, "a finding lacks its \"rule\" or list of \"cells\"");
    int64_t count = 0;
    if (!tl_json_int(json, finding, "count", 0, INT64_C(1) << 53, &count))
        return false;
    tl_printf(out, "\"count\":%lld", (long long)count);
    for (size_t i = 0; i < TL_COUNT(texts); i++) {
        tl_printf(out, ",\"%s\":", texts[i]);
        tl_put_json_text(out, tl_json_text(finding, texts[i], ""));
    }
    tl_puts(out, ",\"cells\":[");
    size_t listed = 0;
    for (const cJSON *cell = cells ? cells->child : NULL; cell; cell = cell->next) {
        int64_t x = 0;
        int64_t y = 0;
        if (!cJSON_IsObject(cell))
            return not_a_report(json, finding, "a finding's cell is not an object");
        if (!tl_json_need_int(json, cell, "x", INT32_MIN, INT32_MAX, &x) ||
            !tl_json_need_int(json, cell, "y", INT32_MIN, INT32_MAX, &y))
            return false;
        put_item(out, &listed, "");
        tl_printf(out, "{\"x\":%d,\"y\":%d}", (int32_t)x, (int32_t)y);
    }
    tl_puts(out, "]}");
    return true;
}

static bool put_report(tl_output *out, const tl_json *json)
{
    const cJSON *findings = tl_json_get(json->root, "findings");
    if (!cJSON_IsArray(findings))
        return not_a_report(json, json->root, "there is no list of \"findings\"");
    tl_puts(out, ",\"findings\":[");
    size_t count = 0;
    for (const cJSON *finding = findings->child; finding; finding = finding->next) {
        put_item(out, &count, "{");
        if (!put_finding(out, json, finding))
            return false;
    }
    tl_puts(out, "]");
    return true;
}

static bool put_findings(tl_context *ctx, tl_output *out, const char *path)
{
    tl_input input;
    if (!tl_input_open(ctx, path, &input))
        return false;
    tl_json json = {0};
    bool ok = tl_json_parse(ctx, &input, NULL, &json) && put_report(out, &json);
    tl_json_free(&json);
    tl_input_close(&input);
    return ok;
}

bool tl_page_facts(tl_context *ctx, const tl_map *map, const tl_tileset *tileset,
                   const tl_code_set *codes, const tl_render_options *options, const char *findings,
                   tl_output *out)
{
    put_text_member(out, "{\"name\":", tl_path_name(map->source));
    tl_printf(out, ",\"width\":%u,\"height\":%u,\"tileWidth\":%u,\"tileHeight\":%u", map->width,
              map->height, tileset->tile_width, tileset->tile_height);
    tl_printf(out, ",\"bandCells\":%d", TL_PAGE_BAND_CELLS);
    put_layers(out, map, tileset, codes);
    put_frame_names(out);
    put_objects(out, map);
    put_start(out, map, tileset, options, findings != NULL);
    put_colors(out, options);
    if (findings && !put_findings(ctx, out, findings))
        return false;
    tl_puts(out, "}");
    return true;
}

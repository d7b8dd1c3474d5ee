#include "formats/tiled/emit.h"
#include "base/escape.h"
#include "base/packed_text.h"

enum { BAND_BYTES = 1 << 18 };

static void new_line(const tl_emitter *e)
{
    static const char indent[] = "\n            ";
    size_t width = 0;
    for (unsigned i = 0; i < e->depth; i++)
        width += !e->xml || e->open[i].tag;
    tl_put(e->out, indent, 1 + width);
}

/* In XML, ends the start tag so that text can follow. */
static void start_content(tl_emitter *e)
{
    unsigned parent = e->depth - 1;
    parent -= !e->open[parent].tag;
    if (!e->open[parent].filled)
        tl_puts(e->out, ">");
    e->open[parent].filled = true;
}

static void separate(tl_emitter *e)
{
    if (e->open[e->depth - 1].filled)
        tl_puts(e->out, ",");
    e->open[e->depth - 1].filled = true;
}

static void push(tl_emitter *e, const char *tag, bool list)
{
    e->open[e->depth].tag = tag;
    e->open[e->depth].list = list;
    e->open[e->depth++].filled = false;
}

void tl_emit_element(tl_emitter *e, const char *tag)
{
    if (e->depth) {
        (e->xml ? start_content : separate)(e);
        new_line(e);
    } else if (e->xml) {
        tl_puts(e->out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    }
    tl_puts(e->out, e->xml ? "<" : "{");
    tl_puts(e->out, e->xml ? tag : "");
    push(e, tag, false);
}

void tl_emit_list(tl_emitter *e, const char *key, bool wrapped)
{
    if (e->xml && wrapped) {
        tl_emit_element(e, key);
        return;
    }
    if (!e->xml) {
        tl_emit_key(e, key);
        tl_puts(e->out, "[");
    }
    push(e, NULL, true);
}

void tl_emit_end(tl_emitter *e)
{
    unsigned top = --e->depth;
    if (!e->xml) {
        tl_puts(e->out, e->open[top].list ? "]" : "}");
    } else if (e->open[top].filled) {
        new_line(e);
        tl_printf(e->out, "</%s>", e->open[top].tag);
    } else if (e->open[top].tag) {
        tl_puts(e->out, "/>");
    }
    if (!top)
        tl_puts(e->out, "\n");
}

void tl_emit_key(tl_emitter *e, const char *key)
{
    if (!e->xml)
        separate(e);
    tl_puts(e->out, e->xml ? " " : "\"");
    tl_puts(e->out, key);
    tl_puts(e->out, e->xml ? "=\"" : "\":");
}

void tl_emit_value_end(tl_emitter *e)
{
    if (e->xml)
        tl_puts(e->out, "\"");
}

void tl_emit_text(tl_emitter *e, const char *key, const char *text)
{
    tl_emit_key(e, key);
    (e->xml ? tl_put_xml_text : tl_put_json_text)(e->out, text);
    tl_emit_value_end(e);
}

void tl_emit_int(tl_emitter *e, const char *key, int64_t number)
{
    tl_emit_key(e, key);
    tl_printf(e->out, "%lld", (long long)number);
    tl_emit_value_end(e);
}

void tl_emit_flag(tl_emitter *e, const char *key, bool flag)
{
    static const char *const words[2][2] = {{"false", "true"}, {"0", "1"}};
    tl_emit_key(e, key);
    tl_puts(e->out, words[e->xml][flag]);
    tl_emit_value_end(e);
}

void tl_emit_type(tl_emitter *e, const char *type)
{
    if (!e->xml)
        tl_emit_text(e, "type", type);
}

static void emit_property(tl_emitter *e, const tl_property *property)
{
    tl_emit_element(e, "property");
    tl_emit_text(e, "name", property->name);
    if (property->type == TL_TEXT) {
        tl_emit_text(e, "type", "string");
        tl_emit_text(e, "value", property->text);
    } else {
        double number = property->number;
        bool whole = number >= INT32_MIN && number <= INT32_MAX && number == (int32_t)number;
        const char *kind = whole ? "int" : "float";
        tl_emit_text(e, "type", property->type == TL_BOOLEAN ? "bool" : kind);
        tl_emit_key(e, "value");
        tl_put_json_value(e->out, property);
        tl_emit_value_end(e);
    }
    tl_emit_end(e);
}

void tl_emit_properties(tl_emitter *e, const tl_property *properties, size_t count)
{
    if (!count)
        return;
    tl_emit_list(e, "properties", true);
    for (size_t i = 0; i < count; i++)
        emit_property(e, &properties[i]);
    tl_emit_end(e);
}

void tl_emit_image(tl_emitter *e, const char *path, int64_t width, int64_t height)
{
    if (e->xml)
        tl_emit_element(e, "image");
    tl_emit_text(e, e->xml ? "source" : "image", path);
    tl_emit_int(e, e->xml ? "width" : "imagewidth", width);
    tl_emit_int(e, e->xml ? "height" : "imageheight", height);
    if (e->xml)
        tl_emit_end(e);
}

void tl_emit_sheet(tl_emitter *e, const char *name, const tl_tileset *tileset,
                   const tl_export_sheet *sheet, const tl_property *properties, size_t count)
{
    tl_emit_text(e, "name", name);
    tl_emit_int(e, "tilewidth", tileset->tile_width);
    tl_emit_int(e, "tileheight", tileset->tile_height);
    tl_emit_int(e, "spacing", 2 * (int64_t)sheet->extrude);
    tl_emit_int(e, "margin", sheet->extrude);
    tl_emit_int(e, "tilecount", (int64_t)sheet->grid.columns * sheet->grid.rows);
    tl_emit_int(e, "columns", sheet->grid.columns);
    tl_emit_properties(e, properties, count);
    tl_emit_image(e, sheet->path, sheet->grid.width, sheet->grid.height);
}

static void put_csv(tl_output *out, tl_export *export, const tl_export_layer *layer)
{
    const tl_map *map = export->writing->map;
    for (uint32_t y = 0; y < map->height && tl_output_ok(out); y++) {
        tl_puts(out, y ? ",\n" : "\n");
        tl_put_indices(out, tl_export_row(export, layer, y), map->width);
    }
}

static bool put_base64(tl_output *out, tl_export *export, const tl_export_layer *layer, bool zlib)
{
    tl_context *ctx = export->writing->ctx;
    const tl_map *map = export->writing->map;
    tl_base64 plain = {.out = out};
    tl_packed_text packed = {.deflater.level = TL_DEFLATE_PORTABLE};
    tl_buffer band = {0};
    if (zlib)
        tl_packed_begin(&packed, out);
    bool ok = true;
    for (uint32_t y = 0; ok && y < map->height; y++) {
        const uint32_t *ids = tl_export_row(export, layer, y);
        uint8_t *bytes = tl_buffer_grow(ctx, &band, (size_t)map->width * 4);
        ok = bytes != NULL;
        for (size_t x = 0, width = map->width; ok && x < width; x++)
            tl_store32(bytes + x * 4, ids[x]);
        if (!ok || (band.size < BAND_BYTES && y + 1 < map->height))
            continue;
        if (zlib)
            ok = tl_packed_put(ctx, &packed, band.data, band.size);
        else
            tl_base64_put(&plain, band.data, band.size);
        band.size = 0;
    }
    if (zlib)
        tl_packed_end(&packed);
    else
        tl_base64_end(&plain);
    tl_packed_free(&packed);
    tl_buffer_free(&band);
    return ok;
}

bool tl_emit_cells(tl_emitter *e, tl_export *export, const tl_export_layer *layer,
                   tl_tiled_encoding encoding)
{
    bool csv = encoding == TL_TILED_CSV;
    if (e->xml)
        tl_emit_element(e, "data");
    if (e->xml || !csv)
        tl_emit_text(e, "encoding", csv ? "csv" : "base64");
    if (encoding == TL_TILED_ZLIB)
        tl_emit_text(e, "compression", "zlib");
    if (e->xml) {
        start_content(e);
    } else {
        tl_emit_key(e, "data");
        tl_puts(e->out, csv ? "[" : "\"");
    }
    if (csv)
        put_csv(e->out, export, layer);
    else if (!put_base64(e->out, export, layer, encoding == TL_TILED_ZLIB))
        return false;
    if (e->xml)
        tl_emit_end(e);
    else
        tl_puts(e->out, csv ? "]" : "\"");
    return true;
}

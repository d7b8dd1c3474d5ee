/* Writing a map, or empty hand edits for it, as TMX or TMJ. */
#include "base/escape.h"
#include "formats/tiled/emit.h"
#include "formats/tiled/emit_map.h"
#include "formats/tiled/tiled.h"
#include <tileloom/render.h>

/* Qt loads no picture of more than 256 MB. */
enum { MOST_BACKDROP_PIXELS = 1 << 26 };

typedef struct {
    tl_writing *writing;
    tl_export *export;
    tl_emitter *e;
    tl_tiled_encoding encoding;
    const char *backdrop; /* only of an edit file */
    unsigned layer_id;
    tl_buffer properties;
} writer;

static tl_property marked(const char *mark)
{
    return (tl_property){TL_TILED_MARK, TL_TEXT, mark};
}

static tl_property number(const char *name, unsigned value)
{
    return (tl_property){name, TL_NUMBER, NULL, value};
}

static void emit_tile(tl_emitter *e, const tl_export_sheet *sheet, uint32_t slot, bool packed)
{
    const tl_tile *tile = sheet->grid.slots[slot].tile;
    bool mark = sheet->source == TL_MARKS_SHEET;
    unsigned walk = tile ? tile->walk : TL_ALL_SIDES;
    tl_property properties[4] = {
        mark ? marked(slot == TL_ERASER_MARK ? TL_TILED_ERASER : TL_TILED_BLOCKED)
             : number("code", tile ? tile->code : 0),
        {"collides", TL_BOOLEAN, NULL, mark ? slot == TL_BLOCKED_MARK : !walk}};
    size_t count = 2;
    if (packed && tile)
        properties[count++] = number("layer", tile->layer + 1U);
    if (walk && walk != TL_ALL_SIDES)
        properties[count++] = number("walk", walk);
    tl_emit_element(e, "tile");
    tl_emit_int(e, "id", slot);
    tl_emit_properties(e, properties, count);
    tl_emit_end(e);
}

static bool emit_tileset(writer *w, const tl_export_sheet *sheet)
{
    bool baked = sheet->source == TL_BAKED_SHEET;
    bool packed = baked && w->export->baked->options.pack;
    const tl_tile *tile = NULL;
    for (uint32_t slot = 0; baked && !packed && !tile && slot < sheet->used; slot++)
        tile = sheet->grid.slots[slot].tile;
    /* The file's name is unique, which Phaser needs; a terrain's name helps in the editor. */
    const char *name = tl_path_stem(w->writing->ctx, &w->writing->pool, sheet->path);
    if (name && tile && !tile->layer && strcmp(name, tile->name) != 0)
        name = tl_pool_printf(w->writing->ctx, &w->writing->pool, "%s %s", name, tile->name);
    if (!name)
        return false;
    tl_property layer = number("layer", tile ? tile->layer + 1U : 1);
    tl_property properties[] = {marked("tiles"), layer};
    tl_emit_element(w->e, "tileset");
    tl_emit_int(w->e, "firstgid", sheet->grid.first_id);
    tl_emit_sheet(w->e, name, w->writing->options->tileset, sheet, properties,
                  packed || sheet->source == TL_MARKS_SHEET ? 1 : 2);
    tl_emit_list(w->e, "tiles", false);
    for (uint32_t slot = 0; slot < sheet->used; slot++)
        if (sheet->source == TL_MARKS_SHEET || tl_export_is_tile(sheet, slot))
            emit_tile(w->e, sheet, slot, packed);
    tl_emit_end(w->e);
    tl_emit_end(w->e);
    return true;
}

static void start_layer(writer *w, const char *tag, const char *name, bool visible, bool locked)
{
    tl_emitter *e = w->e;
    tl_emit_element(e, tag);
    tl_emit_type(e, strcmp(tag, "layer") ? tag : "tilelayer");
    tl_emit_int(e, "id", ++w->layer_id);
    tl_emit_text(e, "name", name);
    if (!e->xml) {
        tl_emit_int(e, "x", 0);
        tl_emit_int(e, "y", 0);
    }
    /* Phaser ignores `visible`, and heeds only the opacity. */
    bool clear = !visible && !strcmp(tag, "layer");
    if (clear || !e->xml)
        tl_emit_int(e, "opacity", !clear);
    tl_emit_flag(e, "visible", visible);
    if (locked)
        tl_emit_flag(e, "locked", true);
}

static bool check_text(writer *w, const char *text, const char *owner, size_t index)
{
    return !w->e->xml || tl_xml_can_hold(text) ||
           tl_write_loss(w->writing,
                         "%s %zu has a control character, which TMJ can hold but TMX not", owner,
                         index + 1);
}

static bool emit_tile_layer(writer *w, const tl_export_layer *layer)
{
    const tl_map *map = w->writing->map;
    const char *mark = NULL;
    if (layer->role == TL_TRANSITION_LAYER)
        mark = TL_TILED_TRANSITIONS;
    else if (layer->role == TL_BLOCKED_LAYER)
        mark = TL_TILED_BLOCKED;
    else if (layer->index < map->layer_count &&
             tl_tiled_stand_in_name(map->layers[layer->index].name, layer->index))
        mark = TL_TILED_NAMED;
    start_layer(w, "layer", layer->name, layer->role != TL_BLOCKED_LAYER || w->backdrop,
                layer->role == TL_TRANSITION_LAYER);
    tl_emit_int(w->e, "width", map->width);
    tl_emit_int(w->e, "height", map->height);
    tl_emit_properties(w->e, (tl_property[]){marked(mark)}, mark != NULL);
    if (!check_text(w, layer->name, "the name of layer", layer->index) ||
        !tl_emit_cells(w->e, w->export, layer, w->encoding))
        return false;
    tl_emit_end(w->e);
    return true;
}

/* The property as a side of a rectangle, in cells; 0 if it cannot be one. */
static int64_t side_of(const tl_property *property)
{
    if (!property || property->type != TL_NUMBER || property->number < 1 ||
        property->number > TL_MAX_SIDE || property->number != (int32_t)property->number)
        return 0;
    return (int64_t)property->number;
}

static bool emit_object(writer *w, size_t index)
{
    const tl_object *object = &w->writing->map->objects[index];
    const tl_tileset *tileset = w->writing->options->tileset;
    const tl_property *width = tl_object_property(object, "width");
    const tl_property *height = tl_object_property(object, "height");
    bool large = side_of(width) * side_of(height) > 1;
    bool ok = check_text(w, object->kind, "object", index) &&
              check_text(w, object->name, "object", index);
    w->properties.size = 0;
    for (size_t i = 0; ok && i < object->property_count; i++) {
        const tl_property *property = &object->properties[i];
        if (!large || (property != width && property != height))
            ok = check_text(w, property->name, "object", index) &&
                 (property->type != TL_TEXT || check_text(w, property->text, "object", index)) &&
                 tl_buffer_add(w->writing->ctx, &w->properties, property, sizeof *property);
    }
    tl_emit_element(w->e, "object");
    tl_emit_int(w->e, "id", (int64_t)index + 1);
    tl_emit_text(w->e, "name", object->name);
    tl_emit_text(w->e, "type", object->kind);
    tl_emit_int(w->e, "x", (int64_t)object->x * tileset->tile_width);
    tl_emit_int(w->e, "y", (int64_t)object->y * tileset->tile_height);
    tl_emit_int(w->e, "width", (large ? side_of(width) : 1) * tileset->tile_width);
    tl_emit_int(w->e, "height", (large ? side_of(height) : 1) * tileset->tile_height);
    if (!w->e->xml) {
        tl_emit_int(w->e, "rotation", 0);
        tl_emit_flag(w->e, "visible", true);
    }
    tl_emit_properties(w->e, w->properties.data, TL_ITEMS(w->properties, tl_property));
    tl_emit_end(w->e);
    return ok;
}

static bool emit_layers(writer *w, size_t object_count)
{
    const tl_map *map = w->writing->map;
    const tl_tileset *tileset = w->writing->options->tileset;
    tl_emit_list(w->e, "layers", false);
    if (w->backdrop) {
        start_layer(w, "imagelayer", "Backdrop", true, true);
        tl_emit_properties(w->e, (tl_property[]){marked(TL_TILED_BACKDROP)}, 1);
        tl_emit_image(w->e, tl_path_name(w->backdrop), (int64_t)map->width * tileset->tile_width,
                      (int64_t)map->height * tileset->tile_height);
        tl_emit_end(w->e);
    }
    for (unsigned i = 0; i < w->export->layer_count; i++)
        if (!emit_tile_layer(w, &w->export->layers[i]))
            return false;
    /* Hidden, because whatever draws the map would draw the objects' outlines too. */
    start_layer(w, "objectgroup", "objects", !object_count, false);
    tl_emit_text(w->e, "draworder", "index");
    tl_emit_list(w->e, "objects", false);
    for (size_t i = 0; i < object_count; i++)
        if (!emit_object(w, i))
            return false;
    return true;
}

static bool emit_map(writer *w)
{
    const tl_map *map = w->writing->map;
    const tl_tileset *tileset = w->writing->options->tileset;
    size_t object_count = w->backdrop ? 0 : map->object_count;
    tl_emitter *e = w->e;
    tl_emit_element(e, "map");
    tl_emit_type(e, "map");
    tl_emit_text(e, "version", "1.8");
    tl_emit_text(e, "orientation", "orthogonal");
    tl_emit_text(e, "renderorder", "right-down");
    tl_emit_int(e, "width", map->width);
    tl_emit_int(e, "height", map->height);
    tl_emit_int(e, "tilewidth", tileset->tile_width);
    tl_emit_int(e, "tileheight", tileset->tile_height);
    tl_emit_flag(e, "infinite", false);
    tl_emit_int(e, "nextlayerid", w->export->layer_count + (w->backdrop ? 3 : 2));
    tl_emit_int(e, "nextobjectid", (int64_t)object_count + 1);
    tl_emit_properties(e, (tl_property[]){marked(w->backdrop ? TL_TILED_EDITS : TL_TILED_MAP)}, 1);
    tl_emit_list(e, "tilesets", false);
    for (size_t i = 0; i < w->export->sheet_count; i++)
        if (!emit_tileset(w, &w->export->sheets[i]))
            return false;
    tl_emit_end(e);
    if (!emit_layers(w, object_count))
        return false;
    while (e->depth)
        tl_emit_end(e);
    return true;
}

static bool check_old_edits(const tl_writing *writing, const tl_tiled_tree *old)
{
    const tl_json *json = &old->json;
    const tl_map *map = writing->map;
    int64_t width = 0;
    int64_t height = 0;
    if (!tl_tiled_marked(json->root, TL_TILED_EDITS))
        return tl_fail(writing->ctx, tl_in(json->name),
                       "this file exists and is no edit file; remove it, or choose another name");
    if (!tl_json_need_int(json, json->root, "width", 0, INT32_MAX, &width) ||
        !tl_json_need_int(json, json->root, "height", 0, INT32_MAX, &height))
        return false;
    return (width == map->width && height == map->height) ||
           tl_fail(writing->ctx, tl_in(json->name),
                   "these edits are %lldx%lld cells, but %s is %ux%u; resize them in Tiled",
                   (long long)width, (long long)height, map->source, map->width, map->height);
}

/* An edit file that exists is somebody's work, and is written again byte for byte. */
static bool keep_old_edits(tl_writing *writing, bool *kept)
{
    const char *path = tl_output_path(writing->out);
    tl_input input;
    if (!tl_is_file(path))
        return true;
    if (!tl_input_open(writing->ctx, path, &input))
        return false;
    tl_tiled_tree old = {0};
    *kept = input.size > 0;
    bool ok = !*kept ||
              (tl_tiled_parse(writing->ctx, &input, "map", &old) && check_old_edits(writing, &old));
    if (ok && *kept)
        tl_put(writing->out, input.bytes, input.size);
    tl_tiled_tree_free(&old);
    tl_input_close(&input);
    return ok;
}

static bool save_backdrop(tl_writing *writing, const char *path)
{
    tl_tileset *tileset = writing->options->tileset;
    if ((uint64_t)tl_map_area(writing->map) * tl_tile_area(tileset) > MOST_BACKDROP_PIXELS)
        tl_warn(writing->ctx, tl_in(path),
                "Tiled may refuse a picture this large; if so, raise its QT_IMAGEIO_MAXALLOC");
    tl_output *out =
        tl_tileset_spare(writing->ctx, tileset, path) ? tl_output_open(writing->ctx, path) : NULL;
    return out && tl_output_close(out, tl_render_png(writing->ctx, writing->map, tileset,
                                                     &(tl_render_options){.small = true}, out));
}

static bool write_map(tl_writing *writing, bool xml)
{
    static const char *const encodings[] = {"csv", "base64", "zlib", NULL};
    const char *asked = writing->options->encoding;
    int encoding = asked ? tl_find_word(asked, encodings) : TL_TILED_CSV;
    if (encoding < 0)
        return tl_bad_call(writing->ctx, "there is no encoding \"%s\"; %s", asked,
                           tl_suggest(asked, encodings).text);
    tl_emitter emitter = {writing->out, xml};
    writer w = {writing, NULL, &emitter, (tl_tiled_encoding)encoding};
    bool kept = false;
    if (writing->options->edit_file && (!(w.backdrop = tl_export_path(writing, "-backdrop.png")) ||
                                        !keep_old_edits(writing, &kept)))
        return false;
    bool ok = (w.export = tl_export_start(writing)) &&
              (!w.backdrop || save_backdrop(writing, w.backdrop)) && (kept || emit_map(&w));
    tl_export_free(w.export);
    tl_buffer_free(&w.properties);
    return ok;
}

static bool write_either(tl_writing *writing, bool xml)
{
    if (tl_writes_own_art(writing) && !writing->options->edit_file)
        return tl_tiled_write_map(writing, writing->map, xml);
    return tl_write_plain(writing, TL_CARRIES_OBJECTS | TL_CARRIES_ART) && write_map(writing, xml);
}

bool tl_tmx_write(tl_writing *writing)
{
    return write_either(writing, true);
}

bool tl_tmj_write(tl_writing *writing)
{
    return write_either(writing, false);
}

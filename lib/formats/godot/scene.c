/* Writes a Godot 4 scene: a TileSet, a TileMapLayer for each shown layer, and the objects. */
#include "base/base64.h"
#include "base/escape.h"
#include "formats/export.h"
#include "formats/godot/godot.h"

enum { LONGEST_SIDE = 32768, CELL_BYTES = 12 };

typedef struct {
    tl_output *out;
    const tl_map *map;
    const tl_tileset *tileset;
    tl_export *export;
    uint8_t *bytes; /* one row, as Godot stores it */
} scene;

/* A rectangle in sixteenths of a tile from its centre. */
typedef struct {
    int left, top, right, bottom;
} box;

static const box whole_tile = {-8, -8, 8, 8};

typedef struct {
    uint32_t column, row;
} tile_key;

static void put_key(const scene *s, tile_key key, const char *rest)
{
    tl_printf(s->out, "%u:%u/0%s", key.column, key.row, rest);
}

static void put_polygon(const scene *s, tile_key key, unsigned number, box b)
{
    const int corners[8] = {b.left, b.top, b.right, b.top, b.right, b.bottom, b.left, b.bottom};
    put_key(s, key, "/physics_layer_0/");
    tl_printf(s->out, "polygon_%u/points = PackedVector2Array(", number);
    for (unsigned i = 0; i < 8; i++) {
        double side = i % 2 ? s->tileset->tile_height : s->tileset->tile_width;
        tl_put_number(s->out, corners[i] * side / 16);
        tl_puts(s->out, i < 7 ? ", " : ")\n");
    }
}

static void put_collision(const scene *s, tile_key key, unsigned walk)
{
    static const struct {
        unsigned side;
        box wall;
    } walls[] = {{TL_TOP, {-8, -8, 8, -7}},
                 {TL_BOTTOM, {-8, 7, 8, 8}},
                 {TL_LEFT, {-8, -8, -7, 8}},
                 {TL_RIGHT, {7, -8, 8, 8}}};
    if (!walk) {
        put_polygon(s, key, 0, whole_tile);
        return;
    }
    for (unsigned i = 0, count = 0; i < TL_COUNT(walls); i++) {
        if (walk & walls[i].side)
            continue;
        put_polygon(s, key, count++, walls[i].wall);
        if (walls[i].side == TL_TOP) /* the only direction that Godot's one-way tiles know */
            put_key(s, key, "/physics_layer_0/polygon_0/one_way = true\n");
    }
}

static void put_source(const scene *s, size_t number)
{
    const tl_export_sheet *sheet = &s->export->sheets[number];
    tl_godot_put_atlas(s->out, number + 1, s->tileset, sheet->extrude);
    for (uint32_t i = 0; i < sheet->used; i++) {
        tl_slot slot = sheet->grid.slots[i];
        tile_key key = {i % sheet->grid.columns, i / sheet->grid.columns};
        bool whole = tl_export_is_tile(sheet, i);
        bool blocker = sheet->source == TL_MARKS_SHEET && i == TL_BLOCKED_MARK;
        if (whole || blocker || (slot.tile && slot.frame < TL_OVERLAY_FRAMES))
            put_key(s, key, " = 0\n");
        if (blocker || (whole && slot.tile))
            put_collision(s, key, blocker ? 0 : slot.tile->walk);
    }
}

static void put_tile_set(const scene *s)
{
    tl_puts(s->out, "[gd_scene format=4]\n\n");
    for (size_t i = 0; i < s->export->sheet_count; i++)
        tl_godot_put_texture(s->out, i + 1, s->export->sheets[i].path);
    for (size_t i = 0; i < s->export->sheet_count; i++)
        put_source(s, i);
    tl_printf(s->out,
              "\n[sub_resource type=\"TileSet\" id=\"tiles\"]\ntile_size = Vector2i(%u, %u)\n"
              "physics_layer_0/collision_layer = 1\n",
              s->tileset->tile_width, s->tileset->tile_height);
    for (size_t i = 0; i < s->export->sheet_count; i++)
        tl_printf(s->out, "sources/%zu = SubResource(\"atlas_%zu\")\n", i, i + 1);
}

static void put_row(const scene *s, tl_base64 *data, uint32_t y, const uint32_t *ids)
{
    uint8_t *end = s->bytes;
    uint32_t known = 0;
    uint8_t tile[CELL_BYTES - 4]; /* source, column, row and alternative of the `known` id */
    for (uint32_t x = 0; x < s->map->width; x++) {
        if (!ids[x])
            continue;
        if (ids[x] != known) {
            known = ids[x];
            tl_spot spot = tl_export_spot(s->export, known);
            uint32_t columns = s->export->sheets[spot.sheet].grid.columns;
            tl_store32(tile, spot.sheet | spot.slot % columns << 16);
            tl_store32(tile + 4, spot.slot / columns);
        }
        tl_store32(end, x | y << 16);
        memcpy(end + 4, tile, sizeof tile);
        end += CELL_BYTES;
    }
    tl_base64_put(data, s->bytes, (size_t)(end - s->bytes));
}

static void put_metadata(const scene *s, const char *key, const char *text)
{
    tl_printf(s->out, "metadata/%s = ", key);
    tl_put_json_text(s->out, text);
    tl_puts(s->out, "\n");
}

/* Nodes get fixed names, because Godot's must be unique and lack certain characters. */
static void put_layer(const scene *s, const tl_export_layer *layer)
{
    if (layer->role == TL_BLOCKED_LAYER)
        tl_puts(s->out, "\n[node name=\"Blocked");
    else
        tl_printf(s->out, "\n[node name=\"%s%u",
                  layer->role == TL_TRANSITION_LAYER ? "Transitions" : "Layer", layer->index + 1);
    tl_puts(s->out, "\" type=\"TileMapLayer\" parent=\".\"]\n");
    if (layer->role == TL_BLOCKED_LAYER)
        tl_puts(s->out, "modulate = Color(1, 1, 1, 0)\n");
    tl_puts(s->out, "tile_map_data = PackedByteArray(\"");
    tl_base64 data = {.out = s->out};
    tl_base64_put(&data, "\0", 2); /* the version */
    for (uint32_t y = 0; y < s->map->height && tl_output_ok(s->out); y++)
        put_row(s, &data, y, tl_export_row(s->export, layer, y));
    tl_base64_end(&data);
    tl_puts(s->out, "\")\ntile_set = SubResource(\"tiles\")\n");
    put_metadata(s, "name", layer->name);
}

static void put_object(const scene *s, size_t index)
{
    const tl_object *object = &s->map->objects[index];
    int plain = (int)strspn(object->kind, TL_WORD_CHARACTERS);
    tl_printf(s->out, "\n[node name=\"%.*s_%zu\" type=\"Marker2D\" parent=\"Objects\"]\n", plain,
              object->kind, index + 1);
    tl_puts(s->out, "position = Vector2(");
    tl_put_number(s->out, (object->x + 0.5) * s->tileset->tile_width);
    tl_puts(s->out, ", ");
    tl_put_number(s->out, (object->y + 0.5) * s->tileset->tile_height);
    tl_puts(s->out, ")\n");
    put_metadata(s, "kind", object->kind);
    put_metadata(s, "name", object->name);
    tl_puts(s->out, "metadata/properties = ");
    tl_put_json_properties(s->out, object);
    tl_puts(s->out, "\n");
}

static void put_scene(const scene *s)
{
    put_tile_set(s);
    /* The nearest pixel, so that no tile shows the rim of its neighbour in the sheet. */
    tl_puts(s->out, "\n[node name=\"Map\" type=\"Node2D\"]\ntexture_filter = 1\n");
    for (unsigned i = 0; i < s->export->layer_count; i++)
        put_layer(s, &s->export->layers[i]);
    tl_puts(s->out, "\n[node name=\"Objects\" type=\"Node2D\" parent=\".\"]\n");
    for (size_t i = 0; i < s->map->object_count; i++)
        put_object(s, i);
}

/* An empty ground cell that cannot be walked on has no tile to carry its collision. */
static bool block_solid_void(tl_writing *writing, tl_map *map)
{
    const tl_tile *empty = writing->options->tileset->tiles[0][0];
    if (!empty || empty->pictures->path || empty->walk)
        return true;
    uint8_t *blocked = tl_pool_alloc(writing->ctx, &writing->pool, tl_map_area(map), 1);
    for (size_t i = 0; blocked && i < tl_map_area(map); i++)
        blocked[i] = !map->layers[0].cells[i] || (map->blocked && map->blocked[i]);
    map->blocked = blocked;
    return blocked != NULL;
}

bool tl_godot_write(tl_writing *writing)
{
    if (!tl_write_plain(writing, TL_CARRIES_OBJECTS | TL_CARRIES_ART))
        return false;
    const tl_map *map = writing->map;
    if (map->width > LONGEST_SIDE || map->height > LONGEST_SIDE)
        return tl_fail(writing->ctx, tl_in(map->source),
                       "Godot stores at most %d cells a side; split the map", LONGEST_SIDE);
    tl_map view = *map;
    writing->map = &view;
    scene s = {writing->out, &view, writing->options->tileset};
    bool ok = block_solid_void(writing, &view) &&
              (s.bytes = tl_pool_alloc(writing->ctx, &writing->pool, map->width, CELL_BYTES)) &&
              (s.export = tl_export_start(writing));
    if (ok)
        put_scene(&s);
    tl_export_free(s.export);
    writing->map = map;
    return ok;
}

/* Writes a Godot 4 scene: a TileSet, a TileMapLayer for each shown layer, and the objects. */
#include "formats/godot.h"
#include "base/base64.h"
#include "base/escape.h"
#include "formats/sheet_layers.h"

enum { LONGEST_SIDE = 32768, CELL_BYTES = 12 };

typedef struct {
    tl_writing *writing;
    tl_output *out;
    const tl_map *map;
    const tl_tileset *tileset;
    tl_sheet_layers plan;
    tl_spot blocker; /* the tile whose alternative 1 is invisible and solid */
    tl_spot *spots;  /* one row */
    uint8_t *bytes;  /* the same, as Godot stores it */
} scene;

/* A rectangle in sixteenths of a tile from its centre. */
typedef struct {
    int left, top, right, bottom;
} box;

static const box whole_tile = {-8, -8, 8, 8};

typedef struct {
    uint32_t column, row, alternative;
} tile_key;

static void put_key(const scene *s, tile_key key, const char *rest)
{
    tl_printf(s->out, "%u:%u/%u%s", key.column, key.row, key.alternative, rest);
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

static bool has_picture(tl_slot slot)
{
    return slot.frame == TL_PLAIN_FRAME ||
           (slot.tile && slot.frame <= TL_PLAIN_FRAME + slot.tile->variant_count);
}

static void put_source(scene *s, uint16_t number)
{
    const tl_sheet *sheet = &s->plan.sheets[number];
    tl_godot_put_atlas(s->out, number + 1U, s->tileset, s->plan.baked->options.extrude);
    for (uint32_t i = 0; i < sheet->columns * sheet->rows; i++) {
        tl_slot slot = sheet->slots[i];
        tile_key key = {i % sheet->columns, i / sheet->columns};
        if (!has_picture(slot))
            continue;
        put_key(s, key, " = 0\n");
        if (slot.tile && slot.frame >= TL_PLAIN_FRAME)
            put_collision(s, key, slot.tile->walk);
        if (s->blocker.sheet != TL_NO_SHEET)
            continue;
        s->blocker = (tl_spot){number, i};
        key.alternative = 1;
        put_key(s, key, " = 1\n");
        put_key(s, key, "/modulate = Color(1, 1, 1, 0)\n");
        put_collision(s, key, 0);
    }
}

static void put_tile_set(scene *s)
{
    tl_puts(s->out, "[gd_scene format=4]\n\n");
    for (size_t i = 0; i < s->plan.sheet_count; i++)
        tl_godot_put_texture(s->out, i + 1, s->plan.paths[i]);
    for (size_t i = 0; i < s->plan.sheet_count; i++)
        put_source(s, (uint16_t)i);
    tl_printf(s->out,
              "\n[sub_resource type=\"TileSet\" id=\"tiles\"]\ntile_size = Vector2i(%u, %u)\n"
              "physics_layer_0/collision_layer = 1\n",
              s->tileset->tile_width, s->tileset->tile_height);
    for (size_t i = 0; i < s->plan.sheet_count; i++)
        tl_printf(s->out, "sources/%zu = SubResource(\"atlas_%zu\")\n", i, i + 1);
}

static tl_base64 open_layer(const scene *s, const char *name, unsigned number)
{
    tl_base64 data = {.out = s->out};
    tl_printf(s->out, "\n[node name=\"%s%.0u\" type=\"TileMapLayer\" parent=\".\"]\n", name,
              number);
    tl_puts(s->out, "tile_map_data = PackedByteArray(\"");
    tl_base64_put(&data, "\0", 2); /* the version */
    return data;
}

static void close_layer(const scene *s, tl_base64 *data)
{
    tl_base64_end(data);
    tl_puts(s->out, "\")\ntile_set = SubResource(\"tiles\")\n");
}

static void put_spots(const scene *s, tl_base64 *data, uint32_t y, uint32_t alternative)
{
    uint8_t *end = s->bytes;
    for (uint32_t x = 0; x < s->map->width; x++) {
        tl_spot spot = s->spots[x];
        if (spot.sheet == TL_NO_SHEET)
            continue;
        uint32_t columns = s->plan.sheets[spot.sheet].columns;
        tl_store32(end, x | y << 16);
        tl_store32(end + 4, spot.sheet | spot.slot % columns << 16);
        tl_store32(end + 8, spot.slot / columns | alternative << 16);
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

static bool put_layer(scene *s, tl_shown_layer shown)
{
    tl_base64 data = shown.transition ? open_layer(s, "Transitions", shown.transition)
                                      : open_layer(s, "Layer", shown.layer + 1);
    for (uint32_t y = 0; y < s->map->height && tl_output_ok(s->out); y++) {
        if (!tl_sheet_layers_row(&s->plan, shown, y, s->spots))
            return false;
        put_spots(s, &data, y, 0);
    }
    close_layer(s, &data);
    if (!shown.transition && *s->map->layers[shown.layer].name)
        put_metadata(s, "name", s->map->layers[shown.layer].name);
    return true;
}

/* For the cells that are solid without a tile to say so. */
static bool put_blocked(const scene *s)
{
    const tl_tile *empty = s->tileset->tiles[0][0];
    bool solid_void = empty && !empty->pictures->path && !empty->walk;
    if (!s->map->blocked && !solid_void)
        return true;
    if (s->blocker.sheet == TL_NO_SHEET)
        return tl_write_loss(s->writing, "blocked cells cannot be stored without any tile");
    tl_base64 data = open_layer(s, "Blocked", 0);
    size_t cell = 0;
    for (uint32_t y = 0; y < s->map->height; y++) {
        for (uint32_t x = 0; x < s->map->width; x++, cell++) {
            bool solid = (s->map->blocked && s->map->blocked[cell]) ||
                         (solid_void && !s->map->layers[0].cells[cell]);
            s->spots[x] = solid ? s->blocker : (tl_spot){TL_NO_SHEET};
        }
        put_spots(s, &data, y, 1);
    }
    close_layer(s, &data);
    return true;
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

static bool put_scene(scene *s)
{
    put_tile_set(s);
    /* The nearest pixel, so that no tile shows the rim of its neighbour in the sheet. */
    tl_puts(s->out, "\n[node name=\"Map\" type=\"Node2D\"]\ntexture_filter = 1\n");
    for (unsigned i = 0; i < s->plan.layer_count; i++)
        if (!put_layer(s, s->plan.layers[i]))
            return false;
    if (!put_blocked(s))
        return false;
    tl_puts(s->out, "\n[node name=\"Objects\" type=\"Node2D\" parent=\".\"]\n");
    for (size_t i = 0; i < s->map->object_count; i++)
        put_object(s, i);
    return true;
}

bool tl_godot_write(tl_writing *writing)
{
    const tl_map *map = writing->map;
    if (map->width > LONGEST_SIDE || map->height > LONGEST_SIDE)
        return tl_fail(writing->ctx, tl_in(map->source),
                       "Godot stores at most %d cells a side; split the map", LONGEST_SIDE);
    scene s = {writing, writing->out, map, writing->options->tileset, .blocker = {TL_NO_SHEET}};
    bool ok =
        tl_sheet_layers_make(writing, &s.plan) &&
        (s.spots = tl_pool_alloc(writing->ctx, &writing->pool, map->width, sizeof *s.spots)) &&
        (s.bytes = tl_pool_alloc(writing->ctx, &writing->pool, map->width, CELL_BYTES)) &&
        put_scene(&s);
    tl_sheet_layers_free(&s.plan);
    return ok;
}

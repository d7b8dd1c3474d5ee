/* Writes a Godot 4 scene: a TileSet, a node for each layer, and the objects. */
#include "godot/scene.h"
#include "base/base64.h"
#include <stdio.h>

enum { LONGEST_SIDE = 32768, CELL_BYTES = 12, TILE_BYTES = 8 };
enum { FLIP_H = 0x1000, FLIP_V = 0x2000, TRANSPOSE = 0x4000 };

typedef enum { LAYER, TRANSITIONS, OVERHANG, BLOCKED, SPRITES, ROLES } role;

/* How Godot stores the cells with one value, after their position. */
typedef struct {
    bool shown;
    uint8_t bytes[TILE_BYTES];
} stored_tile;

static role role_of(const tl_map *map, size_t index)
{
    const tl_stratum *s = &map->strata[index];
    if (s->kind != TL_TILE_LAYER)
        return SPRITES;
    if (tl_has_mark(s->properties, TL_MARKED_TRANSITIONS))
        return tl_property_find(s->properties, "overhang") ? OVERHANG : TRANSITIONS;
    return tl_has_mark(s->properties, TL_MARKED_BLOCKED) ? BLOCKED : LAYER;
}

/* What keeps Godot from drawing a tile where an editor does; or NULL. */
static const char *fault_of(const tl_godot_scene *g, const tl_godot_tile *tile, uint32_t flips,
                            bool *sorted)
{
    const tl_godot_source *source = &TL_ITEM(g->sources, tl_godot_source, tile->source);
    const tl_godot_atlas *atlas = &source->atlas;
    tl_point origin = tl_godot_origin(g, tile);
    bool resized = atlas->width != g->map->tile_width || atlas->height != g->map->tile_height;
    bool moved = origin.x != 0 || origin.y != 0;
    *sorted |= resized || moved;
    if (resized && g->map->arts[tile->art - 1].render_size == TL_GRID_SIZE)
        return "is stretched to its cell";
    if ((resized || moved) && g->map->grid.order != TL_RIGHT_DOWN)
        return "leaves its cell under another render order than right-down";
    if (flips & TL_SWAP_XY && atlas->width - source->pad_x != atlas->height - source->pad_y)
        return "is turned, but not square";

    return NULL;
}

/* `*sorted` becomes true if tiles may overlap, so that their order matters. */
static stored_tile *store_tiles(const tl_godot_scene *g, const tl_stratum *stratum, bool *sorted)
{
    const tl_layer *layer = &g->map->layers[stratum->layer];
    size_t count = layer->palette ? layer->palette_size : 0;
    stored_tile *stored = tl_pool_alloc(g->ctx, &g->writing->pool, count, sizeof *stored);
    for (size_t value = 1; stored && value < count; value++) {
        tl_tile_ref ref = layer->palette[value].tile;
        const tl_godot_tile *tile = tl_godot_find_tile(g, ref);
        const char *fault = tile ? fault_of(g, tile, ref.flips, sorted) : NULL;
        if (fault && !tl_write_loss(g->writing,
                                    "layer \"%s\": tile %u of \"%s\" %s, which godot cannot show",
                                    stratum->name, ref.id, g->map->arts[ref.art - 1].name, fault))
            return NULL;
        if (!tile)
            continue;
        ref.flips &= ~tile->flips;
        uint32_t flips = (ref.flips & TL_FLIP_X ? FLIP_H : 0) |
                         (ref.flips & TL_FLIP_Y ? FLIP_V : 0) |
                         (ref.flips & TL_SWAP_XY ? TRANSPOSE : 0);
        stored[value].shown = true;
        tl_store32(stored[value].bytes, tile->source | tile->column << 16);
        tl_store32(stored[value].bytes + 4, tile->row | flips << 16);
    }
    return stored;
}

static bool put_cells(const tl_godot_scene *g, unsigned layer, const stored_tile *stored)
{
    const tl_map *map = g->map;
    const uint32_t width = map->width;
    TL_FREED uint32_t *values = tl_alloc(g->ctx, width, sizeof *values + CELL_BYTES);
    if (!values)
        return false;
    uint8_t *bytes = (uint8_t *)(values + width);
    tl_puts(g->out, "tile_map_data = PackedByteArray(\"");
    tl_base64 data = {.out = g->out};
    tl_base64_put(&data, "\0", 2); /* the version */
    for (uint32_t y = 0; map->layers[layer].palette && y < map->height && tl_output_ok(g->out);
         y++) {
        uint8_t *end = bytes;
        tl_map_values(map, layer, 0, y, width, values);
        for (uint32_t x = 0; x < width; x++) {
            if (!stored[values[x]].shown)
                continue;
            tl_store32(end, x | y << 16);
            memcpy(end + 4, stored[values[x]].bytes, TILE_BYTES);
            end += CELL_BYTES;
        }
        tl_base64_put(&data, bytes, (size_t)(end - bytes));
    }
    tl_base64_end(&data);
    tl_puts(g->out, "\")\ntile_set = SubResource(\"tiles\")\n");
    return true;
}

static bool put_appearance(const tl_godot_scene *g, const tl_stratum *s, role part)
{
    if (!s->visible && part != BLOCKED)
        tl_puts(g->out, "visible = false\n");
    if (s->opacity != 1 || tl_pixel_get(&s->tint) != UINT32_MAX)
        tl_godot_put_color(g->out, "modulate", s->tint, s->opacity);
    if (s->offset_x != 0 || s->offset_y != 0)
        tl_godot_put_numbers(g->out, "position", "Vector2", (double[]){s->offset_x, s->offset_y},
                             2);
    return (!*s->blend || !strcmp(s->blend, "normal") ||
            tl_write_loss(g->writing, "layer \"%s\" has the blend mode %s, which godot cannot show",
                          s->name, s->blend)) &&
           (!tl_has_parallax(s) ||
            tl_write_loss(g->writing, "layer \"%s\" has a parallax, which godot cannot show",
                          s->name));
}

static void put_class(const tl_godot_scene *g, tl_properties extras)
{
    if (*tl_property_text(extras, "class"))
        tl_godot_put_text(g->out, "metadata/class", tl_property_text(extras, "class"));
}

static bool has_sprites(const tl_map *map, size_t index)
{
    bool any = map->strata[index].stamp_count || *map->strata[index].picture.path;
    for (const tl_object *o = map->objects; !any && o && o < map->objects + map->object_count; o++)
        any = o->shape && o->shape->stratum == index && o->shape->tile.art;
    return any;
}

/* Nodes get fixed names, because Godot's must be unique and lack certain characters. */
static bool put_stratum(tl_godot_scene *g, size_t index, unsigned number, const char *parent)
{
    static const char *const names[ROLES] = {"Layer", "Transitions", "Overhang", "Blocked",
                                             "Sprites"};
    tl_stratum s = tl_stratum_as_shown(g->map, index);
    role part = role_of(g->map, index);
    bool sorted = strcmp(parent, ".") != 0;
    const stored_tile *stored = part == SPRITES ? NULL : store_tiles(g, &s, &sorted);
    char name[32];
    snprintf(name, sizeof name, "%s%.0u", names[part], part == BLOCKED ? number - 1 : number);
    tl_printf(g->out, "\n[node name=\"%s\" type=\"%s\" parent=\"%s\"]\n%s", name,
              part == SPRITES ? "Node2D" : "TileMapLayer", parent,
              sorted ? "y_sort_enabled = true\n" : "");
    if ((part != SPRITES && !stored) || !put_appearance(g, &s, part) ||
        (stored && !put_cells(g, s.layer, stored)))
        return false;
    if (part == TRANSITIONS || part == OVERHANG)
        tl_puts(g->out, "collision_enabled = false\n");
    tl_godot_put_text(g->out, "metadata/name", s.name);
    put_class(g, s.extras);
    tl_godot_put_properties(g->out, s.properties);
    const char *path = tl_pool_printf(g->ctx, &g->writing->pool, "%s/%s", parent, name);
    return path && tl_godot_put_sprites(g, index, *parent == '.' ? name : path);
}

/* Where the layers that are sorted with this one end: after its last overhang, if it has any. */
static size_t sorted_end(const tl_map *map, size_t index)
{
    size_t end = index + 1;
    while (end < map->stratum_count && role_of(map, end) == TRANSITIONS)
        end++;
    size_t first = end;
    while (end < map->stratum_count && role_of(map, end) == OVERHANG)
        end++;
    return end > first ? end : 0;
}

static bool put_strata(tl_godot_scene *g)
{
    const tl_map *map = g->map;
    unsigned counts[ROLES] = {0};
    char sorter[32];
    size_t end = 0;
    for (size_t i = 0; i < map->stratum_count; i++) {
        const tl_stratum *s = &map->strata[i];
        role part = role_of(map, i);
        if (part == SPRITES && !has_sprites(map, i) && !s->properties.count &&
            !*tl_property_text(s->extras, "class") && !(s->kind == TL_GROUP && tl_has_parallax(s)))
            continue;
        counts[part]++;
        if (part == LAYER && (end = sorted_end(map, i))) {
            snprintf(sorter, sizeof sorter, "Sorted%u", counts[LAYER]);
            tl_printf(g->out,
                      "\n[node name=\"%s\" type=\"Node2D\" parent=\".\"]\ny_sort_enabled = true\n",
                      sorter);
        }
        if (!put_stratum(g, i, counts[part], i < end ? sorter : "."))
            return false;
    }
    return true;
}

/* Textures are declared first, so the sprites are gone through once just to find theirs. */
static bool put_textures(tl_godot_scene *g)
{
    tl_writing *w = g->writing;
    bool ok = tl_godot_plan_sources(g) && (g->out = tl_output_memory(g->ctx));
    for (size_t i = 0; ok && i < g->map->stratum_count; i++)
        ok = tl_godot_put_sprites(g, i, "");
    ok = g->out && tl_output_close(g->out, ok);
    g->out = w->out;
    tl_puts(g->out, "[gd_scene format=4]\n\n");
    for (size_t i = 0; ok && i < TL_ITEMS(g->textures, char *); i++) {
        const char *path = tl_path_from(g->ctx, &w->pool, tl_output_path(w->out),
                                        TL_ITEM(g->textures, const char *, i));
        if ((ok = path != NULL))
            tl_godot_put_texture(g->out, i + 1, path);
    }
    return ok;
}

static void put_root(const tl_godot_scene *g)
{
    const tl_map *map = g->map;
    /* The nearest pixel, so that no tile shows the rim of its neighbour in the sheet. */
    tl_puts(g->out, "\n[node name=\"Map\" type=\"Node2D\"]\ntexture_filter = 1\n");
    put_class(g, map->extras);
    tl_godot_put_properties(g->out, map->properties);
    if (!map->background.a)
        return;
    tl_printf(g->out,
              "\n[node name=\"Background\" type=\"ColorRect\" parent=\".\"]\n"
              "offset_right = %llu\noffset_bottom = %llu\nmouse_filter = 2\n",
              (unsigned long long)map->width * map->tile_width,
              (unsigned long long)map->height * map->tile_height);
    tl_godot_put_color(g->out, "color", map->background, 1);
}

static bool write_scene(tl_writing *writing, const tl_map *map, const tl_export *export)
{
    if (map->grid.orientation != TL_ORTHOGONAL)
        return tl_fail(writing->ctx, tl_in(map->source),
                       "the map is %s, and only orthogonal ones are written for Godot; write tmx "
                       "or tmj",
                       tl_orientation_name(map->grid.orientation));
    if (map->tint &&
        !tl_write_loss(writing, "the map has a tint for each cell, which godot cannot show"))
        return false;
    tl_godot_scene g = {writing->ctx, writing, NULL, map, export};
    bool ok =
        (g.solids = tl_read_solid_rules(g.ctx, &writing->pool, export ? export->tileset : NULL)) &&
        (g.shelf = tl_shelf_new(g.ctx)) && put_textures(&g) && tl_godot_put_tile_set(&g);
    if (ok)
        put_root(&g);
    ok = ok && put_strata(&g) && tl_godot_put_walls(&g) && tl_godot_put_objects(&g);
    TL_FREE_BUFFERS(&g.textures, &g.picture_textures, &g.sources, &g.tiles);
    tl_intern_free(&g.pictures);
    tl_shelf_free(g.shelf);
    return ok;
}

bool tl_godot_write(tl_writing *writing)
{
    const tl_map *map = writing->map;
    if (map->width > LONGEST_SIDE || map->height > LONGEST_SIDE)
        return tl_fail(writing->ctx, tl_in(map->source),
                       "Godot stores at most %d cells a side; split the map", LONGEST_SIDE);
    if (!tl_needs_export(writing))
        return write_scene(writing, map, NULL);
    tl_export export;
    bool ok = tl_export_map(&export, writing) && write_scene(writing, export.map, &export);
    tl_export_free(&export);
    return ok;
}

/* Writes a Godot 4 scene: a TileSet, a node for each layer, and the objects. */
#include "godot/scene.h"
#include "base/escape.h"
#include <stdio.h>

enum { LONGEST_SIDE = 32768, CELL_BYTES = 4 + TL_GODOT_TILE_BYTES, HIGHEST_Z = 4096 };

typedef enum { LAYER, TRANSITIONS, OVERHANG, BLOCKED, RIMS, SPRITES, ROLES } role;

/* Which of a layer's tiles a node has. */
typedef enum { ALL_TILES, FLAT_TILES, UPRIGHT_TILES } tile_choice;

/* How Godot stores the cells with one value, after their position. */
typedef struct {
    bool shown;
    uint8_t bytes[TL_GODOT_TILE_BYTES];
} stored_tile;

static role role_of(const tl_map *map, size_t index)
{
    const tl_stratum *s = &map->strata[index];
    if (s->kind != TL_TILE_LAYER)
        return SPRITES;
    if (tl_has_mark(s->properties, TL_MARKED_TRANSITIONS))
        return tl_property_find(s->properties, "overhang") ? OVERHANG : TRANSITIONS;
    if (tl_has_mark(s->properties, TL_MARKED_RIMS))
        return RIMS;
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

static bool is_flat(const tl_map *map, tl_tile_ref tile)
{
    static const char *const marks[] = {TL_MARKED_FLAT, TL_MARKED_BRIDGE, TL_MARKED_BRIDGED, NULL};
    const tl_art *art = tl_map_art(map, tile);
    const tl_art_tile *entry = art ? tl_art_find(art, tile.id) : NULL;
    return entry && tl_find_word(tl_property_text(entry->properties, TL_MARK), marks) >= 0;
}

/* `*sorted` becomes true if tiles may overlap, so that their order matters. */
static stored_tile *store_tiles(const tl_godot_scene *g, const tl_layer *layer, tile_choice choice,
                                bool *sorted)
{
    size_t count = layer->palette ? layer->palette_size : 0;
    stored_tile *stored = tl_pool_alloc(g->ctx, &g->writing->pool, count, sizeof *stored);
    for (size_t value = 1; stored && value < count; value++) {
        tl_tile_ref ref = layer->palette[value].tile;
        const tl_godot_tile *tile = tl_godot_find_tile(g, ref);
        const char *fault = tile ? fault_of(g, tile, ref.flips, sorted) : NULL;
        if (fault && !tl_write_loss(g->writing,
                                    "layer \"%s\": tile %u of \"%s\" %s, which godot cannot show",
                                    layer->name, ref.id, g->map->arts[ref.art - 1].name, fault))
            return NULL;
        stored[value].shown =
            (choice == ALL_TILES || is_flat(g->map, ref) == (choice == FLAT_TILES)) &&
            tl_godot_store_tile(g, ref, stored[value].bytes);
    }
    return stored;
}

static bool put_cells(const tl_godot_scene *g, const tl_layer *layer, const stored_tile *stored)
{
    const tl_map *map = g->map;
    const uint32_t width = map->width;
    const tl_layer cells = *layer;
    TL_FREED uint8_t *bytes = tl_alloc(g->ctx, width, CELL_BYTES);
    if (!bytes)
        return false;
    tl_base64 data = tl_godot_open_cells(g->out);
    for (uint32_t y = 0; cells.palette && y < map->height && tl_output_ok(g->out); y++) {
        uint8_t *end = bytes;
        for (uint32_t x = 0; x < width; x++) {
            const stored_tile *tile = &stored[tl_layer_value(&cells, (size_t)y * width + x)];
            if (!tile->shown)
                continue;
            tl_store32(end, x | y << 16);
            memcpy(end + 4, tile->bytes, sizeof tile->bytes);
            end += CELL_BYTES;
        }
        tl_base64_put(&data, bytes, (size_t)(end - bytes));
    }
    tl_godot_close_cells(&data);
    return true;
}

static bool put_appearance(const tl_godot_scene *g, const tl_stratum *s, role part)
{
    if (!s->visible && part != BLOCKED && part != RIMS)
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

/* Under a y-sorted root, the order of the nodes no longer keeps one above the trees. */
static void put_z(const tl_godot_scene *g, size_t z)
{
    if (z && g->sorts_objects)
        tl_printf(g->out, "z_index = %zu\n", TL_MIN(z, HIGHEST_Z));
}

/* Nodes get fixed names, because Godot's must be unique and lack certain characters. */
static bool put_stratum(tl_godot_scene *g, size_t index, unsigned number, const char *parent,
                        tile_choice choice, size_t z)
{
    static const char *const names[ROLES] = {"Layer",   "Transitions", "Overhang",
                                             "Blocked", "Rims",        "Sprites"};
    tl_stratum s = tl_stratum_as_shown(g->map, index);
    role part = role_of(g->map, index);
    bool sorted = strcmp(parent, ".") != 0;
    const stored_tile *stored =
        part == SPRITES ? NULL : store_tiles(g, &g->map->layers[s.layer], choice, &sorted);
    char name[32];
    snprintf(name, sizeof name, "%s%.0u", names[part],
             part == BLOCKED || part == RIMS ? number - 1 : number);
    tl_printf(g->out, "\n[node name=\"%s\" type=\"%s\" parent=\"%s\"]\n%s", name,
              part == SPRITES ? "Node2D" : "TileMapLayer", parent,
              sorted ? "y_sort_enabled = true\n" : "");
    put_z(g, z);
    if ((part != SPRITES && !stored) || !put_appearance(g, &s, part) ||
        (stored && !put_cells(g, &g->map->layers[s.layer], stored)))
        return false;
    if (part == TRANSITIONS || part == OVERHANG)
        tl_puts(g->out, "collision_enabled = false\n");
    tl_godot_put_text(g->out, "metadata/name", s.name);
    put_class(g, s.extras);
    const char *path = tl_pool_printf(g->ctx, &g->writing->pool, "%s/%s", parent, name);
    return path && tl_godot_put_properties(g, s.properties) &&
           tl_godot_put_sprites(g, index, *parent == '.' ? name : path);
}

/* Where the layers that are sorted with this one end: after its last overhang. 0 if it is not
 * sorted. It is so even with its last tree felled, for the user's player hangs on that node. */
static size_t sorted_end(const tl_godot_scene *g, size_t index)
{
    const tl_map *map = g->map;
    size_t end = index + 1;
    while (end < map->stratum_count && role_of(map, end) == TRANSITIONS)
        end++;
    size_t first = end;
    while (end < map->stratum_count && role_of(map, end) == OVERHANG)
        end++;
    return end > first || (g->export && g->export->tall[map->strata[index].layer]) ? end : 0;
}

/* The first stratum among whose tiles the player stands; or their count. */
static size_t first_sorted(const tl_godot_scene *g)
{
    size_t i = 0;
    while (i < g->map->stratum_count && !(role_of(g->map, i) == LAYER && sorted_end(g, i)))
        i++;
    return i;
}

/* Writes a node that is no stratum's own, but appears as the one at `index` does. */
static bool put_companion(const tl_godot_scene *g, const char *name, size_t index,
                          const tl_layer *layer, tile_choice choice)
{
    const tl_stratum s = tl_stratum_as_shown(g->map, index);
    bool sorted = false;
    const stored_tile *stored = store_tiles(g, layer, choice, &sorted);
    tl_printf(g->out, "\n[node name=\"%s\" type=\"TileMapLayer\" parent=\".\"]\n", name);
    if (!stored || !put_appearance(g, &s, LAYER) || !put_cells(g, layer, stored))
        return false;
    if (choice != FLAT_TILES || role_of(g->map, index) != LAYER)
        tl_puts(g->out, "collision_enabled = false\n");
    return true;
}

/* The flat tiles of the strata from `first` on, which would else be drawn over the player. */
static bool put_flat_tiles(const tl_godot_scene *g, size_t first)
{
    const tl_map *map = g->map;
    unsigned count = 0;
    for (size_t i = first; i < map->stratum_count; i++) {
        if (role_of(map, i) == SPRITES)
            continue;
        const tl_layer *layer = &map->layers[map->strata[i].layer];
        bool any = false;
        for (uint32_t value = 0; value < layer->palette_size; value++)
            any |= is_flat(map, layer->palette[value].tile);
        char name[32];
        snprintf(name, sizeof name, "Flat%u", count += any);
        if (any && !put_companion(g, name, i, layer, FLAT_TILES))
            return false;
    }
    return true;
}

/* `index` is that of the ground's lowest stratum. It must hide the subsoil. */
static bool put_subsoil(const tl_godot_scene *g, size_t index)
{
    const tl_stratum s = tl_stratum_as_shown(g->map, index);
    tl_layer subsoil;
    return s.opacity != 1 || s.tint.a != 255 ||
           (tl_godot_find_subsoil(g, &subsoil) &&
            (!subsoil.cells || put_companion(g, "Subsoil", index, &subsoil, ALL_TILES)));
}

static bool put_strata(tl_godot_scene *g)
{
    const tl_map *map = g->map;
    const size_t first = first_sorted(g);
    unsigned counts[ROLES] = {0};
    char sorter[32];
    size_t end = 0;
    for (size_t i = 0; i < map->stratum_count; i++) {
        const tl_stratum *s = &map->strata[i];
        role part = role_of(map, i);
        if (part == SPRITES && !has_sprites(map, i) && !s->properties.count &&
            !*tl_property_text(s->extras, "class") && !(s->kind == TL_GROUP && tl_has_parallax(s)))
            continue;
        if ((part <= TRANSITIONS && !counts[LAYER] && !counts[TRANSITIONS] && !put_subsoil(g, i)) ||
            (i == first && !put_flat_tiles(g, first)))
            return false;
        counts[part]++;
        const size_t z = i > first ? i - first : 0;
        if (part == LAYER && (end = sorted_end(g, i))) {
            snprintf(sorter, sizeof sorter, "Sorted%u", counts[LAYER]);
            tl_printf(g->out,
                      "\n[node name=\"%s\" type=\"Node2D\" parent=\".\"]\ny_sort_enabled = true\n",
                      sorter);
            put_z(g, z);
        }
        if (!put_stratum(g, i, counts[part], i < end ? sorter : ".",
                         i < first ? ALL_TILES : UPRIGHT_TILES, i < end ? 0 : z))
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
        const char *file = TL_ITEM(g->textures, const char *, i);
        const char *path = tl_path_from(g->ctx, &w->pool, tl_output_path(w->out), file);
        if ((ok = path && tl_godot_check_texture(g, file)))
            tl_godot_put_texture(g->out, i + 1, path);
    }
    for (size_t i = 0; i < TL_ITEMS(g->scenes, tl_godot_instancing); i++) {
        tl_puts(g->out, "[ext_resource type=\"PackedScene\" path=");
        tl_put_quoted(g->out, TL_ITEM(g->scenes, tl_godot_instancing, i).path);
        tl_printf(g->out, " id=\"scene_%zu\"]\n", i + 1);
    }
    return ok;
}

/* Layers below the trees keep their order under a y-sorted root only if they all lie at 0, and are
 * not sorted themselves, as those with large tiles of the user's own are. */
static bool can_sort_objects(const tl_godot_scene *g)
{
    const tl_map *map = g->map;
    bool level = first_sorted(g) < map->stratum_count;
    for (size_t i = 0; i < map->stratum_count; i++)
        level &= map->strata[i].offset_y == 0;
    for (size_t i = 0; i < map->art_count; i++)
        level &= tl_has_mark(map->arts[i].properties, NULL);
    return level;
}

static bool put_root(const tl_godot_scene *g)
{
    const tl_map *map = g->map;
    /* The nearest pixel, so that no tile shows the rim of its neighbour in the sheet. */
    tl_puts(g->out, "\n[node name=\"Map\" type=\"Node2D\"]\ntexture_filter = 1\n");
    tl_puts(g->out, g->sorts_objects ? "y_sort_enabled = true\n" : "");
    put_class(g, map->extras);
    if (!tl_godot_put_properties(g, map->properties))
        return false;
    if (!map->background.a)
        return true;
    tl_printf(g->out,
              "\n[node name=\"Background\" type=\"ColorRect\" parent=\".\"]\n"
              "offset_right = %llu\noffset_bottom = %llu\nmouse_filter = 2\n",
              (unsigned long long)map->width * map->tile_width,
              (unsigned long long)map->height * map->tile_height);
    tl_godot_put_color(g->out, "color", map->background, 1);
    return true;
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
    /* The map's own knows the pictures that are not saved yet. */
    tl_shelf *spare = map->store->shelf ? NULL : tl_shelf_new(writing->ctx);
    tl_godot_scene g = {writing->ctx, writing, NULL,
                        map,          export,  .shelf = spare ? spare : map->store->shelf};
    bool ok = g.shelf &&
              (g.solids = tl_read_solid_rules(g.ctx, &writing->pool,
                                              export ? tl_ini_of(export->tileset)
                                                     : map->store->tileset_ini)) &&
              tl_godot_read_project(&g);
    g.sorts_objects = g.scenes.size && can_sort_objects(&g);
    ok = ok && put_textures(&g) && tl_godot_put_tile_set(&g) && tl_godot_put_navigation(&g) &&
         put_root(&g) && put_strata(&g) && tl_godot_put_walls(&g);
    if (ok)
        tl_puts(g.out, "\n[node name=\"Navigation\" type=\"NavigationRegion2D\" parent=\".\"]\n"
                       "navigation_polygon = SubResource(\"navigation\")\n");
    if ((ok = ok && tl_godot_put_objects(&g) && tl_godot_remove_old_textures(&g)))
        tl_godot_put_checksum(g.out);
    TL_FREE_BUFFERS(&g.textures, &g.picture_textures, &g.sources, &g.tiles, &g.scenes);
    tl_intern_free(&g.pictures);
    tl_shelf_free(spare);
    return ok;
}

bool tl_godot_write(tl_writing *writing)
{
    const tl_map *map = writing->map;
    if (map->width > LONGEST_SIDE || map->height > LONGEST_SIDE)
        return tl_fail(writing->ctx, tl_in(map->source),
                       "Godot stores at most %d cells a side; split the map", LONGEST_SIDE);
    if (!tl_godot_spare_changes(writing))
        return false;
    if (!tl_needs_export(writing))
        return write_scene(writing, map, NULL);
    tl_export export;
    bool ok = tl_export_map(&export, writing) && write_scene(writing, export.map, &export);
    tl_export_free(&export);
    return ok;
}

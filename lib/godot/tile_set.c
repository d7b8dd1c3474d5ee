/* A scene's TileSet: each tile's animation, collision, terrain and custom data. */
#include "base/escape.h"
#include "game/tile_shapes.h"
#include "godot/scene.h"
#include <stdio.h>

enum { MOST_DATA_LAYERS = 1024, DIRECTIONS = 8 };

typedef struct {
    const char *name;
    tl_godot_type type;
} data_layer;

/* The first Wang set that has a tile, from 1, and the tile's colours in it. */
typedef struct {
    uint32_t set;
    uint8_t colors[DIRECTIONS];
} terrain;

typedef struct {
    tl_godot_scene *g;
    tl_output *out;
    tl_buffer data_layers, outline;
    terrain *terrains; /* for each tile */
    tl_output *terrain_sets;
    uint32_t terrain_set_count;

    /* Of the tile in hand. */
    char key[32];
    const tl_godot_tile *tile;
    tl_point middle, size; /* of its picture, from the centre of its cell */
    unsigned polygons;
} writer;

static size_t data_layer_of(const writer *w, const char *name)
{
    size_t i = 0;
    while (i < TL_ITEMS(w->data_layers, data_layer) &&
           strcmp(TL_ITEM(w->data_layers, data_layer, i).name, name) != 0)
        i++;
    return i;
}

static bool note_data(writer *w, const tl_property *p)
{
    data_layer fresh = {p->name, tl_godot_type_of(p)};
    size_t index = data_layer_of(w, p->name);
    if (index == MOST_DATA_LAYERS)
        return tl_fail(w->g->ctx, tl_in(w->g->map->source),
                       "the tiles have more than the limit of %d different properties; remove some",
                       MOST_DATA_LAYERS);
    if (!w->data_layers.data || index == TL_ITEMS(w->data_layers, data_layer))
        return tl_buffer_add(w->g->ctx, &w->data_layers, &fresh, sizeof fresh);
    tl_godot_type *type = &TL_ITEM(w->data_layers, data_layer, index).type;
    bool numbers =
        TL_MIN(*type, fresh.type) == TL_GODOT_INT && TL_MAX(*type, fresh.type) == TL_GODOT_FLOAT;
    *type = *type == fresh.type ? *type : numbers ? TL_GODOT_FLOAT : TL_GODOT_ANY;
    return true;
}

static bool put_data(writer *w, const tl_property *p)
{
    size_t index = data_layer_of(w, p->name);
    tl_printf(w->out, "%s/0/custom_data_%zu = ", w->key, index);
    tl_property value = *p;
    if (TL_ITEM(w->data_layers, data_layer, index).type == TL_GODOT_FLOAT)
        value.editor_type = "float";
    return tl_godot_put_value(w->g, &value);
}

/* Godot's polygons hold no data, so that of a tile's shapes is one list, if any has some. */
static bool visit_shapes(writer *w, const tl_art_tile *entry,
                         bool (*visit)(writer *, const tl_property *))
{
    enum { KIND, NAME, PROPERTIES, MEMBERS };
    bool any = false;
    for (size_t i = 0; i < entry->shape_count; i++)
        any |= entry->shapes[i].property_count || *entry->shapes[i].name ||
               (strcmp(entry->shapes[i].kind, TL_USUAL_KIND) != 0 &&
                !tl_is_exported_shape(&entry->shapes[i]));
    if (!any)
        return true;
    if (tl_property_find(entry->properties, "shapes"))
        return tl_write_loss(
            w->g->writing,
            "tile %u has a property \"shapes\", so godot cannot hold the data of its shapes",
            entry->id);
    tl_property *list = tl_pool_alloc(w->g->ctx, &w->g->writing->pool, entry->shape_count,
                                      (1 + MEMBERS) * sizeof *list);
    for (size_t i = 0; list && i < entry->shape_count; i++) {
        const tl_object *shape = &entry->shapes[i];
        tl_property *members = list + entry->shape_count + i * MEMBERS;
        members[KIND] = (tl_property){"kind", TL_TEXT, shape->kind};
        members[NAME] = (tl_property){"name", TL_TEXT, shape->name};
        members[PROPERTIES] = (tl_property){"properties", TL_RECORD, .members = shape->properties,
                                            .member_count = shape->property_count};
        list[i] = tl_record_value((tl_properties){members, MEMBERS});
    }
    return list && visit(w, &(tl_property){"shapes", TL_LIST, .members = list,
                                           .member_count = entry->shape_count});
}

/* Visits a tile's class and properties, but for those that only Tileloom needs. */
static bool each_datum(writer *w, const tl_art_tile *entry,
                       bool (*visit)(writer *, const tl_property *))
{
    if (*entry->kind && !tl_property_find(entry->properties, "class") &&
        !visit(w, &(tl_property){"class", TL_TEXT, entry->kind}))
        return false;
    for (size_t i = 0; i < entry->properties.count; i++) {
        const tl_property *p = &entry->properties.items[i];
        if (*p->name && strcmp(p->name, TL_MARK) != 0 && !visit(w, p))
            return false;
    }
    return visit_shapes(w, entry, visit);
}

static tl_properties list_in(const tl_property *record, const char *name)
{
    return tl_members(tl_property_find(tl_members(record), name));
}

static void note_wang_set(writer *w, uint32_t art, const tl_property *set)
{
    static const char *const modes[] = {"mixed", "corner", "edge", NULL};
    const unsigned mode =
        (unsigned)TL_MAX(tl_find_word(tl_property_text(tl_members(set), "type"), modes), 0);
    const unsigned number = w->terrain_set_count++;
    const tl_properties colors = list_in(set, "colors");
    const tl_properties tiles = list_in(set, "wangtiles");
    const size_t count = TL_MIN(colors.count, UINT8_MAX);
    tl_printf(w->terrain_sets, "terrain_set_%u/mode = %u\n", number, mode);
    for (size_t i = 0; i < count; i++) {
        const tl_properties color = tl_members(&colors.items[i]);
        char key[64];
        tl_color shown = {0};
        (void)tl_color_parse(tl_property_text(color, "color"), &shown);
        shown.a = 255;
        snprintf(key, sizeof key, "terrain_set_%u/terrain_%zu/name", number, i);
        tl_godot_put_text(w->terrain_sets, key, tl_property_text(color, "name"));
        snprintf(key, sizeof key, "terrain_set_%u/terrain_%zu/color", number, i);
        tl_godot_put_color(w->terrain_sets, key, shown, 1);
    }
    for (size_t t = 0; count && t < tiles.count; t++) {
        tl_tile_ref ref = {art};
        const tl_godot_tile *tile =
            tl_property_index(tl_property_find(tl_members(&tiles.items[t]), "tileid"), &ref.id)
                ? tl_godot_find_tile(w->g, ref)
                : NULL;
        terrain *found = tile ? &w->terrains[tile - (tl_godot_tile *)w->g->tiles.data] : NULL;
        if (!found || found->set)
            continue;
        found->set = number + 1;
        const tl_properties ids = list_in(&tiles.items[t], "wangid");
        for (uint32_t i = 0, color = 0; i < TL_MIN(ids.count, DIRECTIONS); i++)
            if (tl_property_index(&ids.items[i], &color) && color <= count &&
                (!mode || i % 2 == mode % 2))
                found->colors[i] = (uint8_t)color;
    }
}

static bool survey(writer *w)
{
    const tl_godot_scene *g = w->g;
    const tl_godot_tile *tiles = g->tiles.data;
    for (size_t i = 0; i < TL_ITEMS(g->tiles, tl_godot_tile); i++) {
        const tl_art *art = &g->map->arts[tiles[i].art - 1];
        const tl_art_tile *entry = tl_art_find(art, tiles[i].id);
        if (entry && !each_datum(w, entry, note_data))
            return false;
        const tl_properties sets = tl_members(tl_property_find(art->extras, "wangsets"));
        for (size_t k = 0; k < sets.count && (!i || tiles[i - 1].art != tiles[i].art); k++)
            note_wang_set(w, tiles[i].art, &sets.items[k]);
    }
    return true;
}

/* Painting weighs the centre far above the bits, so it is the last colour that the tile has. */
static void put_terrain(const writer *w, const terrain *t)
{
    int centre = 1;
    for (unsigned i = 0; i < DIRECTIONS; i++)
        centre = TL_MAX(centre, t->colors[i]);
    tl_printf(w->out, "%s/0/terrain_set = %u\n%s/0/terrain = %d\n", w->key, t->set - 1, w->key,
              centre - 1);
    for (unsigned i = 0; i < DIRECTIONS; i++)
        if (t->colors[i])
            tl_printf(w->out, "%s/0/terrains_peering_bit/%s = %d\n", w->key, tl_godot_neighbour(i),
                      t->colors[i] - 1);
}

static void put_polygon(writer *w, const double *coordinates, size_t corners)
{
    tl_printf(w->out, "%s/0/physics_layer_0/polygon_%u/", w->key, w->polygons++);
    tl_godot_put_numbers(w->out, "points", "PackedVector2Array", coordinates, 2 * corners);
}

/* A whole square, or a thin wall along each side that lets nobody in. */
static void put_walls(writer *w, uint32_t walk)
{
    static const struct {
        unsigned side;
        int left, top, right, bottom; /* in sixteenths of a cell from its centre */
    } walls[] = {{0, -8, -8, 8, 8},
                 {TL_TOP, -8, -8, 8, -7},
                 {TL_BOTTOM, -8, 7, 8, 8},
                 {TL_LEFT, -8, -8, -7, 8},
                 {TL_RIGHT, 7, -8, 8, 8}};
    double x = w->g->map->tile_width / 16.0;
    double y = w->g->map->tile_height / 16.0;
    for (size_t i = walk != 0; i < (walk ? TL_COUNT(walls) : 1); i++) {
        if (walk & walls[i].side)
            continue;
        put_polygon(w,
                    (double[]){walls[i].left * x, walls[i].top * y, walls[i].right * x,
                               walls[i].top * y, walls[i].right * x, walls[i].bottom * y,
                               walls[i].left * x, walls[i].bottom * y},
                    4);
        if (walls[i].side == TL_TOP) /* the only direction that Godot's one-way tiles know */
            tl_printf(w->out, "%s/0/physics_layer_0/polygon_0/one_way = true\n", w->key);
    }
}

static bool put_shape(writer *w, const tl_art *art, tl_shape shape)
{
    if (!tl_shape_in_picture(w->g->ctx, w->g->map, (tl_tile_ref){w->tile->art, w->tile->id}, &shape,
                             &w->outline))
        return false;
    if (shape.form == TL_POLYLINE || TL_ITEMS(w->outline, tl_point) < 3)
        return !w->tile->used ||
               tl_write_loss(
                   w->g->writing,
                   "tile %u of \"%s\" collides as %s without an inside, which godot cannot hold",
                   w->tile->id, art->name, tl_form_name(shape.form));
    uint32_t flips = w->tile->flips;
    for (size_t i = 0; i < TL_ITEMS(w->outline, tl_point); i++) {
        tl_point *p = &TL_ITEM(w->outline, tl_point, i);
        *p = tl_flipped((tl_point){p->x - w->size.x / 2, p->y - w->size.y / 2}, flips);
        *p = (tl_point){w->middle.x + p->x, w->middle.y + p->y};
    }
    put_polygon(w, w->outline.data, TL_ITEMS(w->outline, tl_point));
    return true;
}

bool tl_godot_tile_collision(const tl_godot_scene *g, tl_tile_ref tile, tl_tile_collision *found)
{
    const tl_art *art = tl_map_art(g->map, tile);
    const tl_art_tile *entry = art ? tl_art_find(art, tile.id) : NULL;
    *found = (tl_tile_collision){0};
    if (entry && tl_has_mark(entry->properties, TL_MARKED_BRIDGED))
        return true;
    if (!tl_find_tile_collision(g->ctx, g->solids, g->map, tile, found))
        return false;
    /* Beside a Shape line, a cell that is closed is so by its own key. */
    if (entry && entry->shape_count && tl_is_exported_shape(entry->shapes))
        found->shaped = found->closed != TL_ALL_SIDES;
    return true;
}

static bool put_entry(writer *w, const tl_art *art, const tl_art_tile *entry)
{
    uint32_t rise = 0;
    tl_tile_collision solid;
    if (!tl_godot_tile_collision(w->g, (tl_tile_ref){w->tile->art, w->tile->id}, &solid))
        return false;
    if (tl_has_mark(art->properties, NULL))
        (void)tl_property_index(tl_property_find(entry->properties, "overhang"), &rise);
    if (rise)
        tl_printf(w->out, "%s/0/y_sort_origin = %llu\n", w->key,
                  (unsigned long long)rise * w->g->map->tile_height);
    w->polygons = 0;
    /* Shapes say more exactly where a solid tile is. */
    if (!solid.shaped || solid.closed != TL_ALL_SIDES)
        put_walls(w, TL_ALL_SIDES & ~solid.closed);
    for (size_t i = 0; solid.shaped && i < entry->shape_count; i++)
        if (!put_shape(w, art, *entry->shapes[i].shape))
            return false;
    return each_datum(w, entry, put_data);
}

static bool put_tile(writer *w, const tl_godot_source *source, size_t index)
{
    const tl_godot_tile *tile = &TL_ITEM(w->g->tiles, tl_godot_tile, index);
    const tl_art *art = &w->g->map->arts[tile->art - 1];
    const tl_art_tile *entry = tl_art_find(art, tile->id);
    w->tile = tile;
    snprintf(w->key, sizeof w->key, "%u:%u", tile->column, tile->row);
    for (size_t i = 0; entry && entry->frame_count > 1 && i < entry->frame_count; i++) {
        tl_printf(w->out, "%s/animation_frame_%zu/duration = ", w->key, i);
        tl_put_number(w->out, TL_MAX(entry->frames[i].milliseconds, 1) / 1000.0);
        tl_puts(w->out, "\n");
    }
    tl_printf(w->out, "%s/0 = 0\n", w->key);
    tl_point origin = tl_godot_origin(w->g, tile);
    if (origin.x != 0 || origin.y != 0)
        tl_printf(w->out, "%s/0/texture_origin = Vector2i(%.0f, %.0f)\n", w->key, origin.x,
                  origin.y);
    if (w->terrains[index].set)
        put_terrain(w, &w->terrains[index]);
    w->size = (tl_point){source->atlas.width - source->pad_x, source->atlas.height - source->pad_y};
    w->middle = (tl_point){-origin.x - source->pad_x / 2.0, -origin.y + source->pad_y / 2.0};
    /* One that says nothing of itself may still be solid by its id. */
    return put_entry(w, art, entry ? entry : &(tl_art_tile){tile->id, ""});
}

static bool put_source(writer *w, uint32_t number)
{
    const tl_godot_source *source = &TL_ITEM(w->g->sources, tl_godot_source, number);
    const tl_godot_tile *tiles = w->g->tiles.data;
    const tl_art *art = &w->g->map->arts[tiles[source->first].art - 1];
    tl_godot_put_atlas(w->out, number + 1, &source->atlas);
    tl_godot_put_text(w->out, "resource_name", art->name);
    if (*tl_property_text(art->extras, "class"))
        tl_godot_put_text(w->out, "metadata/class", tl_property_text(art->extras, "class"));
    /* Godot would make a copy with a border around each tile, which can be too large. */
    if (3 * (uint64_t)TL_MAX(art->sheet.width, art->sheet.height) > 2 * TL_GODOT_LONGEST_TEXTURE)
        tl_puts(w->out, "use_texture_padding = false\n");
    if (!tl_property_find(art->properties, TL_MARK) &&
        !tl_godot_put_properties(w->g, art->properties))
        return false;
    for (size_t i = source->first; i < source->end; i++)
        if (tiles[i].placed && tiles[i].source == number && !put_tile(w, source, i))
            return false;
    return true;
}

static void put_resource(const writer *w)
{
    size_t size = 0;
    const uint8_t *terrain_sets = tl_output_bytes(w->terrain_sets, &size);
    tl_printf(w->out,
              "\n[sub_resource type=\"TileSet\" id=\"tiles\"]\ntile_size = Vector2i(%u, %u)\n"
              "physics_layer_0/collision_layer = 1\n",
              w->g->map->tile_width, w->g->map->tile_height);
    if (terrain_sets)
        tl_put(w->out, terrain_sets, size);
    for (size_t i = 0; i < TL_ITEMS(w->data_layers, data_layer); i++) {
        const data_layer *layer = &TL_ITEM(w->data_layers, data_layer, i);
        tl_printf(w->out, "custom_data_layer_%zu/", i);
        tl_godot_put_text(w->out, "name", layer->name);
        tl_printf(w->out, "custom_data_layer_%zu/type = %d\n", i, (int)layer->type);
    }
    for (size_t i = 0; i < TL_ITEMS(w->g->sources, tl_godot_source); i++)
        tl_printf(w->out, "sources/%zu = SubResource(\"atlas_%zu\")\n", i, i + 1);
}

bool tl_godot_put_tile_set(tl_godot_scene *g)
{
    writer w = {g, g->out};
    bool ok = (w.terrains = tl_pool_alloc(g->ctx, &g->writing->pool,
                                          TL_ITEMS(g->tiles, tl_godot_tile), sizeof *w.terrains)) &&
              (w.terrain_sets = tl_output_memory(g->ctx)) && survey(&w);
    for (uint32_t i = 0; ok && i < TL_ITEMS(g->sources, tl_godot_source); i++)
        ok = put_source(&w, i);
    if (ok)
        put_resource(&w);
    TL_FREE_BUFFERS(&w.data_layers, &w.outline);
    return w.terrain_sets && tl_output_close(w.terrain_sets, ok);
}

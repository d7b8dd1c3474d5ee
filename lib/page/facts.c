/* The page's JSON: sizes, geometry, names, objects and the first view. Places are in the pixels of
 * the scene's picture. */
#include "page/page.h"
#include <math.h>

static tl_box cell_box(const tl_scene_part *part, int64_t x, int64_t y)
{
    return tl_box_moved(tl_cell_box(&part->projection, x, y), part->x, part->y);
}

static void put_box(tl_json_out *in, const char *key, tl_box box)
{
    TL_JSON_PUT_INTS(in, key, box.left, box.top, box.right, box.bottom);
}

static void put_points(tl_json_out *in, const tl_point *points, size_t count, tl_point shift)
{
    const double far = 1e12; /* JSON has no infinity */
    TL_JSON_LIST(list, in, "outline", TL_TIGHT);
    for (size_t i = 0; i < count; i++) {
        TL_JSON_LIST(point, &list, NULL, TL_TIGHT);
        tl_json_put_number(&point, NULL, fmax(fmin(points[i].x + shift.x, far), -far));
        tl_json_put_number(&point, NULL, fmax(fmin(points[i].y + shift.y, far), -far));
    }
}

/* Every projection repeats after two cells, so the boxes of three by three tell all the others. */
static void put_geometry(tl_json_out *in, const tl_scene_part *part)
{
    const tl_map *map = part->map;
    tl_point corners[TL_OUTLINE_CORNERS];
    tl_cell_outline(&part->projection, corners);
    TL_JSON_PUT_NAMED(in, {"width", map->width}, {"height", map->height});
    TL_JSON_PUT_INTS(in, "origin", map->grid.origin_x, map->grid.origin_y);
    tl_json_put_int(in, "tinted", map->tint != NULL);
    put_points(in, corners, TL_OUTLINE_CORNERS, (tl_point){0});
    TL_JSON_LIST(boxes, in, "boxes", TL_TIGHT);
    for (int i = 0; i < 9; i++)
        put_box(&boxes, NULL, cell_box(part, i % 3, i / 3));
}

static void put_tile(tl_json_out *in, const tl_scene_part *part, unsigned layer, uint32_t value)
{
    const tl_content content = tl_layer_content(&part->map->layers[layer], value);
    const tl_art *art = part->own_art ? tl_map_art(part->map, content.tile) : NULL;
    const tl_art_tile *entry = art ? tl_art_find(art, content.tile.id) : NULL;
    const tl_tile *tile =
        part->tileset ? tl_tileset_tile(part->tileset, layer, content.code) : NULL;
    if (!content.code && !content.tile.art && !tile)
        return;
    TL_JSON_OBJECT(object, in, tl_phrase("%u", value).text, TL_TIGHT);
    tl_json_put_int(&object, "code", content.code);
    if (content.tile.flips)
        tl_json_put_int(&object, "flips", content.tile.flips);
    if (tile)
        tl_json_put_int(&object, "height", tile->height);
    else if (art)
        tl_json_put_int(&object, "id", content.tile.id);
    if (tile || art)
        tl_json_put_text(&object, "name", tile ? tile->name : art->name);
    if (entry && *entry->kind)
        tl_json_put_text(&object, "kind", entry->kind);
}

static bool put_layers(tl_context *ctx, tl_json_out *in, const tl_scene_part *part, tl_buffer *used)
{
    const tl_map *map = part->map;
    TL_JSON_LIST(layers, in, "layers", TL_TIGHT);
    for (unsigned layer = 0; layer < map->layer_count; layer++) {
        const char *name = map->layers[layer].name;
        if (!*name && part->tileset && layer < part->tileset->layer_count)
            name = part->tileset->layer_names[layer];
        if (!tl_map_find_values(ctx, map, layer, tl_map_bounds(map), used))
            return false;
        TL_JSON_OBJECT(object, &layers, NULL, TL_TIGHT);
        tl_json_put_text(&object, "name", name);
        TL_JSON_OBJECT(tiles, &object, "tiles", TL_TIGHT);
        for (uint32_t value = 0; value < used->size; value++)
            if (TL_ITEM(*used, bool, value))
                put_tile(&tiles, part, layer, value);
    }
    return true;
}

static bool put_objects(tl_context *ctx, tl_json_out *in, const tl_scene_part *part,
                        tl_buffer *points)
{
    const tl_map *map = part->map;
    TL_JSON_LIST(list, in, "objects", TL_TIGHT);
    for (size_t i = 0; i < map->object_count; i++) {
        const tl_object *object = &map->objects[i];
        TL_JSON_OBJECT(entry, &list, NULL, TL_TIGHT);
        TL_JSON_PUT_NAMED(&entry, {"kind", .text = object->kind}, {"name", .text = object->name},
                          {"x", object->x}, {"y", object->y});
        points->size = 0;
        if (part->own_art && object->shape && !tl_shape_outline(ctx, map, object->shape, points))
            return false;
        if (TL_ITEMS(*points, tl_point) > 1) {
            put_points(&entry, points->data, TL_ITEMS(*points, tl_point),
                       (tl_point){(double)part->x, (double)part->y});
            tl_json_put_int(&entry, "closed", object->shape->form != TL_POLYLINE);
        }
        TL_JSON_LIST(pairs, &entry, "properties", TL_TIGHT);
        for (size_t p = 0; p < object->property_count; p++) {
            TL_JSON_LIST(pair, &pairs, NULL, TL_TIGHT);
            tl_json_put_text(&pair, NULL, object->properties[p].name);
            tl_json_put_value(&pair, NULL, &object->properties[p]);
        }
    }
    return true;
}

static void put_toggles(tl_json_out *in, const tl_scene *scene)
{
    TL_JSON_LIST(list, in, "toggles", TL_TIGHT);
    for (size_t i = 0; i < TL_ITEMS(scene->toggles, tl_toggle); i++) {
        const tl_toggle *toggle = &TL_ITEM(scene->toggles, tl_toggle, i);
        TL_JSON_OBJECT(entry, &list, NULL, TL_TIGHT);
        TL_JSON_PUT_NAMED(&entry, {"name", .text = toggle->name}, {"layer", toggle->layer},
                          {"transitions", toggle->transitions}, {"shown", toggle->shown},
                          {"parent", toggle->parent});
    }
}

/* Worlds are aligned by their own origins. */
static tl_box anchor_of(const tl_page_scene *side)
{
    const tl_scene_part *first = side->scene.parts;
    if (!side->map->part_count)
        return cell_box(first, side->anchor_x, side->anchor_y);
    return tl_box_moved((tl_box){0}, first->x - side->map->parts->x,
                        first->y - side->map->parts->y);
}

bool tl_page_facts(tl_context *ctx, const tl_page_scene *side, tl_json_out *list)
{
    const tl_scene *scene = &side->scene;
    TL_JSON_OBJECT(facts, list, NULL, TL_TIGHT);
    TL_JSON_PUT_NAMED(&facts, {"width", scene->width}, {"height", scene->height},
                      {"blockWidth", scene->block_width}, {"blockHeight", scene->block_height},
                      {"isWorld", side->map->part_count > 0});
    put_box(&facts, "anchor", anchor_of(side));
    put_toggles(&facts, scene);
    TL_JSON_LIST(maps, &facts, "maps", TL_TIGHT);
    TL_OWNED(tl_buffer) scratch = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < scene->part_count; i++) {
        const tl_scene_part *part = &scene->parts[i];
        TL_JSON_OBJECT(map, &maps, NULL, TL_TIGHT);
        tl_json_put_text(&map, "name",
                         tl_path_name(*part->map->name ? part->map->name : part->map->source));
        put_geometry(&map, part);
        ok = put_layers(ctx, &map, part, &scratch) && put_objects(ctx, &map, part, &scratch);
    }
    return ok;
}

/* A world's cells are those of its first map, counted from the top left. */
static tl_box region_of(const tl_page_scene *side, tl_rect cells)
{
    const tl_scene_part *first = side->scene.parts;
    const tl_projection *p = &first->projection;
    if (!cells.width)
        return (tl_box){0, 0, side->scene.width, side->scene.height};
    if (!side->map->part_count)
        return tl_box_moved(tl_cells_box(p, cells), first->x, first->y);
    return tl_box_moved((tl_box){0, 0, cells.width * p->cell_width, cells.height * p->cell_height},
                        cells.x * p->cell_width, cells.y * p->cell_height);
}

/* A zoom of 0 fits the region, or without one all there is, into the window. */
void tl_page_start(const tl_page_scene *side, const tl_render_options *options, tl_json_out *in)
{
    tl_box region = region_of(side, options->region);
    double zoom = options->scale;
    if (options->fit_width)
        zoom = TL_MIN(options->fit_width / (double)(region.right - region.left),
                      options->fit_height / (double)(region.bottom - region.top));
    TL_JSON_OBJECT(start, in, "start", TL_TIGHT);
    tl_json_put_number(&start, "zoom", zoom);
    if (options->region.width)
        put_box(&start, "region", region);
    tl_json_put_number(&start, "time", (double)options->time);
    tl_json_put_int(&start, "background", tl_pixel_get(&options->background));
    tl_json_out list = tl_json_open_list(&start, "shown", TL_TIGHT);
    for (unsigned i = 0; tl_show_names()[i]; i++)
        if (options->show >> i & 1)
            tl_json_put_text(&list, NULL, tl_show_names()[i]);
    tl_json_close(&list);
    list = tl_json_open_list(&start, "labelColors", TL_TIGHT);
    for (unsigned end = 0; end < 2; end++) {
        tl_color color = options->label_colors[end];
        if (!color.a)
            color = (tl_color){255, 255, 255, 255};
        tl_json_put_text(&list, NULL, tl_phrase("#%02x%02x%02x", color.r, color.g, color.b).text);
    }
    tl_json_close(&list);
}

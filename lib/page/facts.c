/* The page's JSON: sizes, geometry, names, objects and the first view. Places are in the pixels of
 * the scene's picture. */
#include "page/page.h"
#include "scene/overlaps.h"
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

static void put_art_tile(tl_json_out *in, const tl_art *art, uint32_t id)
{
    const tl_art_tile *entry = tl_art_find(art, id);
    TL_JSON_PUT_NAMED(in, {"id", id}, {"name", .text = art->name});
    if (entry && *entry->kind)
        tl_json_put_text(in, "kind", entry->kind);
}

static void put_tile(tl_json_out *in, const tl_scene_part *part, unsigned layer, uint32_t value)
{
    const tl_content content = tl_layer_content(&part->map->layers[layer], value);
    const tl_art *art = part->own_art ? tl_map_art(part->map, content.tile) : NULL;
    const tl_tile *tile =
        part->tileset ? tl_tileset_tile(part->tileset, layer, content.code) : NULL;
    if (!content.code && !content.tile.art && !tile)
        return;
    TL_JSON_OBJECT(object, in, tl_phrase("%u", value).text, TL_TIGHT);
    tl_json_put_int(&object, "code", content.code);
    if (content.tile.flips)
        tl_json_put_int(&object, "flips", content.tile.flips);
    if (tile)
        TL_JSON_PUT_NAMED(&object, {"height", tile->height}, {"name", .text = tile->name});
    else if (art)
        put_art_tile(&object, art, content.tile.id);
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

/* A stamp without its place. */
typedef struct {
    tl_tile_ref tile;
    uint32_t columns, rows;
} stamp_sort;

/* The cells of the map whose middles a stamp covers; or if it is too small, the one under its
 * own. */
static tl_box cells_of_stamp(const tl_scene_part *part, const tl_stratum *stratum, size_t index)
{
    const tl_projection *p = &part->projection;
    tl_point corners[4];
    tl_stamp_outline(stratum, index, corners);
    double across = fmin(corners[2].x - corners[0].x, (double)p->cell_width) / 2;
    double down = fmin(corners[2].y - corners[0].y, (double)p->cell_height) / 2;
    tl_point first = tl_cell_under(p, (tl_point){corners[0].x + across, corners[0].y + down});
    tl_point last = tl_cell_under(p, (tl_point){corners[2].x - across, corners[2].y - down});
    if (!(first.x < p->width && first.y < p->height && last.x >= 0 && last.y >= 0))
        return (tl_box){0};
    return (tl_box){(int64_t)fmax(first.x, 0), (int64_t)fmax(first.y, 0),
                    (int64_t)fmin(last.x + 1, p->width), (int64_t)fmin(last.y + 1, p->height)};
}

/* Two numbers for each stamp: the index of its first cell less that of the stamp before, which
 * packs well, and its sort. */
static bool put_stamps(tl_context *ctx, tl_json_out *in, const tl_scene_part *part,
                       const tl_stratum *stratum)
{
    TL_OWNED(tl_intern) sorts = {.key_size = sizeof(stamp_sort)};
    TL_JSON_OBJECT(layer, in, NULL, TL_TIGHT);
    tl_json_put_text(&layer, "name", stratum->name);
    tl_json_out list = tl_json_open_list(&layer, "stamps", TL_TIGHT);
    int64_t before = 0;
    for (size_t i = 0; i < stratum->stamp_count; i++) {
        tl_box box = cells_of_stamp(part, stratum, i);
        stamp_sort sort = {stratum->stamps[i].tile, (uint32_t)(box.right - box.left),
                           (uint32_t)(box.bottom - box.top)};
        uint32_t number = 0;
        if (tl_box_empty(box) || !tl_map_art(part->map, sort.tile))
            continue;
        if (!tl_intern_add(ctx, &sorts, &sort, &number))
            return false;
        int64_t first = box.top * part->map->width + box.left;
        tl_json_put_int(&list, NULL, first - before);
        tl_json_put_int(&list, NULL, number);
        before = first;
    }
    tl_json_close(&list);
    TL_JSON_LIST(tiles, &layer, "tiles", TL_TIGHT);
    for (uint32_t i = 0; i < sorts.count; i++) {
        const stamp_sort *sort = tl_intern_key(&sorts, i);
        TL_JSON_OBJECT(tile, &tiles, NULL, TL_TIGHT);
        put_art_tile(&tile, tl_map_art(part->map, sort->tile), sort->tile.id);
        TL_JSON_PUT_NAMED(&tile, {"flips", sort->tile.flips}, {"columns", sort->columns},
                          {"rows", sort->rows});
    }
    return true;
}

static bool put_stamp_layers(tl_context *ctx, tl_json_out *in, const tl_scene_part *part)
{
    const tl_map *map = part->map;
    TL_JSON_LIST(list, in, "stampLayers", TL_TIGHT);
    for (size_t i = 0; part->own_art && i < map->stratum_count; i++)
        if (map->strata[i].stamp_count && !put_stamps(ctx, &list, part, &map->strata[i]))
            return false;
    return true;
}

/* As plain JSON, but a reference to an object is {"@link": that object's "id"}. */
static void put_value(tl_json_out *in, const char *key, const tl_property *value)
{
    const tl_property *target = tl_is_reference(value) && value->number != 0
                                    ? value
                                    : tl_property_find(tl_members(value), "entityIid");
    if (target) {
        TL_JSON_OBJECT(link, in, key, TL_TIGHT);
        tl_json_put_value(&link, "@link", target);
    } else if (value->member_count) {
        bool named = value->type == TL_RECORD;
        tl_json_out inner = tl_json_open(in, key, TL_TIGHT, named ? "{}" : "[]");
        for (size_t i = 0; i < value->member_count; i++)
            put_value(&inner, named ? value->members[i].name : NULL, &value->members[i]);
        tl_json_close(&inner);
    } else {
        tl_json_put_value(in, key, value);
    }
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
        if (object->shape && *object->shape->uid)
            tl_json_put_text(&entry, "id", object->shape->uid);
        else if (object->shape)
            tl_json_put_int(&entry, "id", object->shape->id);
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
            put_value(&pair, NULL, &object->properties[p]);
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
        TL_JSON_PUT_NAMED(&map, {"file", .text = tl_path_name(part->map->source)},
                          {"hasBackdrop", tl_has_backdrop(part)},
                          {"overlaps", !tl_box_empty(part->shared)});
        put_geometry(&map, part);
        ok = put_layers(ctx, &map, part, &scratch) && put_stamp_layers(ctx, &map, part) &&
             put_objects(ctx, &map, part, &scratch);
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

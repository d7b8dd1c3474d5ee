/* The page's JSON: sizes, geometry, names, objects and the first view. Places are in the pixels of
 * the scene's picture. */
#include "page/page.h"
#include <math.h>

static tl_box cell_box(const tl_scene_part *part, int64_t x, int64_t y)
{
    return tl_box_moved(tl_cell_box(&part->projection, x, y), part->x, part->y);
}

static void put_box(tl_output *out, const char *before, tl_box box)
{
    tl_printf(out, "%s[%lld,%lld,%lld,%lld]", before, (long long)box.left, (long long)box.top,
              (long long)box.right, (long long)box.bottom);
}

static void put_points(tl_output *out, const tl_point *points, size_t count, tl_point shift)
{
    const double far = 1e12; /* JSON has no infinity */
    tl_puts(out, ",\"outline\":[");
    for (size_t i = 0; i < count; i++) {
        tl_puts(out, i ? ",[" : "[");
        tl_put_number(out, fmax(fmin(points[i].x + shift.x, far), -far));
        tl_puts(out, ",");
        tl_put_number(out, fmax(fmin(points[i].y + shift.y, far), -far));
        tl_puts(out, "]");
    }
    tl_puts(out, "]");
}

/* Every projection repeats after two cells, so the boxes of three by three tell all the others. */
static void put_geometry(tl_output *out, const tl_scene_part *part)
{
    const tl_map *map = part->map;
    tl_point corners[TL_OUTLINE_CORNERS];
    tl_cell_outline(&part->projection, corners);
    tl_printf(out, ",\"width\":%u,\"height\":%u,\"origin\":[%d,%d],\"tinted\":%d", map->width,
              map->height, map->grid.origin_x, map->grid.origin_y, map->tint != NULL);
    put_points(out, corners, TL_OUTLINE_CORNERS, (tl_point){0});
    for (int i = 0; i < 9; i++)
        put_box(out, i ? "," : ",\"boxes\":[", cell_box(part, i % 3, i / 3));
    tl_puts(out, "]");
}

static void put_tile(tl_output *out, const tl_scene_part *part, unsigned layer, tl_content content)
{
    const tl_art *art = part->own_art ? tl_map_art(part->map, content.tile) : NULL;
    const tl_art_tile *entry = art ? tl_art_find(art, content.tile.id) : NULL;
    const tl_tile *tile =
        part->tileset ? tl_tileset_tile(part->tileset, layer, content.code) : NULL;
    tl_printf(out, "{\"code\":%u", content.code);
    if (content.tile.flips)
        tl_printf(out, ",\"flips\":%u", content.tile.flips);
    if (tile)
        tl_printf(out, ",\"height\":%d", tile->height);
    else if (art)
        tl_printf(out, ",\"id\":%u", content.tile.id);
    if (tile || art)
        tl_put_text_after(out, ",\"name\":", tile ? tile->name : art->name);
    if (entry && *entry->kind)
        tl_put_text_after(out, ",\"kind\":", entry->kind);
    tl_puts(out, "}");
}

static bool put_layers(tl_context *ctx, tl_output *out, const tl_scene_part *part, tl_buffer *used)
{
    const tl_map *map = part->map;
    tl_puts(out, ",\"layers\":[");
    for (unsigned layer = 0; layer < map->layer_count; layer++) {
        const char *name = map->layers[layer].name;
        if (!*name && part->tileset && layer < part->tileset->layer_count)
            name = part->tileset->layer_names[layer];
        tl_put_text_after(out, layer ? ",{\"name\":" : "{\"name\":", name);
        tl_puts(out, ",\"tiles\":{");
        if (!tl_map_find_values(ctx, map, layer, tl_map_bounds(map), used))
            return false;
        for (uint32_t value = 0, count = 0; value < used->size; value++) {
            if (!TL_ITEM(*used, bool, value))
                continue;
            tl_content content = tl_layer_content(&map->layers[layer], value);
            if (!content.code && !content.tile.art &&
                !(part->tileset && tl_tileset_tile(part->tileset, layer, 0)))
                continue;
            tl_printf(out, "%s\"%u\":", count++ ? "," : "", value);
            put_tile(out, part, layer, content);
        }
        tl_puts(out, "}}");
    }
    tl_puts(out, "]");
    return true;
}

static bool put_objects(tl_context *ctx, tl_output *out, const tl_scene_part *part,
                        tl_buffer *points)
{
    const tl_map *map = part->map;
    tl_puts(out, ",\"objects\":[");
    for (size_t i = 0; i < map->object_count; i++) {
        const tl_object *object = &map->objects[i];
        tl_put_text_after(out, i ? ",{\"kind\":" : "{\"kind\":", object->kind);
        tl_put_text_after(out, ",\"name\":", object->name);
        tl_printf(out, ",\"x\":%d,\"y\":%d", object->x, object->y);
        points->size = 0;
        if (part->own_art && object->shape && !tl_shape_outline(ctx, map, object->shape, points))
            return false;
        if (TL_ITEMS(*points, tl_point) > 1) {
            put_points(out, points->data, TL_ITEMS(*points, tl_point),
                       (tl_point){(double)part->x, (double)part->y});
            tl_printf(out, ",\"closed\":%d", object->shape->form != TL_POLYLINE);
        }
        tl_puts(out, ",\"properties\":[");
        for (size_t p = 0; p < object->property_count; p++) {
            tl_put_text_after(out, p ? ",[" : "[", object->properties[p].name);
            tl_puts(out, ",");
            tl_put_json_value(out, &object->properties[p]);
            tl_puts(out, "]");
        }
        tl_puts(out, "]}");
    }
    tl_puts(out, "]");
    return true;
}

static void put_toggles(tl_output *out, const tl_scene *scene)
{
    for (size_t i = 0; i < TL_ITEMS(scene->toggles, tl_toggle); i++) {
        const tl_toggle *toggle = &TL_ITEM(scene->toggles, tl_toggle, i);
        tl_put_text_after(out, i ? ",{\"name\":" : ",\"toggles\":[{\"name\":", toggle->name);
        tl_printf(out, ",\"layer\":%u,\"transitions\":%d,\"shown\":%d,\"parent\":%u}",
                  toggle->layer, toggle->transitions, toggle->shown, toggle->parent);
    }
    tl_puts(out, "]");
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

bool tl_page_facts(tl_context *ctx, const tl_page_scene *side, tl_output *out)
{
    const tl_scene *scene = &side->scene;
    tl_printf(out, "{\"width\":%u,\"height\":%u,\"blockWidth\":%u,\"blockHeight\":%u", scene->width,
              scene->height, scene->block_width, scene->block_height);
    tl_printf(out, ",\"isWorld\":%d", side->map->part_count > 0);
    put_box(out, ",\"anchor\":", anchor_of(side));
    put_toggles(out, scene);
    tl_buffer scratch = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < scene->part_count; i++) {
        const tl_scene_part *part = &scene->parts[i];
        const char *name = *part->map->name ? part->map->name : part->map->source;
        tl_put_text_after(out, i ? "},{\"name\":" : ",\"maps\":[{\"name\":", tl_path_name(name));
        put_geometry(out, part);
        ok = put_layers(ctx, out, part, &scratch) && put_objects(ctx, out, part, &scratch);
    }
    tl_puts(out, "}]}");
    tl_buffer_free(&scratch);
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
void tl_page_start(const tl_page_scene *side, const tl_render_options *options, tl_output *out)
{
    tl_box region = region_of(side, options->region);
    double zoom = options->scale;
    if (options->fit_width)
        zoom = TL_MIN(options->fit_width / (double)(region.right - region.left),
                      options->fit_height / (double)(region.bottom - region.top));
    tl_puts(out, "{\"zoom\":");
    tl_put_number(out, zoom);
    if (options->region.width)
        put_box(out, ",\"region\":", region);
    tl_printf(out, ",\"time\":%llu,\"background\":%u,\"shown\":[",
              (unsigned long long)options->time, tl_pixel_get(&options->background));
    for (unsigned i = 0, count = 0; tl_show_names()[i]; i++)
        if (options->show >> i & 1)
            tl_put_text_after(out, count++ ? "," : "", tl_show_names()[i]);
    tl_puts(out, "],\"labelColors\":[");
    for (unsigned end = 0; end < 2; end++) {
        tl_color color = options->label_colors[end];
        if (!color.a)
            color = (tl_color){255, 255, 255, 255};
        tl_printf(out, "\"#%02x%02x%02x\"%c", color.r, color.g, color.b, end ? ']' : ',');
    }
    tl_puts(out, "}");
}

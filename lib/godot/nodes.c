/* What lies freely on a map, as nodes: sprites for pictures, and markers or instances for objects.
 */
#include "base/escape.h"
#include "godot/scene.h"
#include "map/shelf.h"
#include <math.h>

tl_point tl_godot_in_scene(const tl_map *map, tl_point point)
{
    tl_projection projection = tl_projection_of(map, map->tile_width, map->tile_height);
    tl_box first = tl_cell_box(&projection, 0, 0);
    return (tl_point){point.x - (double)first.left, point.y - (double)first.top};
}

typedef struct {
    tl_art_picture picture;
    tl_rect rect;
    tl_point anchor, held, size, shift; /* as for a tile object; the shift is not yet scaled */
    double degrees, opacity;
    uint32_t flips;
    bool hidden;
} sprite;

static void put_rotation(tl_output *out, double degrees)
{
    if (degrees == 0)
        return;
    tl_puts(out, "rotation = ");
    tl_put_number(out, fmod(degrees, 360) * M_PI / 180);
    tl_puts(out, "\n");
}

static bool put_sprite(tl_godot_scene *g, const char *parent, size_t number, sprite s)
{
    uint32_t texture = 0;
    if (!tl_godot_texture(g, &s.picture, &texture))
        return false;
    s.size = s.size.x > 0 && s.size.y > 0 ? s.size : (tl_point){s.rect.width, s.rect.height};
    tl_point scale = {s.size.x / s.rect.width, s.size.y / s.rect.height};
    tl_point corner = tl_turned((tl_point){s.shift.x * scale.x - s.held.x * s.size.x,
                                           s.shift.y * scale.y - s.held.y * s.size.y},
                                s.degrees);
    corner = tl_godot_in_scene(g->map, (tl_point){corner.x + s.anchor.x, corner.y + s.anchor.y});
    if (s.degrees == 0) /* on whole pixels, as editors draw it */
        corner = (tl_point){floor(corner.x + 0.5), floor(corner.y + 0.5)};
    tl_printf(g->out, "\n[node name=\"Sprite%zu\" type=\"Sprite2D\" parent=\"%s\"]\n%s", number + 1,
              parent, s.hidden ? "visible = false\n" : "");
    if (s.opacity != 1)
        tl_godot_put_color(g->out, "modulate", (tl_color){255, 255, 255, 255}, s.opacity);
    tl_godot_put_numbers(g->out, "position", "Vector2", (double[]){corner.x, corner.y}, 2);
    put_rotation(g->out, s.degrees);
    if (scale.x != 1 || scale.y != 1)
        tl_godot_put_numbers(g->out, "scale", "Vector2", (double[]){scale.x, scale.y}, 2);
    tl_printf(g->out, "texture = ExtResource(\"%u\")\ncentered = false\n%s%s", texture,
              s.flips & TL_FLIP_X ? "flip_h = true\n" : "",
              s.flips & TL_FLIP_Y ? "flip_v = true\n" : "");
    tl_printf(g->out, "region_enabled = true\nregion_rect = Rect2(%u, %u, %u, %u)\n", s.rect.x,
              s.rect.y, s.rect.width, s.rect.height);
    return true;
}

static bool put_tile(tl_godot_scene *g, const char *parent, size_t number, tl_tile_ref tile,
                     sprite s)
{
    const tl_art *art = tl_map_art(g->map, tile);
    const tl_art_tile *entry = art ? tl_art_find(art, tile.id) : NULL;
    if (!art)
        return true;
    uint32_t id = tile.id;
    tile.id = entry && entry->frame_count ? entry->frames[0].id : tile.id;
    if (!tl_godot_locate(g, tile, &s.picture, &s.rect))
        return false;
    bool pictured = s.rect.width && *s.picture.path;
    bool distorted = s.size.x * s.rect.height != s.size.y * s.rect.width;
    const char *fault = !pictured                         ? "has no picture"
                        : entry && entry->frame_count > 1 ? "is animated"
                        : tile.flips & TL_SWAP_XY         ? "is flipped about its diagonal"
                        : distorted && art->fill_mode == TL_KEEP_ASPECT ? "keeps its aspect"
                                                                        : NULL;
    s.shift = (tl_point){art->offset_x, art->offset_y};
    s.flips = tile.flips;
    if ((fault &&
         !tl_write_loss(g->writing,
                        "tile %u of \"%s\" is placed freely and %s, which godot cannot show", id,
                        art->name, fault)) ||
        (pictured && !put_sprite(g, parent, number, s)))
        return false;
    /* These are LDtk's tags, which no object inherits. */
    return !pictured || !entry || !art->columns_fixed ||
           tl_godot_put_properties(g, entry->properties);
}

bool tl_godot_put_stamp_sprite(tl_godot_scene *g, const char *parent, size_t number,
                               const tl_stamp *stamp)
{
    return put_tile(g, parent, number, stamp->tile,
                    (sprite){.anchor = {stamp->x, stamp->y},
                             .size = {stamp->width, stamp->height},
                             .opacity = stamp->opacity});
}

static bool put_image(tl_godot_scene *g, const tl_stratum *stratum, const char *parent)
{
    sprite s = {stratum->picture, .opacity = 1};
    if (!tl_shelf_picture_size(g->ctx, g->shelf, s.picture.path, &s.picture.width,
                               &s.picture.height))
        return tl_blame(g->ctx, tl_at(g->map->source, stratum->line));
    s.rect = (tl_rect){0, 0, s.picture.width, s.picture.height};
    return (!(stratum->repeat_x || stratum->repeat_y) ||
            tl_write_loss(g->writing,
                          "the picture of layer \"%s\" repeats, which godot cannot show",
                          stratum->name)) &&
           put_sprite(g, parent, stratum->stamp_count, s);
}

static bool put_tile_objects(tl_godot_scene *g, size_t stratum, const char *parent)
{
    const tl_map *map = g->map;
    TL_OWNED(tl_buffer) list = {0};
    bool ok = tl_list_tile_objects(g->ctx, map, stratum, &list);
    for (size_t i = 0; ok && i < TL_ITEMS(list, void *); i++) {
        const tl_object *object = TL_ITEM(list, const tl_object *, i);
        const tl_shape *shape = object->shape;
        if (tl_godot_scene_of(g, object)) /* which brings its own picture */
            continue;
        ok = put_tile(g, parent, map->strata[stratum].stamp_count + i, shape->tile,
                      (sprite){.anchor = {shape->x, shape->y},
                               .held = tl_alignment_point(map, tl_map_art(map, shape->tile)),
                               .size = {shape->width, shape->height},
                               .degrees = shape->rotation,
                               .opacity = shape->opacity,
                               .hidden = !shape->visible});
    }
    return ok;
}

bool tl_godot_put_sprites(tl_godot_scene *g, size_t index, const char *parent)
{
    const tl_stratum *stratum = &g->map->strata[index];
    if (stratum->stamp_count && !tl_godot_put_stamps(g, stratum, parent))
        return false;
    if (stratum->kind == TL_OBJECT_LAYER)
        return put_tile_objects(g, index, parent);
    return stratum->kind != TL_IMAGE_LAYER || !*stratum->picture.path ||
           put_image(g, stratum, parent);
}

/* Sets an instance's variables. Godot passes over those that its script lacks. The names here
 * would take its script, its place or its name from it. */
static bool put_variables(const tl_godot_scene *g, const tl_object *object)
{
    static const char *const taken[] = {"script", "position", "name", "owner", NULL};
    for (size_t i = 0; i < object->property_count; i++) {
        const tl_property *p = &object->properties[i];
        const int known = tl_find_word(p->name, taken);
        if (!*p->name || strchr(p->name, '/') || (known >= 0 && !strcmp(p->name, taken[known])))
            continue;
        if (p->name[strspn(p->name, TL_WORD_CHARACTERS)])
            tl_put_quoted(g->out, p->name);
        else
            tl_puts(g->out, p->name);
        tl_puts(g->out, " = ");
        if (!tl_godot_put_value(g, p))
            return false;
    }
    return true;
}

static tl_point middle_of(const tl_point *corners, size_t count)
{
    tl_point sum = {0};
    for (size_t i = 0; i < count; i++)
        sum = (tl_point){sum.x + corners[i].x, sum.y + corners[i].y};
    return (tl_point){sum.x / (double)count, sum.y / (double)count};
}

/* What a user hangs on a node is found by the node's name. So that does not depend on the other
 * objects, unless two would have the same. */
static bool put_name(const tl_godot_scene *g, const tl_object *object, tl_intern *names,
                     tl_buffer *uses)
{
    const tl_shape *shape = object->shape;
    const char *uid = shape ? shape->uid : "";
    const tl_hint own = *uid ? tl_phrase("%.*s", (int)strspn(uid, TL_WORD_CHARACTERS), uid)
                        : shape && shape->id ? tl_phrase("%u", shape->id)
                                             : tl_phrase("%d_%d", object->x, object->y);
    const tl_hint name =
        tl_phrase("%.*s_%s", (int)TL_MIN(strspn(object->kind, TL_WORD_CHARACTERS), 100),
                  object->kind, own.text);
    uint64_t key[2];
    uint32_t number = 0;
    tl_fingerprint((const uint8_t *)name.text, strlen(name.text), key);
    if (!tl_intern_add(g->ctx, names, key, &number) ||
        !tl_buffer_pad(g->ctx, uses, names->count * sizeof(uint32_t)))
        return false;
    const uint32_t use = ++TL_ITEM(*uses, uint32_t, number);
    tl_printf(g->out, use > 1 ? "\n[node name=\"%s-%u\" " : "\n[node name=\"%s\" ", name.text, use);
    return true;
}

/* `outline` has the corners of the object's shape, if it has one. */
static bool put_object(const tl_godot_scene *g, size_t index, const tl_buffer *outline)
{
    const tl_map *map = g->map;
    const tl_object *object = &map->objects[index];
    tl_point *corners = outline->data;
    size_t count = TL_ITEMS(*outline, tl_point);
    for (size_t i = 0; i < count; i++)
        corners[i] = tl_godot_in_scene(map, corners[i]);
    tl_point at = {(object->x + 0.5) * map->tile_width, (object->y + 0.5) * map->tile_height};
    const size_t scene = tl_godot_scene_of(g, object);
    at = count == 1 || (scene && count) ? middle_of(corners, count) : at;
    if (scene)
        tl_printf(g->out, "parent=\"Objects\" instance=ExtResource(\"scene_%zu\")]\n", scene);
    else
        tl_puts(g->out, "type=\"Marker2D\" parent=\"Objects\"]\n");
    tl_godot_put_numbers(g->out, "position", "Vector2", (double[]){at.x, at.y}, 2);
    put_rotation(g->out, scene && object->shape ? object->shape->rotation : 0);
    if (scene && !put_variables(g, object))
        return false;
    tl_godot_put_text(g->out, "metadata/kind", object->kind);
    tl_godot_put_text(g->out, "metadata/name", object->name);
    tl_puts(g->out, "metadata/properties = ");
    const tl_property all =
        tl_record_value((tl_properties){object->properties, object->property_count});
    if (!tl_godot_put_value(g, &all))
        return false;
    if (object->shape && object->shape->id)
        tl_printf(g->out, "metadata/id = %u\n", object->shape->id);
    if (object->shape && *object->shape->uid)
        tl_godot_put_text(g->out, "metadata/uid", object->shape->uid);
    if (count > 1)
        tl_godot_put_numbers(g->out, "metadata/outline", "PackedVector2Array", outline->data,
                             2 * count);
    return true;
}

bool tl_godot_put_objects(tl_godot_scene *g)
{
    TL_OWNED(tl_buffer) outline = {0};
    TL_OWNED(tl_intern) names = {.key_size = 2 * sizeof(uint64_t)};
    TL_OWNED(tl_buffer) uses = {0}; /* of each name */
    bool ok = true;
    tl_puts(g->out, "\n[node name=\"Objects\" type=\"Node2D\" parent=\".\"]\n");
    tl_puts(g->out, g->scenes.size ? "y_sort_enabled = true\n" : "");
    for (size_t i = 0; ok && i < g->map->object_count; i++) {
        const tl_shape *shape = g->map->objects[i].shape;
        outline.size = 0;
        ok = !shape || (tl_shape_outline(g->ctx, g->map, shape, &outline) &&
                        (shape->form != TL_TEXT_BOX ||
                         tl_write_loss(g->writing, "object %u is a text, which godot cannot show",
                                       shape->id)));
        ok = ok && put_name(g, &g->map->objects[i], &names, &uses) && put_object(g, i, &outline);
    }
    return ok;
}

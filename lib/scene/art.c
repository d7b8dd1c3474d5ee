/* A map's own art as sprites: its tiles, and all that lies freely on it. */
#include "map/shelf.h"
#include "scene/clock.h"
#include "scene/pass.h"
#include <math.h>

/* Passes a fault of the input over, if the layer may show magenta instead. */
static bool forgiven(tl_stage *stage, const tl_appearance *appearance, tl_recipe *recipe)
{
    const tl_message why = stage->ctx->error;
    if (!appearance->tolerant || why.status >= TL_NO_MEMORY)
        return false;
    const uint64_t place = tl_hash(why.file, strlen(why.file), why.line);
    stage->ctx->error.status = TL_OK;
    if (place != stage->last_forgiven && !(stage->scene->flags & TL_SCENE_DRY))
        tl_warn(stage->ctx, tl_at(why.file, why.line), "drawn in magenta: %s", why.text);
    stage->last_forgiven = place;
    *recipe = tl_missing_recipe(appearance->part);
    return true;
}

static bool find_recipe(tl_stage *stage, const tl_appearance *appearance, const tl_art *art,
                        uint32_t id, tl_recipe *recipe)
{
    tl_place place = tl_at(*art->path ? art->path : appearance->part->map->source, art->line);
    tl_art_picture picture;
    tl_rect rect;
    if (!tl_art_locate(stage->ctx, stage->shelf, art, id, &picture, &rect))
        return tl_blame(stage->ctx, place);
    if (art->colors) {
        const tl_art_tile *tile = tl_art_find(art, id);
        *recipe = (tl_recipe){.source = rect, .key = tile ? tile->color : (tl_color){0}};
        return true;
    }
    if (!*picture.path)
        return tl_fail(
            stage->ctx, appearance->place,
            "layer \"%s\": tile %u of \"%s\" has no picture file, and one that is "
            "embedded is not drawn; give it one, or name a tileset with tl_find_art.named",
            appearance->name, id, art->name);
    if (!rect.width || rect.width > TL_MAX_SIDE || rect.height > TL_MAX_SIDE)
        return tl_fail_as(stage->ctx, TL_WRONG_SIZE, appearance->place,
                          "layer \"%s\": tile %u of \"%s\" lies beyond %s, which is %ux%u; restore "
                          "the picture, or paint over the tile",
                          appearance->name, id, art->name, picture.path, picture.width,
                          picture.height);
    return tl_stage_picture(stage, &picture, rect, place, recipe);
}

/* Every frame is drawn in the size of the tile itself. */
static bool place_frame(tl_stage *stage, const tl_appearance *appearance, tl_tile_ref tile,
                        tl_pose pose, const void *moment, tl_placed *placed)
{
    const tl_art *art = tl_map_art(appearance->part->map, tile);
    tl_recipe recipe = {0};
    if (!find_recipe(stage, appearance, art, tile.id, &recipe) &&
        !forgiven(stage, appearance, &recipe))
        return false;
    recipe.flips = tile.flips;
    recipe.moment = moment;
    tl_point scale = {pose.width / recipe.source.width, pose.height / recipe.source.height};
    if (art->fill_mode == TL_KEEP_ASPECT) {
        scale.x = scale.y = fmin(scale.x, scale.y);
        pose.fitted = (tl_point){recipe.source.width * scale.x, recipe.source.height * scale.y};
    }
    tl_point shift = {art->offset_x * scale.x, art->offset_y * scale.y};
    return tl_stage_pose(stage, appearance, recipe, pose, shift, placed);
}

static bool place_all_frames(tl_stage *stage, const tl_appearance *appearance,
                             const tl_art_tile *entry, tl_tile_ref tile, tl_pose pose,
                             tl_placed *first)
{
    uint32_t last = 0;
    for (size_t i = 0; i < entry->frame_count; i++) {
        tl_placed placed;
        tile.id = entry->frames[i].id;
        if (!place_frame(stage, appearance, tile, pose, &entry->frames[i], &placed))
            return false;
        *first = i ? *first : placed;
        tl_sprite *sprites = stage->scene->sprites.data;
        if (!placed.sprite || placed.x != first->x || placed.y != first->y ||
            sprites[placed.sprite].width != sprites[first->sprite].width ||
            sprites[placed.sprite].height != sprites[first->sprite].height)
            return !first->sprite ||
                   tl_fail(stage->ctx, appearance->place,
                           "layer \"%s\": the frames of tile %u land in different places, so it "
                           "cannot be played; give them one size",
                           appearance->name, entry->id);
        tl_stage_link(stage, &last, placed.sprite, entry->frames[i].milliseconds);
    }
    return true;
}

bool tl_stage_art_tile(tl_stage *stage, const tl_appearance *appearance, tl_tile_ref tile,
                       tl_pose pose, tl_placed *placed)
{
    const tl_art *art = tl_map_art(appearance->part->map, tile);
    const tl_art_tile *entry = tl_art_find(art, tile.id);
    if (pose.width == 0 || pose.height == 0) {
        tl_recipe own = {0};
        if (!find_recipe(stage, appearance, art, tile.id, &own) &&
            !forgiven(stage, appearance, &own))
            return false;
        pose.width = pose.width != 0 ? pose.width : own.source.width;
        pose.height = pose.height != 0 ? pose.height : own.source.height;
    }
    if (entry && entry->frame_count > 1 && stage->scene->flags & TL_SCENE_MOVING)
        return place_all_frames(stage, appearance, entry, tile, pose, placed);
    if (entry && entry->frame_count)
        tile.id = entry->frames[tl_art_frame_at(entry, stage->scene->options.time)].id;
    return place_frame(stage, appearance, tile, pose, NULL, placed);
}

void tl_group_free_pass(const tl_scene *scene, tl_pass *pass, tl_box *groups)
{
    const tl_placed *placed = pass->free;
    pass->groups = groups;
    for (size_t i = 0; i < pass->free_count; i++) {
        const tl_sprite *sprite = tl_scene_sprite(scene, placed[i].sprite);
        tl_box box =
            tl_box_moved((tl_box){0, 0, sprite->width, sprite->height}, placed[i].x, placed[i].y);
        groups[i / TL_FREE_GROUP] = tl_box_around(groups[i / TL_FREE_GROUP], box);
    }
}

/* Makes a pass of the placed sprites in stage->scratch. */
static bool add_free_pass(tl_stage *stage, tl_pass pass)
{
    tl_scene *scene = stage->scene;
    pass.kind = TL_FREE_PASS;
    if (!(pass.free_count = TL_ITEMS(stage->scratch, tl_placed)))
        return true;
    tl_placed *placed = tl_pool_alloc(stage->ctx, &scene->pool, pass.free_count, sizeof *placed);
    tl_box *groups = tl_pool_alloc(stage->ctx, &scene->pool,
                                   tl_ceil_div(pass.free_count, TL_FREE_GROUP), sizeof *groups);
    if (!placed || !groups)
        return false;
    pass.free = memcpy(placed, stage->scratch.data, stage->scratch.size);
    tl_group_free_pass(scene, &pass, groups);
    return tl_buffer_add(stage->ctx, &scene->passes, &pass, sizeof pass);
}

static bool keep(tl_stage *stage, const tl_placed *placed)
{
    return !placed->sprite || tl_buffer_add(stage->ctx, &stage->scratch, placed, sizeof *placed);
}

static bool add_tile(tl_stage *stage, const tl_appearance *appearance, tl_tile_ref tile,
                     tl_pose pose)
{
    tl_placed placed;
    return !tl_map_art(appearance->part->map, tile) ||
           (tl_stage_art_tile(stage, appearance, tile, pose, &placed) &&
            (stage->scene->flags & TL_SCENE_EVERY_TILE /* the pass stays in step with the stamps */
                 ? tl_buffer_add(stage->ctx, &stage->scratch, &placed, sizeof placed)
                 : keep(stage, &placed)));
}

static bool add_whole(tl_stage *stage, const tl_appearance *appearance, tl_recipe recipe,
                      tl_point corner)
{
    tl_placed placed;
    tl_pose pose = {corner, {0, 0}, recipe.source.width, recipe.source.height, 0, 1};
    return tl_stage_pose(stage, appearance, recipe, pose, (tl_point){0}, &placed) &&
           keep(stage, &placed);
}

static bool add_image(tl_stage *stage, const tl_appearance *appearance, const tl_stratum *stratum)
{
    tl_rect all = {0};
    tl_recipe recipe = {0};
    if (!*stratum->picture.path)
        return !tl_property_find(stratum->extras, "imagedata") || appearance->tolerant ||
               tl_fail(stage->ctx, appearance->place,
                       "layer \"%s\" has an embedded picture, which is not drawn; give it a file",
                       appearance->name);
    bool found = tl_shelf_picture_size(stage->ctx, stage->shelf, stratum->picture.path, &all.width,
                                       &all.height) ||
                 tl_blame(stage->ctx, appearance->place);
    return (found ? tl_stage_picture(stage, &stratum->picture, all, appearance->place, &recipe)
                  : forgiven(stage, appearance, &recipe)) &&
           add_whole(stage, appearance, recipe, (tl_point){0});
}

static bool add_objects(tl_stage *stage, const tl_appearance *appearance, size_t stratum)
{
    const tl_map *map = appearance->part->map;
    TL_OWNED(tl_buffer) list = {0};
    for (const tl_object *o = map->objects; o < map->objects + map->object_count; o++)
        if (o->shape && o->shape->stratum == stratum && o->shape->visible &&
            o->shape->form == TL_TEXT_BOX && !(stage->scene->flags & TL_SCENE_DRY))
            tl_warn(stage->ctx, tl_at(map->source, o->line),
                    "object %u is a text, which is not drawn; TL_SHOW_OBJECTS marks its place",
                    o->shape->id);
    bool ok = tl_list_tile_objects(stage->ctx, map, stratum, &list);
    for (size_t i = 0; ok && i < TL_ITEMS(list, void *); i++) {
        const tl_object *object = TL_ITEM(list, const tl_object *, i);
        const tl_shape *shape = object->shape;
        tl_appearance own = *appearance;
        own.place.line = object->line;
        tl_pose pose = {tl_project(&appearance->part->projection, (tl_point){shape->x, shape->y}),
                        tl_alignment_point(map, tl_map_art(map, shape->tile)),
                        shape->width,
                        shape->height,
                        shape->rotation,
                        shape->opacity};
        ok = !shape->visible || add_tile(stage, &own, shape->tile, pose);
    }
    return ok;
}

bool tl_stage_free_art(tl_stage *stage, const tl_appearance *appearance, size_t index)
{
    const tl_stratum *stratum = &appearance->part->map->strata[index];
    bool image = stratum->kind == TL_IMAGE_LAYER;
    const tl_art *left_out = NULL;
    stage->scratch.size = 0;
    for (size_t i = 0; i < stratum->stamp_count; i++) {
        const tl_stamp *stamp = &stratum->stamps[i];
        const tl_art *art = tl_map_art(appearance->part->map, stamp->tile);
        if (art && art->columns_fixed && !*art->sheet.path) { /* such as LDtk's own icons */
            left_out = art;
            continue;
        }
        tl_pose pose = {{stamp->x, stamp->y}, {0, 0}, stamp->width,
                        stamp->height,        0,      stamp->opacity};
        if (!add_tile(stage, appearance, stamp->tile, pose))
            return false;
    }
    if (left_out)
        tl_warn(stage->ctx, appearance->place,
                "layer \"%s\": the tileset \"%s\" has no picture file, so its tiles are not drawn; "
                "give the layer a tileset that has one",
                appearance->name, left_out->name);
    return (!image || add_image(stage, appearance, stratum)) &&
           (stratum->kind != TL_OBJECT_LAYER || add_objects(stage, appearance, index)) &&
           add_free_pass(stage, (tl_pass){.part = appearance->part,
                                          .stratum = stratum,
                                          .repeat_x = image && stratum->repeat_x,
                                          .repeat_y = image && stratum->repeat_y});
}

bool tl_stage_background(tl_stage *stage, const tl_scene_part *part)
{
    const tl_map *map = part->map;
    tl_appearance appearance = {part, "", tl_in(map->source), .tint = {255, 255, 255, 255},
                                .opacity = 1};
    tl_box box = tl_cells_box(&part->projection, tl_map_bounds(map));
    tl_recipe recipe = {
        .source = {0, 0, (uint32_t)(box.right - box.left), (uint32_t)(box.bottom - box.top)},
        .key = map->background};
    stage->scratch.size = 0;
    return add_whole(stage, &appearance, recipe, (tl_point){(double)box.left, (double)box.top}) &&
           add_free_pass(stage, (tl_pass){.part = part});
}

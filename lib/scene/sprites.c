/* Numbering sprites, and finding where a tile lands when it is flipped, stretched and turned. */
#include "scene/pass.h"
#include <math.h>

static bool number_recipe(tl_stage *stage, const tl_recipe *recipe, uint32_t *number)
{
    if (!tl_intern_add(stage->ctx, &stage->recipes, recipe, number))
        return false;
    if (*number < TL_ITEMS(stage->scene->sprites, tl_sprite))
        return true;
    bool swapped = recipe->flips & TL_SWAP_XY;
    tl_sprite sprite = {*recipe, swapped ? recipe->source.height : recipe->source.width,
                        swapped ? recipe->source.width : recipe->source.height, .base = *number};
    return tl_buffer_add(stage->ctx, &stage->scene->sprites, &sprite, sizeof sprite);
}

bool tl_stage_sprite(tl_stage *stage, const tl_recipe *recipe, uint32_t *number)
{
    uint32_t base = 0;
    tl_recipe pixels = {0};
    memcpy(&pixels, recipe, offsetof(tl_recipe, toggle));
    if (!number_recipe(stage, &pixels, &base) || !number_recipe(stage, recipe, number))
        return false;
    TL_ITEM(stage->scene->sprites, tl_sprite, *number).base = base;
    return true;
}

void tl_stage_link(tl_stage *stage, uint32_t *last, uint32_t sprite, uint32_t milliseconds)
{
    tl_sprite *sprites = stage->scene->sprites.data;
    sprites[sprite].next = *last ? sprites[*last].next : sprite;
    sprites[sprite].milliseconds = milliseconds;
    if (*last)
        sprites[*last].next = sprite;
    *last = sprite;
}

bool tl_stage_picture(tl_stage *stage, const tl_art_picture *picture, tl_rect rect, tl_place place,
                      tl_recipe *recipe)
{
    tl_buffer *pictures = &stage->scene->pictures;
    uint64_t print[2];
    uint32_t number = 0;
    tl_fingerprint((const uint8_t *)picture->path, strlen(picture->path), print);
    if (!tl_intern_add(stage->ctx, &stage->picture_paths, print, &number))
        return false;
    *recipe = (tl_recipe){.picture = number + 1, .source = rect, .key = picture->key};
    return number < TL_ITEMS(*pictures, tl_scene_picture) ||
           tl_buffer_add(stage->ctx, pictures, &(tl_scene_picture){picture->path, place},
                         sizeof(tl_scene_picture));
}

tl_recipe tl_missing_recipe(const tl_scene_part *part)
{
    return (tl_recipe){.source = {0, 0, (uint32_t)part->projection.cell_width,
                                  (uint32_t)part->projection.cell_height},
                       .key = {255, 0, 255, 255}};
}

/* As Qt does: halves go up. */
static double rounded(double value)
{
    return floor(value + 0.5);
}

/* Gives the box around the warped tile, whose middle is at `middle`. */
static void warp(tl_recipe *recipe, tl_point size, double degrees, tl_point middle, tl_point box[2])
{
    tl_point a = tl_turned((tl_point){size.x / 2, size.y / 2}, degrees);
    tl_point b = tl_turned((tl_point){size.x / 2, -size.y / 2}, degrees);
    tl_point half = {fmax(fabs(a.x), fabs(b.x)), fmax(fabs(a.y), fabs(b.y))};
    box[0] = (tl_point){rounded(middle.x - half.x), rounded(middle.y - half.y)};
    box[1] = (tl_point){rounded(middle.x + half.x), rounded(middle.y + half.y)};
    recipe->warp.width = size.x;
    recipe->warp.height = size.y;
    recipe->warp.degrees = degrees;
    recipe->warp.x = middle.x - box[0].x;
    recipe->warp.y = middle.y - box[0].y;
}

bool tl_stage_pose(tl_stage *stage, const tl_appearance *appearance, tl_recipe recipe, tl_pose pose,
                   tl_point shift, tl_placed *placed)
{
    const tl_projection *projection = &appearance->part->projection;
    tl_point own = {recipe.source.width, recipe.source.height};
    tl_point size = pose.fitted.x != 0 ? pose.fitted : (tl_point){pose.width, pose.height};
    tl_point middle = {(0.5 - pose.held.x) * pose.width + shift.x,
                       (0.5 - pose.held.y) * pose.height + shift.y};
    double degrees = pose.degrees;
    if (projection->grid.orientation == TL_HEXAGONAL) {
        degrees += (recipe.flips & TL_SWAP_XY ? 60 : 0) + (recipe.flips & TL_TURN_120 ? 120 : 0);
        recipe.flips &= TL_FLIP_X | TL_FLIP_Y;
    } else if (recipe.flips & TL_SWAP_XY) { /* the bottom left of the pose stays */
        double moved = (pose.height - pose.width) / 2;
        middle = (tl_point){middle.x + moved, middle.y + moved};
        size = (tl_point){size.y, size.x};
        own = (tl_point){own.y, own.x};
    }
    recipe.flips ^= (size.x < 0 ? TL_FLIP_X : 0U) | (size.y < 0 ? TL_FLIP_Y : 0U);
    size = (tl_point){fabs(size.x), fabs(size.y)};
    middle = tl_turned(middle, pose.degrees);
    middle = (tl_point){middle.x + pose.anchor.x + appearance->x,
                        middle.y + pose.anchor.y + appearance->y};
    recipe.flips &= ~(uint32_t)TL_TURN_120;
    recipe.toggle = appearance->toggle;
    recipe.tint = appearance->tint;
    /* Qt counts opacity in 256ths. */
    uint32_t opacity =
        (uint32_t)(fmin(fmax(appearance->opacity * pose.opacity, 0), 1) * 256) * 255 >> 8;
    recipe.tint.a = (uint8_t)tl_div255(appearance->tint.a * opacity);

    tl_point box[2] = {{rounded(middle.x - own.x / 2), rounded(middle.y - own.y / 2)}};
    box[1] = (tl_point){box[0].x + own.x, box[0].y + own.y};
    if (size.x != own.x || size.y != own.y || fmod(degrees, 360) != 0)
        warp(&recipe, size, degrees, middle, box);
    *placed = (tl_placed){0};
    if (!(fabs(box[0].x) + fabs(box[0].y) <= 4.0 * INT32_MAX && box[1].x - box[0].x <= INT32_MAX &&
          box[1].y - box[0].y <= INT32_MAX))
        return tl_fail(
            stage->ctx, appearance->place,
            "layer \"%s\" has a tile that is too large or too far away to be drawn; keep "
            "it within %d pixels",
            appearance->name, INT32_MAX);
    if (!(box[1].x > box[0].x && box[1].y > box[0].y && size.x > 0 && size.y > 0) || !recipe.tint.a)
        return true;
    if (!tl_stage_sprite(stage, &recipe, &placed->sprite))
        return false;
    tl_sprite *sprite = &TL_ITEM(stage->scene->sprites, tl_sprite, placed->sprite);
    sprite->width = (uint32_t)(box[1].x - box[0].x);
    sprite->height = (uint32_t)(box[1].y - box[0].y);
    placed->x = (int64_t)box[0].x;
    placed->y = (int64_t)box[0].y;
    placed->whole = !placed->x && !placed->y && sprite->width == projection->cell_width &&
                    sprite->height == projection->cell_height;
    return true;
}

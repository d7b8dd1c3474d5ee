/* Cutting sprites out of their pictures. Each sheet is decoded once for all who share a shelf, and
 * only as far down as is used. */
#include "base/parallel.h"
#include "image/cut.h"
#include "map/shelf_pixels.h"
#include "scene/pass.h"
#include "tileset/frames.h"

#define MOST_PIXELS ((size_t)1 << 29)

enum { FRAME_ROOM = 4000 << 10 };

/* Tiled lays the tint over a translucent pixel as if white lay behind it. */
TL_VECTORIZED void tl_tint_pixels(tl_color *pixels, size_t count, tl_color tint)
{
    bool colored = (tint.r & tint.g & tint.b) != 255;
    for (size_t i = 0; colored && i < count; i++) {
        tl_color *p = &pixels[i];
        uint32_t white = 255U - p->a;
        p->r = (uint8_t)tl_div255((tl_div255((uint32_t)p->r * p->a) + white) * tint.r);
        p->g = (uint8_t)tl_div255((tl_div255((uint32_t)p->g * p->a) + white) * tint.g);
        p->b = (uint8_t)tl_div255((tl_div255((uint32_t)p->b * p->a) + white) * tint.b);
    }
    for (size_t i = 0; (colored || tint.a != 255) && i < count; i++) {
        uint32_t pixel = tl_pixel_get(&pixels[i]);
        uint32_t alpha = tl_div255((pixel >> 24) * tint.a);
        tl_pixel_set(&pixels[i], alpha ? (pixel & 0xFFFFFF) | alpha << 24 : 0);
    }
}

static void cut(const tl_recipe *recipe, const tl_image *from, tl_color *to)
{
    tl_cut_pixels(from, recipe->source, recipe->key, recipe->flips, to);
    tl_tint_pixels(to, (size_t)recipe->source.width * recipe->source.height, recipe->tint);
}

TL_VECTORIZED static void study(tl_sprite *sprite)
{
    uint32_t common = UINT32_MAX;
    uint32_t soft = 0;
    uint32_t top = sprite->height;
    uint32_t bottom = 0;
    for (uint32_t y = 0; y < sprite->height; y++) {
        const tl_color *row = sprite->pixels + (size_t)y * sprite->width;
        uint32_t any = 0;
        for (size_t x = 0; x < sprite->width; x++) {
            uint32_t pixel = tl_pixel_get(&row[x]);
            common &= pixel;
            any |= pixel;
            soft |= pixel >> 24 == 255 ? 0 : pixel;
        }
        top = any >> 24 ? TL_MIN(top, y) : top;
        bottom = any >> 24 ? y + 1 : bottom;
    }
    sprite->opaque = common >> 24 == 255;
    sprite->crisp = !soft;
    sprite->ink = bottom ? (tl_rect){0, top, sprite->width, bottom - top} : (tl_rect){0};
}

typedef struct {
    uint32_t first; /* of its sprites, each of which has the next in `cutting.next` */
    uint32_t rows;
    size_t pixels;
} demand;

typedef struct {
    tl_stage *stage;
    demand *demands; /* by picture */
    uint32_t *next;
    bool wait;
} cutting;

static size_t area_of(const tl_sprite *sprite)
{
    return (size_t)sprite->recipe.source.width * sprite->recipe.source.height;
}

static bool cut_picture(tl_context *ctx, void *user, TL_UNUSED unsigned worker, size_t number)
{
    const cutting *c = user;
    const tl_scene *scene = c->stage->scene;
    tl_scene_picture *picture = &TL_ITEM(scene->pictures, tl_scene_picture, number);
    demand *d = &c->demands[number];
    if (!d->first)
        return true;
    tl_shelf_item *item = tl_shelf_find(ctx, c->stage->shelf, TL_SHELVED_PIXELS, picture->path);
    if (!item || !tl_shelf_hold(item, c->wait))
        return item != NULL;
    const tl_image *image = tl_shelf_decode(ctx, item, picture->path, d->rows);
    tl_color *to = picture->pixels = image ? tl_alloc(ctx, d->pixels, sizeof *to) : NULL;
    for (uint32_t i = d->first; to && i; i = c->next[i]) {
        tl_sprite *sprite = &TL_ITEM(scene->sprites, tl_sprite, i);
        cut(&sprite->recipe, image, to);
        sprite->pixels = to;
        study(sprite);
        to += area_of(sprite);
    }
    tl_shelf_release(c->stage->shelf, item);
    d->first = 0;
    return to || tl_blame(ctx, picture->place);
}

static bool cut_pictures(tl_stage *stage)
{
    tl_scene *scene = stage->scene;
    size_t count = TL_ITEMS(scene->pictures, tl_scene_picture);
    size_t sprites = TL_ITEMS(scene->sprites, tl_sprite);
    cutting c = {stage, tl_pool_alloc(stage->ctx, &scene->pool, count, sizeof(demand)),
                 tl_pool_alloc(stage->ctx, &scene->pool, sprites, sizeof(uint32_t))};
    if (!c.demands || !c.next)
        return false;
    size_t total = 0;
    for (uint32_t i = 1; i < sprites; i++) {
        const tl_sprite *sprite = tl_scene_sprite(scene, i);
        if (sprite->base != i || !sprite->recipe.picture)
            continue;
        demand *d = &c.demands[sprite->recipe.picture - 1];
        c.next[i] = d->first;
        *d = (demand){i, TL_MAX(d->rows, sprite->recipe.source.y + sprite->recipe.source.height),
                      d->pixels + area_of(sprite)};
        total += area_of(sprite);
    }
    if (total > MOST_PIXELS)
        return tl_fail(stage->ctx, tl_in(scene->parts->map->source),
                       "the tiles and pictures in use have %zu pixels; keep them within the limit "
                       "of %zu, or draw fewer layers",
                       total, MOST_PIXELS);
    if (scene->flags & TL_SCENE_DRY)
        return true;
    /* A sheet that another map is decoding is left until there is nothing else to do. */
    tl_tasks tasks = {count, tl_worker_count(stage->ctx, count), &c, cut_picture};
    if (!tl_run_tasks(stage->ctx, &tasks))
        return false;
    c.wait = true;
    tasks.workers = 1;
    return tl_run_tasks(stage->ctx, &tasks);
}

/* A transition's pixels are made when they are asked for, since few of its frames are. Room that
 * stays untouched costs nothing, and without any they are made anew each time. */
static bool make_room_for_frame(tl_stage *stage, tl_sprite *sprite)
{
    size_t bytes = sizeof(struct tl_made_frame) + area_of(sprite) * sizeof(tl_color);
    if (!stage->frame_room && bytes <= FRAME_ROOM / TL_OVERLAY_FRAMES) {
        stage->frame_room_left = FRAME_ROOM / bytes;
        stage->made = tl_pool_alloc(stage->ctx, &stage->scene->pool, stage->frame_room_left,
                                    sizeof *stage->made);
        stage->frame_room = tl_pool_alloc(stage->ctx, &stage->scene->pool, stage->frame_room_left,
                                          bytes - sizeof *stage->made);
        if (!stage->made || !stage->frame_room)
            return false;
    }
    if (stage->frame_room_left) {
        sprite->made = &stage->made[--stage->frame_room_left];
        sprite->made->pixels = stage->frame_room + stage->frame_room_left * area_of(sprite);
    }
    return true;
}

static bool take_from_tileset(tl_stage *stage, tl_sprite *sprite)
{
    const tl_recipe *recipe = &sprite->recipe;
    if (tl_describe_frame(recipe->tile, recipe->frame).role == TL_MASKED_EDGE)
        return make_room_for_frame(stage, sprite);
    const tl_color *pixels = tl_frame_pixels(stage->tileset, recipe->tile, recipe->frame);
    if (!pixels) { /* its picture was at fault */
        sprite->recipe =
            (tl_recipe){.source = recipe->source, .key = {255, 0, 255, 255}, .tint = recipe->tint};
        return true;
    }
    sprite->pixels = pixels;
    if (recipe->flips || tl_pixel_get(&recipe->tint) != UINT32_MAX ||
        !tl_all_opaque(pixels, area_of(sprite))) {
        tl_color *copy =
            tl_pool_alloc(stage->ctx, &stage->scene->pool, area_of(sprite), sizeof *copy);
        if (!copy)
            return false;
        cut(recipe, &(tl_image){recipe->source.width, recipe->source.height, (tl_color *)pixels},
            copy);
        sprite->pixels = copy;
    }
    study(sprite);
    return true;
}

static void settle(tl_sprite *sprites, uint32_t number)
{
    tl_sprite *sprite = &sprites[number];
    const tl_sprite *base = &sprites[sprite->base];
    const tl_rect all = {0, 0, sprite->width, sprite->height};
    if (!base->pixels) {
        bool color = !base->recipe.tile;
        sprite->opaque = color && (base->recipe.key.a & base->recipe.tint.a) == 255;
        sprite->ink = color && !base->recipe.key.a ? (tl_rect){0} : all;
    } else if (sprite != base) {
        sprite->pixels = base->pixels;
        sprite->crisp = base->crisp;
        sprite->opaque = base->opaque;
        sprite->ink = sprite->recipe.warp.width != 0 ? all : base->ink;
    }
    sprite->opaque &= sprite->recipe.warp.degrees == 0;
}

static void settle_animation(tl_sprite *sprites, uint32_t first)
{
    bool opaque = sprites[first].opaque;
    for (uint32_t i = sprites[first].next; i != first; i = sprites[i].next)
        opaque &= sprites[i].opaque;
    sprites[first].opaque = opaque;
    sprites[first].ink = (tl_rect){0, 0, sprites[first].width, sprites[first].height};
}

bool tl_stage_cut_out(tl_stage *stage)
{
    tl_sprite *sprites = stage->scene->sprites.data;
    size_t count = TL_ITEMS(stage->scene->sprites, tl_sprite);
    if (stage->scene->pictures.size && !cut_pictures(stage))
        return false;
    if (stage->scene->flags & TL_SCENE_DRY)
        return true;
    for (uint32_t i = 1; i < count; i++) {
        if (sprites[i].base == i && sprites[i].recipe.tile &&
            !take_from_tileset(stage, &sprites[i]))
            return false;
        settle(sprites, i);
    }
    /* Looks hold an animation's first frame, which was numbered before the others. */
    for (uint32_t i = 1; i < count; i++)
        if (sprites[i].next && sprites[i].next < i)
            settle_animation(sprites, sprites[i].next);
    return true;
}

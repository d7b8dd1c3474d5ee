/* The pixels of pieces. */
#include "scene/frames.h"
#include "scene/pass.h"

/* Each pixel is the one under its middle. */
static void draw_warped(const tl_sprite *sprite, const tl_sprite *base, tl_color flat,
                        const tl_piece *piece, tl_color *to)
{
    const double bias = 1.0 / 65536; /* decides a middle that falls between two pixels */
    const tl_recipe *recipe = &sprite->recipe;
    bool upright = recipe->warp.degrees == 0;
    double width = base->width;
    double height = base->height;
    tl_point right = tl_turned((tl_point){1, 0}, -recipe->warp.degrees);
    tl_point scale = {width / recipe->warp.width, height / recipe->warp.height};
    for (uint32_t y = 0; y < piece->height; y++) {
        double down = piece->from_y + y + 0.5 - recipe->warp.y;
        for (uint32_t x = 0; x < piece->width; x++, to++) {
            double across = piece->from_x + x + 0.5 - recipe->warp.x;
            double u = (across * right.x - down * right.y) * scale.x + width / 2 - bias;
            double v = (across * right.y + down * right.x) * scale.y + height / 2 - bias;
            if (upright) {
                u = u > 0 ? TL_MIN(u, width - 1) : 0;
                v = v > 0 ? TL_MIN(v, height - 1) : 0;
            }
            if (!(u >= 0 && v >= 0 && u < width && v < height))
                *to = (tl_color){0};
            else
                *to = base->pixels ? base->pixels[(size_t)v * base->width + (size_t)u] : flat;
        }
    }
}

static void draw_frame(const tl_scene *scene, const tl_sprite *sprite, tl_color *to)
{
    tl_draw_frame(scene->tileset, sprite->recipe.tile, sprite->recipe.frame, to);
    tl_tint_pixels(to, (size_t)sprite->width * sprite->height, sprite->recipe.tint);
}

/* NULL if there is no room for it, or while another thread is making it. */
static const struct tl_made_frame *made_frame(const tl_scene *scene, const tl_sprite *sprite)
{
    struct tl_made_frame *made = sprite->made;
    int state = made ? __atomic_load_n(&made->state, __ATOMIC_ACQUIRE) : TL_BEING_MADE;
    if (state != TL_UNMADE ||
        !__atomic_compare_exchange_n(&made->state, &state, TL_BEING_MADE, false, __ATOMIC_ACQUIRE,
                                     __ATOMIC_ACQUIRE))
        return state == TL_MADE ? made : NULL;
    size_t width = sprite->width;
    draw_frame(scene, sprite, made->pixels);
    made->bottom = sprite->height;
    while (made->top < made->bottom && tl_all_transparent(made->pixels + made->top * width, width))
        made->top++;
    while (made->top < made->bottom &&
           tl_all_transparent(made->pixels + (made->bottom - 1) * width, width))
        made->bottom--;
    __atomic_store_n(&made->state, TL_MADE, __ATOMIC_RELEASE);
    return made;
}

tl_pixel_rows tl_piece_pixels(const tl_scene *scene, const tl_piece *piece, tl_color *spare)
{
    const tl_sprite *sprite = tl_scene_sprite(scene, piece->sprite);
    const tl_sprite *base = tl_scene_sprite(scene, sprite->base);
    const tl_recipe *recipe = &base->recipe;
    size_t skipped = (size_t)piece->from_y * sprite->width + piece->from_x;
    if (sprite->pixels && sprite->recipe.warp.width == 0)
        return (tl_pixel_rows){sprite->pixels + skipped, sprite->width};
    if (recipe->tile && !sprite->pixels) {
        const struct tl_made_frame *made = made_frame(scene, base);
        if (!made)
            draw_frame(scene, base, spare);
        return (tl_pixel_rows){(made ? made->pixels : spare) + skipped, sprite->width};
    }
    tl_color flat = recipe->key;
    tl_tint_pixels(&flat, 1, recipe->tint);
    if (sprite->recipe.warp.width != 0)
        draw_warped(sprite, base, flat, piece, spare);
    else
        for (size_t i = 0; i < (size_t)piece->width * piece->height; i++)
            spare[i] = flat;
    return (tl_pixel_rows){spare, piece->width};
}

TL_VECTORIZED static void lay_crisp(tl_color *restrict under, const tl_color *restrict over,
                                    size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t pixel = tl_pixel_get(&over[i]);
        uint32_t old = tl_pixel_get(&under[i]);
        tl_pixel_set(&under[i], pixel ? pixel : old);
    }
}

static void draw_piece(const tl_scene *scene, tl_piece piece, bool on_opaque, tl_color *block,
                       tl_color *spare)
{
    const tl_sprite *sprite = tl_scene_sprite(scene, piece.sprite);
    const struct tl_made_frame *made = made_frame(scene, tl_scene_sprite(scene, sprite->base));
    uint32_t top = TL_MAX(piece.from_y, made ? made->top : sprite->ink.y);
    uint32_t bottom = TL_MIN(piece.from_y + piece.height,
                             made ? made->bottom : sprite->ink.y + sprite->ink.height);
    if (top >= bottom)
        return;
    piece.y = (uint16_t)(piece.y + top - piece.from_y);
    piece.from_y = top;
    piece.height = (uint16_t)(bottom - top);
    tl_pixel_rows from = tl_piece_pixels(scene, &piece, spare);
    bool unbroken = from.stride == piece.width && piece.width == scene->block_width;
    size_t count = unbroken ? (size_t)piece.width * piece.height : piece.width;
    tl_color *to = block + (size_t)piece.y * scene->block_width + piece.x;
    for (unsigned rows = unbroken ? 1 : piece.height; rows--;) {
        if (sprite->opaque)
            memcpy(to, from.first, count * sizeof *to);
        else if (sprite->crisp)
            lay_crisp(to, from.first, count);
        else
            tl_blend(to, from.first, count, on_opaque);
        to += scene->block_width;
        from.first += from.stride;
    }
}

bool tl_pieces_draw(const tl_scene *scene, const tl_piece *pieces, size_t count, tl_color *to,
                    tl_color *spare)
{
    bool opaque = count && tl_scene_sprite(scene, pieces->sprite)->opaque &&
                  pieces->width == scene->block_width && pieces->height == scene->block_height;
    if (!opaque)
        memset(to, 0, (size_t)scene->block_width * scene->block_height * sizeof *to);
    for (size_t i = 0; i < count; i++)
        draw_piece(scene, pieces[i], opaque, to, spare);
    return opaque;
}

/* Building a scene only to see whether that fails. */
#include "scene/trial.h"
#include "scene/looks.h"
#include "scene/pass.h"

/* At most so many pieces does a pass lay on one row of blocks. */
static double most_pieces(const tl_scene *scene, const tl_pass *pass)
{
    const double width = scene->block_width;
    const double height = scene->block_height;
    if (pass->kind != TL_FREE_PASS) {
        const tl_projection *p = &pass->part->projection;
        const double across = (double)(pass->reach.right - pass->reach.left) + width;
        const double down = (double)(pass->reach.bottom - pass->reach.top) + height;
        return scene->columns * (across / (double)p->pitch + 1) *
               (2 * down / (double)p->twice_line_step + 1);
    }
    double pieces = 0;
    for (size_t i = 0; i < pass->free_count; i++) {
        const tl_sprite *sprite = tl_scene_sprite(scene, pass->free[i].sprite);
        pieces += (sprite->width / width + 2) *
                  (pass->repeat_x ? (double)scene->width / sprite->width + 2 : 1) *
                  (pass->repeat_y ? height / sprite->height + 2 : 1);
    }
    return pieces;
}

static bool may_be_too_deep(const tl_scene *scene)
{
    double pieces = 0;
    for (size_t i = 0; i < TL_ITEMS(scene->passes, tl_pass); i++)
        pieces += most_pieces(scene, &TL_ITEM(scene->passes, tl_pass, i));
    return pieces > (double)tl_pieces_allowed(scene->columns);
}

static bool lay_all_rows(tl_context *ctx, const tl_map *map, const tl_render_options *options)
{
    tl_scene scene;
    tl_looks looks = {&scene};
    bool ok = tl_scene_build(ctx, &scene, map, NULL, options, 0);
    for (uint32_t y = 0; ok && y < scene.rows; y++) {
        ok = tl_looks_row(ctx, &looks, 0, y, scene.columns) != NULL;
        tl_looks_forget(&looks);
    }
    tl_looks_free(&looks);
    tl_scene_free(&scene);
    return ok;
}

bool tl_scene_try(tl_context *ctx, const tl_map *map, const tl_tileset *tileset,
                  const tl_render_options *options)
{
    tl_scene scene;
    const bool ok = tl_scene_build(ctx, &scene, map, (tl_tileset *)tileset, options,
                                   TL_SCENE_DRY | TL_SCENE_MOVING);
    const bool doubtful = ok && !tileset && may_be_too_deep(&scene);
    tl_scene_free(&scene);
    return ok && (!doubtful || lay_all_rows(ctx, map, options));
}

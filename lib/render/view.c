/* The scale at which a scene is drawn. */
#include "render/view.h"
#include <math.h>

const char *const *tl_show_names(void)
{
    static const char *const names[] = {"grid",    "codes",  "collision", "heights",
                                        "objects", "labels", NULL};
    return names;
}

void tl_axis_blocks(const tl_view_axis *axis, int64_t from, int64_t to, uint32_t *first,
                    uint32_t *end)
{
    uint64_t block = axis->block * axis->output;
    uint64_t after = ((uint64_t)TL_MAX(to, 0) * axis->source + block - 1) / block;
    uint64_t before = (uint64_t)TL_MAX(from, 0) * axis->source / block;
    *end = (uint32_t)TL_MIN(after, axis->blocks);
    *first = (uint32_t)TL_MIN(before, axis->blocks);
}

/* What is far off the picture is drawn in, so that products stay within 64 bits. */
static int64_t edge(const tl_view_axis *axis, int64_t pixel)
{
    const int64_t far = 4 * (int64_t)TL_MAX_PICTURE_SIDE;
    return tl_axis_edge(axis, TL_MIN(TL_MAX(pixel, -far), far));
}

tl_box tl_view_box(const tl_view *view, const tl_scene_part *part, tl_box box)
{
    box = tl_box_moved(box, part->x, part->y);
    return (tl_box){edge(&view->x, box.left), edge(&view->y, box.top), edge(&view->x, box.right),
                    edge(&view->y, box.bottom)};
}

static int64_t source_of(const tl_view_axis *axis, int64_t pixel)
{
    return tl_floor_div(pixel * (int64_t)axis->source, (int64_t)axis->output);
}

tl_box tl_view_source(const tl_view *view, const tl_scene_part *part, tl_box box)
{
    box = (tl_box){source_of(&view->x, box.left), source_of(&view->y, box.top),
                   -source_of(&view->x, -box.right), -source_of(&view->y, -box.bottom)};
    return tl_box_moved(tl_box_shared(box, part->clip), -part->x, -part->y);
}

tl_point tl_view_point(const tl_view *view, const tl_scene_part *part, tl_point point)
{
    return (tl_point){(point.x + (double)part->x) * (double)view->x.output / (double)view->x.source,
                      (point.y + (double)part->y) * (double)view->y.output /
                          (double)view->y.source};
}

bool tl_view_open(tl_context *ctx, tl_view *view, const tl_map *map, tl_tileset *tileset,
                  const tl_render_options *options, unsigned flags)
{
    *view = (tl_view){.channels = 4};
    if (options->show & TL_SHOW_LABELS && !options->font)
        return tl_bad_call(ctx, "labels need a font");
    return (!options->cache || tl_cache_check(ctx, options->cache, map, tileset)) &&
           tl_scene_build(ctx, &view->scene, map, tileset, options, flags) &&
           tl_view_find_tint(ctx, view);
}

bool tl_view_drop_alpha(tl_context *ctx, tl_view *view)
{
    bool opaque = view->scene.options.background.a == 255;
    bool ok = opaque || tl_scene_opaque(ctx, &view->scene, &opaque);
    view->channels = opaque ? 3 : 4;
    return ok;
}

static void natural_scale(tl_view *view)
{
    const tl_scene *scene = &view->scene;
    view->x = (tl_view_axis){scene->columns, scene->block_width, scene->width, scene->width,
                             scene->width};
    view->y = (tl_view_axis){scene->rows, scene->block_height, scene->height, scene->height,
                             scene->height};
}

/* Between the points of a table's grid the picture counts as even, so a finer grid than this adds
 * memory but no accuracy that shows. */
static uint32_t grid_steps(const tl_view_axis *axis)
{
    enum { STEPS_PER_PIXEL = 8 };
    return TL_MIN(axis->block,
                  STEPS_PER_PIXEL * tl_ceil_div(axis->block * axis->output, axis->source));
}

static bool settle(tl_context *ctx, tl_view *view)
{
    const tl_view_axis *x = &view->x;
    const tl_view_axis *y = &view->y;
    bool whole = !(x->block * x->output % x->source) && !(y->block * y->output % y->source);
    if (whole && x->output <= x->source && y->output <= y->source) {
        view->sampling = TL_COPY;
        view->block = (tl_area_grid){(uint32_t)(x->block * x->output / x->source),
                                     (uint32_t)(y->block * y->output / y->source)};
    } else if (x->output >= x->source && y->output >= y->source) {
        view->sampling = TL_ENLARGE;
        view->block = (tl_area_grid){x->block, y->block};
    } else if (x->output * TL_MOST_FILTERED_PIXELS >= x->source &&
               y->output * TL_MOST_FILTERED_PIXELS >= y->source) {
        view->sampling = TL_SHRINK;
        view->block = (tl_area_grid){x->block, y->block};
    } else {
        view->sampling = TL_AVERAGE;
        view->block = (tl_area_grid){grid_steps(x), grid_steps(y)};
    }
    tl_labels_free(view->labels);
    view->labels = NULL;
    return !(view->scene.options.show & (TL_SHOW_OBJECTS | TL_SHOW_LABELS)) ||
           tl_labels_prepare(ctx, view);
}

bool tl_view_scale(tl_context *ctx, tl_view *view)
{
    const tl_render_options *options = &view->scene.options;
    natural_scale(view);
    tl_view_axis *axes[] = {&view->x, &view->y};
    double scale = options->scale != 0 ? options->scale : 1;
    if (options->fit_width && options->fit_height)
        scale = fmin((double)options->fit_width / axes[0]->size,
                     (double)options->fit_height / axes[1]->size);
    for (size_t i = 0; i < 2; i++) {
        double size = round(axes[i]->size * scale);
        if (!(scale > 0 && size <= TL_MAX_PICTURE_SIDE))
            return tl_fail(ctx, tl_in(view->scene.parts->map->source),
                           "at this scale a side is %.0f pixels; keep it within the limit of %d",
                           size, TL_MAX_PICTURE_SIDE);
        axes[i]->output = axes[i]->size = (uint32_t)fmax(size, 1);
    }
    tl_overlays_check(ctx, view);
    return settle(ctx, view);
}

bool tl_view_halve(tl_context *ctx, tl_view *view, unsigned halvings)
{
    natural_scale(view);
    tl_view_axis *axes[] = {&view->x, &view->y};
    for (size_t i = 0; i < 2; i++) {
        axes[i]->source = (uint64_t)1 << halvings;
        axes[i]->output = 1;
        axes[i]->size = tl_ceil_div(axes[i]->size, axes[i]->source);
    }
    return settle(ctx, view);
}

void tl_view_free(tl_view *view)
{
    tl_labels_free(view->labels);
    view->labels = NULL;
    tl_scene_free(&view->scene);
}

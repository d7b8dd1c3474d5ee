/* A looping APNG. Two sets of samplers take turns, so each frame has the one before at hand. */
#include "image/apng_write.h"
#include "render/stream.h"

static const tl_view *view_of(void *samplers)
{
    return ((const tl_sampler *)samplers)->painter.view;
}

static bool rows_are_still(void *user, uint32_t y, uint32_t rows)
{
    const tl_view *view = view_of(user);
    uint32_t first = 0;
    uint32_t end = 0;
    tl_axis_blocks(&view->y, y, (int64_t)y + rows, &first, &end);
    return !memchr(view->motion->moving_rows + first, true, end - first);
}

/* The pixels of the picture that a box of the scene has a part in. */
static tl_rect area_of(const tl_view *view, tl_box box)
{
    const tl_axis *x = &view->x;
    const tl_axis *y = &view->y;
    box = (tl_box){box.left * (int64_t)x->output / (int64_t)x->source,
                   box.top * (int64_t)y->output / (int64_t)y->source,
                   TL_MIN(tl_ceil_div((uint64_t)box.right * x->output, x->source), x->size),
                   TL_MIN(tl_ceil_div((uint64_t)box.bottom * y->output, y->source), y->size)};
    return (tl_rect){(uint32_t)box.left, (uint32_t)box.top, (uint32_t)(box.right - box.left),
                     (uint32_t)(box.bottom - box.top)};
}

static bool write_frames(tl_context *ctx, const tl_view *view, tl_png_source sources[2],
                         tl_output *out)
{
    const uint64_t *starts = view->motion->starts.data;
    tl_apng apng = {out, (uint32_t)TL_ITEMS(view->motion->starts, uint64_t) - 1};
    for (uint32_t i = 0; i < apng.frame_count; i++) {
        tl_png_source *source = &sources[i % 2];
        tl_apng_frame frame = {source, (uint32_t)(starts[i + 1] - starts[i]),
                               .is_still = rows_are_still};
        for (unsigned worker = 0; worker < source->workers; worker++)
            tl_painter_seek(&((tl_sampler *)source->user)[worker].painter, starts[i]);
        if (i) {
            frame.area = area_of(view, tl_motion_changes(view->motion, starts[i - 1], starts[i]));
            frame.before = &sources[!(i % 2)];
        }
        if (!tl_apng_add(ctx, &apng, &frame))
            return false;
    }
    return true;
}

bool tl_render_animation(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                         const tl_render_options *options, tl_output *out)
{
    tl_view view;
    tl_motion motion = {0};
    tl_palette palette = {0};
    tl_png_source sources[2] = {0};
    (void)tl_palette_number(&palette, &(tl_color){0}, 1, NULL); /* for what stays as it was */
    bool ok = tl_view_open(ctx, &view, map, tileset, options, TL_SCENE_MOVING) &&
              tl_view_scale(ctx, &view) && tl_motion_plan(ctx, &motion, &view.scene) &&
              tl_view_index(ctx, &view, &palette, motion.starts.data,
                            TL_ITEMS(motion.starts, uint64_t) - 1) &&
              tl_stream_start(ctx, &view, &sources[0]) && tl_stream_start(ctx, &view, &sources[1]);
    view.motion = &motion;
    if (ok && !motion.rings.size)
        tl_warn(ctx, tl_in(map->source), "nothing here is animated, so the picture has one frame");
    ok = ok && write_frames(ctx, &view, sources, out);
    tl_stream_free(&sources[0]);
    tl_stream_free(&sources[1]);
    tl_motion_free(&motion);
    tl_view_free(&view);
    return ok;
}

/* A looping APNG. A picture that is nothing but blocks has their changes found once for each look.
 * For any other, two sets of samplers take turns, so each frame has the one before at hand. */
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
    const tl_view_axis *x = &view->x;
    const tl_view_axis *y = &view->y;
    box = (tl_box){box.left * (int64_t)x->output / (int64_t)x->source,
                   box.top * (int64_t)y->output / (int64_t)y->source,
                   TL_MIN(tl_ceil_div((uint64_t)box.right * x->output, x->source), x->size),
                   TL_MIN(tl_ceil_div((uint64_t)box.bottom * y->output, y->source), y->size)};
    return (tl_rect){(uint32_t)box.left, (uint32_t)box.top, (uint32_t)(box.right - box.left),
                     (uint32_t)(box.bottom - box.top)};
}

/* An area of a source whose painters keep only changes. */
typedef struct {
    const tl_png_source *whole;
    tl_rect area;
} cutout;

static tl_painter *painter_of(const tl_png_source *source, unsigned worker)
{
    return &((tl_sampler *)source->user)[worker].painter;
}

static bool draw_changes(tl_context *ctx, void *user, unsigned worker, const tl_canvas *canvas)
{
    const cutout *c = user;
    tl_canvas moved = *canvas;
    moved.window.x += c->area.x;
    moved.window.y += c->area.y;
    return c->whole->draw(ctx, c->whole->user, worker, &moved);
}

static bool changes_repeat(void *user, uint32_t y, uint32_t rows)
{
    const cutout *c = user;
    return rows_are_still(c->whole->user, c->area.y + y - rows, 2 * rows) ||
           c->whole->repeats(c->whole->user, c->area.y + y, rows);
}

static bool sum_changes(tl_context *ctx, void *user, unsigned worker, uint32_t y, uint32_t rows,
                        uint32_t *adler)
{
    const cutout *c = user;
    return tl_painter_checksum(ctx, painter_of(c->whole, worker),
                               (tl_rect){c->area.x, c->area.y + y, c->area.width, rows}, adler);
}

static bool changes_fit(void *user)
{
    const cutout *c = user;
    bool fit = true;
    for (unsigned worker = 0; worker < c->whole->workers; worker++)
        fit &= !painter_of(c->whole, worker)->changes_unfit;
    return fit;
}

static void seek(const tl_png_source *source, uint64_t since, uint64_t time)
{
    for (unsigned worker = 0; worker < source->workers; worker++) {
        painter_of(source, worker)->since = since;
        painter_of(source, worker)->changes_unfit = false;
        tl_painter_seek(painter_of(source, worker), time);
    }
}

static bool write_frames(tl_context *ctx, const tl_view *view, tl_png_source sources[2],
                         tl_output *out)
{
    const uint64_t *starts = view->motion->starts.data;
    tl_apng apng = {out, (uint32_t)TL_ITEMS(view->motion->starts, uint64_t) - 1};
    bool by_blocks = sources->checksum;
    for (unsigned worker = 0; worker < sources[1].workers; worker++)
        painter_of(&sources[1], worker)->only_changes = by_blocks;
    for (uint32_t i = 0; i < apng.frame_count; i++) {
        tl_apng_frame frame = {&sources[!by_blocks && i % 2], (uint32_t)(starts[i + 1] - starts[i]),
                               .is_still = rows_are_still, .changes_fit = changes_fit};
        seek(frame.source, 0, starts[i]);
        if (i) {
            frame.area = area_of(view, tl_motion_changes(view->motion, starts[i - 1], starts[i]));
            frame.before = &sources[!(i % 2)];
        }
        tl_png_source changes = sources[1];
        cutout c = {&sources[1], frame.area};
        if (i && by_blocks) {
            seek(&sources[1], starts[i - 1], starts[i]);
            c.area = c.area.width ? c.area : (tl_rect){0, 0, 1, 1};
            changes.width = c.area.width;
            changes.height = c.area.height;
            changes.user = &c;
            changes.draw = draw_changes;
            changes.repeats = changes_repeat;
            changes.checksum = frame.area.width ? sum_changes : NULL;
            frame.changes = &changes;
        }
        if (!tl_apng_add(ctx, &apng, &frame))
            return false;
    }
    return true;
}

bool tl_render_animation(tl_context *ctx, const tl_map *map, tl_tileset *tileset,
                         const tl_render_options *options, tl_output *out)
{
    TL_OWNED(tl_view) view = {0};
    TL_OWNED(tl_motion) motion = {0};
    tl_color_table palette = {0};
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
    return ok;
}

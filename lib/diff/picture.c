/* The picture of the changes: for each place, the map before and after, side by side. */
#include "diff/changes.h"
#include "image/pixels.h"
#include "image/png_write.h"
#include <math.h>

enum {
    MOST_PLACES = 8, /* of one map */
    MOST_ROWS = 32,
    MARGIN = 3,         /* cells around a change */
    LONGEST_SIDE = 800, /* of a panel, in pixels */
    LEAST_CELL = 16,    /* smaller cells are enlarged, where there is room */
    GAP = 12,
    BAR = 4
};

typedef struct {
    tl_image panels[2];
    int64_t x[2], y[2]; /* where each starts, if its map ends within the place */
} picture_row;

typedef struct {
    tl_box boxes[MOST_PLACES + 1];
    size_t count;
} places;

static tl_box grown(tl_box box, int64_t by)
{
    return (tl_box){box.left - by, box.top - by, box.right + by, box.bottom + by};
}

static double area_of(tl_box box)
{
    return (double)(box.right - box.left) * (double)(box.bottom - box.top);
}

/* Joins places that overlap; and while there are too many, the two whose joining adds the least. */
static void add_place(places *p, tl_box box)
{
    p->boxes[p->count++] = box;
    for (;;) {
        size_t kept = 0;
        size_t dropped = 0;
        double least = p->count > MOST_PLACES ? INFINITY : 0;
        for (size_t a = 0; a < p->count; a++) {
            for (size_t b = a + 1; b < p->count; b++) {
                double added = area_of(tl_box_around(p->boxes[a], p->boxes[b])) -
                               area_of(p->boxes[a]) - area_of(p->boxes[b]);
                added = tl_box_empty(tl_box_shared(p->boxes[a], p->boxes[b])) ? added : -1;
                if (added < least) {
                    least = added;
                    kept = a;
                    dropped = b;
                }
            }
        }
        if (!dropped)
            return;
        p->boxes[kept] = tl_box_around(p->boxes[kept], p->boxes[dropped]);
        memmove(&p->boxes[dropped], &p->boxes[dropped + 1], (--p->count - dropped) * sizeof box);
    }
}

/* Changes that have no place, such as a layer's opacity, show on the whole map if nothing else
 * does. */
static places find_places(const tl_comparison *found)
{
    places p = {0};
    for (size_t i = 0; i < TL_ITEMS(found->changes, tl_change); i++) {
        const tl_change *change = &TL_ITEM(found->changes, tl_change, i);
        for (unsigned side = 0; side < 2; side++) {
            tl_box box = tl_box_shared(grown(change->places[side], MARGIN), found->frame);
            if (!tl_box_empty(change->places[side]) && !tl_box_empty(box))
                add_place(&p, box);
        }
    }
    return p.count ? p : (places){{found->frame}, 1};
}

/* Overlays hide the art, so a place gets only those of what has changed there. */
static unsigned overlays_for(const tl_comparison *found, tl_box place)
{
    static const unsigned by_topic[TL_TOPICS] = {
        [TL_ABOUT_OBJECT] = TL_SHOW_OBJECTS, [TL_ABOUT_COLLISION] = TL_SHOW_COLLISION};
    unsigned show = 0;
    for (size_t i = 0; i < 2 * TL_ITEMS(found->changes, tl_change); i++) {
        const tl_change *change = &TL_ITEM(found->changes, tl_change, i / 2);
        show |=
            tl_box_empty(tl_box_shared(change->places[i % 2], place)) ? 0 : by_topic[change->topic];
    }
    return show;
}

static tl_rect cells_of(tl_box box, tl_box within)
{
    return (tl_rect){(uint32_t)(box.left - within.left), (uint32_t)(box.top - within.top),
                     (uint32_t)(box.right - box.left), (uint32_t)(box.bottom - box.top)};
}

static tl_projection projection_of(tl_page_side side)
{
    bool own = side.map->own_art || !side.tileset || side.map->grid.orientation != TL_ORTHOGONAL;
    return tl_projection_of(side.map,
                            TL_MAX(own ? side.map->tile_width : side.tileset->tile_width, 1),
                            TL_MAX(own ? side.map->tile_height : side.tileset->tile_height, 1));
}

static bool draw_panel(tl_context *ctx, const tl_comparison *found, unsigned number, tl_box place,
                       picture_row *row)
{
    tl_page_side side = found->sides[number];
    tl_box own = found->boxes[number];
    tl_box seen = tl_box_shared(place, own);
    if (!side.map || tl_box_empty(seen))
        return true;
    tl_projection p = projection_of(side);
    tl_box pixels = tl_cells_box(&p, cells_of(place, place));
    double fit =
        LONGEST_SIDE / (double)TL_MAX(pixels.right - pixels.left, pixels.bottom - pixels.top);
    double scale = fit < 1 ? fit : fmin(floor(fit), ceil(LEAST_CELL / (double)p.cell_width));
    tl_box start = tl_cells_box(&p, cells_of(seen, place));
    row->x[number] = llround((double)(start.left - pixels.left) * scale);
    row->y[number] = llround((double)(start.top - pixels.top) * scale);

    tl_render_options options = {cells_of(seen, own), scale, .show = overlays_for(found, place),
                                 .tolerant = true, .keep_art = true};
    bool marked = found->marks && !found->paintings; /* a mark would falsify their colours */
    uint8_t *marks = marked ? tl_alloc(ctx, tl_map_area(side.map), 1) : NULL;
    tl_rect in_frame = cells_of(seen, found->frame);
    for (size_t y = 0; marks && y < in_frame.height; y++)
        if (found->marks[in_frame.y + y])
            memcpy(marks + (options.region.y + y) * side.map->width + options.region.x,
                   found->marks[in_frame.y + y] + in_frame.x, in_frame.width);
    options.marks = marks;
    bool ok = (marks || !marked) &&
              tl_render_image(ctx, side.map, side.tileset, &options, &row->panels[number]);
    free(marks);
    return ok;
}

static uint32_t height_of(const picture_row *row)
{
    return (uint32_t)TL_MAX(row->y[0] + row->panels[0].height, row->y[1] + row->panels[1].height);
}

static bool lay_out(tl_context *ctx, const picture_row *rows, size_t count, tl_output *out)
{
    static const tl_color bars[] = {{220, 50, 50, 255}, {40, 180, 80, 255}};
    uint32_t width = 1;
    uint32_t height = GAP;
    for (size_t i = 0; i < 2 * count; i++) {
        width = TL_MAX(width, (uint32_t)rows[i / 2].x[i % 2] + rows[i / 2].panels[i % 2].width);
        height += i % 2 ? BAR + height_of(&rows[i / 2]) + GAP : 0;
    }
    TL_OWNED(tl_image) image = {0};
    if (!tl_image_new(ctx, 2 * width + 3 * GAP, height, &image))
        return false;
    tl_canvas canvas = {
        (uint8_t *)image.pixels, image.width * sizeof(tl_color), 4, {0, 0, image.width, height}};
    tl_canvas_fill(&canvas, 0, 0, image.width, height, (tl_color){40, 42, 48, 255});
    for (uint32_t i = 0, top = GAP + BAR; i < count; top += height_of(&rows[i++]) + GAP + BAR) {
        for (unsigned side = 0; side < 2; side++) {
            const tl_image *panel = &rows[i].panels[side];
            uint32_t left = GAP + side * (width + GAP);
            tl_canvas_fill(&canvas, left, top - BAR, left + width, top, bars[side]);
            for (uint32_t y = 0; y < panel->height; y++)
                tl_blend(tl_image_at(&image, left + (uint32_t)rows[i].x[side],
                                     top + (uint32_t)rows[i].y[side] + y),
                         tl_image_at(panel, 0, y), panel->width, true);
        }
    }
    return tl_png_write_canvas(ctx, &canvas, TL_DEFLATE_FAST, out);
}

bool tl_pass_over(tl_context *ctx, const tl_diff *diff, const tl_comparison *found)
{
    if (TL_ITEMS(diff->comparisons, tl_comparison) == 1 || ctx->error.status == TL_NO_MEMORY ||
        ctx->error.status >= TL_CANNOT_WRITE)
        return false;
    tl_warn(ctx, tl_in(found->name), "this is not drawn: %s", ctx->error.text);
    ctx->error.status = TL_OK;
    return true;
}

bool tl_diff_picture(tl_context *ctx, const tl_diff *diff, tl_output *out)
{
    picture_row rows[MOST_ROWS] = {0};
    size_t total = TL_ITEMS(diff->comparisons, tl_comparison);
    size_t count = 0;
    size_t wanted = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < total; i++) {
        const tl_comparison *found = &TL_ITEM(diff->comparisons, tl_comparison, i);
        places p = find_places(found);
        size_t first = count;
        for (size_t k = 0; ok && k < p.count && count < MOST_ROWS; k++, count++)
            ok = draw_panel(ctx, found, TL_OLD, p.boxes[k], &rows[count]) &&
                 draw_panel(ctx, found, TL_NEW, p.boxes[k], &rows[count]);
        wanted += ok ? p.count : 0;
        for (; !ok && count > first; rows[count] = (picture_row){0}) {
            tl_image_free(&rows[--count].panels[TL_OLD]);
            tl_image_free(&rows[count].panels[TL_NEW]);
        }
        ok = ok || tl_pass_over(ctx, diff, found);
    }
    if (ok && wanted > count)
        tl_warn(
            ctx, tl_in(tl_output_path(out)),
            "only the first %zu of %zu places are drawn; compare fewer maps, or use tl_diff_page",
            count, wanted);
    ok = ok && lay_out(ctx, rows, count, out);
    for (size_t i = 0; i < 2 * count; i++)
        tl_image_free(&rows[i / 2].panels[i % 2]);
    return ok;
}

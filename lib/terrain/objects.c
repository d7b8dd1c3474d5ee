/* An object goes on the pixel of its patch that is nearest to the patch's middle. With
 * `each`, one goes on every cell whose middle pixel is of the patch. */
#include "terrain/objects.h"
#include <math.h>

typedef struct {
    double pixels, x_sum, y_sum;
    double nearest; /* the squared distance of x,y from the middle */
    uint32_t x, y, key;
    bool has_cells; /* it has the middle pixel of some */
} patch;

static void find_middles(const tl_buffer *buffer, patch *patches)
{
    const tl_patch_run *runs = buffer->data;
    const tl_patch_run *end = runs + TL_ITEMS(*buffer, tl_patch_run);
    for (const tl_patch_run *run = runs; run < end; run++) {
        patch *p = &patches[run->patch];
        double length = run->end - run->x;
        p->pixels += length;
        p->x_sum += length * (run->x + run->end - 1) / 2;
        p->y_sum += length * run->y;
        p->nearest = INFINITY;
        p->key = run->key;
    }
    for (const tl_patch_run *run = runs; run < end; run++) {
        patch *p = &patches[run->patch];
        double middle = p->x_sum / p->pixels;
        uint32_t x = TL_MIN(TL_MAX((uint32_t)ceil(middle - 0.5), run->x), run->end - 1);
        double across = x - middle;
        double down = run->y - p->y_sum / p->pixels;
        if (across * across + down * down < p->nearest) {
            p->nearest = across * across + down * down;
            p->x = x;
            p->y = run->y;
        }
    }
}

typedef struct {
    int32_t x, y;
    uint32_t label;
} spot;

/* Notes the objects from before the painting that a rule could make. */
static bool note_earlier(tl_context *ctx, const tl_paint_rules *rules, const tl_map *map,
                         tl_intern *earlier)
{
    for (const tl_object *o = map->objects; o && o < map->objects + map->object_count; o++) {
        spot s = {o->x, o->y};
        uint32_t number = 0;
        if (tl_find_label(rules, (tl_label){o->kind, o->name}, &s.label) &&
            !tl_intern_add(ctx, earlier, &s, &number))
            return false;
    }
    return true;
}

typedef struct {
    tl_context *ctx;
    const char *name;
    const tl_paint_rules *rules;
    tl_map *map;
    tl_intern earlier;
    uint32_t cells; /* that have asked for objects with `each` */
} maker;

/* Adds those of a list that go on each cell, or those that go on each patch. */
static bool add_objects(const maker *m, uint32_t key, bool each, uint32_t x, uint32_t y)
{
    const tl_object_list *list = tl_intern_key(&m->rules->object_lists, key);
    for (uint32_t i = 0, number = 0; i < list->count; i++) {
        const spot s = {(int32_t)x, (int32_t)y, list->labels[i]};
        const tl_label label = TL_ITEM(m->rules->labels, tl_label, s.label);
        const tl_object_details d = TL_ITEM(m->rules->details, tl_object_details, list->details[i]);
        if (d.each == each && !tl_intern_find(&m->earlier, &s, &number) &&
            !tl_map_add_object(m->ctx, m->map,
                               &(tl_object){label.kind, label.name, s.x, s.y, d.properties.items,
                                            d.properties.count}))
            return false;
    }
    return true;
}

static bool has_each(const tl_paint_rules *rules, uint32_t key)
{
    const tl_object_list *list = tl_intern_key(&rules->object_lists, key);
    bool each = false;
    for (uint32_t i = 0; i < list->count; i++)
        each |= TL_ITEM(rules->details, tl_object_details, list->details[i]).each;
    return each;
}

/* The first cell whose middle is this pixel or a later one; else the number of cells. */
static uint32_t cell_from(tl_paint_axis axis, uint32_t pixel)
{
    uint32_t cell = (uint32_t)((uint64_t)pixel * axis.cells / axis.spanned);
    while (cell < axis.cells &&
           (tl_first_pixel(axis, cell) + tl_end_pixel(axis, cell) - 1) / 2 < pixel)
        cell++;
    return cell;
}

static bool fill_run(maker *m, const tl_patch_run *run, const tl_paint_axis axes[2], patch *p)
{
    const uint32_t left = cell_from(axes[0], run->x);
    const uint32_t right = cell_from(axes[0], run->end);
    for (uint32_t y = cell_from(axes[1], run->y), end = cell_from(axes[1], run->y + 1); y < end;
         y++) {
        p->has_cells |= left < right;
        if ((m->cells += right - left) > TL_MAX_PAINTED_PATCHES)
            return tl_fail(m->ctx, tl_in(m->name),
                           "more cells than the limit of %d ask for objects; drop an each in %s, "
                           "or use tiles instead",
                           TL_MAX_PAINTED_PATCHES, m->rules->path);
        for (uint32_t x = left; x < right; x++)
            if (!add_objects(m, run->key, true, x, y))
                return false;
    }
    return true;
}

bool tl_add_painted_objects(tl_context *ctx, const char *name, const tl_paint_rules *rules,
                            const tl_buffer *runs, const tl_paint_axis axes[2], tl_map *map)
{
    uint32_t count = tl_number_patches(runs);
    if (!count)
        return true;
    if (count > TL_MAX_PAINTED_PATCHES)
        return tl_fail(ctx, tl_in(name),
                       "%u patches ask for objects, past the limit of %d; lower the Tolerance in "
                       "%s, or scatter tiles instead",
                       count, TL_MAX_PAINTED_PATCHES, rules->path);
    maker m = {ctx, name, rules, map, {.key_size = sizeof(spot)}};
    TL_FREED patch *patches = tl_alloc(ctx, count, sizeof *patches);
    bool ok = patches && note_earlier(ctx, rules, map, &m.earlier);
    if (ok)
        find_middles(runs, patches);
    for (size_t i = 0; ok && i < TL_ITEMS(*runs, tl_patch_run); i++) {
        const tl_patch_run *run = &TL_ITEM(*runs, tl_patch_run, i);
        ok = !has_each(rules, run->key) || fill_run(&m, run, axes, &patches[run->patch]);
    }
    for (const patch *p = patches; ok && p < patches + count; p++) {
        const uint32_t x = tl_cell_of_pixel(axes[0], p->x);
        const uint32_t y = tl_cell_of_pixel(axes[1], p->y);
        ok = add_objects(&m, p->key, false, x, y) &&
             (p->has_cells || add_objects(&m, p->key, true, x, y));
    }
    tl_intern_free(&m.earlier);
    return ok;
}

/* An object goes on the pixel of its patch that is nearest to the patch's middle. */
#include "terrain/objects.h"
#include <math.h>

typedef struct {
    double pixels, x_sum, y_sum;
    double nearest; /* the squared distance of x,y from the middle */
    uint32_t x, y, key;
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
    TL_OWNED(tl_intern) earlier = {.key_size = sizeof(spot)};
    TL_FREED patch *patches = tl_alloc(ctx, count, sizeof *patches);
    bool ok = patches && note_earlier(ctx, rules, map, &earlier);
    if (ok)
        find_middles(runs, patches);
    for (const patch *p = patches; ok && p < patches + count; p++) {
        const tl_object_list *list = tl_intern_key(&rules->object_lists, p->key);
        spot s = {(int32_t)tl_cell_of_pixel(axes[0], p->x),
                  (int32_t)tl_cell_of_pixel(axes[1], p->y)};
        for (uint32_t i = 0, number = 0; ok && i < list->count; i++) {
            s.label = list->labels[i];
            tl_label label = TL_ITEM(rules->labels, tl_label, s.label);
            ok = tl_intern_find(&earlier, &s, &number) ||
                 tl_map_add_object(ctx, map, &(tl_object){label.kind, label.name, s.x, s.y});
        }
    }
    return ok;
}

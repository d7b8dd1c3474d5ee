/* Whether a map already has all that its rules give. Rules only ever add layers and arts at the
 * end, so the two maps number theirs alike. */
#include "map/origin.h"
#include "map/values.h"
#include <math.h>
#include <tileloom/automap.h>

static bool report(tl_context *ctx, const tl_map *map, const tl_stratum *s, size_t count,
                   const char *what, const char *where)
{
    return tl_fail(
        ctx, tl_at(map->source, s->line),
        "%s%slayer \"%s\" is not what the rules give, in %zu %s%s%s; run the rules again",
        map->name, *map->name ? ": " : "", s->name, count, what, TL_PLURAL(count), where);
}

static bool check_cells(tl_context *ctx, const tl_map *map, const tl_map *ruled, size_t index)
{
    const tl_stratum *s = &ruled->strata[index];
    const bool had = index < map->stratum_count;
    const int64_t left = map->grid.origin_x - ruled->grid.origin_x;
    const int64_t top = map->grid.origin_y - ruled->grid.origin_y;
    tl_hint where = {0};
    size_t count = 0;
    for (uint32_t y = 0; y < ruled->height; y++) {
        for (uint32_t x = 0; x < ruled->width; x++) {
            const bool inside =
                had && (uint64_t)(x - left) < map->width && (uint64_t)(y - top) < map->height;
            const tl_content pair[] = {
                tl_map_get(ruled, s->layer, x, y),
                inside ? tl_map_get(map, s->layer, (uint32_t)(x - left), (uint32_t)(y - top))
                       : (tl_content){0}};
            if (memcmp(&pair[0], &pair[1], sizeof *pair) != 0 && !count++)
                where = tl_phrase(" from %lld,%lld", (long long)x + ruled->grid.origin_x,
                                  (long long)y + ruled->grid.origin_y);
        }
    }
    return !count || report(ctx, map, s, count, "cell", where.text);
}

static bool check_stamps(tl_context *ctx, const tl_map *map, const tl_stratum *own,
                         const tl_stratum *ruled)
{
    const size_t both = TL_MIN(own->stamp_count, ruled->stamp_count);
    size_t count = TL_MAX(own->stamp_count, ruled->stamp_count) - both;
    for (size_t i = 0; i < both; i++) {
        const tl_stamp *a = &own->stamps[i];
        const tl_stamp *b = &ruled->stamps[i];
        count += a->x != b->x || a->y != b->y || a->opacity != b->opacity ||
                 memcmp(&a->tile, &b->tile, sizeof a->tile) != 0;
    }
    return !count || report(ctx, map, ruled, count, "tile", "");
}

/* Saving a map may round its numbers. */
static bool is_near(double a, double b)
{
    return fabs(a - b) < 1e-3;
}

/* A reference leads to another copy after each run, so it only counts whether it is set. */
static bool same_value(const tl_property *a, const tl_property *b)
{
    bool same = a->type == b->type && a->member_count == b->member_count;
    for (size_t i = 0; same && i < a->member_count; i++)
        same = !strcmp(a->members[i].name, b->members[i].name) &&
               same_value(&a->members[i], &b->members[i]);
    if (same && a->type == TL_TEXT)
        return !strcmp(a->text, b->text) ||
               (tl_property_is_path(a) && tl_same_file(a->text, b->text));
    return same &&
           (tl_is_reference(a) ? (a->number == 0) == (b->number == 0) : a->number == b->number);
}

/* The first of the stated properties in `wanted` that `own` lacks, or has otherwise; or NULL. */
static const tl_property *find_lacking(tl_properties own, tl_properties wanted)
{
    for (size_t i = 0; i < wanted.count; i++) {
        const tl_property *p = &wanted.items[i];
        const tl_property *known = tl_property_find(own, p->name);
        if (!p->inherited && !(known && same_value(known, p)))
            return p;
    }
    return NULL;
}

static bool check_properties(tl_context *ctx, const tl_map *map, const tl_map *ruled, size_t index)
{
    const tl_stratum *s = &ruled->strata[index];
    const tl_property *lacking = find_lacking(
        index < map->stratum_count ? map->strata[index].properties : (tl_properties){0},
        s->properties);
    return !lacking || tl_fail(ctx, tl_at(map->source, s->line),
                               "layer \"%s\" is not what the rules give, in its property \"%s\"; "
                               "run the rules again",
                               s->name, lacking->name);
}

static bool same_shape(const tl_shape *a, const tl_shape *b)
{
    if (!a || !b)
        return a == b;
    bool same = a->stratum == b->stratum && a->form == b->form && a->visible == b->visible &&
                is_near(a->x, b->x) && is_near(a->y, b->y) && is_near(a->width, b->width) &&
                is_near(a->height, b->height) && is_near(a->rotation, b->rotation) &&
                is_near(a->opacity, b->opacity) && a->point_count == b->point_count &&
                !memcmp(&a->tile, &b->tile, sizeof a->tile);
    for (size_t i = 0; same && i < a->point_count; i++)
        same = is_near(a->points[i].x, b->points[i].x) && is_near(a->points[i].y, b->points[i].y);
    return same && !find_lacking(a->extras, b->extras);
}

/* Whether an object on the same cell gives a game all that `wanted` does. Its id may differ, and
 * someone may have given it more properties. */
static bool stands_for(const tl_object *own, const tl_object *wanted)
{
    return !strcmp(own->kind, wanted->kind) && !strcmp(own->name, wanted->name) &&
           same_shape(own->shape, wanted->shape) &&
           !find_lacking((tl_properties){own->properties, own->property_count},
                         (tl_properties){wanted->properties, wanted->property_count});
}

/* Fails for the first object of `wanted` for which `own` has none. `verb` says what rules do with
 * it. How many are alike does not count, since Tiled's rules add theirs again on every run. */
static bool check_objects(tl_context *ctx, const tl_map *own, const tl_map *wanted,
                          const char *verb)
{
    /* The objects of each cell form a chain, whose links are one more than an index. */
    TL_OWNED(tl_intern) cells = {.key_size = 2 * sizeof(int32_t)};
    TL_FREED size_t *first = tl_alloc(ctx, own->object_count + 1, sizeof *first);
    TL_FREED size_t *next = first ? tl_alloc(ctx, own->object_count + 1, sizeof *next) : NULL;
    uint32_t cell = 0;
    for (size_t i = own->object_count; next && i; i--) {
        const tl_object *o = &own->objects[i - 1];
        if (!tl_intern_add(ctx, &cells, (int32_t[]){o->x, o->y}, &cell))
            return false;
        next[i] = first[cell];
        first[cell] = i;
    }
    for (size_t i = 0; next && i < wanted->object_count; i++) {
        const tl_object *o = &wanted->objects[i];
        size_t link = tl_intern_find(&cells, (int32_t[]){o->x, o->y}, &cell) ? first[cell] : 0;
        while (link && !stands_for(&own->objects[link - 1], o))
            link = next[link];
        if (!link)
            return tl_fail(ctx, tl_at(wanted->source, o->line),
                           "the rules %s the object \"%s\" at %lld,%lld; run the rules again", verb,
                           *o->name ? o->name : o->kind, (long long)o->x + wanted->grid.origin_x,
                           (long long)o->y + wanted->grid.origin_y);
    }
    return next != NULL;
}

bool tl_automap_check(tl_context *ctx, const tl_map *map, const tl_map *ruled)
{
    if (map == ruled && ruled->store->origin)
        return ruled->store->origin->check_saved(ctx, ruled);
    for (size_t i = 0; i < map->part_count; i++)
        if (!tl_automap_check(ctx, map->parts[i].map, ruled->parts[i].map))
            return false;
    for (size_t i = 0; !map->part_count && i < ruled->stratum_count; i++)
        if ((ruled->strata[i].kind == TL_TILE_LAYER && !check_cells(ctx, map, ruled, i)) ||
            (i < map->stratum_count &&
             !check_stamps(ctx, map, &map->strata[i], &ruled->strata[i])) ||
            !check_properties(ctx, map, ruled, i))
            return false;
    return check_objects(ctx, map, ruled, "add") && check_objects(ctx, ruled, map, "remove");
}

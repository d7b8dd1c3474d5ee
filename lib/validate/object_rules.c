/* The rules about objects that need no walking. */
#include "map/origin.h"
#include "validate/check.h"
#include <math.h>

const char *tl_role_name(uint64_t role)
{
    static const char *const names[] = {"start", "item", "spawn", "trigger", "link", "object"};
    return names[role];
}

static tl_hint outside(const tl_check *check, const tl_tally *tally)
{
    return tl_phrase("%s outside the map of %ux%u cells", tl_role_name(tally->cause),
                     check->map->width, check->map->height);
}

/* In cells: how far a spot reaches over the map's edges, and how far it keeps from the map. */
static void measure(const tl_projection *p, tl_extent e, double *overhang, double *gap)
{
    const bool staggered = tl_is_staggered(&p->grid);
    const tl_box all = tl_cells_box(p, (tl_rect){0, 0, p->width, p->height});
    const tl_point size = {staggered ? (double)all.right / (double)p->cell_width : p->width,
                           staggered ? (double)all.bottom / (double)p->cell_height : p->height};
    *overhang = fmax(fmax(-e.least.x, -e.least.y), fmax(e.most.x - size.x, e.most.y - size.y));
    *gap = fmax(fmax(-e.most.x, -e.most.y), fmax(e.least.x - size.x, e.least.y - size.y));
}

/* Seen from the side, birds fly above a map, and what kills or leaps lies just under it. */
static bool is_in_sky_or_abyss(const tl_level *level, const tl_level_object *spot, tl_extent e)
{
    return tl_is_side_view(level) && (spot->role == TL_SPAWN || spot->role == TL_OTHER_ROLE) &&
           e.most.x > 0 && e.least.x < level->projection.width &&
           e.least.y < level->projection.height + 1.0;
}

/* Walls, scenery and notes may lie around a map, and pictures may hang over its edge. */
static bool is_outside(const tl_check *check, const tl_object *object, const tl_level_object *spot)
{
    const tl_level *level = check->level;
    if (!spot->outline.count)
        return !tl_on_level(level, spot->x, spot->y) ||
               !tl_on_level(level, spot->cells.right - 1, spot->cells.bottom - 1);
    const tl_shape *shape = object->shape;
    const bool plays = spot->role != TL_OTHER_ROLE;
    const bool is_picture =
        shape->tile.art || (tl_is_placed_by_level(shape) && !tl_object_property(object, "width"));
    const tl_extent extent = tl_spot_extent(level, spot);
    double overhang = 0;
    double gap = 0;
    measure(&level->projection, extent, &overhang, &gap);
    if (is_in_sky_or_abyss(level, spot, extent))
        return false;
    if (!plays && check->map->own_art &&
        (spot->solid || shape->form == TL_TEXT_BOX || !strcmp(object->kind, TL_USUAL_KIND)))
        return false;
    if (plays && spot->outline.count == 1)
        return !tl_on_level(level, spot->x, spot->y);
    /* In an editor, areas are drawn generously. */
    const bool may_overhang = is_picture || (check->map->own_art && spot->role != TL_START);
    return gap > 0 || (gap == 0 && spot->outline.closed) ||
           (plays && !may_overhang && overhang > 0.5);
}

bool tl_check_objects_outside(tl_check *check)
{
    for (size_t i = 0; !check->map->grid.infinite && i < check->map->object_count; i++) {
        const tl_level_object *spot = &check->level->spots[i];
        if (is_outside(check, &check->map->objects[i], spot))
            tl_note_spot(check, spot->role, spot);
    }
    return tl_report_causes(check, outside);
}

static tl_hint blocked(TL_UNUSED const tl_check *check, const tl_tally *tally)
{
    return tl_phrase("%s on a blocked cell", tl_role_name(tally->cause));
}

/* Games take a spawn area without a size for all of the map. And seen from the side, things come
 * out of walls and lava. */
static bool spawns_freely(const tl_level *level, const tl_level_object *spot, const tl_shape *shape)
{
    return level->grips || (spot->outline.count == 1 && shape->form == TL_RECTANGLE);
}

bool tl_check_objects_blocked(tl_check *check)
{
    tl_level *level = check->level;
    for (const tl_level_object *spot = level->spots;
         level->plane && spot < level->spots + level->spot_count; spot++) {
        uint8_t *open = NULL;
        uint8_t *taken = NULL;
        if (spot->role > TL_SPAWN || spot->solid || spot->crowded ||
            (spot->role == TL_SPAWN &&
             spawns_freely(level, spot, check->map->objects[spot - level->spots].shape)))
            continue;
        if (!tl_find_cell(level, spot, TL_ALL_SIDES, false, &open) ||
            (!open && !tl_find_cell(level, spot, 0, false, &taken)))
            return false;
        if (taken)
            tl_note_spot(check, spot->role, spot);
    }
    return tl_report_causes(check, blocked);
}

static int compare_properties(const tl_property *a, size_t a_count, const tl_property *b,
                              size_t b_count)
{
    int order = TL_ORDER(a_count, b_count);
    for (; !order && a_count--; a++, b++) {
        order = a->type != b->type ? TL_ORDER(a->type, b->type) : strcmp(a->name, b->name);
        if (!order)
            order = a->type == TL_TEXT ? strcmp(a->text, b->text) : TL_ORDER(a->number, b->number);
        order = order
                    ? order
                    : compare_properties(a->members, a->member_count, b->members, b->member_count);
    }
    return order;
}

typedef struct {
    const tl_object *object;
    const tl_level_object *spot;
} entry;

static int compare_shapes(const entry *a, const entry *b)
{
    const tl_outline *first = &a->spot->outline;
    const tl_outline *second = &b->spot->outline;
    int order = TL_ORDER(first->count, second->count);
    if (order || !first->count)
        return order;
    const tl_shape *one = a->object->shape;
    const tl_shape *other = b->object->shape;
    order = memcmp(&one->tile, &other->tile, sizeof one->tile);
    order = order ? order : TL_ORDER(one->stratum, other->stratum);
    for (size_t i = 0; !order && i < first->count; i++) {
        order = TL_ORDER(first->points[i].x, second->points[i].x);
        order = order ? order : TL_ORDER(first->points[i].y, second->points[i].y);
    }
    return order ? order
                 : compare_properties(one->extras.items, one->extras.count, other->extras.items,
                                      other->extras.count);
}

static int compare_objects(const entry *first, const entry *second)
{
    const tl_object *a = first->object;
    const tl_object *b = second->object;
    int order = a->y != b->y ? TL_ORDER(a->y, b->y) : TL_ORDER(a->x, b->x);
    order = order ? order : strcmp(a->kind, b->kind);
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : compare_shapes(first, second);
    return order ? order
                 : compare_properties(a->properties, a->property_count, b->properties,
                                      b->property_count);
}

static int compare_ids(const entry *a, const entry *b)
{
    return TL_ORDER_THEN(a->spot->id, b->spot->id, strcmp(a->spot->uid, b->spot->uid));
}

/* Equal objects stay in the map's order, so that the later ones count as the copies. */
static int sort_objects(const void *a, const void *b)
{
    int order = compare_objects(a, b);
    return order ? order : TL_ORDER(((const entry *)a)->spot, ((const entry *)b)->spot);
}

static int sort_ids(const void *a, const void *b)
{
    int order = compare_ids(a, b);
    return order ? order : TL_ORDER(((const entry *)a)->spot, ((const entry *)b)->spot);
}

static const entry *sorted_objects(tl_check *check, int (*compare)(const void *, const void *))
{
    const size_t count = check->map->object_count;
    entry *sorted = tl_pool_alloc(check->validator->ctx, &check->pool, count, sizeof *sorted);
    for (size_t i = 0; sorted && i < count; i++)
        sorted[i] = (entry){&check->map->objects[i], &check->level->spots[i]};
    if (sorted)
        qsort(sorted, count, sizeof *sorted, compare);
    return sorted;
}

static tl_hint duplicate(TL_UNUSED const tl_check *check, const tl_tally *tally)
{
    return tl_phrase("%s that repeats another in the same cell", tl_role_name(tally->cause));
}

bool tl_check_duplicate_objects(tl_check *check)
{
    const entry *sorted = sorted_objects(check, sort_objects);
    for (size_t i = 1; sorted && i < check->map->object_count; i++)
        if (!compare_objects(&sorted[i - 1], &sorted[i]))
            tl_note_spot(check, sorted[i].spot->role, sorted[i].spot);
    return sorted && tl_report_causes(check, duplicate);
}

static bool report_repeat(void *user, const char *what, tl_place second, tl_place first)
{
    const tl_check *check = user;
    return tl_add_finding(check->validator, TL_RULE_DUPLICATE_ID, second,
                          "%s stands twice, first in %s on line %u", what, tl_path_name(first.file),
                          first.line);
}

bool tl_check_duplicate_ids(tl_check *check)
{
    const tl_origin *origin = check->map->store->origin;
    if (origin && !origin->find_repeats(check->validator->ctx, check->map, report_repeat, check))
        return false;
    const entry *sorted = sorted_objects(check, sort_ids);
    for (size_t i = 1; sorted && i < check->map->object_count; i++) {
        const tl_level_object *spot = sorted[i].spot;
        if ((spot->id || *spot->uid) && !compare_ids(&sorted[i - 1], &sorted[i]))
            tl_note_fault(check, spot,
                          tl_phrase("object with the id %.60s of another",
                                    spot->id ? tl_phrase("%u", spot->id).text : spot->uid));
    }
    return sorted && tl_report_causes(check, NULL);
}

bool tl_check_conflicts(tl_check *check)
{
    for (size_t i = 0; i < check->level->spot_count; i++)
        if (tl_same_word(check->level->spots[i].kind, "conflict"))
            tl_note_fault(check, &check->level->spots[i], tl_phrase("conflict from a merge"));
    return tl_report_causes(check, NULL);
}

static tl_hint unknown_kind(const tl_check *check, const tl_tally *tally)
{
    const char *kinds[TL_MAX_SETTINGS + 1] = {0};
    const tl_schema *schema = check->validator->settings->schemas;
    for (size_t i = 0; schema && i < TL_MAX_SETTINGS; schema = schema->next)
        kinds[i++] = schema->name;
    const tl_hint hint = tl_suggest(tally->spots[0]->kind, kinds);
    return tl_phrase("object of the unknown kind \"%.60s\"%s%.100s%s", tally->spots[0]->kind,
                     hint.near ? " (" : "", hint.near ? hint.text : "", hint.near ? ")" : "");
}

bool tl_check_unknown_kinds(tl_check *check)
{
    static const char *const usual[] = {TL_USUAL_KIND, "label", "conflict", NULL};
    const tl_schema *schemas = check->validator->settings->schemas;
    for (size_t i = 0; schemas && i < check->level->spot_count; i++) {
        const tl_level_object *spot = &check->level->spots[i];
        if (spot->role == TL_OTHER_ROLE && !spot->solid && tl_find_word(spot->kind, usual) < 0 &&
            !tl_schema_for(schemas, spot->kind) && !tl_schema_for(check->folder->types, spot->kind))
            tl_note_spot(check, tl_hash(spot->kind, strlen(spot->kind), 0), spot);
    }
    return tl_report_causes(check, unknown_kind);
}

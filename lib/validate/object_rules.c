/* The rules about objects that need no walking. */
#include "validate/check.h"

static const char *const kinds[] = {"start", "item", "spawn", "trigger", NULL};

tl_kind tl_kind_of(const tl_object *object)
{
    int kind = tl_find_word(object->kind, kinds);
    return kind < 0 ? TL_OTHER_KIND : (tl_kind)kind;
}

const char *tl_kind_name(unsigned kind)
{
    return kind < TL_OTHER_KIND ? kinds[kind] : "object";
}

/* The sides through which the cell of an object on the map can be entered. */
static uint8_t sides_under(const tl_check *check, const tl_object *object)
{
    uint8_t sides = 0;
    tl_walk_row(check->tileset, check->map, (uint32_t)object->x, (uint32_t)object->y, 1, &sides);
    return sides;
}

static tl_hint outside(const tl_check *check, unsigned kind)
{
    return tl_phrase("%s outside the map of %ux%u cells", tl_kind_name(kind), check->map->width,
                     check->map->height);
}

bool tl_check_objects_outside(tl_check *check)
{
    for (size_t i = 0; i < check->map->object_count; i++) {
        const tl_object *object = &check->map->objects[i];
        if (!tl_on_map(check->map, object->x, object->y))
            tl_note_object(check, tl_kind_of(object), object);
    }
    return tl_report_causes(check, outside);
}

static tl_hint blocked(const tl_check *check, unsigned kind)
{
    (void)check;
    return tl_phrase("%s on a blocked cell", tl_kind_name(kind));
}

bool tl_check_objects_blocked(tl_check *check)
{
    for (size_t i = 0; i < check->map->object_count; i++) {
        const tl_object *object = &check->map->objects[i];
        tl_kind kind = tl_kind_of(object);
        if (kind <= TL_SPAWN && tl_on_map(check->map, object->x, object->y) &&
            !sides_under(check, object))
            tl_note_object(check, kind, object);
    }
    return tl_report_causes(check, blocked);
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_properties(const tl_property *a, const tl_property *b)
{
    int order = a->type != b->type ? ORDER(a->type, b->type) : strcmp(a->name, b->name);
    if (order)
        return order;
    return a->type == TL_TEXT ? strcmp(a->text, b->text) : ORDER(a->number, b->number);
}

static int compare_objects(const tl_object *a, const tl_object *b)
{
    int order = a->y != b->y ? ORDER(a->y, b->y) : ORDER(a->x, b->x);
    order = order ? order : strcmp(a->kind, b->kind);
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : ORDER(a->property_count, b->property_count);
    for (size_t i = 0; !order && i < a->property_count; i++)
        order = compare_properties(&a->properties[i], &b->properties[i]);
    return order;
}

typedef struct {
    const tl_object *object;
} sort_entry;

/* Equal objects stay in the map's order, so that the later ones count as the copies. */
static int compare_entries(const void *first, const void *second)
{
    const tl_object *a = ((const sort_entry *)first)->object;
    const tl_object *b = ((const sort_entry *)second)->object;
    int order = compare_objects(a, b);
    return order ? order : ORDER(a, b);
}

static tl_hint duplicate(const tl_check *check, unsigned kind)
{
    (void)check;
    return tl_phrase("%s that repeats another in the same cell", tl_kind_name(kind));
}

bool tl_check_duplicate_objects(tl_check *check)
{
    size_t count = check->map->object_count;
    sort_entry *sorted = tl_pool_alloc(check->validator->ctx, &check->pool, count, sizeof *sorted);
    if (!sorted)
        return false;
    for (size_t i = 0; i < count; i++)
        sorted[i].object = &check->map->objects[i];
    qsort(sorted, count, sizeof *sorted, compare_entries);
    for (size_t i = 1; i < count; i++)
        if (!compare_objects(sorted[i - 1].object, sorted[i].object))
            tl_note_object(check, tl_kind_of(sorted[i].object), sorted[i].object);
    return tl_report_causes(check, duplicate);
}

bool tl_check_no_start(tl_check *check)
{
    for (size_t i = 0; i < check->map->object_count; i++)
        if (tl_kind_of(&check->map->objects[i]) == TL_START)
            return true;
    return tl_add_finding(check->validator, TL_RULE_NO_START, tl_in(check->map->source),
                          "the map has no start, so nothing is checked for being in reach");
}

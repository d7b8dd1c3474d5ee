/* The rules about where one can walk. */
#include "validate/check.h"

static tl_hint unreachable_object(const tl_check *check, unsigned kind)
{
    (void)check;
    return tl_phrase("%s that no start leads to", tl_kind_name(kind));
}

bool tl_check_unreachable_objects(tl_check *check)
{
    for (size_t i = 0; i < check->map->object_count; i++) {
        const tl_object *object = &check->map->objects[i];
        tl_kind kind = tl_kind_of(object);
        if (kind == TL_START || kind == TL_OTHER_KIND ||
            !tl_on_map(check->map, object->x, object->y))
            continue;
        uint8_t cell = *tl_reach_at(&check->reach, object->x, object->y);
        bool found_as_blocked = !cell && kind != TL_TRIGGER;
        if (!(cell & TL_REACHED) && !found_as_blocked)
            tl_note_object(check, kind, object);
    }
    return tl_report_causes(check, unreachable_object);
}

/* Notes the cells that have one of the bits `with`, but not `without`. */
static void note_cells(tl_check *check, uint8_t with, uint8_t without)
{
    const size_t width = check->map->width;
    uint8_t *hits = check->hits;
    for (uint32_t y = 0; y < check->map->height; y++) {
        const uint8_t *row = tl_reach_at(&check->reach, 0, y);
        for (size_t x = 0; x < width; x++)
            hits[x] = ((row[x] & with) != 0) & ((row[x] & without) == 0);
        tl_note_row(check, without, 0, y);
    }
}

static tl_hint lacking(const tl_check *check, unsigned flag)
{
    (void)check;
    return tl_phrase("%s", flag == TL_REACHED ? "no start leads to the walkable ground"
                                              : "there is no way back to a start from the ground");
}

bool tl_check_unreachable_areas(tl_check *check)
{
    note_cells(check, TL_ALL_SIDES, TL_REACHED);
    return tl_report_causes(check, lacking);
}

bool tl_check_one_way_traps(tl_check *check)
{
    if (check->reach.one_way)
        note_cells(check, TL_REACHED, TL_RETURNS);
    return tl_report_causes(check, lacking);
}

static tl_hint disconnected(const tl_check *check, unsigned cause)
{
    (void)cause;
    const tl_object *first = check->reach.first_start;
    return tl_phrase("start with no way to and from the one at %d,%d", first->x, first->y);
}

bool tl_check_starts_disconnected(tl_check *check)
{
    for (size_t i = 0; i < check->map->object_count; i++)
        if (check->reach.apart[i])
            tl_note_object(check, 0, &check->map->objects[i]);
    return tl_report_causes(check, disconnected);
}

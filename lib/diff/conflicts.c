/* Noting conflicts, and marking them on the merged map. */
#include "diff/merge.h"
#include "map/records.h"

bool tl_note_conflict(tl_merger *g, tl_box place, const char *format, ...)
{
    tl_message message;
    va_list args;
    va_start(args, format);
    tl_format_message(g->match.ctx, &message, TL_OK, tl_in(NULL), format, args);
    va_end(args);
    if (g->conflict_count++ > TL_MOST_CONFLICTS)
        return true;
    bool last = g->conflict_count > TL_MOST_CONFLICTS;
    tl_conflict conflict = {last ? "there are more conflicts than these"
                                 : tl_pool_copy(g->match.ctx, g->match.pool, message.text),
                            place};
    return conflict.text && tl_buffer_add(g->match.ctx, &g->conflicts, &conflict, sizeof conflict);
}

/* The nearest cells of the map. */
static tl_rect cells_of(tl_box place, tl_box map)
{
    place = tl_box_empty(place) ? (tl_box){0} : tl_box_moved(place, -map.left, -map.top);
    int64_t x = TL_MIN(TL_MAX(place.left, 0), map.right - map.left - 1);
    int64_t y = TL_MIN(TL_MAX(place.top, 0), map.bottom - map.top - 1);
    return (tl_rect){(uint32_t)x, (uint32_t)y,
                     (uint32_t)TL_MAX(TL_MIN(place.right, map.right - map.left) - x, 1),
                     (uint32_t)TL_MAX(TL_MIN(place.bottom, map.bottom - map.top) - y, 1)};
}

static bool mark(tl_merger *g, const tl_conflict *conflict)
{
    tl_map *map = g->map;
    tl_rect cells = cells_of(conflict->place, g->box);
    bool shaped = !g->match.plain;
    tl_property properties[] = {{"reason", TL_TEXT, conflict->text},
                                {"width", TL_NUMBER, NULL, cells.width, .inherited = shaped},
                                {"height", TL_NUMBER, NULL, cells.height, .inherited = shaped}};
    tl_shape shape = {0};
    tl_fields_reset(&tl_shape_record, &shape);
    shape.stratum = (uint32_t)map->stratum_count - 1;
    tl_point start = tl_cells_in_pixels(map, cells.x + g->box.left, cells.y + g->box.top);
    tl_point size = tl_cells_in_pixels(map, cells.width, cells.height);
    shape.id = ++g->last_object_id;
    shape.x = start.x;
    shape.y = start.y;
    shape.width = size.x;
    shape.height = size.y;
    return tl_map_add_object(g->match.ctx, map,
                             &(tl_object){"conflict", "", (int32_t)cells.x, (int32_t)cells.y,
                                          properties, cells.width * cells.height > 1 ? 3 : 1, 0,
                                          shaped ? &shape : NULL});
}

bool tl_mark_conflicts(tl_merger *g)
{
    tl_stratum layer = tl_usual_stratum(TL_OBJECT_LAYER);
    layer.name = "Conflicts";
    layer.id = ++g->last_stratum_id;
    bool ok =
        !g->conflict_count || g->match.plain || tl_map_add_stratum(g->match.ctx, g->map, &layer);
    for (size_t i = 0; ok && i < TL_ITEMS(g->conflicts, tl_conflict); i++)
        ok = mark(g, &TL_ITEM(g->conflicts, tl_conflict, i));
    return ok;
}

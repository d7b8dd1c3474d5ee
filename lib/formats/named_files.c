/* The files that a map names: tilesets, templates, pictures, and those in properties. */
#include "base/guard.h"
#include "formats/format.h"
#include "map/records.h"

/* Bookkeeping is left out: the target of Tiled's last export is there to be replaced. */
bool tl_guard_values(tl_context *ctx, const tl_property *values, size_t count)
{
    for (const tl_property *p = values; count--; p++)
        if (tl_property_is_path(p) ? !tl_guard_name(ctx, p->text, false)
                                   : p->member_count && !tl_is_bookkeeping(p) &&
                                         !tl_guard_values(ctx, p->members, p->member_count))
            return false;
    return true;
}

static bool guard_record(tl_context *ctx, const tl_record *record, const void *item, bool made);

static bool guard_field(tl_context *ctx, const tl_field *field, const void *item, bool made)
{
    if (field->type == TL_PATH_FIELD) {
        const char *path = *(const char **)tl_field_at(field, item);
        return !path || !*path || tl_guard_name(ctx, path, made);
    }
    const tl_list list = tl_field_items(field, item);
    if (field->type <= TL_PROPERTIES_FIELD)
        return tl_guard_values(ctx, list.items, list.count);
    for (size_t i = 0; i < list.count; i++)
        if (!guard_record(ctx, field->record, (const char *)list.items + i * field->record->size,
                          made))
            return false;
    return true;
}

static bool guard_record(tl_context *ctx, const tl_record *record, const void *item, bool made)
{
    if (record == &tl_art_record)
        made = tl_has_mark(((const tl_art *)item)->properties, NULL);
    if (record == &tl_stratum_record)
        made = tl_has_mark(((const tl_stratum *)item)->properties, TL_MARKED_BACKDROP);
    for (const tl_field *field = record->fields; field->key; field++)
        if ((field->type == TL_PATH_FIELD || field->type >= TL_EXTRAS_FIELD) &&
            !guard_field(ctx, field, item, made))
            return false;
    return true;
}

bool tl_guard_named_files(tl_context *ctx, const tl_map *map)
{
    if (!tl_root_context(ctx)->guard)
        return true;
    bool ok = guard_record(ctx, &tl_map_record, map, false);
    for (size_t i = 0; ok && i < map->object_count; i++)
        ok = guard_record(ctx, &tl_object_record, &map->objects[i], false);
    return ok;
}

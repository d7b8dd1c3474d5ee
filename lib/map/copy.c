/* Deep copies of the model's records. */
#include "map/copy.h"
#include <math.h>

bool tl_keep_text(const tl_keeper *keeper, const char **text)
{
    size_t length = *text ? strlen(*text) : 0;
    if (length && tl_utf8_length(*text, length) < length)
        return tl_fail(keeper->ctx, keeper->place, "\"%s\" is not UTF-8; respell it", *text);
    *text = length ? tl_pool_text(keeper->ctx, keeper->pool, *text, length) : "";
    return *text != NULL;
}

/* A path is whatever the system takes, UTF-8 or not. */
static bool keep_path(const tl_keeper *keeper, const char **path)
{
    *path = *path && **path ? tl_pool_copy(keeper->ctx, keeper->pool, *path) : "";
    return *path != NULL;
}

/* Gives the copy of an array, which for an empty one is not NULL either. */
static void *keep_array(const tl_keeper *keeper, const void *items, size_t count, size_t size)
{
    static const max_align_t nothing;
    void *copy = count ? tl_pool_alloc(keeper->ctx, keeper->pool, count, size) : (void *)&nothing;
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const tl_property *)a)->name, ((const tl_property *)b)->name);
}

static bool keep_members(const tl_keeper *keeper, const tl_property **members, size_t count,
                         bool named);

static bool keep_property(const tl_keeper *keeper, tl_property *p)
{
    p->text = p->type == TL_TEXT ? p->text : NULL;
    p->number = p->type == TL_NUMBER ? p->number : p->type == TL_BOOLEAN && p->number != 0;
    p->member_count = p->type >= TL_RECORD && p->members ? p->member_count : 0;
    return tl_keep_text(keeper, &p->name) && tl_keep_text(keeper, &p->text) &&
           tl_keep_text(keeper, &p->editor_type) && tl_keep_text(keeper, &p->class_name) &&
           keep_members(keeper, &p->members, p->member_count, p->type == TL_RECORD) &&
           (isfinite(p->number) ||
            tl_fail(keeper->ctx, keeper->place,
                    "the property \"%s\" is not a finite number; correct it", p->name));
}

static bool keep_members(const tl_keeper *keeper, const tl_property **members, size_t count,
                         bool named)
{
    tl_property *copies = keep_array(keeper, *members, count, sizeof *copies);
    *members = count ? copies : NULL;
    for (size_t i = 0; copies && i < count; i++)
        if (!keep_property(keeper, &copies[i]))
            return false;
    if (!copies || !named || count < 2)
        return copies != NULL;
    qsort(copies, count, sizeof *copies, compare_names);
    for (size_t i = 1; i < count; i++)
        if (!compare_names(&copies[i - 1], &copies[i]))
            return tl_fail(keeper->ctx, keeper->place, "there are two properties \"%s\"; keep one",
                           copies[i].name);
    return true;
}

bool tl_keep_properties(const tl_keeper *keeper, tl_properties *properties)
{
    if (!properties->count) {
        properties->items = NULL;
        return true;
    }
    return keep_members(keeper, &properties->items, properties->count, true);
}

bool tl_keep_stated(tl_context *ctx, tl_pool *pool, tl_properties *properties)
{
    if (!properties->count)
        return true;
    tl_property *stated = tl_pool_alloc(ctx, pool, properties->count, sizeof *stated);
    size_t count = 0;
    for (size_t i = 0; stated && i < properties->count; i++)
        if (!properties->items[i].inherited)
            stated[count++] = properties->items[i];
    *properties = (tl_properties){stated, count};
    return stated != NULL;
}

static int compare_ids(const void *first, const void *second)
{
    uint32_t a = ((const tl_art_tile *)first)->id;
    uint32_t b = ((const tl_art_tile *)second)->id;
    return TL_ORDER(a, b);
}

static bool keep_items(const tl_keeper *keeper, const tl_field *field, void *item)
{
    const tl_record *record = field->record;
    tl_list list = tl_field_items(field, item);
    if (field->type == TL_OPTIONAL_FIELD && !list.count)
        return true;
    char *copies = keep_array(keeper, list.items, list.count, record->size);
    for (size_t i = 0; copies && i < list.count; i++)
        if (!tl_keep_record(keeper, record, copies + i * record->size))
            return false;
    if (copies && record == &tl_art_tile_record) /* for tl_art_find */
        qsort(copies, list.count, record->size, compare_ids);
    list.items = copies;
    memcpy(tl_field_at(field, item), &list,
           field->type == TL_LIST_FIELD ? sizeof list : sizeof copies);
    return copies != NULL;
}

static bool keep_field(const tl_keeper *keeper, const tl_field *field, void *item)
{
    void *at = tl_field_at(field, item);
    switch (field->type) {
    case TL_TEXT_FIELD:
        return tl_keep_text(keeper, at);
    case TL_PATH_FIELD:
        return keep_path(keeper, at);
    case TL_REAL_FIELD:
        return isfinite(*(double *)at) ||
               tl_fail(keeper->ctx, keeper->place, "\"%s\" is not a finite number; correct it",
                       field->key);
    case TL_EXTRAS_FIELD:
    case TL_PROPERTIES_FIELD: {
        tl_list list = tl_field_items(field, item);
        tl_properties properties = {list.items, list.count};
        return tl_keep_properties(keeper, &properties) && memcpy(at, &properties, sizeof list);
    }
    case TL_OPTIONAL_FIELD:
    case TL_LIST_FIELD:
        return field->flags & TL_GROWING || keep_items(keeper, field, item);
    default:
        return field->type != TL_INNER_FIELD || tl_keep_record(keeper, field->record, at);
    }
}

bool tl_keep_record(const tl_keeper *keeper, const tl_record *record, void *item)
{
    const tl_object *object = record == &tl_object_record ? item : NULL;
    if (object && (!object->kind || !*object->kind))
        return tl_fail(keeper->ctx, keeper->place,
                       "the object at %d,%d has no kind; give it one, such as item", object->x,
                       object->y);
    for (const tl_field *field = record->fields; field->key; field++)
        if (!keep_field(keeper, field, item))
            return false;
    return true;
}

const tl_art_tile *tl_art_find(const tl_art *art, uint32_t id)
{
    const tl_art_tile wanted = {.id = id};
    return art->tile_entry_count
               ? bsearch(&wanted, art->tiles, art->tile_entry_count, sizeof wanted, compare_ids)
               : NULL;
}

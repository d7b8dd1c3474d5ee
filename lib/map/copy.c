/* Deep copies of the model's records. */
#include "map/copy.h"
#include "map/fields.h"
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

bool tl_keep_fields(const tl_keeper *keeper, const tl_field *fields, void *record)
{
    for (const tl_field *field = fields; field->key; field++) {
        void *at = tl_field_at(field, record);
        if ((field->type == TL_TEXT_FIELD && !tl_keep_text(keeper, at)) ||
            (field->type == TL_PATH_FIELD && !keep_path(keeper, at)))
            return false;
        if (field->type == TL_REAL_FIELD && !isfinite(*(double *)at))
            return tl_fail(keeper->ctx, keeper->place, "\"%s\" is not a finite number; correct it",
                           field->key);
    }
    return true;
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
    return keep_members(keeper, &properties->items, properties->count, true);
}

static bool keep_shape(const tl_keeper *keeper, const tl_shape **shape)
{
    tl_shape *copy = keep_array(keeper, *shape, 1, sizeof *copy);
    *shape = copy;
    return copy && tl_keep_fields(keeper, tl_shape_fields, copy) &&
           tl_keep_text(keeper, &copy->uid) && tl_keep_text(keeper, &copy->extras) &&
           (copy->points = keep_array(keeper, copy->points, copy->point_count, sizeof(tl_point)));
}

bool tl_keep_object(const tl_keeper *keeper, tl_object *object)
{
    if (!object->kind || !*object->kind)
        return tl_fail(keeper->ctx, keeper->place,
                       "the object at %d,%d has no kind; give it one, such as item", object->x,
                       object->y);
    object->property_count = object->properties ? object->property_count : 0;
    return tl_keep_text(keeper, &object->kind) && tl_keep_text(keeper, &object->name) &&
           keep_members(keeper, &object->properties, object->property_count, true) &&
           (!object->shape || keep_shape(keeper, &object->shape));
}

bool tl_keep_stratum(const tl_keeper *keeper, tl_stratum *stratum)
{
    return tl_keep_fields(keeper, tl_stratum_fields, stratum) &&
           tl_keep_text(keeper, &stratum->extras) &&
           tl_keep_properties(keeper, &stratum->properties) &&
           (stratum->stamps =
                keep_array(keeper, stratum->stamps, stratum->stamp_count, sizeof(tl_stamp)));
}

static bool keep_tile(const tl_keeper *keeper, tl_art_tile *tile)
{
    tl_object *shapes = keep_array(keeper, tile->shapes, tile->shape_count, sizeof *shapes);
    tile->shapes = shapes;
    for (size_t i = 0; shapes && i < tile->shape_count; i++)
        if (!tl_keep_object(keeper, &shapes[i]))
            return false;
    return shapes && tl_keep_fields(keeper, tl_art_tile_fields, tile) &&
           tl_keep_text(keeper, &tile->extras) && tl_keep_properties(keeper, &tile->properties) &&
           (tile->frames = keep_array(keeper, tile->frames, tile->frame_count, sizeof(tl_frame)));
}

static int compare_ids(const void *first, const void *second)
{
    uint32_t a = ((const tl_art_tile *)first)->id;
    uint32_t b = ((const tl_art_tile *)second)->id;
    return (a > b) - (a < b);
}

bool tl_keep_art(const tl_keeper *keeper, tl_art *art)
{
    tl_art_tile *tiles = keep_array(keeper, art->tiles, art->tile_entry_count, sizeof *tiles);
    art->tiles = tiles;
    for (size_t i = 0; tiles && i < art->tile_entry_count; i++)
        if (!keep_tile(keeper, &tiles[i]))
            return false;
    if (tiles && art->tile_entry_count)
        qsort(tiles, art->tile_entry_count, sizeof *tiles, compare_ids);
    return tiles && tl_keep_fields(keeper, tl_art_fields, art) && keep_path(keeper, &art->path) &&
           tl_keep_text(keeper, &art->extras) && tl_keep_properties(keeper, &art->properties);
}

const tl_art_tile *tl_art_find(const tl_art *art, uint32_t id)
{
    const tl_art_tile wanted = {.id = id};
    return art->tile_entry_count
               ? bsearch(&wanted, art->tiles, art->tile_entry_count, sizeof wanted, compare_ids)
               : NULL;
}

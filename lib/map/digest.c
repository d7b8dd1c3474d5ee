/* Fingerprints of records. */
#include "map/digest.h"
#include "base/intern.h"

static bool add_text(tl_context *ctx, tl_buffer *bytes, const char *text)
{
    return tl_buffer_add(ctx, bytes, text ? text : "", (text ? strlen(text) : 0) + 1);
}

static bool add_values(tl_context *ctx, tl_buffer *bytes, const tl_property *values, size_t count)
{
    bool ok = tl_buffer_add(ctx, bytes, &count, sizeof count);
    for (const tl_property *p = values; ok && count--; p++)
        ok = tl_buffer_add(ctx, bytes, (double[]){p->type, p->number}, 2 * sizeof(double)) &&
             add_text(ctx, bytes, p->name) && add_text(ctx, bytes, p->text) &&
             add_text(ctx, bytes, p->editor_type) && add_text(ctx, bytes, p->class_name) &&
             add_values(ctx, bytes, p->members, p->member_count);
    return ok;
}

static bool add_record(tl_context *ctx, tl_buffer *bytes, const tl_record *record, const void *item)
{
    bool ok = true;
    for (const tl_field *field = record->fields; ok && field->key; field++) {
        if (field->flags & TL_NO_FACT ||
            (field->type < TL_EXTRAS_FIELD && tl_field_is_usual(field, item)))
            continue;
        if (field->type < TL_EXTRAS_FIELD) {
            char color[10];
            const tl_property value = tl_field_value(field, item, color);
            ok = add_values(ctx, bytes, &value, 1);
            continue;
        }
        const tl_list list = tl_field_items(field, item);
        ok = add_text(ctx, bytes, field->key) &&
             (field->type <= TL_PROPERTIES_FIELD
                  ? add_values(ctx, bytes, list.items, list.count)
                  : tl_buffer_add(ctx, bytes, &list.count, sizeof list.count));
        for (size_t i = 0; ok && field->type > TL_PROPERTIES_FIELD && i < list.count; i++)
            ok = add_record(ctx, bytes, field->record,
                            (const char *)list.items + i * field->record->size);
    }
    return ok && add_text(ctx, bytes, "");
}

bool tl_digest_record(tl_context *ctx, tl_buffer *scratch, const tl_record *record,
                      const void *item, uint64_t print[2])
{
    scratch->size = 0;
    if (!add_record(ctx, scratch, record, item))
        return false;
    tl_fingerprint(scratch->data, scratch->size, print);
    return true;
}

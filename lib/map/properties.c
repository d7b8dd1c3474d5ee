/* Finding properties, and spelling their values. */
#include "base/escape.h"
#include "map/map.h"

const tl_property *tl_property_find(tl_properties properties, const char *name)
{
    for (size_t i = 0; i < properties.count; i++)
        if (!strcmp(properties.items[i].name, name))
            return &properties.items[i];
    return NULL;
}

const tl_property *tl_object_property(const tl_object *object, const char *name)
{
    return tl_property_find((tl_properties){object->properties, object->property_count}, name);
}

bool tl_property_index(const tl_property *property, uint32_t *value)
{
    int64_t number = -1;
    if (property && property->type == TL_TEXT)
        (void)tl_parse_int(property->text, 0, INT32_MAX, &number);
    else if (property && property->type == TL_NUMBER && tl_is_whole(property->number))
        number = (int64_t)property->number;
    if (number >= 0)
        *value = (uint32_t)number;
    return number >= 0;
}

void tl_put_json_value(tl_output *out, const tl_property *property)
{
    bool record = property->type == TL_RECORD;
    if (property->type == TL_TEXT) {
        tl_put_json_text(out, property->text);
    } else if (property->type == TL_NUMBER) {
        tl_put_number(out, property->number);
    } else if (property->type == TL_BOOLEAN) {
        tl_puts(out, property->number != 0 ? "true" : "false");
    } else {
        tl_puts(out, record ? "{" : "[");
        for (size_t i = 0; i < property->member_count; i++) {
            tl_puts(out, i ? ", " : "");
            if (record) {
                tl_put_json_text(out, property->members[i].name);
                tl_puts(out, ": ");
            }
            tl_put_json_value(out, &property->members[i]);
        }
        tl_puts(out, record ? "}" : "]");
    }
}

bool tl_json_property(tl_context *ctx, tl_pool *pool, const char *name, const cJSON *value,
                      tl_property *property)
{
    *property = (tl_property){name, TL_TEXT, cJSON_IsString(value) ? value->valuestring : ""};
    if (cJSON_IsBool(value))
        *property = (tl_property){name, TL_BOOLEAN, NULL, cJSON_IsTrue(value)};
    if (cJSON_IsNumber(value))
        *property = (tl_property){name, TL_NUMBER, NULL, value->valuedouble};
    if (!cJSON_IsArray(value) && !cJSON_IsObject(value))
        return true;
    size_t count = (size_t)cJSON_GetArraySize(value);
    tl_property *members = tl_pool_alloc(ctx, pool, count, sizeof *members);
    *property = (tl_property){name, cJSON_IsArray(value) ? TL_LIST : TL_RECORD, .members = members,
                              .member_count = count};
    for (const cJSON *item = value->child; members && item; item = item->next)
        if (!tl_json_property(ctx, pool, item->string ? item->string : "", item, members++))
            return false;
    return members != NULL;
}

/* Finding properties, and spelling their values. */
#include "map/values.h"
#include <math.h>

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

const char *tl_property_text(tl_properties properties, const char *name)
{
    const tl_property *found = tl_property_find(properties, name);
    return found && found->type == TL_TEXT ? found->text : "";
}

bool tl_property_is_path(const tl_property *property)
{
    return property->type == TL_TEXT && tl_has_type(property, "file") && *property->text &&
           (!strchr(property->text, ':') || tl_path_is_absolute(property->text));
}

bool tl_is_reference(const tl_property *property)
{
    return property->type == TL_NUMBER && tl_has_type(property, "object");
}

bool tl_is_bookkeeping(const tl_property *extra)
{
    return tl_has_type(extra, "bookkeeping") || tl_has_type(extra, "counter");
}

bool tl_join_properties(tl_context *ctx, tl_pool *pool, tl_properties *first, tl_properties second)
{
    tl_property *all = tl_pool_alloc(ctx, pool, first->count + second.count, sizeof *all);
    if (!all)
        return false;
    size_t count = 0;
    for (; count < first->count; count++)
        all[count] = first->items[count];
    for (size_t i = 0; i < second.count; i++)
        if (!tl_property_find(*first, second.items[i].name))
            all[count++] = second.items[i];
    *first = (tl_properties){all, count};
    return true;
}

tl_property tl_typed_property(const char *name, const char *raw, const char *text)
{
    tl_property property = {name, TL_TEXT, text, .editor_type = "", .class_name = ""};
    bool padded = raw[0] == '0' && raw[1] && raw[1] != '.';
    cJSON *json = padded ? NULL : cJSON_ParseWithOpts(raw, NULL, true);
    if (json &&
        (cJSON_IsBool(json) || (cJSON_IsNumber(json) && fabs(json->valuedouble) < 0x1p53))) {
        property.type = cJSON_IsBool(json) ? TL_BOOLEAN : TL_NUMBER;
        property.number = cJSON_IsBool(json) ? cJSON_IsTrue(json) : json->valuedouble;
        property.text = "";
        if (strchr(raw, '.') && tl_is_whole(property.number))
            property.editor_type = "float";
    }
    cJSON_Delete(json);
    return property;
}

void tl_json_put_value(tl_json_out *in, const char *key, const tl_property *value)
{
    if (!value || tl_has_type(value, "null")) {
        tl_puts(tl_json_member(in, key), "null");
    } else if (value->type == TL_TEXT) {
        tl_json_put_text(in, key, value->text);
    } else if (value->type == TL_NUMBER) {
        tl_json_put_number(in, key, value->number);
    } else if (value->type == TL_BOOLEAN) {
        tl_json_put_flag(in, key, value->number != 0);
    } else {
        bool named = value->type == TL_RECORD;
        tl_json_out inner = tl_json_open(in, key, TL_IN_LINE, named ? "{}" : "[]");
        for (size_t i = 0; i < value->member_count; i++)
            tl_json_put_value(&inner, named ? value->members[i].name : NULL, &value->members[i]);
        tl_json_close(&inner);
    }
}

void tl_put_json_value(tl_output *out, const tl_property *value)
{
    tl_json_put_value(&(tl_json_out){out}, NULL, value);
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

bool tl_drop_properties(tl_context *ctx, tl_pool *pool, tl_properties *properties,
                        const char *const *names)
{
    if (!properties->count)
        return true;
    const tl_properties all = *properties;
    tl_property *kept = tl_pool_alloc(ctx, pool, all.count, sizeof *kept);
    *properties = (tl_properties){kept};
    for (size_t i = 0; kept && i < all.count; i++)
        if (tl_find_word(all.items[i].name, names) < 0)
            kept[properties->count++] = all.items[i];
    return kept != NULL;
}

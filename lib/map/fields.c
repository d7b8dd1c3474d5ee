/* Asking, resetting and reading the fields of a record. */
#include "map/records.h"
#include <stdio.h>

tl_list tl_field_items(const tl_field *field, const void *item)
{
    tl_list list = {tl_field_at(field, item), 1};
    if (field->type != TL_INNER_FIELD)
        memcpy(&list, list.items, field->type == TL_OPTIONAL_FIELD ? sizeof(void *) : sizeof list);
    return list.items ? list : (tl_list){0};
}

const tl_field *tl_field_find(const tl_record *record, const char *key)
{
    for (const tl_field *field = record->fields; key && field->key; field++)
        if (*field->key == *key && !strcmp(field->key, key))
            return field;
    return NULL;
}

void tl_fields_reset(const tl_record *record, void *item)
{
    for (const tl_field *field = record->fields; field->key; field++) {
        void *at = tl_field_at(field, item);
        if (field->type <= TL_PATH_FIELD)
            *(const char **)at = "";
        else if (field->type == TL_REAL_FIELD)
            *(double *)at = field->usual;
        else if (field->type == TL_FLAG_FIELD)
            *(bool *)at = field->usual != 0;
        else if (field->type < TL_EXTRAS_FIELD)
            memset(at, field->usual != 0 ? 255 : 0, sizeof(uint32_t));
    }
}

bool tl_field_is_usual(const tl_field *field, const void *item)
{
    const void *at = tl_field_at(field, item);
    if (field->type >= TL_EXTRAS_FIELD)
        return !tl_field_items(field, item).count;
    if (field->type <= TL_PATH_FIELD)
        return !*(const char *const *)at || !**(const char *const *)at;
    if (field->type == TL_REAL_FIELD)
        return *(const double *)at == field->usual;
    if (field->type == TL_FLAG_FIELD)
        return *(const bool *)at == (field->usual != 0);
    return !memcmp(at, &(uint32_t){field->usual != 0 ? UINT32_MAX : 0}, sizeof(uint32_t));
}

tl_property tl_field_value(const tl_field *field, const void *item, char text[10])
{
    const void *at = tl_field_at(field, item);
    const tl_color *c = at;
    switch (field->type) {
    case TL_TEXT_FIELD:
    case TL_PATH_FIELD:
        return (tl_property){field->key, TL_TEXT,
                             tl_field_is_usual(field, item) ? "" : *(const char *const *)at,
                             .editor_type = field->type == TL_PATH_FIELD ? "file" : NULL};
    case TL_CHOICE_FIELD:
        return (tl_property){field->key, TL_TEXT, field->words[*(const uint32_t *)at]};
    case TL_COLOR_FIELD:
        snprintf(text, 10, "#%02x%02x%02x%02x", c->a, c->r, c->g, c->b);
        return (tl_property){field->key, TL_TEXT, text};
    case TL_FLAG_FIELD:
        return (tl_property){field->key, TL_BOOLEAN, NULL, *(const bool *)at};
    case TL_REAL_FIELD:
        return (tl_property){field->key, TL_NUMBER, NULL, *(const double *)at};
    case TL_SIGNED_FIELD:
        return (tl_property){field->key, TL_NUMBER, NULL, *(const int32_t *)at};
    default:
        return (tl_property){field->key, TL_NUMBER, NULL, *(const uint32_t *)at};
    }
}

bool tl_editor_color(const char *text, tl_color *color)
{
    if (!tl_color_parse(text, color))
        return false;
    if (strlen(text + (*text == '#')) == 8 && !tl_same_word(text, "transparent"))
        *color = (tl_color){color->g, color->b, color->a, color->r};
    return true;
}

static bool read_word(const tl_json *json, const cJSON *node, const tl_field *field, void *at)
{
    const char *text = tl_json_text(node, field->key, "");
    int found = field->words ? tl_find_word(text, field->words) : -1;
    if (found >= 0)
        memcpy(at, &found, sizeof found);
    return found >= 0 || !*text || (!field->words && tl_editor_color(text, at)) ||
           tl_fail(json->ctx, tl_json_place(json, node), "\"%s\" cannot be \"%s\"; %s", field->key,
                   text, field->words ? tl_suggest(text, field->words).text : "give #RRGGBB");
}

bool tl_field_read(const tl_json *json, const cJSON *node, const char *beside, tl_pool *pool,
                   const tl_field *field, void *item)
{
    void *at = tl_field_at(field, item);
    const char **text = at;
    int64_t whole = 0;
    switch (field->type) {
    case TL_TEXT_FIELD:
    case TL_PATH_FIELD:
        *text = tl_json_text(node, field->key, "");
        return field->type == TL_TEXT_FIELD || !**text ||
               (*text = tl_path_beside(json->ctx, pool, beside, *text));
    case TL_REAL_FIELD:
        return tl_json_number(json, node, field->key, at);
    case TL_FLAG_FIELD:
        *(bool *)at = tl_json_flag(node, field->key);
        return true;
    case TL_WIDE_FIELD:
        if (!tl_json_int(json, node, field->key, 0, UINT32_MAX, &whole))
            return false;
        *(uint32_t *)at = (uint32_t)whole;
        return true;
    case TL_COUNT_FIELD:
    case TL_ART_FIELD:
    case TL_SIGNED_FIELD:
        /* Tiled writes -1 for a size that it does not know. */
        if (!tl_json_int(json, node, field->key, field->type == TL_SIGNED_FIELD ? INT32_MIN : -1,
                         INT32_MAX, &whole))
            return false;
        *(int32_t *)at = (int32_t)(field->type == TL_SIGNED_FIELD ? whole : TL_MAX(whole, 0));
        return true;
    default:
        return read_word(json, node, field, at);
    }
}

bool tl_fields_read(const tl_json *json, const cJSON *node, const char *beside, tl_pool *pool,
                    const tl_record *record, void *item)
{
    for (const cJSON *member = node ? node->child : NULL; member; member = member->next) {
        const tl_field *field = tl_field_find(record, member->string);
        if (field && tl_field_is_tileds(field) && !cJSON_IsNull(member) &&
            !tl_field_read(json, node, beside, pool, field, item))
            return false;
    }
    return true;
}

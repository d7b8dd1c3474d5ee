/* The marks by which we know what we wrote. */
#include "base/escape.h"
#include "tiled/tiled.h"

const cJSON *tl_tiled_property(const cJSON *properties, const char *name)
{
    if (cJSON_IsObject(properties)) /* before Tiled 1.2 */
        return tl_json_get(properties, name);
    for (const cJSON *item = properties ? properties->child : NULL; item; item = item->next)
        if (!strcmp(tl_json_text(item, "name", ""), name))
            return tl_json_get(item, "value");
    return NULL;
}

bool tl_tiled_marked(const cJSON *node, const char *mark)
{
    const char *value =
        cJSON_GetStringValue(tl_tiled_property(tl_json_get(node, "properties"), TL_TILED_MARK));
    return value && (!mark || !strcmp(value, mark));
}

bool tl_tiled_has_mark(tl_properties properties, const char *mark)
{
    const tl_property *found = tl_property_find(properties, TL_TILED_MARK);
    return found && found->type == TL_TEXT && (!mark || !strcmp(found->text, mark));
}

bool tl_tiled_stand_in_name(const char *name, unsigned layer)
{
    char digits[12];
    *tl_format_index(digits, layer + 1) = '\0';
    return !strncmp(name, "Layer ", 6) && !strcmp(name + 6, digits);
}

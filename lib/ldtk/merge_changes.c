/* Which changes of a project's definitions the files of its levels can ignore. */
#include "ldtk/merge.h"

/* The member of `holder` that stands for the same as `item`, which is in another version of it. */
static const cJSON *counterpart(const cJSON *holder, const cJSON *item)
{
    if (item->string)
        return tl_json_get(holder, item->string);
    const char *key = tl_json_get(item, "uid") ? "uid" : tl_json_get(item, "id") ? "id" : "value";
    const cJSON *found = holder ? holder->child : NULL;
    while (found && !cJSON_Compare(tl_json_get(found, key), tl_json_get(item, key), true))
        found = found->next;
    return found;
}

/* Whether `own` has changed from `base` in a way that matters, and `other` has not done likewise.
 */
static bool matters(const cJSON *base, const cJSON *own, const cJSON *other)
{
    /* No level repeats these, and no rule reads them. */
    static const char *const unseen[] = {
        "averageColors", "savedSelections", "enumTags", "customData",
        "uiColor",       "collapsed",       "doc",      NULL};
    /* A level needs nothing for a new member of these lists. */
    static const char *const open[] = {
        "entities", "enums",         "externalEnums",       "tilesets",
        "values",   "intGridValues", "intGridValuesGroups", NULL};
    if (!base || !own)
        return own != other && !cJSON_Compare(own, other, true);
    const char *key = own->string ? own->string : "";
    const bool may_grow = tl_find_word(key, open) >= 0;
    if (tl_find_word(key, unseen) >= 0 || cJSON_Compare(base, own, true) ||
        cJSON_Compare(own, other, true))
        return false;
    if (base->type != own->type || !(cJSON_IsObject(own) || cJSON_IsArray(own)) ||
        (!may_grow && cJSON_GetArraySize(base) != cJSON_GetArraySize(own)))
        return true;
    /* In the other lists, the order counts. */
    const bool in_turn = cJSON_IsArray(own) && !may_grow;
    const cJSON *turn = own->child;
    for (const cJSON *item = base->child; item; item = item->next, turn = turn ? turn->next : NULL)
        if (matters(item, in_turn ? turn : counterpart(own, item),
                    in_turn ? NULL : counterpart(other, item)))
            return true;
    return false;
}

bool tl_ldtk_outdates_levels(const tl_ldtk_merger *g)
{
    const cJSON *base = tl_json_get(g->sides[TL_BASE].root, "defs");
    const cJSON *ours = tl_json_get(g->sides[TL_OURS].root, "defs");
    const cJSON *theirs = tl_json_get(g->sides[TL_THEIRS].root, "defs");
    return matters(base, ours, theirs) || matters(base, theirs, ours);
}

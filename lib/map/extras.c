/* Extras from and to JSON, which does not say which of its values are paths or bookkeeping. */
#include "map/copy.h"
#include "map/values.h"

/* What the member `item` of `parent` is, by the keys of Tiled's JSON; or NULL. */
static const char *type_of(const cJSON *parent, const cJSON *item, bool top)
{
    static const char *const counters[] = {"nextlayerid", "nextobjectid", NULL};
    static const char *const bookkeeping[] = {"version",          "tiledversion", "editorsettings",
                                              "compressionlevel", "tileorder",    NULL};
    const char *key = item->string ? item->string : "";
    if (cJSON_IsNull(item))
        return "null";
    if (top)
        return tl_find_word(key, counters) >= 0      ? "counter"
               : tl_find_word(key, bookkeeping) >= 0 ? "bookkeeping"
                                                     : NULL;
    bool exported = !strcmp(key, "target") && parent->string && !strcmp(parent->string, "export");
    bool file = !strcmp(key, "value") && !strcmp(tl_json_text(parent, "type", ""), "file");
    return exported || file ? "file" : NULL;
}

/* `value` was made of `node`, so that their members run in step. */
static bool mark_types(tl_context *ctx, tl_pool *pool, const cJSON *node, const char *beside,
                       bool top, const tl_property *value)
{
    tl_property *member = (tl_property *)value->members;
    for (const cJSON *item = member ? node->child : NULL; item; item = item->next, member++) {
        member->editor_type = type_of(node, item, top);
        if (!mark_types(ctx, pool, item, beside, false, member) ||
            (tl_property_is_path(member) &&
             !(member->text = tl_path_beside(ctx, pool, beside, member->text))))
            return false;
    }
    return true;
}

bool tl_extras_from_json(tl_context *ctx, tl_pool *pool, const cJSON *object, const char *beside,
                         tl_properties *extras)
{
    tl_property all = {0};
    bool ok = !object->child || (tl_json_property(ctx, pool, "", object, &all) &&
                                 mark_types(ctx, pool, object, beside, true, &all));
    *extras = tl_members(&all);
    return ok;
}

bool tl_extras_parse(tl_context *ctx, tl_pool *pool, tl_place place, const char *text,
                     const char *beside, tl_properties *extras)
{
    cJSON *object = tl_json_value(ctx, *text ? text : "{}");
    if (!object && ctx->error.status == TL_NO_MEMORY)
        return false;
    bool ok =
        object && cJSON_IsObject(object)
            ? tl_extras_from_json(ctx, pool, object, beside, extras) &&
                  tl_keep_properties(&(tl_keeper){ctx, pool, place}, extras)
            : tl_fail(ctx, place,
                      "the \"extras\" are no JSON object; correct them, or make the map again");
    cJSON_Delete(object);
    return ok;
}

/* Puts a copy in place of `*value`, whose paths start beside the file. */
static bool move_paths(tl_context *ctx, tl_pool *pool, const char *beside, tl_property *value)
{
    if (tl_property_is_path(value))
        return (value->text = tl_path_from(ctx, pool, beside, value->text)) != NULL;
    if (!value->member_count)
        return true;
    tl_property *members = tl_pool_alloc(ctx, pool, value->member_count, sizeof *members);
    for (size_t i = 0; members && i < value->member_count; i++) {
        members[i] = value->members[i];
        if (!move_paths(ctx, pool, beside, &members[i]))
            return false;
    }
    return (value->members = members) != NULL;
}

const char *tl_extras_print(tl_context *ctx, tl_pool *pool, tl_properties extras,
                            const char *beside)
{
    tl_property all = tl_record_value(extras);
    tl_output *out = move_paths(ctx, pool, beside, &all) ? tl_output_memory(ctx) : NULL;
    if (out)
        tl_json_put_value(&(tl_json_out){out, TL_TIGHT}, NULL, &all);
    return out ? tl_output_text(out, pool) : NULL;
}

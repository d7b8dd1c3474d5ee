/* Before Tiled 1.2, JSON had properties by name and tiles by id, and their types apart. */
#include "tiled/emit_parts.h"

/* Adds a member with the value of a node that is no longer needed. */
static void move(tl_node_builder *b, cJSON *parent, const char *key, const cJSON *from)
{
    cJSON *to = from ? tl_node_add(b, parent, key, from->type) : NULL;
    if (!to)
        return;
    to->child = from->child;
    to->valuestring = from->valuestring;
    to->valuedouble = from->valuedouble;
}

static void age_properties(tl_emitter *w, cJSON *node)
{
    const cJSON *list = tl_node_take(node, "properties");
    cJSON *values = tl_node_add(&w->b, node, "properties", cJSON_Object);
    cJSON *types = tl_node_add(&w->b, node, "propertytypes", cJSON_Object);
    for (const cJSON *item = list->child; item; item = item->next) {
        const char *name = tl_json_text(item, "name", "");
        if (tl_json_get(item, "propertytype"))
            TL_EMIT_LOSS(w, "the property \"%s\" has a type that JSON before Tiled 1.2 lacks",
                         name);
        move(&w->b, values, name, tl_json_get(item, "value"));
        move(&w->b, types, name, tl_json_get(item, "type"));
    }
}

/* Adds to an object that is made when it gets its first member. */
static void file_under(tl_node_builder *b, cJSON *tileset, const char *key, const char *id,
                       const cJSON *value)
{
    cJSON *all = tl_json_get(tileset, key);
    if (value && value->child)
        move(b, all ? all : tl_node_add(b, tileset, key, cJSON_Object), id, value);
}

static void age_tiles(tl_node_builder *b, cJSON *tileset)
{
    const cJSON *list = tl_node_take(tileset, "tiles");
    for (cJSON *tile = list->child; tile && !b->failed; tile = tile->next) {
        const char *id =
            tl_pool_printf(b->ctx, b->pool, "%.0f", cJSON_GetNumberValue(tl_node_take(tile, "id")));
        if ((b->failed = !id))
            return;
        file_under(b, tileset, "tileproperties", id, tl_node_take(tile, "properties"));
        file_under(b, tileset, "tilepropertytypes", id, tl_node_take(tile, "propertytypes"));
        file_under(b, tileset, "tiles", id, tile);
    }
}

void tl_emit_old_json(tl_emitter *w, cJSON *node)
{
    static const char *const holders[] = {"layers", "objects",  "tilesets",
                                          "tiles",  "terrains", NULL};
    for (cJSON *member = node ? node->child : NULL; member; member = member->next) {
        if (cJSON_IsArray(member) && tl_find_word(member->string, holders) >= 0)
            for (cJSON *item = member->child; item; item = item->next)
                tl_emit_old_json(w, cJSON_IsObject(item) ? item : NULL);
        else if (!strcmp(member->string, "objectgroup") && cJSON_IsObject(member))
            tl_emit_old_json(w, member);
    }
    if (cJSON_IsArray(tl_json_get(node, "properties")))
        age_properties(w, node);
    if (tl_json_get(node, "firstgid") && cJSON_IsArray(tl_json_get(node, "tiles")))
        age_tiles(&w->b, node);
}

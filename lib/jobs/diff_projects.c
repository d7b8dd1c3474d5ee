/* A game reads more of an LDtk project than a map holds: definitions, depths and the like. So two
 * whose levels are equal are also compared as JSON. */
#include "jobs/diff_projects.h"
#include "map/copy.h"
#include "map/map.h"

enum { MOST_VALUES = 20 };

typedef struct {
    tl_context *ctx;
    tl_pool pool;
    tl_property found[2][MOST_VALUES];
    size_t counts[2], places;
} walker;

/* The rest is how the editor saves and shows the project. */
static bool games_read(const char *key, bool top)
{
    static const char *const tops[] = {
        "defs",           "levels",          "worlds",  "toc", "worldLayout",
        "worldGridWidth", "worldGridHeight", "bgColor", "iid", NULL};
    static const char *const editors[] = {"cachedPixelData", "savedSelections", "realEditorValues",
                                          "uiColor",         "collapsed",       NULL};
    return top ? tl_find_word(key, tops) >= 0 : tl_find_word(key, editors) < 0;
}

static bool note(walker *w, const char *place, const cJSON *const nodes[2])
{
    w->places++;
    for (unsigned side = 0; side < 2; side++)
        if (nodes[side] && !tl_json_property(w->ctx, &w->pool, place, nodes[side],
                                             &w->found[side][w->counts[side]++]))
            return false;
    return true;
}

static bool walk(walker *w, const char *place, const cJSON *a, const cJSON *b)
{
    if (!place || w->places == MOST_VALUES || cJSON_Compare(a, b, true))
        return place != NULL;
    bool ok = true;
    if (a && b && cJSON_IsArray(a) && cJSON_IsArray(b)) {
        a = a->child;
        b = b->child;
        for (size_t i = 0; ok && (a || b); i++, a = a ? a->next : NULL, b = b ? b->next : NULL)
            ok = walk(w, tl_pool_printf(w->ctx, &w->pool, "%s[%zu]", place, i), a, b);
        return ok;
    }
    if (!a || !b || !cJSON_IsObject(a) || !cJSON_IsObject(b))
        return note(w, place, (const cJSON *[]){a, b});
    for (unsigned side = 0; side < 2; side++) {
        for (const cJSON *item = (side ? b : a)->child; ok && item; item = item->next) {
            const char *key = item->string;
            /* Of a key that stands twice, the first counts. */
            if (games_read(key, !*place) && item == tl_json_get(side ? b : a, key) &&
                !(side && tl_json_get(a, key)))
                ok = walk(w,
                          tl_pool_printf(w->ctx, &w->pool, "%s%s%s", place, *place ? "." : "", key),
                          tl_json_get(a, key), tl_json_get(b, key));
        }
    }
    return ok;
}

bool tl_add_project_values(tl_context *ctx, const char *const paths[2], tl_map *const projects[2])
{
    static const char *const no_bulk[] = {NULL};
    tl_input inputs[2] = {0};
    tl_json trees[2] = {0};
    walker w = {ctx};
    bool ok = true;
    for (unsigned side = 0; ok && side < 2; side++)
        ok = tl_input_open(ctx, paths[side], &inputs[side]) &&
             tl_json_parse(ctx, &inputs[side], no_bulk, &trees[side]);
    /* Levels in files of their own are no change. */
    ok = ok && (tl_json_flag(trees[0].root, "externalLevels") !=
                    tl_json_flag(trees[1].root, "externalLevels") ||
                walk(&w, "", trees[0].root, trees[1].root));
    for (unsigned side = 0; side < 2; side++) {
        tl_map *level = tl_part_of(projects[side], 0).map;
        level->extras = (tl_properties){w.found[side], ok ? w.counts[side] : 0};
        ok = ok && tl_keep_properties(&(tl_keeper){ctx, &level->store->pool, tl_in(level->source)},
                                      &level->extras);
        tl_json_free(&trees[side]);
        tl_input_free(&inputs[side]);
    }
    tl_pool_free(&w.pool);
    return ok;
}

/* The page's list: the findings of a report, or the changes between two maps. An entry has a
 * title, a text, and areas of one map; one that is about another file has no map. */
#include "base/json.h"
#include "page/page.h"

typedef struct {
    const tl_json *json;
    const tl_page_scene *side;
    tl_json_out list;
    tl_pool pool;
    const char **paths; /* of each map and then of the whole, from the root */
} report;

static bool not_a_report(const tl_json *json, const cJSON *object, const char *lack)
{
    return tl_fail(json->ctx, tl_json_place(json, object),
                   "%s; give the report of tl_validator_report as JSON", lack);
}

/* A report that was made in another folder has paths that lead nowhere, but still end alike. */
static bool names_file(const char *file, const char *source, const char *from_root)
{
    if (tl_path_exists(file))
        return tl_same_file(file, source);
    if (!strcmp(file, source))
        return true;
    for (const char *rest; (rest = tl_after(file, "../")) || (rest = tl_after(file, "./"));)
        file = rest;
    size_t length = strlen(from_root);
    size_t start = length - strlen(file);
    return start <= length && !strcmp(from_root + start, file) &&
           (!start || from_root[start - 1] == '/');
}

/* The index of the map that a finding is about; their count for the world; or else more. */
static size_t map_of(const report *r, const cJSON *finding)
{
    const tl_scene *scene = &r->side->scene;
    const char *file = tl_json_text(finding, "file", "");
    const char *level = tl_json_text(finding, "level", NULL);
    bool whole = !*file || names_file(file, r->side->map->source, r->paths[scene->part_count]);
    if (whole && !level)
        return r->side->map->part_count;
    for (size_t i = 0; i < scene->part_count; i++) {
        const tl_map *map = scene->parts[i].map;
        if ((!level || !strcmp(level, map->name)) &&
            (whole || names_file(file, map->source, r->paths[i])))
            return i;
    }
    return SIZE_MAX;
}

static bool put_finding(report *r, const cJSON *finding)
{
    static const char *const texts[] = {"rule", "severity", "file", "level", "message"};
    const tl_json *json = r->json;
    const cJSON *cells = tl_json_get(finding, "cells");
    if (!tl_json_text(finding, "rule", NULL) || (cells && !cJSON_IsArray(cells)))
        return not_a_report(json, json->root, "a finding lacks its \"rule\" or list of \"cells\"");
    int64_t count = 0;
    if (!tl_json_int(json, finding, "count", 0, INT64_C(1) << 53, &count))
        return false;
    size_t map = map_of(r, finding);
    TL_JSON_OBJECT(entry, &r->list, NULL, TL_TIGHT);
    TL_JSON_PUT_NAMED(&entry, {"count", count}, {"map", map == SIZE_MAX ? -1 : (int64_t)map});
    for (size_t i = 0; i < TL_COUNT(texts); i++)
        tl_json_put_text(&entry, texts[i], tl_json_text(finding, texts[i], ""));
    TL_JSON_LIST(areas, &entry, "areas", TL_TIGHT);
    for (const cJSON *cell = cells ? cells->child : NULL; cell; cell = cell->next) {
        int64_t x = 0;
        int64_t y = 0;
        if (!cJSON_IsObject(cell))
            return not_a_report(json, finding, "a finding's cell is not an object");
        if (!tl_json_need_int(json, cell, "x", INT32_MIN, INT32_MAX, &x) ||
            !tl_json_need_int(json, cell, "y", INT32_MIN, INT32_MAX, &y))
            return false;
        TL_JSON_PUT_INTS(&areas, NULL, x, y, 1, 1);
    }
    return true;
}

static bool put_report(report *r)
{
    tl_context *ctx = r->json->ctx;
    const tl_scene *scene = &r->side->scene;
    const cJSON *findings = tl_json_get(r->json->root, "findings");
    if (!cJSON_IsArray(findings))
        return not_a_report(r->json, r->json->root, "there is no list of \"findings\"");
    if (!(r->paths = tl_pool_alloc(ctx, &r->pool, scene->part_count + 1, sizeof *r->paths)))
        return false;
    for (size_t i = 0; i <= scene->part_count; i++) {
        const tl_map *map = i < scene->part_count ? scene->parts[i].map : r->side->map;
        if (!(r->paths[i] = tl_path_from(ctx, &r->pool, "/file", map->source)))
            return false;
    }
    for (const cJSON *finding = findings->child; finding; finding = finding->next)
        if (!put_finding(r, finding))
            return false;
    tl_json_close(&r->list);
    return true;
}

bool tl_page_findings(tl_context *ctx, const tl_page_scene *side, const char *path, tl_json_out *in)
{
    TL_OWNED(tl_input) input = {0};
    if (!tl_input_open(ctx, path, &input))
        return false;
    TL_OWNED(tl_json) json = {0};
    report r = {&json, side, tl_json_open_list(in, "findings", TL_TIGHT)};
    bool ok = tl_json_parse(ctx, &input, NULL, &json) && put_report(&r);
    tl_pool_free(&r.pool);
    return ok;
}

void tl_page_changes(const tl_page_comparison *comparison, tl_json_out *in)
{
    TL_JSON_LIST(list, in, "changes", TL_TIGHT);
    for (size_t i = 0; i < comparison->change_count; i++) {
        const tl_page_change *change = &comparison->changes[i];
        TL_JSON_OBJECT(entry, &list, NULL, TL_TIGHT);
        tl_json_put_text(&entry, "title", change->title);
        tl_json_put_text(&entry, "message", change->text);
        tl_json_put_int(&entry, "before", change->before);
        tl_json_put_int(&entry, "map", (int64_t)change->part);
        TL_JSON_LIST(areas, &entry, "areas", TL_TIGHT);
        for (size_t k = 0; k < change->area_count; k++) {
            tl_page_area a = change->areas[k];
            TL_JSON_PUT_INTS(&areas, NULL, a.x, a.y, TL_MAX(a.width, 1), TL_MAX(a.height, 1));
        }
    }
}

/* An earlier report, and whether it knows a finding. Lines never count. */
#include "base/json.h"
#include "validate/validator.h"

static uint64_t key_of(tl_rule_id rule, const char *file, const char *level)
{
    return tl_hash(level, strlen(level), tl_hash(file, strlen(file), rule));
}

/* An object with an id is known by that, wherever it has moved. */
static int compare_cells(const void *first, const void *second)
{
    const tl_cell *a = first;
    const tl_cell *b = second;
    if (a->id || b->id)
        return TL_ORDER(a->id, b->id);
    return TL_ORDER_THEN(a->layer, b->layer,
                         a->y != b->y ? TL_ORDER(a->y, b->y) : TL_ORDER(a->x, b->x));
}

static int compare_keys(const void *a, const void *b)
{
    return TL_ORDER(((const tl_known *)a)->key, ((const tl_known *)b)->key);
}

static bool not_a_report(const tl_json *json, const cJSON *node, const char *lack)
{
    return tl_fail(json->ctx, tl_json_place(json, node),
                   "%s; give the report of tl_validator_report as JSON", lack);
}

static bool read_cells(tl_validator *validator, const tl_json *json, const cJSON *list,
                       tl_known *known)
{
    known->cell_count = (size_t)cJSON_GetArraySize(list);
    tl_cell *cells = tl_pool_alloc(json->ctx, &validator->pool, known->cell_count, sizeof *cells);
    if (!(known->cells = cells))
        return false;
    tl_cell *cell = cells;
    for (const cJSON *node = list ? list->child : NULL; node; node = node->next) {
        int64_t numbers[4] = {1};
        if (!cJSON_IsObject(node))
            return not_a_report(json, NULL, "a cell is no object");
        if (!tl_json_int(json, node, "layer", 1, TL_MAX_MAP_LAYERS, &numbers[0]) ||
            !tl_json_need_int(json, node, "x", INT32_MIN, INT32_MAX, &numbers[1]) ||
            !tl_json_need_int(json, node, "y", INT32_MIN, INT32_MAX, &numbers[2]) ||
            !tl_json_int(json, node, "id", 0, UINT32_MAX, &numbers[3]))
            return false;
        *cell++ = (tl_cell){(unsigned)numbers[0], (int32_t)numbers[1], (int32_t)numbers[2],
                            (uint32_t)numbers[3]};
    }
    qsort(cells, known->cell_count, sizeof *cells, compare_cells);
    return true;
}

static bool read_finding(tl_validator *validator, const tl_json *json, const cJSON *node)
{
    tl_context *ctx = validator->ctx;
    const char *id = tl_json_text(node, "rule", NULL);
    const char *file = tl_json_text(node, "file", NULL);
    const char *message = tl_json_text(node, "message", NULL);
    const char *level = tl_json_text(node, "level", "");
    if (!id || !file || !message)
        return not_a_report(json, cJSON_IsObject(node) ? node : NULL,
                            "a finding lacks its \"rule\", \"file\" or \"message\"");
    const char *rest = tl_after(message, "level ");
    if (*level && rest && (rest = tl_after(rest, level)) && (rest = tl_after(rest, ": ")))
        message = rest;
    tl_rule_id rule = TL_RULES;
    int64_t count = 1;
    tl_known known = {.message = tl_pool_copy(ctx, &validator->pool, message)};
    if (!known.message || !tl_find_rule(ctx, tl_json_place(json, node), id, &rule) ||
        !tl_json_int(json, node, "count", 1, (int64_t)1 << 50, &count) ||
        !(file = tl_report_path(ctx, &validator->pool, file)) ||
        !read_cells(validator, json, tl_json_get(node, "cells"), &known))
        return false;
    known.key = key_of(rule, file, level);
    known.count = (size_t)count;
    return tl_buffer_add(ctx, &validator->baseline, &known, sizeof known);
}

bool tl_validator_baseline(tl_validator *validator, const char *path)
{
    TL_OWNED(tl_input) input = {0};
    if (!tl_input_open(validator->ctx, path, &input))
        return false;
    TL_OWNED(tl_json) json = {0};
    bool ok = tl_json_parse(validator->ctx, &input, NULL, &json);
    const cJSON *list = ok ? tl_json_get(json.root, "findings") : NULL;
    ok = ok && (cJSON_IsArray(list) ||
                not_a_report(&json, json.root, "there is no list of \"findings\""));
    for (const cJSON *node = ok && list ? list->child : NULL; ok && node; node = node->next)
        ok = read_finding(validator, &json, node);
    if (validator->baseline.size)
        qsort(validator->baseline.data, TL_ITEMS(validator->baseline, tl_known), sizeof(tl_known),
              compare_keys);
    return ok;
}

tl_known_range tl_find_known(const tl_validator *validator, tl_rule_id rule, const char *file,
                             const char *level)
{
    const tl_known *all = validator->root->baseline.data;
    const size_t count = TL_ITEMS(validator->root->baseline, tl_known);
    const tl_known wanted = {count ? key_of(rule, file, level) : 0};
    const tl_known *found = count ? bsearch(&wanted, all, count, sizeof *all, compare_keys) : NULL;
    tl_known_range range = {found, found};
    while (found && range.first > all && range.first[-1].key == wanted.key)
        range.first--;
    while (found && range.end < all + count && range.end->key == wanted.key)
        range.end++;
    return range;
}

/* The rest of `earlier` if it starts with `text`; else NULL. Numbers of lines may differ, and so
 * may what reports cannot print. */
static const char *after_text(const char *earlier, const char *text)
{
    for (const char *start = text; *text; text++, earlier++) {
        if (text - start >= 5 && !strncmp(text - 5, "line ", 5)) {
            text += strspn(text, "0123456789");
            earlier += strspn(earlier, "0123456789");
        }
        if (!*text)
            break;
        if (*earlier != *text && *earlier != '?')
            return NULL;
    }
    return earlier;
}

bool tl_known_message(tl_known_range known, const char *message)
{
    for (; known.first != known.end; known.first++) {
        const char *rest = after_text(known.first->message, message);
        if (rest && !*rest)
            return true;
    }
    return false;
}

/* Whether the finding lists the cell. With `taken`, which has a flag for each of its cells, an
 * entry counts only once. */
static bool lists(const tl_known *k, tl_cell cell, bool *taken)
{
    const tl_cell *found = bsearch(&cell, k->cells, k->cell_count, sizeof cell, compare_cells);
    if (!found || !taken)
        return found != NULL;
    size_t i = (size_t)(found - k->cells);
    while (i && !compare_cells(&k->cells[i - 1], &cell))
        i--;
    for (; i < k->cell_count && !compare_cells(&k->cells[i], &cell); i++)
        if (!taken[i])
            return taken[i] = true;
    return false;
}

/* With `shared`, only in the findings that several causes share, and whatever they say. */
static bool find_cell(tl_known_range known, tl_cell cell, const char *what, bool shared,
                      bool *taken)
{
    const tl_cell place = {cell.layer, cell.x, cell.y};
    for (const tl_known *k = known.first; k != known.end; k++) {
        if (k->count <= k->cell_count &&
            (shared ? strstr(k->message, TL_MORE_OF_THE_LIKE) != NULL
                    : !what || after_text(k->message, what)) &&
            (lists(k, cell, taken) || lists(k, place, taken)))
            return true;
        taken = taken ? taken + k->cell_count : NULL;
    }
    return false;
}

/* A fault's own finding comes first, so that it takes no entry that another fault needs. */
bool tl_known_cell(tl_known_range known, tl_cell cell, const char *what, bool *taken)
{
    return find_cell(known, cell, what, false, taken) ||
           (what && find_cell(known, cell, what, true, taken));
}

bool tl_known_many(tl_known_range known, const char *what, size_t count)
{
    for (const tl_known *k = known.first; k != known.end; k++)
        if (k->count > k->cell_count && k->count >= count && after_text(k->message, what))
            return true;
    return false;
}

const char *tl_report_path(tl_context *ctx, tl_pool *pool, const char *path)
{
    TL_OWNED(tl_pool) scratch = {0};
    if (strchr(path, '/') && !tl_after(path, "/dev/fd/") && strcmp(path, "/dev/stdin") != 0)
        path = tl_path_from(ctx, &scratch, NULL, path);
    path = path ? tl_report_text(ctx, pool, path) : NULL;
    return path;
}

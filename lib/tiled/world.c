/* Tiled's .world files: maps at places that are listed, or taken from their names. */
#include "tiled/pattern.h"
#include "tiled/tiled.h"
#include <limits.h>

typedef struct {
    tl_reading *reading;
    tl_json json;
    tl_buffer entries; /* of tl_world_entry */
} lister;

static bool add_entry(lister *l, const cJSON *node, const char *name, int64_t x, int64_t y)
{
    tl_reading *reading = l->reading;
    tl_world_entry entry = {.place = tl_json_place(&l->json, node), .x = x, .y = y};
    return (entry.path =
                tl_path_beside(reading->ctx, &reading->pool, reading->input->path, name)) &&
           (entry.name = tl_path_stem(reading->ctx, &reading->pool, entry.path)) &&
           tl_buffer_add(reading->ctx, &l->entries, &entry, sizeof entry);
}

static bool add_listed(lister *l, const cJSON *node)
{
    int64_t x = 0;
    int64_t y = 0;
    return tl_json_int(&l->json, node, "x", INT32_MIN, INT32_MAX, &x) &&
           tl_json_int(&l->json, node, "y", INT32_MIN, INT32_MAX, &y) &&
           add_entry(l, node, tl_json_text(node, "fileName", ""), x, y);
}

/* A pattern often matches what lies beside the maps as well, such as inn.tmx.png. What is named as
 * a map counts as one, so that its damage is reported. */
static bool find_if_map(tl_reading *reading, const char *name, bool *is_map)
{
    enum { HEAD = 4096 };
    const char *path = tl_path_beside(reading->ctx, &reading->pool, reading->input->path, name);
    const char *extension = tl_path_extension(name);
    *is_map = path && tl_is_file(path);
    if (!*is_map || tl_same_word(extension, ".tmx") || tl_same_word(extension, ".tmj"))
        return path != NULL;
    TL_OWNED(tl_input) input = {0};
    if (!tl_input_open(reading->ctx, path, &input))
        return false;
    *is_map = tl_same_word(extension, ".json")
                  ? !strcmp(tl_json_dialect(&input), "tmj")
                  : input.size && memmem(input.bytes, TL_MIN(input.size, HEAD), "<map ", 5);
    return true;
}

/* As in Tiled, what is no number counts as 0. */
static int64_t number_in(tl_capture capture)
{
    char digits[NAME_MAX + 1] = "";
    int64_t number = 0;
    if (capture.start)
        memcpy(digits, capture.start, TL_MIN((size_t)(capture.end - capture.start), NAME_MAX));
    return tl_parse_int(digits, INT32_MIN, INT32_MAX, &number) ? number : 0;
}

static bool add_matching(lister *l, const cJSON *node, const tl_listing *files)
{
    static const char *const keys[] = {"multiplierX", "multiplierY", "offsetX", "offsetY"};
    int64_t numbers[] = {1, 1, 0, 0};
    for (size_t i = 0; i < TL_COUNT(keys); i++)
        if (!tl_json_int(&l->json, node, keys[i], INT32_MIN, INT32_MAX, &numbers[i]))
            return false;
    tl_context *ctx = l->reading->ctx;
    tl_place place = tl_json_place(&l->json, node);
    const char *text = tl_json_text(node, "regexp", "");
    const tl_pattern_node *pattern = tl_pattern_parse(ctx, &l->reading->pool, place, text);
    for (size_t i = 0; pattern && i < files->count; i++) {
        const char *name = files->names[i];
        tl_capture captures[TL_PATTERN_GROUPS];
        tl_match_result result = tl_pattern_match(pattern, name, captures);
        if (result == TL_MATCH_TOO_COSTLY)
            return tl_fail(ctx, place,
                           "the pattern \"%s\" takes too many steps on %s; repeat less in it", text,
                           name);
        bool is_map = false;
        if ((result == TL_MATCH && !find_if_map(l->reading, name, &is_map)) ||
            (is_map && !add_entry(l, node, name, number_in(captures[0]) * numbers[0] + numbers[2],
                                  number_in(captures[1]) * numbers[1] + numbers[3])))
            return false;
    }
    return pattern != NULL;
}

static bool list_maps(lister *l)
{
    tl_reading *reading = l->reading;
    for (const cJSON *node = tl_tiled_first(l->json.root, "maps"); node; node = node->next)
        if (!add_listed(l, node))
            return false;
    const cJSON *node = tl_tiled_first(l->json.root, "patterns");
    const char *folder = tl_path_beside(reading->ctx, &reading->pool, reading->input->path, ".");
    tl_listing files;
    if (!folder || (node && !tl_list_folder(reading->ctx, &reading->pool, folder, &files)))
        return false;
    for (; node; node = node->next)
        if (!add_matching(l, node, &files))
            return false;
    return l->entries.size ||
           tl_fail(reading->ctx, tl_in(l->json.name),
                   "the world has no maps; add some in Tiled, or correct its patterns");
}

static tl_map *load_map(tl_context *ctx, const tl_world_entry *entry,
                        const tl_read_options *options)
{
    if (!tl_is_file(entry->path) || tl_same_word(tl_path_extension(entry->path), ".world")) {
        tl_set_error(ctx, TL_MISSING_FILE, entry->place,
                     "the map %s is missing or is no map; put it there, or correct the path",
                     entry->path);
        return NULL;
    }
    TL_OWNED(tl_input) input = {0};
    tl_map *map = tl_input_open(ctx, entry->path, &input)
                      ? tl_read_with(ctx, tl_tiled_read, &input, options)
                      : NULL;
    return map;
}

bool tl_tiled_world_read(tl_reading *reading)
{
    lister l = {reading};
    bool ok = tl_json_parse(reading->ctx, reading->input, NULL, &l.json) && list_maps(&l) &&
              tl_read_world(reading, l.entries.data, TL_ITEMS(l.entries, tl_world_entry), load_map);
    tl_json_free(&l.json);
    tl_buffer_free(&l.entries);
    return ok;
}

/* Tiled's .world files: maps at places that are listed, or taken from their names. */
#include "tiled/tiled.h"
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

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
static int64_t number_in(pcre2_match_data *match, uint32_t group)
{
    char digits[256] = ""; /* as long as a file's name */
    int64_t number = 0;
    (void)pcre2_substring_copy_bynumber(match, group, (PCRE2_UCHAR *)digits,
                                        &(PCRE2_SIZE){sizeof digits});
    return tl_parse_int(digits, INT32_MIN, INT32_MAX, &number) ? number : 0;
}

/* `numbers` are the multipliers and then the offsets. */
static bool add_matches(lister *l, const cJSON *node, const tl_listing *files,
                        const int64_t numbers[4], const pcre2_code *pattern)
{
    enum { MOST_STEPS = 1000000 };
    tl_context *ctx = l->reading->ctx;
    pcre2_match_data *match = pcre2_match_data_create(3, NULL);
    pcre2_match_context *limits = pcre2_match_context_create(NULL);
    bool ok = match && limits ? !pcre2_set_match_limit(limits, MOST_STEPS) : tl_no_memory(ctx);
    for (size_t i = 0; ok && i < files->count; i++) {
        const char *name = files->names[i];
        const int found = pcre2_match(pattern, (PCRE2_SPTR)name, strlen(name), 0, 0, match, limits);
        bool is_map = false;
        if (found < PCRE2_ERROR_NOMATCH)
            ok = tl_fail(ctx, tl_json_place(&l->json, node),
                         "the pattern takes too many steps on %s; repeat less in it", name);
        else if (found >= 0)
            ok = find_if_map(l->reading, name, &is_map) &&
                 (!is_map || add_entry(l, node, name, number_in(match, 1) * numbers[0] + numbers[2],
                                       number_in(match, 2) * numbers[1] + numbers[3]));
    }
    pcre2_match_context_free(limits);
    pcre2_match_data_free(match);
    return ok;
}

static bool add_matching(lister *l, const cJSON *node, const tl_listing *files)
{
    static const char *const keys[] = {"multiplierX", "multiplierY", "offsetX", "offsetY"};
    int64_t numbers[] = {1, 1, 0, 0};
    for (size_t i = 0; i < TL_COUNT(keys); i++)
        if (!tl_json_int(&l->json, node, keys[i], INT32_MIN, INT32_MAX, &numbers[i]))
            return false;
    const char *text = tl_json_text(node, "regexp", "");
    PCRE2_UCHAR why[120] = "it must have two groups, for x and y";
    int fault = 0;
    uint32_t groups = 0;
    pcre2_code *pattern =
        pcre2_compile((PCRE2_SPTR)text, strlen(text), PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &fault,
                      &(PCRE2_SIZE){0}, NULL);
    if (pattern)
        pcre2_pattern_info(pattern, PCRE2_INFO_CAPTURECOUNT, &groups);
    else
        pcre2_get_error_message(fault, why, sizeof why);
    const bool ok = groups == 2 ? add_matches(l, node, files, numbers, pattern)
                                : tl_fail(l->reading->ctx, tl_json_place(&l->json, node),
                                          "the pattern \"%s\" cannot be used: %s; correct it", text,
                                          (const char *)why);
    pcre2_code_free(pattern);
    return ok;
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

/* Tiled's .world files: maps at places that are listed, or taken from their names. */
#include "tiled/tiled.h"
#include <regex.h>

enum { LONGEST_PATTERN = 200 };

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

/* Spells \d and \w as POSIX does. What POSIX would read otherwise than Tiled gives false, and so
 * do counted and repeated repetition, whose cost has no bound, and any but two groups. */
static bool to_posix(const char *pattern, char *to)
{
    bool in_brackets = false;
    unsigned groups = 0;
    for (const char *at = pattern; *at; at++) {
        bool escaped = *at == '\\' && at[1];
        at += escaped;
        if (escaped && (*at == 'd' || *at == 'w')) {
            to = stpcpy(stpcpy(to, in_brackets ? "" : "["), *at == 'd' ? "0-9" : "[:alnum:]_");
            to = stpcpy(to, in_brackets ? "" : "]");
            continue;
        }
        if (escaped ? *at != '-' && *at != '_' && strchr(TL_WORD_CHARACTERS, *at)
                    : !in_brackets && ((*at == '(' && at[1] == '?') ||
                                       (strchr("*+?}", *at) && at[1] && strchr("*+?{", at[1])) ||
                                       (*at == '{' && (at - pattern < 2 || at[-2] != '\\' ||
                                                       strspn(at + 1, "0123456789,") > 4))))
            return false;
        if (escaped && !in_brackets && strchr(".[]()*+?{}|^$\\", *at))
            *to++ = '\\';
        groups += !escaped && !in_brackets && *at == '(';
        in_brackets = escaped ? in_brackets : *at == '[' || (in_brackets && *at != ']');
        *to++ = *at;
    }
    *to = '\0';
    return groups == 2;
}

static bool add_matching(lister *l, const cJSON *node, const tl_listing *files)
{
    static const char *const keys[] = {"multiplierX", "multiplierY", "offsetX", "offsetY"};
    int64_t numbers[] = {1, 1, 0, 0};
    for (size_t i = 0; i < TL_COUNT(keys); i++)
        if (!tl_json_int(&l->json, node, keys[i], INT32_MIN, INT32_MAX, &numbers[i]))
            return false;
    const char *pattern = tl_json_text(node, "regexp", "");
    char posix[LONGEST_PATTERN * 6 + 1];
    regex_t regex;
    bool ok = strlen(pattern) <= LONGEST_PATTERN && to_posix(pattern, posix) &&
              !regcomp(&regex, posix, REG_EXTENDED);
    if (!ok)
        return tl_fail(l->json.ctx, tl_json_place(&l->json, node),
                       "the pattern \"%s\" cannot be used; give it two groups, for x and y, and "
                       "keep to POSIX's syntax with \\d and \\w",
                       pattern);
    for (size_t i = 0; ok && i < files->count; i++) {
        const char *name = files->names[i];
        regmatch_t groups[3];
        if (regexec(&regex, name, TL_COUNT(groups), groups, 0))
            continue;
        int64_t place[2] = {0};
        for (size_t axis = 0; axis < 2; axis++) {
            char digits[16] = "";
            regmatch_t group = groups[axis + 1];
            if (group.rm_so >= 0)
                memcpy(digits, name + group.rm_so,
                       TL_MIN((size_t)(group.rm_eo - group.rm_so), sizeof digits - 1));
            (void)tl_parse_int(digits, INT32_MIN, INT32_MAX, &place[axis]);
            place[axis] = place[axis] * numbers[axis] + numbers[2 + axis];
        }
        ok = add_entry(l, node, name, place[0], place[1]);
    }
    regfree(&regex);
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

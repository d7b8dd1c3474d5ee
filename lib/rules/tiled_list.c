/* Finding and reading rules.txt. */
#include "base/text.h"
#include "rules/tiled.h"

enum { MOST_DEPTH = 64 };

typedef struct reading {
    tl_context *ctx;
    tl_pool *pool;
    const char *map_name;
    tl_buffer *paths;
    size_t *lists_left;
    const char *path;
    const struct reading *outer;
    unsigned depth;
} reading;

/* With * for any text and ? for any byte. After a mismatch, the latest * takes one more. */
static bool fits_filter(const char *filter, const char *name)
{
    const char *star = NULL;
    const char *taken = NULL;
    while (*name) {
        if (*filter == '*') {
            star = ++filter;
            taken = name;
        } else if (*filter == '?' || *filter == *name) {
            filter++;
            name++;
        } else if (star) {
            filter = star;
            name = ++taken;
        } else {
            return false;
        }
    }
    return !filter[strspn(filter, "*")];
}

static bool read_list(const reading *r, bool wanted);

static bool add_file(const reading *r, const char *path, tl_place place, bool wanted)
{
    if (!tl_is_file(path))
        return tl_fail_as(r->ctx, TL_MISSING_FILE, place,
                          "there is no file %s; correct the path, or put # before the line", path);
    if (TL_ITEMS(*r->paths, const char *) == TL_MAX_RULE_MAPS || !--*r->lists_left ||
        r->depth == MOST_DEPTH)
        return tl_fail(r->ctx, place,
                       "the rules are past the limit of %d files, %d deep; list fewer",
                       TL_MAX_RULE_MAPS, MOST_DEPTH);
    if (!tl_same_word(tl_path_extension(path), ".txt"))
        return !wanted || tl_buffer_add(r->ctx, r->paths, &path, sizeof path);
    for (const reading *open = r; open; open = open->outer)
        if (tl_same_file(open->path, path))
            return tl_fail(r->ctx, place, "%s includes itself; remove this line", path);
    reading inner = *r;
    inner.path = path;
    inner.outer = r;
    inner.depth++;
    return read_list(&inner, wanted);
}

/* `wanted` is what the filter in force says. An included file's own filters end with it. */
static bool read_list(const reading *r, bool wanted)
{
    TL_OWNED(tl_input) input = {0};
    tl_lines lines;
    if (!tl_input_open(r->ctx, r->path, &input) || !tl_input_text(r->ctx, &input, &lines))
        return false;
    while (tl_next_line(&lines)) {
        const tl_place place = tl_at(r->path, lines.number);
        char *line = tl_pool_text(r->ctx, r->pool, lines.start, (size_t)(lines.stop - lines.start));
        if (!line)
            return false;
        const size_t length = strlen(line);
        if (!length || *line == '#' || tl_after(line, "//"))
            continue;
        if (*line == '[' && line[length - 1] == ']') {
            line[length - 1] = '\0';
            if (strchr(line + 1, '['))
                return tl_fail(r->ctx, place,
                               "a filter with brackets of its own is not run; use * and ?");
            wanted = fits_filter(line + 1, r->map_name);
            continue;
        }
        const char *path = tl_path_beside(r->ctx, r->pool, r->path, line);
        if (!path || !add_file(r, path, place, wanted))
            return false;
    }
    return true;
}

bool tl_list_rule_maps(tl_context *ctx, tl_pool *pool, const char *path, const char *map_path,
                       tl_buffer *paths)
{
    size_t lists_left = 4 * (size_t)TL_MAX_RULE_MAPS;
    if (!tl_same_word(tl_path_extension(path), ".txt"))
        return tl_buffer_add(ctx, paths, &path, sizeof path);
    return read_list(&(reading){ctx, pool, tl_path_name(map_path), paths, &lists_left, path}, true);
}

bool tl_find_tiled_rules(tl_context *ctx, tl_pool *pool, const char *map_path, const char **path)
{
    if (!(*path = tl_path_beside(ctx, pool, map_path, "rules.txt")))
        return false;
    if (tl_path_exists(*path))
        return true;
    const char *absent = *path;
    *path = NULL;
    return tl_depend_on_absence(ctx, absent);
}
